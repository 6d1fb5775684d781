import Whycert.Statement

/-! Partial assignments, and matching terms against rows. -/

namespace Whycert.Datalog

inductive Env
  | empty | bind (v : Nat) (x : Value) (rest : Env)

namespace Env

def get (v : Nat) : Env → Option Value
  | empty => none
  | bind w x rest => if w = v then some x else rest.get v

def Agrees (env : Env) (σ : Assignment) : Prop := ∀ v x, env.get v = some x → σ v = x

def total (env : Env) : Assignment := fun v => (env.get v).getD default

theorem agrees_total (env : Env) : env.Agrees env.total := fun v x h => by simp [total, h]

@[simp] theorem agrees_empty {σ} : empty.Agrees σ := by simp [Agrees, get]

def eval (env : Env) : Term → Option Value
  | .var v => env.get v
  | .value x => some x

def evalAll (env : Env) : List Term → Option (List Value)
  | [] => some []
  | t :: rest => do (← env.eval t) :: (← env.evalAll rest)

/-- Extends the assignment so that the terms have the values of the row. -/
def unify (env : Env) : List Term → List Value → Option Env
  | [], [] => some env
  | .value y :: terms, x :: row => if y = x then env.unify terms row else none
  | .var v :: terms, x :: row =>
    match env.get v with
    | some y => if y = x then env.unify terms row else none
    | none => (bind v x env).unify terms row
  | _, _ => none

variable {env : Env} {σ : Assignment}

theorem Agrees.eval (agrees : env.Agrees σ) {t x} (h : env.eval t = some x) : t.eval σ = x := by
  cases t with
  | var v => exact agrees v x h
  | value => exact Option.some.inj h

theorem Agrees.evalAll (agrees : env.Agrees σ) {terms row} (h : env.evalAll terms = some row) :
    terms.map (·.eval σ) = row := by
  induction terms generalizing row with
  | nil => exact Option.some.inj h
  | cons t rest ih =>
    simp only [Env.evalAll, Option.bind_eq_bind, Option.bind_eq_some_iff, Option.some.injEq] at h
    obtain ⟨x, hx, xs, hxs, rfl⟩ := h
    simp [agrees.eval hx, ih hxs]

theorem Agrees.fits (agrees : env.Agrees σ) (terms : List Term) :
    fits (terms.map env.eval) (terms.map (·.eval σ)) := by
  induction terms with
  | nil => rfl
  | cons t rest ih =>
    cases h : env.eval t with
    | none => simpa [Datalog.fits, h] using ih
    | some x => simpa [Datalog.fits, h, agrees.eval h] using ih

theorem unify_iff {terms row} : (∃ next, env.unify terms row = some next ∧ next.Agrees σ) ↔
    env.Agrees σ ∧ terms.map (·.eval σ) = row := by
  fun_induction unify env terms row
  case case1 => simp
  case case6 env v terms x row unbound ih =>
    have : (bind v x env).Agrees σ ↔ env.Agrees σ ∧ σ v = x := by
      simp only [Agrees, get]
      clear ih
      exact ⟨fun h => ⟨fun w y bound => h w y (by grind), h v x (by simp)⟩, by grind⟩
    rw [ih, this]; simp [Term.eval, and_assoc]
  case case7 terms row _ _ _ _ =>
    rcases terms with _ | ⟨_ | _, _⟩ <;> cases row <;> simp_all <;> grind
  all_goals simp only [List.map_cons, List.cons.injEq, Term.eval] at *; grind [Agrees]

end Env
end Whycert.Datalog
