//! Rule instances, for matching someone else's steps against a program.

use rustc_hash::FxHashMap;
use whycert_certs::datalog::{Literal, RelationId, RuleId, Value, Variable};

use super::backward::Backward;
use super::join::{Call, Plan, Purpose, Query, Runner, Scope};
use super::{Evaluation, body};
use crate::Error;

/// Plans that are made when first needed. Drop it before the evaluation becomes evidence.
#[derive(Default)]
pub struct Instances {
    backward: Backward,
    runner: Runner,
    conditions: FxHashMap<RuleId, Plan>,
}

impl Evaluation<'_> {
    /// The rules that conclude a relation.
    pub fn rules_for(&self, relation: RelationId) -> &[RuleId] {
        self.dependencies.rules.of(relation)
    }

    /// Whether the program gives the fact.
    pub fn is_given(&self, relation: RelationId, row: &[Value]) -> bool {
        let table = self.store.table(relation);
        table.rows.find(row).is_some_and(|it| table.rows.list.waves[it as usize] == 0)
    }
}

impl Instances {
    /// Given values for just the variables of the head and the positive atoms: values for all the
    /// variables, under which the other literals are true.
    pub fn complete(
        &mut self,
        Evaluation { store, .. }: &Evaluation,
        id: RuleId,
        bindings: &[Option<Value>],
    ) -> Result<Option<Vec<Value>>, Error> {
        let rule = &store.program.rules[id];
        let values: Vec<Value> = bindings.iter().flatten().copied().collect();
        let mut conditions = rule.body.iter().filter(|it| !matches!(it, Literal::Holds(_)));
        if conditions.clone().next().is_none() {
            return Ok(Some(values));
        }
        let plan = self.conditions.entry(id).or_insert_with(|| {
            let bound = (0..).zip(bindings).filter(|it| it.1.is_some());
            let inputs: Vec<Variable> = bound.map(|it| it.0).collect();
            let conditions: Vec<_> = conditions.by_ref().cloned().collect();
            let outputs = body::all_variables(rule);
            let query = Query::new(&conditions, body::width(rule), &outputs);
            let query = Query { inputs: &inputs, certain: true, ..query };
            Scope::of(store).plan(&query, Purpose::Calls(None))
        });
        let call = Call { inputs: &values, ..Call::WHOLE };
        Ok(self.runner.first(Scope::of(store), plan, call)?.map(<[Value]>::to_vec))
    }

    /// The bindings of the first true instance that concludes `row` and is wanted.
    pub fn find(
        &mut self,
        Evaluation { store, .. }: &Evaluation,
        id: RuleId,
        row: &[Value],
        mut is_wanted: impl FnMut(&[Value]) -> bool,
    ) -> Result<Option<Vec<Value>>, Error> {
        let mut found = None;
        let ended = self.backward.each_instance(store, id, row, |bindings| {
            found = is_wanted(bindings).then(|| bindings.to_vec());
            if found.is_some() { Err(Error::Stopped) } else { Ok(()) }
        });
        if found.is_some() { Ok(found) } else { ended.map(|()| None) }
    }
}
