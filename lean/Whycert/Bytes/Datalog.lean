import Whycert.Bytes.Reader
import Whycert.Datalog.Judge

/-! Programs and their evidence, from their bytes. Values stand for themselves here, and not for positions. -/

namespace Whycert.Bytes.Datalog
open Whycert.Datalog

/-- The table of constants, and the first integers, so that rows can share them. -/
structure Constants where
  table : Array Value
  integers : Array Value

def value (constants : Constants) : Reader Value := do
  let bits ← nat
  if bits / 2 ≥ 2147483648 then malformed
  else if bits % 2 = 1 then item constants.table (bits / 2)
  else if h : bits / 2 < constants.integers.size then return constants.integers[bits / 2]
  else return .int (if bits < 2147483648 then (bits / 2 : Nat) else (bits / 2 : Nat) - 2147483648)

/-- Continues the table of constants. -/
def constants (before : Constants) : Reader Constants := do
  (Constants.mk · before.integers) <$> (← nat).foldM (init := before.table) fun _ _ table => table.push <$> do
    match ← nat with
    | 0 => .int <$> int
    | 1 => .string <$> text
    | 2 => .name <$> text
    | 3 => return .int (← nat)
    | kind@4 | kind@5 | kind@6 | kind@9 => return .other kind (← nat) "" ""
    | kind@7 | kind@8 => return .other kind 0 (← text) (← text)
    | 10 => return (← list (value { before with table })).foldr .cons .nil
    | _ => uncovered "this kind of constant"

/-- By their tags. A function of any numbers is covered at integers. -/
def functions : Array Function :=
  let operators (signed : Bool) (all : Array Operator) := all.map (Function.operator · signed)
  let arithmetic : Array Operator := #[.add, .subtract, .multiply, .divide, .remainder]
  let words := arithmetic ++ #[.power, .bitAnd, .bitOr, .bitXor, .shiftLeft, .shiftRight]
  let others (count : Nat) := Array.replicate count Function.uncovered
  operators true (words ++ #[.shiftRightUnsigned, .and, .or, .xor]) ++
    #[.min, .max, .concat, .length, .substring, .toString, .toInteger true] ++
    others 1 ++ #[.record] ++ others 1 ++ #[.toInteger false] ++ others 3 ++ operators false words ++
    operators true arithmetic ++ others 1 ++ #[.negate, .absolute] ++ others 8 ++ operators true #[.min, .max] ++ others 32

def rows (constants : Constants) (arity : Nat) : Reader (Array (List Value)) := do
  let count ← nat
  if (← nat) ≠ count * arity || (arity = 0 && count > 1) then throw (.rejected "wrong-length")
  count.foldM (init := #[]) fun _ _ rows => rows.push <$> row arity
where
  row : Nat → Reader (List Value)
    | 0 => pure []
    | arity + 1 => do return (← value constants) :: (← row arity)

section
variable (constants : Constants)

def pattern : Reader (Option Term) := do
  match ← nat with
  | 0 => return some (.var (← nat))
  | 1 => return some (.value (← value constants))
  | 2 => pure none
  | _ => uncovered "this kind of term"

def term : Reader Term := do (← pattern constants).elim (throw (.rejected "ill-formed-theory")) pure

def atom : Reader Atom := do return ⟨← nat, ← list (term constants)⟩

def literal : (depth : Nat) → Reader Literal
  | 0 => throw (.rejected "ill-formed-theory")
  | depth + 1 => do
    let term := term constants
    match ← nat with
    | 0 => .holds <$> atom constants
    | 1 => return .lacks (← nat) (← list (pattern constants))
    | 2 => return .equal (← term) (← term)
    | 3 =>
      let test ← oneOf "this test" #[.notEqual, .less, .lessOrEqual, .contains, .notContains,
        .uncovered, .uncovered, .sameNumber, .otherNumber]
      return .test test (← term) (← term)
    | 4 => return .compute (← oneOf "this function" functions) (← list term) (← term)
    | 5 =>
      let fold ← oneOf "this aggregate" #[.sum true, .min, .max, .sum false, .floatSum, .uncovered]
      return .aggregate fold (← ids) (← list (literal depth)) (← ids) (← term) (← term)
    | _ => uncovered "this kind of literal"

end

/-- A program, with what it takes to read evidence about it and to print its facts. -/
structure Source where
  program : Program
  constants : Constants
  /-- The name and arity of each. -/
  relations : Array (String × Nat)
  clauses : Nat
  /-- Each rule with its number of variables. -/
  rules : Array (Rule × Nat)
  texts : Array String

/-- The program, and the questions that follow it. -/
def source : Reader Source := do
  let arithmetic ← oneOf "this arithmetic"
    #[⟨2 ^ 64, false⟩, ⟨2 ^ 32, true⟩, ⟨2 ^ 32, false⟩, ⟨2 ^ 64, true⟩, ⟨2 ^ 64, false⟩]
  let constants ← constants ⟨#[], (Array.range (min ((← read).size / 32) (2 ^ 20))).map fun (n : Nat) => .int n⟩
  let relations ← array do
    let (name, arity) ← pair text nat
    return ((name, arity), ← rows constants arity)
  let clauses ← nat
  let rules ← array do
    let rule : Rule := ⟨← nat, ← atom constants, ← list (literal constants (Context.maxNesting + 1))⟩
    return (rule, (← pair nat nat).1)
  if (← nat) ≠ 0 then throw (.rejected "wrong-logic")
  let constants ← Datalog.constants constants
  let goals ← array (pair text (atom constants))
  let facts := relations.zipIdx.flatMap fun ((_, rows), relation) => rows.map (Fact.mk relation)
  let given := (facts.mapIdx fun i fact => (clauses + i, fact)).toList
  return {
    program := { arithmetic, rules := rules.toList.map (·.1), given, goals := goals.map (·.2) }
    constants, relations := relations.map (·.1), clauses, rules, texts := goals.map (·.1) }

def model (source : Source) (constants : Constants) : Reader Listed := do
  if (← nat) ≠ source.relations.size then throw (.rejected "wrong-length")
  let relations ← source.relations.mapM fun (_, arity) => do
    let stratum ← nat
    let rows ← rows constants arity
    let (waves, truths) ← pair (array nat) (array int)
    return ⟨stratum, (rows.mapIdx fun i row => ⟨row, truths.getD i T, waves.getD i 0⟩).toList⟩
  let demands ← list do
    let (relation, columns) ← pair nat ids
    return (relation, ⟨columns, .ofArray (← rows constants columns.length), ← list ids⟩)
  return { relations, demands }

/-- Evidence about the program of the chosen axioms, which it numbers afresh. -/
def evidence (source : Source) (S : Choice) : Reader Evidence := do
  let constants ← constants source.constants
  let empty : Listed := ⟨source.relations.map fun _ => ⟨0, []⟩, []⟩
  let model ← match ← nat with
    | 0 => pure empty
    | 1 => model source constants
    | _ => uncovered "the model of a rewritten program"
  let cited ← array do
    match ← nat with
    | 0 => return (true, ← nat)
    | 1 => return (false, ← nat)
    | _ => uncovered "this kind of step"
  let (premises, bindings) ← pair (array nat) (array (value constants))
  -- An excerpt serves the kernel's oracle alone, for which an export has its subsets.
  if (← option ids).isSome then return ⟨empty, #[]⟩
  let rules := source.rules.filter (S ·.1.clause)
  let clauses := source.clauses.fold (init := 0) fun clause _ count => count + (S clause).toNat
  let (steps, _) ← cited.foldlM (init := ((#[] : Array Step), 0, 0)) fun (steps, premise, binding) (isGiven, id) => do
    if isGiven then
      if id < clauses then throw (.rejected "no-such-item")
      return (steps.push (.given (id - clauses)), premise, binding)
    let (rule, variables) ← item rules id
    let (premise', binding') := (premise + rule.body.countP (·.atom?.isSome), binding + variables)
    let step := .rule id (premises.extract premise premise').toList (bindings.extract binding binding').toList
    return (steps.push step, premise', binding')
  return { model, steps }

/-- The positions of some facts, in the order of their relations and of their rows' bits. -/
def Source.ascending (source : Source) (facts : List Fact) : Array Nat :=
  let positions := Std.HashMap.ofList source.constants.table.zipIdx.toList
  let bits (x : Value) : Nat := match positions[x]? with
    | some position => 2 * position + 1
    | none => (2 * x.int?.getD 0 % 2 ^ 32).toNat
  let keyed := facts.zipIdx.map fun (f, position) => (f.relation :: f.row.map bits, position)
  ((keyed.mergeSort (·.1 ≤ ·.1)).map (·.2)).toArray

def fate : Reader Fate := do
  match ← nat with
  | 0 => .entailed <$> nat
  | 1 => pure .notEntailed
  | 2 => pure .undefined
  | _ => uncovered "this fate"

def trial (source : Source) (added : List (Nat × Fact)) : Reader Trial := do
  let (changes, fates) ← pair ids (list fate)
  let { model, steps } ← evidence source (!changes.contains ·)
  if added.all (·.1 ∉ changes) then return ⟨changes, fates, model, steps⟩
  -- The certificate has the added facts in among the others.
  let order := source.ascending ((source.program.changed added (.of changes)).given.map (·.2))
  return ⟨changes, fates, model, steps.map fun
    | .given position => .given (order.getD position position)
    | step => step⟩

def changes (source : Source) (L : Listing) (blockers : Blockers) : Reader Claim := do
  let (aim, goals) ← pair (oneOf "this aim" #[false, true]) ids
  let added ← (goals.zipIdx (source.clauses + source.program.given.length)).mapM fun (goal, change) => do
    match (← item source.program.goals goal).fact with
    | .ok f => return (change, f.1)
    | .error failure => throw failure
  return .changes { L with aim, added } blockers (← list (trial source added))

end Whycert.Bytes.Datalog
