//! Claims about a Datalog program.

mod builtins;
mod changes;
mod choices;
mod constants;
mod database;
mod derivation;
mod instances;
mod join;
mod model;
mod pattern;
mod plan;
mod program;
mod ranks;
mod rewrites;
mod shortcuts;
mod table;

pub(crate) use program::Theory;

use std::sync::OnceLock;

use whycert_certs::datalog::{Atom, Evidence, FALSE, Questions, RuleId, Term, UNDEFINED, Value};
use whycert_certs::{AxiomId, Claim, Coverage, Explanation, GoalId, Lists, StepId};

use crate::checker::judge_each;
use crate::failure::{Cause, Culprit, Failure, Limit, Result, at, require, require_ascending};
use crate::oracle::{self, Cone, Graph, Grounds, Kind};
use crate::verified::{Conclusions, Finding, List, Outcome, Statement};
use crate::work::Work;
use constants::Constants;
use database::{Database, GIVEN};
use derivation::Derived;
use instances::Instances;
use join::{Join, WHOLE};

/// A program with its goals.
pub(crate) struct Problem<'a> {
    theory: &'a Theory<'a>,
    constants: Constants<'a>,
    questions: &'a Questions,
}

impl<'a> Problem<'a> {
    pub fn new(theory: &'a Theory, questions: &'a Questions) -> Result<Problem<'a>> {
        let constants = Constants::new(Some(&theory.constants), &questions.constants)?;
        for goal in &questions.goals {
            theory.check_goal(&goal.atom, &constants)?;
        }
        Ok(Problem { theory, constants, questions })
    }

    pub fn check(
        &self,
        evidence: &Evidence,
        claims: &[Claim],
        work: &Work,
    ) -> Result<(Vec<Outcome>, Conclusions)> {
        let Some(axioms) = &evidence.excerpt else {
            return self.check_in(self.theory, evidence, claims, work);
        };
        // Whether some axioms are a justification is a matter of those axioms alone.
        let is_within = |claim: &Claim| {
            matches!(claim, Claim::Justifications(Explanation { keep, coverage: Coverage::Some, .. })
                if keep.iter().all(|axiom| axioms.binary_search(axiom).is_ok()))
        };
        let program = self.theory.program;
        require_ascending(axioms)?;
        require(axioms.iter().all(|&it| it.index() < program.axiom_count()), Cause::NoSuchItem)?;
        require(evidence.steps.is_empty() && claims.iter().all(is_within), Cause::NotCovered)?;
        let checked =
            self.check_in(&Theory::new(&program.excerpt(axioms))?, evidence, claims, work);
        checked.map_err(|it| self.in_whole(it, |clause| axioms.binary_search(&clause).is_ok()))
    }

    /// A failure in the program of some clauses, with its rule's id in the whole program.
    fn in_whole(&self, mut failure: Failure, has: impl Fn(AxiomId) -> bool) -> Failure {
        let rule = match &mut failure {
            Failure::Undecided(Limit::MissingValue(rule)) => rule,
            Failure::Rejected(it) => match &mut it.culprit {
                Some(Culprit::Rule(rule)) => rule,
                _ => return failure,
            },
            Failure::Undecided(_) => return failure,
        };
        let mut rules = RuleId::all().zip(&self.theory.program.rules).filter(|it| has(it.1.clause));
        *rule = rules.nth(rule.index()).map_or(*rule, |it| it.0);
        failure
    }

    /// `theory` is the one that the evidence is about: the program, an excerpt, or a changed copy.
    fn check_in(
        &self,
        theory: &Theory,
        evidence: &Evidence,
        claims: &[Claim],
        work: &Work,
    ) -> Result<(Vec<Outcome>, Conclusions)> {
        let constants = Constants::new(Some(&self.constants), &evidence.constants)?;
        let (source, model) = (theory.program, evidence.model.as_ref());
        let rewrites = model.map_or(&[][..], |it| &it.rewrites);
        let rewritten = (!rewrites.is_empty())
            .then(|| rewrites::apply(source, rewrites, claims, work))
            .transpose()?;
        let in_source = |failure| rewritten.iter().fold(failure, rewrites::in_source);
        let new_theory = rewritten.as_ref().map(|it| Theory::new(&it.program)).transpose()?;
        let theory = new_theory.as_ref().unwrap_or(theory);
        let mut database = Database::new(theory, &constants, model, work).map_err(in_source)?;
        rewritten.iter().try_for_each(|it| database.add_rewrites(rewrites, it))?;
        let instances = instances::plan_all(&database).map_err(in_source)?;
        model::check(&database, &instances).map_err(in_source)?;
        database.check_choices()?;
        let derived = derivation::replay(source, &database, evidence)?;
        let judge = Judge {
            problem: self,
            evidence,
            database: &database,
            instances: &instances,
            derived: &derived,
            graph: OnceLock::new(),
        };
        let outcomes = judge_each(claims, work, |claim| {
            Ok(Finding { statement: judge.claim(claim)?, supported_part_only: false })
        })?;
        let (Derived { relations, rows }, waves_are_least) =
            (derived, database.is_stratified && rewrites.is_empty());
        let met_odd_float = constants.has_odd_float();
        Ok((outcomes, Conclusions::Datalog { relations, rows, waves_are_least, met_odd_float }))
    }
}

/// Evidence that has been checked.
struct Judge<'a> {
    problem: &'a Problem<'a>,
    evidence: &'a Evidence,
    database: &'a Database<'a>,
    instances: &'a [Instances<'a>],
    derived: &'a Derived,
    graph: OnceLock<Result<Graph>>,
}

impl Judge<'_> {
    fn claim(&self, claim: &Claim) -> Result<Statement> {
        match *claim {
            Claim::Entailed { goal, ref steps } => self.entailed(goal, steps),
            Claim::NotEntailed { goal, model } => {
                require(model == 0, Cause::NoSuchItem)?;
                require(self.truth(goal)? < UNDEFINED, Cause::GoalNotRefuted)?;
                Ok(Statement::NotEntailed(goal))
            }
            Claim::Undefined { goal } => {
                require(self.truth(goal)? == UNDEFINED, Cause::GoalNotRefuted)?;
                Ok(Statement::Undefined(goal))
            }
            Claim::Answers { goal } => self.answers(goal),
            Claim::LeastModel => {
                let whole = self.database.relations.iter().all(|it| it.is_whole);
                require(whole, Cause::NotCovered).map(|()| Statement::LeastModel)
            }
            Claim::PartialModel { ref relations } => {
                require(!relations.is_empty(), Cause::NothingClaimed)?;
                require_ascending(relations)?;
                for &relation in relations {
                    require(at(&self.database.relations, relation)?.is_whole, Cause::NotCovered)?;
                }
                Ok(Statement::PartialModel(relations.clone()))
            }
            Claim::Justifications(ref list) => self.monotone_list(Kind::Justifications, list),
            Claim::Repairs(ref list) => self.monotone_list(Kind::Repairs, list),
            Claim::Supports(_) | Claim::Changes(_) if self.has_choices() => {
                Err(Cause::NotMonotone.into())
            }
            Claim::Supports(ref list) => {
                self.list(Kind::Justifications, list).map(Statement::Supports)
            }
            Claim::Changes(ref changes) => self.changes(changes),
            Claim::Classification { .. } => Err(Cause::WrongLogic.into()),
        }
    }

    fn ground(&self, goal: GoalId) -> Result<(&Atom, Vec<Value>)> {
        let atom = &at(&self.problem.questions.goals, goal)?.atom;
        let row: Option<_> = atom.terms.iter().map(Term::value).collect();
        Ok((atom, row.ok_or(Cause::GoalHasVariables)?))
    }

    fn entailed(&self, goal: GoalId, steps: &[StepId]) -> Result<Statement> {
        let (atom, row) = self.ground(goal)?;
        let &[step] = steps else { return Err(Cause::WrongLength.into()) };
        if *at(&self.derived.relations, step)? != atom.relation || self.derived.rows.of(step) != row
        {
            return Err(Cause::GoalNotReached.blaming(Culprit::Step(step)));
        }
        Ok(Statement::Entailed(goal))
    }

    /// The row and the truth of each fact that matches the goal, which the model must cover.
    fn matches(&self, atom: &Atom) -> Result<Vec<(u32, i32)>> {
        let mut found = Vec::new();
        let plan = self.database.plan_goal(atom)?;
        Join::new(self.database, &plan.slots, WHOLE).run(&plan.steps, GIVEN, |join, support| {
            found.push((join.frames[0].row, support.truth));
            Ok(())
        })?;
        Ok(found)
    }

    fn truth(&self, goal: GoalId) -> Result<i32> {
        Ok(self.matches(self.ground(goal)?.0)?.first().map_or(FALSE, |found| found.1))
    }

    fn answers(&self, goal: GoalId) -> Result<Statement> {
        let atom = &at(&self.problem.questions.goals, goal)?.atom;
        let table = &self.database.relation(atom.relation).table;
        let (mut certain, mut undefined) = (Lists::default(), Lists::default());
        let found = self.matches(atom)?;
        self.database.work.keep(found.len().saturating_mul(atom.terms.len()) / 4)?;
        for (row, truth) in found {
            let answers = if truth == UNDEFINED { &mut undefined } else { &mut certain };
            answers.push(table.row(row).iter().copied());
        }
        Ok(Statement::Answers { goal, certain, undefined })
    }

    /// If so, the program may have several models, and a list through negation would be of just one.
    fn has_choices(&self) -> bool {
        !self.database.theory.program.choices.is_empty()
    }

    /// No set may change a negation or an aggregate: there is none, or a repair keeps all that they read.
    fn monotone_list(&self, kind: Kind, list: &Explanation) -> Result<Statement> {
        let Database { theory, work, is_stratified, .. } = self.database;
        let relations = list.goals.iter().map(|&goal| Ok(self.ground(goal)?.0.relation));
        let relations: Vec<_> = relations.collect::<Result<_>>()?;
        if relations.iter().any(|&relation| theory.nonmonotone[relation]) {
            work.spend(theory.size)?;
            require_ascending(&list.keep)?;
            let is_kept =
                theory.program.is_within(&theory.program.under_negation(relations), &list.keep);
            let is_fixed = is_kept && *is_stratified && !self.has_choices();
            require(kind == Kind::Repairs && is_fixed, Cause::NotMonotone)?;
        }
        Ok(kind.statement(self.list(kind, list)?))
    }

    /// Negations and aggregates have the values that the model gives them.
    fn list(&self, kind: Kind, list: &Explanation) -> Result<List> {
        let (work, excerpt) = (self.database.work, self.evidence.excerpt.as_deref());
        let graph =
            self.graph.get_or_init(|| instances::record(self.database, self.instances, excerpt));
        let graph = graph.as_ref().map_err(Clone::clone)?;
        let (mut cone, mut meter) = (Cone::default(), work.meter());
        for &goal in &list.goals {
            let (atom, _) = self.ground(goal)?;
            // A goal that the whole program does not entail adds no way to the cone's goal.
            for (row, _) in self.matches(atom)? {
                let fact = self.database.relation(atom.relation).first_fact + row;
                cone.add_goal(graph, [(fact, None)].into_iter(), &mut meter)?;
            }
        }
        oracle::check(
            kind,
            list,
            Grounds::Cone(cone),
            self.problem.theory.program.axiom_count(),
            work,
        )
    }
}
