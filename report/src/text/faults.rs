//! The faults of an ontology as text: what to fix comes first, and the proofs last.

use whycert_console::{Lines, say};
use whycert_verdict::counted;

use super::{listed, loss, proof};
use whycert_engine::view::{Faults, Needed, Remedies, Root, Story};

/// So many heirs of a root are named.
const NAMED_HEIRS: usize = 3;

/// Writes the roots, the repairs, the ranking and the stories, with `limit` items of each list.
pub fn faults(out: &mut Lines, faults: &Faults, limit: usize) {
    if faults.consistent {
        roots(out, "Root causes:", &faults.roots, limit);
    }
    roots(out, "Further faults, which show once those are mended:", &faults.hidden, limit);
    remedies(out, &faults.remedies, limit);

    let all = || faults.roots.iter().chain(&faults.hidden);
    if all().count() > 1 {
        out.line("");
        say!(out, "Axioms, by how many of the {} faults they take part in:", all().count());
        let width = faults.ranking.first().map_or(0, |it| it.faults.to_string().len());
        let lines = faults.ranking.iter().map(|it| format!("{:>width$}  {}", it.faults, it.axiom));
        // An axiom that is in one fault alone is told with that fault.
        match faults.ranking.partition_point(|it| it.faults > 1) {
            0 => listed(out, faults.ranking.len(), lines, limit),
            shared => listed(out, shared, lines.take(shared), limit),
        }
    }
    for (root, justification) in all().filter_map(|it| Some((it, it.justification.as_ref()?))) {
        out.line("");
        match &*root.class.name {
            "owl:Thing" => out.line("Why the ontology is inconsistent:"),
            name => say!(out, "Why {name} is unsatisfiable:"),
        }
        story(out, justification);
        proof(out, &justification.proof);
    }
}

/// Writes the axioms of a justification, each with the part of it that is needed.
pub fn story(out: &mut Lines, story: &Story) {
    for Needed { axiom, weakened } in &story.axioms {
        match weakened {
            Some(part) => say!(out, "  [{}] {part}  (part of {})", axiom.number, axiom.source),
            None => say!(out, "  {axiom}"),
        }
    }
    if !story.exhaustive {
        out.line("  These axioms are large, and perhaps more could be struck out.");
    }
    if story.supported_part_only {
        out.line("  That none is spare is verified of their supported parts alone.");
    }
}

fn roots(out: &mut Lines, heading: &str, roots: &[Root], limit: usize) {
    let line = |Root { class, heirs, .. }: &Root| {
        let named: Vec<_> = heirs.iter().take(NAMED_HEIRS).map(|it| &*it.name).collect();
        let rest = if heirs.len() > NAMED_HEIRS { ", ..." } else { "" };
        let (count, named) = (counted(heirs.len(), "class"), named.join(", "));
        match heirs.len() {
            0 => class.name.clone(),
            _ => format!("{}, inherited by {count}: {named}{rest}", class.name),
        }
    };
    if !roots.is_empty() {
        out.line("");
        out.line(heading);
        listed(out, roots.len(), roots.iter().map(line), limit);
    }
}

/// Writes the smallest repairs, and what each would lose.
pub fn remedies(out: &mut Lines, remedies: &Remedies, limit: usize) {
    out.line("");
    let Some(first) = remedies.repairs.first() else {
        return say!(out, "No repair: {}", remedies.message.as_deref().unwrap_or_default());
    };
    let what = if remedies.supported_part_only { "supported part" } else { "ontology" };
    let which = if remedies.repairs.len() > 1 { "any one of these repairs" } else { "this repair" };
    let size = counted(first.len(), "axiom");
    let least = if remedies.smallest { "none is smaller" } else { "there may be a smaller one" };
    let kept = match remedies.kept {
        0 => String::new(),
        kept => format!("with {} kept, ", counted(kept, "axiom")),
    };
    say!(out, "To make the {what} coherent, remove {which} ({size}; {kept}{least}):");
    for (position, repair) in remedies.repairs.iter().enumerate() {
        say!(out, "Repair {}:", position + 1);
        listed(out, repair.len(), repair.iter().map(ToString::to_string), limit);
        remedies.losses.get(position).inspect(|it| loss(out, "  It", it, 2));
    }
}
