//! Lists through negation: the changes of each repair, and what each justification relies on.

use whycert_engine::view::Edit;

use crate::document::{Body, DEFAULT_LIMIT};
use crate::format::text::more;

/// Writes each repair's removals and added facts.
pub fn edits(body: &mut Body, repairs: &[Vec<Edit>]) {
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
    for (number, conditions) in
        known.filter(|it| !it.1.is_empty()).take(body.bounds.items.min(DEFAULT_LIMIT))
    {
        body.heading(format_args!("Justification {number} relies on:"));
        body.items(conditions.len(), conditions.iter(), body.bounds.items);
    }
}
