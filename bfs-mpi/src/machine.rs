//! The cores and the memory that a rank shares with the others on its machine.

use crate::world::{Group, World};
use anyhow::Result;
use bfs_host::internals;
use std::{env, fs, thread};

/// Starts this rank's threads: its cores, divided among the ranks that are bound to the same ones.
pub fn share_cores(world: &World) -> Result<()> {
    let sharers = total_among_alike(world, &status("Cpus_allowed:").unwrap_or_default(), 1)?;
    if env::var_os("RAYON_NUM_THREADS").is_none() {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = (cores / sharers as usize).max(1);
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build_global()?;
    }
    Ok(())
}

/// Fails unless all ranks can use their `bytes` at once. Each alone would see room that the others
/// are about to take, and then be killed.
pub fn ensure_room(world: &World, bytes: u64) -> Result<()> {
    let control_group = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let in_control_group = total_among_alike(world, &control_group, bytes)?;
    let on_machine = total_among_alike(world, "", bytes)?;
    internals::ensure_room(bytes, in_control_group, on_machine)?;
    world.barrier()
}

/// The most memory that this process has had resident, or 0 if the system does not say.
pub fn peak_bytes() -> u64 {
    let kilobytes = status("VmHWM:").and_then(|value| value.parse::<u64>().ok());
    kilobytes.unwrap_or(0) << 10
}

/// The sum of `value` over this machine's ranks that have the same `key`.
fn total_among_alike(world: &World, key: &str, value: u64) -> Result<u64> {
    let keys = world.share(Group::Machine, key.as_bytes())?;
    let values = world.share(Group::Machine, &[value])?;
    let alike = std::iter::zip(keys, values).filter(|(other, _)| other == key.as_bytes());
    Ok(alike.map(|(_, value)| value[0]).sum())
}

/// The word after `name` in Linux's account of this process.
fn status(name: &str) -> Option<String> {
    let text = fs::read_to_string("/proc/self/status").ok()?;
    let rest = text.lines().find_map(|line| line.strip_prefix(name))?;
    rest.split_whitespace().next().map(str::to_owned)
}
