//! Betweenness on the host: each thread sweeps from its own sources, into its own sums.

use super::CpuGraph;
use crate::engine::betweenness::{Progress, Sums, SweepRequest};
use crate::graph::inspect::edge_list;
use crate::graph::{Adjacency, Form, Lists, Offset, with_lists};
use crate::support::host_memory::{self, prefetch};
use crate::{CancelToken, Direction, Result, UNREACHED};
use bfs_kernels::betweenness::PathCount;
use rayon::prelude::*;
use std::time::{Duration, Instant};

/// Waves of sources grow until they last this long, and progress is reported between them.
const WAVE: Duration = Duration::from_millis(200);
/// How far ahead in the queue a vertex's offset is fetched. Its list is at half of that.
const LOOK_AHEAD: usize = 16;

pub(super) fn sum(graph: &CpuGraph, request: &SweepRequest, progress: Progress) -> Result<Sums> {
    let all = &graph.sides(request.scope.reverse)?.0.lists;
    let avoiding = graph.avoiding(request.scope.reverse);
    let is_avoided = |tail: u32| avoiding.avoided_word(tail as usize / 64) >> (tail % 64) & 1 != 0;
    let open = match avoiding.is_nothing() {
        true => all.to_canonical_csr()?,
        false => all.filtered(|from, to| !is_avoided(from) && avoiding.allows(from, to))?,
    };
    let Form::Csr(csr) = open.form() else {
        unreachable!("both ways give lists");
    };
    let edge_count =
        (open.arc_count() as usize) >> u8::from(open.direction() == Direction::Undirected);
    let (vertices, arcs) =
        with_lists!(csr, |lists| sweep_all(lists, edge_count, request, progress))?;
    let mut sums = Sums {
        vertices,
        ..Sums::default()
    };
    if request.edges {
        // The lists are sorted, so an arc is found by bisection.
        let of_arc = |from: u32, to: u32| {
            let place = csr.list(from).partition_point(|&other| other < to);
            arcs[csr.offsets.get(from as usize) as usize + place]
        };
        let of_edge = |&[from, to]: &[u32; 2]| match open.direction() {
            Direction::Directed => of_arc(from, to),
            Direction::Undirected => of_arc(from, to) + of_arc(to, from),
        };
        (sums.ends, sums.edges) = (edge_list(&open)?, host_memory::with_capacity(edge_count)?);
        sums.edges.par_extend(sums.ends.par_iter().map(of_edge));
    }
    Ok(sums)
}

/// The sums of the vertices and of the arcs. Sources are dealt out in turn and the threads' sums
/// added in order, so that as many threads give the same digits every time.
fn sweep_all<O: Offset>(
    lists: Lists<'_, O>,
    edge_count: usize,
    request: &SweepRequest,
    progress: Progress,
) -> Result<(Vec<f64>, Vec<f64>)> {
    let (vertices, arcs) = (lists.vertex_count() as usize, lists.targets.len());
    let new = || {
        CancelToken::check(request.scope.cancel)?;
        Sweeper::new(vertices, edge_count, request.edges.then_some(arcs))
    };
    let mut sweepers = vec![new()?];
    // If memory is short, there are fewer.
    let threads = rayon::current_num_threads().min(request.sources.len());
    sweepers.extend((1..threads).map_while(|_| new().ok()));

    let (threads, mut finished, mut turns) = (sweepers.len(), 0, 1);
    while finished < request.sources.len() {
        progress(finished);
        let (start, left) = (Instant::now(), &request.sources[finished..]);
        let wave = &left[..left.len().min(turns * threads)];
        (sweepers.par_iter_mut().enumerate()).try_for_each(|(index, sweeper)| {
            for &source in wave.iter().skip(index).step_by(threads) {
                CancelToken::check(request.scope.cancel)?;
                sweeper.forward(lists, source, request);
                sweeper.backward(request);
            }
            Result::Ok(())
        })?;
        finished += wave.len();
        let is_short = start.elapsed() < WAVE;
        turns = if is_short {
            2 * turns
        } else {
            turns.div_ceil(2)
        };
    }

    let add =
        |all: &mut Vec<f64>, part: Vec<f64>| (all, part).into_par_iter().for_each(|(a, b)| *a += b);
    let mut total = sweepers.remove(0);
    for sweeper in sweepers {
        add(&mut total.vertex_sums, sweeper.vertex_sums);
        add(&mut total.arc_sums, sweeper.arc_sums);
    }
    Ok((total.vertex_sums, total.arc_sums))
}

/// A vertex in the queue.
#[derive(Clone, Copy)]
struct Reached {
    count: PathCount,
    vertex: u32,
    children: u32,
}

impl Reached {
    fn new(vertex: u32, count: PathCount) -> Self {
        Self {
            count,
            vertex,
            children: 0,
        }
    }
}

struct Sweeper {
    /// Each vertex's position in the queue. All are `UNREACHED` between sources.
    positions: Vec<u32>,
    queue: Vec<Reached>,
    /// The positions of each queued vertex's children in turn and, for edges, the arcs to them.
    children: Vec<u32>,
    arcs: Vec<usize>,
    vertex_sums: Vec<f64>,
    arc_sums: Vec<f64>,
}

impl Sweeper {
    /// Everything is written at once, so that the next one knows what memory is left. A search
    /// follows each of the `edges` in at most one direction.
    fn new(vertices: usize, edges: usize, scored_arcs: Option<usize>) -> Result<Self> {
        fn room<T: Copy + Send + Sync>(len: usize, value: T) -> Result<Vec<T>> {
            let mut vector = host_memory::with_capacity(len)?;
            let places = (0..len).into_par_iter().with_min_len(1 << 18);
            vector.par_extend(places.map(|_| value));
            vector.clear();
            Ok(vector)
        }
        Ok(Self {
            positions: host_memory::filled(vertices, UNREACHED)?,
            queue: room(vertices, Reached::new(0, PathCount::ONE))?,
            children: room(edges, 1)?,
            arcs: room(scored_arcs.map_or(0, |_| edges), 1)?,
            vertex_sums: host_memory::filled(vertices, 0.0)?,
            arc_sums: host_memory::filled(scored_arcs.unwrap_or(0), 0.0)?,
        })
    }

    fn forward<O: Offset>(&mut self, lists: Lists<'_, O>, source: u32, request: &SweepRequest) {
        let (positions, queue) = (&mut self.positions, &mut self.queue);
        let (children, arcs) = (&mut self.children, &mut self.arcs);
        positions[source as usize] = 0;
        queue.push(Reached::new(source, PathCount::ONE));
        let mut level = 0..1;
        for depth in 0.. {
            for position in level.clone() {
                let count = queue[position].count.carried();
                queue[position].count = count;
                if depth == request.scope.max_depth {
                    continue;
                }
                if let Some(later) = queue.get(position + LOOK_AHEAD) {
                    lists.prefetch_offset(later.vertex);
                    lists.prefetch_list(queue[position + LOOK_AHEAD / 2].vertex);
                }
                let (vertex, before) = (queue[position].vertex, children.len());
                for (&to, arc) in lists.list(vertex).iter().zip(lists.start(vertex)..) {
                    let child = &mut positions[to as usize];
                    if (*child as usize) < level.end {
                        continue;
                    }
                    if *child == UNREACHED {
                        *child = queue.len() as u32;
                        queue.push(Reached::new(to, count));
                    } else {
                        let sum = &mut queue[*child as usize].count;
                        *sum = plus(*sum, count);
                    }
                    children.push(*child);
                    if request.edges {
                        arcs.push(arc);
                    }
                }
                queue[position].children = (children.len() - before) as u32;
            }
            level = level.end..queue.len();
            if level.is_empty() {
                return;
            }
        }
    }

    /// Leaves the sweeper ready for the next source.
    fn backward(&mut self, request: &SweepRequest) {
        let (ends, mut end) = (f64::from(u8::from(request.endpoints)), self.children.len());
        for position in (0..self.queue.len()).rev() {
            let later = self.queue[position.saturating_sub(LOOK_AHEAD)];
            prefetch(&self.vertex_sums[later.vertex as usize]);
            let Reached { count, vertex, .. } = self.queue[position];
            let start = end - self.queue[position].children as usize;
            let mut sum = PathCount {
                digits: 0.0,
                scale: -count.scale,
            };
            for index in start..end {
                let held = self.queue[self.children[index] as usize].count;
                sum = plus(sum, held);
                if request.edges {
                    self.arc_sums[self.arcs[index]] += count.times(held);
                }
            }
            let dependency = count.times(sum);
            self.queue[position].count = count.per_path(1.0 + dependency);
            self.vertex_sums[vertex as usize] += match position {
                0 => ends * dependency,
                _ => ends + dependency,
            };
            (self.positions[vertex as usize], end) = (UNREACHED, start);
        }
        self.queue.clear();
        self.children.clear();
        self.arcs.clear();
    }
}

/// With a short cut for the usual case, which a processor predicts.
#[inline]
fn plus(sum: PathCount, term: PathCount) -> PathCount {
    match sum.scale == term.scale {
        true => PathCount {
            digits: sum.digits + term.digits,
            ..sum
        },
        false => sum.plus(term),
    }
}
