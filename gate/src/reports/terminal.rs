//! Text for a terminal, or the log of a build.

use whycert_console::{Lines, say};

use super::{Outcome, account, by_theory, headline, plain};

/// No line starts with users' text, which a build's runner might take for a command.
pub(super) fn theory(out: &mut Lines, outcomes: &[Outcome], failures_only: bool) {
    for outcomes in by_theory(outcomes) {
        if failures_only && outcomes.iter().all(Outcome::passes) {
            continue;
        }
        say!(out, "In {}:", plain(&outcomes[0].theory));
        for outcome in outcomes {
            if !outcome.passes() {
                say!(out, "  {}  ({})", headline(outcome), plain(&outcome.place.to_string()));
                account(outcome).iter().for_each(|it| out.line(format!("    | {it}").trim_end()));
            } else if !failures_only {
                let origin = match (outcome.is_updated, outcome.is_proved_now) {
                    (false, _) => "",
                    (true, false) => "  (still stands)",
                    (true, true) => "  (proved now)",
                };
                say!(out, "  {}{origin}", headline(outcome));
            }
        }
        out.line("");
    }
}
