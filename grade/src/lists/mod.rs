//! The tasks whose answer is a list: justifications, repairs, closures and rankings.

mod body;
mod certified;
mod facts;
mod framing;
mod sets;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};
use whycert_audit::{Fault, SetVerdict};
use whycert_certs::AxiomId;
use whycert_prover::explain;

use crate::problem::{Fact, Problem};
use crate::score::set_reward;
use crate::ungraded::Result;
use crate::{
    Explanation, Kind, Mistake, Outcome, Overlap, Prediction, Rank, Score, Settings, Ungraded,
};

/// In a closure, a fact with a lower score is not claimed.
const LEAST_CLAIMING_SCORE: f64 = 0.5;

fn not_entailed() -> Ungraded {
    Outcome::Undefined.because("the goal is not entailed, so there is nothing to explain")
}

/// Notes the goal's depth, once it is known to have a proof.
fn require_proof(problem: &mut dyn Problem, settings: &Settings, score: &mut Score) -> Result<()> {
    let decision = problem.decide(None, settings)?;
    score.depth = decision.depth.filter(|_| decision.label == Some(crate::Label::True));
    score.depth.map(drop).ok_or_else(not_entailed)
}

fn inventions(sets: &[sets::Set]) -> Vec<Mistake> {
    let texts = sets.iter().flat_map(|set| set.invented.iter().cloned());
    texts.map(|text| Mistake { kind: Fault::InventedPremise, step: None, text }).collect()
}

/// A justification or a repair.
pub(crate) fn judge_set(
    problem: &mut dyn Problem,
    goal: &str,
    prediction: &Prediction,
    settings: &Settings,
    score: &mut Score,
) -> Result<()> {
    score.explanation = Some(Explanation::default());
    require_proof(problem, settings, score)?;
    let sets = sets::sets(prediction, goal, score.kind, problem)?;
    score.errors = inventions(&sets);
    let ([sets::Set { axioms, .. }], []) = (&sets[..], &score.errors[..]) else {
        score.message = (sets.len() > 1).then(|| "it gives several answers".into());
        return Ok(());
    };
    let kind = if score.kind == Kind::Repair {
        explain::Kind::Repairs
    } else {
        explain::Kind::Justifications
    };
    let spare = match problem.question()?.examine(kind, 0, axioms, settings)? {
        SetVerdict::Minimal => Vec::new(),
        SetVerdict::Spare(spare) => spare,
        SetVerdict::Insufficient(_) => return Ok(()),
        SetVerdict::NotEntailed => return Err(not_entailed()),
    };
    score.explanation = Some(Explanation { sufficient: true, minimal: spare.is_empty() });
    score.answer_correct = spare.is_empty();
    score.reward = set_reward(axioms.len() - spare.len(), axioms.len());
    score.message =
        (!spare.is_empty()).then(|| format!("it can do without {}", numbers(problem, &spare)));
    Ok(())
}

/// All the justifications.
pub(crate) fn judge_sets(
    problem: &mut dyn Problem,
    goal: &str,
    prediction: &Prediction,
    settings: &Settings,
    score: &mut Score,
) -> Result<()> {
    (score.explanation, score.overlap) = (Some(Explanation::default()), Some(Overlap::default()));
    require_proof(problem, settings, score)?;
    let all = problem.question()?.sets(explain::Kind::Justifications, true, settings)?;
    let sets = sets::sets(prediction, goal, score.kind, problem)?;
    score.errors = inventions(&sets);
    let genuine = || sets.iter().filter(|set| set.invented.is_empty()).map(|set| &set.axioms[..]);
    let listed: FxHashSet<&[AxiomId]> = all.iter().collect();
    let right = genuine().filter(|it| listed.contains(it)).count();
    let suffices =
        |set: &&[AxiomId]| all.iter().any(|it| it.iter().all(|it| set.binary_search(it).is_ok()));
    let sufficient = genuine().filter(suffices).count() == sets.len();
    score.explanation = Some(Explanation { sufficient, minimal: right == sets.len() });
    set_overlap(score, right, sets.len(), all.len());
    Ok(())
}

/// What the theory states earns nothing and costs nothing.
pub(crate) fn judge_closure(
    problem: &mut dyn Problem,
    prediction: &Prediction,
    settings: &Settings,
    score: &mut Score,
) -> Result<()> {
    score.overlap = Some(Overlap::default());
    let closure = problem.closure(settings)?;
    let (mut entries, denied) = facts::facts(prediction, score.kind, &closure, problem)?;
    entries.retain(|it| it.1.is_none_or(|score| score >= LEAST_CLAIMING_SCORE));
    let facts: Vec<_> = entries.iter().filter_map(|it| problem.fact(&it.0)).collect();
    score.unread = (entries.len() - facts.len()) as u32;
    if facts.is_empty() && !entries.is_empty() {
        return Err(Outcome::Unreadable.because("none of its entries is a fact about the theory"));
    }
    let waves: Vec<_> = FxHashSet::from_iter(&facts)
        .iter()
        .map(|it| closure.wave(it))
        .filter(|&it| it != Some(0))
        .collect();
    let expected = closure.facts.values().filter(|&&wave| wave > 0).count();
    // To deny any other true fact costs its recall.
    let wrong =
        denied.iter().filter(|it| closure.wave(it) == Some(0) || facts.contains(it)).count();
    let claimed = waves.len() + wrong + score.unread as usize;
    set_overlap(score, waves.iter().flatten().count(), claimed, expected);
    Ok(())
}

/// An entry of a ranking, such that two spellings of one statement are equal.
#[derive(PartialEq, Eq, Hash)]
enum Candidate {
    Fact(Fact),
    Complex(String),
    Unread(String),
}

impl Candidate {
    fn of(text: &str, problem: &mut dyn Problem) -> Candidate {
        let fact = problem.fact(text).map(Candidate::Fact);
        fact.or_else(|| problem.canonical(text).map(Candidate::Complex))
            .unwrap_or_else(|| Candidate::Unread(text.into()))
    }
}

/// The goal may be held out of the theory. Other facts that follow are filtered out, and what
/// cannot be read competes as a wrong candidate.
pub(crate) fn judge_ranking(
    problem: &mut dyn Problem,
    goal: &str,
    prediction: &Prediction,
    settings: &Settings,
    score: &mut Score,
) -> Result<()> {
    score.rank = Some(Rank::default());
    let closure = problem.closure(settings)?;
    let goal = Candidate::of(goal, problem);
    if let Candidate::Unread(_) = goal {
        return Err(Outcome::BadTask.because("the goal of a ranking is a single fact or axiom"));
    }
    let decision = problem.decide(None, settings)?;
    score.depth = decision.depth.filter(|_| decision.label == Some(crate::Label::True));
    let mut best = FxHashMap::default();
    let (entries, denied) = facts::facts(prediction, score.kind, &closure, problem)?;
    for ((text, worth), position) in entries.into_iter().zip(0..) {
        let candidate = Candidate::of(&text, problem);
        // Wherever a remark stands, it may turn the order round.
        let is_remark = matches!(candidate, Candidate::Unread(_))
            && !framing::is_frame(&text)
            && problem.leading(&text) != Some(text.trim_end_matches('.'));
        let worth = worth.unwrap_or(if is_remark { f64::INFINITY } else { -f64::from(position) });
        let own = best.entry(candidate).or_insert(worth);
        *own = own.max(worth);
    }
    denied.into_iter().for_each(|it| _ = best.remove(&Candidate::Fact(it)));
    score.unread = best.keys().filter(|it| matches!(it, Candidate::Unread(_))).count() as u32;
    let Some(own) = best.remove(&goal) else { return Ok(()) };
    best.retain(|it, _| !matches!(it, Candidate::Fact(fact) if closure.wave(fact).is_some()));
    let count = |is_rival: fn(&f64, &f64) -> bool| -> Result<usize> {
        let rivals = best.iter().filter(|it| is_rival(it.1, &own)).map(|it| it.0);
        let complex = rivals
            .clone()
            .filter_map(|it| if let Candidate::Complex(text) = it { Some(&**text) } else { None });
        Ok(rivals.count() - problem.count_entailed(&Vec::from_iter(complex), settings)?)
    };
    score.set_rank(Rank::of(count(f64::gt)?, count(f64::eq)?));
    Ok(())
}

fn set_overlap(score: &mut Score, right: usize, claimed: usize, expected: usize) {
    let overlap = Overlap::of(right, claimed, expected);
    (score.overlap, score.reward) = (Some(overlap), overlap.f1());
    score.answer_correct = right == claimed && right == expected;
}

fn numbers(problem: &dyn Problem, axioms: &[AxiomId]) -> Value {
    let mut numbers: Vec<_> = axioms.iter().filter_map(|&it| problem.number(it)).collect();
    numbers.sort_unstable();
    json!(numbers)
}

/// A certified answer to a task of this kind; null for one that has a label.
pub(crate) fn solution(
    kind: Kind,
    goal: &str,
    problem: &mut dyn Problem,
    settings: &Settings,
) -> Result<Value> {
    let (sort, is_all) = match kind {
        Kind::Entailed | Kind::Proof => return Ok(Value::Null),
        Kind::Rank => return Ok(json!([goal])),
        Kind::Closure => {
            let closure = problem.closure(settings)?;
            return Ok(closure.derived().iter().map(|it| problem.fact_text(it)).collect());
        }
        Kind::Justification => (explain::Kind::Justifications, false),
        Kind::Justifications => (explain::Kind::Justifications, true),
        Kind::Repair => (explain::Kind::Repairs, false),
    };
    let sets = problem.question()?.sets(sort, is_all, settings)?;
    Ok(if is_all {
        sets.iter().map(|it| numbers(problem, it)).collect()
    } else {
        numbers(problem, sets.of(0))
    })
}
