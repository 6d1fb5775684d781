//! The references on cases whose answers are known, and the variety of what is generated.

use whycert_tests::datalog::{self, Atom, Clause, Dialect, Literal};
use whycert_tests::subsets::{Table, chosen};
use whycert_tests::{Case, Subject, Tally, owl};

#[test]
fn a_chain_has_a_justification_through_each_range() {
    let owl::Case { ontology, goals, .. } = owl::Case::corner_case(0);
    let entails = |set| owl::entails(&chosen(&ontology.axioms, set), &goals[0]);
    assert_eq!(Table::new(5, entails).unwrap().justifications(0), [0b10111, 0b11011]);
}

#[test]
fn what_holds_of_an_individual_depends_on_what_is_not_empty() {
    let owl::Case { ontology, goals, .. } = owl::Case::corner_case(1);
    let axioms: Vec<_> = ontology.axioms.iter().collect();
    assert_eq!([0, 1].map(|it| owl::entails(&axioms, &goals[it])), [Some(true), Some(false)]);
}

#[test]
fn a_cycle_through_negation_is_undefined_unless_it_is_unfounded() {
    let atom = |relation| Atom { relation, terms: Vec::new() };
    let rule = |head, literal| Clause { heads: vec![atom(head)], bodies: vec![vec![literal]] };
    let clauses = [
        rule(0, Literal::Lacks(atom(1))),
        rule(1, Literal::Lacks(atom(0))),
        rule(2, Literal::Holds(atom(2))),
        rule(3, Literal::Lacks(atom(2))),
        rule(4, Literal::Holds(atom(3))),
    ];
    let model = datalog::evaluate(&clauses.each_ref(), Dialect::Classic, None);
    assert_eq!(model.undefined, [(0, vec![]), (1, vec![])].into());
    assert_eq!(model.depths, [((3, vec![]), 1), ((4, vec![]), 2)].into());
}

#[test]
fn random_goals_get_every_verdict_and_are_rarely_unknown() {
    let mut tally = Tally::default();
    for seed in 0..150 {
        let cases =
            [Case::Owl(owl::Case::random(seed)), Case::Datalog(datalog::Case::random(seed))];
        for (logic, case) in ["owl", "datalog"].into_iter().zip(cases) {
            let subject = Subject::new(&case).unwrap();
            subject
                .goals
                .iter()
                .for_each(|goal| tally.count(format!("{logic} {:?}", subject.truth(goal))));
        }
    }
    for logic in ["owl", "datalog"] {
        for verdict in ["Entailed", "NotEntailed"] {
            assert!(tally.total(&format!("{logic} Some({verdict})")) > 300, "{tally}");
        }
    }
    assert!(tally.total("datalog Some(Undefined)") > 5, "{tally}");
    assert!(100 * tally.total("owl None") < tally.total("owl"), "{tally}");
}
