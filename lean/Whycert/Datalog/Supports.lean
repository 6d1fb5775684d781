import Whycert.Datalog.Derivation
import Whycert.Datalog.Queries
import Whycert.Lists.Answers

/-! An oracle for supports: propagation over the true instances that can lead to a goal. -/

namespace Whycert.Datalog
open Std

variable {P : Program} {db : Database}

def Rule.premises (rule : Rule) (σ : Assignment) : List Fact :=
  (rule.body.filterMap Literal.atom?).map (·.ground σ)

theorem Rule.forall_premises {rule : Rule} {σ} {Q : Fact → Prop} :
    (∀ f ∈ rule.premises σ, Q f) ↔ ∀ atom, .holds atom ∈ rule.body → Q (atom.ground σ) := by
  simp only [premises, List.forall_mem_map, List.forall_mem_filterMap]
  exact ⟨fun h atom member => h _ member atom rfl, fun h l member atom same => by
    cases l <;> cases same; exact h _ member⟩

structure Inference where
  head : Fact
  /-- The axiom. -/
  source : Nat
  premises : List Fact

/-- That it is an instance of the rule whose body is true. -/
def Inference.Of (i : Inference) (P : Program) (rule : Rule) : Prop :=
  ∃ σ, ⟨rule.head.ground σ, rule.clause, rule.premises σ⟩ = i ∧ ∀ l ∈ rule.body, l.Is P.arithmetic P.Model σ true

def Inference.Valid (i : Inference) (P : Program) : Prop :=
  (∃ g ∈ P.given, ⟨g.2, g.1, []⟩ = i) ∨ ∃ rule ∈ P.rules, i.Of P rule

def Env.groundAll (env : Env) : (atoms : List Atom) →
    Option {facts : List Fact // ∀ σ, env.Agrees σ → atoms.map (·.ground σ) = facts}
  | [] => some ⟨[], fun _ _ => rfl⟩
  | atom :: rest => match bound : env.evalAll atom.terms with
    | none => none
    | some row => (env.groundAll rest).map fun ⟨others, h⟩ =>
      ⟨⟨atom.relation, row⟩ :: others, fun σ agrees => by rw [List.map_cons, h σ agrees, Atom.ground, agrees.evalAll bound]⟩

/-- The true instances of a rule that conclude a fact. -/
def instances (valid : db.Valid P) (top : Nat) (f : Fact) (rule : Rule) (order : List Nat) :
    Check {found : List Inference // ∀ i, i ∈ found ↔ i.head = f ∧ i.Of P rule} := do
  let C : Context := ⟨P.arithmetic, db, top / 2 * 2⟩
  let ⟨same⟩ ← ensure (rule.head.relation = f.relation) "wrong-premise"
  have start σ : (∃ env, Env.empty.unify rule.head.terms f.row = some env ∧ env.Agrees σ) ↔ rule.head.ground σ = f := by
    cases f; simp_all [Env.unify_iff, Atom.ground]
  match unified : Env.empty.unify rule.head.terms f.row with
  | none => return ⟨[], fun i => ⟨nofun, by rintro ⟨head, σ, rfl, _⟩; simpa [unified] using (start σ).2 head⟩⟩
  | some env =>
  have start σ : env.Agrees σ ↔ rule.head.ground σ = f := by simpa [unified] using start σ
  let ⟨plan, literals⟩ := Plan.of rule.body order
  let ⟨found, sound, complete⟩ ← Context.solutions (Context.expand Context.maxNesting C) plan { env }
  let solved := found.filter fun (q : Partial) => 0 < q.truth
  let .ok ⟨valued⟩ := ensure (∀ q ∈ solved, q.valued) "" | missingValue
  let ⟨all, h⟩ ← collect (R := fun (q : Partial) (i : Inference) =>
    ∃ σ, q.env.Agrees σ ∧ Inference.mk f rule.clause (rule.premises σ) = i)
    solved fun q => do
      let ⟨⟨facts, h⟩, _⟩ ← need (q.env.groundAll (rule.body.filterMap Literal.atom?)) "bad-plan"
      return ⟨[⟨f, rule.clause, facts⟩], fun i => List.mem_singleton.trans
        ⟨fun same => ⟨_, q.env.agrees_total, by rw [same, Rule.premises, h _ q.env.agrees_total]⟩,
          fun ⟨σ, agrees, same⟩ => by rw [← same, Rule.premises, h σ agrees]⟩⟩
  return ⟨all, fun i => (h i).trans ⟨by
    rintro ⟨q, member, σ, agrees, rfl⟩
    have ⟨hq, positive⟩ := List.mem_filter.1 member
    have ⟨head, body⟩ := (sound q hq (valued q member)).2.2.2 σ agrees
    exact ⟨rfl, σ, by rw [(start σ).1 head], fun l hl =>
      ((body l ((literals l).2 hl)).mono (Database.lower_base (of_decide_eq_true positive))).mono (valid.sound top)⟩, by
    rintro ⟨head, σ, rfl, body⟩
    obtain ⟨q, hq, agrees, positive⟩ := (complete σ 0 (by omega) (by simp) ((start σ).2 head)).resolve_left
      (valid.not_fails fun l hl => body l ((literals l).1 hl))
    exact ⟨q, List.mem_filter.2 ⟨hq, decide_eq_true positive⟩, σ, agrees, by rw [← head]⟩⟩⟩

/-- All the inferences of a fact. -/
def inferences (valid : db.Valid P) (top : Nat) (given : Groups Fact P.given (·.2))
    (rules : Groups Nat P.rules (·.head.relation)) (f : Fact) :
    Check {found : List Inference // ∀ i, i ∈ found ↔ i.head = f ∧ i.Valid P} := do
  let demand := (db.at f.relation).demands.find? fun demand => project demand.columns f.row ∈ demand.keys
  let ⟨found, h⟩ ← collect (rules.get f.relation).zipIdx fun entry =>
    instances valid top f entry.1 ((demand.bind (·.plans[entry.2]?)).getD [])
  return ⟨(given.get f).map (fun g => ⟨g.2, g.1, []⟩) ++ found, fun i => by
    simp only [List.mem_append, List.mem_map, Groups.mem_get, h]
    constructor
    · rintro (⟨g, hg, rfl⟩ | ⟨entry, member, head, of⟩)
      · exact ⟨hg.2, .inl ⟨g, hg.1, rfl⟩⟩
      · exact ⟨head, .inr ⟨_, (Groups.mem_get.1 (List.fst_mem_of_mem_zipIdx member)).1, of⟩⟩
    · rintro ⟨head, ⟨g, hg, rfl⟩ | ⟨rule, hr, σ, rfl, body⟩⟩
      · exact .inl ⟨g, ⟨hg, head⟩, rfl⟩
      · obtain ⟨n, entry⟩ := List.getElem?_of_mem (rules.mem_get.2 ⟨hr, congrArg Fact.relation head⟩)
        exact .inr ⟨(rule, n), List.mem_zipIdx_iff_getElem?.2 entry, head, σ, rfl, body⟩⟩

theorem Program.Supports.infer {S : Choice} {i : Inference} (valid : i.Valid P) (chosen : S i.source)
    (premises : ∀ f ∈ i.premises, P.Supports S f) : P.Supports S i.head := by
  obtain ⟨g, hg, rfl⟩ | ⟨rule, hr, σ, rfl, body⟩ := valid
  · exact .given hg chosen
  · exact .rule hr chosen body (Rule.forall_premises.1 premises)

theorem Program.Supports.least {S : Choice} {Q : Fact → Prop} {f} (h : P.Supports S f)
    (closed : ∀ i : Inference, i.Valid P → S i.source → (∀ f ∈ i.premises, Q f) → Q i.head) : Q f := by
  induction h with
  | given hg chosen => exact closed ⟨_, _, []⟩ (.inl ⟨_, hg, rfl⟩) chosen nofun
  | rule hr chosen body _ ih => exact closed ⟨_, _, _⟩ (.inr ⟨_, hr, _, rfl, body⟩) chosen (Rule.forall_premises.2 ih)

/-- Facts that `A` and all above it support. -/
abbrev Supported (P : Program) (A : Axioms) := {set : HashSet Fact // ∀ f ∈ set, ∀ S, A.has ⊆ S → P.Supports S f}

def propagate {A : Axioms} (users : Fact → List {i : Inference // i.Valid P}) :
    (fuel : Nat) → List {i : Inference // i.Valid P} → Supported P A → Supported P A
  | 0, _, known | _, [], known => known
  | fuel + 1, ⟨i, valid⟩ :: todo, known =>
    if h : A.has i.source ∧ i.head ∉ known.1 ∧ ∀ f ∈ i.premises, f ∈ known.1 then
      propagate users fuel (users i.head ++ todo) ⟨known.1.insert i.head, fun f member S more =>
        (HashSet.mem_insert.1 member).elim
          (fun same => eq_of_beq same ▸ .infer valid (more _ h.1) fun f hf => known.2 f (h.2.2 f hf) S more)
          (known.2 f · S more)⟩
    else propagate users fuel todo known

def supportsOracle (valid : db.Valid P) (given : Groups Fact P.given (·.2)) (keep : List Nat) (goal : Nat) :
    Check (Oracle P.supports keep goal) := do
  let ⟨atom, entry⟩ ← need P.goals[goal]?
  let ⟨f, ground⟩ ← atom.fact
  let into := inferences valid db.top given (.of _ _)
  let cone ← close [f] fun f => ((into f).toOption.map (·.1.flatMap (·.premises))).getD []
  let ⟨graph, exact⟩ ← collect cone.set.toList into
  let ⟨inside⟩ ← ensure (∀ i ∈ graph, ∀ f ∈ i.premises, f ∈ cone.set) "not-covered"
  let all := graph.attachWith (·.Valid P) fun i h => ((exact i).1 h).elim fun _ h => h.2.2
  let users := Groups.of (all.flatMap fun i => i.1.premises.map (·, i)) (·.1)
  let starts := all.filter (·.1.premises.isEmpty)
  return fun A follows =>
    let known : Supported P A := propagate (fun f => (users.get f).map (·.2)) (2 ^ 62) starts ⟨∅, by simp⟩
    match follows with
    | true => if h : f ∈ known.1 then
        some ⟨fun S _ more => ⟨atom, entry, fun σ => by simpa [ground] using known.2 f h S more⟩⟩
      else none
    | false => if h : f ∉ known.1 ∧ ∀ i ∈ graph, A.has i.source → (∀ f ∈ i.premises, f ∈ known.1) → i.head ∈ known.1 then
        some ⟨fun S _ fewer => ⟨atom, entry, fun σ => ⟨fun supported => by
          rw [ground] at supported
          refine absurd (supported.least (Q := fun f => f ∈ cone.set → f ∈ known.1) ?_ (cone.seeded _ (.head _))) h.1
          intro i valid chosen premises head
          have member := (exact i).2 ⟨_, HashSet.mem_toList.2 head, rfl, valid⟩
          exact h.2 i member (fewer _ chosen) fun f hf => premises f hf (inside i member f hf), nofun⟩⟩⟩
      else none

end Whycert.Datalog
