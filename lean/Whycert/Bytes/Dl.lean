import Whycert.Bytes.El
import Whycert.Dl.Judge

/-! Ontologies in DL form and their evidence, from their bytes. -/

namespace Whycert.Bytes.Dl
open Whycert.Dl

def expression : Reader Expression := do let code ← nat; return ⟨code / 2, code % 2 = 0⟩

def role : Reader Role := do let code ← nat; return ⟨code / 2, code % 2 = 1⟩

def concept : Reader Concept := do
  match ← nat with
  | 7 => .values <$> option nat
  | 8 => .and <$> list expression
  | 9 => return .atLeast (← nat) (← role) (← expression)
  | 10 => .hasSelf <$> role
  | tag =>
    let names : Array Concept := #[.thing, .nothing, .literal, .class, .individual, .anonymous, .standIn]
    names[tag]?.elim (uncovered "this kind of concept") pure

def literal {T} (term : Reader T) : Reader (Literal T) := do
  match ← nat with
  | 0 => return (.mem (← nat) (← term), ← bool)
  | 1 => return (.edge (← role) (← term) (← term), ← bool)
  | 2 => return (.same (← term) (← term), ← bool)
  | _ => uncovered "this kind of atom"

def term : Reader Term := do
  match ← nat with
  | 0 => .nominal <$> nat
  | 1 => .var <$> nat
  | _ => uncovered "this kind of term"

def part : Reader Part := do
  match ← nat with
  | 0 => .cover <$> list expression
  | 1 => .disjoint <$> list expression
  | 2 => return .chain (← list role) (← role)
  | 3 => .disjointRoles <$> list role
  | 4 => return .rule (← nat) (← list (literal term))
  | _ => uncovered "this kind of part"

/-- The ontology, whose names are those of its EL form, and its inexact goals. -/
def ontology (names : List Nat) : Reader (Ontology × List Nat) := do
  let (concepts, isData) ← pair (array concept) (array (oneOf "this sort" #[false, true]))
  let (parts, unsupported) ← pair (array (pair part (option nat))) ids
  let goals ← array (pair (list (pair expression expression)) bool)
  return ({ concepts, isData, parts, unsupported, names, goals := goals.map (·.1) }, El.positions (goals.map (!·.2)))

def point (witnesses : Array Point) : Reader Point := do
  match ← nat with
  | 0 => .nominal <$> nat
  | 1 => .var <$> nat
  -- The kernel does not look at a term for a variable that the cited clause lacks. Any term does there.
  | 2 => return witnesses.getD (← nat) (.var 0)
  | _ => uncovered "this kind of term"

def law (point : Reader Point) : Reader Law := do
  match ← nat with
  | 0 => .part <$> nat
  | 1 => return .apart (← nat) (← nat) (← nat)
  | 2 => .step <$> nat
  | 3 => .andIntro <$> nat
  | 4 => return .andElim (← nat) (← nat)
  | 5 => .atLeastIntro <$> nat
  | 6 => pure .witnessEdge
  | 7 => pure .witnessFiller
  | 8 => pure .witnessesDiffer
  | 9 => .domain <$> role
  | 10 => .pigeonhole <$> nat
  | 11 => .replace <$> literal point
  | _ => uncovered "this law"

def axioms : Reader Axioms := do
  let (without, listed) ← pair (oneOf "this kind of set" #[true, false]) ids
  return { without, listed }

def model : Reader CounterModel := do
  let axioms ← axioms
  let refutes ← list do return ⟨← nat, ← nat, ← nat⟩
  let sketch : Sketch := ⟨← nat, ← array ids, ← list (pair nat (pair (option nat) (list role)))⟩
  let automata ← list (pair role (list do return ⟨← nat, ← role, ← nat⟩))
  return { axioms, refutes, sketch, automata }

def evidence : Reader Evidence := do
  let concepts ← array concept
  let witnesses : Array Point ← (← nat).foldM (init := #[]) fun _ _ witnesses => do
    return witnesses.push (.witness (← point witnesses) (← nat) (← nat))
  let point := point witnesses
  let steps ← array do return ⟨← list (literal point), ← list (pair (law point) (list point))⟩
  return ⟨concepts, steps, ← array model, ← list (pair nat (pair nat nat)), ← list (pair nat ids)⟩

end Whycert.Bytes.Dl
