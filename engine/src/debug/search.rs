//! The search for the likeliest repairs.
//!
//! 1. Each known cause is a conflict, and a cheap hitting set of those is proposed.
//! 2. It is removed, and each class and property that was not known to be satisfiable is asked about.
//!    The others stay satisfiable, since fewer axioms entail no more.
//! 3. If some are still unsatisfiable, their proofs are new conflicts. Otherwise it is a repair, and a
//!    minimal one: each of its axioms is its only one in some verified proof.

use rustc_hash::FxHashSet;
use whycert_certs::AxiomId;
use whycert_certs::el::ConceptId;
use whycert_syntax::Document;
use whycert_verdict::{Checked, Error, Result, Verdict};

use super::causes::{Cause, Originals, Suspect};
use super::conflicts::Conflicts;
use super::suspicion::Suspicion;
use crate::Reasoner;
use crate::reasoner::unless_undecided;
use crate::view::{Concepts, Loss};

/// To ask about so many suspects takes hardly longer than to ask about one.
const FEW_SUSPECTS: usize = 50;

/// A verified minimal repair.
pub(super) struct Repair {
    /// Ascending.
    pub axioms: Vec<AxiomId>,
    /// On the claim that the ontology is coherent without them.
    pub verdict: Verdict,
    pub loss: Option<Loss>,
}

/// One search, which keeps what it has found if it is stopped.
pub(super) struct Search<'a, 'd> {
    pub reasoner: Reasoner<'d>,
    pub classified: &'a Checked<'a>,
    /// Ascending.
    pub keep: &'a [AxiomId],
    /// All that a repair must make satisfiable.
    pub suspects: &'a [Suspect],
    /// So many of the first suspects have no other derived from them.
    pub leaves: usize,
    /// The roots, and then what remained after some proposal.
    pub causes: Vec<Cause>,
    /// The likeliest first.
    pub repairs: Vec<Repair>,
}

impl Search<'_, '_> {
    /// Finds so many repairs, or all if there are fewer.
    pub fn run(&mut self, suspicion: &mut Suspicion, wanted: usize) -> Result<()> {
        let document = self.reasoner.document();
        let originals = Originals::new(document, AxiomId::below(document.theory().axiom_count()));
        let (mut conflicts, mut known, mut sets) = (Conflicts::default(), 0, Vec::new());
        while sets.len() < wanted {
            for Cause { suspect, axioms, .. } in &self.causes[known..] {
                let free = axioms.iter().filter(|it| self.keep.binary_search(it).is_err());
                let free = Vec::from_iter(free.copied());
                if free.is_empty() {
                    return Err(Error::Undecided(format!(
                        "there is no minimal repair, since the kept axioms make {} unsatisfiable",
                        suspect.entity.name
                    )));
                }
                conflicts.add(free, |axiom| suspicion.cost(axiom));
            }
            known = self.causes.len();
            let Some(axioms) = conflicts.next(&sets) else { break };
            let repaired = document.without(&axioms);
            let after = self.reasoner.about(&repaired);
            let (mut remaining, verdict) = self.remaining(&after)?;
            if !remaining.is_empty() {
                remaining.iter_mut().for_each(|it| it.axioms = originals.of(&repaired, &it.axioms));
                self.causes.extend(self.reasoner.distil(remaining, 0)?);
            } else if verdict.accepting(true).is_verified() {
                let loss = self.reasoner.loss_of_repair(self.classified, &after, &axioms);
                let (loss, cost) = (unless_undecided(loss)?.flatten(), conflicts.cost(&axioms));
                let place = self.repairs.partition_point(|it| conflicts.cost(&it.axioms) <= cost);
                self.repairs.insert(place, Repair { axioms: axioms.clone(), verdict, loss });
                sets.push(axioms);
            } else {
                let why = "the repaired ontology was not shown to be coherent";
                return Err(Error::Undecided(why.into()));
            }
        }
        Ok(())
    }

    /// Some suspects that are still unsatisfiable; or none, and the verdict on that.
    fn remaining(&self, after: &Reasoner) -> Result<(Vec<Cause>, Verdict)> {
        let Document::Owl(ontology) = after.document() else { unreachable!("it was classified") };
        let mut rounds: Vec<Vec<&Suspect>> = Vec::new();
        if self.suspects.len() > FEW_SUSPECTS {
            // Most proposals that fail do so at a known cause.
            rounds.push(self.causes.iter().map(|it| &it.suspect).collect());
            // An EL model of a derived class shows its root satisfiable too, at a fraction of the cost.
            let leaves = &self.suspects[..self.leaves];
            rounds.extend(self.classified.dl().is_none().then(|| leaves.iter().collect()));
        }
        rounds.push(self.suspects.iter().collect());
        let (mut asked, mut inhabited) = (FxHashSet::default(), FxHashSet::<ConceptId>::default());
        let mut verdict: Option<Verdict> = None;
        for mut round in rounds {
            round.retain(|Suspect { entity, goal }| {
                let class = ontology.class(&entity.iri).filter(|_| !entity.is_property);
                !class.is_some_and(|it| inhabited.contains(&it)) && asked.insert(goal.clone())
            });
            if round.is_empty() {
                continue;
            }
            let inquiry = after.inquire(&round)?;
            if !inquiry.causes.is_empty() {
                return Ok((inquiry.causes, inquiry.verdict));
            }
            verdict = Some(verdict.map_or(inquiry.verdict, |it| it.and(inquiry.verdict)));
            let models = Concepts::of(&inquiry.checked).map_or(&[][..], |it| &it.evidence.models);
            inhabited.extend(models.iter().flat_map(|model| model.names.items()));
        }
        Ok((Vec::new(), verdict.unwrap_or(Verdict::UNDECIDED)))
    }
}
