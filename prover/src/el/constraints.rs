//! The constraints that ranges and universal restrictions put on the target of a link.
//!
//! A range of `t` is the restriction `∀t.C`, which holds everywhere. It puts the constraint `C` on
//! the target of each link by `t` or a sub-role. With a chain `r ∘ s ⊑ t` it implies `∀r.∀s.C`, so
//! the target of a link by `r` gets the constraint `∀s.C`, and passes `C` on to its own successors.
//!
//! When tracing, each constraint has a guard: the axioms and facts that it rests on. Two links share
//! a target only if their constraints have the same guards, so the target is right for every subset.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use whycert_certs::AxiomId;
use whycert_certs::el::{Concept, ConceptId, PartId, RoleId};

use super::concepts::Concepts;
use super::facts::FactId;
use super::index::Index;

/// The id of a set of [`Condition`]s.
pub type GuardId = u32;
/// The id of a set of [`Constraint`]s.
pub type ConstraintSet = u32;
/// The id of the empty set, of conditions or of constraints.
pub const EMPTY: u32 = 0;

/// Chains are no longer expanded when there are this many restrictions for each role that is in use,
/// and range or `Only` that they start from. Only tangled hierarchies come near it.
const RESTRICTIONS_PER_ROLE: usize = 8;
/// The most guards under which one `∀role.inner` is kept.
const MAX_GUARDS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Condition {
    Axiom(AxiomId),
    Fact(FactId),
}

/// A concept that holds under a guard.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Constraint {
    pub concept: ConceptId,
    pub guard: GuardId,
}

/// `∀role.inner`, as a consequence of a range or of another `Only`.
#[derive(Clone)]
pub struct Restriction {
    pub role: RoleId,
    pub inner: ConceptId,
    /// The parts that it follows by, in order.
    pub parts: Vec<PartId>,
    guard: GuardId,
}

/// Interned ascending sets. The first is the empty one.
struct Sets<T> {
    sets: Vec<Vec<T>>,
    ids: FxHashMap<Vec<T>, u32>,
}

impl<T: Copy + Ord + Hash> Sets<T> {
    fn new() -> Sets<T> {
        Sets { sets: vec![Vec::new()], ids: FxHashMap::default() }
    }

    fn get(&self, id: u32) -> &[T] {
        &self.sets[id as usize]
    }

    fn intern(&mut self, mut set: Vec<T>) -> u32 {
        if set.is_empty() {
            return EMPTY;
        }
        set.sort_unstable();
        set.dedup();
        *self.ids.entry(set).or_insert_with_key(|set| {
            self.sets.push(set.clone());
            self.sets.len() as u32 - 1
        })
    }

    fn union(&mut self, one: u32, other: u32) -> u32 {
        self.intern([self.get(one), self.get(other)].concat())
    }

    fn is_subset(&self, small: u32, large: u32) -> bool {
        self.get(small).iter().all(|it| self.get(large).binary_search(it).is_ok())
    }
}

/// The guards under which each `∀role.inner` is known.
type Known = FxHashMap<(RoleId, ConceptId), Vec<GuardId>>;

pub struct Constraints {
    /// The most `Only`s that a constraint may nest. Chains like `t ∘ s ⊑ t` would go on for ever.
    depth: usize,
    live_roles: usize,
    /// The work done here, in the measure of facts derived, as it counts against the budget.
    pub effort: usize,
    guards: Sets<Condition>,
    sets: Sets<Constraint>,
    /// What the ranges imply, ascending by role.
    global: Vec<Restriction>,
    globally_known: Known,
    /// What each `Only` implies, ascending by role.
    local: FxHashMap<ConceptId, Vec<Restriction>>,
    passed: FxHashMap<(ConstraintSet, RoleId), ConstraintSet>,
}

impl Constraints {
    /// Constraints that ignore the ranges.
    pub fn none() -> Constraints {
        Constraints {
            depth: 0,
            live_roles: 0,
            effort: 0,
            guards: Sets::new(),
            sets: Sets::new(),
            global: Vec::new(),
            globally_known: Known::default(),
            local: FxHashMap::default(),
            passed: FxHashMap::default(),
        }
    }

    pub fn new(index: &Index, concepts: &mut Concepts, depth: usize) -> Constraints {
        let live_roles = index.live.iter().filter(|&&is_live| is_live).count();
        let mut constraints = Constraints { depth, live_roles, ..Constraints::none() };
        let mut ranges = VecDeque::new();
        for (role, own) in RoleId::all().zip(index.ranges.iter()) {
            for &(inner, part) in own {
                let range = Restriction { role, inner, parts: Vec::new(), guard: EMPTY };
                ranges.push_back(constraints.through(index, range, part));
            }
        }
        (constraints.global, constraints.globally_known) =
            constraints.expand(index, concepts, ranges, true);
        constraints
    }

    pub fn members(&self, set: ConstraintSet) -> &[Constraint] {
        self.sets.get(set)
    }

    pub fn conditions(&self, guard: GuardId) -> &[Condition] {
        self.guards.get(guard)
    }

    /// Whether a guard in the set names a fact.
    pub fn rests_on_fact(&self, set: ConstraintSet) -> bool {
        let mut conditions = self.members(set).iter().flat_map(|it| self.conditions(it.guard));
        conditions.any(|condition| matches!(condition, Condition::Fact(_)))
    }

    /// The members of the set that bind successors.
    pub fn onward(&mut self, concepts: &Concepts, set: ConstraintSet) -> ConstraintSet {
        let binds =
            |constraint: &Constraint| matches!(concepts.get(constraint.concept), Concept::Only(..));
        self.sets.intern(self.members(set).iter().copied().filter(binds).collect())
    }

    /// The set with one more `Only`, which holds if `fact` does, or for certain.
    pub fn with(
        &mut self,
        set: ConstraintSet,
        concept: ConceptId,
        fact: Option<FactId>,
    ) -> ConstraintSet {
        let guard = self.guards.intern(fact.map(Condition::Fact).into_iter().collect());
        self.sets.intern([self.members(set), &[Constraint { concept, guard }]].concat())
    }

    /// What an element with these constraints passes along a link by `role`.
    pub fn pass(
        &mut self,
        index: &Index,
        concepts: &mut Concepts,
        own: ConstraintSet,
        role: RoleId,
    ) -> ConstraintSet {
        if let Some(&passed) = self.passed.get(&(own, role)) {
            return passed;
        }
        let global = along(&self.global, role).iter();
        let mut all: Vec<Constraint> =
            global.map(|it| Constraint { concept: it.inner, guard: it.guard }).collect();
        for constraint in self.members(own).to_vec() {
            self.expand_local(index, concepts, constraint.concept);
            for restriction in along(&self.local[&constraint.concept], role) {
                let guard = self.guards.union(constraint.guard, restriction.guard);
                all.push(Constraint { concept: restriction.inner, guard });
            }
        }
        self.effort += 4 * all.len();
        all.sort_unstable_by_key(|it| (it.concept, self.conditions(it.guard).len(), it.guard));
        let mut needed: Vec<Constraint> = Vec::new();
        for constraint in all {
            let mut same_concept =
                needed.iter().rev().take_while(|it| it.concept == constraint.concept);
            let is_implied = same_concept
                .any(|other| self.guards.is_subset(other.guard, constraint.guard))
                || matches!(concepts.get(constraint.concept), Concept::Only(role, inner)
                    if self.knows(&self.globally_known, role, inner, constraint.guard));
            if !is_implied {
                needed.push(constraint);
            }
        }
        let passed = self.sets.intern(needed);
        self.passed.insert((own, role), passed);
        passed
    }

    /// How `∀role.inner` follows from the `Only` concept `source`, or else from a range.
    pub fn restriction(
        &self,
        source: Option<ConceptId>,
        role: RoleId,
        inner: ConceptId,
    ) -> Option<&Restriction> {
        let restrictions = source.map_or(Some(&self.global), |only| self.local.get(&only))?;
        along(restrictions, role).iter().find(|restriction| restriction.inner == inner)
    }

    fn expand_local(&mut self, index: &Index, concepts: &mut Concepts, only: ConceptId) {
        if let Concept::Only(role, inner) = concepts.get(only)
            && !self.local.contains_key(&only)
        {
            let start = Restriction { role, inner, parts: Vec::new(), guard: EMPTY };
            let (restrictions, _) = self.expand(index, concepts, [start].into(), false);
            self.effort += 16 * restrictions.len();
            self.local.insert(only, restrictions);
        }
    }

    /// All that follows from the restrictions in `queue`, and is not implied by something simpler.
    fn expand(
        &mut self,
        index: &Index,
        concepts: &mut Concepts,
        mut queue: VecDeque<Restriction>,
        is_global: bool,
    ) -> (Vec<Restriction>, Known) {
        let (mut found, mut known) = (Vec::<Restriction>::new(), Known::default());
        let limit = RESTRICTIONS_PER_ROLE * (queue.len() + self.live_roles);
        let mut unchained = 0;
        loop {
            while let Some(restriction) = queue.pop_front() {
                let Restriction { role, inner, guard, .. } = restriction;
                let is_spare = known.get(&(role, inner)).is_some_and(|it| it.len() >= MAX_GUARDS);
                if !index.live[role] || is_spare || self.knows(&known, role, inner, guard) {
                    continue;
                }
                known.entry((role, inner)).or_default().push(guard);
                for &(role, part) in index.roles.down.of(role) {
                    queue.push_back(self.through(
                        index,
                        Restriction { role, ..restriction.clone() },
                        part,
                    ));
                }
                found.push(restriction);
            }
            if unchained == found.len() || (unchained > 0 && found.len() > limit) {
                found.sort_by_key(|restriction| restriction.role);
                return (found, known);
            }
            for restriction in &found[unchained..] {
                let Restriction { role, inner, .. } = *restriction;
                if nesting(concepts, inner) >= self.depth {
                    continue;
                }
                for chain in index.roles.chains_to.of(role) {
                    // `∀t.C` renews itself at each `t`-successor, if `t` is transitive.
                    let is_renewed = chain.is_transitivity()
                        && matches!(concepts.get(inner), Concept::Only(next, _) if next == role);
                    let mut next = self.through(index, restriction.clone(), chain.part);
                    let global = if is_global { &known } else { &self.globally_known };
                    let is_implied = self.knows(global, chain.second, inner, next.guard);
                    if index.live[chain.second] && !is_renewed && !is_implied {
                        next.role = chain.first;
                        next.inner = concepts.intern(Concept::Only(chain.second, inner));
                        queue.push_back(next);
                    }
                }
            }
            unchained = found.len();
        }
    }

    /// The restriction, resting on one more part.
    fn through(
        &mut self,
        index: &Index,
        mut restriction: Restriction,
        part: PartId,
    ) -> Restriction {
        restriction.parts.push(part);
        if let Some(axiom) = index.axiom(part).filter(|_| index.tracing) {
            let conditions =
                [self.conditions(restriction.guard), &[Condition::Axiom(axiom)]].concat();
            restriction.guard = self.guards.intern(conditions);
        }
        restriction
    }

    fn knows(&self, known: &Known, role: RoleId, inner: ConceptId, guard: GuardId) -> bool {
        let mut guards = known.get(&(role, inner)).into_iter().flatten();
        guards.any(|&enough| self.guards.is_subset(enough, guard))
    }
}

fn along(restrictions: &[Restriction], role: RoleId) -> &[Restriction] {
    let rest = &restrictions[restrictions.partition_point(|restriction| restriction.role < role)..];
    &rest[..rest.partition_point(|restriction| restriction.role == role)]
}

fn nesting(concepts: &Concepts, mut concept: ConceptId) -> usize {
    let mut depth = 0;
    while let Concept::Only(_, inner) = concepts.get(concept) {
        (concept, depth) = (inner, depth + 1);
    }
    depth
}
