//! How much memory the process has, and may have.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// The bytes that belong to a program of which mep is only a part.
static HOST_BYTES: AtomicU64 = AtomicU64::new(0);

/// Without what was [set aside](set_aside_resident).
pub fn resident() -> u64 {
    all_resident().saturating_sub(HOST_BYTES.load(Relaxed))
}

fn all_resident() -> u64 {
    memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem as u64)
}

/// What the process holds now counts against no limit, and is not available either. Each call replaces the last.
pub fn set_aside_resident() {
    HOST_BYTES.store(all_resident(), Relaxed);
}

/// The most that [`resident`] can be.
pub(crate) fn room() -> u64 {
    AVAILABLE.saturating_sub(HOST_BYTES.load(Relaxed))
}

/// The machine's memory, or the least limit of the process's cgroup and its ancestors.
static AVAILABLE: LazyLock<u64> = LazyLock::new(|| available().unwrap_or(u64::MAX));

fn available() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let own = Pid::from_u32(std::process::id());
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[own]),
        false,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    let total = match system.process(own).and_then(|own| own.cgroup_limits()) {
        Some(limits) => limits.total_memory,
        None => system.total_memory(),
    };
    (total > 0).then_some(total)
}

/// A third of what `ulimit -v` allows. Data may take one third, and threads another.
/// The last is for what is reserved but never used, such as the spare room of arrays.
pub(crate) static ADDRESS_SHARE: LazyLock<u64> = LazyLock::new(|| {
    let limit = rlimit::Resource::AS.get_soft();
    limit.map_or(u64::MAX, |bytes| bytes / 3)
});

/// How many threads with such stacks the address space has room for. At least one.
pub(crate) fn room_for_threads(stack_bytes: usize) -> usize {
    /// What glibc's allocator reserves for each thread that calls it, as each does when it starts.
    const ARENA_BYTES: u64 = 64 << 20;
    let room = *ADDRESS_SHARE / (stack_bytes as u64 + ARENA_BYTES);
    usize::try_from(room).unwrap_or(usize::MAX).max(1)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::path::Path;

    /// Reads the limits where systemd mounts them, for both versions of cgroups.
    #[test]
    fn what_is_available_is_the_least_limit_above_the_process() {
        let mut system = sysinfo::System::new().unwrap();
        system.refresh_memory();
        let mut least = system.total_memory();
        for line in std::fs::read_to_string("/proc/self/cgroup")
            .unwrap()
            .lines()
        {
            let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
                [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
                [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
                _ => continue,
            };
            for ancestor in Path::new(group).ancestors() {
                let path = format!("{root}{}/{file}", ancestor.display());
                let text = std::fs::read_to_string(path).unwrap_or_default();
                least = least.min(text.trim().parse().unwrap_or(u64::MAX));
            }
        }
        assert_eq!(*super::AVAILABLE, least);
    }
}
