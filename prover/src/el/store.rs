//! What a saturation has found: contexts, their facts, and the labels of the links between them.

use std::ops::Range;

use whycert_certs::el::{Concept, ConceptId, NOTHING, RoleId};

use super::concepts::Concepts;
use super::constraints::{ConstraintSet, Constraints};
use super::facts::{FactId, Facts, Item, Kind, NONE, Reason, Rule};
use super::roles::{Chain, Roles};

pub type ContextId = u32;
pub type LabelId = u32;

/// The facts about one subject. That is a filler in conjunction with its *seeds*: the constraints
/// that the links to it put on it. With `Range(r, D)`, `∃r.C` leads to the context of `C ⊓ D`.
pub struct Context {
    pub filler: ConceptId,
    pub seeds: ConstraintSet,
    /// The `Only` concepts that hold here.
    pub constraints: ConstraintSet,
    /// If targets are shared by path alone: the constraints of the nearest predecessor that had any.
    pub history: ConstraintSet,
    /// Its facts. Each activation adds one span.
    pub spans: Vec<Range<FactId>>,
    /// The labels that lead here and are in use.
    pub incoming: Vec<LabelId>,
    pub inbox: Vec<Message>,
    /// Conjunctions that lack their hub: the hub, the conjunction, and the fact of the other half.
    pub waiting: Vec<(ConceptId, ConceptId, FactId)>,
    /// The least nominal that holds here, or [`NO_CONCEPT`](super::facts::NO_CONCEPT).
    pub nominal: ConceptId,
    /// The fact `X ⊑ ⊥`, or [`NONE`].
    pub empty: FactId,
    /// Whether it exists, or has been sent word that it does.
    pub exists: bool,
    pub is_queued: bool,
    /// Whether a chain has given it a link.
    pub has_composed: bool,
    /// How many contexts on the path here derived a constraint that they were not given.
    pub generation: u8,
}

impl Context {
    /// The number of its facts.
    pub fn size(&self) -> u32 {
        self.spans.iter().map(|span| span.end - span.start).sum()
    }
}

/// Work for a context's next activation.
pub enum Message {
    /// Derive the seeds.
    Start,
    /// The label of this link has these new consequences.
    Consequences(FactId, Range<u32>),
    /// Derive this.
    Fact(Item, Reason),
}

/// How a link relates its source `X` to its target `Y`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Relation {
    /// `X →r Y`.
    Role(RoleId),
    /// `X →r Y`, as `r` is transitive. Such a link need not begin a chain `_ ∘ t ⊑ t`: its two
    /// halves reach the same places.
    Closed(RoleId),
    /// `X ⊑ Y`, where `Y` is a nominal.
    Below,
    /// `X ⊑ Y`, where `X` is a nominal and `Y ⊑ X` exists.
    Merged,
    /// `X` is an object, and so has a link by each universal role to each object that exists.
    Everywhere,
}

impl Relation {
    #[inline]
    pub fn role(self) -> Option<RoleId> {
        match self {
            Relation::Role(role) | Relation::Closed(role) => Some(role),
            _ => None,
        }
    }

    /// The chains that join a link of this relation to a link by `second`, and what each gives.
    pub fn joined(self, roles: &Roles, second: RoleId) -> impl Iterator<Item = (Chain, Relation)> {
        let is_closed = matches!(self, Relation::Closed(_));
        let chains = self.role().into_iter().flat_map(move |first| roles.joining(first, second));
        chains.filter(move |chain| !is_closed || chain.second != chain.result).map(|chain| {
            let relation = if chain.is_transitivity() { Relation::Closed } else { Relation::Role };
            (chain, relation(chain.result))
        })
    }
}

/// The relation and the target of a link. What follows from them is worked out once, for all sources.
pub struct Label {
    pub relation: Relation,
    pub target: ContextId,
    /// Whether any context has the link. Only then are there consequences.
    pub is_used: bool,
    pub consequences: Vec<Consequence>,
    /// The contexts that have the link, with that fact; but not those that found the target finished.
    pub sources: Vec<(ContextId, FactId)>,
}

/// What follows for a link's source, by a rule from the link and a fact of its target.
#[derive(Clone, Copy)]
pub struct Consequence {
    pub item: Item,
    pub rule: Rule,
    pub premise: FactId,
}

pub struct Store {
    pub concepts: Concepts,
    pub constraints: Constraints,
    pub facts: Facts,
    pub contexts: Vec<Context>,
    pub labels: Vec<Label>,
    /// For each concept, its context without seeds, or [`NONE`].
    pub roots: Vec<ContextId>,
    /// The first fact of each span, ascending, and its context.
    pub owners: Vec<(FactId, ContextId)>,
}

impl Store {
    /// Makes room for what so many subjects usually need. To grow would copy it all, and room that
    /// is not used is never touched.
    pub fn reserve(&mut self, subjects: usize) {
        self.facts.reserve(100 * subjects);
        self.contexts.reserve(3 * subjects);
        self.labels.reserve(3 * subjects);
    }

    pub fn context(&self, context: ContextId) -> &Context {
        &self.contexts[context as usize]
    }

    pub fn root(&self, concept: ConceptId) -> ContextId {
        self.roots[concept]
    }

    /// The label of a link.
    #[inline]
    pub fn label_of(&self, link: FactId) -> &Label {
        &self.labels[self.facts.item(link).id() as usize]
    }

    /// The role of a link `X →r Y`.
    pub fn role_of(&self, link: FactId) -> RoleId {
        self.label_of(link).relation.role().expect("the rule takes a link by a role")
    }

    /// The concept of a fact `X ⊑ C`.
    pub fn concept_of(&self, fact: FactId) -> Concept {
        self.concepts.get(self.facts.item(fact).concept())
    }

    /// The role of a fact's `Some`, `Only` or `HasSelf`.
    pub fn role_in(&self, fact: FactId) -> RoleId {
        match self.concept_of(fact) {
            Concept::Some(role, _) | Concept::Only(role, _) | Concept::HasSelf(role) => role,
            _ => unreachable!("the rule takes a concept with a role"),
        }
    }

    /// The chains by which the two links give the third.
    pub fn chains<'a>(
        &'a self,
        roles: &'a Roles,
        [first, second, result]: [FactId; 3],
    ) -> impl Iterator<Item = Chain> {
        let joined = self.label_of(first).relation.joined(roles, self.role_of(second));
        joined.filter(move |it| it.1 == self.label_of(result).relation).map(|it| it.0)
    }

    pub fn owner(&self, fact: FactId) -> ContextId {
        self.owners[self.owners.partition_point(|&(start, _)| start <= fact) - 1].1
    }

    /// The facts of a context, in the order of derivation.
    #[inline]
    pub fn facts_of(&self, context: ContextId) -> impl Iterator<Item = (FactId, Item)> {
        self.context(context).spans.iter().flat_map(|span| self.facts.span(span.clone()))
    }

    /// The facts of a context that have this kind, with their concepts.
    #[inline]
    pub fn all(&self, context: ContextId, kind: Kind) -> impl Iterator<Item = (FactId, ConceptId)> {
        let facts = self.facts_of(context).filter(move |(_, item)| item.kind() == kind);
        facts.map(|(fact, item)| (fact, item.concept()))
    }

    /// The labels of a context's links.
    #[inline]
    pub fn links(&self, context: ContextId) -> impl Iterator<Item = LabelId> {
        self.facts_of(context).filter(|(_, item)| item.kind() == Kind::Link).map(|it| it.1.id())
    }

    /// The fact that this context is below this concept.
    pub fn find(&self, context: ContextId, concept: ConceptId) -> Option<FactId> {
        if concept == NOTHING {
            return Some(self.context(context).empty).filter(|&fact| fact != NONE);
        }
        self.facts_of(context).find(|&(_, item)| item == Item::holds(concept)).map(|it| it.0)
    }

    /// Whether the context was told or has composed this concept.
    pub fn has(&self, context: ContextId, concept: ConceptId) -> bool {
        let is_it = |item: Item| {
            item.concept() == concept && matches!(item.kind(), Kind::Holds | Kind::Given)
        };
        self.facts_of(context).any(|(_, item)| is_it(item))
    }

    /// Whether the fact's concept was taken apart, and not put together.
    pub fn is_decomposed(&self, fact: FactId) -> bool {
        match self.facts.item(fact).kind() {
            Kind::Given => true,
            Kind::Holds => {
                let reason = self.facts.reason(fact);
                match reason.rule() {
                    Rule::Same => self.facts.item(reason.first()).kind() != Kind::Given,
                    Rule::AndIntro | Rule::SomeIntro => false,
                    Rule::SelfSubRole | Rule::SelfChain | Rule::SelfIntro => false,
                    _ => true,
                }
            }
            _ => false,
        }
    }

    /// For each context, whether links lead from it to one that passes the test.
    pub fn reaching(&self, test: impl Fn(ContextId) -> bool) -> Vec<bool> {
        let mut reaches: Vec<bool> = (0..self.contexts.len() as u32).map(test).collect();
        let mut todo: Vec<ContextId> =
            (0..).zip(&reaches).filter(|it| *it.1).map(|it| it.0).collect();
        while let Some(context) = todo.pop() {
            for &label in &self.context(context).incoming {
                let label = &self.labels[label as usize];
                if let Relation::Role(_) = label.relation {
                    for &(source, _) in &label.sources {
                        if !std::mem::replace(&mut reaches[source as usize], true) {
                            todo.push(source);
                        }
                    }
                }
            }
        }
        reaches
    }
}
