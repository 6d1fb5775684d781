//! Justifications and repairs of both logics, checked against the kernel's own oracle or evidence.

mod cone;
mod coverage;
mod diagram;
mod graph;
mod sweep;

pub(crate) use cone::Cone;
pub(crate) use graph::{Condition, FactId, Graph, Recording, reachable};

use hashbrown::HashSet;
use whycert_certs::dl::Axioms;
use whycert_certs::{AxiomId, Explanation, Lists};

use crate::failure::{Cause, Culprit, Failure, Limit, Result, require, require_ascending};
use crate::verified::{Extent, Finding, List, Statement};
use crate::work::{Meter, Work};
use cone::{Bound, LANES, Oracle, Query};

/// What choosing an axiom means. A choice *works* if the goal follows from the axioms chosen, or
/// if it does not follow from the axioms left; in both cases every larger choice works too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Justifications,
    Repairs,
}

impl Kind {
    pub fn statement(self, list: List) -> Statement {
        match self {
            Kind::Justifications => Statement::Justifications(list),
            Kind::Repairs => Statement::Repairs(list),
        }
    }
}

/// Whether the evidence shows that some axioms entail one of a list's goals, or that they entail none.
pub(crate) type Shows<'a> = &'a dyn Fn(&Axioms, bool, &mut Meter) -> Result<bool>;

/// What tells whether some axioms entail one of a list's goals.
pub(crate) enum Grounds<'a> {
    /// The inferences that can reach them.
    Cone(Cone),
    Evidence(Shows<'a>),
}

/// Checks a list, in a theory with so many `axioms`.
pub(crate) fn check(
    kind: Kind,
    list: &Explanation,
    grounds: Grounds,
    axioms: usize,
    work: &Work,
) -> Result<List> {
    require(!list.goals.is_empty(), Cause::NothingClaimed)?;
    require_sets(std::iter::once(&list.keep[..]).chain(list.sets.iter()), axioms)?;
    let listed: HashSet<&[AxiomId]> = list.sets.iter().collect();
    require(listed.len() == list.sets.len(), Cause::RepeatedSet)?;
    let (cone, shows) = match grounds {
        Grounds::Cone(cone) => (cone, None),
        Grounds::Evidence(shows) => (Cone::default(), Some(shows)),
    };
    let judge =
        Judge { kind, oracle: cone.finish(&list.keep)?, shows, keep: &list.keep, axioms, work };
    judge.each_works(&list.sets)?;
    judge.each_is_minimal(&list.sets)?;
    let extent = match judge.extent(list, &listed) {
        Err(Failure::Undecided(limit)) => Extent::Undecided(limit),
        decided => decided?,
    };
    let (goals, keep, sets) = (list.goals.clone(), list.keep.clone(), list.sets.clone());
    Ok(List { goals, keep, sets, extent })
}

/// A list about an ontology, which is marked if it holds a "no" that a partial axiom might overturn.
pub(crate) fn finding(
    statement: Statement,
    has_partial: bool,
    is_partial: impl Fn(AxiomId) -> bool,
) -> Finding {
    let supported_part_only = match &statement {
        // That some sets are justifications is a matter of their own axioms alone.
        Statement::Justifications(list)
            if matches!(list.extent, Extent::Some | Extent::Undecided(_)) =>
        {
            list.sets.items().iter().chain(&list.keep).copied().any(is_partial)
        }
        _ => has_partial,
    };
    Finding { statement, supported_part_only }
}

fn require_sets<'a>(mut sets: impl Iterator<Item = &'a [AxiomId]>, axioms: usize) -> Result<()> {
    sets.try_for_each(|set| {
        require_ascending(set)?;
        require(set.iter().all(|&axiom| axiom.index() < axioms), Cause::NoSuchItem)
    })
}

/// The axioms that a query chooses.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    Named,
    AllOthers,
}

struct Judge<'a> {
    kind: Kind,
    oracle: Oracle,
    /// If there is this, it answers in the oracle's place.
    shows: Option<Shows<'a>>,
    keep: &'a [AxiomId],
    axioms: usize,
    work: &'a Work<'a>,
}

impl Judge<'_> {
    fn each_works(&self, sets: &Lists<AxiomId>) -> Result<()> {
        let queries = sets.iter().enumerate().map(Query::whole);
        let cause = match self.kind {
            Kind::Justifications => Cause::NotSufficient,
            Kind::Repairs => Cause::NotARepair,
        };
        self.expect(queries, Choice::Named, true, cause)
    }

    fn each_is_minimal(&self, sets: &Lists<AxiomId>) -> Result<()> {
        // A long justification has a quicker test. If that fails, the queries find out why.
        let mut meter = self.work.meter();
        let open = sets.iter().enumerate().filter(|(_, set)| {
            let is_long = self.kind == Kind::Justifications && set.len() > 8 * LANES;
            !(is_long && self.oracle.needs_each(set, &mut meter) == Ok(true))
        });
        let queries = open.flat_map(|(position, set)| {
            set.iter().map(move |&axiom| Query { position, set, except: Some(axiom) })
        });
        self.expect(queries, Choice::Named, false, Cause::SpareAxiom)
    }

    /// The kept axioms with those of the query if they are `present`, or else with all the others.
    fn subset(&self, query: Query, present: bool) -> Axioms {
        let is_free = |axiom: &AxiomId| {
            Some(*axiom) != query.except && self.keep.binary_search(axiom).is_err()
        };
        let mut listed = Vec::from_iter(query.set.iter().copied().filter(is_free));
        if !present {
            return Axioms::Without(listed);
        }
        listed.extend(self.keep);
        listed.sort_unstable();
        Axioms::Only(listed)
    }

    /// Requires that the choice of each query `works`, or that it does not.
    fn expect<'q>(
        &self,
        mut queries: impl Iterator<Item = Query<'q>>,
        choice: Choice,
        works: bool,
        otherwise: Cause,
    ) -> Result<()> {
        let chosen_are_present = self.kind == Kind::Justifications;
        let present = chosen_are_present == (choice == Choice::Named);
        let entailed = chosen_are_present == works;
        // A yes counts by the sound inferences, and a no by the complete ones.
        let bound_for = |answer| if answer { Bound::Sound } else { Bound::Complete };
        let mut meter = self.work.meter();
        if let Some(shows) = self.shows {
            return queries.try_for_each(|query| {
                meter.spend(query.set.len() + self.keep.len())?;
                let is_shown = shows(&self.subset(query, present), entailed, &mut meter)?;
                require(is_shown, otherwise)
                    .map_err(|it| it.blaming(Culprit::Set(query.position, query.except)))
            });
        }
        loop {
            let batch: Vec<Query> = queries.by_ref().take(LANES).collect();
            if batch.is_empty() {
                return Ok(());
            }
            let answers = self.oracle.ask(&batch, present, bound_for(entailed), &mut meter)?;
            let Some(wrong) = answers.iter().position(|&answer| answer != entailed) else {
                continue;
            };
            let query = batch[wrong];
            if self.oracle.ask(&[query], present, bound_for(!entailed), &mut meter)? == [entailed] {
                return Err(Limit::BoundsDiffer.into());
            }
            return Err(otherwise.blaming(Culprit::Set(query.position, query.except)));
        }
    }
}
