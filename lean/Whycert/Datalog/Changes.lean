import Whycert.Datalog.Goals
import Whycert.Lists.HittingSets

/-! Repairs through negation: a trial for each changed program, and derivations that outlive changes. -/

namespace Whycert.Datalog
open Std

variable (P : Program) (C : Changes)

def Meets (added : List (Nat × Fact)) (X : Choice) : Prop := ∀ goal ∈ C.goals, (P.changed added X).Goal goal C.aim

def Checked.decideAll {P} (checked : Checked P) (b : Bool) : (goals : List Nat) → List Fate →
    Check (Decidable (∀ goal ∈ goals, P.Goal goal b))
  | [], [] => return isTrue nofun
  | goal :: goals, fate :: fates => do
    let both := @instDecidableAnd _ _ (← checked.decide goal b fate) (← checked.decideAll b goals fates)
    return @decidable_of_iff _ _ (List.forall_mem_cons (p := (P.Goal · b))).symm both
  | _, _ => reject "wrong-length"

/-- That `Q` is true of the program after any changes but the `untouched` ones. -/
def Stands (untouched : List Nat) (Q : Program → Prop) : Prop :=
  ∀ other : List (Nat × Fact), (∀ f ∈ other, ∀ g ∈ C.added, f.2 ≠ g.2) →
    ∀ X : Choice, (∀ a ∈ untouched, ¬ X a) → Q (P.changed (C.added ++ other) X)

/-- The added facts that nothing but their adding makes true. -/
abbrev Absent := {f : Fact // (∃ g ∈ C.added, g.2 = f) ∧ (∀ g ∈ P.given, g.2 ≠ f) ∧ ∀ rule ∈ P.rules, rule.head.relation ≠ f.relation}

variable {P C} {untouched : List Nat}

theorem Absent.stands (f : Absent P C) (h : ∀ g ∈ C.added, g.2 = f.1 → g.1 ∈ untouched) :
    Stands P C untouched (·.Model false f.1) := fun other fresh X spared => by
  obtain ⟨f, ⟨added, ha, rfl⟩, given, rules⟩ := f
  refine (Program.model_closed _).unfounded (· = added.2) ⟨fun g hg same => ?_, fun rule hr σ same => ?_⟩ _ rfl
  · simp only [Program.changed, List.mem_append, List.mem_filter] at hg
    rcases hg with ⟨hg, _⟩ | ⟨hg | hg, chosen⟩
    · exact given g hg same
    · exact spared _ (h g hg same) chosen
    · exact fresh g hg added ha same
  · exact absurd (congrArg Fact.relation same) (rules rule (List.mem_filter.1 hr).1)

theorem eq_of_fits : ∀ {values row : List Value}, fits (values.map some) row → values = row
  | [], [], _ => rfl
  | _ :: _, _ :: _, h => by
    simp only [List.map_cons, fits, Option.all_some, Bool.and_eq_true, beq_iff_eq] at h
    rw [h.1, eq_of_fits h.2]
  | [], _ :: _, h | _ :: _, [], h => by simp [fits] at h

abbrev Standing (P C untouched) := {f : Fact // Stands P C untouched (·.Model true f)}

def Literal.stands (absent : List (Absent P C)) (cited : List (Standing P C untouched)) (σ : Assignment) :
    (l : Literal) → Shows (Stands P C untouched fun changed => l.Is P.arithmetic changed.Model σ true)
  | .holds atom => do
    let ⟨found⟩ ← ensure (∃ premise ∈ cited, premise.1 = atom.ground σ) "bad-blocker"
    shown <| found.elim fun premise h => by simpa only [Literal.Is, h.2] using premise.2
  | .lacks r pattern => do
    let ⟨found⟩ ← ensure (∃ f ∈ absent, f.1.relation = r ∧ pattern.map (·.map (·.eval σ)) = f.1.row.map some ∧
      ∀ g ∈ C.added, g.2 = f.1 → g.1 ∈ untouched) "bad-blocker"
    shown fun other fresh X spared => by
      obtain ⟨f, _, rfl, same, h⟩ := found
      simp only [Literal.Is, same, if_true]
      exact fun row fit => eq_of_fits fit ▸ f.stands h other fresh X spared
  | .equal s t => do
    let ⟨h⟩ ← ensure (s.eval σ == t.eval σ) "bad-blocker"
    shown fun _ _ _ _ => by simpa only [Literal.Is] using h
  | .test check s t => do
    let ⟨h⟩ ← ensure (check.apply (s.eval σ) (t.eval σ) = some true) "bad-blocker"
    shown fun _ _ _ _ => by simpa only [Literal.Is] using h
  | .compute function arguments result => do
    let ⟨h⟩ ← ensure (function.apply P.arithmetic (arguments.map (·.eval σ)) = some (result.eval σ)) "bad-blocker"
    shown fun _ _ _ _ => by simp [Literal.Is, h]
  | .aggregate .. => reject "bad-blocker"

/-- What each step concludes, if it needs none but the untouched axioms and absences. -/
def standing (absent : List (Absent P C)) (given : Array {g // g ∈ P.given}) (rules : Array {rule // rule ∈ P.rules})
    (untouched : List Nat) (steps : Array Step) : Array (Option (Standing P C untouched)) :=
  let set := HashSet.ofList untouched
  have left {a} {X : Choice} (h : a ∈ set) (spared : ∀ a ∈ untouched, ¬ X a) : (!X a) = true := by
    simpa using spared a (by simpa [set] using h)
  steps.foldl (init := #[]) fun before step => before.push <| Except.toOption (ε := Failure) do
    match step with
    | .given i =>
      let ⟨⟨g, hg⟩, _⟩ ← need given[i]?
      let ⟨h⟩ ← ensure (g.1 ∈ set) "bad-blocker"
      return ⟨g.2, fun _ _ _ spared =>
        (Program.model_closed _).given g (List.mem_append_left _ (List.mem_filter.2 ⟨hg, left h spared⟩))⟩
    | .rule i premises bindings =>
      let ⟨⟨rule, hr⟩, _⟩ ← need rules[i]?
      let ⟨h⟩ ← ensure (rule.clause ∈ set) "bad-blocker"
      let σ : Assignment := (bindings[·]?.getD default)
      let ⟨body⟩ ← every rule.body (Literal.stands absent ((← premises.mapM (earlier before)).filterMap id) σ)
      return ⟨rule.head.ground σ, fun other fresh X spared => (Program.model_closed _).rules rule
        (List.mem_filter.2 ⟨hr, left h spared⟩) σ fun l hl => body l hl other fresh X spared⟩

variable (P C)

/-- `steps` are the certificate's own. -/
def checkChanges (steps : Array Step) (blockers : Blockers) (trials : List Trial) :
    Check {coverage // C.Right P coverage} := do
  let _ ← ensure (C.goals ≠ []) "nothing-claimed"
  let outcomes : List (Σ changes, Decidable (Meets P C C.added (.of changes))) ← trials.mapM fun trial => do
    let checked ← trial.evidence.check (P.changed C.added (.of trial.changes))
    return ⟨trial.changes, ← checked.decideAll C.aim C.goals trial.fates⟩
  let tried (changes : List Nat) (works : Bool) (cause : String) : Shows (Meets P C C.added (.of changes) ↔ works) := do
    let ⟨found⟩ ← ensure (∃ outcome ∈ outcomes, outcome.1 = changes ∧ outcome.2.decide = works) cause
    shown <| by obtain ⟨⟨_, _⟩, _, rfl, rfl⟩ := found; exact decide_eq_true_iff.symm
  let ⟨sets⟩ ← every (P := fun set => Meets P C C.added (.of set) ∧
      ∀ c ∈ set, c ∉ C.keep ∧ ¬ Meets P C C.added (.of (set.filter (· ≠ c)))) C.sets fun set => do
    let ⟨works⟩ ← tried set true "not-a-repair"
    let ⟨free⟩ ← ensure (∀ c ∈ set, c ∉ C.keep) "spare-axiom"
    let ⟨needed⟩ ← every set fun c => tried (set.filter (· ≠ c)) false "spare-axiom"
    shown ⟨works.2 rfl, fun c h => ⟨free c h, fun meets => nomatch (needed c h).1 meets⟩⟩
  let absent : List (Absent P C) := C.added.filterMap fun g =>
    (ensure _ "").toOption.map fun ⟨h⟩ => ⟨g.2, h⟩
  let (given, rules) := (P.given.attach.toArray, P.rules.attach.toArray)
  let ⟨coverage, covers⟩ ← blockers.check
    (Blocks := fun blocker => Stands P C (blocker ++ C.keep) fun changed => ¬ ∀ goal ∈ C.goals, changed.Goal goal C.aim)
    C.sets fun blocker => do
      let derived := (standing absent given rules (blocker ++ C.keep) steps).toList.filterMap id
      let ⟨aim, found⟩ := (← ensure (C.aim = false ∧ ∃ goal ∈ C.goals, ∃ f ∈ derived,
        P.goals[goal]?.any (·.ground default = f.1)) "bad-blocker").down
      shown fun other fresh X spared meets => by
        obtain ⟨goal, member, f, _, same⟩ := found
        obtain ⟨atom, (entry : P.goals[goal]? = _), no⟩ := aim ▸ meets goal member
        simp only [entry, Option.any_some, decide_eq_true_eq] at same
        exact Program.consistent _ _ (f.2 other fresh X spared) (same ▸ no default)
  return ⟨coverage, sets, fun other fresh => covers _ fun blocker stands X avoided =>
    Classical.or_iff_not_imp_left.2 fun kept => stands other fresh X
      (List.forall_mem_append.2 ⟨avoided, fun a h chosen => kept ⟨a, h, chosen⟩⟩)⟩

end Whycert.Datalog
