import Whycert.El.Tables

/-! The interpretation that a finite model stands for, and the elements of each concept in it. -/

namespace Whycert.El
open Std

structure Edge (size : Nat) where
  source : Fin size
  role : Nat
  target : Fin size

structure Finite where
  size : Nat
  /-- The elements below this are objects. -/
  objects : Nat
  names : Array (List Nat)
  edges : List (Edge size)

/-- For each role, those that the chosen parts put above it, itself among them. -/
structure Hierarchy (O : Ontology) (S : Choice) where
  above : Nat → HashSet Nat
  closed : ∀ part ∈ O.parts, S.keeps part.2 → ∀ r s, part.1 = .subRole r s →
    ∀ own, r ∈ above own → s ∈ above own
  sorted : ∀ own, ∀ r ∈ above own, O.isData[r]? = O.isData[own]?

def Hierarchy.of (O : Ontology) (S : Choice) : Check (Hierarchy O S) := do
  let inclusions := O.parts.toList.filterMap fun
    | (.subRole r s, ax) => if S.keeps ax then some (r, s) else none
    | _ => none
  let supers := Groups.of inclusions (·.1)
  let ⟨table, _⟩ ← tabulate O.isData.size (P := fun own (above : HashSet Nat) =>
      (∀ i ∈ inclusions, i.1 ∈ above → i.2 ∈ above) ∧
        ∀ r ∈ above.toList, O.isData[r]? = O.isData[own]?) fun own _ _ => do
    let closure ← close [own] fun r => (supers.get r).map (·.2)
    let ⟨sorted⟩ ← ensure (∀ r ∈ closure.set.toList, O.isData[r]? = O.isData[own]?) "ill-formed-theory"
    return ⟨closure.set, fun i hi h => closure.closed _ h _ (List.mem_map_of_mem (by simp [hi])), sorted⟩
  return {
    above := fun own => table.1[own]?.getD ∅
    closed := fun ⟨part, ax⟩ hp kept r s same own => by
      cases h : table.1[own]? with
      | none => simp
      | some above =>
        refine (table.2 own above h).1 (r, s) (List.mem_filterMap.2 ⟨(part, ax), by simpa using hp, ?_⟩)
        simp_all
    sorted := fun own => by
      cases h : table.1[own]? with
      | none => simp
      | some above => simpa using (table.2 own above h).2 }

/-- A finite model with its indexes. -/
structure Indexed (O : Ontology) (S : Choice) extends Finite where
  roles : Hierarchy O S
  leaving : Groups (Fin size) edges (·.source)
  entering : Groups (Fin size) edges (·.target)
  labelled : Groups Nat edges (·.role)
  /-- For each role, the roles of edges that lie within it. -/
  below : Groups Nat ((distinct (edges.map (·.role))).flatMap fun own => (roles.above own).toList.map (·, own)) (·.1)

variable {O : Ontology} {S : Choice} (M : Indexed O S)

namespace Indexed

def namesOf (x : Fin M.size) : List Nat := M.names[x.1]?.getD []

def Pair (r : Nat) (x y : Fin M.size) : Prop :=
  ∃ edge ∈ M.edges, edge.source = x ∧ edge.target = y ∧ r ∈ M.roles.above edge.role

def successors (r : Nat) (x : Fin M.size) : List (Fin M.size) :=
  (M.leaving.get x).filterMap fun edge => if r ∈ M.roles.above edge.role then edge.target else none

def predecessors (r : Nat) (y : Fin M.size) : List (Fin M.size) :=
  (M.entering.get y).filterMap fun edge => if r ∈ M.roles.above edge.role then edge.source else none

def edgesWithin (r : Nat) : List (Edge M.size) := (M.below.get r).flatMap (M.labelled.get ·.2)

@[simp] theorem mem_edgesWithin {r edge} : edge ∈ M.edgesWithin r ↔ edge ∈ M.edges ∧ r ∈ M.roles.above edge.role := by
  simp only [edgesWithin, List.mem_flatMap, Groups.mem_get, List.mem_map, mem_distinct, HashSet.mem_toList]
  exact ⟨by rintro ⟨_, ⟨⟨_, _, _, h, rfl⟩, rfl⟩, member, rfl⟩; exact ⟨member, h⟩,
    fun ⟨member, h⟩ => ⟨(r, edge.role), ⟨⟨_, ⟨edge, member, rfl⟩, r, h, rfl⟩, rfl⟩, member, rfl⟩⟩

@[simp] theorem mem_successors {r x y} : y ∈ M.successors r x ↔ M.Pair r x y := by
  simp only [successors, Pair, List.mem_filterMap, Groups.mem_get]; grind

@[simp] theorem mem_predecessors {r x y} : x ∈ M.predecessors r y ↔ M.Pair r x y := by
  simp only [predecessors, Pair, List.mem_filterMap, Groups.mem_get]; grind

/-- The elements of concept `c`, given those of the earlier ones. -/
def Clause (c : Nat) (mem : Nat → Fin M.size → Prop) (x : Fin M.size) : Prop :=
  match O.concepts[c]? with
  | some .thing => x.1 < M.objects
  | some .literal => ¬ x.1 < M.objects
  | some .nothing | some (.only ..) => False
  | some (.and a b) => mem a x ∧ mem b x
  | some (.some r d) => ∃ y, M.Pair r x y ∧ mem d y
  | some (.hasSelf r) => M.Pair r x x
  | _ => c ∈ M.namesOf x

def Mem : Nat → Fin M.size → Prop := (recursively M.Clause).choose

def interpretation : Interpretation (Fin M.size) := ⟨(·.1 < M.objects), M.Mem, M.Pair⟩

theorem mem_iff (ordered : Ordered O.concepts) {c x} : M.Mem c x ↔ M.Clause c M.Mem x := by
  have defined : M.Mem c = M.Clause c fun d x => d < c ∧ M.Mem d x :=
    (recursively M.Clause).choose_spec c
  rw [defined]
  unfold Clause
  split <;> try rfl
  all_goals have := ordered c _ ‹_›; simp_all [Concept.operands]

/-- The elements of each concept. -/
abbrev Extensions := Table (HashSet (Fin M.size)) fun c set => ∀ x, x ∈ set ↔ M.Mem c x

/-- Evaluates every concept, and sees that the model gives each its meaning. -/
def evaluate (ordered : Ordered O.concepts) :
    Check {_all : M.Extensions //
      ∀ c (concept : Concept), O.concepts[c]? = some concept → concept.Means M.interpretation c} := do
  let elements := List.finRange M.size
  let listed := Groups.of (elements.flatMap fun x => (M.namesOf x).map (·, x)) (·.1)
  let counts := M.labelled.map.map fun _ edges => edges.length
  let pairs := M.below.map.map fun _ owns => (owns.map (counts.getD ·.2 0)).sum
  let ⟨table, _⟩ ← tabulate O.concepts.size (P := fun c (set : HashSet (Fin M.size)) =>
      ∀ x, x ∈ set ↔ M.Mem c x) fun c _ before => do
    let ⟨concept, entry⟩ ← need O.concepts[c]?
    let of (xs : List (Fin M.size)) (h : ∀ x, x ∈ xs ↔ M.Clause c M.Mem x) :
        Check {set : HashSet (Fin M.size) // ∀ x, x ∈ set ↔ M.Mem c x} :=
      return ⟨.ofList xs, fun x => by simp [M.mem_iff ordered, h]⟩
    match concept, entry with
    | .thing, entry => of (elements.filter (·.1 < M.objects)) (by simp [Clause, entry, elements])
    | .literal, entry => of (elements.filter (M.objects ≤ ·.1)) (by simp [Clause, entry, elements])
    | .nothing, entry | .only .., entry => of [] (by simp [Clause, entry])
    | .and a b, entry =>
      let ⟨left, hl⟩ ← before.at a
      let ⟨right, hr⟩ ← before.at b
      if left.size < right.size then of (left.toList.filter (· ∈ right)) (by simp [Clause, entry, hl, hr])
      else of (right.toList.filter (· ∈ left)) (by simp [Clause, entry, hl, hr, and_comm])
    | .some r d, entry =>
      let ⟨filler, h⟩ ← before.at d
      -- Goes through the edges of the role or those into the filler, whichever are likely to be fewer.
      if pairs.getD r 0 < 8 * filler.size then
        of (((M.edgesWithin r).filter (·.target ∈ filler)).map (·.source)) fun x => by
          simp only [Clause, entry, Pair, List.mem_map, List.mem_filter, mem_edgesWithin, decide_eq_true_eq, h]
          exact ⟨fun ⟨edge, ⟨⟨member, within⟩, inside⟩, same⟩ => ⟨_, ⟨edge, member, same, rfl, within⟩, inside⟩,
            fun ⟨_, ⟨edge, member, same, target, within⟩, inside⟩ => ⟨edge, ⟨⟨member, within⟩, target ▸ inside⟩, same⟩⟩
      else of (filler.toList.flatMap (M.predecessors r)) (by simp [Clause, entry, h, and_comm])
    | .hasSelf r, entry =>
      of (elements.filter fun x => x ∈ M.successors r x) (by simp [Clause, entry, elements])
    | .class, entry | .standIn, entry | .individual, entry | .anonymous, entry
    | .datatype, entry | .value, entry =>
      of ((listed.get c).map (·.2)) (by simp [Clause, entry, elements]; grind)
  let cause := "ill-formed-model"
  let ⟨means⟩ ← everyEntry (P := fun c (concept : Concept) =>
      O.concepts[c]? = some concept → concept.Means M.interpretation c) O.concepts fun c concept => do
    let ⟨set, h⟩ ← Table.at table c
    let sorted (isObject : Bool) : Shows (∀ x, M.Mem c x → (x.1 < M.objects ↔ isObject)) := do
      let ⟨all⟩ ← ensure (∀ x ∈ set.toList, x.1 < M.objects ↔ isObject) cause
      shown (by simpa [h] using all)
    let single (_ : Unit) : Shows (M.interpretation.Single c) :=
      match one : set.toList with
      | [a] => shown ⟨a, fun x => by
          rw [← List.mem_singleton, ← one, HashSet.mem_toList]; exact (h x).symm⟩
      | _ => reject cause
    (match concept with
    | .class | .standIn => do
      let ⟨s⟩ ← sorted true
      shown fun _ x hx => (s x hx).2 rfl
    | .datatype => do
      let ⟨s⟩ ← sorted false
      shown fun _ x hx h => nomatch (s x hx).1 h
    | .individual | .anonymous => do
      let ⟨s⟩ ← sorted true
      let ⟨one⟩ ← single ()
      shown fun _ => ⟨one, fun x hx => (s x hx).2 rfl⟩
    | .value => do
      let ⟨s⟩ ← sorted false
      let ⟨one⟩ ← single ()
      shown fun _ => ⟨one, fun x hx h => nomatch (s x hx).1 h⟩
    | .only .. => reject "ill-formed-theory"
    | .thing | .nothing | .literal | .and .. | .some .. | .hasSelf _ =>
      shown fun entry x => by
        have := @mem_iff _ _ M ordered c x
        simpa [Clause, entry, interpretation] using this)
  return ⟨table, fun c concept entry => means c concept entry entry⟩

end Indexed
end Whycert.El
