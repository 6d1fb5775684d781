import Whycert.Datalog.Derivation
import Whycert.Datalog.Indexing
import Whycert.Datalog.Model
import Whycert.Datalog.Queries

/-! Checked evidence, and the truth of a goal by it. -/

namespace Whycert.Datalog

structure Checked (P : Program) where
  db : Database
  valid : db.Valid P
  derived : Array (Derived P)

def Evidence.check (evidence : Evidence) (P : Program) : Check (Checked P) := do
  let db := evidence.model.database P
  let ⟨valid⟩ ← db.check P
  return ⟨db, valid, ← replay valid evidence.steps⟩

variable {P : Program} (checked : Checked P) (goal : Nat)

def Checked.entailed (step : Nat) : Shows (P.Goal goal true) := do
  let ⟨atom, entry⟩ ← need P.goals[goal]?
  let ⟨f, ground⟩ ← atom.fact
  let ⟨conclusion, _⟩ ← need checked.derived[step]?
  let ⟨same⟩ ← ensure (conclusion.1 = f) "goal-not-reached"
  shown ⟨atom, entry, fun σ => (same.trans (ground σ).symm) ▸ conclusion.2⟩

def Checked.notEntailed : Shows (P.Goal goal false) := do
  let ⟨atom, entry⟩ ← need P.goals[goal]?
  shown ⟨atom, entry, (← checked.valid.refute atom).down⟩

def Checked.undefined : Shows ((Finding.undefined goal).True (.datalog P)) := do
  let ⟨atom, entry⟩ ← need P.goals[goal]?
  shown ⟨atom, entry, (← checked.valid.undefined atom).down⟩

theorem Program.Goal.clash {goal} : P.Goal goal true → ¬ P.Goal goal false
  | ⟨_, entry, yes⟩, ⟨_, same, no⟩ => by
    cases entry.symm.trans same
    exact P.consistent _ (yes default) (no default)

/-- Whether the goal has the truth value `b`. -/
def Checked.decide (b : Bool) : Fate → Check (Decidable (P.Goal goal b))
  | .entailed step => do
    let ⟨yes⟩ ← checked.entailed goal step
    return match b with | true => isTrue yes | false => isFalse yes.clash
  | .notEntailed => do
    let ⟨no⟩ ← checked.notEntailed goal
    return match b with | true => isFalse (·.clash no) | false => isTrue no
  | .undefined => do
    let ⟨neither⟩ ← checked.undefined goal
    return isFalse fun ⟨_, same, h⟩ => by
      obtain ⟨_, entry, neither⟩ := neither
      cases entry.symm.trans same
      exact neither default b (h default)

end Whycert.Datalog
