import Std.Data.HashMap
import Std.Data.HashSet
import Whycert.Check

/-! Indexes, closures and counting, for all three logics. -/

namespace Whycert
open Std

variable {α β κ : Type}

/-- The items of a list, by their keys. -/
structure Groups (κ : Type) [BEq κ] [Hashable κ] (items : List α) (key : α → κ) where
  map : HashMap κ (List α)
  exact : ∀ k, map.getD k [] = items.filter (key · == k)

section
variable [BEq κ] [Hashable κ] [LawfulBEq κ] {items : List α} {key : α → κ}

@[inline] def Groups.of (items : List α) (key : α → κ) : Groups κ items key where
  map := items.foldr (fun a map => map.alter (key a) fun group => some (a :: group.getD [])) ∅
  exact k := by
    induction items with
    | nil => simp
    | cons a rest ih =>
      rw [List.foldr_cons, HashMap.getD_alter, List.filter_cons]
      split
      · simp_all [← HashMap.getD_eq_getD_getElem?]
      · exact ih

@[inline] def Groups.get (groups : Groups κ items key) (k : κ) : List α := groups.map.getD k []

@[simp] theorem Groups.mem_get {groups : Groups κ items key} {k a} :
    a ∈ groups.get k ↔ a ∈ items ∧ key a = k := by
  simp [Groups.get, groups.exact]

omit [LawfulBEq κ] in
theorem Groups.nodup (groups : Groups κ items key) (h : items.Nodup) (k) : (groups.get k).Nodup := by
  rw [Groups.get, groups.exact]; exact h.filter _
end

section
variable [BEq α] [Hashable α] [LawfulBEq α]

/-- The least set that holds the seeds and is closed under `next`. -/
structure Closure (seeds : List α) (next : α → List α) where
  set : HashSet α
  seeded : ∀ a ∈ seeds, a ∈ set
  closed : ∀ a ∈ set, ∀ b ∈ next a, b ∈ set
  least : ∀ P : α → Prop, (∀ a ∈ seeds, P a) → (∀ a, P a → ∀ b ∈ next a, P b) → ∀ a ∈ set, P a

@[specialize] def close (seeds : List α) (next : α → List α) : Check (Closure seeds next) :=
  go (2 ^ 62) ∅ seeds (by simp +contextual) (by simp) (by simp +contextual)
where
  @[specialize] go (fuel : Nat) (set : HashSet α) (todo : List α)
      (seeded : ∀ a ∈ seeds, a ∈ set ∨ a ∈ todo)
      (closed : ∀ a ∈ set, ∀ b ∈ next a, b ∈ set ∨ b ∈ todo)
      (least : ∀ P : α → Prop, (∀ a ∈ seeds, P a) → (∀ a, P a → ∀ b ∈ next a, P b) →
        ∀ a, a ∈ set ∨ a ∈ todo → P a) : Check (Closure seeds next) :=
    match fuel, todo with
    | _, [] => .ok ⟨set, by simpa using seeded, by simpa using closed, by simpa using least⟩
    | 0, _ => giveUp "work"
    | fuel + 1, a :: todo =>
      if known : a ∈ set then
        go fuel set todo (by grind) (by grind) fun P h h' => by have := least P h h'; grind
      else
        go fuel (set.insert a) (next a ++ todo) (by grind) (by grind)
          fun P h h' => by have := least P h h'; grind

/-- The items of the list, each once. -/
@[inline] def distinct (l : List α) : List α := (HashSet.ofList l).toList

@[simp] theorem mem_distinct {l : List α} {a} : a ∈ distinct l ↔ a ∈ l := by simp [distinct]

theorem nodup_distinct (l : List α) : (distinct l).Nodup :=
  HashSet.distinct_toList.imp (by simp)
end

/-- If each of some different items has a partner of its own, there are as many partners. -/
theorem partners {R : α → β → Prop} {l : List α} (different : l.Nodup)
    (total : ∀ a ∈ l, ∃ b, R a b) (own : ∀ a ∈ l, ∀ a' ∈ l, ∀ b, R a b → R a' b → a = a') :
    ∃ bs : List β, bs.Nodup ∧ bs.length = l.length ∧ ∀ b ∈ bs, ∃ a ∈ l, R a b := by
  induction l with
  | nil => exact ⟨[], by simp⟩
  | cons a rest ih =>
    have ⟨bs, _, _, _⟩ := ih (by grind) (by grind) (by grind)
    have ⟨b, _⟩ := total a (by simp)
    exact ⟨b :: bs, by grind, by grind, by grind⟩

theorem length_le_of_subset {l l' : List α} (different : l.Nodup) (within : ∀ a ∈ l, a ∈ l') :
    l.length ≤ l'.length := by
  classical
  induction l generalizing l' with
  | nil => simp
  | cons a rest ih =>
    have := @ih (l'.erase a) (by grind) (by grind)
    grind

/-- A family of sets can be defined by recursion on its index. -/
theorem recursively {Δ : Type} (F : Nat → (Nat → Δ → Prop) → Δ → Prop) :
    ∃ mem : Nat → Δ → Prop, ∀ c, mem c = F c fun d x => d < c ∧ mem d x := by
  let body (c : Nat) (before : ∀ d < c, Δ → Prop) := F c fun d x => ∃ h, before d h x
  refine ⟨Nat.lt_wfRel.wf.fix body, fun c => ?_⟩
  rw [WellFounded.fix_eq]
  exact congrArg (F c) (by funext d x; exact propext exists_prop)

/-- `P` holds of each entry of the array and its position. -/
@[inline] def everyEntry {P : Nat → α → Prop} (items : Array α)
    (check : (i : Nat) → (a : α) → Shows (P i a)) : Shows (∀ i a, items[i]? = some a → P i a) := do
  let ⟨h⟩ ← every (P := fun (entry : α × Nat) => P entry.2 entry.1) items.toList.zipIdx
    fun entry => check entry.2 entry.1
  shown fun i a hi => h (a, i) (by simpa [List.mem_zipIdx_iff_getElem?] using hi)

end Whycert
