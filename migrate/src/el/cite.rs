//! Lists what some checked steps and justifications use of an ontology.

use std::collections::BTreeSet;

use whycert_certs::citations::OfOntology;
use whycert_certs::el::{Concept, ConceptId, Evidence, RoleId, Step};
use whycert_certs::{AxiomId, StepId};
use whycert_kernel::{Conclusion, Verified};
use whycert_syntax::owl::Asked;

use super::{Ids, fields, ids_of_concept, ids_of_part, premises};
use crate::lists::{Gaps, ancestors};
use crate::terms::Citing;

/// Cites the `roots` with their premises, and the axioms.
pub fn cite(
    asked: &Asked,
    evidence: &Evidence,
    verified: &Verified,
    roots: impl Iterator<Item = StepId>,
    axioms: impl Iterator<Item = AxiomId>,
) -> OfOntology {
    let (table, mut axioms) = (&asked.tables().concepts, BTreeSet::from_iter(axioms));
    let (mut used, mut parts, mut apart) = (Used::default(), BTreeSet::new(), Vec::new());
    let premises = premises(&evidence.steps).unwrap_or_default();
    for id in ancestors(&premises, roots) {
        let mut step = evidence.steps[id];
        // The background's lists of disjoint values are long, and change with every new literal.
        if let Step::Disjoint(left, right, part) = step
            && let Some((_, None)) = asked.part(part)
            && let [Some((Conclusion::Sub(_, left), _)), Some((Conclusion::Sub(_, right), _))] =
                [left, right].map(|back| verified.conclusion(id.minus(back)))
        {
            apart.push((id, left, right));
            used.concepts.extend([left, right]);
            continue;
        }
        let (_, part, concept) = fields(&mut step);
        parts.extend(part.copied());
        used.concepts.extend(concept.copied());
    }
    let mut gaps = Gaps::default();
    let parts = parts.into_iter().filter_map(|id| {
        let (mut part, axiom) = asked.part(id)?.clone();
        used.add(ids_of_part(&mut part));
        axioms.extend(axiom);
        Some((gaps.gap(id), part, axiom))
    });
    let parts = parts.collect();

    // A concept refers to earlier ones alone.
    let mut concepts = Vec::new();
    while let Some(id) = used.concepts.pop_last() {
        let own = table.get(id.index()).copied();
        let mut concept =
            own.map_or_else(|| evidence.concepts[id.index() - table.len()], |it| it.0);
        used.add(ids_of_concept(&mut concept));
        concepts.extend(own.map(|(concept, term)| (id, concept, term)));
    }
    concepts.reverse();

    let axioms = axioms.iter().map(|&id| (id, asked.document().axiom_term(id)));
    let roles = used.roles.iter().map(|&id| (id, asked.tables().roles[id].1));
    let names = concepts.iter().filter_map(|it| it.2);
    let roots = axioms.clone().map(|it| it.1).chain(roles.clone().map(|it| it.1)).chain(names);
    let citing = Citing::new(&asked.tables().terms, roots.collect());
    let mut gaps = Gaps::default();
    let concept = |(id, concept, term): (_, Concept, Option<_>)| {
        (gaps.gap(id), concept, term.map(|it| citing.position(it)))
    };
    OfOntology {
        terms: citing.terms(),
        axioms: citing.with_gaps(axioms),
        concepts: concepts.into_iter().map(concept).collect(),
        added_from: ConceptId::from_index(table.len()),
        roles: citing.with_gaps(roles),
        parts,
        apart,
    }
}

#[derive(Default)]
struct Used {
    concepts: BTreeSet<ConceptId>,
    roles: BTreeSet<RoleId>,
}

impl Used {
    fn add(&mut self, (concepts, roles): Ids) {
        self.concepts.extend(concepts.into_iter().map(|it| *it));
        self.roles.extend(roles.into_iter().map(|it| *it));
    }
}
