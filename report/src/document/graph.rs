//! A graph with text at its nodes, cut to a size.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::Serialize;
use whycert_verdict::counted;

use super::Label;

/// A graph of `n` nodes has at most `n` times so many edges.
const EDGES_PER_NODE: usize = 3;

/// The part of a graph that lies nearest to its roots.
#[derive(Debug, Serialize)]
pub struct Graph {
    /// What it shows.
    pub title: String,
    /// How it reads best.
    pub layout: Layout,
    /// So many of the first nodes are roots.
    pub roots: usize,
    /// In breadth-first order.
    pub nodes: Vec<Node>,
    /// The notes of the nodes, each once: a long proof cites the same few rules again and again.
    pub notes: Vec<Label>,
    /// In a hierarchy, what else each node is known by: its IRI first. A mere group has nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<Vec<Label>>,
    /// The nodes that start a long run of like steps, which stays closed until the reader opens it.
    pub runs: Vec<usize>,
}

/// How a graph reads best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// Each node rests on, or contains, those below it. It may be huge, and its arrows point up.
    Outline,
    /// An outline of named things, each of which may stand under several others.
    Hierarchy,
    /// A small picture with labelled arrows.
    Network,
}

/// A box in a graph.
#[derive(Debug, Serialize)]
pub struct Node {
    /// Its first line.
    pub label: Label,
    /// Its colour.
    pub role: Role,
    /// Its further lines, as positions in [`Graph::notes`].
    pub notes: Vec<usize>,
    /// Where it leads.
    pub edges: Vec<Edge>,
}

/// A position in [`Graph::nodes`], and a label that may be empty.
#[derive(Debug, Serialize)]
pub struct Edge(pub usize, pub Label);

/// What a node stands for. Its text says so too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// What the graph is about.
    Focus,
    /// Something on the way.
    Inner,
    /// A good end: an axiom, an individual, a repair.
    Given,
    /// A bad end: a condition that fails, a closed branch.
    Failed,
}

/// A node whose neighbours still go by keys of the caller's own.
pub(crate) struct Draft<K> {
    pub label: String,
    pub role: Role,
    pub notes: Vec<String>,
    pub edges: Vec<(K, String)>,
}

pub(crate) fn unlabelled<K>(keys: impl IntoIterator<Item = K>) -> Vec<(K, String)> {
    keys.into_iter().map(|key| (key, String::new())).collect()
}

impl Graph {
    /// Walks from the roots until there are `most` nodes. A node that loses an edge says so.
    pub(crate) fn explore<K: Copy + Eq + Hash>(
        title: impl Into<String>,
        layout: Layout,
        roots: impl IntoIterator<Item = K>,
        most: usize,
        mut draft: impl FnMut(K) -> Draft<K>,
    ) -> Graph {
        let (mut ids, mut waiting) = (FxHashMap::default(), VecDeque::new());
        for root in roots {
            ids.entry(root).or_insert_with(|| {
                waiting.push_back(root);
                waiting.len() - 1
            });
        }
        let (title, roots) = (title.into(), waiting.len());
        let (nodes, notes, aliases, runs) = Default::default();
        let mut graph = Graph { title, layout, roots, nodes, notes, aliases, runs };
        let (mut note_ids, mut room) = (FxHashMap::default(), most.saturating_mul(EDGES_PER_NODE));
        while let Some(key) = waiting.pop_front() {
            let Draft { label, role, mut notes, edges: wanted } = draft(key);
            let (count, mut edges) = (wanted.len(), Vec::new());
            for (to, label) in wanted {
                let next = ids.len();
                if room > 0 && (next < most || ids.contains_key(&to)) {
                    room -= 1;
                    let id = ids.entry(to).or_insert_with(|| {
                        waiting.push_back(to);
                        next
                    });
                    edges.push(Edge(*id, Label::new(label)));
                }
            }
            if edges.len() < count {
                notes.push(format!("... {} not shown", counted(count - edges.len(), "link")));
            }
            let intern = |note: String| {
                *note_ids.entry(note).or_insert_with_key(|note| {
                    graph.notes.push(Label::new(note));
                    graph.notes.len() - 1
                })
            };
            let notes = notes.into_iter().map(intern).collect();
            graph.nodes.push(Node { label: Label::new(label), role, notes, edges });
        }
        graph
    }

    /// For each node, how many edges lead to it. To be a root counts as one.
    pub fn uses(&self) -> Vec<usize> {
        let mut uses = vec![0; self.nodes.len()];
        let targets = self.nodes.iter().flat_map(|node| &node.edges).map(|edge| edge.0);
        targets.chain(0..self.roots).for_each(|id| uses[id] += 1);
        uses
    }

    /// The further lines of one of its nodes.
    pub fn notes_of<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Label> {
        node.notes.iter().map(|&note| &self.notes[note])
    }
}
