//! Triples over numbered nodes, and their index by subject.

use std::cell::Cell;
use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use oxrdf::{NamedNode, Term};

use super::words::{WORDS, Word};
use crate::owl::{FileId, Source};

pub type NodeId = u32;
/// A subject, a predicate and an object.
pub type Triple = [NodeId; 3];

/// Lists can share their tails. All uses together may visit this many cells for each triple.
const MAX_CELL_VISITS: usize = 100;

/// Why some triples are no expression or axiom.
#[derive(Clone, Debug)]
pub enum Fault {
    /// The mapping has no pattern for them, so they are left out.
    Malformed,
    /// They are cyclic or past a limit, so the file is refused.
    Refused(String),
}

/// The triples of all RDF files of an import closure.
pub struct Graph {
    /// In source order.
    pub(super) triples: Vec<(Triple, Source)>,
    /// A blank node comes with its file, outside of which its label means nothing.
    nodes: Vec<(Term, FileId)>,
    ids: HashTable<(NodeId, u64)>,
    hasher: DefaultHashBuilder,
}

impl Default for Graph {
    fn default() -> Graph {
        let (triples, nodes, ids, hasher) = Default::default();
        let mut graph = Graph { triples, nodes, ids, hasher };
        for (_, namespace, local) in WORDS {
            graph.node(NamedNode::new_unchecked([*namespace, local].concat()).into(), 0);
        }
        graph
    }
}

impl Graph {
    pub(super) fn node(&mut self, term: Term, file: FileId) -> NodeId {
        let scope = if term.is_blank_node() { file } else { 0 };
        let node = (term, scope);
        let hash = self.hasher.hash_one(&node);
        let same = |&(id, its): &(NodeId, u64)| its == hash && self.nodes[id as usize] == node;
        if let Some(&(id, _)) = self.ids.find(hash, same) {
            return id;
        }
        let id = self.node_count();
        self.nodes.push(node);
        self.ids.insert_unique(hash, (id, hash), |it| it.1);
        id
    }

    /// The node of a term, if the graph has it.
    pub(super) fn find(&self, term: Term, file: FileId) -> Option<NodeId> {
        let scope = if term.is_blank_node() { file } else { 0 };
        let node = (term, scope);
        let same = |&(id, _): &(NodeId, u64)| self.nodes[id as usize] == node;
        self.ids.find(self.hasher.hash_one(&node), same).map(|it| it.0)
    }

    pub(super) fn node_count(&self) -> NodeId {
        self.nodes.len() as NodeId
    }

    pub(super) fn term(&self, node: NodeId) -> &Term {
        &self.nodes[node as usize].0
    }

    pub(super) fn file_of_blank(&self, node: NodeId) -> FileId {
        self.nodes[node as usize].1
    }

    pub(super) fn iri(&self, node: NodeId) -> Option<&str> {
        match self.term(node) {
            Term::NamedNode(name) => Some(name.as_str()),
            _ => None,
        }
    }
}

/// The distinct triples of a graph, sorted.
pub struct Index {
    sorted: Vec<Triple>,
    /// Where the triples of each subject start.
    starts: Vec<usize>,
    visits_left: Cell<usize>,
}

impl Index {
    pub fn new(graph: &Graph) -> Index {
        let mut sorted: Vec<Triple> = graph.triples.iter().map(|it| it.0).collect();
        sorted.sort_unstable_by_key(|&[s, p, o]| (u64::from(s) << 32 | u64::from(p), o));
        sorted.dedup();
        let mut starts = Vec::new();
        for (position, &[subject, ..]) in sorted.iter().enumerate() {
            starts.resize(subject as usize + 1, position);
        }
        starts.resize(graph.nodes.len() + 1, sorted.len());
        Index { visits_left: Cell::new(sorted.len() * MAX_CELL_VISITS), sorted, starts }
    }

    /// The triples with this subject.
    pub fn about(&self, subject: NodeId) -> &[Triple] {
        &self.sorted[self.starts[subject as usize]..self.starts[subject as usize + 1]]
    }

    pub fn contains(&self, triple: Triple) -> bool {
        self.about(triple[0]).binary_search(&triple).is_ok()
    }

    /// Those triples with this subject that define an expression.
    pub fn definition(&self, subject: NodeId) -> &[Triple] {
        let about = self.about(subject);
        &about[..about.partition_point(|it| Word::of(it[1]).is_some_and(Word::defines))]
    }

    /// The triples with this subject and predicate.
    pub fn all(&self, subject: NodeId, predicate: Word) -> &[Triple] {
        let about = self.about(subject);
        let rest = &about[about.partition_point(|it| it[1] < predicate.node())..];
        &rest[..rest.partition_point(|it| it[1] == predicate.node())]
    }

    /// The only object of a subject by any of these predicates.
    pub fn one(&self, subject: NodeId, predicates: &[Word]) -> Result<NodeId, Fault> {
        let mut matching = predicates.iter().flat_map(|&word| self.all(subject, word));
        match (matching.next(), matching.next()) {
            (Some(only), None) => Ok(only[2]),
            _ => Err(Fault::Malformed),
        }
    }

    /// The members of an RDF list.
    pub fn list(&self, mut cell: NodeId) -> Result<Vec<NodeId>, Fault> {
        let mut members = Vec::new();
        while cell != Word::Nil.node() {
            if members.len() > self.sorted.len() {
                return Err(Fault::Refused("a list runs in a cycle".into()));
            }
            self.visits_left.set(self.visits_left.get().checked_sub(1).ok_or_else(|| {
                Fault::Refused(format!(
                    "lists are shared beyond the limit of {MAX_CELL_VISITS} members for each triple"
                ))
            })?);
            members.push(self.one(cell, &[Word::First])?);
            cell = self.one(cell, &[Word::Rest])?;
        }
        Ok(members)
    }
}
