//! Between the public types and an engine. The public types check every argument first.

use super::betweenness::{Progress, Sums, SweepRequest};
use super::scouts::{Mission, Squad};
use crate::{CancelToken, DeviceBuffers, Graph, MemoryPlan, Result, Strategy};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

/// A graph that is ready to be searched.
pub(crate) trait Resident: Send + Sync {
    /// True for every undirected graph.
    fn has_in_edges(&self) -> bool;
    fn arc_count(&self) -> u64;
    fn memory(&self) -> Option<MemoryPlan> {
        None
    }
    /// Its lists in host memory. They may be in another order than they came in. It is not a grid.
    fn download(&self) -> Result<Graph<'static>>;
    /// `stream` is a caller's `CUstream`.
    fn workspace(self: Arc<Self>, stream: Option<usize>) -> Result<Box<dyn Workspace>>;
}

/// The state of one search at a time, and the few things that an engine can do with it. Which of
/// them answer a question is decided in `api/`.
pub(crate) trait Workspace: Send {
    /// Sets what all later searches stay out of. The `arcs` ascend, in the graph's own direction.
    fn avoid(&mut self, vertices: &[u32], arcs: &[[u32; 2]]) -> Result<()>;

    fn search(&mut self, request: &Request<'_>) -> Result<Outcome>;

    /// Those of `search`, which has just succeeded.
    fn results(&self) -> Box<dyn Results + '_>;

    /// Lends `each` the results of `len` searches in order, until it breaks. An engine may run
    /// them side by side.
    fn search_each(
        &mut self,
        len: usize,
        request: Requests<'_>,
        each: SearchSink<'_>,
    ) -> Result<()> {
        for number in 0..len {
            let outcome = self.search(&request(number))?;
            if each(number, &outcome, &*self.results())?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Reports the first sources to `each`, as far as a method for many at once suits them.
    /// Returns the others, or none if `each` broke off.
    fn batch<'a>(&mut self, request: &BatchRequest<'a>, each: BatchSink<'_>) -> Result<&'a [u32]>;

    /// `None` if the engine has no scouts for this mission, or no room for them.
    fn squad<'a>(&'a mut self, mission: Mission<'a>) -> Result<Option<Box<dyn Squad + 'a>>>;

    /// Searches one pair from both ends with the whole engine, if it can and has the room.
    fn meet(&mut self, _: Scope<'_>, _ends: [u32; 2], _paths: bool) -> Result<Option<Meeting>> {
        Ok(None)
    }

    /// The arcs on a pair's shortest paths, in any order and with repeats. The graph has its
    /// in-edges, and the scope is not reversed.
    fn path_arcs(&mut self, scope: Scope<'_>, ends: [u32; 2]) -> Result<Vec<[u32; 2]>>;

    /// Nothing is avoided.
    fn components(&mut self) -> Result<Labelling>;

    fn betweenness(&mut self, request: &SweepRequest<'_>, progress: Progress<'_>) -> Result<Sums>;
}

/// The labels of a finished search. Only those that it recorded are asked for.
pub(crate) trait Results {
    /// Writes one label for each vertex, `UNREACHED` included.
    fn download(&self, label: Label, into: &mut [u32]) -> Result<()>;
    /// Lists the reached vertices by depth and then by number, with the labels that are wanted
    /// `beside` them. `sizes` are those of the search's levels.
    fn list(&self, sizes: &[u32], into: &mut [u32], beside: &mut [LabelColumn]) -> Result<()>;
    /// Writes the depths of just these vertices.
    fn depths_of(&self, vertices: &[u32], into: &mut [u32]) -> Result<()>;
    /// The `depth + 1` vertices from a source to `to`.
    fn path(&self, to: u32, depth: u32) -> Result<Vec<u32>>;
    /// `None` on the host.
    fn device_address(&self, _: Label) -> Option<u64> {
        None
    }
    /// How long each of a device's steps takes to deliver a result. `room` has a word a vertex.
    #[cfg(feature = "internals")]
    fn time_steps(&self, _room: &mut [u32]) -> Result<Vec<(&'static str, Duration)>> {
        Ok(Vec::new())
    }
}

/// Gives each of many searches, by its number.
pub(crate) type Requests<'a> = &'a (dyn Fn(usize) -> Request<'a> + Sync);

/// Takes a search's number and its results.
pub(crate) type SearchSink<'a> =
    &'a mut dyn FnMut(usize, &Outcome, &dyn Results) -> Result<ControlFlow<()>>;

/// What two searches know of their pair.
#[derive(Clone, Debug)]
pub(crate) struct Meeting {
    /// Or `UNREACHED`.
    pub depth: u32,
    /// Empty if not found or not wanted.
    pub path: Vec<u32>,
    /// From either end.
    pub reached: u32,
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

/// Takes one search's level sizes, and what the batch keeps of it.
pub(crate) type BatchSink<'a> = &'a mut dyn FnMut(&[u32], Option<&[u32]>) -> ControlFlow<()>;

/// What a search can record for each vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Label {
    Depth,
    Parent,
    NearestSource,
}

/// A label, with a word for every reached vertex.
pub(crate) type LabelColumn = (Label, Vec<u32>);

/// A checked query.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request<'a> {
    /// Ascending, distinct, and not empty.
    pub sources: &'a [u32],
    /// Ascending and distinct.
    pub targets: &'a [u32],
    /// In any order. If there are some, the search may stop once it has reached them all.
    pub awaited: &'a [u32],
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
    pub kept: Option<Kept>,
    pub scope: Scope<'a>,
}

/// What a batch reports of each search besides its level sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kept {
    Depths,
    /// The reached vertices, as `Results::list` gives them.
    Levels,
}

/// The checked options that all the searches of one question share.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope<'a> {
    /// `u32::MAX` for no limit.
    pub max_depth: u32,
    /// Only true on a directed graph that has its in-edges.
    pub reverse: bool,
    pub has_in_edges: bool,
    pub cancel: Option<&'a CancelToken>,
    /// The engine's cap on device memory, the graph and the searcher included.
    pub memory_limit: u64,
}

impl<'a> Scope<'a> {
    /// The search for depths alone.
    pub fn search_from(self, source: &'a u32) -> Request<'a> {
        Request {
            sources: std::slice::from_ref(source),
            targets: &[],
            awaited: &[],
            parents: false,
            nearest_sources: false,
            max_depth: self.max_depth,
            reverse: self.reverse,
            strategy: match self.has_in_edges {
                true => Strategy::Auto,
                false => Strategy::TopDown,
            },
            cancel: self.cancel,
            buffers: None,
        }
    }
}
