//! Reiter's hitting-set tree over a black box.

use whycert_certs::{AxiomId, Coverage};

use super::contract::expand_contract;
use super::family::{Family, is_subset, meets};
use super::oracle::{Cached, Oracle};
use super::{Answer, Kind, Var, Wanted, evidence};
use crate::{Budget, Error};

/// Justifications among `axioms`, which are distinct and are tried in their order.
///
/// Fails only if the run is stopped before any is found.
pub fn justify(
    oracle: &mut dyn Oracle,
    axioms: &[AxiomId],
    wanted: Wanted,
    budget: &Budget,
) -> Result<Answer, Error> {
    explain(Kind::Justifications, oracle, axioms, wanted, budget)
}

/// Minimal repairs among `axioms`, which are distinct and are tried in their order.
///
/// Fails only if the run is stopped before any is found.
pub fn repair(
    oracle: &mut dyn Oracle,
    axioms: &[AxiomId],
    wanted: Wanted,
    budget: &Budget,
) -> Result<Answer, Error> {
    explain(Kind::Repairs, oracle, axioms, wanted, budget)
}

pub(super) fn explain(
    kind: Kind,
    oracle: &mut dyn Oracle,
    axioms: &[AxiomId],
    wanted: Wanted,
    budget: &Budget,
) -> Result<Answer, Error> {
    let mut search = Reiter {
        oracle: Cached::new(oracle, axioms, budget),
        budget,
        vars: axioms.len() as Var,
        labels: Family::default(),
        closed: Family::default(),
        closed_with: vec![Vec::new(); axioms.len()],
    };
    let everything: Vec<Var> = (0..search.vars).collect();
    let (mut listed, mut blockers) = (Family::default(), Family::default());
    let mut complete = false;
    if wanted != Wanted::One {
        // Repairs come smallest first, but the smallest justification may come last.
        let must_see_all = wanted == Wanted::Smallest && kind == Kind::Justifications;
        let limit = if must_see_all { usize::MAX } else { wanted.limit() };
        complete = search.grow(kind, limit) == Ok(true);
        (listed, blockers) = match kind {
            Kind::Justifications => (search.labels, search.closed),
            Kind::Repairs => (search.closed, search.labels),
        };
    }
    if listed.len() == 0 && !complete {
        complete = !search.oracle.works(kind, &everything)?;
        if complete {
            blockers = Family::from_iter([[]]);
        } else {
            listed.insert(&expand_contract(&mut search.oracle, kind, everything)?);
        }
    }

    let shown = listed.smallest(wanted.limit());
    let coverage = if complete && shown.len() == listed.len() {
        evidence::all(&shown, &blockers)
    } else if wanted == Wanted::Smallest {
        evidence::smallest(shown.of(0).len(), &blockers, wanted)
    } else {
        None
    };
    let coverage = coverage.unwrap_or(Coverage::Some);
    Ok(Answer::new(&shown, coverage, search.oracle.stats, axioms))
}

/// The tree so far. A node is the set of axioms deleted on the way to it.
struct Reiter<'a> {
    oracle: Cached<'a>,
    budget: &'a Budget,
    vars: Var,
    /// The justifications.
    labels: Family,
    /// The minimal repairs: breadth first, a closed leaf comes before its supersets.
    closed: Family,
    /// For each axiom, the repairs that hold it.
    closed_with: Vec<Vec<u32>>,
}

impl Reiter<'_> {
    /// Grows the tree until it has `limit` sets of `kind`, and says whether it is finished.
    fn grow(&mut self, kind: Kind, limit: usize) -> Result<bool, Error> {
        let Some(root) = self.label(&[])? else { return Ok(true) };
        self.oracle.stats.nodes += 1;
        let mut open = vec![(Vec::new(), root)];
        while !open.is_empty() {
            let mut seen = Family::default();
            for (parent, label) in std::mem::take(&mut open) {
                self.budget.allows(0)?;
                for edge in self.labels.sets().of(label).to_vec() {
                    let mut path = parent.clone();
                    path.insert(parent.partition_point(|&var| var < edge), edge);
                    if seen.contains(&path) {
                        continue;
                    }
                    let found = if kind == Kind::Repairs { &self.closed } else { &self.labels };
                    let full = [&seen, &self.labels, &self.closed].iter().any(|it| it.is_full());
                    if found.len() >= limit || full {
                        return Ok(false);
                    }
                    seen.insert(&path);
                    self.oracle.stats.nodes += 1;
                    // The parent is open, so a repair within this path holds the new edge.
                    let mut repairs = self.closed_with[edge as usize].iter();
                    if !repairs.any(|&id| is_subset(self.closed.sets().of(id), &path)) {
                        open.extend(self.label(&path)?.map(|label| (path, label)));
                    }
                }
            }
        }
        Ok(true)
    }

    /// A justification that misses `path`. If there is none, `path` is recorded as a repair.
    fn label(&mut self, path: &[Var]) -> Result<Option<u32>, Error> {
        if let Some(known) = self.labels.sets().iter().position(|label| !meets(path, label)) {
            return Ok(Some(known as u32));
        }
        if self.oracle.works(Kind::Repairs, path)? {
            let id = self.closed.insert(path);
            path.iter().for_each(|&var| self.closed_with[var as usize].push(id));
            return Ok(None);
        }
        let rest = (0..self.vars).filter(|var| path.binary_search(var).is_err()).collect();
        let label = expand_contract(&mut self.oracle, Kind::Justifications, rest)?;
        Ok(Some(self.labels.insert(&label)))
    }
}
