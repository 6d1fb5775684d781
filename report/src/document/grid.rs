//! Sets of axioms as a grid.

use std::collections::BTreeMap;

use serde::Serialize;
use whycert_verdict::Citation;

use super::Label;

/// Sets against axioms, and beside them some sets that take an axiom from each.
#[derive(Debug, Serialize)]
pub struct Grid {
    /// The number and the citation of each axiom, in source order.
    pub axioms: Vec<(u32, Label)>,
    /// The sets.
    pub sets: Columns,
    /// The hitting sets.
    pub marked: Columns,
    /// The number of further sets.
    #[serde(skip)]
    pub left_out: usize,
}

/// Sets of one kind.
#[derive(Debug, Serialize)]
pub struct Columns {
    /// What each is called, with a capital.
    pub noun: &'static str,
    /// Positions in [`Grid::axioms`].
    pub members: Vec<Vec<usize>>,
}

impl Grid {
    /// Takes the noun and the members of the first of `count` sets, and of the hitting sets.
    pub(crate) fn new(
        sets: (&'static str, Vec<Vec<&Citation>>),
        count: usize,
        marked: (&'static str, Vec<Vec<&Citation>>),
    ) -> Grid {
        let mut used = BTreeMap::new();
        used.extend(sets.1.iter().chain(&marked.1).flatten().map(|&it| (it.number, it)));
        let axioms = Vec::from_iter(used.into_iter().map(|(number, it)| (number, Label::new(it))));
        let position = |axiom: &Citation| axioms.partition_point(|it| it.0 < axiom.number);
        let columns = |(noun, sets): (_, Vec<Vec<&Citation>>)| {
            let members = sets.into_iter().map(|set| set.into_iter().map(position).collect());
            Columns { noun, members: members.collect() }
        };
        let (sets, marked) = (columns(sets), columns(marked));
        Grid { axioms, left_out: count - sets.members.len(), sets, marked }
    }

    /// The numbers of the axioms of one of its sets, with commas.
    pub fn numbers(&self, set: &[usize]) -> String {
        Vec::from_iter(set.iter().map(|&it| self.axioms[it].0.to_string())).join(", ")
    }
}

impl Columns {
    /// The short name of the set at a position, such as `J1`.
    pub fn name(&self, position: usize) -> String {
        format!("{}{}", &self.noun[..1], position + 1)
    }
}
