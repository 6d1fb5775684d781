//! Justifications and repairs by trying every subset of the axioms.

use whycert_certs::Id;

/// A set of axioms, a bit for each.
pub type Subset = u32;

/// The subset with these members.
pub fn subset(axioms: &[impl Id]) -> Subset {
    axioms.iter().fold(0, |set, axiom| set | 1 << axiom.index())
}

/// The items whose positions are in the subset.
pub fn chosen<T>(items: impl IntoIterator<Item = T>, set: Subset) -> Vec<T> {
    (0..).zip(items).filter(|(index, _)| set >> index & 1 == 1).map(|(_, item)| item).collect()
}

/// For each subset of some axioms, whether it entails a goal.
pub struct Table(Vec<bool>);

impl Table {
    /// Asks about every subset of `count` axioms. Gives `None` if some answer is unknown.
    pub fn new(count: usize, entails: impl FnMut(Subset) -> Option<bool>) -> Option<Table> {
        (0..1 << count).map(entails).collect::<Option<_>>().map(Table)
    }

    /// The minimal sets that entail the goal together with `keep`, ascending.
    pub fn justifications(&self, keep: Subset) -> Vec<Subset> {
        self.minimal(keep, |set| self.0[(set | keep) as usize])
    }

    /// The minimal sets outside `keep` without which the goal is not entailed, ascending.
    pub fn repairs(&self, keep: Subset) -> Vec<Subset> {
        self.minimal(keep, |set| !self.0[self.0.len() - 1 - set as usize])
    }

    fn minimal(&self, keep: Subset, works: impl Fn(Subset) -> bool) -> Vec<Subset> {
        let mut found: Vec<Subset> = Vec::new();
        // Every proper subset of a set is a smaller number, and so has been tried before it.
        for set in (0..self.0.len() as Subset).filter(|set| set & keep == 0 && works(*set)) {
            if found.iter().all(|smaller| smaller & !set != 0) {
                found.push(set);
            }
        }
        found
    }
}
