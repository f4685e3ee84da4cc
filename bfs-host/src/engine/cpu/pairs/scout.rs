//! One pair, searched from both ends by one thread. It keeps two bits a vertex and a queue of what
//! it has reached, and stops at the first arc that joins the two halves.

use crate::engine::cpu::CpuGraph;
use crate::engine::cpu::avoiding::Avoiding;
use crate::engine::cpu::step::degree_sum;
use crate::engine::scouts::{Answer, Errand, Mission};
use crate::graph::{Adjacency, with_adjacency};
use crate::support::host_memory;
use crate::{Error, Graph, Result, UNREACHED};

/// Reaching a vertex is as much work as reading this many arcs.
const WORK_PER_VERTEX: u64 = 4;
/// The degrees that are added up at a time, so that their cache misses overlap.
const COUNTED_RUN: usize = 32;
/// How many frontier vertices ahead a list is fetched.
const LOOKAHEAD: usize = 4;

/// Aligned so that no two threads' scouts share a cache line.
#[derive(Default)]
#[repr(align(128))]
pub struct Scout {
    /// Whether each half has reached a vertex: bit `2 * (v % 32) + half` of word `v / 32`.
    marks: Vec<u64>,
    /// From the source, and from the target.
    halves: [Half; 2],
    /// Of the last search, in arcs.
    pub work: u64,
    /// Its part of a wave, each with the question's number.
    pub answers: Vec<(usize, Answer)>,
    pub output: Vec<u32>,
    pub failure: Option<Error>,
}

#[derive(Default)]
struct Half {
    /// Each reached vertex and the place of its parent, level after level.
    queue: Vec<[u32; 2]>,
    frontier_start: usize,
    depth: u32,
    /// The frontier's vertices before this place have `arcs` arcs.
    counted: usize,
    arcs: u64,
}

enum Growth {
    Grew,
    /// An arc leads from the vertex at this place to this vertex of the other half's frontier.
    Met(usize, u32),
    OutgrewShare,
}

impl Scout {
    pub fn new(vertex_count: u32) -> Result<Self> {
        Ok(Self {
            marks: host_memory::zeroed(vertex_count.div_ceil(32) as usize)?,
            ..Self::default()
        })
    }

    pub fn forget_answers(&mut self) {
        self.answers.clear();
        self.output.clear();
        self.failure = None;
    }

    /// Gives up if the answer takes more than `share` of work. A path is added to `output`.
    pub fn search(
        &mut self,
        graph: &CpuGraph,
        &Mission { errand, scope, .. }: &Mission<'_>,
        ends: [u32; 2],
        share: u64,
    ) -> Result<Answer> {
        let (ahead, behind) = graph.sides(scope.reverse)?;
        self.begin(ends);
        if ends[0] == ends[1] {
            self.halves[1].queue.clear();
            return self.found(0, (errand == Errand::Path).then_some([Some(0), None]));
        }
        while self.depth() < scope.max_depth && !self.halves.iter().any(Half::is_exhausted) {
            let (half, lists) = match behind {
                Some(behind) if self.far_is_cheaper(&ahead.lists, &behind.lists) => (1, behind),
                _ => (0, ahead),
            };
            let avoiding = graph.avoiding(scope.reverse != (half == 1));
            match with_adjacency!(lists.lists, |lists| self
                .grow(half, lists, avoiding, share)?)
            {
                Growth::Grew => {}
                Growth::OutgrewShare => {
                    let answer = self.found(UNREACHED, None)?;
                    return Ok(Answer {
                        reached: 0,
                        ..answer
                    });
                }
                Growth::Met(place, vertex) => {
                    let places = (errand == Errand::Path).then(|| {
                        let mut places = [Some(place); 2];
                        places[1 - half] = self.halves[1 - half].place_in_frontier(vertex);
                        places
                    });
                    return self.found(self.depth() + 1, places);
                }
            }
        }
        self.found(UNREACHED, None)
    }

    fn begin(&mut self, ends: [u32; 2]) {
        for &[vertex, _] in self.halves.iter().flat_map(|half| &half.queue) {
            self.marks[vertex as usize / 32] = 0;
        }
        for (number, (half, end)) in self.halves.iter_mut().zip(ends).enumerate() {
            half.queue.clear();
            half.queue.push([end, 0]);
            (half.frontier_start, half.depth, half.counted, half.arcs) = (0, 0, 0, 0);
            self.marks[end as usize / 32] |= 1 << (2 * (end as usize % 32) + number);
        }
        self.work = 0;
    }

    /// No path is this short or shorter.
    fn depth(&self) -> u32 {
        self.halves[0].depth + self.halves[1].depth
    }

    /// Adds up only as many of the frontiers' degrees as it takes to tell.
    fn far_is_cheaper(&mut self, ahead: &Graph<'_>, behind: &Graph<'_>) -> bool {
        loop {
            let is_far = self.halves[1].arcs < self.halves[0].arcs;
            let half = &mut self.halves[usize::from(is_far)];
            let uncounted = &half.queue[half.counted..];
            if uncounted.is_empty() {
                return is_far;
            }
            let run = &uncounted[..uncounted.len().min(COUNTED_RUN)];
            half.counted += run.len();
            half.arcs += degree_sum(if is_far { behind } else { ahead }, run);
        }
    }

    fn grow(
        &mut self,
        number: usize,
        lists: impl Adjacency,
        avoiding: Avoiding<'_>,
        share: u64,
    ) -> Result<Growth> {
        let (marks, half) = (&mut self.marks[..], &mut self.halves[number]);
        let (queue, own_bit) = (&mut half.queue, 1 << number);
        let frontier_end = queue.len();
        for place in half.frontier_start..frontier_end {
            if self.work > share {
                return Ok(Growth::OutgrewShare);
            }
            if let Some(&[vertex, _]) = queue.get(place + LOOKAHEAD) {
                lists.prefetch_list(vertex);
            }
            let (from, known) = (queue[place][0], queue.len());
            for to in lists.neighbors(from) {
                self.work += 1;
                let (word, shift) = (&mut marks[to as usize / 32], 2 * (to % 32));
                let bits = *word >> shift & 3;
                if bits & own_bit != 0 || !avoiding.allows(from, to) {
                    continue;
                }
                if bits != 0 {
                    return Ok(Growth::Met(place, to));
                }
                host_memory::reserve(queue, 1)?;
                queue.push([to, place as u32]);
                *word |= own_bit << shift;
            }
            self.work += WORK_PER_VERTEX * (queue.len() - known) as u64;
        }
        (half.frontier_start, half.counted, half.arcs) = (frontier_end, frontier_end, 0);
        half.depth += 1;
        Ok(Growth::Grew)
    }

    /// The path, if one is wanted, joins the ways to these `places` of the two queues.
    fn found(&mut self, depth: u32, places: Option<[Option<usize>; 2]>) -> Result<Answer> {
        let ([near, far], start, path) = (&self.halves, self.output.len(), &mut self.output);
        if let Some([near_place, far_place]) = places {
            host_memory::reserve(path, depth as usize + 1)?;
            path.extend(near.way_back(near_place));
            path[start..].reverse();
            path.extend(far.way_back(far_place));
        }
        Ok(Answer {
            depth,
            reached: (near.queue.len() + far.queue.len()) as u32,
            start: start as u32,
            steps: self.work.min(u32::MAX.into()) as u32,
        })
    }
}

impl Half {
    fn is_exhausted(&self) -> bool {
        self.frontier_start == self.queue.len()
    }

    fn place_in_frontier(&self, vertex: u32) -> Option<usize> {
        (self.frontier_start..self.queue.len()).find(|&place| self.queue[place][0] == vertex)
    }

    /// The vertices from a place of the queue to this half's end.
    fn way_back(&self, place: Option<usize>) -> impl Iterator<Item = u32> {
        let parent = |&place: &usize| (place != 0).then(|| self.queue[place][1] as usize);
        std::iter::successors(place, parent).map(|place| self.queue[place][0])
    }
}
