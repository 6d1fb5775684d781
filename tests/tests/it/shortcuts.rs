//! Joins whose look-ups have enough candidates for shortcuts, against plain loops.

use std::collections::BTreeMap;

use whycert_certs::datalog::{Literal, Meaning, Value};
use whycert_certs::{Certificate, Evidence};
use whycert_kernel::{Cause, Checker, Failure, Options};
use whycert_prover::Budget;
use whycert_syntax::datalog::{Dialect, Document};

type Pair = (i64, i64);
/// The pairs of `o`, each with its wave.
type Answer = BTreeMap<Pair, u32>;

/// The rows of `e`: two hubs, and a chain along which `d` finds each node in a wave of its own.
fn edges() -> Vec<Pair> {
    let spokes = (1..80).flat_map(|node| [(0, node), (node, node % 2), (node, node + 1)]);
    let mut edges = Vec::from_iter(spokes.chain([(1, -4), (-4, 0)]));
    edges.sort_unstable();
    edges.dedup();
    edges
}

/// The wave of `d(node)`, for the nodes from 1 to 80.
fn depth(node: i64) -> u32 {
    80 - node as u32
}

fn accepts(document: &Document, certificate: Certificate) -> bool {
    let asked = document.ask(&[]).unwrap();
    let checker = Checker::new(document.theory(), Options::default()).unwrap();
    checker.pose(asked.questions()).unwrap().check(certificate).is_ok()
}

/// `o` has these pairs in the least of their waves, and the kernel accepts nothing else near it.
#[track_caller]
fn finds(rules: &str, solutions: impl Iterator<Item = (Pair, u32)>) {
    let mut expected = Answer::new();
    for (pair, wave) in solutions {
        expected.entry(pair).and_modify(|it| *it = wave.min(*it)).or_insert(wave);
    }
    let facts = String::from_iter(edges().iter().map(|(a, b)| format!("e({a}, {b}).\n")));
    let text = format!(
        ".decl e, o(x: number, y: number) .decl d(x: number)\n{facts}
         d(80). d(x) :- d(y), e(x, y), x > 0, y = x + 1. {rules}"
    );
    let document = Document::parse(&text, Dialect::Souffle, "case.dl").unwrap();
    let proof = whycert_prover::datalog::model(document.program(), &Budget::default()).unwrap();
    let asked = document.ask(&[]).unwrap();
    let honest = proof.into_certificate(document.theory().digest(), asked.questions());
    let output = document.relation("o").unwrap().index();
    let Evidence::Datalog(evidence) = &honest.evidence else { unreachable!() };
    let listed = &evidence.model.as_ref().unwrap().relations[output];
    let number = |it: Value| if let Meaning::Small(it) = it.meaning() { it } else { panic!() };
    let pairs = listed.rows.cells.chunks(2).map(|row| (number(row[0]), number(row[1])));
    assert_eq!(Answer::from_iter(pairs.zip(listed.waves.iter().copied())), expected);
    assert!(expected.len() > 20 && accepts(&document, honest.clone()));

    for (forgery, row) in (0..6).map(|it| (it % 3, expected.len() * (it + 1) / 7)) {
        let mut forged = honest.clone();
        let Evidence::Datalog(evidence) = &mut forged.evidence else { unreachable!() };
        let listed = &mut evidence.model.as_mut().unwrap().relations[output];
        match forgery {
            0 => listed.waves[row] += 1,
            1 => listed.waves[row] -= 1,
            _ => {
                listed.rows.cells.drain(2 * row..2 * row + 2);
                listed.rows.count -= 1;
                listed.waves.remove(row);
            }
        }
        assert!(!accepts(&document, forged), "forgery {forgery} of row {row}");
    }
}

fn two_edges() -> impl Iterator<Item = (Pair, Pair)> {
    edges().into_iter().flat_map(|one| edges().into_iter().map(move |other| (one, other)))
}

#[test]
fn ranges() {
    let near = two_edges().filter(|&((_, x), (y, _))| x < y && y - x < 3);
    finds("o(x, y) :- e(_, x), e(y, _), x < y, y - x < 3.", near.map(|(a, b)| ((a.1, b.0), 1)));
    let overlaps = two_edges().filter(|&((a, b), (c, d))| a <= d && c <= b && a / 9 == c / 9);
    finds(
        "o(a, c) :- e(a, b), e(c, d), a <= d, c <= b, a / 9 = c / 9.",
        overlaps.map(|(one, other)| ((one.0, other.0), 1)),
    );
}

#[test]
fn keys_that_follow_from_a_row() {
    let with = |holds: fn(i64, i64) -> bool| {
        two_edges().filter(move |(one, other)| holds(one.0, other.1)).map(|(a, b)| ((a.0, b.1), 1))
    };
    finds(
        "o(x, y) :- e(x, _), e(_, y), x % 29 = (y + 1) % 31.",
        with(|x, y| x % 29 == (y + 1) % 31),
    );
    finds(
        r#"o(x, y) :- e(x, _), e(_, y), substr(to_string(x), 0, 1) = substr(to_string(y), 1, 1)."#,
        with(|x, y| x.to_string().get(..1) == y.to_string().get(1..)),
    );
    let names = ".decl s(n: symbol, x: number) s(to_string(x), x) :- e(x, _).";
    finds(
        &format!("{names} o(x, y) :- s(a, x), s(b, y), ord(a) = ord(b)."),
        edges().into_iter().map(|(x, _)| ((x, x), 2)),
    );
}

#[test]
fn fields_of_records() {
    let paths =
        || two_edges().filter(|(one, other)| one.1 == other.0).map(|(a, b)| ((a.0, b.1), 2));
    finds(
        ".type P = [x: number, y: number] .decl r(p: P) r(nil). r([x, y]) :- e(x, y).
         o(x, z) :- r([x, y]), r([y, z]).",
        paths(),
    );
    finds(
        r#".type T = A {x: symbol, y: number} | B {x: number, y: number} | C {x: number} .decl r(t: T)
           r($A(to_string(x), y)), r($B(y, x)), r($C(x)) :- e(x, y).
           o(x, z) :- r($B(y, x)), r($A(to_string(y), z))."#,
        paths(),
    );
}

#[test]
fn bounds_that_two_comparisons_imply() {
    let starts = || edges().into_iter().map(|it| it.0);
    let near = starts().flat_map(|x| starts().map(move |z| (x, z))).filter(|(x, z)| z - x < 4);
    let between = near.filter(|&(x, z)| starts().any(|y| x < y && y < z));
    finds(
        "o(x, z) :- e(x, _), e(y, _), e(z, _), x < y, y < z, z <= x + 3.",
        between.map(|it| (it, 1)),
    );
}

#[test]
fn a_missing_value_is_not_passed_over() {
    let facts = String::from_iter((0..200).map(|it| format!("n({it}). ")));
    for rules in [
        "o(X) :- n(X), n(Y), X = 1000 rem (Y - 150).",
        "o(X) :- n(X), n(Y), X > 100 rem (Y - 150) - 1000.",
        "o(C) :- n(C), n(Y), Z = 7 rem (Y - 150), C < Y.",
        "m(a). m(Z) :- n(Z). o(X) :- n(X), n(Y), m(Z), Y > X + 5, Y < Z, Z < X.",
    ] {
        let document =
            Document::parse(&(facts.clone() + rules), Dialect::Classic, "case.dl").unwrap();
        let result = whycert_prover::datalog::model(document.program(), &Budget::default());
        assert!(matches!(result, Err(whycert_prover::Error::Evaluation { .. })), "{rules}");
    }
}

#[test]
fn no_bound_is_implied_through_a_relation_that_the_model_does_not_cover() {
    let facts = String::from_iter((0..70).map(|it| format!("high({it}). ")));
    let read = |middle: &str| {
        let rules = "low(1000). low(1001). middle(Z) :- given(Z). bad :- low(A), high(B), middle(Z), A < Z, Z <= B.";
        Document::parse(&format!("{facts} given({middle}). {rules}"), Dialect::Classic, "case.dl")
            .unwrap()
    };
    let (sound, faulty) = (read("5"), read("text"));
    let asked = sound.ask(&["bad"]).unwrap();
    let mut proof =
        whycert_prover::datalog::prove(sound.program(), asked.datalog(), &Budget::default())
            .unwrap();
    let (middle, asked) = (faulty.relation("middle").unwrap(), faulty.ask(&["bad"]).unwrap());
    let Evidence::Datalog(evidence) = &mut proof.evidence else { unreachable!() };
    let model = evidence.model.as_mut().unwrap();
    model.demands.retain(|it| it.relation != middle);
    let facts = &mut model.relations[middle];
    (facts.rows, facts.waves) = Default::default();
    let rule = faulty.program().rules.iter().find(|it| it.body.len() == 5).unwrap();
    let place = |name: &str| {
        let is_named = |it: &Literal| matches!(it, Literal::Holds(it) if Some(it.relation) == faulty.relation(name));
        rule.body.iter().position(is_named).unwrap() as u32
    };
    model.demands[0].plans =
        [[place("low"), place("high"), place("middle"), 3, 4]].into_iter().collect();
    let forged = proof.into_certificate(faulty.theory().digest(), asked.questions());
    let checker = Checker::new(faulty.theory(), Options::default()).unwrap();
    let failure = checker.pose(asked.questions()).unwrap().check(forged).unwrap_err();
    assert!(matches!(failure, Failure::Rejected(it) if it.cause == Cause::NotCovered));
}

#[test]
fn a_recursive_atom_apart_from_the_head() {
    // `f` and `o` are one recursion, in which `f(x)` has the wave after that of `d(x)`.
    finds(
        ".decl f(x: number) f(x) :- d(x). f(x) :- o(x, -9). o(x, y) :- e(x, y), f(z), e(z, 75).",
        edges().into_iter().map(|edge| (edge, depth(74) + 2)),
    );
    finds(
        ".decl f(x: number) f(x) :- d(x). f(x) :- o(x, -9). o(x, x) :- f(x), f(z), e(z, 41).",
        (1..=80).map(|x| ((x, x), depth(x).max(depth(40)) + 2)),
    );
}

/// `f` and `o` are one recursion, in which `f` gains 4 rows in each wave.
#[test]
fn ranges_of_a_growing_relation() {
    let growing = ".decl f(k: number, x: number) f(x % 2, x) :- d(y), x = range(4 * y, 4 * y + 4).
        f(0, x) :- o(x, -9).";
    let near = |step: i64| {
        let pairs = (4..324).flat_map(move |x| [(x, x + step), (x + step, x)]);
        let pairs = pairs.filter(|&(x, y)| x.max(y) < 324);
        pairs.map(|(x, y)| ((x, y), depth(x.min(y) / 4) + 2))
    };
    let band = "x != y, y < x + 3, x < y + 3";
    finds(&format!("{growing} o(x, y) :- f(k, x), f(k, y), {band}."), near(2));
    finds(&format!("{growing} o(x, y) :- f(_, x), f(_, y), {band}."), near(1).chain(near(2)));
}

#[test]
fn folds() {
    let later = |x: i64| edges().into_iter().filter(move |&(from, to)| from == 0 && to > x);
    let nodes = || (1..=80).map(|x| (x, depth(x) + 1));
    finds(
        "o(x, m) :- d(x), m = min y : { e(0, y), y > x }.",
        nodes().filter_map(|(x, wave)| Some(((x, later(x).next()?.1), wave))),
    );
    finds(
        "o(x, s) :- d(x), s = sum y : { e(0, y), y > x }.",
        nodes().map(|(x, wave)| ((x, later(x).map(|it| it.1).sum()), wave)),
    );
    let count = |x: i64| edges().iter().filter(|it| it.1 != x && it.0 < x).count() as i64;
    finds(
        "o(x, c) :- d(x), c = count : { e(y, z), y < x, z != x }.",
        nodes().map(|(x, wave)| ((x, count(x)), wave)),
    );
}

#[test]
fn witnesses_of_least_wave() {
    let with = |holds: fn(i64, i64) -> bool| {
        let all = edges().into_iter().flat_map(|edge| (1..=80).map(move |z| (edge, z)));
        all.filter(move |&((x, _), z)| holds(x, z)).map(|(edge, z)| (edge, depth(z) + 1))
    };
    finds("o(x, y) :- e(x, y), d(z), z != x + 1.", with(|x, z| z != x + 1));
    finds("o(x, y) :- e(x, y), d(z), z % 50 < x.", with(|x, z| z % 50 < x));
    finds("o(x, y) :- e(x, y), d(z), z < x.", with(|x, z| z < x));
    finds(
        "o(x, y) :- e(x, y), d(z), !e(x, z).",
        with(|x, z| z != x + 1 && z != 1 && (x != 0 || z == 80)),
    );
}

#[test]
fn cycles() {
    let all = edges();
    let closed = two_edges().filter(|&((x, y), (from, z))| y == from && all.contains(&(z, x)));
    finds("o(x, z) :- e(x, y), e(y, z), e(z, x).", closed.map(|(a, b)| ((a.0, b.1), 1)));
}

#[test]
fn repeated_partial_solutions() {
    let paths = two_edges().filter(|&((x, y), (from, _))| x > 0 && y == from);
    finds(
        "o(k, z) :- d(x), e(x, y), k = x % 2, e(y, z).",
        paths.map(|((x, _), (_, z))| ((x % 2, z), depth(x) + 1)),
    );
}
