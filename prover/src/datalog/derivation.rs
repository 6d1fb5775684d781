//! Builds derivations of least depth from the waves alone.

use rustc_hash::FxHashMap;
use whycert_certs::datalog::{Evidence, RuleId, Step, Value};
use whycert_certs::{AxiomId, Lists, StepId};

use super::backward::{self, Backward, Fact};
use super::body;
use super::storage::Store;
use crate::Error;

/// The steps so far. Each fact is derived once.
#[derive(Default)]
pub(super) struct Derivation {
    /// Its steps, premises and bindings.
    pub evidence: Evidence,
    steps: FxHashMap<Fact, StepId>,
    backward: Backward,
}

/// A fact whose instance is chosen, and whose premises are being derived.
struct Open {
    fact: Fact,
    rule: RuleId,
    /// Where its parts start on the stacks of bindings and of premises.
    bindings: usize,
    premises: usize,
    /// Its first premise that may have no step yet.
    next: usize,
}

/// The axiom that gives a fact of wave 0.
pub(super) fn axiom(store: &Store, first_axioms: &[AxiomId], (relation, row): Fact) -> AxiomId {
    let (table, given) = (store.table(relation), &store.program.relations[relation].given);
    let (mut low, mut high) =
        if table.count() == given.count as usize { (row, row) } else { (0, given.count) };
    let values = table.rows.list.row(row as usize);
    while low < high {
        let middle = low.midpoint(high);
        if given.row(middle, values.len()) < values {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    first_axioms[relation].plus(low)
}

impl Derivation {
    pub fn push(
        &mut self,
        step: Step,
        premises: impl Iterator<Item = StepId>,
        bindings: &[Value],
    ) -> StepId {
        let id = StepId::from_index(self.evidence.steps.len());
        self.evidence.steps.push(step);
        self.evidence.premises.extend(premises.map(|premise| id.since(premise)));
        self.evidence.bindings.extend_from_slice(bindings);
        id
    }

    pub fn forget_plans(&mut self) {
        self.backward = Backward::default();
    }

    /// The step that concludes a true fact.
    pub fn derive(
        &mut self,
        store: &mut Store,
        (rules, first_axioms): (&Lists<RuleId>, &[AxiomId]),
        goal: Fact,
    ) -> Result<StepId, Error> {
        let (mut path, mut bindings, mut premises) = (Vec::new(), Vec::new(), Vec::new());
        let (mut wanted, mut buffer, mut steps) = (Some(goal), Vec::new(), Vec::new());
        loop {
            if let Some(fact) = wanted.take().filter(|fact| !self.steps.contains_key(fact)) {
                let start = bindings.len();
                if let Some(rule) = self.choose(store, rules.of(fact.0), fact, &mut bindings)? {
                    let next = premises.len();
                    path.push(Open { fact, rule, bindings: start, premises: next, next });
                    for (_, atom) in body::positive(&store.program.rules[rule].body) {
                        premises.push(backward::premise(
                            store,
                            atom,
                            &bindings[start..],
                            &mut buffer,
                        ));
                    }
                } else {
                    let given = Step::Given(axiom(store, first_axioms, fact));
                    let step = self.push(given, std::iter::empty(), &[]);
                    self.steps.insert(fact, step);
                }
            }
            let Some(open) = path.last_mut() else { return Ok(self.steps[&goal]) };
            if let Some(&premise) = premises.get(open.next) {
                open.next += 1;
                wanted = Some(premise);
                continue;
            }
            steps.extend(premises.drain(open.premises..).map(|premise| self.steps[&premise]));
            let step =
                self.push(Step::Rule(open.rule), steps.drain(..), &bindings[open.bindings..]);
            self.steps.insert(open.fact, step);
            bindings.truncate(open.bindings);
            path.pop();
        }
    }

    /// The first rule that concludes the fact from earlier ones, with its bindings appended. None
    /// if the fact is given.
    fn choose(
        &mut self,
        store: &mut Store,
        rules: &[RuleId],
        (relation, row): Fact,
        bindings: &mut Vec<Value>,
    ) -> Result<Option<RuleId>, Error> {
        let table = store.table(relation);
        let dated = (table.rows.list.row(row as usize), table.rows.list.waves[row as usize]);
        if dated.1 == 0 {
            return Ok(None);
        }
        for &rule in rules {
            if self.backward.earlier_instance(store, rule, dated, bindings)? {
                return Ok(Some(rule));
            }
        }
        unreachable!("a derived fact has an instance from earlier waves")
    }
}
