import Whycert.Lists.Answers
import Whycert.Lists.HittingSets

/-! Lists of justifications and repairs, by asking an oracle about sets of axioms. -/

namespace Whycert

namespace Listing
variable (L : Listing) {says : Says}

/-- The axioms that are there when `X` is tried. -/
def present (X : Axioms) : Axioms :=
  if X.without != L.repairs then { without := true, listed := X.listed.filter (· ∉ L.keep) }
  else { without := false, listed := X.listed ++ L.keep }

theorem has_present (X : Axioms) (a) : (L.present X).has a = (L.keep.contains a || X.has a != L.repairs) := by
  simp only [Axioms.has_eq, present]
  split <;> grind

/-- That `X` and all above it work, or that `X` and all below it fail. An oracle that is not `whole`
may be silent through no fault of the certificate. -/
def ask (oracles : List (Σ goal, Oracle says L.keep goal)) (goals : oracles.map (·.1) = L.goals) (whole : Bool)
    (X : Axioms) (works : Bool) (cause : String) :
    Shows (∀ Y, (if works then X.has ⊆ Y else Y ⊆ X.has) → L.Works says works Y) :=
  let A := L.present X
  let holds (follows : Bool) : Bool :=
    if follows then ∃ oracle ∈ oracles, (oracle.2 A true).isSome else ∀ oracle ∈ oracles, (oracle.2 A false).isSome
  if h : holds (works != L.repairs) then
    shown fun Y beyond => by
      have beyond a : if works then X.has a → Y a else Y a → X.has a := by
        cases works <;> exact beyond a
      simp only [Works, ← goals]
      split <;> rename_i follows
      · simp only [holds, follows, if_true, decide_eq_true_eq] at h
        obtain ⟨oracle, member, found⟩ := h
        refine ⟨_, List.mem_map_of_mem member, (Option.get _ found).down _ (by simp +contextual) fun a => ?_⟩
        have := beyond a
        simp only [A, has_present]
        clear found beyond holds member goals; grind
      · simp only [holds, follows, Bool.false_eq_true, if_false, decide_eq_true_eq] at h
        refine List.forall_mem_map.2 fun oracle member =>
          (Option.get _ (h oracle member)).down _ (by simp +contextual) fun a => ?_
        have := beyond a
        simp only [A, has_present]
        clear h beyond holds member goals; grind
  else if whole || holds (works == L.repairs) then reject cause
  else giveUp "the export does not answer a question that the list puts"

def check (oracle : (goal : Nat) → Check (Oracle says L.keep goal)) (whole : Bool) (blockers : Blockers) :
    Check {coverage : Coverage // L.Right says coverage} := do
  let _ ← ensure (L.goals ≠ []) "nothing-claimed"
  let oracles ← L.goals.mapM fun goal => do return Sigma.mk (β := Oracle says L.keep) goal (← oracle goal)
  let ask := L.ask oracles (← ensure _ "wrong-length").down whole
  let only (set : List Nat) : Axioms := { without := false, listed := set }
  have has_only (set a) : (only set).has a = Choice.of set a := by simp [only, Axioms.has_eq, Choice.of]
  let ⟨minimal⟩ ← every (P := fun set => L.Works says true (.of set) ∧
      ∀ X, X ⊆ Choice.of set → ¬ Choice.of set ⊆ X → L.Works says false X) L.sets fun set => do
    let ⟨works⟩ ← ask (only set) true (if L.repairs then "not-a-repair" else "not-sufficient")
    let ⟨spare⟩ ← every set fun a => ask (only (set.filter (· ≠ a))) false "spare-axiom"
    shown ⟨works _ fun a h => has_only .. ▸ h, fun X within proper => by
      obtain ⟨a, h⟩ := Classical.not_forall.1 proper
      refine spare a (by simp [Choice.of] at h; exact h.1) X fun b chosen => ?_
      have := within b chosen
      rw [has_only]
      simp only [Choice.of] at *
      clear spare works has_only ask within proper; grind⟩
  let ⟨coverage, covers⟩ ← blockers.check L.sets fun blocker =>
    ask { without := true, listed := blocker } false "bad-blocker"
  return ⟨coverage, minimal, covers _ fun blocker blocks X avoided => blocks X fun a chosen => by
    simpa [Axioms.has_eq] using fun h => avoided a h chosen⟩

end Listing
end Whycert
