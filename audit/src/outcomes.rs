//! Another engine's outcome of a program that has several.

use std::path::PathBuf;

use whycert_certs::datalog::{Purpose, RelationId, Rows};
use whycert_engine::Reasoner;
use whycert_syntax::Error;
use whycert_syntax::datalog::{Document, Output};

/// Each output, with its file if there is one.
type Files = [(Output, Option<PathBuf>)];

/// The reasoner, which now makes the choices that the files show.
pub fn follow<'a>(
    reasoner: Reasoner<'a>,
    document: &Document,
    files: &Files,
) -> Result<Reasoner<'a>, Error> {
    let (mut shown, mut constants) = (Vec::new(), Vec::new());
    let is_chosen = |relation| document.choices_under(relation).any(|it| it.fault.is_some());
    for (output, file) in files.iter().filter(|it| is_chosen(it.0.relation)) {
        let (Some(file), mut rows) = (file, Rows::default()) else { continue };
        constants = document.read_output(output, file, &constants, false, |row, _| {
            rows.count += 1;
            rows.cells.extend(row);
        })?;
        shown.push((output.relation, rows));
    }
    Ok(reasoner.following(shown, constants))
}

/// Whether the files fix every choice that the relation depends on, so that it can have only one
/// content. A `choice-domain` is fixed by its relation's own rows. The other choices may also
/// matter where they leave no trace.
pub fn is_shown(document: &Document, relation: RelationId, files: &Files) -> bool {
    document.choices_under(relation).all(|choice| match choice.purpose {
        Purpose::Domain { relation, .. } => {
            files.iter().any(|it| it.0.relation == relation && it.1.is_some())
        }
        Purpose::Functor(_) | Purpose::Limit { .. } => true,
        Purpose::Subsumption { .. } | Purpose::Ordinal | Purpose::Counter => false,
    })
}
