//! Lists what some checked steps use of an ontology's DL form.

use std::collections::BTreeSet;

use whycert_certs::StepId;
use whycert_certs::citations::OfDlForm;
use whycert_certs::dl::{ConceptId, Evidence, Witness};
use whycert_syntax::owl::Asked;

use super::{Renaming, cited_part, premises};
use crate::lists::{Gaps, ancestors};
use crate::terms::Citing;

/// Cites the `roots` with their premises.
pub fn cite(asked: &Asked, evidence: &Evidence, roots: impl Iterator<Item = StepId>) -> OfDlForm {
    let (dl, mut used, mut parts) = (asked.dl(), Used::default(), BTreeSet::new());
    let form = dl.ontology();
    for id in ancestors(&premises(&evidence.steps).unwrap_or_default(), roots) {
        let step = &evidence.steps[id];
        used.step(step);
        for (part, positions) in step.instances.iter().filter_map(|it| cited_part(it.law)) {
            used.part(&form.parts[part].0, positions);
            parts.insert(part);
        }
    }
    // Each witness and each concept refers to earlier ones alone.
    while let Some(witness) = used.witnesses.pop_last() {
        let Witness { of, concept, .. } = evidence.witnesses[witness as usize];
        used.term(of).and(used.concept(concept));
    }
    let mut concepts = Vec::new();
    while let Some(id) = used.concepts.pop_last() {
        let own = form.concepts.get(id.index());
        used.structure(own.unwrap_or_else(|| &evidence.concepts[id.index() - form.concepts.len()]));
        concepts.extend(own.map(|concept| (id, concept.clone(), dl.name_term(id))));
    }
    concepts.reverse();

    let axioms = BTreeSet::from_iter(parts.iter().filter_map(|&it| form.parts[it].1));
    let axioms = axioms.iter().map(|&id| (id, asked.document().axiom_term(id)));
    let properties = used.properties.iter().map(|&id| (id, dl.property_terms()[id as usize]));
    let named = axioms.clone().map(|it| it.1).chain(properties.clone().map(|it| it.1));
    let citing =
        Citing::new(dl.terms(), named.chain(concepts.iter().filter_map(|it| it.2)).collect());
    let (mut concept_gaps, mut part_gaps) = (Gaps::default(), Gaps::default());
    let concepts = concepts.into_iter().map(|(id, concept, term)| {
        (concept_gaps.gap(id), concept, term.map(|it| citing.position(it)))
    });
    let parts = parts.into_iter().map(|id| {
        let (part, axiom) = form.parts[id].clone();
        (part_gaps.gap(id), part, axiom)
    });
    OfDlForm {
        terms: citing.terms(),
        axioms: citing.with_gaps(axioms),
        concepts: concepts.collect(),
        added_from: ConceptId::from_index(form.concepts.len()),
        properties: citing.with_gaps(properties),
        parts: parts.collect(),
    }
}

/// Notes each id, and changes none.
#[derive(Default)]
struct Used {
    concepts: BTreeSet<ConceptId>,
    properties: BTreeSet<u32>,
    witnesses: BTreeSet<u32>,
}

impl Renaming for Used {
    fn concept(&mut self, old: ConceptId) -> Option<ConceptId> {
        self.concepts.insert(old);
        Some(old)
    }

    fn property(&mut self, old: u32) -> Option<u32> {
        self.properties.insert(old);
        Some(old)
    }

    fn witness(&mut self, old: u32) -> Option<u32> {
        self.witnesses.insert(old);
        Some(old)
    }
}
