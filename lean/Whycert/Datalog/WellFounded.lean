import Whycert.Statement

/-! The well-founded model is closed and consistent. -/

namespace Whycert.Datalog

variable {A : Arithmetic} {K K' : Knowledge}

/-- `K'` knows all that `K` does. -/
def Knowledge.Within (K K' : Knowledge) : Prop := ∀ b f, K b f → K' b f

/-- Neither says of a fact the opposite of the other. -/
def Knowledge.Compatible (K K' : Knowledge) : Prop := ∀ b f, K b f → ¬ K' (!b) f

theorem Literal.Is.mono (within : K.Within K') {σ b} {l : Literal} (h : l.Is A K σ b) : l.Is A K' σ b := by
  cases l <;> rw [Literal.Is] at h ⊢ <;> try exact h
  case holds => exact within _ _ h
  case lacks =>
    cases b
    · exact Exists.imp (fun _ h => ⟨h.1, within _ _ h.2⟩) h
    · exact fun row fit => within _ _ (h row fit)
  case aggregate =>
    obtain ⟨tuples, different, solved, others, result⟩ := h
    refine ⟨tuples, different, fun tuple h => ?_, fun τ same h => ?_, result⟩
    · obtain ⟨τ, same, gives, body⟩ := solved tuple h
      exact ⟨τ, same, gives, fun l hl => (body l hl).mono within⟩
    · obtain ⟨l, hl, fails⟩ := others τ same h
      exact ⟨l, hl, fails.mono within⟩
termination_by l

theorem Fold.apply_perm {fold : Fold} {values values' : List Value} (perm : values.Perm values') :
    fold.apply A values = fold.apply A values' := by
  have numbers := perm.filterMap Value.int?
  have sum : (values.filterMap Value.int?).sum = (values'.filterMap Value.int?).sum :=
    numbers.foldr_eq' (by intros; omega) 0
  have least : (values.filterMap Value.int?).min? = (values'.filterMap Value.int?).min? := by
    ext n; simp only [List.min?_eq_some_iff, numbers.mem_iff]
  have greatest : (values.filterMap Value.int?).max? = (values'.filterMap Value.int?).max? := by
    ext n; simp only [List.max?_eq_some_iff, numbers.mem_iff]
  simp only [Fold.apply, perm.all_eq, numbers.length_eq, sum, least, greatest]

theorem Literal.Is.clash {K K' : Knowledge} (compatible : K.Compatible K') {σ} {l : Literal}
    (yes : l.Is A K σ true) (no : l.Is A K' σ false) : False := by
  cases l <;> rw [Literal.Is] at yes no
  case holds => exact compatible _ _ yes no
  case lacks => exact Exists.elim no fun row h => compatible _ _ (yes row h.1) h.2
  case equal => simp [yes] at no
  case test => simp [yes] at no
  case compute => grind
  case aggregate =>
    obtain ⟨tuples, different, solved, others, x, value, equal⟩ := yes
    obtain ⟨tuples', different', solved', others', x', value', unequal⟩ := no
    have converse : K'.Compatible K := fun b f h' h => compatible _ f h (by simpa using h')
    have perm : tuples.Perm tuples' := (List.perm_ext_iff_of_nodup different different').2 fun tuple => by
      constructor <;> intro h <;> apply Classical.byContradiction <;> intro absent
      · obtain ⟨τ, same, rfl, body⟩ := solved tuple h
        obtain ⟨l, hl, fails⟩ := others' τ same absent
        exact (body l hl).clash compatible fails
      · obtain ⟨τ, same, rfl, body⟩ := solved' tuple h
        obtain ⟨l, hl, fails⟩ := others τ same absent
        exact (body l hl).clash converse fails
    cases value.symm.trans ((Fold.apply_perm (perm.map _)).trans value')
    simp [equal] at unequal
termination_by l

namespace Program
variable {P : Program}

theorem Unfounded.mono {U} (within : K.Within K') (h : P.Unfounded K U) : P.Unfounded K' U :=
  ⟨h.1, fun rule hr σ head => (h.2 rule hr σ head).imp_left (·.imp fun _ h => ⟨h.1, h.2.mono within⟩)⟩

theorem model_closed (P : Program) : P.Closed P.Model where
  given g h _ closed := closed.given g h
  rules rule hr σ body K closed := closed.rules rule hr σ fun l hl => (body l hl).mono fun _ _ h => h K closed
  unfounded U unfounded f h K closed := closed.unfounded U (unfounded.mono fun _ _ h => h K closed) f h

/-- The false facts are an unfounded set. -/
theorem false_unfounded (P : Program) : P.Unfounded P.Model (P.Model false) := by
  let K : Knowledge := fun | true => P.Model true | false => fun f => ∃ U, P.Unfounded P.Model U ∧ U f
  have within : K.Within P.Model
    | true, _, h => h
    | false, f, ⟨U, unfounded, h⟩ => P.model_closed.unfounded U unfounded f h
  have closed : P.Closed K := ⟨P.model_closed.given,
    fun rule hr σ body => P.model_closed.rules rule hr σ fun l hl => (body l hl).mono within,
    fun U unfounded _ h => ⟨U, unfounded.mono within, h⟩⟩
  refine ⟨fun g hg h => ?_, fun rule hr σ h => ?_⟩ <;> obtain ⟨U, unfounded, member⟩ := h K closed
  · exact unfounded.1 g hg member
  · exact (unfounded.2 rule hr σ member).imp_right
      (·.imp fun _ h => ⟨h.1, P.model_closed.unfounded U unfounded _ h.2⟩)

/-- No fact is both true and false. -/
theorem consistent (P : Program) (f : Fact) (yes : P.Model true f) : ¬ P.Model false f := by
  -- Taking all that is undefined for both true and false gives closed knowledge too.
  let dual : Knowledge := fun b f => ¬ P.Model (!b) f
  refine yes dual ⟨P.false_unfounded.1, fun rule hr σ body no => ?_, fun U unfounded f member yes => ?_⟩
  · rcases P.false_unfounded.2 rule hr σ no with ⟨l, hl, fails⟩ | ⟨atom, hl, no⟩
    · exact (body l hl).clash (K' := P.Model) (fun _ _ h => h) fails
    · exact (by simpa only [Literal.Is] using body _ hl : dual true _) no
  · let K : Knowledge := fun | true => fun f => P.Model true f ∧ ¬ U f | false => P.Model false
    have within : K.Within P.Model | true, _, h => h.1 | false, _, h => h
    refine (yes K ⟨fun g h => ⟨P.model_closed.given g h, unfounded.1 g h⟩, fun rule hr σ body => ?_,
      fun U h => P.model_closed.unfounded U (h.mono within)⟩).2 member
    refine ⟨P.model_closed.rules rule hr σ fun l hl => (body l hl).mono within, fun head => ?_⟩
    rcases unfounded.2 rule hr σ head with ⟨l, hl, fails⟩ | ⟨atom, hl, member⟩
    · exact ((body l hl).mono within).clash (K' := dual) (fun _ _ h h' => h' (by simpa using h)) fails
    · exact (by simpa only [Literal.Is] using body _ hl : K true _).2 member

theorem only_all (P : Program) : P.only .all = P := by
  cases P; simp [only, Choice.all]

end Program

end Whycert.Datalog
