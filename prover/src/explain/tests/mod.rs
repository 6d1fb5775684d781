//! The searches against brute force, on graphs made here.

mod academic;
mod audit;
mod exponential;
mod random;

use whycert_certs::AxiomId;

use super::{Answer, Kind, Method, Request, Wanted, trace};
use crate::{Budget, Inference, Inferences};

const KINDS: [Kind; 2] = [Kind::Justifications, Kind::Repairs];
const METHODS: [Method; 2] = [Method::Trace, Method::Hst];

fn add(graph: &mut Inferences, conclusion: u32, axiom: Option<u32>, premises: &[u32]) {
    graph.facts = premises.iter().fold(graph.facts.max(conclusion + 1), |n, fact| n.max(fact + 1));
    graph.steps.push(Inference { conclusion, axiom: axiom.map(AxiomId) });
    graph.premises.push(premises.iter().copied());
}

fn entails(graph: &Inferences, present: impl Fn(AxiomId) -> bool) -> bool {
    let mut known = vec![false; graph.facts.max(1) as usize];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (step, premises) in graph.steps.iter().zip(graph.premises.iter()) {
            if step.axiom.is_none_or(&present) && premises.iter().all(|&it| known[it as usize]) {
                changed |= !std::mem::replace(&mut known[step.conclusion as usize], true);
            }
        }
    }
    known[Inferences::GOAL as usize]
}

fn ask(kind: Kind, graph: &Inferences, method: Method, wanted: Wanted) -> Answer {
    let request = Request { method, wanted, ..Request::default() };
    trace(kind, graph, &request, &Budget::default()).unwrap()
}

fn sets(answer: &Answer) -> Vec<Vec<u32>> {
    answer.sets.iter().map(|set| set.iter().map(|axiom| axiom.0).collect()).collect()
}
