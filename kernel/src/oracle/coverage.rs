//! What a list's evidence shows about the sets that are not listed.

use hashbrown::{HashMap, HashSet};
use whycert_certs::{AxiomId, Blockers, Coverage, Explanation};

use super::cone::Query;
use super::diagram::Operation::HittingSets;
use super::diagram::{Diagram, Family};
use super::{Choice, Judge, Kind, require_sets, sweep};
use crate::failure::{Cause, Culprit, Failure, Result, require};
use crate::verified::Extent;

/// Every choice that works contains one of these sets.
struct Candidates<'a> {
    diagram: Diagram<'a>,
    family: Family,
    /// The axioms of the ranks from `first_rank`.
    order: &'a [AxiomId],
    first_rank: usize,
}

impl<'a> Judge<'a> {
    pub(super) fn extent(
        &self,
        list: &'a Explanation,
        listed: &HashSet<&[AxiomId]>,
    ) -> Result<Extent> {
        let first = list.sets.get(0).ok_or(Cause::NothingClaimed);
        match &list.coverage {
            Coverage::Some => first.map(|_| Extent::Some).map_err(Failure::from),
            Coverage::Smallest(blockers) => {
                let (size, Candidates { diagram, family, .. }) =
                    (first?.len(), self.meeting(blockers)?);
                require(size <= diagram.least_size(family), Cause::Incomplete)
                    .map(|()| Extent::Smallest)
            }
            Coverage::All(blockers) => match self.meeting(blockers)?.unlisted(listed) {
                Some(set) => Err(Cause::Incomplete.blaming(Culprit::Missing(set))),
                None => Ok(Extent::All),
            },
            Coverage::AllBySweep(_) if self.shows.is_some() => Err(Cause::WrongLogic.into()),
            Coverage::AllBySweep(order) => match self.swept(order)?.unlisted(listed) {
                Some(set) => Err(self.incomplete(order, &set)),
                None => Ok(Extent::All),
            },
        }
    }

    fn meeting(&self, blockers: &'a Blockers) -> Result<Candidates<'a>> {
        require_sets(blockers.sets.iter(), self.axioms)?;
        // The largest choice that avoids a blocker does not work, so none does.
        let queries = blockers.sets.iter().enumerate().map(Query::whole);
        self.expect(queries, Choice::AllOthers, false, Cause::BadBlocker)?;
        self.candidates(&blockers.order, |ranks, diagram| {
            let ranked =
                |set: &[AxiomId]| set.iter().map(|axiom| ranks.get(axiom).copied()).collect();
            let sets: Option<Vec<Vec<usize>>> = blockers.sets.iter().map(ranked).collect();
            let family = diagram.family(sets.ok_or(Cause::BadOrder)?)?;
            diagram.evaluate(HittingSets(family))
        })
    }

    fn swept(&self, order: &'a [AxiomId]) -> Result<Candidates<'a>> {
        self.candidates(order, |ranks, diagram| {
            let meter = &mut self.work.meter();
            let sufficient =
                sweep::sufficient_sets(&self.oracle, self.kind, ranks, diagram, meter)?;
            match self.kind {
                Kind::Justifications => Ok(sufficient),
                Kind::Repairs => diagram.evaluate(HittingSets(sufficient)),
            }
        })
    }

    fn candidates(
        &self,
        order: &'a [AxiomId],
        find: impl FnOnce(&HashMap<AxiomId, usize>, &mut Diagram) -> Result<Family>,
    ) -> Result<Candidates<'a>> {
        let first_rank = self.oracle.facts;
        let ranks: HashMap<AxiomId, usize> = order.iter().copied().zip(first_rank..).collect();
        require(ranks.len() == order.len(), Cause::BadOrder)?;
        let mut diagram = Diagram::new(self.work.meter());
        let family = find(&ranks, &mut diagram)?;
        Ok(Candidates { diagram, family, order, first_rank })
    }

    /// With the axioms outside the order, the set works by one bound. If it does by both, the list
    /// is at fault.
    fn incomplete(&self, order: &[AxiomId], set: &[AxiomId]) -> Failure {
        let avoided: Vec<AxiomId> =
            order.iter().copied().filter(|it| set.binary_search(it).is_err()).collect();
        let query = [Query::whole((0, &avoided[..]))].into_iter();
        let works = self.expect(query, Choice::AllOthers, true, Cause::Incomplete);
        works.err().unwrap_or(Cause::Incomplete.into())
    }
}

impl Candidates<'_> {
    fn unlisted(&self, listed: &HashSet<&[AxiomId]>) -> Option<Vec<AxiomId>> {
        let axioms = |ranks: Vec<usize>| {
            let mut set: Vec<AxiomId> =
                ranks.iter().map(|rank| self.order[rank - self.first_rank]).collect();
            set.sort_unstable();
            set
        };
        self.diagram.sets(self.family).map(axioms).find(|set| !listed.contains(&set[..]))
    }
}
