//! The lists from which the core is made. They are the graph's own, unless it is a grid, may repeat an
//! arc, has something to avoid, or is to have its edges scored in order.

use super::fetch;
use super::folding::Core;
use crate::engine::betweenness::{Sums, SweepRequest};
use crate::engine::gpu::runtime::launch::{launch, launch_on_arcs, read_one};
use crate::engine::gpu::runtime::scan::scan_in;
use crate::engine::gpu::runtime::stream::Stream;
use crate::engine::gpu::search::searcher::GpuSearcher;
use crate::engine::gpu::upload::budget::{Budget, Held};
use crate::engine::gpu::upload::lists::wide_offsets;
use crate::engine::gpu::upload::sides::Sides;
use crate::{Direction, Error, Result};
use bfs_kernels::betweenness::{BlankArcs, CountEdgeRows, ListMoves, MergeRuns, WriteEdgeRows};
use bfs_kernels::build::{Arcs, scan_room};
use bfs_kernels::{Array, Avoiding, Csr, Kernel, Offsets};

pub struct SweptLists<'a> {
    /// The out-lists, and then a directed graph's in-lists.
    pub sides: Vec<Csr>,
    _copies: Vec<Held<'a>>,
}

impl<'a> SweptLists<'a> {
    pub fn new(searcher: &GpuSearcher, budget: &'a Budget, request: &SweepRequest) -> Result<Self> {
        let (graph, stream, mut copies) = (&searcher.graph, &searcher.stream, Vec::new());
        let layout = &graph.layout;
        let mut side = |reverse: bool, is_sorted: bool| {
            let avoided = searcher.avoided.avoiding(reverse);
            let (lists, is_avoiding) = match graph.sides(reverse) {
                Sides::Lists { forward, .. } => (forward, searcher.avoided.is_set()),
                Sides::Grid(graph) => {
                    let (held, moves) = budget.carve(stream, |arena| ListMoves {
                        grid: Avoiding { graph, avoided },
                        offsets: arena.take(layout.vertices + 1),
                        targets: arena.take(layout.arcs),
                    })?;
                    copies.push(held);
                    // SAFETY: the grid is live, and there is room for every move.
                    unsafe { launch(stream, layout.arcs, moves)? };
                    let (offsets, targets) = (wide_offsets(moves.offsets), moves.targets);
                    (Csr { offsets, targets }, false)
                }
            };
            let mut rewriter = Rewriter {
                stream,
                budget,
                lists,
                longest: graph.highest_degree(reverse),
                copies: [None, None],
            };
            let may_repeat = layout.may_repeat || layout.is_borrowed;
            if may_repeat {
                rewriter.sort()?;
            }
            if may_repeat || is_avoiding {
                rewriter.rewrite(|arcs, into| BlankArcs {
                    arcs,
                    avoided,
                    into,
                })?;
            }
            if is_sorted {
                rewriter.sort()?;
            }
            copies.extend(rewriter.copies[0].take());
            Result::Ok(rewriter.lists)
        };
        if !graph.has_in_edges() {
            return Err(Error::InEdgesDropped);
        }
        let mut sides = vec![side(request.scope.reverse, request.edges)?];
        if layout.direction == Direction::Directed {
            sides.push(side(!request.scope.reverse, false)?);
        }
        Ok(Self {
            sides,
            _copies: copies,
        })
    }

    /// Of the out-lists and the in-lists.
    pub fn offsets(&self) -> [Offsets; 2] {
        [0, self.sides.len() - 1].map(|side| self.sides[side].offsets)
    }

    /// No list repeats an arc, and an undirected edge has two.
    pub fn most_rows(&self) -> u64 {
        self.sides[0].targets.len * self.sides.len() as u64 / 2
    }

    /// Fills the edges of `sums`, which have room for the most rows. The out-lists are sorted.
    pub fn fetch_edges(
        &self,
        searcher: &GpuSearcher,
        budget: &Budget,
        core: &Core,
        sums: &mut Sums,
    ) -> Result<()> {
        let (stream, vertices) = (&searcher.stream, searcher.graph.layout.vertices);
        let (lists, is_directed, most) =
            (self.sides[0], self.sides.len() as u32 - 1, self.most_rows());
        let (_held, (starts, room, ends, scores)) = budget.carve(stream, |arena| {
            let starts = arena.take(vertices + 1);
            let room = arena.take(scan_room(vertices + 1));
            (starts, room, arena.take(most), arena.take(most))
        })?;
        // SAFETY: the lists, the core and these arrays are live, and there is room for every row.
        let rows = unsafe {
            let count = CountEdgeRows {
                lists,
                counts: starts,
                is_directed,
            };
            launch(stream, starts.len, count)?;
            scan_in(stream, starts, room)?;
            launch_on_arcs(stream, lists, |arcs| WriteEdgeRows {
                arcs,
                trees: core.trees,
                core: core.sides[0].offsets,
                arc_scores: core.tally.arcs,
                starts,
                ends,
                scores,
                is_directed,
            })?;
            read_one(stream, starts, vertices)?
        };
        fetch(searcher, &mut sums.ends, ends.slice(0, rows).cast())?;
        fetch(searcher, &mut sums.edges, scores.slice(0, rows))
    }
}

/// Takes lists through passes, each of which writes a new copy of the targets.
struct Rewriter<'a, 's> {
    stream: &'s Stream,
    budget: &'a Budget,
    lists: Csr,
    longest: u32,
    /// The copy that `lists` reads, and the one before it.
    copies: [Option<Held<'a>>; 2],
}

impl Rewriter<'_, '_> {
    fn rewrite<K: Kernel>(&mut self, pass: impl Fn(Arcs, Array<u32>) -> K) -> Result<()> {
        let len = self.lists.targets.len;
        self.copies.swap(0, 1);
        let carve = || {
            self.budget
                .carve(self.stream, |arena| arena.take::<u32>(len))
        };
        let copy = match &mut self.copies[0] {
            Some(copy) => copy,
            none => none.insert(carve()?.0),
        };
        let into = copy.array().cast().slice(0, len);
        // SAFETY: the lists are live, and the copy has room for their targets.
        unsafe { launch_on_arcs(self.stream, self.lists, |arcs| pass(arcs, into))? };
        self.lists.targets = into;
        Ok(())
    }

    fn sort(&mut self) -> Result<()> {
        let mut shifts = 0..u64::from(self.longest).next_power_of_two().ilog2();
        shifts.try_for_each(|shift| self.rewrite(|arcs, into| MergeRuns { arcs, into, shift }))
    }
}
