//! What `--apply` wrote, as text.

use whycert_console::{Lines, say};

use super::{DEFAULT_LIMIT, listed};
use whycert_apply::{Applied, Rewrite, Written};

/// Writes the axioms removed, the files made, and what was checked of them.
pub fn applied(out: &mut Lines, applied: &Applied) {
    out.line("");
    out.line("Removed:");
    let removed = applied.removed.iter().map(ToString::to_string);
    listed(out, applied.removed.len(), removed, DEFAULT_LIMIT);
    out.line("Written:");
    for Written { path, from, change } in &applied.files {
        match change {
            Rewrite::Copied => say!(out, "  {path}, a copy of {from}"),
            Rewrite::Cut => say!(out, "  {path}, with all else that is in {from}"),
            Rewrite::Reserialised => say!(
                out,
                "  {path}, with all other triples of {from} but without its comments and layout"
            ),
        }
    }
    let facts = applied.facts.as_ref().map_or(String::new(), |it| format!(" with -F {it}"));
    let from = if applied.supported_part_only { "its supported part" } else { "it" };
    say!(out, "Read back{facts}, it has just the other axioms, and no goal follows from {from}.");
}
