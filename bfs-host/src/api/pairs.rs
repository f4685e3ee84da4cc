//! Many pairs of vertices: a list, or every source with every target.

use super::options::{Options, option_methods};
use super::planner::{Ends, Found, Planner};
use crate::engine::backend::Scope;
use crate::engine::scouts::Errand;
use crate::support::host_memory;
use crate::{CancelToken, Result, Searcher, UNREACHED};
use std::ops::ControlFlow;

/// The depths that are held at a time, when a matrix is searched from its targets.
const HELD_DEPTHS: usize = 1 << 24;

/// Many pairs, for [`Searcher::pairs`].
///
/// ```
/// use bfs_host::{Direction, Engine, Graph, Pairs, Searcher};
/// use std::ops::ControlFlow;
///
/// let chain = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3)], Direction::Directed)?;
/// let mut searcher = Searcher::new(&Engine::auto(0).upload(&chain)?)?;
/// let mut depths = Vec::new();
/// searcher.pairs(&Pairs::matrix(&[0, 2], &[1, 3]), |pair| {
///     depths.push(pair.depth());
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(depths, [Some(1), Some(3), None, Some(1)]);
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Pairs<'a> {
    pub(super) ends: Ends<'a>,
    pub(super) errand: Errand,
    pub(super) options: Options<'a>,
}

impl<'a> Pairs<'a> {
    /// Each `[source, target]` of `pairs`. A repeated one is reported again.
    pub fn new(pairs: &'a [[u32; 2]]) -> Self {
        Self::of(Ends::List(pairs))
    }

    /// Each of `sources` with each of `targets`, source by source. This can be far quicker than
    /// the same pairs as a list, since one search may serve many.
    pub fn matrix(sources: &'a [u32], targets: &'a [u32]) -> Self {
        Self::of(Ends::Matrix(sources, targets))
    }

    fn of(ends: Ends<'a>) -> Self {
        Self {
            ends,
            errand: Errand::Depth,
            options: Options::NONE,
        }
    }

    /// Also gives a shortest path for each, through [`Distance::path`].
    pub fn paths(mut self) -> Self {
        self.errand = Errand::Path;
        self
    }

    option_methods!('a);
}

/// The answer for one of [`Pairs`].
#[derive(Clone, Copy, Debug)]
pub struct Distance<'a> {
    ends: [u32; 2],
    depth: u32,
    path: &'a [u32],
}

impl<'a> Distance<'a> {
    /// Where the path starts.
    pub fn source(&self) -> u32 {
        self.ends[0]
    }

    /// Where it ends.
    pub fn target(&self) -> u32 {
        self.ends[1]
    }

    /// The number of edges on a shortest path, or `None` if there is none.
    pub fn depth(&self) -> Option<u32> {
        (self.depth != UNREACHED).then_some(self.depth)
    }

    /// A shortest path, source first, if there is one and paths were asked for.
    pub fn path(&self) -> Option<&'a [u32]> {
        (!self.path.is_empty()).then_some(self.path)
    }
}

impl Searcher {
    /// Answers `pairs`, many at a time, in memory that does not grow with their number. `each` gets
    /// the answers in the order asked, until it breaks.
    ///
    /// # Errors
    ///
    /// As for [`search`](Self::search). All pairs are checked before the first search. Having none
    /// is not an error.
    pub fn pairs(
        &mut self,
        pairs: &Pairs<'_>,
        mut each: impl FnMut(&Distance<'_>) -> ControlFlow<()>,
    ) -> Result<()> {
        let vertices = match pairs.ends {
            Ends::List(list) => [list.as_flattened(), &[]],
            Ends::Matrix(sources, targets) => [sources, targets],
            Ends::Neighborhoods(sources) => [sources, &[]],
        };
        let scope = self.prepare(vertices, &pairs.options)?;
        // Paths are too large to hold until their turn comes.
        if let Ends::Matrix(sources, targets @ [_, ..]) = pairs.ends
            && targets.len() < sources.len().min(HELD_DEPTHS / targets.len())
            && scope.has_in_edges
            && pairs.errand == Errand::Depth
        {
            return self.matrix_from_targets(scope, sources, targets, each);
        }
        let each = &mut |found: Found<'_>| {
            let (ends, depth, path) = (found.ends, found.depth, found.output);
            each(&Distance { ends, depth, path })
        };
        let (workspace, diagonals) = self.workspace_and_diagonals();
        let planner = Planner::new(pairs.ends, pairs.errand, scope, each);
        planner.straightening(diagonals).run(workspace).map(drop)
    }

    /// Searches from the targets, which are fewer, and turns the answers round.
    fn matrix_from_targets(
        &mut self,
        mut scope: Scope<'_>,
        sources: &[u32],
        targets: &[u32],
        mut each: impl FnMut(&Distance<'_>) -> ControlFlow<()>,
    ) -> Result<()> {
        scope.reverse = self.graph.follows_in_edges(!scope.reverse)?;
        for held in sources.chunks(HELD_DEPTHS / targets.len()) {
            let mut depths = host_memory::with_capacity(targets.len() * held.len())?;
            let hold = &mut |found: Found<'_>| {
                depths.push(found.depth);
                ControlFlow::Continue(())
            };
            Planner::new(Ends::Matrix(targets, held), Errand::Depth, scope, hold)
                .run(&mut *self.workspace)?;
            for (column, &source) in held.iter().enumerate() {
                let own = depths[column..].iter().step_by(held.len());
                for (&target, &depth) in targets.iter().zip(own) {
                    CancelToken::check(scope.cancel)?;
                    let (ends, path) = ([source, target], &[]);
                    if each(&Distance { ends, depth, path }).is_break() {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    /// The places in `edges` of those that the graph lacks, such as a mistyped one among edges to
    /// avoid. Each is `[from, to]`. A self-loop is never absent, as graphs are built without them.
    ///
    /// # Errors
    ///
    /// If an end is not a vertex, memory runs out, or the driver fails.
    pub fn absent_edges(&mut self, edges: &[[u32; 2]]) -> Result<Vec<usize>> {
        let (mut absent, mut place) = (host_memory::with_capacity(edges.len())?, 0);
        self.pairs(&Pairs::new(edges).max_depth(1), |pair| {
            absent.extend(pair.depth().is_none().then_some(place));
            place += 1;
            ControlFlow::Continue(())
        })?;
        Ok(absent)
    }
}
