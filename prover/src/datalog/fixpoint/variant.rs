//! A recursive rule with one atom reading the delta, and its plans, which follow the sizes.

use std::sync::atomic::{AtomicBool, Ordering};

use whycert_certs::datalog::{Literal, Rule, Term, Value};

use crate::datalog::body;
use crate::datalog::join::{Plan, Purpose, Query, Scope, Waves};
use crate::datalog::storage::Slice;

/// A delta of this many rows gets a plan that need not start with it.
const LEAST_BULK: usize = 256;
/// A plan is reconsidered after this much work, and then each time that the total has grown by
/// `GROWTH`. So planning stays a small share of the work.
const FIRST_REVIEW: usize = 1 << 16;
const GROWTH: usize = 4;

pub(super) struct Variant<'a> {
    pub rule: &'a Rule,
    /// The rule's place among those of its component.
    pub number: usize,
    /// The slot of the head's relation.
    pub head: usize,
    /// The atom that reads the delta. With none, every atom reads everything.
    delta: Option<u32>,
    /// The columns in which that atom has constants.
    constants: Vec<(usize, Value)>,
    has_rows: bool,
    /// Whether that atom only has to hold somehow, as `c(Y)` in `a(X) :- b(X), c(Y)`. Once the
    /// rule has had a solution, its further facts add nothing.
    is_detached: bool,
    has_solved: AtomicBool,
    /// For small deltas, and for large ones.
    plans: [Option<Planned>; 2],
    /// Which of them is in use, and on how many rows.
    current: usize,
    rows: usize,
    /// Partial solutions for each row of the last delta.
    ratio: usize,
}

struct Planned {
    plan: Plan,
    /// The size of the delta that it was made for.
    rows: usize,
    work: usize,
    review_at: usize,
}

impl<'a> Variant<'a> {
    pub fn new(rule: &'a Rule, number: usize, head: usize, delta: Option<u32>) -> Variant<'a> {
        let terms = match delta.map(|position| &rule.body[position as usize]) {
            Some(Literal::Holds(atom)) => &atom.terms[..],
            _ => &[],
        };
        let constants = terms.iter().enumerate().filter_map(|(column, term)| match *term {
            Term::Value(value) => Some((column, value)),
            _ => None,
        });
        Variant {
            constants: constants.collect(),
            rule,
            number,
            head,
            delta,
            has_rows: false,
            is_detached: delta.is_some_and(|it| is_detached(rule, it)),
            has_solved: AtomicBool::new(false),
            plans: [None, None],
            current: 0,
            rows: 0,
            ratio: 4,
        }
    }

    fn query(&self) -> Query<'a> {
        let query = Query::new(&self.rule.body, body::width(self.rule), &self.rule.head.terms);
        Query { delta: self.delta, ..query }
    }

    /// Whether some row of the delta has the atom's constants.
    pub fn is_triggered_by(&self, delta: Slice) -> bool {
        delta.rows().any(|row| self.constants.iter().all(|&(column, value)| row[column] == value))
    }

    /// Whether it may derive something new. Until every atom has rows, no plan or index is made.
    pub fn can_match(&mut self, scope: Scope) -> bool {
        self.has_rows = self.has_rows || scope.has_rows_for(&self.query());
        self.has_rows && !*self.has_solved.get_mut()
    }

    /// Notes a solution whose facts all come before the current wave.
    pub fn note_solution(&self) {
        if self.is_detached {
            self.has_solved.store(true, Ordering::Relaxed);
        }
    }

    /// Gets a plan ready for a delta of so many rows. Returns the work to expect.
    pub fn prepare(&mut self, scope: Scope, wave: u32, rows: usize) -> usize {
        let is_bulk = rows >= LEAST_BULK;
        (self.current, self.rows) = (usize::from(is_bulk), rows);
        let slot = &self.plans[self.current];
        let is_stale = slot.as_ref().is_none_or(|it| {
            it.work >= it.review_at
                || is_bulk && (rows > 8 * it.rows || 8 * rows < it.rows) && it.work > FIRST_REVIEW
        });
        if is_stale {
            let purpose = match slot {
                _ if is_bulk => Purpose::Bulk,
                Some(_) => Purpose::SmallDeltas,
                None => Purpose::Quick,
            };
            let review_at =
                slot.as_ref().map_or(FIRST_REVIEW, |it| (GROWTH * it.work).max(it.review_at));
            let query = Query { waves: Waves::Report(wave - 1), ..self.query() };
            self.plans[self.current] =
                Some(Planned { plan: scope.plan(&query, purpose), rows, work: 0, review_at });
        }
        rows * self.ratio
    }

    pub fn plan(&self) -> &Plan {
        &self.plans[self.current].as_ref().expect("a variant is prepared before it runs").plan
    }

    /// Notes the work of a wave.
    pub fn record(&mut self, work: usize) {
        self.ratio = if work < 8 * self.rows { 8 } else { work / self.rows };
        self.plans[self.current].iter_mut().for_each(|planned| planned.work += work);
    }
}

/// Whether the literal is in a part of the body that has no link to the head, and can lack no value.
fn is_detached(rule: &Rule, position: u32) -> bool {
    let is_total = |&at: &u32| !rule.body[at as usize].is_partial();
    let mut parts = body::detached(rule).into_iter().map(|it| it.positions);
    parts.any(|part| part.contains(&position) && part.iter().all(is_total))
}
