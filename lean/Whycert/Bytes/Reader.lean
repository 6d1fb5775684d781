import Whycert.Check

/-! The primitive encodings of `SPEC.md`. -/

namespace Whycert.Bytes

/-- Reads from a position in some bytes. -/
abbrev Reader := ReaderT ByteArray (EStateM Failure Nat)

variable {α β : Type}

def malformed : Reader α := throw (.rejected "malformed")

/-- A variant that the format may well have, and that this checker does not cover. -/
def uncovered (what : String) : Reader α := throw (.undecided s!"this checker does not cover {what}")

@[inline] def byte : Reader Nat := fun bytes position =>
  if h : position < bytes.size then .ok bytes[position].toNat (position + 1) else malformed bytes position

def take (count : Nat) : Reader ByteArray := fun bytes position =>
  if position + count ≤ bytes.size then .ok (bytes.extract position (position + count)) (position + count)
  else malformed bytes position

@[inline] def littleEndian (count : Nat) : Reader Nat := fun bytes position =>
  if position + count ≤ bytes.size then
    .ok (count.foldRev (fun i _ n => 256 * n + bytes[position + i]!.toNat) 0) (position + count)
  else malformed bytes position

def nat : Reader Nat := do
  match ← byte with
  | 251 => littleEndian 2
  | 252 => littleEndian 4
  | 253 => littleEndian 8
  | 254 | 255 => malformed
  | small => pure small

def int : Reader Int := do
  let n ← nat
  return if n % 2 = 0 then .ofNat (n / 2) else .negSucc (n / 2)

def bool : Reader Bool := do
  match ← byte with
  | 0 => pure false
  | 1 => pure true
  | _ => malformed

def text : Reader String := do (String.fromUTF8? (← take (← nat))).elim malformed pure

/-- Each item takes a byte at least, so a false length soon meets the end. -/
def array (item : Reader α) : Reader (Array α) := do
  (← nat).foldM (init := #[]) fun _ _ items => items.push <$> item

def list (item : Reader α) : Reader (List α) := Array.toList <$> array item

def option (item : Reader α) : Reader (Option α) := do if ← bool then some <$> item else pure none

def pair (first : Reader α) (second : Reader β) : Reader (α × β) := do return (← first, ← second)

def ids : Reader (List Nat) := list nat

def item (items : Array α) (i : Nat) : Reader α := items[i]?.elim (throw (.rejected "no-such-item")) pure

/-- A variant with no fields. -/
def oneOf (what : String) (variants : Array α) : Reader α := do
  match variants[← nat]? with
  | some variant => pure variant
  | none => uncovered what

end Whycert.Bytes
