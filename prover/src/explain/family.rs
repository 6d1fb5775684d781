//! Sets of axioms, each stored once.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use whycert_certs::{Id, Lists};

use super::Var;

/// The most sets of one family.
const MAX_SETS: usize = 1 << 20;
/// The most members of all the sets of one family.
const MAX_MEMBERS: usize = 1 << 25;

/// Distinct ascending sets, in the order of their arrival.
#[derive(Clone, Default)]
pub(super) struct Family {
    sets: Lists<Var>,
    index: HashTable<u32>,
}

impl Family {
    pub fn len(&self) -> usize {
        self.sets.len()
    }

    pub fn sets(&self) -> &Lists<Var> {
        &self.sets
    }

    /// Whether a search must stop adding to this, for memory to stay bounded.
    pub fn is_full(&self) -> bool {
        self.len() >= MAX_SETS || self.sets.items().len() >= MAX_MEMBERS
    }

    pub fn contains(&self, set: &[Var]) -> bool {
        self.index.find(FxBuildHasher.hash_one(set), |&id| self.sets.of(id) == set).is_some()
    }

    /// The position of `set`, which is added if it is new.
    pub fn insert(&mut self, set: &[Var]) -> u32 {
        let sets = &self.sets;
        let rehash = |&id: &u32| FxBuildHasher.hash_one(sets.of(id));
        let entry = self.index.entry(FxBuildHasher.hash_one(set), |&id| sets.of(id) == set, rehash);
        let id = *entry.or_insert(sets.len() as u32).get();
        if id as usize == sets.len() {
            self.sets.push(set.iter().copied());
        }
        id
    }

    /// The `limit` smallest sets, by size and then in source order.
    pub fn smallest(&self, limit: usize) -> Lists<Var> {
        let mut sets: Vec<&[Var]> = self.sets.iter().collect();
        sets.sort_unstable_by_key(|set| (set.len(), *set));
        sets.into_iter().take(limit).map(|set| set.iter().copied()).collect()
    }
}

impl<Set: AsRef<[Var]>> FromIterator<Set> for Family {
    fn from_iter<I: IntoIterator<Item = Set>>(sets: I) -> Family {
        let sets = sets.into_iter();
        let index = HashTable::with_capacity(sets.size_hint().0);
        let mut family = Family { sets: Lists::default(), index };
        for set in sets {
            family.insert(set.as_ref());
        }
        family
    }
}

/// Whether every member of `small` is in `large`. Both must be ascending.
pub(super) fn is_subset(small: &[Var], large: &[Var]) -> bool {
    let mut large = large.iter();
    small.iter().all(|member| large.find(|other| *other >= member) == Some(member))
}

/// Whether the sets share a member. The second must be ascending.
pub(super) fn meets(set: &[Var], ascending: &[Var]) -> bool {
    set.iter().any(|member| ascending.binary_search(member).is_ok())
}

/// Each set with its members replaced by their `names`, ascending.
pub(super) fn renamed<I: Id>(sets: &Lists<impl Id>, names: &[I]) -> Lists<I> {
    let (mut renamed, mut buffer) = (Lists::default(), Vec::new());
    for set in sets.iter() {
        buffer.extend(set.iter().map(|&var| names[var.index()]));
        buffer.sort_unstable();
        renamed.push(buffer.drain(..));
    }
    renamed
}
