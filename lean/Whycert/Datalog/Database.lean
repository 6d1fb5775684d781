import Whycert.Collections
import Whycert.Datalog.WellFounded

/-! The facts that a model lists, how they are looked up, and what their truths say. -/

namespace Whycert.Datalog
open Std

/-- The truth of a fact that is true outright. `-T` is that of one that is not listed. -/
scoped notation "T" => (2147483647 : Int)

structure Entry where
  row : List Value
  truth : Int
  wave : Nat

def project (columns : List Nat) (row : List Value) : List Value := columns.map (row[·]?.getD default)

/-- The values that the pattern has in the columns, if it has one in each. -/
def keyOf (pattern : List (Option Value)) : List Nat → Option (List Value)
  | [] => some []
  | c :: columns => do (← pattern[c]?.join) :: (← keyOf pattern columns)

theorem fits_get {x} : ∀ {pattern row} {c : Nat}, fits pattern row → pattern[c]? = some (some x) → row[c]? = some x
  | _ :: _, _ :: _, 0, fit, h => by simp_all [fits]
  | _ :: pattern, _ :: row, _ + 1, fit, h => fits_get (pattern := pattern) (row := row) (Bool.and_eq_true_iff.1 fit).2 h
  | [], _, _, _, h => by simp at h
  | _ :: _, [], _, fit, _ => by simp [fits] at fit

theorem project_of_fits {pattern row columns key} (fit : fits pattern row) (h : keyOf pattern columns = some key) :
    project columns row = key := by
  induction columns generalizing key with
  | nil => exact Option.some.inj h
  | cons c rest ih =>
    simp only [keyOf, Option.bind_eq_bind, Option.bind_eq_some_iff, Option.some.injEq, Option.join_eq_some_iff] at h
    obtain ⟨x, hx, xs, hxs, rfl⟩ := h
    simpa [project, fits_get fit hx] using ih hxs

structure Index (entries : List Entry) where
  columns : List Nat
  groups : Thunk (Groups (List Value) entries (project columns ·.row))

structure Demand where
  columns : List Nat
  keys : HashSet (List Value)
  /-- For each rule of the relation. -/
  plans : List (List Nat)

structure Relation where
  stratum : Nat := 0
  entries : List Entry := []
  /-- No rule concludes it, so it is covered without a demand. -/
  isInput : Bool := true
  demands : List Demand := []
  /-- A look-up takes the first one whose columns it binds. -/
  indexes : List (Index entries) := []

namespace Relation

def Covers (R : Relation) (row : List Value) : Prop :=
  R.isInput ∨ ∃ demand ∈ R.demands, project demand.columns row ∈ demand.keys

/-- Odd, so that an even level lies between two strata. -/
def level (R : Relation) : Nat := 2 * R.stratum + 1

def candidates {entries} (pattern : List (Option Value)) : List (Index entries) →
    {found : List Entry // (∀ e ∈ found, e ∈ entries) ∧ ∀ e ∈ entries, fits pattern e.row → e ∈ found}
  | [] => ⟨entries, fun _ h => h, fun _ h _ => h⟩
  | index :: rest =>
    match bound : keyOf pattern index.columns with
    | some key => ⟨index.groups.get.get key, fun _ h => (Groups.mem_get.1 h).1,
      fun _ h fit => Groups.mem_get.2 ⟨h, project_of_fits fit bound⟩⟩
    | none => candidates pattern rest

def covers (R : Relation) (pattern : List (Option Value)) : Bool :=
  R.isInput || R.demands.any fun demand => (keyOf pattern demand.columns).any (· ∈ demand.keys)

theorem covers_of_fits {R : Relation} {pattern row} (h : R.covers pattern) (fit : fits pattern row) :
    R.Covers row := by
  simp only [covers, Bool.or_eq_true, List.any_eq_true, Option.any_eq_true, decide_eq_true_eq] at h
  exact h.imp_right fun ⟨demand, hd, _, bound, key⟩ => ⟨demand, hd, project_of_fits fit bound ▸ key⟩

end Relation

structure Database where
  relations : Array Relation

/-- The truth of `Holds` at a fact with truth `t`, which may be of the body's `own` stratum. -/
def hold (own : Bool) (t : Int) : Int := if own then t else if 0 < t then T else if t = 0 then 0 else -T

/-- The same for `Lacks`. -/
def lack (own : Bool) (t : Int) : Int :=
  if t = 0 then 0 else if own then (if 0 < t then 1 - t else -t - 1) else if 0 < t then -T else T

namespace Database
variable (db : Database)

def «at» (r : Nat) : Relation := db.relations[r]?.getD {}

def level (f : Fact) : Nat := (db.at f.relation).level

def Listed (f : Fact) (e : Entry) : Prop := e ∈ (db.at f.relation).entries ∧ e.row = f.row

/-- The fact is covered, and its truth is no more than `t`. -/
def AtMost (f : Fact) (t : Int) : Prop :=
  (db.at f.relation).Covers f.row ∧ -T ≤ t ∧ ∀ e, db.Listed f e → e.truth ≤ t

/-- What is decided below level `c`. -/
def Base (c : Nat) : Knowledge
  | true, f => db.level f < c ∧ ∃ e, db.Listed f e ∧ 0 < e.truth
  | false, f => db.level f < c ∧ db.AtMost f (-1)

/-- Makes true the literals at level `c` whose truth is at least `θ`, and whose wave at most `w`. -/
def Lower (c : Nat) (θ : Int) (w : Nat) : Knowledge
  | true, f => db.level f ≤ c ∧
    ∃ e, db.Listed f e ∧ θ ≤ hold (db.level f = c) e.truth ∧ (db.level f = c → e.wave ≤ w)
  | false, f => db.level f ≤ c ∧ ∃ t, db.AtMost f t ∧ θ ≤ lack (db.level f = c) t

/-- Makes false the literals at level `c` whose truth is at most `θ`, but for `Holds` of that level. -/
def Upper (c : Nat) (θ : Int) : Knowledge
  | true, f => db.level f ≤ c ∧ ∃ e, db.Listed f e ∧ lack (db.level f = c) e.truth ≤ θ
  | false, f => db.level f < c ∧ ∃ t, db.AtMost f t ∧ hold false t ≤ θ

/-- The truth of the body is at most `θ`. -/
def Fails (A : Arithmetic) (c : Nat) (θ : Int) (σ : Assignment) (body : List Literal) : Prop :=
  (∃ l ∈ body, l.Is A (db.Upper c θ) σ false) ∨
    ∃ atom, .holds atom ∈ body ∧ db.level (atom.ground σ) = c ∧ db.AtMost (atom.ground σ) θ

variable {db} {c w w' : Nat} {θ θ' : Int}

theorem AtMost.mono {f t t'} (h : db.AtMost f t) (le : t ≤ t') : db.AtMost f t' :=
  ⟨h.1, Int.le_trans h.2.1 le, fun e listed => Int.le_trans (h.2.2 e listed) le⟩

theorem Fails.mono {A σ body body'} (h : db.Fails A c θ σ body) (more : ∀ l ∈ body, l ∈ body') :
    db.Fails A c θ σ body' :=
  h.imp (·.imp fun _ h => ⟨more _ h.1, h.2⟩) (·.imp fun _ h => ⟨more _ h.1, h.2⟩)

theorem lower_mono (truth : θ' ≤ θ) (wave : w ≤ w') : (db.Lower c θ w).Within (db.Lower c θ' w')
  | true, _, ⟨low, e, listed, _, _⟩ => ⟨low, e, listed, by omega, by omega⟩
  | false, _, ⟨low, t, most, _⟩ => ⟨low, t, most, by omega⟩

theorem base_lower (bounded : θ ≤ T) : (db.Base c).Within (db.Lower c θ w)
  | true, _, ⟨_, e, listed, _⟩ => ⟨by omega, e, listed, by grind [hold], by omega⟩
  | false, _, ⟨_, most⟩ => ⟨by omega, _, most, by grind [lack]⟩

theorem base_upper (bounded : -T ≤ θ) : (db.Base c).Within (db.Upper c θ)
  | true, _, ⟨_, e, listed, _⟩ => ⟨by omega, e, listed, by grind [lack]⟩
  | false, _, ⟨_, most⟩ => ⟨by omega, _, most, by grind [hold]⟩

theorem level_odd (f) : db.level f % 2 = 1 := by simp only [level, Relation.level]; omega

theorem lower_base (positive : 0 < θ) : (db.Lower (c / 2 * 2) θ w).Within (db.Base c)
  | true, f, ⟨_, e, listed, _, _⟩ => have := db.level_odd f; ⟨by omega, e, listed, by grind [hold]⟩
  | false, f, ⟨_, _, most, _⟩ => have := db.level_odd f; ⟨by omega, most.mono (by grind [lack])⟩

theorem upper_base : (db.Upper (c / 2 * 2) (-T)).Within (db.Base c)
  | true, f, ⟨_, e, listed, _⟩ => have := db.level_odd f; ⟨by omega, e, listed, by grind [lack]⟩
  | false, f, ⟨_, _, most, _⟩ => have := db.level_odd f; ⟨by omega, most.mono (by grind [hold])⟩

end Database
end Whycert.Datalog
