//! A program's model, or the part of it that some goals need, and the evidence made from it.

use whycert_certs::datalog::{
    self, Atom, Constant, Evidence, Facts, Model, Program, Questions, RelationId, Rows, RuleId,
    Step, Value,
};
use whycert_certs::{AxiomId, Claim, GoalId, StepId};

use super::backward::Fact;
use super::body::{self, Reading};
use super::demand::{self, Demand, Demands, Dependencies};
use super::derivation::Derivation;
use super::join::{Scope, Seed, aggregate_orders, checker_order};
use super::storage::Store;
use super::{choices, parallel};
use crate::{Budget, Error, Proof};

/// A model with this many facts has its plans chosen on several threads.
const LEAST_PARALLEL_FACTS: usize = 1 << 16;

/// The status of a fact in the well-founded model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truth {
    /// It has a derivation.
    True,
    /// It is neither true nor false.
    Undefined,
    /// It is false.
    False,
}

/// An evaluated program, which answers for single facts and gathers their derivations into one
/// [`Evidence`].
pub struct Evaluation<'a> {
    pub(super) store: Store<'a>,
    pub(super) dependencies: Dependencies,
    pub(super) demands: Demands,
    pub(super) questions: &'a Questions,
    pub(super) first_axioms: Vec<AxiomId>,
    derivation: Derivation,
}

impl<'a> Evaluation<'a> {
    /// Evaluates the whole program, so that any fact can be asked about.
    pub fn whole(
        program: &'a Program,
        questions: &'a Questions,
        budget: &Budget,
    ) -> Result<Evaluation<'a>, Error> {
        let (mut store, dependencies) =
            (Store::new(program, &questions.constants, budget), Dependencies::new(program));
        let (demands, tasks) = Demands::whole(program, &dependencies);
        choices::evaluate(&mut store, &tasks)?;
        Ok(Evaluation::new(store, dependencies, demands, questions))
    }

    /// Evaluates what the goals need. Only their instances can be asked about.
    pub fn for_goals(
        program: &'a Program,
        questions: &'a Questions,
        budget: &Budget,
    ) -> Result<Evaluation<'a>, Error> {
        let goals: Vec<&Atom> = questions.goals.iter().map(|goal| &goal.atom).collect();
        Evaluation::for_atoms(program, questions, &goals, budget)
    }

    /// Evaluates what these atoms need. Their constants are those of the program and the questions.
    pub(super) fn for_atoms(
        program: &'a Program,
        questions: &'a Questions,
        goals: &[&Atom],
        budget: &Budget,
    ) -> Result<Evaluation<'a>, Error> {
        let (mut dependencies, mut is_cautious) = (Dependencies::new(program), false);
        let on_demand = budget.guide.on_demand.iter().copied();
        dependencies.spared.extend(on_demand.filter(|&it| it.index() < program.relations.len()));
        let faults = choices::faults(program, &dependencies, goals);
        let goals: Vec<&Atom> = goals.iter().copied().chain(&faults).collect();
        loop {
            let mut store = Store::new(program, &questions.constants, budget);
            let (demands, tasks) =
                Demands::of_goals(&mut store, &dependencies, &goals, is_cautious);
            if !dependencies.spared.is_empty() {
                let (entangled, before) =
                    (demands.entangled(&store, &tasks), dependencies.spared.len());
                dependencies.spared.retain(|it| !entangled.contains(it));
                if dependencies.spared.len() < before {
                    continue;
                }
            }
            let derives_keys = tasks.iter().any(|task| store.is_auxiliary(task.rule.head.relation));
            match choices::evaluate(&mut store, &tasks) {
                Ok(()) => return Ok(Evaluation::new(store, dependencies, demands, questions)),
                // The value may be missing in a rule for keys, which has only the start of a body.
                Err(Error::Evaluation { .. }) if derives_keys && !is_cautious => is_cautious = true,
                // The keys can outnumber the facts of the whole model.
                Err(Error::TooManyFacts(_)) if derives_keys => break,
                Err(error) => return Err(error),
            }
        }
        Evaluation::whole(program, questions, budget)
    }

    fn new(
        store: Store<'a>,
        dependencies: Dependencies,
        demands: Demands,
        questions: &'a Questions,
    ) -> Self {
        let tables = Vec::from_iter(store.program.choices.iter().map(|it| it.table));
        Evaluation::with_tables(store, dependencies, demands, questions, &tables)
    }

    /// The `tables` are the relations that have been filled other than by rules.
    pub(super) fn with_tables(
        mut store: Store<'a>,
        dependencies: Dependencies,
        demands: Demands,
        questions: &'a Questions,
        tables: &[RelationId],
    ) -> Self {
        if store.constants.has_computed() {
            let keys = demands.all.values().filter_map(|demand| demand.keys);
            let mut relations: Vec<_> = demands.all.keys().map(|it| it.0).chain(keys).collect();
            relations.dedup();
            relations.extend(tables);
            store.renumber_constants(&relations);
        }
        let first_axioms = store.program.first_axioms();
        Evaluation {
            store,
            dependencies,
            demands,
            questions,
            first_axioms,
            derivation: Derivation::default(),
        }
    }

    /// The value of a constant. One that is new joins the evidence's constants.
    pub fn value(&mut self, constant: Constant) -> Result<Value, Error> {
        self.store.constants.intern((&constant).into(), &self.store.meter)
    }

    /// The constant that a value stands for, unless it is a small integer.
    pub fn constant(&self, value: Value) -> Option<&Constant> {
        self.store.constants.get(value)
    }

    /// The truth of the fact with this row, which must have the relation's arity.
    pub fn truth(&self, relation: RelationId, row: &[Value]) -> Truth {
        let table = self.store.table(relation);
        match (table.rows.find(row), &table.certain) {
            (None, _) => Truth::False,
            (Some(_), Some(certain)) if certain.rows.find(row).is_none() => Truth::Undefined,
            (Some(_), _) => Truth::True,
        }
    }

    pub(super) fn fact(&self, relation: RelationId, row: &[Value]) -> Option<Fact> {
        Some((relation, self.store.table(relation).rows.find(row)?))
    }

    /// Appends a derivation of least depth, if the fact is true, and returns its last step.
    /// Derivations share their steps.
    pub fn derive(&mut self, relation: RelationId, row: &[Value]) -> Result<Option<StepId>, Error> {
        let is_true = self.truth(relation, row) == Truth::True;
        let Some(fact) = self.fact(relation, row).filter(|_| is_true) else { return Ok(None) };
        let source = (&self.dependencies.rules, &self.first_axioms[..]);
        self.derivation.derive(&mut self.store, source, fact).map(Some)
    }

    /// Appends a step of the caller's own, unchecked. It has an earlier step for each positive atom
    /// of the rule, and a value for each of its variables.
    pub fn apply(&mut self, rule: RuleId, premises: &[StepId], bindings: &[Value]) -> StepId {
        self.push(Step::Rule(rule), premises, bindings)
    }

    pub(super) fn push(&mut self, step: Step, premises: &[StepId], bindings: &[Value]) -> StepId {
        self.derivation.push(step, premises.iter().copied(), bindings)
    }

    /// The constant of a value that neither the program nor the goals have.
    pub(super) fn computed(&self, value: Value) -> Option<&Constant> {
        self.store.constants.computed_index(value).and(self.constant(value))
    }

    /// How many facts the evaluated relations have.
    pub(super) fn facts(&self) -> usize {
        self.demands.all.keys().map(|(relation, _)| self.store.table(*relation).count()).sum()
    }

    /// The row of a goal, unless it has variables.
    pub(super) fn ground(&self, goal: GoalId) -> Option<(RelationId, Vec<Value>)> {
        let atom = &self.questions.goals[goal as usize].atom;
        let is_ground = body::variables(&atom.terms).next().is_none();
        let row = atom.terms.iter().filter_map(|&term| body::value(term, &[]));
        is_ground.then(|| (atom.relation, row.collect()))
    }

    /// The claim that answers a goal.
    pub fn claim(&mut self, goal: GoalId) -> Result<Claim, Error> {
        let Some((relation, row)) = self.ground(goal) else { return Ok(Claim::Answers { goal }) };
        Ok(match self.derive(relation, &row)? {
            Some(step) => Claim::Entailed { goal, steps: vec![step] },
            None if self.truth(relation, &row) == Truth::Undefined => Claim::Undefined { goal },
            None => Claim::NotEntailed { goal, model: 0 },
        })
    }

    /// The claims with their evidence, which has no more of the model than they need.
    pub fn into_proof(self, claims: Vec<Claim>) -> Proof {
        let needs_model = claims.iter().any(|claim| match *claim {
            Claim::Entailed { .. } => false,
            Claim::NotEntailed { goal, .. } | Claim::Answers { goal } => {
                self.dependencies.is_derived(self.questions.goals[goal as usize].atom.relation)
            }
            _ => true,
        });
        let mut tables = self.store.program.choices.iter().map(|it| self.store.table(it.table));
        let needs_model = needs_model || tables.any(|it| it.count() > 0);
        let evidence = if needs_model { self.into_evidence() } else { self.into_derivation() };
        Proof { claims, evidence: whycert_certs::Evidence::Datalog(evidence) }
    }

    /// The steps so far, with all that was evaluated as the model.
    pub fn into_evidence(mut self) -> Evidence {
        let model = Some(self.model());
        let constants = self.store.constants.computed().cloned().collect();
        Evidence { constants, model, ..self.derivation.evidence }
    }

    /// The steps so far, with a model of just the relations that they negate or aggregate.
    fn into_derivation(mut self) -> Evidence {
        let (program, mut roots) = (self.store.program, Vec::new());
        let mut is_used = vec![false; program.rules.len()];
        for step in &self.derivation.evidence.steps {
            if let Step::Rule(rule) = *step
                && !std::mem::replace(&mut is_used[rule], true)
            {
                body::each_atom(&program.rules[rule].body, &mut |atom, reading| {
                    if reading != Reading::Positive && self.dependencies.is_derived(atom.relation) {
                        roots.push(atom.relation);
                    }
                });
            }
        }
        if roots.is_empty() {
            let mut evidence = self.derivation.evidence;
            let renaming = self.store.constants.retain(evidence.bindings.iter().copied());
            evidence.bindings.iter_mut().for_each(|value| *value = renaming.of(*value));
            return Evidence {
                constants: self.store.constants.computed().cloned().collect(),
                ..evidence
            };
        }
        let is_needed = self.dependencies.components.reach(roots);
        self.demands.all.retain(|(relation, _), _| is_needed[*relation]);
        for relation in RelationId::below(is_needed.len()).filter(|&it| !is_needed[it]) {
            self.store.take(relation);
        }
        self.into_evidence()
    }

    fn model(&mut self) -> Model {
        // Its plans share the tables, which are about to be moved.
        self.derivation.forget_plans();
        let demands: Vec<_> = self.demands.all.iter().collect();
        let facts: usize = demands.iter().map(|((it, _), _)| self.store.table(*it).count()).sum();
        let demands = parallel::map(facts >= LEAST_PARALLEL_FACTS, demands, |(pattern, demand)| {
            self.certify(pattern.0, &pattern.1, demand)
        });
        let strata =
            self.dependencies.components.of.iter().take(self.store.program.relations.len());
        let relations = RelationId::all().zip(strata).map(|(relation, &stratum)| {
            let is_table = self.store.program.choices.iter().any(|it| it.table == relation);
            if self.dependencies.is_derived(relation) || is_table {
                self.store.take(relation).into_facts(stratum)
            } else {
                Facts { stratum, ..Facts::default() }
            }
        });
        Model { relations: relations.collect(), demands, rewrites: Vec::new() }
    }

    /// A demand with its keys, and the plans that suit the final sizes.
    fn certify(&self, relation: RelationId, columns: &[u32], demand: &Demand) -> datalog::Demand {
        let table = demand.keys.map(|keys| self.store.table(keys));
        let keys = table.as_ref().map(|table| table.rows.list.slice());
        let rules = self.dependencies.rules.of(relation).iter().zip(&demand.orders);
        let plans = rules.map(|(&rule, order)| {
            let rule = &self.store.program.rules[rule];
            let order = order.clone().unwrap_or_else(|| {
                let atom = demand::guard(&rule.head, columns, relation);
                let seed = keys.map(|rows| Seed { atom: &atom, rows, calls: rows.count });
                checker_order(Scope::of(&self.store), rule, seed)
            });
            [order, aggregate_orders(Scope::of(&self.store), rule)].concat()
        });
        let keys = keys.map_or(Rows { count: 1, cells: Vec::new() }, |keys| Rows {
            count: keys.count as u32,
            cells: keys.cells.to_vec(),
        });
        datalog::Demand { relation, columns: columns.to_vec(), keys, plans: plans.collect() }
    }
}
