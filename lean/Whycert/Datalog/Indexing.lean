import Whycert.Datalog.Evidence
import Whycert.Datalog.Join

/-! Makes a database of a certificate's model, with the indexes that its plans need. Nothing here is trusted. -/

namespace Whycert.Datalog
open Std

def Term.variables : Term → List Nat
  | .var v => [v]
  | .value _ => []

/-- The relation and the bound columns of each look-up of the plan. -/
def lookUps (bound : List Nat) (plan : Plan) : (depth : Nat) → List (Nat × List Nat)
  | 0 => []
  | depth + 1 => Id.run do
    let mut bound := bound
    let mut found := []
    for (literal, order) in plan do
      let known := bound
      let columns (terms : List (Option Term)) := terms.zipIdx.filterMap fun (term, column) =>
        if term.any (·.variables.all known.contains) then some column else none
      match literal with
      | .holds atom =>
        found := (atom.relation, columns (atom.terms.map some)) :: found
        bound := atom.terms.flatMap Term.variables ++ bound
      | .lacks relation pattern => found := (relation, columns pattern) :: found
      | .equal s t => bound := s.variables ++ t.variables ++ bound
      | .test .. => pure ()
      | .compute _ arguments result => bound := (result :: arguments).flatMap Term.variables ++ bound
      | .aggregate _ inputs body _ _ result =>
        found := lookUps inputs (Plan.of body order) depth ++ found
        bound := result.variables ++ bound
    return found

def Listed.database (model : Listed) (P : Program) : Database := Id.run do
  let rules := Groups.of P.rules (·.head.relation)
  let demands := Groups.of model.demands (·.1)
  let given := Groups.of P.given (·.2.relation)
  let depth := Context.maxNesting + 1
  let mut wanted := P.goals.toList.flatMap fun goal => lookUps [] [(.holds goal, [])] depth
  for rule in P.rules do
    -- A step looks up its negations and aggregates with all its variables bound.
    let (positive, others) := rule.body.partition (· matches .holds _)
    let all := lookUps [] ((positive ++ others).map (·, [])) depth
    wanted := all.take (all.length - positive.length) ++ wanted
  let mut planned := []
  for (relation, demand) in model.demands do
    for rule in rules.get relation, order in demand.plans do
      let bound := (demand.columns.filterMap (rule.head.terms[·]?)).flatMap Term.variables
      planned := lookUps bound (Plan.of rule.body order) depth ++ planned
      -- A list of supports asks for the instances of one fact at a time.
      wanted := lookUps (rule.head.terms.flatMap Term.variables) (Plan.of rule.body order) depth ++ wanted
  let wantedOf := Groups.of (distinct ((planned ++ wanted).filter (!·.2.isEmpty))) (·.1)
  -- Forcing a thunk makes the reference counts of all its rows atomic, so what is surely needed is made now.
  let sure := HashSet.ofList planned
  return ⟨model.relations.mapIdx fun r facts =>
    let isInput := (rules.get r).isEmpty
    let entries := if facts.entries.isEmpty then (given.get r).map (⟨·.2.row, T, 0⟩) else facts.entries
    let columns := ((wantedOf.get r).map (·.2)).mergeSort (·.length ≥ ·.length)
    { stratum := facts.stratum, entries, isInput, demands := (demands.get r).map (·.2)
      indexes := columns.map fun columns =>
        ⟨columns, if (r, columns) ∈ sure then .pure (.of _ _) else .mk fun _ => .of _ _⟩ }⟩

end Whycert.Datalog
