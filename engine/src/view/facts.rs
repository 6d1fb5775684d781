//! The facts that a Datalog certificate can speak of.

use whycert_certs::datalog::{self, Value};
use whycert_certs::{Evidence, GoalId};
use whycert_syntax::Asked;
use whycert_syntax::datalog::{Document, Printer};
use whycert_verdict::Checked;

/// A program with the constants of the goals and the evidence.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    /// The program.
    pub document: &'a Document,
    /// Prints values, facts and literals in its dialect.
    pub printer: Printer<'a>,
    /// The goals.
    pub questions: &'a datalog::Questions,
    /// The checked derivation and model.
    pub evidence: &'a datalog::Evidence,
}

impl<'a> Facts<'a> {
    /// None unless the certificate is about a program.
    pub fn of(checked: &'a Checked) -> Option<Facts<'a>> {
        let Asked::Datalog(_, asked) = &checked.asked else { return None };
        let Evidence::Datalog(evidence) = checked.evidence() else { return None };
        let printer = asked.printer(&evidence.constants);
        Some(Facts { document: asked.document(), printer, questions: asked.datalog(), evidence })
    }

    /// One of the rows that answer a goal, as a fact.
    pub fn answer(&self, goal: GoalId, row: &[Value]) -> String {
        self.printer.fact(self.questions.goals[goal as usize].atom.relation, row)
    }
}
