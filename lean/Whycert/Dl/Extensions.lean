import Whycert.Dl.Automata
import Whycert.Dl.Counting
import Whycert.Dl.Estimate

/-! The interpretation that a graph unravels into, and an estimate of each concept in it. -/

namespace Whycert.Dl
open Std

/-- A graph with what is known of its roles and names. -/
structure Indexed (O : Ontology) (S : Choice) where
  G : Graph
  live : Live O S G
  /-- By twice the property, plus 1 for its inverse. -/
  roles : Array ((r : Role) × Within O S G r × Thunk (Check (Automaton live r)))
  entries : List (Nat × Nat)
  listed : Groups Nat entries (·.1)
  mem_entries : ∀ c n, (c, n) ∈ entries ↔ n < G.size ∧ c ∈ G.names[n]?.getD []

def Indexed.of (O : Ontology) (S : Choice) (G : Graph) (automata : List (Role × List Transition)) :
    Check (Indexed O S) := do
  let live ← Live.of O S G
  let roles ← (Array.range (2 * O.isData.size)).mapM fun code => do
    let r : Role := ⟨code / 2, code % 2 = 1⟩
    let within ← live.within r
    return ⟨r, within, .mk fun _ => Automaton.of live within ((automata.lookup r).getD [])⟩
  return {
    G, live, roles, listed := .of _ _
    entries := (List.range G.size).flatMap fun n => (G.names[n]?.getD []).map (·, n)
    mem_entries := by simp; grind }

namespace Indexed
variable {O : Ontology} {S : Choice} (M : Indexed O S)

def role (r : Role) : Check (Within O S M.G r × Thunk (Check (Automaton M.live r))) := do
  let ⟨⟨own, known⟩, _⟩ ← need M.roles[2 * r.property + r.inverse.toNat]?
  let ⟨same⟩ ← ensure (own = r) "no-such-item"
  return same ▸ known

def namesOf (n : Nat) : List Nat := M.G.names[n]?.getD []

def nodesOf (c : Nat) : List Nat := (M.listed.get c).map (·.2)

theorem mem_nodesOf {c} {x : M.G.Copy} : x.node ∈ M.nodesOf c ↔ c ∈ M.namesOf x.node := by
  simp [nodesOf, namesOf, M.mem_entries, x.lt_size]

def element (c : Nat) : M.G.Copy := M.G.root ((M.nodesOf c).headD 0)

/-- The elements of concept `c`, given those of the earlier ones. -/
def Clause (c : Nat) (mem : Nat → M.G.Copy → Prop) (x : M.G.Copy) : Prop :=
  match O.concepts[c]? with
  | some .nothing => False
  | some (.and members) => ∀ e ∈ members, (mem e.concept x ↔ e.positive)
  | some (.atLeast n r filler) => ∃ ys : List M.G.Copy, ys.Nodup ∧ n ≤ ys.length ∧
      ∀ y ∈ ys, M.G.Related O S r x y ∧ (mem filler.concept y ↔ filler.positive)
  | some (.hasSelf r) => M.G.Related O S r x x
  | _ => c ∈ M.namesOf x.node

def Mem : Nat → M.G.Copy → Prop := (recursively M.Clause).choose

def interpretation : Interpretation M.G.Copy :=
  ⟨(0 ∈ M.namesOf ·.node), M.Mem, fun p => M.G.Related O S ⟨p, false⟩⟩

theorem joins_eq : Role.Joins M.interpretation = M.G.Related O S := by
  funext ⟨p, inverse⟩ x y
  cases inverse
  · rfl
  · exact propext ⟨Graph.Related.flip (r := ⟨p, false⟩), Graph.Related.flip (r := ⟨p, true⟩)⟩

theorem mem_iff (ordered : Ordered O.concepts) {c x} : M.Mem c x ↔ M.Clause c M.Mem x := by
  have defined : M.Mem c = M.Clause c fun d x => d < c ∧ M.Mem d x :=
    (recursively M.Clause).choose_spec c
  rw [defined]
  unfold Clause
  split <;> try rfl
  next entry => exact forall_congr' fun e => forall_congr' fun h => by simp only [ordered c _ entry e h, true_and]
  next entry => simp only [ordered c _ entry _ (.head _), true_and]

abbrev Estimates := Table ((c : Nat) × Estimate M.G (M.Mem c)) fun c entry => entry.1 = c

variable {M} in
def Estimates.of (table : M.Estimates) (e : Expression) : Check (Estimate M.G (e.Has M.interpretation)) := do
  let ⟨⟨c, estimate⟩, same⟩ ← Table.at table e.concept
  return (estimate.signed e.positive).congr fun _ => by cases (same : c = _); rfl

variable {M} in
/-- The elements that are in all the members if `sign` is true, and in none if it is false. -/
def Estimates.all (table : M.Estimates) (sign : Bool) :
    (members : List Expression) → Check (Estimate M.G fun x => ∀ e ∈ members, (e.Has M.interpretation x ↔ sign))
  | [] => return Estimate.everywhere.congr (by simp)
  | e :: rest => do
    let first ← table.of ⟨e.concept, e.positive == sign⟩
    return (first.and (← table.all sign rest)).congr fun x => by
      rw [List.forall_mem_cons]
      exact and_congr_left fun _ => by simp only [Expression.Has]; grind

def hasSelf (r : Role) : Check (Estimate M.G fun x => M.G.Related O S r x x) := do
  let (within, _) ← M.role r
  let loops := (List.range M.G.size).filter (within.has · .loop)
  return .ofNodes loops (if within.isSimple then some loops else none)
    (fun x h => within.related_of_has (a := .loop) (List.mem_filter.1 h).2 rfl)
    fun x related nodes h => by
      obtain ⟨simple, rfl⟩ : within.isSimple ∧ loops = nodes := by simpa using h
      obtain ⟨a, has, joins⟩ := within.has_of_related simple related
      cases joins.unique (b := .loop) rfl
      exact List.mem_filter.2 ⟨List.mem_range.2 x.lt_size, has⟩

/-- The nodes that may have a successor by `r` in the filler, if the model has the automaton. -/
def sources {P} (r : Role) (filler : Estimate M.G P) : Check (Option {nodes : List Nat //
    ∀ x y, M.G.Related O S r x y → P y → x.node ∈ nodes}) := do
  let .ok back := (← M.role r.flip).2.get | return none
  let few := (filler.support.filter (4 * ·.2 < M.G.size)).map (·.1)
  let ⟨nodes, h⟩ ← back.image filler.may few
  return some ⟨nodes, fun x y related p => h y x related.flip (filler.to_may y p) fun _ among => by
    obtain ⟨support, kept, rfl⟩ := Option.map_eq_some_iff.1 among
    exact filler.supported y p _ (Option.filter_eq_some_iff.1 kept).1⟩

def atLeast {P} (k : Nat) (r : Role) (filler : Estimate M.G P) : Check (Estimate M.G fun x =>
    ∃ ys : List M.G.Copy, ys.Nodup ∧ k ≤ ys.length ∧ ∀ y ∈ ys, M.G.Related O S r x y ∧ P y) := do
  let ⟨positive⟩ ← ensure (0 < k) "ill-formed-theory"
  let (within, _) ← M.role r
  let sources ← M.sources r filler
  let ok (test : Nat → Bool) (n : Nat) (a : Arc) := test (Graph.far n a) && within.has n a
  let candidates : List Nat := match sources with
    | some nodes => nodes.1
    | none => distinct <| filler.nodes.flatMap fun (m : Nat) =>
      ((M.live.hopsFrom.get m).filter (·.role.flip ∈ within.roles)).map (·.target)
  let tooFew (n : Nat) := 1 < k && within.isSimple && M.G.fewerThan k n (ok filler.may n)
  return .ofNodes (candidates.filter fun n => k ≤ M.G.fewest n (ok filler.sure n))
    (sources.map (·.1.filter (!tooFew ·)))
    (fun x h => by
      obtain ⟨ys, different, enough, joined⟩ := Graph.at_least x (ok filler.sure x.node)
      refine ⟨ys, different, Nat.le_trans (of_decide_eq_true (List.mem_filter.1 h).2) enough, fun y hy => ?_⟩
      obtain ⟨a, good, joins⟩ := joined y hy
      obtain ⟨sure, has⟩ := Bool.and_eq_true_iff.1 good
      exact ⟨within.related_of_has has joins, filler.of_sure y (joins.far ▸ sure)⟩)
    fun x ⟨ys, different, enough, fit⟩ _ h => by
      obtain ⟨nodes, _, rfl⟩ := Option.map_eq_some_iff.1 h
      obtain ⟨y, hy⟩ := List.exists_mem_of_length_pos (Nat.lt_of_lt_of_le positive enough)
      refine List.mem_filter.2 ⟨nodes.2 x y (fit y hy).1 (fit y hy).2, ?_⟩
      simp only [tooFew, Bool.not_eq_true', Bool.eq_false_iff, ne_eq, Bool.and_eq_true]
      refine fun ⟨⟨_, simple⟩, few⟩ => Nat.not_lt.2 enough (Graph.at_most few different fun y hy => ?_)
      obtain ⟨a, has, joins⟩ := within.has_of_related simple (fit y hy).1
      exact ⟨a, Bool.and_eq_true_iff.2 ⟨joins.far ▸ filler.to_may y (fit y hy).2, has⟩, joins⟩

def estimate (before : M.Estimates) (c : Nat) : Check (Estimate M.G (M.Clause c M.Mem)) :=
  match entry : O.concepts[c]? with
  | none => reject "no-such-item"
  | some .nothing => return .ofNodes [] (some []) (by simp) (by simp [Clause, entry])
  | some (.and members) => do
    return (← before.all true members).congr (by simp [Clause, entry, Expression.Has, interpretation])
  | some (.atLeast k r filler) => do
    return (← M.atLeast k r (← before.of filler)).congr fun _ => by simp only [Clause, entry]; rfl
  | some (.hasSelf r) => do return (← M.hasSelf r).congr (by simp [Clause, entry])
  | some .thing | some .literal | some .class | some .individual | some .anonymous | some .standIn
  | some (.values _) =>
    let nodes := M.nodesOf c
    return .ofNodes nodes (some nodes) (by simp [Clause, entry, nodes, mem_nodesOf])
      (by simp [Clause, entry, nodes, mem_nodesOf])

def estimates (ordered : Ordered O.concepts) : Check M.Estimates := do
  let ⟨table, _⟩ ← tabulate O.concepts.size fun c _ (before : M.Estimates) => do
    return ⟨⟨c, (← M.estimate before c).congr fun _ => (M.mem_iff ordered).symm⟩, rfl⟩
  return table

end Indexed
end Whycert.Dl
