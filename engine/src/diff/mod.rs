//! Two versions of a theory, each reasoned with and checked in full.

mod difference;
mod edges;
mod edits;
mod negation;
mod repair_cost;

pub use edits::edits;

use rustc_hash::FxHashSet;
use whycert_certs::datalog::{RelationId, Term, Value};
use whycert_certs::el::NOTHING;
use whycert_certs::{AxiomId, Questions, Theory};
use whycert_syntax::{Asked, Document};
use whycert_verdict::{Checked, Citation, Error, Result};

use self::difference::{Difference, Entailment};
use self::edges::EdgeChanges;
use self::negation::Version;
use crate::Reasoner;
use crate::reasoner::unless_undecided;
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
        let edges = self.edge_diff(old, new, detail.listed)?;
        let (gained, lost) = self.both(|| difference(new, old), || difference(old, new));
        let (gained, lost) = (gained?, lost?);
        let (is_exact, is_also_exact, verdict) = (gained.is_exact, lost.is_exact, gained.verdict);
        let ((added, after), (removed, before)) =
            self.both(|| version([new, old], &gained, true), || version([old, new], &lost, false));
        let (gained, lost) = self.both(
            || changes(self, [&after, &before], &added, edges.gained, detail),
            || changes(self, [&before, &after], &removed, edges.lost, detail),
        );
        let (gained, lost) = (gained?, lost?);
        let (noun, complete) = (noun(new.document()), is_exact && is_also_exact && !edges.is_open);
        let verdict = edges.verdict.map_or(verdict, |it| verdict.and(it));
        let verdict = verdict.holds_if(gained.count + lost.count == 0).settled_if(complete);
        Ok(Diff { noun, gained, lost, complete, verdict })
    }

    /// What the theory, whose consequences are `before`, would lose with a repair of these goals.
    pub fn loss(&self, before: &Checked, goals: &Asked, repair: &[AxiomId]) -> Result<Loss> {
        let repaired = self.document().without(repair);
        self.compare(before, &self.about(&repaired).consequences()?, goals, repair)
    }

    fn compare(
        &self,
        before: &Checked,
        after: &Checked,
        goals: &Asked,
        repair: &[AxiomId],
    ) -> Result<Loss> {
        let constraints =
            self.dropped_constraints(before, &self.about(after.document()), repair)?;
        Ok(Loss { constraints, ..loss(before, after, Some(goals), repair)? })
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
        losses.push(self.compare(&before, &after?, goals, first)?);
        let lost = |repair: &&[AxiomId]| self.loss(&before, goals, repair);
        for pair in rest.chunks(2) {
            let (one, other) = self.both(|| lost(&pair[0]), || pair.get(1).map(lost));
            losses.push(one?);
            losses.extend(other.transpose()?);
        }
        Ok(())
    }
}

/// The axioms of the first version that the second lacks, in source order; and that version.
fn version<'v>(
    [has, lacks]: [&'v Checked; 2],
    difference: &'v Difference,
    is_new: bool,
) -> (Vec<AxiomId>, Version<'v>) {
    let document = has.document();
    let mut edits = edits(document, lacks.document());
    edits.sort_by_cached_key(|&it| document.axiom_number(it));
    let edited = edits.iter().map(|&it| document.axiom_number(it)).collect();
    (edits, Version { document, difference, edited, is_new })
}

/// What the first version, with these `edits`, has over the other.
fn changes(
    reasoner: &Reasoner,
    versions: [&Version; 2],
    edits: &[AxiomId],
    edges: EdgeChanges,
    detail: Detail,
) -> Result<Changes> {
    let Version { document, difference, edited, .. } = versions[0];
    let reasoner = reasoner.about(document);
    let edits = edits.iter().take(detail.listed).map(|&it| Citation::of(document, it)).collect();
    let listed =
        difference.iter().take(detail.listed).enumerate().map(|(position, (it, direct))| {
            let (text, output) = (difference.text(it), difference.is_output(it));
            let goal = (position < detail.traced).then(|| difference.goal(it));
            (Change { text, direct, edge: false, output, trace: None }, goal)
        });
    let mut listed = Vec::from_iter(listed.chain(edges.listed.into_iter().map(|it| {
        let (text, direct) = (it.text, it.is_direct);
        (Change { text, direct, edge: true, output: false, trace: None }, Some(it.goal))
    })));
    let rank = |change: &Change| (!change.output, !change.direct);
    listed.sort_by_key(|it| rank(&it.0));
    let (mut changes, goals): (Vec<Change>, Vec<_>) =
        listed.into_iter().take(detail.listed).unzip();
    let goals = Vec::from_iter(goals.into_iter().take(detail.traced).map_while(|goal| goal));
    // The changes are verified, whether or not there is time to trace them.
    if !goals.is_empty()
        && let Some(checked) = unless_undecided(reasoner.prove(document.reread(&goals)?))?
    {
        let (derivation, mut loose) = (Derivation::of(&checked), Vec::new());
        for (goal, change) in checked.asked.goals().zip(&mut changes) {
            let proof = derivation.proof(goal);
            change.direct |= matches!(document, Document::Datalog(_)) && ends_in(&proof, edited);
            change.trace = (!proof.roots.is_empty()).then(|| trace(&proof, edited));
            loose.extend(
                change.trace.as_mut().filter(|it| it.edits.is_empty()).map(|it| (goal, it)),
            );
        }
        if !loose.is_empty() {
            negation::tie(&reasoner, versions, &checked, loose)?;
        }
    }
    changes.sort_by_key(rank);
    let (count, relations) = (difference.len() + edges.count, difference.relations());
    Ok(Changes { edited: edited.len(), edits, count, edges: edges.count, relations, changes })
}

/// What is lost from `before` to `after`, apart from the goals and the repair's own axioms. With
/// no goals given, they are that some class is unsatisfiable.
fn loss(
    before: &Checked,
    after: &Checked,
    goals: Option<&Asked>,
    repair: &[AxiomId],
) -> Result<Loss> {
    let mut rows: Vec<(RelationId, Vec<Value>)> = Vec::new();
    let mut meant: FxHashSet<Entailment> = FxHashSet::default();
    match (before.document(), goals.unwrap_or(&before.asked).questions()) {
        (Document::Owl(ontology), Questions::El(questions)) => {
            let asked = questions.goals.iter().flat_map(|goal| goal.inclusions.iter().copied());
            let removed = repair_cost::stated_inclusions(ontology, repair);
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
        constraints: Vec::new(),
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
    Trace { edits, opposite_edits: Vec::new(), unchanged, conditions, through: Vec::new() }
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
