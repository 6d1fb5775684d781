//! The constructs of Soufflé that have several outcomes, and user-defined functors.

use std::ops::Range;
use std::rc::Rc;
use std::sync::LazyLock;

use whycert_certs::datalog::{Constant, Function, MAX_VARIABLES};

use super::Parser;
use crate::datalog::ast::{Atom, Clause, Condition, Expression, Form};
use crate::datalog::choices::{COUNTER, Construct, Declared, FunctorShape, ORDINAL};
use crate::datalog::fault::{Fault, fault, unsupported};
use crate::datalog::lexer::Token;
use crate::datalog::types::Named;

/// Names for the `_` of a dominated atom, which no program can spell.
static UNNAMED: LazyLock<Vec<String>> =
    LazyLock::new(|| (1..=MAX_VARIABLES).map(|number| format!("_'{number}")).collect());

impl<'a> Parser<'a> {
    /// `choice-domain a, (b, c)`, of these relations with these columns.
    pub(super) fn choice_domain(
        &mut self,
        relations: &[Named],
        columns: &[&str],
    ) -> Result<(), Fault> {
        let start = self.at();
        self.word()?;
        self.expect("-")?;
        if self.token() != Token::Word("domain") {
            return self.expected("`domain`");
        }
        self.advance()?;
        let column = |it: &mut Self| {
            let (at, name) = (it.at(), it.word()?);
            let position = (0..).zip(columns).find(|it| *it.1 == name).map(|it| it.0);
            position.map_or_else(|| fault(at, format!("no column has the name `{name}`")), Ok)
        };
        let mut keys = self.separated(",", |it| {
            let mut key = match it.token() {
                Token::Sign("(") => it.enclosed(["(", ")"], column)?,
                _ => vec![column(it)?],
            };
            key.sort_unstable();
            key.dedup();
            Ok(key)
        })?;
        keys.sort_unstable();
        keys.dedup();
        for (_, name) in relations {
            self.declare(name, start..self.end, Construct::Domain(keys.clone()));
        }
        Ok(())
    }

    /// The rest of `a <= b :- body`, as the clause `a :- a, b, body`.
    pub(super) fn subsumption(
        &mut self,
        start: usize,
        mut heads: Vec<Atom<'a>>,
    ) -> Result<Clause<'a>, Fault> {
        let at = self.at();
        self.expect("<=")?;
        let dominating = self.atom()?;
        let Some(mut dominated) =
            heads.pop().filter(|it| heads.is_empty() && it.relation == dominating.relation)
        else {
            return fault(at, "`<=` compares two atoms of one relation");
        };
        let mut unnamed = UNNAMED.iter();
        dominated.arguments.iter_mut().for_each(|it| name_wildcards(it, &mut unnamed));
        let mut bodies = self.bodies()?;
        let compared = [dominated.clone(), dominating].map(|it| Rc::new(Condition::Holds(it)));
        bodies.iter_mut().for_each(|body| drop(body.splice(..0, compared.clone())));
        let name = self.signature.shape(dominated.relation).name.clone();
        self.declare(&name, start..self.end, Construct::Subsumption);
        Ok(Clause { is_subsumption: true, ..Clause::new(start..self.end, vec![dominated], bodies) })
    }

    /// The rest of `.functor f(a: number): symbol`.
    pub(super) fn functor_declaration(&mut self) -> Result<(), Fault> {
        let (at, name) = (self.at(), self.word()?);
        let parameters = self.enclosed(["(", ")"], |it| {
            it.annotations()?;
            if it.peek() == Token::Sign(":") {
                it.word().and_then(|_| it.expect(":"))?;
            }
            it.type_name()
        })?;
        self.expect(":")?;
        let result = self.type_name()?;
        let is_stateful = self.token() == Token::Word("stateful");
        if is_stateful {
            self.advance()?;
        }
        let shape = FunctorShape { parameters, result, is_stateful };
        match self.signature.to_mut().functors.insert(format!("@{name}"), shape) {
            Some(_) => fault(at, format!("the functor `{name}` is declared twice")),
            None => Ok(()),
        }
    }

    /// `@f(x, y)`
    pub(super) fn functor_call(&mut self) -> Result<Expression<'a>, Fault> {
        let at = self.at();
        self.expect("@")?;
        if self.token() == Token::Sign("@") {
            return unsupported(at, "user-defined aggregates");
        }
        let name = format!("@{}", self.word()?);
        Ok(call(at, &name, self.arguments()?))
    }

    /// The rest of `ord(x)`, which starts here.
    pub(super) fn ordinal(&mut self, at: usize) -> Result<Expression<'a>, Fault> {
        let arguments = self.arguments()?;
        if arguments.len() != 1 {
            return fault(at, "`ord` takes 1 argument");
        }
        self.declare(ORDINAL, at..self.end, Construct::Ordinal);
        Ok(call(at, ORDINAL, arguments))
    }

    /// The `autoinc()` or `$` that starts here, and has just been read.
    pub(super) fn counter(&mut self, at: usize) -> Result<Expression<'a>, Fault> {
        if self.in_aggregate {
            return unsupported(at, "`autoinc` in an aggregate");
        }
        self.declare(COUNTER, at..self.end, Construct::Counter);
        // Two clauses that are written alike each draw their own numbers.
        self.counters += 1;
        Ok(call(at, COUNTER, vec![Expression::number(at, self.counters)]))
    }

    pub(super) fn declare(&mut self, name: &str, span: Range<usize>, construct: Construct) {
        let all = &mut self.directives.choices;
        if !all.iter().any(|it| it.name == name && it.construct == construct) {
            all.push(Declared { name: name.into(), span, construct });
        }
    }
}

fn call<'a>(at: usize, name: &str, mut arguments: Vec<Expression<'a>>) -> Expression<'a> {
    arguments.insert(0, Expression { at, form: Form::Constant(Constant::String(name.into())) });
    Expression { at, form: Form::Apply(Function::Chosen, arguments) }
}

fn name_wildcards<'a>(it: &mut Expression<'a>, names: &mut impl Iterator<Item = &'a String>) {
    if it.form == Form::Wildcard {
        it.form = names.next().map_or(Form::Wildcard, |name| Form::Variable(name));
    }
    it.parts_mut().iter_mut().for_each(|part| name_wildcards(part, names));
}
