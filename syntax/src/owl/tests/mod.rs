//! Tests of everything between the builder and the core form.

mod canonical;
mod data;
mod goals;
mod random;
mod reader;
mod semantics;
mod text;

use std::path::Path;

use whycert_certs::Questions;
use whycert_certs::el::{self, Axiom, PartId};

use super::{Asked, Document, Format};
use crate::Error;

fn parse(text: &str) -> Result<Document, Error> {
    Document::parse(text, Format::Functional, Path::new("test.ofn"))
}

/// The axioms start on line 2.
fn wrap(axioms: &str) -> String {
    format!("Prefix(:=<http://e/>) Ontology(\n{axioms}\n)")
}

fn document(axioms: &str) -> Document {
    parse(&wrap(axioms)).unwrap_or_else(|error| panic!("{error} in {axioms}"))
}

fn is_whole(axioms: &str) -> bool {
    document(axioms).ontology().axioms.iter().all(|&it| it == Axiom::Whole)
}

fn questions<'a>(asked: &'a Asked) -> &'a el::Questions {
    let Questions::El(questions) = asked.questions() else { panic!("not about an ontology") };
    questions
}

/// Every part of the ontology and of the goals as text, background ones in brackets.
fn parts(asked: &Asked) -> Vec<String> {
    let parts = PartId::all().map_while(|id| asked.part(id));
    let text = |(part, axiom): &(_, Option<_>)| match axiom {
        Some(_) => asked.part_text(part),
        None => format!("[{}]", asked.part_text(part)),
    };
    parts.map(text).collect()
}

fn reduced(axioms: &str) -> Vec<String> {
    parts(&document(axioms).ask(&[]).unwrap())
}
