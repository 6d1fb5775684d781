//! JUnit XML: a suite for each theory, and a case for each claim.

use std::io::{self, Write};

use whycert_verdict::Status;

use super::{Outcome, TITLE, account, by_theory, count, plain};

/// An undecided claim is an error and never skipped, since a skipped case passes.
pub(super) fn write(out: &mut dyn Write, outcomes: &[Outcome]) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<testsuites name="{TITLE}" {}>"#, counts(outcomes))?;
    for suite in by_theory(outcomes) {
        let theory = escaped(&suite[0].theory);
        writeln!(out, r#"  <testsuite name="{theory}" {}>"#, counts(suite))?;
        for outcome in suite {
            let claim = escaped(&outcome.claim);
            write!(out, r#"    <testcase classname="{theory}" name="{claim}""#)?;
            if outcome.passes() {
                writeln!(out, "/>")?;
                continue;
            }
            let tag =
                if outcome.verdict.status() == Status::Undecided { "error" } else { "failure" };
            let (reason, message) = (escaped(&outcome.reason), escaped(&outcome.message));
            write!(out, r#"><{tag} type="{reason}" message="{message}">"#)?;
            writeln!(out, "Claimed at {}", escaped(&outcome.place.to_string()))?;
            account(outcome).iter().try_for_each(|line| writeln!(out, "{}", escaped(line)))?;
            writeln!(out, "</{tag}></testcase>")?;
        }
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}

fn counts(outcomes: &[Outcome]) -> String {
    let failures = count(outcomes, Status::Refuted) + count(outcomes, Status::Rejected);
    let errors = count(outcomes, Status::Undecided);
    format!(r#"tests="{}" failures="{failures}" errors="{errors}""#, outcomes.len())
}

fn escaped(text: &str) -> String {
    let text = plain(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
