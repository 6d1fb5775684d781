import Whycert.Datalog.Database

/-!
Where each row is among some entries: a hash table with open addressing, which needs no object for
each row. Nothing here is trusted, since whoever gets a position compares the row that is there.
-/

namespace Whycert.Datalog

/-- Each slot is a position plus 1, or 0. Their number is a power of 2, and at least a third are 0. -/
structure Positions where
  slots : Array Nat := #[]

/-- Rows that differ only in the low bits of a last integer get hashes that do too, so the cache has their slots. -/
def Positions.hashRow (state : UInt64) : List Value → UInt64
  | [] => state
  | [.int n] => let n := (Int64.ofInt n).toUInt64; mixHash state (n >>> 8) + (n &&& 255)
  | x :: rest => hashRow (mixHash state (hash x)) rest

/-- The first slot that passes the test, by double hashing. -/
@[inline] def Positions.probe (slots : Array Nat) (row : List Value) (test : Nat → Bool) : Nat :=
  let code := hashRow 0 row
  go slots.size code.toUSize ((code >>> 36).toUSize ||| 1)
where
  @[specialize] go : (fuel : Nat) → (code stride : USize) → Nat
    | 0, _, _ => 0
    | fuel + 1, code, stride =>
      let slot := (code &&& (slots.usize - 1)).toNat
      if test (slots.getD slot 0) then slot else go fuel (code + stride) stride

def Positions.of (entries : Array Entry) : Positions :=
  ⟨entries.size.fold (init := .replicate (3 * entries.size / 2 + 1).nextPowerOfTwo 0) fun i _ slots =>
    slots.setIfInBounds (probe slots entries[i].row (· = 0)) (i + 1)⟩

def hasRow (entries : Array Entry) (i : Nat) (row : List Value) : Bool :=
  if h : i < entries.size then entries[i].row == row else false

/-- Rows are often asked for in their order, so a `guess` can save the look-up. -/
def Positions.find (positions : Positions) (entries : Array Entry) (row : List Value) (guess : Nat) : Nat :=
  if hasRow entries guess row then guess
  else positions.slots.getD (probe positions.slots row fun next => next = 0 || hasRow entries (next - 1) row) 0 - 1

end Whycert.Datalog
