//! A graph that passes 2^32 arcs only by being symmetrised, on a card with room for it.

use bfs_host::{Direction, Edges, Engine, Query, Searcher, Strategy};
use rayon::prelude::*;
use std::time::Instant;

const VERTICES: u32 = 1 << 26;
const STRIDES: usize = 33;

/// The ids ascend with gaps, from below zero.
fn id(vertex: u32) -> i32 {
    (vertex % VERTICES) as i32 * 29 - 1_000_000_000
}

/// Every vertex is joined to those a stride away, round a ring, so no host copy of the lists is
/// needed to check a result.
fn neighbors(vertex: u32, strides: &[u32]) -> impl Iterator<Item = u32> {
    let both_ways = move |&stride: &u32| [vertex + stride, vertex + VERTICES - stride];
    strides.iter().flat_map(both_ways).map(|v| v % VERTICES)
}

#[test]
#[ignore = "needs an NVIDIA GPU with 80 GB"]
fn a_search_past_32_bits_of_arcs_is_right() {
    let mut rng = fastrand::Rng::with_seed(1);
    let strides = [(); STRIDES].map(|()| rng.u32(1..VERTICES / 2));
    let rows = (0..STRIDES * VERTICES as usize).into_par_iter();
    let sources: Vec<_> = rows.clone().map(|row| id(row as u32)).collect();
    let target = |row: usize| id((row as u32).wrapping_add(strides[row / VERTICES as usize]));
    let targets: Vec<_> = rows.map(target).collect();
    let (engine, start) = (Engine::gpu(0).unwrap(), Instant::now());
    let built = engine.build(&Edges::new(&sources, &targets, Direction::Undirected));
    println!("build: {:.1?}", start.elapsed());
    let built = built.unwrap();
    let (uploaded, ids) = (built.graph(), built.ids().unwrap());
    assert!(u32::try_from(sources.len()).is_ok());
    let is_in_place = |vertex| ids.integer(vertex) == Some(id(vertex).into());
    assert!(ids.len() == VERTICES && (0..VERTICES).into_par_iter().all(is_in_place));
    assert_ne!(uploaded.memory().unwrap().building_bytes(), 0);
    assert_eq!(uploaded.arc_count(), 66 << 26);

    let (mut searcher, source) = (Searcher::new(uploaded).unwrap(), [VERTICES - 1]);
    for strategy in [Strategy::Auto, Strategy::TopDown, Strategy::BottomUp] {
        let query = Query::new(&source).parents().strategy(strategy);
        let search = searcher.search(&query).unwrap();
        println!("{strategy:?}: {:.1?}", search.elapsed());
        assert_eq!(search.reached(), VERTICES);
        let (depths, parents) = (search.depths().unwrap(), search.parents().unwrap());
        let depth = |vertex: u32| depths[vertex as usize];
        let is_right = |vertex: u32| {
            let parent = parents[vertex as usize];
            if vertex == source[0] {
                return (depth(vertex), parent) == (0, vertex);
            }
            let nearest = neighbors(vertex, &strides).map(depth).min();
            nearest == depth(vertex).checked_sub(1)
                && neighbors(vertex, &strides).any(|other| other == parent)
                && nearest == Some(depth(parent))
        };
        let wrong = (0..VERTICES).into_par_iter().find_any(|&v| !is_right(v));
        assert_eq!(wrong, None, "{strategy:?}");
    }
}
