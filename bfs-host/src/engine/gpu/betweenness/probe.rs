//! An ordinary search from the middle of the graph, which shows what the sweeps will meet.

use crate::engine::backend::{Label, Request, Results, Scope};
use crate::engine::betweenness::SweepRequest;
use crate::engine::gpu::search::searcher::GpuSearcher;
use crate::support::host_memory;
use crate::{Direction, Result, UNREACHED};
use rayon::prelude::*;

/// Every level in lanes passes over all vertices, so a search should reach one in this many.
const VERTICES_PER_REACHED: u64 = 64;

pub struct Probe {
    /// Some source is likely to go this deep, ...
    pub depth: u32,
    /// ... and none to go deeper than this.
    pub likely_depth: u32,
    /// The size of the level in which a typical vertex lies, if the probe saw enough to tell.
    pub width: Option<u64>,
    suits_lanes: bool,
}

impl Probe {
    /// Leaves the searcher with the tree of the shortest paths that lead to the centre.
    pub fn run(searcher: &mut GpuSearcher, request: &SweepRequest, centre: u32) -> Result<Self> {
        let layout = searcher.graph.layout;
        // The centre was chosen by its arcs, whether or not they can be followed.
        let root = match layout.is_grid || searcher.avoided.is_set() {
            true => request.sources[request.sources.len() / 2],
            false => centre,
        };
        let mut levels_of = |reverse| {
            let scope = Scope {
                reverse,
                ..request.scope
            };
            let outcome = searcher.run(&Request {
                parents: true,
                ..scope.search_from(&root)
            });
            outcome.map(|outcome| outcome.level_sizes)
        };
        let outward = levels_of(request.scope.reverse)?;
        let inward = match layout.direction {
            Direction::Directed => levels_of(!request.scope.reverse)?,
            Direction::Undirected => outward.clone(),
        };

        let (mut reached, mut depth_sum, mut squares) = (0, 0.0, 0.0);
        for (depth, &size) in outward.iter().enumerate().chain(inward.iter().enumerate()) {
            reached += u64::from(size);
            depth_sum += depth as f64 * f64::from(size);
            squares += f64::from(size).powi(2);
        }
        let depth = outward.len() as u32 - 1;
        let likely_depth = (depth.saturating_add(inward.len() as u32)).min(request.scope.max_depth);
        let saw_much = reached / 2 * VERTICES_PER_REACHED >= layout.vertices;
        Ok(Self {
            depth,
            likely_depth,
            width: (saw_much || depth == request.scope.max_depth).then(|| squares as u64 / reached),
            suits_lanes: saw_much
                && depth_sum < f64::from(layout.tuning.betweenness_mean_depth) * reached as f64
                && likely_depth <= layout.tuning.betweenness_levels,
        })
    }

    /// If lanes suit the graph, the sources in the breadth-first order of the probe's tree.
    /// Neighbours in it reach a vertex in the same level, so that a row is read once for them all.
    pub fn order_for_lanes(
        &self,
        searcher: &GpuSearcher,
        sources: &[u32],
    ) -> Result<Option<Vec<u32>>> {
        if !self.suits_lanes {
            return Ok(None);
        }
        let mut parents = host_memory::paged_in(searcher.graph.layout.vertices as usize)?;
        searcher.results().download(Label::Parent, &mut parents)?;
        let parent = |vertex: u32| parents[vertex as usize];
        let depth = |mut vertex: u32| {
            let mut depth = 0;
            while ![vertex, UNREACHED].contains(&parent(vertex)) {
                (vertex, depth) = (parent(vertex), depth + 1);
            }
            if parent(vertex) == UNREACHED {
                UNREACHED
            } else {
                depth
            }
        };
        let mut ranked = host_memory::with_capacity(sources.len())?;
        ranked.extend(sources.iter().map(|&source| (depth(source), source)));
        ranked.par_sort_unstable_by(|&(depth, mut a), &(other_depth, mut b)| {
            while depth == other_depth && parent(a) != parent(b) {
                (a, b) = (parent(a), parent(b));
            }
            (depth, a).cmp(&(other_depth, b))
        });
        Ok(Some(ranked.into_iter().map(|(_, source)| source).collect()))
    }
}
