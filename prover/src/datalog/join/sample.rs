//! Estimates the size of a join by running it on samples, which sees skew and correlation and
//! builds no index. The same tables always give the same estimate.

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::datalog::{Atom, Term, Value, Variable};

use crate::datalog::body::{self, Bound};
use crate::datalog::storage::{Slice, Sorted, fingerprint};

/// The most rows of a relation that one estimate reads.
const MOST_READ: usize = 1 << 14;
/// The most rows that are read for one binding where the rows are sorted by a known value.
const MOST_PROBED: usize = 64;
/// A sample is taken to have all the values of some variables if each is in so many of its bindings.
const LEAST_REPEATS: usize = 4;

/// Some of the partial solutions of a body.
#[derive(Clone)]
pub struct Sample {
    /// A value for every variable, binding after binding.
    cells: Vec<Value>,
    width: usize,
    count: usize,
    /// The variables whose values are real. Computed ones and inputs are bound but not known.
    known: Bound,
}

/// A binding and a row that join, and how many such pairs this one stands for.
struct Pair {
    binding: usize,
    row: usize,
    weight: f64,
}

/// Numbers below `limit` that are evenly spread in any run of `index`.
fn scattered(index: usize, limit: usize) -> usize {
    let fraction = (index as u32 + 1).wrapping_mul(0x9e37_79b9);
    ((u64::from(fraction) * limit as u64) >> 32) as usize
}

fn print(values: impl Iterator<Item = Value>) -> u64 {
    values.enumerate().fold(0, |print, (taken, value)| fingerprint(print, taken, value))
}

impl Sample {
    pub fn blank(width: usize, count: usize) -> Sample {
        Sample { cells: vec![Value(0); width * count], width, count, known: Bound::new(width, &[]) }
    }

    fn binding(&self, index: usize) -> &[Value] {
        &self.cells[index * self.width..][..self.width]
    }

    /// How many values these variables have together, if the sample seems to have them all.
    pub fn few_values(&self, variables: &[Variable]) -> Option<usize> {
        variables.iter().all(|&it| self.known.has(Term::Variable(it))).then_some(())?;
        let mut repeats: FxHashMap<u64, usize> = FxHashMap::default();
        for binding in FxHashSet::from_iter((0..self.count).map(|it| self.binding(it))) {
            *repeats.entry(print(variables.iter().map(|&it| binding[it as usize]))).or_default() +=
                1;
        }
        repeats.values().all(|&it| it >= LEAST_REPEATS).then_some(repeats.len())
    }

    /// Joins with an atom on the `key` columns. Returns the matches per binding, and a sample.
    pub fn join(
        &self,
        atom: &Atom,
        key: &[u32],
        rows: Slice,
        sorted: Option<&Sorted>,
    ) -> (f64, Sample) {
        if rows.count == 0 {
            return (0.0, self.clone());
        }
        // A value that is not known is taken to be like those in the relation.
        let wanted = |binding: usize, column: u32| {
            let term = atom.terms[column as usize];
            let known = body::value(term, self.binding(binding)).filter(|_| self.known.has(term));
            known.unwrap_or_else(|| rows.row(scattered(binding, rows.count))[column as usize])
        };
        let pairs = match (key.first(), sorted) {
            (None, _) => Vec::new(),
            (Some(0), Some(sorted)) => self.probe(key, sorted, wanted),
            _ => self.scan(key, rows, wanted),
        };
        let total: f64 = pairs.iter().map(|pair| pair.weight).sum();
        let unseen = 0.5 * rows.count.div_ceil(MOST_READ) as f64;
        let fanout = match key {
            [] => rows.count as f64,
            _ if pairs.is_empty() => unseen / self.count as f64,
            _ => total / self.count as f64,
        };
        (fanout, self.draw(atom, rows, &pairs, total))
    }

    fn probe(
        &self,
        key: &[u32],
        sorted: &Sorted,
        wanted: impl Fn(usize, u32) -> Value,
    ) -> Vec<Pair> {
        let prefix = (0..).zip(key).take_while(|(at, column)| at == *column).count();
        let (mut pairs, mut values) = (Vec::new(), Vec::new());
        for binding in 0..self.count {
            values.clear();
            values.extend(key.iter().map(|&column| wanted(binding, column)));
            let (start, end) = sorted.span(&values[..prefix]);
            let size = (end - start) as usize;
            let step = size.div_ceil(MOST_PROBED).max(1);
            let read = (start as usize + binding % step..end as usize).step_by(step);
            let matching = read.filter(|&row| {
                let row = sorted.list.row(row);
                key.iter().zip(&values).all(|(&column, &value)| row[column as usize] == value)
            });
            pairs.extend(matching.map(|row| Pair { binding, row, weight: step as f64 }));
        }
        pairs
    }

    fn scan(&self, key: &[u32], rows: Slice, wanted: impl Fn(usize, u32) -> Value) -> Vec<Pair> {
        let mut bindings: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for binding in 0..self.count {
            let values = key.iter().map(|&column| wanted(binding, column));
            bindings.entry(print(values)).or_default().push(binding);
        }
        let step = rows.count.div_ceil(MOST_READ);
        let read = (0..rows.count / step).map(|stretch| stretch * step + scattered(stretch, step));
        let pairs = read.filter_map(|row| {
            let values = key.iter().map(|&column| rows.row(row)[column as usize]);
            let alike = bindings.get(&print(values))?;
            let binding = alike[scattered(row, alike.len())];
            Some(Pair { binding, row, weight: (step * alike.len()) as f64 })
        });
        pairs.collect()
    }

    /// Draws pairs by weight. If there are none, any row will do to keep the sample alive.
    fn draw(&self, atom: &Atom, rows: Slice, pairs: &[Pair], total: f64) -> Sample {
        let mut drawn = self.clone();
        let (mut next, mut passed) = (0, 0.0);
        for index in 0..self.count {
            let mark = (index as f64 + 0.5) / self.count as f64 * total;
            while next + 1 < pairs.len() && passed + pairs[next].weight < mark {
                passed += pairs[next].weight;
                next += 1;
            }
            let any = (index, scattered(index + self.count * atom.relation.index(), rows.count));
            let (binding, row) = pairs.get(next).map_or(any, |pair| (pair.binding, pair.row));
            let cells = &mut drawn.cells[index * self.width..][..self.width];
            cells.copy_from_slice(self.binding(binding));
            for (&term, &value) in atom.terms.iter().zip(rows.row(row)) {
                if let (Term::Variable(variable), false) = (term, self.known.has(term)) {
                    cells[variable as usize] = value;
                }
            }
        }
        body::variables(&atom.terms).for_each(|variable| drawn.known.add(variable));
        drawn
    }
}
