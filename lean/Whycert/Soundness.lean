import Whycert.Datalog.Judge
import Whycert.Dl.Judge
import Whycert.El.Judge

/-! The checker, and the theorem. -/

namespace Whycert

inductive Evidence
  | datalog (evidence : Datalog.Evidence) | el (evidence : El.Evidence) | dl (evidence : Dl.Evidence)

/-- Claims that goals do or do not follow from some of the axioms. -/
structure Subset where
  axioms : Axioms
  claims : List Claim
  evidence : Evidence

structure Certificate where
  claims : List Claim
  evidence : Evidence
  subsets : List Subset

def judge (A : Axioms) : (T : Theory) → Evidence → Check (Judge T A.has)
  | .datalog P, .datalog evidence => Datalog.judge P A.has evidence
  | .el O, .el evidence => El.judge O A.has evidence
  | .dl O, .dl evidence => Dl.judge O A evidence
  | _, _ => reject "wrong-logic"

def Subset.check (T : Theory) (subset : Subset) : Check (List (Answer T)) := do
  let judge ← judge subset.axioms T subset.evidence
  subset.claims.mapM fun
    | .entailed goal steps => do return ⟨subset.axioms, goal, true, (← judge.entailed goal steps).down⟩
    | .notEntailed goal model => do return ⟨subset.axioms, goal, false, (← judge.notEntailed goal model).down⟩
    | _ => reject "wrong-logic"

def verify (T : Theory) (certificate : Certificate) : Check (List (Check (Verified T))) := do
  let _ ← ensure (!certificate.claims.isEmpty) "nothing-claimed"
  let judge : Judge T .all := Axioms.has_all ▸ (← judge .all T certificate.evidence)
  let answers := judge.answers ++ (← certificate.subsets.flatMapM (·.check T))
  return certificate.claims.map fun
    | .entailed goal steps => do return ⟨.entailed goal, (← judge.entailed goal steps).down⟩
    | .notEntailed goal model => do return ⟨.notEntailed goal, (← judge.notEntailed goal model).down⟩
    | .list L blockers => do
      let ⟨coverage, h⟩ ← L.check (Oracle.ofAnswers answers L.keep) (T matches .dl _) blockers
      return ⟨.list L coverage, h⟩
    | claim => judge.other rfl claim

/-- What `whycert-lean` runs. -/
def check (T : Theory) (certificate : Certificate) : Except Failure (List (Except Failure Finding)) :=
  (verify T certificate).map (·.map (·.map (·.1)))

theorem check_sound : Sound check := by
  intro T certificate outcomes accepted finding found
  unfold check at accepted
  cases h : verify T certificate <;> rw [h] at accepted <;> cases accepted
  obtain ⟨outcome, _, same⟩ := List.mem_map.1 found
  match outcome, same with
  | .ok verified, rfl => exact verified.property

end Whycert
