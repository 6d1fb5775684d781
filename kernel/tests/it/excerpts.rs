//! Evidence about some axioms of a program, and plans for the bodies of aggregates.

use whycert_certs::{AxiomId, Claim, Coverage, Explanation};
use whycert_kernel::Cause::{BadPlan, NoSuchItem, NotAscending, NotCovered, NotSufficient};
use whycert_kernel::Cause::{SpareAxiom, UnsupportedFact};
use whycert_kernel::Statement;

use crate::support::datalog::Program;
use crate::support::{Verdict, ids, list, rejected, sweep, verified};

/// The axioms are the rule, and `p 1`, `p 2` and `p 3`. The goal is `q 2`.
fn excerpt(axioms: &[u32], model: &str, claim: Claim) -> Verdict {
    let mut program = Program::new("q X :- p X. p 1. p 2. p 3.").asking("q 2").with_model(model);
    program.evidence.excerpt = Some(ids(axioms));
    program.check(claim)
}

fn some(set: &[u32]) -> Claim {
    Claim::Justifications(list(&[set], Coverage::Some))
}

#[test]
fn a_justification_needs_a_model_of_its_own_axioms_alone() {
    let Statement::Justifications(found) = verified(excerpt(&[0, 2], "q 2 @1", some(&[0, 2])))
    else {
        panic!()
    };
    assert_eq!(found.sets.items(), [0, 2].map(AxiomId));
    rejected(excerpt(&[0, 2], "q 1 @1, q 2 @1", some(&[0, 2])), UnsupportedFact);
    // Axioms keep their ids: the second of the excerpt is not axiom 1.
    rejected(excerpt(&[0, 2], "q 2 @1", some(&[0, 1])), NotSufficient);
    rejected(excerpt(&[0, 2], "q 2 @1", some(&[0, 2, 3])), SpareAxiom);
}

#[test]
fn an_excerpt_shows_nothing_about_the_rest_of_the_program() {
    let kept = Explanation { keep: vec![AxiomId(2)], ..list(&[&[0]], Coverage::Some) };
    for claim in [
        Claim::NotEntailed { goal: 0, model: 0 },
        Claim::Answers { goal: 0 },
        Claim::LeastModel,
        Claim::Justifications(list(&[], sweep())),
        Claim::Justifications(kept),
        Claim::Repairs(list(&[&[]], Coverage::Some)),
    ] {
        rejected(excerpt(&[0, 1], "q 1 @1", claim), NotCovered);
    }
    rejected(excerpt(&[2, 0], "q 2 @1", some(&[0, 2])), NotAscending);
    rejected(excerpt(&[0, 2, 4], "q 2 @1", some(&[0, 2])), NoSuchItem);
}

#[test]
fn a_plan_may_order_the_body_of_an_aggregate() {
    let planned = |plan: &[u32]| {
        let text = "n N :- Sum 1 N / / $X { p $X & q $X & Less $X 9 }. p 1. p 2. q 2.";
        let mut program = Program::new(text).with_model("n 1 @1").with_strata("n");
        program.model().demands[0].plans = [plan.to_vec()].into_iter().collect();
        program.check_model()
    };
    for plan in [&[0][..], &[0, 0, 1, 2], &[0, 1, 2, 0]] {
        verified(planned(plan));
    }
    for plan in [&[0, 0, 0, 2][..], &[0, 2, 0, 1], &[0, 0, 1, 3], &[0, 0, 1], &[0, 0, 1, 2, 0]] {
        rejected(planned(plan), BadPlan);
    }
}
