//! Splits a recursion whose rules all pass one column on unchanged, as `X` in
//! `path(X, Z) :- path(X, Y), edge(Y, Z)`.
//!
//! Facts that differ in that column never meet. So each range of its values is a recursion of its
//! own, which needs no locks, waits for no other, and has tables that suit the cache.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::iter::{ParallelBridge, ParallelIterator};
use whycert_certs::datalog::{Rule, Term, Value};

use super::runaway::Growth;
use super::waves::Recursion;
use super::{Component, Suspects};
use crate::Error;
use crate::datalog::body;
use crate::datalog::join::Runner;
use crate::datalog::parallel::lock;
use crate::datalog::storage::RowList;

/// A recursion that starts from fewer rows than this, for each relation, is not split.
const LEAST_ROWS: usize = 512;
const ROWS_PER_PART: usize = 2048;

/// Runs the recursive rules on the lists, one for each member. Returns the members' sorted facts.
pub(super) fn recurse(
    component: Component,
    (rules, growth): (&[(usize, &Rule)], Option<&Growth>),
    lists: Vec<RowList>,
    runner: &mut Runner,
    suspects: &mut Suspects,
) -> Result<Vec<RowList>, Error> {
    let rows: usize = lists.iter().map(RowList::count).sum();
    let columns = lists.iter().map(|list| list.arity).min().unwrap_or(0);
    let split = (0..columns).filter(|_| rows >= LEAST_ROWS * lists.len()).find_map(|column| {
        let is_unchanged = rules.iter().all(|(_, rule)| hands_on(component, rule, column));
        let bounds = is_unchanged.then(|| bounds(&lists, column, rows))?;
        (!bounds.is_empty()).then_some((column, bounds))
    });
    let Some((column, bounds)) = split else {
        return Recursion::new(component, rules, lists, &AtomicUsize::new(1))
            .run(growth, runner, suspects);
    };

    let empty: Vec<RowList> = lists.iter().map(|list| RowList::new(list.arity)).collect();
    let mut parts = vec![empty.clone(); bounds.len() + 1];
    for (slot, list) in lists.into_iter().enumerate() {
        for (row, wave) in list.iter() {
            let part = bounds.partition_point(|&bound| bound <= row[column]);
            parts[part][slot].push(row.iter().copied(), wave);
        }
    }
    let unfinished = AtomicUsize::new(parts.len());
    let joined = Mutex::new(Joined { lists: empty, waiting: vec![None; parts.len()], done: 0 });
    let suspects = Mutex::new(suspects);
    // The bridge starts the parts in order, so few wait to be joined and their memory is reused.
    parts.into_iter().enumerate().par_bridge().try_for_each(|(part, lists)| {
        let mut noted = Suspects::new();
        let recursion = Recursion::new(component, rules, lists, &unfinished);
        let lists = recursion.run(growth, &mut Runner::default(), &mut noted)?;
        unfinished.fetch_sub(1, Ordering::Relaxed);
        lock(&suspects).append(&mut noted);
        lock(&joined).add(part, lists);
        Ok::<(), Error>(())
    })?;
    let mut lists = std::mem::take(&mut lock(&joined).lists);
    if column > 0 {
        lists.iter_mut().for_each(RowList::sort);
    }
    Ok(lists)
}

/// The facts of the parts, one part after another.
struct Joined {
    lists: Vec<RowList>,
    /// By part, the facts that are waiting for those of an earlier one.
    waiting: Vec<Option<Vec<RowList>>>,
    done: usize,
}

impl Joined {
    fn add(&mut self, part: usize, lists: Vec<RowList>) {
        self.waiting[part] = Some(lists);
        while let Some(lists) = self.waiting.get_mut(self.done).and_then(Option::take) {
            self.done += 1;
            self.lists.iter_mut().zip(&lists).for_each(|(whole, list)| whole.append(list));
        }
    }
}

fn hands_on(component: Component, rule: &Rule, column: usize) -> bool {
    let term = rule.head.terms[column];
    let mut own = body::positive(&rule.body).filter(|it| component.slot(it.1.relation).is_some());
    matches!(term, Term::Variable(_)) && own.all(|(_, atom)| atom.terms[column] == term)
}

/// Ascending values that split the rows into parts of like size. None if all rows agree.
fn bounds(lists: &[RowList], column: usize, rows: usize) -> Vec<Value> {
    let threads = rayon::current_num_threads();
    let parts = (rows / ROWS_PER_PART).clamp(8 * threads, 64 * threads);
    let values = lists.iter().flat_map(|list| list.slice().rows()).map(|row| row[column]);
    let mut sample: Vec<Value> = values.step_by(rows.div_ceil(16 * parts)).collect();
    sample.sort_unstable();
    let mut bounds: Vec<Value> = (0..parts).map(|it| sample[it * sample.len() / parts]).collect();
    bounds.dedup();
    bounds.split_off(1)
}
