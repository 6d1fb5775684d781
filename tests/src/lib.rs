//! Tests across the whycert crates, and the conformance runner.
