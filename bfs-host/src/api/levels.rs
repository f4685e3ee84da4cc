//! Figures that follow from the sizes of a search's levels, so that all engines agree on them.

/// The number of vertices in all levels.
pub fn reached(level_sizes: &[u32]) -> u32 {
    level_sizes.iter().sum()
}

/// The depth of the last level.
pub fn max_depth(level_sizes: &[u32]) -> u32 {
    level_sizes.len().saturating_sub(1) as u32
}

/// The sum of the depths of all those vertices.
pub fn depth_sum(level_sizes: &[u32]) -> u64 {
    let levels = level_sizes.iter().zip(0..);
    levels.map(|(&size, depth)| u64::from(size) * depth).sum()
}

/// Cuts `vertices`, which are listed level after level, into their levels.
pub fn split<'a>(mut vertices: &'a [u32], level_sizes: &[u32]) -> impl Iterator<Item = &'a [u32]> {
    level_sizes
        .iter()
        .map_while(move |&size| vertices.split_off(..size as usize))
}
