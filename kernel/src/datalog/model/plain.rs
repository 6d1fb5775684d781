//! The model check as it is defined, by brute force, and a test that the fast one agrees with it.

use std::collections::BTreeMap;

use whycert_certs::AxiomId;
use whycert_certs::datalog::{
    Aggregate, Atom, Demand, FALSE, Facts, Fold, Literal, Model, Program, Relation, RelationId,
    Rows, Rule, TRUE, Term, Test, UNDEFINED, Value,
};

use crate::datalog::constants::Constants;
use crate::datalog::database::{Database, GIVEN, Support};
use crate::datalog::{Theory, instances};
use crate::work::{Options, Work};

/// A relation and a row. Relation 0 is given. Rules conclude the others, and each has two columns.
type Fact = (RelationId, [Value; 2]);
type Listing = BTreeMap<Fact, Support>;

const STRATA: [u32; 4] = [0, 1, 2, 2];
const DOMAIN: [Value; 3] = [Value(0), Value(2), Value(4)];

fn is_model(program: &Program, listed: &Listing) -> bool {
    let instances = all_instances(program, listed);
    let negates_own = |rule: &Rule| {
        let is_own = |atom: &Atom| stratum(atom) == stratum(&rule.head);
        rule.body.iter().any(|it| matches!(it, Literal::Lacks(atom) if is_own(atom)))
    };
    let is_closed = instances
        .iter()
        .all(|(head, body)| listed.get(head).is_some_and(|it| it.truth >= body.truth));
    let is_supported =
        listed.iter().filter(|(fact, _)| fact.0 > RelationId(0)).all(|(fact, own)| {
            instances
                .iter()
                .any(|(head, body)| head == fact && body.truth == own.truth && body.wave < own.wave)
        });
    let has_least_waves =
        || instances.iter().all(|(head, body)| listed[head].wave <= body.wave + 1);
    is_closed && is_supported && (program.rules.iter().any(negates_own) || has_least_waves())
}

/// The head and the body of each rule under each assignment, unless that body is false outright.
fn all_instances(program: &Program, listed: &Listing) -> Vec<(Fact, Support)> {
    let mut instances = Vec::new();
    for rule in &program.rules {
        for number in 0..27 {
            let values = [number % 3, number / 3 % 3, number / 9].map(|it| DOMAIN[it]);
            let value = |term: &Term| match *term {
                Term::Variable(variable) => values[variable as usize],
                _ => DOMAIN[0],
            };
            let fact =
                |atom: &Atom| (atom.relation, [value(&atom.terms[0]), value(&atom.terms[1])]);
            let is_lower = |atom: &Atom| stratum(atom) < stratum(&rule.head);
            let truth = |atom: &Atom| match listed.get(&fact(atom)).map_or(FALSE, |it| it.truth) {
                truth if is_lower(atom) => truth.signum() * TRUE,
                truth => truth,
            };
            let mut body = GIVEN;
            for literal in &rule.body {
                body.truth = body.truth.min(match literal {
                    Literal::Holds(atom) => {
                        body.wave = body.wave.max(listed.get(&fact(atom)).map_or(0, |it| it.wave));
                        truth(atom)
                    }
                    Literal::Lacks(atom) if is_lower(atom) => -truth(atom),
                    Literal::Lacks(atom) => truth(atom).signum() - truth(atom),
                    Literal::Test(Test::Less, a, b) if value(a) < value(b) => TRUE,
                    Literal::Aggregate(it)
                        if fold(it, values, listed) == Some(value(&it.result)) =>
                    {
                        TRUE
                    }
                    _ => FALSE,
                });
            }
            instances.extend((body.truth > FALSE).then(|| (fact(&rule.head), body)));
        }
    }
    instances
}

/// The value of a [`random_aggregate`]. That of a small integer is twice the integer.
fn fold(aggregate: &Aggregate, values: [Value; 3], listed: &Listing) -> Option<Value> {
    let [key, least] = [0, 1].map(|it| values[aggregate.inputs[it] as usize]);
    let rows = DOMAIN
        .into_iter()
        .filter(|&it| listed.contains_key(&(RelationId(0), [key, it])) && least <= it);
    match aggregate.fold {
        Fold::Min => rows.min(),
        Fold::Max => rows.max(),
        _ => Some(Value(rows.map(|it| it.0).sum())),
    }
}

fn stratum(atom: &Atom) -> u32 {
    STRATA[atom.relation]
}

fn rows_of(listed: &Listing, relation: RelationId) -> (Rows, Vec<Support>) {
    let own = listed.iter().filter(|(fact, _)| fact.0 == relation);
    let (rows, supports): (Vec<_>, Vec<_>) = own.map(|(fact, support)| (fact.1, *support)).unzip();
    (
        Rows { count: (0..).zip(&rows).last().map_or(0, |it| it.0 + 1), cells: rows.concat() },
        supports,
    )
}

fn kernel_accepts(program: &Program, listed: &Listing) -> bool {
    let mut model =
        Model { relations: vec![Facts::default()], demands: Vec::new(), rewrites: Vec::new() };
    for (relation, stratum) in RelationId::all().zip(STRATA).skip(1) {
        let (rows, supports) = rows_of(listed, relation);
        let (waves, mut truths): (_, Vec<_>) =
            supports.iter().map(|it| (it.wave, it.truth)).unzip();
        if truths.iter().all(|&it| it == TRUE) {
            truths.clear();
        }
        model.relations.push(Facts { stratum, rows, waves, truths });
        let rules = program.rules.iter().filter(|rule| rule.head.relation == relation);
        let plans = rules.map(|rule| (0..).take(rule.body.len())).collect();
        let keys = Rows { count: 1, cells: Vec::new() };
        model.demands.push(Demand { relation, columns: Vec::new(), keys, plans });
    }
    let check = || {
        let (theory, constants) = (Theory::new(program)?, Constants::above(None));
        let options = Options::default();
        let work = Work::new(&options, 0, 0);
        let database = Database::new(&theory, &constants, Some(&model), &work)?;
        super::check(&database, &instances::plan_all(&database)?)
    };
    check().is_ok()
}

fn random_fact(rng: &mut fastrand::Rng, relation: u32) -> Fact {
    (RelationId(relation), [DOMAIN[rng.usize(..3)], DOMAIN[rng.usize(..3)]])
}

/// A fold of the given values for one key that are no less than some bound.
fn random_aggregate(rng: &mut fastrand::Rng) -> Aggregate {
    let inputs = vec![rng.u32(..2), 2];
    let [key, least, value] = [inputs[0], inputs[1], 3].map(Term::Variable);
    let atom = Atom { relation: RelationId(0), terms: vec![key, value] };
    let body = vec![Literal::Holds(atom), Literal::Test(Test::LessOrEqual, least, value)];
    let (fold, result) = ([Fold::Sum, Fold::Min, Fold::Max][rng.usize(..3)], rng.u32(..3));
    Aggregate { fold, inputs, body, distinct: vec![3], value, result: Term::Variable(result) }
}

/// Its head is known early, so that the fast check has literals to skip.
fn random_rule(rng: &mut fastrand::Rng, relation: u32) -> Rule {
    let highest = if relation == 1 { 1 } else { 3 };
    let atom = |relation, variables: [u32; 2]| Atom {
        relation: RelationId(relation),
        terms: variables.map(Term::Variable).into(),
    };
    let mut body = vec![Literal::Holds(atom(rng.u32(..=highest) * rng.u32(..2), [0, 1]))];
    body.push(Literal::Holds(atom(rng.u32(..=highest) * rng.u32(..2), [rng.u32(..3), 2])));
    for _ in 0..rng.u32(..3) {
        let (relation, [a, b]) = (rng.u32(..=highest), [rng.u32(..3), rng.u32(..3)]);
        body.push(match rng.u32(..4) {
            0 => Literal::Holds(atom(relation, [a, b])),
            1 => Literal::Test(Test::Less, Term::Variable(a), Term::Variable(b)),
            _ => Literal::Lacks(atom(relation, [a, b])),
        });
    }
    let has_aggregate = rng.u32(..4) == 0;
    body.extend(has_aggregate.then(|| Literal::Aggregate(random_aggregate(rng))));
    Rule {
        clause: AxiomId(0),
        head: atom(relation, [rng.u32(..3), rng.u32(..3)]),
        body,
        variables: 3,
        locals: has_aggregate.into(),
    }
}

/// A rule that extends paths, which the fast check has a loop of its own for.
fn path_rule(rng: &mut fastrand::Rng, relation: u32) -> Rule {
    let atom = |relation, ends: [u32; 2]| Atom {
        relation: RelationId(relation),
        terms: ends.map(Term::Variable).into(),
    };
    let link = |ends| Literal::Holds(atom(rng.u32(..=relation), ends));
    let body = [[0, 1], [1, 2]].map(link).into();
    Rule { clause: AxiomId(0), head: atom(relation, [0, 2]), body, variables: 3, locals: 0 }
}

/// Gives each fact its best body, over and over. That mostly ends in a model.
fn nearly_a_model(program: &Program, given: &Listing) -> Listing {
    let rank = |it: &Support| (it.truth, std::cmp::Reverse(it.wave));
    (0..12).fold(given.clone(), |listed, _| {
        let mut next = given.clone();
        for (head, body) in all_instances(program, &listed) {
            let truth = if body.truth.abs() < TRUE - 4 { UNDEFINED } else { body.truth };
            let offered = Support { truth, wave: body.wave + 1 };
            let best = next.entry(head).or_insert(offered);
            *best = std::cmp::max_by_key(*best, offered, rank);
        }
        next
    })
}

#[test]
fn the_fast_check_accepts_just_what_the_plain_one_does() {
    let (mut rng, mut verdicts) = (fastrand::Rng::with_seed(1), [0; 2]);
    for round in 0..400 {
        let given: Listing = (0..6).map(|_| (random_fact(&mut rng, 0), GIVEN)).collect();
        let relation =
            |id| Relation { arity: 2, given: rows_of(&given, id).0, ..Relation::default() };
        let rule = [random_rule, path_rule][round % 2];
        let rules = [1, 1, 2, 2, 3].map(|relation| rule(&mut rng, relation)).into();
        let program = Program {
            relations: RelationId::below(4).map(relation).collect(),
            clauses: 1,
            rules,
            ..Program::default()
        };
        let start = nearly_a_model(&program, &given);
        for _ in 0..10 {
            let (mut listed, relation) = (start.clone(), rng.u32(1..4));
            let fact = random_fact(&mut rng, relation);
            let own = listed.entry(fact).or_insert(GIVEN);
            match rng.u32(..3) {
                0 => own.wave = rng.u32(..4),
                1 => own.truth = [TRUE, TRUE - 1, UNDEFINED, FALSE + 1][rng.usize(..4)],
                _ => _ = listed.remove(&fact),
            }
            let expected = is_model(&program, &listed);
            assert_eq!(kernel_accepts(&program, &listed), expected, "{program:?}\n{listed:?}");
            verdicts[usize::from(expected)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&it| it > 200), "{verdicts:?}");
}
