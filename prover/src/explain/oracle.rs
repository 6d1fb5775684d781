//! The black-box view of a reasoner.

use rustc_hash::FxHashMap;
use whycert_certs::AxiomId;

use super::{Kind, Stats, Var};
use crate::{Budget, Error};

/// The cache is emptied when it holds this many 64-bit words.
const CACHE_WORDS: usize = 1 << 23;
/// What an entry costs beyond its key, in words.
const ENTRY_WORDS: usize = 6;

/// A reasoner with a goal in mind.
///
/// It must be monotone: if a set entails the goal, so does every superset. Any closure of the right
/// shape is one.
///
/// ```
/// use whycert_certs::AxiomId;
/// use whycert_prover::Budget;
/// use whycert_prover::explain::{Wanted, repair};
///
/// let [a, b, c, d] = [1, 2, 3, 4].map(AxiomId);
/// let mut oracle = |set: &[AxiomId]| set.contains(&a) || (set.contains(&b) && set.contains(&c));
/// let answer = repair(&mut oracle, &[a, b, c, d], Wanted::All, &Budget::default())?;
/// assert_eq!(answer.sets.iter().collect::<Vec<_>>(), [[a, b], [a, c]]);
/// # Ok::<(), whycert_prover::Error>(())
/// ```
pub trait Oracle {
    /// Whether these axioms, with any that the reasoner always keeps, entail the goal.
    fn entails(&mut self, axioms: &[AxiomId]) -> bool;
}

impl<F: FnMut(&[AxiomId]) -> bool> Oracle for F {
    fn entails(&mut self, axioms: &[AxiomId]) -> bool {
        self(axioms)
    }
}

/// An oracle behind a cache by subset.
pub(super) struct Cached<'a> {
    oracle: &'a mut dyn Oracle,
    axioms: &'a [AxiomId],
    budget: &'a Budget,
    answers: FxHashMap<Box<[u64]>, bool>,
    pub stats: Stats,
}

impl<'a> Cached<'a> {
    pub fn new(oracle: &'a mut dyn Oracle, axioms: &'a [AxiomId], budget: &'a Budget) -> Self {
        Cached { oracle, axioms, budget, answers: FxHashMap::default(), stats: Stats::default() }
    }

    /// Whether `set` contains a justification, or a repair.
    pub fn works(&mut self, kind: Kind, set: &[Var]) -> Result<bool, Error> {
        self.budget.allows(0)?;
        self.stats.oracle_calls += 1;
        let removing = kind == Kind::Repairs;
        let words = self.axioms.len().div_ceil(64);
        let mut present = vec![0u64; words].into_boxed_slice();
        let mut flip = |var: usize| present[var / 64] ^= 1 << (var % 64);
        if removing {
            (0..self.axioms.len()).for_each(&mut flip);
        }
        set.iter().for_each(|&var| flip(var as usize));

        if self.answers.len() * (words + ENTRY_WORDS) > CACHE_WORDS {
            self.answers.clear();
        }
        let entailed = *self.answers.entry(present).or_insert_with_key(|present| {
            self.stats.saturations += 1;
            let vars = super::walk::ones(present);
            self.oracle.entails(&vars.map(|var| self.axioms[var]).collect::<Vec<_>>())
        });
        Ok(entailed != removing)
    }
}
