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
        let mut gathered = lock(&self.0);
        gathered.pile.cells.extend_from_slice(rows.cells);
        gathered.pile.waves.extend(waves);
        if !Collector::is_due(gathered.pile.count(), gathered.kept, rows.arity, meter) {
            return Ok(());
        }
        let mut pile = gathered.pile.take();
        drop(gathered);
        pile.sort();
        meter.check_with(pile.count(), pile.arity)?;
        let mut gathered = lock(&self.0);
        gathered.kept = pile.count();
        pile.append(&gathered.pile);
        gathered.pile = pile;
        Ok(())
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
