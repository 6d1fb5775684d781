import Whycert.Classification
import Whycert.Datalog.Evidence
import Whycert.Lists.Listing

/-! Claims, and what checked evidence of any logic can say of them. -/

namespace Whycert

inductive Claim
  | entailed (goal : Nat) (steps : List Nat)
  | notEntailed (goal model : Nat)
  | undefined (goal : Nat)
  | answers (goal : Nat)
  | model (relations : Option (List Nat))
  | classification (witnesses : List Witness)
  | list (L : Listing) (blockers : Blockers)
  | supports (L : Listing) (blockers : Blockers)
  | changes (C : Changes) (blockers : Blockers) (trials : List Datalog.Trial)

abbrev Verified (T : Theory) := {finding : Finding // finding.True T}

/-- Checked evidence about the chosen axioms. -/
structure Judge (T : Theory) (S : Choice) where
  entailed : (goal : Nat) → (steps : List Nat) → Shows (T.Yes S goal)
  notEntailed : (goal model : Nat) → Shows (T.No S goal)
  /-- The claims that this logic alone has. -/
  other : S = .all → Claim → Check (Verified T)
  /-- What the evidence itself shows of sets of axioms. -/
  answers : List (Answer T) := []

/-- That each inclusion of a goal is what its step proves. -/
def reached {C : Type} [DecidableEq C] {P : C × C → Prop} (proved : Array (Option {i // P i}))
    (inclusions : List (C × C)) (steps : List Nat) : Shows (∀ i ∈ inclusions, P i) := do
  let cited := steps.filterMap (proved[·]?.join)
  let ⟨same⟩ ← ensure (inclusions = cited.map (·.1)) "goal-not-reached"
  shown (same ▸ List.forall_mem_map.2 fun i _ => i.2)

end Whycert
