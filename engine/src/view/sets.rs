//! Justifications or repairs, by the numbers and texts that their author knows.

use whycert_certs::{AxiomId, Lists};
use whycert_syntax::Document;
use whycert_verdict::Citation;

/// Sets of axioms.
pub struct Sets {
    /// Every axiom that is in a set, once, in source order.
    pub axioms: Vec<Citation>,
    /// Ascending positions in `axioms`, in the order of the list.
    pub members: Lists<u32>,
}

impl Sets {
    /// The view of a verified list's sets.
    pub fn new(document: &Document, sets: &Lists<AxiomId>) -> Sets {
        let mut positions: rustc_hash::FxHashMap<AxiomId, u32> =
            sets.items().iter().map(|&axiom| (axiom, 0)).collect();
        let mut cited: Vec<_> =
            positions.keys().map(|&it| (Citation::of(document, it), it)).collect();
        cited.sort_unstable();
        positions.extend(cited.iter().map(|it| it.1).zip(0..));
        let in_source_order = |set: &[AxiomId]| {
            let mut members: Vec<u32> = set.iter().map(|axiom| positions[axiom]).collect();
            members.sort_unstable();
            members
        };
        let members = sets.iter().map(in_source_order).collect();
        Sets { axioms: cited.into_iter().map(|it| it.0).collect(), members }
    }

    /// The number of sets.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether there is no set.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// The axioms of each set.
    pub fn iter(&self) -> impl Iterator<Item = impl Iterator<Item = &Citation>> {
        self.members.iter().map(|set| set.iter().map(|&member| &self.axioms[member as usize]))
    }
}
