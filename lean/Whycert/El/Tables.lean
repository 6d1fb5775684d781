import Whycert.Statement
import Whycert.Collections

/-! Well-formed EL ontologies, and why evidence may add concepts to their table. -/

namespace Whycert.El

def Concept.operands : Concept → List Nat
  | .and c d => [c, d]
  | .some _ c | .only _ c => [c]
  | _ => []

def Concept.isCompound : Concept → Bool
  | .and .. | .some .. | .only .. | .hasSelf _ => true
  | _ => false

def Part.concepts : Part → List Nat
  | .sub c d => [c, d]
  | .disjoint members => members
  | .range _ c | .key c _ => [c]
  | _ => []

/-- Each concept refers to earlier ones only. -/
def Ordered (concepts : Array Concept) : Prop :=
  ∀ c (concept : Concept), concepts[c]? = some concept → ∀ d ∈ concept.operands, d < c

structure Ontology.WellFormed (O : Ontology) : Prop where
  thing : O.concepts[0]? = some .thing
  nothing : O.concepts[1]? = some .nothing
  literal : O.concepts[2]? = some .literal
  ordered : Ordered O.concepts
  parts : ∀ part ∈ O.parts.toList, ∀ c ∈ part.1.concepts, c < O.concepts.size
  names : ∀ c ∈ O.names, O.concepts[c]? = some .class ∨ O.concepts[c]? = some .individual

def Ontology.wellFormed (O : Ontology) : Shows O.WellFormed := do
  let cause := "ill-formed-theory"
  shown {
    thing := (← ensure _ cause).down, nothing := (← ensure _ cause).down
    literal := (← ensure _ cause).down
    ordered := (← everyEntry O.concepts fun c concept =>
      ensure (∀ d ∈ concept.operands, d < c) cause).down
    parts := (← ensure _ cause).down, names := (← ensure _ cause).down }

variable {Δ : Type} {O : Ontology} {S : Choice}

/-- The elements of a compound concept, given those of its operands. -/
def Concept.Compound (I : Interpretation Δ) (mem : Nat → Δ → Prop) (x : Δ) : Concept → Prop
  | .and a b => mem a x ∧ mem b x
  | .some r d => ∃ y, I.pair r x y ∧ mem d y
  | .hasSelf r => I.pair r x x
  | .only r d => I.object x ∧ ∀ y, I.pair r x y → mem d y
  | _ => False

/-- Compound concepts are definitions, so adding some entails nothing new about the others. -/
theorem conservative (wf : O.WellFormed) {added : Array Concept}
    (compound : ∀ concept ∈ added.toList, concept.isCompound)
    (ordered : Ordered (O.concepts ++ added)) {c d} (hc : c < O.concepts.size)
    (hd : d < O.concepts.size)
    (entails : Ontology.Entails { O with concepts := O.concepts ++ added } S c d) :
    O.Entails S c d := by
  intro Δ I model x
  obtain ⟨mem, defined⟩ := recursively fun c mem x =>
    if c < O.concepts.size then I.mem c x
    else ∃ concept, (O.concepts ++ added)[c]? = some concept ∧ concept.Compound I mem x
  have old : ∀ c < O.concepts.size, mem c = I.mem c := fun c h => by rw [defined]; simp [h]
  rw [← old c hc, ← old d hd]
  refine entails Δ { I with mem } ⟨model.sorted, fun c concept entry => ?_, fun part hp kept => ?_⟩ x
  · have before := ordered c concept entry
    by_cases h : c < O.concepts.size
    · have means := model.concepts c concept (by simpa [Array.getElem?_append_left h] using entry)
      have := fun d hd => old d (Nat.lt_trans (before d hd) h)
      have own := old c h
      clear defined old entry before entails compound ordered
      cases concept <;> simp_all [Concept.Means, Concept.operands, Interpretation.Single]
    · have := compound concept (by grind)
      have own := defined c
      simp only [h, entry, if_false, Option.some.injEq, exists_eq_left'] at own
      clear defined old entry entails compound ordered
      cases concept <;>
        simp_all [Concept.Means, Concept.operands, Concept.isCompound, Concept.Compound]
  · have holds := model.parts part hp kept
    have same := fun c h => congrFun (old c (wf.parts part (by simpa using hp) c h))
    have named : Ontology.Named { O with concepts := O.concepts ++ added } { I with mem } = O.Named I := by
      funext x
      refine propext (exists_congr fun a => ?_)
      by_cases h : a < O.concepts.size
      · simp [old a h, Array.getElem?_append_left h]
      · have := compound .individual
        grind [Concept.isCompound]
    clear defined old entails compound ordered hp
    obtain ⟨part, _⟩ := part
    cases part <;> simp only [Part.Holds, Part.concepts, named] at * <;> grind

end Whycert.El
