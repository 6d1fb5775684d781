import Whycert.Soundness

/-! Fails to compile unless the theorems rest on Lean's three standard axioms alone. -/

example : Whycert.Sound Whycert.check := Whycert.check_sound

/-- info: 'Whycert.check_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in
#print axioms Whycert.check_sound

/-- info: 'Whycert.Datalog.Program.consistent' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in
#print axioms Whycert.Datalog.Program.consistent
