//! A searcher as a back end's workspace: which module does each of its primitives.

use super::batch;
use super::questions::{components, paths, squad};
use super::search::searcher::GpuSearcher;
use crate::Result;
use crate::engine::backend::{
    BatchRequest, BatchSink, Labelling, Outcome, Request, Results, Scope, Workspace,
};
use crate::engine::betweenness::{Progress, Sums, SweepRequest};
use crate::engine::scouts::{Mission, Squad};

impl Workspace for GpuSearcher {
    fn search(&mut self, request: &Request<'_>) -> Result<Outcome> {
        self.run(request)
    }

    fn results(&self) -> Box<dyn Results + '_> {
        Box::new(GpuSearcher::results(self))
    }

    fn batch<'a>(&mut self, request: &BatchRequest<'a>, each: BatchSink<'_>) -> Result<&'a [u32]> {
        batch::run(self, request, each)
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

    fn betweenness(&mut self, request: &SweepRequest<'_>, progress: Progress<'_>) -> Result<Sums> {
        super::betweenness::sum(self, request, progress)
    }

    fn components(&mut self) -> Result<Labelling> {
        components::find(self)
    }
}
