import Whycert.Dl.Graph

/-! Bounds, read off the graph, on how many neighbours each copy of a node has. -/

namespace Whycert.Dl.Graph
variable (G : Graph)

/-- How many arcs that are `ok` each copy has at least. A template's parent counts if all would. -/
def fewest (n : Nat) (ok : Arc → Bool) : Nat :=
  (G.onward n).countP ok +
    if n < G.fixed then (G.entering.get n).countP (ok <| .into ·)
    else if (G.entering.get n).all (ok <| .into ·) then 1 else 0

/-- That no copy has `k` neighbours by such arcs. A fixed node meets every copy of a template. -/
def fewerThan (k n : Nat) (ok : Arc → Bool) : Bool :=
  let back := (G.entering.get n).filter (ok <| .into ·)
  if n < G.fixed then back.all (·.source < G.fixed) && (G.onward n).countP ok + back.length < k
  else (G.onward n).countP ok + min 1 back.length < k

variable {G} {x y : G.Copy} {ok : Arc → Bool}

/-- The edges that enter this very copy. -/
def Copy.entries (x : G.Copy) : List Edge :=
  if x.node < G.fixed then G.entering.get x.node else x.path.take 1

def Copy.arcs (x : G.Copy) : List Arc := G.onward x.node ++ x.entries.map .into

theorem Copy.entries_template (template : ¬ x.node < G.fixed) :
    ∃ e p, G.Across e p x ∧ x.entries = [e] ∧ e ∈ G.entering.get x.node := by
  obtain ⟨e, p, across, path⟩ := x.parent (Nat.not_lt.1 template)
  exact ⟨e, p, across, by simp [entries, template, path], by simp [across.1, across.2.2.1]⟩

theorem Copy.mem_entries {e} : e ∈ x.entries ↔ ∃ y, G.Across e y x := by
  by_cases fixed : x.node < G.fixed
  · simp only [entries, fixed, if_true, Groups.mem_get]
    refine ⟨fun ⟨h, target⟩ => ?_, fun ⟨_, across⟩ => ⟨across.1, across.2.2.1.symm⟩⟩
    obtain ⟨y, source⟩ := exists_copy (G := G) _ (G.inRange e h).1
    exact ⟨y, h, source, target.symm, by simp [target, fixed, path_fixed fixed]⟩
  · refine ⟨fun h => ?_, fun ⟨y, _, _, target, path⟩ => ?_⟩
    · obtain ⟨e', p, across, only, _⟩ := entries_template fixed
      cases List.mem_singleton.1 (only ▸ h)
      exact ⟨p, across⟩
    · simp [entries, fixed, path, ← target]

theorem Copy.mem_arcs {a} : a ∈ x.arcs ↔ ∃ y, G.Joins x y a := by
  cases a <;> simp [Copy.arcs, onward, Joins, mem_entries]
  exact ⟨fun ⟨h, source⟩ => x.across h source.symm, fun ⟨_, across⟩ => ⟨across.1, across.2.1.symm⟩⟩

theorem Copy.nodup_arcs (x : G.Copy) : x.arcs.Nodup := by
  have entries : x.entries.Nodup := by
    by_cases fixed : x.node < G.fixed
    · simpa [Copy.entries, fixed] using G.entering.nodup G.different _
    · obtain ⟨_, _, _, only, _⟩ := entries_template fixed
      simp [only]
  have leaving := G.leaving.nodup G.different x.node
  refine List.nodup_append.2 ⟨List.nodup_cons.2 ⟨by simp, ?_⟩, ?_, by simp [onward]; grind⟩
  · exact List.pairwise_map.2 (leaving.imp (by simp))
  · exact List.pairwise_map.2 (entries.imp (by simp))

theorem Copy.count_arcs (x : G.Copy) : (x.arcs.filter ok).length =
    (G.onward x.node).countP ok + x.entries.countP (ok <| .into ·) := by
  rw [← List.countP_eq_length_filter, Copy.arcs, List.countP_append, List.countP_map]; rfl

theorem at_least (x : G.Copy) (ok : Arc → Bool) : ∃ ys : List G.Copy, ys.Nodup ∧
    G.fewest x.node ok ≤ ys.length ∧ ∀ y ∈ ys, ∃ a, ok a ∧ G.Joins x y a := by
  obtain ⟨ys, different, length, joined⟩ := partners (R := fun a y => G.Joins x y a)
    (x.nodup_arcs.filter ok) (fun a h => Copy.mem_arcs.1 (List.mem_filter.1 h).1)
    fun _ _ _ _ _ => Joins.unique
  refine ⟨ys, different, ?_, fun y h => (joined y h).imp fun a h => ⟨(List.mem_filter.1 h.1).2, h.2⟩⟩
  rw [length, x.count_arcs, fewest, Nat.add_le_add_iff_left]
  split
  next fixed => simp [Copy.entries, fixed]
  next template =>
    obtain ⟨e, _, _, only, enters⟩ := Copy.entries_template template
    split
    next all => simp [only, List.all_eq_true.1 all e enters]
    next => omega

theorem at_most {k} (few : G.fewerThan k x.node ok) {ys : List G.Copy} (different : ys.Nodup)
    (joined : ∀ y ∈ ys, ∃ a, ok a ∧ G.Joins x y a) : ys.length < k := by
  have functional (y y' : G.Copy) : ∀ a, ok a ∧ G.Joins x y a → ok a ∧ G.Joins x y' a → y = y'
    | .loop, h, h' => Eq.trans (Eq.symm h.2) h'.2
    | .out e, ⟨_, _, _, node, path⟩, ⟨_, _, _, node', path'⟩ =>
      Copy.ext (node.trans node'.symm) (path.trans path'.symm)
    | .into e, ⟨good, h, node, target, path⟩, ⟨_, _, node', _, path'⟩ => by
      refine Copy.ext (node.trans node'.symm) ?_
      by_cases fixed : x.node < G.fixed
      · simp only [fewerThan, fixed, if_true, Bool.and_eq_true, List.all_eq_true] at few
        have : e.source < G.fixed := by simpa using few.1 e (by simp [h, target, good])
        rw [Copy.path_fixed (node ▸ this), Copy.path_fixed (node' ▸ this)]
      · simpa [← target, fixed] using path.symm.trans path'
  obtain ⟨arcs, different, length, used⟩ := partners different joined fun y _ y' _ => functional y y'
  have := length_le_of_subset (l' := x.arcs.filter ok) different fun a h =>
    have ⟨y, _, good, joins⟩ := used a h
    List.mem_filter.2 ⟨Copy.mem_arcs.2 ⟨y, joins⟩, good⟩
  rw [length, x.count_arcs] at this
  refine Nat.lt_of_le_of_lt this ?_
  by_cases fixed : x.node < G.fixed
  · simp only [fewerThan, fixed, if_true, Bool.and_eq_true, decide_eq_true_eq] at few
    simpa only [Copy.entries, fixed, if_true, List.countP_eq_length_filter] using few.2
  · obtain ⟨e, _, _, only, enters⟩ := Copy.entries_template fixed
    simp only [fewerThan, fixed, if_false, decide_eq_true_eq] at few
    have := fun good => List.length_pos_of_mem
      ((List.mem_filter (p := (ok <| .into ·))).2 ⟨enters, good⟩)
    rw [only, List.countP_singleton]
    split
    next good => have := this good; omega
    next => omega

end Whycert.Dl.Graph
