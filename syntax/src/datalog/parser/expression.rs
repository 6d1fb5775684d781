//! Expressions, with each dialect's operators and functions reduced to the common ones.

use std::rc::Rc;

use whycert_certs::datalog::{Constant, Fold, Function};

use super::{MAX_NESTING, Parser, nemo, too_deep};
use crate::datalog::Dialect::{Classic, Nemo, Souffle};
use crate::datalog::ast::{Aggregate, Condition, Conjunction, Expression, Form};
use crate::datalog::constants::Key;
use crate::datalog::fault::{Fault, counted, fault, unsupported};
use crate::datalog::lexer::Token;

/// How tightly a prefix operator binds: more than `*`, less than `^`.
const PREFIX: u8 = 10;

impl<'a> Parser<'a> {
    pub(super) fn arguments(&mut self) -> Result<Vec<Expression<'a>>, Fault> {
        self.enclosed(["(", ")"], Self::expression)
    }

    pub(super) fn expression(&mut self) -> Result<Expression<'a>, Fault> {
        self.binding_above(0)
    }

    /// An operator's function, and how tightly it binds.
    pub(super) fn infix(&self, token: Token) -> Option<(Function, u8)> {
        let (Token::Sign(text) | Token::Word(text)) = token else { return None };
        Some(match (text, self.dialect) {
            ("lor", Souffle) => (Function::Or, 1),
            ("lxor", Souffle) => (Function::Xor, 2),
            ("land", Souffle) => (Function::And, 3),
            ("bor", Souffle) => (Function::BitOr, 4),
            ("bxor", Souffle) => (Function::BitXor, 5),
            ("band", Souffle) => (Function::BitAnd, 6),
            ("bshl", Souffle) => (Function::ShiftLeft, 7),
            ("bshr", Souffle) => (Function::ShiftRight, 7),
            ("bshru", Souffle) => (Function::ShiftRightUnsigned, 7),
            ("+", _) => (Function::Add, 8),
            ("-", _) => (Function::Subtract, 8),
            ("*", _) => (Function::Multiply, 9),
            ("/", _) => (Function::Divide, 9),
            ("%", Souffle) | ("rem", Classic) => (Function::Remainder, 9),
            ("^", Souffle | Classic) => (Function::Power, 11),
            _ => return None,
        })
    }

    /// An expression whose outermost operators all bind more tightly than `floor`.
    fn binding_above(&mut self, floor: u8) -> Result<Expression<'a>, Fault> {
        let mut left = self.nested(Self::operand)?;
        while let Some((function, power)) = self.infix(self.token()).filter(|it| it.1 > floor) {
            self.advance()?;
            let floor = if function == Function::Power { PREFIX } else { power };
            let right = self.nested(|it| it.binding_above(floor))?;
            left = self.join(function, left, right)?;
        }
        Ok(left)
    }

    /// A chain of operators nests without any brackets, so its height is measured.
    fn join(
        &self,
        function: Function,
        left: Expression<'a>,
        right: Expression<'a>,
    ) -> Result<Expression<'a>, Fault> {
        let joined = Expression::apply(function, left, right);
        if self.depth + joined.height() > MAX_NESTING { too_deep(joined.at) } else { Ok(joined) }
    }

    fn operand(&mut self) -> Result<Expression<'a>, Fault> {
        let at = self.at();
        let form = match (self.token(), self.dialect) {
            (Token::Sign("("), _) => {
                self.advance()?;
                let inside = self.expression()?;
                if self.token() == Token::Sign(",") {
                    return unsupported(at, "tuples");
                }
                return self.expect(")").map(|()| inside);
            }
            (Token::Sign("-"), _) => return self.negative(),
            (Token::Sign("+"), Nemo) if matches!(self.peek(), Token::Number(_)) => {
                return self.advance().and_then(|_| self.operand());
            }
            (Token::Word(word @ ("bnot" | "lnot")), Souffle) => {
                self.advance()?;
                let (function, mask) =
                    if word == "bnot" { (Function::BitXor, -1) } else { (Function::Xor, 1) };
                let operand = self.binding_above(PREFIX)?;
                return self.join(function, operand, Expression::number(at, mask));
            }
            (Token::Word(word @ ("count" | "sum" | "min" | "max")), Souffle) => {
                return self.aggregate(word);
            }
            (Token::Sign("#"), Nemo) => return self.grouped(),
            (Token::Sign("@"), Souffle) => return self.functor_call(),
            (Token::Sign("$"), Souffle) if !matches!(self.peek(), Token::Word(_)) => {
                return self.advance().and_then(|_| self.counter(at));
            }
            (Token::Word(word), _) if self.peek() == Token::Sign("(") => return self.call(word),
            (Token::Sign("$"), Nemo) => {
                self.advance()?;
                let name = self.word()?;
                let Some(constant) = self.signature.parameters.get(name) else {
                    return fault(at, format!("no `@parameter ${name}` comes before this"));
                };
                self.allowance.spend_on_text(Key::from(constant).text(), at)?;
                return Ok(Expression { at, form: Form::Constant(constant.clone()) });
            }
            _ => self.single_token()?,
        };
        self.advance()?;
        if let (Token::Sign("^^") | Token::Directive(_), Nemo) = (self.token(), self.dialect) {
            return unsupported(at, "literals with a datatype or a language");
        }
        Ok(Expression { at, form })
    }

    fn single_token(&mut self) -> Result<Form<'a>, Fault> {
        let at = self.at();
        let refuse = |construct| unsupported(at, construct);
        Ok(Form::Constant(match (self.token(), self.dialect) {
            (Token::Sign("[") | Token::Word("nil"), Souffle) => return refuse("records"),
            (Token::Sign("["), _) => return refuse("lists"),
            (Token::Sign("$"), Souffle) => {
                return refuse("algebraic data types");
            }
            (Token::Word("mean"), Souffle) => return refuse("`mean`, which gives a float"),
            (Token::Word("__FILE__" | "__INCL__"), Souffle) => {
                return refuse(
                    "`__FILE__` and `__INCL__`, which depend on where the program is kept",
                );
            }
            (Token::Sign("!"), Nemo) => return refuse("existential variables"),
            (Token::Sign("{"), Nemo) => return refuse("maps"),
            (Token::Word("true" | "false"), Nemo) => return refuse("booleans"),
            (Token::Word("f"), Nemo) if matches!(self.peek(), Token::String(_)) => {
                return refuse("format strings");
            }
            (Token::Sign("_"), _) => return Ok(Form::Wildcard),
            (Token::Variable(name), _) | (Token::Word(name), Souffle) => {
                return Ok(Form::Variable(name));
            }
            (Token::Word(word), _) => Constant::Name(self.expand(word)?.into_owned().into()),
            (Token::Name(inside), _) => Constant::Name(self.unquote(inside)?.into_owned().into()),
            (Token::String(inside), _) => {
                Constant::String(self.unquote(inside)?.into_owned().into())
            }
            (Token::Address(number), _) => Constant::Number(number.into()),
            (Token::Number(number), _) => Constant::Number(self.integer(number.into())?),
            _ => return self.expected("a value"),
        }))
    }

    fn integer(&self, number: i128) -> Result<i64, Fault> {
        self.dialect.integer(number).or_else(|message| match self.dialect {
            Souffle => unsupported(self.at(), "numbers that do not fit in 32 bits with a sign"),
            _ => fault(self.at(), message),
        })
    }

    fn negative(&mut self) -> Result<Expression<'a>, Fault> {
        let at = self.at();
        self.advance()?;
        if let Token::Number(number) = self.token()
            && self.peek() != Token::Sign("^")
        {
            let number = self.integer(-i128::from(number))?;
            return self.advance().map(|_| Expression::number(at, number));
        }
        let operand = self.binding_above(PREFIX)?;
        self.join(Function::Subtract, Expression::number(at, 0), operand)
    }

    fn call(&mut self, name: &'a str) -> Result<Expression<'a>, Fault> {
        const MANY: usize = 0;
        let at = self.at();
        self.advance()?;
        let lower = if self.dialect == Nemo { name.to_lowercase() } else { name.into() };
        let (function, count) = match (&*lower, self.dialect) {
            ("as", Souffle) => return self.cast(at),
            ("ord", Souffle) => return self.ordinal(at),
            ("autoinc", Souffle) => {
                return self
                    .expect("(")
                    .and_then(|()| self.expect(")"))
                    .and_then(|()| self.counter(at));
            }
            ("abs", Classic | Nemo) => {
                let operand = Box::new(self.nested(Self::operand)?);
                return Ok(Expression { at, form: Form::Absolute(operand) });
            }
            ("min", _) => (Function::Min, MANY),
            ("max", _) => (Function::Max, MANY),
            ("cat", Souffle) | ("concat", Nemo) => (Function::Concat, MANY),
            ("strlen", Souffle) => (Function::Length, 1),
            ("substr", Souffle) => (Function::Substring, 3),
            ("to_string", Souffle) => (Function::ToString, 1),
            ("to_number", Souffle) => (Function::ToNumber, 1),
            ("sum", Nemo) => (Function::Add, MANY),
            ("product", Nemo) => (Function::Multiply, MANY),
            ("rem", Nemo) => (Function::Remainder, 2),
            ("bitand", Nemo) => (Function::BitAnd, MANY),
            ("bitor", Nemo) => (Function::BitOr, MANY),
            ("bitxor", Nemo) => (Function::BitXor, MANY),
            (_, Classic) => {
                return unsupported(at, &format!("compound terms such as `{name}(...)`"));
            }
            _ => return unsupported(at, &format!("the function `{name}`")),
        };
        let mut arguments = self.arguments()?;
        if count != MANY {
            if arguments.len() != count {
                return fault(at, format!("`{name}` takes {}", counted(count, "argument")));
            }
            return Ok(Expression { at, form: Form::Apply(function, arguments) });
        }
        if self.dialect == Nemo && matches!(function, Function::Min | Function::Max) {
            arguments = arguments.into_iter().map(nemo::as_number).collect();
        }
        self.fold(function, arguments, at)
    }

    fn fold(
        &self,
        function: Function,
        arguments: Vec<Expression<'a>>,
        at: usize,
    ) -> Result<Expression<'a>, Fault> {
        let mut arguments = arguments.into_iter();
        match arguments.next().filter(|_| arguments.len() > 0) {
            Some(first) => {
                arguments.try_fold(first, |left, right| self.join(function, left, right))
            }
            None => fault(at, "this function takes two arguments or more"),
        }
    }

    fn cast(&mut self, at: usize) -> Result<Expression<'a>, Fault> {
        self.expect("(")?;
        let value = Box::new(self.expression()?);
        self.expect(",")?;
        let form = match &*self.type_name()?.1 {
            "float" => return unsupported(at, "floats"),
            "unsigned" => return unsupported(at, "unsigned numbers"),
            name => Form::Cast(value, name.into()),
        };
        self.expect(")").map(|()| Expression { at, form })
    }

    /// Soufflé's `count : ...`, `sum x : ...` and so on; or its functions `min` and `max`.
    fn aggregate(&mut self, name: &'a str) -> Result<Expression<'a>, Fault> {
        let at = self.at();
        if matches!(name, "min" | "max") && self.has_several_arguments() {
            return self.call(name);
        }
        self.advance()?;
        let value = if name == "count" { Expression::number(at, 1) } else { self.expression()? };
        self.expect(":")?;
        let body = if self.eat("{")? {
            let outer = std::mem::replace(&mut self.in_aggregate, true);
            let alternatives = self.nested(|it| it.disjunction(false))?;
            self.in_aggregate = outer;
            self.expect("}")?;
            let Ok([body]) = <[_; 1]>::try_from(alternatives) else {
                return unsupported(at, "disjunction in an aggregate");
            };
            without_repeated_atom(body)
        } else {
            vec![Rc::new(Condition::Holds(self.atom()?))]
        };
        let aggregate = Aggregate { fold: fold_named(name), value, body };
        Ok(Expression { at, form: Form::Aggregate(Box::new(aggregate)) })
    }

    /// Tells `max(a, b)` from `max (a / b) : ...`.
    fn has_several_arguments(&self) -> bool {
        let mut ahead = self.lexer.clone();
        let mut open = 0;
        loop {
            match ahead.advance().unwrap_or(Token::End) {
                Token::Sign("(" | "{") => open += 1,
                Token::Sign(")" | "}") => open -= 1,
                Token::Sign(",") if open == 1 => return true,
                Token::End => return false,
                _ => {}
            }
            if open <= 0 || open > MAX_NESTING as i64 {
                return false;
            }
        }
    }

    /// Nemo's `#count(...)`, `#sum(...)` and so on.
    fn grouped(&mut self) -> Result<Expression<'a>, Fault> {
        let at = self.at();
        self.advance()?;
        let name = self.word()?.to_lowercase();
        let mut arguments = self.arguments()?;
        match &*name {
            _ if arguments.is_empty() => return fault(at, "an aggregate needs an argument"),
            "count" => arguments.insert(0, Expression::number(at, 1)),
            "sum" | "min" | "max" => {}
            _ => return unsupported(at, &format!("the aggregate `#{name}`")),
        }
        Ok(Expression { at, form: Form::Grouped(fold_named(&name), arguments) })
    }
}

/// Soufflé merges atoms that are written alike. That matters where a single one is left, since
/// only then do solutions that differ in a `_` count apart.
fn without_repeated_atom(mut body: Conjunction) -> Conjunction {
    let is_atom = |it: &Condition| matches!(it, Condition::Holds(_));
    let Some(first) = body.iter().find(|it| is_atom(it)).cloned() else { return body };
    let has_wildcard = first.arguments().iter().any(|it| it.form == Form::Wildcard);
    if has_wildcard && body.iter().all(|it| !is_atom(it) || *it == first) {
        body.retain(|it| !is_atom(it) || Rc::ptr_eq(it, &first));
    }
    body
}

fn fold_named(name: &str) -> Fold {
    match name {
        "min" => Fold::Min,
        "max" => Fold::Max,
        _ => Fold::Sum,
    }
}
