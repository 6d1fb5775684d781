//! Gathers rows from several threads, and squeezes out repeats before they fill memory.

use std::sync::Mutex;

use super::{Pile, Slice};
use crate::Error;
use crate::datalog::meter::Meter;
use crate::datalog::parallel::lock;

const FIRST_SQUEEZE_CELLS: usize = 1 << 23;

/// Rows that each keep their least wave.
pub struct Collector(Mutex<Gathered>);

struct Gathered {
    pile: Pile,
    /// How many rows the last squeeze left.
    kept: usize,
}

impl Collector {
    pub fn new(arity: usize) -> Collector {
        Collector(Mutex::new(Gathered { pile: Pile::new(arity), kept: 0 }))
    }

    /// Whether `count` rows are due to be squeezed, if the last squeeze left `kept`.
    pub fn is_due(count: usize, kept: usize, arity: usize, meter: &Meter) -> bool {
        count > kept + kept / 4 + 4096
            && count > (4 * kept).max(FIRST_SQUEEZE_CELLS / (arity + 1)).min(meter.room(arity))
    }

    pub fn add(
        &self,
        rows: Slice,
        waves: impl Iterator<Item = u32>,
        meter: &Meter,
    ) -> Result<(), Error> {
        let Gathered { pile, kept } = &mut *lock(&self.0);
        pile.extend_with(rows, waves);
        if Collector::is_due(pile.count(), *kept, rows.arity, meter) {
            // The other threads wait, or they would go on filling memory.
            pile.sort_on(1);
            *kept = pile.count();
        }
        meter.check_with(*kept, rows.arity)
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.0).pile.count() == 0
    }

    /// Takes the rows, unsorted.
    pub fn take(&mut self) -> Pile {
        let gathered = self.0.get_mut().expect("no thread has panicked");
        gathered.kept = 0;
        gathered.pile.take()
    }
}
