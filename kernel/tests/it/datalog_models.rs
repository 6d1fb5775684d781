//! Models of programs: closed, supported, in least waves, and covering what they claim to.

use whycert_certs::Claim;
use whycert_certs::datalog::{Constant, FALSE, Model, RelationId, Rewrite, RuleId, TRUE, Value};
use whycert_kernel::Cause::*;
use whycert_kernel::{Culprit, Options, Statement};

use crate::support::datalog::{Program, rows};
use crate::support::{Verdict, rejected, verified};

const PATHS: &str = "p X Y :- e X Y. p X Z :- p X Y, e Y Z. e 1 2. e 2 3. e 3 4. p 9 9.";
const LEAST: &str = "p 9 9 @0, p 1 2 @1, p 2 3 @1, p 3 4 @1, p 1 3 @2, p 2 4 @2, p 1 4 @3";
const NOT_ENTAILED: Claim = Claim::NotEntailed { goal: 0, model: 0 };

fn paths() -> Program {
    Program::new(PATHS).with_model(LEAST)
}

fn replacing(right: &str, wrong: &str) -> Verdict {
    Program::new(PATHS).with_model(&LEAST.replace(right, wrong)).check_model()
}

fn fact(text: &str) -> Option<Culprit> {
    let (relation, row) = paths().fact(text);
    Some(Culprit::Fact(relation, row))
}

#[test]
fn the_least_model_is_accepted() {
    assert_eq!(verified(paths().check_model()), Statement::LeastModel);
}

#[test]
fn no_fact_is_missing() {
    assert_eq!(rejected(replacing(", p 1 4 @3", ""), MissingFact), fact("p 1 4"));
    assert_eq!(rejected(replacing("p 9 9 @0,", ""), MissingFact), fact("p 9 9"));
    rejected(replacing("p 9 9 @0", "p 9 9 @0 0"), MissingFact);
}

#[test]
fn no_fact_is_invented() {
    assert_eq!(
        rejected(replacing("p 9 9 @0", "p 9 9 @0, p 4 9 @1"), UnsupportedFact),
        fact("p 4 9")
    );
    rejected(replacing("p 9 9 @0", "p 9 9 @0, p 4 9 @0"), UnsupportedFact);
    rejected(Program::new("p :- p.").with_model("p @1").check_model(), UnsupportedFact);
    rejected(
        Program::new("p :- q. q :- p.").with_model("p @1, q @2").check_model(),
        UnsupportedFact,
    );
}

#[test]
fn waves_are_least_depths() {
    assert_eq!(rejected(replacing("p 1 4 @3", "p 1 4 @4"), LateWave), fact("p 1 4"));
    rejected(replacing("p 9 9 @0", "p 9 9 @1"), LateWave);
    rejected(replacing("p 1 4 @3", "p 1 4 @2"), UnsupportedFact);
    let shortcut = Program::new("p :- a. q :- p. q :- a. a.");
    assert!(shortcut.clone().with_model("p @1, q @1").check_model().is_ok());
    rejected(shortcut.with_model("p @1, q @2").check_model(), LateWave);
}

#[test]
fn literals_that_do_not_change_the_head_are_searched_for_the_earliest_wave() {
    // The first instance of the last rule is late, and the second early.
    let program = Program::new("b 1 :- b 2. b 2 :- b 3. p X :- a X, b Y, NotEqual Y 3. a 1. b 3.");
    let check =
        |p: &str| program.clone().with_model(&format!("b 3 @0, b 2 @1, b 1 @2, {p}")).check_model();
    assert!(check("p 1 @2").is_ok());
    rejected(check("p 1 @3"), LateWave);
    rejected(check("p 1 @1"), UnsupportedFact);
}

#[test]
fn one_instance_is_enough_for_a_head_that_no_other_can_affect() {
    let facts: String = (0..100).map(|n| format!("n {n}.")).collect();
    let rules = "p A :- n A, n B, n C, n D, n E, n F. p A :- p A, n B, n C, n D, n E, n F.";
    let model: String = (0..100).map(|n| format!("p {n} @1,")).collect();
    assert!(Program::new(&format!("{rules} {facts}")).with_model(&model).check_model().is_ok());
}

#[test]
fn the_loops_that_end_early_are_the_innermost() {
    // After an instance with `b 1` the loop over `d` is idle, and those outside it are not.
    let rules = "b 1 :- c. d 1 :- b 1. p X Y :- a X, a Y, b Z, d W, NotEqual Z 2.";
    let program = Program::new(&format!("{rules} a 1. a 2. b 2. b 3. c. d 2. d 3."));
    let model =
        "b 2 @0, b 3 @0, b 1 @1, d 2 @0, d 3 @0, d 1 @2, p 1 1 @1, p 1 2 @1, p 2 1 @1, p 2 2 @1";
    let check = |model: &str| program.clone().with_model(model).check_model();
    assert!(check(model).is_ok());
    rejected(check(&model.replace(", p 2 2 @1", "")), MissingFact);
    rejected(check(&model.replace("p 2 1 @1", "p 2 1 @2")), LateWave);
}

#[test]
fn what_is_skipped_does_not_depend_on_the_size_of_a_relation() {
    let mut program = demanding("q X :- r X. p :- n X, q X. q 0.", "q 0 @0, p @1", "0");
    let whole = program.demand(program.relation("p"), vec![], vec![vec![]]);
    program.model().demands.push(whole);
    let n = program.relation("n").index();
    program.program.relations[n].given = rows((0..17_000).map(|it| vec![Value(2 * it)]).collect());
    assert!(program.asking("p").check(Claim::Answers { goal: 0 }).is_ok());
}

#[test]
fn a_negation_takes_the_truest_of_its_matches() {
    let program = Program::new("q 1 :- not q 1. q 2 :- a. p :- not q _. a.");
    let check = |p| {
        program
            .clone()
            .with_model(&format!("q 1 @1 0, q 2 @1,{p}"))
            .with_strata("q p")
            .check_model()
    };
    assert!(check("").is_ok());
    rejected(check("p @1 0"), UnsupportedFact);
}

#[test]
fn constants_and_repeated_variables_are_matched() {
    let program = Program::new(
        "loop X :- e X X. from X :- e 1 X. to X a :- e X 2, e X 1. e 1 1. e 1 2. e 3 2.",
    );
    assert!(program.with_model("loop 1 @1, from 1 @1, from 2 @1, to 1 a @1").check_model().is_ok());
}

#[test]
fn a_large_join_is_checked_whole_by_any_number_of_threads() {
    let facts: String = (0..130).map(|n| format!("n {n}.")).collect();
    let program = Program::new(&format!("p X Y :- n X, n Y. q Y X :- p X Y, n X. {facts}"));
    let pairs =
        || (0..130).flat_map(|x| (0..130).map(move |y| format!("p {x} {y} @1, q {x} {y} @2,")));
    let model: String = pairs().collect();
    let options = Options { threads: 3, ..Options::default() };
    let check = |model: &str| {
        program.clone().with_model(model).case(vec![Claim::LeastModel]).check_with(options.clone())
    };
    assert!(check(&model).is_ok());
    for missing in [" q 0 0 @2,", " q 77 64 @2,", " q 129 129 @2,"] {
        rejected(check(&model.replace(missing, "")), MissingFact);
    }
}

#[test]
fn the_tables_of_a_model_fit_together() {
    let altered = |alter: fn(&mut Model)| {
        let mut program = paths();
        alter(program.model());
        program.check_model()
    };
    rejected(altered(|model| _ = model.relations.pop()), WrongLength);
    rejected(altered(|model| _ = model.relations[0].waves.pop()), WrongLength);
    rejected(altered(|model| _ = model.relations[0].rows.cells.pop()), WrongLength);
    rejected(altered(|model| model.relations[0].truths = vec![TRUE]), WrongLength);
    rejected(altered(|model| model.relations[1] = model.relations[0].clone()), WrongLength);
    rejected(altered(|model| model.relations[0].rows.cells.swap(1, 3)), NotAscending);
    rejected(altered(|model| model.relations[0].rows.cells.copy_within(1..2, 3)), NotAscending);
    rejected(altered(|model| model.relations[0].rows.cells[13] = Value(1)), NoSuchItem);
    rejected(altered(|model| model.demands[0].relation = RelationId(2)), NoSuchItem);
    rejected(altered(|model| model.demands[0].columns = vec![2]), NoSuchItem);
    rejected(altered(|model| model.demands[0].columns = vec![1, 0]), NotAscending);
    rejected(altered(|model| model.demands[0].columns = vec![0]), WrongLength);
    rejected(altered(|model| model.demands[0].keys.count = 2), NotAscending);
    rejected(altered(|model| model.demands[0].plans = [[0]].into_iter().collect()), WrongLength);
    rejected(altered(|model| model.relations[1].stratum = 1), BadStrata);
}

#[test]
fn a_plan_runs_each_literal_once_with_its_inputs_bound() {
    let planned = |order: &[u32]| {
        let mut program = Program::new(
            "p X :- a X, Less X 2, not b X, Add X 1 Y, = Y Z, Sum 1 N / X / { a X }. a 1.",
        )
        .with_model("p 1 @1")
        .with_strata("p");
        program.model().demands[0].plans = [order.to_vec()].into_iter().collect();
        program.check_model()
    };
    assert!(planned(&[0, 5, 3, 2, 4, 1]).is_ok());
    let wrong: [&[u32]; 8] = [
        &[0, 1, 2, 3, 4],
        &[0, 1, 2, 3, 4, 4],
        &[0, 1, 2, 3, 4, 6],
        &[1, 0, 2, 3, 4, 5],
        &[2, 0, 1, 3, 4, 5],
        &[3, 0, 1, 2, 4, 5],
        &[0, 1, 2, 4, 3, 5],
        &[5, 0, 1, 2, 3, 4],
    ];
    for order in wrong {
        assert_eq!(rejected(planned(order), BadPlan), Some(Culprit::Rule(RuleId(0))), "{order:?}");
    }
}

#[test]
fn a_constant_has_one_value() {
    let names = ["a", "b"].map(|it| Constant::Name(it.into()));
    let nans = [Constant::Float(0x7fc0_0001), Constant::Double(u64::MAX)];
    for constant in [[Constant::Number(1), Constant::Large(1 << 40)], names, nans].concat() {
        let mut program = Program::new("p a.");
        program.evidence.constants = vec![Constant::Name("b".into()), constant];
        rejected(program.check_model(), RepeatedConstant);
    }
}

/// Checks a model of `p`, whose values are `constants` that follow the program's one name.
fn with_records(rules: &str, constants: &[&[Value]], listed: &[usize]) -> Verdict {
    let mut program = Program::new(&format!("{rules} e 1 a.")).with_model("p 0 @1");
    program.evidence.constants = constants.iter().map(|&it| Constant::Record(it.into())).collect();
    let facts = &mut program.model().relations[0];
    facts.rows = rows(listed.iter().map(|&it| vec![Value::constant(it).unwrap()]).collect());
    facts.waves = vec![1; listed.len()];
    program.check_model()
}

#[test]
fn a_record_is_its_fields_and_comes_after_them() {
    let [one, a, first, second] = [Value(2), Value(1), Value(3), Value(5)];
    let check = |constants: &[&[Value]], listed: &[usize]| {
        with_records("p R :- e X Y, Record X Y R.", constants, listed)
    };
    verified(check(&[&[one, a]], &[1]));
    rejected(check(&[], &[]), MissingFact);
    rejected(check(&[&[a, one]], &[1]), MissingFact);
    rejected(check(&[&[one, a, a]], &[1]), MissingFact);
    rejected(check(&[&[one, a], &[one]], &[1, 2]), UnsupportedFact);
    rejected(check(&[&[one, a], &[one, a]], &[1]), RepeatedConstant);
    rejected(check(&[&[one, a], &[second]], &[1]), NoSuchItem);
    rejected(check(&[&[second], &[first]], &[]), NoSuchItem);
}

#[test]
fn every_member_of_a_range_is_listed_and_no_other() {
    let check =
        |model| Program::new("p Y :- e X, Range 0 X 2 Y. e 5.").with_model(model).check_model();
    verified(check("p 0 @1, p 2 @1, p 4 @1"));
    rejected(check("p 0 @1, p 2 @1"), MissingFact);
    rejected(check("p 0 @1, p 2 @1, p 3 @1, p 4 @1"), UnsupportedFact);
    rejected(check("p 0 @1, p 2 @1, p 4 @1, p 6 @1"), UnsupportedFact);
}

/// The paths from the `keys` alone.
fn demanding(program: &str, model: &str, keys: &str) -> Program {
    let mut program = Program::new(program).with_model(model);
    let keys = program.values(keys).into_iter().map(|key| vec![key]).collect();
    program.model().demands = vec![program.demand(RelationId(0), vec![0], keys)];
    program
}

#[test]
fn a_model_answers_for_what_it_covers_and_no_more() {
    let from_two = demanding(PATHS, "p 9 9 @0, p 2 3 @1, p 2 4 @2", "2");
    let ask = |goal, claim| from_two.clone().asking(goal).check(claim);
    assert_eq!(verified(ask("p 2 1", NOT_ENTAILED)), Statement::NotEntailed(0));
    assert_eq!(verified(ask("e 2 1", NOT_ENTAILED)), Statement::NotEntailed(0));
    rejected(ask("p 2 4", NOT_ENTAILED), GoalNotRefuted);
    rejected(ask("e 2 3", NOT_ENTAILED), GoalNotRefuted);
    rejected(ask("p 1 2", NOT_ENTAILED), NotCovered);
    rejected(ask("p 2 X", NOT_ENTAILED), GoalHasVariables);
    rejected(ask("p 2 1", Claim::NotEntailed { goal: 0, model: 1 }), NoSuchItem);
    rejected(ask("p X 4", Claim::Answers { goal: 0 }), NotCovered);
    rejected(from_two.check_model(), NotCovered);
    let certain = ["2 3", "2 4"].map(|row| paths().values(row)).into_iter().collect();
    let answers = Statement::Answers { goal: 0, certain, undefined: Default::default() };
    assert_eq!(verified(ask("p 2 X", Claim::Answers { goal: 0 })), answers);
}

#[test]
fn a_demand_is_closed_under_its_look_ups() {
    let right = "p X Y :- e X Y. p X Z :- e X Y, p Y Z. e 1 2. e 2 3.";
    let refute = |model, keys| demanding(right, model, keys).asking("p 1 3").check(NOT_ENTAILED);
    rejected(refute("p 1 2 @1", "1"), NotCovered);
    rejected(refute("p 1 2 @1", "1 2 3"), MissingFact);
    rejected(refute("p 1 2 @1, p 2 3 @1, p 1 3 @2", "1 2 3"), GoalNotRefuted);
    rejected(
        demanding("p X :- a X, not q X. q X :- a X. a 1.", "p 1 @1", "1")
            .with_strata("p")
            .asking("p 2")
            .check(NOT_ENTAILED),
        NotCovered,
    );
}

#[test]
fn a_demand_with_no_key_covers_nothing() {
    let mut program = Program::new("p :- a. a.").with_model("").asking("p");
    program.model().demands[0].keys.count = 0;
    rejected(program.check(NOT_ENTAILED), NotCovered);
}

#[test]
fn negation_by_strata() {
    let program = Program::new("p X :- a X, not q X _. q X Y :- b X Y. a 1. a 2. b 1 5.");
    let check = |model| program.clone().with_model(model).with_strata("q p").check_model();
    assert!(check("q 1 5 @1, p 2 @1").is_ok());
    rejected(check("q 1 5 @1"), MissingFact);
    rejected(check("q 1 5 @1, p 1 @1, p 2 @1"), UnsupportedFact);
    rejected(program.with_model("q 1 5 @1, p 2 @1").with_strata("p q").check_model(), BadStrata);
}

#[test]
fn a_stable_model_is_not_the_well_founded_one() {
    let choice = Program::new("p :- not q. q :- not p.").asking("p");
    let check = |model: &str, claim| choice.clone().with_model(model).check(claim);
    assert_eq!(
        verified(check("p @1 0, q @1 0", Claim::Undefined { goal: 0 })),
        Statement::Undefined(0)
    );
    rejected(check("p @1 0, q @1 0", NOT_ENTAILED), GoalNotRefuted);
    rejected(check("q @1", NOT_ENTAILED), MissingFact);
    rejected(
        check(&format!("q @1 {}, p @1 {}", TRUE - 1, FALSE + 2), NOT_ENTAILED),
        UnsupportedFact,
    );
    for truth in [1, -1, FALSE, i32::MIN] {
        rejected(check(&format!("q @1 {truth}, p @1 0"), NOT_ENTAILED), BadTruth);
    }
}

#[test]
fn alternation_settles_a_game() {
    let game = Program::new(
        "w X :- m X Y, not w Y. l X :- m X Y, not w X. s X :- w X. m 1 2. m 2 3. m 4 4.",
    );
    let settled = format!(
        "w 2 @1 {}, w 1 @1 {}, w 4 @1 0, l 1 @1, l 4 @1 0, s 2 @5, s 4 @2 0",
        TRUE - 1,
        FALSE + 2
    );
    let ask = |model: &str, goal, claim| {
        game.clone().with_model(model).with_strata("w l s").asking(goal).check(claim)
    };
    assert_eq!(verified(ask(&settled, "w 1", NOT_ENTAILED)), Statement::NotEntailed(0));
    rejected(ask(&settled, "w 1", Claim::Undefined { goal: 0 }), GoalNotRefuted);
    rejected(ask(&settled, "w 2", Claim::Undefined { goal: 0 }), GoalNotRefuted);
    let row = |row| [game.clone().values(row)].into_iter().collect();
    let answers = Statement::Answers { goal: 0, certain: row("2"), undefined: row("4") };
    assert_eq!(verified(ask(&settled, "w X", Claim::Answers { goal: 0 })), answers);
    let all_open = "w 1 @1 0, w 2 @1 0, w 4 @1 0";
    rejected(ask(all_open, "w 1", Claim::Undefined { goal: 0 }), MissingFact);
}

#[test]
fn a_false_body_does_not_make_its_head_late() {
    let program = Program::new("p :- not q. p :- q. q :- a. a.");
    assert!(program.with_model("q @1, p @2").check_model().is_ok());
}

#[test]
fn merged_strata_do_not_pass_late_waves_off_as_least() {
    let program =
        Program::new("p :- a, not q. p :- r. r :- a. q :- b. a.").with_model("r @1, p @2");
    assert!(!program.check_model().unwrap().waves_are_least());
    rejected(program.with_strata("p").check_model(), LateWave);
    assert!(paths().check_model().unwrap().waves_are_least());
}

#[test]
fn an_unfounded_loop_is_false_and_not_undefined() {
    let program = Program::new("p :- p, not q. q :- not q.");
    assert!(program.clone().with_model("q @1 0").check_model().is_ok());
    rejected(program.with_model("q @1 0, p @1 0").check_model(), UnsupportedFact);
}

#[test]
fn aggregates() {
    let facts = "g 1. g 2. v 1 a 5. v 1 b 5. v 1 c 7.";
    for (aggregate, model) in [
        ("Sum $V N / G / $K { v G $K $V }", "p 1 17 @1, p 2 0 @1"),
        ("Sum $V N / G / { v G $K $V }", "p 1 12 @1, p 2 0 @1"),
        ("Sum 1 N / G / $K { v G $K $V & Less $V 6 }", "p 1 2 @1, p 2 0 @1"),
        ("Min $V N / G / { v G $K $V }", "p 1 5 @1"),
        ("Max $V N / G / { v G $K $V }", "p 1 7 @1"),
        ("Max $M N / G / { Sum 1 $M / G / $K { v G $K $V }}", "p 1 3 @1, p 2 0 @1"),
    ] {
        let program = Program::new(&format!("p G N :- g G, {aggregate}. {facts}"));
        let check = |model: &str| program.clone().with_model(model).with_strata("p").check_model();
        assert!(check(model).is_ok(), "{aggregate}");
        rejected(check(&format!("{model}, p 1 99 @1")), UnsupportedFact);
        rejected(program.with_model(model).check_model(), BadStrata);
    }
}

#[test]
fn two_aggregates_of_one_rule_keep_their_own_values() {
    let program = Program::new("p A B :- Min $X A / / { a $X }, Max $Y B / / { a $Y }. a 1. a 2.");
    assert!(program.with_model("p 1 2 @1").with_strata("p").check_model().is_ok());
}

#[test]
fn an_aggregate_needs_its_facts_settled() {
    let program = Program::new("n N :- Sum 1 N / / { q }. q :- not q.");
    rejected(
        program.with_model("q @1 0, n 1 @1").with_strata("q n").check_model(),
        UndefinedAggregate,
    );
}

#[test]
fn a_rewrite_must_fit_its_rule() {
    let mut program = paths();
    program.model().rewrites = vec![Rewrite::Linear { rule: RuleId(0), link: 0 }];
    rejected(program.check(Claim::PartialModel { relations: vec![RelationId(0)] }), BadRewrite);
}
