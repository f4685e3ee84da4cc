//! The distribution of the distances that a batch finds.

use crate::support::host_memory;
use crate::{Batch, Result, Searcher, Summary};
use std::ops::ControlFlow;

/// The share of the pairs that lie within the effective diameter.
const EFFECTIVE_SHARE: f64 = 0.9;

/// How many pairs of a source and a reached vertex lie at each distance, over the searches of a
/// [`Batch`]. Pairs are ordered, so with every vertex of an undirected graph as a
/// source, two vertices count once each way.
///
/// ```
/// use bfs_host::{Batch, DistanceCounts, Engine, Graph, Searcher};
///
/// let star = Graph::generate("star:5".parse()?, 1)?;
/// let mut searcher = Searcher::new(&Engine::auto(0).upload(&star)?)?;
/// let distances: DistanceCounts = searcher.distance_counts(&Batch::new(&[0, 1, 2, 3, 4]))?;
/// assert_eq!(distances.counts(), [5, 8, 12]);
/// assert_eq!(distances.mean_distance(), Some(1.6));
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DistanceCounts {
    counts: Vec<u64>,
}

impl DistanceCounts {
    /// Counts one more search.
    ///
    /// # Errors
    ///
    /// If memory runs out.
    pub fn add(&mut self, search: &Summary<'_>) -> Result<()> {
        let sizes = search.level_sizes();
        if let Some(deeper) = sizes.len().checked_sub(self.counts.len()) {
            host_memory::reserve(&mut self.counts, deeper)?;
            self.counts.resize(sizes.len(), 0);
        }
        for (count, &size) in self.counts.iter_mut().zip(sizes) {
            *count += u64::from(size);
        }
        Ok(())
    }

    /// The pairs at each distance, from 0, where each source is paired with itself.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// The mean over the pairs of different vertices, or `None` if there is no such pair.
    pub fn mean_distance(&self) -> Option<f64> {
        let each = self.counts.iter().zip(0u128..);
        let sum: u128 = each.map(|(&count, depth)| u128::from(count) * depth).sum();
        Some(sum as f64 / self.pairs()?)
    }

    /// The distance within which 90% of those pairs lie, interpolated linearly between whole
    /// distances. `None` if there is no such pair.
    pub fn effective_diameter(&self) -> Option<f64> {
        let (wanted, mut nearer) = (EFFECTIVE_SHARE * self.pairs()?, 0);
        (0u32..).zip(&self.counts[1..]).find_map(|(below, &count)| {
            let share = (wanted - nearer as f64) / count as f64;
            nearer += count;
            (share <= 1.0).then(|| f64::from(below) + share)
        })
    }

    fn pairs(&self) -> Option<f64> {
        let pairs: u64 = self.counts.iter().skip(1).sum();
        (pairs != 0).then_some(pairs as f64)
    }
}

impl Searcher {
    /// Runs `batch` for the distribution of its distances alone.
    ///
    /// # Errors
    ///
    /// As for [`batch`](Self::batch).
    pub fn distance_counts(&mut self, batch: &Batch<'_>) -> Result<DistanceCounts> {
        let (mut distances, mut added) = (DistanceCounts::default(), Ok(()));
        self.batch(batch, |search| {
            added = distances.add(search);
            match added {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        })?;
        added.map(|()| distances)
    }
}
