//! Finds recursion through negation or aggregation, which Soufflé and Nemo do not allow.

use std::collections::VecDeque;

use whycert_certs::datalog::{Literal, Program, RelationId};
use whycert_certs::strong_components;

/// A rule whose head its own negated or aggregated atom depends on.
pub(super) struct Cycle {
    pub rule: usize,
    pub through: &'static str,
    /// From the head round to the head; each relation depends on the next.
    pub relations: Vec<usize>,
}

pub(super) fn unstratified(program: &Program) -> Option<Cycle> {
    let mut needs = vec![Vec::new(); program.relations.len()];
    let mut strict = Vec::new();
    for (position, rule) in program.rules.iter().enumerate() {
        let head = rule.head.relation as usize;
        each_atom(&rule.body, None, &mut |relation, through| {
            needs[head].push(relation as usize);
            strict.extend(through.map(|through| (position, head, relation as usize, through)));
        });
    }
    let successors = needs.iter().map(|all| all.iter().map(|&it| it as u32)).collect();
    let component = strong_components(needs.len(), &successors);
    let (rule, head, needed, through) =
        strict.into_iter().find(|it| component[it.1] == component[it.2])?;
    let relations = [head].into_iter().chain(shortest_path(&needs, needed, head)).collect();
    Some(Cycle { rule, through, relations })
}

pub(super) fn each_atom(
    body: &[Literal],
    through: Option<&'static str>,
    visit: &mut dyn FnMut(RelationId, Option<&'static str>),
) {
    for literal in body {
        match literal {
            Literal::Holds(atom) => visit(atom.relation, through),
            Literal::Lacks(atom) => visit(atom.relation, through.or(Some("negation"))),
            Literal::Aggregate(aggregate) => {
                each_atom(&aggregate.body, Some("an aggregate"), visit)
            }
            _ => {}
        }
    }
}

fn shortest_path(edges: &[Vec<usize>], from: usize, to: usize) -> Vec<usize> {
    let mut previous = vec![None; edges.len()];
    let mut queue = VecDeque::from([from]);
    while let Some(node) = queue.pop_front() {
        for &next in &edges[node] {
            if next != from && previous[next].is_none() {
                previous[next] = Some(node);
                queue.push_back(next);
            }
        }
    }
    let mut path: Vec<_> = std::iter::successors(Some(to), |&node| previous[node]).collect();
    path.reverse();
    path
}
