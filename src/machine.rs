//! What this machine and this build are.

use std::fs::File;
use std::hash::Hasher;
use std::io::{self, Read};
use std::sync::LazyLock;

use rngcrush_store::{Origin, Record};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};
use twox_hash::XxHash3_64;

/// The cores that this process may use.
pub fn cores() -> usize {
    // Finding out reads several files.
    static VISIBLE: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    let allocated = granted("SLURM_CPUS_PER_TASK").or_else(|| granted("SLURM_CPUS_ON_NODE"));
    allocated.map_or(*VISIBLE, |allocated| VISIBLE.min(allocated as usize))
}

/// What Slurm has granted this job. Not every site enforces it.
fn granted(variable: &str) -> Option<u64> {
    std::env::var(variable).ok()?.parse().ok().filter(|&amount| amount > 0)
}

/// The bytes that this process may still take: the least of the machine's, its control groups' and its Slurm job's.
pub fn memory() -> u64 {
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let Ok(mut system) = System::new_with_specifics(ram) else { return u64::MAX };
    let own = sysinfo::get_current_pid().ok().and_then(|pid| {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, ProcessRefreshKind::nothing());
        system.process(pid)?.cgroup_limits()
    });
    // A control group's "free" figure leaves out the page cache, which it would give up.
    let limits = [system.cgroup_limits(), own]
        .into_iter()
        .flatten()
        .map(|limits| limits.total_memory.saturating_sub(limits.rss));
    limits
        .chain(granted("SLURM_MEM_PER_NODE").map(|mebibytes| mebibytes << 20))
        .fold(system.available_memory(), u64::min)
}

/// Whether this very executable made the record.
pub fn made(record: &Record) -> bool {
    !record.origin.build.is_empty() && record.origin.build == origin().build
}

/// Every process pays for this, and SHA-256 would take longer than a small job.
fn executable_hash() -> io::Result<String> {
    let (mut file, mut hasher, mut block) =
        (File::open(std::env::current_exe()?)?, XxHash3_64::new(), vec![0; 1 << 16]);
    while let count @ 1.. = file.read(&mut block)? {
        hasher.write(&block[..count]);
    }
    Ok(format!("{:016x}", hasher.finish()))
}

/// What records say of who made them.
pub fn origin() -> Origin {
    static BUILD: LazyLock<String> = LazyLock::new(|| executable_hash().unwrap_or_default());
    static CPU: LazyLock<String> = LazyLock::new(|| {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        system.ok().and_then(|system| Some(system.cpus().first()?.brand().trim().into())).unwrap_or_default()
    });
    let (version, simd) = (env!("CARGO_PKG_VERSION").into(), rngcrush_math::simd::level_name().into());
    Origin { version, build: BUILD.clone(), cpu: CPU.clone(), simd }
}
