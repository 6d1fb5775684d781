//! Workflow commands, which GitHub Actions shows beside the lines of a change.

use whycert_console::{Lines, say};
use whycert_syntax::Place;

use super::{Outcome, account, headline, plain, portable};

/// An error at a claim that fails, and a warning at each axiom that is to blame.
pub(super) fn annotate(out: &mut Lines, outcome: &Outcome) {
    if outcome.passes() {
        return;
    }
    let title = headline(outcome);
    command(out, "error", &outcome.place, &title, &account(outcome).join("\n"));
    for (axiom, place) in outcome.axioms() {
        let message = plain(&format!("This axiom helps to make the claim false: {}", axiom.text));
        command(out, "warning", place, &title, &message);
    }
}

fn command(out: &mut Lines, level: &str, place: &Place, title: &str, message: &str) {
    let data = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let (file, line) = (property(&plain(&portable(&place.file))), place.line.max(1));
    say!(out, "::{level} file={file},line={line},title={}::{}", property(title), data(message));
}
