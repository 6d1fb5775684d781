import Whycert.Datalog.Literals

/-! Enumerating the solutions of a body. -/

namespace Whycert.Datalog

/-- The literals of a body in the order of evaluation, each with an order for an aggregate's body. -/
abbrev Plan := List (Literal × List Nat)

/-- The items in the given order, unless that leaves one out. -/
def reorder {α} (items : List α) (order : List Nat) : {result : List α // ∀ a, a ∈ result ↔ a ∈ items} :=
  if all : ∀ i ∈ List.range items.length, i ∈ order then
    ⟨order.filterMap (items[·]?), fun a => by
      rw [List.mem_filterMap, List.mem_iff_getElem? (l := items)]
      exact ⟨(·.imp fun _ h => h.2), (·.imp fun i h =>
        ⟨all i (List.mem_range.2 (List.getElem?_eq_some_iff.1 h).1), h⟩)⟩⟩
  else ⟨items, fun _ => .rfl⟩

/-- Reads an order of the body, which may go on to one for the body of each of its aggregates. -/
def Plan.of (body : List Literal) (order : List Nat) : {plan : Plan // ∀ l, l ∈ plan.map (·.1) ↔ l ∈ body} :=
  let ⟨steps, all⟩ := hint body (order.drop body.length)
  let ⟨plan, same⟩ := reorder steps (order.take body.length)
  ⟨plan, fun l => by simp only [← all, List.mem_map, same]⟩
where
  hint : (body : List Literal) → List Nat → {steps : Plan // steps.map (·.1) = body}
    | [], _ => ⟨[], rfl⟩
    | l :: rest, orders =>
      let size := if let .aggregate _ _ inner .. := l then inner.length else 0
      let ⟨steps, all⟩ := hint rest (orders.drop size)
      ⟨(l, orders.take size) :: steps, congrArg _ all⟩

namespace Context
variable {C : Context} {l : Literal} {body : List Literal} {p q r : Partial}

theorem Follows.nil : C.Follows [] p p := fun valued => ⟨valued, Int.le_refl _, Nat.le_refl _, by simp⟩

theorem Follows.cons (first : C.Follows [l] p q) (rest : C.Follows body q r) : C.Follows (l :: body) p r := by
  intro valued
  obtain ⟨valued, truth, wave, rest⟩ := rest valued
  obtain ⟨valued, truth', wave', first⟩ := first valued
  refine ⟨valued, by omega, by omega, fun σ agrees => ?_⟩
  have first := first σ (rest σ agrees).1
  exact ⟨first.1, List.forall_mem_cons.2
    ⟨(first.2 l (.head _)).mono (Database.lower_mono truth wave), (rest σ agrees).2⟩⟩

theorem Exhausts.nil {Q} (h : Q p) : C.Exhausts [] p Q := fun _ _ _ low agrees => .inr ⟨p, h, agrees, low⟩

theorem Exhausts.cons {Q Q'} (first : C.Exhausts [l] p Q) (rest : ∀ q, Q q → C.Exhausts body q Q') :
    C.Exhausts (l :: body) p Q' := fun σ θ bounded low agrees =>
  (first σ θ bounded low agrees).elim (.inl <| ·.mono (by simp)) fun ⟨q, h, agrees, low⟩ =>
    (rest q h σ θ bounded low agrees).imp_left (·.mono fun _ => .tail _)

abbrev Expander (C : Context) := (l : Literal) → List Nat → (p : Partial) → Check (C.Solutions [l] p)

/-- All the solutions, as a list. -/
def solutions (expand : C.Expander) : (plan : Plan) → (p : Partial) → Check (C.Solutions (plan.map (·.1)) p)
  | [], p => return ⟨[p], by simpa using Follows.nil, .nil (.head _)⟩
  | (l, order) :: rest, p => do
    let ⟨firsts, sound, complete⟩ ← expand l order p
    let ⟨all, sound, exhausts⟩ ← gather (solutions expand rest) firsts sound [] (by simp)
    return ⟨all, sound, complete.cons exhausts.2⟩
where
  gather {l body p} (next : (q : Partial) → Check (C.Solutions body q)) : (firsts : List Partial) →
      (∀ q ∈ firsts, C.Follows [l] p q) → (found : List Partial) → (∀ r ∈ found, C.Follows (l :: body) p r) →
      Check {all : List Partial // (∀ r ∈ all, C.Follows (l :: body) p r) ∧
        (∀ r ∈ found, r ∈ all) ∧ ∀ q ∈ firsts, C.Exhausts body q (· ∈ all)}
    | [], _, found, sound => return ⟨found, sound, by simp⟩
    | q :: firsts, follow, found, sound => do
      let ⟨more, follows, exhausts⟩ ← next q
      let ⟨all, sound, kept, others⟩ ← gather next firsts (fun q h => follow q (.tail _ h)) (more ++ found)
        (List.forall_mem_append.2 ⟨fun r h => (follow q (.head _)).cons (follows r h), sound⟩)
      return ⟨all, sound, fun r h => kept r (List.mem_append_right _ h), List.forall_mem_cons.2
        ⟨fun σ θ bounded low agrees => (exhausts σ θ bounded low agrees).imp_right
          (·.imp fun r h => ⟨kept r (List.mem_append_left _ h.1), h.2⟩), others⟩⟩

/-- Takes a state through the solutions without listing them. Each has `R`, and is shown to have `Q`. -/
@[specialize] def search {State : Type} {R Q : Partial → Prop} (expand : C.Expander)
    (visit : (q : Partial) → R q → State → Check {_next : State // Q q}) :
    (plan : Plan) → (p : Partial) → (∀ q, C.Follows (plan.map (·.1)) p q → R q) → State →
      Check {_last : State // C.Exhausts (plan.map (·.1)) p Q}
  | [], p, reaches, state => do
    let ⟨state, h⟩ ← visit p (reaches p .nil) state
    return ⟨state, .nil h⟩
  -- An atom can have millions of solutions, so they are made one at a time.
  | (.holds atom, _) :: rest, p, reaches, state => do
    let ⟨found, sound, complete⟩ ← C.candidates p atom
    let own : Bool := (C.db.at atom.relation).level = C.level
    let ⟨state, all⟩ ← sweep (P := fun e => ∀ q, extend p own atom.terms e = some q → C.Exhausts (rest.map (·.1)) q Q)
      found state fun e member state =>
        match extended : extend p own atom.terms e with
        | none => .ok ⟨state, nofun⟩
        | some q => do
          let ⟨state, h⟩ ← search expand visit rest q
            (fun r follows => reaches r ((sound q (List.mem_filterMap.2 ⟨e, member, extended⟩)).cons follows)) state
          return ⟨state, fun _ same => Option.some.inj same ▸ h⟩
    return ⟨state, complete.cons fun q h => (List.mem_filterMap.1 h).elim fun e h => all e h.1 q h.2⟩
  | (l, order) :: rest, p, reaches, state => do
    let ⟨firsts, sound, complete⟩ ← expand l order p
    let ⟨state, all⟩ ← sweep firsts state fun q h state =>
      search expand visit rest q (fun r follows => reaches r ((sound q h).cons follows)) state
    return ⟨state, complete.cons all⟩

/-- The context of an aggregate's body, which sees lower strata alone. -/
def inner (C : Context) : Context := { C with level := C.level / 2 * 2 }

def aggregate (expand : C.inner.Expander) (fold : Fold) (inputs : List Nat) (body : List Literal)
    (distinct : List Nat) (value result : Term) (order : List Nat)
    (p : Partial) : Check (C.Solutions [.aggregate fold inputs body distinct value result] p) := do
  let .ok ⟨arguments, bound⟩ := need (p.env.evalAll (inputs.map .var)) | C.unbound p
  let ⟨env, unified⟩ ← need (Env.empty.unify (inputs.map .var) arguments) "bad-plan"
  let ⟨plan, same⟩ := Plan.of body order
  let ⟨found, sound, complete⟩ ← solutions expand plan { env }
  let .ok ⟨valued⟩ := ensure (∀ q ∈ found, q.valued) "" | return C.missing p
  let ⟨settled⟩ ← ensure (∀ q ∈ found, 0 < q.truth) "undefined-aggregate"
  let tuple (q : Partial) : Option (Value × List Value) := do
    (← q.env.eval value, ← q.env.evalAll (distinct.map .var))
  let ⟨total⟩ ← ensure (∀ q ∈ found, (tuple q).isSome) "bad-plan"
  let tuples : List (Value × List Value) := Whycert.distinct (found.filterMap tuple)
  let .ok ⟨x, folded⟩ := need (Fold.apply C.A fold (tuples.map Prod.fst)) | return C.missing p
  return C.equate p result x fun σ agrees => by
    have start (τ : Assignment) : env.Agrees τ ↔ inputs.map τ = inputs.map σ := by
      have := Env.unify_iff (env := .empty) (σ := τ) (terms := inputs.map .var) (row := arguments)
      rw [unified, ← agrees.evalAll bound] at this
      simpa [Function.comp_def, Term.eval, -List.map_inj_left] using this
    have gives {q τ} (h : q ∈ found) (agrees : q.env.Agrees τ) : tuple q = some (value.eval τ, distinct.map τ) := by
      obtain ⟨t, ht⟩ := Option.isSome_iff_exists.1 (total q h)
      rw [ht]
      simp only [tuple, Option.bind_eq_bind, Option.bind_eq_some_iff] at ht
      obtain ⟨x, hx, xs, hxs, ht⟩ := ht
      rw [← ht, agrees.eval hx, ← agrees.evalAll hxs, List.map_map]; rfl
    rw [Literal.Is]
    refine ⟨tuples, nodup_distinct _, fun t h => ?_, fun τ inputs absent => ?_, x, folded, rfl⟩
    · obtain ⟨q, hq, ht⟩ := List.mem_filterMap.1 (mem_distinct.1 h)
      obtain ⟨outer, solved⟩ := (sound q hq (valued q hq)).2.2.2 _ q.env.agrees_total
      exact ⟨_, (start _).1 outer, Option.some.inj ((gives hq q.env.agrees_total).symm.trans ht),
        fun l hl => (solved l ((same l).2 hl)).mono (Database.lower_base (settled q hq))⟩
    · rcases complete τ (-T) (by omega) (by simp) ((start τ).2 inputs) with (⟨l, hl, fails⟩ | ⟨atom, _, level, _⟩) | ⟨q, hq, agrees, _⟩
      · exact ⟨l, (same l).1 hl, fails.mono Database.upper_base⟩
      · have := C.db.level_odd (atom.ground τ)
        simp only [inner] at level; omega
      · exact (absent (mem_distinct.2 (List.mem_filterMap.2 ⟨q, hq, gives hq agrees⟩))).elim

/-- The solutions of one literal, in which aggregates nest at most `depth` deep. -/
def expand (depth : Nat) (C : Context) : C.Expander
  | .holds atom, _, p => C.holds p atom
  | .lacks r pattern, _, p => C.lacks p r pattern
  | .equal s t, _, p =>
    match hs : p.env.eval s, ht : p.env.eval t with
    | some x, _ => return C.equate p t x fun σ agrees => by simp [Literal.Is, agrees.eval hs]
    | _, some x => return C.equate p s x fun σ agrees => by simp [Literal.Is, agrees.eval ht, BEq.comm]
    | none, none => C.unbound p
  | .test test s t, _, p =>
    match hs : p.env.eval s, ht : p.env.eval t with
    | some x, some y =>
      match h : test.apply x y with
      | some b =>
        return C.equate p (.value x) (if b then x else none) fun σ agrees => by
          rw [Literal.Is, agrees.eval hs, agrees.eval ht, h]
          cases b <;> simp [Term.eval]
      | none => return C.missing p
    | _, _ => C.unbound p
  | .compute function arguments result, _, p =>
    match bound : p.env.evalAll arguments with
    | some values =>
      match h : function.apply C.A values with
      | some x => return C.equate p result x fun σ agrees => by simp [Literal.Is, agrees.evalAll bound, h]
      | none => return C.missing p
    | none => match function with
      | .record => C.unpack p arguments result
      | _ => C.unbound p
  | .aggregate fold inputs body distinct value result, order, p =>
    match depth with
    | 0 => reject "ill-formed-theory"
    | depth + 1 => aggregate (expand depth C.inner) fold inputs body distinct value result order p

/-- How deep `SPEC.md` lets aggregates nest. -/
def maxNesting := 8

end Context
end Whycert.Datalog
