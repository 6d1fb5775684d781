//! A proof as a tree of lines.

use std::collections::VecDeque;
use std::slice::Iter;

use whycert_console::{Lines, say};

use whycert_engine::view::{NodeId, Proof, Reason};

/// A subproof deeper than this is continued further down, so that no line grows with the depth.
const DEEPEST: usize = 16;

/// Writes the proof in time and space in proportion to its size. A shared subproof is written
/// once, with a mark that its other uses refer to.
pub fn proof(out: &mut Lines, proof: &Proof) {
    let mut uses = vec![0u8; proof.nodes.len()];
    for &node in proof.premises.items().iter().chain(&proof.roots) {
        uses[node as usize] = uses[node as usize].saturating_add(1);
    }
    let marks = vec![Mark::None; proof.nodes.len()];
    let mut writer = Writer {
        out,
        proof,
        uses,
        marks,
        last_mark: 0,
        later: proof.roots.iter().copied().collect(),
    };
    while let Some(root) = writer.later.pop_front() {
        if !matches!(writer.marks[root as usize], Mark::Above(_)) {
            writer.out.line("");
            writer.tree(root);
        }
    }
}

#[derive(Clone, Copy)]
enum Mark {
    None,
    /// Its subproof has been written under this number.
    Above(u32),
    /// Its subproof will be written under this number.
    Below(u32),
}

struct Writer<'a, 'b> {
    out: &'a mut Lines<'b>,
    proof: &'a Proof,
    uses: Vec<u8>,
    marks: Vec<Mark>,
    last_mark: u32,
    /// The roots of the trees that are still to be written.
    later: VecDeque<NodeId>,
}

impl<'a> Writer<'a, '_> {
    fn tree(&mut self, root: NodeId) {
        // For each open node: its premises that are left, and the length of their margin.
        let mut open = vec![(self.node(root, "", "", 0), 0)];
        let mut margin = String::new();
        while let Some((premises, width)) = open.last_mut() {
            let Some(&node) = premises.next() else {
                open.pop();
                continue;
            };
            let (branch, stem) =
                if premises.len() == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            margin.truncate(*width);
            let first = format!("{margin}{branch}");
            margin.push_str(stem);
            let premises = self.node(node, &first, &margin, open.len());
            open.push((premises, margin.len()));
        }
    }

    /// Writes a node's own lines, and returns the premises to write under them.
    fn node(&mut self, id: NodeId, first: &str, margin: &str, depth: usize) -> Iter<'a, NodeId> {
        let (node, premises) = (&self.proof.nodes[id as usize], self.proof.premises.of(id));
        let conclusion = &node.conclusion;
        let mark = match self.marks[id as usize] {
            Mark::Above(mark) => return self.refer(first, conclusion, mark, "above"),
            Mark::Below(mark) if depth > 0 => return self.refer(first, conclusion, mark, "below"),
            Mark::Below(mark) => Some(mark),
            Mark::None if premises.is_empty() => None,
            Mark::None if depth >= DEEPEST => {
                self.last_mark += 1;
                self.marks[id as usize] = Mark::Below(self.last_mark);
                self.later.push_back(id);
                return self.refer(first, conclusion, self.last_mark, "below");
            }
            Mark::None => (self.uses[id as usize] > 1).then(|| {
                self.last_mark += 1;
                self.last_mark
            }),
        };
        let label = mark.map_or(String::new(), |mark| {
            self.marks[id as usize] = Mark::Above(mark);
            format!("  #{mark}")
        });
        let stem = if premises.is_empty() { "   " } else { "│  " };
        match node.reason {
            Reason::Stated(axiom) => {
                let axiom = &self.proof.axioms[axiom as usize];
                say!(self.out, "{first}{conclusion}  given [{}]  ({})", axiom.number, axiom.source);
            }
            Reason::Axiom(axiom) => {
                say!(self.out, "{first}{conclusion}{label}");
                say!(self.out, "{margin}{stem}by {}", self.proof.axioms[axiom as usize]);
            }
            Reason::Logic(phrase) => {
                say!(self.out, "{first}{conclusion}{label}");
                say!(self.out, "{margin}{stem}{phrase}");
            }
        }
        if !node.substitution.is_empty() {
            say!(self.out, "{margin}{stem}with {}", node.substitution);
        }
        for condition in self.proof.conditions.of(id) {
            say!(self.out, "{margin}{stem}where {condition}");
        }
        premises.iter()
    }

    fn refer(&mut self, first: &str, conclusion: &str, mark: u32, place: &str) -> Iter<'a, NodeId> {
        say!(self.out, "{first}{conclusion}  see #{mark} {place}");
        [].iter()
    }
}
