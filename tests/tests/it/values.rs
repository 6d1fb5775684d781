//! Records, unsigned numbers, floats and Nemo's literals: slices of the campaigns, and what they meet.

use std::collections::BTreeSet;

use fastrand::Rng;
use whycert_prover::{Budget, Error};
use whycert_tests::Family::{self, *};
use whycert_tests::datalog::{self, Dialect, Program, Value, function_rules};
use whycert_tests::forgery::{Target, attack_on};
use whycert_tests::{Case, Subject, Tally};

use crate::scaled;

/// The programs of the first cases, on all of which whycert agrees and decides everything.
fn agreed(family: Family, usual: u64) -> Vec<Program> {
    let mut tally = Tally::default();
    let program = |seed| {
        let case = family.case(seed);
        let outcome = case.test(&|case| family.agrees(case));
        tally.count(outcome.unwrap_or_else(|it| panic!("seed {seed}: {it}")));
        let Case::Datalog(case) = case else { unreachable!("the family is of programs") };
        case.program
    };
    let programs = (0..scaled(usual)).map(program).collect();
    assert!(tally.is_decided_but_for(1), "too many are unknown to the reference:\n{tally}");
    programs
}

/// What the rules that fire do, and what the facts that they derive hold.
fn met(program: &Program) -> BTreeSet<String> {
    let mut met = BTreeSet::from_iter(
        program.operations().iter().map(|(name, sort)| format!("{name} {sort}")),
    );
    for ((_, row), depth) in program.model().depths.into_iter().filter(|it| it.1 > 0) {
        for value in row.iter().flat_map(Value::parts) {
            let records = value.parts().into_iter().filter(|it| matches!(it, Value::Record(..)));
            met.insert(value.sort().into());
            met.extend((records.count() > 1).then(|| "nested".into()));
            met.extend((depth > 2 && value.sort() == "record").then(|| "deep recursion".into()));
            met.extend(value.float().map(|it| format!("{it:?}")));
        }
    }
    met
}

#[test]
fn answers_about_values_are_those_of_the_reference() {
    let programs = agreed(Values, 80);
    let souffle = "unsigned, -0.0, nil, record, branch, nested, deep recursion, pack record, \
        pack branch, unpack record, unpack branch";
    for (dialect, bits, wanted) in [
        (Dialect::Souffle, 32, format!("{souffle}, single")),
        (Dialect::Souffle, 64, format!("{souffle}, double")),
        (Dialect::Nemo, 64, "single, double, boolean, string, tagged, typed".into()),
    ] {
        let own = programs.iter().filter(|it| it.dialect == dialect && it.word().bits == bits);
        let met = BTreeSet::from_iter(own.flat_map(met));
        let lacking = Vec::from_iter(wanted.split(", ").filter(|it| !met.contains(*it)));
        assert!(lacking.is_empty(), "no {lacking:?} in {dialect:?} with {bits} bits: {met:?}");
    }
}

#[test]
fn explanations_with_values_are_those_of_brute_force() {
    let met = BTreeSet::from_iter(agreed(ValuesToExplain, 6).iter().flat_map(met));
    assert!(met.contains("record") || met.contains("branch"), "{met:?}");
}

#[test]
fn each_function_and_fold_has_the_values_of_the_reference() {
    let programs = agreed(Functions, function_rules().len() as u64);
    for program in &programs {
        let has_result = program.model().depths.keys().any(|it| it.0 == 1);
        assert!(has_result, "no result in {}", program.dialect.program(program));
    }
    let met = BTreeSet::from_iter(programs.iter().flat_map(met));
    for wanted in
        ["NaN", "inf", "-0.0", "mean single", "sum double", "range unsigned", "range single"]
    {
        assert!(met.contains(wanted), "no {wanted} in {met:?}");
    }
}

#[test]
fn what_has_no_value_for_the_reference_has_none_for_whycert() {
    let (rules, mut refused) = (function_rules(), 0);
    for (seed, rule) in (0..scaled(rules.len() as u64)).zip(rules.iter().cycle()) {
        let (_, Some(program)) = rule.clone().with_arguments(&mut Rng::with_seed(seed)) else {
            continue;
        };
        let case = Case::Datalog(datalog::Case { program, goals: Vec::new() });
        let subject = Subject::new(&case).unwrap();
        let whycert_certs::Theory::Datalog(program) = subject.theory() else { unreachable!() };
        let result = whycert_prover::datalog::model(program, &Budget::default()).map(drop);
        assert!(matches!(result, Err(Error::Evaluation { .. })), "seed {seed}: {result:?}{case:?}");
        refused += 1;
    }
    assert!(refused > rules.len() / 5, "{refused}");
}

#[test]
fn no_altered_value_is_accepted_for_a_false_claim() {
    let mut tally = Tally::default();
    for seed in 0..scaled(12) {
        attack_on(Target::Values, seed, &mut tally)
            .unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
    }
    let ways = [
        "'s second form",
        " nearby",
        " of another kind",
        " of the other sign",
        " past the word",
        " that is NaN",
        " with other fields",
        " within itself",
    ];
    let causes =
        ["RepeatedConstant", "NoSuchItem", "ConditionFails", "MissingFact", "UnsupportedFact"];
    let ways = ways.map(|it| format!("made by: a value{it}"));
    for label in ways.into_iter().chain(causes.map(|it| format!("rejected: {it}"))) {
        assert!(tally.total(&label) > 0, "no {label} in\n{tally}");
    }
    assert!(tally.is_decided_but_for(1), "{tally}");
    assert!(tally.total("accepted, true") > 10 * tally.total("accepted, unknown"), "{tally}");
}
