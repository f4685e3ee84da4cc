//! Seeded sources and pairs for benchmarks. They depend on the graph and the seed, never on the engine.

use bfs_host::internals::{mix, reserve, vertices_where};
use bfs_host::{Direction, Engine, Graph, Query, Result, Searcher, UNREACHED};

/// How many vertices are tried in looking for the giant component.
const PIVOT_TRIALS: usize = 16;
/// On a directed graph, how many vertices are tried for each source that is still missing.
const TRIALS_PER_SOURCE: usize = 16;

/// The giant component: what the best vertex that was tried, the pivot, reaches in the direction
/// given, and what reaches it.
pub struct Giant {
    searcher: Searcher,
    reverse: bool,
    /// How many vertices the pivot reaches.
    reach: u32,
    from_pivot: Vec<u32>,
    /// Only a directed graph has depths of their own this way.
    to_pivot: Option<Vec<u32>>,
    seed: u64,
}

impl Giant {
    /// `None` if the graph has no vertex.
    pub fn find(graph: &Graph<'_>, seed: u64, reverse: bool) -> Result<Option<Self>> {
        let Some(hub) = graph.hub() else {
            return Ok(None);
        };
        let mut searcher = Searcher::new(&Engine::cpu().upload(graph)?)?;
        let has_edges = |vertex| graph.out_degree(vertex) > 0;
        let with_edges = vertices_where(graph.vertex_count(), has_edges)?;
        let half = with_edges.len() / 2;
        let candidates = [vec![hub], draw(with_edges, PIVOT_TRIALS, !seed)].concat();

        let (mut pivot, mut reach, mut from_pivot) = (&candidates[..1], 0, Vec::new());
        for candidate in candidates.chunks(1) {
            let search = searcher.search(&query(candidate, reverse))?;
            if search.reached() > reach {
                (pivot, reach, from_pivot) = (candidate, search.reached(), search.depths()?);
            }
            if reach as usize > half {
                break;
            }
        }
        let to_pivot = (graph.direction() == Direction::Directed)
            .then(|| searcher.search(&query(pivot, !reverse))?.depths());
        Ok(Some(Self {
            to_pivot: to_pivot.transpose()?,
            searcher,
            reverse,
            reach,
            from_pivot,
            seed,
        }))
    }

    /// Up to `count` distinct sources that are `usable`. A longer list starts with a shorter one.
    ///
    /// On a directed graph, each reaches at least half as many vertices as the pivot.
    pub fn sources(&mut self, count: usize, usable: impl Fn(u32) -> bool) -> Result<Vec<u32>> {
        // Whatever reaches the pivot reaches all that the pivot does.
        let mut sources = draw(reached(self.to_pivot(), &usable)?, count, self.seed);

        // With few cycles, few vertices may reach the pivot, and others are tried one by one.
        if let Some(depths) = self.to_pivot.as_ref().filter(|_| sources.len() < count) {
            let is_other = |vertex: u32| depths[vertex as usize] == UNREACHED && usable(vertex);
            let others = vertices_where(depths.len() as u32, is_other)?;
            for other in draw(others, count.saturating_mul(TRIALS_PER_SOURCE), self.seed) {
                let search = self.searcher.search(&query(&[other], self.reverse))?;
                if search.reached() >= self.reach.div_ceil(2) {
                    sources.push(other);
                }
                if sources.len() == count {
                    break;
                }
            }
        }
        Ok(sources)
    }

    /// `count` random pairs of `usable` vertices, or none if there are none. In the direction
    /// given, each has a path through the pivot.
    pub fn pairs(&self, count: usize, usable: impl Fn(u32) -> bool) -> Result<Vec<[u32; 2]>> {
        let pools = [
            reached(self.to_pivot(), &usable)?,
            reached(&self.from_pivot, &usable)?,
        ];
        let mut pairs = Vec::new();
        if pools.iter().all(|pool| !pool.is_empty()) {
            reserve(&mut pairs, count)?;
            let end = |index: usize, side: usize| {
                let random = mix(mix(mix(self.seed)).wrapping_add((2 * index + side) as u64));
                pools[side][(random % pools[side].len() as u64) as usize]
            };
            pairs.extend((0..count).map(|index| [end(index, 0), end(index, 1)]));
        }
        Ok(pairs)
    }

    fn to_pivot(&self) -> &[u32] {
        self.to_pivot.as_ref().unwrap_or(&self.from_pivot)
    }
}

fn reached(depths: &[u32], usable: impl Fn(u32) -> bool) -> Result<Vec<u32>> {
    let is_member = |vertex: u32| depths[vertex as usize] != UNREACHED && usable(vertex);
    vertices_where(depths.len() as u32, is_member)
}

fn query(source: &[u32], reverse: bool) -> Query<'_> {
    let query = Query::new(source);
    if reverse { query.reverse() } else { query }
}

/// Up to `count` members of `pool`, at random and without repeats.
pub fn draw(mut pool: Vec<u32>, count: usize, seed: u64) -> Vec<u32> {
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

    fn benchmark_sources(
        graph: &Graph,
        count: usize,
        seed: u64,
        reverse: bool,
    ) -> Result<Vec<u32>> {
        (Giant::find(graph, seed, reverse)?.unwrap()).sources(count, |_| true)
    }

    #[test]
    fn pairs_have_a_path_and_spread_over_what_is_usable() {
        // 0 to 9 lead to a cycle of 10 to 19, which leads to 20 to 29.
        let spokes = (10..20).flat_map(|v| [(v - 10, v), (v, 10 + (v + 1) % 10), (v, v + 10)]);
        let graph = Graph::from_edges(40, spokes, Direction::Directed).unwrap();
        for reverse in [false, true] {
            let giant = Giant::find(&graph, 1, reverse).unwrap().unwrap();
            let mut pairs = giant.pairs(10_000, |vertex| vertex != 15).unwrap();
            assert_eq!(pairs.len(), 10_000);
            pairs
                .iter_mut()
                .for_each(|pair| pair.rotate_left(reverse.into()));
            pairs.sort_unstable();
            pairs.dedup();
            let ends = |range: std::ops::Range<u32>| range.filter(|&vertex| vertex != 15);
            let all = ends(0..20).flat_map(|from| ends(10..30).map(move |to| [from, to]));
            assert!(pairs.into_iter().eq(all));
        }
    }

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
