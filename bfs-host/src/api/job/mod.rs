//! The one rule for whether the CPU or a GPU finishes a job sooner.

mod costs;
#[cfg(test)]
mod tests;
mod trial;

use super::diameter::USUAL_SEARCHES;
use super::planner::Ends;
use crate::{Backend, Batch, Betweenness, DeviceGraph, Direction, Engine, Generator, Graph, Pairs};
use crate::{Error, Result};
use costs::Machine;

/// All that will be asked of a graph, for choosing the engine that finishes it sooner. A GPU
/// searches far faster, but its driver takes a third of a second to start.
///
/// The choice counts the threads of the current rayon pool, and whether this process has a GPU
/// open. It never starts the driver.
///
/// ```
/// use bfs_host::{Backend, Graph, Job};
///
/// let (graph, job) = (Graph::generate("chain:100".parse()?, 1)?, Job::Searches(1));
/// let uploaded = match job.try_cpu(&graph)? {
///     Some(on_cpu) => on_cpu,
///     None => job.gpu_engine(0).upload(&graph)?,
/// };
/// assert_eq!(uploaded.backend(), Backend::Cpu);
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Job<'a> {
    /// So many whole searches. A query, a pair and the components count as one each.
    Searches(u64),
    /// So many searches that may end early, as those of pairs or with a limit on depth do.
    ShortSearches(u64),
    /// A whole search from each vertex.
    EveryVertex,
    /// [`Searcher::diameter`](crate::Searcher::diameter).
    Diameter,
    /// [`Searcher::batch`](crate::Searcher::batch).
    Batch(&'a Batch<'a>),
    /// [`Searcher::pairs`](crate::Searcher::pairs).
    Pairs(&'a Pairs<'a>),
    /// [`Searcher::betweenness`](crate::Searcher::betweenness).
    Betweenness(&'a Betweenness<'a>),
}

/// What is known of a graph's size, for [`Job::faster_backend`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Size {
    /// The vertices, arcs and direction of one that is in memory.
    Graph(u32, u64, Direction),
    /// The bytes of a file of edges that is about to be read.
    EdgeFile(u64),
    /// The same for a file of ready adjacency lists, such as `.gbfs`.
    ListFile(u64),
    /// A graph that is about to be generated.
    Generated(Generator),
}

impl Job<'_> {
    /// The engine that is likely to be faster, by size alone.
    pub fn faster_backend(&self, size: Size) -> Backend {
        self.estimate(size, Machine::current()).faster_backend()
    }

    /// Whether the driver should start while a graph of this `size` is loaded. If not, the choice
    /// loses little by waiting for the graph and [`try_cpu`](Self::try_cpu).
    pub fn starts_driver_early(&self, size: Size) -> bool {
        self.starts_early(&self.estimate(size, Machine::current()))
    }

    /// Prepares `graph` on the CPU, if that finishes this job sooner than a GPU would. Where the
    /// size leaves that open, it first tries a part of a batch, pairs or betweenness, for up to
    /// 35 ms, or the first searches of a diameter. If those find it, the graph keeps it.
    ///
    /// # Errors
    ///
    /// As for the job itself.
    pub fn try_cpu(&self, graph: &Graph<'_>) -> Result<Option<DeviceGraph>> {
        let size = Size::Graph(graph.vertex_count(), graph.arc_count(), graph.direction());
        let estimate = self.estimate(size, Machine::current());
        let is_open = self.is_open(&estimate);
        if !is_open && estimate.faster_backend() == Backend::Gpu {
            return Ok(None);
        }
        let attempt = Engine::cpu().upload(graph).and_then(|mut on_cpu| {
            let is_faster = match self {
                _ if !is_open => true,
                Self::Diameter => {
                    on_cpu.diameter = trial::quick_diameter(&on_cpu)?;
                    on_cpu.diameter.is_some()
                }
                _ => self.ends_within(&on_cpu, &estimate)?,
            };
            Ok(is_faster.then_some(on_cpu))
        });
        match attempt {
            Err(Error::OutOfHostMemory { .. }) => Ok(None),
            attempt => attempt,
        }
    }

    /// [`Engine::auto`], except that for one search it leaves no list in host memory: the CPU
    /// searches a graph in less time than its lists take to lock there.
    pub fn gpu_engine(&self, device: u32) -> Engine {
        let mut engine = Engine::auto(device);
        engine.allowance.uses_host = !matches!(self, Self::Searches(..=1));
        engine
    }

    /// The most whole searches that it takes, on a graph of so many vertices.
    fn searches(&self, vertices: f64) -> f64 {
        match *self {
            Self::Searches(count) | Self::ShortSearches(count) => count as f64,
            Self::EveryVertex => vertices,
            Self::Diameter => USUAL_SEARCHES.into(),
            Self::Batch(batch) => batch.sources.len() as f64,
            Self::Pairs(&Pairs {
                ends: Ends::Matrix(sources, targets),
                ..
            }) => sources.len().min(targets.len()) as f64,
            Self::Pairs(pairs) => pairs.ends.len() as f64,
            Self::Betweenness(question) => question.most_sources(vertices),
        }
    }
}
