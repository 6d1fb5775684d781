//! The fewest axioms between names that say all that a classification does.

use rayon::prelude::*;
use whycert_certs::Lists;
use whycert_certs::el::{Concept, ConceptId, NOTHING, THING};
use whycert_verdict::Taxonomy;

use crate::asserted;

/// An entailed axiom about names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Placement {
    /// A class, and a direct superclass.
    SubClass(ConceptId, ConceptId),
    /// An individual, and a most specific type.
    Type(ConceptId, ConceptId),
    /// Two or more equivalent classes.
    Equivalent(Vec<ConceptId>),
    /// Two or more names of one individual.
    Same(Vec<ConceptId>),
}

impl Placement {
    /// The direct taxonomy. Where equivalent classes leave a choice, it has the asserted link.
    pub fn all(taxonomy: &Taxonomy) -> Vec<Placement> {
        if taxonomy.is_inconsistent() {
            return vec![Placement::SubClass(THING, NOTHING)];
        }
        let parents = asserted::parents(taxonomy.ontology);
        let empty = Vec::from_iter([NOTHING].into_iter().chain(taxonomy.unsatisfiable()));
        let universal = Vec::from_iter([THING].into_iter().chain(taxonomy.superclasses(THING)));
        let extremes = [empty, universal].into_iter().filter(|it| it.len() > 1);
        let mut all = Vec::from_iter(extremes.map(Placement::Equivalent));
        let classes = taxonomy.classes().filter(|&it| !taxonomy.is_below(THING, it));
        let subjects = Vec::from_iter(classes.chain(taxonomy.individuals()));
        all.par_extend(subjects.par_iter().flat_map_iter(|&it| place(taxonomy, &parents, it)));
        all
    }
}

/// The first of some equivalent classes speaks for them all.
fn place(taxonomy: &Taxonomy, parents: &Lists<ConceptId>, subject: ConceptId) -> Vec<Placement> {
    let (is_class, mut equals) = (taxonomy.kind(subject) == Concept::Class, vec![subject]);
    match is_class {
        true => equals.extend(taxonomy.equivalents(subject)),
        false => equals.extend(taxonomy.same_individuals(subject)),
    }
    let is_first = equals.iter().all(|&it| subject <= it);
    let (mut placements, subs) = (Vec::new(), if is_class { &equals[..] } else { &equals[..1] });
    if is_first && equals.len() > 1 {
        placements
            .push(if is_class { Placement::Equivalent } else { Placement::Same }(equals.clone()));
    }
    if is_first || !is_class {
        let stated =
            subs.iter().flat_map(|&sub| parents.of(sub).iter().map(move |&sup| (sub, sup)));
        let mut stated = Vec::from_iter(stated);
        stated.sort_by_key(|it| it.1);
        let link_to =
            |sup| stated.get(stated.partition_point(|it| it.1 < sup)).filter(|it| it.1 == sup);
        for direct in taxonomy.direct_superclasses(subject) {
            let link = link_to(direct).or_else(|| taxonomy.equivalents(direct).find_map(link_to));
            let (sub, sup) = link.copied().unwrap_or((subject, direct));
            placements.push(if is_class { Placement::SubClass } else { Placement::Type }(sub, sup));
        }
    }
    placements
}
