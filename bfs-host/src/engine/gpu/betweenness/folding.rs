//! Makes the core of the graph, on which the sweeps run, and takes their scores back to the graph.

use super::fetch;
use super::lists::SweptLists;
use super::probe::Probe;
use crate::Result;
use crate::engine::backend::Label;
use crate::engine::betweenness::SweepRequest;
use crate::engine::gpu::runtime::launch::{launch, launch_on_arcs, read_one};
use crate::engine::gpu::runtime::scan::scan_in;
use crate::engine::gpu::runtime::stream::Stream;
use crate::engine::gpu::search::searcher::GpuSearcher;
use crate::engine::gpu::upload::budget::{Budget, Held};
use crate::engine::gpu::upload::lists::wide_offsets;
use crate::support::host_memory;
use bfs_kernels::betweenness::{
    CopyCoreArcs, CountCore, FoldTrees, GrowClusters, MarkSources, NumberCore, Tally, Trees,
    UnfoldScores,
};
use bfs_kernels::build::scan_room;
use bfs_kernels::{Array, Csr};

/// One launch climbs the tallest tree, and with more levels than this could trip a watchdog.
const MOST_LEVELS: u32 = 1 << 16;
/// The radius of the clusters in which a deep graph is numbered. Lanes gain nothing from them.
const CLUSTER_RADIUS: usize = 3;

pub struct Core<'a> {
    pub vertices: u64,
    /// The out-lists, and then a directed graph's in-lists.
    pub sides: Vec<Csr>,
    /// See [`NumberCore`].
    pub sources: Vec<[u32; 4]>,
    pub trees: Trees,
    pub tally: Tally,
    scores: Array<f64>,
    _memory: Held<'a>,
}

impl<'a> Core<'a> {
    /// The searcher holds the probe's tree, and must keep it while this lives.
    pub fn new(
        searcher: &GpuSearcher,
        budget: &'a Budget,
        lists: &SweptLists,
        probe: &Probe,
        request: &SweepRequest,
    ) -> Result<Self> {
        let (stream, len) = (&searcher.stream, searcher.graph.layout.vertices);
        let (forward, given) = (lists.sides[0], request.sources.len() as u64);
        // Counting says nothing of paths that are cut short, or of their ends.
        let is_plain = request.scope.max_depth == u32::MAX && !request.endpoints;
        let folds = is_plain && lists.sides.len() == 1 && probe.depth <= MOST_LEVELS;
        let (memory, arrays) = budget.carve(stream, |arena| {
            let trees = Trees {
                sides: lists.offsets(),
                parents: match folds {
                    true => searcher.results().array(Label::Parent),
                    false => Array::ABSENT,
                },
                sums: arena.take(2 * len),
                numbers: arena.take(len),
                reached: probe.reached,
                reached_sources: arena.take(1),
            };
            let room_for_side = |_| Csr {
                offsets: wide_offsets(arena.take(len + 1)),
                targets: arena.take(forward.targets.len),
            };
            let sides = Vec::from_iter(lists.sides.iter().map(room_for_side));
            let numbering = NumberCore {
                counted: CountCore {
                    trees,
                    centres: Array::ABSENT,
                    sizes: arena.take(len + 1),
                },
                degrees: [sides[0], sides[sides.len() - 1]].map(|side| side.offsets.wide),
                weights: arena.take(len),
                sources: arena.take(given),
                source_count: arena.take(1),
            };
            let tally = Tally {
                weights: numbering.weights,
                vertices: arena.take(len),
                arcs: match request.edges {
                    true => arena.take(forward.targets.len),
                    false => Array::ABSENT,
                },
                ends: u8::from(request.endpoints).into(),
            };
            let (scores, room) = (arena.take(len), arena.take(scan_room(len + 1)));
            (sides, numbering, tally, scores, room)
        })?;
        let (mut sides, mut numbering, mut tally, scores, room) = arrays;
        let CountCore { trees, sizes, .. } = numbering.counted;

        // SAFETY: the lists and the parents are live, and the rest is held. The given sources are
        // distinct vertices, so the core has no more. They, and then the clusters, pass through
        // arrays that are filled later.
        let (vertices, source_count) = unsafe {
            stream.fill(memory.array(), 0)?;
            let sources = numbering.sources.cast().slice(0, given);
            stream.write(sources, request.sources)?;
            launch(stream, given, MarkSources { trees, sources })?;
            launch(stream, 2 * trees.parents.len, FoldTrees(trees))?;
            for round in 0..if probe.suits_lanes { 0 } else { CLUSTER_RADIUS } {
                let grow = GrowClusters {
                    lists: forward,
                    before: numbering.counted.centres,
                    after: scores.cast().slice(round as u64 % 2 * len, len),
                };
                launch(stream, len, grow)?;
                numbering.counted.centres = grow.after;
            }
            launch(stream, len, numbering.counted)?;
            scan_in(stream, sizes, room)?;
            launch(stream, len, numbering)?;
            for (&core, &whole) in sides.iter().zip(&lists.sides) {
                scan_in(stream, core.offsets.wide, room)?;
                let numbers = trees.numbers;
                launch_on_arcs(stream, whole, |arcs| CopyCoreArcs {
                    arcs,
                    numbers,
                    core,
                })?;
            }
            let vertices = read_one(stream, sizes, len)?;
            (vertices, read_one(stream, numbering.source_count, 0)?)
        };
        for Csr { offsets, targets } in &mut sides {
            offsets.wide = offsets.wide.slice(0, vertices + 1);
            // SAFETY: the array is held.
            *targets = targets.slice(0, unsafe { read_one(stream, offsets.wide, vertices)? });
        }
        if !folds || vertices == len {
            tally.weights = Array::ABSENT;
        }
        let mut sources = host_memory::zeroed(source_count as usize)?;
        fetch(searcher, &mut sources, numbering.sources.cast())?;
        Ok(Self {
            vertices,
            sides,
            sources,
            trees,
            tally,
            scores,
            _memory: memory,
        })
    }

    /// The scores of the graph's vertices, once the sweeps have been launched.
    pub fn unfold(&self, stream: &Stream) -> Result<Array<f64>> {
        let unfold = UnfoldScores {
            trees: self.trees,
            core_scores: self.tally.vertices,
            scores: self.scores,
        };
        // SAFETY: the lists and the parents are live, and the rest is held.
        unsafe {
            stream.fill(self.scores, 0)?;
            launch(stream, self.scores.len, unfold)?;
        }
        Ok(self.scores)
    }
}
