//! Graphs whose lists stay partly in page-locked host memory.

use crate::avoiding;
use crate::question::Question;
use crate::rig::Rig;
use crate::shapes::generated;
use crate::subject::Subject;
use bfs_host::internals::{Emulator, EmulatorSettings, engine_on};
use bfs_host::validate_components;
use bfs_host::{Direction, Engine, Error, Graph, MemoryPlan, Pair, Searcher};
use fastrand::Rng;
use std::sync::Arc;

on_kernels!(
    every_query_works_at_every_limit,
    so_do_pairs_paths_components_and_avoiding,
    repeats_and_loops_change_nothing,
    edges_too_many_for_the_device_are_built_on_the_host
);

fn card(settings: EmulatorSettings) -> (Arc<Emulator>, Engine) {
    let emulator = Arc::new(Emulator::new(settings));
    (Arc::clone(&emulator), engine_on(emulator))
}

/// The device memory that holds what it must of `graph`, and this many hundredths of its lists.
fn limit_for(graph: &Graph<'_>, percent: u64) -> u64 {
    let least = MemoryPlan::least_of(graph).unwrap();
    least.total_bytes() + least.host_bytes() * percent / 100
}

fn load<'a>(rig: &Rig, name: &str, graph: &Graph<'a>, percent: u64) -> Subject<'a> {
    let limit = limit_for(graph, percent);
    let mut rig = rig.with_memory_limit(limit);
    rig.engine = rig.engine.with_host_memory();
    let subject = rig.load(&format!("{name} at {percent}%"), graph.clone());
    let used = subject.uploaded.memory().unwrap();
    assert!(used.peak_bytes() <= limit, "{}: {used:?}", subject.name);
    assert!(used.host_bytes() > 0 && subject.uploaded.has_in_edges());
    assert_eq!(subject.uploaded.arc_count(), graph.arc_count());
    subject
}

fn every_query_works_at_every_limit(rig: &Rig) {
    let generators = rig.size([
        ["kron:8", "dkron:8", "urand:7", "grid:12x12"],
        [""; 4],
        ["kron:16", "dkron:16", "urand:15", "grid:600x600"],
    ]);
    let wide = "work_per_block=1,wide_arcs=1,heavy_arcs=0,least_pull_arcs=0,flood_percent=0,pack_percent=0";
    let mut rng = Rng::with_seed(1);
    for generator in generators {
        let graph = generated(generator);
        for (rig, percent) in [
            (rig, 0),
            (&rig.tuned(wide), 25),
            (&rig.tuned(wide), 45),
            (rig, 90),
        ] {
            let mut subject = load(rig, generator, &graph, percent);
            subject.check(&Question::from(&[subject.hub()]).parents());
            subject.check_random(&mut rng, 3);
        }
        load(rig, generator, &graph, 45).check_batch(&Question::from(&Vec::from_iter(0..33)));
    }
}

fn so_do_pairs_paths_components_and_avoiding(rig: &Rig) {
    for generator in rig.size([["kron:6", "dkron:7"], [""; 2], ["kron:11", "dkron:11"]]) {
        let graph = generated(generator);
        let mut subject = load(rig, generator, &graph, 40);
        avoiding::check_random(&mut subject, &mut Rng::with_seed(2));
        let components = subject.searcher.components().unwrap();
        validate_components(&graph, &components).unwrap();

        let pair = Pair::new(subject.hub(), subject.outskirts());
        let on_cpu = Rig::cpu().load(generator, graph);
        let [found, expected] = [subject, on_cpu]
            .map(|mut subject| subject.searcher.shortest_paths(&pair).unwrap().count());
        assert_eq!(found, expected, "{generator}");
    }
}

/// The first list is longer than all that can be sorted at once.
fn repeats_and_loops_change_nothing(rig: &Rig) {
    let (vertices, repeats) = (40, 20);
    let hub = (0..vertices * repeats).map(|arc| arc % vertices);
    let targets = Vec::from_iter(hub.chain((repeats..vertices * repeats).map(|_| 0)));
    let ends = (0..vertices).map(|vertex| (vertices + vertex) * repeats);
    let offsets = Vec::from_iter([0].into_iter().chain(ends));
    let rig = rig.tuned(
        "wide_arcs=1,heavy_arcs=0,least_pull_arcs=0,flood_percent=0,pack_percent=0,far_unsplit_percent=100",
    );
    let graph = Graph::from_csr(&offsets, &targets, Direction::Undirected).unwrap();
    let mut subject = load(&rig, "a star of repeats", &graph, 50);
    assert!(subject.uploaded.memory().unwrap().index_bytes() > 0);
    subject.check_every_way(&Question::from(&[7]));

    let graph = Graph::from_csr(&offsets, &targets, Direction::Directed).unwrap();
    load(&rig, "a directed star", &graph, 1).check_every_way(&Question::from(&[7]).reverse());
}

fn edges_too_many_for_the_device_are_built_on_the_host(rig: &Rig) {
    let graph = generated(rig.size(["dkron:7", "", "dkron:16"]));
    let arcs = |from| graph.neighbors(from).map(move |to| [from, to]);
    let edges: Vec<_> = (0..graph.vertex_count()).flat_map(arcs).collect();
    let upload =
        |engine: &Engine| engine.upload_edges(graph.vertex_count(), &edges, Direction::Directed);
    let engine = rig.with_memory_limit(limit_for(&graph, 30)).engine;
    assert!(matches!(
        upload(&engine),
        Err(Error::OutOfDeviceMemory { .. })
    ));

    let uploaded = upload(&engine.with_host_memory()).unwrap();
    assert!(uploaded.memory().unwrap().host_bytes() > 0);
    let mut subject = Subject::new("built on the host".into(), graph.clone(), uploaded);
    subject.check(&Question::from(&[subject.hub()]).reverse().parents());
}

#[test]
fn the_plan_is_what_the_device_counts() {
    for (generator, split_granule) in [
        ("kron:8", Some(256)),
        ("dkron:8", Some(256)),
        ("dkron:8", None),
    ] {
        let graph = generated(generator);
        for percent in [0, 10, 30, 60, 99] {
            let (emulator, engine) = card(EmulatorSettings {
                split_granule,
                ..Default::default()
            });
            let limit = limit_for(&graph, percent);
            let uploaded = engine
                .with_memory_limit(limit)
                .with_host_memory()
                .upload(&graph)
                .unwrap();
            let (plan, locked) = (uploaded.memory().unwrap(), emulator.usage().locked_bytes);
            assert!((plan.host_bytes()..plan.host_bytes() + 512).contains(&locked));
            let searcher = Searcher::new(&uploaded).unwrap();
            assert_eq!(emulator.usage().live_bytes, plan.total_bytes());
            assert!(
                emulator.usage().peak_bytes <= limit,
                "{generator} at {percent}%"
            );
            drop((uploaded, searcher));
            assert_eq!(emulator.usage().live_resources, 0);
        }
    }
}

#[test]
fn host_memory_is_used_only_on_request_and_in_need() {
    let (graph, (_, engine)) = (generated("kron:8"), card(Default::default()));
    let roomy = engine.clone().with_host_memory().upload(&graph).unwrap();
    assert_eq!(roomy.memory(), Some(MemoryPlan::of(&graph)));

    let least = limit_for(&graph, 0);
    let unasked = engine.clone().with_memory_limit(least).upload(&graph);
    assert!(matches!(unasked, Err(Error::OutOfDeviceMemory { .. })));
    let too_small = engine
        .with_memory_limit(least - 1)
        .with_host_memory()
        .upload(&graph);
    assert!(matches!(too_small, Err(Error::OutOfDeviceMemory { needed, .. }) if needed == least));
}

#[test]
fn too_little_to_lock_drops_the_in_edges_or_fails_and_leaks_nothing() {
    let graph = generated("dkron:8");
    let lists_bytes = 4 * graph.arc_count();
    // The first side fails, the second does, and the out-lists need no host memory.
    for (percent, lockable_bytes, fits) in [(10, 0, false), (10, lists_bytes, false), (60, 0, true)]
    {
        let (emulator, engine) = card(EmulatorSettings {
            lockable_bytes,
            ..Default::default()
        });
        let engine = engine.with_memory_limit(limit_for(&graph, percent));
        match engine.with_host_memory().upload(&graph) {
            Ok(uploaded) => assert!(fits && !uploaded.has_in_edges()),
            Err(error) => assert!(!fits && matches!(error, Error::OutOfHostMemory { .. })),
        }
        assert_eq!(emulator.usage().live_resources, 0);
    }
}
