//! Random programs with choices, against every outcome that a plain search finds.

use std::collections::BTreeSet;

use fastrand::Rng;
use whycert_certs::datalog::{Meaning, Rows, Value};
use whycert_engine::{Reasoner, Settings};
use whycert_prover::Budget;
use whycert_syntax::Document;
use whycert_tests::forgery::{Target, attack_on, choose_freely, hide_faults};
use whycert_tests::{Case, Family, Subject, Tally};
use whycert_verdict::{Checked, Error};

use crate::scaled;

type Pairs = BTreeSet<[i64; 2]>;

fn random_pairs(rng: &mut Rng, most: usize) -> Pairs {
    (0..rng.usize(1..=most)).map(|_| [rng.i64(0..4), rng.i64(0..4)]).collect()
}

fn parse(rules: &str, facts: &[(&str, &Pairs)]) -> Document {
    let facts = facts
        .iter()
        .flat_map(|(name, all)| all.iter().map(move |[a, b]| format!("{name}({a}, {b}). ")));
    let text = format!(".decl e, s(x: number, y: number) {rules} {}", String::from_iter(facts));
    Document::parse(&text, "p.dl".as_ref()).unwrap()
}

fn program(document: &Document) -> &whycert_syntax::datalog::Document {
    let Document::Datalog(it) = document else { unreachable!() };
    it
}

/// The facts of `r`, whose verdict must say whether they were chosen.
fn outcome(checked: &Checked) -> Pairs {
    let (model, own) = (checked.model().unwrap(), program(checked.document()));
    assert_eq!(model.verdict.caveats().rests_on_choices, !own.program().choices.is_empty());
    let number =
        |value: Value| if let Meaning::Small(it) = value.meaning() { it } else { unreachable!() };
    let table = model.get(own.relation("r").unwrap()).unwrap();
    table.true_rows().map(|row| [number(row[0]), number(row[1])]).collect()
}

fn following(document: &Document, shown: &Pairs) -> Pairs {
    let cells = shown.iter().flatten().map(|&it| Value::small(it).unwrap()).collect();
    let shown =
        (program(document).relation("r").unwrap(), Rows { count: shown.len() as u32, cells });
    outcome(
        &Reasoner::new(document, Settings::default())
            .following(vec![shown], vec![])
            .model()
            .unwrap(),
    )
}

/// What the kernel accepts of models that are right but for arbitrary choices, and how many it
/// rejects. Each is tried again with its faults hidden.
fn forged(document: &Document, rng: &mut Rng, numbers: &'static [i64]) -> (Vec<Pairs>, usize) {
    let (program, asked) = (program(document).program(), document.ask(&[]).unwrap());
    let (reasoner, mut accepted, mut rejected) =
        (Reasoner::new(document, Settings::default()), Vec::new(), 0);
    for _ in 0..8 {
        let proof =
            choose_freely(program, asked.questions(), numbers, &Budget::default(), rng).unwrap();
        let mut hidden = proof.clone();
        match reasoner.certify(asked.clone(), false, |_, _| Ok(proof)) {
            Ok(checked) => accepted.push(outcome(&checked)),
            Err(Error::Fault(it)) if it.reason == "choice-not-allowed" => {
                hide_faults(&mut hidden.evidence, program, rng).unwrap();
                let again = reasoner.certify(asked.clone(), false, |_, _| Ok(hidden));
                assert!(matches!(again, Err(Error::Fault(_))), "a hidden fault is not found");
                rejected += 1;
            }
            Err(other) => panic!("{other}"),
        }
    }
    (accepted, rejected)
}

/// Every set that adding one fact at a time can end in.
fn outcomes(next: &dyn Fn(&Pairs) -> Pairs) -> BTreeSet<Pairs> {
    let (mut seen, mut waiting, mut ends) = (BTreeSet::new(), vec![Pairs::new()], BTreeSet::new());
    while let Some(set) = waiting.pop() {
        if seen.insert(set.clone()) {
            let more = next(&set);
            waiting.extend(more.iter().map(|&it| set.iter().copied().chain([it]).collect()));
            ends.extend(more.is_empty().then_some(set));
        }
    }
    ends
}

#[test]
fn a_choice_domain_has_just_the_outcomes_of_adding_one_fact_at_a_time() {
    let (mut accepted, mut rejected) = (0, 0);
    for seed in 0..scaled(30) {
        let mut rng = Rng::with_seed(seed);
        let (e, s) = (random_pairs(&mut rng, 6), random_pairs(&mut rng, 3));
        let (domain, keys): (_, &[usize]) =
            [("x", &[0][..]), ("y", &[1]), ("x, y", &[0, 1])][rng.usize(..3)];
        let rules = "r(x, y) :- s(x, y). r(y, z) :- r(_, y), e(y, z).";
        let rules = format!(".decl r(x: number, y: number) choice-domain {domain} {rules}");
        let document = parse(&rules, &[("e", &e), ("s", &s)]);
        let allowed = outcomes(&|r| {
            let offered = s.iter().chain(e.iter().filter(|it| r.iter().any(|own| own[1] == it[0])));
            offered
                .copied()
                .filter(|it| !r.iter().any(|own| keys.iter().any(|&key| own[key] == it[key])))
                .collect()
        });

        allowed.iter().take(4).for_each(|it| assert_eq!(&following(&document, it), it, "{seed}"));
        for shown in [Pairs::new(), e.clone(), random_pairs(&mut rng, 4)] {
            assert!(allowed.contains(&following(&document, &shown)), "{seed}");
        }
        let forged = forged(&document, &mut rng, &[0, 1, 1]);
        assert!(forged.0.iter().all(|it| allowed.contains(it)), "{seed}");
        (accepted, rejected) = (accepted + forged.0.len(), rejected + forged.1);
    }
    assert!(accepted > 20 && rejected > 20, "{accepted} {rejected}");
}

#[test]
fn subsumption_leaves_the_shortest_distances() {
    let (mut accepted, mut rejected) = (0, 0);
    for seed in 0..scaled(30) {
        let mut rng = Rng::with_seed(seed);
        let (e, s) = (random_pairs(&mut rng, 7), random_pairs(&mut rng, 3));
        let rules =
            ".decl r(x: number, d: number) r(x, d) :- s(x, d). r(x, d) <= r(x, c) :- c <= d.
            r(y, d + x) :- r(x, d), e(x, y), d < 20.";
        let document = parse(rules, &[("e", &e), ("s", &s)]);
        let mut all = s.clone();
        for _ in 0..4 {
            let step = |&[x, d]: &[i64; 2]| {
                e.iter().filter(move |it| it[0] == x).map(move |it| [it[1], d + x])
            };
            all.extend(Vec::from_iter(all.iter().flat_map(step)));
        }
        let least: Pairs = all
            .iter()
            .copied()
            .filter(|a| !all.iter().any(|b| a[0] == b[0] && b[1] < a[1]))
            .collect();

        assert_eq!(following(&document, &Pairs::new()), least, "{seed}");
        let forged = forged(&document, &mut rng, &[0, 1, 1, 1]);
        assert!(forged.0.iter().all(|it| *it == least), "{seed}");
        (accepted, rejected) = (accepted + forged.0.len(), rejected + forged.1);
    }
    assert!(accepted > 20 && rejected > 20, "{accepted} {rejected}");
}

#[test]
fn no_number_is_given_twice() {
    for number in ["autoinc()", "ord(to_string(x))"] {
        let (mut rng, e) = (Rng::with_seed(1), Pairs::from([[0, 0], [1, 0], [2, 0]]));
        let document = parse(
            &format!(".decl r(x: number, n: number) r(x, {number}) :- e(x, 0)."),
            &[("e", &e)],
        );
        let is_allowed = |r: &Pairs| {
            r.len() == 3
                && BTreeSet::from_iter(r.iter().map(|it| it[1]).filter(|&it| it >= 0)).len() == 3
        };
        let shown = Pairs::from([[0, 7], [1, 0], [2, 3]]);
        // No column has the argument of this `ord`, so the rows do not show its values.
        assert_eq!(following(&document, &shown) == shown, number == "autoinc()");
        assert!(is_allowed(&following(&document, &Pairs::from([[0, 1], [1, 1], [2, -4]]))));
        let all: Vec<_> = (0..6).map(|_| forged(&document, &mut rng, &[-1, 0, 1, 2, 3])).collect();
        assert!(all.iter().flat_map(|it| &it.0).all(is_allowed));
        assert!(all.iter().any(|it| !it.0.is_empty()) && all.iter().any(|it| it.1 > 0));
    }
}

#[test]
fn symbols_records_and_instances_get_numbers_of_their_own() {
    // Each gives the `r(x, n)` of two rows of `e` the same `n` just if they agree in these columns.
    let numbers: [(&str, &[usize]); 5] = [
        ("autoinc()", &[0, 1]),
        ("ord(to_string(y))", &[1]),
        ("ord(as([x, y], P))", &[0, 1]),
        ("ord(as([y, y], P))", &[1]),
        ("ord($B(x))", &[0]),
    ];
    let (mut accepted, mut rejected) = (0, 0);
    for (seed, (number, key)) in (0..scaled(15)).zip(numbers.iter().cycle()) {
        let mut rng = Rng::with_seed(seed);
        let e = random_pairs(&mut rng, 4);
        let rules = format!(
            ".type P = [a: number, b: number] .type A = B {{c: number}} | C {{}}
            .decl r(x: number, n: number) r(4 * x + y, {number}) :- e(x, y)."
        );
        let document = parse(&rules, &[("e", &e)]);
        let is_allowed = |r: &Pairs| {
            let row = |it: &[i64; 2]| [it[0] / 4, it[0] % 4];
            let agree = |a, b| key.iter().all(|&at| row(a)[at] == row(b)[at]);
            r.iter().map(row).eq(e.iter().copied())
                && r.iter().all(|a| a[1] >= 0 && r.iter().all(|b| (a[1] == b[1]) == agree(a, b)))
        };
        assert!(is_allowed(&following(&document, &Pairs::new())), "{seed}");
        let forged = forged(&document, &mut rng, &[-1, 0, 1, 2, 3, 4]);
        assert!(forged.0.iter().all(is_allowed), "{seed}");
        (accepted, rejected) = (accepted + forged.0.len(), rejected + forged.1);
    }
    assert!(accepted > 20 && rejected > 20, "{accepted} {rejected}");
}

#[test]
fn answers_about_any_program_with_a_choice_hold_in_an_outcome() {
    let mut tally = Tally::default();
    for seed in 0..scaled(12) {
        let case = Family::Choices.case(seed);
        let outcome = case.test(&|case| Family::Choices.agrees(case));
        assert_eq!(outcome.unwrap_or_else(|it| panic!("seed {seed}: {it}")), "agree", "{case:?}");
        let Case::Datalog(own) = &case else { unreachable!() };
        let choice = own.program.choice.as_ref().unwrap();
        let kind = if choice.least.is_some() { "subsumption" } else { "domain" };
        let recurses = own.program.reads(choice.relation, choice.relation);
        tally.count(format!("{kind}, {}", if recurses { "recursive" } else { "plain" }));
        tally.count(format!("several: {}", Subject::new(&case).unwrap().outcomes() > 1));
    }
    let kinds =
        ["domain, plain", "domain, recursive", "subsumption, plain", "subsumption, recursive"];
    assert!(kinds.iter().chain(&["several: true"]).all(|it| tally.total(it) > 0), "{tally}");
}

#[test]
fn no_altered_certificate_is_accepted_for_what_no_outcome_has() {
    let mut tally = Tally::default();
    for seed in 0..scaled(4) {
        attack_on(Target::Choices, seed, &mut tally)
            .unwrap_or_else(|it| panic!("seed {seed}: {it}"));
    }
    for label in ["made by: free choices, their", "rejected: ChoiceNotAllowed", "accepted, true"] {
        assert!(tally.total(label) > 0, "no {label} in\n{tally}");
    }
    // A table of choices that lacks a row leaves a value missing.
    assert!(tally.is_decided_but_for(4), "{tally}");
}
