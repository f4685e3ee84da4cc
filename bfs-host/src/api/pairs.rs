//! Many pairs of vertices: a list, or every source with every target.

use super::pair::PairOptions;
use crate::engine::backend::Workspace;
use crate::engine::pairs::{PairRequest, PairSink};
use crate::support::host_memory;
use crate::{CancelToken, Direction, Result, Searcher, UNREACHED};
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
    ends: Ends<'a>,
    paths: bool,
    options: PairOptions<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Ends<'a> {
    List(&'a [[u32; 2]]),
    Matrix(&'a [u32], &'a [u32]),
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
            paths: false,
            options: PairOptions::NONE,
        }
    }

    /// Also gives a shortest path for each, through [`Distance::path`].
    pub fn paths(mut self) -> Self {
        self.paths = true;
        self
    }

    /// Ignores paths of more than `depth` edges.
    pub fn max_depth(mut self, depth: u32) -> Self {
        self.options.max_depth = depth;
        self
    }

    /// As [`Query::avoid`](crate::Query::avoid).
    pub fn avoid(mut self, vertices: &'a [u32]) -> Self {
        self.options.avoided.vertices = vertices;
        self
    }

    /// As [`Query::avoid_edges`](crate::Query::avoid_edges).
    pub fn avoid_edges(mut self, edges: &'a [[u32; 2]]) -> Self {
        self.options.avoided.edges = edges;
        self
    }

    /// Ends the work with [`Error::Cancelled`](crate::Error::Cancelled) once `token` is cancelled.
    pub fn cancel_with(mut self, token: &CancelToken) -> Self {
        self.options.cancel = Some(token.clone());
        self
    }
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
        };
        self.prepare(vertices, pairs.options.avoided)?;
        let request = pairs.options.request(&self.graph, pairs.paths)?;

        // Engines finish many pairs at once; cancelled work reports no more of them.
        let (mut reported, mut cancelled) = (0, Ok(()));
        let sink: PairSink<'_> = &mut |depth, path| {
            cancelled = CancelToken::check(request.cancel);
            if cancelled.is_err() {
                return ControlFlow::Break(());
            }
            let ends = match pairs.ends {
                Ends::List(list) => list[reported],
                Ends::Matrix(sources, targets) => [
                    sources[reported / targets.len()],
                    targets[reported % targets.len()],
                ],
            };
            reported += 1;
            each(&Distance { ends, depth, path })
        };
        match pairs.ends {
            Ends::List(list) => self.workspace.pairs(&request, list, sink)?,
            Ends::Matrix([], _) | Ends::Matrix(_, []) => {}
            Ends::Matrix(sources, targets) if is_quicker_backwards(&request, sources, targets) => {
                let reverse = self.graph.direction() == Direction::Directed;
                let request = PairRequest { reverse, ..request };
                from_targets(&mut *self.workspace, &request, sources, targets, sink)?;
            }
            Ends::Matrix(sources, targets) => {
                self.workspace.matrix(&request, sources, targets, sink)?
            }
        }
        cancelled
    }
}

/// Paths are too large to hold until their turn comes.
fn is_quicker_backwards(request: &PairRequest<'_>, sources: &[u32], targets: &[u32]) -> bool {
    let held_sources = sources.len().min(HELD_DEPTHS / targets.len());
    request.has_in_edges && !request.paths && targets.len() < held_sources
}

/// Searches from the targets, and turns the answers round.
fn from_targets(
    workspace: &mut dyn Workspace,
    request: &PairRequest<'_>,
    sources: &[u32],
    targets: &[u32],
    each: PairSink<'_>,
) -> Result<()> {
    for held in sources.chunks(HELD_DEPTHS / targets.len()) {
        let mut depths = host_memory::with_capacity(targets.len() * held.len())?;
        workspace.matrix(request, targets, held, &mut |depth, _| {
            depths.push(depth);
            ControlFlow::Continue(())
        })?;
        let row = |source| depths[source..].iter().step_by(held.len());
        if (0..held.len())
            .flat_map(row)
            .any(|&depth| each(depth, &[]).is_break())
        {
            break;
        }
    }
    Ok(())
}
