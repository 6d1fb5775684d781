//! Which format a text is in. A `.owl` file may be in any.

use std::path::Path;

use super::xml::Xml;
use crate::owl::vocabulary::RDF;

/// A syntax for ontologies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// OWL 2 functional syntax.
    Functional,
    /// RDF/XML.
    RdfXml,
    /// Turtle, or N-Triples, which is part of it.
    Turtle,
    /// OWL/XML.
    OwlXml,
    /// Manchester syntax.
    Manchester,
    /// The OBO flat file format.
    Obo,
}

/// The endings of ontology files, with the format that each suggests.
pub const EXTENSIONS: [(&str, Option<Format>); 10] = [
    ("owl", None),
    ("ofn", Some(Format::Functional)),
    ("obo", Some(Format::Obo)),
    ("ttl", Some(Format::Turtle)),
    ("nt", Some(Format::Turtle)),
    ("rdf", Some(Format::RdfXml)),
    ("rdfs", None),
    ("owx", Some(Format::OwlXml)),
    ("omn", Some(Format::Manchester)),
    ("xml", None),
];

/// The entry of [`EXTENSIONS`] for a file, gzipped or not.
pub fn by_extension(path: &Path) -> Option<Option<Format>> {
    let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
    let (_, extension) = name.trim_end_matches(".gz").rsplit_once('.')?;
    EXTENSIONS.iter().find(|it| it.0 == extension).map(|it| it.1)
}

impl Format {
    /// Whether a file's name ends as those of ontologies do, gzipped or not.
    pub fn is_ontology_name(path: &Path) -> bool {
        by_extension(path).is_some()
    }

    /// The format of the ontology that a text begins like, if it begins like one.
    pub fn detect(text: &str) -> Option<Format> {
        let text = text.trim_start_matches('\u{feff}');
        let mut rest = text.trim_start();
        while rest.starts_with(['#', '!']) {
            rest = rest.split_once('\n')?.1.trim_start();
        }
        let end = rest.find(|it: char| it.is_whitespace() || "(>".contains(it));
        let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
        let next = after.trim_start();
        let predicate_follows = |text: &str| {
            let mut words = text.split_whitespace();
            words.next().is_some_and(|it| it.starts_with('<') || it == "a")
        };
        let is_tag = |tag: &str| {
            tag.starts_with(|it: char| it.is_ascii_lowercase())
                && tag.bytes().all(|it| it.is_ascii_alphabetic() || b"-_".contains(&it))
        };
        Some(match word {
            "Prefix" | "Ontology" if next.starts_with('(') => Format::Functional,
            "@prefix" | "@base" => Format::Turtle,
            _ if word.starts_with("<?") || word.starts_with("<!") => xml_format(text)?,
            _ if word.starts_with('<') && !after.starts_with('>') => xml_format(text)?,
            "<Ontology" => Format::OwlXml,
            _ if word.starts_with('<') && predicate_follows(&after[1..]) => Format::Turtle,
            _ if (word.starts_with("_:") || word == "[" || word == "[]")
                && predicate_follows(next) =>
            {
                Format::Turtle
            }
            _ if word.eq_ignore_ascii_case("base") && next.starts_with('<') => Format::Turtle,
            _ if word.eq_ignore_ascii_case("prefix")
                && next.split_whitespace().next()?.contains(':') =>
            {
                Format::Turtle
            }
            "Prefix:" | "Ontology:" | "Class:" | "Individual:" | "Datatype:" => Format::Manchester,
            "ObjectProperty:" | "DataProperty:" | "AnnotationProperty:" => Format::Manchester,
            "[Term]" | "[Typedef]" | "[Instance]" => Format::Obo,
            _ if word.starts_with("format-version:") => Format::Obo,
            _ if word.strip_suffix(':').is_some_and(is_tag) && !next.starts_with('-') => {
                Format::Obo
            }
            _ => return None,
        })
    }
}

fn xml_format(text: &str) -> Option<Format> {
    // Either reader reports a fault in the prolog.
    let Ok(Xml { root, .. }) = Xml::open(text, Path::new("")) else { return Some(Format::RdfXml) };
    if root.name == "Ontology" && !root.attributes.iter().any(|it| it.0.ends_with(":about")) {
        return Some(Format::OwlXml);
    }
    let rdf = root.name == "RDF" || root.attributes.iter().any(|it| it.1 == RDF);
    (rdf && root.name != "html").then_some(Format::RdfXml)
}
