//! The CPU engine: a direction-optimising search on the threads of the current rayon pool.

mod batch;
mod frontier;
mod state;
mod step;
mod team;
#[cfg(test)]
mod tests;
mod threads;
mod traversal;

use super::backend::{
    BatchRequest, BatchSink, Label, Outcome, Reached, Request, Resident, Workspace,
};
use crate::graph::{Adjacency, with_adjacency};
use crate::support::bitmap::Bitmap;
use crate::support::host_memory;
use crate::{Direction, Error, Graph, Result};
use rayon::prelude::*;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use team::Team;
use traversal::Traversal;

/// Fewer labels than this are copied on the calling thread.
const MIN_SHARED_COPY: usize = 1 << 15;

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
    Ok(Arc::new(CpuGraph { forward, backward }))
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
}

impl CpuGraph {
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
            traversal: Traversal::new(self.forward.lists.vertex_count(), 1)?,
            graph: self,
        }))
    }
}

struct CpuWorkspace {
    graph: Arc<CpuGraph>,
    traversal: Traversal,
}

impl CpuWorkspace {
    /// Runs `work` with a team the size of the pool that this thread is in.
    fn with_team<T>(&mut self, work: impl FnOnce(&CpuGraph, &mut Traversal) -> T) -> T {
        if self.traversal.team.size() != rayon::current_num_threads() {
            self.traversal.team = Team::new(rayon::current_num_threads());
        }
        let result = work(&self.graph, &mut self.traversal);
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
        self.with_team(|graph, traversal| traversal.search(graph, request))
    }

    fn download(&self, label: Label, into: &mut [u32]) -> Result<()> {
        let state = &self.traversal.state;
        let labels = into
            .par_iter_mut()
            .enumerate()
            .with_min_len(MIN_SHARED_COPY);
        labels.for_each(|(vertex, into)| *into = state.label(label, vertex as u32));
        Ok(())
    }

    fn list_reached(&self, level_sizes: &[u32], into: Reached<'_>) -> Result<()> {
        let state = &self.traversal.state;
        let queue = state.queued(0..state.reached_count());
        let pairs = into.vertices.par_iter_mut().zip(queue);
        let pairs = pairs.with_min_len(MIN_SHARED_COPY);
        pairs.for_each(|(to, vertex)| *to = vertex.load(Relaxed));
        sort_each_level(into.vertices, level_sizes);
        for (label, column) in into.labels {
            let pairs = column.par_iter_mut().zip(&*into.vertices);
            let pairs = pairs.with_min_len(MIN_SHARED_COPY);
            pairs.for_each(|(to, &vertex)| *to = state.label(*label, vertex));
        }
        Ok(())
    }

    fn depth(&self, vertex: u32) -> Result<u32> {
        Ok(self.traversal.state.label(Label::Depth, vertex))
    }

    fn path(&self, mut to: u32, depth: u32) -> Result<Vec<u32>> {
        let mut path = host_memory::zeroed(depth as usize + 1)?;
        for step in path.iter_mut().rev() {
            *step = to;
            to = self.traversal.state.label(Label::Parent, to);
        }
        Ok(path)
    }

    fn device_address(&self, _label: Label) -> Option<u64> {
        None
    }

    fn batch(&mut self, request: &BatchRequest<'_>, each: BatchSink<'_>) -> Result<()> {
        self.with_team(|graph, traversal| batch::run(graph, traversal, request, each))
    }
}

/// `vertices` holds the levels one after another.
fn sort_each_level(vertices: &mut [u32], level_sizes: &[u32]) {
    let is_shared = vertices.len() >= MIN_SHARED_COPY;
    if level_sizes.len() <= 1 {
        return match is_shared {
            true => vertices.par_sort_unstable(),
            false => vertices.sort_unstable(),
        };
    }
    let (near_sizes, far_sizes) = level_sizes.split_at(level_sizes.len() / 2);
    let (near, far) = vertices.split_at_mut(near_sizes.iter().sum::<u32>() as usize);
    let mut sort_near = || sort_each_level(near, near_sizes);
    let mut sort_far = || sort_each_level(far, far_sizes);
    if is_shared {
        rayon::join(sort_near, sort_far);
    } else {
        sort_near();
        sort_far();
    }
}
