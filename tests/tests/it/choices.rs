//! Random programs with choices, against every outcome that a plain search finds.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use fastrand::Rng;
use whycert_certs::datalog::{Constant, Functor, Meaning, Primitive, Purpose, Rows, Value};
use whycert_engine::{Reasoner, Settings};
use whycert_prover::Budget;
use whycert_prover::datalog::{Functors, Guide};
use whycert_syntax::Document;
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

/// Gives any of these numbers, whatever the program allows.
#[derive(Debug)]
struct Arbitrary(u64, &'static [i64]);

impl Functors for Arbitrary {
    fn obstacle(&self, _: &Functor) -> Option<String> {
        None
    }

    fn call(&self, _: &Functor, arguments: &[Constant], _: u32) -> Result<Constant, String> {
        let mut hasher = DefaultHasher::new();
        (self.0, arguments).hash(&mut hasher);
        Ok(Constant::Number(self.1[hasher.finish() as usize % self.1.len()]))
    }
}

/// What the kernel accepts of models that are right but for arbitrary choices, and how many it rejects.
fn forged(document: &Document, rng: &mut Rng, numbers: &'static [i64]) -> (Vec<Pairs>, usize) {
    let mut lax = program(document).program().clone();
    let (name, result) = (String::new(), Primitive::Number);
    let functor = Functor { name, parameters: Vec::new(), result, is_stateful: false };
    lax.choices.iter_mut().for_each(|it| it.purpose = Purpose::Functor(functor.clone()));
    let (reasoner, mut accepted, mut rejected) =
        (Reasoner::new(document, Settings::default()), Vec::new(), 0);
    for _ in 0..8 {
        let guide =
            Guide { functors: Some(Arc::new(Arbitrary(rng.u64(..), numbers))), ..Guide::default() };
        let budget = Budget { guide: Arc::new(guide), ..Budget::default() };
        match reasoner.certify(document.ask(&[]).unwrap(), false, |_, _| {
            whycert_prover::datalog::model(&lax, &budget)
        }) {
            Ok(checked) => accepted.push(outcome(&checked)),
            Err(Error::Fault(it)) if it.reason == "choice-not-allowed" => rejected += 1,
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
