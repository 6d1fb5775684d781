//! Justifications and repairs, for any monotone logic.
//!
//! The two are dual: the minimal repairs are the minimal hitting sets of the justifications, and
//! the other way round. So every search here keeps both families, and one proves the other complete.
//!
//! [`justify`] and [`repair`] treat a reasoner as a black box. [`trace`] reads its inferences, and
//! is far faster.

mod candidates;
mod circuit;
mod contract;
mod diagram;
mod dualise;
mod evidence;
mod family;
mod halving;
mod independent;
mod oracle;
mod reiter;
mod simplify;
mod subsets;
mod sweep;
#[cfg(test)]
mod tests;
mod traced;
mod walk;
mod witness;

pub use oracle::Oracle;
pub use reiter::{justify, repair};
pub(crate) use subsets::subsets;
pub(crate) use traced::Explainer;
pub use traced::trace;

use whycert_certs::{AxiomId, Coverage, Id, Lists};

/// An axiom's position among those that one search may use, which are in source order.
type Var = u32;

/// The [`Var`]s as the axioms of a problem of their own, whose [`Answer`] is renamed afterwards.
fn as_axioms(vars: Vec<Var>) -> Vec<AxiomId> {
    vars.into_iter().map(AxiomId).collect()
}

/// The two kinds of explanation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Minimal sets of axioms that entail a goal.
    Justifications,
    /// Minimal sets of axioms without which no goal is entailed.
    Repairs,
}

impl Kind {
    fn dual(self) -> Kind {
        match self {
            Kind::Justifications => Kind::Repairs,
            Kind::Repairs => Kind::Justifications,
        }
    }
}

/// How to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// From the recorded inferences.
    #[default]
    Trace,
    /// By expand–contract and Reiter's hitting-set tree.
    Hst,
}

/// How many sets to list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wanted {
    /// Any one. [`Method::Trace`] gives a smallest one where that is cheap.
    #[default]
    One,
    /// A smallest one, even if that takes long.
    Smallest,
    /// All of them, or as many as memory allows.
    All,
    /// As `All`, but no more than this many, and never a limit below one.
    UpTo(usize),
}

impl Wanted {
    pub(crate) fn limit(self) -> usize {
        match self {
            Wanted::One | Wanted::Smallest => 1,
            Wanted::All => usize::MAX,
            Wanted::UpTo(limit) => limit.max(1),
        }
    }
}

/// What to find, and how.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// How to search.
    pub method: Method,
    /// How many sets to list.
    pub wanted: Wanted,
    /// Axioms that are always present, and so in no set.
    pub keep: Vec<AxiomId>,
    /// The axioms in source order, which guides [`Method::Hst`] and breaks ties. Those left out
    /// come last, by their ids.
    pub order: Vec<AxiomId>,
    /// Whether a Datalog goal may depend on negations and aggregates. They then keep their values,
    /// which for repairs takes [`has_plain_repairs`](crate::datalog::has_plain_repairs).
    pub through_negation: bool,
}

/// What a search by [`Method::Hst`] cost. All are 0 for [`Method::Trace`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// The nodes of Reiter's tree, with the root and the closed leaves.
    pub nodes: usize,
    /// The questions "does this subset entail the goal?".
    pub oracle_calls: usize,
    /// Those of them that the cache could not answer.
    pub saturations: usize,
}

/// A list of justifications or of repairs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// Each ascending; the smallest first, and those of one size in source order.
    pub sets: Lists<AxiomId>,
    /// What can be shown about the sets that are not listed.
    pub coverage: Coverage,
    /// What the search cost.
    pub stats: Stats,
}

impl Answer {
    /// The answer with each [`Var`] of the sets and the coverage replaced by its axiom.
    fn new(
        sets: &Lists<impl Id>,
        mut coverage: Coverage,
        stats: Stats,
        axioms: &[AxiomId],
    ) -> Answer {
        let rename = |order: &mut [AxiomId]| order.iter_mut().for_each(|it| *it = axioms[*it]);
        match &mut coverage {
            Coverage::Some => {}
            Coverage::AllBySweep(order) => rename(order),
            Coverage::All(blockers) | Coverage::Smallest(blockers) => {
                rename(&mut blockers.order);
                blockers.sets = family::renamed(&blockers.sets, axioms);
            }
        }
        Answer { sets: family::renamed(sets, axioms), coverage, stats }
    }

    fn renamed(self, axioms: &[AxiomId]) -> Answer {
        Answer::new(&self.sets, self.coverage, self.stats, axioms)
    }
}
