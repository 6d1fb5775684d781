//! Where on a trail each atom has got its value. Looking that up is most of the search's time.

use rustc_hash::FxHashMap;

use super::lemmas::{Atom, Lit, Term};
use super::trail::At;

/// A position and a truth value in one word, which is never 0.
type Packed = u32;

/// The most cells of the plain tables.
const MAX_CELLS: usize = 1 << 22;

#[derive(Default)]
pub struct Positions {
    /// For each of the first terms, which have the most marks: a table by mark.
    near: Vec<Vec<Packed>>,
    /// By term and mark.
    far: FxHashMap<u64, Packed>,
    others: FxHashMap<Atom, Packed>,
}

enum Slot {
    Near(usize, usize),
    Far(u64),
    Other,
}

impl Positions {
    /// With tables for the terms below this, unless they would be too large for so many marks.
    pub fn new(terms: Term, marks: usize) -> Positions {
        let tables = if terms as usize * marks <= MAX_CELLS { terms as usize } else { 0 };
        Positions { near: vec![Vec::new(); tables], ..Positions::default() }
    }

    #[inline(always)]
    fn slot(&self, atom: Atom) -> Slot {
        match atom {
            Atom::Has(mark, term) if (term as usize) < self.near.len() => {
                Slot::Near(mark as usize, term as usize)
            }
            Atom::Has(mark, term) => Slot::Far(u64::from(term) << 32 | u64::from(mark)),
            _ => Slot::Other,
        }
    }

    /// The atom's position, and whether it holds.
    #[inline(always)]
    pub fn get(&self, atom: Atom) -> Option<(At, bool)> {
        let packed = match self.slot(atom) {
            Slot::Near(mark, term) => *self.near[term].get(mark)?,
            Slot::Far(key) => *self.far.get(&key)?,
            Slot::Other => *self.others.get(&atom)?,
        };
        Some(((packed >> 1).checked_sub(1)?, packed & 1 == 1))
    }

    #[inline(always)]
    pub fn insert(&mut self, lit: Lit, at: At) {
        let packed = (at + 1) << 1 | u32::from(lit.holds);
        match self.slot(lit.atom) {
            Slot::Near(mark, term) => {
                if self.near[term].len() <= mark {
                    self.near[term].resize(mark + 1, 0);
                }
                self.near[term][mark] = packed;
            }
            Slot::Far(key) => _ = self.far.insert(key, packed),
            Slot::Other => _ = self.others.insert(lit.atom, packed),
        }
    }

    pub fn remove(&mut self, atom: Atom) {
        match self.slot(atom) {
            Slot::Near(mark, term) => self.near[term][mark] = 0,
            Slot::Far(key) => _ = self.far.remove(&key),
            Slot::Other => _ = self.others.remove(&atom),
        }
    }

    /// Removes all the atoms, which are these.
    pub fn clear(&mut self, atoms: impl ExactSizeIterator<Item = Atom>) {
        // One large node must not make each later one pay for wiping its table.
        let room = 1024.max(4 * atoms.len());
        for atom in atoms {
            if let Slot::Near(mark, term) = self.slot(atom) {
                self.near[term][mark] = 0;
            }
        }
        self.far.clear();
        self.others.clear();
        self.far.shrink_to(room);
        self.others.shrink_to(room);
    }
}
