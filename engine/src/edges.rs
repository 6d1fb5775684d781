//! The entailed edges of an ontology: `A SubClassOf p some B`, between names.

use whycert_certs::Lists;
use whycert_certs::el::{Concept, ConceptId, THING};
use whycert_syntax::Document;
use whycert_syntax::owl::{self, Restriction};
use whycert_verdict::{Result, Taxonomy, Verdict};

use crate::Reasoner;
use crate::debug::taxonomy;

/// Which of some restrictions each name of an ontology lies within.
pub struct Edges {
    /// The kernel's verdict on the classification that this is read from.
    pub verdict: Verdict,
    /// The names that may have further edges, ascending.
    pub open: Vec<ConceptId>,
    /// For each satisfiable class and individual, the positions of its restrictions, ascending.
    pub by_subject: Lists<u32>,
}

impl Reasoner<'_> {
    /// Classifies the ontology of `plain` with a new class above each restriction, so that the kernel
    /// checks both each edge and that there is no other.
    pub fn edges(&self, plain: &Taxonomy, restrictions: &[Restriction]) -> Result<Edges> {
        let (marked, markers) = plain.ontology.with_markers(restrictions);
        let mut positions = vec![None; marked.ontology().core.concepts.len()];
        (0..).zip(markers).for_each(|(position, it)| positions[it] = Some(position));
        let marked = Document::Owl(marked);
        let classified = self.alike(&marked).classify()?;
        let found = taxonomy(&classified)?;
        let (mut open, mut pairs) = (Vec::new(), Vec::new());
        for subject in plain.ontology.ontology().subjects() {
            let own = counterpart(plain, subject, found.ontology).expect("no name was removed");
            open.extend(found.open().binary_search(&own).is_ok().then_some(subject));
            let edges = found.superclasses(own).filter_map(|it| positions[it]);
            pairs
                .extend(edges.filter(|_| !plain.is_unsatisfiable(subject)).map(|it| (subject, it)));
        }
        pairs.sort_unstable();
        Ok(Edges { verdict: found.verdict, open, by_subject: Lists::grouped(pairs.into_iter()) })
    }
}

/// What `owl:Thing`, a class or an individual of one ontology is in another, if that has it.
pub(crate) fn counterpart(
    own: &Taxonomy,
    name: ConceptId,
    other: &owl::Document,
) -> Option<ConceptId> {
    match own.kind(name) {
        Concept::Thing => Some(THING),
        Concept::Individual => other.individual(own.iri(name)),
        _ => other.class(own.iri(name)),
    }
}
