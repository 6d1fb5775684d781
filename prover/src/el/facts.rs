//! Facts and their reasons, packed into flat arrays.

use std::ops::Range;

use whycert_certs::Id;
use whycert_certs::el::{ConceptId, PartId};

/// A fact's position, in the order of derivation.
pub type FactId = u32;
/// Stands where an id is absent.
pub const NONE: u32 = u32::MAX;
/// The same for a concept.
pub const NO_CONCEPT: ConceptId = ConceptId::MAX;

const ID_BITS: u32 = 29;
/// Ids of all kinds must stay below this.
pub const ID_LIMIT: u32 = 1 << ID_BITS;

/// What a fact says about the subject `X` of its context.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// `X ⊑ C`.
    Holds,
    /// `X ⊑ C`, and `C` is to be decomposed even if it has been composed.
    Given,
    /// `X ⊑ C`, as `C` is one of the conjuncts that define `X`.
    Seed,
    /// `X ⊑ C`, as `X` is an individual that something else has shown to be in `C`.
    Inherited,
    /// `X` has the link with this label.
    Link,
    /// `X` has an element.
    Exists,
}

/// A [`Kind`] with the id of its concept or label.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Item(u32);

impl Item {
    pub const EXISTS: Item = Item((Kind::Exists as u32) << ID_BITS);

    #[inline]
    pub fn new(kind: Kind, id: impl Id) -> Item {
        Item((kind as u32) << ID_BITS | id.into())
    }

    #[inline]
    pub fn holds(concept: ConceptId) -> Item {
        Item::new(Kind::Holds, concept)
    }

    #[inline]
    pub fn kind(self) -> Kind {
        match self.0 >> ID_BITS {
            0 => Kind::Holds,
            1 => Kind::Given,
            2 => Kind::Seed,
            3 => Kind::Inherited,
            4 => Kind::Link,
            _ => Kind::Exists,
        }
    }

    #[inline]
    pub fn id(self) -> u32 {
        self.0 % ID_LIMIT
    }

    /// Its id, unless it is a link.
    #[inline]
    pub fn concept(self) -> ConceptId {
        ConceptId(self.id())
    }
}

macro_rules! rules {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// How a fact follows. Each comment gives the two operands of its [`Reason`].
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Rule { $($(#[$doc])* $name,)* }

        const RULES: &[Rule] = &[$(Rule::$name,)*];
    };
}

rules! {
    /// (nothing, the seed's guard)
    Seed,
    /// `X ⊑ ⊤`
    Top,
    /// (a fact that says the same)
    Same,
    /// (`X ⊑ C`, the part `C ⊑ D`)
    Told,
    /// (`X ⊑ C ⊓ D`)
    AndLeft,
    /// (`X ⊑ C ⊓ D`)
    AndRight,
    /// (one conjunct, the other)
    AndIntro,
    /// (`X ⊑ ∃r.C`) gives the link to the context of `C` and of what `r` passes on.
    Link,
    /// (`X →r Y`, `Y ⊑ C`)
    SomeIntro,
    /// (`X →r Y`, `Y →s Z`)
    Chain,
    /// (`X ⊑ C`, `X ⊑ D`)
    Disjoint,
    /// (`X →r Y`, `Y ⊑ ⊥`)
    EmptySuccessor,
    /// (`X →d Y`, a seed of `Y`)
    Functional,
    /// (`X ⊑ Self(r)`)
    SelfLink,
    /// (`X ⊑ Self(r)`, the part `r ⊑ s`)
    SelfSubRole,
    /// (`X ⊑ Self(r) ⊓ Self(s)`, the part `r ∘ s ⊑ t`)
    SelfChain,
    /// (`X ⊑ Self(r)`, the guard of what `r` passes on)
    SelfOnly,
    /// (`X ⊑ {a} ⊓ ∃r.{a}`)
    SelfIntro,
    /// `X` is supposed to exist.
    Suppose,
    /// `X` is `Thing` or a nominal.
    Inhabited,
    /// (`X exists`, `X →r Y`)
    Successor,
    /// (`X exists`, `X ⊑ {a}`)
    Merge,
    /// (`X ⊑ Y`, `Y ⊑ C`)
    Inherit,
    /// (a fact of `X`, `Y exists`)
    Universal,
    /// (`{a} ⊑ K`, a `Cite` of `{b} ⊑ K` and the key)
    Key,
    /// (a fact, a part): makes room for a third operand.
    Cite,
    /// Not derived, but added so that a model comes out.
    Assumed,
}

/// A [`Rule`] with two operands.
#[derive(Clone, Copy)]
pub struct Reason(u64);

impl Reason {
    #[inline]
    pub fn new(rule: Rule, first: u32, second: impl Id) -> Reason {
        let second: u32 = second.into();
        Reason((rule as u64) << (2 * ID_BITS) | u64::from(second) << ID_BITS | u64::from(first))
    }

    #[inline]
    pub fn rule(self) -> Rule {
        RULES[(self.0 >> (2 * ID_BITS)) as usize]
    }

    #[inline]
    pub fn first(self) -> u32 {
        self.0 as u32 % ID_LIMIT
    }

    #[inline]
    pub fn second(self) -> u32 {
        (self.0 >> ID_BITS) as u32 % ID_LIMIT
    }

    /// The second operand of a rule that cites a part.
    pub fn part(self) -> PartId {
        PartId(self.second())
    }

    /// The operands that are facts.
    pub fn premises(self) -> impl Iterator<Item = FactId> {
        use Rule::*;
        let count = match self.rule() {
            Seed | Top | Suppose | Inhabited | Assumed => 0,
            Same | Told | AndLeft | AndRight | Link | SelfLink | SelfSubRole | SelfChain
            | SelfOnly | SelfIntro | Cite => 1,
            AndIntro | SomeIntro | Chain | Disjoint | EmptySuccessor | Functional | Successor
            | Merge | Inherit | Universal | Key => 2,
        };
        [self.first(), self.second()].into_iter().take(count)
    }
}

/// All the facts of a saturation.
#[derive(Default)]
pub struct Facts {
    items: Vec<Item>,
    reasons: Vec<Reason>,
    /// For each fact, the start of its list in `others`.
    latest_other: Vec<u32>,
    others: Vec<(Reason, u32)>,
}

impl Facts {
    #[inline]
    pub fn len(&self) -> u32 {
        self.items.len() as u32
    }

    /// The number of reasons, first and further.
    pub fn size(&self) -> usize {
        self.items.len() + self.others.len()
    }

    pub fn reserve(&mut self, facts: usize) {
        self.items.reserve(facts);
        self.reasons.reserve(facts);
    }

    #[inline]
    pub fn push(&mut self, item: Item, reason: Reason) -> FactId {
        self.items.push(item);
        self.reasons.push(reason);
        self.len() - 1
    }

    /// Notes a further reason for a known fact.
    pub fn note(&mut self, fact: FactId, reason: Reason) {
        if self.latest_other.len() <= fact as usize {
            self.latest_other.resize(self.items.len(), NONE);
        }
        let latest = &mut self.latest_other[fact as usize];
        self.others.push((reason, *latest));
        *latest = self.others.len() as u32 - 1;
    }

    #[inline]
    pub fn item(&self, fact: FactId) -> Item {
        self.items[fact as usize]
    }

    #[inline]
    pub fn span(&self, span: Range<FactId>) -> impl Iterator<Item = (FactId, Item)> {
        span.clone().zip(self.items[span.start as usize..span.end as usize].iter().copied())
    }

    /// The first reason. Its premises are earlier facts.
    #[inline]
    pub fn reason(&self, fact: FactId) -> Reason {
        self.reasons[fact as usize]
    }

    /// The first reason and all that were noted.
    pub fn reasons(&self, fact: FactId) -> impl Iterator<Item = Reason> {
        let latest = self.latest_other.get(fact as usize).copied().unwrap_or(NONE);
        let first = (self.reason(fact), latest);
        std::iter::successors(Some(first), |&(_, next)| self.others.get(next as usize).copied())
            .map(|(reason, _)| reason)
    }
}

/// The facts of one context, by item.
#[derive(Default)]
pub struct Slots([Vec<FactId>; 8]);

impl Slots {
    /// The fact with this item, or [`NONE`].
    #[inline]
    pub fn get(&self, item: Item) -> FactId {
        self.0[(item.0 >> ID_BITS) as usize].get(item.id() as usize).copied().unwrap_or(NONE)
    }

    #[inline]
    pub fn set(&mut self, item: Item, fact: FactId) {
        let slots = &mut self.0[(item.0 >> ID_BITS) as usize];
        match slots.get_mut(item.id() as usize) {
            Some(slot) => *slot = fact,
            None => Slots::grow(slots, item.id() as usize, fact),
        }
    }

    #[cold]
    fn grow(slots: &mut Vec<FactId>, id: usize, fact: FactId) {
        slots.resize(id + id / 2 + 16, NONE);
        slots[id] = fact;
    }
}
