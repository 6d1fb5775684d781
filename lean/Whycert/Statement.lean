/-!
# What is proved

This file imports nothing and can be read alone. It defines the three core logics, what each
finding of the checker means, and at its end `Sound`: whatever the checker finds is true.
`Whycert/Soundness.lean` proves `Sound check`, for the very function that `whycert-lean` runs.

Axioms, relations, variables, concepts, roles and goals are all numbered from 0.
-/

namespace Whycert

/-- A set of axioms. -/
abbrev Choice := Nat → Bool

/-- Every axiom. -/
def Choice.all : Choice := fun _ => true

/-- The listed axioms. -/
def Choice.of (axioms : List Nat) : Choice := fun a => axioms.contains a

instance : HasSubset Choice := ⟨fun S S' => ∀ a, S a → S' a⟩

/-- Whether a part of this axiom is chosen. A background part has no axiom, and always is. -/
def Choice.keeps (S : Choice) : Option Nat → Bool
  | some a => S a
  | none => true

/-! ## Datalog, under the well-founded semantics -/

namespace Datalog

inductive Value
  | int (n : Int) | string (s : String) | name (s : String)
  /-- A record is a list of fields. -/
  | nil | cons (field rest : Value)
  /-- A float or a term of RDF, which is only ever compared for equality. -/
  | other (kind bits : Nat) (text suffix : String)
  deriving DecidableEq, Hashable, Inhabited

inductive Term
  | var (v : Nat) | value (x : Value)

structure Atom where (relation : Nat) (terms : List Term)

structure Fact where (relation : Nat) (row : List Value)
  deriving DecidableEq, Hashable

/-- There are `size` integers, 2^32 or 2^64. A result outside them wraps, or is missing. -/
structure Arithmetic where (size : Nat) (wraps : Bool)

inductive Test
  | notEqual | less | lessOrEqual | contains | notContains | sameNumber | otherNumber | uncovered

inductive Operator
  | add | subtract | multiply | divide | remainder | power | bitAnd | bitOr | bitXor
  | shiftLeft | shiftRight | shiftRightUnsigned | and | or | xor | min | max

inductive Function
  | operator (operator : Operator) (signed : Bool) | toInteger (signed : Bool) | negate | absolute
  | min | max | concat | length | substring | toString | record | uncovered

inductive Fold
  | sum (signed : Bool) | floatSum | min | max | uncovered

inductive Literal
  | holds (atom : Atom)
  /-- No fact fits the pattern, in which `none` stands for anything. -/
  | lacks (relation : Nat) (pattern : List (Option Term))
  | equal (s t : Term)
  | test (test : Test) (s t : Term)
  | compute (function : Function) (arguments : List Term) (result : Term)
  | aggregate (fold : Fold) (inputs : List Nat) (body : List Literal) (distinct : List Nat)
      (value result : Term)

/-- `clause` is the axiom that the rule is part of. -/
structure Rule where (clause : Nat) (head : Atom) (body : List Literal)

structure Program where
  arithmetic : Arithmetic
  rules : List Rule
  /-- Each given fact, after the number that it has as an axiom. -/
  given : List (Nat × Fact)
  goals : Array Atom

/-- The program of just the chosen axioms. -/
def Program.only (P : Program) (S : Choice) : Program :=
  { P with rules := P.rules.filter (S ·.clause), given := P.given.filter (S ·.1) }

/-! ### Built-in tests and functions

`none` is a missing value, or one that is not covered here, as with floats and patterns. A literal that
has one is neither true nor false, so a fact that is found true or false is so whatever the value is.
A finding that a fact is undefined, or that some set or change does not suffice, holds of this reading
alone: the checker gives none where it meets such a value, but the theorem does not say so. -/

/-- The integer with the low bits of `n`. -/
def Arithmetic.low (A : Arithmetic) (signed : Bool) (n : Int) : Int :=
  if signed then n.bmod A.size else n % A.size

def Arithmetic.exact (A : Arithmetic) (signed : Bool) (n : Int) : Option Value :=
  if A.low signed n = n then some (.int n) else none

def Arithmetic.fit (A : Arithmetic) (signed : Bool) (n : Int) : Option Value :=
  if A.wraps then some (.int (A.low signed n)) else A.exact signed n

/-- Text is ordered by code points, which is the order of its UTF-8 bytes. -/
def Value.less : Value → Value → Option Bool
  | .int a, .int b => some (a < b)
  | .string a, .string b | .name a, .name b => some (a < b)
  | _, _ => none

def Test.apply : Test → Value → Value → Option Bool
  | .notEqual, a, b => some (a != b)
  | .less, a, b => a.less b
  | .lessOrEqual, a, b => (b.less a).map not
  | .contains, .string a, .string b => some (b.contains a)
  | .notContains, .string a, .string b => some (!b.contains a)
  | .sameNumber, .int a, .int b => some (a == b)
  | .otherNumber, .int a, .int b => some (a != b)
  | _, _, _ => none

/-- `a ^ b`, rounded towards 0, unless it is far too large. -/
def power (a b : Int) : Option Int :=
  if b < 0 then (if a = 0 then none else some (Int.tdiv 1 (a ^ (2 + b.natAbs % 2))))
  else if b < 64 then some (a ^ b.toNat)
  else if a.natAbs ≤ 1 then some (a ^ (2 + b.natAbs % 2)) else none

def Operator.apply (A : Arithmetic) (signed : Bool) (a b : Int) : Operator → Option Value :=
  let fit := A.fit signed
  let shift (_ : Unit) : Int := 2 ^ (b % A.size.log2).toNat
  fun
  | .add => fit (a + b)
  | .subtract => fit (a - b)
  | .multiply => fit (a * b)
  | .divide => if b = 0 then none else fit (a.tdiv b)
  | .remainder => if b = 0 then none else fit (a.tmod b)
  | .power => (Datalog.power a b).bind fun n =>
    if (if signed then 2 * n = A.size else n < 2 ^ 53) then fit n else A.exact signed n
  | .bitAnd => fit (BitVec.ofInt 128 a &&& .ofInt 128 b).toInt
  | .bitOr => fit (BitVec.ofInt 128 a ||| .ofInt 128 b).toInt
  | .bitXor => fit (BitVec.ofInt 128 a ^^^ .ofInt 128 b).toInt
  | .shiftLeft => fit (A.low signed (a * shift ()))
  | .shiftRight => fit (A.low signed a / shift ())
  | .shiftRightUnsigned => fit (A.low signed (A.low false a / shift ()))
  | .and => fit (a != 0 && b != 0).toNat
  | .or => fit (a != 0 || b != 0).toNat
  | .xor => fit ((a != 0) != (b != 0)).toNat
  | .min => fit (Min.min a b)
  | .max => fit (Max.max a b)

/-- `n` bytes from byte `i`, or the rest if `n` is negative. Neither cut may split a character. -/
def substring (s : String) (i n : Int) : Option Value := do
  let bytes := s.toUTF8
  if i < 0 ∨ bytes.size < i then return .string ""
  let _ ← String.fromUTF8? (bytes.extract 0 i.toNat)
  let stop := if n < 0 then bytes.size else Nat.min bytes.size (i + n).toNat
  return .string (← String.fromUTF8? (bytes.extract i.toNat stop))

def decimal (digits : List Char) : Option Int :=
  if digits.isEmpty || !digits.all Char.isDigit then none
  else some (digits.foldl (fun (n : Int) digit => 10 * n + (digit.toNat - '0'.toNat : Nat)) 0)

def Function.apply (A : Arithmetic) : Function → List Value → Option Value
  | .operator which signed, [.int a, .int b] => which.apply A signed a b
  | .negate, [.int a] => A.fit true (-a)
  | .absolute, [.int a] => A.fit true a.natAbs
  | .min, [a, b] => (a.less b).map (if · then a else b)
  | .max, [a, b] => (a.less b).map (if · then b else a)
  | .concat, [.string a, .string b] =>
    if a.utf8ByteSize + b.utf8ByteSize ≤ 2 ^ 20 then some (.string (a ++ b)) else none
  | .length, [.string s] => A.fit true s.utf8ByteSize
  | .substring, [.string s, .int i, .int n] => Datalog.substring s i n
  | .toString, [.int a] => some (.string (ToString.toString a))
  | .toInteger signed, [.int a] => some (.int (A.low signed a))
  | .toInteger signed, [.string s] =>
    match s.toList with
    | '-' :: digits => (decimal digits).bind (A.exact signed <| - ·)
    | '+' :: digits | digits => (decimal digits).bind (A.exact signed)
  | .record, fields => some (fields.foldr .cons .nil)
  | _, _ => none

def Value.int? : Value → Option Int
  | .int n => some n
  | _ => none

/-- `some none` is the least or greatest of nothing, which equals no value. -/
def Fold.apply (A : Arithmetic) (fold : Fold) (values : List Value) : Option (Option Value) :=
  if values.all (·.int?.isSome) then
    let numbers := values.filterMap Value.int?
    match fold with
    | .sum signed => (A.fit signed numbers.sum).map some
    | .floatSum => if numbers.length = 0 then none else (A.fit true numbers.sum).map some
    | .uncovered => none
    | .min => some (numbers.min?.map .int)
    | .max => some (numbers.max?.map .int)
  else none

/-! ### The well-founded model, after Van Gelder, Ross and Schlipf -/

abbrev Assignment := Nat → Value

def Term.eval (σ : Assignment) : Term → Value
  | .var v => σ v
  | .value x => x

def Atom.ground (σ : Assignment) (atom : Atom) : Fact :=
  ⟨atom.relation, atom.terms.map (·.eval σ)⟩

def fits : List (Option Value) → List Value → Bool
  | [], [] => true
  | wanted :: pattern, x :: row => wanted.all (· == x) && fits pattern row
  | _, _ => false

/-- A partial interpretation: `K true f` says that `f` is true, and `K false f` that it is false. -/
abbrev Knowledge := Bool → Fact → Prop

/-- That a literal has the truth value `b`. One with a missing value has neither. An aggregate has
one once its distinct tuples are settled: each has a true body, and all other bodies are false. -/
def Literal.Is (A : Arithmetic) (K : Knowledge) (σ : Assignment) (b : Bool) : Literal → Prop
  | .holds atom => K b (atom.ground σ)
  | .lacks relation pattern =>
    let pattern := pattern.map (·.map (·.eval σ))
    if b then ∀ row, fits pattern row → K false ⟨relation, row⟩
    else ∃ row, fits pattern row ∧ K true ⟨relation, row⟩
  | .equal s t => (s.eval σ == t.eval σ) = b
  | .test check s t => check.apply (s.eval σ) (t.eval σ) = some b
  | .compute function arguments result =>
    ∃ x, function.apply A (arguments.map (·.eval σ)) = some x ∧ (x == result.eval σ) = b
  | .aggregate fold inputs body distinct value result =>
    ∃ tuples : List (Value × List Value), tuples.Nodup ∧
      (∀ tuple ∈ tuples, ∃ τ : Assignment, inputs.map τ = inputs.map σ ∧
        (value.eval τ, distinct.map τ) = tuple ∧ ∀ l ∈ body, l.Is A K τ true) ∧
      (∀ τ : Assignment, inputs.map τ = inputs.map σ →
        (value.eval τ, distinct.map τ) ∉ tuples → ∃ l, ∃ _ : l ∈ body, l.Is A K τ false) ∧
      ∃ x, fold.apply A (tuples.map (·.1)) = some x ∧ (x == some (result.eval σ)) = b

/-- None of `U` is given, and each instance that concludes one of them has a false literal or
needs one of them. -/
def Program.Unfounded (P : Program) (K : Knowledge) (U : Fact → Prop) : Prop :=
  (∀ given ∈ P.given, ¬ U given.2) ∧
  ∀ rule ∈ P.rules, ∀ σ, U (rule.head.ground σ) →
    (∃ l ∈ rule.body, l.Is P.arithmetic K σ false) ∨
    ∃ atom, .holds atom ∈ rule.body ∧ U (atom.ground σ)

structure Program.Closed (P : Program) (K : Knowledge) : Prop where
  given : ∀ given ∈ P.given, K true given.2
  rules : ∀ rule ∈ P.rules, ∀ σ,
    (∀ l ∈ rule.body, l.Is P.arithmetic K σ true) → K true (rule.head.ground σ)
  unfounded : ∀ U, P.Unfounded K U → ∀ f, U f → K false f

/-- The well-founded model is the least closed knowledge. `Program.consistent` proves that it makes
no fact both true and false. -/
def Program.Model (P : Program) : Knowledge := fun b f => ∀ K, P.Closed K → K b f

/-- That the goal has the truth value `b`. -/
def Program.Goal (P : Program) (goal : Nat) (b : Bool) : Prop :=
  ∃ atom, P.goals[goal]? = some atom ∧ ∀ σ, P.Model b (atom.ground σ)

/-- What the chosen axioms derive, by instances whose bodies are true in the whole program. -/
inductive Program.Supports (P : Program) (S : Choice) : Fact → Prop
  | given {given} : given ∈ P.given → S given.1 → P.Supports S given.2
  | rule {rule σ} : rule ∈ P.rules → S rule.clause → (∀ l ∈ rule.body, l.Is P.arithmetic P.Model σ true) →
    (∀ atom, .holds atom ∈ rule.body → P.Supports S (atom.ground σ)) → P.Supports S (rule.head.ground σ)

/-- The program after the changes `X`. Each removes an axiom, or adds the fact that has its number. -/
def Program.changed (P : Program) (added : List (Nat × Fact)) (X : Choice) : Program :=
  { P.only (!X ·) with given := P.given.filter (!X ·.1) ++ added.filter (X ·.1) }

/-- That of the facts in `scope`, exactly `yes` are true, and all but those and `unknown` false. -/
def Program.Has (P : Program) (scope : Fact → Prop) (yes unknown : List Fact) : Prop :=
  (∀ f ∈ yes ++ unknown, scope f) ∧
  ∀ f, scope f → (P.Model true f ↔ f ∈ yes) ∧ (P.Model false f ↔ f ∉ yes ∧ f ∉ unknown)

end Datalog

/-! ## OWL 2, under the Direct Semantics

Concepts stand in a table, and refer to one another by position. The checker finds nothing unless
each refers to earlier ones only, so the meaning of the names fixes that of all the others. The theorem
does not need that check, and does not state it. -/

/-- An interpretation over any domain, finite or not. What is not an object is a data value. -/
structure Interpretation (Δ : Type) where
  object : Δ → Prop
  /-- The elements of each concept. -/
  mem : Nat → Δ → Prop
  /-- The pairs of each property. -/
  pair : Nat → Δ → Δ → Prop

/-- There is an object, and each property leads from objects to the sort that `isData` gives it. -/
def Interpretation.Sorted {Δ} (I : Interpretation Δ) (isData : Array Bool) : Prop :=
  (∃ x, I.object x) ∧ ∀ p x y, I.pair p x y → I.object x ∧ (I.object y ↔ isData[p]? ≠ some true)

/-- That concept `c` has exactly one element. -/
def Interpretation.Single {Δ} (I : Interpretation Δ) (c : Nat) : Prop :=
  ∃ a, ∀ x, I.mem c x ↔ x = a

/-! ### The EL form -/

namespace El

inductive Concept
  | thing | nothing | literal
  | «class» | standIn | individual | anonymous | datatype | value
  | and (c d : Nat) | some (r c : Nat) | hasSelf (r : Nat) | only (r c : Nat)
  deriving DecidableEq

inductive Part
  | sub (c d : Nat) | disjoint (members : List Nat) | subRole (r s : Nat) | chain (r s t : Nat)
  | range (r c : Nat) | universal (r : Nat) | functional (r : Nat)
  | key (c : Nat) (roles : List Nat)

structure Ontology where
  concepts : Array Concept
  isData : Array Bool
  /-- Each part with its axiom. -/
  parts : Array (Part × Option Nat)
  /-- The named classes and individuals, which a classification places. -/
  names : List Nat
  /-- A goal is a list of inclusions. -/
  goals : Array (List (Nat × Nat))

variable {Δ : Type}

/-- That `I` gives concept `c` the meaning of this entry of the table. -/
def Concept.Means (I : Interpretation Δ) (c : Nat) : Concept → Prop
  | .thing => ∀ x, I.mem c x ↔ I.object x
  | .nothing => ∀ x, ¬ I.mem c x
  | .literal => ∀ x, I.mem c x ↔ ¬ I.object x
  | .class | .standIn => ∀ x, I.mem c x → I.object x
  | .individual | .anonymous => I.Single c ∧ ∀ x, I.mem c x → I.object x
  | .datatype => ∀ x, I.mem c x → ¬ I.object x
  | .value => I.Single c ∧ ∀ x, I.mem c x → ¬ I.object x
  | .and a b => ∀ x, I.mem c x ↔ I.mem a x ∧ I.mem b x
  | .some r d => ∀ x, I.mem c x ↔ ∃ y, I.pair r x y ∧ I.mem d y
  | .hasSelf r => ∀ x, I.mem c x ↔ I.pair r x x
  | .only r d => ∀ x, I.mem c x ↔ I.object x ∧ ∀ y, I.pair r x y → I.mem d y

/-- The element of a named individual. -/
def Ontology.Named (O : Ontology) (I : Interpretation Δ) (x : Δ) : Prop :=
  ∃ a, O.concepts[a]? = some .individual ∧ I.mem a x

def Part.Holds (O : Ontology) (I : Interpretation Δ) : Part → Prop
  | .sub c d => ∀ x, I.mem c x → I.mem d x
  | .disjoint members => ∀ c ∈ members, ∀ d ∈ members, ∀ x, I.mem c x → I.mem d x → c = d
  | .subRole r s => ∀ x y, I.pair r x y → I.pair s x y
  | .chain r s t => ∀ x y z, I.pair r x y → I.pair s y z → I.pair t x z
  | .range r c => ∀ x y, I.pair r x y → I.mem c y
  | .universal r => ∀ x y, I.object x → I.object y → I.pair r x y
  | .functional r => ∀ x y z, I.pair r x y → I.pair r x z → y = z
  | .key c roles => ∀ x y, O.Named I x → O.Named I y → I.mem c x → I.mem c y →
      (∀ r ∈ roles, ∃ z, I.pair r x z ∧ I.pair r y z ∧ (O.Named I z ∨ ¬ I.object z)) → x = y

/-- A model of the chosen axioms. -/
structure Ontology.Model (O : Ontology) (S : Choice) (I : Interpretation Δ) : Prop where
  sorted : I.Sorted O.isData
  concepts : ∀ c (concept : Concept), O.concepts[c]? = some concept → concept.Means I c
  parts : ∀ part ∈ O.parts, S.keeps part.2 → part.1.Holds O I

/-- That the chosen axioms entail `c ⊑ d`. -/
def Ontology.Entails (O : Ontology) (S : Choice) (c d : Nat) : Prop :=
  ∀ (Δ : Type) (I : Interpretation Δ), O.Model S I → ∀ x, I.mem c x → I.mem d x

end El

/-! ### The DL form -/

namespace Dl

/-- A concept or its complement. -/
structure Expression where (concept : Nat) (positive : Bool)
  deriving DecidableEq

/-- A property or its inverse. -/
structure Role where (property : Nat) (inverse : Bool)
  deriving DecidableEq, Hashable

inductive Concept
  | thing | nothing | literal | «class» | individual | anonymous | standIn
  | values (bound : Option Nat)
  | and (members : List Expression)
  | atLeast (n : Nat) (r : Role) (filler : Expression)
  | hasSelf (r : Role)
  deriving DecidableEq

inductive Atom (Term : Type)
  | mem (concept : Nat) (t : Term) | edge (r : Role) (s t : Term) | same (s t : Term)
  deriving DecidableEq, Hashable

/-- An atom, and whether it is said to be true. -/
abbrev Literal (Term : Type) := Atom Term × Bool

inductive Term
  | nominal (concept : Nat) | var (v : Nat)

inductive Part
  | cover (members : List Expression)
  | disjoint (members : List Expression)
  | chain (links : List Role) (t : Role)
  | disjointRoles (members : List Role)
  | rule (arity : Nat) (clause : List (Literal Term))

structure Ontology where
  concepts : Array Concept
  isData : Array Bool
  parts : Array (Part × Option Nat)
  /-- Axioms whose parts a proof may use, but which a counter-model need not make true. -/
  unsupported : List Nat
  names : List Nat
  goals : Array (List (Expression × Expression))

variable {Δ : Type}

def Expression.Has (I : Interpretation Δ) (e : Expression) (x : Δ) : Prop :=
  I.mem e.concept x ↔ e.positive

def Role.Joins (I : Interpretation Δ) (r : Role) (x y : Δ) : Prop :=
  if r.inverse then I.pair r.property y x else I.pair r.property x y

/-- That the relations, one after another, lead from the one element to the other. -/
def Path {R α : Type} (joins : R → α → α → Prop) : List R → α → α → Prop
  | [], x, z => x = z
  | r :: rest, x, z => ∃ y, joins r x y ∧ Path joins rest y z

/-- `element c` is the element of `c`, if that is a nominal. `values (some n)` holds at most `n`
values: that real datatypes have no fewer is part of the reduction to this form. -/
def Concept.Means (I : Interpretation Δ) (element : Nat → Δ) (c : Nat) : Concept → Prop
  | .thing => ∀ x, I.mem c x ↔ I.object x
  | .nothing => ∀ x, ¬ I.mem c x
  | .literal => ∀ x, I.mem c x ↔ ¬ I.object x
  | .class | .standIn => True
  | .individual | .anonymous => I.object (element c) ∧ ∀ x, I.mem c x ↔ x = element c
  | .values bound => (∀ x, I.mem c x → ¬ I.object x) ∧
      ∀ n, bound = some n → ∀ xs : List Δ, xs.Nodup → (∀ x ∈ xs, I.mem c x) → xs.length ≤ n
  | .and members => ∀ x, I.mem c x ↔ ∀ e ∈ members, e.Has I x
  | .atLeast n r filler => ∀ x, I.mem c x ↔
      ∃ ys : List Δ, ys.Nodup ∧ n ≤ ys.length ∧ ∀ y ∈ ys, r.Joins I x y ∧ filler.Has I y
  | .hasSelf r => ∀ x, I.mem c x ↔ r.Joins I x x

def Atom.Holds {Term} (I : Interpretation Δ) (eval : Term → Δ) : Atom Term → Prop
  | .mem c t => I.mem c (eval t)
  | .edge r s t => r.Joins I (eval s) (eval t)
  | .same s t => eval s = eval t

/-- That some literal of the clause is right. -/
def Satisfied {Term} (I : Interpretation Δ) (eval : Term → Δ) (clause : List (Literal Term)) : Prop :=
  ∃ l ∈ clause, (l.1.Holds I eval ↔ l.2)

def Term.eval (element σ : Nat → Δ) : Term → Δ
  | .nominal c => element c
  | .var v => σ v

def Part.Holds (O : Ontology) (I : Interpretation Δ) (element : Nat → Δ) : Part → Prop
  | .cover members => ∀ x, ∃ e ∈ members, e.Has I x
  | .disjoint members => ∀ x, members.Pairwise fun e e' => ¬ (e.Has I x ∧ e'.Has I x)
  | .chain links t => ∀ x y, Path (Role.Joins I) links x y → t.Joins I x y
  | .disjointRoles members => ∀ x y, members.Pairwise fun r s => ¬ (r.Joins I x y ∧ s.Joins I x y)
  | .rule arity clause => ∀ σ : Nat → Δ,
      (∀ v < arity, ∃ a, O.concepts[a]? = some .individual ∧ σ v = element a) →
      Satisfied I (Term.eval element σ) clause

structure Ontology.Model (O : Ontology) (S : Choice) (I : Interpretation Δ) (element : Nat → Δ) :
    Prop where
  sorted : I.Sorted O.isData
  concepts : ∀ c (concept : Concept), O.concepts[c]? = some concept → concept.Means I element c
  parts : ∀ part ∈ O.parts, S.keeps part.2 → part.1.Holds O I element

/-- That the chosen axioms entail `c ⊑ d`, said of objects. -/
def Ontology.Entails (O : Ontology) (S : Choice) (c d : Expression) : Prop :=
  ∀ (Δ : Type) (I : Interpretation Δ) (element : Nat → Δ), O.Model S I element →
    ∀ x, I.object x → c.Has I x → d.Has I x

def Ontology.supported (O : Ontology) (S : Choice) : Choice :=
  fun a => S a && !O.unsupported.contains a

end Dl

/-! ## Findings -/

inductive Theory
  | datalog (P : Datalog.Program) | el (O : El.Ontology) | dl (O : Dl.Ontology)

/-- That the goal follows from the chosen axioms. -/
def Theory.Yes (S : Choice) (goal : Nat) : Theory → Prop
  | .datalog P => (P.only S).Goal goal true
  | .el O => ∃ all, O.goals[goal]? = some all ∧ ∀ i ∈ all, O.Entails S i.1 i.2
  | .dl O => ∃ all, O.goals[goal]? = some all ∧ ∀ i ∈ all, O.Entails S i.1 i.2

/-- That it does not. In Datalog it is false. In DL this is said of the supported axioms. -/
def Theory.No (S : Choice) (goal : Nat) : Theory → Prop
  | .datalog P => (P.only S).Goal goal false
  | .el O => ∃ all, O.goals[goal]? = some all ∧ ∃ i ∈ all, ¬ O.Entails S i.1 i.2
  | .dl O => ∃ all, O.goals[goal]? = some all ∧ ∃ i ∈ all, ¬ O.Entails (O.supported S) i.1 i.2

/-- Where a classification puts a subject. -/
structure Place where
  subject : Nat
  /-- Names above the subject; or concept 1, which is `nothing`, if it is unsatisfiable. -/
  above : List Nat
  /-- Whether the subject is below nothing but these. -/
  exact : Bool

/-- The subjects are concept 0, which is `thing`, and the names. -/
def Classifies (names : List Nat) (below notBelow : Nat → Nat → Prop) (places : List Place) : Prop :=
  places.map (·.subject) = 0 :: names ∧
  ∀ place ∈ places, (∀ d ∈ place.above, below place.subject d) ∧
    (place.exact → ∀ d ∈ 1 :: names, d = place.subject ∨ d ∈ place.above ∨ notBelow place.subject d)

/-- A list of justifications or repairs of some goals. The axioms in `keep` are always there. -/
structure Listing where (repairs : Bool) (goals keep : List Nat) (sets : List (List Nat))

/-- `says S goal b` is that the goal follows from `S` if `b` is true, and that it does not if false. -/
abbrev Says := Choice → Nat → Bool → Prop

def Theory.says (T : Theory) : Says := fun S goal b => if b then T.Yes S goal else T.No S goal

def Datalog.Program.supports (P : Program) : Says := fun S goal b =>
  ∃ atom, P.goals[goal]? = some atom ∧ ∀ σ, P.Supports S (atom.ground σ) ↔ b

/-- Whether the axioms `X` work. A justification does if one of the goals follows from it, and a
repair if none follows without it. -/
def Listing.Works (L : Listing) (says : Says) (works : Bool) (X : Choice) : Prop :=
  let present : Choice := fun a => L.keep.contains a || X a != L.repairs
  if works != L.repairs then ∃ goal ∈ L.goals, says present goal true
  else ∀ goal ∈ L.goals, says present goal false

inductive Coverage
  | some | smallest | all

def Coverage.Holds (sets : List (List Nat)) (fails : Choice → Prop) : Coverage → Prop
  | .some => sets ≠ []
  | .smallest => ∃ first ∈ sets.head?, ∀ set : List Nat, set.length < first.length → fails (.of set)
  | .all => ∀ X, (∃ set ∈ sets, Choice.of set ⊆ X) ∨ fails X

/-- Each set works, no proper subset of it does, and the list has its coverage. -/
def Listing.Right (L : Listing) (says : Says) (coverage : Coverage) : Prop :=
  (∀ set ∈ L.sets, L.Works says true (.of set) ∧
    ∀ X, X ⊆ Choice.of set → ¬ Choice.of set ⊆ X → L.Works says false X) ∧
  coverage.Holds L.sets (L.Works says false)

/-- Sets of changes, each of which gives all the goals the truth value `aim`. -/
structure Changes where
  (goals keep : List Nat) (sets : List (List Nat)) (aim : Bool) (added : List (Nat × Datalog.Fact))

/-- No change can be left out of a set. The coverage holds even if any `other` facts may be added. -/
def Changes.Right (C : Changes) (P : Datalog.Program) (coverage : Coverage) : Prop :=
  let meets added X := ∀ goal ∈ C.goals, (P.changed added X).Goal goal C.aim
  (∀ set ∈ C.sets, meets C.added (.of set) ∧
    ∀ c ∈ set, c ∉ C.keep ∧ ¬ meets C.added (.of (set.filter (· ≠ c)))) ∧
  ∀ other : List (Nat × Datalog.Fact), (∀ f ∈ other, ∀ g ∈ C.added, f.2 ≠ g.2) →
    coverage.Holds C.sets fun X => (∃ a ∈ C.keep, X a) ∨ ¬ meets (C.added ++ other) X

inductive Finding
  | entailed (goal : Nat)
  | notEntailed (goal : Nat)
  | undefined (goal : Nat)
  | answers (goal : Nat) (yes unknown : List Datalog.Fact)
  /-- All the facts of these relations, or of every one. -/
  | model (relations : Option (List Nat)) (yes unknown : List Datalog.Fact)
  | classification (places : List Place)
  | list (L : Listing) (coverage : Coverage)
  | supports (L : Listing) (coverage : Coverage)
  | changes (C : Changes) (coverage : Coverage)

def Finding.True : Finding → Theory → Prop
  | .entailed goal, T => T.Yes .all goal
  | .notEntailed goal, T => T.No .all goal
  | .undefined goal, .datalog P =>
    ∃ atom, P.goals[goal]? = some atom ∧ ∀ σ b, ¬ P.Model b (atom.ground σ)
  | .answers goal yes unknown, .datalog P =>
    ∃ atom, P.goals[goal]? = some atom ∧ P.Has (fun f => ∃ σ, atom.ground σ = f) yes unknown
  | .model relations yes unknown, .datalog P =>
    P.Has (fun f => ∀ listed ∈ relations, f.relation ∈ listed) yes unknown
  | .classification places, .el O =>
    Classifies O.names (O.Entails .all) (¬ O.Entails .all · ·) places
  | .classification places, .dl O =>
    Classifies O.names (O.Entails .all ⟨·, true⟩ ⟨·, true⟩)
      (¬ O.Entails (O.supported .all) ⟨·, true⟩ ⟨·, true⟩) places
  | .list L coverage, T => L.Right T.says coverage
  | .supports L coverage, .datalog P => L.Right P.supports coverage
  | .changes C coverage, .datalog P => C.Right P coverage
  | _, _ => False

/-- **The theorem.** A checker rejects a certificate, or gives each claim a finding or a failure.
It is sound if every finding is true of the theory, whatever the certificate holds. -/
def Sound {Certificate Failure : Type}
    (check : Theory → Certificate → Except Failure (List (Except Failure Finding))) : Prop :=
  ∀ theory certificate outcomes, check theory certificate = .ok outcomes →
    ∀ finding, .ok finding ∈ outcomes → finding.True theory

end Whycert
