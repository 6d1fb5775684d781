//! Expressions, with each dialect's operators and functions reduced to the common ones.

use std::rc::Rc;

use whycert_certs::datalog::{Constant, Datum, Fold, Function};

use super::{MAX_NESTING, Parser, nemo, too_deep};
use crate::counted;
use crate::datalog::Dialect::{Classic, Nemo, Souffle};
use crate::datalog::ast::{Aggregate, Condition, Conjunction, Expression, Form, NIL, Numeral};
use crate::datalog::constants::Key;
use crate::datalog::fault::{Fault, fault, unsupported};
use crate::datalog::lexer::Token;
use crate::datalog::literals;
use crate::datalog::nemo_functions::{FUNCTIONS, MANY};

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
            (Token::Sign("+"), Nemo)
                if matches!(self.peek(), Token::Number(_) | Token::Float(_)) =>
            {
                return self.advance().and_then(|_| self.operand());
            }
            (Token::Word(word @ ("bnot" | "lnot")), Souffle) => {
                self.advance()?;
                let (function, form) = match word {
                    "bnot" => (Function::BitXor, Form::Numeral(Numeral::AllOnes)),
                    _ => (Function::Xor, Form::Constant(Constant::Number(1))),
                };
                let operand = self.binding_above(PREFIX)?;
                return self.join(function, operand, Expression { at, form });
            }
            (Token::Sign("["), Souffle) => {
                let fields = self.enclosed(["[", "]"], Self::expression)?;
                return Ok(Expression { at, form: Form::Record(None, fields) });
            }
            (Token::Sign("$"), Souffle)
                if matches!(self.peek(), Token::Word(_)) && self.infix(self.peek()).is_none() =>
            {
                return self.branch();
            }
            (Token::Word(word @ ("count" | "sum" | "min" | "max" | "mean")), Souffle) => {
                return self.aggregate(word);
            }
            (Token::Sign("#"), Nemo) => return self.grouped(),
            (Token::Sign("@"), Souffle) => return self.functor_call(),
            (Token::Sign("$"), Souffle) => {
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
        if let (Form::Constant(Constant::String(text)), Nemo) = (&form, self.dialect)
            && let Some(literal) = self.literal_of(text, at)?
        {
            return Ok(Expression { at, form: Form::Constant(literal) });
        }
        Ok(Expression { at, form })
    }

    fn single_token(&mut self) -> Result<Form<'a>, Fault> {
        let at = self.at();
        let refuse = |construct| unsupported(at, construct);
        Ok(Form::Constant(match (self.token(), self.dialect) {
            (Token::Word(NIL), Souffle) => Constant::Name(NIL.into()),
            (Token::Sign("["), _) => return refuse("lists"),
            (Token::Word("__FILE__" | "__INCL__"), Souffle) => {
                return refuse(
                    "`__FILE__` and `__INCL__`, which depend on where the program is kept",
                );
            }
            (Token::Sign("!"), Nemo) => return refuse("existential variables"),
            (Token::Sign("{"), Nemo) => return refuse("maps"),
            (Token::Word(word @ ("true" | "false")), Nemo) => Constant::Boolean(word == "true"),
            // A goal can name a blank node as it is printed.
            (Token::Word(word), Nemo) if self.lexer.escapes && word.starts_with("_:") => {
                Constant::Blank(
                    word[2..]
                        .parse()
                        .or_else(|_| fault(at, "a blank node is known by its number"))?,
                )
            }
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
            (Token::Unsigned(number), _) => return Ok(Form::Numeral(Numeral::Unsigned(number))),
            (Token::Number(_) | Token::Float(_), _) => self.number(false)?,
            _ => return self.expected("a value"),
        }))
    }

    /// The current token, which is a number. Whether one of Soufflé's fits depends on its type.
    fn number(&self, is_negative: bool) -> Result<Constant, Fault> {
        let sign = if is_negative { "-" } else { "" };
        let number = match self.token() {
            Token::Float(text) if self.dialect == Nemo => {
                let digits = format!("{sign}{}", text.trim_end_matches(['f', 'd']));
                return literals::float(&digits, text.ends_with('f'))
                    .or_else(|it| fault(self.at(), it));
            }
            Token::Float(text) => self.signature.float(&format!("{sign}{text}")),
            Token::Number(number) => {
                let number = if is_negative { -i128::from(number) } else { number.into() };
                match Datum::of_integer(number).filter(|_| self.dialect == Souffle) {
                    Some(datum) => Ok(datum),
                    None => self.signature.integer(number),
                }
            }
            _ => return self.expected("a number"),
        };
        number.map(Constant::from).or_else(|message| fault(self.at(), message))
    }

    fn negative(&mut self) -> Result<Expression<'a>, Fault> {
        let at = self.at();
        self.advance()?;
        if matches!(self.token(), Token::Number(_) | Token::Float(_))
            && self.peek() != Token::Sign("^")
        {
            let form = match (self.token(), self.dialect) {
                (Token::Number(0), Souffle) => Form::Numeral(Numeral::MinusZero),
                _ => Form::Constant(self.number(true)?),
            };
            return self.advance().map(|_| Expression { at, form });
        }
        let zero = match self.dialect {
            Souffle => Expression { at, form: Form::Numeral(Numeral::Zero) },
            _ => Expression::number(at, 0),
        };
        let operand = self.binding_above(PREFIX)?;
        self.join(Function::Subtract, zero, operand)
    }

    /// `$Branch(a, b)`. Files leave the brackets out if there are no fields, and so may a goal.
    fn branch(&mut self) -> Result<Expression<'a>, Fault> {
        let at = self.at();
        self.advance()?;
        let (name_at, written) = (self.at(), self.qualified()?);
        let full = self.components.branch_name(&written);
        self.note_full_name(name_at, &written, &full);
        let fields = if self.token() == Token::Sign("(") { self.arguments()? } else { Vec::new() };
        Ok(Expression { at, form: Form::Record(Some(format!("${full}").into()), fields) })
    }

    fn call(&mut self, name: &'a str) -> Result<Expression<'a>, Fault> {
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
            ("unequality" | "numgreater" | "numgreatereq" | "numlesseq", Nemo) => {
                let sides = self
                    .arguments()?
                    .try_into()
                    .or_else(|_| fault(at, "this test takes two arguments"))?;
                return Ok(nemo::derived_test(&lower, sides));
            }
            (_, Nemo) => match FUNCTIONS.iter().find(|it| it.0.eq_ignore_ascii_case(name)) {
                Some(&(_, function, count)) => (function, count),
                None => return unsupported(at, &format!("the function `{name}`")),
            },
            ("min", _) => (Function::Min, MANY),
            ("max", _) => (Function::Max, MANY),
            ("cat", Souffle) => {
                let mut arguments = self.arguments()?;
                let empty = Expression { at, form: Form::Constant(Constant::String("".into())) };
                arguments.resize(arguments.len().max(2), empty);
                return self.fold(Function::Concat, arguments, at);
            }
            ("strlen", Souffle) => (Function::Length, 1),
            ("substr", Souffle) => (Function::Substring, 3),
            ("to_string", Souffle) => (Function::ToString, 1),
            ("to_number", Souffle) => (Function::ToNumber, 1),
            ("to_unsigned", Souffle) => (Function::ToUnsigned, 1),
            ("to_float", Souffle) => (Function::ToFloat, 1),
            ("range", Souffle) => {
                let arguments = self.arguments()?;
                if !matches!(arguments.len(), 2 | 3) {
                    return fault(at, "`range` takes two or three arguments");
                }
                return Ok(Expression { at, form: Form::Apply(Function::Range, arguments) });
            }
            (_, Classic) => {
                return unsupported(at, &format!("compound terms such as `{name}(...)`"));
            }
            _ => return unsupported(at, &format!("the function `{name}`")),
        };
        let mut arguments = self.arguments()?;
        if count != MANY {
            if arguments.len() != count && (function, arguments.len()) != (Function::Slice, 2) {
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
        let form = Form::Cast(value, self.type_name()?.1.into());
        self.expect(")").map(|()| Expression { at, form })
    }

    /// Soufflé's `count : ...`, `sum x : ...` and so on; or its functions `min` and `max`.
    fn aggregate(&mut self, name: &'a str) -> Result<Expression<'a>, Fault> {
        let at = self.at();
        if matches!(name, "min" | "max") && self.has_several_arguments() {
            return self.call(name);
        }
        self.advance()?;
        let outer = std::mem::replace(&mut self.in_aggregate, true);
        let value = if name == "count" {
            Expression { at, form: Form::Numeral(Numeral::One) }
        } else {
            self.expression()?
        };
        self.expect(":")?;
        let body = if self.eat("{")? {
            let alternatives = self.nested(|it| it.disjunction(false))?;
            self.expect("}")?;
            let Ok([body]) = <[_; 1]>::try_from(alternatives) else {
                return unsupported(at, "disjunction in an aggregate");
            };
            without_repeated_atom(body)
        } else {
            vec![Rc::new(Condition::Holds(self.atom()?))]
        };
        self.in_aggregate = outer;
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
        "mean" => Fold::Mean,
        _ => Fold::Sum,
    }
}
