//! Checks that numbers and symbols are not mixed up, and resolves Soufflé's overloaded functors.
//!
//! A body is in a safe order, so kinds only need to flow forwards. Without declarations most stay
//! unknown, and only a function of something that it is known to have no value at is an error.

use whycert_certs::datalog::{Atom, Fold, Function, Literal, Rule, Term, Test};

use super::Lowering;
use crate::datalog::Dialect;
use crate::datalog::choices::ORDINAL;
use crate::datalog::constants::Key;
use crate::datalog::signature::Kind::{self, Number, Symbol};

impl Lowering<'_, '_, '_> {
    pub(super) fn check_kinds(&self, rule: &mut Rule) -> Result<(), String> {
        let typed = self.signature.dialect == Dialect::Souffle;
        let mut kinds = Kinds { rule: self, typed, known: vec![None; self.slots.len()] };
        kinds.body(&mut rule.body)?;
        kinds.atom(&rule.head)?;
        self.casts.iter().try_for_each(|&(term, kind)| kinds.require(term, kind, "`as`"))
    }
}

struct Kinds<'r, 'a, 'c, 'x> {
    rule: &'r Lowering<'a, 'c, 'x>,
    typed: bool,
    known: Vec<Option<Kind>>,
}

impl Kinds<'_, '_, '_, '_> {
    fn body(&mut self, literals: &mut [Literal]) -> Result<(), String> {
        literals.iter_mut().try_for_each(|literal| {
            self.resolve_overload(literal);
            self.literal(literal)
        })
    }

    fn resolve_overload(&self, literal: &mut Literal) {
        let Literal::Compute { function, arguments, result } = literal else { return };
        match (*function, self.of(arguments[0])) {
            (Function::Add, Some(Symbol)) if self.typed => *function = Function::Concat,
            (Function::Chosen, _)
                if self.table(arguments) == ORDINAL && self.of(arguments[1]) == Some(Number) =>
            {
                *literal = Literal::Equal(*result, arguments[1]);
            }
            (Function::ToString, Some(Symbol)) | (Function::ToNumber, Some(Number)) => {
                *literal = Literal::Equal(*result, arguments[0]);
            }
            _ => {}
        }
    }

    fn literal(&mut self, literal: &mut Literal) -> Result<(), String> {
        match literal {
            Literal::Holds(atom) | Literal::Lacks(atom) => self.atom(atom),
            Literal::Equal(left, right)
            | Literal::Test(Test::NotEqual | Test::Less | Test::LessOrEqual, left, right) => {
                self.unify(*left, *right)
            }
            Literal::Test(_, left, right) => {
                [*left, *right].iter().try_for_each(|&term| self.require(term, Symbol, "the test"))
            }
            Literal::Compute { function, arguments, result } => {
                let (takes, gives): (&[Kind], _) = match function {
                    Function::Min | Function::Max => {
                        self.unify(arguments[0], arguments[1])?;
                        return self.unify(arguments[0], *result);
                    }
                    Function::Chosen => return self.call(arguments, *result),
                    Function::Concat => (&[Symbol, Symbol], Symbol),
                    Function::Length | Function::ToNumber => (&[Symbol], Number),
                    Function::Substring => (&[Symbol, Number, Number], Symbol),
                    Function::ToString => (&[Number], Symbol),
                    _ => (&[Number, Number], Number),
                };
                for (&argument, &kind) in arguments.iter().zip(takes) {
                    self.require(argument, kind, "an operation")?;
                }
                self.assign(*result, gives)
            }
            Literal::Aggregate(aggregate) => {
                self.body(&mut aggregate.body)?;
                if aggregate.fold == Fold::Sum {
                    self.require(aggregate.value, Number, "a sum")?;
                }
                self.unify(aggregate.value, aggregate.result)
            }
        }
    }

    /// The name of what a `Compute` with `Function::Chosen` calls.
    fn table(&self, arguments: &[Term]) -> &str {
        let Term::Value(name) = arguments[0] else { return "" };
        self.rule.constants.key(name).map_or("", Key::text)
    }

    fn call(&mut self, arguments: &[Term], result: Term) -> Result<(), String> {
        let name = self.table(arguments).to_owned();
        if !name.starts_with('@') {
            return self.assign(result, Number);
        }
        let (takes, gives) = self.rule.signature.functor(&name, arguments.len() - 1)?;
        arguments[1..]
            .iter()
            .zip(takes)
            .try_for_each(|(&it, kind)| self.require(it, kind, &format!("`{name}`")))?;
        self.assign(result, gives)
    }

    fn atom(&mut self, atom: &Atom) -> Result<(), String> {
        let shape = self.rule.signature.shape(atom.relation);
        for (column, (_, kind)) in shape.columns.iter().flatten().enumerate() {
            let term = atom.terms[column];
            match self.of(term) {
                Some(found) if found != *kind => {
                    shape.admit(column, &self.describe(term), found)?
                }
                _ => self.assign(term, *kind)?,
            }
        }
        Ok(())
    }

    fn of(&self, term: Term) -> Option<Kind> {
        match term {
            Term::Variable(variable) => self.known[variable as usize],
            Term::Value(value) => self.rule.constants.key(value).map(Kind::of),
            Term::Any => None,
        }
    }

    fn require(&self, term: Term, kind: Kind, user: &str) -> Result<(), String> {
        match self.of(term).filter(|found| *found != kind) {
            Some(found) => {
                let what = self.describe(term);
                Err(format!("{user} needs {}, but {what} is {}", kind.noun(), found.noun()))
            }
            None => Ok(()),
        }
    }

    fn assign(&mut self, term: Term, kind: Kind) -> Result<(), String> {
        if self.typed {
            self.require(term, kind, "a comparison")?;
            if let Term::Variable(variable) = term {
                self.known[variable as usize] = Some(kind);
            }
        }
        Ok(())
    }

    fn unify(&mut self, left: Term, right: Term) -> Result<(), String> {
        match (self.of(left), self.of(right)) {
            (Some(kind), _) => self.assign(right, kind),
            (_, Some(kind)) => self.assign(left, kind),
            (None, None) => Ok(()),
        }
    }

    fn describe(&self, term: Term) -> String {
        let text = match term {
            Term::Variable(variable) => self.rule.slots[variable as usize].name.into(),
            Term::Value(value) => match self.rule.constants.key(value) {
                Some(Key::Number(number)) => number.to_string(),
                Some(Key::String(text)) => format!("\"{text}\""),
                Some(Key::Name(text)) => text.into(),
                None => String::new(),
            },
            Term::Any => "_".into(),
        };
        if text.is_empty() { "the computed value".into() } else { format!("`{text}`") }
    }
}
