//! What lies behind a verdict, in words and pictures: one module for each kind of result.

mod assumptions;
mod changes;
mod counter_model;
mod faults;
mod folding;
mod hierarchy;
mod hitting_tree;
mod left_out;
mod model;
mod negation;
mod proof;
mod sets;
mod taxonomy;
mod why_not;

pub use assumptions::assumptions;
pub use changes::{applied, diff, loss};
pub use faults::{faults, laconic};
pub use folding::Unfolding;
pub(crate) use left_out::left_out;
pub use model::{model, rule_stats};
pub use negation::{edits, reliances};
pub(crate) use proof::ProofFields;
pub use proof::proof;
pub use sets::{list_of, sets};
pub use taxonomy::taxonomy;
pub use why_not::why_not;

use std::cell::OnceCell;

use whycert_certs::Evidence;
use whycert_engine::view::{self, Derivation, Edit, Facts, Parents, Sets, Size, Taxonomy};
use whycert_kernel::{Finding, Statement};
use whycert_verdict::{Checked, counted};

use crate::document::{Block, Body};

/// Shows the findings of one certificate.
pub struct Details<'a> {
    /// The certificate.
    pub checked: &'a Checked<'a>,
    /// How much of each proof to show.
    pub unfolding: Unfolding,
    derivation: OnceCell<Derivation<'a>>,
    parents: OnceCell<Parents>,
}

impl<'a> Details<'a> {
    /// Costs nothing until something is written.
    pub fn new(checked: &'a Checked<'a>) -> Details<'a> {
        let (unfolding, derivation, parents) = Default::default();
        Details { checked, unfolding, derivation, parents }
    }

    /// The certificate's derivation.
    pub fn derivation(&self) -> &Derivation<'a> {
        self.derivation.get_or_init(|| Derivation::of(self.checked))
    }

    /// Writes the proof, counter-model, facts, taxonomy or sets of one of the findings.
    pub fn write(&self, body: &mut Body, finding: &Finding) {
        let checked = self.checked;
        match &finding.statement {
            Statement::Entailed(goal) => {
                let is_of_program = matches!(checked.evidence(), Evidence::Datalog(_));
                proof::write(body, &self.derivation().proof(*goal), self.unfolding, is_of_program);
                if is_of_program {
                    let Size { depth, steps } = self.derivation().size(*goal);
                    let steps = counted(steps, "step");
                    body.line("");
                    body.push(Block::Note(format!("The proof has depth {depth} and {steps}.")));
                }
            }
            Statement::NotEntailed(goal) => counter_model::write(body, self, finding, *goal),
            Statement::Undefined(_) => {}
            Statement::Answers { goal, certain, undefined } => {
                let facts = Facts::of(checked).expect("only a Datalog goal has answers");
                for (title, mark, rows) in
                    [("Answers", "", certain), ("Undefined", "  undefined", undefined)]
                {
                    let texts = rows.iter().map(|row| facts.answer(*goal, row));
                    if body.has_pictures() {
                        body.list(title, rows.len(), texts);
                    } else {
                        body.items(rows.len(), texts.map(|it| it + mark), body.bounds.items);
                    }
                }
            }
            Statement::LeastModel | Statement::PartialModel(_) => {
                checked.tables_of(finding).inspect(|it| model(body, checked, it, true));
            }
            Statement::Classification(_) => {
                Taxonomy::of(checked).inspect(|it| taxonomy(body, it, true));
            }
            Statement::Justifications(list)
            | Statement::Repairs(list)
            | Statement::Supports(list) => {
                sets(body, finding, &Sets::new(checked.document(), &list.sets));
                reliances(body, &view::reliances(checked, finding));
            }
            Statement::Changes { .. } => edits(body, &Edit::sets(checked, finding)),
        }
        assumptions(body, checked, finding);
    }
}
