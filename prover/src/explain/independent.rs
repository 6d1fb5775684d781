//! Faults that share no axiom are repaired apart: a smallest repair is one of each.

use whycert_certs::{Blockers, Coverage, Lists};

use super::circuit::{Atom, Circuit};
use super::{Answer, Stats};

/// The circuit's goal as a disjunction of circuits that share no atom, if there are several. The
/// circuit must be simplified. Their axioms are its [`super::Var`]s.
pub(super) fn split(circuit: &Circuit) -> Option<Vec<Circuit>> {
    let mut is_taken = vec![false; circuit.heads.len()];
    let mut numbers: Vec<Option<Atom>> = vec![None; circuit.atoms];
    let mut pieces = Vec::new();
    for &start in circuit.rules_of.of(circuit.goal) {
        let (mut rules, mut atoms, mut pending) = (Vec::new(), Vec::new(), vec![start]);
        while let Some(rule) = pending.pop() {
            if std::mem::replace(&mut is_taken[rule as usize], true) {
                continue;
            }
            rules.push(rule);
            for &atom in circuit.bodies.of(rule).iter().chain([&circuit.heads[rule as usize]]) {
                if atom != circuit.goal && numbers[atom as usize].replace(0).is_none() {
                    atoms.push(atom);
                    pending.extend(circuit.uses.of(atom).iter().chain(circuit.rules_of.of(atom)));
                }
            }
        }
        if rules.len() == circuit.heads.len() {
            return None;
        } else if !rules.is_empty() {
            pieces.push(piece(circuit, rules, atoms, &mut numbers));
        }
    }
    (!pieces.is_empty()).then_some(pieces)
}

fn piece(
    circuit: &Circuit,
    mut rules: Vec<u32>,
    mut atoms: Vec<Atom>,
    numbers: &mut [Option<Atom>],
) -> Circuit {
    rules.sort_unstable();
    atoms.sort_unstable();
    (0..).zip(&atoms).for_each(|(number, &atom)| numbers[atom as usize] = Some(number));
    let goal = atoms.len() as Atom;
    let number = |&atom: &Atom| numbers[atom as usize].unwrap_or(goal);
    let heads = rules.iter().map(|&rule| number(&circuit.heads[rule as usize])).collect();
    let bodies = rules.iter().map(|&rule| circuit.bodies.of(rule).iter().map(number)).collect();
    atoms.retain(|&atom| circuit.is_axiom(atom));
    Circuit::new(super::as_axioms(atoms), goal as usize + 1, goal, heads, bodies)
}

/// The repair made of the one repair of each piece, with the least coverage that they have.
pub(super) fn join(answers: &[Answer]) -> Answer {
    let mut repair = Vec::from_iter(answers.iter().flat_map(|it| it.sets.items()).copied());
    repair.sort_unstable();
    let blockers = answers.iter().map(|answer| match &answer.coverage {
        Coverage::All(blockers) | Coverage::Smallest(blockers) => Some(blockers),
        Coverage::Some | Coverage::AllBySweep(_) => None,
    });
    let coverage = blockers.collect::<Option<Vec<_>>>().map_or(Coverage::Some, |all| {
        let order = all.iter().flat_map(|it| &it.order).copied().collect();
        // From the bottom of the diagram up, which is the cheap way to build it.
        let sets = all.iter().rev().flat_map(|it| it.sets.iter()).map(|it| it.iter().copied());
        let blockers = Blockers { order, sets: sets.collect() };
        match answers.iter().all(|it| matches!(it.coverage, Coverage::All(_))) {
            true => Coverage::All(blockers),
            false => Coverage::Smallest(blockers),
        }
    });
    Answer { sets: Lists::from_iter([repair]), coverage, stats: Stats::default() }
}
