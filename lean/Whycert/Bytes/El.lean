import Whycert.Bytes.Reader
import Whycert.El.Judge

/-! Ontologies in EL form and their evidence, from their bytes. -/

namespace Whycert.Bytes.El
open Whycert.El

def concept : Reader Concept := do
  match ← nat with
  | 9 => return .and (← nat) (← nat)
  | 10 => return .some (← nat) (← nat)
  | 11 => .hasSelf <$> nat
  | 12 => return .only (← nat) (← nat)
  | tag =>
    let names : Array Concept :=
      #[.thing, .nothing, .literal, .class, .standIn, .individual, .anonymous, .datatype, .value]
    names[tag]?.elim (uncovered "this kind of concept") pure

def part : Reader Part := do
  match ← nat with
  | 0 => return .sub (← nat) (← nat)
  | 1 => .disjoint <$> ids
  | 2 => return .subRole (← nat) (← nat)
  | 3 => return .chain (← nat) (← nat) (← nat)
  | 4 => return .range (← nat) (← nat)
  | 5 => .universal <$> nat
  | 6 => .functional <$> nat
  | 7 => return .key (← nat) (← ids)
  | _ => uncovered "this kind of part"

structure Source where
  ontology : Ontology
  /-- The axioms whose parts say less than they do. -/
  unsupported : List Nat
  texts : Array String
  /-- The goals whose inclusions ask for more than they do. -/
  inexact : List Nat

def positions (flags : Array Bool) : List Nat := (List.range flags.size).filter (flags.getD · false)

/-- The ontology, and the questions that follow it. -/
def source : Reader Source := do
  let sort := oneOf "this sort" #[false, true]
  let core := pair (array concept) (pair (array sort) (array (pair part (option nat))))
  let _ ← take 32
  let arePartial ← array (oneOf "this kind of axiom" #[false, true])
  let (concepts, isData, parts) ← core
  if (← nat) ≠ 1 then throw (.rejected "wrong-logic")
  let (moreConcepts, moreRoles, moreParts) ← core
  let goals ← array (pair text (pair (list (pair nat nat)) bool))
  return {
    ontology := {
      concepts := concepts ++ moreConcepts, isData := isData ++ moreRoles, parts := parts ++ moreParts
      names := positions (concepts.map (· matches .class | .individual)), goals := goals.map (·.2.1) }
    unsupported := positions arePartial, texts := goals.map (·.1), inexact := positions (goals.map (!·.2.2)) }

/-- Each rule with its number of premises, and whether a part and a concept follow them. -/
def rules : Array (Rule × Nat × Bool × Bool) := #[
  (.reflexivity, 0, false, true), (.top, 0, false, true), (.told, 1, true, false),
  (.transitivity, 2, false, false), (.andLeft, 1, false, false), (.andRight, 1, false, false),
  (.andIntro, 2, false, true), (.someIntro, 2, false, true), (.widen, 2, false, false),
  (.subRole, 1, true, false), (.chain, 2, true, false), (.disjoint, 2, true, false),
  (.emptySuccessor, 2, false, false), (.empty, 1, false, true), (.range, 0, true, true),
  (.onlySubRole, 1, true, true), (.onlyChain, 1, true, true), (.narrow, 2, false, true),
  (.functional, 1, true, true), (.selfLink, 1, false, false), (.selfSubRole, 1, true, true),
  (.selfChain, 1, true, true), (.selfOnly, 2, false, false), (.selfIntro, 2, false, true),
  (.suppose, 0, false, true), (.inhabited, 0, false, true), (.successor, 2, false, false),
  (.merge, 2, false, false), (.contradiction, 2, false, true), (.universal, 1, true, true),
  (.key, 2, true, false)]

def step : Reader Step := do
  let (rule, premises, hasPart, hasConcept) ← oneOf "this rule" rules
  let field (present : Bool) : Reader (Option Nat) := if present then some <$> nat else pure none
  return ⟨rule, ← field (premises > 0), ← field (premises > 1), (← field hasPart).getD 0, (← field hasConcept).getD 0⟩

def model : Reader Finite := do
  let objects ← nat
  let names ← array ids
  let element (x : Nat) : Reader (Fin names.size) :=
    if h : x < names.size then pure ⟨x, h⟩ else throw (.rejected "no-such-item")
  let edges : List (Edge names.size) ← (← nat).foldM (init := []) fun source _ edges => do
    (← nat).foldM (init := edges) fun _ _ edges => do
      return ⟨← element source, ← nat, ← element (← nat)⟩ :: edges
  return { size := names.size, objects, names, edges }

def evidence : Reader Evidence := do return ⟨← array concept, ← array step, ← array model⟩

end Whycert.Bytes.El
