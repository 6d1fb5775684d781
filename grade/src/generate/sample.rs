//! Tasks about a user's own theory.
//!
//! Two facts that follow swap their last arguments. If neither result follows, they are the false
//! twins: every name is then asked about as often with one label as with the other.
//! Only if such pairs run out does a fact get a twin by itself.

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use rustc_hash::FxHashSet;
use whycert_prover::explain;

use super::Recipe;
use crate::formal::SharedTheory;
use crate::problem::{Closure, Fact};
use crate::ungraded::Result;
use crate::{Grader, Kind, Outcome, Prediction, Task};

/// The facts that are tried for each task that is wanted, and the partners for each fact.
const TRIES: usize = 50;

impl Grader {
    /// Draws goals of the recipe's kind, depth and justifications from a program or an ontology.
    /// There are fewer than the recipe's count if the theory has too few.
    pub fn sample(
        &self,
        recipe: &Recipe,
        theory: &Path,
        facts: Option<&Path>,
    ) -> Result<Vec<Task>> {
        recipe.check(false)?;
        let (theory_file, facts_folder) = (Some(theory.into()), facts.map(Into::into));
        let base = Task { kind: recipe.kind, theory_file, facts_folder, ..Task::default() };
        let mut rng = Rng::with_seed(recipe.seed);
        if recipe.kind == Kind::Closure {
            return Ok(recipe.shuffle(vec![vec![self.certify(base)?]], &mut rng));
        }
        let source = self.source(&base)?;
        let closure = source.closure(&self.settings)?;
        // A program's waves are its depths; an ontology's are known only once a goal is proved.
        let may_fit =
            |wave: u32| recipe.depth.contains(&wave) || (closure.empty.is_some() && wave > 0);
        let mut pool: Vec<_> =
            closure.facts.iter().filter(|it| may_fit(*it.1)).map(|it| it.0).collect();
        pool.sort_unstable();
        rng.shuffle(&mut pool);
        let mut sampler = Sampler {
            grader: self,
            recipe,
            base,
            source: &source,
            closure: &closure,
            waiting: BTreeMap::new(),
            used: FxHashSet::default(),
        };
        let (mut families, mut count) = (Vec::new(), 0);
        for fact in pool.into_iter().take(recipe.count * TRIES) {
            if count >= recipe.count {
                break;
            }
            let family = sampler.family(fact)?;
            count += family.len();
            families.extend((!family.is_empty()).then_some(family));
        }
        for others in std::mem::take(&mut sampler.waiting).values() {
            for (fact, task) in others {
                if count < recipe.count {
                    families.push(sampler.leftover(fact, task, others)?);
                    count += families.last().map_or(0, Vec::len);
                }
            }
        }
        if count == 0 {
            return Err(
                Outcome::BadTask.because("no goals of the theory fit; try a wider range of depths")
            );
        }
        Ok(recipe.shuffle(families, &mut rng))
    }
}

/// A fact's length and, if it has several arguments, its relation.
type Shape = (usize, Option<u32>);

struct Sampler<'a> {
    grader: &'a Grader,
    recipe: &'a Recipe,
    base: Task,
    source: &'a SharedTheory,
    closure: &'a Closure,
    /// The true tasks that have no partner yet, by what a partner must share with them.
    waiting: BTreeMap<Shape, Vec<(&'a Fact, Task)>>,
    /// The false goals so far.
    used: FxHashSet<Fact>,
}

impl<'a> Sampler<'a> {
    /// The tasks that this fact completes; often none.
    fn family(&mut self, fact: &'a Fact) -> Result<Vec<Task>> {
        let Some(task) = self.true_task(fact)? else { return Ok(Vec::new()) };
        if self.recipe.kind != Kind::Entailed {
            return Ok(vec![task]);
        }
        let waiting =
            self.waiting.entry((fact.len(), (fact.len() > 2).then(|| fact[0]))).or_default();
        let is_false = |it: Fact| self.closure.wave(&it).is_none() && !self.used.contains(&it);
        let fits = |other| is_false(crossed(fact, other)) && is_false(crossed(other, fact));
        let Some(partner) = (0..waiting.len()).rev().take(TRIES).find(|&it| fits(waiting[it].0))
        else {
            waiting.push((fact, task));
            return Ok(Vec::new());
        };
        let (other, other_task) = waiting.swap_remove(partner);
        Ok(match (self.false_task(crossed(fact, other))?, self.false_task(crossed(other, fact))?) {
            (Some(twin), Some(other_twin)) => vec![task, twin, other_task, other_twin],
            _ => Vec::new(),
        })
    }

    /// A true task that found no partner, with a twin that has half of another such fact.
    fn leftover(
        &mut self,
        fact: &Fact,
        task: &Task,
        others: &[(&Fact, Task)],
    ) -> Result<Vec<Task>> {
        let twins =
            others.iter().take(TRIES).flat_map(|it| [crossed(fact, it.0), crossed(it.0, fact)]);
        for twin in twins {
            if let Some(twin) = self.false_task(twin)? {
                return Ok(vec![task.clone(), twin]);
            }
        }
        Ok(Vec::new())
    }

    fn false_task(&mut self, fact: Fact) -> Result<Option<Task>> {
        let goal = self.source.fact_text(&fact);
        if self.closure.wave(&fact).is_some() || !self.used.insert(fact) {
            return Ok(None);
        }
        match self.grader.certify(Task { goal, ..self.base.clone() }) {
            // An argument is of the wrong type for its new place.
            Err(crate::Ungraded { outcome: Outcome::BadTask, .. }) => Ok(None),
            task => Ok(Some(task?).filter(|it| it.answer == Some(false.into()))),
        }
    }

    fn true_task(&self, fact: &Fact) -> Result<Option<Task>> {
        let (grader, recipe) = (self.grader, self.recipe);
        let (settings, mut task) =
            (&grader.settings, Task { goal: self.source.fact_text(fact), ..self.base.clone() });
        let fits = grader.with_problem(&task, |problem| {
            let is_deep_enough =
                problem.decide(None, settings)?.depth.is_some_and(|it| recipe.depth.contains(&it));
            let (true, Some(wanted)) = (is_deep_enough, recipe.justifications) else {
                return Ok(is_deep_enough);
            };
            let all = problem.question()?.sets(explain::Kind::Justifications, true, settings)?;
            Ok(all.len() == wanted as usize)
        });
        if fits == Ok(true) && matches!(recipe.kind, Kind::Entailed | Kind::Proof) {
            // A few proofs about an ontology have steps that cannot be written as axioms.
            let proof = self.source.model_proof(&task.goal, settings)?;
            let is_valid = grader.grade(&task, Some(&Prediction::completion(&*proof))).proof_valid;
            task.proof = is_valid.then_some(proof);
        }
        match fits.and_then(|fits| fits.then(|| grader.certify(task)).transpose()) {
            // A goal that rests on negation, or has too many justifications, makes no task.
            Err(crate::Ungraded {
                outcome: Outcome::Undefined | Outcome::Unsupported | Outcome::OverBudget,
                ..
            }) => Ok(settings.limits.budget.allows(0).map(|()| None)?),
            result => result,
        }
    }
}

/// One fact with the last argument of another of its shape.
fn crossed(front: &[u32], back: &[u32]) -> Fact {
    [&front[..front.len() - 1], &back[back.len() - 1..]].concat()
}
