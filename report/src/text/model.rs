//! A Datalog model as text.

use whycert_console::{Lines, say};
use whycert_verdict::Checked;

use super::listed;
use whycert_engine::view::Facts;

/// Writes the waves of a verified model, and the size of each relation.
pub fn model(out: &mut Lines, checked: &Checked) {
    let (Some(model), Some(facts)) = (checked.model(), Facts::of(checked)) else { return };
    let waves = model.waves();
    let mut sizes: Vec<_> = waves.iter().map(usize::to_string).collect();
    if let Some(middle) = sizes.len().checked_sub(4).filter(|&end| end > 16) {
        sizes.splice(12..middle, [format!("({} more)", middle - 12)]);
    }
    let caveat = if model.waves_are_least() {
        ""
    } else {
        " (the prover's own; not verified to be the earliest)"
    };
    out.line("");
    say!(out, "Facts after each wave{caveat}: {}", sizes.join(", "));
    out.line("");
    let width = model.facts().to_string().len();
    for table in model.tables() {
        say!(out, "  {:>width$}  {}", table.size(), facts.printer.relation(table.id));
    }
}

/// Writes the first facts of each output relation, and of those that are undefined.
pub fn facts(out: &mut Lines, checked: &Checked, limit: usize) {
    outputs(out, checked, limit, true);
}

/// As [`facts`], leaving out the outputs that go to files.
pub fn printed(out: &mut Lines, checked: &Checked, limit: usize) {
    outputs(out, checked, limit, false);
}

fn outputs(out: &mut Lines, checked: &Checked, limit: usize, with_files: bool) {
    let (Some(model), Some(Facts { document, printer, .. })) =
        (checked.model(), Facts::of(checked))
    else {
        return;
    };
    let mut relations = document.printed().to_vec();
    relations.extend(document.outputs().iter().filter(|_| with_files).map(|it| it.relation));
    relations.sort_unstable();
    relations.dedup();
    for table in
        relations.into_iter().map(|it| model.tables()[it as usize]).filter(|it| it.size() > 0)
    {
        out.line("");
        listed(out, table.size(), table.true_rows().map(|row| printer.fact(table.id, row)), limit);
    }
    undefined(out, checked, limit);
}

/// Writes the first facts that are neither true nor false.
fn undefined(out: &mut Lines, checked: &Checked, limit: usize) {
    let (Some(model), Some(Facts { printer, .. })) = (checked.model(), Facts::of(checked)) else {
        return;
    };
    if model.undefined() > 0 {
        out.line("");
        out.line("Undefined, since they rest on their own negation:");
        let facts = model
            .tables()
            .iter()
            .flat_map(|it| it.undefined_rows().map(|row| printer.fact(it.id, row)));
        listed(out, model.undefined(), facts, limit);
    }
}
