import Whycert.Dl.Graph

/-! What the graph tells of a set of copies, node by node. -/

namespace Whycert.Dl
open Std

/-- `P` is true of every copy of a `sure` node, and only of copies of nodes that `may`. -/
structure Estimate (G : Graph) (P : G.Copy → Prop) where
  sure : Nat → Bool
  may : Nat → Bool
  /-- Nodes outside which `P` is false, and their number. -/
  support : Option (List Nat × Nat)
  of_sure : ∀ x, sure x.node → P x
  to_may : ∀ x, P x → may x.node
  supported : ∀ x, P x → ∀ nodes ∈ support, x.node ∈ nodes.1

namespace Estimate
variable {G : Graph} {P Q : G.Copy → Prop}

@[inline] def congr (E : Estimate G P) (same : ∀ x, P x ↔ Q x) : Estimate G Q :=
  (funext fun x => propext (same x) : P = Q) ▸ E

/-- From the nodes that are sure and, if they are known, those that may. -/
def ofNodes (sure : List Nat) (may : Option (List Nat)) (of_sure : ∀ x, x.node ∈ sure → P x)
    (to_may : ∀ x, P x → ∀ nodes ∈ may, x.node ∈ nodes) : Estimate G P :=
  let sureSet := HashSet.ofList sure
  have of_sure x (h : sureSet.contains x.node) := of_sure x (by simpa [sureSet] using h)
  match may, to_may with
  | none, _ => ⟨sureSet.contains, fun _ => true, none, of_sure, by simp, by simp⟩
  | some nodes, to_may =>
    let maySet := if nodes = sure then sureSet else .ofList nodes
    have exact : maySet = .ofList nodes := by simp +contextual [maySet, sureSet]
    ⟨sureSet.contains, maySet.contains, some (nodes, maySet.size), of_sure,
      by simpa [exact] using to_may, by simpa using to_may⟩

def everywhere : Estimate G fun _ => True := ⟨fun _ => true, fun _ => true, none, by simp, by simp, by simp⟩

def not (E : Estimate G P) : Estimate G (¬ P ·) where
  sure n := !E.may n
  may n := !E.sure n
  support := none
  of_sure x h p := by simp [E.to_may x p] at h
  to_may x h := by simpa using mt (E.of_sure x) h
  supported := by simp

def and (E : Estimate G P) (F : Estimate G Q) : Estimate G fun x => P x ∧ Q x where
  sure n := E.sure n && F.sure n
  may n := E.may n && F.may n
  support := if F.support.all fun f => E.support.any (·.2 ≤ f.2) then E.support else F.support
  of_sure x h := (Bool.and_eq_true_iff.1 h).imp (E.of_sure x) (F.of_sure x)
  to_may x h := Bool.and_eq_true_iff.2 (h.imp (E.to_may x) (F.to_may x))
  supported x h := by
    split
    · exact E.supported x h.1
    · exact F.supported x h.2

def signed (E : Estimate G P) : (sign : Bool) → Estimate G fun x => P x ↔ sign
  | true => E.congr (by simp)
  | false => E.not.congr (by simp)

/-- The nodes that may. -/
def nodes (E : Estimate G P) : List Nat :=
  (match E.support with | some nodes => nodes.1 | none => List.range G.size).filter E.may

theorem mem_nodes (E : Estimate G P) {x} (h : P x) : x.node ∈ E.nodes := by
  refine List.mem_filter.2 ⟨?_, E.to_may x h⟩
  split
  next support => exact E.supported x h _ support
  next => exact List.mem_range.2 x.lt_size

end Estimate
end Whycert.Dl
