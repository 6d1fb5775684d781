//! Every published figure of the two worked examples.

use std::path::Path;

use whycert_certs::{AxiomId, Evidence, Lists, Questions, Theory};
use whycert_kernel::{Checker, Extent, Options, Statement, Verified};
use whycert_prover::explain::{Method, Request, Stats, Wanted};
use whycert_prover::{self as prover, Budget, Explained, Proof};
use whycert_syntax as syntax;
use whycert_tests::owl;
use whycert_tests::subsets::{Subset, Table, chosen, subset};

const PROGRAM: &str = include_str!("../../../examples/academic.dl");
const ONTOLOGY: &str = include_str!("../../../examples/academic.ofn");

type Sets = &'static [&'static [u32]];

/// Each goal with its justifications, the nodes of its tree and its minimal repairs.
const GOALS: [(&str, Sets, usize, Sets); 5] = [
    ("SubClassOf(:Professor :Researcher)", &[&[1], &[4, 5]], 4, &[&[1, 4], &[1, 5]]),
    (
        "SubClassOf(:Dean :Researcher)",
        &[&[1, 8], &[5, 9], &[4, 5, 8]],
        13,
        &[&[1, 5], &[5, 8], &[8, 9], &[1, 4, 9]],
    ),
    ("SubClassOf(:TenuredStudent owl:Nothing)", &[&[6, 10, 11]], 4, &[&[6], &[10], &[11]]),
    (
        "SubClassOf(:TenuredStudentAdvisor owl:Nothing)",
        &[&[6, 10, 11, 12]],
        5,
        &[&[6], &[10], &[11], &[12]],
    ),
    ("SubClassOf(:Student :Professor)", &[], 0, &[&[]]),
];

fn verify(theory: &Theory, questions: &Questions, proof: Proof) -> Verified {
    let certificate = proof.into_certificate(theory.digest(), questions);
    let checker = Checker::new(theory, Options::default()).unwrap();
    checker.pose(questions).unwrap().check(certificate).unwrap()
}

fn statement(verified: &Verified) -> &Statement {
    &verified.outcomes()[0].as_ref().unwrap().statement
}

fn listed(verified: &Verified) -> (&Lists<AxiomId>, Extent) {
    match statement(verified) {
        Statement::Justifications(list) | Statement::Repairs(list) => (&list.sets, list.extent),
        other => panic!("{other:?} is no list"),
    }
}

fn program() -> syntax::datalog::Document {
    syntax::datalog::Document::parse(PROGRAM, syntax::datalog::Dialect::Classic, "academic")
        .unwrap()
}

fn ontology() -> syntax::owl::Document {
    let format = syntax::owl::Format::Functional;
    syntax::owl::Document::parse(ONTOLOGY, format, Path::new("academic")).unwrap()
}

#[test]
fn the_model_grows_in_the_published_waves() {
    let document = program();
    let proof = prover::datalog::model(document.program(), &Budget::default()).unwrap();
    let verified = verify(document.theory(), document.ask(&[]).unwrap().questions(), proof);
    assert_eq!(statement(&verified), &Statement::LeastModel);
    let Evidence::Datalog(evidence) = &verified.certificate().evidence else {
        panic!("not Datalog")
    };
    let relations =
        || document.program().relations.iter().zip(&evidence.model.as_ref().unwrap().relations);
    let added = |wave: u32| {
        let counts = relations()
            .map(|(it, facts)| (&*it.name, facts.waves.iter().filter(|it| **it == wave).count()));
        let mut counts: Vec<_> = counts.filter(|(_, count)| *count > 0).collect();
        counts.sort_unstable();
        counts
    };
    assert_eq!(
        added(1),
        [("citesTransitively", 2), ("colleague", 8), ("grandAdvisor", 3), ("researcher", 5)]
    );
    assert_eq!(added(2), [("citesTransitively", 1), ("person", 5)]);
    let given: usize = relations().map(|(it, _)| it.given.count as usize).sum();
    let size = |last| given + (1..=last).flat_map(added).map(|(_, count)| count).sum::<usize>();
    assert_eq!([0, 1, 2, 3].map(size), [23, 41, 47, 47]);
}

#[test]
fn the_facts_of_the_second_wave_have_proofs_of_two_rules() {
    let document = program();
    for goal in ["person(erin)", "citesTransitively(p3, p1)"] {
        let asked = document.ask(&[goal]).unwrap();
        let proof =
            prover::prove(document.theory(), asked.questions(), &Budget::default()).unwrap();
        let verified = verify(document.theory(), asked.questions(), proof);
        assert_eq!(statement(&verified), &Statement::Entailed(0));
        let Evidence::Datalog(evidence) = &verified.certificate().evidence else {
            panic!("not Datalog")
        };
        let rules =
            evidence.steps.iter().filter(|it| matches!(it, whycert_certs::datalog::Step::Rule(_)));
        assert_eq!(rules.count(), 2, "{goal}");
    }
}

#[test]
fn a_grand_advisor_has_one_justification() {
    let document = program();
    let asked = document.ask(&["grandAdvisor(alice, carol)"]).unwrap();
    let request = Request { wanted: Wanted::All, ..Request::default() };
    let found = prover::justify(
        document.theory(),
        asked.questions(),
        &[vec![0]],
        &request,
        &Budget::default(),
    );
    let verified = verify(document.theory(), asked.questions(), found.unwrap().proof);
    let (sets, extent) = listed(&verified);
    assert_eq!((sets.len(), extent), (1, Extent::All));
    let mut texts: Vec<String> = sets.items().iter().map(|it| document.axiom_text(*it)).collect();
    texts.sort();
    let rule = "grandAdvisor(X, Z) :- advises(X, Y), advises(Y, Z).";
    assert_eq!(texts, ["advises(alice, bob).", "advises(bob, carol).", rule]);
}

type Explain =
    fn(&Theory, &Questions, &[Vec<u32>], &Request, &Budget) -> Result<Explained, prover::Error>;

/// The verified sets by source numbers, and what finding them cost.
fn explain(how: Explain, goal: &str, method: Method, wanted: Wanted) -> (Vec<Vec<u32>>, Stats) {
    let document = ontology();
    let asked = document.ask(&[goal]).unwrap();
    let request = Request { method, wanted, order: document.source_order(), ..Request::default() };
    let found = how(document.theory(), asked.questions(), &[vec![0]], &request, &Budget::default())
        .unwrap();
    let verified = verify(document.theory(), asked.questions(), found.proof);
    let (sets, extent) = listed(&verified);
    assert!(wanted != Wanted::All || extent == Extent::All, "{goal}: {extent:?}");
    let numbered = |set: &[AxiomId]| {
        let mut numbers: Vec<u32> = set.iter().map(|it| document.axiom_number(*it)).collect();
        numbers.sort_unstable();
        numbers
    };
    (sets.iter().map(numbered).collect(), found.stats[0])
}

#[test]
fn both_methods_give_the_published_justifications_and_repairs() {
    for (goal, justifications, _, repairs) in GOALS {
        for method in [Method::Hst, Method::Trace] {
            assert_eq!(explain(prover::justify, goal, method, Wanted::All).0, justifications);
            assert_eq!(explain(prover::repair, goal, method, Wanted::All).0, repairs);
        }
    }
}

#[test]
fn expand_and_contract_stops_at_the_eighth_axiom() {
    assert_eq!(explain(prover::justify, GOALS[1].0, Method::Hst, Wanted::One).0, [[4, 5, 8]]);
}

#[test]
fn the_trees_have_the_published_nodes() {
    for (goal, _, nodes, _) in GOALS {
        assert_eq!(
            explain(prover::justify, goal, Method::Hst, Wanted::All).1.nodes,
            nodes,
            "{goal}"
        );
    }
}

#[test]
fn finding_one_and_then_all_costs_no_more_than_published() {
    let runs = GOALS[..4].iter().flat_map(|(goal, ..)| {
        [Wanted::One, Wanted::All]
            .map(|wanted| explain(prover::justify, goal, Method::Hst, wanted).1)
    });
    let (calls, saturations) =
        runs.fold((0, 0), |sum, it| (sum.0 + it.oracle_calls, sum.1 + it.saturations));
    assert!(calls <= 232 && saturations <= 90, "{calls} calls, {saturations} saturations");
}

#[test]
fn an_unsatisfiable_class_is_below_every_class() {
    let goal = "SubClassOf(:TenuredStudent :Paper)";
    assert_eq!(explain(prover::justify, goal, Method::Trace, Wanted::All).0, [[6, 10, 11]]);
}

/// Reads axioms with the reference's parser, which knows names of one letter only.
fn with_short_names(text: &str) -> Vec<owl::Axiom> {
    let classes = "TenuredStudentAdvisor TenuredStudent Student SeniorResearcher Researcher Professor Person Paper Dean";
    let names = classes
        .split(' ')
        .zip('A'..)
        .chain(["advises", "authored", "grandAdvisor"].into_iter().zip('r'..));
    let axioms =
        text.lines().filter(|it| it.starts_with("Sub")).flat_map(|it| it.split('#').next());
    let shorten =
        |text: String, (long, short)| text.replace(&format!(":{long}"), &format!(":{short}"));
    owl::parse_axioms(&names.fold(axioms.collect(), shorten)).unwrap()
}

#[test]
fn brute_force_over_all_subsets_gives_the_same_sets() {
    let axioms = with_short_names(ONTOLOGY);
    assert_eq!(1 << axioms.len(), 16_384);
    let bits = |sets: Sets| {
        let mut sets: Vec<Subset> = sets.iter().map(|numbers| subset(numbers) >> 1).collect();
        sets.sort_unstable();
        sets
    };
    for (goal, justifications, _, repairs) in GOALS {
        let goal = &with_short_names(goal)[0];
        let entails = |set| owl::entails(&chosen(&axioms, set), goal);
        let table = Table::new(axioms.len(), entails).unwrap();
        assert_eq!(
            (table.justifications(0), table.repairs(0)),
            (bits(justifications), bits(repairs))
        );
    }
}
