//! Two versions of a theory, each reasoned with and checked in full.

mod difference;
mod edits;

pub use edits::edits;

use rustc_hash::FxHashSet;
use whycert_certs::datalog::{Term, Value};
use whycert_certs::el::{NOTHING, Part};
use whycert_certs::{AxiomId, Questions, Theory};
use whycert_syntax::{Asked, Document};
use whycert_verdict::{Checked, Citation, Error, Result};

use self::difference::{Difference, Entailment};
use crate::Reasoner;
use crate::view::{Change, Changes, Derivation, Diff, Loss, Proof, Reason, Trace};

/// How many of the entailments that a repair would lose are named.
const EXAMPLES: usize = 5;

/// How many changes in each direction a [`Diff`] goes into.
#[derive(Clone, Copy, Debug)]
pub struct Detail {
    /// The most to list.
    pub listed: usize,
    /// The most to trace to the edits.
    pub traced: usize,
}

impl<'a> Reasoner<'a> {
    /// The classification of an ontology, or the model of a program.
    pub fn consequences(&self) -> Result<Checked<'a>> {
        match self.document() {
            Document::Owl(_) => self.classify(),
            Document::Datalog(_) => self.model(),
        }
    }

    /// Does two jobs: at once on ontologies, whose prover leaves a core free, and else in turn.
    pub fn both<A: Send, B: Send>(
        &self,
        one: impl FnOnce() -> A + Send,
        other: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        match self.document() {
            Document::Owl(_) => rayon::join(one, other),
            Document::Datalog(_) => (one(), other()),
        }
    }

    /// Compares the [`Reasoner::consequences`] of two theories, within this reasoner's limits.
    pub fn diff(&self, old: &Checked, new: &Checked, detail: Detail) -> Result<Diff> {
        let side = |has: &Checked, lacks: &Checked| -> Result<_> {
            let difference = difference(has, lacks)?;
            let changes =
                self.about(has.document()).changes(&difference, lacks.document(), detail)?;
            Ok((changes, difference.is_exact, difference.verdict))
        };
        let (gained, lost) = self.both(|| side(new, old), || side(old, new));
        let ((gained, is_exact, verdict), (lost, is_also_exact, _)) = (gained?, lost?);
        let (noun, complete) = (noun(new.document()), is_exact && is_also_exact);
        let verdict = verdict.holds_if(gained.count + lost.count == 0).settled_if(complete);
        Ok(Diff { noun, gained, lost, complete, verdict })
    }

    /// What the theory, whose consequences are `before`, would lose with a repair of these goals.
    pub fn loss(&self, before: &Checked, goals: &Asked, repair: &[AxiomId]) -> Result<Loss> {
        let repaired = self.document().without(repair);
        loss(before, &self.about(&repaired).consequences()?, Some(goals), repair)
    }

    /// Adds the [`Reasoner::loss`] of each repair to `losses`, as far as it gets.
    pub fn add_losses(
        &self,
        goals: &Asked,
        repairs: &[&[AxiomId]],
        losses: &mut Vec<Loss>,
    ) -> Result<()> {
        let [first, rest @ ..] = repairs else { return Ok(()) };
        let repaired = self.document().without(first);
        let (before, after) =
            self.both(|| self.consequences(), || self.about(&repaired).consequences());
        let before = before?;
        losses.push(loss(&before, &after?, Some(goals), first)?);
        let lost = |repair: &&[AxiomId]| self.loss(&before, goals, repair);
        for pair in rest.chunks(2) {
            let (one, other) = self.both(|| lost(&pair[0]), || pair.get(1).map(lost));
            losses.push(one?);
            losses.extend(other.transpose()?);
        }
        Ok(())
    }

    fn changes(
        &self,
        difference: &Difference,
        other: &Document,
        detail: Detail,
    ) -> Result<Changes> {
        let document = self.document();
        let edited: FxHashSet<u32> =
            edits(document, other).into_iter().map(|it| document.axiom_number(it)).collect();
        let change = |(it, direct)| Change { text: difference.text(it), direct, trace: None };
        let mut changes: Vec<Change> = difference.iter().take(detail.listed).map(change).collect();
        let traced = difference.iter().take(detail.traced.min(detail.listed));
        let goals: Vec<_> = traced.map(|it| difference.goal(it.0)).collect();
        let proved = (!goals.is_empty()).then(|| self.prove(document.reread(&goals)?));
        match proved {
            // The changes are verified, whether or not there is time to trace them.
            None | Some(Err(Error::Undecided(_))) => {}
            Some(checked) => {
                let checked = checked?;
                let derivation = Derivation::of(&checked);
                for (goal, change) in checked.asked.goals().zip(&mut changes) {
                    let proof = derivation.proof(goal);
                    change.direct |=
                        matches!(document, Document::Datalog(_)) && ends_in(&proof, &edited);
                    change.trace = (!proof.roots.is_empty()).then(|| trace(&proof, &edited));
                }
            }
        }
        changes.sort_by_key(|change| !change.direct);
        Ok(Changes { edited: edited.len(), count: difference.len(), changes })
    }
}

/// What is lost from `before` to `after`, apart from the goals and the repair's own axioms. With
/// no goals given, they are that some class is unsatisfiable.
pub(crate) fn loss(
    before: &Checked,
    after: &Checked,
    goals: Option<&Asked>,
    repair: &[AxiomId],
) -> Result<Loss> {
    let mut rows: Vec<(u32, Vec<Value>)> = Vec::new();
    let mut meant: FxHashSet<Entailment> = FxHashSet::default();
    match (before.document(), goals.unwrap_or(&before.asked).questions()) {
        (Document::Owl(ontology), Questions::El(questions)) => {
            let asked = questions.goals.iter().flat_map(|goal| goal.inclusions.iter().copied());
            let removed = ontology.ontology().core.parts.iter().filter_map(|part| match *part {
                (Part::Sub(sub, sup), Some(axiom)) if repair.binary_search(&axiom).is_ok() => {
                    Some((sub, sup))
                }
                _ => None,
            });
            meant.extend(asked.chain(removed).map(|(sub, sup)| Entailment::Subsumption(sub, sup)));
        }
        (Document::Datalog(program), Questions::Datalog(questions)) => {
            let value = |term: &Term| if let Term::Value(it) = term { Some(*it) } else { None };
            let atoms = questions.goals.iter().map(|goal| &goal.atom);
            rows.extend(atoms.map(|it| (it.relation, it.terms.iter().filter_map(value).collect())));
            let removed = repair.iter().filter_map(|&axiom| program.given_fact(axiom));
            meant.extend(removed.map(|(relation, row)| Entailment::Fact(relation, row)));
        }
        _ => unreachable!("the goals were read against this theory"),
    }
    meant.extend(rows.iter().map(|(relation, row)| Entailment::Fact(*relation, row)));
    let (lost, gained) = (difference(before, after)?, difference(after, before)?);
    let is_meant = |it: &Entailment| {
        meant.contains(it) || (goals.is_none() && matches!(it, Entailment::Subsumption(_, NOTHING)))
    };
    let others = || lost.iter().map(|it| it.0).filter(|it| !is_meant(it));
    Ok(Loss {
        noun: noun(before.document()),
        count: others().count(),
        examples: others().take(EXAMPLES).map(|it| lost.text(it)).collect(),
        gained: gained.len(),
        complete: lost.is_exact,
        qualifications: lost.verdict.qualifications(),
    })
}

fn difference<'a>(has: &'a Checked<'a>, lacks: &Checked) -> Result<Difference<'a>> {
    let undecided = if has.findings().next().is_none() { has } else { lacks };
    Difference::of(has, lacks).ok_or_else(|| Error::Undecided(undecided.outcome_text(0)))
}

fn noun(document: &Document) -> &'static str {
    if matches!(document.theory(), Theory::El(_)) { "subsumption" } else { "fact" }
}

fn trace(proof: &Proof, edited: &FxHashSet<u32>) -> Trace {
    let axioms = proof.axioms_by_use().into_iter().cloned();
    let (mut edits, unchanged): (Vec<Citation>, _) =
        axioms.partition(|axiom| edited.contains(&axiom.number));
    edits.sort_unstable();
    let conditions = if edits.is_empty() { proof.conditions.items().to_vec() } else { Vec::new() };
    Trace { edits, unchanged, conditions }
}

/// Whether the last step of a Datalog proof is by an edited rule, or from an edited fact.
fn ends_in(proof: &Proof, edited: &FxHashSet<u32>) -> bool {
    let is_edited = |axiom: u32| edited.contains(&proof.axioms[axiom as usize].number);
    let reason = |node: u32| proof.nodes[node as usize].reason;
    proof.roots.iter().any(|&root| {
        let mut premises = proof.premises.of(root).iter();
        matches!(reason(root), Reason::Axiom(rule) if is_edited(rule))
            || premises.any(|&it| matches!(reason(it), Reason::Stated(fact) if is_edited(fact)))
    })
}
