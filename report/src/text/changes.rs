//! Entailments gained and lost, as text.

use whycert_console::{Lines, say};
use whycert_verdict::{Citation, counted};

use whycert_engine::view::{Change, Changes, Diff, Loss};

/// So many axioms or conditions are written for one change, and the rest are counted.
const MOST_REASONS: usize = 5;

/// Writes the changes in each direction, under the edits that their proofs use.
pub fn diff(out: &mut Lines, diff: &Diff) {
    changes(out, &diff.gained, "Gained", "adding", '+');
    changes(out, &diff.lost, "Lost", "removing", '-');
}

/// Writes what else a repair, the `subject`, would lose, with so many `examples`.
pub fn loss(out: &mut Lines, subject: &str, loss: &Loss, examples: usize) {
    let scope = if loss.supported_part_only { " in the supported part" } else { "" };
    let amount = match (loss.count, loss.complete) {
        (0, true) => format!("no other {}", loss.noun),
        (count, true) => counted(count, &format!("other {}", loss.noun)),
        (count, false) => format!("at least {}", counted(count, &format!("other {}", loss.noun))),
    };
    let gain = match loss.gained {
        0 => String::new(),
        gained => format!(", and gain {gained}"),
    };
    let end = match loss.count {
        0 => ".",
        count if count > examples.min(loss.examples.len()) => ", such as:",
        _ => ":",
    };
    say!(out, "{subject} would lose {amount}{scope}{gain}{end}");
    loss.examples.iter().take(examples).for_each(|it| say!(out, "    {it}"));
}

fn changes(out: &mut Lines, all: &Changes, heading: &str, verb: &str, sign: char) {
    let mut groups: Vec<(Option<&[Citation]>, Vec<&Change>)> = Vec::new();
    for change in &all.changes {
        let edits = change.trace.as_ref().map(|it| &it.edits[..]);
        match groups.iter_mut().find(|group| group.0 == edits) {
            Some(group) => group.1.push(change),
            None => groups.push((edits, vec![change])),
        }
    }
    for (edits, changes) in groups {
        out.line("");
        match edits {
            None => say!(out, "{heading}, and not traced to the edits:"),
            Some([]) => say!(out, "{heading} through a negation or an aggregate:"),
            Some([edit]) => say!(out, "{heading} by {verb} {edit}:"),
            Some(edits) => {
                say!(out, "{heading} by {verb} {}:", counted(edits.len(), "axiom"));
                reasons(out, " ", edits);
            }
        }
        for Change { text, direct, trace } in changes {
            say!(out, "  {sign} {text}{}", if *direct { "" } else { "  (indirect)" });
            let Some(trace) = trace else { continue };
            if *direct {
                reasons(out, "      with", &trace.unchanged);
            }
            reasons(out, "      where", &trace.conditions);
        }
    }
    if all.count > all.changes.len() {
        let more = all.count - all.changes.len();
        say!(out, "  ... and {more} more {}; --limit N lists N", heading.to_lowercase());
    }
}

fn reasons(out: &mut Lines, lead: &str, items: &[impl std::fmt::Display]) {
    items.iter().take(MOST_REASONS).for_each(|item| say!(out, "{lead} {item}"));
    if items.len() > MOST_REASONS {
        say!(out, "{lead} {} more", items.len() - MOST_REASONS);
    }
}
