import Whycert.Datalog.Database

/-! A model that is closed and supported is the well-founded one, on what it covers. -/

namespace Whycert.Datalog.Database
variable (db : Database) (P : Program)

/-- The entry is given, or the head of a body that has its truth and an earlier wave. -/
def Supported (f : Fact) (e : Entry) : Prop :=
  (∃ g ∈ P.given, g.2 = f) ∨ ∃ rule ∈ P.rules, ∃ σ w, rule.head.ground σ = f ∧ w < e.wave ∧
    ∀ l ∈ rule.body, l.Is P.arithmetic (db.Lower (db.level f) e.truth w) σ true

/-- Where a covered head is not true, no body of the rule has a higher truth. -/
def ClosedUnder (rule : Rule) : Prop :=
  ∀ σ θ, θ ≤ 0 → db.AtMost (rule.head.ground σ) θ →
    db.Fails P.arithmetic (db.at rule.head.relation).level θ σ rule.body

structure Valid : Prop where
  truths : ∀ f e, db.Listed f e → e.truth ≤ T ∧ e.truth ≠ 1 ∧ e.truth ≠ -1
  given : ∀ g ∈ P.given, ∃ e, db.Listed g.2 e ∧ e.truth = T
  closed : ∀ rule ∈ P.rules, db.ClosedUnder P rule
  supported : ∀ f e, db.Listed f e → db.Supported P f e

variable {db P}

namespace Valid

/-- What the first `k` rounds at level `c` settle. -/
private def Settled (db : Database) (P : Program) (c k : Nat) : Prop :=
  ∀ f, db.level f = c → (∀ e, db.Listed f e → 0 < e.truth → T - k < e.truth → P.Model true f) ∧
    ∀ t, db.AtMost f t → t < 0 → t < k - T → P.Model false f

private theorem round (valid : db.Valid P) {c k} (below : (db.Base c).Within P.Model)
    (before : Settled db P c k) : Settled db P c (k + 1) := by
  refine fun f level => ⟨fun e => ?_, fun t most negative early => ?_⟩
  · induction wave : e.wave using Nat.strongRecOn generalizing f e with | _ n ih
    intro listed positive early
    rcases valid.supported f e listed with ⟨g, hg, rfl⟩ | ⟨rule, hr, σ, w, rfl, earlier, body⟩
    · exact P.model_closed.given g hg
    refine P.model_closed.rules rule hr σ fun l hl => (level ▸ body l hl).mono fun b f known => ?_
    clear body
    by_cases own : db.level f = c
    · match b, known with
      | true, ⟨_, e', listed, truth, wave'⟩ =>
        simp only [hold, own, decide_true, if_true] at truth
        exact ih _ (by omega) f own e' rfl listed (by omega) (by omega)
      | false, ⟨_, t, most, truth⟩ =>
        simp only [lack, own, decide_true, if_true] at truth
        exact (before f own).2 t most (by omega) (by omega)
    · match b, known with
      | true, ⟨_, e', listed, truth, _⟩ =>
        simp only [hold, own, decide_false, Bool.false_eq_true, if_false] at truth
        exact below true f ⟨by omega, e', listed, by omega⟩
      | false, ⟨_, t, most, truth⟩ =>
        simp only [lack, own, decide_false, Bool.false_eq_true, if_false] at truth
        exact below false f ⟨by omega, most.mono (by omega)⟩
  · have upper : (db.Upper c t).Within P.Model
      | true, f, ⟨_, e, listed, truth⟩ => by
        by_cases own : db.level f = c
        · simp only [lack, own, decide_true, if_true] at truth
          exact (before f own).1 e listed (by omega) (by omega)
        · simp only [lack, own, decide_false, Bool.false_eq_true, if_false] at truth
          exact below true f ⟨by omega, e, listed, by omega⟩
      | false, f, ⟨lower, _, most, truth⟩ => by
        simp only [hold, Bool.false_eq_true, if_false] at truth
        exact below false f ⟨lower, most.mono (by omega)⟩
    refine P.model_closed.unfounded (fun f => db.level f = c ∧ db.AtMost f t)
      ⟨fun g hg h => ?_, fun rule hr σ h => ?_⟩ f ⟨level, most⟩
    · obtain ⟨e, listed, _⟩ := valid.given g hg
      have := h.2.2.2 e listed
      omega
    · have fails : db.Fails _ (db.level (rule.head.ground σ)) t σ _ := valid.closed rule hr σ t (by omega) h.2
      rw [h.1] at fails
      exact fails.imp_left (·.imp fun _ h => ⟨h.1, h.2.mono upper⟩)

/-- What the model decides, the well-founded model decides in the same way. -/
theorem sound (valid : db.Valid P) (c : Nat) : (db.Base c).Within P.Model := by
  induction c with
  | zero => exact fun | true, _, h | false, _, h => absurd h.1 (Nat.not_lt_zero _)
  | succ c below =>
    have settled (k) : Settled db P c k := by
      induction k with
      | zero => exact fun f _ => ⟨fun e listed _ _ => by have := valid.truths f e listed; omega,
          fun t most _ _ => by have := most.2.1; omega⟩
      | succ k before => exact round valid below before
    intro b f known
    by_cases own : db.level f = c
    · match b, known with
      | true, ⟨_, e, listed, positive⟩ => exact (settled (2 ^ 31) f own).1 e listed positive (by omega)
      | false, ⟨_, most⟩ => exact (settled (2 ^ 31) f own).2 _ most (by omega) (by omega)
    · match b, known with
      | true, ⟨_, h⟩ => exact below true f ⟨by omega, h⟩
      | false, ⟨_, h⟩ => exact below false f ⟨by omega, h⟩

/-- The model's own verdicts, with all that it does not cover taken for both true and false. -/
private def verdicts (db : Database) : Knowledge
  | true, f => ¬ db.AtMost f 0
  | false, f => ∀ e, db.Listed f e → e.truth < 0

private theorem verdicts_refute (valid : db.Valid P) {c σ body}
    (all : ∀ l ∈ body, l.Is P.arithmetic (verdicts db) σ true) : ¬ db.Fails P.arithmetic c 0 σ body := by
  rintro (⟨l, hl, fails⟩ | ⟨atom, hl, _, most⟩)
  · refine (all l hl).clash (fun b f verdict upper => ?_) fails
    match b, verdict, upper with
    | true, verdict, ⟨_, t, most, _⟩ => exact verdict (most.mono (by grind [hold]))
    | false, verdict, ⟨_, e, listed, truth⟩ =>
      have := verdict e listed
      have := valid.truths f e listed
      simp only [lack] at truth; omega
  · exact (by simpa only [Literal.Is] using all _ hl : verdicts db true _) most

private theorem verdicts_closed (valid : db.Valid P) : P.Closed (verdicts db) where
  given g hg most := by
    obtain ⟨e, listed, _⟩ := valid.given g hg
    have := most.2.2 e listed
    omega
  rules rule hr σ body most := valid.verdicts_refute body (valid.closed rule hr σ 0 (by omega) most)
  unfounded U unfounded f member e listed := by
    induction level : db.level f using Nat.strongRecOn generalizing f e with | _ c lower
    induction wave : e.wave using Nat.strongRecOn generalizing f e with | _ n earlier
    refine Int.not_le.1 fun possible => ?_
    rcases valid.supported f e listed with ⟨g, hg, rfl⟩ | ⟨rule, hr, σ, w, rfl, _, body⟩
    · exact unfounded.1 g hg member
    rcases unfounded.2 rule hr σ member with ⟨l, hl, fails⟩ | ⟨atom, hl, member⟩
    · refine (body l hl).clash (fun b f known verdict => ?_) fails
      clear lower earlier body
      match b, known, verdict with
      | true, ⟨_, e', listed, truth, _⟩, verdict =>
        have := verdict e' listed
        simp only [hold] at truth; omega
      | false, ⟨_, t, most, truth⟩, verdict =>
        refine verdict ⟨most.1, by omega, fun e' listed => ?_⟩
        have := most.2.2 e' listed
        have := valid.truths f e' listed
        simp only [lack] at truth; omega
    · have known := body _ hl
      rw [Literal.Is] at known
      obtain ⟨_, e', listed', truth, wave'⟩ := known
      have : e'.truth < 0 := by
        by_cases own : db.level (atom.ground σ) = c
        · exact earlier _ (by omega) _ member e' listed' own rfl
        · exact lower _ (by omega) _ member e' listed' rfl
      simp only [hold] at truth; omega

/-- A body that is true in the well-founded model has a positive truth. -/
theorem not_fails (valid : db.Valid P) {c σ body} (all : ∀ l ∈ body, l.Is P.arithmetic P.Model σ true) :
    ¬ db.Fails P.arithmetic c 0 σ body :=
  valid.verdicts_refute fun l hl => (all l hl).mono fun _ _ h => h _ valid.verdicts_closed

/-- A covered fact is true if it is listed with a positive truth, and false unless with 0 or more. -/
theorem exact (valid : db.Valid P) {f : Fact} (covered : (db.at f.relation).Covers f.row) :
    (P.Model true f ↔ ∃ e, db.Listed f e ∧ 0 < e.truth) ∧
      (P.Model false f ↔ ∀ e, db.Listed f e → e.truth < 0) := by
  have sound := valid.sound (db.level f + 1)
  refine ⟨⟨fun yes => Classical.byContradiction fun none => ?_, fun h => sound true f ⟨by omega, h⟩⟩,
    fun no => no _ valid.verdicts_closed, fun h => sound false f ⟨by omega, covered, by omega, fun e listed => ?_⟩⟩
  · exact yes _ valid.verdicts_closed ⟨covered, by omega, fun e listed => Int.not_lt.1 fun h => none ⟨e, listed, h⟩⟩
  · have := h e listed; omega

end Valid
end Whycert.Datalog.Database
