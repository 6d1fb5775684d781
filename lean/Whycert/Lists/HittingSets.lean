import Whycert.Statement
import Whycert.Check

/-! That blockers leave room for no other set, or for no smaller one. -/

namespace Whycert

def shortest (sets : List (List Nat)) : Option (List Nat) :=
  sets.foldl (fun best (set : List Nat) => if best.any (·.length ≤ set.length) then best else some set) none

/-- The sets as they are once axiom `a` is decided: for them if `kept`, and otherwise against. -/
def given (sets : List (List Nat)) (a : Nat) (kept : Bool) : List (List Nat) :=
  if kept then sets.map (·.filter (· ≠ a)) else sets.filter (a ∉ ·)

theorem of_given {sets a kept} {P : Nat → Prop} (decided : kept = true → P a)
    (h : ∃ set ∈ given sets a kept, ∀ b ∈ set, P b) : ∃ set ∈ sets, ∀ b ∈ set, P b := by
  obtain ⟨_, member, all⟩ := h
  cases kept
  · exact ⟨_, (List.mem_filter.1 member).1, all⟩
  · obtain ⟨set, original, rfl⟩ := List.mem_map.1 member
    exact ⟨set, original, fun b h => if same : b = a then same ▸ decided rfl else all b (by simp [h, same])⟩

/-- Each choice contains a set or avoids a blocker. Splits on an axiom of the shortest of either. -/
def exhaustive (sets blockers : List (List Nat)) (depth := 2 ^ 32) :
    Shows (∀ X : Choice, (∃ set ∈ sets, ∀ a ∈ set, X a) ∨ ∃ blocker ∈ blockers, ∀ a ∈ blocker, ¬ X a) :=
  if done : [] ∈ sets then shown fun _ => .inl ⟨[], done, by simp⟩
  else if done : [] ∈ blockers then shown fun _ => .inr ⟨[], done, by simp⟩
  else match depth, shortest sets, shortest blockers with
    | depth + 1, some set, some blocker => do
      let a := (set.find? (· ∈ blocker)).getD (set.headD 0)
      let branch (chosen : Bool) := exhaustive (given sets a chosen) (given blockers a !chosen) depth
      let ⟨yes⟩ ← branch true
      let ⟨no⟩ ← branch false
      shown fun X => by
        cases h : X a
        · exact (no X).imp (of_given (by simp)) (of_given (by simp [h]))
        · exact (yes X).imp (of_given fun _ => h) (of_given (by simp))
    | _, _, _ => reject "incomplete"

/-- No fewer than `k` axioms meet every blocker. If `branching` is false, only disjoint blockers count. -/
def noFewer (blockers : List (List Nat)) (branching := true) : (k : Nat) →
    Shows (∀ set : List Nat, set.length < k → ∃ blocker ∈ blockers, ∀ a ∈ blocker, a ∉ set)
  | 0 => shown (by simp)
  | k + 1 => do
    let first := (shortest blockers).getD []
    let ⟨member⟩ ← ensure (first ∈ blockers) "incomplete"
    have step (each : ∀ a ∈ first, ∀ set : List Nat, set.length < k →
        ∃ blocker ∈ blockers, a ∉ blocker ∧ ∀ b ∈ blocker, b ∉ set) (set : List Nat) (small : set.length < k + 1) :
        ∃ blocker ∈ blockers, ∀ a ∈ blocker, a ∉ set := by
      by_cases met : ∃ a ∈ first, a ∈ set
      · obtain ⟨a, h, chosen⟩ := met
        obtain ⟨blocker, member, _, avoided⟩ := each a h (set.erase a) (by clear each; grind)
        exact ⟨blocker, member, by clear each; grind⟩
      · exact ⟨first, member, by simpa using met⟩
    if let .ok ⟨apart⟩ := noFewer (blockers.filter fun other => ∀ a ∈ first, a ∉ other) false k then
      shown <| step fun a h set small => (apart set small).imp fun _ found =>
        have ⟨member, disjoint⟩ := List.mem_filter.1 found.1
        ⟨member, of_decide_eq_true disjoint a h, found.2⟩
    else
      let _ ← ensure branching "incomplete"
      let ⟨each⟩ ← every first fun a => noFewer (blockers.filter (a ∉ ·)) true k
      shown <| step fun a h set small => by simpa [and_assoc] using each a h set small

/-- What is claimed of the sets that are not listed, with the blockers that show it. -/
inductive Blockers
  | some | smallest (blockers : List (List Nat)) | all (blockers : List (List Nat)) | sweep

/-- `Blocks` is what is known of a blocker. The coverage holds if that makes each choice fail that avoids it. -/
def Blockers.check {Blocks : List Nat → Prop} (sets : List (List Nat)) (blocks : (blocker : List Nat) → Shows (Blocks blocker)) :
    Blockers → Check {coverage : Coverage // ∀ fails : Choice → Prop,
      (∀ blocker, Blocks blocker → ∀ X : Choice, (∀ a ∈ blocker, ¬ X a) → fails X) → coverage.Holds sets fails}
  | .some => do
    let ⟨inhabited⟩ ← ensure (sets ≠ []) "nothing-claimed"
    return ⟨.some, fun _ _ => inhabited⟩
  | .sweep => giveUp "the list has too many blockers to export"
  | .smallest blockers => do
    let ⟨first, head⟩ ← need sets.head? "nothing-claimed"
    let ⟨each⟩ ← every blockers blocks
    let ⟨none_fewer⟩ ← noFewer blockers true first.length
    return ⟨.smallest, fun _ fails => ⟨first, head, fun set small =>
      have ⟨blocker, member, avoided⟩ := none_fewer set small
      fails blocker (each _ member) _ (by simpa [Choice.of] using avoided)⟩⟩
  | .all blockers => do
    let ⟨each⟩ ← every blockers blocks
    let ⟨either⟩ ← exhaustive sets blockers
    return ⟨.all, fun _ fails X => (either X).imp
      (·.imp fun _ h => ⟨h.1, fun a member => h.2 a (by simpa [Choice.of] using member)⟩)
      fun ⟨blocker, member, avoided⟩ => fails blocker (each _ member) X avoided⟩

end Whycert
