import Whycert.Dl.Roles

/-! Automata that accept every path of edges by which a role can relate two copies. -/

namespace Whycert.Dl
open Std

structure Transition where
  source : Nat
  role : Role
  target : Nat
  deriving DecidableEq, Hashable

variable {O : Ontology} {S : Choice} {G : Graph}

/-- It starts in state 0 and accepts in 1. -/
structure Automaton (live : Live O S G) (r : Role) where
  transitions : List Transition
  leaving : Groups Nat transitions (·.source)
  next : Groups (Nat × Role) transitions fun t => (t.source, t.role)
  start : ⟨0, r, 1⟩ ∈ transitions
  closed : ∀ t ∈ transitions, ∀ c ∈ live.into.get t.role,
    Path (fun r p q => ⟨p, r, q⟩ ∈ transitions) c.links t.source t.target

def run {transitions : List Transition} (next : Groups (Nat × Role) transitions fun t => (t.source, t.role)) :
    List Role → List Nat → List Nat
  | [], states => states
  | r :: links, states => run next links (states.flatMap fun p => (next.get (p, r)).map (·.target)).eraseDups

theorem path_of_run {transitions next q} : ∀ {links states}, q ∈ run (transitions := transitions) next links states →
    ∃ p ∈ states, Path (fun r p q => ⟨p, r, q⟩ ∈ transitions) links p q
  | [], _, h => ⟨q, h, rfl⟩
  | r :: links, _, h => by
    obtain ⟨m, hm, rest⟩ := path_of_run (links := links) h
    simp only [List.mem_eraseDups, List.mem_flatMap, List.mem_map, Groups.mem_get, Prod.mk.injEq] at hm
    obtain ⟨_, hp, t, ⟨ht, rfl, rfl⟩, rfl⟩ := hm
    exact ⟨_, hp, _, ht, rest⟩

/-- Checks the given transitions. A simple role needs none, and gets one for each role within it. -/
def Automaton.of (live : Live O S G) {r} (within : Within O S G r) (given : List Transition) :
    Check (Automaton live r) := do
  let transitions := if within.isSimple then within.roles.toList.map (⟨0, ·, 1⟩) else given
  let next := Groups.of transitions fun t => (t.source, t.role)
  let ⟨start⟩ ← ensure (⟨0, r, 1⟩ ∈ transitions) "bad-automaton"
  let ⟨closed⟩ ← ensure (∀ t ∈ transitions, ∀ c ∈ live.into.get t.role,
    t.target ∈ run next c.links [t.source]) "bad-automaton"
  return {
    transitions, next, start, leaving := .of _ _
    closed := fun t ht c hc => by simpa using path_of_run (closed t ht c hc) }

namespace Automaton
variable {live : Live O S G} {r : Role} (A : Automaton live r)

/-- The pairs of node and state that one hop leads to. -/
def step (place : Nat × Nat) : List (Nat × Nat) :=
  if (A.leaving.get place.2).isEmpty then []
  else (live.hopsFrom.get place.1).flatMap fun hop =>
    (A.next.get (place.2, hop.role)).map (hop.target, ·.target)

theorem mem_step {n m p q s} (hop : ⟨n, s, m⟩ ∈ live.hops) (transition : ⟨p, s, q⟩ ∈ A.transitions) :
    (m, q) ∈ A.step (n, p) := by
  have : A.leaving.get p ≠ [] := List.ne_nil_of_mem (Groups.mem_get.2 ⟨transition, rfl⟩)
  simp only [step, List.isEmpty_iff, this, if_false]
  exact List.mem_flatMap.2 ⟨_, Groups.mem_get.2 ⟨hop, rfl⟩,
    List.mem_map.2 ⟨_, Groups.mem_get.2 ⟨transition, rfl⟩, rfl⟩⟩

/-- Marks that follow each hop follow each pair of the role. -/
theorem follows {marked : Nat → Nat → Prop}
    (hops : ∀ n m p q s, ⟨n, s, m⟩ ∈ live.hops → ⟨p, s, q⟩ ∈ A.transitions → marked n p → marked m q)
    {x y} (related : G.Related O S r x y) : marked x.node 0 → marked y.node 1 := by
  let Q (s : Role) (x y : G.Copy) := ∀ p q, ⟨p, s, q⟩ ∈ A.transitions → marked x.node p → marked y.node q
  have along (links) : ∀ x y p q, Path Q links x y → Path (fun r p q => ⟨p, r, q⟩ ∈ A.transitions) links p q →
      marked x.node p → marked y.node q := by
    induction links with
    | nil => rintro _ _ _ _ rfl rfl; exact id
    | cons s links ih =>
      rintro _ _ _ _ ⟨_, first, rest⟩ ⟨_, transition, states⟩ h
      exact ih _ _ _ _ rest states (first _ _ transition h)
  exact live.induct Q ⟨fun _ _ _ link _ _ => hops _ _ _ _ _ (live.hop link), fun c hc _ _ path _ _ t =>
    along _ _ _ _ _ path (A.closed _ t c (Groups.mem_get.2 ⟨hc, rfl⟩))⟩ related 0 1 A.start

/-- The nodes to which the role may lead from a node that passes `start`. If few do, they are among
`few`; otherwise it is quicker to go through the hops by their roles. -/
def image (start : Nat → Bool) (few : Option (List Nat)) : Check {ends : List Nat //
    ∀ x y, G.Related O S r x y → start x.node → (∀ nodes ∈ few, x.node ∈ nodes) → y.node ∈ ends} := do
  let seeds := match few with
    | some nodes => (nodes.filter start).flatMap fun n => A.step (n, 0)
    | none => (A.leaving.get 0).flatMap fun t =>
      ((live.hopsBy.get t.role).filter (start ·.source)).map (·.target, t.target)
  have seeded {n m q s} (hop : ⟨n, s, m⟩ ∈ live.hops) (transition : ⟨0, s, q⟩ ∈ A.transitions)
      (starts : start n) (among : ∀ nodes ∈ few, n ∈ nodes) : (m, q) ∈ seeds := by
    cases few with
    | some nodes =>
      exact List.mem_flatMap.2 ⟨n, List.mem_filter.2 ⟨among _ rfl, starts⟩, A.mem_step hop transition⟩
    | none =>
      exact List.mem_flatMap.2 ⟨_, Groups.mem_get.2 ⟨transition, rfl⟩,
        List.mem_map.2 ⟨_, List.mem_filter.2 ⟨Groups.mem_get.2 ⟨hop, rfl⟩, starts⟩, rfl⟩⟩
  let reached ← close seeds A.step
  return ⟨(reached.set.toList.filter (·.2 = 1)).map (·.1), fun x y related starts among => by
    have := A.follows (marked := fun n p =>
        (n, p) ∈ reached.set ∨ p = 0 ∧ start n ∧ ∀ nodes ∈ few, n ∈ nodes)
      (fun n m p q s hop transition h => .inl <| h.elim
        (reached.closed _ · _ (A.mem_step hop transition))
        fun ⟨zero, starts, among⟩ => reached.seeded _ (seeded hop (zero ▸ transition) starts among))
      related (.inr ⟨rfl, starts, among⟩)
    exact List.mem_map.2 ⟨(y.node, 1), by simpa using this, rfl⟩⟩

end Automaton
end Whycert.Dl
