import Whycert.Dl.Tables

/-! The laws of DL. Each gives a clause, with the proof that it is true in every model. -/

namespace Whycert.Dl

/-- A term of a step. -/
inductive Point
  | nominal (concept : Nat) | var (v : Nat) | witness (of : Point) (concept index : Nat)
  deriving DecidableEq, Hashable, Ord, Inhabited

abbrev Clause := List (Literal Point)

/-- A model, with a choice of `n` different successors for each element of each `atLeast n`. -/
structure World (O : Ontology) (S : Choice) where
  Δ : Type
  I : Interpretation Δ
  element : Nat → Δ
  model : O.Model S I element
  witness : Nat → Δ → Nat → Δ
  chosen : ∀ c n r filler, O.concepts[c]? = some (.atLeast n r filler) → ∀ x, I.mem c x → ∀ i < n,
    r.Joins I x (witness c x i) ∧ filler.Has I (witness c x i) ∧
      ∀ j < n, witness c x i = witness c x j → i = j

variable {O : Ontology} {S : Choice}

theorem exists_witnesses {Δ I element} (model : O.Model (Δ := Δ) S I element) (c : Nat) (x : Δ) :
    ∃ witness : Nat → Δ, ∀ n r filler, O.concepts[c]? = some (.atLeast n r filler) → I.mem c x →
      ∀ i < n, r.Joins I x (witness i) ∧ filler.Has I (witness i) ∧
        ∀ j < n, witness i = witness j → i = j := by
  by_cases h : ∃ n r filler, O.concepts[c]? = some (.atLeast n r filler) ∧ I.mem c x
  · obtain ⟨n, r, filler, entry, member⟩ := h
    obtain ⟨ys, different, enough, fit⟩ := (model.concepts _ _ entry x).1 member
    refine ⟨fun i => ys[i]?.getD x, fun _ _ _ entry' _ i hi => ?_⟩
    cases entry.symm.trans entry'
    have hi : i < ys.length := by omega
    simp only [List.getElem?_eq_getElem hi, Option.getD_some]
    refine ⟨(fit _ (List.getElem_mem hi)).1, (fit _ (List.getElem_mem hi)).2, fun j hj same => ?_⟩
    have hj : j < ys.length := by omega
    exact (List.getElem?_inj hi different).1 (by simp [hi, hj, same])
  · exact ⟨fun _ => x, fun n r filler entry member => (h ⟨n, r, filler, entry, member⟩).elim⟩

noncomputable def World.of {Δ I element} (model : O.Model (Δ := Δ) S I element) : World O S where
  Δ; I; element; model
  witness c x := (exists_witnesses model c x).choose
  chosen c n r filler entry x := (exists_witnesses model c x).choose_spec n r filler entry

def World.eval (w : World O S) (σ : Nat → w.Δ) : Point → w.Δ
  | .nominal c => w.element c
  | .var v => σ v
  | .witness of c i => w.witness c (w.eval σ of) i

/-- A clause that is true in every model, whatever its variables stand for. -/
abbrev Valid (O S) := {clause : Clause // ∀ (w : World O S) σ, Satisfied w.I (w.eval σ) clause}

def Atom.map {T U} (f : T → U) : Atom T → Atom U
  | .mem c t => .mem c (f t)
  | .edge r s t => .edge r (f s) (f t)
  | .same s t => .same (f s) (f t)

def Expression.at (e : Expression) (x : Point) (holds := true) : Literal Point :=
  (.mem e.concept x, e.positive == holds)

section Satisfaction
variable {Δ T U : Type} {I : Interpretation Δ} {eval : U → Δ}

@[simp] theorem Atom.holds_map {f : T → U} {atom : Atom T} :
    (atom.map f).Holds I eval ↔ atom.Holds I (fun t => eval (f t)) := by cases atom <;> rfl

@[simp] theorem satisfied_nil : ¬ Satisfied I eval [] := by simp [Satisfied]

@[simp] theorem satisfied_cons {l rest} :
    Satisfied I eval (l :: rest) ↔ (l.1.Holds I eval ↔ l.2) ∨ Satisfied I eval rest := by
  simp only [Satisfied, List.mem_cons, exists_eq_or_imp]

@[simp] theorem satisfied_append {a b} :
    Satisfied I eval (a ++ b) ↔ Satisfied I eval a ∨ Satisfied I eval b := by
  simp only [Satisfied, List.mem_append, or_and_right, exists_or]

@[simp] theorem satisfied_map {f : T → Literal U} {l : List T} :
    Satisfied I eval (l.map f) ↔ ∃ a ∈ l, ((f a).1.Holds I eval ↔ (f a).2) := by
  simp only [Satisfied, List.mem_map]; grind

@[simp] theorem Expression.holds_at {eval : Point → Δ} {e : Expression} {x holds} :
    ((e.at x holds).1.Holds I eval ↔ (e.at x holds).2) ↔ (e.Has I (eval x) ↔ holds) := by
  simp only [Expression.at, Atom.Holds, Expression.Has]; grind

/-- That two of the points are the same. -/
def someSame : List Point → Clause
  | [] => []
  | x :: rest => rest.map (fun y => (.same x y, true)) ++ someSame rest

@[simp] theorem satisfied_someSame {eval : Point → Δ} {points} :
    Satisfied I eval (someSame points) ↔ ¬ (points.map eval).Nodup := by
  induction points with
  | nil => simp [someSame]
  | cons x rest ih => simp [someSame, ih, Atom.Holds]; grind

end Satisfaction

def Point.substitute (points : Array Point) : Point → Point
  | .nominal c => .nominal c
  | .var v => points[v]?.getD (.var v)
  | .witness of c i => .witness (of.substitute points) c i

theorem World.eval_substitute (w : World O S) {σ points} (t : Point) :
    w.eval σ (t.substitute points) = w.eval (fun v => w.eval σ (points[v]?.getD (.var v))) t := by
  induction t <;> simp_all [Point.substitute, World.eval]

/-- That the links lead along the points only if `t` leads from `start` to the last. -/
def along (t : Role) (start : Point) : (links : List Role) → (x : Point) → List Point →
    Check {clause : Clause // ∀ (w : World O S) σ,
      (∀ z, Path (Role.Joins w.I) links (w.eval σ x) z → t.Joins w.I (w.eval σ start) z) →
      Satisfied w.I (w.eval σ) clause}
  | [], x, [] => return ⟨[(.edge t start x, true)], by simp [Path, Atom.Holds]⟩
  | r :: links, x, y :: rest => do
    let ⟨clause, ih⟩ ← along t start links y rest
    return ⟨(.edge r x y, false) :: clause, fun w σ h => by
      by_cases edge : r.Joins w.I (w.eval σ x) (w.eval σ y)
      · simp [ih w σ fun z path => h z ⟨_, edge, path⟩]
      · simp [Atom.Holds, edge]⟩
  | _, _, _ => reject "wrong-length"

def partAt (O : Ontology) (S : Choice) (p : Nat) :
    Check {part : Part // ∀ w : World O S, part.Holds O w.I w.element} := do
  let ⟨part, h⟩ ← need O.parts[p]?
  let ⟨kept⟩ ← ensure (S.keeps part.2) "wrong-part"
  return ⟨part.1, fun w => w.model.parts part (Array.mem_of_getElem? h) kept⟩

def Point.isIndividual (O : Ontology) : Point → Bool
  | .nominal a => O.concepts[a]? = some .individual
  | _ => false

def Term.point (points : List Point) : Term → Point
  | .nominal c => .nominal c
  | .var v => points[v]?.getD (.var v)

def partLaw (p : Nat) (points : List Point) : Check (Valid O S) := do
  match ← partAt O S p, points with
  | ⟨.cover members, h⟩, [x] => return ⟨members.map (·.at x), fun w σ => by simpa using h w _⟩
  | ⟨.chain links t, h⟩, x :: rest =>
    let ⟨clause, valid⟩ ← along (O := O) (S := S) t x links x rest
    return ⟨clause, fun w σ => valid w σ (h w _)⟩
  | ⟨.rule arity clause, h⟩, points =>
    let ⟨named⟩ ← ensure (points.length = arity ∧ ∀ x ∈ points, x.isIndividual O) "wrong-part"
    return ⟨clause.map fun l => (l.1.map (·.point points), l.2), fun w σ => by
      have same : (fun t : Term => w.eval σ (t.point points)) =
          Term.eval w.element fun v => w.eval σ (points[v]?.getD (.var v)) := by
        funext t; cases t <;> rfl
      simp only [satisfied_map, Atom.holds_map, same]
      refine h w _ fun v hv => ?_
      have hv : v < points.length := named.1 ▸ hv
      have := named.2 _ (List.getElem_mem hv)
      simp only [List.getElem?_eq_getElem hv, Option.getD_some]
      generalize points[v] = x at this
      cases x <;> simp [Point.isIndividual] at this
      exact ⟨_, this, rfl⟩⟩
  | _, _ => reject "wrong-part"

def twoOf {α} (members : List α) (i j : Nat) : Check {pair : α × α //
    ∀ P : α → Prop, members.Pairwise (fun a b => ¬ (P a ∧ P b)) → ¬ P pair.1 ∨ ¬ P pair.2} := do
  let ⟨a, ha⟩ ← need members[i]?
  let ⟨b, hb⟩ ← need members[j]?
  let ⟨different⟩ ← ensure (i ≠ j) "wrong-part"
  return ⟨(a, b), fun P h => by
    obtain ⟨hi, rfl⟩ := List.getElem?_eq_some_iff.1 ha
    obtain ⟨hj, rfl⟩ := List.getElem?_eq_some_iff.1 hb
    have := List.pairwise_iff_getElem.1 h i j hi hj
    have := List.pairwise_iff_getElem.1 h j i hj hi
    clear h; grind⟩

def apartLaw (p i j : Nat) (points : List Point) : Check (Valid O S) := do
  match ← partAt O S p, points with
  | ⟨.disjoint members, h⟩, [x] =>
    let ⟨(a, b), two⟩ ← twoOf members i j
    return ⟨[a.at x false, b.at x false], fun w σ => by simpa using two _ (h w (w.eval σ x))⟩
  | ⟨.disjointRoles members, h⟩, [x, y] =>
    let ⟨(r, s), two⟩ ← twoOf members i j
    return ⟨[(.edge r x y, false), (.edge s x y, false)], fun w σ => by
      simpa [Atom.Holds] using two _ (h w (w.eval σ x) (w.eval σ y))⟩
  | _, _ => reject "wrong-part"

inductive Law
  | part (p : Nat) | apart (p i j : Nat) | step (s : Nat) | andIntro (c : Nat) | andElim (c i : Nat)
  | atLeastIntro (c : Nat) | witnessEdge | witnessFiller | witnessesDiffer | domain (r : Role)
  | pigeonhole (c : Nat) | replace (l : Literal Point)

/-- The most points of which a clause may say that two are the same. -/
def maxCounted := 1024

def Law.instance (before : Array (Valid O S)) (law : Law) (points : List Point) : Check (Valid O S) :=
  let wrong : Check (Valid O S) := reject "wrong-concept"
  match law, points with
  | .part p, _ => partLaw p points
  | .apart p i j, _ => apartLaw p i j points
  | .step s, _ => do
    let ⟨⟨clause, valid⟩, _⟩ ← need before[s]? "not-earlier"
    let points := points.toArray
    return ⟨clause.map fun l => (l.1.map (·.substitute points), l.2), fun w σ => by
      simp only [satisfied_map, Atom.holds_map, w.eval_substitute]
      exact valid w _⟩
  | .andIntro c, [x] => do
    let ⟨.and members, entry⟩ ← need O.concepts[c]? | wrong
    return ⟨(.mem c x, true) :: members.map (·.at x false), fun w σ => by
      have := w.model.concepts _ _ entry (w.eval σ x)
      simp only [satisfied_cons, satisfied_map, Expression.holds_at]
      simp only [Atom.Holds]; grind⟩
  | .andElim c i, [x] => do
    let ⟨.and members, entry⟩ ← need O.concepts[c]? | wrong
    let ⟨e, member⟩ ← need members[i]?
    return ⟨[(.mem c x, false), e.at x], fun w σ => by
      have := fun h => (w.model.concepts _ _ entry (w.eval σ x)).1 h e (List.mem_of_getElem? member)
      simp only [satisfied_cons, Expression.holds_at]
      simp only [Atom.Holds]; grind⟩
  | .atLeastIntro c, x :: ys => do
    let ⟨.atLeast n r filler, entry⟩ ← need O.concepts[c]? | wrong
    let ⟨count⟩ ← ensure (n ≤ ys.length ∧ ys.length ≤ maxCounted) "wrong-length"
    return ⟨(.mem c x, true) :: (ys.map (fun y => (.edge r x y, false)) ++
        (ys.map (filler.at · false) ++ someSame ys)), fun w σ => by
      have := fun different fit => (w.model.concepts _ _ entry (w.eval σ x)).2
        ⟨ys.map (w.eval σ), different, by simpa using count.1, List.forall_mem_map.2 fit⟩
      simp only [satisfied_cons, satisfied_append, satisfied_map, Expression.holds_at, satisfied_someSame]
      simp only [Atom.Holds]; grind⟩
  | .witnessEdge, [.witness x c i] => do
    let ⟨.atLeast n r _, entry⟩ ← need O.concepts[c]? | wrong
    let ⟨hi⟩ ← ensure (i < n) "wrong-concept"
    return ⟨[(.mem c x, false), (.edge r x (.witness x c i), true)], fun w σ => by
      simpa [Atom.Holds, World.eval, Classical.or_iff_not_imp_left]
        using fun h => (w.chosen _ _ _ _ entry (w.eval σ x) h i hi).1⟩
  | .witnessFiller, [.witness x c i] => do
    let ⟨.atLeast n _ filler, entry⟩ ← need O.concepts[c]? | wrong
    let ⟨hi⟩ ← ensure (i < n) "wrong-concept"
    return ⟨[(.mem c x, false), filler.at (.witness x c i)], fun w σ => by
      simp only [satisfied_cons, Expression.holds_at]
      simpa [Atom.Holds, World.eval, Classical.or_iff_not_imp_left]
        using fun h => (w.chosen _ _ _ _ entry (w.eval σ x) h i hi).2.1⟩
  | .witnessesDiffer, [.witness x c i, .witness x' c' j] => do
    let ⟨.atLeast n _ _, entry⟩ ← need O.concepts[c]? | wrong
    let ⟨fit⟩ ← ensure (i < n ∧ j < n ∧ i ≠ j ∧ x = x' ∧ c = c') "wrong-concept"
    return ⟨[(.mem c x, false), (.same (.witness x c i) (.witness x c j), false)], fun w σ => by
      simpa [Atom.Holds, World.eval, Classical.or_iff_not_imp_left] using fun h same =>
        fit.2.2.1 ((w.chosen _ _ _ _ entry (w.eval σ x) h i fit.1).2.2 j fit.2.1 same)⟩
  | .domain r, [x, y] => do
    let ⟨sorts⟩ ← ensure (O.concepts[0]? = some .thing ∧ O.concepts[2]? = some .literal) "ill-formed-theory"
    return ⟨[(.edge r x y, false), (.mem (if O.fromObjects r then 0 else 2) x, true)], fun w σ => by
      have := w.model.concepts _ _ sorts.1 (w.eval σ x)
      have := w.model.concepts _ _ sorts.2 (w.eval σ x)
      have := w.model.sorted.2 r.property
      simp only [satisfied_cons, Atom.Holds, Role.Joins, Ontology.fromObjects]; grind⟩
  | .pigeonhole c, ys => do
    let ⟨.values (some n), entry⟩ ← need O.concepts[c]? | wrong
    let ⟨count⟩ ← ensure (n < ys.length ∧ ys.length ≤ maxCounted) "wrong-length"
    return ⟨ys.map (fun y => (.mem c y, false)) ++ someSame ys, fun w σ => by
      have := fun different fit => (w.model.concepts _ _ entry).2 n rfl (ys.map (w.eval σ)) different
        (List.forall_mem_map.2 fit)
      simp only [satisfied_append, satisfied_map, satisfied_someSame, Atom.Holds]; grind⟩
  | .replace l, [x, y] =>
    return ⟨[(.same x y, false), (l.1, !l.2), (l.1.map fun t => if t = x then y else t, l.2)], fun w σ => by
      simp only [satisfied_cons, Atom.holds_map]
      by_cases same : w.eval σ x = w.eval σ y
      · have : (fun t => w.eval σ (if t = x then y else t)) = w.eval σ := by funext t; grind
        rw [this]; grind
      · exact .inl (by simpa [Atom.Holds] using same)⟩
  | _, _ => reject "wrong-length"

end Whycert.Dl
