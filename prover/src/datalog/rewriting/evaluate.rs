//! Evaluates a rewritten program on demand, and finds the roots of its classes on the way.

use rustc_hash::FxHashSet;
use whycert_certs::datalog::{Atom, Classes, Literal, RelationId, Rewritten};

use super::Request;
use crate::datalog::Evaluation;
use crate::datalog::body::{self, Reading};
use crate::datalog::components::Components;
use crate::datalog::demand::{self, Demands, Dependencies};
use crate::datalog::fixpoint::{self, Task};
use crate::datalog::storage::{RowList, Store, Table};
use crate::{Budget, Error};

pub(super) fn evaluate<'a>(
    request: Request<'a>,
    new: &'a Rewritten,
    keys_negations: bool,
    budget: &Budget,
) -> Result<Evaluation<'a>, Error> {
    let (program, mut is_cautious) = (&new.program, false);
    let mut dependencies = Dependencies::new(program);
    dependencies.keys_negations = keys_negations;
    dependencies.indivisible.extend(new.classes.iter().map(|it| it.gap));
    // Links that only copy given rows cost less whole than with keys.
    let copies_rows = |links: &RelationId| {
        dependencies.rules.of(*links).iter().all(|&rule| match &program.rules[rule].body[..] {
            [Literal::Holds(it)] => it.relation == *links || !dependencies.is_derived(it.relation),
            _ => false,
        })
    };
    let whole = Vec::from_iter(new.copies.iter().map(|it| it.0).filter(copies_rows));
    dependencies.indivisible.extend(whole);
    let gaps = Vec::from_iter(new.classes.iter().map(|it| demand::whole(program, it.gap)));
    let goals: Vec<&Atom> = request.goals.iter().copied().chain(&gaps).collect();
    loop {
        let mut store = Store::new(program, &request.questions.constants, budget);
        let (demands, tasks) = Demands::of_goals(&mut store, &dependencies, &goals, is_cautious);
        let components = Components::new(store.relation_count(), tasks.iter().map(|it| &*it.rule));
        let entangled = entangled(&store, &components, &tasks);
        if !entangled.is_empty() {
            dependencies.indivisible.extend(entangled);
            continue;
        }
        match in_stages(&store, &components, tasks, &new.classes) {
            Ok(()) => {
                let roots = Vec::from_iter(new.classes.iter().map(|it| it.roots));
                return Ok(Evaluation::with_tables(
                    store,
                    dependencies,
                    demands,
                    request.questions,
                    &roots,
                ));
            }
            Err(Error::Evaluation { .. }) if !is_cautious => is_cautious = true,
            Err(error) => return Err(error),
        }
    }
}

/// The relations that are negated or aggregated by what their own keys depend on. They must be whole.
fn entangled(store: &Store, components: &Components, tasks: &[Task]) -> Vec<RelationId> {
    let mut found = Vec::new();
    for task in tasks {
        let own = components.of[task.rule.head.relation];
        let has_keys = components.members.of(own).last().is_some_and(|&it| store.is_auxiliary(it));
        body::each_atom(&task.rule.body, &mut |atom, reading| {
            if has_keys && reading != Reading::Positive && components.of[atom.relation] == own {
                found.push(atom.relation);
            }
        });
    }
    found
}

/// Stops before the members of each equivalence, when its links are complete.
fn in_stages(
    store: &Store,
    components: &Components,
    mut tasks: Vec<Task>,
    classes: &[Classes],
) -> Result<(), Error> {
    let component = |relation: RelationId| components.of[relation];
    let mut classes = classes.to_vec();
    classes.sort_by_key(|it| component(it.members));
    for Classes { links, roots, members, .. } in classes {
        let is_before = |task: &mut Task| component(task.rule.head.relation) < component(members);
        fixpoint::evaluate(store, &Vec::from_iter(tasks.extract_if(.., is_before)))?;
        store.put(roots, Table::new(least_of_each_class(store, &store.table(links))));
    }
    fixpoint::evaluate(store, &tasks)
}

/// The links are symmetric. The order is by content, since computed constants have no fixed number yet.
fn least_of_each_class(store: &Store, links: &Table) -> RowList {
    let (mut seen, mut roots, mut pending) = (FxHashSet::default(), RowList::new(1), Vec::new());
    for row in links.rows.list.slice().rows() {
        if !seen.insert(row[0]) {
            continue;
        }
        let mut least = row[0];
        pending.push(least);
        while let Some(value) = pending.pop() {
            least = std::cmp::min_by_key(least, value, |&it| (store.constants.get(it), it));
            let (start, end) = links.rows.span(&[value]);
            let neighbours = (start..end).map(|it| links.rows.list.row(it as usize)[1]);
            pending.extend(neighbours.filter(|&it| seen.insert(it)));
        }
        roots.push([least], 0);
    }
    roots.sort();
    roots
}
