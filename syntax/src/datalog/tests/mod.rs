//! Tests of the readers and printers, through their public interface.

mod axioms;
mod errors;
mod files;
mod goals;
mod preprocessor;
mod rules;
mod structure;

use super::{Dialect, Document};

fn parse(dialect: Dialect, text: &str) -> Document {
    Document::parse(text, dialect, "p").unwrap_or_else(|error| panic!("{error}"))
}

/// Every axiom's text, by number.
fn axioms(document: &Document) -> Vec<String> {
    document.source_order().into_iter().map(|axiom| document.axiom_text(axiom)).collect()
}
