//! A missing value stops the prover and the kernel just when no literal of its instance is false,
//! whatever the order of the body or of the plan.

use std::collections::BTreeSet;

use whycert_certs::datalog::{self, Demand, Facts, Model, Rows, Value};
use whycert_certs::{Certificate, Claim, Evidence, Questions};
use whycert_kernel::{Checker, Failure, Limit, Options, Verified};
use whycert_prover::{Budget, Error};
use whycert_syntax::Document;

/// Stands for the name `a` among the integers.
const NAME: i64 = 99;
const DOMAIN: [i64; 4] = [0, 1, 2, NAME];

/// `X`, `Y`, `Z` and `W` are 0 to 3.
type Binding = [Option<i64>; 4];

#[derive(Clone, Copy)]
enum Literal {
    Holds(usize, [usize; 2]),
    Lacks(usize, [usize; 2]),
    Less(usize, usize),
    NotEqual(usize, i64),
    Compute(usize, usize, char, usize),
}

struct Case {
    relations: Vec<Vec<[i64; 2]>>,
    body: Vec<Literal>,
}

fn show(value: i64) -> String {
    if value == NAME { "a".into() } else { value.to_string() }
}

impl Case {
    fn random(rng: &mut fastrand::Rng) -> Case {
        let mut rows = || {
            let domain = &DOMAIN[..rng.usize(3..=4)];
            let mut row = |_| [0; 2].map(|_| *rng.choice(domain).unwrap());
            (0..3).map(&mut row).collect()
        };
        let relations = vec![rows(), rows(), rows()];
        let (mut body, mut bound) = (vec![Literal::Holds(0, [0, 1])], 2);
        for _ in 0..rng.usize(1..6) {
            let [a, b, new] = [rng.usize(..bound), rng.usize(..bound), bound.min(3)];
            let target = if rng.u8(..4) == 0 { b } else { new };
            body.push(match rng.u8(..8) {
                0 | 1 => Literal::Holds(rng.usize(..3), [a, target]),
                2 => Literal::Lacks(rng.usize(..3), [a, b]),
                3 => Literal::Less(a, b),
                4 => Literal::NotEqual(a, rng.i64(0..2)),
                _ => Literal::Compute(target, a, rng.choice(['/', '+']).unwrap(), b),
            });
            if let Some(Literal::Holds(_, [_, it]) | Literal::Compute(it, ..)) = body.last() {
                bound = bound.max(it + 1);
            }
        }
        rng.shuffle(&mut body);
        Case { relations, body }
    }

    /// The body reads `r0` to `r2`, which are the given relations, or else copies of them.
    fn text(&self, through_copies: bool) -> String {
        let name = |variable: usize| ["X", "Y", "Z", "W"][variable];
        let literals = self.body.iter().map(|literal| match *literal {
            Literal::Holds(r, [a, b]) => format!("r{r}({}, {})", name(a), name(b)),
            Literal::Lacks(r, [a, b]) => format!("not r{r}({}, {})", name(a), name(b)),
            Literal::Less(a, b) => format!("{} < {}", name(a), name(b)),
            Literal::NotEqual(a, number) => format!("{} != {number}", name(a)),
            Literal::Compute(to, a, sign, b) => {
                format!("{} = {} {sign} {}", name(to), name(a), name(b))
            }
        });
        let mut text = format!("p(X) :- {}.\n", literals.collect::<Vec<_>>().join(", "));
        for (r, rows) in self.relations.iter().enumerate() {
            let given = if through_copies { 'g' } else { 'r' };
            text.extend(
                rows.iter().map(|&[a, b]| format!("{given}{r}({}, {}). ", show(a), show(b))),
            );
            text.extend(through_copies.then(|| format!("r{r}(X, Y) :- g{r}(X, Y).\n")));
        }
        text
    }

    /// The heads of the true instances, and of those in which a missing value matters.
    fn reference(&self) -> [BTreeSet<i64>; 2] {
        let mut bindings: Vec<Binding> = vec![[None; 4]];
        for literal in &self.body {
            let Literal::Holds(r, variables) = *literal else { continue };
            let extend = |(mut binding, row): (Binding, &[i64; 2])| {
                let mut pairs = variables.iter().zip(row);
                pairs
                    .all(|(&it, value)| binding[it].get_or_insert(*value) == value)
                    .then_some(binding)
            };
            let pairs =
                bindings.iter().flat_map(|&it| self.relations[r].iter().map(move |row| (it, row)));
            bindings = pairs.filter_map(extend).collect();
        }
        let mut heads = [BTreeSet::new(), BTreeSet::new()];
        for mut binding in bindings {
            let mut truths = Vec::new();
            for _ in 0..=binding.len() {
                truths = self.body.iter().map(|it| self.truth(*it, &mut binding)).collect();
            }
            if !truths.contains(&Some(false)) {
                heads[usize::from(truths.contains(&None))].insert(binding[0].unwrap());
            }
        }
        heads
    }

    fn truth(&self, literal: Literal, binding: &mut Binding) -> Option<bool> {
        let number = |variable: usize| binding[variable].filter(|&it| it != NAME);
        Some(match literal {
            Literal::Holds(..) => true,
            Literal::Lacks(r, [a, b]) => !self.relations[r].contains(&[binding[a]?, binding[b]?]),
            Literal::Less(a, b) if [binding[a], binding[b]] == [Some(NAME); 2] => false,
            Literal::Less(a, b) => number(a)? < number(b)?,
            Literal::NotEqual(a, other) => binding[a]? != other,
            Literal::Compute(to, a, sign, b) => {
                let (a, b) = (number(a)?, number(b)?);
                let value = if sign == '+' { a + b } else { a.checked_div(b)? };
                *binding[to].get_or_insert(value) == value
            }
        })
    }
}

fn check(
    document: &Document,
    questions: &Questions,
    claims: Vec<Claim>,
    evidence: Evidence,
) -> Result<Verified, Failure> {
    let checker = Checker::new(document.theory(), Options::default())?;
    let certificate = Certificate {
        theory: checker.digest(),
        goals: questions.texts(),
        claims,
        evidence,
        citations: None,
    };
    checker.pose(questions)?.check(certificate)
}

fn program(document: &Document) -> &datalog::Program {
    let whycert_certs::Theory::Datalog(program) = document.theory() else { unreachable!() };
    program
}

/// The model that drops each instance with a missing value, and this plan for its one rule.
fn silent_model(program: &datalog::Program, heads: &BTreeSet<i64>, plan: Vec<u32>) -> Evidence {
    let value = |&it: &i64| if it == NAME { Value::constant(0) } else { Value::small(it) }.unwrap();
    let cells = Vec::from_iter(heads.iter().map(value).collect::<BTreeSet<_>>());
    let (relation, waves) = (program.rules[0].head.relation, vec![1; cells.len()]);
    let mut relations = vec![Facts::default(); program.relations.len()];
    let rows = Rows { count: cells.len() as u32, cells };
    relations[relation] = Facts { stratum: 1, rows, waves, truths: vec![] };
    let keys = Rows { count: 1, cells: vec![] };
    let demand = Demand { relation, columns: vec![], keys, plans: [plan].into_iter().collect() };
    let model = Some(Model { relations, demands: vec![demand], rewrites: Vec::new() });
    Evidence::Datalog(datalog::Evidence { model, ..Default::default() })
}

#[test]
fn no_plan_hides_a_missing_value_or_makes_one_matter() {
    let (mut rng, mut seen) = (fastrand::Rng::with_seed(1), [0; 2]);
    let questions = Questions::Datalog(Default::default());
    for _ in 0..700 {
        let case = Case::random(&mut rng);
        let (text, [heads, open]) = (case.text(false), case.reference());
        let document = Document::parse(&text, "p.dl".as_ref()).unwrap();
        match whycert_prover::datalog::model(program(&document), &Budget::default()) {
            Ok(proof) => {
                assert!(open.is_empty(), "{text}");
                check(&document, &questions, proof.claims, proof.evidence).expect(&text);
            }
            Err(error) => {
                assert!(matches!(error, Error::Evaluation { .. }) && !open.is_empty(), "{text}")
            }
        }
        let mut plan: Vec<u32> = (0..program(&document).rules[0].body.len() as u32).collect();
        for _ in 0..12 {
            rng.shuffle(&mut plan);
            let evidence = silent_model(program(&document), &heads, plan.clone());
            match check(&document, &questions, vec![Claim::LeastModel], evidence) {
                Err(Failure::Rejected(it)) if it.cause == whycert_kernel::Cause::BadPlan => {
                    continue;
                }
                Ok(_) => assert!(open.is_empty(), "{text} {plan:?}"),
                Err(Failure::Undecided(Limit::MissingValue(_))) => {
                    assert!(!open.is_empty(), "{text} {plan:?}")
                }
                Err(other) => panic!("{other}: {text} {plan:?}"),
            }
            seen[usize::from(open.is_empty())] += 1;
        }
    }
    assert!(seen.iter().all(|&it| it > 500), "{seen:?}");
}

#[test]
fn a_goal_meets_the_missing_values_of_its_own_instances_alone() {
    let (mut rng, mut seen) = (fastrand::Rng::with_seed(2), [0; 2]);
    for _ in 0..600 {
        let case = Case::random(&mut rng);
        let (text, [_, open]) = (case.text(true), case.reference());
        let document = Document::parse(&text, "p.dl".as_ref()).unwrap();
        let value = rng.i64(0..3);
        let asked = document.reread(&[format!("p({value})").as_str().into()]).unwrap();
        match whycert_prover::prove(document.theory(), asked.questions(), &Budget::default()) {
            Ok(proof) => {
                assert!(!open.contains(&value), "p({value}): {text}");
                let verified = check(&document, asked.questions(), proof.claims, proof.evidence);
                assert!(verified.expect(&text).outcomes()[0].is_ok(), "p({value}): {text}");
            }
            Err(_) => assert!(open.contains(&value), "p({value}): {text}"),
        }
        seen[usize::from(open.contains(&value))] += 1;
    }
    assert!(seen.iter().all(|&it| it > 30), "{seen:?}");
}
