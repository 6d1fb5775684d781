//! Sees that a verified Datalog derivation has exactly the claimed steps and premises.

use rustc_hash::FxHashMap;
use whycert_certs::datalog::{self, Program, RelationId, Term, Value};
use whycert_certs::{Evidence, GoalId, Lists, Questions, StepId, Theory};
use whycert_kernel::Verified;
use whycert_verdict::datalog_premises;

use super::Matched;
use super::matching::aggregates;
use crate::derivation::Fit;
use crate::{Grounds, Posed, Premise, Rules, Step};

type Fact<'a> = (RelationId, &'a [Value]);

struct Replay<'a> {
    posed: &'a Posed<'a>,
    program: &'a Program,
    verified: &'a Verified,
    steps: &'a [datalog::Step],
    premises: Lists<StepId>,
    goals: FxHashMap<Fact<'a>, GoalId>,
    /// By goal: the first claimed step so far that concludes it.
    concluded: Vec<Option<usize>>,
    rules: Rules,
}

/// For each claimed step, whether the verified step that the prover points to is that step.
pub(in crate::derivation) fn fits(
    posed: &Posed,
    verified: &Verified,
    matched: &[Matched],
    rules: Rules,
) -> Vec<Fit> {
    let mut fits = vec![Fit::No { cites_wrong_grounds: false }; matched.len()];
    let (Theory::Datalog(program), Questions::Datalog(questions), Evidence::Datalog(evidence)) = (
        posed.asked.document().theory(),
        posed.asked.questions(),
        &verified.certificate().evidence,
    ) else {
        return fits;
    };
    let rows: Lists<Value> =
        questions.goals.iter().map(|goal| goal.atom.terms.iter().filter_map(Term::value)).collect();
    let facts = questions.goals.iter().map(|goal| goal.atom.relation).zip(rows.iter());
    let mut replay = Replay {
        posed,
        program,
        verified,
        steps: &evidence.steps,
        premises: datalog_premises(program, evidence),
        goals: facts.zip(0..).collect(),
        concluded: vec![None; rows.len()],
        rules,
    };
    for &position in &posed.linked.order {
        let step = &posed.linked.steps[position];
        match matched[position] {
            Matched::As(id) if !posed.linked.is_circular[position] => {
                replay.uses(step, id).into_iter().for_each(|it| fits[position] = Fit::Follows(it));
            }
            Matched::As(_) => {}
            Matched::No { cites_wrong_grounds } => fits[position] = Fit::No { cites_wrong_grounds },
        }
        step.assertion().inspect(|&it| _ = replay.concluded[it as usize].get_or_insert(position));
    }
    fits
}

impl Replay<'_> {
    fn goal(&self, step: StepId) -> Option<GoalId> {
        self.goals.get(&self.verified.fact(step)?).copied()
    }

    fn is_given(&self, step: StepId) -> bool {
        matches!(self.steps[step], datalog::Step::Given(_))
    }

    /// The claimed steps that the verified step rests on, if it is the claimed one.
    fn uses(&self, claimed: &Step, id: StepId) -> Option<Vec<usize>> {
        let (linked, conclusion) = (&self.posed.linked, claimed.conclusion?);
        let is_stated = |&it: &Premise| match it {
            Premise::Statement(goal) => self.posed.axioms[goal as usize].is_some(),
            other => other != Premise::Unknown,
        };
        let is_whole =
            claimed.grounds != Grounds::Partial && claimed.premises.iter().all(is_stated);
        (is_whole && self.goal(id)? == conclusion).then_some(())?;
        let named: Vec<GoalId> =
            claimed.premises.iter().filter_map(|&it| linked.statement(it)).collect();
        let restates = !named.is_empty() && named.iter().all(|&it| it == conclusion);
        let rule = match self.steps[id] {
            _ if restates => return Some(claimed.cited_steps().collect()),
            datalog::Step::Given(_) => return named.is_empty().then(Vec::new),
            datalog::Step::Rule(rule) => &self.program.rules[rule],
        };
        (claimed.axioms.is_empty() || claimed.axioms.contains(&rule.clause)).then_some(())?;
        let own = self.premises.of(id);
        if claimed.grounds == Grounds::Unstated {
            let source = |&premise: &StepId| match self
                .goal(premise)
                .and_then(|it| self.concluded[it as usize])
            {
                Some(step) => Some(Some(step)),
                None => {
                    (self.is_given(premise) && !self.rules.stated_premises_only).then_some(None)
                }
            };
            let sources: Option<Vec<_>> = own.iter().map(source).collect();
            return Some(sources?.into_iter().flatten().collect());
        }
        let own: Vec<GoalId> = own.iter().map(|&it| self.goal(it)).collect::<Option<_>>()?;
        let Questions::Datalog(questions) = self.posed.asked.questions() else { return None };
        let is_folded =
            |goal: GoalId| aggregates(rule, questions.goals[goal as usize].atom.relation);
        let is_exact = own.iter().all(|it| named.contains(it))
            && named.iter().all(|it| own.contains(it) || is_folded(*it));
        is_exact.then(|| claimed.cited_steps().collect())
    }
}
