//! Evaluates a body one literal and one instance at a time, for searches that may leave literals out.

use rustc_hash::FxHashMap;
use whycert_certs::datalog::{
    Atom, Choice, Constant, Function, Literal, RelationId, Rule, RuleId, Term, Value, Variable,
};

use super::backward::Backward;
use super::body::{self, Bound};
use super::join::{Call, Plan, Query, Runner, Scope};
use super::{Evaluation, Truth};
use crate::Error;

/// No more patterns that were not demanded are noted.
const MOST_STRAYS: usize = 64;

/// For each variable of a rule, its value if it has one yet.
pub type Bindings = Vec<Option<Value>>;

/// The facts of a relation that have these values in some columns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// The relation.
    pub relation: RelationId,
    /// One per column. None matches anything.
    pub cells: Vec<Option<Value>>,
}

impl Pattern {
    /// The atom under the bindings.
    pub fn of(atom: &Atom, bindings: &[Option<Value>]) -> Pattern {
        let cells = atom.terms.iter().map(|&term| cell(term, bindings));
        Pattern { relation: atom.relation, cells: cells.collect() }
    }

    /// Just this fact.
    pub fn fact(relation: RelationId, row: &[Value]) -> Pattern {
        Pattern { relation, cells: row.iter().copied().map(Some).collect() }
    }

    /// The row, if no column is open.
    pub fn row(&self) -> Option<Vec<Value>> {
        self.cells.iter().copied().collect()
    }

    pub(super) fn is_open(&self) -> bool {
        self.cells.contains(&None)
    }
}

/// The value of a term, if it has one yet.
pub(super) fn cell(term: Term, bindings: &[Option<Value>]) -> Option<Value> {
    match term {
        Term::Variable(variable) => bindings.get(variable as usize).copied().flatten(),
        Term::Value(value) => Some(value),
        Term::Any => None,
    }
}

/// A literal passes unless it is false. Drop this before the evaluation becomes evidence.
pub(super) struct Matcher<'m, 'a> {
    pub evaluation: &'m mut Evaluation<'a>,
    /// The rows and literals looked at so far.
    pub work: usize,
    /// The first patterns that it has looked for and that were not demanded, so that it may have
    /// missed some of their facts.
    pub strays: Vec<Pattern>,
    runner: Runner,
    backward: Backward,
    /// By the address of a literal in the program, and those of its variables that are bound.
    plans: FxHashMap<(*const Literal, Vec<Variable>), Plan>,
}

impl<'m, 'a> Matcher<'m, 'a> {
    pub fn new(evaluation: &'m mut Evaluation<'a>) -> Self {
        let (work, strays, runner, backward, plans) = Default::default();
        Matcher { evaluation, work, strays, runner, backward, plans }
    }

    pub fn rule(&self, id: RuleId) -> &'a Rule {
        &self.evaluation.store.program.rules[id]
    }

    pub fn is_derived(&self, relation: RelationId) -> bool {
        self.evaluation.dependencies.is_derived(relation)
    }

    /// Each rule whose head matches the pattern, with the bindings that this gives it.
    pub fn rules_for(&self, pattern: &Pattern) -> Vec<(RuleId, Bindings)> {
        let rules = self.evaluation.rules_for(pattern.relation).iter();
        let matched = rules.filter_map(|&id| {
            let rule = self.rule(id);
            let cells = pattern.cells.iter().copied();
            let bindings = unified(&rule.head.terms, cells, &vec![None; body::width(rule)])?;
            Some((id, self.unpacked(rule, bindings)?))
        });
        matched.collect()
    }

    /// The bindings with the fields of each record that they have, if those are as the rule wants.
    fn unpacked(&self, rule: &Rule, mut bindings: Bindings) -> Option<Bindings> {
        let mut records = Vec::from_iter(rule.body.iter().filter_map(Literal::record));
        while let Some((place, value)) =
            records.iter().enumerate().find_map(|(at, it)| Some((at, cell(it.1, &bindings)?)))
        {
            let terms = records.swap_remove(place).0;
            let Constant::Record(fields) = self.evaluation.constant(value)? else { return None };
            (fields.len() == terms.len()).then_some(())?;
            bindings = unified(terms, fields.iter().copied().map(Some), &bindings)?;
        }
        Some(bindings)
    }

    /// The choice that a literal calls, and the rows of its table that have the call's value.
    pub fn call(&self, literal: &Literal, bindings: &Bindings) -> Option<(&'a Choice, Pattern)> {
        let Literal::Compute { function: Function::Chosen, arguments, .. } = literal else {
            return None;
        };
        let mut choices = self.evaluation.store.program.choices.iter();
        let choice = choices.find(|it| Term::Value(it.name) == arguments[0])?;
        let cells = arguments[1..].iter().map(|&it| cell(it, bindings)).chain([None]).collect();
        Some((choice, Pattern { relation: choice.table, cells }))
    }

    /// As [`Matcher::covers`], and notes the pattern if it is not covered.
    fn can_read(&mut self, pattern: &Pattern) -> bool {
        let is_covered = self.covers(pattern);
        if !is_covered && self.strays.len() < MOST_STRAYS && !self.strays.contains(pattern) {
            self.strays.push(pattern.clone());
        }
        is_covered
    }

    /// Whether every fact that matches the pattern has been derived.
    pub fn covers(&self, pattern: &Pattern) -> bool {
        let Evaluation { store, demands, .. } = &*self.evaluation;
        !self.is_derived(pattern.relation)
            || demands.on(pattern.relation).any(|(columns, demand)| {
                let key: Option<Vec<_>> =
                    columns.iter().map(|&it| pattern.cells[it as usize]).collect();
                key.is_some_and(|key| {
                    demand.keys.is_none_or(|it| store.table(it).rows.find(&key).is_some())
                })
            })
    }

    /// How many facts that are not false match the pattern.
    pub fn count(&self, pattern: &Pattern) -> usize {
        let table = self.evaluation.store.table(pattern.relation);
        table.matching(&pattern.cells).size_hint().1.unwrap_or(usize::MAX)
    }

    /// The first `most` of them.
    pub fn rows(&mut self, pattern: &Pattern, most: usize) -> Vec<Vec<Value>> {
        self.can_read(pattern);
        let table = self.evaluation.store.table(pattern.relation);
        let numbers = table.matching(&pattern.cells).take(most);
        let rows = Vec::from_iter(numbers.map(|it| table.rows.list.row(it as usize).to_vec()));
        self.work += rows.len();
        rows
    }

    /// A true fact that matches the pattern.
    pub fn true_row(&self, pattern: &Pattern) -> Option<Vec<Value>> {
        let table = self.evaluation.store.table(pattern.relation).certain();
        let first = table.matching(&pattern.cells).next();
        first.map(|it| table.rows.list.row(it as usize).to_vec())
    }

    /// The place among the `remaining` positions of the literal to evaluate next: a condition that
    /// has its inputs and its facts, or else the narrowest atom. None if no literal can be evaluated.
    ///
    /// While every literal so far has passed, some atom is covered: the next in its demand's order.
    pub fn next(
        &mut self,
        body: &[Literal],
        remaining: &[u32],
        bindings: &Bindings,
    ) -> Option<usize> {
        let mut bound = Bound::new(bindings.len(), &[]);
        (0..).zip(bindings).filter(|it| it.1.is_some()).for_each(|it| bound.add(it.0));
        let ranked = remaining.iter().enumerate().filter_map(|(place, &position)| {
            let rank = match &body[position as usize] {
                Literal::Holds(atom) => {
                    let pattern = Pattern::of(atom, bindings);
                    Some((!self.covers(&pattern), pattern.is_open(), self.count(&pattern)))
                }
                other if bound.suffices_for(other) || bound.inverse(other).is_some() => {
                    let mut has_facts = true;
                    body::each_atom(std::slice::from_ref(other), &mut |atom, _| {
                        has_facts &= self.can_read(&Pattern::of(atom, bindings));
                    });
                    has_facts.then_some(None)?
                }
                _ => return None,
            };
            Some((rank, place))
        });
        ranked.min().map(|(_, place)| place)
    }

    /// Each way to extend the bindings so that the literal passes. It must have its inputs.
    pub fn extend(
        &mut self,
        literal: &'a Literal,
        bindings: &Bindings,
    ) -> Result<Vec<Bindings>, Error> {
        self.evaluation.store.meter.check()?;
        self.work += 1;
        match literal {
            Literal::Holds(atom) => {
                let rows = self.rows(&Pattern::of(atom, bindings), usize::MAX).into_iter();
                Ok(rows
                    .filter_map(|it| unified(&atom.terms, it.into_iter().map(Some), bindings))
                    .collect())
            }
            Literal::Lacks(atom) => {
                let is_false = self.true_row(&Pattern::of(atom, bindings)).is_some();
                Ok(Vec::from_iter((!is_false).then(|| bindings.clone())))
            }
            _ => {
                let (inputs, outputs) = variables(literal, bindings);
                let key = (std::ptr::from_ref(literal), inputs.clone());
                let plan = self.plans.remove(&key);
                let plan = plan.unwrap_or_else(|| self.plan(literal, bindings, &inputs, &outputs));
                let found = self.run(&plan, bindings, &inputs, &outputs);
                self.plans.insert(key, plan);
                found
            }
        }
    }

    /// The value that an aggregate or a function does have, whatever its result should be.
    pub fn value(
        &mut self,
        literal: &Literal,
        bindings: &Bindings,
    ) -> Result<Option<Value>, Error> {
        let (mut literal, mut bindings) = (literal.clone(), bindings.clone());
        let result = match &mut literal {
            Literal::Aggregate(it) => &mut it.result,
            Literal::Compute { function: Function::Range | Function::Record, .. } => {
                return Ok(None);
            }
            Literal::Compute { result, .. } => result,
            _ => return Ok(None),
        };
        *result = Term::Variable(bindings.len() as Variable);
        bindings.push(None);
        let (inputs, outputs) = variables(&literal, &bindings);
        if outputs.len() > 1 {
            return Ok(None);
        }
        let plan = self.plan(&literal, &bindings, &inputs, &outputs);
        let found = self.run(&plan, &bindings, &inputs, &outputs)?;
        Ok(found.first().and_then(|it| *it.last()?))
    }

    fn plan(
        &self,
        literal: &Literal,
        bindings: &Bindings,
        inputs: &[Variable],
        outputs: &[Variable],
    ) -> Plan {
        let outputs = Vec::from_iter(outputs.iter().copied().map(Term::Variable));
        let query = Query::new(std::slice::from_ref(literal), bindings.len(), &outputs);
        Plan::new(Scope::of(&self.evaluation.store), &Query { inputs, ..query }, &[0])
    }

    fn run(
        &mut self,
        plan: &Plan,
        bindings: &Bindings,
        inputs: &[Variable],
        outputs: &[Variable],
    ) -> Result<Vec<Bindings>, Error> {
        let inputs = Vec::from_iter(inputs.iter().filter_map(|&it| bindings[it as usize]));
        let (call, mut found) = (Call { inputs: &inputs, ..Call::WHOLE }, Vec::new());
        self.runner.run(Scope::of(&self.evaluation.store), plan, call, |solutions, _| {
            for solution in 0..solutions.count {
                let mut extended = bindings.clone();
                for (&variable, &value) in outputs.iter().zip(solutions.row(solution)) {
                    extended[variable as usize] = Some(value);
                }
                found.push(extended);
            }
            Ok(true)
        })?;
        self.runner.suspects.clear();
        self.work += std::mem::take(&mut self.runner.work);
        Ok(found)
    }

    /// The last step of a least deep proof of a true fact. None if the fact is given.
    pub fn support(
        &mut self,
        relation: RelationId,
        row: &[Value],
    ) -> Result<Option<(RuleId, Bindings)>, Error> {
        debug_assert_eq!(self.evaluation.truth(relation, row), Truth::True);
        let Evaluation { store, dependencies, .. } = &mut *self.evaluation;
        let table = store.table(relation);
        let wave = table.rows.find(row).map_or(0, |it| table.rows.list.waves[it as usize]);
        let mut values = Vec::new();
        self.work += 1;
        for &id in dependencies.rules.of(relation).iter().filter(|_| wave > 0) {
            if self.backward.earlier_instance(store, id, (row, wave), &mut values)? {
                let mut bindings = Vec::from_iter(values.into_iter().map(Some));
                bindings.resize(body::width(&store.program.rules[id]), None);
                return Ok(Some((id, bindings)));
            }
        }
        Ok(None)
    }
}

/// Those of a literal that are bound, and the others.
fn variables(literal: &Literal, bindings: &Bindings) -> (Vec<Variable>, Vec<Variable>) {
    let mut all = Vec::new();
    body::each_variable(literal, |variable| all.push(variable));
    all.sort_unstable();
    all.dedup();
    all.into_iter().partition(|&it| bindings[it as usize].is_some())
}

/// The bindings with those that make the terms agree with the cells.
pub(super) fn unified(
    terms: &[Term],
    cells: impl Iterator<Item = Option<Value>>,
    bindings: &Bindings,
) -> Option<Bindings> {
    let mut bindings = bindings.clone();
    for (&term, value) in terms.iter().zip(cells) {
        let agrees = match (term, value) {
            (Term::Variable(it), Some(value)) => {
                *bindings[it as usize].get_or_insert(value) == value
            }
            (Term::Value(own), Some(value)) => own == value,
            _ => true,
        };
        agrees.then_some(())?;
    }
    Some(bindings)
}
