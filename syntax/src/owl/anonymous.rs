//! Canonical labels for anonymous individuals, taken from what the axioms say about them.

use hashbrown::HashMap;

use super::canonical::canonicalise;
use super::{Op, TermId, Terms};

/// How far from an individual a difference may lie and still tell it from another.
const ROUNDS: usize = 4;

/// Relabels the anonymous individuals of the axioms `b1`, `b2`, … Those that the axioms do not tell
/// apart stay in the order in which they were read.
pub fn relabel(terms: &mut Terms, axioms: &mut [TermId]) {
    if !terms.ids().any(|term| terms.op(term) == Op::AnonymousIndividual) {
        return;
    }
    let mut axioms: Vec<&mut TermId> =
        axioms.iter_mut().filter(|axiom| !terms.anonymous_in(**axiom).is_empty()).collect();
    let mut individuals: Vec<TermId> =
        axioms.iter().flat_map(|axiom| terms.anonymous_in(**axiom)).collect();
    individuals.sort_unstable();
    individuals.dedup();

    let mut colours: HashMap<TermId, usize> = individuals.iter().map(|&it| (it, 0)).collect();
    for _ in 0..ROUNDS {
        let mut scratch = Terms::default();
        let label = |individual| format!("{:010}", colours[&individual]);
        let roots: Vec<TermId> =
            axioms.iter().map(|axiom| renamed(terms, **axiom, &mut scratch, &label)).collect();
        let (_, ranks) = canonicalise(scratch, &roots);
        let mut mentions: HashMap<TermId, Vec<(TermId, bool)>> = HashMap::new();
        for (axiom, rank) in axioms.iter().zip(ranks) {
            for individual in terms.anonymous_in(**axiom) {
                let mention = (rank, is_source(terms, **axiom, individual));
                mentions.entry(individual).or_default().push(mention);
            }
        }
        for list in mentions.values_mut() {
            list.sort_unstable();
            list.dedup();
        }
        individuals.sort_by_key(|it| (colours[it], &mentions[it], *it));
        let alike = |a: &TermId, b: &TermId| colours[a] == colours[b] && mentions[a] == mentions[b];
        let classes = individuals.chunk_by(alike).enumerate();
        colours =
            classes.flat_map(|(colour, all)| all.iter().map(move |&it| (it, colour))).collect();
    }

    let numbers: HashMap<TermId, usize> = individuals.into_iter().zip(1..).collect();
    let mut scratch = Terms::default();
    for axiom in &mut axioms {
        let copy = renamed(terms, **axiom, &mut scratch, &|it| format!("b{}", numbers[&it]));
        **axiom = terms.copy(&scratch, copy);
    }
}

/// Whether the axiom asserts or denies an edge that starts at the individual.
fn is_source(terms: &Terms, axiom: TermId, individual: TermId) -> bool {
    match (terms.op(axiom), terms.args(axiom)) {
        (Op::ObjectPropertyAssertion | Op::NegativeObjectPropertyAssertion, &[role, from, to]) => {
            individual == if terms.op(role) == Op::ObjectInverseOf { to } else { from }
        }
        _ => false,
    }
}

/// Copies a term, with a new label for each anonymous individual.
fn renamed(
    from: &Terms,
    term: TermId,
    to: &mut Terms,
    label: &impl Fn(TermId) -> String,
) -> TermId {
    match from.op(term) {
        op @ Op::AnonymousIndividual => to.leaf(op, &label(term)),
        op if op.is_leaf() => to.leaf(op, from.text(term)),
        op => {
            let args: Vec<_> =
                from.args(term).iter().map(|&it| renamed(from, it, to, label)).collect();
            to.intern(op, &args)
        }
    }
}
