//! Which relation needs which, and recursion through negation or aggregation, which Soufflé and
//! Nemo do not allow.

use std::collections::VecDeque;

use whycert_certs::datalog::{Reading, RelationId, Rule, each_atom};
use whycert_certs::{AxiomId, Lists, strong_components};

/// An atom in the body of a clause.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub clause: AxiomId,
    pub head: RelationId,
    pub needed: RelationId,
    /// `negation` or `an aggregate`, unless the atom is positive.
    pub through: Option<&'static str>,
}

pub(super) fn uses(rules: &[Rule]) -> Vec<Use> {
    let mut all = Vec::new();
    for &Rule { clause, ref head, ref body, .. } in rules {
        each_atom(body, &mut |atom, reading| {
            let through = match reading {
                Reading::Positive => None,
                Reading::Negated => Some("negation"),
                Reading::Aggregated => Some("an aggregate"),
            };
            all.push(Use { clause, head: head.relation, needed: atom.relation, through });
        });
    }
    all
}

/// The relations that need each other have one stratum.
pub(super) struct Strata {
    needs: Lists<RelationId>,
    of: Vec<u32>,
}

impl Strata {
    pub fn new(relations: usize, uses: &[Use]) -> Strata {
        let needs = Lists::grouped(uses.iter().map(|it| (it.head, it.needed)));
        Strata { of: strong_components(relations, &needs), needs }
    }

    pub fn of(&self, relation: RelationId) -> u32 {
        self.of[relation]
    }

    /// Puts a relation that has been added since in the stratum of another.
    pub fn join(&mut self, new: RelationId, old: RelationId) {
        self.of.resize(new.index(), u32::MAX);
        self.of.push(self.of(old));
    }

    pub fn are_together(&self, one: RelationId, other: RelationId) -> bool {
        self.of.get(one.index()) == self.of.get(other.index())
    }

    pub fn is_recursive(&self, rule: &Rule) -> bool {
        self.is_recursive_in(rule, rule.head.relation)
    }

    /// Whether the rule both concludes and reads the stratum of this relation.
    pub fn is_recursive_in(&self, rule: &Rule, relation: RelationId) -> bool {
        let mut reads = false;
        each_atom(&rule.body, &mut |it, _| reads |= self.are_together(it.relation, relation));
        reads && self.are_together(rule.head.relation, relation)
    }

    /// If the head depends on itself through this negation or aggregate: the way from the head round
    /// to the head, in which each relation needs the next.
    pub fn cycle(&self, &Use { head, needed, through, .. }: &Use) -> Option<Vec<RelationId>> {
        through.filter(|_| self.of(head) == self.of(needed))?;
        let mut previous = vec![None; self.of.len()];
        let mut queue = VecDeque::from([needed]);
        while let Some(node) = queue.pop_front() {
            for &next in self.needs.of(node) {
                if next != needed && previous[next].is_none() {
                    previous[next] = Some(node);
                    queue.push_back(next);
                }
            }
        }
        let back = std::iter::successors(Some(head), |&node| previous[node]);
        let mut cycle: Vec<_> = back.chain([head]).collect();
        cycle.reverse();
        Some(cycle)
    }
}

/// The position of a negation on a cycle that has an odd number of them. Without such a cycle a
/// program has a stable model.
pub(super) fn odd_cycle(relations: usize, uses: &[Use]) -> Option<usize> {
    // Each relation has two nodes, for an even and an odd number of negations so far.
    let edges = uses.iter().flat_map(|it| {
        let flip = u32::from(it.through.is_some());
        [0, 1].map(|parity| (2 * it.head.0 + parity, 2 * it.needed.0 + (parity ^ flip)))
    });
    let components = strong_components(2 * relations, &Lists::grouped(edges));
    let of = |relation: RelationId, parity: usize| components[2 * relation.index() + parity];
    uses.iter().position(|it| {
        it.through.is_some()
            && [of(it.head, 1), of(it.needed, 0)].iter().all(|&other| other == of(it.head, 0))
    })
}

/// Marks the relations that the edges lead to from the roots, and the roots themselves.
pub(super) fn reached(
    count: usize,
    edges: &Lists<RelationId>,
    mut roots: Vec<RelationId>,
) -> Vec<bool> {
    let mut is_reached = vec![false; count];
    while let Some(relation) = roots.pop() {
        if !std::mem::replace(&mut is_reached[relation], true) {
            roots.extend(edges.of(relation));
        }
    }
    is_reached
}

/// Visits each rule, and again whenever the visit of another says that it changed what this reads.
pub(super) fn until_settled(
    rules: &[Rule],
    relations: usize,
    mut visit: impl FnMut(&Rule) -> bool,
) {
    let mut readers = vec![Vec::new(); relations];
    for rule in rules {
        each_atom(&rule.body, &mut |atom, _| readers[atom.relation].push(rule));
    }
    let mut waiting = Vec::from_iter(rules.iter().rev());
    while let Some(rule) = waiting.pop() {
        if visit(rule) {
            waiting.extend(&readers[rule.head.relation]);
        }
    }
}
