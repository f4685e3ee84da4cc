//! The CPU engine: a direction-optimising search on the threads of the current rayon pool.

mod batch;
mod closures;
mod components;
mod frontier;
mod listing;
mod pairs;
mod state;
mod step;
mod team;
#[cfg(test)]
mod tests;
mod threads;
mod traversal;

use super::avoided::Avoided;
use super::backend::{
    BatchRequest, BatchSink, Label, Labelling, Outcome, Reached, Request, Resident, Workspace,
};
use super::pairs::{Found, PairRequest, PairSink, PathLayers};
use crate::graph::{Adjacency, with_adjacency};
use crate::support::bitmap::Bitmap;
use crate::{Direction, Error, Graph, Grid, Result};
use batch::Kept;
use closures::{Closures, Gate};
use pairs::PairFinder;
use std::fmt;
use std::sync::Arc;
use team::Team;
use traversal::Traversal;

pub(crate) fn prepare(graph: &Graph<'_>) -> Result<Arc<dyn Resident>> {
    // Indexing a graph that can never be searched would only delay the error.
    state::State::ensure_room(graph.vertex_count())?;
    let forward = CpuLists::new(graph.detach()?)?;
    let backward = match graph.direction() {
        Direction::Undirected => Some(Arc::clone(&forward)),
        Direction::Directed => match forward.lists.transposed().and_then(CpuLists::new) {
            Err(Error::OutOfHostMemory { .. }) => None,
            backward => Some(backward?),
        },
    };
    Ok(Arc::new(CpuGraph {
        forward,
        backward,
        closures: Closures::default(),
    }))
}

/// A graph's out-edges, or its in-edges.
struct CpuLists {
    lists: Graph<'static>,
    /// The vertices whose list is not empty. A bottom-up step passes over the others.
    has_list: Bitmap,
}

impl CpuLists {
    fn new(lists: Graph<'static>) -> Result<Arc<Self>> {
        let has_list = with_adjacency!(lists, |graph| {
            Bitmap::from_fn(graph.vertex_count(), |vertex| graph.degree(vertex) > 0)?
        });
        Ok(Arc::new(Self { lists, has_list }))
    }
}

struct CpuGraph {
    forward: Arc<CpuLists>,
    /// `None` if the in-edges did not fit in memory.
    backward: Option<Arc<CpuLists>>,
    /// Each workspace has a `CpuGraph` of its own for the sake of these, and shares the lists.
    closures: Closures,
}

impl CpuGraph {
    fn vertex_count(&self) -> u32 {
        self.forward.lists.vertex_count()
    }

    /// What a search in one direction may not pass.
    fn gate(&self, reverse: bool) -> Gate<'_> {
        self.closures.gate(reverse)
    }

    /// The lists that a search follows, and those that lead back.
    fn sides(&self, reverse: bool) -> Result<(&CpuLists, Option<&CpuLists>)> {
        match (reverse, self.backward.as_deref()) {
            (false, backward) => Ok((&self.forward, backward)),
            (true, Some(backward)) => Ok((backward, Some(&self.forward))),
            (true, None) => Err(Error::InEdgesDropped),
        }
    }
}

impl fmt::Debug for CpuGraph {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.forward.lists.fmt(formatter)
    }
}

impl Resident for CpuGraph {
    fn has_in_edges(&self) -> bool {
        self.backward.is_some()
    }

    fn arc_count(&self) -> u64 {
        self.forward.lists.arc_count()
    }

    fn workspace(self: Arc<Self>, stream: Option<usize>) -> Result<Box<dyn Workspace>> {
        if stream.is_some() {
            return Err(Error::NeedsGpu { what: "a stream" });
        }
        Ok(Box::new(CpuWorkspace {
            traversal: Traversal::new(self.vertex_count(), 1)?,
            pair_finder: PairFinder::default(),
            graph: Self {
                forward: self.forward.clone(),
                backward: self.backward.clone(),
                closures: Closures::default(),
            },
        }))
    }
}

struct CpuWorkspace {
    graph: CpuGraph,
    traversal: Traversal,
    pair_finder: PairFinder,
}

impl CpuWorkspace {
    /// Runs `work` with a team the size of the pool that this thread is in.
    fn with_team<T>(
        &mut self,
        work: impl FnOnce(&CpuGraph, &mut Traversal, &mut PairFinder) -> T,
    ) -> T {
        if self.traversal.team.size() != rayon::current_num_threads() {
            self.traversal.team = Team::new(rayon::current_num_threads());
        }
        let result = work(&self.graph, &mut self.traversal, &mut self.pair_finder);
        self.traversal.team.dismiss();
        result
    }
}

impl fmt::Debug for CpuWorkspace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("CpuWorkspace")
            .finish_non_exhaustive()
    }
}

impl Workspace for CpuWorkspace {
    fn search(&mut self, request: &Request<'_>) -> Result<Outcome> {
        if request.buffers.is_some() {
            return Err(Error::NeedsGpu {
                what: "device memory",
            });
        }
        self.with_team(|graph, traversal, _| traversal.search(graph, request))
    }

    fn download(&self, label: Label, into: &mut [u32]) -> Result<()> {
        listing::download(&self.traversal.state, label, into);
        Ok(())
    }

    fn list_reached(&self, level_sizes: &[u32], into: Reached<'_>) -> Result<()> {
        listing::list_reached(&self.traversal.state, level_sizes, into);
        Ok(())
    }

    fn depth(&self, vertex: u32) -> Result<u32> {
        Ok(self.traversal.state.label(Label::Depth, vertex))
    }

    fn path(&self, to: u32, depth: u32) -> Result<Vec<u32>> {
        self.traversal.state.path(to, depth)
    }

    fn device_address(&self, _label: Label) -> Option<u64> {
        None
    }

    fn batch(&mut self, request: &BatchRequest<'_>, each: BatchSink<'_>) -> Result<()> {
        let kept = request.depths.then_some(Kept::Depths);
        self.with_team(|graph, traversal, _| batch::run(graph, traversal, request, kept, each))
    }

    fn batch_levels(&mut self, request: &BatchRequest<'_>, each: BatchSink<'_>) -> Result<()> {
        let kept = Some(Kept::Levels);
        self.with_team(|graph, traversal, _| batch::run(graph, traversal, request, kept, each))
    }

    fn straighten(&self, grid: &Grid, _: &[u32], path: &mut [u32]) -> Result<()> {
        self.traversal.straighten(&self.graph, grid, path)
    }

    fn avoid(&mut self, avoided: Avoided<'_>) -> Result<()> {
        self.graph.closures.set(&self.graph.forward.lists, avoided)
    }

    fn pair(&mut self, request: &PairRequest<'_>, ends: [u32; 2]) -> Result<Found> {
        self.with_team(|graph, traversal, finder| finder.one(graph, traversal, request, ends))
    }

    fn pairs(
        &mut self,
        request: &PairRequest<'_>,
        pairs: &[[u32; 2]],
        each: PairSink<'_>,
    ) -> Result<()> {
        self.with_team(|graph, traversal, finder| {
            finder.list(graph, traversal, request, pairs, each)
        })
    }

    fn matrix(
        &mut self,
        request: &PairRequest<'_>,
        sources: &[u32],
        targets: &[u32],
        each: PairSink<'_>,
    ) -> Result<()> {
        self.with_team(|graph, traversal, finder| {
            finder.matrix(graph, traversal, request, [sources, targets], each)
        })
    }

    fn shortest_paths(&mut self, request: &PairRequest<'_>, ends: [u32; 2]) -> Result<PathLayers> {
        self.with_team(|graph, traversal, finder| finder.layers(graph, traversal, request, ends))
    }

    fn components(&mut self) -> Result<Labelling> {
        components::find(&self.graph)
    }
}
