//! Rewritten programs: they have the same model, they make goals cheap, and no other is accepted.

use std::collections::BTreeSet;

use fastrand::Rng;
use whycert_certs::datalog::{Facts, Model, Program, RelationId, Rewrite, Rows, RuleId, Value};
use whycert_certs::{Certificate, Claim, Evidence};
use whycert_kernel::{Cause, Checker, Failure, Options, Statement};
use whycert_prover::{Budget, Proof, datalog};
use whycert_syntax::datalog::{Dialect, Document};

use crate::scaled;

const DOUBLE: &str = "p(X, Y) :- e(X, Y). p(X, Z) :- p(X, Y), p(Y, Z).";
const RIGHT: &str = "p(X, Y) :- e(X, Y). p(X, Z) :- e(X, Y), p(Y, Z).";
const EQREL: &str = ".decl e, o(x: number, y: number) .decl p(x: number, y: number) eqrel
    p(x, y) :- e(x, y).";

fn parse(text: &str) -> Document {
    let dialect = if text.contains(".decl") { Dialect::Souffle } else { Dialect::Classic };
    Document::parse(text, dialect, "case.dl").unwrap()
}

/// With a chain of 120 edges, whose closure has some 7,000 pairs.
fn on_chain(rules: &str) -> Document {
    parse(&(String::from_iter((0..120).map(|it| format!("e({it}, {}). ", it + 1))) + rules))
}

fn linear() -> Budget {
    Budget { max_facts: 1500, ..Budget::default() }
}

fn check(document: &Document, goals: &[&str], proof: Proof) -> Result<Vec<Statement>, Failure> {
    let (theory, asked) = (document.theory(), document.ask(goals).unwrap());
    let certificate = proof.into_certificate(theory.digest(), asked.questions());
    let [mut binary, mut json] = [Vec::new(), Vec::new()];
    certificate.write_binary(&mut binary).and(certificate.write_json(&mut json)).unwrap();
    assert!([binary, json].iter().all(|it| Certificate::decode(it).unwrap() == certificate));
    let checker = Checker::new(theory, Options::default()).unwrap();
    let verified = checker.pose(asked.questions()).unwrap().check(certificate)?;
    Ok(verified.outcomes().iter().map(|it| it.clone().unwrap().statement).collect())
}

fn prove(document: &Document, goals: &[&str], budget: &Budget) -> Proof {
    datalog::prove(document.program(), document.ask(goals).unwrap().datalog(), budget).unwrap()
}

fn model_in(proof: &mut Proof) -> &mut Model {
    let Evidence::Datalog(evidence) = &mut proof.evidence else { unreachable!() };
    evidence.model.as_mut().unwrap()
}

#[test]
fn goals_need_few_facts_and_get_the_answers_of_the_plain_rules() {
    let left = "p(X, Y) :- e(X, Y). p(X, Z) :- p(X, Y), e(Y, Z).";
    let mutual = "p(7, 500). q(8, 600). p(X, Y) :- e(X, Y). p(X, Z) :- e(X, Y), q(Y, Z).
        q(Y, Z) :- p(X, Z), e(Y, X). last(1) :- p(1, Z), Z > 550. near(1) :- p(1, Z), Z = 500.";
    let guarded = "e(120, 0). p(5, 5). p(X, Y) :- e(X, Y). p(X, Z) :- p(Y, Z), p(X, Y), X != Z.";
    let negated =
        format!("{left} far(Y) :- e(Y, _), not p(9, Y). r(0). r(Y) :- r(X), e(X, Y), not far(X).");
    let classes = format!(
        "{EQREL} e(200, 201). o(x, m) :- e(x, _), m = min y : {{ p(x, y) }}.
         o(x, -n) :- e(x, _), n = count : {{ p(_, x) }}. o(x, 999) :- e(x, _), !p(x, 5)."
    );
    for (rules, goals) in [
        (RIGHT, &["p(0, Y)"][..]),
        (left, &["p(X, 120)"]),
        (mutual, &["p(0, Y)", "last(1)", "near(1)"]),
        (DOUBLE, &["p(3, 117)", "p(3, Y)", "p(3, 2)"]),
        (DOUBLE, &["p(X, 100)"]),
        (guarded, &["p(5, Y)", "p(5, 4)", "p(6, 6)"]),
        (&negated, &["far(Y)"]),
        (EQREL, &["p(120, 0)", "p(120, 120)", "p(120, 121)"]),
        (&classes, &["o(x, y)"]),
    ] {
        let document = on_chain(rules);
        // The whole model is the slower way, but no rewrite has a part in it.
        let asked = document.ask(goals).unwrap();
        let mut whole =
            datalog::Evaluation::whole(document.program(), asked.datalog(), &Budget::default())
                .unwrap();
        let found = check(&document, goals, prove(&document, goals, &linear())).unwrap();
        for ((goal, own), statement) in (0..).zip(&asked.datalog().goals).zip(found) {
            match (whole.claim(goal).unwrap(), statement) {
                (Claim::Answers { .. }, Statement::Answers { certain, .. }) => {
                    let holds = |row| whole.truth(own.atom.relation, row) == datalog::Truth::True;
                    assert!(certain.len() >= 10 && certain.iter().all(holds), "{}", own.text);
                }
                (Claim::Entailed { .. }, Statement::Entailed(_))
                | (Claim::NotEntailed { .. }, Statement::NotEntailed(_)) => {}
                other => panic!("{}: {other:?}", own.text),
            }
        }
    }
}

#[test]
fn an_export_has_a_plain_model_for_the_same_claims() {
    let (document, goals) = (on_chain(DOUBLE), ["p(3, 117)", "p(100, Y)", "p(3, 2)"]);
    let (theory, asked) = (document.theory(), document.ask(&goals).unwrap());
    let exported = |proof: Proof| {
        let mut certificate = proof.into_certificate(theory.digest(), asked.questions());
        whycert_prover::for_export(theory, asked.questions(), &mut certificate, &Budget::default())
            .unwrap();
        Proof { claims: certificate.claims, evidence: certificate.evidence }
    };
    let mut proof = prove(&document, &goals, &linear());
    assert!(!model_in(&mut proof).rewrites.is_empty());
    let mut plain = exported(proof.clone());
    assert!(model_in(&mut plain).rewrites.is_empty());
    assert_eq!(check(&document, &goals, plain), check(&document, &goals, proof.clone()));

    proof.claims = vec![Claim::NotEntailed { goal: 0, model: 0 }];
    assert_eq!(exported(proof.clone()).claims, proof.claims);
}

#[test]
fn a_proof_by_transitivity_is_balanced() {
    let Evidence::Datalog(evidence) = prove(&on_chain(DOUBLE), &["p(0, 120)"], &linear()).evidence
    else {
        unreachable!()
    };
    let (mut depths, mut backs) = (Vec::<u32>::new(), evidence.premises.iter());
    let program = on_chain(DOUBLE).program().clone();
    for step in &evidence.steps {
        let whycert_certs::datalog::Step::Rule(rule) = *step else {
            depths.push(0);
            continue;
        };
        let premises = backs.by_ref().take(program.rules[rule].body.len());
        depths.push(1 + premises.map(|&it| depths[depths.len() - it as usize]).max().unwrap());
    }
    assert_eq!(depths.last(), Some(&8));
}

/// The rows of the first so many relations, each with the sign of its truth.
fn facts(program: &Program, relations: usize) -> Vec<BTreeSet<(Vec<Value>, i32)>> {
    let mut proof = datalog::model(program, &Budget::default()).unwrap();
    let rows = |(facts, relation): (&Facts, &whycert_certs::datalog::Relation)| {
        let truth = |row: u32| facts.truths.get(row as usize).map_or(1, |it| it.signum());
        let row = |row| (facts.rows.row(row, relation.arity as usize).to_vec(), truth(row));
        (0..facts.rows.count).map(row).filter(|it| it.1 >= 0).collect()
    };
    model_in(&mut proof)
        .relations
        .iter()
        .zip(&program.relations)
        .take(relations)
        .map(rows)
        .collect()
}

#[test]
fn whatever_rewrite_fits_a_random_program_keeps_its_model() {
    let (mut rng, mut fitted) = (Rng::with_seed(1), [0; 2]);
    for _ in 0..scaled(150) {
        let mut text = String::from("p(X, Y) :- e(X, Y). q(X, Y) :- e(Y, X), e(X, 1). ");
        for name in ["e", "e", "e", "e", "p", "q"] {
            text += &format!("{name}({}, {}). ", rng.u32(..6), rng.u32(..6));
        }
        for _ in 0..3 {
            let mut pick = |all: &[&'static str]| all[rng.usize(..all.len())];
            let [head, first, second] =
                [pick(&["p", "p", "q"]), pick(&["e", "p", "p"]), pick(&["e", "p", "p", "q"])];
            let [a, b] = [pick(&["X, Y", "X, Y", "Y, X"]), pick(&["Y, Z", "Y, Z", "Z, Y", "X, Z"])];
            let more = pick(&["", "", "", ", X != Z", ", X != Y", ", not q(X, Y)", ", e(Z, _)"]);
            text += &format!("{head}(X, Z) :- {first}({a}), {second}({b}){more}. ");
            text += pick(&["", "", "", "p(X, Y) :- p(Y, X). "]);
        }
        let document = parse(&text);
        let (program, [p, q]) =
            (document.program(), ["p", "q"].map(|it| document.relation(it).unwrap()));
        let rules = RuleId::below(program.rules.len());
        let members =
            [(p, vec![rng.u32(..2)]), (q, vec![rng.u32(..2)])][..rng.usize(1..=2)].to_vec();
        let linear = rules.map(|rule| Rewrite::Linear { rule, link: rng.u32(..2) });
        let expected = facts(program, 3);
        for rewrite in linear.chain([Rewrite::TailCalls { members }]) {
            let Some(new) = program.rewritten(std::slice::from_ref(&rewrite)) else { continue };
            // Without its tail call a rule may be unsafe, and then only a demand could bind it.
            let is_safe = new.program.rules.iter().all(|rule| {
                let atoms = rule.body.iter().filter(|it| {
                    use whycert_certs::datalog::Literal::{Equal, Holds};
                    matches!(it, Holds(_) | Equal(..))
                });
                let bound = Vec::from_iter(atoms.flat_map(|it| it.outer_terms()));
                (0..rule.variables)
                    .all(|it| bound.contains(&whycert_certs::datalog::Term::Variable(it)))
            });
            if is_safe {
                assert_eq!(facts(&new.program, 3), expected, "{text}\n{rewrite:?}");
                fitted[usize::from(matches!(rewrite, Rewrite::Linear { .. }))] += 1;
            }
        }
    }
    assert!(fitted.iter().all(|&it| it > 10), "{fitted:?}");
}

#[test]
fn whatever_prejoin_fits_a_random_program_keeps_its_model() {
    let (mut rng, mut fitted) = (Rng::with_seed(1), [0; 2]);
    for _ in 0..scaled(150) {
        let mut text = String::from(".decl e, f, p(x: number, y: number) p(0, 1). ");
        for name in ["e", "f"].repeat(9) {
            text += &format!("{name}({}, {}). ", rng.u32(..4), rng.u32(..4));
        }
        let mut pick = |all: &[&'static str]| all[rng.usize(..all.len())];
        let link = pick(&["f(y, z)", "f(z, y)", "f(z, _)", "f(z, x)", "f(z, z)", "e(1, z)"]);
        let more = pick(&["!e(z, _)", "!f(z, y)", "!f(x, 2)", "e(z, w)", "w = z + 1, !e(w, y)"]);
        let body = format!("{link}, {more}, y {} x", pick(&["<", "<=", "!="]));
        let fold = pick(&["count", "sum z", "min y", "max z"]);
        text += &format!("p(x, n) :- e(x, _), n = {fold} : {{ e(y, _), {body} }}. ");
        text += &format!("p(x, {}) :- p(_, x), e(y, _), {body}.", pick(&["x", "y", "z"]));
        let document = parse(&text);
        let (program, expected) = (document.program(), facts(document.program(), 3));
        for rule in RuleId::below(program.rules.len()).flat_map(|it| [it; 8]) {
            let aggregate = rng.bool().then(|| rng.u32(..2));
            let positions = Vec::from_iter((0..5).filter(|_| rng.u32(..5) < 2));
            let rewrite = Rewrite::Prejoin { rule, aggregate, positions };
            let Some(new) = program.rewritten(std::slice::from_ref(&rewrite)) else { continue };
            assert_eq!(facts(&new.program, 3), expected, "{text}\n{rewrite:?}");
            fitted[usize::from(aggregate.is_some())] += 1;
        }
    }
    assert!(fitted.iter().all(|&it| it > 10), "{fitted:?}");
}

#[test]
fn a_large_model_joins_the_atoms_under_a_bound_once() {
    let rows = String::from_iter((0..1100).map(|it| format!("a({it}, {}). ", it % 7)));
    for (rule, prejoins) in [
        ("o(t, s) :- a(t, 0), s = sum p : { a(u, i), b(i, p), u <= t }.", 1),
        ("o(t, s) :- a(t, 0), s = count : { a(u, i), !b(i, _), u > t }.", 1),
        ("o(x, 0) :- a(x, 0), a(y, i), b(i, _), x < y.", 1),
        ("o(x, y) :- a(x, 0), a(y, i), b(i, 9), x < y.", 0),
        ("o(t, s) :- a(t, 0), s = count : { a(u, i), b(i, _), u <= t, u > t - 9 }.", 0),
    ] {
        let document =
            parse(&format!(".decl a, b, o(x: number, y: number) b(1, 5). b(2, 3). {rows}{rule}"));
        let (program, o) = (document.program(), document.relation("o").unwrap());
        let mut proof = datalog::model_for(program, &[o], &[o], &Budget::default()).unwrap();
        let mut plain = datalog::model(program, &Budget::default()).unwrap();
        assert_eq!(model_in(&mut proof).rewrites.len(), prejoins, "{rule}");
        assert_eq!(model_in(&mut proof).relations[o].rows, model_in(&mut plain).relations[o].rows);
        check(&document, &[], proof).unwrap();
    }
}

#[test]
fn forged_rewrites_are_rejected() {
    let cause = |document: &Document, goal, forge: &dyn Fn(&mut Proof)| {
        let mut proof = prove(document, &[goal], &linear());
        forge(&mut proof);
        match check(document, &[goal], proof) {
            Err(Failure::Rejected(rejection)) => rejection.cause,
            other => panic!("{other:?}"),
        }
    };
    let rewrites =
        |forge: fn(&mut Vec<Rewrite>)| move |it: &mut Proof| forge(&mut model_in(it).rewrites);
    let double = |forge: &dyn Fn(&mut Proof)| cause(&on_chain(DOUBLE), "p(0, Y)", forge);
    assert_eq!(double(&rewrites(Vec::clear)), Cause::WrongLength);
    assert_eq!(double(&rewrites(|it| it.push(it[0].clone()))), Cause::BadRewrite);
    let other_rule = rewrites(|it| {
        let Rewrite::Linear { rule, link } = it[0] else { panic!() };
        it[0] = Rewrite::Linear { rule: RuleId(1 - rule.0), link };
    });
    assert_eq!(double(&other_rule), Cause::BadRewrite);
    let no_symmetry = rewrites(|it| {
        let Rewrite::Linear { rule, .. } = it[0] else { panic!() };
        it[0] = Rewrite::Classes { rule, roots: Rows::default() };
    });
    assert_eq!(double(&no_symmetry), Cause::BadRewrite);
    assert_eq!(double(&|it| it.claims = vec![Claim::LeastModel]), Cause::NotCovered);
    assert_eq!(
        double(&|it| it.claims = vec![Claim::PartialModel { relations: vec![RelationId(2)] }]),
        Cause::NotCovered
    );
    for (rule, aggregate, position) in [(9, None, 0), (1, Some(0), 0), (1, None, 2)] {
        let prejoin = Rewrite::Prejoin { rule: RuleId(rule), aggregate, positions: vec![position] };
        assert_eq!(double(&|it| model_in(it).rewrites.push(prejoin.clone())), Cause::BadRewrite);
    }
    let columns =
        rewrites(|it| it[0] = Rewrite::TailCalls { members: vec![(RelationId(1), vec![1, 1])] });
    assert_eq!(cause(&on_chain(RIGHT), "p(0, Y)", &columns), Cause::BadRewrite);

    // With no root a class has no member, and so `o` no fact. Only `gap` tells.
    let document = on_chain(&format!("{EQREL} o(0, y) :- p(0, y)."));
    let rootless = |hides_gap: bool| {
        let output = document.relation("o").unwrap().index();
        move |proof: &mut Proof| {
            let model = model_in(proof);
            let Rewrite::Classes { roots, .. } = &mut model.rewrites[0] else { panic!() };
            *roots = Rows::default();
            let gap = model.relations.len() - 1;
            for relation in [output, gap - 1] {
                model.relations[relation] =
                    Facts { stratum: model.relations[relation].stratum, ..Facts::default() };
            }
            model.demands.retain(|it| !hides_gap || it.relation.index() != gap);
        }
    };
    assert_eq!(cause(&document, "o(x, y)", &rootless(false)), Cause::MissingFact);
    assert_eq!(cause(&document, "o(x, y)", &rootless(true)), Cause::BadRewrite);
}
