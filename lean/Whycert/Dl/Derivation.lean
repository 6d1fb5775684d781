import Whycert.Dl.Laws

/-! Replaying a DL derivation, by reverse unit propagation. -/

namespace Whycert.Dl
open Std

variable {O : Ontology} {S : Choice}

/-- The atom to which all that are true by their form are rewritten. -/
def verum : Atom Point := .same (.var 0) (.var 0)

def equation (s t : Point) : Atom Point :=
  if s = t then verum else if compare s t = .lt then .same s t else .same t s

def forward (r : Role) (s t : Point) : Atom Point :=
  if r.inverse then .edge r.flip t s else .edge r s t

/-- The form in which literals are compared. -/
def normal (O : Ontology) : Literal Point → Literal Point
  | (.same s t, sign) => (equation s t, sign)
  | (.edge r s t, sign) => (forward r s t, sign)
  | (.mem c t, sign) =>
    match O.concepts[c]? with
    | some .nothing => (verum, !sign)
    | some .individual | some .anonymous => (equation t (.nominal c), sign)
    | some (.hasSelf r) => (forward r t t, sign)
    | _ => (.mem c t, sign)

def World.Right (w : World O S) (σ : Nat → w.Δ) (l : Literal Point) : Prop :=
  l.1.Holds w.I (w.eval σ) ↔ l.2

theorem World.right_normal (w : World O S) {σ} (l) : w.Right σ (normal O l) ↔ w.Right σ l := by
  have equations s t : (equation s t).Holds w.I (w.eval σ) ↔ w.eval σ s = w.eval σ t := by
    grind [equation, verum, Atom.Holds]
  have edges r s t : (forward r s t).Holds w.I (w.eval σ) ↔ r.Joins w.I (w.eval σ s) (w.eval σ t) := by
    cases h : r.inverse <;> simp [forward, Atom.Holds, Role.Joins, Role.flip, h]
  obtain ⟨atom, sign⟩ := l
  cases atom <;> simp only [normal] <;> try split
  all_goals simp only [World.Right, equations, edges]; try rfl
  all_goals have means := w.model.concepts _ _ ‹_›
  · simp [Atom.Holds, verum, means _]
  · simp [Atom.Holds, World.eval, means.2]
  · simp [Atom.Holds, World.eval, means.2]
  · simp [Atom.Holds, means _]

/-- Literals that are wrong wherever the clause is. -/
abbrev Wrong (O S) (clause : Clause) := {set : HashSet (Literal Point) //
  ∀ (w : World O S) σ, ¬ Satisfied w.I (w.eval σ) clause → ∀ l ∈ set, ¬ w.Right σ l}

/-- Either the clause is shown, or propagation goes on. -/
abbrev Progress (O S) (clause : Clause) :=
  PLift (∀ (w : World O S) σ, Satisfied w.I (w.eval σ) clause) ⊕ Wrong O S clause

/-- Takes in a clause that is right wherever `clause` is wrong. -/
def propagate {clause : Clause} (wrong : Wrong O S clause) (next : Clause)
    (follows : ∀ (w : World O S) σ, ¬ Satisfied w.I (w.eval σ) clause → Satisfied w.I (w.eval σ) next) :
    Progress O S clause :=
  let left := (next.map (normal O)).filter (· ∉ wrong.1)
  have some_left (w : World O S) σ (h : ¬ Satisfied w.I (w.eval σ) clause) : ∃ l ∈ left, w.Right σ l := by
    obtain ⟨l, hl, right⟩ := follows w σ h
    have right := (w.right_normal l).2 right
    exact ⟨_, List.mem_filter.2 ⟨List.mem_map_of_mem hl,
      decide_eq_true fun known => wrong.2 w σ h _ known right⟩, right⟩
  match left, some_left with
  | [], some_left => .inl ⟨fun w σ => Classical.not_not.1 fun h => by simpa using some_left w σ h⟩
  | l :: rest, some_left =>
    if unit : ∀ other ∈ rest, other = l then
      .inr ⟨wrong.1.insert (l.1, !l.2), fun w σ h other known => by
        obtain ⟨l', member, right⟩ := some_left w σ h
        cases (List.mem_cons.1 member).elim id (unit l')
        rcases HashSet.mem_insert.1 known with same | known
        · cases eq_of_beq same; simp_all [World.Right]
        · exact wrong.2 w σ h other known⟩
    else .inr wrong

structure Step where
  clause : Clause
  instances : List (Law × List Point)

def Step.check (before : Array (Valid O S)) (step : Step) : Check (Valid O S) := do
  let start : Progress O S step.clause := .inr ⟨(∅ : HashSet _).insert (verum, false), by
    simp +contextual [World.Right, verum, Atom.Holds]⟩
  let supposed := step.clause.attach.foldl (init := start) fun
    | .inr wrong, ⟨l, hl⟩ => propagate wrong [(l.1, !l.2)] fun w σ h => by
      have : ¬ (l.1.Holds w.I (w.eval σ) ↔ l.2) := fun right => h ⟨l, hl, right⟩
      simp only [satisfied_cons]; grind
    | done, _ => done
  let ending ← step.instances.foldlM (init := supposed) fun
    | .inr wrong, (law, points) => do
      let ⟨next, valid⟩ ← law.instance before points
      return propagate wrong next fun w σ _ => valid w σ
    | done, _ => return done
  match ending with
  | .inl ⟨valid⟩ => return ⟨step.clause, valid⟩
  | .inr _ => reject "wrong-premise"

def inclusion (wf : O.concepts[0]? = some .thing) :
    Valid O S → Option {i : Expression × Expression // O.Entails S i.1 i.2}
  | ⟨[(.mem 0 (.var 0), false), (.mem c (.var 0), outside), (.mem d (.var 0), inside)], valid⟩ =>
    some ⟨(⟨c, !outside⟩, ⟨d, inside⟩), fun Δ I element model x object => by
      have := valid (.of model) fun _ => x
      have top := model.concepts _ _ wf x
      simp only [satisfied_cons, satisfied_nil] at this
      change (I.mem 0 x ↔ _) ∨ (I.mem c x ↔ _) ∨ (I.mem d x ↔ _) ∨ _ at this
      clear valid
      simp only [Expression.Has]; grind⟩
  | _ => none

/-- For each step, the inclusion between expressions of the ontology that it proves, if any.
Steps that are not `wanted` are skipped, and prove nothing. -/
def replay (wf : O.WellFormed) (S : Choice) (added : Array Concept) (steps : Array Step)
    (wanted : Nat → Bool := fun _ => true) :
    Check (Array (Option {i : Expression × Expression // O.Entails S i.1 i.2})) := do
  let wider := { O with concepts := O.concepts ++ added }
  let ⟨counting⟩ ← ensure (∀ concept ∈ added.toList, concept.isAtLeast) "wrong-concept"
  let ⟨ordered⟩ ← ordered wider.concepts "wrong-concept"
  let ⟨top⟩ ← ensure (wider.concepts[0]? = some .thing) "ill-formed-theory"
  let skipped : Valid wider S := ⟨[(verum, true)], by simp [verum, Atom.Holds]⟩
  let clauses : Array (Valid wider S) ← steps.foldlM (init := #[]) fun before step => do
    return before.push (← if wanted before.size then step.check before else pure skipped)
  return clauses.map fun clause => (inclusion top clause).bind fun ⟨(c, d), entails⟩ =>
    if h : c.concept < O.concepts.size ∧ d.concept < O.concepts.size then
      some ⟨(c, d), conservative wf counting ordered h.1 h.2 entails⟩
    else none

end Whycert.Dl
