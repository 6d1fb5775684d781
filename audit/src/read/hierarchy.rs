//! A claimed class hierarchy.

use std::path::{Path, PathBuf};

use whycert_certs::el::{Axiom, Concept, ConceptId, NOTHING, Part, THING};
use whycert_certs::{Lists, Text};
use whycert_syntax::owl::{Document, Format, Notation};
use whycert_syntax::{Error, Place};

const BUILT_IN: [(&str, ConceptId); 2] = [
    ("http://www.w3.org/2002/07/owl#Thing", THING),
    ("http://www.w3.org/2002/07/owl#Nothing", NOTHING),
];

/// That one named class of the user's ontology lies within another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subsumption {
    /// The subclass.
    pub sub: ConceptId,
    /// The superclass.
    pub sup: ConceptId,
    /// Where it is claimed.
    pub line: usize,
}

/// What another reasoner wrote about an ontology.
#[derive(Clone, Debug, Default)]
pub struct Hierarchy {
    /// An equivalence gives several.
    pub subsumptions: Vec<Subsumption>,
    /// Its other logical axioms that the ontology does not have, in canonical text.
    pub others: Vec<(Text, Place)>,
    /// Whether it claims to list every pair, and not just enough to imply them.
    pub is_closed: bool,
    /// The files that it was read from, if it is an ontology: its imports too.
    pub inputs: Vec<PathBuf>,
}

impl Hierarchy {
    /// Whether the text begins as a file of pairs does.
    pub fn is_pairs(text: &str) -> bool {
        let first = text.lines().find(|line| !line.trim().is_empty());
        first.is_some_and(|line| pair(line).is_some())
    }

    /// Reads an ontology in any format, or lines of `SUB<TAB>SUPER`.
    pub fn read(ontology: &Document, text: &str, file: &Path) -> Result<Hierarchy, Error> {
        match Format::detect(text).filter(|_| !Hierarchy::is_pairs(text)) {
            Some(format) => Ok(Hierarchy::of(ontology, &ontology.parse_goals(text, format, file)?)),
            None => Hierarchy::read_pairs(ontology, text, file),
        }
    }

    fn read_pairs(ontology: &Document, text: &str, file: &Path) -> Result<Hierarchy, Error> {
        let mut hierarchy = Hierarchy { is_closed: true, ..Hierarchy::default() };
        for (line, text) in (1..).zip(text.lines()).filter(|it| !it.1.trim().is_empty()) {
            let place = || Place::line(file, line);
            let (sub, sup) = pair(text)
                .ok_or_else(|| place().error("expected two IRIs with a tab between them"))?;
            match (class(ontology, sub), class(ontology, sup)) {
                (Some(sub), Some(sup)) => {
                    hierarchy.subsumptions.push(Subsumption { sub, sup, line })
                }
                _ => {
                    hierarchy.others.push((format!("SubClassOf(<{sub}> <{sup}>)").into(), place()))
                }
            }
        }
        Ok(hierarchy)
    }

    fn of(ontology: &Document, claimed: &Document) -> Hierarchy {
        let own = claimed.ontology();
        let mut hierarchy = Hierarchy { inputs: claimed.inputs(), ..Hierarchy::default() };
        let named = |concept: ConceptId| match own.core.concepts[concept] {
            Concept::Thing | Concept::Nothing => Some(concept),
            Concept::Class => ontology.class(claimed.iri(concept)?),
            _ => None,
        };
        let parts = Lists::grouped(
            own.core.parts.iter().filter_map(|(part, axiom)| Some(((*axiom)?, part))),
        );
        for axiom in claimed.source_order() {
            let (place, before) = (claimed.axiom_place(axiom), hierarchy.subsumptions.len());
            hierarchy.subsumptions.extend(parts.of(axiom).iter().filter_map(|part| {
                let Part::Sub(sub, sup) = **part else { return None };
                Some(Subsumption { sub: named(sub)?, sup: named(sup)?, line: place.line })
            }));
            let says_more = hierarchy.subsumptions.len() - before < parts.of(axiom).len()
                || own.axioms[axiom] == Axiom::Partial;
            let text = says_more.then(|| claimed.axiom_in(axiom, Notation::Canonical));
            let text = text.filter(|text| ontology.find_axiom(text).is_err());
            hierarchy.others.extend(text.map(|text| (text.into(), place)));
        }
        hierarchy
    }
}

fn class(ontology: &Document, iri: &str) -> Option<ConceptId> {
    ontology.class(iri).or_else(|| Some(BUILT_IN.iter().find(|it| it.0 == iri)?.1))
}

/// Two IRIs, bare or in angle brackets.
fn pair(line: &str) -> Option<(&str, &str)> {
    let iri = |field| {
        let iri = within(within(str::trim(field), '"', '"'), '<', '>');
        (iri.contains(':') && !iri.contains([' ', '\t', '<', '>', '"'])).then_some(iri)
    };
    // A spreadsheet may save the file with either of the others.
    ['\t', ';', ','].into_iter().find_map(|separator| {
        let (sub, sup) = line.trim().split_once(separator)?;
        iri(sub).zip(iri(sup))
    })
}

/// The text without these marks around it, if it has both.
fn within(text: &str, open: char, close: char) -> &str {
    text.strip_prefix(open).and_then(|it| it.strip_suffix(close)).unwrap_or(text)
}
