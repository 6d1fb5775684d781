//! Repairs through negation. Each changed program is checked like any other.

use hashbrown::HashMap;
use whycert_certs::datalog::{
    Aim, ChangeId, Changes, Fate, Literal, RelationId, Step, Trial, Value,
};
use whycert_certs::dl::Axioms;
use whycert_certs::{Claim, GoalId};

use super::derivation::ground;
use super::{Judge, Theory};
use crate::failure::{Cause, Culprit, Failure, Result, id, require, require_ascending};
use crate::oracle::{self, Grounds, Kind};
use crate::verified::Statement;
use crate::work::Meter;

/// The work of copying an axiom or a constant into a changed program.
const COPYING: usize = 16;

type Fact = (RelationId, Vec<Value>);

impl Judge<'_> {
    pub(super) fn changes(&self, claim: &Changes) -> Result<Statement> {
        let (Changes { list, aim, added, trials }, work) = (claim, self.database.work);
        let fact = |&goal: &GoalId| self.ground(goal).map(|(atom, row)| (atom.relation, row));
        let goals: Vec<Fact> = list.goals.iter().map(fact).collect::<Result<_>>()?;
        let facts: Vec<Fact> = added.iter().map(fact).collect::<Result<_>>()?;
        let axioms = self.problem.theory.program.axiom_count();
        let additions = (id(axioms)?..id(axioms + facts.len())?).map(ChangeId::from);
        let ids: HashMap<&Fact, ChangeId> = facts.iter().zip(additions).collect();
        require(ids.len() == facts.len(), Cause::RepeatedSet)?;
        let is_input = |fact: &Fact| self.database.theory.rules.of(fact.0).is_empty();
        require(facts.iter().all(is_input), Cause::NotAnInput)?;
        require(list.keep.iter().all(|&it| it.index() < axioms), Cause::NoSuchItem)?;

        let mut works = HashMap::new();
        for (position, trial) in trials.iter().enumerate() {
            self.check_trial(trial, &list.goals, &facts).map_err(|mut failure| {
                if let Failure::Rejected(rejection) = &mut failure {
                    rejection.culprit = Some(Culprit::Trial(position));
                }
                failure
            })?;
            let is_met = |fate: &Fate| {
                matches!(
                    (aim, fate),
                    (Aim::Fail, Fate::NotEntailed) | (Aim::Hold, Fate::Entailed(_))
                )
            };
            let earlier = works.insert(&trial.changes[..], trial.fates.iter().all(is_met));
            require(earlier.is_none(), Cause::RepeatedSet)?;
        }
        // To the check of lists, the absence of an added fact is an axiom, and the goal is "entailed"
        // until the aim is met.
        let shows = |left: &Axioms, is_unmet: bool, meter: &mut Meter| match left {
            Axioms::Without(changes) => Ok(works.get(&changes[..]) == Some(&!is_unmet)),
            Axioms::Only(untouched) => {
                Ok(is_unmet && *aim == Aim::Fail && self.derives(&goals, untouched, &ids, meter)?)
            }
        };
        let list = oracle::check(
            Kind::Repairs,
            list,
            Grounds::Evidence(&shows),
            axioms + ids.len(),
            work,
        )?;
        Ok(Statement::Changes { list, aim: *aim, added: added.clone() })
    }

    fn check_trial(&self, trial: &Trial, goals: &[GoalId], added: &[Fact]) -> Result<()> {
        let (Trial { changes, fates, evidence }, problem) = (trial, self.problem);
        let (program, asked) = (problem.theory.program, &problem.questions.constants);
        let count = program.axiom_count() + added.len();
        require_ascending(changes)?;
        require(changes.iter().all(|&it| it.index() < count), Cause::NoSuchItem)?;
        require(fates.len() == goals.len(), Cause::WrongLength)?;
        require(evidence.excerpt.is_none(), Cause::NotCovered)?;
        self.database.work.spend(COPYING * (problem.theory.size + asked.len()))?;
        let claims = goals.iter().zip(fates).map(|(&goal, fate)| match *fate {
            Fate::Entailed(step) => Claim::Entailed { goal, steps: vec![step] },
            Fate::NotEntailed => Claim::NotEntailed { goal, model: 0 },
            Fate::Undefined => Claim::Undefined { goal },
        });
        let (changed, claims) = (program.changed(changes, added, asked), Vec::from_iter(claims));
        let checked =
            problem.check_in(&Theory::new(&changed)?, evidence, &claims, self.database.work);
        let is_left = |clause| changes.binary_search(&clause).is_err();
        let (outcomes, _) = checked.map_err(|failure| problem.in_whole(failure, is_left))?;
        outcomes.into_iter().try_for_each(|outcome| Ok(outcome.map(drop)?))
    }

    /// Whether the certificate's own steps derive a goal from the `untouched` axioms and absences
    /// alone. Such a derivation outlives every other change.
    fn derives(
        &self,
        goals: &[Fact],
        untouched: &[ChangeId],
        ids: &HashMap<&Fact, ChangeId>,
        meter: &mut Meter,
    ) -> Result<bool> {
        let has = |change: &ChangeId| untouched.binary_search(change).is_ok();
        let (mut premises, mut bindings) =
            (&self.evidence.premises[..], &self.evidence.bindings[..]);
        let mut stands: Vec<bool> = Vec::new();
        for ((step, &relation), row) in
            self.evidence.steps.iter().zip(&self.derived.relations).zip(self.derived.rows.iter())
        {
            let mut is_standing;
            match step {
                Step::Given(axiom) => is_standing = has(axiom),
                Step::Rule(rule) => {
                    let rule = self.database.theory.rule(*rule);
                    let values = bindings.split_off(..rule.variables as usize).unwrap_or_default();
                    meter.spend(COPYING * rule.body.len())?;
                    is_standing = has(&rule.clause);
                    for literal in &rule.body {
                        is_standing &= match literal {
                            Literal::Holds(_) => (premises.split_off_first())
                                .is_some_and(|&back| stands[stands.len() - back as usize]),
                            Literal::Lacks(atom) => (ground(atom, values).collect::<Option<_>>())
                                .and_then(|row| ids.get(&(atom.relation, row)).copied())
                                .is_some_and(|absence| has(&absence)),
                            Literal::Aggregate(_) => false,
                            Literal::Equal(..) | Literal::Test(..) | Literal::Compute { .. } => {
                                true
                            }
                        };
                    }
                }
            }
            meter.spend(goals.len())?;
            if is_standing && goals.iter().any(|goal| goal.0 == relation && goal.1 == row) {
                return Ok(true);
            }
            stands.push(is_standing);
        }
        Ok(false)
    }
}
