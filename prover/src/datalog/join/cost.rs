//! Chooses the order of a body's atoms: by their shapes if they are small, and else by a beam
//! search over sampled costs.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use whycert_certs::datalog::{Atom, Filter, Kinds, Literal, MANY_CANDIDATES, Term, Wanted};

use super::sample::Sample;
use super::{Extent, Ordering, Query, Scope};
use crate::datalog::body;
use crate::datalog::storage::{Key, Slice, Table, View};

/// Sampling costs more than it can save on fewer rows than this.
const LEAST_SAMPLED_ROWS: usize = 2048;
const MOST_SAMPLED_ATOMS: usize = 12;
const MOST_SAMPLED_VARIABLES: usize = 256;
const BEAM: usize = 8;
/// A look-up at a new place in a relation with more rows than this misses the cache.
const CACHED_ROWS: usize = 1 << 16;
/// Costs, where a partial solution costs 1.
const MISS: f64 = 2.0;
const INDEXED_ROW: f64 = 4.0;
/// A search for a witness is expected to end after so many solutions.
const WITNESSES: f64 = 16.0;

/// Rows that bind a query's inputs, through these terms.
#[derive(Clone, Copy)]
pub struct Seed<'a> {
    pub atom: &'a Atom,
    pub rows: Slice<'a>,
    /// How many calls to expect.
    pub calls: usize,
}

/// What an order is for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// A run that may be short: spend nothing on sampling, and start at the delta.
    Quick,
    /// Many runs on small deltas: start at the delta.
    SmallDeltas,
    /// A run of the engine. Indexes that exist are free.
    Bulk,
    /// Calls whose solutions must come in the same order, whatever was run before.
    Calls(Option<Seed<'a>>),
    /// The kernel's nested loops.
    Check(Option<Seed<'a>>),
}

pub(super) fn best_order(scope: Scope, query: &Query, purpose: Purpose) -> Vec<u32> {
    let mut start = Ordering::new(query, !matches!(purpose, Purpose::Check(_)));
    let forced = query.delta.filter(|_| {
        matches!(purpose, Purpose::Quick | Purpose::SmallDeltas) || start.atoms.len() <= 2
    });
    if start.atoms.len() <= 1 + usize::from(forced.is_some()) {
        return start.finish(|_, position, _| Some(position) != forced);
    }
    let extents = start.atoms.iter().map(|&(at, atom)| (at, scope.extent(query, at, atom)));
    let planner = Planner { scope, query, purpose, extents: extents.collect() };
    let rows: usize = planner.extents.iter().map(|(_, extent)| scope.rows(extent).count).sum();
    if rows >= LEAST_SAMPLED_ROWS
        && start.atoms.len() <= MOST_SAMPLED_ATOMS
        && query.width <= MOST_SAMPLED_VARIABLES
        && !matches!(purpose, Purpose::Quick)
    {
        return planner.search(start, forced, (rows / 64).clamp(32, 256));
    }
    forced.into_iter().for_each(|position| start.place(position));
    start.finish(|ordering, position, atom| {
        let (bound, arity) = (ordering.bound.columns(atom).count(), atom.terms.len());
        let size = scope.rows(planner.extent(position)).count;
        // The logarithm of the matches, if all columns are alike and independent.
        let matches = (size + 1).ilog2() as usize * 16 * (arity - bound) / arity.max(1);
        (bound == 0 && arity > 0 && size > 0, matches)
    })
}

struct Planner<'a> {
    scope: Scope<'a>,
    query: &'a Query<'a>,
    purpose: Purpose<'a>,
    /// By position in the body.
    extents: Vec<(u32, Extent)>,
}

/// The start of an order, with its estimates.
#[derive(Clone)]
struct Candidate<'a> {
    ordering: Ordering<'a>,
    /// The atoms placed, as a set of places in `extents`.
    placed: u32,
    /// The size of their join, and how many of its solutions a run goes through.
    size: f64,
    solutions: f64,
    cost: f64,
    /// The cost and the solutions before a long loop that only looks for a witness.
    before_witness: Option<(f64, f64)>,
    sample: Rc<Sample>,
    /// For each variable, how often its value jumps. Look-ups by it miss the cache no more often.
    jumps: Vec<f64>,
}

impl<'a> Planner<'a> {
    fn place_of(&self, position: u32) -> usize {
        self.extents.partition_point(|(at, _)| *at < position)
    }

    fn extent(&self, position: u32) -> &Extent {
        &self.extents[self.place_of(position)].1
    }

    fn search(&self, ordering: Ordering<'a>, mut forced: Option<u32>, size: usize) -> Vec<u32> {
        let (mut sample, mut solutions) = (Sample::blank(self.query.width, size), 1.0);
        match self.purpose {
            Purpose::Calls(Some(seed)) | Purpose::Check(Some(seed)) => {
                (sample, solutions) =
                    (sample.join(seed.atom, &[], seed.rows, None).1, seed.calls as f64);
            }
            Purpose::Calls(None) if !self.query.inputs.is_empty() => solutions = 1000.0,
            _ => {}
        }
        let (sample, jumps) = (Rc::new(sample), vec![solutions; self.query.width]);
        let mut beam = vec![Candidate {
            ordering,
            placed: 0,
            size: solutions,
            solutions,
            cost: 0.0,
            before_witness: None,
            sample,
            jumps,
        }];
        let is_computed = |it: &Literal| matches!(it, Literal::Compute { .. } | Literal::Equal(..));
        let computes = self.query.body.iter().any(is_computed);
        for _ in 0..self.extents.len() {
            // The size of a set of atoms does not depend on their order, so it is estimated once,
            // unless a computed value may join them in one order and not in another.
            let mut estimates = FxHashMap::default();
            let mut next = Vec::new();
            for candidate in &beam {
                if computes {
                    estimates.clear();
                }
                for (position, atom) in self.choices(candidate) {
                    if forced.is_none_or(|forced| forced == position) {
                        next.push(self.extend(candidate, position, atom, &mut estimates));
                    }
                }
            }
            next.sort_by(|a, b| self.promise(a).total_cmp(&self.promise(b)));
            // Every start is kept: a large one may spare the indexes that a small one needs.
            next.truncate(if beam[0].placed == 0 { MOST_SAMPLED_ATOMS } else { BEAM });
            (beam, forced) = (next, None);
        }
        beam.swap_remove(0).ordering.order
    }

    /// The atoms worth trying next. A product with a large relation is the last resort.
    fn choices(&self, candidate: &Candidate<'a>) -> Vec<(u32, &'a Atom)> {
        let Ordering { atoms, bound, .. } = &candidate.ordering;
        let is_joined = |&(position, atom): &(u32, &Atom)| {
            body::variables(&atom.terms).any(|it| bound.has(Term::Variable(it)))
                || self.scope.rows(self.extent(position)).count <= 1
        };
        let joined: Vec<_> = atoms.iter().copied().filter(is_joined).collect();
        if joined.is_empty() || candidate.placed == 0 { atoms.clone() } else { joined }
    }

    /// The cost so far, and that of what each solution must still do.
    fn promise(&self, candidate: &Candidate) -> f64 {
        let head_misses = match (self.purpose, self.query.outputs.first()) {
            (Purpose::Calls(_), _) => 0.0,
            (_, Some(&Term::Variable(first))) if candidate.ordering.atoms.is_empty() => {
                candidate.jumps[first as usize].min(candidate.solutions)
            }
            _ => 0.0,
        };
        let cost = candidate.cost + candidate.solutions + MISS * head_misses;
        let Some((before, heads)) = candidate.before_witness else { return cost };
        before + (cost - before) * (WITNESSES * heads / candidate.solutions).min(1.0)
    }

    fn extend(
        &self,
        from: &Candidate<'a>,
        position: u32,
        atom: &Atom,
        estimates: &mut FxHashMap<u32, (f64, Rc<Sample>)>,
    ) -> Candidate<'a> {
        let (extent, mut next) = (self.extent(position), from.clone());
        let rows = self.scope.rows(extent);
        let key: Vec<u32> = from.ordering.bound.columns(atom).collect();
        next.placed |= 1 << self.place_of(position);
        (next.size, next.sample) = (estimates.entry(next.placed))
            .or_insert_with(|| {
                let sorted = match extent {
                    Extent::Complete(table) => Some(&*table.rows),
                    Extent::Growing(..) => None,
                };
                let (fanout, sample) = from.sample.join(atom, &key, rows, sorted);
                (from.size * fanout, Rc::new(sample))
            })
            .clone();
        next.ordering.place(position);
        let mut fanout = next.size / from.size.max(f64::MIN_POSITIVE);
        // Samples ignore comparisons. A band is taken to be narrow, or its join would be huge anyway.
        if fanout >= MANY_CANDIDATES as f64 && self.has_band(&from.ordering, &next.ordering, atom) {
            fanout = fanout.cbrt();
        }
        let most = if self.takes_one(&from.ordering, position, atom) { 1.0 } else { f64::MAX };
        let is_long = fanout.min(most) >= MANY_CANDIDATES as f64;
        let distinct = is_long.then(|| self.distinct(from)).flatten();
        next.solutions = from.solutions.min(distinct.unwrap_or(f64::MAX)) * fanout.min(most);
        let has_outputs = self.query.outputs.iter().all(|&it| from.ordering.bound.has(it));
        // Most partial solutions of a recursion have no witness yet, and are searched to the end.
        let may_end_early = has_outputs && from.placed != 0 && self.query.delta.is_none();
        if may_end_early && is_long {
            next.before_witness.get_or_insert((from.cost, from.solutions));
        }
        let jumps = |column: &u32| match atom.terms[*column as usize] {
            Term::Variable(variable) => from.jumps[variable as usize].min(from.solutions),
            _ => 0.0,
        };
        // The rows with one first value lie together, but an index scatters its keys.
        let decisive = if Table::is_prefix(&key) { &key[..key.len().min(1)] } else { &key[..] };
        let misses = decisive.iter().map(jumps).fold(0.0, f64::max);
        next.cost += from.solutions + next.solutions + self.index_cost(atom, extent, &key);
        next.cost += misses * if rows.count > CACHED_ROWS { MISS } else { MISS / 4.0 };
        for (variable, jumps) in (0..).zip(&mut next.jumps) {
            let term = Term::Variable(variable);
            if !from.ordering.bound.has(term) {
                let ascends = key.is_empty() && atom.terms.first() == Some(&term);
                *jumps = if ascends { from.solutions } else { next.solutions };
            }
        }
        next
    }

    /// How many solutions differ in the variables that are still used, if they are few. Prover and
    /// kernel both drop the others before a long loop.
    fn distinct(&self, Candidate { ordering, sample, .. }: &Candidate) -> Option<f64> {
        let mut live = Vec::from_iter(body::variables(self.query.outputs));
        for (_, literal) in (0..).zip(self.query.body).filter(|it| !ordering.order.contains(&it.0))
        {
            body::each_variable(literal, |variable| live.push(variable));
        }
        live.retain(|&it| ordering.bound.has(Term::Variable(it)));
        sample.few_values(&live).map(|it| it as f64)
    }

    /// Whether the conditions that come with the atom bound its rows on two sides.
    fn has_band(&self, before: &Ordering, after: &Ordering, atom: &Atom) -> bool {
        let is_bound = |term| before.bound.has(term);
        let free = atom.terms.iter().copied().enumerate().filter(|it| !is_bound(it.1));
        let conditions = after.order[before.order.len() + 1..].iter();
        let conditions = conditions.map(|&it| &self.query.body[it as usize]);
        let store = self.scope.store;
        Filter::new(
            free,
            conditions,
            &is_bound,
            Wanted::Rows,
            (store.program.arithmetic, &|id, column| store.of_column(id, column)),
        )
        .is_band
    }

    /// Whether the loop over an atom's rows would end at the first.
    fn takes_one(&self, before: &Ordering, position: u32, atom: &Atom) -> bool {
        let is_new = |variable| !before.bound.has(Term::Variable(variable));
        let outputs = || body::variables(self.query.outputs);
        if matches!(self.purpose, Purpose::Check(_)) && outputs().any(is_new) {
            return false;
        }
        let matters = |variable| is_new(variable) && atom.terms.contains(&Term::Variable(variable));
        let mut is_used = outputs().any(matters);
        for (_, literal) in (0..).zip(self.query.body).filter(|(at, _)| *at != position) {
            body::each_variable(literal, |variable| is_used |= matters(variable));
        }
        !is_used
    }

    fn index_cost(&self, atom: &Atom, extent: &Extent, key: &[u32]) -> f64 {
        let share = match (self.purpose, self.query.delta) {
            (Purpose::SmallDeltas, _) => 1.0 / 64.0,
            (_, Some(_)) => 1.0 / 8.0,
            (_, None) => 1.0,
        };
        let rows = match extent {
            _ if key.is_empty() => 0.0,
            Extent::Complete(table) => match self.purpose {
                Purpose::Calls(_) | Purpose::Check(_) if Table::is_prefix(key) => 0.0,
                Purpose::SmallDeltas | Purpose::Bulk if table.has_index(key) => 0.0,
                _ => share * table.count() as f64,
            },
            Extent::Growing(slot, view) => {
                let growing = &self.scope.growing[*slot];
                let is_whole_row = key.len() == growing.arity();
                let lag =
                    growing.lag(if is_whole_row { Key::row(*view) } else { Key::Columns(key) });
                let upkeep = growing.rows(View::New).count.min(lag);
                upkeep as f64 + share * (lag - upkeep) as f64
            }
        };
        INDEXED_ROW * rows / self.scope.store.sharers(atom.relation, atom.terms.len()) as f64
    }
}
