//! The certificate is about this theory and these goals, and the finding says no more than it may.

use whycert_certs::datalog::{self, Literal, RelationId, Term, Value};
use whycert_certs::el::{self, Axiom, Concept, ConceptId, Part, PartId, RoleId, Step, Witness};
use whycert_certs::{AxiomId, Claim, Coverage, Explanation, Questions, StepId, Theory};
use whycert_kernel::Cause::*;
use whycert_kernel::{Checker, Failure, Limit, Options};

use crate::support::datalog::Program;
use crate::support::el::Ontology;
use crate::support::{Case, list, rejected, sweep, undecided};

const NOT_ENTAILED: Claim = Claim::NotEntailed { goal: 1, model: 0 };

fn entailed() -> Claim {
    Claim::Entailed { goal: 0, steps: vec![StepId(1)] }
}

fn ontology() -> Ontology {
    let mut ontology =
        Ontology::new("A < B; A < A").asking("A < B").asking("B < A").with_model("| B | A B");
    ontology.evidence.steps = vec![Step::Reflexivity(ConceptId(3)), Step::Told(1, PartId(0))];
    ontology
}

fn program() -> Case {
    Program::new("p X :- q X. q a.")
        .with_model("p a @1")
        .asking("p X")
        .case(vec![Claim::LeastModel])
}

#[test]
fn the_statement_comes_from_the_user() {
    let honest = ontology().case(vec![entailed()]);
    assert!(honest.check().is_ok());
    assert_eq!(
        Checker::new(&honest.theory, Options::default()).unwrap().digest(),
        honest.theory.digest()
    );
    let other = Ontology::new("A < B").asking("A < A").case(vec![]);
    rejected(Case { theory: other.theory, ..honest.clone() }.check(), WrongTheory);
    rejected(Case { questions: other.questions, ..honest.clone() }.check(), WrongGoals);
    rejected(ontology().case(vec![]).check(), NothingClaimed);
}

#[test]
fn the_logics_do_not_mix() {
    let mut honest = ontology().case(vec![entailed()]);
    rejected(Case { questions: program().questions, ..honest.clone() }.check(), WrongLogic);
    honest.certificate.evidence = program().certificate.evidence;
    rejected(honest.check(), WrongLogic);
    rejected(ontology().check(Claim::LeastModel), WrongLogic);
    rejected(Program::new("p.").check(Claim::Classification { witnesses: vec![] }), WrongLogic);
}

#[test]
fn one_false_claim_rejects_the_certificate() {
    let verdict =
        ontology().case(vec![entailed(), Claim::NotEntailed { goal: 0, model: 0 }]).check();
    assert!(matches!(verdict, Err(Failure::Rejected(it)) if it.claim == Some(1)));
}

#[test]
fn a_no_is_about_the_supported_part_if_an_axiom_is_partial() {
    let kept = Explanation { keep: vec![AxiomId(1)], ..list(&[&[0]], Coverage::Some) };
    let claims = vec![
        entailed(),
        Claim::Justifications(list(&[&[0]], Coverage::Some)),
        Claim::Justifications(kept),
        Claim::Justifications(list(&[&[0]], sweep())),
        Claim::Repairs(list(&[&[0]], Coverage::Some)),
        Claim::Classification { witnesses: [0, 2, 1].map(|it| Witness::Element(0, it)).to_vec() },
        NOT_ENTAILED,
    ];
    let limited = |axioms: [Axiom; 2]| -> Vec<u8> {
        let mut ontology = ontology();
        ontology.axioms = axioms.to_vec();
        let verified = ontology.case(claims.clone()).check().unwrap();
        verified
            .outcomes()
            .iter()
            .map(|it| it.as_ref().unwrap().supported_part_only.into())
            .collect()
    };
    assert_eq!(limited([Axiom::Whole, Axiom::Whole]), [0, 0, 0, 0, 0, 0, 0]);
    assert_eq!(limited([Axiom::Whole, Axiom::Partial]), [0, 0, 1, 1, 1, 1, 1]);
    assert_eq!(limited([Axiom::Partial, Axiom::Whole]), [0, 1, 1, 1, 1, 1, 1]);
}

#[test]
fn an_inexact_goal_has_no_certified_no() {
    let mut ontology = ontology();
    ontology.goals.iter_mut().for_each(|goal| goal.exact = false);
    assert!(ontology.check(entailed()).unwrap().outcomes()[0].is_ok());
    assert_eq!(undecided(ontology.check(NOT_ENTAILED)), Limit::InexactGoal);
    assert_eq!(
        undecided(ontology.check(Claim::Justifications(list(&[&[0]], Coverage::Some)))),
        Limit::InexactGoal
    );
}

#[test]
fn an_ill_formed_ontology_is_refused() {
    for axiom in [
        "A < int",
        "disjoint A int",
        "role r d",
        "chain r s d",
        "chain d e d",
        "range r int",
        "universal d",
        "functional r",
        "key int r",
        "A < some d B",
        "A < and B int",
        "A < self d",
        "A < only r B",
    ] {
        rejected(Ontology::new(axiom).asking("").check(entailed()), IllFormedTheory);
    }
    rejected(Ontology::new("").asking("A < int").check(entailed()), IllFormedTheory);
    let alterations: [fn(&mut el::Core, &mut el::Core); 8] = [
        |own, _| own.concepts.swap(0, 1),
        |own, _| own.concepts[9] = Concept::Literal,
        |own, _| own.concepts[9] = Concept::Only(RoleId(0), ConceptId(0)),
        |own, _| own.concepts[9] = Concept::Some(RoleId(0), ConceptId(9)),
        |own, _| own.parts[0].1 = Some(AxiomId(2)),
        |own, _| own.parts[0].0 = Part::Disjoint(vec![ConceptId(4), ConceptId(3)]),
        |own, _| own.parts[0].0 = Part::Key(ConceptId(3), vec![RoleId(99)]),
        |_, added| added.parts.push((Part::Sub(ConceptId(3), ConceptId(3)), Some(AxiomId(0)))),
    ];
    for alter in alterations {
        let mut case = ontology().case(vec![entailed()]);
        let (Theory::El(own), Questions::El(added)) = (&mut case.theory, &mut case.questions)
        else {
            panic!()
        };
        alter(&mut own.core, &mut added.core);
        rejected(case.check(), IllFormedTheory);
    }
}

#[test]
fn an_ill_formed_program_is_refused() {
    let alterations: [fn(&mut datalog::Program, &mut datalog::Goal); 13] = [
        |it, _| it.rules[0].clause = AxiomId(1),
        |it, _| {
            let (value, result) = (Term::Variable(0), Term::Variable(0));
            let (fold, inputs, body) = (datalog::Fold::Sum, vec![0], vec![]);
            let distinct = vec![it.rules[0].variables];
            let aggregate = datalog::Aggregate { fold, inputs, body, distinct, value, result };
            it.rules[0].body.push(Literal::Aggregate(aggregate));
        },
        |it, _| it.rules[0].variables = 0,
        |it, _| it.rules[0].locals = datalog::MAX_VARIABLES as u32,
        |it, _| it.rules[0].head.relation = RelationId(2),
        |it, _| it.rules[0].head.terms.clear(),
        |it, _| it.rules[0].head.terms[0] = Term::Any,
        |it, _| it.rules[0].body.push(Literal::Equal(Term::Variable(0), Term::Value(Value(3)))),
        |it, _| it.rules[0].body = vec![it.rules[0].body[0].clone(); datalog::MAX_BODY + 1],
        |it, _| it.relations[1].given.count = 2,
        |it, _| it.relations.push(datalog::Relation { arity: 257, ..Default::default() }),
        |it, _| it.constants.push(it.constants[0].clone()),
        |_, goal| goal.atom.terms[0] = Term::Variable(1),
    ];
    for alter in alterations {
        let mut case = program();
        let (Theory::Datalog(program), Questions::Datalog(questions)) =
            (&mut case.theory, &mut case.questions)
        else {
            panic!()
        };
        alter(program, &mut questions.goals[0]);
        rejected(case.check(), IllFormedTheory);
    }
}

#[test]
fn an_aggregate_may_not_bind_a_variable_of_its_rule() {
    let program = Program::new("p X N :- a X, Sum 1 N / / { a X }. a 1.");
    rejected(program.with_model("p 1 1 @1").with_strata("p").check_model(), IllFormedTheory);
}
