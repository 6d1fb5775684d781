//! The functional syntax in the `owl-axioms` lines of a header.

use std::ops::Range;

use super::clause::{Clause, unescape};
use crate::Error;
use crate::owl::formats::input::Input;
use crate::owl::vocabulary::OBO;
use crate::owl::{Builder, Format, functional};

/// A line is a whole ontology, as the OWL API writes it, or else a piece of one run of bare axioms.
pub fn read(input: &Input, header: &[Clause], builder: &mut Builder) -> Result<(), Error> {
    let mut bare = format!(
        "Prefix(:=<{OBO}>) Prefix(oboInOwl:=<http://www.geneontology.org/formats/oboInOwl#>) \
         Prefix(dc:=<http://purl.org/dc/elements/1.1/>) \
         Prefix(xml:=<http://www.w3.org/XML/1998/namespace>) Ontology("
    );
    let mut pieces = Vec::new();
    for clause in header.iter().filter(|it| it.tag == "owl-axioms") {
        let text = unescape(clause.value);
        if Format::detect(&text) == Some(Format::Functional) {
            ontology(input, &text, &[(0..text.len(), clause)], builder)?;
        } else {
            pieces.push((bare.len()..bare.len() + text.len(), clause));
            bare.extend([&text, "\n"]);
        }
    }
    if pieces.is_empty() { Ok(()) } else { ontology(input, &(bare + ")"), &pieces, builder) }
}

/// Reads `text`, whose `pieces` each come from one clause.
fn ontology(
    input: &Input,
    text: &str,
    pieces: &[(Range<usize>, &Clause)],
    builder: &mut Builder,
) -> Result<(), Error> {
    let error = |cause: &str| input.error(pieces[0].1.span.start, cause);
    let (axioms, imports) = (builder.axioms.len(), builder.imports.len());
    functional::read(text, input.file, builder)
        .map_err(|it| error(&format!("in line {} of owl-axioms: {}", it.place.line, it.message)))?;
    if builder.imports.len() > imports {
        return Err(error("an Import in owl-axioms is not followed; write it as an import: line"));
    }
    for source in builder.annotating.values_mut().filter(|it| it.file == input.file) {
        source.line = input.line(pieces[0].1.span.start);
    }
    for (_, source) in &mut builder.axioms[axioms..] {
        let (piece, clause) = &pieces[pieces.partition_point(|it| it.0.end <= source.span.start)];
        // A line can be cut out only if it is this axiom and nothing else.
        let alone = *piece == source.span;
        *source = input.source(clause.span.clone());
        if !alone {
            source.span = 0..0;
        }
    }
    Ok(())
}
