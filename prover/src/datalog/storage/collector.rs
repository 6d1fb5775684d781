//! Gathers rows from several threads, and removes duplicates before they fill memory.

use std::sync::Mutex;

use super::{RowList, Slice};
use crate::Error;
use crate::datalog::meter::Meter;
use crate::datalog::parallel::lock;

/// An early compaction shows whether there are many repeats. If not, the next is put off.
const FIRST_COMPACTION_CELLS: usize = 1 << 19;
const PUT_OFF_CELLS: usize = 1 << 23;

/// Rows that each keep their least wave.
pub struct Collector(Mutex<Gathered>);

struct Gathered {
    list: RowList,
    compaction: Compaction,
}

/// When a heap of rows is due to have its duplicates removed.
#[derive(Default)]
pub struct Compaction {
    /// How many rows the last one left, and whether that was most of them.
    kept: usize,
    had_few_duplicates: bool,
}

impl Compaction {
    pub fn is_due(&self, count: usize, arity: usize, meter: &Meter) -> bool {
        let cells = if self.had_few_duplicates { PUT_OFF_CELLS } else { FIRST_COMPACTION_CELLS };
        count > self.kept + self.kept / 4 + 4096
            && count > (4 * self.kept).max(cells / (arity + 1)).min(meter.room(arity))
    }

    pub fn note(&mut self, before: usize, kept: usize) {
        *self = Compaction { kept, had_few_duplicates: 8 * kept > 7 * before };
    }
}

impl Collector {
    pub fn new(arity: usize) -> Collector {
        Collector(Mutex::new(Gathered {
            list: RowList::new(arity),
            compaction: Compaction::default(),
        }))
    }

    pub fn add(
        &self,
        rows: Slice,
        waves: impl Iterator<Item = u32>,
        meter: &Meter,
    ) -> Result<(), Error> {
        let Gathered { list, compaction } = &mut *lock(&self.0);
        list.extend_with(rows, waves);
        let count = list.count();
        if compaction.is_due(count, rows.arity, meter) {
            // The other threads wait, or they would go on filling memory.
            list.sort_on(1);
            compaction.note(count, list.count());
        }
        meter.check_with(compaction.kept, rows.arity)
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.0).list.count() == 0
    }

    /// Takes the rows, unsorted.
    pub fn take(&mut self) -> RowList {
        let gathered = self.0.get_mut().expect("no thread has panicked");
        gathered.compaction = Compaction::default();
        gathered.list.take()
    }
}
