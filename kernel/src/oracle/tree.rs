//! The shape of a hitting-set tree: every choice of axioms ends at a leaf that accounts for it.

use hashbrown::HashMap;
use whycert_certs::{AxiomId, Lists, Node, Tree};

use crate::failure::{Cause, Culprit, Result, require};
use crate::work::Work;

/// Shows that every choice contains one of `sets`, avoids a blocker, or has `large` axioms.
pub(super) fn check(
    tree: &Tree,
    sets: &Lists<AxiomId>,
    large: Option<usize>,
    work: &Work,
) -> Result<()> {
    let mut meter = work.meter();
    let mut path = Path::default();
    for (position, &node) in tree.nodes.iter().enumerate() {
        let blame = |cause: Cause| cause.blaming(Culprit::Node(position));
        let mut all_are = |chosen, lists: &Lists<AxiomId>, index: u32| -> Result<bool> {
            let set = lists.get(index as usize).ok_or_else(|| blame(Cause::NoSuchItem))?;
            meter.spend(set.len())?;
            Ok(set.iter().all(|axiom| path.is_chosen.get(axiom) == Some(&chosen)))
        };
        let accounted_for = match node {
            Node::Split(axiom) => {
                path.choose(axiom).ok_or_else(|| blame(Cause::BadTree))?;
                continue;
            }
            Node::Listed(index) => all_are(true, sets, index)?,
            Node::Blocked(index) => all_are(false, &tree.blockers, index)?,
            Node::Large => large.is_some_and(|large| path.chosen >= large),
        };
        if !accounted_for {
            return Err(blame(Cause::Incomplete));
        }
        if path.avoid_last_chosen().is_none() {
            return require(position + 1 == tree.nodes.len(), Cause::BadTree);
        }
    }
    Err(Cause::BadTree.into())
}

/// The splits from the root to the next node.
#[derive(Default)]
struct Path {
    axioms: Vec<AxiomId>,
    is_chosen: HashMap<AxiomId, bool>,
    chosen: usize,
}

impl Path {
    /// Enters the first subtree of a split, unless the path has split on the axiom before.
    fn choose(&mut self, axiom: AxiomId) -> Option<()> {
        self.axioms.push(axiom);
        self.chosen += 1;
        self.is_chosen.insert(axiom, true).is_none().then_some(())
    }

    /// Moves on to the nearest second subtree that is still to come, if there is one.
    fn avoid_last_chosen(&mut self) -> Option<()> {
        loop {
            let axiom = self.axioms.pop()?;
            if self.is_chosen.remove(&axiom)? {
                self.axioms.push(axiom);
                self.is_chosen.insert(axiom, false);
                self.chosen -= 1;
                return Some(());
            }
        }
    }
}
