//! Graphs and results in an application's own device memory, under the emulator. The tests in
//! `tests/driver` do the same on a GPU.

use crate::question::{Answer, Question};
use crate::sanitized::occupancy_grid;
use crate::shapes::generated;
use crate::subject::{Subject, assert_same};
use bfs_host::internals::{Emulator, EmulatorSettings, engine_on};
use bfs_host::{DeviceBuffers, DeviceCsr, DeviceGraph, Graph, Result, validate};
use fastrand::Rng;
use std::sync::Arc;

fn borrow(emulator: &Arc<Emulator>, graph: &Graph) -> Result<DeviceGraph> {
    let (mut offsets, mut targets) = (vec![0], Vec::new());
    for vertex in 0..graph.vertex_count() {
        targets.extend(graph.neighbors(vertex));
        offsets.push(targets.len() as u32);
    }
    let csr = DeviceCsr::new(
        graph.vertex_count(),
        graph.arc_count(),
        emulator.place(&offsets),
        emulator.place(&targets),
        graph.direction(),
    );
    // SAFETY: the arrays have these lengths, and the engine keeps the emulator that owns them.
    unsafe { engine_on(Arc::clone(emulator)).borrow_csr(csr) }
}

/// A searcher may assume nothing about a caller's buffers, nor about its own after using those.
#[test]
fn searches_alternate_between_the_callers_buffers_and_the_searchers() {
    let mut rng = Rng::with_seed(1);
    for generator in ["dkron:8", "comet:7+21", "road:17x15"] {
        let emulator = Arc::new(Emulator::new(EmulatorSettings::default()));
        let graph = generated(generator);
        let uploaded = borrow(&emulator, &graph).unwrap();
        let mut subject = Subject::new(generator.into(), graph.clone(), uploaded);
        let count = graph.vertex_count();
        for _ in 0..25 {
            let question = Question::random(&mut rng, count);
            let (query, case) = (question.query(), question.describe());
            let junk = vec![rng.u32(..3); count as usize];
            let (at_depths, at_parents) = (emulator.place(&junk), emulator.place(&junk));
            let lends_parents = rng.bool();
            let mut buffers = DeviceBuffers::new(at_depths);
            if lends_parents {
                buffers = buffers.parents(at_parents);
            }
            // SAFETY: each buffer has a word for each vertex, and nothing else uses it.
            let search = unsafe { subject.searcher.search_into(&query, buffers) }.unwrap();

            let depths = emulator.fetch(at_depths, junk.len());
            let expected = Answer::to(&question, &graph);
            assert_same(&depths, &expected.depths, "depth", &case);
            let parents = match lends_parents {
                true => Some(emulator.fetch(at_parents, junk.len())),
                false => question.has_parents().then(|| search.parents().unwrap()),
            };
            validate(&graph, &query, &depths, parents.as_deref()).expect(&case);
            assert_eq!(search.visits().unwrap().len() as u32, expected.reached());

            let own_searches = rng.u32(..3);
            subject.check_random(&mut rng, own_searches);
        }
    }
}

/// The index of a skewed graph includes a sorted copy of the caller's lists.
#[test]
fn an_index_that_is_given_up_takes_its_copy_of_the_lists_with_it() {
    const PAGE: u64 = 1024;
    let graph = generated("kron:8");
    let load = |memory_bytes| {
        let emulator = Arc::new(Emulator::new(EmulatorSettings {
            memory_bytes,
            page_bytes: PAGE,
            ..Default::default()
        }));
        let uploaded = borrow(&emulator, &graph).unwrap();
        let (plan, held) = (uploaded.memory().unwrap(), emulator.usage().live_bytes);
        Subject::new(format!("{memory_bytes} bytes"), graph.clone(), uploaded)
            .check(&Question::from(&[0]).parents());
        (plan, held)
    };
    let (full, _) = load(1 << 30);
    assert!(full.index_bytes() > 4 * graph.arc_count());

    // Each plan allows an index that the rounding to pages does not: first the packed lists.
    let (unpacked, _) = load(full.peak_bytes());
    assert!((1..full.index_bytes()).contains(&unpacked.index_bytes()));
    let (plan, held) = load(unpacked.peak_bytes());
    assert_eq!((plan.index_bytes(), held), (0, 0));
}

#[test]
fn device_arrays_are_reused_and_may_outlive_their_searcher() {
    let emulator = Arc::new(Emulator::new(EmulatorSettings::default()));
    let uploaded = borrow(&emulator, &generated("chain:4")).unwrap();
    let mut searcher = bfs_host::Searcher::new(&uploaded).unwrap();
    let query = bfs_host::Query::new(&[1]).parents();
    let held = Vec::from_iter((0..3).map(|_| searcher.search_to_device(&query).unwrap()));
    let before = emulator.usage();
    drop(held);
    assert_eq!(emulator.usage().live_resources, before.live_resources - 2);
    let (depths, parents) = searcher.search_to_device(&query).unwrap();
    assert_eq!(emulator.usage().allocations, before.allocations);

    drop((searcher, uploaded));
    assert_eq!(emulator.usage().live_resources, 2);
    assert_eq!(emulator.fetch(depths.address(), 4), [1, 0, 1, 2]);
    assert_eq!(emulator.fetch(parents.unwrap().address(), 4), [1, 1, 1, 2]);
    drop(depths);
    assert_eq!(emulator.usage().live_resources, 0);
}

#[test]
fn parents_on_the_device_prefer_straight_moves_as_those_on_the_host_do() {
    let emulator = Arc::new(Emulator::new(EmulatorSettings::default()));
    for size in [[13, 9, 1], [7, 5, 4]] {
        let graph = occupancy_grid(size, bfs_host::Connectivity::All);
        let uploaded = engine_on(Arc::clone(&emulator)).upload(&graph).unwrap();
        let mut searcher = bfs_host::Searcher::new(&uploaded).unwrap();
        let hub = (0..graph.vertex_count())
            .max_by_key(|&cell| graph.out_degree(cell))
            .unwrap();
        let (sources, near) = ([hub, 0], Vec::from_iter(graph.neighbors(hub)));
        let (query, edges) = (bfs_host::Query::new(&sources).parents(), [[near[1], hub]]);
        for query in [
            query.clone(),
            query.clone().nearest_sources().max_depth(3),
            query.clone().avoid(&near[2..3]).avoid_edges(&edges),
        ] {
            let expected = searcher.search(&query).unwrap().parents().unwrap();
            let parents = searcher.search_to_device(&query).unwrap().1.unwrap();
            assert_eq!(emulator.fetch(parents.address(), expected.len()), expected);
        }
    }
}

#[test]
fn a_pool_makes_a_searcher_only_when_all_are_in_use() {
    let emulator = Arc::new(Emulator::new(EmulatorSettings::default()));
    let pool = bfs_host::SearcherPool::new(&borrow(&emulator, &generated("chain:3")).unwrap());
    let nested =
        || pool.with(|outer| Result::Ok([pool.with(|inner| inner.run(2))?, outer.run(0)?]));
    assert_eq!(nested().unwrap(), [[2, 1, 0], [0, 1, 2]]);
    let before = emulator.usage().allocations;
    assert!(pool.with(|searcher| searcher.run(3)).is_err());
    assert_eq!(nested().unwrap(), [[2, 1, 0], [0, 1, 2]]);
    assert_eq!(emulator.usage().allocations, before);
}
