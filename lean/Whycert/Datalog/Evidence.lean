import Whycert.Datalog.Database

/-! The evidence about a program, as a certificate gives it. -/

namespace Whycert.Datalog

structure Facts where
  stratum : Nat
  entries : List Entry

structure Listed where
  relations : Array Facts
  /-- Each after its relation. -/
  demands : List (Nat × Demand)

inductive Step
  /-- By its position among the given facts. -/
  | given (position : Nat)
  /-- The premises are how far back the step for each `holds` lies. -/
  | rule (position : Nat) (premises : List Nat) (bindings : List Value)

structure Evidence where
  model : Listed
  steps : Array Step

inductive Fate
  | entailed (step : Nat) | notEntailed | undefined

/-- What becomes of each goal in a changed program. -/
structure Trial where
  changes : List Nat
  fates : List Fate
  evidence : Evidence

end Whycert.Datalog
