import Whycert.Dl.Graph

/-!
Redraws a certificate's graph so that each node in a finite set of values becomes as many fixed nodes as
it is wide. The unravelling then has no more values in the set than the set has. Nothing here is trusted:
the checker takes the result for the certificate's graph.
-/

namespace Whycert.Dl
open Std

/-- A graph as a certificate gives it. An edge with no target is a loop. -/
structure Sketch where
  fixed : Nat
  names : Array (List Nat)
  edges : List (Nat × Option Nat × List Role)

/-- The new graph, and where each object of the old one is in it. -/
def Sketch.redraw (O : Ontology) (sketch : Sketch) : Drawing × Array Nat := Id.run do
  let isFinite := sketch.names.map (·.any (O.concepts[·]? matches some (.values (some _))))
  -- An object's first edge to such a node goes to the node's first value, and so on.
  let mut used : HashMap (Nat × Nat) Nat := ∅
  let mut values : HashMap (Nat × Nat) Nat := ∅
  let mut names : Array (List Nat) := #[]
  let mut redirected : Array (Option Nat) := #[]
  for (source, target, _) in sketch.edges do
    let some node := target.filter (isFinite.getD · false)
      | redirected := redirected.push none; continue
    let index := used.getD (source, node) 0
    used := used.insert (source, node) (index + 1)
    if !values.contains (node, index) then
      values := values.insert (node, index) names.size
      names := names.push (sketch.names.getD node [])
    redirected := redirected.push values[(node, index)]?
  let fixed := names.size + sketch.fixed
  let mut place : Array Nat := #[]
  for own in sketch.names, isReplaced in isFinite do
    place := place.push names.size
    if !isReplaced then names := names.push own
  let moved (node : Nat) := place.getD node names.size
  let mut edges : Array Edge := #[]
  let mut loops : Array (List Role) := .replicate names.size []
  for (source, target, roles) in sketch.edges, value in redirected do
    match target with
    | none => loops := loops.modify (moved source) (roles ++ ·)
    | some node => edges := edges.push ⟨edges.size, moved source, value.getD (moved node), roles⟩
  return ({ size := names.size, fixed, names, edges := edges.toList, loops }, place)

end Whycert.Dl
