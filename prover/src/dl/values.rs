//! Fits the data nodes of a model into the finite sets of values that they are in.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use whycert_certs::Lists;
use whycert_certs::dl::{Concept, ConceptId, Edge, Node};

use super::index::Index;

/// Each node takes values of its own, so the nodes of a set that has too few become one. Gives the
/// names of the nodes that are left, and renumbers the edges. None, if that might not be a model.
pub fn fit(
    mut names: Vec<Vec<ConceptId>>,
    edges: &mut [Edge],
    index: &Index,
) -> Option<Lists<ConceptId>> {
    let mut sets: BTreeMap<(ConceptId, u64), Vec<usize>> = BTreeMap::new();
    for (node, own) in names.iter().enumerate() {
        let mut finite = own.iter().filter_map(|&it| match index.ontology.concepts[it] {
            Concept::Values(size) => Some((it, size?)),
            _ => None,
        });
        finite.next().into_iter().for_each(|set| sets.entry(set).or_default().push(node));
        // It is not known which other literals that of a custom datatype can be.
        if finite.next().is_some() {
            return None;
        }
    }
    let (widths, mut places) = (widths(edges, &names), Vec::from_iter(0..names.len()));
    for ((_, size), nodes) in sets {
        if nodes.iter().map(|&node| widths[node]).sum::<u64>() <= size {
            continue;
        }
        // The search has seen what a key makes of a shared value only if that is the set's one value.
        if size > 1 && index.has_data_keys {
            return None;
        }
        let mut all = Vec::from_iter(nodes.iter().flat_map(|&node| &names[node]).copied());
        all.sort_unstable();
        all.dedup();
        // A node can take on the names from which nothing follows.
        let is_harmless = |name: &ConceptId| {
            !index.info(index.compiled.names[name]).is_premise
                || nodes.iter().all(|&node| names[node].contains(name))
        };
        names[nodes[0]] = all.iter().all(is_harmless).then_some(all)?;
        nodes.iter().for_each(|&node| places[node] = nodes[0]);
    }
    let mut kept = Lists::default();
    for (node, own) in names.into_iter().enumerate() {
        if places[node] == node {
            places[node] = kept.len();
            kept.push(own);
        } else {
            places[node] = places[places[node]];
        }
    }
    for node in edges.iter_mut().flat_map(|edge| edge.to.iter_mut().chain([&mut edge.from])) {
        *node = places[*node as usize] as Node;
    }
    Some(kept)
}

/// For each node, the most edges that one other has to it.
fn widths(edges: &[Edge], names: &[Vec<ConceptId>]) -> Vec<u64> {
    let mut widths = vec![0; names.len()];
    for own in edges.chunk_by(|a, b| a.from == b.from) {
        let mut counts: FxHashMap<Node, u64> = FxHashMap::default();
        for to in own.iter().filter_map(|edge| edge.to) {
            let count = counts.entry(to).or_default();
            *count += 1;
            widths[to as usize] = widths[to as usize].max(*count);
        }
    }
    widths
}
