//! An ordinary search from the middle of the graph, which shows what the sweeps will meet.

use super::Source;
use super::lists::SweptLists;
use crate::engine::backend::{Label, Results};
use crate::engine::betweenness::SweepRequest;
use crate::engine::gpu::runtime::launch::{launch, read_one};
use crate::engine::gpu::search::searcher::GpuSearcher;
use crate::support::host_memory;
use crate::{Direction, Result, UNREACHED};
use bfs_kernels::betweenness::FindCentre;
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
    pub reached: u64,
    pub suits_lanes: bool,
}

impl Probe {
    /// Leaves the searcher with the tree of the shortest paths that lead to the centre.
    pub fn run(
        searcher: &mut GpuSearcher,
        lists: &SweptLists,
        request: &SweepRequest,
    ) -> Result<Self> {
        let (layout, stream) = (searcher.graph.layout, &searcher.stream);
        let find = FindCentre {
            outward: lists.sides[0],
            inward: lists.offsets()[1],
            best: searcher.workspace.queues.cast().slice(0, 1),
        };
        // SAFETY: the lists are live, and the queues are free between searches.
        let best = unsafe {
            stream.fill(find.best, 0)?;
            launch(stream, layout.vertices, find)?;
            read_one(stream, find.best, 0)?
        };
        // A vertex without arcs may be avoided, and a grid's lists are all as long.
        let root = match request.sources.get(request.sources.len() / 2) {
            Some(&source) if best >> 32 == 0 || layout.is_grid => source,
            _ => !(best as u32),
        };
        let mut levels_of = |reverse| {
            let mut search = request.scope.search_from(&root);
            (search.parents, search.reverse) = (true, reverse);
            searcher.run(&search).map(|outcome| outcome.level_sizes)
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
            reached: reached / 2,
            suits_lanes: saw_much
                && depth_sum < f64::from(layout.tuning.betweenness_mean_depth) * reached as f64
                && likely_depth <= layout.tuning.betweenness_levels,
        })
    }

    /// Puts the core's sources in the breadth-first order of the probe's tree, if lanes suit the graph.
    /// Neighbours in it reach a vertex in the same level, so that a row is read once for them all.
    pub fn order(&self, searcher: &GpuSearcher, sources: &[[u32; 4]]) -> Result<Vec<Source>> {
        let mut ranked = host_memory::copied(sources)?;
        if self.suits_lanes {
            sort_by_tree(searcher, &mut ranked)?;
        }
        let in_order = ranked.iter().map(|&[number, count, ..]| [number, count]);
        host_memory::collect(ranked.len(), in_order)
    }
}

/// The last word of each source becomes its depth.
fn sort_by_tree(searcher: &GpuSearcher, sources: &mut [[u32; 4]]) -> Result<()> {
    let mut parents = host_memory::paged_in(searcher.graph.layout.vertices as usize)?;
    searcher.results().download(Label::Parent, &mut parents)?;
    let parent = |vertex: u32| parents[vertex as usize];
    let depth = |mut vertex: u32| {
        let mut depth = 0;
        while ![vertex, UNREACHED].contains(&parent(vertex)) {
            (vertex, depth) = (parent(vertex), depth + 1);
        }
        let is_in_tree = parent(vertex) != UNREACHED;
        if is_in_tree { depth } else { UNREACHED }
    };
    let long_runs = sources.par_iter_mut().with_min_len(1 << 12);
    long_runs.for_each(|source| source[3] = depth(source[2]));
    sources.par_sort_unstable_by(|&[.., mut a, depth], &[.., mut b, other_depth]| {
        while depth == other_depth && parent(a) != parent(b) {
            (a, b) = (parent(a), parent(b));
        }
        (depth, a).cmp(&(other_depth, b))
    });
    Ok(())
}
