import Whycert.Claim
import Whycert.El.Derivation
import Whycert.El.Model

/-! Claims about an ontology in EL form. -/

namespace Whycert.El

structure Evidence where
  concepts : Array Concept
  steps : Array Step
  models : Array Finite

def judge (O : Ontology) (S : Choice) (evidence : Evidence) : Check (Judge (.el O) S) := do
  let ⟨wf⟩ ← O.wellFormed
  let proved ← replay wf S evidence.concepts evidence.steps
  let roles ← Hierarchy.of O S
  let models ← evidence.models.mapM (·.check wf roles)
  return {
    entailed := fun goal steps => do
      let ⟨inclusions, entry⟩ ← need O.goals[goal]?
      let ⟨all⟩ ← reached proved inclusions steps
      shown ⟨inclusions, entry, all⟩
    notEntailed := fun goal model => do
      let ⟨inclusions, entry⟩ ← need O.goals[goal]?
      let ⟨M, _⟩ ← need models[model]?
      let ⟨found⟩ ← ensure (∃ i ∈ inclusions, (M.refutes i.1 i.2).toOption.isSome) "goal-not-refuted"
      shown ⟨inclusions, entry, found.imp fun _ h => ⟨h.1, (Option.get _ h.2).down⟩⟩
    other := fun all claim => do
      let .classification witnesses := claim | reject "wrong-logic"
      let ⟨places, h⟩ ← classify (below := O.Entails S) (notBelow := (¬ O.Entails S · ·)) O.names witnesses
        (proved.toList.filterMap id) fun subject model element => do
          (← need models[model]?).1.bound wf subject element
      return ⟨.classification places, by subst all; exact h⟩ }

end Whycert.El
