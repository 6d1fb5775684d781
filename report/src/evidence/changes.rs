//! What an edit or a repair changes: entailments gained and lost, and files written.

use whycert_apply::{Applied, Rewrite, Written};
use whycert_certs::datalog::Aim;
use whycert_console::say;
use whycert_engine::view::{Change, Changes, Diff, Flip, Loss, Trace};
use whycert_verdict::{Citation, counted};

use crate::document::{Block, Body, DEFAULT_LIMIT, Draft, Graph, Layout, Role, unlabelled};

/// So many axioms or conditions are shown for one change, and the rest are counted.
const MOST_REASONS: usize = 5;

/// The edits behind a change, if it was traced: those of its own version, and those of the other.
type Blamed<'a> = Option<[&'a [Citation]; 2]>;
/// The changes with the same edits behind them.
type Group<'a> = (Blamed<'a>, Vec<&'a Change>);
/// What was done to the edits of a change's own version, and to those of the other.
type Verbs = [&'static str; 2];

/// Writes the edited axioms, and the changes in each direction under the edits that their proofs use.
pub fn diff(body: &mut Body, diff: &Diff) {
    let (added, removed) = (counted(diff.gained.edited, "axiom"), diff.lost.edited);
    body.push(Block::Note(format!("The edit adds {added} and removes {removed}.")));
    for (changes, title) in [(&diff.gained, "Added"), (&diff.lost, "Removed")] {
        body.list(title, changes.edited, changes.edits.iter().map(Citation::to_string));
    }
    for (changes, title) in
        [(&diff.gained, "Gained, by relation"), (&diff.lost, "Lost, by relation")]
    {
        // The list of the changes says as much, if it is whole.
        if changes.count > changes.changes.len() {
            let sizes = changes.relations.iter().map(|it| {
                format!("{}: {}{}", it.name, it.count, if it.output { "  (output)" } else { "" })
            });
            body.list(title, changes.relations.len(), sizes);
        }
    }
    for (changes, title, by, sign) in [
        (&diff.gained, "Gained", ["by adding", "by removing"], '+'),
        (&diff.lost, "Lost", ["by removing", "by adding"], '-'),
    ] {
        let groups = by_edits(changes);
        if !body.has_pictures() {
            groups.iter().for_each(|group| lines(body, group, title, by, sign));
        } else if !groups.is_empty() {
            body.push(Block::Graph(outline(&groups, title, by)));
        }
        if let more @ 1.. = changes.count - changes.changes.len() {
            say!(body, "  ... and {more} more {}; --limit N lists N", title.to_lowercase());
        }
    }
}

fn by_edits(all: &Changes) -> Vec<Group<'_>> {
    let mut groups: Vec<Group> = Vec::new();
    for change in &all.changes {
        let edits = change.trace.as_ref().map(|it| [&it.edits[..], &it.opposite_edits]);
        match groups.iter_mut().find(|group| group.0 == edits) {
            Some(group) => group.1.push(change),
            None => groups.push((edits, vec![change])),
        }
    }
    groups
}

/// What a group is headed with, and the edits that this does not name.
fn heading<'a>(blamed: Blamed<'a>, title: &str, by: Verbs) -> (String, &'a [Citation]) {
    let Some(sides) = blamed else { return (format!("{title}, and not traced to the edits"), &[]) };
    match sides.into_iter().zip(by).find(|it| !it.0.is_empty()) {
        None => (format!("{title} through a negation or an aggregate"), &[]),
        Some(([edit], by)) => (format!("{title} {by} {edit}"), &[]),
        Some((edits, by)) => (format!("{title} {by} {}", counted(edits.len(), "axiom")), edits),
    }
}

/// The way to the edits, or else all the conditions of the proof.
fn conditions(trace: &Trace) -> Vec<String> {
    let flip = |Flip { condition, text, gained }: &Flip| {
        format!("through {condition}, since {text} is {}", if *gained { "gained" } else { "lost" })
    };
    match &trace.through[..] {
        [] => trace.conditions.iter().map(|it| format!("where {it}")).collect(),
        through => through.iter().map(flip).collect(),
    }
}

fn label(Change { text, direct, .. }: &Change) -> String {
    format!("{text}{}", if *direct { "" } else { "  (indirect)" })
}

fn lines(body: &mut Body, (edits, changes): &Group, title: &str, by: Verbs, sign: char) {
    let (heading, edits) = heading(*edits, title, by);
    body.heading(format_args!("{heading}:"));
    abridged(edits).iter().for_each(|it| say!(body, "  {it}"));
    for change in changes {
        say!(body, "  {sign} {}", label(change));
        let Some(trace) = &change.trace else { continue };
        if change.direct {
            abridged(&trace.unchanged).iter().for_each(|it| say!(body, "      with {it}"));
        }
        abridged(conditions(trace)).iter().for_each(|it| say!(body, "      {it}"));
    }
}

/// Each group opens on its changes, and each change on the rest of what its proof uses.
fn outline(groups: &[Group], title: &str, by: Verbs) -> Graph {
    let mut drafts = Vec::new();
    let mut add = |label, role, notes, below: Vec<usize>| {
        drafts.push(Some(Draft { label, role, notes, edges: unlabelled(below) }));
        drafts.len() - 1
    };
    let mut roots = Vec::new();
    for (edits, changes) in groups {
        let mut below = Vec::new();
        for change in changes {
            let reasons = change.trace.iter().flat_map(|trace| {
                conditions(trace)
                    .into_iter()
                    .chain(trace.unchanged.iter().map(|it| format!("with {it}")))
            });
            let reasons = reasons.map(|it| add(it, Role::Given, Vec::new(), Vec::new())).collect();
            below.push(add(label(change), Role::Inner, Vec::new(), reasons));
        }
        let (heading, edits) = heading(*edits, title, by);
        roots.push(add(
            heading,
            Role::Focus,
            edits.iter().map(Citation::to_string).collect(),
            below,
        ));
    }
    let count = drafts.len();
    Graph::explore(title, Layout::Outline, roots, count, |it| {
        drafts[it].take().expect("it is a tree")
    })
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
        gained => format!("gain {} and ", counted(gained, loss.noun)),
    };
    let end = match loss.count {
        0 => ".",
        count if count > examples.min(loss.examples.len()) => ", such as:",
        _ => ":",
    };
    if !loss.constraints.is_empty() {
        say!(body, "{subject} would drop {}:", counted(loss.constraints.len(), "constraint"));
        abridged(&loss.constraints).iter().for_each(|it| say!(body, "    {it}"));
    }
    say!(body, "{subject} would {gain}lose {amount}{scope}{end}");
    loss.examples.iter().take(examples).for_each(|it| say!(body, "    {it}"));
}

/// Writes the axioms removed, the files made, and what was checked of them.
pub fn applied(body: &mut Body, applied: &Applied) {
    let removed = Vec::from_iter(applied.removed.iter().map(Citation::to_string));
    body.line("");
    for (title, all) in [("Removed:", &removed), ("Added:", &applied.added)] {
        if !all.is_empty() {
            body.line(title);
            body.items(all.len(), all.iter(), DEFAULT_LIMIT);
        }
    }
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
    let has = if applied.added.is_empty() { "the other axioms" } else { "these changes" };
    let goals = if applied.aim == Aim::Hold { "each" } else { "no" };
    say!(body, "Read back{facts}, it has just {has}, and {goals} goal follows from {from}.");
}
