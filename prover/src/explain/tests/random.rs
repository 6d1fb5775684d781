use std::sync::atomic::Ordering;

use fastrand::Rng;
use whycert_certs::{Coverage, Lists};

use super::audit::{audit, works};
use super::*;
use crate::Error;
use crate::explain::candidates::{Candidates, Members};
use crate::explain::diagram::Diagram;
use crate::explain::dualise::Dualiser;
use crate::explain::simplify::{Ranks, circuit, simplified};
use crate::explain::walk::Walk;
use crate::explain::{Stats, evidence, justify};

const AXIOMS: u32 = 9;

/// Has cycles, repeated premises, shared axioms and facts that never follow.
fn random_graph(rng: &mut Rng) -> Inferences {
    let mut graph = Inferences::default();
    let facts = rng.u32(1..10);
    for _ in 0..rng.u32(0..4 * facts + 2) {
        let premises: Vec<u32> = (0..rng.u32(0..4)).map(|_| rng.u32(0..facts)).collect();
        let free = rng.u8(0..if premises.is_empty() { 30 } else { 3 }) == 0;
        let axiom = (!free).then(|| rng.u32(0..AXIOMS));
        add(&mut graph, rng.u32(0..facts), axiom, &premises);
    }
    graph
}

fn brute_force(kind: Kind, graph: &Inferences, keep: &[AxiomId]) -> Vec<Vec<u32>> {
    let members = |mask: u32| (0..AXIOMS).filter(move |axiom| mask >> axiom & 1 == 1);
    let masks = 0..1u32 << AXIOMS;
    let table: Vec<bool> =
        masks.clone().map(|mask| works(kind, graph, keep, |it| mask >> it.0 & 1 == 1)).collect();
    let minimal = |&mask: &u32| {
        table[mask as usize] && members(mask).all(|it| !table[(mask ^ 1 << it) as usize])
    };
    sorted(masks.filter(minimal).map(|mask| members(mask).collect()).collect())
}

fn sorted(mut sets: Vec<Vec<u32>>) -> Vec<Vec<u32>> {
    sets.sort_by_key(|set| (set.len(), set.clone()));
    sets
}

#[test]
fn every_search_agrees_with_brute_force() {
    let budget = Budget::default();
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let graph = random_graph(rng);
        let keep: Vec<AxiomId> = (0..AXIOMS).filter(|_| rng.u8(0..12) == 0).map(AxiomId).collect();
        let mut order: Vec<AxiomId> = (0..AXIOMS).map(AxiomId).collect();
        rng.shuffle(&mut order);
        let mut request = Request { keep: keep.clone(), order, ..Request::default() };
        for kind in KINDS {
            let expected = brute_force(kind, &graph, &keep);
            let simple = simplified(&circuit(&graph, &Ranks::new(&request)));
            let mut search = Dualiser::new(&simple, &budget);
            let (diagram, all) = search.sweep(kind, usize::MAX, 1 << 20).unwrap();
            assert_eq!(diagram.count(all), expected.len(), "seed {seed}");
            let (found, coverage) =
                (search.found(kind).smallest(usize::MAX), evidence::swept(diagram, all));
            let swept = Answer::new(&found, coverage, Stats::default(), &simple.axioms);
            audit(kind, &graph, &keep, &swept);
            assert_eq!(sorted(sets(&swept)), expected, "seed {seed}");

            for method in METHODS {
                for wanted in [Wanted::All, Wanted::One, Wanted::Smallest, Wanted::UpTo(3)] {
                    (request.method, request.wanted) = (method, wanted);
                    let answer = trace(kind, &graph, &request, &budget).unwrap();
                    let case = format!("seed {seed}, {kind:?}, {method:?}, {wanted:?}");
                    audit(kind, &graph, &keep, &answer);
                    assert_eq!(answer.sets.len(), expected.len().min(wanted.limit()), "{case}");
                    let complete = matches!(answer.coverage, Coverage::All(_));
                    if complete || wanted == Wanted::All {
                        assert!(complete, "{case}");
                        assert_eq!(sorted(sets(&answer)), expected, "{case}");
                    } else if method == Method::Trace || wanted == Wanted::Smallest {
                        assert!(matches!(answer.coverage, Coverage::Smallest(_)), "{case}");
                        let mut pairs = answer.sets.iter().zip(&expected);
                        assert!(pairs.all(|(found, least)| found.len() == least.len()), "{case}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_stop_keeps_what_was_found() {
    let budget = Budget::default();
    let mut calls = 0;
    let mut any_ten = |set: &[AxiomId]| {
        calls += 1;
        budget.stop.store(calls > 500, Ordering::Relaxed);
        set.len() >= 10
    };
    let axioms: Vec<AxiomId> = AxiomId::below(40).collect();
    let answer = justify(&mut any_ten, &axioms, Wanted::All, &budget).unwrap();
    assert!(answer.sets.len() > 10 && answer.sets.iter().all(|set| set.len() == 10));
    assert_eq!(answer.coverage, Coverage::Some);
    assert_eq!(justify(&mut any_ten, &axioms, Wanted::All, &budget), Err(Error::Stopped));
}

#[test]
fn a_walk_and_a_diagram_give_the_same_hitting_sets() {
    for seed in 0..100 {
        let graph = random_graph(&mut Rng::with_seed(seed));
        let [justifications, repairs] = KINDS.map(|kind| brute_force(kind, &graph, &[]));
        let guide: Lists<u32> = justifications.into_iter().collect();
        let mut diagram = Diagram::new((0..AXIOMS).collect(), 1 << 20);
        let family = diagram.family(&guide);
        let hitting = diagram.dual(family).unwrap();
        for below in [usize::MAX, 2, 3] {
            let walk = &mut Walk::new(&guide).unwrap();
            let members = &mut Members::new(&diagram, hitting, true);
            for candidates in [walk as &mut dyn Candidates, members] {
                let (mut found, mut set) = (Vec::new(), Vec::new());
                while let Some(written) = candidates.step(below, &mut set) {
                    set.sort_unstable();
                    found.extend(written.then(|| set.clone()));
                }
                let expected = repairs.iter().filter(|set| set.len() < below);
                assert!(sorted(found).iter().eq(expected), "seed {seed}, below {below}");
            }
        }
    }
}
