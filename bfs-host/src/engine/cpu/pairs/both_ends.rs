//! One pair, searched from both ends by the whole team: two ordinary searches that take turns.

use crate::engine::backend::{Meeting, Request, Results, Scope};
use crate::engine::cpu::CpuGraph;
use crate::engine::cpu::traversal::Traversal;
use crate::support::host_memory;
use crate::{CancelToken, Result, UNREACHED};
use std::mem::swap;

/// One thread looks for a meeting while the others wait. So it looks only once this many arcs have
/// come due for each vertex that it has to look at.
const ARCS_PER_LOOK: u64 = 32;

pub struct BothEnds<'a> {
    /// The search from the source. It has the team.
    pub near: &'a mut Traversal,
    /// The search from the target, which never grows on a graph without its in-edges.
    pub far: &'a mut Traversal,
}

impl BothEnds<'_> {
    /// All the vertices at one depth of the pair's shortest paths, or none if there is no path.
    /// Each has a depth in both searches.
    pub fn meet(
        &mut self,
        graph: &CpuGraph,
        scope: Scope<'_>,
        parents: bool,
        ends: [u32; 2],
    ) -> Result<Vec<u32>> {
        let from_source = Request {
            parents,
            ..scope.search_from(&ends[0])
        };
        let from_target = Request {
            reverse: scope.has_in_edges && !scope.reverse,
            parents,
            ..scope.search_from(&ends[1])
        };
        let mut near = self.near.begin(graph, &from_source)?;
        let mut far = self.with_far(|far| far.begin(graph, &from_target))?;
        let mut arcs_due = 0;
        loop {
            CancelToken::check(scope.cancel)?;
            let (near_arcs, far_arcs) = (self.near.frontier_arcs(), self.far.frontier_arcs());
            let far_is_next = scope.has_in_edges && far_arcs < near_arcs;
            let next_arcs = if far_is_next { far_arcs } else { near_arcs };
            let is_over = next_arcs == 0 || near.depth + far.depth == scope.max_depth;
            let shorter_len = self.near.frontier().len().min(self.far.frontier().len());
            arcs_due += next_arcs;
            if is_over || arcs_due >= ARCS_PER_LOOK * shorter_len as u64 {
                arcs_due = 0;
                let middle = self.middle(ends)?;
                if is_over || !middle.is_empty() {
                    return Ok(middle);
                }
            }
            match far_is_next {
                true => self.with_far(|traversal| traversal.advance(&mut far)),
                false => self.near.advance(&mut near),
            }
        }
    }

    /// The answer, from what `meet` returned.
    pub fn meeting(&self, graph: &CpuGraph, middle: &[u32], paths: bool) -> Result<Meeting> {
        let (near, far) = (&self.near.state, &self.far.state);
        let words = 0..graph.vertex_count().div_ceil(64) as usize;
        let reached =
            words.map(|word| (near.visited.word(word) | far.visited.word(word)).count_ones());
        let mut found = Meeting {
            depth: UNREACHED,
            path: Vec::new(),
            reached: reached.sum(),
        };
        let Some(&middle) = middle.first() else {
            return Ok(found);
        };
        found.depth = near.depth(middle) + far.depth(middle);
        if paths {
            found.path = near.path(middle, near.depth(middle))?;
            let rest = far.path(middle, far.depth(middle))?;
            host_memory::reserve(&mut found.path, rest.len())?;
            found.path.extend(rest.iter().rev().skip(1));
        }
        Ok(found)
    }

    /// The searches may have grown past each other. Unless one has reached the other's end, every
    /// shortest path still crosses both frontiers.
    fn middle(&self, [source, target]: [u32; 2]) -> Result<Vec<u32>> {
        for (search, other_end) in [(&self.near, target), (&self.far, source)] {
            if search.state.visited.contains(other_end) {
                return Ok(vec![other_end]);
            }
        }
        let (mut shorter, mut other) = (&self.near, &self.far);
        if other.frontier().len() < shorter.frontier().len() {
            swap(&mut shorter, &mut other);
        }
        let is_shared = |&vertex: &u32| other.state.visited.contains(vertex);
        let shared = || shorter.frontier().filter(is_shared);
        let mut middle = Vec::new();
        if let Some(least) = shared().map(|vertex| other.state.depth(vertex)).min() {
            host_memory::reserve(&mut middle, shorter.frontier().len())?;
            middle.extend(shared().filter(|&vertex| other.state.depth(vertex) == least));
        }
        Ok(middle)
    }

    /// Lends the team to the search from the target.
    fn with_far<T>(&mut self, work: impl FnOnce(&mut Traversal) -> T) -> T {
        swap(&mut self.near.team, &mut self.far.team);
        let result = work(self.far);
        swap(&mut self.near.team, &mut self.far.team);
        result
    }
}
