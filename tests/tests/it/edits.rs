//! After an edit, no stored claim is accepted if it is false, and none is rejected if what it uses is
//! still there.

use std::collections::BTreeSet;

use fastrand::Rng;
use whycert_certs::datalog::Step;
use whycert_certs::dl::Concept;
use whycert_certs::{AxiomId, Certificate, Citations, Claim, Coverage, Evidence, Text};
use whycert_engine::{Reasoner, Settings};
use whycert_prover::explain::{Request, Wanted};
use whycert_syntax::{Asked, Document};
use whycert_tests::datalog::{Atom, Clause, Literal, Term};
use whycert_tests::{Case, Family, Subject, Tally, dl};
use whycert_verdict::{Checked, Error, el_citations};

use crate::scaled;

/// A certificate as it would be stored, and the positions in the source of the axioms that it uses.
/// It has none if it is about the whole theory.
struct Stored {
    certificate: Certificate,
    support: Option<Vec<usize>>,
}

fn certificates(document: &Document, goals: &[Text]) -> Vec<Stored> {
    let reasoner = Reasoner::new(document, Settings::default());
    let ask = |goals| document.reread(goals).unwrap();
    let mut all = vec![reasoner.model(), reasoner.classify(), reasoner.prove(ask(goals))];
    let mut entailed = Vec::new();
    for goal in goals.chunks(1) {
        let Ok(proved) = reasoner.prove(ask(goal)) else { continue };
        if let [Claim::Entailed { .. }] = proved.verified.certificate().claims[..] {
            entailed.extend_from_slice(goal);
            for wanted in [Wanted::One, Wanted::All] {
                let request = Request { wanted, ..Request::default() };
                all.push(reasoner.justify(ask(goal), request).map(|it| it.checked));
            }
        }
        all.push(Ok(proved));
    }
    all.push(reasoner.prove(ask(&entailed)));
    let stored = |checked: Checked| {
        let mut bytes = Vec::new();
        checked.to_store().write_binary(&mut bytes).unwrap();
        let position = |axiom| document.axiom_number(axiom) as usize - 1;
        let support = support(&checked).map(|axioms| axioms.into_iter().map(position).collect());
        Stored { certificate: Certificate::decode(&bytes).unwrap(), support }
    };
    let decided = |it: &Checked| it.verified.outcomes().iter().all(Result::is_ok);
    all.into_iter().flatten().filter(decided).map(stored).collect()
}

fn support(checked: &Checked) -> Option<Vec<AxiomId>> {
    let mut axioms = Vec::new();
    for claim in &checked.verified.certificate().claims {
        match claim {
            Claim::Entailed { .. } => {}
            Claim::Justifications(list) if list.coverage == Coverage::Some => {
                axioms.extend(list.sets.items());
            }
            _ => return None,
        }
    }
    match (&checked.asked, checked.evidence()) {
        (Asked::Datalog(_, asked), Evidence::Datalog(evidence)) => {
            axioms.extend(evidence.steps.iter().map(|step| match *step {
                Step::Given(axiom) => axiom,
                Step::Rule(rule) => asked.document().program().rules[rule].clause,
            }));
        }
        (Asked::Owl(_, asked), Evidence::El(evidence)) => {
            axioms
                .extend(evidence.steps.iter().filter_map(|&it| asked.part(el_citations(it).1?)?.1));
        }
        _ => unreachable!(),
    }
    Some(axioms)
}

/// Adds, removes or changes a few axioms.
fn edited(family: Family, case: &Case, rng: &mut Rng) -> Case {
    let mut case = case.clone();
    for _ in 0..rng.usize(..3) {
        if rng.bool() && case.size() > 1 {
            case = case.neighbour(rng);
            continue;
        }
        match (&mut case, family.case(rng.u64(..))) {
            (Case::Owl(own), Case::Owl(other)) => {
                own.ontology.axioms.extend(rng.choose_multiple(other.ontology.axioms, 3));
            }
            // The same rule and facts about relations of their own, which shift the others' numbers.
            (Case::Datalog(own), _) => {
                let program = &mut own.program;
                let shift = program.relations.len();
                program.relations.extend_from_within(..);
                for mut clause in rng.choose_multiple(program.clauses.clone(), 12) {
                    clause.heads.iter_mut().for_each(|head| head.relation += shift);
                    program.clauses.insert(0, clause);
                }
            }
            _ => unreachable!(),
        }
    }
    case
}

fn shuffled(case: &Case, rng: &mut Rng) -> Case {
    let mut case = case.clone();
    match &mut case {
        Case::Owl(case) => rng.shuffle(&mut case.ontology.axioms),
        Case::Datalog(case) => {
            rng.shuffle(&mut case.program.clauses);
            for Clause { heads, bodies } in &mut case.program.clauses {
                rng.shuffle(heads);
                rng.shuffle(bodies);
                bodies.iter_mut().for_each(|body| shuffle_body(body, rng));
            }
        }
    }
    case
}

fn shuffle_body(body: &mut [Literal], rng: &mut Rng) {
    rng.shuffle(body);
    for literal in body {
        if let Literal::Aggregate(.., inner) = literal {
            shuffle_body(inner, rng);
        }
    }
}

/// Whether these axioms are still there, and all that they negate or aggregate is as it was.
fn is_untouched(old: &Case, new: &Case, support: &[usize]) -> bool {
    let (old, new) = match (old, new) {
        (Case::Datalog(old), Case::Datalog(new)) => (&old.program.clauses, &new.program.clauses),
        (Case::Owl(old), Case::Owl(new)) => {
            let (old, new) = (&old.ontology.axioms, &new.ontology.axioms);
            // An anonymous individual is known by its place among the others.
            let anonymous = |axioms: &[_]| -> BTreeSet<String> {
                axioms.iter().map(ToString::to_string).filter(|it| it.contains("_:")).collect()
            };
            let uses_anonymous = support.iter().any(|&it| old[it].to_string().contains("_:"));
            return support.iter().all(|&it| new.contains(&old[it]))
                && (!uses_anonymous || anonymous(old) == anonymous(new));
        }
        _ => unreachable!(),
    };
    let mut cone = BTreeSet::new();
    for clause in support.iter().map(|&it| &old[it]) {
        let folds =
            clause.heads.iter().flat_map(|it| &it.terms).any(|it| matches!(it, Term::Fold(..)));
        clause.bodies.iter().for_each(|body| read(body, folds, &mut cone));
    }
    let defining = |clauses: &[Clause], cone: &BTreeSet<usize>| -> Vec<Clause> {
        let defines = |head: &Atom| cone.contains(&head.relation);
        clauses.iter().filter(|it| it.heads.iter().any(defines)).cloned().collect()
    };
    for _ in old {
        defining(old, &cone)
            .iter()
            .flat_map(|it| &it.bodies)
            .for_each(|it| read(it, true, &mut cone));
    }
    support.iter().all(|&it| new.contains(&old[it])) && defining(old, &cone) == defining(new, &cone)
}

fn read(body: &[Literal], positive_too: bool, relations: &mut BTreeSet<usize>) {
    for literal in body {
        match literal {
            Literal::Holds(atom) if positive_too => _ = relations.insert(atom.relation),
            Literal::Lacks(atom) => _ = relations.insert(atom.relation),
            Literal::Aggregate(.., inner) => read(inner, true, relations),
            _ => {}
        }
    }
}

fn try_edits(family: Family, seed: u64, tally: &mut Tally) {
    let (case, rng) = (family.case(seed), &mut Rng::with_seed(seed));
    let subject = Subject::new(&case).unwrap();
    let document = subject.document();
    let stored = certificates(&document, &subject.goals);
    for _ in 0..4 {
        let edited = edited(family, &case, rng);
        let final_case = shuffled(&edited, rng);
        // An edit may leave a rule unsafe.
        let Ok(now) = Subject::new(&final_case) else { continue };
        let (document, context) =
            (now.document(), format!("{family:?} {seed}: {case:?}became{final_case:?}"));
        let is_reordering = edited.source() == case.source();
        let has_anonymous = case.source().contains("_:");
        if is_reordering && !has_anonymous {
            assert_eq!(now.theory().digest(), subject.theory().digest(), "{context}");
        }
        let reasoner = Reasoner::new(&document, Settings::default());
        for Stored { certificate, support } in &stored {
            let must_stand = support.as_ref().is_some_and(|it| is_untouched(&case, &edited, it));
            let goals = &certificate.goals;
            let word = match reasoner.check(certificate.clone()) {
                Ok(checked) => {
                    let judged = now.judge(&checked.verified);
                    assert!(judged.is_ok(), "{judged:?} in {context}");
                    assert_eq!(checked.verified.outcomes().len(), certificate.claims.len());
                    if certificate.theory == now.theory().digest() {
                        "same theory"
                    } else {
                        "outlived"
                    }
                }
                Err(Error::Rejected(it)) if it.reason == "wrong-theory" && !must_stand => "lapsed",
                Err(error) => panic!("{error}, for {goals:?} in {context}"),
            };
            let has_model =
                matches!(&certificate.evidence, Evidence::Datalog(it) if it.model.is_some());
            let kind = match certificate.claims[0] {
                _ if support.is_none() => "whole",
                Claim::Justifications(_) => "justification",
                _ if has_model => "proof with a model",
                _ => "proof",
            };
            tally.count(format!("{kind}: {word}"));
        }
    }
}

fn each_kind_both_outlives_and_lapses(families: &[Family], seeds: u64, kinds: &[&str]) {
    let mut tally = Tally::default();
    for &family in families {
        (0..scaled(seeds)).for_each(|seed| try_edits(family, seed, &mut tally));
    }
    for kind in kinds {
        assert!(
            ["outlived", "lapsed"].iter().all(|word| tally.total(&format!("{kind}: {word}")) > 0),
            "{tally}"
        );
    }
    assert_eq!(tally.total("whole: outlived"), 0, "{tally}");
    println!("{tally}");
}

#[test]
fn claims_about_programs_stand_just_while_their_support_does() {
    let families = [Family::Programs, Family::UnstratifiedPrograms, Family::ProgramsToExplain];
    each_kind_both_outlives_and_lapses(
        &families,
        30,
        &["proof", "proof with a model", "justification"],
    );
}

#[test]
fn claims_about_ontologies_stand_just_while_their_support_does() {
    let families = [Family::Ontologies, Family::CornerCasesToExplain, Family::KeysToExplain];
    each_kind_both_outlives_and_lapses(&families, 12, &["proof", "justification"]);
}

/// Axioms come and go, and each proof must stand just while its own are there.
#[test]
fn dl_proofs_stand_just_while_their_axioms_do() {
    let mut tally = Tally::default();
    for seed in 0..scaled(80) {
        let (case, rng) = (dl::Case::random(seed, 10), &mut Rng::with_seed(seed));
        let (old, mut edited) = (case.read().unwrap(), case.clone());
        edited.axioms.swap_remove(rng.usize(..case.axioms.len()));
        edited.axioms.extend(dl::Case::random(rng.u64(..), 3).axioms);
        let new = edited.read().unwrap();
        let [before, after] = [&old, &new].map(|it| Reasoner::new(it, Settings::default()));
        for goal in case.questions().chunks(1).take(10) {
            let Ok(checked) = before.prove(dl::ask(&old, goal).unwrap()) else { continue };
            let certificate = checked.to_store().into_owned();
            let Some(Citations::Dl(cited)) = &certificate.citations else { continue };
            let (Document::Owl(old), Document::Owl(new)) = (&old, &new) else { unreachable!() };
            let mut axioms = cited.parts.iter().filter_map(|it| it.2);
            let is_there = axioms.all(|axiom| new.counterpart(old, axiom).is_some());
            let uses_values = cited.concepts.iter().any(|it| matches!(it.1, Concept::Values(_)));
            let uses_fresh_names = !goal[0].contains("Class");
            tally.count(match after.check(certificate.clone()) {
                Ok(checked) if is_there && checked.verified.outcomes()[0].is_ok() => "outlived",
                Err(Error::Rejected(it))
                    if it.reason == "wrong-theory"
                        && (!is_there || uses_values || uses_fresh_names) =>
                {
                    "lapsed"
                }
                other => panic!("seed {seed}, {goal:?}: {:?}", other.err()),
            });
        }
    }
    assert!(tally.total("outlived") > 20 && tally.total("lapsed") > 5, "{tally}");
}
