import Whycert.El.Rules

/-! Replaying an EL derivation. -/

namespace Whycert.El

structure Conclusion (O : Ontology) (S : Choice) where
  supposed : Option Nat
  known : Known O S supposed

variable {O : Ontology} {S : Choice}

/-- The same fact under the supposition `s`, unless it rests on another. -/
def Conclusion.under (conclusion : Conclusion O S) (s : Option Nat) : Check (Known O S s) := do
  let ⟨h⟩ ← ensure (conclusion.supposed = none ∨ conclusion.supposed = s) "two-suppositions"
  return ⟨conclusion.known.1, fun _ _ m u => conclusion.known.2 _ _ m (by grind)⟩

def conclude (before : Array (Conclusion O S)) (step : Step) : Check (Conclusion O S) := do
  if step.rule matches .suppose then
    return ⟨some step.concept, .inhabited step.concept, fun _ _ _ u => u _ rfl⟩
  let premise : Option Nat → Check (Conclusion O S)
    | some back => earlier before back
    | none => return ⟨none, .sub 0 0, fun _ _ _ _ _ h => h⟩
  let p ← premise step.first
  let q ← premise step.second
  let s := p.supposed <|> q.supposed
  return ⟨s, ← infer step (← p.under s) (← q.under s)⟩

/-- For each step, the inclusion between concepts of the ontology that it proves, if any. -/
def replay (wf : O.WellFormed) (S : Choice) (added : Array Concept) (steps : Array Step) :
    Check (Array (Option {i : Nat × Nat // O.Entails S i.1 i.2})) := do
  let wider := { O with concepts := O.concepts ++ added }
  let ⟨compound⟩ ← ensure (∀ concept ∈ added.toList, concept.isCompound) "wrong-concept"
  let ⟨ordered⟩ ← everyEntry wider.concepts fun c concept =>
    ensure (∀ d ∈ concept.operands, d < c) "wrong-concept"
  let conclusions : Array (Conclusion wider S) ←
    steps.foldlM (fun before step => return before.push (← conclude before step)) #[]
  return conclusions.map fun
    | ⟨s, .sub x c, valid⟩ =>
      if h : x < O.concepts.size ∧ c < O.concepts.size ∧ (s = none ∨ s = some x) then
        some ⟨(x, c), conservative wf compound ordered h.1 h.2.1 fun _ _ m e he =>
          valid _ _ m (by have := h.2.2; clear valid compound ordered; grind) e he⟩
      else none
    | _ => none

end Whycert.El
