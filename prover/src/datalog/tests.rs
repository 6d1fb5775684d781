//! Tests of the prover alone. The `tests` crate has the kernel check it on random programs.

use std::collections::VecDeque;
use std::fmt::Write;
use std::sync::atomic::Ordering;

use whycert_certs::datalog::{Evidence, FALSE, Facts, RuleId, Step, TRUE, UNDEFINED, Value};
use whycert_certs::{AxiomId, StepId};
use whycert_syntax::datalog::{Dialect, Document};

use super::*;
use crate::Inferences;

fn classic(text: &str) -> Document {
    Document::parse(text, Dialect::Classic, "test.dl").unwrap()
}

fn number(number: usize) -> Value {
    Value::small(number as i64).unwrap()
}

fn evidence(proof: &Proof) -> &Evidence {
    let whycert_certs::Evidence::Datalog(evidence) = &proof.evidence else { unreachable!() };
    evidence
}

fn facts_in(document: &Document, proof: &Proof, relation: &str) -> Facts {
    let model = evidence(proof).model.as_ref().unwrap();
    model.relations[document.relation(relation).unwrap()].clone()
}

fn facts(text: &str, relation: &str) -> Facts {
    let document = classic(text);
    facts_in(&document, &model(document.program(), &Budget::default()).unwrap(), relation)
}

fn limited(max_facts: usize) -> Budget {
    Budget { max_facts, ..Budget::default() }
}

fn ask(document: &Document, goals: &[&str], budget: &Budget) -> Result<Proof, Error> {
    prove(document.program(), document.ask(goals).unwrap().datalog(), budget)
}

fn edges(pairs: impl IntoIterator<Item = (usize, usize)>) -> String {
    pairs.into_iter().fold(String::new(), |mut text, (from, to)| {
        writeln!(text, "edge({from}, {to}).").unwrap();
        text
    })
}

fn chain(length: usize) -> String {
    edges((0..length).map(|node| (node, node + 1)))
}

const LEFT: &str = "path(X, Y) :- edge(X, Y). path(X, Z) :- path(X, Y), edge(Y, Z).";
const RIGHT: &str = "path(X, Y) :- edge(X, Y). path(X, Z) :- edge(X, Y), path(Y, Z).";
const DOUBLING: &str = "path(X, Y) :- edge(X, Y). path(X, Z) :- path(X, Y), path(Y, Z).";

/// Each connected pair in order, with the length of its shortest path.
fn distances(nodes: usize, pairs: &[(usize, usize)]) -> Vec<([Value; 2], u32)> {
    let successors = whycert_certs::Lists::grouped(pairs.iter().map(|&(a, b)| (a as u32, b)));
    let mut all = Vec::new();
    for source in 0..nodes {
        let (mut lengths, mut queue) = (vec![0; nodes], VecDeque::from([(source, 0)]));
        while let Some((node, length)) = queue.pop_front() {
            for &next in successors.of(node as u32) {
                if lengths[next] == 0 {
                    lengths[next] = length + 1;
                    queue.push_back((next, length + 1));
                }
            }
        }
        let reached = lengths.into_iter().enumerate().filter(|(_, length)| *length > 0);
        all.extend(reached.map(|(target, length)| ([number(source), number(target)], length)));
    }
    all
}

#[test]
fn waves_are_shortest_paths_on_any_number_of_threads() {
    // Large enough to be split by a column, or where the rule has none, into parts of a wave.
    let (mut random, nodes) = (fastrand::Rng::with_seed(7), 1200);
    let near = |node: usize| (node, node / 30 * 30 + random.usize(..30));
    let pairs: Vec<_> = (0..2 * nodes).map(|it| it / 2).map(near).collect();
    let expected = distances(nodes, &pairs);
    let doubled: fn(u32) -> u32 = |length| length.next_power_of_two().ilog2() + 1;
    for (rules, depth) in
        [(LEFT, (|it| it) as fn(u32) -> u32), (RIGHT, |it| it), (DOUBLING, doubled)]
    {
        let document = classic(&(edges(pairs.iter().copied()) + rules));
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| model(document.program(), &Budget::default())).unwrap()
        });
        assert!(one.evidence == three.evidence);
        let path = facts_in(&document, &one, "path");
        assert!(path.rows.cells.iter().eq(expected.iter().flat_map(|(row, _)| row)));
        assert!(path.waves.into_iter().eq(expected.iter().map(|(_, length)| depth(*length))));
    }
}

#[test]
fn repeated_solutions_keep_their_least_wave() {
    // Each pair has up to 60 solutions, which is enough for the duplicate filter and for copies of keys.
    let text = chain(60)
        + LEFT
        + "both(Y, Z) :- path(X, Y), path(X, Z), Y != Z.
           start(X) :- edge(X, _), path(X, _).";
    let pairs = (1..=60usize).flat_map(|y| (1..=60).map(move |z| (y, z))).filter(|(y, z)| y != z);
    let both = facts(&text, "both");
    assert!(both.rows.cells.into_iter().eq(pairs.clone().flat_map(|(y, z)| [y, z].map(number))));
    assert!(both.waves.into_iter().eq(pairs.map(|(y, z)| y.abs_diff(z) as u32 + 2)));
    assert_eq!(facts(&text, "start").waves, [2; 60]);
}

#[test]
fn a_large_delta_can_be_asked_for_whole_rows() {
    // The one fact of `both` is the best start, and then the delta is only looked up.
    let text = "has(X, 0) :- edge(X, _). has(X, 1) :- has(X, 0), X < 2000. has(X, 2) :- has(X, 1), X > 999.
        has(X, C) :- both(X, A, B, C), has(X, A), has(X, B).
        both(1500, 1, 2, 3). both(500, 1, 2, 3). both(1500, 0, 3, 4).";
    let has = facts(&(chain(3000) + text), "has");
    let in_wave = |wave: u32| has.waves.iter().filter(|&&it| it == wave).count();
    assert_eq!([1, 2, 3, 4, 5].map(in_wave), [3000, 2000, 1000, 1, 1]);
}

#[test]
fn repeats_are_dropped_before_a_long_loop() {
    let groups: String = (0..6000).map(|it| format!("in({it}, {}).", it % 3)).collect();
    let text = "seen(0). seen(1). seen(Y) :- seen(X), in(X, G), in(Y, G).";
    let document = classic(&(groups + text));
    let proof = model(document.program(), &Budget::default()).unwrap();
    assert_eq!(facts_in(&document, &proof, "seen").rows.count, 4000);
    // The kernel is to start from `seen`: a search for a witness would fail for a third of the rows.
    let plan = evidence(&proof).model.as_ref().unwrap().demands[0].plans.of(0);
    let first = &document.program().rules[0].body[plan[0] as usize];
    assert_eq!(first.outer_terms().count(), 1, "{plan:?}");
}

#[test]
fn threads_share_a_loop_that_follows_a_range() {
    let groups: String = (0..12_000).map(|it| format!("in({}, {it}).", it / 4)).collect();
    let text = ".decl in(g: number, y: number) .decl out(y: number)
        out(y) :- x = range(0, 30000), g = x / 10, in(g, y).";
    let document = Document::parse(&(groups + text), Dialect::Souffle, "test.dl").unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let proof = pool.install(|| model(document.program(), &Budget::default())).unwrap();
    assert_eq!(facts_in(&document, &proof, "out").rows.count, 12_000);
}

#[test]
fn a_relation_that_is_packed_anew_still_knows_its_rows() {
    let text = "n(0, a). n(Y, a) :- n(X, a), X < 5000, Y = X + 1. n(0, a) :- n(5000, a).";
    assert!(facts(text, "n").waves.into_iter().eq(0..=5000));
}

#[test]
fn waves_count_depth_across_components() {
    let text = chain(4)
        + "far(0). far(Y) :- far(X), edge(X, Y).
           step(X, X) :- far(X).
           back(4). back(X) :- back(Y), edge(X, Y), step(X, _).";
    assert_eq!(facts(&text, "step").waves, [1, 2, 3, 4, 5]);
    assert_eq!(facts(&text, "back").waves, [8, 7, 6, 5, 0]);
}

#[test]
fn a_part_of_a_body_apart_from_the_head_counts_with_its_earliest_solution() {
    let text = chain(9)
        + "far(0). far(Y) :- far(X), edge(X, Y). mark(7). mark(3). mark(5).
           found(X) :- mark(X), far(Y), mark(Y).
           none(X) :- mark(X), mark(Y), edge(Y, Y).";
    assert_eq!(facts(&text, "found").waves, [4, 4, 4]);
    assert_eq!(facts(&text, "none").rows.count, 0);
}

#[test]
fn truths_record_the_round_of_alternation() {
    let text = chain(4) + "edge(8, 9). edge(9, 8). win(X) :- edge(X, Y), not win(Y).";
    let win = facts(&text, "win");
    assert_eq!(win.rows.cells, [0, 1, 2, 3, 8, 9].map(number));
    assert_eq!(win.truths, [FALSE + 4, TRUE - 3, FALSE + 2, TRUE - 1, UNDEFINED, UNDEFINED]);
    let above = facts(&(text + "lose(X) :- edge(X, _), not win(X)."), "lose");
    assert_eq!(above.rows.cells, [0, 2, 8, 9].map(number));
    assert_eq!(above.truths, [TRUE, TRUE, UNDEFINED, UNDEFINED]);
}

#[test]
fn a_loop_that_loses_its_outside_support_is_false() {
    let text = "a :- b. b :- a. a :- not c. c :- not d. d :- d, a.";
    assert_eq!(facts(text, "c").truths, [TRUE - 1]);
    assert_eq!(facts(text, "b").truths, [FALSE + 2]);
}

fn fault(text: &str) -> Option<String> {
    match model(classic(text).program(), &Budget::default()) {
        Ok(_) => None,
        Err(Error::Evaluation { cause, .. }) => Some(cause),
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn a_missing_value_is_an_error_unless_a_guard_excludes_it() {
    let divides = Some("6 / 0 divides by zero, for n(0)".to_owned());
    let with = |rule: &str| fault(&format!("n(0). n(2). ok(2). ok(3). {rule}"));
    assert_eq!(with("p(Y) :- n(X), Y = 6 / X."), divides);
    assert_eq!(with("p(Y) :- n(X), Y = 6 / X, Y > 100."), divides);
    assert_eq!(with("p(X) :- n(X), 6 / X > 1, 6 / X < 9."), divides);
    assert_eq!(with("p(X) :- n(X), not q(X), 6 / X > 1. q(X) :- n(X), not p(X)."), divides);
    assert_eq!(with("p(Y) :- n(X), Y = 6 / X, X != 0."), None);
    assert_eq!(with("p(Y) :- n(X), Y = 6 / X, ok(X)."), None);
    assert_eq!(with("p(Y) :- n(X), Y = 6 / X, Z = X + 1, ok(Z)."), None);
    assert!(fault("n(2). n(Y) :- n(X), Y = X * X.").unwrap().contains("does not fit in 64 bits"));
}

#[test]
fn values_of_the_wrong_kinds_are_named_with_their_facts() {
    let with = |rule: &str| fault(&format!("n(7). n(a). b(1). {rule}")).unwrap();
    assert_eq!(
        with("p(Y) :- b(Y), n(X), 5 < X."),
        "the number 5 cannot be compared with the name a, for b(1), n(a)"
    );
    assert!(with("p(Y) :- n(X), Y = X * X.").starts_with("arithmetic cannot take the name a and"));
}

#[test]
fn an_aggregate_names_the_fact_that_it_cannot_take() {
    let text = r#"p(a, 1). p(b, "x"). q(#sum(?V)) :- p(?K, ?V)."#;
    let document = Document::parse(text, Dialect::Nemo, "test.rls").unwrap();
    let error = model(document.program(), &Budget::default()).unwrap_err().to_string();
    assert!(error.contains(r#"cannot take the string "x", for p(b, "x")"#), "{error}");
}

#[test]
fn a_sum_that_is_solved_backwards_still_overflows() {
    let with = |rule: &str| fault(&format!("n(1). n(3). n({}). ok(1). r(2). {rule}", i64::MAX));
    let overflows =
        |rule, how| with(rule).unwrap().starts_with(&format!("{} {how} overflows", i64::MAX));
    assert!(overflows("p(X) :- r(Y), n(X), Y = X + 1.", "+ 1"));
    assert!(overflows("r(X) :- r(Y), n(X), Y = X + 1.", "+ 1"));
    assert!(overflows("r(X) :- r(Y), n(X), Z = X * 2, Y = Z + 1, Z > 5.", "* 2"));
    assert_eq!(with("r(X) :- r(Y), n(X), Y = X + 1, ok(X)."), None);
    assert!(fault("n(1). n(a). r(2). r(X) :- r(Y), n(X), Y = X + 1.").is_some());
}

#[test]
fn the_budget_ends_endless_and_huge_programs() {
    let endless = classic("n(0). n(Y) :- n(X), Y = X + 1.");
    let product = classic(&(chain(1000) + "p(X, Y, Z) :- edge(X, _), edge(Y, _), edge(Z, _)."));
    let runaway = Error::Runaway { clause: AxiomId(0), limit: Some(500) };
    for (document, error) in [(&endless, runaway), (&product, Error::TooManyFacts(500))] {
        assert_eq!(model(document.program(), &limited(500)).err(), Some(error));
        let stopped = Budget::default();
        stopped.stop.store(true, Ordering::Relaxed);
        assert_eq!(model(document.program(), &stopped).err(), Some(Error::Stopped));
    }
}

#[test]
fn values_that_go_round_a_cycle_are_stopped_early() {
    let distance = "d(0, 0). d(Y, M) :- d(X, N), edge(X, Y), M = N + 1.";
    let endless = [
        "n(0). n(Y) :- n(X), Y = X - 1.".to_owned(),
        "n(0). n(Y) :- n(X), Y = X + 1, Y > 0.".to_owned(),
        "n(0). n(Y) :- n(X), Y = X + 2, Y != 5.".to_owned(),
        "a(0). b(X) :- a(X). a(Y) :- b(X), Y = X + 2.".to_owned(),
        "a(0, 0). a(Y, Z) :- a(X, Y), Z = X + 1.".to_owned(),
        "e(1, 2). e(2, 1). d(1, 0). d(Y, M) :- d(X, N), e(X, Y), X < 9, M = N + X.".to_owned(),
        chain(3000) + "edge(3000, 2500)." + distance,
    ];
    for text in endless {
        let error = model(classic(&text).program(), &limited(50_000)).err();
        assert!(matches!(error, Some(Error::Runaway { limit: None, .. })), "{error:?}");
    }
    let both_ways = chain(5000) + &edges((0..5000).map(|node| (node + 1, node)));
    let finite = [
        chain(5000) + distance,
        "n(0). n(Y) :- n(X), Y = X + 1, Y < 5000.".to_owned(),
        "n(5000). n(Y) :- n(X), Y = X - 1, Y > 0.".to_owned(),
        "m(50). n(0). n(Y) :- n(X), Y = X + 1, m(M), Y < M * 100.".to_owned(),
        "n(1). n(Y) :- n(X), Y = (X * 2) rem 4003.".to_owned(),
        both_ways.clone() + "d(0, 0). d(Y, M) :- d(X, _), edge(X, Y), M = X + 1.",
        both_ways + "d(0, 0). d(Y, M) :- d(X, N), edge(X, Y), M = 1 - N.",
    ];
    for text in finite {
        assert_eq!(model(classic(&text).program(), &limited(50_000)).err(), None);
    }
}

#[test]
fn long_strings_count_against_the_budget() {
    let text =
        format!(".decl s(x: symbol) s(\"{}\"). s(cat(x, \"a\")) :- s(x).", "a".repeat(1 << 19));
    let document = Document::parse(&text, Dialect::Souffle, "test.dl").unwrap();
    let runaway = Error::Runaway { clause: AxiomId(0), limit: Some(1000) };
    assert_eq!(model(document.program(), &limited(1000)).err(), Some(runaway));
}

#[test]
fn a_goal_needs_a_linear_part_of_the_closure() {
    for rules in [LEFT, RIGHT] {
        let document = classic(&(chain(20_000) + rules));
        let yes = ask(&document, &["path(0, 20000)"], &limited(50_000)).unwrap();
        assert_eq!(yes.claims, [Claim::Entailed { goal: 0, steps: vec![StepId(39_999)] }]);
        assert_eq!(evidence(&yes).model, None);
        let no = ask(&document, &["path(9000, 8000)"], &limited(50_000)).unwrap();
        assert_eq!(no.claims, [Claim::NotEntailed { goal: 0, model: 0 }]);
    }
}

#[test]
fn keys_that_come_late_leave_the_depths_least() {
    let document = classic(&(chain(8) + DOUBLING));
    let proof = ask(&document, &["path(0, X)"], &Budget::default()).unwrap();
    assert_eq!(proof.claims, [Claim::Answers { goal: 0 }]);
    assert_eq!(facts_in(&document, &proof, "path").waves[..8], [1, 2, 3, 3, 4, 4, 4, 4]);
}

#[test]
fn demand_does_not_chase_computed_arguments() {
    let document =
        classic("n(9). n(X) :- m(X), Y = X + 1, n(Y). m(8). m(7). p(X) :- Y = X + 1, n(X), p(Y).");
    let proof = ask(&document, &["n(7)", "p(7)"], &limited(100)).unwrap();
    assert!(matches!(proof.claims[..], [Claim::Entailed { .. }, Claim::NotEntailed { .. }]));
}

#[test]
fn a_premise_that_the_head_does_not_determine_is_found_by_its_wave() {
    // 2 generates the units modulo 1019, and its 1017th power is 510.
    let document = classic("n(1). n(Y) :- n(X), Z = X * 2, Y = Z - Z / 1019 * 1019.");
    let proof = ask(&document, &["n(510)"], &Budget::default()).unwrap();
    assert_eq!(evidence(&proof).steps.len(), 1018);
    assert_eq!(evidence(&proof).premises, [1; 1017]);
}

#[test]
fn a_derivation_carries_only_the_model_that_it_negates() {
    let document = classic("a(1). a(2). b(1). c(X) :- b(X). d(X) :- a(X), not c(X). e(X) :- d(X).");
    let proof = ask(&document, &["e(2)"], &Budget::default()).unwrap();
    assert_eq!(facts_in(&document, &proof, "c").rows.count, 1);
    assert_eq!(facts_in(&document, &proof, "e").rows.count, 0);
}

#[test]
fn derivations_share_steps_and_take_those_of_the_caller() {
    let (document, questions) = (classic(&(chain(2) + LEFT)), Questions::default());
    let mut evaluation = Evaluation::whole(document.program(), &questions, &limited(9)).unwrap();
    let path = document.relation("path").unwrap();
    assert_eq!(evaluation.derive(path, &[0, 2].map(number)), Ok(Some(StepId(3))));
    assert_eq!(evaluation.derive(path, &[0, 1].map(number)), Ok(Some(StepId(2))));
    assert_eq!(evaluation.derive(path, &[2, 0].map(number)), Ok(None));
    assert_eq!(evaluation.truth(path, &[2, 0].map(number)), Truth::False);
    assert_eq!(evaluation.apply(RuleId(0), &[StepId(0)], &[1, 2].map(number)), StepId(4));
    let evidence = evaluation.into_evidence();
    assert_eq!((evidence.steps[4], evidence.premises.last()), (Step::Rule(RuleId(0)), Some(&4)));
}

#[test]
fn the_tracer_lists_every_way_to_a_goal_and_no_other() {
    let document = classic(&(edges([(0, 1), (1, 2), (0, 2), (0, 3), (4, 2)]) + LEFT));
    let asked = document.ask(&["path(0, 2)", "path(2, 0)"]).unwrap();
    let tracer = Tracer::new(document.program(), asked.datalog(), &Budget::default()).unwrap();
    let graph = tracer.inferences(&[0]).unwrap();
    let mut used: Vec<_> =
        graph.steps.iter().filter_map(|it| it.axiom).map(|it| document.axiom_number(it)).collect();
    used.sort_unstable();
    assert_eq!(used, [1, 2, 3, 6, 6, 7]);
    assert_eq!(graph.steps[0].conclusion, Inferences::GOAL);
    assert_eq!(tracer.inferences(&[1]).unwrap().steps, []);
}

#[test]
fn the_tracer_refuses_only_goals_that_depend_on_negation() {
    let document = classic("a(1). b(X) :- a(X). c(X) :- a(X), not b(X). d(X) :- c(X).");
    let refusal = |goal| {
        let asked = document.ask(&[goal]).unwrap();
        Tracer::new(document.program(), asked.datalog(), &Budget::default()).err()
    };
    assert_eq!(refusal("b(1)"), None);
    assert_eq!(refusal("d(1)"), Some(Error::NotMonotone(RuleId(1))));
}
