//! A given row that may be a slip for a missing one.

use whycert_certs::AxiomId;
use whycert_certs::datalog::{Constant, Value};

use super::likelihood::{Cost, Odds};
use crate::datalog::derivation;
use crate::datalog::matcher::{Matcher, Pattern};

/// Wider rows are not turned round, no more rows are compared, and longer texts are not.
const WIDEST: usize = 8;
const MOST_COMPARED: usize = 1000;
const LONGEST: usize = 200;
const MOST_SIBLINGS: usize = 8;
/// A row with a lower [`Odds::fit`] is out of place.
const MISFIT: Cost = -1.0;

/// A given row that is nearly a missing one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lookalike {
    /// The row.
    pub axiom: AxiomId,
    /// How it differs.
    pub likeness: Likeness,
}

/// How a row differs from a missing one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// Two columns have changed places.
    Swapped,
    /// One value is spelt a little differently, in a way that no other row of the column has.
    Misspelt,
    /// One value is another, with which the row does not fit among its neighbours.
    Displaced,
}

pub(super) fn find(matcher: &mut Matcher, odds: &Odds, pattern: &Pattern) -> Option<Lookalike> {
    let (row, likeness) = (swapped(matcher, pattern).map(|row| (row, Likeness::Swapped)))
        .or_else(|| Some((misspelt(matcher, pattern)?, Likeness::Misspelt)))
        .or_else(|| Some((displaced(matcher, odds, pattern)?.1, Likeness::Displaced)))?;
    let evaluation = &*matcher.evaluation;
    let fact = evaluation.fact(pattern.relation, &row)?;
    let axiom = || derivation::axiom(&evaluation.store, &evaluation.first_axioms, fact);
    evaluation.is_given(pattern.relation, &row).then(|| Lookalike { axiom: axiom(), likeness })
}

/// A row that would match if two of its columns changed places.
pub(super) fn swapped(matcher: &Matcher, pattern: &Pattern) -> Option<Vec<Value>> {
    let arity = Some(pattern.cells.len()).filter(|&it| it <= WIDEST)?;
    let mut pairs = (0..arity).flat_map(|second| (0..second).map(move |first| (first, second)));
    pairs.find_map(|(first, second)| {
        let mut turned = pattern.clone();
        turned.cells.swap(first, second);
        // With an open column, any row that leads here would count as one that leads away.
        turned.cells[first].and(turned.cells[second]).and_then(|_| matcher.true_row(&turned))
    })
}

/// A row that differs from this closed one in one column, and fits much worse; with its fit.
pub(super) fn displaced(
    matcher: &Matcher,
    odds: &Odds,
    pattern: &Pattern,
) -> Option<(Cost, Vec<Value>)> {
    let is_fit = (2..=WIDEST).contains(&pattern.cells.len()) && !pattern.is_open();
    (is_fit && odds.fit(pattern) > 0.0).then_some(())?;
    let without = |column: usize| {
        let mut others = pattern.clone();
        others.cells[column] = None;
        misfit(matcher, odds, &others)
    };
    (0..pattern.cells.len()).filter_map(without).min_by(|a, b| a.0.total_cmp(&b.0))
}

/// Of the first few rows that match, the one that is most out of place, if any is; with its fit.
pub(super) fn misfit(
    matcher: &Matcher,
    odds: &Odds,
    pattern: &Pattern,
) -> Option<(Cost, Vec<Value>)> {
    let table = matcher.evaluation.store.table(pattern.relation);
    let rows = table.matching(&pattern.cells).take(MOST_SIBLINGS);
    let rows = rows.map(|it| table.rows.list.row(it as usize));
    let fits = rows.map(|row| (odds.fit(&Pattern::fact(pattern.relation, row)), row));
    let worst = fits.min_by(|a, b| a.0.total_cmp(&b.0))?;
    (worst.0 < MISFIT).then(|| (worst.0, worst.1.to_vec()))
}

fn misspelt(matcher: &mut Matcher, pattern: &Pattern) -> Option<Vec<Value>> {
    (0..pattern.cells.len().min(WIDEST)).find_map(|column| {
        let mut others = pattern.clone();
        let wanted = text(matcher, others.cells[column].take()?)?;
        matcher.rows(&others, MOST_COMPARED).into_iter().find(|row| {
            let mut alike = Pattern { cells: vec![None; row.len()], ..others };
            alike.cells[column] = Some(row[column]);
            text(matcher, row[column]).is_some_and(|it| is_slip(&it, &wanted))
                && matcher.count(&alike) == 1
        })
    })
}

fn text(matcher: &Matcher, value: Value) -> Option<String> {
    match matcher.evaluation.constant(value)? {
        Constant::String(text) | Constant::Name(text) if text.len() <= LONGEST => {
            Some(text.to_lowercase())
        }
        _ => None,
    }
}

/// Names that differ in their digits, such as `p1` and `p2`, are meant to.
fn is_slip(one: &str, other: &str) -> bool {
    let digits = |text: &str| String::from_iter(text.chars().filter(char::is_ascii_digit));
    digits(one) == digits(other) && strsim::osa_distance(one, other) <= other.len().min(8) / 4
}
