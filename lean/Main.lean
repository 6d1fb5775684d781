import Whycert.Report

open Whycert

def usage := "Usage: whycert-lean [--ignore-unsupported] [--full] FILE...

Checks files from `whycert export`, and prints a line for each claim.

  --ignore-unsupported  Accept a claim that holds of the supported part of an ontology
  --full                Also print each fact, superclass and set

Exit status: 0 verified, 1 rejected, 2 bad usage or an unreadable file, 3 undecided."

/-- The graver of two statuses: the lower, unless that is 0. -/
def graver (a b : UInt32) : UInt32 := if a = 0 ∨ b = 0 then max a b else min a b

def main (arguments : List String) : IO UInt32 := do
  let (flags, paths) := arguments.partition (·.startsWith "-")
  if flags.any (· ∈ ["-h", "--help"]) then
    IO.println usage
    return 0
  if paths.isEmpty || flags.any (· ∉ ["--ignore-unsupported", "--full"]) then
    IO.eprintln usage
    return 2
  let options : Options := { supportedPart := "--ignore-unsupported" ∈ flags, full := "--full" ∈ flags }
  let mut status := 0
  for path in paths, position in 1...* do
    match ← (IO.FS.readBinFile path).toBaseIO with
    | .error error =>
      IO.eprintln s!"whycert-lean: {error}"
      status := graver status 2
    | .ok bytes =>
      let label := if paths.length > 1 then s!"{path}: " else ""
      let checked := checkBytes bytes
      for (own, lines) in verdicts options checked do
        status := graver status own
        for line in lines do IO.println (harmless (label ++ line))
      -- The process is about to end, and to free a large model takes a tenth of the time.
      if position = paths.length then Runtime.forget checked
  return status
