//! A searcher as a back end's workspace: which module does each of its primitives.

use super::batch;
use super::questions::{components, paths, squad};
use super::search::searcher::GpuSearcher;
use crate::Result;
use crate::engine::backend::{
    BatchRequest, BatchSink, Kept, Labelling, Outcome, Request, Results, Scope, Workspace,
};
use crate::engine::scouts::{Mission, Squad};

impl GpuSearcher {
    /// Whether the searches are to run together. Those that avoid something only run one to a block, where
    /// each reads all its arcs. On a large and shallow graph, ordinary searches skip most of those.
    fn suits_batch(&mut self, request: &BatchRequest<'_>) -> Result<bool> {
        let (layout, searches) = (self.graph.layout, request.sources.len() as u64);
        if request.kept == Some(Kept::Levels) || searches < layout.tuning.batch_min_sources.into() {
            return Ok(false);
        }
        let at_once = searches.min(self.graph.device.limits().multiprocessors.into());
        let is_small = layout.arcs <= at_once * u64::from(layout.tuning.batch_gated_arcs);
        if !self.avoided.is_set() || is_small {
            return Ok(true);
        }
        let first = request.scope.search_from(&request.sources[0]);
        Ok(self.run(&first)?.level_sizes.len() > layout.tuning.batch_levels as usize)
    }
}

impl Workspace for GpuSearcher {
    fn search(&mut self, request: &Request<'_>) -> Result<Outcome> {
        self.run(request)
    }

    fn results(&self) -> Box<dyn Results + '_> {
        Box::new(GpuSearcher::results(self))
    }

    fn batch<'a>(&mut self, request: &BatchRequest<'a>, each: BatchSink<'_>) -> Result<&'a [u32]> {
        if !self.suits_batch(request)? {
            return Ok(request.sources);
        }
        let (stream, avoiding) = (&self.stream, self.avoided.avoiding(request.scope.reverse));
        batch::run(
            stream,
            &self.downloader,
            &self.graph,
            avoiding,
            request,
            each,
        )
    }

    fn avoid(&mut self, vertices: &[u32], arcs: &[[u32; 2]]) -> Result<()> {
        GpuSearcher::avoid(self, vertices, arcs)
    }

    fn squad<'a>(&'a mut self, mission: Mission<'a>) -> Result<Option<Box<dyn Squad + 'a>>> {
        squad::form(self, mission)
    }

    fn path_arcs(&mut self, scope: Scope<'_>, ends: [u32; 2]) -> Result<Vec<[u32; 2]>> {
        paths::arcs(self, scope, ends)
    }

    fn components(&mut self) -> Result<Labelling> {
        components::find(self)
    }
}
