//! A body in the order of evaluation, with what is bound at each literal worked out.

use std::sync::Arc;

use whycert_certs::datalog::{
    Aggregate, Atom, Demand, Fold, Function, Literal, Rule, Term, Test, Value,
};

use super::database::{Database, Relation};
use super::table::{Index, Table};
use crate::failure::{Cause, Result, at, require};

/// The work of planning one term. It is high, since plans are kept.
const PLANNING: usize = 500;

/// A position among the values of a join: the variables, and then the constants.
pub(super) type Slot = usize;

pub(super) struct Plan<'a> {
    pub steps: Vec<Step<'a>>,
    /// The slots before the join starts.
    pub slots: Vec<Value>,
    /// The head's arguments.
    pub head: Vec<Slot>,
    /// The steps from this one on do not change the head.
    pub head_known_at: usize,
}

pub(super) enum Step<'a> {
    /// Binds the head's demanded columns to each key in turn.
    Keys(&'a Table<'a>, Vec<Target>),
    Holds(Lookup<'a>),
    Lacks(Lookup<'a>),
    Equal(Slot, Target),
    Test(Test, Slot, Slot),
    Compute(Function, Vec<Slot>, Target),
    Aggregate(Folding<'a>, Target),
}

/// What becomes of a value that a step finds.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Bind(Slot),
    Compare(Slot),
    Ignore,
}

pub(super) struct Lookup<'a> {
    pub relation: &'a Relation<'a>,
    /// One per column.
    pub targets: Vec<Target>,
    /// The values of the columns that are bound beforehand.
    pub key: Vec<Slot>,
    /// On those columns, unless they are all or none.
    pub index: Option<Arc<Index>>,
    /// Unless the relation is whole, one of these tables must have the row in these slots.
    pub covers: Vec<(&'a Table<'a>, Vec<Slot>)>,
    /// Whether only the sign of a truth counts.
    pub is_lower: bool,
}

pub(super) struct Folding<'a> {
    pub fold: Fold,
    pub inputs: Vec<Slot>,
    pub steps: Vec<Step<'a>>,
    /// The value, and then the `distinct` variables.
    pub solution: Vec<Slot>,
}

impl<'a> Database<'a> {
    /// The instances of a rule whose heads have one of the `keys` of a demand.
    pub fn plan_rule(
        &'a self,
        rule: &Rule,
        demand: &Demand,
        keys: &'a Table,
        order: &[u32],
    ) -> Result<Plan<'a>> {
        let mut sorted = order.to_vec();
        sorted.sort_unstable();
        require(sorted.iter().map(|&it| it as usize).eq(0..rule.body.len()), Cause::BadPlan)?;
        let mut planner = Planner::new(self, rule.variables as usize + rule.locals as usize)?;
        planner.stratum = Some(self.relation(rule.head.relation).stratum);
        let demanded =
            demand.columns.iter().map(|&column| planner.target(rule.head.terms[column as usize]));
        let mut steps = vec![Step::Keys(keys, demanded.collect())];
        let mut head_known_at = steps.len();
        for &position in order {
            head_known_at += usize::from(!rule.head.terms.iter().all(|&it| planner.is_bound(it)));
            steps.push(planner.step(at(&rule.body, position)?)?);
        }
        let head = planner.sources(&rule.head.terms)?;
        Ok(Plan { steps, head, head_known_at, slots: planner.slots })
    }

    /// All but the positive atoms of a rule, once its variables have values.
    pub fn plan_conditions(&'a self, rule: &Rule) -> Result<Plan<'a>> {
        let mut planner = Planner::new(self, rule.variables as usize + rule.locals as usize)?;
        planner.bound[..rule.variables as usize].fill(true);
        let conditions = rule.body.iter().filter(|literal| !matches!(literal, Literal::Holds(_)));
        let steps = conditions.map(|literal| planner.step(literal)).collect::<Result<_>>()?;
        Ok(Plan { steps, head: Vec::new(), head_known_at: 0, slots: planner.slots })
    }

    /// The facts that match a goal.
    pub fn plan_goal(&'a self, atom: &Atom) -> Result<Plan<'a>> {
        let mut planner = Planner::new(self, atom.terms.len())?;
        let steps = vec![Step::Holds(planner.lookup(atom)?)];
        Ok(Plan { steps, head: Vec::new(), head_known_at: 0, slots: planner.slots })
    }
}

struct Planner<'a> {
    database: &'a Database<'a>,
    slots: Vec<Value>,
    /// By variable.
    bound: Vec<bool>,
    /// That of the rule, while the model is being checked. After that, every stratum is settled.
    stratum: Option<u32>,
}

impl<'a> Planner<'a> {
    fn new(database: &'a Database, variables: usize) -> Result<Planner<'a>> {
        database.work.spend(PLANNING + 4 * variables)?;
        let (slots, bound) = (vec![Value::default(); variables], vec![false; variables]);
        Ok(Planner { database, slots, bound, stratum: None })
    }

    fn step(&mut self, literal: &Literal) -> Result<Step<'a>> {
        Ok(match *literal {
            Literal::Holds(ref atom) => Step::Holds(self.lookup(atom)?),
            Literal::Lacks(ref atom) => {
                require(
                    atom.terms.iter().all(|&it| it == Term::Any || self.is_bound(it)),
                    Cause::BadPlan,
                )?;
                Step::Lacks(self.lookup(atom)?)
            }
            Literal::Equal(a, b) if self.is_bound(a) => {
                Step::Equal(self.source(a)?, self.target(b))
            }
            Literal::Equal(a, b) => Step::Equal(self.source(b)?, self.target(a)),
            Literal::Test(test, a, b) => Step::Test(test, self.source(a)?, self.source(b)?),
            Literal::Compute { function, ref arguments, result } => {
                Step::Compute(function, self.sources(arguments)?, self.target(result))
            }
            Literal::Aggregate(ref it) => {
                Step::Aggregate(self.folding(it)?, self.target(it.result))
            }
        })
    }

    fn lookup(&mut self, atom: &Atom) -> Result<Lookup<'a>> {
        let relation = self.database.relation(atom.relation);
        self.database
            .work
            .spend(PLANNING * (1 + atom.terms.len()) * (1 + relation.demands.len()))?;
        let columns: Vec<usize> =
            (0..atom.terms.len()).filter(|&it| self.is_bound(atom.terms[it])).collect();
        let key = columns.iter().map(|&it| self.source(atom.terms[it])).collect::<Result<_>>()?;
        let mut covers = Vec::new();
        for (demand, keys) in &relation.demands {
            let terms: Vec<Term> =
                demand.columns.iter().map(|&it| atom.terms[it as usize]).collect();
            covers.extend(self.sources(&terms).ok().map(|slots| (keys, slots)));
        }
        let needs_index = !columns.is_empty() && columns.len() < atom.terms.len();
        let index =
            needs_index.then(|| relation.table.index(&columns, self.database.work)).transpose()?;
        let targets = atom.terms.iter().map(|&term| self.target(term)).collect();
        Ok(Lookup {
            relation,
            targets,
            key,
            index,
            covers,
            is_lower: self.stratum != Some(relation.stratum),
        })
    }

    /// The body sees the inputs alone, and binds nothing that is bound outside it.
    fn folding(&mut self, aggregate: &Aggregate) -> Result<Folding<'a>> {
        let terms =
            |variables: &[u32]| variables.iter().map(|&it| Term::Variable(it)).collect::<Vec<_>>();
        let inputs = self.sources(&terms(&aggregate.inputs))?;
        self.database.work.spend(self.bound.len())?;
        let inside = vec![false; self.bound.len()];
        let outside = std::mem::replace(&mut self.bound, inside);
        inputs.iter().for_each(|&input| self.bound[input] = true);
        let steps =
            aggregate.body.iter().map(|literal| self.step(literal)).collect::<Result<_>>()?;
        let solution =
            self.sources(&[vec![aggregate.value], terms(&aggregate.distinct)].concat())?;
        inputs.iter().for_each(|&input| self.bound[input] = false);
        require(!self.bound.iter().zip(&outside).any(|(a, b)| a & b), Cause::IllFormedTheory)?;
        self.bound = outside;
        Ok(Folding { fold: aggregate.fold, inputs, steps, solution })
    }

    fn is_bound(&self, term: Term) -> bool {
        match term {
            Term::Variable(variable) => self.bound[variable as usize],
            Term::Value(_) => true,
            Term::Any => false,
        }
    }

    /// The slot from which to read a term that must be bound.
    fn source(&mut self, term: Term) -> Result<Slot> {
        match self.is_bound(term).then(|| self.target(term)) {
            Some(Target::Compare(slot)) => Ok(slot),
            _ => Err(Cause::BadPlan.into()),
        }
    }

    fn sources(&mut self, terms: &[Term]) -> Result<Vec<Slot>> {
        terms.iter().map(|&term| self.source(term)).collect()
    }

    /// What to do with a value for this term, which is bound from then on.
    fn target(&mut self, term: Term) -> Target {
        match term {
            Term::Variable(it) if std::mem::replace(&mut self.bound[it as usize], true) => {
                Target::Compare(it as Slot)
            }
            Term::Variable(it) => Target::Bind(it as Slot),
            Term::Value(value) => {
                self.slots.push(value);
                Target::Compare(self.slots.len() - 1)
            }
            Term::Any => Target::Ignore,
        }
    }
}
