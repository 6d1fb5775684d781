//! The rules that carry facts across links.

use std::mem::take;
use std::ops::Range;

use rustc_hash::FxHashMap;
use whycert_certs::el::{Concept, ConceptId, NOTHING, RoleId, THING};

use super::Saturation;
use crate::el::constraints::EMPTY;
use crate::el::facts::{FactId, Item, Kind, Reason, Rule};
use crate::el::index::Index;
use crate::el::store::{Consequence, ContextId, Label, LabelId, Message, Relation};

/// What is remembered to make links and consequences quickly.
pub struct Tables {
    labels: FxHashMap<(Relation, ContextId), LabelId>,
    /// For each existential, its link from a context that has no constraints.
    plain_links: Vec<Option<Item>>,
    /// What a link of one relation and a link by one role make together.
    joins: FxHashMap<(Relation, RoleId), Vec<Relation>>,
    /// For each role, whether a link by it can begin a chain, once that is known.
    starts_chain: Vec<Option<bool>>,
    /// For each role, the last role that it was found to be above.
    above: Vec<RoleId>,
}

impl Tables {
    pub fn new(index: &Index) -> Tables {
        Tables {
            labels: FxHashMap::default(),
            plain_links: vec![None; index.concepts.len()],
            joins: FxHashMap::default(),
            starts_chain: vec![None; index.roles.len()],
            above: vec![RoleId::MAX; index.roles.len()],
        }
    }
}

impl Saturation<'_> {
    /// The item of a link.
    pub(super) fn link(&mut self, relation: Relation, target: ContextId) -> Item {
        let labels = &mut self.store.labels;
        let label = *self.links.labels.entry((relation, target)).or_insert_with(|| {
            let (consequences, sources) = Default::default();
            labels.push(Label { relation, target, is_used: false, consequences, sources });
            labels.len() as u32 - 1
        });
        Item::new(Kind::Link, label)
    }

    /// The link that the existential `∃role.filler` gives the active context.
    pub(super) fn link_for(&mut self, some: ConceptId, role: RoleId, filler: ConceptId) -> Item {
        let source = self.store.context(self.active.context);
        let is_plain = source.constraints == EMPTY && source.history == EMPTY;
        if let Some(link) = self.links.plain_links[some].filter(|_| is_plain) {
            return link;
        }
        let target = self.successor(self.active.context, role, filler);
        let link = self.link(Relation::Role(role), target);
        if is_plain {
            self.links.plain_links[some] = Some(link);
        }
        link
    }

    pub(super) fn everywhere(&mut self) -> Item {
        let thing = self.root(THING);
        self.link(Relation::Everywhere, thing)
    }

    /// Derives the consequences of a new link of the active context, and subscribes to later ones.
    pub(super) fn follow(&mut self, link: FactId, id: LabelId) {
        let label = &mut self.store.labels[id as usize];
        if label.target >= self.finished {
            label.sources.push((self.active.context, link));
            if self.store.contexts[label.target as usize].spans.is_empty() {
                self.stack.push(label.target);
            }
        }
        if !std::mem::replace(&mut label.is_used, true) {
            let target = label.target as usize;
            self.store.contexts[target].incoming.push(id);
            for position in 0..self.store.contexts[target].spans.len() {
                self.propagate(id, self.store.contexts[target].spans[position].clone());
            }
        }
        self.accept(link, 0..self.store.labels[id as usize].consequences.len() as u32);
        let exists = self.slots.get(Item::EXISTS);
        if exists < link {
            self.carry_existence(exists, link);
        }
    }

    pub(super) fn accept(&mut self, link: FactId, range: Range<u32>) {
        let id = self.store.facts.item(link).id() as usize;
        let consequences = take(&mut self.store.labels[id].consequences);
        for consequence in &consequences[range.start as usize..range.end as usize] {
            self.compositions += usize::from(consequence.rule == Rule::Chain);
            self.derive(consequence.item, Reason::new(consequence.rule, link, consequence.premise));
        }
        self.store.labels[id].consequences = consequences;
    }

    /// Propagates the active context's new facts to the contexts that link to it.
    pub(super) fn publish(&mut self, span: Range<FactId>) {
        let context = self.active.context as usize;
        for position in 0..self.store.contexts[context].incoming.len() {
            let label = self.store.contexts[context].incoming[position];
            let known = self.store.labels[label as usize].consequences.len();
            self.propagate(label, span.clone());
            self.announce(label, known);
        }
    }

    /// Tells the sources of a label about its consequences from `known` on.
    fn announce(&mut self, id: LabelId, known: usize) {
        let label = &self.store.labels[id as usize];
        let new = known as u32..label.consequences.len() as u32;
        if !new.is_empty() {
            for position in 0..label.sources.len() {
                let (source, link) = self.store.labels[id as usize].sources[position];
                self.send(source, Message::Consequences(link, new.clone()));
            }
        }
    }

    /// Adds to a label what follows from these facts of its target.
    fn propagate(&mut self, id: LabelId, span: Range<FactId>) {
        let label = &mut self.store.labels[id as usize];
        let (relation, mut consequences) = (label.relation, take(&mut label.consequences));
        match relation {
            Relation::Role(role) | Relation::Closed(role) => {
                self.propagate_concepts(relation, role, span.clone(), &mut consequences);
                self.propagate_chains(relation, role, span.clone(), &mut consequences);
                self.propagate_constraints(role, span, &mut consequences);
            }
            // The rest of the target's facts follow from these, by the same rules as there.
            Relation::Below | Relation::Merged => {
                let kind = if relation == Relation::Below { Kind::Inherited } else { Kind::Seed };
                let facts = self.store.facts.span(span).filter(|(_, item)| item.kind() == kind);
                consequences.extend(facts.map(|(premise, item)| Consequence {
                    item: Item::new(Kind::Inherited, item.concept()),
                    rule: Rule::Inherit,
                    premise,
                }));
            }
            Relation::Everywhere => {}
        }
        self.store.labels[id as usize].consequences = consequences;
    }

    /// ```text
    /// X →r Y   Y ⊑ C   r ⊑* s    X →r Y   Y ⊑ ⊥
    /// ───────────────────────    ──────────────
    /// X ⊑ ∃s.C                   X ⊑ ⊥
    /// ```
    fn propagate_concepts(
        &mut self,
        relation: Relation,
        role: RoleId,
        span: Range<FactId>,
        consequences: &mut Vec<Consequence>,
    ) {
        let (above, supers) = (&mut self.links.above, self.index.roles.supers(role));
        supers.iter().for_each(|&sup| above[sup] = role);
        for (premise, item) in self.store.facts.span(span) {
            if item.kind() != Kind::Holds {
                continue;
            }
            if item.concept() == NOTHING && relation == Relation::Role(role) {
                consequences.push(Consequence { item, rule: Rule::EmptySuccessor, premise });
            }
            self.index.existentials_by(supers, item.concept()).for_each(|(sup, some)| {
                if above[sup] == role {
                    consequences.push(Consequence {
                        item: Item::holds(some),
                        rule: Rule::SomeIntro,
                        premise,
                    });
                }
            });
        }
    }

    /// ```text
    /// X →r Y   Y →s Z   r ⊑* r'   s ⊑* s'   r' ∘ s' ⊑ t
    /// ─────────────────────────────────────────────────
    /// X →t Z
    /// ```
    fn propagate_chains(
        &mut self,
        first: Relation,
        role: RoleId,
        span: Range<FactId>,
        consequences: &mut Vec<Consequence>,
    ) {
        let index = self.index;
        let starts_chain = &mut self.links.starts_chain[role];
        let can_start =
            *starts_chain.get_or_insert_with(|| index.roles.starting(role).next().is_some());
        if !can_start {
            return;
        }
        let mut joins = take(&mut self.links.joins);
        for premise in span {
            let item = self.store.facts.item(premise);
            if item.kind() != Kind::Link {
                continue;
            }
            let Label { relation, target, .. } = self.store.labels[item.id() as usize];
            let Some(second) = relation.role() else { continue };
            for &result in
                &*joins.entry((first, second)).or_insert_with(|| join(index, first, second))
            {
                let item = if result == relation { item } else { self.link(result, target) };
                consequences.push(Consequence { item, rule: Rule::Chain, premise });
            }
        }
        self.links.joins = joins;
    }

    /// ```text
    /// X →d Y   Y ⊑ C   d ⊑* f   Functional(f)
    /// ───────────────────────────────────────  for each seed C of Y
    /// X ⊑ ∀f.C
    /// ```
    fn propagate_constraints(
        &mut self,
        role: RoleId,
        span: Range<FactId>,
        consequences: &mut Vec<Consequence>,
    ) {
        if self.index.functional.is_empty() {
            return;
        }
        for &sup in self.index.roles.supers(role) {
            if self.index.functional.of(sup).is_empty() {
                continue;
            }
            for (premise, item) in self.store.facts.span(span.clone()) {
                if item.kind() == Kind::Seed {
                    let only = self.store.concepts.intern(Concept::Only(sup, item.concept()));
                    consequences.push(Consequence {
                        item: Item::holds(only),
                        rule: Rule::Functional,
                        premise,
                    });
                }
            }
        }
    }

    /// Draws the consequences of the active context's existence.
    pub(super) fn spread_existence(&mut self, exists: FactId) {
        let facts = self.facts_before(exists).filter(|(_, item)| item.kind() == Kind::Link);
        for link in facts.map(|(link, _)| link).collect::<Vec<_>>() {
            self.carry_existence(exists, link);
        }
        let context = self.active.context;
        let is_data = self.store.concepts.is_data(self.store.context(context).filler);
        for &(role, _) in self.index.universal.iter().filter(|_| !is_data) {
            let (label, item) = (self.everywhere().id(), self.link(Relation::Role(role), context));
            let consequences = &mut self.store.labels[label as usize].consequences;
            consequences.push(Consequence { item, rule: Rule::Universal, premise: exists });
            let known = consequences.len() - 1;
            self.announce(label, known);
        }
    }

    /// ```text
    /// X exists   X →r Y    X exists   X ⊑ {a}
    /// ─────────────────    ──────────────────
    /// Y exists             {a} ⊑ X
    /// ```
    fn carry_existence(&mut self, exists: FactId, link: FactId) {
        let Label { relation, target, .. } = *self.store.label_of(link);
        match relation {
            Relation::Role(_) => {
                self.send_existence(target, Reason::new(Rule::Successor, exists, link));
            }
            Relation::Below => {
                let merged = self.link(Relation::Merged, self.active.context);
                self.send(target, Message::Fact(merged, Reason::new(Rule::Merge, exists, link)));
            }
            _ => {}
        }
    }
}

/// The links that the chains make of a link of relation `first` and a link by `second`.
fn join(index: &Index, first: Relation, second: RoleId) -> Vec<Relation> {
    let mut results: Vec<Relation> = Vec::new();
    let is_below = |one: Relation, other: Relation| {
        one.role().zip(other.role()).is_some_and(|(sub, sup)| index.roles.is_below(sub, sup))
    };
    for (_, result) in first.joined(&index.roles, second) {
        if index.tracing {
            let is_observed = result.role().is_some_and(|role| index.observed[role]);
            if is_observed && !results.contains(&result) {
                results.push(result);
            }
        } else if !results.iter().any(|&known| is_below(known, result)) {
            results.retain(|&known| !is_below(result, known));
            results.push(result);
        }
    }
    results
}
