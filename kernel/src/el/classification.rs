//! A classification: each subject is derived to be below all that its witness is in.

use std::borrow::Cow;

use whycert_certs::Lists;
use whycert_certs::el::{Concept, ConceptId, Element, NOTHING, Ontology, Witness};

use crate::failure::{Cause, Culprit, Result, require};
use crate::verified::Classification;
use crate::work::Work;

/// The `inclusions` have been derived. For a subject, a checked model and an element, `names` fails
/// unless the element is in the subject, and leaves out only names that are not above the subject.
pub(crate) fn check<'a>(
    ontology: &Ontology,
    witnesses: &[Witness],
    inclusions: impl Iterator<Item = (ConceptId, ConceptId)> + Clone,
    names: impl Fn(ConceptId, u32, Element) -> Result<Cow<'a, [ConceptId]>>,
    work: &Work,
) -> Result<Classification> {
    let mut meter = work.meter();
    require(witnesses.len() == ontology.subjects().count(), Cause::WrongLength)?;
    let is_name = |concept: ConceptId| {
        let concept = ontology.core.concepts.get(concept.index());
        matches!(concept, Some(Concept::Class | Concept::Individual))
    };
    let derived_above = Lists::grouped(
        inclusions.filter(|&(sub, sup)| sub != sup && (sup == NOTHING || is_name(sup))),
    );
    let mut result = Classification::default();
    for (subject, &witness) in ontology.subjects().zip(witnesses) {
        let mut above = derived_above.of(subject).to_vec();
        above.sort_unstable();
        above.dedup();
        let require_derived = |sup: ConceptId| match above.binary_search(&sup) {
            Ok(_) => Ok(()),
            Err(_) => Err(Cause::MissingSubsumption.blaming(Culprit::Subsumption(subject, sup))),
        };
        match witness {
            Witness::Element(model, element) => {
                let names = names(subject, model, element)?;
                meter.spend(names.len())?;
                let mut others = names.iter().copied().filter(|&it| it != subject && is_name(it));
                others.try_for_each(require_derived)?;
            }
            Witness::Unsatisfiable => require_derived(NOTHING)?,
            Witness::Open => result.open.push(subject),
        }
        if above.first() == Some(&NOTHING) {
            result.unsatisfiable.push(subject);
            above.clear();
        }
        (result.above.len()..subject.index()).for_each(|_| result.above.push([]));
        result.above.push(above);
    }
    Ok(result)
}
