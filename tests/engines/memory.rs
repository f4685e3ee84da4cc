//! Device memory: what is planned, what is used, and what happens when there is too little.

use crate::pairs::{Terms, random_pairs};
use crate::question::Question;
use crate::rig::Rig;
use crate::shapes::generated;
use crate::subject::Subject;
use bfs_host::internals::{Emulator, EmulatorSettings, engine_on};
use bfs_host::{Direction, Engine, Error, Graph, MemoryPlan, Query, Searcher};
use fastrand::Rng;
use std::sync::Arc;

on_kernels!(limits_drop_indexes_and_then_in_edges);

const GENERATORS: [&str; 6] = [
    "kron:8",
    "dkron:8",
    "urand:7",
    "road:20x20",
    "star:300",
    "open:20x9x2",
];

/// An emulated card of `memory_bytes`, which counts what is allocated on it.
fn card(memory_bytes: u64) -> (Arc<Emulator>, Engine) {
    let emulator = Arc::new(Emulator::new(EmulatorSettings {
        memory_bytes,
        ..Default::default()
    }));
    (Arc::clone(&emulator), engine_on(emulator))
}

fn least_bytes(plan: MemoryPlan) -> u64 {
    plan.graph_bytes() + plan.searcher_bytes()
}

fn limits_drop_indexes_and_then_in_edges(rig: &Rig) {
    let graph = generated(rig.size(["dkron:8", "", "dkron:14"]));
    let full = MemoryPlan::of(&graph);
    let least = least_bytes(full);
    let mut rng = Rng::with_seed(1);
    let mut load = |limit: u64| {
        let mut subject = rig.with_memory_limit(limit).load("limited", graph.clone());
        let used = subject.uploaded.memory().unwrap();
        assert!(used.peak_bytes() <= limit, "{used:?} is over {limit}");
        for _ in 0..6 {
            let mut question = Question::random(&mut rng, graph.vertex_count());
            if !subject.uploaded.has_in_edges() {
                question = Question::from(&question.sources).parents();
            }
            subject.check(&question);
        }
        subject.check_batch(&Question::from(&Vec::from_iter(0..40)));
        let ends = random_pairs(&mut rng, graph.vertex_count(), 3);
        Terms::default().check_list(&mut subject, &ends);
        let components = subject.searcher.components().unwrap();
        bfs_host::validate_components(&graph, &components).unwrap();
        (used, subject)
    };

    assert_eq!(load(full.peak_bytes()).0, full);
    assert!(full.index_bytes() > 0 && full.in_edge_bytes() > 0);
    load(full.peak_bytes() - 1);

    let (used, subject) = load(least + full.in_edge_bytes());
    assert_eq!(used.index_bytes(), 0);
    assert!(subject.uploaded.has_in_edges());

    let (used, mut subject) = load(least);
    assert_eq!(used.total_bytes(), least);
    assert!(!subject.uploaded.has_in_edges());
    for query in [
        Query::new(&[0]).reverse(),
        Query::new(&[0]).strategy(bfs_host::Strategy::BottomUp),
        (Query::new(&[0, 1]).nearest_sources()).strategy(bfs_host::Strategy::BottomUp),
    ] {
        let result = subject.searcher.search(&query);
        assert!(matches!(result, Err(Error::InEdgesDropped)), "{result:?}");
    }

    let result = rig.with_memory_limit(least - 1).engine.upload(&graph);
    let Err(Error::OutOfDeviceMemory { needed, free, .. }) = result else {
        panic!("{result:?}");
    };
    assert_eq!((needed, free), (least, least - 1));
}

#[test]
fn the_plan_is_what_the_device_counts() {
    for generator in GENERATORS {
        let graph = generated(generator);
        let plan = MemoryPlan::of(&graph);
        let (emulator, engine) = card(1 << 30);
        let uploaded = engine.upload(&graph).unwrap();
        assert_eq!(uploaded.memory(), Some(plan), "{generator}");
        let _searcher = Searcher::new(&uploaded).unwrap();
        let usage = emulator.usage();
        assert_eq!(usage.live_bytes, plan.total_bytes(), "{generator}");
        assert!(usage.peak_bytes <= plan.peak_bytes(), "{generator}");
    }
}

#[test]
fn the_plan_keeps_to_its_bound() {
    for vertices in [1, 1000, 1 << 20, 1 << 30] {
        for degree in [0, 1, 4, 32, 60] {
            let arcs = u64::from(vertices) * degree;
            for (direction, per_arc) in [(Direction::Undirected, 4), (Direction::Directed, 8)] {
                let plan = MemoryPlan::for_size(vertices, arcs, direction).unwrap();
                let bound = per_arc * arcs + 40 * u64::from(vertices) + (64 << 10);
                let needed = plan.total_bytes() - plan.index_bytes();
                assert!(
                    needed <= bound,
                    "{vertices} vertices, {arcs} arcs: {plan:?}"
                );
            }
        }
    }
}

#[test]
fn searches_allocate_nothing() {
    for generator in GENERATORS {
        let (emulator, engine) = card(1 << 30);
        let graph = generated(generator);
        let uploaded = engine.upload(&graph).unwrap();
        let mut subject = Subject::new(generator.into(), graph, uploaded);
        let before = emulator.usage();
        subject.check_random(&mut Rng::with_seed(2), 15);
        let after = emulator.usage();
        assert!(after.launches > before.launches);
        assert_eq!(after.allocations, before.allocations, "{generator}");

        subject.check_batch(&Question::from(&Vec::from_iter(0..40)));
        assert_eq!(emulator.usage().live_bytes, before.live_bytes);
        drop(subject);
        assert_eq!(emulator.usage().live_resources, 0, "{generator}");
    }
}

/// As the limit rises, a batch goes from one search after another to ever wider rows.
#[test]
fn a_batch_keeps_to_the_memory_limit() {
    let graph = generated("kron:6");
    let plan = MemoryPlan::of(&graph);
    let sources = Vec::from_iter((0..300).map(|source| source % 64));
    let mut launches = Vec::new();
    for spare in [0, 5000, 10_000, 20_000, 50_000, 100_000] {
        let limit = plan.peak_bytes() + spare;
        let (emulator, engine) = card(1 << 30);
        let uploaded = engine.with_memory_limit(limit).upload(&graph).unwrap();
        let mut subject = Subject::new(format!("{spare} bytes spare"), graph.clone(), uploaded);
        subject.check_batch(&Question::from(&sources));
        assert!(emulator.usage().peak_bytes <= limit, "{spare} bytes spare");
        launches.push(emulator.usage().launches);
    }
    assert!(launches[5] < launches[0] / 5, "{launches:?}");
}

#[test]
fn scouts_keep_to_the_memory_limit() {
    let graph = generated("kron:6");
    let plan = MemoryPlan::of(&graph);
    let ends = Vec::from_iter((0..40).map(|vertex| [vertex / 8, vertex]));
    for spare in [0, 1000, 5000, 50_000] {
        let limit = plan.peak_bytes() + spare;
        let (emulator, engine) = card(1 << 30);
        let uploaded = engine.with_memory_limit(limit).upload(&graph).unwrap();
        let mut subject = Subject::new(format!("{spare} bytes spare"), graph.clone(), uploaded);
        Terms::default().check_list(&mut subject, &ends);
        Terms::default().check_levels(&mut subject, &Vec::from_iter(0..40), false, false);
        assert!(emulator.usage().peak_bytes <= limit, "{spare} bytes spare");
    }
}

/// Cards of every size from too small to ample make each allocation in turn the one that fails.
#[test]
fn running_out_anywhere_leaks_nothing() {
    let graph = generated("dkron:7");
    let vertex_count = graph.vertex_count();
    let arcs = |from| graph.neighbors(from).map(move |to| [from, to]);
    let edges: Vec<[u32; 2]> = (0..vertex_count).flat_map(arcs).collect();
    let plan = MemoryPlan::of(&graph);
    let (least, ample) = (least_bytes(plan), plan.peak_bytes() + plan.searcher_bytes());
    let small = Graph::from_edges(2, [(0, 1)], Direction::Directed).unwrap();

    let (mut failures, mut successes) = (0, 0);
    for bytes in (least - 500..ample).step_by((ample - least) as usize / 24) {
        let (emulator, engine) = card(bytes);
        for upload in [&(|| engine.upload(&graph)) as &dyn Fn() -> _, &|| {
            engine.upload_edges(vertex_count, &edges, Direction::Directed)
        }] {
            match upload() {
                Ok(uploaded) => {
                    successes += 1;
                    let name = format!("a card of {bytes} bytes");
                    let mut subject = Subject::new(name, graph.clone(), uploaded);
                    let second = Searcher::new(&subject.uploaded);
                    assert!(matches!(
                        second,
                        Ok(_) | Err(Error::OutOfDeviceMemory { .. })
                    ));
                    subject.check(&Question::from(&[subject.hub()]).parents());
                }
                Err(Error::OutOfDeviceMemory { needed, free, .. }) => {
                    failures += 1;
                    assert!(needed > free && free <= bytes);
                    let mut searcher = Searcher::new(&engine.upload(&small).unwrap()).unwrap();
                    assert_eq!(searcher.run(0).unwrap(), [0, 1]);
                }
                Err(other) => panic!("{other}"),
            }
            assert_eq!(emulator.usage().live_resources, 0, "{bytes} bytes");
        }
    }
    assert!(failures > 0 && successes > 0);
}

#[test]
fn the_plan_for_a_size_covers_even_and_skewed_graphs() {
    for generator in ["urand:12", "kron:12", "dkron:12", "star:5000"] {
        let graph = generated(generator);
        let (vertices, arcs) = (graph.vertex_count(), graph.arc_count());
        let most = MemoryPlan::for_size(vertices, arcs, graph.direction()).unwrap();
        let plan = MemoryPlan::of(&graph);
        assert!(plan.total_bytes() <= most.total_bytes(), "{generator}");
        assert!(plan.peak_bytes() <= most.peak_bytes(), "{generator}");
    }
}

/// A driver rounds each allocation up, so a graph can fit by its plan and still leave too little.
#[test]
fn an_upload_that_succeeds_leaves_room_for_a_searcher() {
    const PAGE: u64 = 4096;
    for generator in ["dkron:7", "open:100x90"] {
        let graph = generated(generator);
        let least = least_bytes(MemoryPlan::of(&graph));
        let outcomes = Vec::from_iter((0..24).map(|step| {
            let memory_bytes = least + step * PAGE * 3 / 4;
            let emulator = Arc::new(Emulator::new(EmulatorSettings {
                memory_bytes,
                page_bytes: PAGE,
                ..Default::default()
            }));
            let uploaded = engine_on(Arc::clone(&emulator)).upload(&graph);
            let fitted = uploaded.map(|uploaded| {
                let name = format!("{generator} on a card of {memory_bytes} bytes");
                Subject::new(name, graph.clone(), uploaded)
                    .check(&Question::from(&[0]).max_depth(3))
            });
            assert!(matches!(
                fitted,
                Ok(_) | Err(Error::OutOfDeviceMemory { .. })
            ));
            assert_eq!(emulator.usage().live_resources, 0);
            fitted.is_ok()
        }));
        assert!(
            !outcomes[0] && outcomes[23] && outcomes.is_sorted(),
            "{outcomes:?}"
        );
    }
}
