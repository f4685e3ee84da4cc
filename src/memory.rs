//! Lists that may be as long as the graph, for which running out of memory is an error.

use crate::report::units::Bytes;
use anyhow::{Result, anyhow};

/// Collects `items`, of which there are at most `count`.
pub fn collect<T>(count: u32, items: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(count as usize).map_err(|_| {
        let bytes = Bytes(u64::from(count) * size_of::<T>() as u64);
        anyhow!("out of host memory: cannot allocate {bytes}")
    })?;
    list.extend(items);
    Ok(list)
}
