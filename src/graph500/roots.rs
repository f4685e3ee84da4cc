//! The benchmark's roots, and its vertex count.

use bfs_host::Result;
use bfs_host::internals::{mix, vertices_where, zeroed};
use rayon::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The vertex count that an edge list implies, which the benchmark has construction work out.
pub fn vertex_count_of(edges: &[[u32; 2]]) -> u32 {
    let largest = edges.par_iter().map(|&[u, v]| u.max(v)).max();
    largest.map_or(0, |vertex| vertex.saturating_add(1))
}

/// Up to `count` distinct vertices at random, each with an edge to another vertex.
pub fn choose_roots(
    vertex_count: u32,
    edges: &[[u32; 2]],
    count: usize,
    seed: u64,
) -> Result<Vec<u32>> {
    let connected: Vec<AtomicBool> = zeroed(vertex_count as usize)?;
    let proper = edges.par_iter().filter(|[u, v]| u != v);
    proper.flatten_iter().for_each(|&end| {
        // Reading first keeps the hubs' cache lines shared between cores.
        if !connected[end as usize].load(Relaxed) {
            connected[end as usize].store(true, Relaxed);
        }
    });
    let is_connected = |vertex: u32| connected[vertex as usize].load(Relaxed);
    let pool = vertices_where(vertex_count, is_connected)?;
    Ok(first_roots(pool, count, seed))
}

/// The first `count` of `pool` in a seeded order of all vertices. Choosing from parts of a pool,
/// and then from what was chosen, gives the same.
pub fn first_roots(mut pool: Vec<u32>, count: usize, seed: u64) -> Vec<u32> {
    let place = |&vertex: &u32| mix(mix(seed).wrapping_add(vertex.into()));
    if count < pool.len() {
        pool.select_nth_unstable_by_key(count, place);
        pool = pool[..count].to_vec();
    }
    pool.sort_unstable_by_key(place);
    pool
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vertex_with_only_a_loop_is_no_root() {
        let edges = [[0, 1], [2, 0], [2, 2], [3, 3], [4, 5], [6, 6]];
        let mut roots = choose_roots(vertex_count_of(&edges), &edges, 64, 1).unwrap();
        roots.sort_unstable();
        assert_eq!(roots, [0, 1, 2, 4, 5]);
    }
}
