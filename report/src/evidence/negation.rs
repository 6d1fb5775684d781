//! Lists through negation: the changes of each repair, and what each justification relies on.

use whycert_engine::view::Edit;

use super::sets::FEW_SETS;
use crate::document::{Body, DEFAULT_LIMIT};
use crate::format::text::more;

/// Writes each repair's removals and added facts.
pub fn edits(body: &mut Body, repairs: &[Vec<Edit>]) {
    if body.has_pictures() && repairs.len() > FEW_SETS {
        return numbered(body, ["Repair", "Changes"], (1..).zip(repairs));
    }
    let shown = repairs.iter().take(body.bounds.items).filter(|it| !it.is_empty());
    for (number, repair) in (1..).zip(shown) {
        body.heading(format_args!("Repair {number}:"));
        body.items(repair.len(), repair.iter(), usize::MAX);
    }
    if repairs.len() > body.bounds.items {
        body.line(more(repairs.len() - body.bounds.items));
    }
}

/// Writes the negations and aggregates in the proof from each of the first justifications.
pub fn reliances(body: &mut Body, reliances: &[Option<Vec<String>>]) {
    let known = (1..).zip(reliances).filter_map(|(number, it)| Some((number, it.as_ref()?)));
    if body.has_pictures() && reliances.len() > FEW_SETS {
        return numbered(body, ["Justification", "Relies on"], known);
    }
    for (number, conditions) in
        known.filter(|it| !it.1.is_empty()).take(body.bounds.items.min(DEFAULT_LIMIT))
    {
        body.heading(format_args!("Justification {number} relies on:"));
        body.items(conditions.len(), conditions.iter(), body.bounds.items);
    }
}

/// A table with a row for each numbered set, so that none is shown in part.
fn numbered<'a, T: ToString + 'a>(
    body: &mut Body,
    columns: [&'static str; 2],
    sets: impl Iterator<Item = (usize, &'a Vec<T>)> + Clone,
) {
    let cell = |set: &[T]| Vec::from_iter(set.iter().map(T::to_string)).join("; ");
    let count = sets.clone().count();
    body.table(columns, count, sets.map(|(number, set)| [number.to_string(), cell(set)]));
}
