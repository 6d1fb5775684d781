import Whycert.Collections
import Whycert.Datalog.WellFounded

/-! More axioms entail more, as long as those under a negation or an aggregate stay. -/

namespace Whycert.Datalog

/-- The relations that a literal reads, each after whether its facts help to make the literal true. -/
def Literal.reads : Literal → List (Bool × Nat)
  | .holds atom => [(true, atom.relation)]
  | .lacks relation _ => [(false, relation)]
  | .aggregate _ _ body .. => body.flatMap fun l => l.reads.flatMap fun read => [(true, read.2), (false, read.2)]
  | _ => []

theorem Literal.Is.of_reads {A} {K K' : Knowledge} {σ b} {l : Literal}
    (within : ∀ read ∈ l.reads, ∀ f, f.relation = read.2 → K (b == read.1) f → K' (b == read.1) f)
    (h : l.Is A K σ b) : l.Is A K' σ b := by
  cases l <;> rw [Literal.Is] at h ⊢ <;> try exact h
  case holds atom => simpa [h] using within (true, atom.relation) (by simp [reads]) (atom.ground σ) rfl
  case lacks r _ =>
    have within row := within (false, r) (by simp [reads]) ⟨r, row⟩ rfl
    cases b
    · exact Exists.imp (fun _ h => ⟨h.1, within _ h.2⟩) h
    · exact fun row fit => within _ (h row fit)
  case aggregate body _ _ _ =>
    have both (l) (hl : l ∈ body) (read) (hr : read ∈ l.reads) (c f) (same : f.relation = read.2) : K c f → K' c f := by
      have := within (b == c, read.2) (by
        rw [reads]
        exact List.mem_flatMap.2 ⟨l, hl, List.mem_flatMap.2 ⟨read, hr, by cases b == c <;> simp⟩⟩) f same
      cases b <;> cases c <;> exact this
    obtain ⟨tuples, different, solved, others, result⟩ := h
    refine ⟨tuples, different, fun tuple h => ?_, fun τ same h => ?_, result⟩
    · obtain ⟨τ, same, gives, body⟩ := solved tuple h
      exact ⟨τ, same, gives, fun l hl => (body l hl).of_reads fun read hr => both l hl read hr _⟩
    · obtain ⟨l, hl, fails⟩ := others τ same h
      exact ⟨l, hl, fails.of_reads fun read hr => both l hl read hr _⟩
termination_by l

/-- Where `W true r`, the true facts of `r` stay true from `S` to `S'`. Where `W false r`, the false stay false. -/
theorem Program.transfer {P : Program} {S S' : Choice} (W : Bool → Nat → Prop)
    (closed : ∀ rule ∈ P.rules, ∀ b, W b rule.head.relation → ∀ l ∈ rule.body, ∀ read ∈ l.reads, W (b == read.1) read.2)
    (rules : ∀ rule ∈ P.rules, ∀ b, W b rule.head.relation → S rule.clause = b → S' rule.clause = b)
    (given : ∀ g ∈ P.given, ∀ b, W b g.2.relation → S g.1 = b → S' g.1 = b)
    {b f} (h : (P.only S).Model b f) : W b f.relation → (P.only S').Model b f := by
  let K : Knowledge := fun b f => W b f.relation → (P.only S').Model b f
  have target := (P.only S').model_closed
  have carry {rule b σ l} (hr : rule ∈ P.rules) (head : W b rule.head.relation) (hl : l ∈ rule.body) :
      l.Is P.arithmetic K σ b → l.Is P.arithmetic (P.only S').Model σ b :=
    .of_reads fun read member _ same known => known (same ▸ closed rule hr b head l hl read member)
  refine h K ⟨fun g hg head => ?_, fun rule hr σ body head => ?_, fun U unfounded f member head => ?_⟩
  · have ⟨hg, chosen⟩ := List.mem_filter.1 hg
    exact target.given g (List.mem_filter.2 ⟨hg, given g hg _ head chosen⟩)
  · have ⟨hr, chosen⟩ := List.mem_filter.1 hr
    exact target.rules rule (List.mem_filter.2 ⟨hr, rules rule hr _ head chosen⟩) σ
      fun l hl => carry hr head hl (body l hl)
  have back {a} (stays : S a = false → S' a = false) (chosen : S' a) : S a := by
    cases h : S a <;> simp_all
  refine target.unfounded (fun f => U f ∧ W false f.relation) ⟨fun g hg both => ?_, fun rule hr σ both => ?_⟩ f ⟨member, head⟩
  · have ⟨hg, chosen⟩ := List.mem_filter.1 hg
    exact unfounded.1 g (List.mem_filter.2 ⟨hg, back (given g hg _ both.2) chosen⟩) both.1
  · have ⟨hr, chosen⟩ := List.mem_filter.1 hr
    exact (unfounded.2 rule (List.mem_filter.2 ⟨hr, back (rules rule hr _ both.2) chosen⟩) σ both.1).imp
      (·.imp fun _ h => ⟨h.1, carry hr both.2 h.1 h.2⟩)
      (·.imp fun atom h => ⟨h.1, h.2, closed rule hr _ both.2 _ h.1 (true, atom.relation) (by simp [Literal.reads])⟩)

/-- The axioms that a relation depends on by way of a negation or an aggregate. -/
def Program.fixed (P : Program) (r : Nat) : Check {fixed : List Nat // ∀ S S' : Choice, (∀ a ∈ fixed, S a) → S ⊆ S' →
    ∀ f, f.relation = r → ((P.only S).Model true f → (P.only S').Model true f) ∧
      ((P.only S').Model false f → (P.only S).Model false f)} := do
  let rules := Groups.of P.rules (·.head.relation)
  let used ← close [(true, r)] fun (b, r) => (rules.get r).flatMap fun rule =>
    rule.body.flatMap fun l => l.reads.map fun read => (b == read.1, read.2)
  have closed (rule) (hr : rule ∈ P.rules) (b) (head : (b, rule.head.relation) ∈ used.set) (l) (hl : l ∈ rule.body)
      (read) (member : read ∈ l.reads) : (b == read.1, read.2) ∈ used.set :=
    used.closed _ head _ (List.mem_flatMap.2 ⟨rule, Groups.mem_get.2 ⟨hr, rfl⟩,
      List.mem_flatMap.2 ⟨l, hl, List.mem_map_of_mem member⟩⟩)
  let clauses := (P.rules.filter fun rule => (false, rule.head.relation) ∈ used.set).map (·.clause)
  let rows := (P.given.filter fun g => (false, g.2.relation) ∈ used.set).map (·.1)
  return ⟨clauses ++ rows, fun S S' kept more f same => by
    have start : (true, f.relation) ∈ used.set := used.seeded _ (by simp [same])
    have clause (rule) (hr : rule ∈ P.rules) (h : (false, rule.head.relation) ∈ used.set) : S rule.clause :=
      kept _ (List.mem_append_left _ (List.mem_map_of_mem (List.mem_filter.2 ⟨hr, decide_eq_true h⟩)))
    have row (g) (hg : g ∈ P.given) (h : (false, g.2.relation) ∈ used.set) : S g.1 :=
      kept _ (List.mem_append_right _ (List.mem_map_of_mem (List.mem_filter.2 ⟨hg, decide_eq_true h⟩)))
    have up {a r} (kept : (false, r) ∈ used.set → S a) : ∀ b, (b, r) ∈ used.set → S a = b → S' a = b
      | true, _, h => more a h
      | false, under, h => by simp [kept under] at h
    have down {a r} (kept : (false, r) ∈ used.set → S a) : ∀ b, (!b, r) ∈ used.set → S' a = b → S a = b
      | true, under, _ => kept under
      | false, _, h => Bool.eq_false_iff.2 fun chosen => by simp [more a chosen] at h
    refine ⟨fun yes => transfer (fun b r => (b, r) ∈ used.set) closed (fun rule hr => up (clause rule hr))
      (fun g hg => up (row g hg)) yes start, fun no => transfer (fun b r => (!b, r) ∈ used.set) ?_
      (fun rule hr => down (clause rule hr)) (fun g hg => down (row g hg)) no start⟩
    intro rule hr b head l hl (sign, r) member
    have := closed rule hr _ head l hl _ member
    cases b <;> cases sign <;> exact this⟩

end Whycert.Datalog
