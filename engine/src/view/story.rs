//! A justification in the order in which its proof uses it.

use serde::Serialize;
use whycert_verdict::Citation;

use super::{NodeId, Proof, Reason};

/// A justification, with the part of each axiom that plays a role.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Story {
    /// In the order of [`Proof::story`].
    pub axioms: Vec<Needed>,
    /// The goal's proof from those parts alone.
    #[serde(skip)]
    pub proof: Proof,
    /// Whether every way to strike out more was tried.
    pub exhaustive: bool,
    /// Whether an axiom's unsupported remainder might make another one spare.
    pub supported_part_only: bool,
}

/// One axiom of a [`Story`].
#[derive(Clone, Debug, Serialize)]
pub struct Needed {
    /// The axiom as it is written.
    #[serde(flatten)]
    pub axiom: Citation,
    /// A weaker axiom that follows from it, and serves as well.
    pub weakened: Option<String>,
}

impl Proof {
    /// The axioms, each after those that its premises use. So one line of reasoning ends before
    /// the next begins, and the axiom that joins them comes last.
    pub fn story(&self) -> Vec<&Citation> {
        let mut is_seen = vec![false; self.nodes.len()];
        let mut is_told = vec![false; self.axioms.len()];
        let mut waiting: Vec<(NodeId, bool)> =
            self.roots.iter().rev().map(|&root| (root, false)).collect();
        let mut story = Vec::new();
        while let Some((node, has_premises)) = waiting.pop() {
            if has_premises {
                if let Reason::Stated(axiom) | Reason::Axiom(axiom) =
                    self.nodes[node as usize].reason
                    && !std::mem::replace(&mut is_told[axiom as usize], true)
                {
                    story.push(&self.axioms[axiom as usize]);
                }
            } else if !std::mem::replace(&mut is_seen[node as usize], true) {
                waiting.push((node, true));
                waiting.extend(self.premises.of(node).iter().rev().map(|&it| (it, false)));
            }
        }
        story
    }
}
