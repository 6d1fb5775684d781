//! What an edit or a repair changes: entailments gained and lost, and files written.

use whycert_apply::{Applied, Rewrite, Written};
use whycert_console::say;
use whycert_engine::view::{Change, Changes, Diff, Loss};
use whycert_verdict::{Citation, counted};

use crate::document::{Block, Body, DEFAULT_LIMIT};

/// So many axioms or conditions are shown for one change, and the rest are counted.
const MOST_REASONS: usize = 5;

/// Writes the changes in each direction, with the edits that their proofs use.
pub fn diff(body: &mut Body, diff: &Diff) {
    let (added, removed) = (counted(diff.gained.edited, "axiom"), diff.lost.edited);
    body.push(Block::Note(format!("The edit adds {added} and removes {removed}.")));
    for (changes, title, by, sign) in
        [(&diff.gained, "Gained", "By adding", '+'), (&diff.lost, "Lost", "By removing", '-')]
    {
        if body.has_pictures() {
            body.table([title, "Kind", by, "With"], changes.count, changes.changes.iter().map(row));
        } else {
            by_edits(body, changes, title, &by.to_lowercase(), sign);
        }
    }
}

fn row(Change { text, direct, trace }: &Change) -> [String; 4] {
    let kind = if *direct { "direct" } else { "indirect" };
    let [edits, rest] = trace.as_ref().map_or(["not traced".into(), String::new()], |trace| {
        let conditions = trace.conditions.iter().map(|it| format!("where {it}"));
        let rest = conditions.chain(trace.unchanged.iter().map(Citation::to_string));
        [abridged(&trace.edits).join("; "), abridged(rest).join("; ")]
    });
    [text.clone(), kind.into(), edits, rest]
}

fn by_edits(body: &mut Body, all: &Changes, title: &str, by: &str, sign: char) {
    let mut groups: Vec<(Option<&[Citation]>, Vec<&Change>)> = Vec::new();
    for change in &all.changes {
        let edits = change.trace.as_ref().map(|it| &it.edits[..]);
        match groups.iter_mut().find(|group| group.0 == edits) {
            Some(group) => group.1.push(change),
            None => groups.push((edits, vec![change])),
        }
    }
    for (edits, changes) in groups {
        body.line("");
        match edits {
            None => say!(body, "{title}, and not traced to the edits:"),
            Some([]) => say!(body, "{title} through a negation or an aggregate:"),
            Some([edit]) => say!(body, "{title} {by} {edit}:"),
            Some(edits) => {
                say!(body, "{title} {by} {}:", counted(edits.len(), "axiom"));
                abridged(edits).iter().for_each(|it| say!(body, "  {it}"));
            }
        }
        for Change { text, direct, trace } in changes {
            say!(body, "  {sign} {text}{}", if *direct { "" } else { "  (indirect)" });
            let Some(trace) = trace else { continue };
            if *direct {
                abridged(&trace.unchanged).iter().for_each(|it| say!(body, "      with {it}"));
            }
            abridged(&trace.conditions).iter().for_each(|it| say!(body, "      where {it}"));
        }
    }
    if let more @ 1.. = all.count - all.changes.len() {
        say!(body, "  ... and {more} more {}; --limit N lists N", title.to_lowercase());
    }
}

fn abridged(reasons: impl IntoIterator<Item: ToString>) -> Vec<String> {
    let mut reasons = reasons.into_iter();
    let mut shown = Vec::from_iter(reasons.by_ref().take(MOST_REASONS).map(|it| it.to_string()));
    shown.extend(Some(reasons.count()).filter(|&it| it > 0).map(|it| format!("{it} more")));
    shown
}

/// Writes what else a repair, the `subject`, would lose, with so many `examples`.
pub fn loss(body: &mut Body, subject: &str, loss: &Loss, examples: usize) {
    let scope = if loss.qualifications.any() { " in the supported part" } else { "" };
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
    say!(body, "{subject} would lose {amount}{scope}{gain}{end}");
    loss.examples.iter().take(examples).for_each(|it| say!(body, "    {it}"));
}

/// Writes the axioms removed, the files made, and what was checked of them.
pub fn applied(body: &mut Body, applied: &Applied) {
    body.heading("Removed:");
    body.items(applied.removed.len(), applied.removed.iter(), DEFAULT_LIMIT);
    body.line("Written:");
    for Written { path, from, change } in &applied.files {
        match change {
            Rewrite::Copied => say!(body, "  {path}, a copy of {from}"),
            Rewrite::Cut => say!(body, "  {path}, with all else that is in {from}"),
            Rewrite::Reserialised => say!(
                body,
                "  {path}, with all other triples of {from} but without its comments and layout"
            ),
        }
    }
    let facts = applied.facts.as_ref().map_or(String::new(), |it| format!(" with -F {it}"));
    let from = if applied.qualifications.any() { "its supported part" } else { "it" };
    say!(body, "Read back{facts}, it has just the other axioms, and no goal follows from {from}.");
}
