//! How many minimal repairs there are, and how small they can be.
//!
//! Where the whole ontology would cost too much, the kernel checks a list for the axioms of the known
//! causes. Each repair of that excerpt extends to a different repair of the whole, so the whole has
//! no fewer, and none smaller.

use std::time::Duration;

use whycert_certs::{AxiomId, Text};
use whycert_kernel::{Extent, List, Statement};
use whycert_prover::explain::{Request, Wanted};
use whycert_verdict::Result;

use super::search::Search;
use crate::Reasoner;
use crate::reasoner::unless_undecided;
use crate::view::Taxonomy;

/// Repairs are counted up to this number, or to the number offered.
const MOST_COUNTED: usize = 100;
/// The whole ontology is searched if it has no more suspects than this and, beyond EL, where each
/// repair takes a model, no more axioms.
const MOST_SUSPECTS: usize = 200;
const MOST_DL_AXIOMS: usize = 300;
/// For each of the two lists.
const TIME: Duration = Duration::from_secs(2);

/// What is verified of all the minimal repairs.
#[derive(Default)]
pub(super) struct Census {
    /// There are at least so many.
    pub count: usize,
    /// Whether there are no more.
    pub is_exact: bool,
    /// Whether none is smaller than the first that the search found.
    pub has_smallest: bool,
}

impl Search<'_, '_> {
    pub fn census(&self) -> Result<Census> {
        let (whole, Some(first)) = (self.reasoner.document(), self.repairs.first()) else {
            return Ok(Census::default());
        };
        let is_whole = self.suspects.len() <= MOST_SUSPECTS
            && (self.classified.dl().is_none() || whole.theory().axiom_count() <= MOST_DL_AXIOMS);
        let mut core = Vec::from_iter(self.causes.iter().flat_map(|it| &it.axioms).copied());
        core.sort_unstable();
        core.dedup();
        let excerpt = self.reasoner.excerpt(&core);
        let document = if is_whole { whole } else { &excerpt };
        let reasoner = self.reasoner.about(document);
        let goals = match is_whole {
            true => Some(self.suspects.iter().map(|it| it.goal.clone()).collect()),
            false => unless_undecided(self.goals_within(&reasoner.within(TIME, usize::MAX)))?,
        };
        let mut keep = Vec::from_iter(self.keep.iter().map(|&it| whole.axiom_number(it)));
        keep.sort_unstable();
        let is_kept = |&it: &AxiomId| keep.binary_search(&document.axiom_number(it)).is_ok();
        let keep = Vec::from_iter(AxiomId::below(document.theory().axiom_count()).filter(is_kept));
        let list = |wanted| -> Result<Option<List>> {
            let Some(goals) = &goals else { return Ok(None) };
            let request = Request { wanted, keep: keep.clone(), ..Request::default() };
            let found = reasoner.within(TIME, usize::MAX).repair(document.reread(goals)?, request);
            let found = unless_undecided(found)?;
            Ok(found.iter().flat_map(|it| it.checked.findings()).find_map(|it| {
                match &it.statement {
                    Statement::Repairs(list) => Some(list.clone()),
                    _ => None,
                }
            }))
        };
        let is_least = |list: &List| {
            matches!(list.extent, Extent::Smallest | Extent::All)
                && list.sets.iter().all(|it| it.len() >= first.axioms.len())
        };
        let all = list(Wanted::UpTo(MOST_COUNTED.max(self.repairs.len())))?;
        let is_complete = all.as_ref().is_some_and(|it| matches!(it.extent, Extent::All));
        let count = all.as_ref().map_or(0, |it| it.sets.len());
        Ok(Census {
            count: count.max(self.repairs.len()),
            is_exact: is_whole && is_complete && count >= self.repairs.len(),
            has_smallest: first.axioms.len() == 1
                || if is_complete { all } else { list(Wanted::Smallest)? }
                    .is_some_and(|it| is_least(&it)),
        })
    }

    /// That each suspect is unsatisfiable, but for the classes that are not so in an excerpt.
    fn goals_within(&self, excerpt: &Reasoner) -> Result<Vec<Text>> {
        let classified = excerpt.classify()?;
        let taxonomy = Taxonomy::of(&classified);
        let is_sound = |iri: &str| {
            let Some(taxonomy) = &taxonomy else { return false };
            taxonomy.ontology.class(iri).is_none_or(|class| {
                !taxonomy.is_unsatisfiable(class) && !taxonomy.open().contains(&class)
            })
        };
        let doubted =
            self.suspects.iter().filter(|it| it.entity.is_property || !is_sound(&it.entity.iri));
        Ok(doubted.map(|it| it.goal.clone()).collect())
    }
}
