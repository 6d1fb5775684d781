//! Checks a whycert certificate against its theory, with no prover.
