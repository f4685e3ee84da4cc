//! Works out the ball of a vertex on a chain from the lists, for graphs that have no table of balls.

use super::balls::Hop;
use super::csr::Span;
use super::topology::Topology;
use super::warp;
use crate::{NONE, WARP_SIZE};

/// Half of the warp walks each way.
const REACH: u32 = WARP_SIZE / 2;

/// This lane's member of the ball around `centre`, whose `span` has at most two arcs. The ball ends
/// where the chain forks.
#[inline(always)]
pub(crate) unsafe fn hop(graph: &impl Topology, centre: u32, span: Span) -> Hop {
    let arc_of = |vertex: u32, span: Span, index: u32| {
        let mut heads = [NONE; 4];
        heads[0] = graph.target_if(index < span.len, vertex, span.start + index as u64);
        graph.drop_avoided([vertex; 4], &mut heads);
        heads[0]
    };
    let (distance, mut walked) = (1 + warp::lane() % REACH, 1);
    let (mut previous, mut vertex) = (centre, arc_of(centre, span, warp::lane() / REACH));
    loop {
        let span = graph.span_if(vertex != NONE, vertex);
        let (first, second) = (arc_of(vertex, span, 0), arc_of(vertex, span, 1));
        let forks = span.len > 2 || (span.len == 2 && first != previous && second != previous);
        if walked == distance || forks || vertex == NONE {
            return Hop {
                to: if walked == distance { vertex } else { NONE },
                distance,
                is_on_rim: forks || distance == REACH,
            };
        }
        let next = if first == previous { second } else { first };
        (previous, vertex, walked) = (vertex, next, walked + 1);
    }
}
