//! Between the public types and an engine. The public types check every argument first.

use super::allowance::Allowance;
use super::avoided::Avoided;
use super::pairs::{Found, PairRequest, PairSink, PathLayers};
use crate::{
    CancelToken, DeviceBuffers, DeviceCsr, Direction, Error, Graph, Grid, MemoryPlan, Result,
    Strategy,
};
use std::fmt::Debug;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

/// A GPU. Each upload fails unless the graph and one searcher fit in what is allowed, and in
/// the memory that is free.
pub(crate) trait Accelerator: std::any::Any + Debug + Send + Sync {
    fn warm_up(&self) -> Result<()>;

    fn wait_until_idle(&self) -> Result<()>;

    fn upload(&self, graph: &Graph<'_>, allowance: Allowance) -> Result<Arc<dyn Resident>>;

    /// `vertex_count` is within its limit. The ends of the edges have not been checked.
    fn upload_edges(
        &self,
        vertex_count: u32,
        edges: &[[u32; 2]],
        direction: Direction,
        allowance: Allowance,
    ) -> Result<Arc<dyn Resident>>;

    /// The counts and the alignment have been checked, and the contents have not.
    ///
    /// # Safety
    ///
    /// As for [`Engine::borrow_csr`](crate::Engine::borrow_csr).
    unsafe fn borrow_csr(&self, csr: DeviceCsr, memory_limit: u64) -> Result<Arc<dyn Resident>>;
}

/// A graph that is ready to be searched.
pub(crate) trait Resident: Debug + Send + Sync {
    /// True for every undirected graph.
    fn has_in_edges(&self) -> bool;
    fn arc_count(&self) -> u64;
    fn memory(&self) -> Option<MemoryPlan> {
        None
    }
    /// `stream` is a caller's `CUstream`.
    fn workspace(self: Arc<Self>, stream: Option<usize>) -> Result<Box<dyn Workspace>>;
    /// Device memory for a `u32` a vertex.
    fn allocate_labels(&self) -> Result<Box<dyn Allocation>> {
        Err(Error::NeedsGpu {
            what: "device memory",
        })
    }
}

/// Device memory, which is freed once no work uses it.
pub(crate) trait Allocation: Debug + Send + Sync {
    fn address(&self) -> u64;
    fn wait_until_unused(&self) -> Result<()>;
}

/// The state of one search at a time.
///
/// The methods that read a result are only called after a search that succeeded, and only for
/// labels that it asked for.
pub(crate) trait Workspace: Debug + Send {
    fn search(&mut self, request: &Request<'_>) -> Result<Outcome>;
    /// Writes one label for each vertex, `UNREACHED` included.
    fn download(&self, label: Label, into: &mut [u32]) -> Result<()>;
    /// Lists the reached vertices by depth and then by number. `level_sizes` are the search's.
    fn list_reached(&self, level_sizes: &[u32], into: Reached<'_>) -> Result<()>;
    /// How long each of a device's steps takes to deliver a result. `room` has a word a vertex.
    #[cfg(feature = "internals")]
    fn time_steps(&self, _room: &mut [u32]) -> Result<Vec<(&'static str, Duration)>> {
        Ok(Vec::new())
    }
    /// The depth of one vertex, or `UNREACHED`.
    fn depth(&self, vertex: u32) -> Result<u32>;
    /// The `depth + 1` vertices from a source to `to`.
    fn path(&self, to: u32, depth: u32) -> Result<Vec<u32>>;
    fn device_address(&self, label: Label) -> Option<u64>;
    /// Calls `each` once for each source, in order, until it breaks.
    fn batch(&mut self, request: &BatchRequest<'_>, each: BatchSink<'_>) -> Result<()>;

    /// As `batch`, but in place of the depths it gives what `list_reached` would.
    fn batch_levels(&mut self, request: &BatchRequest<'_>, each: BatchSink<'_>) -> Result<()>;
    /// Makes one of the last search's paths as straight as it can be, on a grid with diagonals.
    fn straighten(&self, grid: &Grid, level_sizes: &[u32], path: &mut [u32]) -> Result<()>;
    /// Sets what all later searches stay out of. The edges are in the graph's own direction.
    fn avoid(&mut self, avoided: Avoided<'_>) -> Result<()>;
    fn pair(&mut self, request: &PairRequest<'_>, ends: [u32; 2]) -> Result<Found>;
    /// Calls `each` once for each pair, in order, until it breaks.
    fn pairs(
        &mut self,
        request: &PairRequest<'_>,
        pairs: &[[u32; 2]],
        each: PairSink<'_>,
    ) -> Result<()>;
    /// As `pairs`, for every source with every target, source by source. Neither list is empty.
    fn matrix(
        &mut self,
        request: &PairRequest<'_>,
        sources: &[u32],
        targets: &[u32],
        each: PairSink<'_>,
    ) -> Result<()>;
    /// Only called on a graph that has its in-edges.
    fn shortest_paths(&mut self, request: &PairRequest<'_>, ends: [u32; 2]) -> Result<PathLayers>;
    fn components(&mut self) -> Result<Labelling>;
}

/// A graph's weak components, numbered from 0 in the order of their lowest vertices.
#[derive(Clone, Debug, Default)]
pub(crate) struct Labelling {
    /// `UNREACHED` for a grid's blocked cell.
    pub labels: Vec<u32>,
    pub count: u32,
    /// The greatest size.
    pub largest: u32,
}

/// Takes one search's level sizes, and its depths if they were asked for.
pub(crate) type BatchSink<'a> = &'a mut dyn FnMut(&[u32], Option<&[u32]>) -> ControlFlow<()>;

/// What a search can record for each vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Label {
    Depth,
    Parent,
    NearestSource,
}

/// Columns to fill, each with a word for every reached vertex.
pub(crate) struct Reached<'a> {
    pub vertices: &'a mut [u32],
    /// The labels that are wanted beside them.
    pub labels: &'a mut [(Label, Vec<u32>)],
}

/// A checked query.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request<'a> {
    /// Ascending, distinct, and not empty.
    pub sources: &'a [u32],
    /// Ascending and distinct.
    pub targets: &'a [u32],
    /// True if a path may be asked for, or there is a buffer for the parents.
    pub parents: bool,
    pub nearest_sources: bool,
    /// `u32::MAX` for no limit.
    pub max_depth: u32,
    /// Only true on a directed graph that has its in-edges.
    pub reverse: bool,
    /// Always `TopDown` on a graph without its in-edges.
    pub strategy: Strategy,
    pub cancel: Option<&'a CancelToken>,
    /// Aligned and not null. If `parents` is true and this has no buffer for them, the workspace's
    /// own is used.
    pub buffers: Option<DeviceBuffers>,
}

#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    /// From depth 0, with no empty level.
    pub level_sizes: Vec<u32>,
    /// The lowest-numbered target in the last level.
    pub target: Option<u32>,
    pub elapsed: Duration,
}

/// A checked batch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BatchRequest<'a> {
    /// In the order asked, with repeats, and not empty.
    pub sources: &'a [u32],
    pub depths: bool,
    /// `u32::MAX` for no limit.
    pub max_depth: u32,
    /// Only true on a directed graph that has its in-edges.
    pub reverse: bool,
    pub cancel: Option<&'a CancelToken>,
    /// The engine's cap on device memory, the graph and the searcher included.
    #[cfg_attr(not(any(feature = "gpu", feature = "emulator")), allow(dead_code))]
    pub memory_limit: u64,
}

impl<'a> BatchRequest<'a> {
    /// The search from one of the sources, on a graph that may lack its in-edges.
    pub fn search_from(&self, source: &'a u32, has_in_edges: bool) -> Request<'a> {
        Request {
            sources: std::slice::from_ref(source),
            targets: &[],
            parents: false,
            nearest_sources: false,
            max_depth: self.max_depth,
            reverse: self.reverse,
            strategy: default_strategy(has_in_edges),
            cancel: self.cancel,
            buffers: None,
        }
    }
}

impl<'a> Request<'a> {
    /// An ordinary search from a pair's source, which stops at `target` if one is given.
    pub fn for_pair(pair: &PairRequest<'a>, source: &'a u32, target: Option<&'a u32>) -> Self {
        Self {
            sources: std::slice::from_ref(source),
            targets: target.map(std::slice::from_ref).unwrap_or_default(),
            parents: pair.paths,
            nearest_sources: false,
            max_depth: pair.max_depth,
            reverse: pair.reverse,
            strategy: default_strategy(pair.has_in_edges),
            cancel: pair.cancel,
            buffers: None,
        }
    }
}

fn default_strategy(has_in_edges: bool) -> Strategy {
    match has_in_edges {
        true => Strategy::Auto,
        false => Strategy::TopDown,
    }
}
