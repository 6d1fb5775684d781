//! Tests across the crates. `WHYCERT_TEST_SCALE=100` runs a hundred times as many random cases.

mod academic;
mod choices;
mod dependencies;
mod determinism;
mod dl;
mod edits;
mod forgery;
mod missing_values;
mod negation;
mod properties;
mod reference;
mod regressions;
mod rewrites;
mod shortcuts;
mod values;

/// How many random cases to try where `usual` are enough for a quick run.
fn scaled(usual: u64) -> u64 {
    let scale = std::env::var("WHYCERT_TEST_SCALE").unwrap_or("1".into());
    usual * scale.parse::<u64>().expect("WHYCERT_TEST_SCALE is a whole number")
}
