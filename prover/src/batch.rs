//! The entry points that serve both logics.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use whycert_certs::el::Axiom;
use whycert_certs::{AxiomId, Claim, Coverage, Evidence, Explanation, GoalId, Questions, Theory};

use crate::explain::{Explainer, Kind, Request, Stats, Wanted};
use crate::{Budget, Error, Inferences, Proof, datalog, el};

const MIXED_LOGICS: &str = "the questions were not read against this theory";

/// Explanations with what they cost.
#[derive(Clone, Debug)]
pub struct Explained {
    /// A claim for each group of goals, in order. A group has none if the budget ran out before
    /// anything was found for it.
    pub proof: Proof,
    /// One for each claim.
    pub stats: Vec<Stats>,
}

/// Decides each goal.
///
/// # Panics
///
/// If the theory and the questions are of different logics.
pub fn prove(theory: &Theory, questions: &Questions, budget: &Budget) -> Result<Proof, Error> {
    match (theory, questions) {
        (Theory::Datalog(program), Questions::Datalog(questions)) => {
            datalog::prove(program, questions, budget)
        }
        (Theory::El(ontology), Questions::El(questions)) => el::prove(ontology, questions, budget),
        _ => panic!("{MIXED_LOGICS}"),
    }
}

/// For each group of goals, the minimal sets of axioms that entail one of them.
///
/// If none is entailed, the list is empty and complete.
///
/// # Panics
///
/// If the theory and the questions are of different logics, or a group names no goal of theirs.
pub fn justify(
    theory: &Theory,
    questions: &Questions,
    groups: &[Vec<GoalId>],
    request: &Request,
    budget: &Budget,
) -> Result<Explained, Error> {
    explain(Kind::Justifications, theory, questions, groups, request, budget)
}

/// For each group of goals, the minimal sets of axioms without which none of them is entailed.
///
/// If none is entailed, the empty set is the one repair. If the kept axioms entail one, the list is
/// empty and complete.
///
/// # Panics
///
/// If the theory and the questions are of different logics, or a group names no goal of theirs.
pub fn repair(
    theory: &Theory,
    questions: &Questions,
    groups: &[Vec<GoalId>],
    request: &Request,
    budget: &Budget,
) -> Result<Explained, Error> {
    explain(Kind::Repairs, theory, questions, groups, request, budget)
}

fn explain(
    kind: Kind,
    theory: &Theory,
    questions: &Questions,
    groups: &[Vec<GoalId>],
    request: &Request,
    budget: &Budget,
) -> Result<Explained, Error> {
    let (mut tracer, mut negates) = (None, Vec::new());
    if let (Theory::Datalog(program), Questions::Datalog(asked), true) =
        (theory, questions, request.through_negation)
        && program.choices.is_empty()
    {
        let mut known = FxHashMap::default();
        negates.extend(asked.goals.iter().map(|goal| {
            let is_any = |&relation: &_| program.under_negation([relation]).contains(&true);
            *known.entry(goal.atom.relation).or_insert_with_key(is_any)
        }));
        tracer = Some(Tracer::Datalog(Box::new(datalog::Tracer::through_negation(
            program, asked, budget,
        )?)));
    }
    let mut tracer = tracer.map_or_else(|| Tracer::new(theory, questions, budget), Ok)?;
    // A justification stands whatever the other axioms say, now or after an edit. That there is no
    // other or no smaller set does not, and whoever wants any one set should not pay that price.
    let is_partial = matches!(theory, Theory::El(it) if it.axioms.contains(&Axiom::Partial));
    let sets_alone = request.wanted == Wanted::One && (is_partial || kind == Kind::Justifications);
    let explainer = Explainer::new(kind, request, budget);
    let answer = |goals: &Vec<GoalId>| {
        budget.allows(0)?;
        let mut answer = explainer.explain(&tracer.inferences(goals)?)?;
        if sets_alone && !answer.sets.is_empty() {
            answer.coverage = Coverage::Some;
        }
        let (goals, keep) = (goals.clone(), explainer.keep().to_vec());
        let list = Explanation { goals, keep, sets: answer.sets, coverage: answer.coverage };
        let has_negation = list.goals.iter().any(|&it| negates.get(it as usize) == Some(&true));
        let claim = match kind {
            Kind::Justifications if has_negation => Claim::Supports(list),
            Kind::Justifications => Claim::Justifications(list),
            Kind::Repairs => Claim::Repairs(list),
        };
        Ok((claim, answer.stats))
    };
    // One goal can take a thousand times as long as the next, so each is a job of its own.
    let answers: Vec<Result<_, Error>> = match groups {
        [goals] => vec![answer(goals)],
        _ => groups.par_iter().with_max_len(1).map(answer).collect(),
    };
    if let [Err(error), ..] = &answers[..]
        && answers.iter().all(Result::is_err)
    {
        return Err(error.clone());
    }
    let (claims, stats): (Vec<_>, _) = answers.into_iter().flatten().unzip();
    for claim in &claims {
        if let (Claim::Supports(list), Tracer::Datalog(tracer)) = (claim, &mut tracer) {
            let with_kept = |set: &[AxiomId]| {
                Vec::from_iter(BTreeSet::from_iter(set.iter().chain(&list.keep).copied()))
            };
            // These only show what each set relies on. The list stands without them.
            _ = tracer.derive_within(&list.goals, list.sets.iter().map(with_kept));
        }
    }
    // After a stop there is no time for more, and the whole model serves too.
    let excerpt = excerpt_evidence(theory, questions, &claims, budget).and_then(Result::ok);
    let evidence = excerpt.unwrap_or_else(|| tracer.into_evidence());
    Ok(Explained { proof: Proof { claims, evidence }, stats })
}

/// If the claims are justifications in a program and say nothing of other sets: evidence about their
/// own axioms alone, which is small and outlives edits to the others.
pub fn excerpt_evidence(
    theory: &Theory,
    questions: &Questions,
    claims: &[Claim],
    budget: &Budget,
) -> Option<Result<Evidence, Error>> {
    let (Theory::Datalog(program), Questions::Datalog(questions)) = (theory, questions) else {
        return None;
    };
    let mut axioms = Vec::new();
    for claim in claims {
        let Claim::Justifications(list @ Explanation { coverage: Coverage::Some, .. }) = claim
        else {
            return None;
        };
        axioms.extend(list.sets.items().iter().chain(&list.keep));
    }
    axioms.sort_unstable();
    axioms.dedup();
    let excerpt = program.excerpt(&axioms);
    let evidence =
        datalog::Evaluation::for_goals(&excerpt, questions, budget).map(|it| it.into_evidence());
    Some(evidence.map(|it| {
        Evidence::Datalog(whycert_certs::datalog::Evidence { excerpt: Some(axioms), ..it })
    }))
}

/// The source of inferences in either logic.
pub enum Tracer<'a> {
    /// For a program.
    Datalog(Box<datalog::Tracer<'a>>),
    /// For an ontology.
    El(Box<el::Tracer<'a>>),
}

impl<'a> Tracer<'a> {
    /// Derives what the questions need.
    pub fn new(
        theory: &'a Theory,
        questions: &'a Questions,
        budget: &Budget,
    ) -> Result<Self, Error> {
        Ok(match (theory, questions) {
            (Theory::Datalog(program), Questions::Datalog(questions)) => {
                Tracer::Datalog(Box::new(datalog::Tracer::new(program, questions, budget)?))
            }
            (Theory::El(ontology), Questions::El(questions)) => {
                Tracer::El(Box::new(el::Tracer::new(ontology, questions, budget)?))
            }
            _ => panic!("{MIXED_LOGICS}"),
        })
    }

    /// Every inference that leads to one of the goals.
    pub fn inferences(&self, goals: &[GoalId]) -> Result<Inferences, Error> {
        match self {
            Tracer::Datalog(tracer) => tracer.inferences(goals),
            Tracer::El(tracer) => Ok(tracer.inferences(goals)),
        }
    }

    /// What the kernel needs to check a list about the goals.
    pub fn into_evidence(self) -> Evidence {
        match self {
            Tracer::Datalog(tracer) => tracer.into_evidence(),
            Tracer::El(tracer) => tracer.into_evidence(),
        }
    }
}
