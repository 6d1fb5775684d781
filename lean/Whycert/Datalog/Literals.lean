import Whycert.Datalog.Database
import Whycert.Datalog.Env

/-! Evaluating one literal other than an aggregate, in a body at level `c`. -/

namespace Whycert.Datalog

def missingValue {α} : Check α := giveUp "missing-value, or one that this checker does not compute"

/-- A solution of some literals of a body. -/
structure Partial where
  env : Env
  truth : Int := T
  wave : Nat := 0
  /-- No literal so far had a missing value. -/
  valued : Bool := true
  bounded : truth ≤ T := by omega

/-- All that a body is evaluated in. -/
structure Context where
  A : Arithmetic
  db : Database
  level : Nat

namespace Context
variable (C : Context)

/-- `q` extends `p` to a solution of the literals, which have at least its truth. -/
def Follows (body : List Literal) (p q : Partial) : Prop :=
  q.valued → p.valued ∧ q.truth ≤ p.truth ∧ p.wave ≤ q.wave ∧ ∀ σ, q.env.Agrees σ →
    p.env.Agrees σ ∧ ∀ l ∈ body, l.Is C.A (C.db.Lower C.level q.truth q.wave) σ true

/-- Each way to extend `p` to the literals fails, or is one of the solutions `Q`. -/
def Exhausts (body : List Literal) (p : Partial) (Q : Partial → Prop) : Prop :=
  ∀ σ θ, -T ≤ θ ∧ θ ≤ 0 → θ < p.truth → p.env.Agrees σ →
    C.db.Fails C.A C.level θ σ body ∨ ∃ q, Q q ∧ q.env.Agrees σ ∧ θ < q.truth

abbrev Solutions (body : List Literal) (p : Partial) :=
  {qs : List Partial // (∀ q ∈ qs, C.Follows body p q) ∧ C.Exhausts body p (· ∈ qs)}

variable {l : Literal} (p : Partial)

/-- A literal with a missing value binds nothing, and rules nothing out. -/
def missing : C.Solutions [l] p :=
  ⟨[{ p with valued := false }], by simp [Follows], fun _ _ _ low agrees => .inr ⟨_, .head _, agrees, low⟩⟩

/-- A literal lacks an input. Only a missing value can excuse that. -/
def unbound : Check (C.Solutions [l] p) := if p.valued then reject "bad-plan" else return C.missing p

/-- A literal that is true if the terms have the values of the row, and otherwise false. -/
def equateAll (terms : List Term) (row : Option (List Value))
    (decided : ∀ σ, p.env.Agrees σ → l.Is C.A (C.db.Base C.level) σ (row == some (terms.map (·.eval σ)))) :
    C.Solutions [l] p :=
  ⟨(row.bind (p.env.unify terms)).toList.map ({ p with env := · }), by
    simp only [List.forall_mem_map, Option.mem_toList, Option.bind_eq_some_iff]
    rintro env ⟨x, rfl, unified⟩ valued
    refine ⟨valued, Int.le_refl _, Nat.le_refl _, fun σ agrees => ?_⟩
    obtain ⟨agrees, same⟩ := Env.unify_iff.1 ⟨env, unified, agrees⟩
    cases same
    simpa [agrees] using (decided σ agrees).mono (Database.base_lower p.bounded),
  fun σ θ bounded low agrees => by
    by_cases same : row = some (terms.map (·.eval σ))
    · obtain ⟨env, unified, agrees⟩ := (Env.unify_iff (terms := terms)).2 ⟨agrees, rfl⟩
      exact .inr ⟨{ p with env }, List.mem_map_of_mem (by simpa [same] using unified), agrees, low⟩
    · have := (decided σ agrees).mono (Database.base_upper bounded.1)
      exact .inl (.inl ⟨l, .head _, beq_eq_false_iff_ne.2 same ▸ this⟩)⟩

def equate (result : Term) (x : Option Value)
    (decided : ∀ σ, p.env.Agrees σ → l.Is C.A (C.db.Base C.level) σ (x == some (result.eval σ))) :
    C.Solutions [l] p :=
  C.equateAll p [result] (x.map ([·])) fun σ agrees => by cases x <;> simpa using decided σ agrees

def _root_.Whycert.Datalog.Value.fields : Value → Option (List Value)
  | .nil => some []
  | .cons field rest => rest.fields.map (field :: ·)
  | _ => none

theorem fields_iff {x : Value} {row} : x.fields = some row ↔ row.foldr .cons .nil = x := by
  induction row generalizing x with
  | nil => cases x <;> simp [Value.fields]
  | cons _ _ ih => cases x <;> simp [Value.fields, ← ih]; grind

/-- Takes a record apart. -/
def unpack (fields : List Term) (result : Term) : Check (C.Solutions [.compute .record fields result] p) :=
  match bound : p.env.eval result with
  | none => C.unbound p
  | some x => .ok <| C.equateAll p fields x.fields fun σ agrees => by
    rw [Literal.Is, agrees.eval bound]
    exact ⟨(fields.map (·.eval σ)).foldr .cons .nil, by simp [Function.apply],
      Bool.eq_iff_iff.2 (by simp only [beq_iff_eq, fields_iff])⟩

/-- The entries that may fit the pattern, which the model must cover. -/
@[inline] def lookUp (R : Relation) (pattern : List (Option Value)) : Check {found : List Entry //
    R.level ≤ C.level ∧ (∀ e ∈ found, e ∈ R.entries) ∧
      ∀ row, fits pattern row → R.Covers row ∧ ∀ e ∈ R.entries, e.row = row → e ∈ found} := do
  let ⟨low⟩ ← ensure (R.level ≤ C.level) "bad-strata"
  if covered : R.covers pattern then
    let ⟨found, sound, complete⟩ := Relation.candidates pattern R.indexes
    return ⟨found, low, sound, fun _ fit =>
      ⟨R.covers_of_fits covered fit, fun e h same => complete e h (same ▸ fit)⟩⟩
  else if p.valued then reject "not-covered" else missingValue

@[inline] def extend (own : Bool) (terms : List Term) (e : Entry) : Option Partial :=
  if -T < hold own e.truth then
    (p.env.unify terms e.row).map fun env => {
      env, valued := p.valued, truth := min p.truth (hold own e.truth)
      wave := if own then max p.wave e.wave else p.wave
      bounded := by have := p.bounded; omega }
  else none

/-- The solutions of an atom, as the entries that `extend` may turn into one. -/
@[inline] def candidates (atom : Atom) : Check {found : List Entry //
    let qs := found.filterMap (extend p ((C.db.at atom.relation).level = C.level) atom.terms)
    (∀ q ∈ qs, C.Follows [.holds atom] p q) ∧ C.Exhausts [.holds atom] p (· ∈ qs)} := do
  let R := C.db.at atom.relation
  let ⟨found, low, sound, complete⟩ ← C.lookUp p R (atom.terms.map p.env.eval)
  let own : Bool := R.level = C.level
  return ⟨found, fun q (member : q ∈ found.filterMap (extend p own atom.terms)) valued => by
    obtain ⟨e, he, extended⟩ := List.mem_filterMap.1 member
    simp only [extend, Option.ite_none_right_eq_some, Option.map_eq_some_iff] at extended
    obtain ⟨_, env, unified, rfl⟩ := extended
    refine ⟨valued, Int.min_le_left .., by simp only; split <;> omega, fun σ agrees => ?_⟩
    obtain ⟨agrees, row⟩ := Env.unify_iff.1 ⟨env, unified, agrees⟩
    refine ⟨agrees, List.forall_mem_singleton.2 ?_⟩
    rw [Literal.Is]
    exact ⟨low, e, ⟨sound e he, row.symm⟩, Int.min_le_right .., fun (h : R.level = _) => by
      simp only [own, h, decide_true, if_true]; omega⟩,
  fun σ θ bounded above agrees => by
    obtain ⟨covered, complete⟩ := complete _ (agrees.fits atom.terms)
    by_cases high : ∃ e, C.db.Listed (atom.ground σ) e ∧ θ < hold own e.truth
    · obtain ⟨e, listed, high⟩ := high
      obtain ⟨env, unified, agrees⟩ := (Env.unify_iff (terms := atom.terms)).2 ⟨agrees, listed.2.symm⟩
      refine .inr ⟨_, (List.mem_filterMap (f := extend p own atom.terms)).2 ⟨e, complete e listed.1 listed.2, by
        rw [extend, if_pos (by omega), unified]; rfl⟩, agrees, Int.lt_min.2 ⟨above, high⟩⟩
    have all (e : Entry) (listed : C.db.Listed (atom.ground σ) e) : hold own e.truth ≤ θ := Int.not_lt.1 fun h => high ⟨e, listed, h⟩
    by_cases same : R.level = C.level
    · exact .inl (.inr ⟨atom, .head _, same, covered, bounded.1, by simpa [hold, own, same] using all⟩)
    · refine .inl (.inl ⟨_, .head _, ?_⟩)
      rw [Literal.Is]
      refine ⟨Nat.lt_of_le_of_ne low same, if θ < 0 then -1 else 0, ⟨covered, by omega, fun e listed => ?_⟩, ?_⟩
      · have := all e listed
        simp only [hold, own, same, decide_false, Bool.false_eq_true, if_false] at this; omega
      · simp only [hold, Bool.false_eq_true, if_false]; omega⟩

def holds (atom : Atom) : Check (C.Solutions [.holds atom] p) := do
  let ⟨found, h⟩ ← C.candidates p atom
  return ⟨found.filterMap (extend p ((C.db.at atom.relation).level = C.level) atom.terms), h⟩

/-- The terms of a pattern, if they are bound. -/
def _root_.Whycert.Datalog.Env.pattern (env : Env) : (terms : List (Option Term)) →
    Option {pattern : List (Option Value) // ∀ σ, env.Agrees σ → terms.map (·.map (·.eval σ)) = pattern}
  | [] => some ⟨[], fun _ _ => rfl⟩
  | none :: rest => (env.pattern rest).map fun ⟨others, h⟩ => ⟨none :: others, by simpa using h⟩
  | some t :: rest => match bound : env.eval t with
    | none => none
    | some x => (env.pattern rest).map fun ⟨others, h⟩ =>
      ⟨some x :: others, fun σ agrees => by simp [agrees.eval bound, h σ agrees]⟩

def greatest (entries : List Entry) :
    {t : Int // -T ≤ t ∧ (∀ e ∈ entries, e.truth ≤ t) ∧ (t = -T ∨ ∃ e ∈ entries, e.truth = t)} :=
  match best : (-T :: entries.map (·.truth)).max? with
  | none => absurd best (by simp)
  | some t => ⟨t, by
    obtain ⟨member, most⟩ := List.max?_eq_some_iff.1 best
    simp only [List.forall_mem_cons, List.forall_mem_map] at most
    exact ⟨most.1, most.2, by simpa using member⟩⟩

def lacks (r : Nat) (terms : List (Option Term)) : Check (C.Solutions [.lacks r terms] p) := do
  let some ⟨pattern, evaluated⟩ := p.env.pattern terms | C.unbound p
  let R := C.db.at r
  let ⟨found, low, sound, complete⟩ ← C.lookUp p R pattern
  let ⟨t, bounded, most, attained⟩ := greatest (found.filter (fits pattern ·.row))
  let own : Bool := R.level = C.level
  let q : Partial := { p with truth := min p.truth (lack own t), bounded := by have := p.bounded; omega }
  have follows : C.Follows [.lacks r terms] p q := fun valued =>
    ⟨valued, Int.min_le_left .., Nat.le_refl _, fun σ agrees => ⟨agrees, List.forall_mem_singleton.2 <| by
      rw [Literal.Is, evaluated σ agrees]
      refine fun row fit => ⟨low, t, ⟨(complete row fit).1, bounded, fun e listed => ?_⟩, Int.min_le_right ..⟩
      exact most e (List.mem_filter.2 ⟨(complete row fit).2 e listed.1 listed.2, listed.2 ▸ fit⟩)⟩⟩
  return ⟨if -T < q.truth then [q] else [], by split <;> simp [follows], fun σ θ least above agrees => by
    by_cases high : θ < lack own t
    · have high : θ < q.truth := Int.lt_min.2 ⟨above, high⟩
      exact .inr ⟨q, by rw [if_pos (by omega)]; exact .head _, agrees, high⟩
    · refine .inl (.inl ⟨_, .head _, ?_⟩)
      rw [Literal.Is, evaluated σ agrees]
      rcases attained with rfl | ⟨e, member, rfl⟩
      · simp only [lack] at high; omega
      · exact ⟨e.row, (List.mem_filter.1 member).2, low, e, ⟨sound e (List.mem_filter.1 member).1, rfl⟩,
          Int.not_lt.1 high⟩⟩

end Context
end Whycert.Datalog
