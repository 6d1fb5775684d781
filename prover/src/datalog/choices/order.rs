//! Makes the choices of rules that read only complete relations, in the order in which Soufflé would:
//! clause by clause as they are written, and within a clause by ascending rows.

use whycert_certs::AxiomId;
use whycert_certs::datalog::{Choice, Literal, Purpose, RelationId, Rule, Term, Value};

use super::shown::Shown;
use super::solutions;
use crate::Error;
use crate::datalog::body::{self, Bound};
use crate::datalog::storage::{RowList, Store};

/// Offers a `choice-domain` its given candidates, and those of the rules that are `ready`.
pub(super) fn offer(
    store: &Store,
    (choice, candidate): (&Choice, RelationId),
    is_ready: impl Fn(&Rule) -> bool,
) -> Result<(), Error> {
    let (program, mut sources) = (store.program, Vec::new());
    let (given, first) = (&program.relations[candidate], program.first_axioms()[candidate]);
    for row in 0..given.given.count {
        let mut list = RowList::new(given.arity as usize);
        list.push(given.given.row(row, list.arity).iter().copied(), 0);
        sources.push((first.plus(row), list));
    }
    for rule in program.rules.iter().filter(|it| it.head.relation == candidate && is_ready(it)) {
        sources.push((
            rule.clause,
            solutions(store, &rule.body, body::width(rule), &rule.head.terms)?,
        ));
    }
    sources.sort_by_key(|it| number(store, it.0));
    for row in sources.iter().flat_map(|it| ascending(store, &it.1)) {
        store.choose(&[&[choice.name], row].concat())?;
    }
    Ok(())
}

/// Draws a number for each `autoinc` in each instance of the rules.
pub(super) fn count(store: &Store, mut rules: Vec<&Rule>, shown: &mut Shown) -> Result<(), Error> {
    rules.sort_by_key(|rule| number(store, rule.clause));
    for rule in rules {
        let counters: Vec<_> = rule.body.iter().filter_map(|it| as_counter(store, it)).collect();
        let (mut bound, mut before) = (Bound::new(body::width(rule), &[]), rule.body.clone());
        before.retain(|it| {
            let is_kept = as_counter(store, it).is_none() && bound.suffices_for(it);
            is_kept.then(|| bound.pass(it)).is_some()
        });
        let is_known = |&column: &usize| bound.has(rule.head.terms[column]);
        let known: Vec<usize> = (0..rule.head.terms.len()).filter(is_known).collect();
        let arguments = counters.iter().flat_map(|it| it.0).copied();
        let terms: Vec<_> = arguments.chain(known.iter().map(|&it| rule.head.terms[it])).collect();
        let instances = solutions(store, &before, body::width(rule), &terms)?;

        let mut showing = shown.rows_by(rule.head.relation, &known);
        for mut instance in ascending(store, &instances) {
            let row = shown.claim(&mut showing, &instance[terms.len() - known.len()..]);
            for &(arguments, result) in &counters {
                let arguments = instance.split_off(..arguments.len()).unwrap_or_default();
                store.meter.add_rows(1, arguments.len())?;
                let column = rule.head.terms.iter().position(|&it| it == result);
                let number = row.as_ref().zip(column).map(|(row, column)| row[column]);
                store.chooser.with(store.choice(arguments[0]).0, |open| {
                    let number = number.filter(|&it| open.take(it)).unwrap_or_else(|| open.draw());
                    open.values.insert(arguments[1..].into(), number);
                });
            }
        }
    }
    Ok(())
}

/// The arguments and the result of an `autoinc`.
fn as_counter<'r>(store: &Store, literal: &'r Literal) -> Option<(&'r [Term], Term)> {
    let Literal::Compute { arguments, result, .. } = literal else { return None };
    let name = body::value(*arguments.first().filter(|_| body::is_call(literal))?, &[])?;
    (store.choice(name).1.purpose == Purpose::Counter).then_some((arguments, *result))
}

fn number(store: &Store, axiom: AxiomId) -> u32 {
    store.chooser.guide.numbers.get(axiom.index()).copied().unwrap_or(axiom.0)
}

/// Soufflé keeps integers by size, and anything else in the order in which it was first met.
fn ascending<'l>(store: &Store, list: &'l RowList) -> Vec<&'l [Value]> {
    let place = |&value: &Value| {
        let other = || store.chooser.rank(value).map_or(i64::from(value.0) << 31, i64::from);
        store.constants.integer(value).unwrap_or_else(other)
    };
    let mut rows: Vec<_> = list.slice().rows().collect();
    rows.sort_by(|a, b| a.iter().map(place).cmp(b.iter().map(place)));
    rows
}
