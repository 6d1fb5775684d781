//! The rules whose premises lie in the active context.

use std::mem::{replace, take};

use whycert_certs::el::{Concept, ConceptId, LITERAL, NOTHING, PartId, THING};

use super::Saturation;
use crate::el::concepts::{is_complex, is_nominal};
use crate::el::constraints::{Constraint, EMPTY};
use crate::el::facts::{FactId, Item, Kind, NONE, Reason, Rule};
use crate::el::index::{SCAN, Trigger, with_key};
use crate::el::store::{Context, Relation};

/// When tracing, a derived constraint gives its context successors of their own. They may derive more
/// constraints, without end; those of this generation are ignored.
const LAST_GENERATION: u8 = 2;

impl Saturation<'_> {
    fn current(&mut self) -> &mut Context {
        &mut self.store.contexts[self.active.context as usize]
    }

    pub(super) fn start(&mut self) {
        let Context { filler, seeds, .. } = *self.current();
        self.derive(Item::new(Kind::Seed, filler), Reason::new(Rule::Seed, 0, EMPTY));
        for position in 0..self.store.constraints.members(seeds).len() {
            let Constraint { concept, guard } = self.store.constraints.members(seeds)[position];
            self.derive(Item::new(Kind::Seed, concept), Reason::new(Rule::Seed, 0, guard));
        }
        let is_data = self.store.concepts.is_data(filler);
        self.derive(
            Item::holds(if is_data { LITERAL } else { THING }),
            Reason::new(Rule::Top, 0, 0),
        );
        let is_inhabited = filler == THING || is_nominal(self.store.concepts.get(filler));
        let is_root = self.store.root(filler) == self.active.context;
        if self.index.existence_matters() && is_inhabited && is_root {
            self.current().exists = true;
            self.derive(Item::EXISTS, Reason::new(Rule::Inhabited, 0, 0));
        }
        if !self.index.universal.is_empty() && !is_data {
            let everywhere = self.everywhere();
            self.derive(everywhere, Reason::new(Rule::Top, 0, 0));
        }
    }

    /// Draws the consequences of a fact, together with those before it.
    #[inline]
    pub(super) fn process(&mut self, fact: FactId) {
        let item = self.store.facts.item(fact);
        let id = item.concept();
        match item.kind() {
            Kind::Holds => {
                self.decompose(fact, id);
                self.fire(fact, id);
            }
            Kind::Link => self.follow(fact, item.id()),
            Kind::Given => {
                // A trace is smaller if it composes again what it can.
                let is_loop = matches!(self.store.concepts.get(id), Concept::HasSelf(_));
                if !self.index.tracing || is_loop {
                    self.derive(Item::holds(id), Reason::new(Rule::Same, fact, 0));
                }
                self.decompose(fact, id);
            }
            // A trace keeps such a seed among the context's constraints, with its guard.
            Kind::Seed
                if self.index.tracing
                    && matches!(self.store.concepts.get(id), Concept::Only(..)) => {}
            Kind::Seed | Kind::Inherited => self.tell(id, Reason::new(Rule::Same, fact, 0)),
            Kind::Exists => self.spread_existence(fact),
        }
    }

    /// Derives a concept that is to be decomposed.
    #[inline]
    fn tell(&mut self, concept: ConceptId, reason: Reason) {
        let is_given = self.active.is_thorough && {
            let concept = self.store.concepts.get(concept);
            is_complex(concept) && !matches!(concept, Concept::Only(..))
        };
        self.derive(Item::new(if is_given { Kind::Given } else { Kind::Holds }, concept), reason);
    }

    #[inline]
    fn decompose(&mut self, fact: FactId, id: ConceptId) {
        match self.store.concepts.get(id) {
            Concept::And(left, right) if self.store.is_decomposed(fact) => {
                self.tell(left, Reason::new(Rule::AndLeft, fact, 0));
                self.tell(right, Reason::new(Rule::AndRight, fact, 0));
            }
            Concept::Some(..) | Concept::HasSelf(_) if self.store.is_decomposed(fact) => {
                self.make_link(fact, id);
            }
            Concept::Only(..) => self.gain_constraint(fact, id),
            Concept::Nothing => self.become_empty(fact),
            Concept::Class => {
                if let Some(&empty) = self.empty_classes.get(&id) {
                    self.derive(Item::holds(NOTHING), Reason::new(Rule::Inherit, fact, empty));
                }
            }
            concept if is_nominal(concept) => {
                self.current().nominal = self.current().nominal.min(id);
                let nominal = self.root(id);
                if nominal != self.active.context {
                    let below = self.link(Relation::Below, nominal);
                    self.derive(below, Reason::new(Rule::Same, fact, 0));
                }
            }
            _ => {}
        }
    }

    fn become_empty(&mut self, fact: FactId) {
        self.current().empty = fact;
        self.active.is_finished = !self.index.tracing;
        let filler = self.current().filler;
        if self.active.is_finished && self.store.root(filler) == self.active.context {
            self.empty_classes.insert(filler, fact);
        }
    }

    /// ```text
    /// X ⊑ ∃r.C               X ⊑ Self(r)    X ⊑ Self(r)   X ⊑ ∀r.D
    /// ────────────────────   ───────────    ──────────────────────
    /// X →r C ⊓ D1 ⊓ … ⊓ Dn   X →r X         X ⊑ D                   for all X ⊑ ∀r.Di
    /// ```
    fn make_link(&mut self, fact: FactId, id: ConceptId) {
        match self.store.concepts.get(id) {
            Concept::Some(role, filler) => {
                let link = self.link_for(id, role, filler);
                self.derive(link, Reason::new(Rule::Link, fact, 0));
            }
            Concept::HasSelf(role) => {
                let link = self.link(Relation::Role(role), self.active.context);
                self.derive(link, Reason::new(Rule::SelfLink, fact, 0));
                let own = self.current().constraints;
                let passed =
                    self.store.constraints.pass(self.index, &mut self.store.concepts, own, role);
                for Constraint { concept, guard } in self.store.constraints.members(passed).to_vec()
                {
                    self.tell(concept, Reason::new(Rule::SelfOnly, fact, guard));
                }
            }
            _ => {}
        }
    }

    fn gain_constraint(&mut self, fact: FactId, only: ConceptId) {
        let Context { constraints, generation, .. } = *self.current();
        let is_functional = self.store.facts.reason(fact).rule() == Rule::Functional;
        if generation < LAST_GENERATION || is_functional {
            let more =
                self.store.constraints.with(constraints, only, self.index.tracing.then_some(fact));
            self.current().constraints = more;
            self.active.has_new_constraint |= more != constraints;
        }
    }

    /// Makes the links again, to targets that meet the new constraints. The old ones stay true.
    pub(super) fn relink(&mut self) {
        let facts = self.facts_before(self.store.facts.len());
        let told: Vec<_> = facts.filter(|&(fact, _)| self.store.is_decomposed(fact)).collect();
        told.into_iter().for_each(|(fact, item)| self.make_link(fact, item.concept()));
    }

    #[inline]
    fn fire(&mut self, fact: FactId, concept: ConceptId) {
        for &trigger in self.index.triggers.of(concept) {
            match trigger {
                Trigger::Told(sup, part) => self.tell(sup, Reason::new(Rule::Told, fact, part)),
                Trigger::Pair(partner, both) => {
                    let other = self.slots.get(Item::holds(partner));
                    if other <= fact {
                        self.derive(Item::holds(both), Reason::new(Rule::AndIntro, fact, other));
                    }
                }
                Trigger::Await(hub, both) => match self.slots.get(Item::holds(hub)) {
                    NONE => self.current().waiting.push((hub, both, fact)),
                    other => {
                        self.derive(Item::holds(both), Reason::new(Rule::AndIntro, fact, other))
                    }
                },
                Trigger::Hub => self.active.has_new_hub = true,
                Trigger::LargeHub => self.join_large_hubs(fact, concept),
                Trigger::Loop(own, rule, part) => {
                    self.derive(Item::holds(own), Reason::new(rule, fact, part));
                }
                Trigger::Disjoint(part) => self.find_clashes(fact, part),
            }
        }
    }

    /// Makes the conjunctions of a large hub with earlier ones, by going through whichever are fewer.
    fn join_large_hubs(&mut self, fact: FactId, large_hub: ConceptId) {
        let all = &self.index.large_hub_partners;
        let (partners, mut earlier) = (&all[&large_hub], take(&mut self.large_hubs));
        if !replace(&mut self.active.knows_large_hubs, true) {
            let facts = self.store.all(self.active.context, Kind::Holds);
            earlier.clear();
            earlier.extend(facts.map(|it| it.1).filter(|concept| all.contains_key(concept)));
        }
        let mut join = |&(partner, both): &(ConceptId, ConceptId)| {
            let other = self.slots.get(Item::holds(partner));
            if other <= fact {
                self.derive(Item::holds(both), Reason::new(Rule::AndIntro, fact, other));
            }
        };
        earlier.push(large_hub);
        if partners.len() > SCAN * earlier.len() {
            earlier.iter().flat_map(|&it| with_key(partners, it)).for_each(&mut join);
        } else {
            partners.iter().for_each(join);
        }
        self.large_hubs = earlier;
    }

    pub(super) fn resume_waiting(&mut self) {
        let mut waiting = take(&mut self.current().waiting);
        waiting.retain(|&(hub, both, fact)| {
            let other = self.slots.get(Item::holds(hub));
            if other != NONE {
                self.derive(Item::holds(both), Reason::new(Rule::AndIntro, fact, other));
            }
            other == NONE
        });
        self.current().waiting = waiting;
    }

    /// Derives `⊥` from the fact and each earlier one that the `Disjoint` part lists.
    fn find_clashes(&mut self, fact: FactId, part: PartId) {
        let members = self.index.members(part);
        let others: Vec<FactId> = if members.len() < 256 {
            let present = members.iter().map(|&member| self.slots.get(Item::holds(member)));
            present.filter(|&other| other < fact).collect()
        } else {
            let is_member = |item: Item| {
                item.kind() == Kind::Holds && members.binary_search(&item.concept()).is_ok()
            };
            self.facts_before(fact).filter(|&(_, item)| is_member(item)).map(|it| it.0).collect()
        };
        for other in others {
            self.derive(Item::holds(NOTHING), Reason::new(Rule::Disjoint, other, fact));
        }
    }
}
