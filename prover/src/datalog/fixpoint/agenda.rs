//! Facts that are known before their wave, because they rest on a late fact of a lower component.

use std::collections::BTreeMap;

use crate::Error;
use crate::datalog::meter::Meter;
use crate::datalog::storage::{Compaction, RowList, Slice};

/// Rows by wave and by the slot of their relation.
#[derive(Default)]
pub(super) struct Agenda {
    due: BTreeMap<(u32, usize), RowList>,
    count: usize,
    compaction: Compaction,
    widest: usize,
}

impl Agenda {
    pub fn add(&mut self, slot: usize, list: &RowList) {
        let mut start = 0;
        for run in list.waves.chunk_by(|a, b| a == b) {
            let due = self.due.entry((run[0], slot)).or_insert_with(|| RowList::new(list.arity));
            due.extend(Slice::between(list.slice(), start, start + run.len()), run[0]);
            start += run.len();
        }
        self.count += list.count();
        self.widest = self.widest.max(list.arity);
    }

    /// Keeps each row in its least wave alone, if there may be many repeats.
    pub fn compact(&mut self, meter: &Meter) -> Result<(), Error> {
        if !self.compaction.is_due(self.count, self.widest, meter) {
            return Ok(());
        }
        let mut by_slot = BTreeMap::new();
        for ((_, slot), list) in std::mem::take(&mut self.due) {
            by_slot.entry(slot).or_insert_with(|| RowList::new(list.arity)).append(&list);
        }
        let before = std::mem::take(&mut self.count);
        for (slot, mut list) in by_slot {
            list.sort();
            meter.check_with(list.count(), list.arity)?;
            self.add(slot, &list);
        }
        self.compaction.note(before, self.count);
        Ok(())
    }

    pub fn next_wave(&self) -> Option<u32> {
        self.due.first_key_value().map(|((wave, _), _)| *wave)
    }

    /// Takes the rows of one relation that are due in `wave`.
    pub fn take(&mut self, wave: u32) -> Option<(usize, RowList)> {
        let ((_, slot), list) =
            self.due.first_entry().filter(|it| it.key().0 == wave)?.remove_entry();
        self.count -= list.count();
        Some((slot, list))
    }
}
