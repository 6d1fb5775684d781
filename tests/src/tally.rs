//! Counts of how things came out.

use std::collections::BTreeMap;
use std::fmt;

/// A count for each label. It prints as a table.
#[derive(Debug, Default)]
pub struct Tally(BTreeMap<String, u64>);

impl Tally {
    /// Counts one more.
    pub fn count(&mut self, label: impl Into<String>) {
        *self.0.entry(label.into()).or_default() += 1;
    }

    /// The sum over the labels that start with `prefix`.
    pub fn total(&self, prefix: &str) -> u64 {
        self.0.iter().filter(|(label, _)| label.starts_with(prefix)).map(|(_, count)| count).sum()
    }

    /// Whether at most `percent` of the counts are undecided by whycert or unknown to the reference.
    /// A test in which many are checks little.
    pub fn is_decided_but_for(&self, percent: u64) -> bool {
        let is_open = |label: &str| label.contains("undecided") || label.contains("unknown");
        let open = self.0.iter().filter(|(label, _)| is_open(label)).map(|(_, count)| count);
        100 * open.sum::<u64>() <= percent * self.total("")
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(label, count)| writeln!(f, "{count:>9}  {label}"))
    }
}
