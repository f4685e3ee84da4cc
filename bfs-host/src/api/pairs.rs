//! Many pairs of vertices: a list, or every source with every target.

use super::options::{Options, option_methods};
use crate::engine::backend::Workspace;
use crate::engine::pairs::{PairRequest, PairSink};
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
    paths: bool,
    options: Options<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Ends<'a> {
    List(&'a [[u32; 2]]),
    Matrix(&'a [u32], &'a [u32]),
}

impl Ends<'_> {
    /// The most whole searches that they take.
    pub fn searches(self) -> usize {
        match self {
            Self::List(list) => list.len(),
            Self::Matrix(sources, targets) => sources.len().min(targets.len()),
        }
    }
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
            options: Options::NONE,
        }
    }

    /// Also gives a shortest path for each, through [`Distance::path`].
    pub fn paths(mut self) -> Self {
        self.paths = true;
        self
    }

    option_methods!('a);

    /// Lends the same question for only those `places` among its [`Ends::searches`].
    pub(super) fn with_sample<T>(
        &self,
        places: impl Iterator<Item = usize>,
        ask: impl FnOnce(Pairs<'_>) -> T,
    ) -> T {
        let ask = |ends: Ends<'_>| {
            ask(Pairs {
                ends,
                ..self.clone()
            })
        };
        match self.ends {
            Ends::List(list) => ask(Ends::List(&Vec::from_iter(places.map(|at| list[at])))),
            Ends::Matrix(sources, targets) if sources.len() <= targets.len() => ask(Ends::Matrix(
                &Vec::from_iter(places.map(|at| sources[at])),
                targets,
            )),
            Ends::Matrix(sources, targets) => ask(Ends::Matrix(
                sources,
                &Vec::from_iter(places.map(|at| targets[at])),
            )),
        }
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
                let reverse = self.graph.follows_in_edges(!request.reverse)?;
                let request = PairRequest { reverse, ..request };
                from_targets(&mut *self.workspace, &request, sources, targets, sink)?;
            }
            Ends::Matrix(sources, targets) => {
                self.workspace.matrix(&request, sources, targets, sink)?
            }
        }
        cancelled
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
