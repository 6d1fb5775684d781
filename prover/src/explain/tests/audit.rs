//! Checks an answer and its tree by their definitions.

use whycert_certs::{AxiomId, Coverage, Node};

use super::{Answer, Inferences, Kind, entails};

/// Whether the axioms for which `chosen` holds contain a set of `kind`.
pub fn works(
    kind: Kind,
    graph: &Inferences,
    keep: &[AxiomId],
    chosen: impl Fn(AxiomId) -> bool,
) -> bool {
    let removing = kind == Kind::Repairs;
    entails(graph, |axiom| keep.contains(&axiom) || chosen(axiom) != removing) != removing
}

pub fn audit(kind: Kind, graph: &Inferences, keep: &[AxiomId], answer: &Answer) {
    assert!(answer.sets.iter().is_sorted_by_key(<[_]>::len));
    for set in answer.sets.iter() {
        assert!(set.is_sorted() && works(kind, graph, keep, |it| set.contains(&it)));
        for &spare in set {
            assert!(!works(kind, graph, keep, |it| it != spare && set.contains(&it)));
        }
    }
    let (Coverage::All(tree) | Coverage::Smallest(tree)) = &answer.coverage else {
        assert!(answer.coverage == Coverage::AllBySweep || !answer.sets.is_empty());
        return;
    };
    for blocker in tree.blockers.iter() {
        assert!(blocker.is_sorted() && !works(kind, graph, keep, |it| !blocker.contains(&it)));
    }
    // Each split above the node, and whether the path chooses it.
    let mut path: Vec<(AxiomId, bool)> = Vec::new();
    for (index, &node) in tree.nodes.iter().enumerate() {
        let all = |set: Option<&[AxiomId]>, chosen| {
            set.unwrap().iter().all(|&axiom| path.contains(&(axiom, chosen)))
        };
        match node {
            Node::Split(axiom) => {
                assert!(path.iter().all(|&(other, _)| other != axiom));
                path.push((axiom, true));
                continue;
            }
            Node::Listed(id) => assert!(all(answer.sets.get(id as usize), true)),
            Node::Blocked(id) => assert!(all(tree.blockers.get(id as usize), false)),
            Node::Large => {
                assert!(matches!(answer.coverage, Coverage::Smallest(_)));
                assert!(path.iter().filter(|split| split.1).count() >= answer.sets.of(0).len());
            }
        }
        while path.pop_if(|split| !split.1).is_some() {}
        assert_eq!(path.is_empty(), index + 1 == tree.nodes.len());
        path.last_mut().into_iter().for_each(|split| split.1 = false);
    }
    assert!(path.is_empty() && !tree.nodes.is_empty());
}
