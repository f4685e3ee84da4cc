//! The CPU engine: a direction-optimising search on the threads of the current rayon pool.

mod avoiding;
mod batch;
mod betweenness;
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

use super::backend::{
    BatchRequest, BatchSink, Labelling, Meeting, Outcome, Request, Requests, Resident, Results,
    Scope, SearchSink, Workspace,
};
use super::betweenness::{Progress, Sums, SweepRequest};
use super::scouts::{Errand, Mission, Squad};
use crate::graph::{Adjacency, with_adjacency};
use crate::support::bitmap::Bitmap;
use crate::{Direction, Error, Graph, Result};
use avoiding::{AvoidMarks, Avoiding};
use pairs::CpuSquad;
use pairs::both_ends::BothEnds;
use pairs::scout::Scout;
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
        avoided: AvoidMarks::default(),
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
    avoided: AvoidMarks,
}

impl CpuGraph {
    fn vertex_count(&self) -> u32 {
        self.forward.lists.vertex_count()
    }

    /// What a search in one direction may not pass.
    fn avoiding(&self, reverse: bool) -> Avoiding<'_> {
        self.avoided.avoiding(reverse)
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

impl Resident for CpuGraph {
    fn has_in_edges(&self) -> bool {
        self.backward.is_some()
    }

    fn arc_count(&self) -> u64 {
        self.forward.lists.arc_count()
    }

    fn download(&self) -> Result<Graph<'static>> {
        Ok(self.forward.lists.clone())
    }

    fn workspace(self: Arc<Self>, stream: Option<usize>) -> Result<Box<dyn Workspace>> {
        if stream.is_some() {
            return Err(Error::NeedsGpu { what: "a stream" });
        }
        Ok(Box::new(CpuWorkspace {
            traversal: Traversal::new(self.vertex_count())?,
            scouts: Vec::new(),
            far: None,
            graph: Self {
                forward: self.forward.clone(),
                backward: self.backward.clone(),
                avoided: AvoidMarks::default(),
            },
        }))
    }
}

struct CpuWorkspace {
    graph: CpuGraph,
    traversal: Traversal,
    /// These two are made when a pair first needs them.
    scouts: Vec<Scout>,
    far: Option<Traversal>,
}

impl CpuWorkspace {
    /// Runs `work` with a team the size of the pool that this thread is in.
    fn with_team<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.traversal.team.size() != rayon::current_num_threads() {
            self.traversal.team = Team::new(rayon::current_num_threads());
        }
        let result = work(self);
        self.traversal.team.dismiss();
        result
    }

    /// The same, with a search for each end of a pair.
    fn with_both_ends<T>(
        &mut self,
        work: impl FnOnce(&CpuGraph, BothEnds<'_>) -> Result<T>,
    ) -> Result<T> {
        self.with_team(|own| {
            let far = match &mut own.far {
                Some(far) => far,
                none => none.insert(Traversal::new(own.graph.vertex_count())?),
            };
            let near = &mut own.traversal;
            work(&own.graph, BothEnds { near, far })
        })
    }
}

impl Workspace for CpuWorkspace {
    fn search(&mut self, request: &Request<'_>) -> Result<Outcome> {
        if request.buffers.is_some() {
            let what = "device memory";
            return Err(Error::NeedsGpu { what });
        }
        self.with_team(|own| own.traversal.search(&own.graph, request))
    }

    fn results(&self) -> Box<dyn Results + '_> {
        Box::new(&self.traversal.state)
    }

    fn search_each(
        &mut self,
        len: usize,
        request: Requests<'_>,
        each: SearchSink<'_>,
    ) -> Result<()> {
        self.with_team(|own| batch::search_each(&own.graph, &mut own.traversal, len, request, each))
    }

    fn batch<'a>(&mut self, request: &BatchRequest<'a>, each: BatchSink<'_>) -> Result<&'a [u32]> {
        self.with_team(|own| batch::run(&own.graph, &mut own.traversal.team, request, each))
    }

    fn avoid(&mut self, vertices: &[u32], arcs: &[[u32; 2]]) -> Result<()> {
        let vertex_count = self.graph.vertex_count();
        self.graph.avoided.set(vertex_count, vertices, arcs)
    }

    /// An ordinary search already costs only what a neighbourhood holds.
    fn squad<'a>(&'a mut self, mission: Mission<'a>) -> Result<Option<Box<dyn Squad + 'a>>> {
        let squad = CpuSquad {
            workspace: self,
            mission,
        };
        Ok((mission.errand != Errand::Levels).then(|| Box::new(squad) as _))
    }

    fn meet(&mut self, scope: Scope<'_>, ends: [u32; 2], paths: bool) -> Result<Option<Meeting>> {
        let attempt = self.with_both_ends(|graph, mut searches| {
            let middle = searches.meet(graph, scope, paths, ends)?;
            searches.meeting(graph, &middle, paths)
        });
        if let Err(Error::OutOfHostMemory { .. }) = attempt {
            self.far = None;
            return Ok(None);
        }
        attempt.map(Some)
    }

    fn path_arcs(&mut self, scope: Scope<'_>, ends: [u32; 2]) -> Result<Vec<[u32; 2]>> {
        self.with_both_ends(|graph, searches| pairs::trace::path_arcs(graph, searches, scope, ends))
    }

    fn betweenness(&mut self, request: &SweepRequest<'_>, progress: Progress<'_>) -> Result<Sums> {
        betweenness::sum(&self.graph, request, progress)
    }

    fn components(&mut self) -> Result<Labelling> {
        components::find(&self.graph)
    }
}
