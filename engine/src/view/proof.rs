//! A checked derivation as people read it, whatever the logic.

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::{AxiomId, Claim, Evidence, GoalId, Lists, StepId};
use whycert_syntax::Document;
use whycert_verdict::{Checked, Citation, el_citations};

use super::{datalog_proof, dl_proof, el_proof};

/// A position in [`Proof::nodes`].
pub type NodeId = u32;

/// The proof of one goal: a graph with no cycle, in flat arrays.
#[derive(Clone, Debug, Default)]
pub struct Proof {
    /// Each comes after its premises.
    pub nodes: Vec<Node>,
    /// The premises of each node. Several nodes may share one.
    pub premises: Lists<NodeId>,
    /// For each node, what else it rests on: negations, comparisons, aggregates, a supposition.
    pub conditions: Lists<String>,
    /// The nodes that conclude the goal: one, or one for each inclusion that an OWL goal holds.
    pub roots: Vec<NodeId>,
    /// The axioms that the nodes cite, each once.
    pub axioms: Vec<Citation>,
}

impl Proof {
    /// The axioms, each after those that its premises use. So one line of reasoning ends before
    /// the next begins, and the axiom that joins them comes last.
    pub fn axioms_by_use(&self) -> Vec<&Citation> {
        let mut is_seen = vec![false; self.nodes.len()];
        let mut is_cited = vec![false; self.axioms.len()];
        let mut waiting: Vec<(NodeId, bool)> =
            self.roots.iter().rev().map(|&root| (root, false)).collect();
        let mut cited = Vec::new();
        while let Some((node, has_premises)) = waiting.pop() {
            if has_premises {
                if let Reason::Stated(axiom) | Reason::Axiom(axiom) =
                    self.nodes[node as usize].reason
                    && !std::mem::replace(&mut is_cited[axiom as usize], true)
                {
                    cited.push(&self.axioms[axiom as usize]);
                }
            } else if !std::mem::replace(&mut is_seen[node as usize], true) {
                waiting.push((node, true));
                waiting.extend(self.premises.of(node).iter().rev().map(|&it| (it, false)));
            }
        }
        cited
    }
}

/// One inference.
#[derive(Clone, Debug)]
pub struct Node {
    /// What it concludes, in the user's notation.
    pub conclusion: String,
    /// Why that follows from the premises.
    pub reason: Reason,
    /// The values of a rule's variables, such as `X = erin, Y = bob`; or empty.
    pub substitution: String,
}

/// Why a conclusion holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It is the axiom at this position in [`Proof::axioms`].
    Stated(u32),
    /// It follows by the rule or axiom at this position in [`Proof::axioms`].
    Axiom(u32),
    /// It follows by logic alone, as this phrase says.
    Logic(&'static str),
}

/// The size of a goal's derivation as the kernel replayed it, with no step folded away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The most inferences on a path. A given fact has depth 0.
    pub depth: u32,
    /// The distinct steps.
    pub steps: usize,
}

/// The derivation of a certificate, which its goals share.
pub struct Derivation<'a> {
    pub(crate) checked: &'a Checked<'a>,
    pub(super) premises: Lists<StepId>,
    /// Where the bindings of each Datalog step start.
    pub(crate) bindings: Vec<usize>,
    depths: Vec<u32>,
    roots: FxHashMap<GoalId, &'a [StepId]>,
}

impl<'a> Derivation<'a> {
    /// Takes time in proportion to the whole derivation.
    pub fn of(checked: &'a Checked<'a>) -> Derivation<'a> {
        let (premises, bindings): (Lists<StepId>, _) = match checked.evidence() {
            Evidence::Datalog(_) => datalog_proof::index(checked),
            Evidence::Dl(evidence) => {
                (evidence.steps.iter().map(dl_proof::premises).collect(), Vec::new())
            }
            Evidence::El(evidence) => {
                let cited = |(id, &step): (StepId, _)| {
                    el_citations(step).0.into_iter().flatten().map(move |back| id.minus(back))
                };
                (StepId::all().zip(&evidence.steps).map(cited).collect(), Vec::new())
            }
        };
        let mut depths: Vec<u32> = Vec::with_capacity(premises.len());
        for (step, premises) in StepId::all().zip(premises.iter()) {
            let below = premises.iter().map(|&it| depths[it] + 1).max();
            depths.push(below.unwrap_or(u32::from(datalog_proof::is_rule(checked, step))));
        }
        let claims = checked.verified.certificate().claims.iter().zip(checked.verified.outcomes());
        let roots = claims.filter_map(|(claim, outcome)| match (claim, outcome) {
            (Claim::Entailed { goal, steps }, Ok(_)) => Some((*goal, &steps[..])),
            _ => None,
        });
        Derivation { checked, premises, bindings, depths, roots: roots.collect() }
    }

    /// The size of a goal's proof; 0 unless the goal was verified to be entailed.
    pub fn size(&self, goal: GoalId) -> Size {
        let depth = self.roots(goal).iter().map(|&root| self.depths[root]).max();
        Size { depth: depth.unwrap_or(0), steps: self.steps(goal).len() }
    }

    /// The proof of a goal; empty unless the goal was verified to be entailed.
    pub fn proof(&self, goal: GoalId) -> Proof {
        let roots = self.roots(goal);
        let steps = self.steps(goal);
        let mut builder = Builder::new(self.checked.document());
        builder.proof.roots = match self.checked.evidence() {
            Evidence::Datalog(_) => datalog_proof::build(self, &steps, roots, &mut builder),
            Evidence::El(evidence) => el_proof::build(self, evidence, &steps, roots, &mut builder),
            Evidence::Dl(_) => dl_proof::build(self.checked, &steps, roots, &mut builder),
        };
        // A goal about properties is reduced to one about stand-ins, such as `r some ?X`.
        let has_stand_in =
            |&root: &NodeId| builder.proof.nodes[root as usize].conclusion.contains('?');
        if matches!(builder.document, Document::Owl(_))
            && builder.proof.roots.iter().any(has_stand_in)
        {
            let text = self.checked.asked.goal_text(goal);
            if !text.contains('?') {
                return builder.in_one_step(text);
            }
        }
        builder.proof
    }

    fn roots(&self, goal: GoalId) -> &'a [StepId] {
        self.roots.get(&goal).copied().unwrap_or_default()
    }

    /// The steps that the goal rests on, ascending.
    pub(crate) fn steps(&self, goal: GoalId) -> Vec<StepId> {
        self.steps_under(self.roots(goal))
    }

    /// The same for some steps, which are among them.
    pub(super) fn steps_under(&self, roots: &[StepId]) -> Vec<StepId> {
        let (mut seen, mut waiting) = (FxHashSet::default(), roots.to_vec());
        while let Some(step) = waiting.pop() {
            if seen.insert(step) {
                waiting.extend(self.premises.of(step));
            }
        }
        let mut steps = Vec::from_iter(seen);
        steps.sort_unstable();
        steps
    }
}

pub(super) struct Builder<'a> {
    document: &'a Document,
    pub proof: Proof,
    cited: FxHashMap<AxiomId, u32>,
}

impl<'a> Builder<'a> {
    fn new(document: &'a Document) -> Builder<'a> {
        Builder { document, proof: Proof::default(), cited: FxHashMap::default() }
    }

    /// A proof that goes from the axioms of this one straight to the conclusion.
    fn in_one_step(&self, conclusion: String) -> Proof {
        let (mut flat, mut cited) = (Builder::new(self.document), Vec::from_iter(&self.cited));
        cited.sort_unstable_by_key(|it| it.1);
        let given = Vec::from_iter(cited.into_iter().map(|it| flat.state(*it.0)));
        let phrase =
            if given.is_empty() { "by the meaning of the terms" } else { "by combining these" };
        let root = match given[..] {
            [only] if flat.proof.nodes[only as usize].conclusion == conclusion => only,
            _ => flat.push(
                Node { conclusion, reason: Reason::Logic(phrase), substitution: String::new() },
                given,
                [],
            ),
        };
        Proof { roots: vec![root], ..flat.proof }
    }

    /// The axiom's position in [`Proof::axioms`].
    pub fn cite(&mut self, axiom: AxiomId) -> u32 {
        *self.cited.entry(axiom).or_insert_with(|| {
            self.proof.axioms.push(Citation::of(self.document, axiom));
            self.proof.axioms.len() as u32 - 1
        })
    }

    /// Adds a node that is the axiom itself.
    pub fn state(&mut self, axiom: AxiomId) -> NodeId {
        let cited = self.cite(axiom);
        let conclusion = self.proof.axioms[cited as usize].text.clone();
        self.push(
            Node { conclusion, reason: Reason::Stated(cited), substitution: String::new() },
            [],
            [],
        )
    }

    pub fn push(
        &mut self,
        node: Node,
        premises: impl IntoIterator<Item = NodeId>,
        conditions: impl IntoIterator<Item = String>,
    ) -> NodeId {
        self.proof.nodes.push(node);
        self.proof.premises.push(premises);
        self.proof.conditions.push(conditions);
        self.proof.nodes.len() as NodeId - 1
    }
}

/// The position of a step among the ascending steps of one goal.
pub(super) fn position(steps: &[StepId], step: StepId) -> usize {
    steps.partition_point(|&it| it < step)
}
