//! Derivations and models of an ontology.

use serde::{Deserialize, Serialize};

use super::{Concept, ConceptId, PartId, RoleId};
use crate::Lists;

/// A premise: how many steps before the citing step it is. Never 0.
pub type Back = u32;
/// An element's position in its model.
pub type Element = u32;

/// All the evidence of one certificate.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Evidence {
    /// Further concepts for steps to use: `And`, `Some`, `HasSelf` and `Only`. They end the table
    /// of concepts. Steps compare concepts by id, so a second copy of one is of no use.
    pub concepts: Vec<Concept>,
    /// The derivation.
    pub steps: Vec<Step>,
    /// Models of all the parts.
    #[serde(deserialize_with = "crate::encoding::bounded")]
    pub models: Vec<Model>,
}

/// One step of a derivation. The kernel works out what it concludes.
///
/// A step concludes `X ⊑ C`, a link `X →r Y` (which means `X ⊑ ∃r.Y`), or `X exists`. Wherever a
/// link is wanted, `X ⊑ ∃r.Y` serves too. `{a}` is an individual of either kind, or a value.
///
/// The fields are the premises in the order shown, then the part in brackets, then the concept in
/// angle brackets. A conclusion inherits the supposition of its premises; they must not have two
/// different ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    /// `X ⊑ ⟨X⟩`
    Reflexivity(ConceptId),
    /// `⟨X⟩ ⊑ ⊤`, where `⊤` is `Thing` or `Literal` by the sort of `X`.
    Top(ConceptId),
    /// `X ⊑ C`, `[C ⊑ D]` give `X ⊑ D`.
    Told(Back, PartId),
    /// `X ⊑ C`, `C ⊑ D` give `X ⊑ D`. With a link `C →r Y` second, they give `X →r Y`.
    Transitivity(Back, Back),
    /// `X ⊑ C ⊓ D` gives `X ⊑ C`.
    AndLeft(Back),
    /// `X ⊑ C ⊓ D` gives `X ⊑ D`.
    AndRight(Back),
    /// `X ⊑ C`, `X ⊑ D` give `X ⊑ ⟨C ⊓ D⟩`.
    AndIntro(Back, Back, ConceptId),
    /// `X →r Y`, `Y ⊑ C` give `X ⊑ ⟨∃r.C⟩`.
    SomeIntro(Back, Back, ConceptId),
    /// `X →r Y`, `Y ⊑ C` give `X →r C`.
    Widen(Back, Back),
    /// `X →r Y`, `[r ⊑ s]` give `X →s Y`.
    SubRole(Back, PartId),
    /// `X →r Y`, `Y →s Z`, `[r ∘ s ⊑ t]` give `X →t Z`.
    Chain(Back, Back, PartId),
    /// `X ⊑ C`, `X ⊑ D`, `[Disjoint(… C … D …)]` give `X ⊑ ⊥`, if `C` is not `D`.
    Disjoint(Back, Back, PartId),
    /// `X →r Y`, `Y ⊑ ⊥` give `X ⊑ ⊥`.
    EmptySuccessor(Back, Back),
    /// `X ⊑ ⊥` gives `X ⊑ ⟨C⟩`.
    Empty(Back, ConceptId),
    /// `[Range(r, C)]` gives `Thing ⊑ ⟨∀r.C⟩`.
    Range(PartId, ConceptId),
    /// `X ⊑ ∀s.C`, `[r ⊑ s]` give `X ⊑ ⟨∀r.C⟩`.
    OnlySubRole(Back, PartId, ConceptId),
    /// `X ⊑ ∀t.C`, `[r ∘ s ⊑ t]` give `X ⊑ ⟨∀r.∀s.C⟩`.
    OnlyChain(Back, PartId, ConceptId),
    /// `X →r Y`, `X ⊑ ∀r.C` give `X →r ⟨Y ⊓ C⟩`. `Thing ⊑ ∀r.C` serves too.
    Narrow(Back, Back, ConceptId),
    /// `X →d Y`, `[Functional(d)]` give `X ⊑ ⟨∀d.Y⟩`.
    Functional(Back, PartId, ConceptId),
    /// `X ⊑ Self(r)` gives `X →r X`.
    SelfLink(Back),
    /// `X ⊑ Self(r)`, `[r ⊑ s]` give `X ⊑ ⟨Self(s)⟩`.
    SelfSubRole(Back, PartId, ConceptId),
    /// `X ⊑ Self(r) ⊓ Self(s)`, `[r ∘ s ⊑ t]` give `X ⊑ ⟨Self(t)⟩`.
    SelfChain(Back, PartId, ConceptId),
    /// `X ⊑ Self(r)`, `X ⊑ ∀r.C` give `X ⊑ C`. `Thing ⊑ ∀r.C` serves too.
    SelfOnly(Back, Back),
    /// `X →r {a}`, `X ⊑ {a}` give `X ⊑ ⟨Self(r)⟩`.
    SelfIntro(Back, Back, ConceptId),
    /// `⟨X⟩ exists`, on the supposition that it does. What follows can prove goals `X ⊑ C` only.
    Suppose(ConceptId),
    /// `⟨X⟩ exists`, if `X` is `Thing` or some `{a}`.
    Inhabited(ConceptId),
    /// `X exists`, `X →r Y` give `Y exists`.
    Successor(Back, Back),
    /// `X exists`, `X ⊑ {a}` give `{a} ⊑ X`.
    Merge(Back, Back),
    /// `X exists`, `X ⊑ ⊥` give `⟨C⟩ ⊑ ⊥`.
    Contradiction(Back, Back, ConceptId),
    /// `Y exists`, `[Universal(r)]` give `⟨X⟩ →r Y`, if `X` and `Y` are of the object sort.
    Universal(Back, PartId, ConceptId),
    /// `{a} ⊑ K`, `{b} ⊑ K`, `[Key(C, r1 … rn)]` give `{a} ⊑ {b}`, if `K` is
    /// `(… (C ⊓ ∃r1.{v1}) ⊓ …) ⊓ ∃rn.{vn}` and none of `a`, `b`, `v1 … vn` is anonymous.
    Key(Back, Back, PartId),
}

/// A finite interpretation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    /// The elements below this are objects, and the rest are data values.
    pub objects: u32,
    /// For each element, ascending, the names that it is in: concepts from `Class` to `Value`.
    /// Each individual and each value is in exactly one list.
    pub names: Lists<ConceptId>,
    /// For each object, its successors. An edge also counts for every role that `SubRole` parts
    /// put above its own. Edges that chains and universal roles call for must be listed.
    pub edges: Lists<(RoleId, Element)>,
}

/// Why a subject of a classification has no further named superclass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Witness {
    /// In the model at this position, this element is in the subject, and the derivation puts the
    /// subject below every other class and named individual of the ontology that it is in.
    Element(u32, Element),
    /// The derivation puts the subject below `Nothing`.
    Unsatisfiable,
    /// No reason is known: the subject may have more superclasses than those derived.
    Open,
}
