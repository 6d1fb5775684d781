//! A body in the order of evaluation, with what is bound at each literal worked out.

use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;
use whycert_certs::datalog::{
    Aggregate, Atom, Demand, Fold, Function, Kinds, Literal, Rule, RuleId, Term, Test, Value,
};

use super::database::{Database, Relation};
use super::shortcuts::{MOST_LIVE, Shortcuts};
use super::table::{Index, Table};
use crate::failure::{Cause, Limit, Result, at, require};

/// A position among the values of a join: the variables, and then the constants.
pub(super) type Slot = usize;

/// With more literals or variables than this, partial solutions are not remembered or batched.
const MOST_SURVEYED: usize = 32;

#[derive(Default)]
pub(super) struct Plan<'a> {
    /// The slots before the join starts.
    pub slots: Vec<Value>,
    pub steps: Vec<Step<'a>>,
    /// The head's arguments.
    pub head: Vec<Slot>,
    /// The step after which the head is looked up. The later ones do not change the head and cannot
    /// lack a value, so the model check may skip them.
    pub head_step: usize,
    /// The steps after that one give every body this wave or a later one.
    pub least_later_wave: u32,
    /// If the rule is short, for each step and for the end: the variables that are bound before it
    /// and are still used.
    pub live: Option<Vec<Vec<Slot>>>,
}

pub(super) enum Step<'a> {
    Holds(Lookup<'a>),
    Lacks(Lookup<'a>),
    Equal(Slot, Target),
    NotEqual(Slot, Slot),
    /// Binds the slot to the record of these fields.
    Pack(Vec<Slot>, Slot),
    /// Takes the record in the slot apart.
    Unpack(Slot, Vec<Target>),
    /// A literal whose value may be missing, and how to go on if it is.
    Partial(Partial<'a>, Box<Fallback<'a>>),
    /// The end of a fallback. No literal is false, so the missing value matters.
    Undecided(Limit),
}

pub(super) enum Partial<'a> {
    Test(Test, Slot, Slot),
    Compute(Function, Vec<Slot>, Target),
    Range(Vec<Slot>, Target),
    Aggregate(Folding<'a>, Target),
}

/// The rest of a body after a missing value. In `Z = X / Y, Z > 1, Y != 0` it is `Y != 0`.
pub(super) struct Fallback<'a> {
    context: Context<'a>,
    /// By variable, before the literal whose value is missing.
    bound: Vec<bool>,
    later: Vec<&'a Literal>,
    /// Planned when they are first needed.
    steps: OnceLock<Result<Vec<Step<'a>>>>,
}

impl<'a> Fallback<'a> {
    /// Each later literal that can do without the value, as soon as it has its inputs. `slots` are
    /// those of the running join, whose constants keep their places.
    #[cold]
    pub fn steps(&self, slots: &[Value]) -> Result<&[Step<'a>]> {
        let plan = || {
            let mut planner = Planner::new(self.context, self.bound.len())?;
            for &constant in &slots[self.bound.len()..] {
                planner.target(Term::Value(constant))?;
            }
            self.context.database.work.spend(slots.len())?;
            (planner.bound, planner.is_fallback) = (self.bound.clone(), true);
            let (mut later, mut steps) = (self.later.clone(), Vec::new());
            while let Some(next) = later.iter().position(|it| planner.has_inputs(it)) {
                self.context.database.work.spend(later.len())?;
                let literal = later.remove(next);
                steps.push(planner.step(literal, &later)?);
            }
            steps.push(Step::Undecided(Limit::MissingValue(self.context.rule)));
            Ok(steps)
        };
        self.steps.get_or_init(plan).as_deref().map_err(Clone::clone)
    }
}

/// What becomes of a value that a step finds.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Bind(Slot),
    Compare(Slot),
}

pub(super) struct Lookup<'a> {
    pub relation: &'a Relation<'a>,
    pub access: Access,
    /// For the columns that `access` does not settle, in their order.
    pub targets: Vec<(usize, Target)>,
    /// Unless the relation is whole, one of these tables must have the row in these slots.
    pub covers: Vec<(&'a Table<'a>, Vec<Slot>)>,
    /// In a fallback, a look-up that is not covered leaves this open, and is no fault.
    pub missing: Option<Limit>,
    /// The work of one candidate.
    pub row_cost: usize,
    /// Whether only the sign of a truth counts.
    pub is_lower: bool,
    /// Whether the parts of the join share its candidates. So for one positive atom at most.
    pub is_split: bool,
    pub shortcuts: Option<Box<Shortcuts<'a>>>,
    /// If some bound variable is not used from here on: the others, which are.
    pub live: Option<Vec<Slot>>,
}

/// How to find the candidates from the bound columns: they are the first ones, or they are not.
pub(super) enum Access {
    Prefix(Vec<Slot>),
    Index(Arc<Index>, Vec<Slot>),
}

pub(super) struct Folding<'a> {
    pub fold: Fold,
    pub inputs: Vec<Slot>,
    pub steps: Vec<Step<'a>>,
    /// The value, and then the `distinct` variables.
    pub solution: Vec<Slot>,
}

impl<'a> Database<'a> {
    /// The instances of a rule whose heads have one of the `keys` of a demand. The first step goes
    /// through those keys.
    pub fn plan_rule(
        &'a self,
        id: RuleId,
        (demand, keys): &'a (&Demand, Relation),
        plan: &'a [u32],
    ) -> Result<Plan<'a>> {
        let rule = self.theory.rule(id);
        let (order, folds) = plan.split_at_checked(rule.body.len()).ok_or(Cause::BadPlan)?;
        let literals = in_order(&rule.body, order)?;
        let folded: usize = aggregates(rule).map(|it| it.body.len()).sum();
        require(folds.is_empty() || folds.len() == folded, Cause::BadPlan)?;
        let context = Context { database: self, rule: id, stratum: None, folds };
        let mut planner = Planner::new(context, rule.variables as usize + rule.locals as usize)?;
        let mut steps =
            vec![Step::Holds(planner.lookup(keys, &demanded(demand, &rule.head.terms))?)];
        planner.context.stratum = Some(self.relation(rule.head.relation).stratum);
        planner.head = Some(&rule.head);
        let (mut head_step, mut all_live) = (0, vec![Some(Vec::new())]);
        for (place, literal) in literals.iter().enumerate() {
            let has_head = rule.head.terms.iter().all(|&it| planner.is_bound(it));
            let live = planner.live(&rule.head, &literals[place..]);
            let bound = planner.bound.iter().take(MOST_SURVEYED).filter(|&&it| it).count();
            let mut step = planner.step(literal, &literals[place + 1..])?;
            if let Step::Holds(lookup) = &mut step {
                lookup.live = live.clone().filter(|it| it.len() < bound && it.len() <= MOST_LIVE);
            }
            all_live.push(live);
            // An atom that binds nothing may well fail, so the head waits for it.
            let is_filter = matches!(&step, Step::Holds(lookup) if lookup.targets.is_empty());
            if !has_head
                || is_filter && head_step + 1 == steps.len()
                || !self.is_total(literal, &rule.body)
            {
                head_step = steps.len();
            }
            steps.push(step);
        }
        let head = planner.sources(&rule.head.terms)?;
        let least_later_wave = steps[head_step + 1..].iter().fold(0, |wave, step| match step {
            Step::Holds(lookup) => wave.max(lookup.relation.least_wave()),
            _ => wave,
        });
        all_live.push(planner.live(&rule.head, &[]));
        let live = all_live
            .into_iter()
            .collect::<Option<_>>()
            .filter(|_| planner.slots.len() <= 2 * MOST_SURVEYED);
        Ok(Plan { steps, head, head_step, least_later_wave, live, slots: planner.slots })
    }

    /// All but the positive atoms of a rule, once its variables have values.
    pub fn plan_conditions(&'a self, id: RuleId, rule: &'a Rule) -> Result<Plan<'a>> {
        let context = Context { database: self, rule: id, stratum: None, folds: &[] };
        let mut planner = Planner::new(context, rule.variables as usize + rule.locals as usize)?;
        planner.bound[..rule.variables as usize].fill(true);
        let steps =
            planner.steps(rule.body.iter().filter(|it| !matches!(it, Literal::Holds(_))))?;
        Ok(Plan { steps, slots: planner.slots, ..Plan::default() })
    }

    /// The facts that match a goal.
    pub fn plan_goal(&'a self, atom: &Atom) -> Result<Plan<'a>> {
        let context =
            Context { database: self, rule: RuleId::default(), stratum: None, folds: &[] };
        let mut planner = Planner::new(context, atom.terms.len())?;
        let steps = vec![Step::Holds(planner.atom(atom)?)];
        Ok(Plan { steps, slots: planner.slots, ..Plan::default() })
    }
}

/// The literals at these positions, which must have each once.
fn in_order<'a>(body: &'a [Literal], order: &[u32]) -> Result<Vec<&'a Literal>> {
    let mut sorted = order.to_vec();
    sorted.sort_unstable();
    require(sorted.iter().map(|&it| it as usize).eq(0..body.len()), Cause::BadPlan)?;
    order.iter().map(|&it| at(body, it)).collect()
}

fn aggregates(rule: &Rule) -> impl Iterator<Item = &Aggregate> {
    rule.body.iter().filter_map(|it| if let Literal::Aggregate(it) = it { Some(it) } else { None })
}

fn demanded(demand: &Demand, terms: &[Term]) -> Vec<Term> {
    demand.columns.iter().map(|&column| terms[column as usize]).collect()
}

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub database: &'a Database<'a>,
    /// The rule to name if a value is missing.
    rule: RuleId,
    /// That of the rule, while the model is being checked. After that, every stratum is settled.
    stratum: Option<u32>,
    /// The rest of the rule's plan: nothing, or an order for the body of each of its aggregates.
    folds: &'a [u32],
}

impl<'a> Context<'a> {
    /// An aggregate's body in the order that the plan gives it, or else in its own.
    fn body_of(mut self, aggregate: &'a Aggregate) -> Result<Vec<&'a Literal>> {
        let rule = (!self.folds.is_empty()).then(|| self.database.theory.rule(self.rule));
        for other in rule.into_iter().flat_map(aggregates) {
            let Some(order) = self.folds.split_off(..other.body.len()) else { break };
            if std::ptr::eq(other, aggregate) {
                return in_order(&aggregate.body, order);
            }
        }
        Ok(aggregate.body.iter().collect())
    }
}

pub(super) struct Planner<'a> {
    pub context: Context<'a>,
    slots: Vec<Value>,
    constants: HashMap<Value, Slot>,
    /// By variable.
    pub bound: Vec<bool>,
    is_fallback: bool,
    /// The one whose body is being planned.
    pub aggregate: Option<&'a Aggregate>,
    /// That of the rule whose instances are being planned.
    pub head: Option<&'a Atom>,
}

impl<'a> Planner<'a> {
    fn new(context: Context<'a>, variables: usize) -> Result<Planner<'a>> {
        context.database.work.keep(variables / 8)?;
        let (slots, bound) = (vec![Value::default(); variables], vec![false; variables]);
        let constants = HashMap::new();
        Ok(Planner {
            context,
            slots,
            constants,
            bound,
            is_fallback: false,
            aggregate: None,
            head: None,
        })
    }

    fn steps(&mut self, literals: impl Iterator<Item = &'a Literal>) -> Result<Vec<Step<'a>>> {
        let literals: Vec<_> = literals.collect();
        (0..literals.len()).map(|it| self.step(literals[it], &literals[it + 1..])).collect()
    }

    fn step(&mut self, literal: &'a Literal, later: &[&'a Literal]) -> Result<Step<'a>> {
        let work = self.context.database.work;
        work.keep(4)?;
        require(self.has_inputs(literal), Cause::BadPlan)?;
        let bound = if literal.is_partial() { self.bound.clone() } else { Vec::new() };
        let partial = match *literal {
            Literal::Holds(ref atom) => {
                let shortcuts = Some(Box::new(self.shortcuts(atom, later)?));
                return Ok(Step::Holds(Lookup { shortcuts, ..self.atom(atom)? }));
            }
            Literal::Lacks(ref atom) => return self.atom(atom).map(Step::Lacks),
            Literal::Equal(a, b) => {
                let (source, target) = if self.is_bound(a) { (a, b) } else { (b, a) };
                return Ok(Step::Equal(self.source(source)?, self.target(target)?));
            }
            Literal::Test(Test::NotEqual, a, b) => {
                return Ok(Step::NotEqual(self.source(a)?, self.source(b)?));
            }
            Literal::Test(test, a, b) => Partial::Test(test, self.source(a)?, self.source(b)?),
            Literal::Compute { function: Function::Record, ref arguments, result } => {
                return self.record(arguments, result);
            }
            Literal::Compute { function: Function::Range, ref arguments, result } => {
                Partial::Range(self.sources(arguments)?, self.target(result)?)
            }
            Literal::Compute { function, ref arguments, result } => {
                Partial::Compute(function, self.sources(arguments)?, self.target(result)?)
            }
            Literal::Aggregate(ref it) => {
                Partial::Aggregate(self.folding(it)?, self.target(it.result)?)
            }
        };
        work.keep(2 + bound.len() / 50 + later.len() / 6)?;
        let (context, later) = (self.context, later.to_vec());
        Ok(Step::Partial(
            partial,
            Box::new(Fallback { context, bound, later, steps: OnceLock::new() }),
        ))
    }

    fn record(&mut self, fields: &[Term], record: Term) -> Result<Step<'a>> {
        self.context.database.work.keep(fields.len() / 4)?;
        if self.is_bound(record) {
            let targets = fields.iter().map(|&it| self.target(it)).collect::<Result<_>>()?;
            return Ok(Step::Unpack(self.source(record)?, targets));
        }
        let fields = self.sources(fields)?;
        self.target(record)?;
        Ok(Step::Pack(fields, self.source(record)?))
    }

    fn has_inputs(&self, literal: &Literal) -> bool {
        match *literal {
            Literal::Holds(_) => true,
            Literal::Lacks(ref atom) => {
                atom.terms.iter().all(|&it| it == Term::Any || self.is_bound(it))
            }
            Literal::Equal(a, b) => self.is_bound(a) || self.is_bound(b),
            Literal::Test(_, a, b) => self.is_bound(a) && self.is_bound(b),
            Literal::Compute { function: Function::Record, result, .. }
                if self.is_bound(result) =>
            {
                true
            }
            Literal::Compute { ref arguments, .. } => arguments.iter().all(|&it| self.is_bound(it)),
            Literal::Aggregate(ref it) => it.inputs.iter().all(|&input| self.bound[input as usize]),
        }
    }

    /// The bound variables that the head or the `rest` of a short body uses.
    fn live(&self, head: &Atom, rest: &[&Literal]) -> Option<Vec<Slot>> {
        (rest.len().max(self.bound.len()) <= MOST_SURVEYED).then_some(())?;
        let mut is_used = [false; MOST_SURVEYED];
        let terms = rest.iter().flat_map(|it| it.outer_terms()).chain(head.terms.iter().copied());
        for term in terms {
            if let Term::Variable(variable) = term {
                is_used[variable as usize] = true;
            }
        }
        Some((0..self.bound.len()).filter(|&it| self.bound[it] && is_used[it]).collect())
    }

    pub fn atom(&mut self, atom: &Atom) -> Result<Lookup<'a>> {
        self.lookup(self.context.database.relation(atom.relation), &atom.terms)
    }

    fn lookup(&mut self, relation: &'a Relation, terms: &[Term]) -> Result<Lookup<'a>> {
        let work = self.context.database.work;
        work.keep((4 + terms.len()) * (1 + relation.demands.len()))?;
        let covers = relation.demands.iter().filter_map(|(demand, keys)| {
            Some((&keys.table, self.sources(&demanded(demand, terms)).ok()?))
        });
        let covers = covers.collect();
        let columns: Vec<usize> = (0..terms.len()).filter(|&it| self.is_bound(terms[it])).collect();
        let key: Vec<Slot> =
            columns.iter().map(|&it| self.source(terms[it])).collect::<Result<_>>()?;
        let (settled, access) = if columns.iter().copied().eq(0..key.len()) {
            (key.len(), Access::Prefix(key))
        } else {
            (0, Access::Index(relation.table.index(columns, work)?, key))
        };
        let open = (settled..terms.len()).filter(|&it| terms[it] != Term::Any);
        let targets = open.map(|it| Ok((it, self.target(terms[it])?))).collect::<Result<_>>()?;
        let row_cost = terms.len().div_ceil(8).max(1);
        let is_lower = self.context.stratum != Some(relation.stratum);
        let missing = self.is_fallback.then_some(Limit::MissingValue(self.context.rule));
        Ok(Lookup {
            relation,
            access,
            targets,
            covers,
            missing,
            row_cost,
            is_lower,
            is_split: false,
            shortcuts: None,
            live: None,
        })
    }

    /// The body sees the inputs alone, and binds nothing that is bound outside it.
    fn folding(&mut self, aggregate: &'a Aggregate) -> Result<Folding<'a>> {
        let terms =
            |variables: &[u32]| variables.iter().map(|&it| Term::Variable(it)).collect::<Vec<_>>();
        let inputs = self.sources(&terms(&aggregate.inputs))?;
        self.context.database.work.spend(self.bound.len())?;
        let inside = vec![false; self.bound.len()];
        let outside = std::mem::replace(&mut self.bound, inside);
        inputs.iter().for_each(|&input| self.bound[input] = true);
        let around = self.aggregate.replace(aggregate);
        let steps = self.steps(self.context.body_of(aggregate)?.into_iter())?;
        self.aggregate = around;
        let solution =
            self.sources(&[vec![aggregate.value], terms(&aggregate.distinct)].concat())?;
        inputs.iter().for_each(|&input| self.bound[input] = false);
        require(!self.bound.iter().zip(&outside).any(|(a, b)| a & b), Cause::IllFormedTheory)?;
        self.bound = outside;
        Ok(Folding { fold: aggregate.fold, inputs, steps, solution })
    }

    pub fn is_bound(&self, term: Term) -> bool {
        match term {
            Term::Variable(variable) => self.bound[variable as usize],
            Term::Value(_) => true,
            Term::Any => false,
        }
    }

    /// The slot from which to read a term that must be bound.
    fn source(&mut self, term: Term) -> Result<Slot> {
        match self.is_bound(term).then(|| self.target(term)) {
            Some(Ok(Target::Compare(slot))) => Ok(slot),
            _ => Err(Cause::BadPlan.into()),
        }
    }

    pub fn sources(&mut self, terms: &[Term]) -> Result<Vec<Slot>> {
        terms.iter().map(|&term| self.source(term)).collect()
    }

    /// What to do with a value for this term, which is bound from then on.
    fn target(&mut self, term: Term) -> Result<Target> {
        Ok(match term {
            Term::Variable(it) if std::mem::replace(&mut self.bound[it as usize], true) => {
                Target::Compare(it as Slot)
            }
            Term::Variable(it) => Target::Bind(it as Slot),
            Term::Value(value) => {
                Target::Compare(*self.constants.entry(value).or_insert_with(|| {
                    self.slots.push(value);
                    self.slots.len() - 1
                }))
            }
            Term::Any => return Err(Cause::IllFormedTheory.into()),
        })
    }
}
