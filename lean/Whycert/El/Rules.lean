import Whycert.El.Tables

/-! The inference rules of EL. Each comes with the proof that it is true in every model. -/

namespace Whycert.El

inductive Fact
  | sub (x c : Nat) | link (x r y : Nat) | inhabited (x : Nat)

def Fact.Holds {Δ} (I : Interpretation Δ) : Fact → Prop
  | .sub x c => ∀ e, I.mem x e → I.mem c e
  | .link x r y => ∀ e, I.mem x e → ∃ e', I.pair r e e' ∧ I.mem y e'
  | .inhabited x => ∃ e, I.mem x e

/-- True in each model in which the supposed concept, if there is one, has an element. -/
def Valid (O : Ontology) (S : Choice) (supposed : Option Nat) (fact : Fact) : Prop :=
  ∀ Δ (I : Interpretation Δ), O.Model S I → (∀ c ∈ supposed, ∃ e, I.mem c e) → fact.Holds I

inductive Rule
  | reflexivity | top | told | transitivity | andLeft | andRight | andIntro | someIntro | widen
  | subRole | chain | disjoint | emptySuccessor | empty | range | onlySubRole | onlyChain | narrow
  | functional | selfLink | selfSubRole | selfChain | selfOnly | selfIntro | suppose | inhabited
  | successor | merge | contradiction | universal | key

/-- Fields that the rule does not have are absent or ignored. -/
structure Step where
  rule : Rule
  first : Option Nat := none
  second : Option Nat := none
  part : Nat := 0
  concept : Nat := 0

section Reading
variable (O : Ontology) (S : Choice)

/-- Something that is true in every model. -/
abbrev Always (p : ∀ {Δ}, Interpretation Δ → Prop) : Prop :=
  ∀ {Δ} {I : Interpretation Δ}, O.Model S I → p I

def conceptAt (c : Nat) : Check {concept : Concept // Always O S (concept.Means · c)} := do
  let ⟨concept, h⟩ ← need O.concepts[c]?
  return ⟨concept, fun model => model.concepts c concept h⟩

def expect (c : Nat) (concept : Concept) : Shows (Always O S (concept.Means · c)) := do
  let ⟨h⟩ ← ensure (O.concepts[c]? = some concept) "wrong-concept"
  shown fun model => model.concepts c concept h

def partAt (p : Nat) : Check {part : Part // Always O S (part.Holds O ·)} := do
  let ⟨part, h⟩ ← need O.parts[p]?
  let ⟨kept⟩ ← ensure (S.keeps part.2) "wrong-part"
  return ⟨part.1, fun model => model.parts part (Array.mem_of_getElem? h) kept⟩

def nominal (c : Nat) : Shows (Always O S (·.Single c)) := do
  match ← conceptAt O S c with
  | ⟨.individual, h⟩ | ⟨.anonymous, h⟩ | ⟨.value, h⟩ => shown fun model => (h model).1
  | _ => reject "wrong-concept"

def Concept.isData : Concept → Bool
  | .literal | .datatype | .value => true
  | _ => false

/-- A conjunction has the sort of its first operand. `fuel` bounds how deep that is followed. -/
def sortOf (c : Nat) (fuel := c) :
    Check {isObject : Bool // Always O S fun I => ∀ e, I.mem c e → (I.object e ↔ isObject)} := do
  let ⟨concept, h⟩ ← conceptAt O S c
  if leaf : concept.operands.length < 2 then
    return ⟨!concept.isData, fun model => by
      have := h model
      have := model.sorted.2
      clear h
      cases concept <;> simp only [Concept.Means, Concept.operands, Concept.isData] at * <;> grind⟩
  else
    let ⟨.and a _, h⟩ ← conceptAt O S c | reject "wrong-concept"
    let ⟨sort, left⟩ ← (match fuel with | 0 => reject "wrong-concept" | fuel + 1 => sortOf a fuel)
    return ⟨sort, fun model e he => left model e ((h model e).1 he).1⟩

/-- Takes `(C ⊓ ∃r₁.{v₁}) ⊓ … ⊓ ∃rₙ.{vₙ}` apart, given the roles from the last. -/
def keyed (c : Nat) : (roles : List Nat) → (k : Nat) →
    Shows (Always O S fun I => ∀ x y, I.mem k x → I.mem k y → I.mem c x ∧
      ∀ r ∈ roles, ∃ z, I.pair r x z ∧ I.pair r y z ∧ (O.Named I z ∨ ¬ I.object z))
  | [], k => do
    let ⟨h⟩ ← ensure (k = c) "wrong-premise"
    shown (by simp +contextual [Always, h])
  | r :: roles, k => do
    let ⟨.and rest last, hk⟩ ← conceptAt O S k | reject "wrong-premise"
    let ⟨.some r' v, hlast⟩ ← conceptAt O S last | reject "wrong-premise"
    let ⟨_⟩ ← ensure (r' = r) "wrong-premise"
    let ⟨kind⟩ ← ensure (O.concepts[v]? = some .individual ∨ O.concepts[v]? = some .value) "wrong-premise"
    let ⟨ih⟩ ← keyed c roles rest
    shown fun {_ I} model x y hx hy => by
      obtain ⟨⟨a, ha⟩, named⟩ : I.Single v ∧ ∀ z, I.mem v z → O.Named I z ∨ ¬ I.object z := by
        rcases kind with h | h
        · exact ⟨(model.concepts _ _ h).1, fun z hz => .inl ⟨v, h, hz⟩⟩
        · exact ⟨(model.concepts _ _ h).1, fun z hz => .inr ((model.concepts _ _ h).2 z hz)⟩
      have hx := (hk model x).1 hx
      have hy := (hk model y).1 hy
      have ih := ih model x y hx.1 hy.1
      obtain ⟨z, _, _⟩ := (hlast model x).1 hx.2
      obtain ⟨z', _, _⟩ := (hlast model y).1 hy.2
      exact ⟨ih.1, List.forall_mem_cons.2 ⟨⟨z, by grind⟩, ih.2⟩⟩

end Reading

variable {O : Ontology} {S : Choice} {s : Option Nat}

/-- A fact that holds under the supposition `s`. -/
abbrev Known (O S s) := {fact // Valid O S s fact}

def Known.sub (known : Known O S s) : Check {i : Nat × Nat // Valid O S s (.sub i.1 i.2)} :=
  match known with
  | ⟨.sub x c, h⟩ => return ⟨(x, c), h⟩
  | _ => reject "wrong-premise"

def Known.subOf (known : Known O S s) (x : Nat) : Check {c // Valid O S s (.sub x c)} := do
  let ⟨(x', c), h⟩ ← known.sub
  let ⟨same⟩ ← ensure (x' = x) "wrong-premise"
  return ⟨c, same ▸ h⟩

def Known.is (known : Known O S s) (x c : Nat) : Shows (Valid O S s (.sub x c)) := do
  let ⟨c', h⟩ ← known.subOf x
  let ⟨same⟩ ← ensure (c' = c) "wrong-premise"
  shown (same ▸ h)

def Known.link (known : Known O S s) :
    Check {l : Nat × Nat × Nat // Valid O S s (.link l.1 l.2.1 l.2.2)} := do
  match known with
  | ⟨.link x r y, h⟩ => return ⟨(x, r, y), h⟩
  | ⟨.sub x c, h⟩ =>
    let ⟨.some r y, hc⟩ ← conceptAt O S c | reject "wrong-premise"
    return ⟨(x, r, y), fun _ _ m u e he => (hc m e).1 (h _ _ m u e he)⟩
  | _ => reject "wrong-premise"

def Known.linkOf (known : Known O S s) (x : Nat) :
    Check {l : Nat × Nat // Valid O S s (.link x l.1 l.2)} := do
  let ⟨(x', l), h⟩ ← known.link
  let ⟨same⟩ ← ensure (x' = x) "wrong-premise"
  return ⟨l, same ▸ h⟩

def Known.inhabited (known : Known O S s) : Check {x // Valid O S s (.inhabited x)} :=
  match known with
  | ⟨.inhabited x, h⟩ => return ⟨x, h⟩
  | _ => reject "wrong-premise"

/-- Reads `X ⊑ ∀r.C` or `⊤ ⊑ ∀r.C`, and gives `C`. -/
def Known.only (known : Known O S s) (x r : Nat) : Check {c // ∀ Δ (I : Interpretation Δ), O.Model S I →
    (∀ c ∈ s, ∃ e, I.mem c e) → ∀ e e', I.mem x e → I.pair r e e' → I.mem c e'} := do
  let ⟨(x', all), h⟩ ← known.sub
  let ⟨.only r' c, hall⟩ ← conceptAt O S all | reject "wrong-premise"
  let ⟨fit⟩ ← ensure (r' = r ∧ (x' = x ∨ O.concepts[x']? = some .thing)) "wrong-premise"
  return ⟨c, fun _ I m u e e' he edge => by
    have : I.mem x' e := fit.2.elim (· ▸ he) fun top =>
      (m.concepts _ _ top e).2 (m.sorted.2 _ _ _ edge).1
    exact ((hall m e).1 (h _ _ m u e this)).2 e' (fit.1 ▸ edge)⟩

/-- What the step concludes from the premises `p` and `q`. `suppose` is not among these. -/
def infer (step : Step) (p q : Known O S s) : Check (Known O S s) :=
  let k := step.concept
  let wrongPart : Check (Known O S s) := reject "wrong-part"
  let wrongPremise : Check (Known O S s) := reject "wrong-premise"
  let wrongConcept : Check (Known O S s) := reject "wrong-concept"
  match step.rule with
  | .reflexivity => return ⟨.sub k k, fun _ _ _ _ _ h => h⟩
  | .top => do
    match ← sortOf O S k with
    | ⟨true, sort⟩ =>
      let ⟨top⟩ ← expect O S 0 .thing
      return ⟨.sub k 0, fun _ _ m _ e he => (top m e).2 ((sort m e he).2 rfl)⟩
    | ⟨false, sort⟩ =>
      let ⟨top⟩ ← expect O S 2 .literal
      return ⟨.sub k 2, fun _ _ m _ e he => (top m e).2 (by simp [sort m e he])⟩
  | .told => do
    let ⟨(x, c), hp⟩ ← p.sub
    let ⟨.sub c' d, part⟩ ← partAt O S step.part | wrongPart
    let ⟨same⟩ ← ensure (c = c') "wrong-part"
    return ⟨.sub x d, fun _ _ m u e he => part m e (same ▸ hp _ _ m u e he)⟩
  | .transitivity => do
    let ⟨(x, c), hp⟩ ← p.sub
    if q.1 matches .sub .. then
      let ⟨d, hq⟩ ← q.subOf c
      return ⟨.sub x d, fun _ _ m u e he => hq _ _ m u e (hp _ _ m u e he)⟩
    else
      let ⟨(r, y), hq⟩ ← q.linkOf c
      return ⟨.link x r y, fun _ _ m u e he => hq _ _ m u e (hp _ _ m u e he)⟩
  | .andLeft => do
    let ⟨(x, both), hp⟩ ← p.sub
    let ⟨.and c _, h⟩ ← conceptAt O S both | wrongPremise
    return ⟨.sub x c, fun _ _ m u e he => ((h m e).1 (hp _ _ m u e he)).1⟩
  | .andRight => do
    let ⟨(x, both), hp⟩ ← p.sub
    let ⟨.and _ d, h⟩ ← conceptAt O S both | wrongPremise
    return ⟨.sub x d, fun _ _ m u e he => ((h m e).1 (hp _ _ m u e he)).2⟩
  | .andIntro => do
    let ⟨(x, c), hp⟩ ← p.sub
    let ⟨d, hq⟩ ← q.subOf x
    let ⟨h⟩ ← expect O S k (.and c d)
    return ⟨.sub x k, fun _ _ m u e he => (h m e).2 ⟨hp _ _ m u e he, hq _ _ m u e he⟩⟩
  | .someIntro => do
    let ⟨(x, r, y), hp⟩ ← p.link
    let ⟨c, hq⟩ ← q.subOf y
    let ⟨h⟩ ← expect O S k (.some r c)
    return ⟨.sub x k, fun _ _ m u e he =>
      (h m e).2 ((hp _ _ m u e he).imp fun e' h => ⟨h.1, hq _ _ m u e' h.2⟩)⟩
  | .widen => do
    let ⟨(x, r, y), hp⟩ ← p.link
    let ⟨c, hq⟩ ← q.subOf y
    return ⟨.link x r c, fun _ _ m u e he =>
      (hp _ _ m u e he).imp fun e' h => ⟨h.1, hq _ _ m u e' h.2⟩⟩
  | .subRole => do
    let ⟨(x, r, y), hp⟩ ← p.link
    let ⟨.subRole r' t, part⟩ ← partAt O S step.part | wrongPart
    let ⟨same⟩ ← ensure (r = r') "wrong-part"
    return ⟨.link x t y, fun _ _ m u e he =>
      (hp _ _ m u e he).imp fun e' h => ⟨part m e e' (same ▸ h.1), h.2⟩⟩
  | .chain => do
    let ⟨(x, r₁, y), hp⟩ ← p.link
    let ⟨(r₂, z), hq⟩ ← q.linkOf y
    let ⟨.chain r₁' r₂' t, part⟩ ← partAt O S step.part | wrongPart
    let ⟨same⟩ ← ensure (r₁ = r₁' ∧ r₂ = r₂') "wrong-part"
    return ⟨.link x t z, fun _ _ m u e he =>
      have ⟨e', first, hy⟩ := hp _ _ m u e he
      (hq _ _ m u e' hy).imp fun e'' h => ⟨part m e e' e'' (same.1 ▸ first) (same.2 ▸ h.1), h.2⟩⟩
  | .disjoint => do
    let ⟨(x, c), hp⟩ ← p.sub
    let ⟨d, hq⟩ ← q.subOf x
    let ⟨.disjoint members, part⟩ ← partAt O S step.part | wrongPart
    let ⟨h⟩ ← ensure (c ∈ members ∧ d ∈ members ∧ c ≠ d) "wrong-part"
    return ⟨.sub x 1, fun _ _ m u e he =>
      absurd (part m c h.1 d h.2.1 e (hp _ _ m u e he) (hq _ _ m u e he)) h.2.2⟩
  | .emptySuccessor => do
    let ⟨(x, _, y), hp⟩ ← p.link
    let ⟨hq⟩ ← q.is y 1
    let ⟨empty⟩ ← expect O S 1 .nothing
    return ⟨.sub x 1, fun _ _ m u e he =>
      have ⟨e', _, hy⟩ := hp _ _ m u e he
      (empty m e' (hq _ _ m u e' hy)).elim⟩
  | .empty => do
    let ⟨(x, c), hp⟩ ← p.sub
    let ⟨empty⟩ ← expect O S c .nothing
    return ⟨.sub x k, fun _ _ m u e he => (empty m e (hp _ _ m u e he)).elim⟩
  | .range => do
    let ⟨.range r c, part⟩ ← partAt O S step.part | wrongPart
    let ⟨top⟩ ← expect O S 0 .thing
    let ⟨h⟩ ← expect O S k (.only r c)
    return ⟨.sub 0 k, fun _ _ m _ e he => (h m e).2 ⟨(top m e).1 he, part m e⟩⟩
  | .onlySubRole => do
    let ⟨(x, all), hp⟩ ← p.sub
    let ⟨.subRole r t, part⟩ ← partAt O S step.part | wrongPart
    let ⟨.only _ c, _⟩ ← conceptAt O S all | wrongPremise
    let ⟨hall⟩ ← expect O S all (.only t c)
    let ⟨h⟩ ← expect O S k (.only r c)
    return ⟨.sub x k, fun _ _ m u e he =>
      (h m e).2 (((hall m e).1 (hp _ _ m u e he)).imp_right fun h y edge => h y (part m e y edge))⟩
  | .onlyChain => do
    let ⟨(x, all), hp⟩ ← p.sub
    let ⟨.chain r₁ r₂ t, part⟩ ← partAt O S step.part | wrongPart
    let ⟨.only _ c, _⟩ ← conceptAt O S all | wrongPremise
    let ⟨.only _ inner, _⟩ ← conceptAt O S k | wrongConcept
    let ⟨hall⟩ ← expect O S all (.only t c)
    let ⟨h⟩ ← expect O S k (.only r₁ inner)
    let ⟨hinner⟩ ← expect O S inner (.only r₂ c)
    let ⟨sort⟩ ← ensure (O.isData[r₁]? ≠ some true) "wrong-part"
    return ⟨.sub x k, fun _ _ m u e he =>
      (h m e).2 (((hall m e).1 (hp _ _ m u e he)).imp_right fun h y first =>
        (hinner m y).2 ⟨(m.sorted.2 _ _ _ first).2.2 sort, fun z second =>
          h z (part m e y z first second)⟩)⟩
  | .narrow => do
    let ⟨(x, r, y), hp⟩ ← p.link
    let ⟨c, hq⟩ ← q.only x r
    let ⟨h⟩ ← expect O S k (.and y c)
    return ⟨.link x r k, fun _ _ m u e he => (hp _ _ m u e he).imp fun e' ⟨edge, hy⟩ =>
      ⟨edge, (h m e').2 ⟨hy, hq _ _ m u e e' he edge⟩⟩⟩
  | .functional => do
    let ⟨(x, r, y), hp⟩ ← p.link
    let ⟨.functional r', part⟩ ← partAt O S step.part | wrongPart
    let ⟨same⟩ ← ensure (r = r') "wrong-part"
    let ⟨h⟩ ← expect O S k (.only r y)
    return ⟨.sub x k, fun _ _ m u e he =>
      have ⟨e', edge, hy⟩ := hp _ _ m u e he
      (h m e).2 ⟨(m.sorted.2 _ _ _ edge).1, fun z other =>
        part m e e' z (same ▸ edge) (same ▸ other) ▸ hy⟩⟩
  | .selfLink => do
    let ⟨(x, loop), hp⟩ ← p.sub
    let ⟨.hasSelf r, h⟩ ← conceptAt O S loop | wrongPremise
    return ⟨.link x r x, fun _ _ m u e he => ⟨e, (h m e).1 (hp _ _ m u e he), he⟩⟩
  | .selfSubRole => do
    let ⟨(x, loop), hp⟩ ← p.sub
    let ⟨.subRole r t, part⟩ ← partAt O S step.part | wrongPart
    let ⟨hloop⟩ ← expect O S loop (.hasSelf r)
    let ⟨h⟩ ← expect O S k (.hasSelf t)
    return ⟨.sub x k, fun _ _ m u e he => (h m e).2 (part m e e ((hloop m e).1 (hp _ _ m u e he)))⟩
  | .selfChain => do
    let ⟨(x, both), hp⟩ ← p.sub
    let ⟨.chain r₁ r₂ t, part⟩ ← partAt O S step.part | wrongPart
    let ⟨.and a b, hboth⟩ ← conceptAt O S both | wrongPremise
    let ⟨ha⟩ ← expect O S a (.hasSelf r₁)
    let ⟨hb⟩ ← expect O S b (.hasSelf r₂)
    let ⟨h⟩ ← expect O S k (.hasSelf t)
    return ⟨.sub x k, fun _ _ m u e he =>
      have both := (hboth m e).1 (hp _ _ m u e he)
      (h m e).2 (part m e e e ((ha m e).1 both.1) ((hb m e).1 both.2))⟩
  | .selfOnly => do
    let ⟨(x, loop), hp⟩ ← p.sub
    let ⟨.hasSelf r, h⟩ ← conceptAt O S loop | wrongPremise
    let ⟨c, hq⟩ ← q.only x r
    return ⟨.sub x c, fun _ _ m u e he => hq _ _ m u e e he ((h m e).1 (hp _ _ m u e he))⟩
  | .selfIntro => do
    let ⟨(x, r, a), hp⟩ ← p.link
    let ⟨hq⟩ ← q.is x a
    let ⟨single⟩ ← nominal O S a
    let ⟨h⟩ ← expect O S k (.hasSelf r)
    return ⟨.sub x k, fun _ _ m u e he =>
      have ⟨e', edge, ha⟩ := hp _ _ m u e he
      have ⟨_, one⟩ := single m
      have same : e' = e := ((one e').1 ha).trans ((one e).1 (hq _ _ m u e he)).symm
      (h m e).2 (same ▸ edge)⟩
  | .suppose => wrongPremise
  | .inhabited => do
    if top : O.concepts[k]? = some .thing then
      return ⟨.inhabited k, fun _ _ m _ => m.sorted.1.imp fun e => (m.concepts _ _ top e).2⟩
    else
      let ⟨single⟩ ← nominal O S k
      return ⟨.inhabited k, fun _ _ m _ => (single m).imp fun e one => (one e).2 rfl⟩
  | .successor => do
    let ⟨x, hp⟩ ← p.inhabited
    let ⟨(_, y), hq⟩ ← q.linkOf x
    return ⟨.inhabited y, fun _ _ m u =>
      have ⟨e, he⟩ := hp _ _ m u
      (hq _ _ m u e he).imp fun _ h => h.2⟩
  | .merge => do
    let ⟨x, hp⟩ ← p.inhabited
    let ⟨a, hq⟩ ← q.subOf x
    let ⟨single⟩ ← nominal O S a
    return ⟨.sub a x, fun _ _ m u e ha =>
      have ⟨e', he⟩ := hp _ _ m u
      have ⟨_, one⟩ := single m
      have same : e' = e := ((one e').1 (hq _ _ m u e' he)).trans ((one e).1 ha).symm
      same ▸ he⟩
  | .contradiction => do
    let ⟨x, hp⟩ ← p.inhabited
    let ⟨hq⟩ ← q.is x 1
    let ⟨empty⟩ ← expect O S 1 .nothing
    return ⟨.sub k 1, fun _ _ m u =>
      have ⟨e, he⟩ := hp _ _ m u
      (empty m e (hq _ _ m u e he)).elim⟩
  | .universal => do
    let ⟨y, hp⟩ ← p.inhabited
    let ⟨.universal r, part⟩ ← partAt O S step.part | wrongPart
    let ⟨true, source⟩ ← sortOf O S k | wrongConcept
    let ⟨true, target⟩ ← sortOf O S y | wrongPremise
    return ⟨.link k r y, fun _ _ m u e he => (hp _ _ m u).imp fun e' hy =>
      ⟨part m e e' ((source m e he).2 rfl) ((target m e' hy).2 rfl), hy⟩⟩
  | .key => do
    let ⟨(a, both), hp⟩ ← p.sub
    let ⟨(b, _), _⟩ ← q.sub
    let ⟨hq⟩ ← q.is b both
    let ⟨.key c roles, part⟩ ← partAt O S step.part | wrongPart
    let ⟨named⟩ ← ensure (O.concepts[a]? = some .individual ∧ O.concepts[b]? = some .individual)
      "wrong-premise"
    let ⟨shares⟩ ← keyed O S c roles.reverse both
    return ⟨.sub a b, fun _ _ m u x ha =>
      have ⟨y, one⟩ := (m.concepts _ _ named.2).1
      have hb := (one y).2 rfl
      have hx := hp _ _ m u x ha
      have hy := hq _ _ m u y hb
      (one x).2 (part m x y ⟨a, named.1, ha⟩ ⟨b, named.2, hb⟩ (shares m x y hx hy).1
        (shares m y x hy hx).1 fun r hr => (shares m x y hx hy).2 r (List.mem_reverse.2 hr))⟩

end Whycert.El
