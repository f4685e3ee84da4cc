//! An independent search for each of many sources.

use super::levels;
use super::options::{Options, option_methods};
use super::planner::{Ends, Found, Planner};
use crate::engine::backend::{BatchRequest, BatchSink, Kept, Label};
use crate::engine::scouts::Errand;
use crate::support::host_memory;
use crate::{CancelToken, Result, Searcher, UNREACHED};
use getset::CopyGetters;
use std::ops::ControlFlow;

/// One search for each source, for [`Searcher::batch`](crate::Searcher::batch).
///
/// ```
/// use bfs_host::{Batch, Direction, Engine, Graph, Searcher};
/// use std::ops::ControlFlow;
///
/// let chain = Graph::from_edges(3, [(0, 1), (1, 2)], Direction::Undirected)?;
/// let mut searcher = Searcher::new(&Engine::auto(0).upload(&chain)?)?;
/// let mut harmonic = Vec::new();
/// searcher.batch(&Batch::new(&[0, 1, 2]), |summary| {
///     harmonic.push(summary.harmonic());
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(harmonic, [1.5, 2.0, 1.5]);
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Batch<'a> {
    pub(crate) sources: &'a [u32],
    pub(crate) depths: bool,
    pub(crate) levels: bool,
    pub(crate) options: Options<'a>,
}

impl<'a> Batch<'a> {
    /// A search from each of `sources`. A repeated source is searched and reported again.
    pub fn new(sources: &'a [u32]) -> Self {
        Self {
            sources,
            depths: false,
            levels: false,
            options: Options::NONE,
        }
    }

    /// Also gives the depth of every vertex in each search, through [`Summary::depths`].
    pub fn depths(mut self) -> Self {
        self.depths = true;
        self
    }

    /// Also lists the vertices that each search reached, through [`Summary::levels`]. The cost
    /// follows what is reached, so with [`max_depth`](Self::max_depth) this gives the
    /// neighbourhoods of many vertices.
    pub fn levels(mut self) -> Self {
        self.levels = true;
        self
    }

    option_methods!('a);
}

/// The result of one search of a [`Batch`]. Every engine gives the same values, to the bit.
///
/// The centralities use distances from the source. NetworkX uses distances to it, so on a directed
/// graph its values are those of a batch with [`reverse`](Batch::reverse).
///
/// ```
/// use bfs_host::{Batch, Engine, Graph, Searcher};
/// use std::ops::ControlFlow;
///
/// let chain = Graph::generate("chain:4".parse()?, 1)?;
/// let mut searcher = Searcher::new(&Engine::auto(0).upload(&chain)?)?;
/// searcher.batch(&Batch::new(&[1]).depths(), |summary| {
///     assert_eq!((summary.reached(), summary.max_depth(), summary.depth_sum()), (4, 2, 4));
///     assert_eq!(summary.depths(), Some(&[1, 0, 1, 2][..]));
///     ControlFlow::Continue(())
/// })?;
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Copy, Debug, CopyGetters)]
#[getset(get_copy = "pub")]
pub struct Summary<'a> {
    /// Where the search started.
    source: u32,
    /// The number of vertices at each depth, from 0. None of them is 0.
    level_sizes: &'a [u32],
    /// The depth of every vertex, or [`UNREACHED`], if the batch asked for them.
    depths: Option<&'a [u32]>,
    /// The vertices that are neither blocked nor avoided.
    #[getset(skip)]
    usable_count: u32,
    /// Level after level.
    #[getset(skip)]
    vertices: Option<&'a [u32]>,
}

impl<'a> Summary<'a> {
    /// The number of vertices reached, the source included.
    pub fn reached(&self) -> u32 {
        levels::reached(self.level_sizes)
    }

    /// The depth of the last level: the source's eccentricity among the vertices that it reaches.
    pub fn max_depth(&self) -> u32 {
        levels::max_depth(self.level_sizes)
    }

    /// The sum of the depths of the reached vertices.
    pub fn depth_sum(&self) -> u64 {
        levels::depth_sum(self.level_sizes)
    }

    /// Closeness centrality, scaled by the share of the graph that was reached (Wasserman and
    /// Faust): `(r / depth_sum) * (r / (n - 1))` for `r` other vertices reached, out of `n` that
    /// are neither blocked nor avoided. It is 0 if none is reached.
    pub fn closeness(&self) -> f64 {
        let others = f64::from(self.reached()) - 1.0;
        match self.depth_sum() {
            0 => 0.0,
            sum => (others / sum as f64) * (others / f64::from(self.usable_count - 1)),
        }
    }

    /// Harmonic centrality: the sum of `1 / depth` over the other reached vertices, not normalised.
    pub fn harmonic(&self) -> f64 {
        let levels = self.level_sizes.iter().enumerate().skip(1);
        levels.fold(0.0, |sum, (depth, &size)| {
            sum + f64::from(size) / depth as f64
        })
    }

    /// The vertices at each depth, from 0, in ascending order, if the batch asked for them.
    pub fn levels(&self) -> Option<impl Iterator<Item = &'a [u32]> + use<'a>> {
        Some(levels::split(self.vertices?, self.level_sizes))
    }
}

impl Searcher {
    /// Runs one search for each source of `batch`, many at a time, in bounded memory however
    /// many they are. `each` gets the results in the order asked, until it breaks.
    ///
    /// # Errors
    ///
    /// As for [`search`](Self::search). All sources are checked before the first search. A batch
    /// with no source is not an error.
    pub fn batch(
        &mut self,
        batch: &Batch<'_>,
        mut each: impl FnMut(&Summary<'_>) -> ControlFlow<()>,
    ) -> Result<()> {
        let scope = self.prepare([batch.sources, &[]], &batch.options)?;
        if batch.sources.is_empty() {
            return Ok(());
        }
        let usable_count = self.usable_count(batch.options.avoided.vertices)?;
        let depths = batch.depths.then_some(Kept::Depths);
        let kept = batch.levels.then_some(Kept::Levels).or(depths);
        // With both wanted, the depths are written from the levels.
        let all_unreached = || host_memory::filled(self.graph.vertex_count() as usize, UNREACHED);
        let wants_both = batch.levels && batch.depths;
        let mut from_levels = wants_both.then(all_unreached).transpose()?;

        // Engines finish many searches at once; a cancelled batch reports no more of them.
        let (mut sources, mut cancelled) = (batch.sources.iter(), Ok(()));
        let request = BatchRequest {
            sources: batch.sources,
            kept,
            scope,
        };
        self.run_batch(&request, &mut |level_sizes, kept| {
            cancelled = CancelToken::check(scope.cancel);
            let Some(&source) = sources.next().filter(|_| cancelled.is_ok()) else {
                return ControlFlow::Break(());
            };
            let summary = Summary {
                source,
                usable_count,
                level_sizes,
                depths: kept.filter(|_| !batch.levels),
                vertices: kept.filter(|_| batch.levels),
            };
            let Some((depths, reached)) = from_levels.as_mut().zip(kept) else {
                return each(&summary);
            };
            for (level, depth) in levels::split(reached, level_sizes).zip(0..) {
                level.iter().for_each(|&at| depths[at as usize] = depth);
            }
            let flow = each(&Summary {
                depths: Some(depths),
                ..summary
            });
            reached
                .iter()
                .for_each(|&at| depths[at as usize] = UNREACHED);
            flow
        })?;
        cancelled
    }

    /// What the engine's batch leaves goes to scouts if it lists its levels, or to ordinary searches.
    fn run_batch(&mut self, request: &BatchRequest<'_>, each: BatchSink<'_>) -> Result<()> {
        let (left, scope) = (self.workspace.batch(request, each)?, request.scope);
        if request.kept == Some(Kept::Levels) {
            let each = &mut |found: Found<'_>| {
                let (vertices, level_sizes) = found.output.split_at(found.reached as usize);
                each(level_sizes, Some(vertices))
            };
            let planner = Planner::new(Ends::Neighborhoods(left), Errand::Levels, scope, each);
            return planner.run(&mut *self.workspace).map(drop);
        }
        let room = || host_memory::paged_in(self.graph.vertex_count() as usize);
        let has_depths = request.kept.is_some() && !left.is_empty();
        let mut depths = has_depths.then(room).transpose()?;
        let request = |number| scope.search_from(&left[number]);
        (self.workspace).search_each(left.len(), &request, &mut |_, outcome, results| {
            if let Some(depths) = &mut depths {
                results.download(Label::Depth, depths)?;
            }
            Ok(each(&outcome.level_sizes, depths.as_deref()))
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::{Batch, Direction, Engine, Graph, Searcher};
    use std::ops::ControlFlow;

    /// The expected values are NetworkX 3.6.1's `closeness_centrality` and `harmonic_centrality`.
    #[test]
    fn centralities_follow_networkx() {
        let edges = [(0, 1), (1, 2), (2, 3), (0, 4), (4, 2), (5, 0)];
        let cases = [
            (
                Direction::Directed,
                [0.166667, 0.222222, 0.380952, 0.347222, 0.222222, 0.0, 0.0],
                [1.0, 1.5, 2.833333, 2.583333, 1.5, 0.0, 0.0],
            ),
            (
                Direction::Undirected,
                [
                    0.520833, 0.520833, 0.520833, 0.347222, 0.520833, 0.347222, 0.0,
                ],
                [3.833333, 3.5, 3.833333, 2.583333, 3.5, 2.583333, 0.0],
            ),
        ];
        for (direction, closeness, harmonic) in cases {
            let graph = Graph::from_edges(7, edges, direction).unwrap();
            let mut searcher = Searcher::new(&Engine::cpu().upload(&graph).unwrap()).unwrap();
            let (batch, mut found) = (Batch::new(&[0, 1, 2, 3, 4, 5, 6]).reverse(), Vec::new());
            let rounded = |value: f64| (value * 1e6).round() / 1e6;
            let outcome = searcher.batch(&batch, |summary| {
                found.push((rounded(summary.closeness()), rounded(summary.harmonic())));
                ControlFlow::Continue(())
            });
            outcome.unwrap();
            assert_eq!(
                found,
                closeness.into_iter().zip(harmonic).collect::<Vec<_>>()
            );
        }
    }
}
