//! A missing value leaves a model undecided, unless a literal of its instance is false.

use whycert_certs::datalog::RuleId;
use whycert_kernel::Limit;

use crate::support::datalog::Program;
use crate::support::undecided;

const MISSING: Limit = Limit::MissingValue(RuleId(0));

fn with_body(body: &str, model: &str) -> Program {
    Program::new(&format!("p :- {body}. n 0. n 2. ok 2. m 1. m a."))
        .with_model(model)
        .with_strata("p")
}

#[test]
fn a_guard_works_wherever_it_stands() {
    for guard in
        ["NotEqual X 0", "Less 0 X", "ok X", "not n X", "Add X 1 Y, n Y", "Sum 1 0 / X / {n X}"]
    {
        for body in [format!("n X, {guard}, Divide 1 X Z"), format!("n X, Divide 1 X Z, {guard}")] {
            assert!(with_body(&format!("{body}, Less 5 Z"), "").check_model().is_ok(), "{body}");
        }
    }
}

#[test]
fn a_literal_that_needs_the_value_is_no_guard() {
    for rest in ["Less 5 Z", "= Z Y, Less 5 Y", "Add Z 1 Y, not n Y, Less 5 Y", "ok Z"] {
        let program = with_body(&format!("n X, Divide 1 X Z, {rest}"), "");
        assert_eq!(undecided(program.check_model()), MISSING, "{rest}");
    }
}

#[test]
fn an_atom_may_show_that_no_value_would_do() {
    assert!(with_body("n X, Divide 1 X Z, Less 5 Z, ok Z", "").check_model().is_ok());
}

#[test]
fn a_head_that_is_supported_already_hides_nothing() {
    for body in ["m X, Less 0 X", "m X, Add X 1 Y", "n X, Subtract X 2 Y, Divide 1 Y Z"] {
        assert_eq!(undecided(with_body(body, "p @1").check_model()), MISSING, "{body}");
    }
}

#[test]
fn an_aggregate_lacks_a_value_if_one_of_its_solutions_does() {
    let aggregates = [
        "Sum $X R / / {m $X}",
        "Min $X R / / {m $X}",
        "Max a R / / {m $X}",
        "Sum 1 R / / $X {m $X & Less 5 $X}",
    ];
    for aggregate in aggregates {
        assert_eq!(undecided(with_body(aggregate, "").check_model()), MISSING, "{aggregate}");
        assert!(with_body(&format!("{aggregate}, ok 0"), "").check_model().is_ok(), "{aggregate}");
    }
}

#[test]
fn a_negation_within_the_stratum_is_no_guard() {
    let program =
        Program::new("p :- not q, Divide 1 0 X. q :- not p.").with_model("q @1 2147483646");
    assert_eq!(undecided(program.check_model()), MISSING);
}

#[test]
fn a_guard_that_the_model_does_not_cover_is_none() {
    let mut program =
        Program::new("p :- n X, Divide 1 X Z, q X. q X :- ok X. n 0. ok 2.").with_model("");
    let (q, key) = (program.relation("q"), program.values("1"));
    program.model().demands[1] = program.demand(q, vec![0], vec![key]);
    assert_eq!(undecided(program.check_model()), MISSING);
}
