//! The faults of an ontology: what to fix comes first, and the proofs last.

use std::collections::BTreeMap;

use whycert_console::say;
use whycert_engine::view::{Faults, Grounds, Laconic, Repairs, Root, WeakenedAxiom};
use whycert_verdict::{Citation, counted};

use super::{loss, proof};
use crate::document::{Block, Body, Grid};

/// A line of text names so many of the classes that inherit a fault.
const MOST_NAMED: usize = 3;

/// Writes the root causes, the repairs, and the axioms that take part. Text also gets the proofs.
/// Of each repair but the first it lists `alternatives` axioms.
pub fn faults(body: &mut Body, faults: &Faults, alternatives: usize) {
    if body.has_pictures() {
        return tables(body, faults);
    }
    let line = |root: &Root| match root.derived.len() {
        0 => root.entity.name.clone(),
        count => {
            let noun = if root.derived.iter().any(|it| it.is_property) { "name" } else { "class" };
            let (count, named) = (counted(count, noun), derived(root, MOST_NAMED, ", "));
            format!("{}, inherited by {count}: {named}", root.entity.name)
        }
    };
    if faults.consistent {
        body.list("Root causes", faults.roots.len(), faults.roots.iter().map(line));
    }
    let title = "Further faults, which show once those are mended";
    body.list(title, faults.hidden.len(), faults.hidden.iter().map(line));
    repairs(body, faults, alternatives);

    if let count @ 2.. = faults.all().count() {
        body.heading(format_args!("Axioms, by how many of the {count} faults they take part in:"));
        let width = faults.ranking.first().map_or(0, |it| it.faults.to_string().len());
        // An axiom that is in one fault alone is shown with that fault.
        let ranked = match faults.ranking.partition_point(|it| it.faults > 1) {
            0 => &faults.ranking[..faults.ranking.partition_point(|it| it.faults > 0)],
            shared => &faults.ranking[..shared],
        };
        let lines = ranked.iter().map(|it| format!("{:>width$}  {}", it.faults, it.axiom));
        body.items(ranked.len(), lines, body.bounds.items);
    }
    for (name, justification) in faults.explained() {
        match name {
            "owl:Thing" => body.heading("Why the ontology is inconsistent:"),
            _ => body.heading(format_args!("Why {name} is unsatisfiable:")),
        }
        laconic(body, justification);
        proof(body, &justification.proof);
    }
    unexplained(faults).inspect(|it| body.heading(it));
}

/// Says so, if some faults have no justification here.
fn unexplained(faults: &Faults) -> Option<String> {
    let (count, explained) = (faults.all().count(), faults.explained().count());
    let faults = counted(count, "fault");
    (explained < count)
        .then(|| format!("This explains {explained} of {faults}; --limit N explains N."))
}

fn tables(body: &mut Body, faults: &Faults) {
    repairs(body, faults, body.bounds.items);
    let (count, limit) = (faults.all().count(), body.bounds.items);
    let row = |(position, root): (usize, &Root)| {
        let kind = if position < faults.roots.len() { "root cause" } else { "hidden by those" };
        [
            format!("F{}", position + 1),
            root.entity.name.clone(),
            kind.into(),
            derived(root, limit, "; "),
        ]
    };
    body.table(["Fault", "Name", "Kind", "Inherited by"], count, faults.all().enumerate().map(row));
    unexplained(faults).into_iter().for_each(|it| body.push(Block::Note(it)));
    let cited = BTreeMap::from_iter(faults.ranking.iter().map(|it| (it.axiom.number, &it.axiom)));
    let axioms = |root: &Root| root.axioms.iter().filter_map(|it| cited.get(it).copied()).collect();
    let shown = ("Fault", faults.all().take(limit).map(axioms).collect());
    let marked = ("Repair", faults.repairs.sets.iter().map(|it| it.iter().collect()).collect());
    body.push(Block::Grid(Grid::new(shown, count, marked)));
}

/// The first classes that inherit a root's fault.
fn derived(root: &Root, most: usize, separator: &str) -> String {
    let names = Vec::from_iter(root.derived.iter().take(most).map(|it| &*it.name));
    match root.derived.len() - names.len() {
        0 => names.join(separator),
        more => format!("{} and {more} more", names.join(separator)),
    }
}

/// Writes the axioms of a justification, each with the part of it that is needed.
pub fn laconic(body: &mut Body, justification: &Laconic) {
    for WeakenedAxiom { axiom, weakened } in &justification.axioms {
        match weakened {
            Some(part) => say!(body, "  [{}] {part}  (part of {})", axiom.number, axiom.source),
            None => say!(body, "  {axiom}"),
        }
    }
    if !justification.exhaustive {
        body.line("  These axioms are large, and perhaps more could be struck out.");
    }
    if justification.qualifications.any() {
        body.line("  That none is spare is verified of their supported parts alone.");
    }
}

/// Writes the likeliest repairs, and what each would lose.
fn repairs(body: &mut Body, Faults { repairs, ranking, .. }: &Faults, alternatives: usize) {
    let Repairs { sets, count, .. } = repairs;
    let Some(first) = sets.first() else {
        let why = repairs.message.as_deref().unwrap_or_default();
        return body.heading(format_args!("No repair: {why}"));
    };
    let is_qualified = repairs.verdict.is_some_and(|it| it.qualifications().any());
    let what = if is_qualified { "supported part" } else { "ontology" };
    let which = match sets.len() {
        1 => "this repair",
        _ => "the axioms of one of these repairs, the likeliest mistake first",
    };
    body.heading(format_args!("To make the {what} coherent, remove {which}:"));
    let grounds = BTreeMap::from_iter(ranking.iter().map(|it| (it.axiom.number, it.grounds)));
    let marked = |axiom: &Citation| {
        let mark = match grounds.get(&axiom.number) {
            Some(Grounds { recent: Some(true), .. }) => "new: ",
            Some(Grounds { imported: true, .. }) => "imported: ",
            _ => "",
        };
        format!("{mark}{axiom}")
    };
    for (position, repair) in sets.iter().enumerate() {
        say!(body, "Repair {}:", position + 1);
        let most = if position == 0 { body.bounds.items } else { alternatives };
        body.items(repair.len(), repair.iter().map(marked), most);
        repairs.losses.get(position).inspect(|it| loss(body, "  It", it, 2));
    }
    let kept = match repairs.kept {
        0 => "There".into(),
        kept => format!("With {} kept, there", counted(kept, "axiom")),
    };
    let verb = if *count == 1 { "is" } else { "are" };
    let extent = if repairs.is_count_exact { "" } else { "at least " };
    let least = match (repairs.smallest, first.len()) {
        (true, size @ 2..) => format!(", and none has fewer than {size} axioms"),
        _ => String::new(),
    };
    let more = if *count > sets.len() { "; --limit N lists N" } else { "" };
    say!(body, "{kept} {verb} {extent}{}{least}{more}.", counted(*count, "minimal repair"));
}
