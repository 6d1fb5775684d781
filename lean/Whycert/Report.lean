import Whycert.Bytes.Export

/-! Findings in words. A finding about less than the user's axioms or goals is not called verified. -/

namespace Whycert
open Bytes (Export)

structure Options where
  /-- Whether a finding about the supported part of an ontology counts as verified. -/
  supportedPart := false
  /-- Whether to print each fact, superclass and set. -/
  full := false

/-- Control characters in a name could forge a line of the report. -/
def harmless (text : String) : String := text.map fun c => if c < ' ' ∨ c = '\x7f' then '\uFFFD' else c

def Datalog.Value.text : Datalog.Value → String
  | .int n => toString n
  | .string s => s.quote
  | .name s => s
  | .nil => "[]"
  | .cons field .nil => s!"[{field.text}]"
  | .cons field rest => s!"[{field.text}, {rest.text.drop 1}"
  | .other 4 bits .. => s!"float {bits}"
  | .other 5 bits .. => s!"double {bits}"
  | .other 6 bits .. => toString (bits != 0)
  | .other 7 _ text language => s!"{text.quote}@{language}"
  | .other 8 _ text datatype => s!"{text.quote}^^<{datatype}>"
  | .other _ number .. => s!"_:{number}"

def commas {α} [ToString α] (items : List α) : String := ", ".intercalate (items.map toString)

namespace Finding
variable (file : Export)

def summary : Finding → String :=
  let goal (g : Nat) := file.texts.getD g ""
  let counts (yes unknown : List Datalog.Fact) := s!"{yes.length} true, {unknown.length} undefined"
  let sets (goals keep : List Nat) (sets : List (List Nat)) (coverage : Coverage) (all := "all") :=
    let extent := match coverage with | .some => "perhaps not all" | .smallest => "the first a smallest" | .all => all
    let kept := if keep.isEmpty then "" else s!", keeping {keep.length} axioms"
    s!"{commas (goals.map goal)}: {sets.length}, {extent}{kept}"
  fun
  | .entailed g => s!"entailed: {goal g}"
  | .notEntailed g => s!"not-entailed: {goal g}"
  | .undefined g => s!"undefined: {goal g}"
  | .answers g yes unknown => s!"answers: {goal g}: {counts yes unknown}"
  | .model none yes unknown => s!"least-model: {counts yes unknown}"
  | .model (some relations) yes unknown =>
    s!"partial-model: {commas (relations.map (file.relations.getD · ""))}: {counts yes unknown}"
  | .classification places =>
    let (empty, others) := places.partition (·.above = [1])
    let pairs := others.foldl (· + ·.above.length) 0
    s!"classification: {places.length} subjects, {pairs} subsumptions, {empty.length} unsatisfiable, \
      {others.countP (!·.exact)} open"
  | .list L coverage => s!"{if L.repairs then "repairs" else "justifications"}: {sets L.goals L.keep L.sets coverage}"
  | .supports L coverage => s!"supports: {sets L.goals L.keep L.sets coverage}"
  | .changes C coverage =>
    s!"changes: to {if C.aim then "hold" else "fail"}: {sets C.goals C.keep C.sets coverage "any other contains one"}"

def details : Finding → List String :=
  let text (f : Datalog.Fact) := s!"{file.relations.getD f.relation ""}({commas (f.row.map (·.text))})"
  fun
  | .answers _ yes unknown | .model _ yes unknown => yes.map text ++ unknown.map (s!"undefined {text ·}")
  | .classification places => places.map fun place => s!"{place.subject} below {place.above.mergeSort}"
  | .list L _ | .supports L _ => L.sets.map toString
  | .changes C _ => C.sets.map fun set => commas <| set.map fun change =>
    (C.added.lookup change).elim s!"remove {change}" (s!"add {text ·}")
  | _ => []

/-- The goals of which it says that they do not follow. -/
def denies : Finding → List Nat
  | .notEntailed goal => [goal]
  | .list L _ => L.goals
  | _ => []

/-- Whether it may be false of the whole ontology, since some axioms say more than their parts. -/
def isOfSupportedPart : Finding → Bool
  | .entailed _ => false
  | .list { repairs := false, keep, sets, .. } .some => (keep :: sets).any (·.any file.unsupported.contains)
  | _ => !file.unsupported.isEmpty

/-- Whether a classification leaves open that some subject has more superclasses. -/
def isOpen : Finding → Bool
  | .classification places => places.any fun place => !place.exact && place.above != [1]
  | _ => false

end Finding

/-- An exit status, and the lines that say why. -/
abbrev Verdict := UInt32 × List String

def Failure.verdict : Failure → Verdict
  | .rejected cause => (1, [s!"rejected: {cause}"])
  | .undecided reason => (3, [s!"undecided: {reason}"])

def Finding.verdict (file : Export) (options : Options) (finding : Finding) : Verdict :=
  if finding.denies.any file.inexact.contains then Failure.verdict (.undecided "inexact-goal")
  else
    let (status, word) : UInt32 × String :=
      if finding.isOpen then (3, "verified in part")
      else if finding.isOfSupportedPart file then (if options.supportedPart then 0 else 3, "verified of the supported part")
      else (0, "verified")
    (status, s!"{word}: {finding.summary file}" :: if options.full then (finding.details file).map ("  " ++ ·) else [])

/-- A file with the outcome of each of its claims. -/
abbrev Outcomes := Export × List (Check Finding)

def checkBytes (bytes : ByteArray) : Check Outcomes := do
  let file ← Bytes.decode bytes
  return (file, ← check file.theory file.certificate)

/-- A verdict for each claim, or one for the whole file. -/
def verdicts (options : Options) : Check Outcomes → List Verdict
  | .error failure => [failure.verdict]
  | .ok (file, outcomes) => outcomes.map fun
    | .ok finding => finding.verdict file options
    | .error failure => failure.verdict

end Whycert
