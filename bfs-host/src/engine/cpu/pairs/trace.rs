//! The arcs on a pair's shortest paths, traced outwards from where its two searches met.

use super::both_ends::BothEnds;
use crate::engine::backend::Scope;
use crate::engine::cpu::CpuGraph;
use crate::graph::{Adjacency, with_adjacency};
use crate::support::host_memory::{self, reserve};
use crate::{CancelToken, Result};

pub fn path_arcs(
    graph: &CpuGraph,
    mut searches: BothEnds<'_>,
    scope: Scope<'_>,
    ends: [u32; 2],
) -> Result<Vec<[u32; 2]>> {
    let (middle, mut arcs) = (searches.meet(graph, scope, false, ends)?, Vec::new());
    // Each search is followed back to where it began, against its own direction.
    for (search, reverse) in [(&searches.near.state, true), (&searches.far.state, false)] {
        let (lists, avoiding) = (&graph.sides(reverse)?.0.lists, graph.avoiding(reverse));
        let mut layer = host_memory::copied(&middle)?;
        for depth in (0..middle.first().map_or(0, |&at| search.depth(at))).rev() {
            CancelToken::check(scope.cancel)?;
            let known = arcs.len();
            with_adjacency!(lists, |lists| for from in layer.drain(..) {
                reserve(&mut arcs, lists.degree(from) as usize)?;
                let is_next = |&to: &u32| search.depth(to) == depth && avoiding.allows(from, to);
                let arc = |to| if reverse { [to, from] } else { [from, to] };
                arcs.extend(lists.neighbors(from).filter(is_next).map(arc));
            });
            reserve(&mut layer, arcs.len() - known)?;
            layer.extend(arcs[known..].iter().map(|arc| arc[usize::from(!reverse)]));
            layer.sort_unstable();
            layer.dedup();
        }
    }
    Ok(arcs)
}
