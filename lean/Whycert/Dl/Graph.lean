import Whycert.Dl.Tables

/-! A finite graph, and its unravelling into copies of its nodes. -/

namespace Whycert.Dl

structure Edge where
  id : Nat
  source : Nat
  target : Nat
  roles : List Role
  deriving DecidableEq

/-- The nodes below `fixed` are one element each, and the others are templates. -/
structure Drawing where
  size : Nat
  fixed : Nat
  names : Array (List Nat)
  edges : List Edge
  /-- For each node, the roles that join each of its copies to itself. -/
  loops : Array (List Role)

/-- A drawing in which each node has a copy, and no two edges join the same two copies. -/
structure Graph extends Drawing where
  leaving : Groups Nat edges (·.source)
  entering : Groups Nat edges (·.target)
  different : edges.Nodup
  sizes : 0 < fixed ∧ fixed ≤ size
  inRange : ∀ e ∈ edges, e.source < size ∧ e.target < size
  entered : ∀ n < size, fixed ≤ n → ∃ e ∈ edges, e.target = n ∧ e.source < n
  single : ∀ e ∈ edges, e.target < fixed → ∀ e' ∈ edges,
    (e'.source = e.source → e'.target = e.target → e' = e) ∧
      ¬ (e'.source = e.target ∧ e'.target = e.source)

def Drawing.check (D : Drawing) : Check Graph := do
  let cause := "ill-formed-model"
  let entering := Groups.of D.edges (·.target)
  let between := Groups.of D.edges fun e => (e.source, e.target)
  let ⟨ids⟩ ← ensure (D.edges.map (·.id) = List.range D.edges.length) cause
  let ⟨sizes⟩ ← ensure (0 < D.fixed ∧ D.fixed ≤ D.size) cause
  let ⟨inRange⟩ ← ensure (∀ e ∈ D.edges, e.source < D.size ∧ e.target < D.size) cause
  let ⟨entered⟩ ← ensure (∀ n ∈ List.range D.size, D.fixed ≤ n → ∃ e ∈ entering.get n, e.source < n) cause
  let ⟨single⟩ ← ensure (∀ e ∈ D.edges, e.target < D.fixed →
    between.get (e.source, e.target) = [e] ∧ between.get (e.target, e.source) = []) cause
  return { D with
    leaving := .of _ _, entering, sizes, inRange
    different := (List.pairwise_map.1 (ids ▸ List.nodup_range)).imp fun h same => h (congrArg _ same)
    entered := by simpa [and_assoc] using entered
    single := fun e h fixed e' h' => by
      have same := @Groups.mem_get _ _ _ _ _ _ _ between (e.source, e.target) e'
      have back := @Groups.mem_get _ _ _ _ _ _ _ between (e.target, e.source) e'
      simp only [single e h fixed, h', Prod.mk.injEq] at same back
      clear single entered inRange
      grind }

/-- A way to leave a node. -/
inductive Arc
  | loop | out (e : Edge) | into (e : Edge)

namespace Graph
variable (G : Graph)

/-- A copy of a template is named by the edges that lead to it from a fixed node, the last first. -/
inductive IsCopy : Nat → List Edge → Prop
  | root {n} : n < G.fixed → IsCopy n []
  | child {e path} : e ∈ G.edges → G.fixed ≤ e.target → IsCopy e.source path → IsCopy e.target (e :: path)

@[ext] structure Copy where
  node : Nat
  path : List Edge
  valid : G.IsCopy node path
  deriving DecidableEq

/-- The copy of a fixed node. -/
def root (n : Nat) : G.Copy := if h : n < G.fixed then ⟨n, [], .root h⟩ else ⟨0, [], .root G.sizes.1⟩

def Across (e : Edge) (x y : G.Copy) : Prop :=
  e ∈ G.edges ∧ x.node = e.source ∧ y.node = e.target ∧
    y.path = if e.target < G.fixed then [] else e :: x.path

def Joins (x y : G.Copy) : Arc → Prop
  | .loop => x = y
  | .out e => G.Across e x y
  | .into e => G.Across e y x

def rolesOf (n : Nat) : Arc → List Role
  | .loop => let roles := G.loops[n]?.getD []; roles ++ roles.map .flip
  | .out e => e.roles
  | .into e => e.roles.map .flip

def far (n : Nat) : Arc → Nat
  | .loop => n
  | .out e => e.target
  | .into e => e.source

/-- The pairs that single edges give to the role. -/
def Link (r : Role) (x y : G.Copy) : Prop := ∃ a, G.Joins x y a ∧ r ∈ G.rolesOf x.node a

def onward (n : Nat) : List Arc := .loop :: (G.leaving.get n).map .out

def arcs (n : Nat) : List Arc := G.onward n ++ (G.entering.get n).map .into

variable {G} {x y : G.Copy}

theorem Copy.lt_size (x : G.Copy) : x.node < G.size := by
  obtain ⟨n, path, valid⟩ := x
  cases valid with
  | root h => exact Nat.lt_of_lt_of_le h G.sizes.2
  | child h => exact (G.inRange _ h).2

theorem Copy.path_fixed (fixed : x.node < G.fixed) : x.path = [] := by
  obtain ⟨n, path, valid⟩ := x
  cases valid with
  | root => rfl
  | child _ h => exact absurd fixed (Nat.not_lt.2 h)

theorem Copy.eq_root (fixed : x.node < G.fixed) : x = G.root x.node := by
  simp [root, fixed, Copy.ext_iff, path_fixed fixed]

theorem root_fixed (n) : (G.root n).node < G.fixed := by
  have := G.sizes.1
  unfold root; split <;> assumption

theorem Copy.parent (template : G.fixed ≤ x.node) : ∃ e p, G.Across e p x ∧ x.path = e :: p.path := by
  obtain ⟨n, path, valid⟩ := x
  cases valid with
  | root h => exact absurd h (Nat.not_lt.2 template)
  | child h lower valid => exact ⟨_, ⟨_, _, valid⟩, ⟨h, rfl, rfl, by simp [Nat.not_lt.2 lower]⟩, rfl⟩

theorem Copy.across {e} (h : e ∈ G.edges) (source : x.node = e.source) : ∃ y, G.Across e x y := by
  by_cases fixed : e.target < G.fixed
  · exact ⟨⟨_, [], .root fixed⟩, h, source, rfl, by simp [fixed]⟩
  · exact ⟨⟨_, _, .child h (Nat.not_lt.1 fixed) (source ▸ x.valid)⟩, h, source, rfl, by simp [fixed]⟩

theorem exists_copy (n : Nat) (h : n < G.size) : ∃ x : G.Copy, x.node = n := by
  induction n using Nat.strongRecOn with | _ n ih
  by_cases fixed : n < G.fixed
  · exact ⟨⟨n, [], .root fixed⟩, rfl⟩
  · obtain ⟨e, he, target, lower⟩ := G.entered n h (Nat.not_lt.1 fixed)
    obtain ⟨x, source⟩ := ih _ lower (by omega)
    obtain ⟨y, across⟩ := x.across he source
    exact ⟨y, across.2.2.1.trans target⟩

theorem Joins.far {a} (joins : G.Joins x y a) : far x.node a = y.node := by
  cases a <;> simp_all [Joins, Across, Graph.far]

theorem Joins.mem_arcs {a} (joins : G.Joins x y a) : a ∈ G.arcs x.node := by
  cases a <;> simp_all [Joins, Across, arcs, onward]

/-- Between fixed nodes, each arc of the graph is one of the unravelling. -/
theorem joins_of_fixed {a} (hx : x.node < G.fixed) (hy : y.node < G.fixed) (arc : a ∈ G.arcs x.node)
    (ends : far x.node a = y.node) : G.Joins x y a := by
  have := Copy.path_fixed hx
  have := Copy.path_fixed hy
  cases a <;> simp_all [Joins, Across, arcs, onward, far, Copy.ext_iff]

theorem Link.flip {r} : G.Link r x y → G.Link r.flip y x
  | ⟨.loop, same, h⟩ => ⟨.loop, Eq.symm same, by
      cases (same : x = y)
      simp only [rolesOf, List.mem_append, List.mem_map] at h ⊢
      rcases h with h | ⟨s, h, rfl⟩
      · exact .inr ⟨r, h, rfl⟩
      · exact .inl (by simpa using h)⟩
  | ⟨.out e, across, h⟩ => ⟨.into e, across, List.mem_map_of_mem h⟩
  | ⟨.into e, across, h⟩ => ⟨.out e, across, by
      obtain ⟨s, member, rfl⟩ := List.mem_map.1 h
      simpa [rolesOf] using member⟩

theorem Across.asymmetric {e e'} (there : G.Across e x y) (back : G.Across e' y x) : False := by
  obtain ⟨h, _, _, longer⟩ := there
  obtain ⟨h', _, _, longer'⟩ := back
  have one := fun fixed => (G.single e h fixed e' h').2 (by omega)
  have other := fun fixed => (G.single e' h' fixed e h).2 (by omega)
  rw [if_neg one] at longer
  rw [if_neg other, longer] at longer'
  have := congrArg List.length longer'
  simp at this; omega

theorem Across.unique {e e'} (one : G.Across e x y) (other : G.Across e' x y) : e = e' := by
  obtain ⟨h, _, _, path⟩ := one
  obtain ⟨h', _, _, path'⟩ := other
  by_cases fixed : e.target < G.fixed
  · exact ((G.single e h fixed e' h').1 (by omega) (by omega)).symm
  · rw [if_neg fixed] at path
    rw [if_neg (by omega), path] at path'
    exact (List.cons.inj path').1

/-- No two arcs join the same two copies. -/
theorem Joins.unique : ∀ {a b}, G.Joins x y a → G.Joins x y b → a = b
  | .loop, .loop, _, _ => rfl
  | .out _, .out _, h, h' => congrArg _ (Across.unique h h')
  | .into _, .into _, h, h' => congrArg _ (Across.unique h h')
  | .out _, .into _, h, h' | .into _, .out _, h, h' => (Across.asymmetric h h').elim
  | .loop, .out _, same, h | .loop, .into _, same, h | .out _, .loop, h, same | .into _, .loop, h, same => by
    cases (same : x = y); exact (Across.asymmetric h h).elim

end Graph
end Whycert.Dl
