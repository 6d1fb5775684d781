import Whycert.Claim
import Whycert.Dl.Derivation
import Whycert.Dl.Model
import Whycert.Dl.Redraw

/-! Claims about an ontology in DL form. -/

namespace Whycert.Dl
open Std

structure Refutation where
  goal : Nat
  inclusion : Nat
  node : Nat

structure CounterModel where
  axioms : Axioms
  refutes : List Refutation
  sketch : Sketch
  automata : List (Role × List Transition)

structure Evidence where
  concepts : Array Concept
  steps : Array Step
  models : Array CounterModel
  /-- A subject, a model and a further node of the subject. -/
  elements : List (Nat × Nat × Nat)
  /-- A goal, and a step for each of its inclusions. -/
  proofs : List (Nat × List Nat)

structure Unravelled (O : Ontology) where
  axioms : Axioms
  checked : Checked O (O.supported axioms.has)
  /-- Where each node of the certificate's graph is in the checked one. -/
  place : Array Nat
  refuted : List {goal // (Theory.dl O).No axioms.has goal}

variable {O : Ontology}

def CounterModel.check (wf : O.WellFormed) (model : CounterModel) : Check (Unravelled O) := do
  let (drawing, place) := model.sketch.redraw O
  let unsupported := HashSet.ofList O.unsupported
  let S : Choice := fun a => model.axioms.has a && !unsupported.contains a
  have same : S = O.supported model.axioms.has := by funext a; simp [S, unsupported, Ontology.supported]
  let checked : Checked O (O.supported model.axioms.has) := same ▸ (← drawing.model wf S model.automata)
  let refuted ← model.refutes.mapM fun refutation => do
    let ⟨inclusions, entry⟩ ← need O.goals[refutation.goal]?
    let ⟨i, member⟩ ← need inclusions[refutation.inclusion]?
    let ⟨h⟩ ← checked.refutes i.1 i.2 (← need place[refutation.node]?).1
    return ⟨refutation.goal, inclusions, entry, i, List.mem_of_getElem? member, h⟩
  return { axioms := model.axioms, checked, place, refuted }

def entailed {S} (proved : Array (Option {i : Expression × Expression // O.Entails S i.1 i.2}))
    (goal : Nat) (steps : List Nat) : Shows ((Theory.dl O).Yes S goal) := do
  let ⟨inclusions, entry⟩ ← need O.goals[goal]?
  let ⟨all⟩ ← reached proved inclusions steps
  shown ⟨inclusions, entry, all⟩

/-- Replays the steps that a proof rests on, with just the axioms that they cite. -/
def sufficient (wf : O.WellFormed) (evidence : Evidence) (goal : Nat) (steps : List Nat) :
    Check (Answer (.dl O)) := do
  let laws (s : Nat) := (evidence.steps[s]?.map (·.instances.map (·.1))).getD []
  let cone ← close steps fun s => (laws s).filterMap fun | .step earlier => some earlier | _ => none
  let cited := cone.set.toList.flatMap fun s => (laws s).filterMap fun
    | .part p | .apart p .. => O.parts[p]?.bind (·.2)
    | _ => none
  let axioms : Axioms := { without := false, listed := distinct cited }
  let ⟨yes⟩ ← entailed (← replay wf axioms.has evidence.concepts evidence.steps cone.set.contains) goal steps
  return ⟨axioms, goal, true, yes⟩

def judge (O : Ontology) (A : Axioms) (evidence : Evidence) : Check (Judge (.dl O) A.has) := do
  let ⟨wf⟩ ← O.wellFormed
  let proved ← replay wf A.has evidence.concepts evidence.steps
  let models ← evidence.models.mapM (·.check wf)
  let modelAt (model : Nat) : Check {M : Unravelled O // O.supported A.has ⊆ O.supported M.axioms.has} := do
    let ⟨M, _⟩ ← need models[model]?
    let ⟨within⟩ ← ensure (A.within M.axioms) "ill-formed-model"
    return ⟨M, Ontology.supported_mono (Axioms.subset_of_within within)⟩
  let notBelow (c d : Nat) := ¬ O.Entails (O.supported A.has) ⟨c, true⟩ ⟨d, true⟩
  let bound (subject model node : Nat) :
      Check {most : List Nat // ∀ d ∈ 1 :: O.names, d ∈ most ∨ notBelow subject d} := do
    let ⟨M, more⟩ ← modelAt model
    let ⟨most, h⟩ ← M.checked.bound wf subject (← need M.place[node]?).1
    return ⟨most, fun d named => (h d named).imp_right (mt (·.mono more))⟩
  let yes ← evidence.proofs.mapM fun (goal, steps) => sufficient wf evidence goal steps
  return {
    entailed := entailed proved
    notEntailed := fun goal model => do
      let ⟨M, more⟩ ← modelAt model
      let ⟨found⟩ ← ensure (∃ refuted ∈ M.refuted, refuted.1 = goal) "goal-not-refuted"
      shown <| by
        obtain ⟨⟨_, all, entry, i, hi, no⟩, _, rfl⟩ := found
        exact ⟨all, entry, i, hi, mt (·.mono more) no⟩
    other := fun all claim => do
      let .classification witnesses := claim | reject "wrong-logic"
      let further := Groups.of evidence.elements (·.1)
      let derived := proved.toList.filterMap fun
        | some ⟨(⟨c, true⟩, ⟨d, true⟩), h⟩ => some ⟨(c, d), h⟩
        | _ => none
      let ⟨places, h⟩ ← classify (below := fun c d => O.Entails A.has ⟨c, true⟩ ⟨d, true⟩) (notBelow := notBelow)
        O.names witnesses derived fun subject model node => do
          (further.get subject).foldlM (init := ← bound subject model node) fun most (_, model, node) => do
            let others ← bound subject model node
            return ⟨most.1.filter (· ∈ others.1), fun d named => (most.2 d named).elim
              (fun h => (others.2 d named).imp_left (by simp [h])) .inr⟩
      return ⟨.classification places, by simp only [notBelow, all] at h; exact h⟩
    answers := yes ++ models.toList.flatMap fun M => M.refuted.map fun ⟨goal, no⟩ => ⟨M.axioms, goal, false, no⟩ }

end Whycert.Dl
