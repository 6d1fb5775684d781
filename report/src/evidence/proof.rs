//! Why a goal follows.

use rustc_hash::FxHashSet;
use serde::Serialize;
use whycert_engine::view::{NodeId, Proof, Reason};
use whycert_verdict::Citation;

use super::folding::{Steps, Unfolding};
use crate::document::{Body, Draft, Role, unlabelled};
use crate::format::text::GIVEN;

/// A program's proof with more steps than this is shortened.
const MOST_IN_FULL: usize = 24;

struct Drawn<'a> {
    proof: &'a Proof,
    roots: FxHashSet<NodeId>,
    /// By node, the most inferences on a path below it.
    depths: Vec<u32>,
}

/// Writes each conclusion above its premises.
pub fn proof(body: &mut Body, proof: &Proof) {
    write(body, proof, Unfolding::default(), false);
}

/// The same for part of the proof. That of a program may be shortened.
pub(super) fn write(body: &mut Body, proof: &Proof, unfolding: Unfolding, is_of_program: bool) {
    let mut depths: Vec<u32> = Vec::new();
    for premises in proof.premises.iter() {
        depths.push(premises.iter().map(|&it| depths[it as usize] + 1).max().unwrap_or(0));
    }
    let drawn = Drawn { proof, roots: proof.roots.iter().copied().collect(), depths };
    let is_long = is_of_program && proof.nodes.len() > MOST_IN_FULL;
    unfolding.draw(body, "Proof", &drawn, &proof.roots, is_long);
}

impl Steps for Drawn<'_> {
    fn draft(&self, id: NodeId, is_repeated: bool) -> Draft<NodeId> {
        let (proof, node) = (self.proof, &self.proof.nodes[id as usize]);
        let (role, reason) = match node.reason {
            Reason::Stated(axiom) => {
                let axiom = &proof.axioms[axiom as usize];
                (Role::Given, format!("{GIVEN} [{}]  ({})", axiom.number, axiom.source))
            }
            Reason::Axiom(axiom) if is_repeated => {
                (Role::Inner, format!("by [{}]", proof.axioms[axiom as usize].number))
            }
            Reason::Axiom(axiom) => (Role::Inner, format!("by {}", proof.axioms[axiom as usize])),
            Reason::Logic(phrase) => (Role::Inner, phrase.into()),
        };
        let mut notes = vec![reason];
        if !node.substitution.is_empty() {
            notes.push(format!("with {}", node.substitution));
        }
        notes.extend(proof.conditions.of(id).iter().map(|it| format!("where {it}")));
        Draft {
            label: node.conclusion.clone(),
            role: if self.roots.contains(&id) { Role::Focus } else { role },
            notes,
            edges: unlabelled(proof.premises.of(id).iter().copied()),
        }
    }

    fn rule(&self, id: NodeId) -> Option<u32> {
        let Reason::Axiom(axiom) = self.proof.nodes[id as usize].reason else { return None };
        Some(self.proof.axioms[axiom as usize].number)
    }

    fn next(&self, id: NodeId) -> Option<NodeId> {
        let premises = self.proof.premises.of(id).iter().rev().copied();
        premises.max_by_key(|&premise| self.depths[premise as usize])
    }
}

/// A proof as JSON has it: flat, since a proof may share steps and be too deep for a parser.
#[derive(Serialize)]
pub(crate) struct ProofFields {
    steps: Vec<StepFields>,
    roots: Vec<usize>,
    axioms: Vec<Citation>,
}

#[derive(Serialize)]
struct StepFields {
    conclusion: String,
    /// The number of the axiom that it is, or that it applies.
    axiom: Option<u32>,
    given: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    /// None if they lie too deep.
    premises: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "String::is_empty")]
    with: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    conditions: Vec<String>,
}

impl ProofFields {
    /// The steps within so many levels of a root, each after its premises.
    pub fn new(mut proof: Proof, depth: Option<u32>) -> ProofFields {
        let (depth, mut levels) =
            (depth.unwrap_or(u32::MAX - 1), vec![u32::MAX; proof.nodes.len()]);
        proof.roots.iter().for_each(|&root| levels[root as usize] = 0);
        for (id, premises) in proof.premises.iter().enumerate().rev() {
            let below = levels[id].saturating_add(1);
            premises.iter().for_each(|&it| levels[it as usize] = below.min(levels[it as usize]));
        }
        let (mut steps, mut positions) = (Vec::new(), Vec::new());
        let mut is_cited = vec![false; proof.axioms.len()];
        for ((id, node), level) in (0..).zip(std::mem::take(&mut proof.nodes)).zip(levels) {
            positions.push(steps.len());
            if level > depth {
                continue;
            }
            let (axiom, reason) = match node.reason {
                Reason::Stated(axiom) | Reason::Axiom(axiom) => (Some(axiom as usize), None),
                Reason::Logic(phrase) => (None, Some(phrase)),
            };
            axiom.into_iter().for_each(|it| is_cited[it] = true);
            let premises = Some(proof.premises.of(id)).filter(|it| level < depth || it.is_empty());
            steps.push(StepFields {
                conclusion: node.conclusion,
                axiom: axiom.map(|it| proof.axioms[it].number),
                given: matches!(node.reason, Reason::Stated(_)),
                reason,
                premises: premises
                    .map(|all| all.iter().map(|&it| positions[it as usize]).collect()),
                with: node.substitution,
                conditions: proof.conditions.of(id).to_vec(),
            });
        }
        let mut axioms =
            Vec::from_iter(proof.axioms.into_iter().zip(is_cited).filter(|it| it.1).map(|it| it.0));
        axioms.sort_unstable();
        ProofFields {
            steps,
            roots: proof.roots.iter().map(|&it| positions[it as usize]).collect(),
            axioms,
        }
    }
}
