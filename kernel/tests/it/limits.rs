//! A limit that is hit gives "undecided", never "verified".

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use whycert_certs::datalog::{self, MAX_STRING, RelationId, RuleId, Value};
use whycert_certs::el::{ConceptId, Step};
use whycert_certs::{AxiomId, Claim, Coverage, Explanation, StepId};
use whycert_kernel::{Failure, Limit, Options};

use crate::support::datalog::{Program, rows};
use crate::support::el::Ontology;
use crate::support::{list, undecided};

/// An empty model is right for this, but only a long computation shows it.
fn costly() -> Program {
    let facts: String = (0..100).map(|n| format!("n {n}.")).collect();
    let text = "x".repeat(500_000);
    // The negation uses each variable, so that no partial solution repeats another.
    let rule = format!("p :- n A, n B, n C, n D, n E, Contains 'y '{text}, not r A B C D E.");
    Program::new(&(rule + &facts)).with_model("")
}

#[test]
fn a_small_certificate_cannot_cost_hours() {
    assert_eq!(undecided(costly().check_model()), Limit::Work);
}

/// One rule that costs 60,000 units, demanded so many times.
fn repeated(demands: usize) -> Program {
    let text = "x".repeat(60_000);
    let mut program = Program::new(&format!("p :- Contains 'y '{text}. a.")).with_model("");
    program.model().demands = vec![program.demand(RelationId(0), vec![], vec![vec![]]); demands];
    program
}

#[test]
fn small_jobs_add_up() {
    assert!(repeated(100).check_model().is_ok());
    let failure = repeated(18_000).check_model().unwrap_err();
    assert_eq!(failure, Failure::Undecided(Limit::Work));
    assert_eq!(failure.to_string(), "Undecided(Work)");
}

#[test]
fn more_effort_or_more_evidence_allows_more_work() {
    let mut program = repeated(18_000);
    let options = Options { effort: 2, ..Options::default() };
    assert!(program.case(vec![Claim::LeastModel]).check_with(options).is_ok());
    program.evidence.steps = vec![datalog::Step::Given(AxiomId(1)); 30_000];
    assert!(program.check_model().is_ok());
}

#[test]
fn what_grows_as_a_square_is_counted_before_it_is_built() {
    let mut demanding = Program::new("p :- p.").with_model("");
    demanding.model().demands = vec![demanding.demand(RelationId(0), vec![], vec![vec![]]); 20_000];
    assert_eq!(undecided(demanding.check_model()), Limit::Work);

    let mut groups = Program::new(&format!("p :- Matches '{} 'b. a.", "(a)".repeat(3000)));
    // These buy enough work, but no memory.
    groups.evidence.steps = vec![datalog::Step::Given(AxiomId(1)); 2_000_000];
    assert_eq!(undecided(groups.with_model("").check_model()), Limit::Work);

    let mut ontology = Ontology::new("").asking("top < bot").with_model("A");
    ontology.goals = vec![ontology.goals[0].clone(); 30_000];
    ontology.evidence.models = vec![ontology.evidence.models[0].clone(); 30_000];
    assert_eq!(undecided(ontology.check(Claim::NotEntailed { goal: 0, model: 0 })), Limit::Work);
}

#[test]
fn indexes_are_counted_before_they_are_built() {
    let atom = |bound: u32| (0..13).map(move |it| if bound >> it & 1 == 1 { " 0" } else { " _" });
    let body: String =
        (1..4000).flat_map(|it| [", not r"].into_iter().chain(atom(2 * it))).collect();
    let mut program = Program::new(&format!("p :- never{body}.")).with_model("");
    let r = program.relation("r").index();
    program.program.relations[r].given =
        rows((0..20_000).map(|it| vec![Value(2 * it); 13]).collect());
    assert_eq!(undecided(program.check_model()), Limit::Work);
}

#[test]
fn a_string_that_is_computed_again_is_stored_once() {
    let text = "x".repeat(500_000);
    let mut program = Program::new(&format!("p :- Concat '{text} '{text} $X."));
    program.evidence.steps = vec![datalog::Step::Rule(RuleId(0)); 700];
    assert!(program.asking("p").check(Claim::Entailed { goal: 0, steps: vec![StepId(0)] }).is_ok());
}

#[test]
fn padding_buys_no_memory() {
    let members: String = (0..2000).map(|_| "A < A,").collect();
    let mut ontology = Ontology::new("").asking(&members);
    ontology.evidence.steps = vec![Step::Reflexivity(ConceptId(0)); 100_000];
    let repeated = Explanation { goals: vec![0; 10_000], ..list(&[&[]], Coverage::Some) };
    assert_eq!(undecided(ontology.check(Claim::Justifications(repeated))), Limit::Work);
}

#[test]
fn the_caller_can_stop_a_check() {
    let options = Options { stop: Arc::new(AtomicBool::new(true)), ..Options::default() };
    assert_eq!(
        undecided(costly().case(vec![Claim::LeastModel]).check_with(options)),
        Limit::Stopped
    );
}

#[test]
fn a_computed_string_has_a_limit() {
    let concat = |tail: &str| {
        let text = "x".repeat(MAX_STRING - 1);
        Program::new(&format!("p :- Concat '{text} '{tail} X.")).with_model("p @1").check_model()
    };
    assert!(concat("y").is_ok());
    assert_eq!(undecided(concat("yz")), Limit::MissingValue(RuleId(0)));
}

#[test]
fn a_pattern_that_is_faulty_or_too_much_for_the_matcher_has_no_value() {
    let nested = |depth| format!("{}b{}", "(".repeat(depth), ")".repeat(depth));
    let refute = |pattern: &str| {
        Program::new(&format!("p :- Matches '{pattern} 'b.")).with_model("").check_model()
    };
    for pattern in ["b|a{900000}", "(?x)b#c", &nested(50), &nested(51), "(b"] {
        assert_eq!(undecided(refute(pattern)), Limit::MissingValue(RuleId(0)), "{pattern}");
    }
}

#[test]
fn axioms_must_have_ids_of_32_bits() {
    let mut program = Program::new("p.").with_model("");
    program.program.clauses = u32::MAX;
    assert_eq!(undecided(program.check_model()), Limit::Size);
}
