//! Finds one allowed outcome of a program with choices, and the values of its functors.
//!
//! The joins ask the `chooser` for each value as they meet it, which is all that `ord`, functors and
//! a recursive `choice-domain` need. The other choices are made just before the component that
//! needs them: in the `order` in which Soufflé would meet the rows, or by running the rounds of a
//! `subsumption`. What another engine's output has `shown` comes first.

mod chooser;
mod guide;
mod order;
mod shown;
mod subsumption;

pub(super) use chooser::Chooser;
pub use guide::{Functors, Guide};

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use whycert_certs::datalog::{
    Atom, Choice, Literal, Program, Purpose, Questions, RelationId, Rule, Term, Value,
};
use whycert_certs::{GoalId, Lists};

use super::body;
use super::components::Components;
use super::demand::Dependencies;
use super::fixpoint::{self, Task};
use super::join::{self, Call, Query, Runner, Scope};
use super::storage::{RowList, Store, Table};
use crate::Error;
use shown::Shown;
pub(super) use subsumption::links;

/// As [`fixpoint::evaluate`], and puts the table of each choice in the store too.
pub(super) fn evaluate(store: &mut Store, tasks: &[Task]) -> Result<(), Error> {
    if store.program.choices.is_empty() {
        return fixpoint::evaluate(store, tasks);
    }
    // The first to ask gets the value, so with several threads the outcome would vary.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    pool.map_err(|_| Error::Stopped)?.install(|| {
        let program = store.program;
        let is_fault = |task: &&Task| {
            program.choices.iter().any(|it| it.fault == Some(task.rule.head.relation))
        };
        let (faults, tasks): (Vec<_>, Vec<_>) = tasks.iter().partition(is_fault);
        let (mut shown, start) = (Shown::new(store)?, Snapshot::of(store, &tasks));
        let open = loop {
            store.chooser.replace(shown.start(store));
            evaluate_in_stages(store, &tasks, &mut shown)?;
            let open = store.chooser.replace(Vec::new());
            if !shown.give_up_unmet(store, &open) {
                break open;
            }
            start.restore(store);
        };
        for (choice, open) in program.choices.iter().zip(open) {
            store
                .put(choice.table, open.into_table(program.relations[choice.table].arity as usize));
        }
        run(store, &faults)?;
        program.choices.iter().try_for_each(|choice| check_limit(store, choice))
    })
}

fn check_limit(store: &Store, choice: &Choice) -> Result<(), Error> {
    match (&choice.purpose, choice.fault) {
        (&Purpose::Limit { relation, size }, Some(fault)) if store.table(fault).count() > 0 => {
            let name = &store.program.relations[relation].name;
            let cause = "where Soufflé may end its recursion early; raise the limit, or remove it";
            Err(Error::Unsupported(format!("`{name}` reaches its `.limitsize` of {size}, {cause}")))
        }
        _ => Ok(()),
    }
}

fn evaluate_in_stages(store: &mut Store, tasks: &[&Task], shown: &mut Shown) -> Result<(), Error> {
    let program = store.program;
    let links = links(program, tasks);
    let components =
        Components::new(store.relation_count(), tasks.iter().map(|it| &*it.rule).chain(&links));
    let component_of = |task: &Task| components.of[task.rule.head.relation];
    let mut waiting = Vec::new();
    for own in Lists::grouped(tasks.iter().map(|&task| (component_of(task), task))).iter() {
        let is_ready = |rule: &Rule| {
            body::positive(&rule.body)
                .all(|it| components.of[it.1.relation] != component_of(own[0]))
        };
        let rules = own.iter().map(|task| &*task.rule);
        let counting: Vec<_> = rules.clone().filter(|it| counts(program, it)).collect();
        let domains = program.choices.iter().filter_map(|choice| match choice.purpose {
            Purpose::Domain { relation, candidate, .. }
                if rules.clone().any(|it| it.head.relation == relation) =>
            {
                Some((choice, candidate))
            }
            _ => None,
        });
        let domains: Vec<_> = domains.collect();
        let subsumes = own
            .iter()
            .any(|task| links.iter().any(|it| it.head.relation == task.rule.head.relation));
        if subsumes || !counting.is_empty() || !domains.is_empty() {
            run(store, &std::mem::take(&mut waiting))?;
            order::count(store, counting, shown)?;
            domains.into_iter().try_for_each(|it| order::offer(store, it, is_ready))?;
        }
        if subsumes {
            subsumption::choose(store, own)?;
        }
        waiting.extend(own);
    }
    run(store, &waiting)
}

fn run(store: &Store, tasks: &[&Task]) -> Result<(), Error> {
    let copy =
        |task: &&Task| Task { rule: Cow::Owned(Rule::clone(&task.rule)), source: task.source };
    fixpoint::evaluate(store, &Vec::from_iter(tasks.iter().map(copy)))
}

/// Whether the rule makes a choice for which all that it reads must be ready.
pub(super) fn is_staged(program: &Program, rule: &Rule) -> bool {
    let is_asked = |it: &&Choice| matches!(it.purpose, Purpose::Ordinal | Purpose::Functor(_));
    let names = called(rule);
    program.choices.iter().any(|it| !is_asked(&it) && names.contains(&it.name))
}

/// Whether the rule draws numbers.
fn counts(program: &Program, rule: &Rule) -> bool {
    program
        .choices
        .iter()
        .any(|it| it.purpose == Purpose::Counter && called(rule).contains(&it.name))
}

fn called(rule: &Rule) -> Vec<Value> {
    let mut names = Vec::new();
    rule.body.iter().for_each(|literal| literal.each_call(&mut |name| names.push(name)));
    names
}

/// The relations with a rule that draws numbers. They are built whole, so that no goal changes those.
pub(super) fn counting(program: &Program) -> Vec<RelationId> {
    program.rules.iter().filter(|it| counts(program, it)).map(|rule| rule.head.relation).collect()
}

/// The faults of the choices that the goals need, each as a goal.
pub(super) fn faults(program: &Program, dependencies: &Dependencies, goals: &[&Atom]) -> Vec<Atom> {
    let mut faults = Vec::<Atom>::new();
    while !program.choices.is_empty() {
        let roots = goals.iter().copied().chain(&faults).map(|it| it.relation);
        let names = needed_calls(program, dependencies, roots);
        let needed = program.choices.iter().filter(|it| names.contains(&it.name));
        let needed: Vec<_> =
            needed.filter_map(|it| Some(Atom { relation: it.fault?, terms: Vec::new() })).collect();
        if needed.len() == std::mem::replace(&mut faults, needed).len() {
            break;
        }
    }
    faults
}

/// The goals that need no functor which cannot be called. If that leaves none, all of them: the
/// evaluation may never come to the call, and otherwise it names the functor.
pub(super) fn answerable(program: &Program, questions: &Questions, guide: &Guide) -> Vec<GoalId> {
    let mut goals: Vec<_> = (0..questions.goals.len() as GoalId).collect();
    let is_lacking = |choice: &&Choice| matches!(&choice.purpose, Purpose::Functor(it) if guide.obstacle(it).is_some());
    let lacking: Vec<_> = program.choices.iter().filter(is_lacking).map(|it| it.name).collect();
    if !lacking.is_empty() {
        let (dependencies, mut known) = (Dependencies::new(program), FxHashMap::default());
        let mut is_answerable = |goal: &GoalId| {
            let relation = questions.goals[*goal as usize].atom.relation;
            let needed = || needed_calls(program, &dependencies, [relation].into_iter());
            *known
                .entry(relation)
                .or_insert_with(|| !needed().iter().any(|it| lacking.contains(it)))
        };
        if goals.iter().any(&mut is_answerable) {
            goals.retain(is_answerable);
        }
    }
    goals
}

fn needed_calls(
    program: &Program,
    dependencies: &Dependencies,
    roots: impl Iterator<Item = RelationId>,
) -> Vec<Value> {
    let is_needed = dependencies.components.reach(roots);
    program.rules.iter().filter(|it| is_needed[it.head.relation]).flat_map(called).collect()
}

/// The distinct values of the terms in the solutions of a body. A missing value is left for the
/// evaluation of the whole rule to report.
fn solutions(
    store: &Store,
    body: &[Literal],
    width: usize,
    terms: &[Term],
) -> Result<RowList, Error> {
    let (scope, query, mut list) =
        (Scope::of(store), Query::new(body, width, terms), RowList::new(terms.len()));
    if scope.has_rows_for(&query) {
        let plan = scope.plan(&query, join::Purpose::Bulk);
        Runner::default().run(scope, &plan, Call::WHOLE, |rows, _| {
            list.extend(rows, 0);
            store.meter.check_with(list.count(), list.arity).map(|()| true)
        })?;
    }
    list.sort();
    Ok(list)
}

/// The tables of some tasks' heads, to go back to.
struct Snapshot(Vec<(RelationId, RowList)>);

impl Snapshot {
    fn of(store: &Store, tasks: &[&Task]) -> Snapshot {
        let mut heads: Vec<_> = tasks.iter().map(|it| it.rule.head.relation).collect();
        heads.sort_unstable();
        heads.dedup();
        Snapshot(heads.into_iter().map(|it| (it, store.table(it).rows.list.clone())).collect())
    }

    fn restore(&self, store: &Store) {
        for (relation, list) in &self.0 {
            store.meter.remove_rows(store.table(*relation).count() - list.count(), list.arity);
            store.put(*relation, Table::new(list.clone()));
        }
    }
}
