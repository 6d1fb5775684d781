//! What the prover decides, and how much evidence it spends. The kernel's opinion of that evidence
//! is tested across crates.

use std::path::Path;
use std::sync::atomic::Ordering;

use whycert_certs::el::{self, Step, Witness};
use whycert_certs::{AxiomId, Claim, Evidence, Questions};
use whycert_syntax::owl::{Document, Format};

use super::index::Index;
use super::unfolding::unfold;
use super::{Tracer, classify, prove};
use crate::{Budget, Error, Inferences, Proof};

/// Reads functional syntax in which a few long names are cut short.
fn expand(text: &str) -> String {
    [
        ("Sub(", "SubClassOf("),
        ("Some(", "ObjectSomeValuesFrom("),
        ("And(", "ObjectIntersectionOf("),
        ("Has(", "ObjectHasValue("),
        ("Loop(", "ObjectHasSelf("),
        ("Range(", "ObjectPropertyRange("),
        ("Chain(", "SubObjectPropertyOf(ObjectPropertyChain("),
    ]
    .iter()
    .fold(text.to_owned(), |text, (short, long)| text.replace(short, long))
}

fn read(axioms: &str) -> Document {
    let text = format!("Prefix(:=<http://example.org/>) Ontology({})", expand(axioms));
    Document::parse(&text, Format::Functional, Path::new("test.ofn")).unwrap()
}

fn ask(document: &Document, goals: &[&str]) -> el::Questions {
    let goals: Vec<String> = goals.iter().map(|goal| expand(goal)).collect();
    let asked = document.ask(&goals.iter().map(String::as_str).collect::<Vec<_>>()).unwrap();
    let Questions::El(questions) = asked.questions() else { panic!("an OWL goal") };
    questions.clone()
}

fn evidence(proof: &Proof) -> &el::Evidence {
    let Evidence::El(evidence) = &proof.evidence else { panic!("evidence about an ontology") };
    evidence
}

fn witnesses(proof: &Proof) -> &[Witness] {
    let [Claim::Classification { witnesses }] = &proof.claims[..] else { panic!("one claim") };
    witnesses
}

fn proof_of(axioms: &str, goals: &[&str]) -> Proof {
    let document = read(axioms);
    prove(document.ontology(), &ask(&document, goals), &Budget::default()).unwrap()
}

/// For each goal that gets a claim, whether it is entailed.
fn answers(axioms: &str, goals: &[&str]) -> Vec<bool> {
    let claims = proof_of(axioms, goals).claims;
    claims.iter().map(|claim| matches!(claim, Claim::Entailed { .. })).collect()
}

fn follows(graph: &Inferences, is_present: impl Fn(AxiomId) -> bool) -> bool {
    let mut known = vec![false; graph.facts as usize];
    for _ in 0..graph.facts {
        for (step, premises) in graph.steps.iter().zip(graph.premises.iter()) {
            known[step.conclusion as usize] |= step.axiom.is_none_or(&is_present)
                && premises.iter().all(|&premise| known[premise as usize]);
        }
    }
    known[Inferences::GOAL as usize]
}

/// The minimal sets of axioms that entail one of the goals by the trace, in source numbers.
fn justifications(axioms: &str, goals: &[&str]) -> Vec<Vec<u32>> {
    let document = read(axioms);
    let (ontology, questions) = (document.ontology(), ask(&document, goals));
    let tracer = Tracer::new(ontology, &questions, &Budget::default()).unwrap();
    let graph = tracer.inferences(&Vec::from_iter(0..goals.len() as u32));
    let count = ontology.axioms.len() as u32;
    let mut minimal: Vec<u32> = Vec::new();
    for set in 0..1 << count {
        let is_new = minimal.iter().all(|smaller| smaller & !set != 0);
        if is_new && follows(&graph, |axiom| set >> (document.axiom_number(axiom) - 1) & 1 == 1) {
            minimal.push(set);
        }
    }
    minimal.iter().map(|set| (1..=count).filter(|it| set >> (it - 1) & 1 == 1).collect()).collect()
}

#[test]
fn a_chained_range_reaches_the_middle_of_the_path_and_no_other_path() {
    let axioms = "Sub(:A Some(:r :M)) Sub(:M Some(:s :C)) Chain(:r :s) :t) Range(:t :D)
        Sub(Some(:s :D) :E) Sub(Some(:r :E) :B)";
    assert_eq!(answers(axioms, &["Sub(:A :B)", "Sub(:M :E)", "Sub(:C :D)"]), [true, false, false]);
}

#[test]
fn a_range_that_recurs_round_a_cycle_is_decided() {
    let axioms = "Sub(:A Some(:t :Y)) Sub(:Y Some(:s :Y)) Chain(:t :s) :t) Range(:t :D)
        Sub(Some(:s Some(:s :D)) :E) Sub(Some(:t :E) :B)";
    assert_eq!(answers(axioms, &["Sub(:A :B)", "Sub(:A :D)", "Sub(:Y :E)"]), [true, false, false]);
}

#[test]
fn a_path_without_the_range_is_kept_apart_from_an_endless_one_with_it() {
    let axioms = "Chain(:r :s) :r) Range(:r Some(:s :C)) Sub(:C Some(:s Some(:r Some(:s :A))))";
    assert_eq!(answers(axioms, &["Sub(:C Some(:s Some(:s :C)))"]), [false]);
}

#[test]
fn what_an_individual_is_depends_on_the_class_supposed() {
    let axioms = "Sub(:A And(Has(:r :a) :C)) Sub(:C Has(:s :a)) Range(:r :D) Sub(Some(:s :D) :B)";
    let goals = ["Sub(:A :B)", "Sub(:C :B)", "ClassAssertion(:D :a)"];
    assert_eq!(answers(axioms, &goals), [true, false, false]);
}

#[test]
fn classes_that_do_not_disturb_each_other_share_a_model() {
    let class = |n| format!("Sub(:A{n} And(Has(:r :a{n}) Has(:s :a{n}))) Sub(:C{n} Has(:r :a{n}))");
    let classes: String = (0..40).map(class).collect();
    let document = read(&format!("Range(:r :D) Sub(Some(:s :D) :B) {classes}"));
    let proof = classify(document.ontology(), &Budget::default()).unwrap();
    let suppositions = evidence(&proof).steps.iter().filter(|it| matches!(it, Step::Suppose(_)));
    assert_eq!(suppositions.count(), 40);
    assert!(evidence(&proof).models.len() <= 3);
    assert!(!witnesses(&proof).contains(&Witness::Open));
}

#[test]
fn an_inconsistent_ontology_entails_everything() {
    let axioms = "ClassAssertion(:A :a) Sub(:A Some(:r owl:Nothing)) Sub(:B :C)";
    assert_eq!(answers(axioms, &["Sub(:C :B)"]), [true]);
    let proof = classify(read(axioms).ontology(), &Budget::default()).unwrap();
    assert_eq!(witnesses(&proof), [Witness::Unsatisfiable; 5]);
}

#[test]
fn a_cycle_is_not_a_loop() {
    assert_eq!(answers("Sub(:A Some(:r :A)) Sub(Loop(:r) :B)", &["Sub(:A :B)"]), [false]);
}

#[test]
fn a_proof_cites_only_the_ranges_that_it_needs() {
    let axioms =
        "Sub(:A Some(:r :C)) Range(:r :D) Range(:r :E) Sub(Some(:r :C) :B) Sub(Some(:r :E) :F)";
    let ranges = |goal| {
        let proof = proof_of(axioms, &[goal]);
        evidence(&proof).steps.iter().filter(|step| matches!(step, Step::Range(..))).count()
    };
    assert_eq!([ranges("Sub(:A :B)"), ranges("Sub(:A :F)")], [0, 1]);
}

#[test]
fn a_counter_model_holds_only_what_the_goal_reaches() {
    let proof = proof_of("Sub(:A Some(:r :C)) Sub(:B Some(:r :D))", &["Sub(:A :B)", "Sub(:C :B)"]);
    let sizes: Vec<u32> = evidence(&proof).models.iter().map(|model| model.objects).collect();
    assert_eq!(sizes, [2]);
}

#[test]
fn a_long_path_needs_no_deep_stack() {
    let path: String = (0..10_000).map(|n| format!("Sub(:A{n} Some(:r :A{}))", n + 1)).collect();
    let axioms = format!("{path} Sub(:A10000 :B) Sub(Some(:r :B) :B)");
    assert_eq!(answers(&axioms, &["Sub(:A0 :B)", "Sub(:A0 :A1)"]), [true, false]);
}

#[test]
fn a_long_path_is_traced_with_few_composed_links() {
    let path: String = (0..3_000).map(|n| format!("Sub(:A{n} Some(:r :A{}))", n + 1)).collect();
    let budget = Budget { max_facts: 500_000, ..Budget::default() };
    for chains in [
        "Chain(:r :r) :r) SubObjectPropertyOf(:r :t)",
        "Chain(:r :t) :t) SubObjectPropertyOf(:r :t)",
        "Chain(:r :r) :r) Chain(:r :r) :t)",
    ] {
        let document = read(&format!("{path} {chains}"));
        let questions = ask(&document, &["Sub(:A0 Some(:t :A3000))"]);
        let graph = Tracer::new(document.ontology(), &questions, &budget).unwrap().inferences(&[0]);
        let mut axioms = Vec::from_iter(graph.steps.iter().filter_map(|it| it.axiom));
        axioms.sort_unstable();
        axioms.dedup();
        assert_eq!(axioms.len(), 3_002, "{chains}");
    }
}

#[test]
fn each_subset_entails_the_same_with_its_chains_unfolded() {
    let (mut random, mut entailed, budget) = (fastrand::Rng::with_seed(1), 0, Budget::default());
    while entailed < 40 {
        let mut role = || [":r", ":s", ":t", ":u"][random.usize(..4)];
        let [a, b, c, d, e, f, g, h, i, j] = std::array::from_fn(|_| role());
        let path: String =
            (0..3).map(|n| format!("Sub(:A{n} Some({} :A{}))", role(), n + 1)).collect();
        let document = read(&format!(
            "Chain({a} {b}) {c}) Chain({d} {e}) {e}) Chain({f} {f}) {f}) \
             SubObjectPropertyOf({g} {h}) Range({i} :B) Declaration(ObjectProperty({j})) {path}"
        ));
        let filler = if random.usize(..4) == 0 { "And(:A3 :B)" } else { ":A3" };
        let questions = ask(&document, &[&format!("Sub(:A0 Some({j} {filler}))")]);
        let ontology = document.ontology();
        let index = Index::new(ontology, &questions.core, &questions.goals, true);
        let [core, asked] = unfold(ontology, &questions, &index);
        let unfolded = el::Ontology { core, ..ontology.clone() };
        let asked = el::Questions { core: asked, ..questions.clone() };
        let [plain, unfolded] = [(ontology, &questions), (&unfolded, &asked)]
            .map(|it| Tracer::new(it.0, it.1, &budget).unwrap().inferences(&[0]));
        entailed += usize::from(follows(&plain, |_| true));
        for absent in 0..32 {
            let is_present = |axiom| absent >> (document.axiom_number(axiom) - 1) & 1 == 0;
            assert_eq!(follows(&plain, is_present), follows(&unfolded, is_present));
        }
    }
}

#[test]
fn the_budget_ends_a_run() {
    let document = read("Sub(:A Some(:r :B)) Sub(:B :C)");
    let budget = Budget { max_facts: 3, ..Budget::default() };
    assert_eq!(classify(document.ontology(), &budget).err(), Some(Error::TooManyFacts(3)));
    budget.stop.store(true, Ordering::Relaxed);
    assert_eq!(classify(document.ontology(), &budget).err(), Some(Error::Stopped));
}

#[test]
fn a_trace_has_a_way_through_each_range() {
    let axioms = "Sub(:A Some(:r Some(:s :C))) Chain(:r :s) :t) Range(:t :D) Range(:s :D) Sub(Some(:t :D) :B)";
    assert_eq!(justifications(axioms, &["Sub(:A :B)"]), [[1, 2, 3, 5], [1, 2, 4, 5]]);
}

#[test]
fn a_trace_has_the_ways_through_an_empty_class_and_an_empty_world() {
    let axioms = "Sub(:A :B) Sub(:A :C) Sub(:C owl:Nothing) ClassAssertion(:C :a)";
    assert_eq!(justifications(axioms, &["Sub(:A :B)"]), [vec![1], vec![2, 3], vec![3, 4]]);
}

#[test]
fn a_trace_keeps_each_supposition_to_its_own_goal() {
    let axioms =
        "Sub(:A Has(:r :a)) Range(:r :D) Sub(:C Has(:s :a)) Sub(Some(:s :D) :B) Sub(:A :C)";
    assert_eq!(justifications(axioms, &["Sub(:A :B)", "Sub(:C :B)"]), [[1, 2, 3, 4, 5]]);
}

#[test]
fn a_class_below_an_empty_one_costs_few_facts() {
    let chain: String = (0..1000).map(|n| format!("Sub(:A{} :A{n})", n + 1)).collect();
    let document = read(&format!("{chain} Sub(:A0 owl:Nothing)"));
    let budget = Budget { max_facts: 10_000, ..Budget::default() };
    let proof = classify(document.ontology(), &budget).unwrap();
    assert_eq!(witnesses(&proof)[1..], [Witness::Unsatisfiable; 1001]);
}

#[test]
fn conjunctions_of_two_common_concepts_are_composed_in_any_order() {
    let pairs = (0..40).flat_map(|a| (0..40).map(move |b| (a, b)));
    let grid: String = pairs.map(|(a, b)| format!("Sub(And(:A{a} :B{b}) :D{a}_{b})")).collect();
    // `X` gets its second conjunct from a successor, and so in a later activation.
    let many: String = (0..20).map(|n| format!("Sub(:Y :A{n})")).collect();
    let axioms = format!(
        "{grid} {many} Sub(:X And(:A1 Some(:r :C))) Sub(Some(:r :E) :B2) Sub(:C :E) Sub(:Y :X)"
    );
    let goals = ["Sub(:X :D1_2)", "Sub(:X :D2_2)", "Sub(:Y :D19_2)", "Sub(:Y :D20_2)"];
    assert_eq!(answers(&axioms, &goals), [true, false, true, false]);
}

#[test]
fn one_filler_under_many_roles_is_composed_for_the_right_ones() {
    let domains: String = (0..40).map(|n| format!("Sub(Some(:r{n} :C) :D{n})")).collect();
    let axioms = format!("{domains} SubObjectPropertyOf(:r30 :r7) Sub(:X Some(:r30 :C))");
    let goals = ["Sub(:X :D30)", "Sub(:X :D7)", "Sub(:X :D8)"];
    assert_eq!(answers(&axioms, &goals), [true, true, false]);
}
