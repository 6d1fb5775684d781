//! The axioms of an OBO file that are not one run of lines.

use std::ops::Range;
use std::path::Path;

use whycert_certs::AxiomId;
use whycert_syntax::owl::{self, Format, Source};
use whycert_verdict::Result;

/// What to cut from `text` to remove the `repair`, whose axioms it states at the `sources`.
pub fn cuts(
    ontology: &owl::Document,
    repair: &[AxiomId],
    text: &str,
    file: &Path,
    sources: &[&Source],
) -> Result<Vec<Range<usize>>> {
    let mut cuts: Vec<_> = sources.iter().map(|it| it.span.clone()).collect();
    let mut scattered: Vec<_> = sources.iter().filter(|it| it.span.is_empty()).collect();
    scattered.dedup_by_key(|it| it.line);
    for source in scattered {
        let mut lines = lines(text).skip(source.line.saturating_sub(1)).peekable();
        let Some(&(start, first)) = lines.peek() else { continue };
        if tag(first) == "owl-axioms" {
            cuts.extend(embedded(ontology, repair, start, first, file)?);
        } else {
            // The lines of a definition, with others between them.
            let stanza = lines.take_while(|it| !it.1.trim_start().starts_with('['));
            let parts = stanza.filter(|it| tag(it.1) == tag(first));
            cuts.extend(parts.map(|(start, line)| start..start + line.len()));
        }
    }
    Ok(cuts)
}

/// The cuts in a line that holds an ontology in functional syntax, with escapes.
fn embedded(
    ontology: &owl::Document,
    repair: &[AxiomId],
    start: usize,
    line: &str,
    file: &Path,
) -> Result<Vec<Range<usize>>> {
    let (mut plain, mut offsets) = (String::new(), Vec::new());
    let mut characters = line.char_indices().skip_while(|it| it.1 != ':').skip(1);
    while let Some((offset, character)) = characters.next() {
        plain.push(match (character == '\\').then(|| characters.next()).flatten() {
            Some((_, 'n')) => '\n',
            Some((_, 't' | 'W')) => ' ',
            Some((_, escaped)) => escaped,
            None => character,
        });
        offsets.resize(plain.len(), start + offset);
    }
    offsets.push(start + line.len());
    let inner = ontology.parse_goals(&plain, Format::Functional, file)?;
    let axioms = repair.iter().filter_map(|&axiom| inner.counterpart(ontology, axiom));
    let sources = axioms.flat_map(|axiom| inner.axiom_sources(axiom)).filter(|it| it.file == 0);
    Ok(sources.map(|it| offsets[it.span.start]..offsets[it.span.end]).collect())
}

/// Each line with its end, and where it starts.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    text.split_inclusive('\n').map(move |line| {
        end += line.len();
        (end - line.len(), line)
    })
}

fn tag(line: &str) -> &str {
    line.split(':').next().unwrap_or_default().trim()
}
