//! What depends on the number of threads, a scout's share, and the in-edges' having been dropped.

use super::*;
use crate::engine::backend::Scope;
use crate::engine::cpu::{CpuGraph, CpuLists};
use crate::engine::scouts::Errand;
use crate::testing::{generate, with_threads};
use crate::{Engine, Graph, Pairs, Query, Searcher, UNREACHED, reference_depths};
use std::ops::ControlFlow;
use std::sync::Arc;

fn prepared(graph: &Graph<'static>, has_in_edges: bool) -> CpuGraph {
    let in_edges = has_in_edges.then(|| CpuLists::new(graph.transposed().unwrap()).unwrap());
    CpuGraph {
        forward: CpuLists::new(graph.clone()).unwrap(),
        backward: in_edges,
        avoided: Default::default(),
    }
}

fn scope(has_in_edges: bool) -> Scope<'static> {
    Scope {
        max_depth: u32::MAX,
        reverse: false,
        has_in_edges,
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
        let ends = pairs.as_flattened();
        for (threads, has_in_edges) in [(1, true), (3, false), (8, true)] {
            let mut uploaded = Engine::cpu().upload(&graph).unwrap();
            uploaded.resident = Arc::new(prepared(&graph, has_in_edges));
            let mut searcher = Searcher::new(&uploaded).unwrap();
            let mut workspace = uploaded.resident.workspace(None).unwrap();
            with_threads(threads, || {
                let mut answers = 0;
                for asked in [Pairs::new(&pairs), Pairs::matrix(&ends[..11], &ends[20..])] {
                    let outcome = searcher.pairs(&asked.paths(), |pair| {
                        let (ends, path) = ([pair.source(), pair.target()], pair.path());
                        check(
                            &graph,
                            ends,
                            pair.depth().unwrap_or(UNREACHED),
                            path.unwrap_or(&[]),
                        );
                        answers += 1;
                        ControlFlow::Continue(())
                    });
                    outcome.unwrap();
                }
                assert_eq!(answers, 30 + 11 * 40);
                for &ends in &pairs {
                    let met = workspace
                        .meet(scope(has_in_edges), ends, true)
                        .unwrap()
                        .unwrap();
                    check(&graph, ends, met.depth, &met.path);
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
    for (has_in_edges, expected) in [(false, (UNREACHED, 0)), (true, (3, 4))] {
        let mission = Mission {
            errand: Errand::Path,
            scope: scope(has_in_edges),
            questions: 1,
        };
        let answer = scout.search(&prepared(&fan, has_in_edges), &mission, [0, 5002], 100);
        assert_eq!(answer.map(|at| (at.depth, at.reached)).unwrap(), expected);
    }
}

#[test]
fn pairs_that_outgrow_their_scouts_keep_their_places() {
    let mut searcher =
        Searcher::new(&Engine::cpu().upload(&generate("chain:100000")).unwrap()).unwrap();
    // With fewer pairs than threads, a scout's share is small.
    let (pairs, mut depths) = (
        [[5, 7], [0, 99_999], [9, 9], [90_000, 1], [3, 2]],
        Vec::new(),
    );
    let outcome = with_threads(8, || {
        searcher.pairs(&Pairs::new(&pairs), |pair| {
            depths.extend(pair.depth());
            ControlFlow::Continue(())
        })
    });
    outcome.unwrap();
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
