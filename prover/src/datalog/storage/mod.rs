//! Where facts live: sorted tables once a relation is complete, hashed logs while it grows.

/// Calls an `#[inline(always)]` function with its first argument, an arity, as a constant if it is
/// small, so that its loops over columns unroll.
macro_rules! with_arity {
    ($function:ident($arity:expr $(, $argument:expr)*)) => {
        match $arity {
            1 => $function(1 $(, $argument)*),
            2 => $function(2 $(, $argument)*),
            3 => $function(3 $(, $argument)*),
            arity => $function(arity $(, $argument)*),
        }
    };
}

mod collector;
mod growing;
mod index;
mod row_list;
mod row_set;
mod sort;
mod sorted;
mod store;
mod table;

pub(super) use collector::{Collector, Compaction};
pub(super) use growing::{Growing, Key, Outbox, View};
pub(super) use index::{EXACT_KEY, Index, fingerprint};
pub(super) use row_list::{RowList, Slice};
pub(super) use row_set::RowSet;
pub(super) use sorted::{Sorted, Span};
pub(super) use store::Store;
pub(super) use table::Table;
