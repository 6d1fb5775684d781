import Whycert.Dl.Extensions

/-! That a rule has a right literal at each choice of named individuals. -/

namespace Whycert.Dl.Indexed

variable {O : Ontology} {S : Choice} (M : Indexed O S) (estimates : M.Estimates)

abbrev Fixed := {x : M.G.Copy // x.node < M.G.fixed}

def Extends (σ : Nat → M.G.Copy) (bound : List M.Fixed) : Prop := ∀ v x, bound[v]? = some x → σ v = x.1

def place (bound : List M.Fixed) :
    (t : Term) → Option {x : M.Fixed // ∀ σ, M.Extends σ bound → t.eval M.element σ = x.1}
  | .nominal c => some ⟨⟨M.element c, Graph.root_fixed _⟩, fun _ _ => rfl⟩
  | .var v => match h : bound[v]? with
    | some x => some ⟨x, fun _ agrees => agrees v x h⟩
    | none => none

/-- The nodes to which `r` may lead from `x`. -/
def ends (r : Role) (x : M.G.Copy) : Option {nodes : List Nat // ∀ y, M.G.Related O S r x y → y.node ∈ nodes} :=
  Except.toOption do
    let ⟨nodes, h⟩ ← (← (← M.role r).2.get).image (fun _ => true) (some [x.node])
    return ⟨nodes, fun y related => h x y related rfl (by simp)⟩

/-- Shows `p`, or gives up on this way to it. -/
private def sure (p : Prop) [Decidable p] : Option (PLift p) := if h : p then some ⟨h⟩ else none

def right (bound : List M.Fixed) : (l : Literal Term) →
    Option (PLift (∀ σ, M.Extends σ bound → (l.1.Holds M.interpretation (Term.eval M.element σ) ↔ l.2)))
  | (.mem c t, sign) => do
    let ⟨x, hx⟩ ← M.place bound t
    let estimate ← (estimates.of ⟨c, sign⟩).toOption
    let ⟨h⟩ ← sure (estimate.sure x.1.node)
    return ⟨fun σ agrees => by simp only [Atom.Holds, hx σ agrees]; exact estimate.of_sure _ h⟩
  | (.same s t, sign) => do
    let ⟨x, hx⟩ ← M.place bound s
    let ⟨y, hy⟩ ← M.place bound t
    let ⟨h⟩ ← sure (x.1 = y.1 ↔ sign)
    return ⟨fun σ agrees => by simpa only [Atom.Holds, hx σ agrees, hy σ agrees] using h⟩
  | (.edge r s t, true) => do
    let ⟨x, hx⟩ ← M.place bound s
    let ⟨y, hy⟩ ← M.place bound t
    let (within, _) ← (M.role r).toOption
    let ⟨h⟩ ← sure (∃ a ∈ M.G.arcs x.1.node, Graph.far x.1.node a = y.1.node ∧ within.has x.1.node a)
    return ⟨fun σ agrees => by
      obtain ⟨a, arc, far, has⟩ := h
      simpa [Atom.Holds, hx σ agrees, hy σ agrees, joins_eq]
        using within.related_of_has has (Graph.joins_of_fixed x.2 y.2 arc far)⟩
  | (.edge r s t, false) => do
    let ⟨x, hx⟩ ← M.place bound s
    let ⟨y, hy⟩ ← M.place bound t
    let ⟨nodes, reach⟩ ← M.ends r x.1
    let ⟨h⟩ ← sure (y.1.node ∉ nodes)
    return ⟨fun σ agrees => by simpa [Atom.Holds, hx σ agrees, hy σ agrees, joins_eq] using mt (reach _) h⟩

/-- If the literal denies an edge from a bound term to variable `v`: where `v` must be for it to be wrong. -/
def narrows (bound : List M.Fixed) (v : Nat) : (l : Literal Term) → Option {nodes : List Nat //
    ∀ σ, M.Extends σ bound → ¬ (l.1.Holds M.interpretation (Term.eval M.element σ) ↔ l.2) → (σ v).node ∈ nodes}
  | (.edge r s (.var w), false) => do
    let ⟨same⟩ ← sure (w = v)
    let ⟨x, hx⟩ ← M.place bound s
    let ⟨nodes, reach⟩ ← M.ends r x.1
    return ⟨nodes, fun σ agrees wrong => reach _ (by
      simp only [Atom.Holds, hx σ agrees] at wrong
      simpa [joins_eq, Term.eval, same] using wrong)⟩
  | _ => none

def Named (x : M.G.Copy) : Prop := ∃ a, O.concepts[a]? = some .individual ∧ x = M.element a

/-- The nodes of the named individuals. -/
abbrev Individuals := {nodes : Std.HashSet Nat // ∀ x, M.Named x → x.node ∈ nodes}

def individuals : M.Individuals :=
  ⟨.ofList (((List.range O.concepts.size).filter (O.concepts[·]? = some .individual)).map (M.element · |>.node)),
    fun _ ⟨a, entry, same⟩ => by
      simp only [Std.HashSet.mem_ofList, List.contains_iff_mem]
      exact List.mem_map.2 ⟨a, List.mem_filter.2
        ⟨List.mem_range.2 (Array.getElem?_eq_some_iff.1 entry).1, decide_eq_true entry⟩, same ▸ rfl⟩⟩

/-- Tries each individual for each of the `left` variables that follow the bound ones. -/
def rule (named : M.Individuals) (clause : List (Literal Term)) (left : Nat) (bound : List M.Fixed) :
    Shows (∀ σ, M.Extends σ bound → (∀ v < bound.length + left, M.Named (σ v)) →
      Satisfied M.interpretation (Term.eval M.element σ) clause) :=
  if done : ∃ l ∈ clause, (M.right estimates bound l).isSome then
    shown fun σ agrees _ => done.imp fun _ h => ⟨h.1, (Option.get _ h.2).down σ agrees⟩
  else match left with
  | 0 => reject "axiom-fails"
  | left + 1 => do
    let v := bound.length
    let options : {nodes : List Nat // ∀ σ, M.Extends σ bound → M.Named (σ v) →
        ¬ Satisfied M.interpretation (Term.eval M.element σ) clause → (σ v).node ∈ nodes} :=
      (clause.attach.findSome? fun ⟨l, hl⟩ => (M.narrows bound v l).map fun ⟨nodes, h⟩ =>
        ⟨nodes.filter (· ∈ named.1), fun σ agrees isNamed wrong => List.mem_filter.2
          ⟨h σ agrees fun right => wrong ⟨l, hl, right⟩, decide_eq_true (named.2 _ isNamed)⟩⟩).getD
        ⟨named.1.toList, fun σ _ isNamed _ => by simpa using named.2 _ isNamed⟩
    let ⟨all⟩ ← every options.1 fun n => rule named clause left (bound ++ [⟨M.G.root n, Graph.root_fixed n⟩])
    shown fun σ agrees areNamed => Classical.byContradiction fun wrong => by
      have isNamed := areNamed v (by omega)
      have root : σ v = M.G.root (σ v).node :=
        Graph.Copy.eq_root (isNamed.elim fun _ h => h.2 ▸ Graph.root_fixed _)
      refine wrong (all _ (options.2 σ agrees isNamed wrong) σ (fun w x h => ?_) fun w h => areNamed w ?_)
      · rw [List.getElem?_append] at h
        split at h
        · exact agrees w x h
        · obtain ⟨rfl, rfl⟩ : w = v ∧ ⟨M.G.root (σ v).node, Graph.root_fixed _⟩ = x := by
            simp only [List.getElem?_singleton, Option.ite_none_right_eq_some, Option.some.injEq] at h
            exact ⟨by omega, h.2⟩
          exact root
      · simp at h; omega

end Whycert.Dl.Indexed
