//! Why a Datalog goal is false, as text.

use whycert_console::{Lines, say};

use whycert_engine::view::WhyNot;

/// Writes each rule that could have concluded a goal, and where it fails.
pub fn why_not(out: &mut Lines, why_not: &WhyNot) {
    out.line("");
    if why_not.attempts.is_empty() {
        return out.line("On the prover's word, it is not given and no rule concludes it.");
    }
    out.line("On the prover's word, it is not given and each rule for it fails:");
    attempts(out, why_not, "");
}

fn attempts(out: &mut Lines, why_not: &WhyNot, margin: &str) {
    for (position, attempt) in (1..).zip(&why_not.attempts) {
        let is_last = position == why_not.attempts.len();
        let (branch, stem) = if is_last { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        say!(out, "{margin}{branch}{}", attempt.rule);
        if !attempt.satisfied.is_empty() {
            say!(out, "{margin}{stem}holds: {}", attempt.satisfied.join(", "));
        }
        say!(out, "{margin}{stem}fails: {}", attempt.failed);
        if let Some(cause) = &attempt.cause {
            attempts(out, cause, &format!("{margin}{stem}"));
        }
    }
}
