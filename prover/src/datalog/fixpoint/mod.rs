//! Evaluates rules, component by component, and gives each fact its wave.

mod agenda;
mod alternation;
mod detached;
mod ground;
mod least;
mod partition;
mod runaway;
mod variant;
mod waves;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use whycert_certs::Lists;
use whycert_certs::datalog::{RelationId, Rule, RuleId};

use super::body::{self, Reading};
use super::components::Components;
use super::join::{Query, Runner, Scope, find_missing};
use super::parallel::lock;
use super::storage::{Store, Table};
use crate::Error;

/// With this many given cells, components that do not read each other run side by side.
const LEAST_PARALLEL_CELLS: usize = 1 << 15;

/// A rule as it is evaluated.
pub(super) struct Task<'a> {
    pub rule: Cow<'a, Rule>,
    /// The program's rule that it comes from.
    pub source: RuleId,
}

/// Puts the table of every relation that the tasks conclude in the store.
///
/// The facts of auxiliary relations are all put in wave 0, so that they add nothing to a depth.
pub(super) fn evaluate(store: &Store, tasks: &[Task]) -> Result<(), Error> {
    let components = Components::new(store.relation_count(), tasks.iter().map(|it| &*it.rule));
    let component_of = |task: &Task| components.of[task.rule.head.relation];
    let tasks = Lists::grouped(tasks.iter().map(|task| (component_of(task), task)));
    let solve = |component: u32, runner: &mut Runner| {
        Component { store, members: components.members.of(component) }
            .solve(tasks.of(component), runner)
    };
    let cells: usize = store.program.relations.iter().map(|it| it.given.cells.len()).sum();
    if cells < LEAST_PARALLEL_CELLS {
        let mut runner = Runner::default();
        return (0..tasks.len() as u32).try_for_each(|component| solve(component, &mut runner));
    }
    Schedule::new(&components, solve).run()
}

/// Starts each component when those that it reads are done.
struct Schedule<F> {
    solve: F,
    readers: Lists<u32>,
    awaited: Vec<AtomicUsize>,
    /// That of the earliest component, so that it does not depend on the threads.
    error: Mutex<Option<(u32, Error)>>,
}

impl<F: Fn(u32, &mut Runner) -> Result<(), Error> + Sync> Schedule<F> {
    fn new(components: &Components, solve: F) -> Self {
        let edges = (0..).zip(components.reads.iter()).flat_map(|(relation, reads): (usize, _)| {
            reads.iter().map(move |&(read, _)| (components.of[read], components.of[relation]))
        });
        let readers = Lists::grouped(edges.filter(|(read, reader)| read != reader));
        let mut awaited: Vec<_> = components.members.iter().map(|_| AtomicUsize::new(0)).collect();
        readers.items().iter().for_each(|&reader| *awaited[reader as usize].get_mut() += 1);
        Schedule { solve, readers, awaited, error: Mutex::default() }
    }

    fn run(self) -> Result<(), Error> {
        let free = (0..).zip(&self.awaited).filter(|(_, it)| it.load(Ordering::Relaxed) == 0);
        let free: Vec<u32> = free.map(|(component, _)| component).collect();
        rayon::scope(|scope| free.into_iter().for_each(|it| self.spawn(scope, it)));
        lock(&self.error).take().map_or(Ok(()), |(_, error)| Err(error))
    }

    fn spawn<'s>(&'s self, scope: &rayon::Scope<'s>, component: u32) {
        scope.spawn(move |scope| {
            if let Err(error) = (self.solve)(component, &mut Runner::default()) {
                let mut first = lock(&self.error);
                first.take_if(|(other, _)| *other > component);
                first.get_or_insert((component, error));
                return;
            }
            for &reader in self.readers.of(component) {
                if self.awaited[reader as usize].fetch_sub(1, Ordering::AcqRel) == 1 {
                    self.spawn(scope, reader);
                }
            }
        });
    }
}

/// Relations that are evaluated together.
#[derive(Clone, Copy)]
struct Component<'a> {
    store: &'a Store<'a>,
    /// Ascending.
    members: &'a [RelationId],
}

impl Component<'_> {
    fn slot(self, relation: RelationId) -> Option<usize> {
        self.members.binary_search(&relation).ok()
    }

    fn head_slot(self, rule: &Rule) -> usize {
        self.members.partition_point(|&member| member < rule.head.relation)
    }

    fn solve(self, tasks: &[&Task], runner: &mut Runner) -> Result<(), Error> {
        if tasks.is_empty() {
            return Ok(());
        }
        let own = self.members.iter().filter(|&&it| !self.store.is_auxiliary(it));
        let names = own.map(|&it| &self.store.program.relations[it].name);
        self.store.meter.while_deriving(names, || {
            if self.is_three_valued(tasks)? {
                ground::solve(self, tasks, runner)
            } else {
                self.solve_two_valued(tasks, runner)
            }
        })
    }

    /// Fails if a missing value matters. The store must have every fact that the `rules` derive.
    fn follow_up(self, suspects: Suspects, rules: &[&Rule], tasks: &[&Task]) -> Result<(), Error> {
        for group in Vec::from_iter(suspects).chunk_by(|a, b| a.0 == b.0) {
            let (rule, source) = (rules[group[0].0], tasks[group[0].0].source);
            let query = Query::new(&rule.body, body::width(rule), &[]);
            let positions = group.iter().map(|(_, position)| *position).collect();
            if let Some(cause) = find_missing(Scope::of(self.store), &query, &[], positions)? {
                return Err(Error::Evaluation { rule: source, cause: cause.into() });
            }
        }
        Ok(())
    }

    /// Whether the rules negate the component itself, or read an undefined fact.
    fn is_three_valued(self, tasks: &[&Task]) -> Result<bool, Error> {
        let mut is_three_valued = false;
        for task in tasks {
            let mut refusal = None;
            body::each_atom(&task.rule.body, &mut |atom, reading| {
                let is_own = self.slot(atom.relation).is_some();
                let is_undefined = !is_own && self.store.table(atom.relation).certain.is_some();
                is_three_valued |= is_undefined || is_own && reading == Reading::Negated;
                match reading {
                    Reading::Aggregated if is_own => refusal = Some("depends on its own result"),
                    Reading::Aggregated if is_undefined => refusal = Some("reads undefined facts"),
                    _ => {}
                }
            });
            if let Some(refusal) = refusal {
                let cause = format!("an aggregate {refusal}");
                return Err(Error::Evaluation { rule: task.source, cause });
            }
        }
        Ok(is_three_valued)
    }

    fn solve_two_valued(self, tasks: &[&Task], runner: &mut Runner) -> Result<(), Error> {
        let store = self.store;
        let rules: Vec<&Rule> = tasks.iter().map(|task| &*task.rule).collect();
        let (lists, suspects) = least::solve(self, &rules, runner)?;
        let own = self.members.partition_point(|&member| !store.is_auxiliary(member));
        let is_mixed = own > 0 && own < self.members.len();
        for (&member, mut list) in self.members.iter().zip(lists) {
            if store.is_auxiliary(member) {
                list.waves.fill(0);
            } else if is_mixed {
                store.meter.remove_rows(list.count() - store.table(member).count(), list.arity);
                continue;
            }
            store.put(member, Table::new(list));
        }
        if is_mixed {
            // Facts that waited for their keys came late. With all keys known, the waves are least.
            let is_own = |task: &&Task| !store.is_auxiliary(task.rule.head.relation);
            let tasks: Vec<&Task> = tasks.iter().copied().filter(is_own).collect();
            Component { store, members: &self.members[..own] }.solve_two_valued(&tasks, runner)?;
        }
        self.follow_up(suspects, &rules, tasks)
    }
}

/// Literals that lacked a value in some partial solution: a rule's place in its list, and a position.
type Suspects = BTreeSet<(usize, u32)>;
