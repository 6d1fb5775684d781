//! A component with undefined facts or recursion through negation: grounds its rules over the facts
//! that are possible, and settles those propositionally.

use std::sync::Arc;

use whycert_certs::datalog::{Atom, Literal, Rule, TRUE, Term, UNDEFINED, Value};

use super::alternation::{Ground, Instance};
use super::{Component, Task, least};
use crate::Error;
use crate::datalog::body;
use crate::datalog::join::{Call, Purpose, Query, Runner, Scope};
use crate::datalog::storage::{RowList, Table};

/// What an instance takes in memory, as a row of so many columns plus one for each atom.
const INSTANCE_CELLS: usize = 8;

pub(super) fn solve(
    component: Component,
    tasks: &[&Task],
    runner: &mut Runner,
) -> Result<(), Error> {
    let Component { store, members } = component;
    let relaxed: Vec<Rule> = tasks.iter().map(|task| relax(component, &task.rule)).collect();
    let relaxed = Vec::from_iter(&relaxed);
    let (lists, suspects) = least::solve(component, &relaxed, runner)?;

    let mut grounder = Grounder { component, first_facts: Vec::new(), ground: Ground::default() };
    for (&member, list) in members.iter().zip(lists) {
        grounder.first_facts.push(grounder.ground.given.len() as u32);
        grounder.ground.given.extend(list.waves.iter().map(|&wave| wave == 0));
        store.put(member, Table::new(list));
    }
    // What is false only after some rounds may be so because a value is missing, so it is no guard.
    component.follow_up(suspects, &relaxed, tasks)?;
    for (task, relaxed) in tasks.iter().zip(&relaxed) {
        grounder.add_instances(&task.rule, relaxed, runner)?;
    }
    runner.suspects.clear();

    let (truths, waves) = grounder.ground.settle(&store.meter)?;
    for (&member, &first) in members.iter().zip(&grounder.first_facts) {
        let table = store.table(member);
        let own = first as usize..first as usize + table.count();
        store.put(member, regrade(&table.rows.list, &truths[own.clone()], &waves[own]));
    }
    Ok(())
}

/// The rule with `0 = 0` for each negation of the component, which keeps the literals' positions.
fn relax(component: Component, rule: &Rule) -> Rule {
    let body = rule.body.iter().map(|literal| match literal {
        Literal::Lacks(atom) if component.slot(atom.relation).is_some() => {
            Literal::Equal(Term::Value(Value(0)), Term::Value(Value(0)))
        }
        other => other.clone(),
    });
    Rule { head: rule.head.clone(), body: body.collect(), ..*rule }
}

fn regrade(possible: &RowList, truths: &[i32], waves: &[u32]) -> Table {
    if truths.iter().all(|&truth| truth == TRUE) {
        return Table::new(RowList { waves: waves.to_vec(), ..possible.clone() });
    }
    let mut graded = RowList::new(possible.arity + 1);
    for ((row, truth), &wave) in possible.slice().rows().zip(truths).zip(waves) {
        graded.push(row.iter().copied().chain([Value(truth.cast_unsigned())]), wave);
    }
    Table::graded(graded)
}

struct Grounder<'a> {
    component: Component<'a>,
    /// By slot, the number of the relation's first fact.
    first_facts: Vec<u32>,
    ground: Ground,
}

/// An atom of a rule, with its table and, if it is the component's own, its first fact.
struct Reader {
    terms: Vec<Term>,
    is_negated: bool,
    table: Arc<Table>,
    first_fact: Option<u32>,
}

impl Grounder<'_> {
    fn add_instances(
        &mut self,
        rule: &Rule,
        relaxed: &Rule,
        runner: &mut Runner,
    ) -> Result<(), Error> {
        let store = self.component.store;
        let _lap = store.meter.time(rule);
        let reader = |atom: &Atom, is_negated| Reader {
            terms: atom.terms.clone(),
            is_negated,
            table: store.table(atom.relation),
            first_fact: self.component.slot(atom.relation).map(|slot| self.first_facts[slot]),
        };
        let head = reader(&rule.head, false);
        let readers = rule.body.iter().filter_map(|literal| match literal {
            Literal::Holds(atom) => Some(reader(atom, false)),
            Literal::Lacks(atom) => Some(reader(atom, true)),
            _ => None,
        });
        let readers: Vec<Reader> = readers.collect();
        let (scope, outputs) = (Scope::of(store), body::all_variables(rule));
        let plan =
            scope.plan(&Query::new(&relaxed.body, body::width(rule), &outputs), Purpose::Bulk);
        let (mut pattern, mut positive, mut negative) = (Vec::new(), Vec::new(), Vec::new());
        runner.run(scope, &plan, Call::WHOLE, |solutions, _| {
            for bindings in solutions.rows() {
                let mut instance =
                    Instance { head: 0, ceiling: TRUE, lower_wave: 0, negates: false };
                head.each_row(bindings, &mut pattern, |row| {
                    instance.head = head.first_fact.unwrap_or(0) + row;
                });
                for reader in &readers {
                    instance.negates |= reader.is_negated && reader.first_fact.is_some();
                    reader.each_row(bindings, &mut pattern, |row| match reader.first_fact {
                        Some(first) if reader.is_negated => negative.push(first + row),
                        Some(first) => positive.push(first + row),
                        None => reader.read_lower(row, &mut instance),
                    });
                }
                store.meter.add_bytes(4 * (INSTANCE_CELLS + positive.len() + negative.len()))?;
                self.ground.instances.push(instance);
                self.ground.positive.push(positive.drain(..));
                self.ground.negative.push(negative.drain(..));
            }
            Ok(true)
        })
    }
}

impl Reader {
    fn each_row(
        &self,
        bindings: &[Value],
        pattern: &mut Vec<Option<Value>>,
        visit: impl FnMut(u32),
    ) {
        pattern.clear();
        pattern.extend(self.terms.iter().map(|&term| body::value(term, bindings)));
        self.table.matching(pattern).for_each(visit);
    }

    /// Takes in a row of a lower component. The join has seen to it that a negated one is not true.
    fn read_lower(&self, row: u32, instance: &mut Instance) {
        let list = &self.table.rows.list;
        let lacks_row = |certain: &Arc<Table>| certain.rows.find(list.row(row as usize)).is_none();
        if self.table.certain.as_ref().is_some_and(lacks_row) {
            instance.ceiling = UNDEFINED;
        }
        if !self.is_negated {
            instance.lower_wave = instance.lower_wave.max(list.waves[row as usize]);
        }
    }
}
