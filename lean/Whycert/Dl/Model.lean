import Whycert.Dl.SafeRules

/-! That the unravelling of a graph is a model of the chosen axioms. -/

namespace Whycert.Dl
open Std

variable {O : Ontology} {S : Choice}

namespace Indexed
variable (M : Indexed O S)

def sorted : Shows (M.interpretation.Sorted O.isData) := do
  let cause := "ill-formed-model"
  let objects := HashSet.ofList (M.nodesOf 0)
  have object (x : M.G.Copy) : x.node ∈ objects ↔ M.interpretation.object x := by
    simp [objects, mem_nodesOf, interpretation]
  let ⟨inhabited⟩ ← ensure (∃ n ∈ M.nodesOf 0, n < M.G.size) cause
  let ⟨hops⟩ ← ensure (∀ hop ∈ M.live.hops, hop.source ∈ objects ↔ O.fromObjects hop.role) cause
  let ⟨chains⟩ ← ensure (∀ c ∈ M.live.chains, c.links.head?.map O.fromObjects = some (O.fromObjects c.role))
    "ill-formed-theory"
  have domain {r x y} : M.G.Related O S r x y → (M.interpretation.object x ↔ O.fromObjects r) :=
    M.live.induct (fun r x _ => M.interpretation.object x ↔ O.fromObjects r)
      ⟨fun _ x _ link => (object x).symm.trans (hops _ (M.live.hop link)), fun c hc _ _ path => by
        have same := chains c hc
        match c.links, same, path with
        | _ :: _, same, ⟨_, first, _⟩ => exact first.trans (by rw [Option.some.inj same])⟩
  shown ⟨by
    obtain ⟨n, listed, inRange⟩ := inhabited
    obtain ⟨x, rfl⟩ := Graph.exists_copy n inRange
    exact ⟨x, M.mem_nodesOf.1 listed⟩, fun p x y related =>
      ⟨(domain related).2 rfl, by simpa [Ontology.fromObjects, Role.flip] using domain (Graph.Related.flip related)⟩⟩

/-- What a name's entry asks of the nodes that list it. -/
def fits (c : Nat) (concept : Concept) : Bool :=
  match concept with
  | .thing => c = 0
  | .literal => ∀ n ∈ List.range M.G.size, c ∈ M.namesOf n ↔ 0 ∉ M.namesOf n
  | .individual | .anonymous => M.nodesOf c = [(M.element c).node] ∧ 0 ∈ M.namesOf (M.element c).node
  | .values bound => (∀ n ∈ M.nodesOf c, 0 ∉ M.namesOf n) ∧
      bound.all fun most => (M.nodesOf c).length ≤ most ∧ ∀ n ∈ M.nodesOf c, n < M.G.fixed
  | _ => true

theorem means_of_fits (ordered : Ordered O.concepts) {c concept} (entry : O.concepts[c]? = some concept)
    (fit : M.fits c concept) : concept.Means M.interpretation M.element c := by
  have mem x : M.interpretation.mem c x ↔ M.Clause c M.Mem x := M.mem_iff ordered
  cases concept <;> simp only [Clause, entry] at mem <;>
    simp only [fits, decide_eq_true_eq] at fit <;> simp only [Concept.Means, mem, joins_eq]
  case thing => exact fun _ => fit ▸ Iff.rfl
  case literal => exact fun x => fit _ (List.mem_range.2 x.lt_size)
  case individual | anonymous =>
    refine ⟨fit.2, fun x => ?_⟩
    rw [← mem_nodesOf, fit.1, List.mem_singleton]
    have fixed : (M.element c).node < M.G.fixed := Graph.root_fixed _
    exact ⟨fun same => Graph.Copy.ext same (by
      rw [Graph.Copy.path_fixed fixed, Graph.Copy.path_fixed (same ▸ fixed)]), congrArg _⟩
  case values bound =>
    refine ⟨fun x h => fit.1 _ (M.mem_nodesOf.2 h), ?_⟩
    rintro most rfl xs different members
    obtain ⟨few, fixed⟩ := of_decide_eq_true fit.2
    refine Nat.le_trans (length_le_of_subset (l' := (M.nodesOf c).map M.G.root) different fun x h => ?_)
      (by simpa using few)
    have listed := M.mem_nodesOf.2 (members x h)
    exact List.mem_map.2 ⟨_, listed, (Graph.Copy.eq_root (fixed _ listed)).symm⟩
  all_goals first | exact fun _ => Iff.rfl | simp

variable (estimates : M.Estimates)

def disjoint (members : List Expression) :
    Shows ((Part.disjoint members).Holds O M.interpretation M.element) := do
  let entries ← members.zipIdx.mapM fun (e, i) => do return (← estimates.of e).nodes.map (·, i)
  let owner := HashMap.ofList entries.flatten
  let ⟨h⟩ ← everyEntry (P := fun i (e : Expression) => ∀ x, e.Has M.interpretation x → owner[x.node]? = some i)
    members.toArray fun i e => do
      let estimate ← estimates.of e
      let ⟨h⟩ ← ensure (∀ n ∈ estimate.nodes, owner[n]? = some i) "axiom-fails"
      shown fun x has => h _ (estimate.mem_nodes has)
  shown fun x => List.pairwise_iff_getElem.2 fun i j hi hj less both => Nat.ne_of_lt less <|
    Option.some.inj ((h i _ (by simp [hi]) x both.1).symm.trans (h j _ (by simp [hj]) x both.2))

def disjointRoles : (members : List Role) →
    Shows ((Part.disjointRoles members).Holds O M.interpretation M.element)
  | [] => shown fun _ _ => .nil
  | r :: rest => do
    let ⟨others⟩ ← disjointRoles rest
    let (one, _) ← M.role r
    let ⟨h⟩ ← every (P := fun s => ∀ x y, ¬ (M.G.Related O S r x y ∧ M.G.Related O S s x y)) rest fun s => do
      let (other, _) ← M.role s
      let ⟨simple⟩ ← ensure (one.isSimple ∧ other.isSimple) "axiom-fails"
      let ⟨apart⟩ ← ensure (∀ n ∈ List.range M.G.size, ∀ a ∈ M.G.arcs n, ¬ (one.has n a ∧ other.has n a))
        "axiom-fails"
      shown fun x y both => by
        obtain ⟨a, has, joins⟩ := one.has_of_related simple.1 both.1
        obtain ⟨_, has', joins'⟩ := other.has_of_related simple.2 both.2
        cases joins.unique joins'
        exact apart _ (List.mem_range.2 x.lt_size) a joins.mem_arcs ⟨has, has'⟩
    shown fun x y => .cons (fun s hs => M.joins_eq ▸ h s hs x y) (others x y)

def holds (named : M.Individuals) : (part : Part) → (∃ ax, (part, ax) ∈ O.parts ∧ S.keeps ax) →
    Shows (part.Holds O M.interpretation M.element)
  | .cover members, _ => do
    let outside ← estimates.all false members
    let ⟨nowhere⟩ ← ensure (outside.nodes = []) "axiom-fails"
    shown fun x => Classical.byContradiction fun h =>
      List.ne_nil_of_mem (outside.mem_nodes (x := x) (by simpa using h)) nowhere
  | .disjoint members, _ => M.disjoint estimates members
  | .chain links t, chosen => shown <| by
    obtain ⟨_, hp, kept⟩ := chosen
    simp only [Part.Holds, joins_eq]
    exact Graph.related_respects.2 ⟨links, t⟩ (mem_chainsOf hp kept)
  | .disjointRoles members, _ => M.disjointRoles members
  | .rule arity clause, _ => do
    let ⟨h⟩ ← M.rule estimates named clause arity []
    shown fun σ areNamed => h σ (by simp [Extends]) fun v hv => areNamed v (by simpa using hv)

end Indexed

/-- A graph that unravels into a model of the chosen axioms. -/
structure Checked (O : Ontology) (S : Choice) where
  indexed : Indexed O S
  estimates : indexed.Estimates
  model : O.Model S indexed.interpretation indexed.element

def Drawing.model (wf : O.WellFormed) (S : Choice) (D : Drawing) (automata : List (Role × List Transition)) :
    Check (Checked O S) := do
  let M ← Indexed.of O S (← D.check) automata
  let ⟨sorted⟩ ← M.sorted
  let ⟨fit⟩ ← everyEntry O.concepts fun c concept => ensure (M.fits c concept) "ill-formed-model"
  let estimates ← M.estimates wf.ordered
  let named := M.individuals
  let ⟨_, parts⟩ ← sweep (P := fun part => S.keeps part.2 → part.1.Holds O M.interpretation M.element)
    O.parts.toList () fun part hp _ => do
      if kept : S.keeps part.2 then
        let ⟨h⟩ ← M.holds estimates named part.1 ⟨part.2, by simpa using hp, kept⟩
        return ⟨(), fun _ => h⟩
      else return ⟨(), fun h => absurd h kept⟩
  return ⟨M, estimates, sorted, fun c concept entry => M.means_of_fits wf.ordered entry (fit c concept entry),
    fun part hp => parts part (by simpa using hp)⟩

/-- That the node has a copy, and each is an object in `c`. -/
def Checked.member (M : Checked O S) (c : Expression) (node : Nat) (cause : String) :
    Shows (∃ x : M.indexed.G.Copy, x.node = node ∧ M.indexed.interpretation.object x ∧
      c.Has M.indexed.interpretation x) := do
  let inside ← M.estimates.of c
  let ⟨h⟩ ← ensure (node < M.indexed.G.size ∧ 0 ∈ M.indexed.namesOf node ∧ inside.sure node) cause
  shown <| by
    obtain ⟨x, rfl⟩ := Graph.exists_copy node h.1
    exact ⟨x, rfl, h.2.1, inside.of_sure x h.2.2⟩

def Checked.refutes (M : Checked O S) (c d : Expression) (node : Nat) : Shows (¬ O.Entails S c d) := do
  let ⟨member⟩ ← M.member c node "goal-not-refuted"
  let above ← M.estimates.of d
  let ⟨outside⟩ ← ensure (¬ above.may node) "goal-not-refuted"
  shown fun entails =>
    have ⟨x, same, object, has⟩ := member
    outside (same ▸ above.to_may x (entails _ _ _ M.model x object has))

/-- The names of a node in the subject. No other name is above the subject. -/
def Checked.bound (wf : O.WellFormed) (M : Checked O S) (subject node : Nat) :
    Check {most : List Nat // ∀ d ∈ 1 :: O.names, d ∈ most ∨ ¬ O.Entails S ⟨subject, true⟩ ⟨d, true⟩} := do
  let ⟨member⟩ ← M.member ⟨subject, true⟩ node "bad-witness"
  return ⟨M.indexed.namesOf node, fun d named => Classical.or_iff_not_imp_right.2 fun entails => by
    obtain ⟨x, rfl, object, has⟩ := member
    have := (M.indexed.mem_iff wf.ordered).1 ((Classical.not_not.1 entails _ _ _ M.model x object has).2 rfl)
    rcases List.mem_cons.1 named with rfl | named
    · simp [Indexed.Clause, wf.nothing] at this
    · rcases wf.names d named with entry | entry <;> simpa [Indexed.Clause, entry] using this⟩

end Whycert.Dl
