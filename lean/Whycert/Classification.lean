import Whycert.Statement
import Whycert.Collections

/-! A classification, in either form of an ontology. -/

namespace Whycert
open Std

inductive Witness
  | element (model element : Nat) | unsatisfiable | «open»

/-- `derived` are the inclusions that steps conclude. For a subject and its witness, `bound` gives
all the names that may be above the subject. -/
def classify {below notBelow : Nat → Nat → Prop} (names : List Nat) (witnesses : List Witness)
    (derived : List {i : Nat × Nat // below i.1 i.2})
    (bound : (subject model element : Nat) →
      Check {most : List Nat // ∀ d ∈ 1 :: names, d ∈ most ∨ notBelow subject d}) :
    Check {places // Classifies names below notBelow places} := do
  let placed := HashSet.ofList (1 :: names)
  let derived := Groups.of (derived.filter fun i => i.1.1 != i.1.2 && i.1.2 ∈ placed) (·.1.1)
  let places : List {place : Place // (∀ d ∈ place.above, below place.subject d) ∧
      (place.exact → ∀ d ∈ 1 :: names,
        d = place.subject ∨ d ∈ place.above ∨ notBelow place.subject d)} ←
    ((0 :: names).zip witnesses).mapM fun (subject, witness) => do
      let above := HashSet.ofList ((derived.get subject).map (·.1.2))
      have sound : ∀ d ∈ above, below subject d := by
        simp only [above, HashSet.mem_ofList, List.contains_iff_mem, List.mem_map, Groups.mem_get]
        rintro _ ⟨i, ⟨_, rfl⟩, rfl⟩
        exact i.2
      if empty : 1 ∈ above then
        return ⟨⟨subject, [1], false⟩, by simpa using sound 1 empty⟩
      else match witness with
        | .unsatisfiable => reject "missing-subsumption"
        | .open => return ⟨⟨subject, above.toList, false⟩, by simpa using sound⟩
        | .element model element =>
          let ⟨most, bounded⟩ ← bound subject model element
          let ⟨h⟩ ← ensure (∀ d ∈ most, d = subject ∨ d ∈ above ∨ d ∉ placed) "missing-subsumption"
          return ⟨⟨subject, above.toList, true⟩, by simpa using sound, fun _ d named => by
            have : d ∈ placed := by simpa [placed] using named
            grind⟩
  let ⟨all⟩ ← ensure ((places.map (·.1)).map (·.subject) = 0 :: names) "wrong-length"
  return ⟨places.map (·.1), all, List.forall_mem_map.2 fun place _ => place.2⟩

end Whycert
