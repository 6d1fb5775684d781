//! Decides which facts a recursion with subsumption goes on from, by running it in Soufflé's rounds.
//!
//! Each round applies the rules once. Of the new candidates, it drops those that an admitted fact
//! dominates, and admits the others.

use std::collections::BTreeMap;

use whycert_certs::datalog::{Literal, Program, Purpose, RelationId, Rule};

use super::chooser::DROPPED;
use super::{Snapshot, solutions};
use crate::Error;
use crate::datalog::body;
use crate::datalog::fixpoint::Task;
use crate::datalog::storage::{RowList, Store, Table};

/// A relation with subsumption.
struct Subsumed<'p> {
    /// The position of its choice.
    position: usize,
    candidate: RelationId,
    admitted: RelationId,
    /// Each concludes that a candidate is dominated.
    rules: Vec<&'p Rule>,
}

fn all<'p>(program: &'p Program, tasks: &[&Task]) -> Vec<Subsumed<'p>> {
    let subsumed = program.choices.iter().enumerate().filter_map(|(position, choice)| {
        let Purpose::Subsumption { candidate, admitted, dominated } = choice.purpose else {
            return None;
        };
        let rules = program.rules.iter().filter(|it| it.head.relation == dominated).collect();
        let is_needed = tasks.iter().any(|it| it.rule.head.relation == admitted);
        is_needed.then_some(Subsumed { position, candidate, admitted, rules })
    });
    subsumed.collect()
}

/// Rules that say no more than that admitting a fact reads what the subsumptions do.
pub fn links(program: &Program, tasks: &[&Task]) -> Vec<Rule> {
    let mut links = Vec::new();
    for Subsumed { admitted, rules, .. } in all(program, tasks) {
        links.extend(rules.into_iter().cloned().map(|mut rule| {
            rule.head.relation = admitted;
            rule
        }));
    }
    links
}

/// Records the dropped candidates of one component, and leaves its tables as they were.
pub(super) fn choose(store: &mut Store, tasks: &[&Task]) -> Result<(), Error> {
    let (subsumed, start) = (all(store.program, tasks), Snapshot::of(store, tasks));
    let mut add = |list: &RowList| store.add(Table::new(list.clone()));
    let scratch = [(); 2].map(|()| add(&RowList::default()));
    let deltas: BTreeMap<_, _> =
        start.0.iter().map(|(member, given)| (*member, add(given))).collect();
    let is_gate = |rule: &&Rule| subsumed.iter().any(|it| it.admitted == rule.head.relation);
    let rules: Vec<&Rule> = tasks.iter().map(|it| &*it.rule).filter(|it| !is_gate(it)).collect();
    let is_recursive =
        |rule: &&Rule| body::positive(&rule.body).any(|it| deltas.contains_key(&it.1.relation));
    let mut current: Vec<Rule> =
        rules.iter().copied().filter(|it| !is_recursive(it)).cloned().collect();
    let mut variants = Some(rules.iter().flat_map(|rule| variants(rule, &deltas)).collect());

    // The given rows are new in the first round. One relation of candidates may have no rules.
    let candidates = subsumed.iter().map(|it| it.candidate);
    let given =
        deltas.keys().copied().chain(candidates).map(|it| (it, store.table(it).rows.list.clone()));
    let mut new: BTreeMap<_, _> = given.collect();
    loop {
        for rule in &current {
            let found = solutions(store, &rule.body, body::width(rule), &rule.head.terms)?;
            let fresh = without(&found, &store.table(rule.head.relation));
            new.entry(rule.head.relation).or_default().append(&fresh);
        }
        new.values_mut().for_each(RowList::sort);
        for it in &subsumed {
            new.insert(it.admitted, it.admit(store, &new[&it.candidate], scratch)?);
        }
        if new.values().all(|list| list.count() == 0) {
            start.restore(store);
            return Ok(());
        }
        for (member, list) in &mut new {
            let (delta, table) = (list.take(), store.table(*member));
            let added = without(&delta, &table);
            if added.count() > 0 {
                store.meter.add_rows(added.count(), added.arity)?;
                store.put(*member, Table::new(union(&table.rows.list, &added)));
            }
            deltas.get(member).inspect(|&&it| store.put(it, Table::new(delta)));
        }
        current = variants.take().unwrap_or(current);
    }
}

/// The rule once for each recursive atom, which then reads the delta.
fn variants(rule: &Rule, deltas: &BTreeMap<RelationId, RelationId>) -> Vec<Rule> {
    let variant = |position: usize| {
        let mut variant = rule.clone();
        let Literal::Holds(atom) = &mut variant.body[position] else { return None };
        atom.relation = *deltas.get(&atom.relation)?;
        Some(variant)
    };
    body::positive(&rule.body).filter_map(|it| variant(it.0 as usize)).collect()
}

impl Subsumed<'_> {
    /// Those of the new candidates that no admitted fact dominates, be it old or new.
    fn admit(
        &self,
        store: &Store,
        new: &RowList,
        [lower, upper]: [RelationId; 2],
    ) -> Result<RowList, Error> {
        let undominated = |list: &RowList, by: RelationId| -> Result<RowList, Error> {
            store.put(lower, Table::new(list.clone()));
            Ok(without(list, &Table::new(self.dominated(store, [lower, by], list.arity)?)))
        };
        let survivors = undominated(new, self.admitted)?;
        // Facts that dominate only each other must be admitted, or none would excuse the others.
        store.put(upper, Table::new(undominated(&survivors, lower)?));
        let admitted = Table::new(undominated(&survivors, upper)?);
        store.chooser.with(self.position, |open| {
            open.values
                .extend(without(new, &admitted).slice().rows().map(|row| (row.into(), DROPPED)));
        });
        Ok(admitted.rows.list.clone())
    }

    /// The rows of the first relation that those of the second dominate.
    fn dominated(
        &self,
        store: &Store,
        [lower, upper]: [RelationId; 2],
        arity: usize,
    ) -> Result<RowList, Error> {
        let mut found = RowList::new(arity);
        for mut rule in self.rules.iter().copied().cloned() {
            let rename = &mut |it: &mut RelationId| match *it {
                own if own == self.candidate => *it = lower,
                own if own == self.admitted => *it = upper,
                _ => {}
            };
            rule.each_id(rename, &mut |_| {});
            found.append(&solutions(store, &rule.body, body::width(&rule), &rule.head.terms)?);
        }
        found.sort();
        Ok(found)
    }
}

fn without(list: &RowList, table: &Table) -> RowList {
    let mut rest = RowList::new(list.arity);
    let rows = list.slice().rows().filter(|row| table.rows.find(row).is_none());
    rows.for_each(|row| rest.push(row.iter().copied(), 0));
    rest
}

fn union(one: &RowList, other: &RowList) -> RowList {
    let mut both = one.clone();
    both.append(other);
    both.sort();
    both
}
