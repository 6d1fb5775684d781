/-!
Checks that return proofs. A function of type `Check {x // P x}` can only give an `x` with `P x`, so
most of the checker needs no theorem beside it. Proofs are erased when it is compiled.
-/

namespace Whycert

inductive Failure
  /-- The evidence is wrong. The cause is one of those in `SPEC.md`. -/
  | rejected (cause : String)
  /-- The evidence is beyond this checker. -/
  | undecided (reason : String)

abbrev Check : Type → Type := Except Failure

/-- A check that shows `p` if it passes. -/
notation:max "Shows " p:max => Check (PLift p)

variable {α β : Type}

@[inline] def reject (cause : String) : Check α := .error (.rejected cause)

@[inline] def giveUp (reason : String) : Check α := .error (.undecided reason)

@[inline] def shown {p : Prop} (proof : p) : Shows p := .ok ⟨proof⟩

@[inline] def ensure (p : Prop) [Decidable p] (cause : String) : Shows p :=
  if proof : p then shown proof else reject cause

@[inline] def need (option : Option α) (cause := "no-such-item") : Check {a // option = some a} :=
  match option with
  | some a => .ok ⟨a, rfl⟩
  | none => reject cause

-- These two run as loops. The library's instances recurse, once for each item.
@[inline] instance (priority := high) (l : List α) (p : α → Prop) [DecidablePred p] :
    Decidable (∀ a ∈ l, p a) := decidable_of_iff (l.all (p ·)) (by simp)

@[inline] instance (priority := high) (l : List α) (p : α → Prop) [DecidablePred p] :
    Decidable (∃ a ∈ l, p a) := decidable_of_iff (l.any (p ·)) (by simp)

/-- Takes a state through the list, and shows `P` of each item on the way. -/
@[specialize] def sweep {P : α → Prop} (l : List α) (state : β)
    (visit : (a : α) → a ∈ l → β → Check {_next : β // P a}) : Check {_last : β // ∀ a ∈ l, P a} :=
  go l state (fun _ h => h) (fun _ h => Or.inl h)
where
  @[specialize] go : (rest : List α) → β → (∀ a ∈ rest, a ∈ l) → (∀ a ∈ l, a ∈ rest ∨ P a) →
      Check {_last : β // ∀ a ∈ l, P a}
    | [], state, _, seen => .ok ⟨state, by simpa using seen⟩
    | a :: rest, state, within, seen =>
      match visit a (within a (.head _)) state with
      | .error failure => .error failure
      | .ok ⟨state, h⟩ => go rest state (fun b hb => within b (.tail _ hb)) (by grind)

@[inline] def every {P : α → Prop} (l : List α) (check : (a : α) → Shows (P a)) :
    Shows (∀ a ∈ l, P a) := do
  let ⟨_, h⟩ ← sweep (P := P) l () fun a _ _ => do
    let ⟨h⟩ ← check a
    return ⟨(), h⟩
  shown h

/-- All that the items are related to by `R`, given what each one is. -/
@[specialize] def collect {R : α → β → Prop} (l : List α) (find : (a : α) → Check {bs : List β // ∀ b, b ∈ bs ↔ R a b}) :
    Check {bs : List β // ∀ b, b ∈ bs ↔ ∃ a ∈ l, R a b} :=
  go l [] (by simp)
where
  @[specialize] go : (rest : List α) → (found : List β) → (∀ b, (b ∈ found ∨ ∃ a ∈ rest, R a b) ↔ ∃ a ∈ l, R a b) →
      Check {bs : List β // ∀ b, b ∈ bs ↔ ∃ a ∈ l, R a b}
    | [], found, all => .ok ⟨found, by simpa using all⟩
    | a :: rest, found, all =>
      match find a with
      | .error failure => .error failure
      | .ok ⟨more, h⟩ => go rest (more ++ found) fun b => by simp [← all, h, or_assoc, or_left_comm]

/-- An array in which the item at each position `i` has `P i`. -/
abbrev Table (α : Type) (P : Nat → α → Prop) := {items : Array α // ∀ i a, items[i]? = some a → P i a}

/-- Makes the items below `size` in turn, each from those before it. -/
@[specialize] def tabulate {P : Nat → α → Prop} (size : Nat)
    (make : (i : Nat) → i < size → Table α P → Check {a // P i a}) :
    Check {table : Table α P // table.1.size = size} :=
  go ⟨#[], by simp⟩ (Nat.zero_le _)
where
  @[specialize] go (table : Table α P) (_ : table.1.size ≤ size) :
      Check {table : Table α P // table.1.size = size} :=
    if more : table.1.size < size then
      match make table.1.size more table with
      | .error failure => .error failure
      | .ok ⟨a, h⟩ => go ⟨table.1.push a, by have := table.2; grind⟩ (by simp; omega)
    else .ok ⟨table, by omega⟩
  termination_by size - table.1.size
  decreasing_by simp; omega

@[inline] def Table.at {P : Nat → α → Prop} (table : Table α P) (i : Nat) : Check {a // P i a} := do
  let ⟨a, h⟩ ← need table.1[i]?
  return ⟨a, table.2 i a h⟩

/-- The item that lies `back` places before the end, from 1. -/
@[inline] def earlier (items : Array α) (back : Nat) : Check α :=
  if h : 0 < back ∧ back ≤ items.size then .ok items[items.size - back] else reject "not-earlier"

end Whycert
