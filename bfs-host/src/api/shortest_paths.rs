//! Every shortest path of one pair.

use crate::{Error, Pair, Result, Searcher};
use num_bigint::BigUint;
use rayon::prelude::*;
use std::sync::Arc;

/// All the shortest paths of a [`Pair`]. However many there are, it holds only the edges that
/// lie on one. Paths that pass the same vertices count as one.
///
/// ```
/// use bfs_host::{Engine, Graph, Pair, Searcher};
///
/// let grid = Graph::generate("grid:40x40".parse()?, 1)?;
/// let mut searcher = Searcher::new(&Engine::auto(0).upload(&grid)?)?;
/// let near = searcher.shortest_paths(&Pair::new(0, 41))?;
/// assert!(near.iter().eq([[0, 1, 41], [0, 40, 41]]));
/// let across = searcher.shortest_paths(&Pair::new(0, 1599))?;
/// assert_eq!(across.count(), "27217014869199032015600");
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ShortestPaths {
    source: u32,
    depth: Option<u32>,
    /// Ascending and distinct. Every way along them from the source ends at the target.
    arcs: Arc<Vec<[u32; 2]>>,
}

impl ShortestPaths {
    /// The number of edges on each, or `None` if there is no path.
    pub fn depth(&self) -> Option<u32> {
        self.depth
    }

    /// How many there are, in decimal: the number may be too large for any integer type.
    pub fn count(&self) -> String {
        // The vertices at one depth, and the paths from the source to each.
        let (mut layer, mut counts) =
            (vec![self.source], vec![BigUint::from(self.depth.is_some())]);
        for _ in 0..self.depth.unwrap_or(0) {
            let onward = Vec::from_iter(layer.drain(..).map(|tail| arcs_from(&self.arcs, tail)));
            layer.extend(onward.iter().flat_map(|arcs| arcs.iter().map(|arc| arc[1])));
            layer.sort_unstable();
            layer.dedup();
            let mut sums = vec![BigUint::ZERO; layer.len()];
            for (arcs, count) in onward.into_iter().zip(counts) {
                let place_of = |arc: &[u32; 2]| layer.partition_point(|&at| at < arc[1]);
                let mut places = arcs.iter().map(place_of);
                let first = places.next().unwrap_or_default();
                places.for_each(|place| sums[place] += &count);
                sums[first] = std::mem::take(&mut sums[first]) + count;
            }
            counts = sums;
        }
        counts[0].to_string()
    }

    /// The paths, each with its source first, in ascending order of their vertices' numbers. Each
    /// is made when it is asked for.
    pub fn iter(&self) -> impl Iterator<Item = Vec<u32>> + Send + Sync + use<> {
        let arcs = Arc::clone(&self.arcs);
        let mut path = Vec::from_iter(self.depth.map(|_| self.source));
        std::iter::from_fn(move || {
            while let Some(&[_, next]) = arcs_from(&arcs, *path.last()?).first() {
                path.push(next);
            }
            let whole = path.clone();
            while let (Some(taken), Some(&fork)) = (path.pop(), path.last()) {
                let after = arcs.get(arcs.partition_point(|&arc| arc <= [fork, taken]));
                if let Some(&[_, next]) = after.filter(|arc| arc[0] == fork) {
                    path.push(next);
                    break;
                }
            }
            Some(whole)
        })
    }
}

fn arcs_from(arcs: &[[u32; 2]], tail: u32) -> &[[u32; 2]] {
    let rest = &arcs[arcs.partition_point(|arc| arc[0] < tail)..];
    let mut bound = 2;
    while rest.get(bound).is_some_and(|arc| arc[0] == tail) {
        bound *= 2;
    }
    &rest[..rest[..bound.min(rest.len())].partition_point(|arc| arc[0] == tail)]
}

impl Searcher {
    /// Finds every shortest path for one pair.
    ///
    /// # Errors
    ///
    /// As for [`search`](Self::search), and if the graph's in-edges were dropped.
    pub fn shortest_paths(&mut self, pair: &Pair<'_>) -> Result<ShortestPaths> {
        let mut scope = self.prepare([&pair.ends, &[]], &pair.options)?;
        if !scope.has_in_edges {
            return Err(Error::InEdgesDropped);
        }
        let [source, target] = pair.ends;
        let reverse = std::mem::take(&mut scope.reverse);
        let ends = if reverse { [target, source] } else { pair.ends };
        let mut arcs = self.workspace.path_arcs(scope, ends)?;
        if reverse {
            arcs.iter_mut().for_each(|arc| arc.reverse());
        }
        arcs.par_sort_unstable_by_key(|&[from, to]| u64::from(from) << 32 | u64::from(to));
        arcs.dedup();
        let onward = |&at: &u32| arcs_from(&arcs, at).first().map(|arc| arc[1]);
        let first_path = std::iter::successors(Some(source), onward);
        let (depth, end) = (0..).zip(first_path).last().unwrap_or_default();
        Ok(ShortestPaths {
            source,
            depth: (end == target).then_some(depth),
            arcs: Arc::new(arcs),
        })
    }
}
