//! A given row that may be a slip for a missing one.

use whycert_certs::AxiomId;
use whycert_certs::datalog::{Constant, Value};

use crate::datalog::derivation;
use crate::datalog::matcher::{Matcher, Pattern};

/// Wider rows are not turned round, no more rows are compared, and longer texts are not.
const WIDEST: usize = 8;
const MOST_COMPARED: usize = 1000;
const LONGEST: usize = 200;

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
}

pub(super) fn find(matcher: &mut Matcher, pattern: &Pattern) -> Option<Lookalike> {
    let swapped = swapped(matcher, pattern).map(|row| (row, Likeness::Swapped));
    let (row, likeness) =
        swapped.or_else(|| Some((misspelt(matcher, pattern)?, Likeness::Misspelt)))?;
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
