//! What depends on the number of threads. The suite that all engines share covers the rest.

use crate::testing::{generate, with_threads};
use crate::*;
use rayon::prelude::*;
use std::ops::ControlFlow;

fn searcher(graph: &Graph<'_>) -> Searcher {
    Searcher::new(&Engine::cpu().upload(graph).unwrap()).unwrap()
}

fn check(graph: &Graph<'_>, searcher: &mut Searcher, query: &Query<'_>) {
    let search = searcher.search(query).unwrap();
    let depths = search.depths().unwrap();
    assert!(
        depths == reference_depths(graph, query).unwrap(),
        "{graph:?} {query:?}"
    );
    validate_search(graph, query, &search).unwrap();
    let visits = search.visits().unwrap();
    assert!(
        visits
            .iter()
            .all(|visit| depths[visit.vertex as usize] == visit.depth)
    );
    let levels = visits.chunk_by(|a, b| a.depth == b.depth);
    assert!(
        levels
            .map(|level| level.len() as u32)
            .eq(search.level_sizes().iter().copied())
    );
    let targets = query.targets.unwrap_or_default().iter().copied();
    assert_eq!(
        search.target(),
        targets.filter(|&at| depths[at as usize] != UNREACHED).min()
    );
}

#[test]
fn one_searcher_answers_every_kind_of_query_on_any_pool() {
    let cave = Grid::new([24, 20, 18], Connectivity::All, |[x, y, z]| {
        (x + y * y + z) % 17 != 0
    });
    let mut graphs = [
        "kron:12",
        "dkron:12",
        "road:120x120",
        // Its levels are wide enough to share, and too narrow for a sweep: threads race to claim.
        "grid:300x300",
        "star:70000",
        "comet:9+200",
    ]
    .map(generate)
    .to_vec();
    graphs.extend([
        Graph::from_grid(cave.unwrap()),
        with_wide_offsets(&graphs[1]),
    ]);
    for graph in &graphs {
        let hub = [(0..graph.vertex_count())
            .max_by_key(|&at| graph.out_degree(at))
            .unwrap()];
        let many: Vec<u32> = (1..graph.vertex_count()).step_by(23).collect();
        let queries = [
            Query::new(&hub),
            Query::new(&many).nearest_sources().parents(),
            Query::new(&hub).max_depth(1).strategy(Strategy::BottomUp),
            Query::new(&many[..3])
                .nearest_sources()
                .max_depth(1)
                .reverse(),
            Query::new(&hub).parents().strategy(Strategy::TopDown),
            Query::new(&hub).nearest_sources(),
            Query::new(&many)
                .nearest_sources()
                .parents()
                .strategy(Strategy::BottomUp),
            Query::new(&many)
                .parents()
                .reverse()
                .strategy(Strategy::BottomUp),
            Query::new(&hub).targets(&many),
            Query::new(&many).targets(&[702, 700]),
        ];
        let mut searcher = searcher(graph);
        for threads in [1, 3, 8] {
            with_threads(threads, || {
                queries
                    .iter()
                    .for_each(|query| check(graph, &mut searcher, query));
            });
        }
    }
}

#[test]
fn searches_from_inside_and_outside_a_busy_pool_finish() {
    let graph = generate("urand:12");
    let search = |source| check(&graph, &mut searcher(&graph), &Query::new(&[source]));
    std::thread::scope(|scope| {
        for source in 0..8 {
            scope.spawn(move || search(source));
        }
        (0..16).into_par_iter().for_each(search);
    });
}

#[test]
fn a_search_of_two_million_levels_finishes() {
    let mut searcher = searcher(&generate("chain:2000001"));
    let search = searcher
        .search(&Query::new(&[0]).targets(&[2_000_000]))
        .unwrap();
    assert!(
        search
            .path()
            .unwrap()
            .unwrap()
            .into_iter()
            .eq(0..=2_000_000)
    );
}

#[test]
fn batches_keep_their_order_and_stop_when_told() {
    let graph = generate("dkron:8");
    let sources: Vec<u32> = (0..500).map(|index| index * 7 % 256).collect();
    let batch = Batch::new(&sources).depths().reverse().max_depth(2);
    for (threads, wanted) in [(1, 500), (3, 500), (3, 200)] {
        let mut seen = Vec::new();
        let each = |summary: &Summary<'_>| {
            let source = [summary.source()];
            let expected = reference_depths(&graph, &Query::new(&source).reverse().max_depth(2));
            assert_eq!(summary.depths().unwrap(), expected.unwrap());
            seen.push(summary.source());
            match seen.len() < wanted {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        };
        with_threads(threads, || searcher(&graph).batch(&batch, each)).unwrap();
        assert_eq!(seen, sources[..wanted]);
    }
}

#[test]
fn a_cancelled_batch_reports_no_more_and_leaves_the_searcher_usable() {
    let graph = generate("grid:9x9");
    let (mut searcher, token, mut reports) = (searcher(&graph), CancelToken::new(), 0);
    let outcome = searcher.batch(&Batch::new(&[5; 300]).cancel_with(&token), |_| {
        reports += 1;
        token.cancel();
        ControlFlow::Continue(())
    });
    assert!(matches!((outcome, reports), (Err(Error::Cancelled), 1)));
    check(&graph, &mut searcher, &Query::new(&[7]));
}

mod teams {
    use crate::engine::cpu::team::Team;
    use crate::testing::with_threads;
    use std::panic::{AssertUnwindSafe, catch_unwind};

    #[test]
    fn every_part_runs_once_however_few_helpers_come() {
        for threads in [1, 4] {
            with_threads(threads, || {
                let mut team = Team::new(4);
                for count in (0..40).cycle().take(400) {
                    let mut parts = vec![0; count];
                    team.for_each(&mut parts, |index, part| *part += index + 1);
                    assert!(parts.into_iter().eq(1..=count));
                }
            });
        }
    }

    #[test]
    fn a_panic_reaches_the_leader_after_the_other_parts_have_run() {
        let mut parts = [false; 9];
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            Team::new(3).for_each(&mut parts, |index, done| {
                assert_ne!(index, 4);
                *done = true;
            });
        }));
        assert!(outcome.is_err());
        assert_eq!(parts.iter().filter(|&&done| done).count(), 8);
    }
}

/// Only a bottom-up step can find anything in a graph that has nothing but its in-edges.
#[test]
fn a_forced_strategy_holds_with_nearest_sources() {
    let lists = |edges: &[(u32, u32)]| {
        let graph = Graph::from_edges(3, edges.iter().copied(), Direction::Directed);
        super::CpuLists::new(graph.unwrap()).unwrap()
    };
    let mut uploaded = Engine::cpu().upload(&generate("chain:3")).unwrap();
    uploaded.resident = std::sync::Arc::new(super::CpuGraph {
        forward: lists(&[]),
        backward: Some(lists(&[(1, 2), (1, 0)])),
        avoided: Default::default(),
    });
    let mut searcher = Searcher::new(&uploaded).unwrap();
    for (strategy, middle) in [(Strategy::BottomUp, 0), (Strategy::TopDown, UNREACHED)] {
        let query = Query::new(&[0, 2]).nearest_sources().strategy(strategy);
        let nearest = searcher.search(&query).unwrap().nearest_sources();
        assert_eq!(nearest.unwrap(), [0, middle, 2]);
    }
}

fn with_wide_offsets(graph: &Graph<'_>) -> Graph<'static> {
    let (offsets, targets) = graph.csr::<u64>().unwrap();
    Graph::from_owned_csr(offsets.into(), targets.into(), graph.direction()).unwrap()
}
