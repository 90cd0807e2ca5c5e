//! What the computer has to offer.

use std::fs;
use std::path::Path;

use memmap2::MmapMut;

use super::file::{Fault, TableError};

/// Zeroed memory for a sector of `folder`, in huge pages where the system has them.
pub fn zeroed(bytes: usize, folder: &Path) -> Result<MmapMut, TableError> {
    let memory = MmapMut::map_anon(bytes).map_err(|error| Fault::Io(error).at(folder))?;
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

/// Starts fetching a cell from memory.
#[inline(always)]
pub fn prefetch(cells: &[u8], slot: usize) {
    let _cell = cells.as_ptr().wrapping_add(slot);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no effect on memory, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch(_cell.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
}

/// The memory that this process can still take, where the system tells: on Linux, the least of
/// what is free and what the container and `ulimit -v` allow.
pub fn available_memory() -> Option<u64> {
    let number_after = |path: &str, label: &str| {
        let text = fs::read_to_string(path).ok()?;
        let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
        rest.split_whitespace().next()?.parse::<u64>().ok()
    };
    let limits = [
        number_after("/proc/meminfo", "MemAvailable:").map(|kilobytes| kilobytes << 10),
        number_after("/proc/self/limits", "Max address space"),
        number_after("/sys/fs/cgroup/memory.max", ""),
        number_after("/sys/fs/cgroup/memory/memory.limit_in_bytes", ""),
    ];
    limits.into_iter().flatten().min()
}
