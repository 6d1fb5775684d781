import Whycert.Dl.Graph

/-! Roles in an unravelling: the least relations that hold the edges and make the chains true. -/

namespace Whycert.Dl
open Std

/-- `links ⊑ role` -/
structure Chain where
  links : List Role
  role : Role

def Chain.flip (c : Chain) : Chain := ⟨(c.links.map .flip).reverse, c.role.flip⟩

/-- The chosen chains, each also from its other end. -/
def chainsOf (O : Ontology) (S : Choice) : List Chain :=
  O.parts.toList.flatMap fun
    | (.chain links role, ax) => if S.keeps ax then [⟨links, role⟩, .flip ⟨links, role⟩] else []
    | _ => []

theorem mem_chainsOf {O : Ontology} {S : Choice} {links role ax} (h : (.chain links role, ax) ∈ O.parts)
    (kept : S.keeps ax) : ⟨links, role⟩ ∈ chainsOf O S :=
  List.mem_flatMap.2 ⟨_, Array.mem_toList_iff.2 h, by simp [kept]⟩

theorem flip_mem_chainsOf {O S c} (h : c ∈ chainsOf O S) : c.flip ∈ chainsOf O S := by
  have twice (c : Chain) : c.flip.flip = c := by simp [Chain.flip, Function.comp_def]
  obtain ⟨⟨part, ax⟩, hp, h⟩ := List.mem_flatMap.1 h
  refine List.mem_flatMap.2 ⟨_, hp, ?_⟩
  cases part <;> simp at h ⊢
  rcases h with ⟨kept, rfl | rfl⟩ <;> simp [kept, twice]

section Paths
variable {R α : Type} {J J' : R → α → α → Prop}

theorem Path.mono (within : ∀ r x y, J r x y → J' r x y) :
    ∀ {links x y}, Path J links x y → Path J' links x y
  | [], _, _, same => same
  | _ :: _, _, _, ⟨y, first, rest⟩ => ⟨y, within _ _ _ first, rest.mono within⟩

theorem Path.snoc {r y z} (last : J r y z) : ∀ {links x}, Path J links x y → Path J (links ++ [r]) x z
  | [], _, same => ⟨z, (same : _ = y) ▸ last, rfl⟩
  | _ :: _, _, ⟨m, first, rest⟩ => ⟨m, first, rest.snoc last⟩

theorem Path.reverse {f : R → R} :
    ∀ {links x y}, Path (fun r x y => J (f r) y x) links x y → Path J (links.map f).reverse y x
  | [], _, _, same => Eq.symm same
  | _ :: _, _, _, ⟨_, first, rest⟩ => by simpa using Path.snoc first (Path.reverse rest)

theorem Path.all {P : R → Prop} (each : ∀ r x y, J r x y → P r) :
    ∀ {links x y}, Path J links x y → ∀ r ∈ links, P r
  | [], _, _, _ => by simp
  | _ :: _, _, _, ⟨_, first, rest⟩ => List.forall_mem_cons.2 ⟨each _ _ _ first, rest.all each⟩

end Paths

/-- A step of the graph by one role. -/
structure Hop where
  source : Nat
  role : Role
  target : Nat

namespace Graph
variable (G : Graph)

def Respects (chains : List Chain) (Q : Role → G.Copy → G.Copy → Prop) : Prop :=
  (∀ r x y, G.Link r x y → Q r x y) ∧ ∀ c ∈ chains, ∀ x y, Path Q c.links x y → Q c.role x y

def Related (O : Ontology) (S : Choice) (r : Role) (x y : G.Copy) : Prop :=
  ∀ Q, G.Respects (chainsOf O S) Q → Q r x y

def hops : List Hop :=
  (List.range G.size).flatMap fun n => (G.arcs n).flatMap fun a => (G.rolesOf n a).map (⟨n, ·, far n a⟩)

variable {G} {O : Ontology} {S : Choice}

theorem Link.hop {r} {x y : G.Copy} : G.Link r x y → ⟨x.node, r, y.node⟩ ∈ G.hops
  | ⟨a, joins, h⟩ => List.mem_flatMap.2 ⟨_, List.mem_range.2 x.lt_size,
    List.mem_flatMap.2 ⟨a, joins.mem_arcs, List.mem_map.2 ⟨r, h, by rw [joins.far]⟩⟩⟩

theorem related_respects : G.Respects (chainsOf O S) (G.Related O S) :=
  ⟨fun _ _ _ link _ h => h.1 _ _ _ link,
    fun c hc _ _ path Q h => h.2 c hc _ _ (path.mono fun _ _ _ related => related Q h)⟩

theorem Related.flip {r x y} (related : G.Related O S r x y) : G.Related O S r.flip y x :=
  related (fun r x y => G.Related O S r.flip y x)
    ⟨fun _ _ _ link => related_respects.1 _ _ _ link.flip,
      fun _ hc _ _ path => related_respects.2 _ (flip_mem_chainsOf hc) _ _ path.reverse⟩

end Graph

/-- The chains of live roles. No other chain relates anything. -/
structure Live (O : Ontology) (S : Choice) (G : Graph) where
  hops : List Hop
  hop : ∀ {r x y}, G.Link r x y → ⟨x.node, r, y.node⟩ ∈ hops
  hopsFrom : Groups Nat hops (·.source)
  hopsBy : Groups Role hops (·.role)
  chains : List Chain
  into : Groups Role chains (·.role)
  chosen : ∀ c ∈ chains, c ∈ chainsOf O S
  induct : ∀ Q, G.Respects chains Q → ∀ {r x y}, G.Related O S r x y → Q r x y

/-- A guess at the live roles. -/
def guessLive (chains : List Chain) (hops : List Hop) : HashSet Role := Id.run do
  let mut live := HashSet.ofList (hops.map (·.role))
  for _ in chains do
    let before := live.size
    for chain in chains do
      if chain.links.all live.contains then live := live.insert chain.role
    if live.size = before then break
  return live

def Live.of (O : Ontology) (S : Choice) (G : Graph) : Check (Live O S G) := do
  let hops := G.hops
  let all := chainsOf O S
  let live := guessLive all hops
  let chains := all.filter fun c => ∀ r ∈ c.links, r ∈ live
  let ⟨closed⟩ ← ensure ((∀ hop ∈ hops, hop.role ∈ live) ∧ ∀ c ∈ chains, c.role ∈ live) "ill-formed-model"
  return {
    hops, chains, hopsFrom := .of _ _, hopsBy := .of _ _, into := .of _ _
    hop := Graph.Link.hop
    chosen := fun _ h => (List.mem_filter.1 h).1
    induct := fun Q respects _ _ _ related => And.right <| related (fun r x y => r ∈ live ∧ Q r x y)
      ⟨fun _ _ _ link => ⟨closed.1 _ link.hop, respects.1 _ _ _ link⟩, fun c hc _ _ path =>
        have hc : c ∈ chains := List.mem_filter.2 ⟨hc, decide_eq_true (path.all fun _ _ _ h => h.1)⟩
        ⟨closed.2 c hc, respects.2 c hc _ _ (path.mono fun _ _ _ h => h.2)⟩⟩ }

variable {O : Ontology} {S : Choice} {G : Graph}

/-- The roles within `r`. If no longer chain lies within it, its pairs are single edges. -/
structure Within (O : Ontology) (S : Choice) (G : Graph) (r : Role) where
  roles : HashSet Role
  isSimple : Bool
  related : ∀ s ∈ roles, ∀ x y, G.Related O S s x y → G.Related O S r x y
  simple : isSimple → ∀ x y, G.Related O S r x y → ∃ s ∈ roles, G.Link s x y

def Live.within (live : Live O S G) (r : Role) : Check (Within O S G r) := do
  let below ← close [r] fun t => (live.into.get t).flatMap fun c => if c.links.length = 1 then c.links else []
  return {
    roles := below.set
    isSimple := ∀ t ∈ below.set.toList, ∀ c ∈ live.into.get t, c.links.length = 1
    related := below.least _ (by simp) fun t ih s next x y related => by
      obtain ⟨⟨links, _⟩, into, h⟩ := List.mem_flatMap.1 next
      obtain ⟨hc, rfl⟩ := Groups.mem_get.1 into
      split at h
      next one =>
        obtain ⟨_, rfl⟩ := List.length_eq_one_iff.1 one
        cases List.mem_singleton.1 h
        exact ih x y (Graph.related_respects.2 _ (live.chosen _ hc) x y ⟨y, related, rfl⟩)
      next => contradiction
    simple := fun simple x y related => by
      refine live.induct (fun t x y => t ∈ below.set → ∃ s ∈ below.set, G.Link s x y)
        ⟨fun s _ _ link h => ⟨s, h, link⟩, fun ⟨links, t⟩ hc x y path h => ?_⟩ related
        (below.seeded r (.head _))
      have hc : _ ∈ live.into.get t := Groups.mem_get.2 ⟨hc, rfl⟩
      obtain ⟨s, rfl⟩ := List.length_eq_one_iff.1 (of_decide_eq_true simple t (by simpa using h) _ hc)
      obtain ⟨_, first, rfl⟩ := path
      exact first (below.closed t h s (List.mem_flatMap.2 ⟨_, hc, by simp⟩)) }

namespace Within
variable {r : Role} (within : Within O S G r) {x y : G.Copy}

/-- Whether the arc that leaves node `n` is within the role. -/
def has (n : Nat) (a : Arc) : Bool := (G.rolesOf n a).any (· ∈ within.roles)

theorem related_of_has {a} (has : within.has x.node a) (joins : G.Joins x y a) : G.Related O S r x y :=
  have ⟨s, role, inside⟩ := List.any_eq_true.1 has
  within.related s (of_decide_eq_true inside) x y (Graph.related_respects.1 _ _ _ ⟨a, joins, role⟩)

theorem has_of_related (simple : within.isSimple) (related : G.Related O S r x y) :
    ∃ a, within.has x.node a ∧ G.Joins x y a :=
  have ⟨s, inside, a, joins, role⟩ := within.simple simple x y related
  ⟨a, List.any_eq_true.2 ⟨s, role, decide_eq_true inside⟩, joins⟩

end Within
end Whycert.Dl
