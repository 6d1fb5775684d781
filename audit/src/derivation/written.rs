//! A derivation as it was read, and the same with its statements posed as goals.

use rustc_hash::FxHashMap;
use whycert_certs::datalog::Term;
use whycert_certs::{AxiomId, GoalId, Text};
use whycert_syntax::{Asked, Document, Error};

use crate::{Linked, Step};

/// Where a step is written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// Its author's number for it, or else its position from 1.
    pub number: usize,
    /// Its line in the file.
    pub line: usize,
    /// Its conclusion as written.
    pub text: String,
    /// What could not be read in it or found in the theory, or what its author left out.
    pub remark: Option<String>,
}

/// Words that are neither a claim that is checked nor in the vocabulary that asserts nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unread {
    /// Their line in the file.
    pub line: usize,
    /// Each stretch of them.
    pub words: Vec<String>,
    /// They stand beside a statement or a citation, which they may deny or add to.
    pub is_formal: bool,
}

/// The steps of a derivation.
#[derive(Clone, Debug)]
pub struct Written<'a> {
    /// The theory that it was read against.
    pub document: &'a Document,
    /// In the order of the file; for a tree, each after its premises.
    pub steps: Vec<Step>,
    /// One for each step.
    pub origins: Vec<Origin>,
    /// What it sets out to prove, where it says so.
    pub goals: Vec<GoalId>,
    /// The lines that hold neither a step nor a comment, and so were not audited.
    pub skipped: Vec<usize>,
    /// In the order of the lines.
    pub unread: Vec<Unread>,
    /// Whether it would be read otherwise with the other [`Side`](crate::Side).
    pub depends_on_side: bool,
    /// What it only asks about.
    pub(crate) asked: Vec<Statement>,
    statements: Vec<Statement>,
    ids: FxHashMap<Text, GoalId>,
}

/// A fact, a pattern or an OWL axiom.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    /// Canonical.
    text: Text,
    pub has_variables: bool,
    /// Whether the program lacks one of its constants.
    pub has_new_constants: bool,
}

/// A derivation that is ready for the prover and the kernel.
pub struct Posed<'a> {
    /// Each statement of the derivation is one of these goals.
    pub asked: Asked<'a>,
    /// The steps.
    pub linked: Linked,
    /// One for each step.
    pub origins: Vec<Origin>,
    /// What some step must conclude.
    pub goals: Vec<GoalId>,
    /// As [`Written::skipped`].
    pub skipped: Vec<usize>,
    pub(crate) unread: Vec<Unread>,
    /// By goal: the axiom that says just that.
    pub(crate) axioms: Vec<Option<AxiomId>>,
}

impl Statement {
    pub fn read(document: &Document, text: &str) -> Result<Statement, Error> {
        match document {
            Document::Datalog(program) => {
                let asked = program.ask(&[text])?;
                let (goal, constants) = (&asked.datalog().goals[0], &asked.datalog().constants);
                Ok(Statement {
                    text: goal.text.clone(),
                    has_variables: goal.atom.terms.iter().any(|it| matches!(it, Term::Variable(_))),
                    has_new_constants: !constants.is_empty(),
                })
            }
            Document::Owl(ontology) => {
                let text = ontology.canonical_goal(text)?;
                Ok(Statement { text, has_variables: false, has_new_constants: false })
            }
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// As [`Statement::read`], for what a step may conclude.
    pub fn ground(document: &Document, text: &str) -> Result<Statement, String> {
        match Statement::read(document, text) {
            Ok(statement) if statement.has_variables => Err(format!("{text} has variables")),
            read => read.map_err(|error| error.message),
        }
    }
}

impl<'a> Written<'a> {
    pub(crate) fn new(document: &'a Document) -> Written<'a> {
        let (steps, origins, goals, skipped, unread, asked, statements, ids) = Default::default();
        let depends_on_side = false;
        Written {
            document,
            steps,
            origins,
            goals,
            skipped,
            unread,
            depends_on_side,
            asked,
            statements,
            ids,
        }
    }

    pub(crate) fn goal(&mut self, statement: Statement) -> GoalId {
        *self.ids.entry(statement.text.clone()).or_insert_with(|| {
            self.statements.push(statement);
            self.statements.len() as GoalId - 1
        })
    }

    /// The goal for a statement with no variables, or why the text is none.
    pub(crate) fn state(&mut self, text: &str) -> Result<GoalId, String> {
        Statement::ground(self.document, text).map(|statement| self.goal(statement))
    }

    /// Adds a step, and returns its position. `conclusion` replaces the step's own.
    pub(crate) fn push(
        &mut self,
        conclusion: Result<GoalId, String>,
        step: Step,
        mut origin: Origin,
    ) -> usize {
        let conclusion = conclusion.map_err(|cause| origin.remark = Some(cause)).ok();
        if origin.number == 0 {
            origin.number = self.steps.len() + 1;
        }
        self.steps.push(Step { conclusion, ..step });
        self.origins.push(origin);
        self.steps.len() - 1
    }

    /// A step for each fact or axiom that it asks about or denies.
    pub fn mentions(&self) -> Written<'a> {
        let denied = self
            .steps
            .iter()
            .flat_map(|it| it.conclusion.filter(|_| it.is_denial).into_iter().chain(it.absences()));
        let all = self.asked.iter().chain(denied.map(|it| &self.statements[it as usize]));
        let mut mentions = Written::new(self.document);
        for statement in all.filter(|it| !it.has_variables) {
            let goal = mentions.goal(statement.clone());
            mentions.push(Ok(goal), Step::default(), Origin::default());
        }
        mentions
    }

    /// The canonical text of each statement, by its goal.
    pub fn texts(&self) -> Vec<Text> {
        self.statements.iter().map(|it| it.text.clone()).collect()
    }

    /// The same steps about an excerpt of the theory, if that has the axioms which they cite.
    pub fn within<'b>(&self, excerpt: &'b Document) -> Option<Written<'b>>
    where
        'a: 'b,
    {
        let mut written = Written { document: excerpt, ..self.clone() };
        // The clauses of a program keep their ids.
        if let (Document::Owl(whole), Document::Owl(part)) = (self.document, excerpt) {
            for axiom in written.steps.iter_mut().flat_map(|it| &mut it.axioms) {
                *axiom = part.counterpart(whole, *axiom)?;
            }
        }
        Some(written)
    }

    /// Poses the statements. The derivation must reach `goals` as well as its own.
    pub fn pose(mut self, goals: &[&str]) -> Result<Posed<'a>, Error> {
        let own = std::mem::take(&mut self.goals);
        for text in goals {
            Statement::read(self.document, text)?;
            let place = || whycert_syntax::Place::file("goal".as_ref());
            let goal = self.state(text).map_err(|cause| place().error(cause))?;
            self.goals.push(goal);
        }
        let mut is_listed = vec![false; self.statements.len()];
        self.goals.extend(own);
        self.goals.retain(|&goal| !std::mem::replace(&mut is_listed[goal as usize], true));

        let texts: Vec<Text> = self.statements.into_iter().map(|it| it.text).collect();
        let axioms: Vec<_> = texts.iter().map(|it| self.document.find_axiom(it).ok()).collect();
        Ok(Posed {
            asked: self.document.reread(&texts)?,
            linked: Linked::new(self.steps, |goal| axioms[goal as usize].is_some()),
            origins: self.origins,
            goals: self.goals,
            skipped: self.skipped,
            unread: self.unread,
            axioms,
        })
    }
}
