//! Random sources, for the questions that estimate from some what all would give.

use crate::support::hash::mix;
use crate::support::host_memory;
use crate::{Graph, Grid, Result};

impl Graph<'_> {
    /// `count` random [vertices](Self::vertices) that are not `avoided`, in ascending order, or all
    /// of them if they are no more. A seed gives the same ones on any machine.
    ///
    /// ```
    /// let chain = bfs_host::Graph::generate("chain:5".parse()?, 1)?;
    /// assert_eq!(chain.sample_vertices(2, 7, &[])?.len(), 2);
    /// assert_eq!(chain.sample_vertices(9, 7, &[3])?, [0, 1, 2, 4]);
    /// # Ok::<(), bfs_host::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If memory runs out.
    pub fn sample_vertices(&self, count: u32, seed: u64, avoided: &[u32]) -> Result<Vec<u32>> {
        sample_vertices(self.vertex_count(), self.grid(), avoided, count, seed)
    }
}

/// As [`Graph::sample_vertices`], for a graph that may be only on a device.
pub(crate) fn sample_vertices(
    vertex_count: u32,
    grid: Option<&Grid>,
    avoided: &[u32],
    count: u32,
    seed: u64,
) -> Result<Vec<u32>> {
    let mut avoided = host_memory::copied(avoided)?;
    avoided.sort_unstable();
    let open = (0..vertex_count).filter(|&vertex| grid.is_none_or(|grid| grid.bit(vertex)));
    let usable = open.filter(|vertex| avoided.binary_search(vertex).is_err());
    let mut sample = host_memory::collect(vertex_count as usize, usable)?;
    if (count as usize) < sample.len() {
        let rank = |&vertex: &u32| mix(mix(seed).wrapping_add(mix(vertex.into())));
        sample.select_nth_unstable_by_key(count as usize, rank);
        sample.truncate(count as usize);
        sample.shrink_to_fit();
        sample.sort_unstable();
    }
    Ok(sample)
}

#[cfg(test)]
mod tests {
    use crate::{Connectivity, Graph, Grid};

    #[test]
    fn each_usable_vertex_is_drawn_about_as_often() {
        let grid = Grid::new([7, 1, 1], Connectivity::Faces, |[x, ..]| x != 2).unwrap();
        let (graph, mut times) = (Graph::from_grid(grid), [0u32; 7]);
        for seed in 0..1000 {
            let sample = graph.sample_vertices(2, seed, &[5, 5]).unwrap();
            assert!(sample.len() == 2 && sample[0] < sample[1]);
            sample.iter().for_each(|&at| times[at as usize] += 1);
        }
        for (found, expected) in times.into_iter().zip([400, 400, 0, 400, 400, 0, 400]) {
            assert!(found.abs_diff(expected) <= expected / 8, "{times:?}");
        }
    }
}
