//! Which context an existential leads to.

use whycert_certs::el::{ConceptId, RoleId};

use super::Saturation;
use crate::el::concepts::is_nominal;
use crate::el::constraints::{ConstraintSet, EMPTY};
use crate::el::store::{ContextId, Message, Store};

/// What decides the target of a link. The last two are blank unless paths are told apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    filler: ConceptId,
    seeds: ConstraintSet,
    role: RoleId,
    history: ConstraintSet,
}

impl Saturation<'_> {
    /// The context that `∃role.filler` leads to from `source`.
    pub fn successor(&mut self, source: ContextId, role: RoleId, filler: ConceptId) -> ContextId {
        let Store { concepts, constraints, contexts, .. } = &mut self.store;
        let source = &contexts[source as usize];
        let mut key = Key {
            filler,
            seeds: constraints.pass(self.index, concepts, EMPTY, role),
            role: RoleId::MAX,
            history: EMPTY,
        };
        if self.by_path {
            key.role = role;
        }
        if !self.by_path && key.seeds == EMPTY && source.constraints == EMPTY {
            return self.root(filler);
        }
        let refined = Key {
            seeds: constraints.pass(self.index, concepts, source.constraints, role),
            history: if self.by_path && source.constraints != EMPTY {
                source.constraints
            } else {
                source.history
            },
            ..key
        };
        if refined == key || concepts.is_data(filler) || self.successors.contains_key(&refined) {
            key = refined;
        } else if self.refinements > 0 {
            (key, self.refinements) = (refined, self.refinements - 1);
        }
        if let Some(&known) = self.successors.get(&key) {
            return known;
        }
        let is_plain = constraints.members(key.seeds).iter().all(|seed| seed.concept == filler);
        let has_own_constraint = source.constraints != constraints.onward(concepts, source.seeds);
        let generation = source.generation.saturating_add(u8::from(has_own_constraint));
        let target = if is_plain && (!self.by_path || is_nominal(concepts.get(filler))) {
            self.root(filler)
        } else {
            let target = self.add_context(filler, key.seeds);
            let context = &mut self.store.contexts[target as usize];
            context.history = key.history;
            context.generation =
                if self.store.constraints.rests_on_fact(key.seeds) { generation } else { 0 };
            self.send(target, Message::Start);
            target
        };
        self.successors.insert(key, target);
        target
    }
}
