//! Proofs from some of the axioms, for judging the steps of someone else's derivation.

use whycert_certs::dl::{self, Axioms, Concept, Evidence, Expression, Ontology, Part, Role};
use whycert_certs::{AxiomId, GoalId};

use super::decide::{Decision, decide};
use super::steps::Written;
use crate::Budget;

/// The axioms of a proof of the goal from these, if one is found. Both lists are ascending.
pub fn proof_from(
    ontology: &Ontology,
    goal: GoalId,
    axioms: Vec<AxiomId>,
    budget: &Budget,
) -> Option<Vec<AxiomId>> {
    let mut written = Written::new(ontology);
    let proof = add_proof(ontology, goal, axioms, &mut written, budget)?;
    Some(written.axioms_of(&proof.steps))
}

/// Evidence that each goal follows from its ascending axioms, where a proof is found.
pub fn proofs_from(
    ontology: &Ontology,
    goals: impl Iterator<Item = (GoalId, Vec<AxiomId>)>,
    budget: &Budget,
) -> Evidence {
    let mut written = Written::new(ontology);
    let proofs =
        goals.filter_map(|(goal, axioms)| add_proof(ontology, goal, axioms, &mut written, budget));
    Evidence { proofs: proofs.collect(), models: Vec::new(), ..written.evidence }
}

fn add_proof(
    ontology: &Ontology,
    goal: GoalId,
    axioms: Vec<AxiomId>,
    written: &mut Written,
    budget: &Budget,
) -> Option<dl::Proof> {
    match decide(ontology, &Axioms::Only(axioms), &[goal], written, budget).ok()?.pop()? {
        Decision::Entailed(steps) => Some(dl::Proof { goal, steps }),
        _ => None,
    }
}

/// The axioms that could be the one which some `premises` lack to entail a goal, ascending. Each
/// other is true once the classes and properties that goals and premises do not mention are empty:
/// it is ⊥-local.
pub fn bearing_on(
    ontology: &Ontology,
    goals: &[GoalId],
    is_premise: impl Fn(AxiomId) -> bool,
) -> Vec<AxiomId> {
    let mut signature = Signature {
        concepts: vec![false; ontology.concepts.len()],
        properties: vec![false; ontology.properties.len()],
    };
    for &(sub, sup) in goals.iter().flat_map(|&it| &ontology.goals[it as usize].inclusions) {
        signature.add(&[sub, sup], &[]);
    }
    for (part, _) in ontology.parts.iter().filter(|it| it.1.is_none_or(&is_premise)) {
        match part {
            Part::Cover(members) | Part::Disjoint(members) => signature.add(members, &[]),
            Part::Chain(links, role) => signature.add(&[], &[links, &[*role][..]].concat()),
            Part::DisjointRoles(members) => signature.add(&[], members),
            Part::Rule(..) => [&mut signature.concepts, &mut signature.properties]
                .into_iter()
                .for_each(|it| it.fill(true)),
        }
    }
    let is_empty = signature.empty_expressions(ontology);
    let is_empty = |it: Expression| is_empty[it.0 as usize];
    let is_local = |part: &Part| match part {
        Part::Cover(members) => members.iter().any(|&it| is_empty(!it)),
        Part::Disjoint(members) => members.iter().filter(|&&it| !is_empty(it)).count() < 2,
        Part::Chain(links, _) => links.iter().any(|&it| !signature.has(it)),
        Part::DisjointRoles(members) => members.iter().filter(|&&it| signature.has(it)).count() < 2,
        Part::Rule(..) => false,
    };
    let mut axioms =
        Vec::from_iter(ontology.parts.iter().filter(|it| !is_local(&it.0)).filter_map(|it| it.1));
    axioms.dedup();
    axioms
}

/// Which concepts and properties are mentioned.
struct Signature {
    concepts: Vec<bool>,
    properties: Vec<bool>,
}

impl Signature {
    fn add(&mut self, expressions: &[Expression], roles: &[Role]) {
        expressions.iter().for_each(|it| self.concepts[it.concept()] = true);
        roles.iter().for_each(|it| self.properties[it.property() as usize] = true);
    }

    fn has(&self, role: Role) -> bool {
        self.properties[role.property() as usize]
    }

    /// Adds all that is in the concepts. Then tells of each expression whether it is empty if the
    /// other classes and properties are.
    fn empty_expressions(&mut self, ontology: &Ontology) -> Vec<bool> {
        for (id, concept) in ontology.concepts.iter().enumerate().rev() {
            match *concept {
                _ if !self.concepts[id] => {}
                Concept::AtLeast(_, role, _) | Concept::HasSelf(role) => {
                    self.add(concept.operands(), &[role])
                }
                _ => self.add(concept.operands(), &[]),
            }
        }
        let mut is_empty: Vec<bool> = Vec::new();
        for (concept, &is_mentioned) in ontology.concepts.iter().zip(&self.concepts) {
            let empty = |it: &Expression| is_empty[it.0 as usize];
            let own_and_complement = match concept {
                Concept::Nothing => [true, false],
                Concept::Class => [!is_mentioned, false],
                Concept::And(members) => {
                    [members.iter().any(empty), members.iter().all(|&it| empty(&!it))]
                }
                Concept::AtLeast(_, role, filler) => [!self.has(*role) || empty(filler), false],
                Concept::HasSelf(role) => [!self.has(*role), false],
                _ => [false, false],
            };
            is_empty.extend(own_and_complement);
        }
        is_empty
    }
}
