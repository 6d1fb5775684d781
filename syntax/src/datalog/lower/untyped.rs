//! Rules with no declarations. Only a function of a constant that it has no value at is an error.

use whycert_certs::datalog::{Fold, Function, Literal, Rule, Term, Test};

use super::{Lowering, Written};
use crate::datalog::ast::Numeral;
use crate::datalog::constants::Key;
use crate::datalog::fault::{Fault, fault};
use crate::datalog::signature::Kind::{self, Number, Symbol};

/// Whether the body can make a float from values that are none.
pub fn makes_floats(body: &[Literal]) -> bool {
    body.iter().any(|literal| match literal {
        Literal::Compute { function, .. } => {
            matches!(function, Function::AsFloat | Function::AsDouble)
        }
        Literal::Aggregate(it) => makes_floats(&it.body),
        _ => false,
    })
}

impl Lowering<'_, '_> {
    pub(super) fn check_untyped(&self, rule: &mut Rule) -> Result<(), Fault> {
        self.check_constants(&rule.body).or_else(|message| fault(self.at, message))?;
        if self.signature.has_floats {
            self.widen(&mut rule.body);
        }
        Ok(())
    }

    /// Makes the operators and sums take floats.
    fn widen(&self, body: &mut [Literal]) {
        for literal in body {
            match literal {
                Literal::Compute { function, arguments, .. } => {
                    *function = match *function {
                        // To add 0 only tests for a number, and would make a double of a single.
                        Function::Add
                            if matches!(
                                self.written_as(arguments[1]),
                                Some(Written::Numeral(Numeral::Zero))
                            ) =>
                        {
                            arguments[1] = arguments[0];
                            Function::FloatMax
                        }
                        Function::Min => Function::FloatMin,
                        Function::Max => Function::FloatMax,
                        other => other.float().unwrap_or(other),
                    };
                }
                Literal::Aggregate(it) => {
                    let counts = matches!(
                        self.written_as(it.value),
                        Some(Written::Constant(Key::Number(_)))
                    );
                    if it.fold == Fold::Sum && !counts {
                        it.fold = Fold::FloatSum;
                    }
                    self.widen(&mut it.body);
                }
                _ => {}
            }
        }
    }

    fn check_constants(&self, body: &[Literal]) -> Result<(), String> {
        body.iter().try_for_each(|literal| match literal {
            Literal::Test(Test::Contains, a, b) => self.require(&[*a, *b], Symbol, "the test"),
            Literal::Compute { function: Function::Concat, arguments, .. } => {
                self.require(arguments, Symbol, "an operation")
            }
            Literal::Compute { function, arguments, .. } if function.unsigned().is_some() => {
                self.require(arguments, Number, "an operation")
            }
            Literal::Aggregate(it) => {
                self.check_constants(&it.body)?;
                self.require(
                    Some(it.value).filter(|_| it.fold == Fold::Sum).as_slice(),
                    Number,
                    "a sum",
                )
            }
            _ => Ok(()),
        })
    }

    fn require(&self, terms: &[Term], kind: Kind, user: &str) -> Result<(), String> {
        for &term in terms {
            if let Some(Written::Constant(key)) = self.written_as(term)
                && !matches!(
                    (kind, key),
                    (Number, Key::Float(_) | Key::Double(_)) | (Symbol, Key::Tagged(_))
                )
                && Kind::of(key) != kind
            {
                let (what, found) = (self.describe(term), Kind::of(key).noun());
                return Err(format!("{user} needs {}, but {what} is {found}", kind.noun()));
            }
        }
        Ok(())
    }
}
