//! Which ontology an RDF file is. It may describe others: those that it imports, or its forerunners.

use hashbrown::HashSet;
use oxrdf::Term;

use super::graph::{Graph, NodeId, Triple};
use super::words::Word;
use crate::owl::formats::iri::DEFAULT_BASE;
use crate::owl::{Builder, FileId, Source};

/// What the triples of one file say about ontologies.
#[derive(Default)]
pub struct Header {
    /// What is typed `owl:Ontology`, or has an import or a version IRI.
    pub ontologies: HashSet<NodeId>,
    /// Whether something is typed as the error message of a web API.
    pub has_api_error: bool,
    pub versions: Vec<(NodeId, NodeId)>,
    /// The subjects and objects of triples that the graph does not keep.
    pub links: Vec<(Term, Term)>,
}

impl Header {
    /// Hands on the IRIs of the one ontology that no other refers to. If there is no such one, the
    /// file is not taken for any.
    pub fn finish(
        self,
        graph: &Graph,
        triples: &[(Triple, Source)],
        file: FileId,
        builder: &mut Builder,
    ) {
        let mut own = self.ontologies.clone();
        if own.len() > 1 {
            let find = |term| graph.find(term, file);
            let links = self.links.into_iter().filter_map(|(from, to)| find(from).zip(find(to)));
            let kept = triples
                .iter()
                .map(|&([subject, predicate, object], _)| (subject, predicate, object));
            let kept = kept.filter(|it| it.1 != Word::Type.node()).map(|it| (it.0, it.2));
            for (from, to) in links.chain(kept).chain(self.versions.iter().copied()) {
                if from != to && self.ontologies.contains(&from) {
                    own.remove(&to);
                }
            }
        }
        let [own] = Vec::from_iter(own)[..] else {
            builder.has_unclear_header |= !self.ontologies.is_empty();
            return;
        };
        let versions = self.versions.iter().filter(|it| it.0 == own).map(|it| it.1);
        let iris = [own].into_iter().chain(versions).filter_map(|it| graph.iri(it));
        // `<>` in a file with no base is no name by which another could import it.
        builder
            .ontology_iris
            .extend(iris.filter(|it| *it != DEFAULT_BASE).map(|it| (it.into(), file)));
    }
}
