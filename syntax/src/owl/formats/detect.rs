//! Which format a text is in. A `.owl` file may be in any.

use std::path::Path;

use super::obo::HEADER_TAGS;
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

    /// As [`Format::detect`], for a file in any encoding.
    pub(crate) fn of_bytes(bytes: &[u8]) -> Option<Format> {
        Format::detect(&encoding_rs::UTF_8.decode(bytes).0)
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
            words.next().is_some_and(|it| {
                it.starts_with('<') || it.starts_with("rdfs:") || ["a", "rdf:type"].contains(&it)
            })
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
            _ if word.split_once(':').is_some_and(|(tag, value)| {
                HEADER_TAGS.contains(&tag) && !value.starts_with('-') && !next.starts_with('-')
            }) =>
            {
                Format::Obo
            }
            _ => return None,
        })
    }
}

fn xml_format(text: &str) -> Option<Format> {
    // Either reader reports a fault in the prolog.
    let Ok(Xml { root, .. }) = Xml::open(text, Path::new("")) else {
        return crate::unsupported_formats::text(text).is_none().then_some(Format::RdfXml);
    };
    let is_named =
        root.attributes.iter().any(|it| it.0.ends_with(":about") || it.0.ends_with(":ID"));
    if root.name == "Ontology" && !is_named {
        return Some(Format::OwlXml);
    }
    // A lone node needs no `rdf:RDF` around it.
    let is_node =
        (is_named || root.name == "Description") && root.attributes.iter().any(|it| it.1 == RDF);
    (root.name == "RDF" || is_node && root.name != "html").then_some(Format::RdfXml)
}
