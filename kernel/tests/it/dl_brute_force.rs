//! Random DL evidence. Whatever the kernel accepts must be true by the definitions.

use fastrand::Rng;
use whycert_certs::dl::{
    Automaton, Concept, Edge, Evidence, Expression, Instance, Law, Literal, Model, Node, Part,
    Refutation, Role, Step, THING, Term, Witness,
};
use whycert_certs::el::{ConceptId, PartId};
use whycert_kernel::Cause;

use crate::support::dl::*;

fn role(rng: &mut Rng) -> Role {
    Role(rng.u32(..4))
}

/// Some complex concepts and one or two parts. Gives the expressions too.
fn random_case(rng: &mut Rng) -> (Case, Vec<Expression>) {
    let (mut case, mut all) = (Case::new(), vec![ANY, A, !A, B, !B, ANN, !BLANK]);
    for _ in 0..rng.usize(1..4) {
        let [one, other] = [(); 2].map(|()| all[rng.usize(..all.len())]);
        let concept = case.concept(match rng.u8(..6) {
            0 => Concept::And(vec![one, other]),
            1 => Concept::HasSelf(role(rng)),
            _ => Concept::AtLeast(rng.u32(1..3), role(rng), one),
        });
        all.extend([concept, !concept, concept, !concept]);
    }
    for _ in 0..rng.usize(1..3) {
        let [one, other] = [(); 2].map(|()| all[rng.usize(..all.len())]);
        let blank = Term::Nominal(BLANK.concept());
        case.part(match rng.u8(..7) {
            0 | 1 => Part::Cover(vec![one, other]),
            2 => Part::Disjoint(vec![one, other]),
            3 => Part::DisjointRoles(vec![role(rng), role(rng)]),
            4 => Part::Rule(
                1,
                vec![one.at(X), Literal { holds: rng.bool(), ..role(rng).joins(X, blank) }],
            ),
            _ => Part::Chain((0..rng.usize(1..3)).map(|_| role(rng)).collect(), role(rng)),
        });
    }
    (case, all)
}

/// Its templates form no cycle, so it unravels into a finite world.
fn random_graph(rng: &mut Rng) -> Model {
    let (fixed, templates) = (rng.u32(1..3), rng.u32(..3));
    let nodes = fixed + templates;
    let classes = Vec::from_iter(
        (0..nodes).map(|_| Vec::from_iter([A, B].into_iter().filter(|_| rng.bool()))),
    );
    let mut model = graph(fixed, &Vec::from_iter(classes.iter().map(Vec::as_slice)), &[]);
    if fixed > 1 && rng.bool() {
        let moved = |(node, names): (usize, &[ConceptId])| {
            let others = names.iter().copied().filter(|&it| it != BLANK.concept());
            Vec::from_iter(others.chain((node == 1).then_some(BLANK.concept())))
        };
        model.names = model.names.iter().enumerate().map(moved).collect();
    }
    let entries = Vec::from_iter((fixed..nodes).map(|to| (rng.u32(..to), Some(to))));
    let others = Vec::from_iter(
        (0..rng.usize(..4)).map(|_| (rng.u32(..nodes), rng.bool().then(|| rng.u32(..nodes)))),
    );
    for (from, to) in entries
        .into_iter()
        .chain(others)
        .filter(|&(from, to)| to.is_none_or(|to| to < fixed || to > from))
    {
        model.edges.push(Edge {
            from,
            to,
            roles: (0..rng.usize(1..3)).map(|_| role(rng)).collect(),
        });
    }
    for role in (0..4).map(Role) {
        // It reads any path of some roles. Whether that is closed is for the kernel to see.
        let read = Vec::from_iter((0..4).map(Role).filter(|&it| it == role || rng.u8(..4) > 0));
        let states = &[(0, 1), (1, 1)][..if rng.u8(..4) > 0 { 2 } else { 1 }];
        let transitions = states
            .iter()
            .flat_map(|&(from, to)| read.iter().map(move |&it| (from, it, to)))
            .collect();
        model.automata.extend(rng.bool().then_some(Automaton { role, transitions }));
    }
    model
}

/// The world, and the node of each of its elements.
fn unravel(model: &Model) -> (World, Vec<Node>) {
    let (mut world, mut nodes) = (World::default(), Vec::from_iter(0..model.fixed));
    while let Some(&node) = nodes.get(world.names.len()) {
        let element = world.names.len();
        world.names.push(model.names.of(node).to_vec());
        for edge in model.edges.iter().filter(|it| it.from == node) {
            let to = match edge.to {
                None => element,
                Some(to) if to < model.fixed => to as usize,
                Some(to) => {
                    nodes.push(to);
                    nodes.len() - 1
                }
            };
            edge.roles.iter().for_each(|&role| world.join(role, element, to));
        }
    }
    (world, nodes)
}

#[test]
fn an_accepted_graph_unravels_into_a_model_that_refutes_its_goal() {
    let mut accepted = 0;
    for seed in 0..12_000 {
        let rng = &mut Rng::with_seed(seed);
        let ((mut case, all), mut model) = (random_case(rng), random_graph(rng));
        let (outside, node) = (all[rng.usize(7..all.len())], rng.u32(..model.names.len() as Node));
        case.ask(ANY, outside);
        model.refutes.push(Refutation { goal: 0, inclusion: 0, node });
        if case.accepts_model(model.clone()).is_ok() {
            let (mut world, nodes) = unravel(&model);
            world.close(&case.0);
            let mut copies = (0..nodes.len()).filter(|&it| nodes[it] == node).peekable();
            assert!(world.satisfies(&case.0) && copies.peek().is_some(), "seed {seed}");
            assert!(copies.all(|it| !world.has(&case.0, outside, it)), "seed {seed}");
            accepted += 1;
        }
    }
    assert!(accepted > 1000, "{accepted}");
}

fn random_world(rng: &mut Rng, case: &Case) -> World {
    let size = rng.usize(1..4);
    let classes = |rng: &mut Rng| {
        [A, B].into_iter().filter(|_| rng.bool()).map(Expression::concept).chain([THING]).collect()
    };
    let mut world = World { names: (0..size).map(|_| classes(rng)).collect(), pairs: Vec::new() };
    [ANN, BLANK].iter().for_each(|it| world.names[rng.usize(..size)].push(it.concept()));
    (0..rng.usize(..7)).for_each(|_| world.join(role(rng), rng.usize(..size), rng.usize(..size)));
    world.close(&case.0);
    world
}

fn random_literal(rng: &mut Rng, all: &[Expression], terms: &[Term]) -> Literal {
    let [one, other] = [(); 2].map(|()| terms[rng.usize(..terms.len())]);
    match rng.u8(..4) {
        0 => Literal { holds: rng.bool(), ..role(rng).joins(one, other) },
        1 => Literal { holds: rng.bool(), ..one.equals(other) },
        _ => all[rng.usize(..all.len())].at(one),
    }
}

/// Any law at any terms.
fn random_instance(rng: &mut Rng, case: &Case, all: &[Expression], pool: &[Term]) -> Instance {
    let terms = Vec::from_iter((0..rng.usize(1..4)).map(|_| pool[rng.usize(..pool.len())]));
    let part = PartId(rng.u32(..case.0.parts.len() as u32));
    let concept = ConceptId(rng.u32(9..case.0.concepts.len() as u32));
    let law = match rng.u8(..11) {
        0 | 1 => Law::Part(part),
        2 => Law::Apart(part, rng.u32(..2), rng.u32(..2)),
        3 => Law::AndIntro(concept),
        4 => Law::AndElim(concept, rng.u32(..2)),
        5 => Law::AtLeastIntro(concept),
        6 => Law::WitnessEdge,
        7 => Law::WitnessFiller,
        8 => Law::WitnessesDiffer,
        9 => Law::Domain(role(rng)),
        _ => Law::Replace(random_literal(rng, all, &terms)),
    };
    at(law, &terms)
}

/// The value of a term, where a witness is the successor with its index.
fn value(
    world: &World,
    case: &Case,
    evidence: &Evidence,
    variables: [usize; 2],
    term: Term,
) -> usize {
    match term {
        Term::Variable(it) => variables[it as usize],
        Term::Nominal(it) => world.element(it),
        Term::Witness(it) => {
            let Witness { of, concept, index } = evidence.witnesses[it as usize];
            let Concept::AtLeast(_, role, filler) = case.0.concepts[concept] else { panic!() };
            let of = value(world, case, evidence, variables, of);
            world.successors(&case.0, of, role, filler).get(index as usize).copied().unwrap_or(0)
        }
    }
}

/// The clause is all that is false in a model. So it is accepted as soon as one instance is false.
#[test]
fn an_accepted_step_is_true_in_every_small_model() {
    let mut well_formed = 0;
    for seed in 0..1000 {
        let rng = &mut Rng::with_seed(seed);
        let ((case, all), mut evidence) = (random_case(rng), Evidence::default());
        let world = random_world(rng, &case);
        if !world.satisfies(&case.0) {
            continue;
        }
        let mut pool = vec![X, Y, Term::Nominal(ANN.concept()), Term::Nominal(BLANK.concept())];
        for (id, concept) in ConceptId::all().zip(&case.0.concepts) {
            let &Concept::AtLeast(count, ..) = concept else { continue };
            for index in 0..count {
                let of = if rng.u8(..4) > 0 { X } else { pool[rng.usize(..pool.len())] };
                pool.push(Term::Witness(evidence.witnesses.len() as u32));
                evidence.witnesses.push(Witness { of, concept: id, index });
            }
        }
        let mut clause = Vec::new();
        for &one in &pool {
            clause.extend(
                ConceptId::below(case.0.concepts.len()).map(|it| Expression::of(it).at(one)),
            );
            clause.extend(
                pool.iter().flat_map(|&other| {
                    [R.joins(one, other), S.joins(one, other), one.equals(other)]
                }),
            );
        }
        let variables = [(); 2].map(|()| rng.usize(..world.names.len()));
        for literal in &mut clause {
            literal.holds = !world
                .is_true(&case.0, *literal, |it| value(&world, &case, &evidence, variables, it));
        }
        for _ in 0..40 {
            let step = Step {
                clause: clause.clone(),
                instances: vec![random_instance(rng, &case, &all, &pool)],
            };
            let cause = case.accepts(Evidence { steps: vec![step], ..evidence.clone() });
            assert!(cause.is_err(), "seed {seed}");
            well_formed += usize::from(cause == Err(Cause::WrongPremise));
        }
    }
    assert!(well_formed > 2000, "{well_formed}");
}
