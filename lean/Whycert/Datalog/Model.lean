import Whycert.Datalog.Exact
import Whycert.Datalog.Join
import Whycert.Datalog.Positions

/-! Checking, in one pass over the instances, that a model is closed and supported. -/

namespace Whycert.Datalog
open Std

variable (P : Program) (db : Database)

/-- One relation's entries, and a hint of where each row is among them. -/
structure Rows (r : Nat) where
  entries : Array Entry
  same : entries.toList = (db.at r).entries
  positions : Positions

def Rows.of (r : Nat) : Rows db r :=
  let entries := (db.at r).entries.toArray
  -- The rows of an input are met in their order.
  ⟨entries, rfl, if (db.at r).isInput then {} else .of entries⟩

variable {db} {r : Nat}

/-- The row's entry and its position, which is often the `guess`. -/
@[inline] def Rows.find (rows : Rows db r) (row : List Value) (guess : Nat) :
    Check {found : Nat × Entry // rows.entries[found.1]? = some found.2 ∧ db.Listed ⟨r, row⟩ found.2} := do
  let i := rows.positions.find rows.entries row guess
  let ⟨e, entry⟩ ← need rows.entries[i]? "missing-fact"
  let ⟨same⟩ ← ensure (e.row == row) "missing-fact"
  return ⟨(i, e), entry, rows.same ▸ Array.mem_toList_iff.2 (Array.mem_of_getElem? entry), eq_of_beq same⟩

/-- Which entries are known to be supported, and the position after the one that was last met. -/
structure Marks (rows : Rows db r) where
  marks : Array Bool
  next : Nat
  supported : ∀ (i : Nat) e, marks[i]? = some true → rows.entries[i]? = some e → db.Supported P ⟨r, e.row⟩ e

variable {P} {rows : Rows db r}

@[inline] def Marks.add (marks : Marks P rows) (i : Nat) {e} (entry : rows.entries[i]? = some e)
    (supported : db.Supported P ⟨r, e.row⟩ e) : Marks P rows :=
  ⟨marks.1.setIfInBounds i true, i + 1, fun j e' marked entry' => by
    by_cases same : i = j
    · cases (same ▸ entry).symm.trans entry'; exact supported
    · exact marks.supported j e' (by rwa [Array.getElem?_setIfInBounds_ne same] at marked) entry'⟩

/-- Goes through the instances of the rule whose heads have the key in the columns. -/
def checkRule (rule : {rule // rule ∈ P.rules ∧ rule.head.relation = r})
    (plan : {plan : Plan // ∀ l, l ∈ plan.map (·.1) ↔ l ∈ rule.1.body}) (columns : List Nat) (key : List Value)
    (marks : Marks P rows) : Check {_marks : Marks P rows // ∀ σ θ, θ ≤ 0 →
      project columns (rule.1.head.ground σ).row = key → db.AtMost (rule.1.head.ground σ) θ →
      db.Fails P.arithmetic (db.at r).level θ σ rule.1.body} := do
  let C : Context := ⟨P.arithmetic, db, (db.at r).level⟩
  let expand := Context.expand Context.maxNesting C
  let head := rule.1.head
  let keyed := columns.map (head.terms[·]?.getD (.value default))
  have starts {σ} (h : project columns (head.ground σ).row = key) :
      ∃ env, Env.empty.unify keyed key = some env ∧ env.Agrees σ :=
    Env.unify_iff.2 ⟨Env.agrees_empty, h ▸ List.map_map.trans (List.map_congr_left fun c _ => by
      simp only [Function.comp, Atom.ground, List.getElem?_map]
      cases head.terms[c]? <;> rfl)⟩
  match unified : Env.empty.unify keyed key with
  | none => return ⟨marks, fun _ _ _ h => by simpa [unified] using starts h⟩
  | some env =>
  let ⟨marks, exhausts⟩ ← Context.search (State := Marks P rows) (R := C.Follows (plan.1.map (·.1)) { env })
    (Q := fun q => ∀ σ θ, θ ≤ 0 → θ < q.truth → q.env.Agrees σ → db.AtMost (head.ground σ) θ →
      db.Fails P.arithmetic C.level θ σ (plan.1.map (·.1))) expand
    (fun q follows marks => do
      if valued : q.valued then
        let ⟨row, bound⟩ ← need (q.env.evalAll head.terms) "bad-plan"
        let ⟨(i, e), entry, listed⟩ ← rows.find row marks.next
        let ⟨closed⟩ ← ensure (q.truth ≤ e.truth) "missing-fact"
        have ground {σ} (agrees : q.env.Agrees σ) : head.ground σ = ⟨r, e.row⟩ := by
          rw [Atom.ground, agrees.evalAll bound, listed.2, rule.2.2]
        let marks := if h : e.truth = q.truth ∧ q.wave < e.wave then
            marks.add i entry <| .inr ⟨rule.1, rule.2.1, _, _, ground q.env.agrees_total, h.2, fun l hl =>
              h.1 ▸ ((follows valued).2.2.2 _ q.env.agrees_total).2 l ((plan.2 l).2 hl)⟩
          else { marks with next := i + 1 }
        return ⟨marks, fun σ θ _ low agrees most => by
          have : e.truth ≤ θ := (ground agrees ▸ most).2.2 e ⟨listed.1, rfl⟩
          omega⟩
      else
        -- A literal that was passed over may have its inputs by now, and be false.
        let ⟨[], _, dead⟩ ← Context.solutions expand plan.1 q | missingValue
        return ⟨marks, fun σ θ top low agrees most => (dead σ θ ⟨most.2.1, top⟩ low agrees).resolve_right (by simp)⟩)
    plan.1 { env } (fun _ h => h) marks
  return ⟨marks, fun σ θ top h most => by
    have agrees : env.Agrees σ := by simpa [unified] using starts h
    refine Database.Fails.mono ?_ fun l => (plan.2 l).1
    exact (exhausts σ θ ⟨most.2.1, top⟩ (by simp only; omega) agrees).elim id
      fun ⟨q, closed, agrees, low⟩ => closed σ θ top low agrees most⟩

variable (P db)

def checkRelation (given : Groups Nat P.given (·.2.relation)) (rules : Groups Nat P.rules (·.head.relation))
    (r : Nat) : Shows ((∀ g ∈ given.get r, ∃ e, db.Listed g.2 e ∧ e.truth = T) ∧
      (∀ rule ∈ rules.get r, db.ClosedUnder P rule) ∧
      ∀ e ∈ (db.at r).entries, (e.truth ≤ T ∧ e.truth ≠ 1 ∧ e.truth ≠ -1) ∧ db.Supported P ⟨r, e.row⟩ e) := do
  let R := db.at r
  let rows := Rows.of db r
  let ⟨truths⟩ ← ensure (∀ e ∈ R.entries, e.truth ≤ T ∧ e.truth ≠ 1 ∧ e.truth ≠ -1) "bad-truth"
  let marks : Marks P rows := ⟨.replicate rows.entries.size false, 0, by simp [Array.getElem?_replicate]⟩
  let ⟨marks, listed⟩ ← sweep (P := fun g => ∃ e, db.Listed g.2 e ∧ e.truth = T) (given.get r) marks
    fun g h marks => do
      let ⟨(i, e), entry, listed⟩ ← rows.find g.2.row marks.next
      let ⟨outright⟩ ← ensure (e.truth = T) "missing-fact"
      have h := Groups.mem_get.1 h
      have fact : g.2 = ⟨r, e.row⟩ := by rw [listed.2, ← h.2]
      return ⟨marks.add i entry (.inl ⟨g, h.1, fact⟩), e, fact ▸ ⟨listed.1, rfl⟩, outright⟩
  let ⟨(marks, _), closed⟩ ← sweep (P := db.ClosedUnder P) (rules.get r) (marks, 0) fun rule h (marks, position) => do
    let ⟨concluded⟩ ← ensure (¬ R.isInput) "not-covered"
    have h := Groups.mem_get.1 h
    let ⟨marks, all⟩ ← sweep R.demands marks fun demand _ marks =>
      let plan := Plan.of rule.body (demand.plans[position]?.getD [])
      sweep demand.keys.toList marks fun key _ => checkRule ⟨rule, h⟩ plan demand.columns key
    return ⟨(marks, position + 1), fun σ θ top most => by
      have covered : R.Covers (rule.head.ground σ).row := by simpa only [Atom.ground, h.2] using most.1
      obtain ⟨demand, hd, key⟩ := covered.resolve_left concluded
      exact h.2 ▸ all demand hd _ (HashSet.mem_toList.2 key) σ θ top rfl most⟩
  let ⟨marked⟩ ← ensure (marks.1 = .replicate rows.entries.size true) "unsupported-fact"
  shown ⟨listed, closed, fun e h => ⟨truths e h, by
    obtain ⟨i, hi, entry⟩ := Array.mem_iff_getElem.1 (Array.mem_toList_iff.1 (rows.same ▸ h))
    exact marks.supported i e (by simp [marked, hi]) (by simp [hi, entry])⟩⟩

def Database.check : Shows (db.Valid P) := do
  let ⟨known⟩ ← ensure ((∀ g ∈ P.given, g.2.relation < db.relations.size) ∧
    ∀ rule ∈ P.rules, rule.head.relation < db.relations.size) "wrong-length"
  let given := Groups.of P.given (·.2.relation)
  let rules := Groups.of P.rules (·.head.relation)
  let ⟨all⟩ ← every (List.range db.relations.size) (checkRelation P db given rules)
  have all r h := all r (List.mem_range.2 h)
  have entries (f : Fact) (e) (listed : db.Listed f e) := (all f.relation (Nat.lt_of_not_le fun h => by
    simpa [Database.at, h] using listed.1)).2.2 e listed.1
  shown {
    truths := fun f e listed => (entries f e listed).1
    given := fun g h => (all _ (known.1 g h)).1 g (by simpa using h)
    closed := fun rule h => (all _ (known.2 rule h)).2.1 rule (by simpa using h)
    supported := fun f e listed => by simpa only [listed.2] using (entries f e listed).2 }

end Whycert.Datalog
