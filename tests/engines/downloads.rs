//! Results on their way to the host: in the caller's buffers, narrowed, and in order.

use crate::question::{Answer, Question, random_vertices};
use crate::rig::Rig;
use crate::shapes::generated;
use crate::subject::{Subject, assert_same, check_visits};
use bfs_host::internals::{Emulator, engine_on};
use bfs_host::{ErrorKind, Graph, MemoryPlan, Query, Searcher, validate};
use fastrand::Rng;
use std::sync::Arc;

on_every_engine!(
    one_buffer_serves_every_search,
    depths_survive_at_the_limit_of_each_width,
    long_lists_keep_their_order,
    buffers_of_the_wrong_length_are_refused,
    a_graph_comes_back_from_wherever_its_lists_are,
);

/// Stages so small that the emulator's graphs need each of them several times.
const SMALL_STAGES: &str = "stage_bytes=64";
const UNTOUCHED: u32 = 0xdead_beef;

/// Checks every way to get the result, whatever its size. `buffer` is as long as the graph.
fn check(subject: &mut Subject, question: &Question, buffer: &mut [u32]) {
    let case = format!("{}, {}", subject.name, question.describe());
    let answer = Answer::to(question, &subject.graph);
    let search = subject.searcher.search(&question.query()).unwrap();

    buffer.fill(UNTOUCHED);
    let levels = search.levels_into(buffer).unwrap();
    let sizes: Vec<u32> = levels.iter().map(|level| level.len() as u32).collect();
    assert_same(&sizes, &answer.level_sizes, "level size", &case);
    assert_same(&levels.concat(), &answer.visit_order(), "vertex", &case);
    let rest = &buffer[answer.reached() as usize..];
    assert!(rest.iter().all(|&word| word == UNTOUCHED), "{case}");

    search.depths_into(buffer).unwrap();
    assert_same(buffer, &answer.depths, "depth", &case);
    let parents = question.has_parents().then(|| search.parents().unwrap());
    validate(
        &subject.graph,
        &question.query(),
        buffer,
        parents.as_deref(),
    )
    .expect(&case);
    check_visits(&search, &answer, parents.as_deref(), &case);
}

fn a_graph_comes_back_from_wherever_its_lists_are(rig: &Rig) {
    let sorted_lists = |graph: &Graph<'_>| {
        let lists = (0..graph.vertex_count()).map(|vertex| Vec::from_iter(graph.neighbors(vertex)));
        let mut lists = Vec::from_iter(lists);
        lists.iter_mut().for_each(|list| list.sort_unstable());
        (lists, graph.direction())
    };
    for generator in rig.size([
        ["kron:8", "dkron:8"],
        ["kron:8", "dkron:8"],
        ["kron:16", "dkron:16"],
    ]) {
        let graph = generated(generator);
        let least = MemoryPlan::least_of(&graph).unwrap();
        let with_near_lists =
            |percent: u64| least.total_bytes() + least.host_bytes() * percent / 100;
        for (rig, limit) in [
            (rig, u64::MAX),
            (&rig.tuned("wide_offsets=1"), u64::MAX),
            (rig, with_near_lists(0)),
            (rig, with_near_lists(45)),
        ] {
            let engine = rig.with_memory_limit(limit).engine.with_host_memory();
            let uploaded = engine.upload(&graph).unwrap();
            let has_far_lists = uploaded.memory().map(|plan| plan.host_bytes() > 0);
            assert_ne!(has_far_lists, Some(limit == u64::MAX));
            let back = uploaded.download().unwrap();
            assert!(
                sorted_lists(&back) == sorted_lists(&graph),
                "{generator} in {limit} bytes"
            );
        }
    }
}

/// Downloads borrow the searcher's memory, and must leave what the next search reads.
fn one_buffer_serves_every_search(rig: &Rig) {
    let mut rng = Rng::with_seed(1);
    for rig in rig.tunings() {
        let rig = rig.tuned(SMALL_STAGES);
        for generator in ["chain:1", "dkron:8", "shuffled-road:45x25"] {
            let mut subject = rig.generate(generator);
            let mut buffer = vec![0; subject.vertex_count() as usize];
            for _ in 0..rig.size([4, 30, 30]) {
                let question = Question::random(&mut rng, subject.vertex_count());
                check(&mut subject, &question, &mut buffer);
            }
        }
    }
}

/// Each limit leaves some vertices unreached, whose label must not be taken for a depth.
fn depths_survive_at_the_limit_of_each_width(rig: &Rig) {
    for limit in [31, 32, 254, 255, 256, 1023, 1024, 65_534, 65_535] {
        let rig = rig.tuned("stage_bytes=256");
        let mut subject = rig.generate(&format!("chain:{}", limit + 3));
        let mut buffer = vec![0; subject.vertex_count() as usize];
        let question = Question::from(&[limit + 2]).max_depth(limit);
        check(&mut subject, &question, &mut buffer);
    }
}

/// Lists of many shares. On a GPU a share has several tiles, and the stages have their real size.
fn long_lists_keep_their_order(rig: &Rig) {
    let mut rng = Rng::with_seed(2);
    for generator in rig.size([
        ["kron:13", "grid:400x350"],
        ["kron:17", "shuffled-road:600x500"],
        ["kron:21", "shuffled-road:2500x2100"],
    ]) {
        let mut subject = rig.generate(generator);
        let mut buffer = vec![0; subject.vertex_count() as usize];
        let sources = random_vertices(&mut rng, subject.vertex_count(), 30);
        for question in [
            Question::from(&sources).max_depth(rig.size([40, 400, 4000])),
            Question::from(&sources).max_depth(2).nearest_sources(),
            Question::from(&[subject.hub()]).max_depth(2).parents(),
        ] {
            check(&mut subject, &question, &mut buffer);
        }
    }
}

fn buffers_of_the_wrong_length_are_refused(rig: &Rig) {
    let mut subject = rig.generate("chain:5");
    let query = Query::new(&[0]).max_depth(2);
    let search = subject.searcher.search(&query).unwrap();
    for (error, counts) in [
        (search.depths_into(&mut [0; 4]).err(), ["4", "5"]),
        (search.depths_into(&mut [0; 6]).err(), ["6", "5"]),
        (search.levels_into(&mut [0; 2]).err(), ["2", "3"]),
    ] {
        let error = error.expect("a refusal");
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        let message = error.to_string();
        assert!(counts.iter().all(|n| message.contains(n)), "{message}");
    }
    assert_eq!(search.levels_into(&mut [0; 3]).unwrap(), [[0], [1], [2]]);
}

/// Freeing waits for the application's own work, so a download must free nothing.
#[test]
fn stages_are_made_on_first_use_and_kept() {
    let emulator = Arc::new(Emulator::new(Default::default()));
    let engine = bfs_host::internals::tuned(engine_on(Arc::clone(&emulator)), SMALL_STAGES);
    let uploaded = engine.unwrap().upload(&generated("grid:30x30")).unwrap();
    let mut searcher = Searcher::new(&uploaded).unwrap();
    let before = emulator.usage();
    let mut held = Vec::new();
    for source in [0, 450] {
        let search = searcher.search(&Query::new(&[source]).parents()).unwrap();
        assert_eq!(search.depths().unwrap().len(), 900);
        assert_eq!(search.visits().unwrap().len(), 900);
        held.push(emulator.usage().live_resources);
    }
    assert!(before.live_resources < held[0] && held[0] == held[1]);
    assert_eq!(emulator.usage().allocations, before.allocations);
}
