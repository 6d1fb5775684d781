import Whycert.Datalog.Evidence
import Whycert.Datalog.Exact
import Whycert.Datalog.Join

/-! Replaying a Datalog derivation. -/

namespace Whycert.Datalog

abbrev Derived (P : Program) := {f // P.Model true f}

variable {P : Program} {db : Database}

def Literal.atom? : Literal → Option Atom
  | .holds atom => some atom
  | _ => none

/-- A level above every stratum. -/
def Database.top (db : Database) : Nat := db.relations.foldl (max · <| ·.level + 1) 2

def applyRule (valid : db.Valid P) (top : Nat) (rule : Rule) (member : rule ∈ P.rules)
    (premises : List (Derived P)) (bindings : List Value) : Check (Derived P) := do
  let C : Context := ⟨P.arithmetic, db, top / 2 * 2⟩
  let env := bindings.zipIdx.foldl (fun env (x, v) => env.bind v x) Env.empty
  let conditions : Plan := (rule.body.filter (·.atom?.isNone)).map (·, [])
  let ⟨q :: _, sound, _⟩ ← Context.solutions (Context.expand Context.maxNesting C) conditions { env }
    | reject "condition-fails"
  let .ok ⟨valued⟩ := ensure q.valued "" | missingValue
  let ⟨positive⟩ ← ensure (0 < q.truth) "condition-fails"
  let σ := q.env.total
  let ⟨cited⟩ ← ensure ((rule.body.filterMap Literal.atom?).map (Atom.ground σ) = premises.map Subtype.val)
    "wrong-premise"
  return ⟨rule.head.ground σ, P.model_closed.rules rule member σ fun l hl => by
    cases atom : l.atom? with
    | none =>
      have := ((sound q (.head _) valued).2.2.2 σ q.env.agrees_total).2 l
        (List.mem_map.2 ⟨(l, []), List.mem_map_of_mem (List.mem_filter.2 ⟨hl, by simp [atom]⟩), rfl⟩)
      exact (this.mono (Database.lower_base positive)).mono (valid.sound top)
    | some a =>
      obtain ⟨premise, _, same⟩ := List.mem_map.1
        (cited ▸ List.mem_map_of_mem (f := Atom.ground σ) (List.mem_filterMap.2 ⟨l, hl, atom⟩))
      cases l <;> cases atom
      rw [Literal.Is]
      exact same ▸ premise.2⟩

def replay (valid : db.Valid P) (steps : Array Step) : Check (Array (Derived P)) := do
  if steps.isEmpty then return #[]
  let (given, rules) := (P.given.attach.toArray, P.rules.attach.toArray)
  let top := db.top
  steps.foldlM (init := #[]) fun before step => do
    let derived : Derived P ← match step with
      | .given i => do
        let ⟨⟨g, h⟩, _⟩ ← need given[i]?
        pure ⟨g.2, P.model_closed.given g h⟩
      | .rule i premises bindings => do
        let ⟨⟨rule, h⟩, _⟩ ← need rules[i]?
        applyRule valid top rule h (← premises.mapM (earlier before)) bindings
    return before.push derived

end Whycert.Datalog
