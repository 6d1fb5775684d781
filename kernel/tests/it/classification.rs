//! Classifications.

use whycert_certs::Claim;
use whycert_certs::el::Witness::{self, Element, Open, Unsatisfiable};
use whycert_certs::el::{ConceptId, NOTHING, PartId, Step};
use whycert_kernel::Cause::*;
use whycert_kernel::{Classification, Culprit, Statement};

use crate::support::el::Ontology;
use crate::support::{Verdict, rejected, verified};

const A: ConceptId = ConceptId(3);
const B: ConceptId = ConceptId(4);
const C: ConceptId = ConceptId(5);
const INDIVIDUAL: ConceptId = ConceptId(6);
const RIGHT: [Witness; 5] =
    [Element(0, 0), Element(0, 1), Element(0, 2), Unsatisfiable, Element(0, 3)];

fn classify(witnesses: &[Witness], alter: fn(&mut Vec<Step>)) -> Verdict {
    let mut ontology =
        Ontology::new("A < B; C < bot; a < A; A < ?").with_model("| A B ? | B | a A B ? || int");
    ontology.evidence.steps = vec![
        Step::Reflexivity(A),
        Step::Told(1, PartId(0)),
        Step::Told(2, PartId(3)),
        Step::Reflexivity(C),
        Step::Told(1, PartId(1)),
        Step::Empty(1, A),
        Step::Reflexivity(INDIVIDUAL),
        Step::Told(1, PartId(2)),
        Step::Told(2, PartId(2)),
        Step::Told(1, PartId(0)),
    ];
    alter(&mut ontology.evidence.steps);
    ontology.check(Claim::Classification { witnesses: witnesses.to_vec() })
}

fn with(subject: usize, witness: Witness) -> Verdict {
    let mut witnesses = RIGHT;
    witnesses[subject] = witness;
    classify(&witnesses, |_| {})
}

#[test]
fn the_result_holds_the_names_above_each_subject() {
    let above =
        [&[][..], &[], &[], &[B], &[], &[], &[A, B]].map(<[_]>::to_vec).into_iter().collect();
    let expected = Classification { above, unsatisfiable: vec![C], open: vec![] };
    assert_eq!(verified(classify(&RIGHT, |_| {})), Statement::Classification(expected.clone()));
    let open = Classification { open: vec![A], ..expected };
    assert_eq!(verified(with(1, Open)), Statement::Classification(open));
}

#[test]
fn a_subsumption_cannot_be_left_out() {
    let verdict = classify(&RIGHT, |steps| _ = steps.pop());
    assert_eq!(rejected(verdict, MissingSubsumption), Some(Culprit::Subsumption(INDIVIDUAL, B)));
}

#[test]
fn a_witness_has_no_more_than_what_is_derived() {
    assert_eq!(
        rejected(with(2, Element(0, 1)), MissingSubsumption),
        Some(Culprit::Subsumption(B, A))
    );
    assert_eq!(
        rejected(with(1, Element(0, 3)), MissingSubsumption),
        Some(Culprit::Subsumption(A, INDIVIDUAL))
    );
    rejected(with(0, Element(0, 2)), MissingSubsumption);
    assert_eq!(
        rejected(with(1, Unsatisfiable), MissingSubsumption),
        Some(Culprit::Subsumption(A, NOTHING))
    );
}

#[test]
fn a_witness_is_in_its_subject() {
    rejected(with(1, Element(0, 2)), BadWitness);
    rejected(with(3, Element(0, 0)), BadWitness);
    rejected(with(0, Element(0, 4)), BadWitness);
    rejected(with(0, Element(0, 99)), BadWitness);
    rejected(with(0, Element(1, 0)), NoSuchItem);
}

#[test]
fn every_subject_has_a_witness() {
    rejected(classify(&RIGHT[..4], |_| {}), WrongLength);
}
