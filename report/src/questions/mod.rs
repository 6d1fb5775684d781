//! One function for each question that a user can ask about a theory. Each asks the engine, settles
//! the verdict, writes the files that were asked for, and gives its answers to the [`Run`].

mod classify;
mod debug;
mod diff;
mod goals;
mod hints;
mod justify_repair;
mod model;
mod output_folder;
mod prove;
mod repairing;
mod show;
mod through_negation;

pub use classify::{Classifying, classify};
pub use debug::debug;
pub use diff::diff;
pub use goals::Goals;
pub use justify_repair::{Make, RepairOptions, Search, SearchMethod, justify, repair};
pub use model::{Extent, model};
pub use prove::prove;
pub use repairing::Repairing;
pub use show::show;

use std::collections::HashMap;

use whycert_certs::{Claim, GoalId};
use whycert_engine::Reasoner;
use whycert_kernel::Finding;
use whycert_syntax::Document;
use whycert_verdict::{Checked, Result, limit_text};

use crate::Run;

impl Run<'_> {
    /// Takes the outputs' paths and starts the clock. Call it once all inputs are read.
    fn begin<'a>(&mut self, document: &'a Document) -> Result<Reasoner<'a>> {
        self.showing.refuse_text_file()?;
        self.open_page(document)?;
        self.reasoner(document)
    }

    /// For each group of goals, calls `answer` with it, its pending claim, and the position and the
    /// finding of the certificate's claim about it; or else says why there is none.
    fn answer_each<'c>(
        &mut self,
        reasoner: &Reasoner,
        checked: &'c Checked,
        groups: &[Vec<GoalId>],
        answer: impl Fn(&mut Run, &[GoalId], &str, usize, &'c Finding) -> Result<()>,
    ) -> Result<()> {
        let claims = checked.verified.certificate().claims.iter();
        let positions: HashMap<&[GoalId], usize> = claims.map(Claim::goals).zip(0..).collect();
        for (group, claim) in groups.iter().zip(std::mem::take(&mut self.report.pending)) {
            match positions.get(&group[..]).map(|&it| (it, &checked.verified.outcomes()[it])) {
                Some((position, Ok(finding))) => answer(self, group, &claim, position, finding)?,
                Some((_, Err(limit))) => self.unanswered(&claim, limit_text(*limit)),
                None => self.unanswered(&claim, &reasoner.why_unsettled()),
            }
        }
        Ok(())
    }
}
