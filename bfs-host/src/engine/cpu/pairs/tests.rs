//! What depends on the number of threads, a scout's share, and the in-edges' having been dropped.

use super::*;
use crate::engine::cpu::CpuLists;
use crate::testing::{generate, with_threads};
use crate::{Graph, Query, UNREACHED, reference_depths};
use std::ops::ControlFlow;

fn prepared(graph: &Graph<'static>, has_in_edges: bool) -> CpuGraph {
    let in_edges = has_in_edges.then(|| CpuLists::new(graph.transposed().unwrap()).unwrap());
    CpuGraph {
        forward: CpuLists::new(graph.clone()).unwrap(),
        backward: in_edges,
        closures: Default::default(),
    }
}

fn request(graph: &CpuGraph) -> PairRequest<'static> {
    PairRequest {
        paths: true,
        max_depth: u32::MAX,
        reverse: false,
        has_in_edges: graph.has_in_edges(),
        diagonal_grid: None,
        cancel: None,
        memory_limit: u64::MAX,
    }
}

fn check(graph: &Graph<'_>, [source, target]: [u32; 2], depth: u32, path: &[u32]) {
    let depths = reference_depths(graph, &Query::new(&[source])).unwrap();
    assert_eq!(depth, depths[target as usize], "{source} to {target}");
    assert_eq!(path.len() as u32, depth.wrapping_add(1));
    if depth != UNREACHED {
        assert_eq!([path[0], path[depth as usize]], [source, target]);
        let is_arc = |&[from, to]: &[u32; 2]| graph.neighbors(from).any(|other| other == to);
        assert!(path.array_windows().all(is_arc));
    }
}

#[test]
fn every_way_gives_the_same_depths_on_any_pool() {
    for generator in ["dkron:11", "road:70x70", "comet:9+300"] {
        let graph = generate(generator);
        let spread = |index: u32| index.wrapping_mul(2_654_435_761) % graph.vertex_count();
        let pairs: Vec<_> = (0..30)
            .map(|index| [spread(index), spread(index * index)])
            .collect();
        for (threads, has_in_edges) in [(1, true), (3, false), (8, true)] {
            let lists = prepared(&graph, has_in_edges);
            let (request, mut finder) = (request(&lists), PairFinder::default());
            let traversal = &mut Traversal::new(graph.vertex_count(), threads).unwrap();
            with_threads(threads, || {
                let mut listed = pairs.iter();
                let outcome =
                    finder.list(&lists, traversal, &request, &pairs, &mut |depth, path| {
                        check(&graph, *listed.next().unwrap(), depth, path);
                        ControlFlow::Continue(())
                    });
                assert!(outcome.is_ok() && listed.next().is_none());
                for &ends in &pairs {
                    let by_team = finder.with_team(&lists, traversal, &request, ends);
                    for found in [by_team, from_source(&lists, traversal, &request, ends)] {
                        let found = found.unwrap();
                        check(&graph, ends, found.depth, &found.path);
                    }
                }
            });
        }
    }
}

#[test]
fn a_scout_grows_the_cheaper_side_and_keeps_to_its_share() {
    let arcs = (1..=5000)
        .map(|leaf| (0, leaf))
        .chain([(1, 5001), (5001, 5002)]);
    let fan = Graph::from_edges(5003, arcs, crate::Direction::Directed).unwrap();
    let mut scout = Scout::new(5003).unwrap();
    for (has_in_edges, answer) in [(false, None), (true, Some((3, 4)))] {
        let lists = prepared(&fan, has_in_edges);
        let found = scout
            .search(&lists, &request(&lists), [0, 5002], 100)
            .unwrap();
        assert_eq!(found.map(|found| (found.depth, found.reached)), answer);
    }
}

#[test]
fn pairs_that_outgrow_their_scouts_keep_their_places() {
    let chain = generate("chain:100000");
    let lists = prepared(&chain, true);
    // With fewer pairs than threads, a scout's share is small.
    let pairs = [[5, 7], [0, 99_999], [9, 9], [90_000, 1], [3, 2]];
    let (traversal, mut depths) = (&mut Traversal::new(100_000, 8).unwrap(), Vec::new());
    let mut finder = PairFinder::default();
    let outcome = finder.list(
        &lists,
        traversal,
        &request(&lists),
        &pairs,
        &mut |depth, _| {
            depths.push(depth);
            ControlFlow::Continue(())
        },
    );
    assert!(outcome.is_ok() && finder.far.is_some());
    assert_eq!(depths, [2, 99_999, 0, 89_999, 1]);
}

#[test]
fn components_need_no_in_edges() {
    let graph = generate("dkron:12");
    let roots = |has_in_edges, threads| {
        let link = || crate::engine::cpu::components::link(&prepared(&graph, has_in_edges));
        let mut links = with_threads(threads, link).unwrap();
        for vertex in 0..links.len() {
            links[vertex] = links[links[vertex] as usize];
        }
        links
    };
    assert!(roots(false, 8) == roots(true, 1));
}
