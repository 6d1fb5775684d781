//! Rows whose values are renumbered, and which must then be sorted again.

use whycert_certs::datalog::{Demand, Facts, Rows, Value};

/// The renamed rows, ascending, and the old position of each. None if a value has no new name.
pub fn renamed(
    rows: &Rows,
    arity: usize,
    rename: impl FnMut(Value) -> Option<Value>,
) -> Option<(Rows, Vec<u32>)> {
    let count = rows.count;
    let fits = rows.cells.len() == count as usize * arity && (arity > 0 || count <= 1);
    let cells = rows.cells.iter().copied().map(rename).collect::<Option<_>>().filter(|_| fits)?;
    let unsorted = Rows { count, cells };
    let mut order: Vec<u32> = (0..count).collect();
    order.sort_by_key(|&row| unsorted.row(row, arity));
    let cells = order.iter().flat_map(|&row| unsorted.row(row, arity)).copied().collect();
    Some((Rows { count, cells }, order))
}

pub fn renamed_facts(
    facts: &Facts,
    arity: usize,
    rename: impl FnMut(Value) -> Option<Value>,
) -> Option<Facts> {
    let (rows, order) = renamed(&facts.rows, arity, rename)?;
    let (waves, truths) = (permuted(&facts.waves, &order)?, permuted(&facts.truths, &order)?);
    Some(Facts { stratum: facts.stratum, rows, waves, truths })
}

/// The demand with renamed keys, on the same relation and with the same plans.
pub fn renamed_demand(
    demand: &Demand,
    rename: impl FnMut(Value) -> Option<Value>,
) -> Option<Demand> {
    let (keys, _) = renamed(&demand.keys, demand.columns.len(), rename)?;
    Some(Demand { keys, ..demand.clone() })
}

/// An empty list stays empty.
fn permuted<T: Copy>(items: &[T], order: &[u32]) -> Option<Vec<T>> {
    match items.len() {
        0 => Some(Vec::new()),
        length => {
            (length == order.len()).then(|| order.iter().map(|&it| items[it as usize]).collect())
        }
    }
}
