//! The files that `classify -o` makes of a verified classification.

mod functional;
mod pairs;
mod rdf;

use std::io::{self, Write};
use std::path::Path;

use whycert_certs::el::ConceptId;
use whycert_console::files::has_extension;
use whycert_engine::Edges;
use whycert_syntax::owl::Restriction;
use whycert_verdict::Taxonomy;

/// What a file is written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Pairs,
    Functional,
    Turtle,
    RdfXml,
}

impl Syntax {
    /// By the ending of the name.
    pub fn of(path: &Path) -> Option<Syntax> {
        use Syntax::*;
        let endings = [
            ("tsv", Pairs),
            ("ofn", Functional),
            ("ttl", Turtle),
            ("owl", RdfXml),
            ("rdf", RdfXml),
        ];
        endings.into_iter().find(|it| has_extension(path, it.0)).map(|it| it.1)
    }

    /// Whether the IRI would be read back as it is. The readers let some pass that are not valid.
    fn can_hold(self, iri: &str) -> bool {
        let barred = match self {
            Syntax::Pairs => return true,
            Syntax::Functional => "<>",
            Syntax::Turtle => "<> \"{}|^`\\",
            Syntax::RdfXml => "",
        };
        !iri.contains(|it: char| it.is_control() || barred.contains(it))
    }
}

/// A classification with the edges of some properties.
pub(crate) struct Release<'a> {
    pub taxonomy: &'a Taxonomy<'a>,
    /// Their IRIs, each once.
    pub properties: &'a [String],
    pub restrictions: &'a [Restriction<'a>],
    pub edges: Option<&'a Edges>,
}

impl<'a> Release<'a> {
    pub fn write(&self, out: &mut impl Write, syntax: Syntax) -> io::Result<()> {
        if let Some((_, iri)) = self.entities().find(|it| !syntax.can_hold(it.1)) {
            return Err(io::Error::other(format!("this syntax cannot hold the IRI {iri:?}")));
        }
        match syntax {
            Syntax::Pairs => pairs::write(self, out),
            Syntax::Functional => functional::write(self, out),
            Syntax::Turtle => rdf::write_turtle(self, out),
            Syntax::RdfXml => rdf::write_xml(self, out),
        }
    }

    /// The entailed edges of one class.
    pub fn edges_of(&self, class: ConceptId) -> impl Iterator<Item = Restriction<'a>> {
        let positions = self.edges.map_or(&[][..], |it| it.by_subject.of(class));
        positions.iter().map(|&it| self.restrictions[it as usize])
    }

    /// The entailed edges of all classes.
    pub fn all_edges(&self) -> impl Iterator<Item = (ConceptId, Restriction<'a>)> {
        self.taxonomy.classes().flat_map(|class| self.edges_of(class).map(move |it| (class, it)))
    }

    /// What to declare: OWL's word for each entity's kind, and its IRI.
    fn entities(&self) -> impl Iterator<Item = (&'static str, &'a str)> {
        let classes = self.taxonomy.classes().map(|it| ("Class", it));
        let names = classes.chain(self.taxonomy.individuals().map(|it| ("NamedIndividual", it)));
        let properties = self.properties.iter().map(|it| ("ObjectProperty", it.as_str()));
        names.map(|(kind, name)| (kind, self.taxonomy.iri(name))).chain(properties)
    }

    /// What the file must say of itself, if axioms were left out or names left open.
    fn caveat(&self) -> Option<&'static str> {
        let is_whole = !self.taxonomy.verdict.qualifications().any()
            && self.taxonomy.open().is_empty()
            && self.edges.is_none_or(|it| it.open.is_empty() && !it.verdict.qualifications().any());
        (!is_whole).then_some("Every axiom here is entailed, but more may be.")
    }
}
