//! Goals: atoms whose arguments are constants, variables or `_`.

use std::path::Path;

use whycert_certs::datalog::{self, Atom, Constant, Goal, Term, Variable};
use whycert_certs::{GoalId, Questions};

use super::ast::Form;
use super::constants::{Constants, Key};
use super::fault::Fault;
use super::ground::Site;
use super::lower::Names;
use super::parser::Parser;
use super::{Document, Printer};
use crate::{Argument, Error, Meaning, Place};

/// Goals that have been read against a document.
#[derive(Clone, Debug)]
pub struct Asked<'a> {
    document: &'a Document,
    questions: Questions,
    /// By goal.
    names: Vec<Names>,
}

impl Document {
    /// Reads goals. Their constants may be new to the program, but not their relations.
    pub fn ask(&self, goals: &[&str]) -> Result<Asked<'_>, Error> {
        let mut constants = self.constants();
        let mut questions = datalog::Questions::default();
        let mut all_names = Vec::new();
        for text in goals {
            let goal = self.goal(text, &mut constants);
            let (atom, names) = goal.map_err(|fault| fault.place(Path::new("goal"), text))?;
            let printed = Printer::new(self, &constants.added, &[]).named_atom(&atom, &names);
            // Verdicts and certificates show the printed text, so it must be the same goal.
            if printed != *text && !self.goal(&printed, &mut constants).is_ok_and(|it| it.0 == atom)
            {
                let message = format!("this goal prints as {printed}, which does not read back");
                return Err(Place::file(Path::new("goal")).error(message));
            }
            questions.goals.push(Goal { text: printed.into(), atom });
            all_names.push(names);
        }
        questions.constants = constants.added;
        Ok(Asked { document: self, questions: Questions::Datalog(questions), names: all_names })
    }

    fn goal(&self, text: &str, constants: &mut Constants) -> Result<(Atom, Names), Fault> {
        let signature = &self.source.signature;
        let atom = Parser::about(text, signature)?.only_atom()?;
        let (mut terms, mut names) = (Vec::new(), Names::new());
        for (column, argument) in atom.arguments.iter().enumerate() {
            terms.push(match &argument.form {
                Form::Variable(_) | Form::Wildcard => {
                    let name = argument.variable();
                    let earlier = names.iter().position(|it| Some(&**it) == name);
                    Term::Variable(earlier.unwrap_or_else(|| {
                        names.push(name.unwrap_or("_").into());
                        names.len() - 1
                    }) as Variable)
                }
                _ => {
                    let site = Site::Column(signature.shape(atom.relation), column, "this");
                    Term::Value(signature.ground(argument, site, constants)?)
                }
            });
        }
        Ok((Atom { relation: atom.relation, terms }, names))
    }
}

impl<'a> Asked<'a> {
    /// The document that the goals are about.
    pub fn document(&self) -> &'a Document {
        self.document
    }

    /// The goals, for the prover and the kernel.
    pub fn questions(&self) -> &Questions {
        &self.questions
    }

    /// What is inside [`questions`](Self::questions).
    pub fn datalog(&self) -> &datalog::Questions {
        match &self.questions {
            Questions::Datalog(questions) => questions,
            Questions::El(_) => unreachable!("these goals were read against a program"),
        }
    }

    /// The canonical text of a goal.
    pub fn goal_text(&self, goal: GoalId) -> &str {
        &self.datalog().goals[goal as usize].text
    }

    pub(crate) fn meaning(&self, goal: GoalId) -> Meaning {
        let Atom { relation, terms } = &self.datalog().goals[goal as usize].atom;
        let (printer, mut arguments) = (self.printer(&[]), Vec::new());
        let mut waiting: Vec<_> = terms.iter().rev().copied().collect();
        while let Some(term) = waiting.pop() {
            arguments.push(match term {
                Term::Variable(variable) => Argument::Variable(variable),
                Term::Value(value) => {
                    match printer.key(value).expect("a goal's constants are in the table") {
                        Key::Record(fields) => {
                            waiting.extend(fields.iter().rev().copied().map(Term::Value));
                            Argument::Record(fields.len())
                        }
                        key => Argument::Constant(key.into()),
                    }
                }
                Term::Any => unreachable!("a goal's `_` is a variable"),
            });
        }
        Meaning::Atom(*relation, arguments)
    }

    /// The strings, names and large numbers of the goal that the program lacks.
    pub(crate) fn new_names(&self, goal: GoalId) -> Vec<String> {
        let known = self.document.program().constants.len();
        let new = |term: &Term| {
            let Term::Value(value) = *term else { return None };
            matches!(value.meaning(), datalog::Meaning::Constant(at) if at >= known)
                .then(|| self.printer(&[]).value(value))
        };
        self.datalog().goals[goal as usize].atom.terms.iter().filter_map(new).collect()
    }

    /// What the goal calls each of its variables; `_` if nothing.
    pub fn variable_names(&self, goal: GoalId) -> &[Box<str>] {
        &self.names[goal as usize]
    }

    /// Prints what uses the constants of the program, of these goals and of some evidence.
    pub fn printer<'p>(&'p self, evidence: &'p [Constant]) -> Printer<'p> {
        Printer::new(self.document, &self.datalog().constants, evidence)
    }
}
