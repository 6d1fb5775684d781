import Whycert.Claim
import Whycert.Datalog.Changes
import Whycert.Datalog.Supports

/-! Claims about a program. -/

namespace Whycert.Datalog

/-- The claims that need all the axioms. -/
def Checked.claim {P} (checked : Checked P) (steps : Array Step) : Claim → Check (Verified (.datalog P))
  | .undefined goal => do return ⟨.undefined goal, (← checked.undefined goal).down⟩
  | .answers goal => do
    let ⟨atom, entry⟩ ← need P.goals[goal]?
    let ⟨(yes, unknown), has⟩ ← checked.valid.answers atom
    return ⟨.answers goal yes unknown, atom, entry, has⟩
  | .model relations => do
    let ⟨(yes, unknown), has⟩ ← checked.valid.whole relations
    return ⟨.model relations yes unknown, has⟩
  | .supports L blockers => do
    let ⟨coverage, h⟩ ← L.check (supportsOracle checked.valid (.of _ _) L.keep) true blockers
    return ⟨.supports L coverage, h⟩
  | .changes C blockers trials => do
    let ⟨coverage, h⟩ ← checkChanges P C steps blockers trials
    return ⟨.changes C coverage, h⟩
  | _ => reject "wrong-logic"

def judge (P : Program) (S : Choice) (evidence : Evidence) : Check (Judge (.datalog P) S) := do
  let checked ← evidence.check (P.only S)
  return {
    entailed := fun
      | goal, [step] => checked.entailed goal step
      | _, _ => reject "wrong-length"
    notEntailed := fun goal _ => checked.notEntailed goal
    other := fun all =>
      have whole : P.only S = P := all ▸ P.only_all
      Checked.claim (whole ▸ checked) evidence.steps }

end Whycert.Datalog
