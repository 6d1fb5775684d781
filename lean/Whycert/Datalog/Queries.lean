import Whycert.Datalog.Exact
import Whycert.Datalog.Env

/-! What a checked model says of a goal, and of the whole program. -/

namespace Whycert.Datalog.Database.Valid

variable {P : Program} {db : Database}

/-- The true and the undefined facts of a scope. -/
abbrev Verdicts (P : Program) (scope : Fact → Prop) := {found : List Fact × List Fact // P.Has scope found.1 found.2}

def verdictsOf (valid : db.Valid P) {scope : Fact → Prop} (relations : List Nat) (found : Nat → List Entry)
    (covered : ∀ f, scope f → (db.at f.relation).Covers f.row)
    (exact : ∀ r e, r ∈ relations ∧ e ∈ found r ↔ e ∈ (db.at r).entries ∧ scope ⟨r, e.row⟩) : Verdicts P scope :=
  let facts (test : Int → Bool) : List Fact := relations.foldr (init := []) fun r others =>
    (found r).foldl (fun others e => if test e.truth then ⟨r, e.row⟩ :: others else others) others
  have mem (test) (f : Fact) : f ∈ facts test ↔ scope f ∧ ∃ e, db.Listed f e ∧ test e.truth := by
    have flat : facts test = relations.flatMap fun r => ((found r).reverse.filter (test ·.truth)).map (⟨r, ·.row⟩) := by
      simp only [facts, List.foldl_eq_foldr_reverse, ← List.foldr_filter, List.foldr_cons_eq_append, List.foldr_append_eq_append,
        List.append_nil, List.flatMap_def]
    obtain ⟨r, row⟩ := f
    simp only [flat, List.mem_reverse, List.mem_flatMap, List.mem_map, List.mem_filter, Listed]
    clear flat covered facts
    constructor
    · rintro ⟨r, member, e, ⟨inside, passes⟩, same⟩
      cases same
      have ⟨listed, inScope⟩ := (exact _ e).1 ⟨member, inside⟩
      exact ⟨inScope, e, ⟨listed, rfl⟩, passes⟩
    · rintro ⟨inScope, e, ⟨listed, rfl⟩, passes⟩
      have ⟨member, inside⟩ := (exact r e).2 ⟨listed, inScope⟩
      exact ⟨r, member, e, ⟨inside, passes⟩, rfl⟩
  ⟨(facts (0 < ·), facts (· = 0)),
    fun f h => (List.mem_append.1 h).elim (mem (0 < ·) f |>.1 · |>.1) (mem (· = 0) f |>.1 · |>.1),
    fun f inScope => by
      simp only [valid.exact (covered f inScope), mem, inScope, true_and, decide_eq_true_eq]
      clear mem exact covered
      grind⟩

def answers (valid : db.Valid P) (goal : Atom) : Check (Verdicts P fun f => ∃ σ, goal.ground σ = f) := do
  let R := db.at goal.relation
  let pattern := goal.terms.map Env.empty.eval
  let ⟨covered⟩ ← ensure (R.covers pattern) "not-covered"
  let ⟨found, sound, complete⟩ := Relation.candidates pattern R.indexes
  return valid.verdictsOf [goal.relation] (fun _ => found.filter fun e => (Env.empty.unify goal.terms e.row).isSome)
    (fun _ ⟨_, same⟩ => same ▸ R.covers_of_fits covered (Env.agrees_empty.fits _)) fun r e => by
      simp only [List.mem_singleton, List.mem_filter, Atom.ground, Fact.mk.injEq, Option.isSome_iff_exists]
      constructor
      · rintro ⟨rfl, h, env, unified⟩
        exact ⟨sound e h, _, rfl, (Env.unify_iff.1 ⟨env, unified, env.agrees_total⟩).2⟩
      · rintro ⟨h, σ, rfl, row⟩
        exact ⟨rfl, complete e h (row ▸ Env.agrees_empty.fits _),
          (Env.unify_iff.2 ⟨Env.agrees_empty, row⟩).imp fun _ h => h.1⟩

/-- The facts of the wanted relations, or of all. -/
def whole (valid : db.Valid P) (wanted : Option (List Nat)) :
    Check (Verdicts P fun f => ∀ listed ∈ wanted, f.relation ∈ listed) := do
  let relations := (List.range db.relations.size).filter fun r => wanted.all (r ∈ ·)
  let ⟨covered⟩ ← ensure (∀ r ∈ relations, (db.at r).isInput ∨
    ∃ demand ∈ (db.at r).demands, demand.columns = [] ∧ demand.keys.contains []) "not-covered"
  have mem (r) : r ∈ relations ↔ r < db.relations.size ∧ ∀ listed ∈ wanted, r ∈ listed := by
    cases wanted <;> simp [relations]
  have beyond (r) (h : ¬ r < db.relations.size) : db.at r = {} := by simp [Database.at, Nat.le_of_not_lt h]
  return valid.verdictsOf relations (db.at · |>.entries)
    (fun f inScope => by
      by_cases h : f.relation < db.relations.size
      · exact (covered _ ((mem _).2 ⟨h, inScope⟩)).imp_right
          fun ⟨demand, hd, columns, key⟩ => ⟨demand, hd, columns ▸ key⟩
      · exact .inl (beyond _ h ▸ rfl))
    fun r e => by
      simp only [mem]
      constructor
      · exact fun ⟨inScope, h⟩ => ⟨h, inScope.2⟩
      · refine fun ⟨h, inScope⟩ => ⟨⟨?_, inScope⟩, h⟩
        exact Classical.byContradiction fun outside => by rw [beyond r outside] at h; cases h

def _root_.Whycert.Datalog.Atom.fact (goal : Atom) : Check {f // ∀ σ, goal.ground σ = f} := do
  let ⟨row, bound⟩ ← need (Env.empty.evalAll goal.terms) "goal-has-variables"
  return ⟨⟨goal.relation, row⟩, fun _ => congrArg _ (Env.agrees_empty.evalAll bound)⟩

def refute (valid : db.Valid P) (goal : Atom) : Shows (∀ σ, P.Model false (goal.ground σ)) := do
  let _ ← goal.fact
  let ⟨([], []), has⟩ ← valid.answers goal | reject "goal-not-refuted"
  shown fun σ => (has.2 _ ⟨σ, rfl⟩).2.2 (by simp)

def undefined (valid : db.Valid P) (goal : Atom) : Shows (∀ σ b, ¬ P.Model b (goal.ground σ)) := do
  let ⟨f, ground⟩ ← goal.fact
  let ⟨(yes, unknown), has⟩ ← valid.answers goal
  let ⟨h⟩ ← ensure (f ∉ yes ∧ f ∈ unknown) "goal-not-refuted"
  shown fun σ b => by
    have := has.2 f ⟨σ, ground σ⟩
    cases b <;> simp [ground, this, h]

end Whycert.Datalog.Database.Valid
