//! The strongly connected components of a graph.

use crate::{Id, Lists};

const NONE: u32 = u32::MAX;

/// The component of each of so many nodes, given each node's successors. An edge never leads to a
/// component with a higher number. This is Tarjan's algorithm, without recursion.
pub fn strong_components(nodes: usize, successors: &Lists<impl Id>) -> Vec<u32> {
    let (mut component, mut finished) = (vec![NONE; nodes], 0);
    // A node's place on `open`, lowered to that of the earliest one that it reaches.
    let mut low = vec![NONE; nodes];
    let (mut open, mut path) = (Vec::new(), Vec::new());
    for root in 0..nodes {
        let mut entering = (low[root] == NONE).then_some(root);
        loop {
            if let Some(node) = entering.take() {
                low[node] = open.len() as u32;
                path.push((node, open.len(), successors.of(node as u32)));
                open.push(node);
            }
            let Some((node, place, edges)) = path.last_mut() else { break };
            match edges.first().map(|next| next.index()) {
                Some(next) if low[next] == NONE => entering = Some(next),
                Some(next) => {
                    if component[next] == NONE {
                        low[*node] = low[*node].min(low[next]);
                    }
                    *edges = &edges[1..];
                }
                None => {
                    if low[*node] as usize == *place {
                        open.drain(*place..).for_each(|member| component[member] = finished);
                        finished += 1;
                    }
                    path.pop();
                }
            }
        }
    }
    component
}
