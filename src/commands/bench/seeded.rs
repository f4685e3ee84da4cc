//! Seeded sources for benchmarks. They depend on the graph and the seed, never on the engine.

use bfs_host::internals::{hub, mix, vertices_where};
use bfs_host::{Direction, Engine, Graph, Query, Result, Searcher, UNREACHED};

/// How many vertices are tried in looking for the giant component.
const PIVOT_TRIALS: usize = 16;
/// On a directed graph, how many vertices are tried for each source that is still missing.
const TRIALS_PER_SOURCE: usize = 16;

/// Up to `count` distinct sources in the giant component. A longer list starts with a shorter one.
///
/// On a directed graph, each reaches (in the direction given) at least half as many vertices as the
/// best vertex that was tried.
pub fn benchmark_sources(
    graph: &Graph<'_>,
    count: usize,
    seed: u64,
    reverse: bool,
) -> Result<Vec<u32>> {
    let Some(hub) = hub(graph) else {
        return Ok(Vec::new());
    };
    let mut searcher = Searcher::new(&Engine::cpu().upload(graph)?)?;
    let vertex_count = graph.vertex_count();
    let with_edges = vertices_where(vertex_count, |vertex| graph.out_degree(vertex) > 0)?;
    let half = with_edges.len() / 2;
    let candidates = [vec![hub], draw(with_edges, PIVOT_TRIALS, !seed)].concat();

    let (mut pivot, mut reach, mut depths) = (&candidates[..1], 0, Vec::new());
    for candidate in candidates.chunks(1) {
        let search = searcher.search(&query(candidate, reverse))?;
        if search.reached() > reach {
            (pivot, reach, depths) = (candidate, search.reached(), search.depths()?);
        }
        if reach as usize > half {
            break;
        }
    }

    // Whatever reaches the pivot reaches all that the pivot does.
    let is_directed = graph.direction() == Direction::Directed;
    if is_directed {
        depths = searcher.search(&query(pivot, !reverse))?.depths()?;
    }
    let reaches_pivot = |vertex: u32| depths[vertex as usize] != UNREACHED;
    let mut sources = draw(vertices_where(vertex_count, reaches_pivot)?, count, seed);

    // With few cycles, few vertices may reach the pivot, and others are tried one by one.
    if is_directed && sources.len() < count {
        let others = vertices_where(vertex_count, |vertex| !reaches_pivot(vertex))?;
        for other in draw(others, count.saturating_mul(TRIALS_PER_SOURCE), seed) {
            let reached = searcher.search(&query(&[other], reverse))?.reached();
            if reached >= reach.div_ceil(2) {
                sources.push(other);
            }
            if sources.len() == count {
                break;
            }
        }
    }
    Ok(sources)
}

fn query(source: &[u32], reverse: bool) -> Query<'_> {
    let query = Query::new(source);
    if reverse { query.reverse() } else { query }
}

/// Up to `count` members of `pool`, at random and without repeats.
fn draw(mut pool: Vec<u32>, count: usize, seed: u64) -> Vec<u32> {
    let count = count.min(pool.len());
    for drawn in 0..count {
        let left = (pool.len() - drawn) as u64;
        pool.swap(
            drawn,
            drawn + (mix(mix(seed).wrapping_add(drawn as u64)) % left) as usize,
        );
    }
    pool[..count].to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_avoid_a_small_component_that_holds_the_hub() {
        let star = (1..6).map(|leaf| (0, leaf));
        let chain = (10..99).map(|vertex| (vertex, vertex + 1));
        let graph = Graph::from_edges(200, star.chain(chain), Direction::Undirected).unwrap();
        let mut sources = benchmark_sources(&graph, 1000, 7, false).unwrap();
        assert_eq!(
            benchmark_sources(&graph, 9, 7, false).unwrap(),
            sources[..9]
        );
        assert_ne!(
            benchmark_sources(&graph, 9, 8, false).unwrap(),
            sources[..9]
        );
        sources.sort_unstable();
        assert!(sources.into_iter().eq(10..100));
    }

    #[test]
    fn sources_of_a_graph_with_no_cycle_reach_far_in_the_direction_asked() {
        let graph =
            Graph::from_edges(100, (0..99).map(|v| (v, v + 1)), Direction::Directed).unwrap();
        let [forward, backward] =
            [false, true].map(|reverse| benchmark_sources(&graph, 20, 1, reverse).unwrap());
        assert_eq!((forward.len(), backward.len()), (20, 20));
        assert!(forward.iter().all(|&source| source <= 50), "{forward:?}");
        assert!(backward.iter().all(|&source| source >= 25), "{backward:?}");
    }
}
