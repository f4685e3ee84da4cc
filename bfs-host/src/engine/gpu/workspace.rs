//! A searcher as a back end's workspace: which module answers each kind of question.

use super::batch;
use super::questions::{components, levels, pairs, paths};
use super::search::searcher::GpuSearcher;
use crate::engine::avoided::Avoided;
use crate::engine::backend::{
    BatchRequest, BatchSink, Label, Labelling, Outcome, Reached, Request, Workspace,
};
use crate::engine::pairs::{Found, PairRequest, PairSink, PathLayers};
use crate::support::host_memory;
use crate::{Grid, Result};

impl GpuSearcher {
    /// Whether the searches are to run together. With a gate they can only run one to a block, where
    /// each reads all its arcs. On a large and shallow graph, ordinary searches skip most of those.
    fn suits_batch(&mut self, request: &BatchRequest<'_>) -> Result<bool> {
        let (layout, searches) = (self.graph.layout, request.sources.len() as u64);
        if searches < layout.tuning.batch_min_sources.into() {
            return Ok(false);
        }
        let at_once = searches.min(self.graph.device.limits().multiprocessors.into());
        let is_small = layout.arcs <= at_once * u64::from(layout.tuning.batch_gated_arcs);
        if !self.closures.are_set() || is_small {
            return Ok(true);
        }
        let first = request.search_from(&request.sources[0], self.graph.has_in_edges());
        Ok(self.run(&first)?.level_sizes.len() > layout.tuning.batch_levels as usize)
    }
}

impl Workspace for GpuSearcher {
    fn search(&mut self, request: &Request<'_>) -> Result<Outcome> {
        self.run(request)
    }

    fn download(&self, label: Label, into: &mut [u32]) -> Result<()> {
        self.results().download(label, into)
    }

    fn list_reached(&self, _: &[u32], into: Reached<'_>) -> Result<()> {
        self.results().list_reached(into)
    }

    #[cfg(feature = "internals")]
    fn time_steps(&self, room: &mut [u32]) -> Result<Vec<(&'static str, std::time::Duration)>> {
        self.results().time_steps(room)
    }

    fn depth(&self, vertex: u32) -> Result<u32> {
        self.results().depth(vertex)
    }

    fn path(&self, to: u32, depth: u32) -> Result<Vec<u32>> {
        self.results().path(to, depth)
    }

    fn device_address(&self, label: Label) -> Option<u64> {
        let array = self.results().array(label);
        array.is_present().then_some(array.address)
    }

    fn batch(&mut self, request: &BatchRequest<'_>, each: BatchSink<'_>) -> Result<()> {
        let mut left = request.sources;
        if self.suits_batch(request)? {
            let (stream, gate) = (&self.stream, self.closures.gate(request.reverse));
            left = batch::run(stream, &self.downloader, &self.graph, gate, request, each)?;
        }
        let vertices = if request.depths && !left.is_empty() {
            self.graph.layout.vertices
        } else {
            0
        };
        let mut depths = host_memory::paged_in(vertices as usize)?;
        for source in left {
            let outcome = self.run(&request.search_from(source, self.graph.has_in_edges()))?;
            if request.depths {
                self.download(Label::Depth, &mut depths)?;
            }
            if each(&outcome.level_sizes, request.depths.then_some(&depths)).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn batch_levels(&mut self, request: &BatchRequest<'_>, each: BatchSink<'_>) -> Result<()> {
        levels::of_each(self, request, each)
    }

    fn straighten(&self, grid: &Grid, level_sizes: &[u32], path: &mut [u32]) -> Result<()> {
        levels::Levels::of(self, level_sizes)?.straighten(self, grid, path)
    }

    fn avoid(&mut self, avoided: Avoided<'_>) -> Result<()> {
        self.close(avoided)
    }

    fn pair(&mut self, request: &PairRequest<'_>, ends: [u32; 2]) -> Result<Found> {
        pairs::one(self, request, ends)
    }

    fn pairs(
        &mut self,
        request: &PairRequest<'_>,
        list: &[[u32; 2]],
        each: PairSink<'_>,
    ) -> Result<()> {
        pairs::list(self, request, list, each)
    }

    fn matrix(
        &mut self,
        request: &PairRequest<'_>,
        sources: &[u32],
        targets: &[u32],
        each: PairSink<'_>,
    ) -> Result<()> {
        pairs::matrix(self, request, [sources, targets], each)
    }

    fn shortest_paths(&mut self, request: &PairRequest<'_>, ends: [u32; 2]) -> Result<PathLayers> {
        paths::all(self, request, ends)
    }

    fn components(&mut self) -> Result<Labelling> {
        components::find(self)
    }
}
