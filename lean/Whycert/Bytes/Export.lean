import Whycert.Bytes.Datalog
import Whycert.Bytes.Dl
import Whycert.Soundness

/-! A file from `whycert export`. The reading of its theory is trusted, and that of its evidence is not. -/

namespace Whycert.Bytes

structure Export where
  theory : Theory
  certificate : Certificate
  /-- The text of each goal. -/
  texts : Array String
  /-- The name of each relation of a program. -/
  relations : Array String := #[]
  /-- The axioms that say more than their parts. -/
  unsupported : List Nat := []
  /-- The goals that ask for less than their inclusions. -/
  inexact : List Nat := []

def witness : Reader Witness := do
  match ← nat with
  | 0 => return .element (← nat) (← nat)
  | 1 => pure .unsatisfiable
  | 2 => pure .open
  | _ => uncovered "this kind of witness"

def listing {α} (repairs : Bool) (make : Listing → Blockers → α) : Reader α := do
  let L : Listing := ⟨repairs, ← ids, ← ids, ← list ids⟩
  make L <$> match ← nat with
    | 0 => pure .some
    | 1 => .smallest <$> (ids *> list ids)
    | 2 => .all <$> (ids *> list ids)
    | 3 => ids *> pure .sweep
    | _ => uncovered "this coverage"

def claim (program : Option Datalog.Source) : Reader Claim := do
  match ← nat with
  | 0 => return .entailed (← nat) (← ids)
  | 1 => return .notEntailed (← nat) (← nat)
  | 2 => .undefined <$> nat
  | 3 => .answers <$> nat
  | 4 => pure (.model none)
  | 5 => .classification <$> list witness
  | 6 => listing false .list
  | 7 => listing true .list
  | 8 => return .model (← ids)
  | 9 => listing false .supports
  | 10 =>
    let some source := program | throw (.rejected "wrong-logic")
    (← listing true (Datalog.changes source))
  | _ => uncovered "this kind of claim"

def evidence (program : Option Datalog.Source) (S : Choice) : Reader Evidence := do
  match ← nat, program with
  | 0, some source => .datalog <$> Datalog.evidence source S
  | 1, none => .el <$> El.evidence
  | 2, none => .dl <$> Dl.evidence
  | 0, _ | 1, _ | 2, _ => throw (.rejected "wrong-logic")
  | _, _ => uncovered "this kind of evidence"

/-- All that follows the questions: the certificate, the DL form if there is one, and the subsets. -/
def certificate (program : Option Datalog.Source) (names : List Nat) :
    Reader (Certificate × Option (Whycert.Dl.Ontology × List Nat)) := do
  let _ ← take 32 *> list text
  let (claims, main) ← pair (list (claim program)) (evidence program .all)
  if ← bool then malformed
  let form ← option (Dl.ontology names)
  let subsets ← list do
    let axioms ← Dl.axioms
    return ⟨axioms, ← list (claim program), ← evidence program axioms.has⟩
  return (⟨claims, main, subsets⟩, form)

def body : Reader Export := do
  match ← nat with
  | 0 =>
    let source ← Datalog.source
    let (certificate, _) ← certificate source []
    let relations := source.relations.map (·.1)
    return { theory := .datalog source.program, certificate, texts := source.texts, relations }
  | 1 =>
    let { ontology, unsupported, texts, inexact } ← El.source
    match ← certificate none ontology.names with
    | (certificate, none) => return { theory := .el ontology, certificate, texts, unsupported, inexact }
    | (certificate, some (form, inexact)) =>
      return { theory := .dl form, certificate, texts, unsupported := form.unsupported, inexact }
  | 2 => uncovered "choices and user-defined functors"
  | _ => uncovered "this kind of theory"

def decode (bytes : ByteArray) : Check Export :=
  let whole : Reader Export := do
    if (← take 7).data ≠ #[0x89] ++ "WHYEXP".toUTF8.data then
      throw (.rejected "malformed: this is not a binary file from `whycert export`")
    if (← byte) ≠ 2 then throw (.rejected "unknown-version")
    body
  match whole bytes 0 with
  | .ok result position => if position = bytes.size then .ok result else reject "malformed"
  | .error failure _ => .error failure

end Whycert.Bytes
