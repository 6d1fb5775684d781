//! DL evidence made by hand: for each condition, something true that meets it and a forgery that
//! breaks it alone.

use whycert_certs::dl::{
    Automaton, Axioms, Concept, Evidence, Expression, Instance, Law, Literal, Model, Part, Proof,
    Refutation, Role, Step, Term, Witness,
};
use whycert_certs::el::ConceptId;
use whycert_certs::{AxiomId, Claim, Coverage, Explanation, StepId, el};
use whycert_kernel::{Cause, Statement};

use crate::support::dl::*;
use crate::support::{blockers, ids};

fn step(
    case: &Case,
    witnesses: &[Witness],
    clause: &[Literal],
    instances: &[Instance],
) -> Result<(), Cause> {
    let steps = vec![Step { clause: clause.to_vec(), instances: instances.to_vec() }];
    case.accepts(Evidence { witnesses: witnesses.to_vec(), steps, ..Evidence::default() })
}

fn inclusion(sub: Expression, sup: Expression, instances: &[Instance]) -> Step {
    Step { clause: vec![!ANY.at(X), !sub.at(X), sup.at(X)], instances: instances.to_vec() }
}

#[test]
fn an_instance_with_two_open_literals_gives_neither() {
    let mut case = Case::new();
    let cover = at(Law::Part(case.part(Part::Cover(vec![A, B, CUSTOM]))), &[X]);
    assert_eq!(
        step(&case, &[], &[A.at(X), B.at(X), CUSTOM.at(X)], std::slice::from_ref(&cover)),
        Ok(())
    );
    assert_eq!(step(&case, &[], &[A.at(X)], &[cover.clone(), cover]), Err(Cause::WrongPremise));
}

#[test]
fn a_member_is_not_apart_from_itself() {
    let mut case = Case::new();
    let part = case.part(Part::Disjoint(vec![A, B]));
    assert_eq!(
        step(&case, &[], &[!A.at(X), !B.at(X)], &[at(Law::Apart(part, 0, 1), &[X])]),
        Ok(())
    );
    assert_eq!(
        step(&case, &[], &[!A.at(X)], &[at(Law::Apart(part, 0, 0), &[X])]),
        Err(Cause::WrongPart)
    );
    assert_eq!(
        step(&case, &[], &[A.at(X), B.at(X)], &[at(Law::Part(part), &[X])]),
        Err(Cause::WrongPart)
    );
}

#[test]
fn a_step_does_not_cite_itself() {
    assert_eq!(
        step(&Case::new(), &[], &[A.at(X)], &[at(Law::Step(StepId(0)), &[])]),
        Err(Cause::NotEarlier)
    );
}

#[test]
fn a_rule_applies_to_named_individuals_alone() {
    let mut case = Case::new();
    let rule = Law::Part(case.part(Part::Rule(1, vec![A.at(X)])));
    let at_term = |term| step(&case, &[], &[A.at(term)], &[at(rule, &[term])]);
    assert_eq!(at_term(Term::Nominal(ANN.concept())), Ok(()));
    assert_eq!(at_term(Term::Nominal(BLANK.concept())), Err(Cause::WrongConcept));
    assert_eq!(at_term(X), Err(Cause::WrongConcept));
}

#[test]
fn witnesses_differ_only_within_one_restriction_of_one_term() {
    let mut case = Case::new();
    let two = case.concept(Concept::AtLeast(2, R, A));
    let (v, w) = (Term::Witness(0), Term::Witness(1));
    let differ = |of, index| {
        let witnesses =
            [(X, 0), (of, index)].map(|(of, index)| Witness { of, concept: two.concept(), index });
        step(&case, &witnesses, &[!two.at(X), !v.equals(w)], &[at(Law::WitnessesDiffer, &[v, w])])
    };
    assert_eq!(differ(X, 1), Ok(()));
    for (of, index) in [(X, 0), (X, 2), (Y, 1)] {
        assert_eq!(differ(of, index), Err(Cause::WrongConcept));
    }
    assert_eq!(differ(w, 1), Err(Cause::NoSuchItem));
}

#[test]
fn a_witness_does_not_stay_behind_when_its_variable_is_replaced() {
    let mut case = Case::new();
    let (some, w) = (case.concept(Concept::AtLeast(1, R, A)), Term::Witness(0));
    let cited = |term, terms: &[Term]| {
        let clause = |of| vec![!some.at(of), R.joins(of, w)];
        let first = Step { clause: clause(X), instances: vec![at(Law::WitnessEdge, &[w])] };
        let steps = vec![
            first,
            Step { clause: clause(term), instances: vec![at(Law::Step(StepId(0)), terms)] },
        ];
        let witnesses = vec![Witness { of: X, concept: some.concept(), index: 0 }];
        case.accepts(Evidence { witnesses, steps, ..Evidence::default() })
    };
    assert_eq!(cited(X, &[]), Ok(()));
    assert_eq!(cited(Y, &[Y]), Err(Cause::WrongPremise));
}

#[test]
fn counting_takes_enough_terms() {
    let mut case = Case::new();
    let two = case.concept(Concept::AtLeast(2, R, A));
    let intro = at(Law::AtLeastIntro(two.concept()), &[X, Y]);
    assert_eq!(
        step(&case, &[], &[!R.joins(X, Y), !A.at(Y), two.at(X)], &[intro]),
        Err(Cause::WrongLength)
    );
    let holes = |concept: Expression, terms| at(Law::Pigeonhole(concept.concept()), terms);
    assert_eq!(
        step(&case, &[], &[!ONE.at(X), !ONE.at(Y), X.equals(Y)], &[holes(ONE, &[X, Y])]),
        Ok(())
    );
    assert_eq!(step(&case, &[], &[!ONE.at(X)], &[holes(ONE, &[X])]), Err(Cause::WrongLength));
    assert_eq!(
        step(&case, &[], &[!A.at(X), !A.at(Y), X.equals(Y)], &[holes(A, &[X, Y])]),
        Err(Cause::WrongConcept)
    );
}

#[test]
fn a_data_successor_is_no_object() {
    let is = |sort: Expression| {
        step(
            &Case::new(),
            &[],
            &[!DATA.joins(X, Y), sort.at(Y)],
            &[at(Law::Domain(DATA.inverse()), &[Y, X])],
        )
    };
    assert_eq!((is(Expression::of(ConceptId(2))), is(ANY)), (Ok(()), Err(Cause::WrongPremise)));
}

#[test]
fn the_evidence_adds_no_name_and_no_circular_concept() {
    let with =
        |concept| Case::new().accepts(Evidence { concepts: vec![concept], ..Evidence::default() });
    assert_eq!(with(Concept::AtLeast(1, R, A)), Ok(()));
    assert_eq!(with(Concept::Individual), Err(Cause::WrongConcept));
    assert_eq!(with(Concept::AtLeast(1, R, !Expression::of(ConceptId(9)))), Err(Cause::NoSuchItem));
}

#[test]
fn only_its_own_inclusion_proves_a_goal() {
    let mut case = Case::new();
    let part = case.part(Part::Cover(vec![!A, B]));
    let evidence = Evidence {
        steps: vec![inclusion(A, B, &[at(Law::Part(part), &[X])])],
        ..Evidence::default()
    };
    let mut proves = |sub, sup| {
        case.ask(sub, sup);
        case.check(Claim::Entailed { goal: 0, steps: vec![StepId(0)] }, evidence.clone()).map(drop)
    };
    assert_eq!(
        [proves(A, B), proves(B, A), proves(A, !B)],
        [Ok(()), Err(Cause::GoalNotReached), Err(Cause::GoalNotReached)]
    );
}

/// A case in which each element of `A` is in the concept, or outside it.
fn requiring(concept: Concept, holds: bool) -> Case {
    let mut case = Case::new();
    let concept = case.concept(concept);
    case.part(Part::Cover(vec![!A, if holds { concept } else { !concept }]));
    case
}

#[test]
fn a_cycle_of_templates_is_an_infinite_chain() {
    let mut case = requiring(Concept::AtLeast(1, R, A), true);
    let two = case.concept(Concept::AtLeast(2, R.inverse(), ANY));
    case.part(Part::Cover(vec![!two]));
    assert_eq!(
        case.accepts_model(graph(1, &[&[A], &[A]], &[(0, Some(1), &[R]), (1, Some(1), &[R])])),
        Ok(())
    );
    assert_eq!(
        case.accepts_model(graph(1, &[&[A], &[A]], &[(0, Some(1), &[R]), (1, None, &[R])])),
        Err(Cause::AxiomFails)
    );
}

#[test]
fn one_neighbour_is_not_counted_twice() {
    let case = requiring(Concept::AtLeast(2, R, ANY), true);
    assert_eq!(
        case.accepts_model(graph(1, &[&[A], &[]], &[(0, Some(1), &[R]), (0, Some(1), &[R])])),
        Ok(())
    );
    for forged in [
        graph(2, &[&[], &[A]], &[(1, Some(0), &[R]), (1, Some(0), &[R])]),
        graph(2, &[&[], &[A]], &[(1, Some(0), &[R]), (0, Some(1), &[R.inverse()])]),
        graph(1, &[&[A]], &[(0, None, &[R]), (0, None, &[R])]),
        graph(1, &[&[A]], &[(0, None, &[R]), (0, Some(0), &[R])]),
        graph(1, &[&[], &[A]], &[(0, Some(1), &[R.inverse()]), (1, Some(0), &[R])]),
    ] {
        assert_eq!(case.accepts_model(forged), Err(Cause::IllFormedModel));
    }
    let parents =
        graph(2, &[&[], &[], &[A]], &[(0, Some(2), &[R.inverse()]), (1, Some(2), &[R.inverse()])]);
    assert_eq!(case.accepts_model(parents), Err(Cause::AxiomFails));
}

#[test]
fn a_template_counts_as_many_at_a_fixed_node() {
    let case = requiring(Concept::AtLeast(2, R.inverse(), ANY), false);
    assert_eq!(case.accepts_model(graph(2, &[&[A], &[]], &[(1, Some(0), &[R])])), Ok(()));
    let edges: [(_, _, &[Role]); 3] = [(1, Some(2), &[S]), (2, Some(2), &[S]), (2, Some(0), &[R])];
    assert_eq!(case.accepts_model(graph(2, &[&[A], &[], &[]], &edges)), Err(Cause::AxiomFails));
}

#[test]
fn a_template_needs_a_copy_and_is_no_individual() {
    let case = Case::new();
    assert_eq!(
        case.accepts_model(graph(1, &[&[], &[A]], &[(1, Some(1), &[R])])),
        Err(Cause::IllFormedModel)
    );
    assert_eq!(
        case.accepts_model(graph(1, &[&[], &[ANN]], &[(0, Some(1), &[R])])),
        Err(Cause::IllFormedModel)
    );
    assert_eq!(case.accepts_model(graph(0, &[&[]], &[])), Err(Cause::IllFormedModel));
}

#[test]
fn values_are_not_used_twice_nor_in_two_ways() {
    let (case, value) = (Case::new(), |from, to| (from, Some(to), &[DATA][..]));
    assert_eq!(
        case.accepts_model(graph(2, &[&[], &[], &[ONE]], &[value(0, 2), value(1, 2)])),
        Ok(())
    );
    for forged in [
        graph(1, &[&[], &[ONE]], &[value(0, 1), value(0, 1)]),
        graph(2, &[&[], &[], &[ONE], &[ONE, CUSTOM]], &[value(0, 2), value(1, 3)]),
        // A key would not see that these two share their value.
        graph(2, &[&[], &[], &[ONE], &[ONE]], &[value(0, 2), value(1, 3)]),
        graph(1, &[&[], &[]], &[value(0, 1)]),
        graph(1, &[&[], &[ONE]], &[(0, Some(1), &[R])]),
        graph(2, &[&[], &[ONE]], &[]),
    ] {
        assert_eq!(case.accepts_model(forged), Err(Cause::IllFormedModel));
    }
}

#[test]
fn an_object_is_in_no_infinite_set_of_values() {
    let mut case = Case::new();
    let values = case.concept(Concept::Values(None));
    assert_eq!(case.accepts_model(graph(1, &[&[]], &[])), Ok(()));
    assert_eq!(case.accepts_model(graph(1, &[&[values]], &[])), Err(Cause::IllFormedModel));
}

#[test]
fn an_automaton_must_follow_every_chain() {
    let mut case = requiring(Concept::AtLeast(1, R, B), false);
    case.part(Part::Chain(vec![R, R], R));
    let with = |last: &[Expression], states: &[(u32, u32)]| {
        let transitions = states.iter().map(|&(from, to)| (from, R.inverse(), to)).collect();
        let automata = Vec::from_iter(
            (!states.is_empty()).then_some(Automaton { role: R.inverse(), transitions }),
        );
        case.accepts_model(Model {
            automata,
            ..graph(1, &[&[A], &[], last], &[(0, Some(1), &[R]), (1, Some(2), &[R])])
        })
    };
    assert_eq!(with(&[], &[(0, 1), (1, 1)]), Ok(()));
    assert_eq!(with(&[B], &[(0, 1), (1, 1)]), Err(Cause::AxiomFails));
    for states in [&[][..], &[(0, 1)], &[(1, 1)]] {
        assert_eq!(with(&[B], states), Err(Cause::BadAutomaton));
    }
}

#[test]
fn a_role_that_a_chain_leads_to_is_not_counted_by_its_edges() {
    let there_and_back = || graph(2, &[&[A], &[]], &[(1, Some(0), &[S]), (0, None, &[S])]);
    for concept in [Concept::HasSelf(R), Concept::AtLeast(2, R, ANY)] {
        let mut case = requiring(concept, false);
        assert_eq!(case.accepts_model(there_and_back()), Ok(()));
        case.part(Part::Chain(vec![S, S.inverse()], R));
        assert_eq!(case.accepts_model(there_and_back()), Err(Cause::AxiomFails));
    }
}

/// `A ⊑ B` is axiom 0, and axiom 1 is idle. The model lacks axiom 0.
fn listed() -> (Case, Evidence) {
    let mut case = Case::new();
    let part = case.part(Part::Cover(vec![!A, B]));
    case.part(Part::Cover(vec![!CUSTOM]));
    case.ask(A, B);
    let refutes = vec![Refutation { goal: 0, inclusion: 0, node: 0 }];
    let models = vec![Model {
        axioms: Axioms::Without(vec![AxiomId(0)]),
        refutes,
        ..graph(1, &[&[A]], &[])
    }];
    let steps = vec![inclusion(A, B, &[at(Law::Part(part), &[X])])];
    (
        case,
        Evidence {
            steps,
            models,
            proofs: vec![Proof { goal: 0, steps: vec![StepId(0)] }],
            ..Evidence::default()
        },
    )
}

#[test]
fn a_model_of_some_axioms_refutes_nothing_for_all() {
    let (case, evidence) = listed();
    let witnesses =
        vec![el::Witness::Open, el::Witness::Element(0, 0), el::Witness::Open, el::Witness::Open];
    for claim in [Claim::NotEntailed { goal: 0, model: 0 }, Claim::Classification { witnesses }] {
        assert_eq!(case.check(claim, evidence.clone()).err(), Some(Cause::IllFormedModel));
    }
}

#[test]
fn each_question_of_a_list_needs_its_proof_or_model() {
    let (case, evidence) = listed();
    let all = |blocker: u32| Coverage::All(blockers(&[blocker], &[&[blocker]]));
    let list = |set: &[u32], keep: &[u32], coverage| Explanation {
        goals: vec![0],
        keep: ids(keep),
        sets: [ids(set)].into_iter().collect(),
        coverage,
    };
    let check = |claim| case.check(claim, evidence.clone()).err();
    assert_eq!(check(Claim::Justifications(list(&[0], &[], all(0)))), None);
    assert_eq!(check(Claim::Repairs(list(&[0], &[], all(0)))), None);
    assert_eq!(
        check(Claim::Justifications(list(&[1], &[], Coverage::Some))),
        Some(Cause::NotSufficient)
    );
    assert_eq!(
        check(Claim::Justifications(list(&[0, 1], &[], Coverage::Some))),
        Some(Cause::SpareAxiom)
    );
    assert_eq!(
        check(Claim::Justifications(list(&[1], &[0], Coverage::Some))),
        Some(Cause::SpareAxiom)
    );
    assert_eq!(check(Claim::Justifications(list(&[0], &[], all(1)))), Some(Cause::BadBlocker));
    assert_eq!(check(Claim::Repairs(list(&[1], &[], Coverage::Some))), Some(Cause::NotARepair));
    assert_eq!(check(Claim::Repairs(list(&[0], &[0], Coverage::Some))), Some(Cause::NotARepair));
    assert_eq!(
        check(Claim::Repairs(list(&[0], &[], Coverage::AllBySweep(vec![AxiomId(0)])))),
        Some(Cause::WrongLogic)
    );
}

#[test]
fn several_elements_refute_between_them_what_is_not_derived() {
    let case = Case::new();
    let classify = |elements: &[(ConceptId, u32, u32)]| {
        let models = vec![graph(3, &[&[A], &[A, B], &[]], &[])];
        let witnesses = vec![
            el::Witness::Open,
            el::Witness::Element(0, 0),
            el::Witness::Open,
            el::Witness::Open,
        ];
        case.check(
            Claim::Classification { witnesses },
            Evidence { models, elements: elements.to_vec(), ..Evidence::default() },
        )
    };
    let verified = classify(&[(A.concept(), 0, 1)]).unwrap();
    let Statement::Classification(all) = &verified.outcomes()[0].as_ref().unwrap().statement else {
        panic!()
    };
    assert!(all.above.of(A.concept()).is_empty() && !all.open.contains(&A.concept()));
    assert_eq!(classify(&[]).err(), Some(Cause::MissingSubsumption));
    assert_eq!(classify(&[(A.concept(), 0, 2)]).err(), Some(Cause::BadWitness));
}

#[test]
fn a_no_is_marked_if_an_axiom_is_partial_and_undecided_if_the_goal_is_inexact() {
    let (mut case, mut evidence) = listed();
    evidence.models[0].axioms = Axioms::ALL;
    let check =
        |case: &Case| case.check(Claim::NotEntailed { goal: 0, model: 0 }, evidence.clone());
    assert_eq!(check(&case).err(), Some(Cause::AxiomFails));
    case.0.partial = vec![AxiomId(0)];
    assert!(check(&case).unwrap().outcomes()[0].as_ref().unwrap().supported_part_only);
    case.0.goals[0].exact = false;
    assert!(check(&case).unwrap().outcomes()[0].is_err());
    case.ask(A, NONE);
    case.0.goals[0].inclusions[0].0 = B;
    assert_eq!(check(&case).err(), Some(Cause::GoalNotRefuted));
}
