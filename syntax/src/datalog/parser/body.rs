//! Bodies, read straight into a disjunction of conjunctions.

use std::rc::Rc;

use whycert_certs::datalog::{Constant, MAX_BODY, Test, pattern};

use super::{MAX_ALTERNATIVES, MAX_NESTING, Parser, nemo};
use crate::datalog::Dialect::{Classic, Nemo, Souffle};
use crate::datalog::ast::{Condition, Conjunction, Expression, Form};
use crate::datalog::fault::{Fault, fault, unsupported};
use crate::datalog::lexer::Token;

type Alternatives<'a> = Vec<Conjunction<'a>>;

#[derive(Clone, Copy, PartialEq)]
enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl<'a> Parser<'a> {
    /// Under a negation, De Morgan's laws swap the meanings of `;` and `,`.
    pub(super) fn disjunction(&mut self, negated: bool) -> Result<Alternatives<'a>, Fault> {
        let mut so_far = self.conjunction(negated)?;
        while self.dialect != Nemo && self.eat(";")? {
            let next = self.conjunction(negated)?;
            so_far = self.combine(so_far, next, negated)?;
        }
        Ok(so_far)
    }

    fn conjunction(&mut self, negated: bool) -> Result<Alternatives<'a>, Fault> {
        let mut so_far = self.condition(negated)?;
        while self.eat(",")? {
            let next = self.condition(negated)?;
            so_far = self.combine(so_far, next, !negated)?;
        }
        Ok(so_far)
    }

    /// `left` and `right` if `both`; otherwise `left` or `right`.
    fn combine(
        &mut self,
        mut left: Alternatives<'a>,
        right: Alternatives<'a>,
        both: bool,
    ) -> Result<Alternatives<'a>, Fault> {
        let count = if both { left.len() * right.len() } else { left.len() + right.len() };
        if count > MAX_ALTERNATIVES {
            let limit = format!("the limit of {MAX_ALTERNATIVES} alternatives");
            return fault(self.end, format!("the disjunctions multiply out to more than {limit}"));
        }
        if !both {
            left.extend(right);
            return Ok(left);
        }
        let mut product = Vec::with_capacity(count);
        for first in left {
            for (mut joined, second) in std::iter::repeat_n(first, right.len()).zip(&right) {
                let copied = if right.len() > 1 { joined.len() } else { 0 };
                self.allowance.spend(copied + second.len(), self.end)?;
                joined.extend(second.iter().cloned());
                if joined.len() > MAX_BODY {
                    return fault(self.end, format!("a body has at most {MAX_BODY} conditions"));
                }
                product.push(joined);
            }
        }
        Ok(product)
    }

    fn condition(&mut self, negated: bool) -> Result<Alternatives<'a>, Fault> {
        let at = self.at();
        let conditions = match (self.token(), self.dialect) {
            (Token::Sign("!"), Souffle)
            | (Token::Sign("~"), Nemo)
            | (Token::Sign("\\+") | Token::Word("not"), Classic) => {
                // Without strata, `not not p` differs from `p`.
                if negated && self.dialect != Souffle {
                    return unsupported(at, "double negation");
                }
                self.advance()?;
                return self.nested(|it| it.condition(!negated));
            }
            _ if self.starts_comparison() => self.comparison(negated)?,
            (Token::Sign("("), Classic | Souffle) => {
                self.advance()?;
                let inside = self.nested(|it| it.disjunction(negated))?;
                return self.expect(")").map(|()| inside);
            }
            (Token::Word(word @ ("true" | "false")), Souffle | Classic)
                if self.peek() != Token::Sign("(") =>
            {
                self.advance()?;
                if (word == "true") != negated {
                    return Ok(vec![Vec::new()]);
                }
                let sides = [0, 0].map(|it| Expression::number(at, it));
                let never = Rc::new(Condition::Test(Test::NotEqual, sides));
                // An aggregate needs a body, even one with no solution.
                if !self.in_aggregate {
                    self.falsities.insert(Rc::as_ptr(&never));
                }
                return Ok(vec![vec![never]]);
            }
            (Token::Word("neq"), Classic) => {
                let sides = self.two_arguments()?;
                vec![compare(Comparison::NotEqual, negated, sides)]
            }
            (Token::Word(word @ ("contains" | "match")), Souffle) => {
                let test = match (word, negated) {
                    ("contains", false) => Test::Contains,
                    ("contains", true) => Test::NotContains,
                    (_, false) => Test::Matches,
                    (_, true) => Test::NotMatches,
                };
                let sides = self.two_arguments()?;
                if let ("match", Form::Constant(Constant::String(text))) = (word, &sides[0].form) {
                    if let Some(construct) = pattern::disputed(text) {
                        return unsupported(sides[0].at, &format!("in a pattern, {construct}"));
                    }
                    let is_flag = |(at, _): (usize, &str)| {
                        !text[..at].ends_with('\\')
                            && text[at + 2..]
                                .starts_with(|c: char| c.is_alphabetic() || c == '-' || c == '<')
                    };
                    if text.match_indices("(?").any(is_flag) {
                        self.directives.flagged_patterns.push(sides[0].at);
                    }
                }
                vec![Condition::Test(test, sides)]
            }
            (Token::Word(word), Nemo) if nemo::is_test(word) => {
                if negated {
                    return fault(at, "Nemo negates a function with `NOT(...)`");
                }
                vec![self.nemo_test(word)?]
            }
            _ if negated => vec![Condition::Lacks(self.atom()?)],
            _ => vec![Condition::Holds(self.atom()?)],
        };
        Ok(vec![conditions.into_iter().map(Rc::new).collect()])
    }

    /// The arguments of the built-in test whose name is the current token.
    pub(super) fn two_arguments(&mut self) -> Result<[Expression<'a>; 2], Fault> {
        let at = self.at();
        self.advance()?;
        self.arguments()?.try_into().or_else(|_| fault(at, "this test takes two arguments"))
    }

    /// `f(x)`, `(x)` and `x` start a comparison only if an operator follows them.
    fn starts_comparison(&self) -> bool {
        let mut ahead = self.lexer.clone();
        let mut token = ahead.token;
        if let Token::Word(_) | Token::Variable(_) | Token::Name(_) = token {
            token = ahead.advance().unwrap_or(Token::End);
            if token != Token::Sign("(") && self.dialect == Souffle {
                return token != Token::Sign(".")
                    && !matches!(self.token(), Token::Word("true" | "false"));
            }
        } else if token != Token::Sign("(") {
            return true;
        }
        let mut open = 0;
        while token != Token::End && (open > 0 || token == Token::Sign("(")) {
            // Either reading ends at the limit, so the rest need not be scanned at every level.
            if open > MAX_NESTING {
                return false;
            }
            open = open + usize::from(token == Token::Sign("("))
                - usize::from(token == Token::Sign(")"));
            token = ahead.advance().unwrap_or(Token::End);
        }
        token == Token::Sign(":") || self.infix(token).is_some() || self.comparer(token).is_some()
    }

    fn comparer(&self, token: Token) -> Option<Comparison> {
        Some(match (token, self.dialect) {
            (Token::Sign("="), _) | (Token::Sign("==" | "=:=") | Token::Word("is"), Classic) => {
                Comparison::Equal
            }
            (Token::Sign("!="), _) | (Token::Sign("\\=" | "\\==" | "=\\=" | "<>"), Classic) => {
                Comparison::NotEqual
            }
            (Token::Sign("<"), _) => Comparison::Less,
            (Token::Sign("<="), _) | (Token::Sign("=<"), Classic) => Comparison::LessOrEqual,
            (Token::Sign(">"), _) => Comparison::Greater,
            (Token::Sign(">="), _) => Comparison::GreaterOrEqual,
            _ => return None,
        })
    }

    fn comparison(&mut self, negated: bool) -> Result<Vec<Condition<'a>>, Fault> {
        let left = self.expression()?;
        let Some(comparison) = self.comparer(self.token()) else {
            return self.expected("a comparison");
        };
        let orders = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        // Only types ensure that `a < b` or `a >= b`.
        if negated && orders && self.dialect != Souffle {
            return unsupported(self.at(), "a negated ordering; write the opposite comparison");
        }
        let sign = self.advance()?;
        let sides = [left, self.expression()?];
        self.check_host_sides(sign, &sides)?;
        let guard = if orders && self.dialect == Nemo { nemo::numeric_guard(&sides) } else { None };
        Ok([compare(comparison, negated, sides)].into_iter().chain(guard).collect())
    }
}

fn compare(comparison: Comparison, negated: bool, [a, b]: [Expression<'_>; 2]) -> Condition<'_> {
    use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    match (comparison, negated) {
        (Equal, false) | (NotEqual, true) => Condition::Equal([a, b]),
        (NotEqual, false) | (Equal, true) => Condition::Test(Test::NotEqual, [a, b]),
        (Less, false) | (GreaterOrEqual, true) => Condition::Test(Test::Less, [a, b]),
        (LessOrEqual, false) | (Greater, true) => Condition::Test(Test::LessOrEqual, [a, b]),
        (Greater, false) | (LessOrEqual, true) => Condition::Test(Test::Less, [b, a]),
        (GreaterOrEqual, false) | (Less, true) => Condition::Test(Test::LessOrEqual, [b, a]),
    }
}
