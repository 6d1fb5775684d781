//! The memory budget, and how much of it this process has spent.

use std::fs;
use std::path::Path;

use bytesize::ByteSize;
use memory_stats::{MemoryStats, memory_stats};
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// A table that grows is copied to one of twice its size, so for a moment it needs three times its
/// own address space. Running out of that would abort the process.
const ADDRESSES_PER_BYTE: u64 = 3;
const LEAST_MARGIN: u64 = 32 << 20;

/// How much more memory a run may take than its process had when it began.
pub struct MemoryBudget {
    /// Until it is first needed, none for the default.
    bytes: Option<u64>,
    /// What a host program, such as Python, has taken already.
    host: Option<MemoryStats>,
}

impl MemoryBudget {
    /// For a run that is the whole process. The default is what the machine and its limits allow.
    pub fn new(bytes: Option<u64>) -> MemoryBudget {
        MemoryBudget { bytes, host: None }
    }

    /// For a call within another program. Such a call cannot quit at once, so its default leaves
    /// more to spare.
    pub fn for_call(bytes: Option<u64>) -> MemoryBudget {
        MemoryBudget { bytes, host: memory_stats() }
    }

    /// By how many bytes the budget is overdrawn.
    pub fn excess(&mut self) -> u64 {
        let resident = memory_stats().map_or(0, |it| it.physical_mem);
        let used = resident.saturating_sub(self.host.map_or(0, |it| it.physical_mem)) as u64;
        used.saturating_sub(self.bytes(used))
    }

    /// The excess that can be borne while a run is stopping.
    pub fn margin(&self) -> u64 {
        (self.bytes.unwrap_or_default() / 8).max(LEAST_MARGIN)
    }

    /// Says that the budget is spent.
    pub fn spent_text(&self) -> String {
        format!("the memory budget of {} was spent", ByteSize(self.bytes.unwrap_or_default()))
    }

    fn bytes(&mut self, used: u64) -> u64 {
        *self.bytes.get_or_insert_with(|| {
            let memory = free_memory().saturating_add(used);
            let memory = if self.host.is_some() { memory / 2 } else { memory / 5 * 4 };
            let taken = self.host.map_or(0, |it| it.virtual_mem as u64);
            memory.min(address_space().saturating_sub(taken) / ADDRESSES_PER_BYTE)
        })
    }
}

/// What the machine, and every control group around this process, can still give.
fn free_memory() -> u64 {
    let wanted = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let machine = System::new_with_specifics(wanted).available_memory();
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    // A machine that does not tell reports 0.
    let machine = if machine == 0 { u64::MAX } else { machine };
    free_in_groups(&groups, "/sys/fs/cgroup".as_ref()).fold(machine, u64::min)
}

/// For each control group with a limit, that limit less what its processes cannot give back.
fn free_in_groups(groups: &str, root: &Path) -> impl Iterator<Item = u64> {
    let own = groups.lines().filter_map(|line| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, "", path] => Some((path, "", "memory.max", "anon ")),
        [_, "memory", path] => Some((path, "memory", "memory.limit_in_bytes", "total_rss ")),
        _ => None,
    });
    own.flat_map(move |(path, mount, limit, held)| {
        Path::new(path.trim_start_matches('/')).ancestors().filter_map(move |group| {
            let read = |file| fs::read_to_string(root.join(mount).join(group).join(file)).ok();
            let limit: u64 = read(limit)?.trim().parse().ok()?;
            let statistics = read("memory.stat").unwrap_or_default();
            let held = statistics.lines().find_map(|it| it.strip_prefix(held)?.parse().ok());
            Some(limit.saturating_sub(held.unwrap_or(0)))
        })
    })
}

/// What `ulimit -v` and `ulimit -d` allow.
fn address_space() -> u64 {
    #[cfg(unix)]
    let limits = [rlimit::Resource::AS, rlimit::Resource::DATA].map(|it| it.get_soft().ok());
    #[cfg(not(unix))]
    let limits = [None];
    limits.into_iter().flatten().fold(u64::MAX, u64::min)
}

/// Reads a size such as `512M` or `8GiB`. A bare number would more likely be megabytes than bytes.
pub fn size(text: &str) -> Result<u64, &'static str> {
    let has_unit = text.ends_with(char::is_alphabetic);
    let size = text.parse::<ByteSize>().ok().filter(|it| has_unit && it.0 > 0);
    size.map(|it| it.0).ok_or("expected a size with its unit, such as 500MB or 8GiB")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_enclosing_control_group_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("a/b/memory.max", "max\n"),
            ("a/memory.max", "1000\n"),
            ("a/memory.stat", "anon_thp 7\nanon 300\nfile 600\n"),
            ("memory/memory.limit_in_bytes", "900\n"),
        ] {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), text).unwrap();
        }
        let free = free_in_groups("0::/a/b\n4:memory:/docker/x\n3:cpu:/a\n", root.path());
        assert_eq!(free.collect::<Vec<_>>(), [700, 900]);
    }
}
