import Whycert.Statement
import Whycert.Collections

/-! Well-formed DL ontologies, and why evidence may add concepts to their table. -/

namespace Whycert.Dl

def Concept.operands : Concept → List Expression
  | .and members => members
  | .atLeast _ _ filler => [filler]
  | _ => []

def Concept.isAtLeast : Concept → Bool
  | .atLeast .. => true
  | _ => false

def Atom.concepts {Term} : Atom Term → List Nat
  | .mem c _ => [c]
  | _ => []

def Part.concepts : Part → List Nat
  | .cover members | .disjoint members => members.map (·.concept)
  | .rule _ clause => clause.flatMap (·.1.concepts)
  | _ => []

def Role.flip (r : Role) : Role := ⟨r.property, !r.inverse⟩

@[simp] theorem Role.flip_flip (r : Role) : r.flip.flip = r := by simp [flip]

/-- Whether the role leads from objects, as all but the inverse of a data property do. -/
def Ontology.fromObjects (O : Ontology) (r : Role) : Bool :=
  !(r.inverse && O.isData[r.property]? == some true)

/-- Each concept refers to earlier ones only. -/
def Ordered (concepts : Array Concept) : Prop :=
  ∀ c (concept : Concept), concepts[c]? = some concept → ∀ e ∈ concept.operands, e.concept < c

structure Ontology.WellFormed (O : Ontology) : Prop where
  thing : O.concepts[0]? = some .thing
  nothing : O.concepts[1]? = some .nothing
  literal : O.concepts[2]? = some .literal
  ordered : Ordered O.concepts
  parts : ∀ part ∈ O.parts.toList, ∀ c ∈ part.1.concepts, c < O.concepts.size
  names : ∀ c ∈ O.names, O.concepts[c]? = some .class ∨ O.concepts[c]? = some .individual

def ordered (concepts : Array Concept) (cause : String) : Shows (Ordered concepts) :=
  everyEntry concepts fun c concept => ensure (∀ e ∈ concept.operands, e.concept < c) cause

def Ontology.wellFormed (O : Ontology) : Shows O.WellFormed := do
  let cause := "ill-formed-theory"
  shown {
    thing := (← ensure _ cause).down, nothing := (← ensure _ cause).down
    literal := (← ensure _ cause).down, ordered := (← ordered _ cause).down
    parts := (← ensure _ cause).down, names := (← ensure _ cause).down }

variable {Δ : Type} {O : Ontology} {S : Choice}

/-- The added concepts are definitions, so they entail nothing new about the others. -/
theorem conservative (wf : O.WellFormed) {added : Array Concept}
    (counting : ∀ concept ∈ added.toList, concept.isAtLeast)
    (ordered : Ordered (O.concepts ++ added)) {c d : Expression} (hc : c.concept < O.concepts.size)
    (hd : d.concept < O.concepts.size)
    (entails : Ontology.Entails { O with concepts := O.concepts ++ added } S c d) :
    O.Entails S c d := by
  intro Δ I element model x object
  obtain ⟨mem, defined⟩ := recursively fun c mem x =>
    if c < O.concepts.size then I.mem c x
    else match (O.concepts ++ added)[c]? with
      | some (.atLeast n r filler) => ∃ ys : List Δ, ys.Nodup ∧ n ≤ ys.length ∧
          ∀ y ∈ ys, r.Joins I x y ∧ (mem filler.concept y ↔ filler.positive)
      | _ => False
  let J : Interpretation Δ := { I with mem }
  have old : ∀ c < O.concepts.size, J.mem c = I.mem c := fun c h => by simp [J, defined c, h]
  have has : ∀ e : Expression, e.concept < O.concepts.size → ∀ x, e.Has J x = e.Has I x :=
    fun e h x => by simp only [Expression.Has, old _ h]
  have joins : Role.Joins J = Role.Joins I := rfl
  have objects : J.object = I.object := rfl
  rw [← has c hc, ← has d hd]
  refine entails Δ J element ⟨model.sorted, fun c concept entry => ?_, fun part hp kept => ?_⟩ x object
  · have before := ordered c concept entry
    by_cases h : c < O.concepts.size
    · have means := model.concepts c concept (by simpa [Array.getElem?_append_left h] using entry)
      have same := fun e he => has e (Nat.lt_trans (before e he) h)
      cases concept <;> simp only [Concept.Means, old c h, joins, objects] at means ⊢ <;> try exact means
      · exact fun x => (means x).trans (forall_congr' fun e => forall_congr' fun he => by rw [same e he])
      · simpa only [same _ (.head _)] using means
    · have counts := counting concept (by grind)
      cases concept <;> try contradiction
      have own := defined c
      simp only [h, entry, if_false, before _ (.head _), true_and] at own
      exact fun x => (congrFun own x).to_iff
  · have holds := model.parts part hp kept
    have known := wf.parts part (by simpa using hp)
    obtain ⟨part, _⟩ := part
    cases part with
    | cover members =>
      intro x
      obtain ⟨e, member, h⟩ := holds x
      exact ⟨e, member, has e (known _ (List.mem_map_of_mem member)) x ▸ h⟩
    | disjoint members =>
      refine fun x => (holds x).imp_of_mem fun h h' => ?_
      rw [has _ (known _ (List.mem_map_of_mem h)), has _ (known _ (List.mem_map_of_mem h'))]
      exact id
    | chain | disjointRoles => exact holds
    | rule arity clause =>
      intro σ named
      obtain ⟨⟨atom, sign⟩, hl, right⟩ := holds σ fun v hv => (named v hv).imp fun a h => by
        have := counting .individual
        have := h.1
        exact ⟨by clear defined named known; grind [Concept.isAtLeast], h.2⟩
      refine ⟨_, hl, ?_⟩
      cases atom <;> try exact right
      simpa only [Atom.Holds, old _ (known _ (List.mem_flatMap.2 ⟨_, hl, .head _⟩))] using right

end Whycert.Dl
