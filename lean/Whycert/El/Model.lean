import Whycert.El.Extensions

/-! That a finite model makes each chosen part true. -/

namespace Whycert.El
open Std

variable {O : Ontology} {S : Choice}

namespace Indexed
variable (M : Indexed O S) (extensions : M.Extensions)

def elementsOf (c : Nat) : Check {xs : List (Fin M.size) // ∀ x, x ∈ xs ↔ M.Mem c x} := do
  let ⟨set, h⟩ ← Table.at extensions c
  return ⟨set.toList, by simpa using h⟩

/-- No element is in two of the members. -/
def disjoint (members : List Nat) : Shows ((Part.disjoint members).Holds O M.interpretation) := do
  let entries ← members.mapM fun c => do return (← M.elementsOf extensions c).1.map (·, c)
  let owner := HashMap.ofList entries.flatten
  let ⟨h⟩ ← every (P := fun c => ∀ x, M.Mem c x → owner[x]? = some c) members fun c => do
    let ⟨xs, hxs⟩ ← M.elementsOf extensions c
    let ⟨h⟩ ← ensure (∀ x ∈ xs, owner[x]? = some c) "axiom-fails"
    shown (by simpa [hxs] using h)
  shown fun c hc d hd x inC inD => Option.some.inj ((h c hc x inC).symm.trans (h d hd x inD))

/-- Two named individuals that share a successor by each role are the same. -/
def key (c : Nat) (roles : List Nat) : Shows ((Part.key c roles).Holds O M.interpretation) := do
  let ⟨xs, hxs⟩ ← M.elementsOf extensions c
  let named (x : Fin M.size) := (M.namesOf x).any (O.concepts[·]? = some .individual)
  have isNamed : ∀ x, O.Named M.interpretation x → named x := fun x ⟨a, entry, h⟩ => by
    have defined : M.Mem a = _ := (recursively M.Clause).choose_spec a
    have h : M.Mem a x := h
    rw [defined] at h
    exact List.any_eq_true.2 ⟨a, by simpa [Clause, entry] using h, by simpa using entry⟩
  let shared (r : Nat) (x : Fin M.size) := (M.successors r x).filter fun z => named z || M.objects ≤ z.1
  let rivals (x : Fin M.size) : List (Fin M.size) := match roles with
    | [] => xs
    | r :: _ => (shared r x).flatMap (M.predecessors r)
  let ⟨set, hset⟩ ← Table.at extensions c
  let alike (x y : Fin M.size) : Bool := ∀ r ∈ roles, ∃ z ∈ shared r x, z ∈ M.successors r y
  let ⟨h⟩ ← ensure (∀ x ∈ xs.filter named, ∀ y ∈ (rivals x).filter named,
    y ∈ set → alike x y → x = y) "axiom-fails"
  shown fun x y nx ny inX inY shares => by
    have shares : ∀ r ∈ roles, ∃ z ∈ shared r x, M.Pair r y z := fun r hr => by
      obtain ⟨z, hx, hy, kind⟩ := shares r hr
      refine ⟨z, List.mem_filter.2 ⟨M.mem_successors.2 hx, ?_⟩, hy⟩
      exact kind.elim (fun h => by simp [isNamed z h]) fun (h : ¬ z.1 < M.objects) => by
        simp [Nat.le_of_not_lt h]
    refine h x (List.mem_filter.2 ⟨(hxs x).2 inX, isNamed x nx⟩) y
      (List.mem_filter.2 ⟨?_, isNamed y ny⟩) ((hset y).2 inY) (by simpa [alike] using shares)
    cases roles with
    | nil => exact (hxs y).2 inY
    | cons r _ => simpa [rivals] using shares r (.head _)

def holds (part : Part) (chosen : ∃ ax, (part, ax) ∈ O.parts ∧ S.keeps ax) :
    Shows (part.Holds O M.interpretation) :=
  let cause := "axiom-fails"
  let elements (_ : Unit) := List.finRange M.size
  match part, chosen with
  | .sub c d, _ => do
    let ⟨xs, hxs⟩ ← M.elementsOf extensions c
    let ⟨set, hset⟩ ← Table.at extensions d
    let ⟨h⟩ ← ensure (∀ x ∈ xs, x ∈ set) cause
    shown fun x hx => (hset x).1 (h x ((hxs x).2 hx))
  | .disjoint members, _ => M.disjoint extensions members
  | .subRole r s, chosen =>
    shown fun _ _ ⟨edge, h, source, target, within⟩ =>
      have ⟨_, hp, kept⟩ := chosen
      ⟨edge, h, source, target, M.roles.closed _ hp kept r s rfl _ within⟩
  | .chain r s t, _ => do
    let ⟨h⟩ ← every (P := fun x => ∀ y z, M.Pair r x y → M.Pair s y z → M.Pair t x z)
      (distinct ((M.edgesWithin r).map (·.source))) fun x => do
        let ends := (M.successors r x).flatMap (M.successors s)
        let reached := HashSet.ofList (if ends.isEmpty then [] else M.successors t x)
        let ⟨h⟩ ← ensure (∀ z ∈ ends, z ∈ reached) cause
        shown fun y z first second => by
          have := h z (List.mem_flatMap.2 ⟨y, by simpa using first, by simpa using second⟩)
          simp only [reached] at this
          split at this
          · simp at this
          · simpa using this
    shown fun x y z first => h x (first.elim fun edge h =>
      mem_distinct.2 (List.mem_map.2 ⟨edge, M.mem_edgesWithin.2 ⟨h.1, h.2.2.2⟩, h.2.1⟩)) y z first
  | .range r c, _ => do
    let ⟨set, hset⟩ ← Table.at extensions c
    let ⟨h⟩ ← ensure (∀ edge ∈ M.edgesWithin r, edge.target ∈ set) cause
    shown fun _ y ⟨edge, he, _, target, within⟩ => (hset y).1 (target ▸ h edge (M.mem_edgesWithin.2 ⟨he, within⟩))
  | .universal r, _ => do
    let objects := (elements ()).filter (·.1 < M.objects)
    let ⟨h⟩ ← every (P := fun x => ∀ y ∈ objects, M.Pair r x y) objects fun x => do
      let reached := HashSet.ofList (M.successors r x)
      let ⟨h⟩ ← ensure (∀ y ∈ objects, y ∈ reached) cause
      shown (by simpa [reached] using h)
    shown fun x y (hx : x.1 < _) (hy : y.1 < _) =>
      h x (by simp [objects, elements, hx]) y (by simp [objects, elements, hy])
  | .functional r, _ => do
    let ⟨h⟩ ← ensure (∀ x ∈ elements (), ∀ y ∈ M.successors r x, ∀ z ∈ M.successors r x, y = z) cause
    shown fun x y z hy hz => h x (List.mem_finRange x) y (M.mem_successors.2 hy) z (M.mem_successors.2 hz)
  | .key c roles, _ => M.key extensions c roles

end Indexed

/-- A finite model of the chosen axioms. -/
structure Checked (O : Ontology) (S : Choice) where
  indexed : Indexed O S
  extensions : indexed.Extensions
  model : O.Model S indexed.interpretation

def Finite.check (wf : O.WellFormed) (roles : Hierarchy O S) (finite : Finite) : Check (Checked O S) := do
  let M : Indexed O S :=
    { finite with roles, leaving := .of _ _, entering := .of _ _, labelled := .of _ _, below := .of _ _ }
  let ⟨inhabited⟩ ← ensure (0 < M.objects ∧ 0 < M.size) "ill-formed-model"
  let ⟨sorted⟩ ← ensure (∀ edge ∈ M.edges, edge.source.1 < M.objects ∧
    (edge.target.1 < M.objects ↔ O.isData[edge.role]? ≠ some true)) "ill-formed-model"
  let ⟨extensions, concepts⟩ ← M.evaluate wf.ordered
  let ⟨_, parts⟩ ← sweep (P := fun part => S.keeps part.2 → part.1.Holds O M.interpretation)
    O.parts.toList () fun part hp _ => do
      if kept : S.keeps part.2 then
        let ⟨h⟩ ← M.holds extensions part.1 ⟨part.2, by simpa using hp, kept⟩
        return ⟨(), fun _ => h⟩
      else return ⟨(), fun h => absurd h kept⟩
  return ⟨M, extensions, {
    sorted := ⟨⟨⟨0, inhabited.2⟩, inhabited.1⟩, fun r _ _ ⟨edge, h, source, target, within⟩ =>
      source ▸ target ▸ M.roles.sorted _ r within ▸ sorted edge h⟩
    concepts
    parts := fun part hp => parts part (by simpa using hp) }⟩

/-- Whether some element is in `c` and not in `d`. -/
def Checked.refutes (M : Checked O S) (c d : Nat) : Shows (¬ O.Entails S c d) := do
  let ⟨xs, hxs⟩ ← M.indexed.elementsOf M.extensions c
  let ⟨set, hset⟩ ← Table.at M.extensions d
  let ⟨h⟩ ← ensure (∃ x ∈ xs, x ∉ set) "goal-not-refuted"
  shown fun entails =>
    have ⟨x, inC, outside⟩ := h
    outside ((hset x).2 (entails _ _ M.model x ((hxs x).1 inC)))

/-- The names of an element of the subject. No other name is above the subject. -/
def Checked.bound (wf : O.WellFormed) (M : Checked O S) (subject element : Nat) :
    Check {most : List Nat // ∀ d ∈ 1 :: O.names, d ∈ most ∨ ¬ O.Entails S subject d} := do
  let ⟨inRange⟩ ← ensure (element < M.indexed.size) "no-such-item"
  let x : Fin M.indexed.size := ⟨element, inRange⟩
  let ⟨set, hset⟩ ← Table.at M.extensions subject
  let ⟨member⟩ ← ensure (x ∈ set) "bad-witness"
  return ⟨M.indexed.namesOf x, fun d named => Classical.or_iff_not_imp_right.2 fun entails => by
    have := (M.indexed.mem_iff wf.ordered).1
      (Classical.not_not.1 entails _ _ M.model x ((hset x).1 member))
    rcases List.mem_cons.1 named with rfl | named
    · simp [Indexed.Clause, wf.nothing] at this
    · rcases wf.names d named with entry | entry <;> simpa [Indexed.Clause, entry] using this⟩

end Whycert.El
