import Whycert.Datalog.Monotone

/-! Entailment is monotone, so an answer about one set of axioms settles many others. -/

namespace Whycert
open Std

/-- The listed axioms, or all but those. -/
structure Axioms where
  without : Bool
  listed : List Nat
  set : HashSet Nat := .ofList listed
  same : set = .ofList listed := by rfl

namespace Axioms

def has (A : Axioms) : Choice := fun a => A.set.contains a != A.without

theorem has_eq (A : Axioms) (a) : A.has a = (A.listed.contains a != A.without) := by
  rw [has, A.same, HashSet.contains_ofList]

def all : Axioms := { without := true, listed := [] }

theorem has_all : all.has = .all := by funext a; rw [has_eq]; rfl

def within (A B : Axioms) : Bool :=
  if A.without then B.without && B.listed.all (!A.has ·) else A.listed.all B.has

theorem subset_of_within {A B : Axioms} (h : A.within B) : A.has ⊆ B.has := fun a => by
  have := A.has_eq a
  have := B.has_eq a
  simp only [within] at h
  split at h <;> simp only [Bool.and_eq_true, List.all_eq_true] at h <;> grind

end Axioms

theorem Choice.keeps_mono {S S' : Choice} (more : S ⊆ S') : ∀ {ax}, S.keeps ax → S'.keeps ax
  | some a, h => more a h
  | none, _ => rfl

theorem El.Ontology.Entails.mono {O : El.Ontology} {S S' c d} (more : S ⊆ S') (h : O.Entails S c d) :
    O.Entails S' c d := fun Δ I model =>
  h Δ I { model with parts := fun part hp kept => model.parts part hp (Choice.keeps_mono more kept) }

theorem Dl.Ontology.Entails.mono {O : Dl.Ontology} {S S' c d} (more : S ⊆ S') (h : O.Entails S c d) :
    O.Entails S' c d := fun Δ I element model =>
  h Δ I element { model with parts := fun part hp kept => model.parts part hp (Choice.keeps_mono more kept) }

theorem Dl.Ontology.supported_mono {O : Dl.Ontology} {S S' : Choice} (more : S ⊆ S') :
    O.supported S ⊆ O.supported S' := fun a h =>
  Bool.and_eq_true_iff.2 ((Bool.and_eq_true_iff.1 h).imp_left (more a))

/-- Gives the axioms that must stay for the goal to be monotone in the others. -/
def Theory.monotone (goal : Nat) : (T : Theory) → Check {fixed : List Nat // ∀ S S' : Choice,
    (∀ a ∈ fixed, S a) → S ⊆ S' → (T.Yes S goal → T.Yes S' goal) ∧ (T.No S' goal → T.No S goal)}
  | .el _ => return ⟨[], fun _ _ _ more =>
    ⟨fun ⟨all, entry, h⟩ => ⟨all, entry, fun i hi => (h i hi).mono more⟩,
      fun ⟨all, entry, i, hi, h⟩ => ⟨all, entry, i, hi, mt (·.mono more) h⟩⟩⟩
  | .dl _ => return ⟨[], fun _ _ _ more =>
    ⟨fun ⟨all, entry, h⟩ => ⟨all, entry, fun i hi => (h i hi).mono more⟩,
      fun ⟨all, entry, i, hi, h⟩ => ⟨all, entry, i, hi, mt (·.mono (Dl.Ontology.supported_mono more)) h⟩⟩⟩
  | .datalog P => do
    let ⟨atom, entry⟩ ← need P.goals[goal]?
    let ⟨fixed, monotone⟩ ← P.fixed atom.relation
    return ⟨fixed, fun S S' kept more => by
      constructor <;> rintro ⟨_, same, h⟩ <;> cases entry.symm.trans same
      · exact ⟨_, entry, fun σ => (monotone S S' kept more _ rfl).1 (h σ)⟩
      · exact ⟨_, entry, fun σ => (monotone S S' kept more _ rfl).2 (h σ)⟩⟩

/-- May show that the goal follows from `A` and all above it, or from none of `A` and all below it
that have the kept axioms. -/
abbrev Oracle (says : Says) (keep : List Nat) (goal : Nat) := (A : Axioms) → (follows : Bool) →
  Option (PLift (∀ S : Choice, (∀ a ∈ keep, S a) → (if follows then A.has ⊆ S else S ⊆ A.has) → says S goal follows))

/-- Whether a goal follows from some axioms. -/
structure Answer (T : Theory) where
  axioms : Axioms
  goal : Nat
  follows : Bool
  right : T.says axioms.has goal follows

def Oracle.ofAnswers {T : Theory} (answers : List (Answer T)) (keep : List Nat) (goal : Nat) :
    Check (Oracle T.says keep goal) := do
  let ⟨fixed, monotone⟩ ← T.monotone goal
  let kept := HashSet.ofList keep
  let ⟨stays⟩ ← ensure (∀ a ∈ fixed, a ∈ kept) "not-monotone"
  let own := answers.filter fun answer => answer.goal = goal ∧ ∀ a ∈ fixed, answer.axioms.has a
  return fun A follows =>
    if found : ∃ answer ∈ own, answer.follows = follows ∧
        if follows then answer.axioms.within A else A.within answer.axioms then
      some ⟨fun S keeps beyond => by
        obtain ⟨answer, member, alike, within⟩ := found
        obtain ⟨same, has⟩ := of_decide_eq_true (List.mem_filter.1 member).2
        have right := answer.right
        rw [same, alike] at right
        cases follows
        · exact (monotone _ _ (fun a h => keeps a (by simpa [kept] using stays a h))
            fun a h => Axioms.subset_of_within within a (beyond a h)).2 right
        · exact (monotone _ _ has fun a h => beyond a (Axioms.subset_of_within within a h)).1 right⟩
    else none

end Whycert
