//! Claims about an ontology.

pub(crate) mod classification;
mod derivation;
mod equality;
mod index;
mod interpretation;
mod model;
mod oracle_rules;
mod oracle_saturation;
mod sets;
mod tables;

pub use derivation::Conclusion;

use std::sync::{LazyLock, OnceLock};

use whycert_certs::el::{Axiom, Evidence, Goal, Ontology, Questions, THING};
use whycert_certs::{Claim, Explanation, GoalId, StepId};

use crate::checker::judge_each;
use crate::failure::{Cause, Culprit, Limit, Result, at, require};
use crate::oracle::{self, Cone, Grounds, Kind};
use crate::verified::{Conclusions, Finding, Outcome, Statement};
use crate::work::Work;
use derivation::Derived;
use oracle_saturation::Saturated;
use tables::Tables;

/// An ontology with its goals.
pub(crate) struct Problem<'a> {
    pub ontology: &'a Ontology,
    goals: &'a [Goal],
    tables: Tables<'a>,
    /// Whether some axiom says more than its parts.
    partial: bool,
    saturated: OnceLock<Result<Saturated>>,
}

impl<'a> Problem<'a> {
    pub fn new(ontology: &'a Ontology, questions: &'a Questions) -> Result<Problem<'a>> {
        let tables = Tables::new(ontology, questions)?;
        let partial = ontology.axioms.contains(&Axiom::Partial);
        Ok(Problem {
            ontology,
            goals: &questions.goals,
            tables,
            partial,
            saturated: OnceLock::new(),
        })
    }

    pub fn saturation(&self, work: &Work) -> Result<&Saturated> {
        let saturate = || oracle_saturation::saturate(&self.tables, self.goals, work);
        self.saturated.get_or_init(saturate).as_ref().map_err(Clone::clone)
    }

    pub fn check(
        &self,
        evidence: &Evidence,
        claims: &[Claim],
        work: &Work,
    ) -> Result<(Vec<Outcome>, Conclusions)> {
        // Most claims can be judged while the models are checked, and count only if those hold.
        let models =
            LazyLock::new(|| model::check_all(&self.tables, &evidence.models, self.goals, work));
        let refuted = || models.as_ref().map_err(Clone::clone);
        let negative = |statement| Finding { statement, supported_part_only: self.partial };
        let judge = |claim: &Claim, derived: &[Derived]| match claim {
            Claim::Entailed { goal, steps } => self.entailed(*goal, steps, derived),
            Claim::NotEntailed { goal, model } => {
                require(*at(at(refuted()?, *model)?, *goal)?, Cause::GoalNotRefuted)?;
                self.exact_goal(*goal).map(|_| negative(Statement::NotEntailed(*goal)))
            }
            Claim::Classification { witnesses } => {
                work.keep(derived.len().saturating_add(self.ontology.core.concepts.len()) / 8)?;
                let inclusions = derived.iter().filter_map(derivation::inclusion);
                let names = |subject, model, element| {
                    let model = at(&evidence.models, model)?;
                    let names = model.names.of(element);
                    let is_member = subject == THING || names.contains(&subject);
                    require(element < model.objects && is_member, Cause::BadWitness)
                        .map(|()| names.into())
                };
                classification::check(self.ontology, witnesses, inclusions, names, work)
                    .map(|classification| negative(Statement::Classification(classification)))
            }
            Claim::Justifications(list) => self.list(Kind::Justifications, list, work),
            Claim::Repairs(list) => self.list(Kind::Repairs, list, work),
            Claim::Undefined { .. }
            | Claim::Answers { .. }
            | Claim::LeastModel
            | Claim::PartialModel { .. }
            | Claim::Supports(_)
            | Claim::Changes(_) => Err(Cause::WrongLogic.into()),
        };
        let (models, judged) = work.both(refuted, || {
            let derived = derivation::replay(&self.tables, evidence, work);
            derived.map(|derived| (judge_each(claims, work, |it| judge(it, &derived)), derived))
        });
        let ((outcomes, derived), _) = (judged?, models?);
        Ok((outcomes?, Conclusions::El(derived)))
    }

    fn exact_goal(&self, goal: GoalId) -> Result<&Goal> {
        Some(at(self.goals, goal)?).filter(|goal| goal.exact).ok_or(Limit::InexactGoal.into())
    }

    fn entailed(&self, goal: GoalId, steps: &[StepId], derived: &[Derived]) -> Result<Finding> {
        let inclusions = &at(self.goals, goal)?.inclusions;
        require(steps.len() == inclusions.len(), Cause::WrongLength)?;
        for (&step, &inclusion) in steps.iter().zip(inclusions) {
            if derivation::inclusion(at(derived, step)?) != Some(inclusion) {
                return Err(Cause::GoalNotReached.blaming(Culprit::Step(step)));
            }
        }
        Ok(Finding { statement: Statement::Entailed(goal), supported_part_only: false })
    }

    fn list(&self, kind: Kind, list: &Explanation, work: &Work) -> Result<Finding> {
        let (mut cone, mut meter) = (Cone::default(), work.meter());
        for &goal in &list.goals {
            let inclusions = &self.exact_goal(goal)?.inclusions;
            let saturated = self.saturation(work)?;
            let facts = saturated.goals.of(goal).iter().zip(inclusions);
            let facts = facts.map(|(&fact, &(sub, _))| (fact, Some(sub)));
            cone.add_goal(&saturated.graph, facts, &mut meter)?;
        }
        let list =
            oracle::check(kind, list, Grounds::Cone(cone), self.ontology.axioms.len(), work)?;
        let is_partial = |axiom| self.ontology.axioms[axiom] == Axiom::Partial;
        Ok(oracle::finding(kind.statement(list), self.partial, is_partial))
    }
}
