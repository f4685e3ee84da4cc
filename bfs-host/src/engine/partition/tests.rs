//! A lone rank's search on each processor. The tests of `bfs-mpi` have several ranks.

use super::*;
use crate::graph::build::intake::ArcCounter;
use crate::internals::{Emulator, EmulatorSettings, emulated_engine, engine_on, tuned};
use crate::{Direction, Engine, Graph, Query, UNREACHED, validate};
use bfs_kernels::partition::{Deal, Pieces};
use std::sync::Arc;

/// On either side of each boundary in the kernels.
const DEGREES: [u32; 14] = [0, 1, 2, 4, 5, 6, 13, 14, 33, 127, 128, 129, 0, 700];
const TUNINGS: [&str; 4] = ["", "index=0", "skew_percent=100,wide_offsets=1", "groups=0"];

fn dealer(list_count: u32, counted: &[[u32; 2]], dealt: &[[u32; 2]]) -> ArcDealer {
    let mut counter = ArcCounter::new(list_count);
    counter.add(counted.iter().copied());
    let mut dealer = counter.into_dealer().unwrap();
    dealer.add(dealt.iter().copied());
    dealer
}

/// More than one tile of vertices, of which the last few have no arc.
fn example(direction: Direction) -> Graph<'static> {
    let arcs_of = |tail: u32| {
        let degree = DEGREES
            .get(tail as usize % 200)
            .map_or(tail % 2, |&degree| degree);
        (0..degree).map(move |arc| (tail, (tail * 37 + arc * 7) % 1100))
    };
    Graph::from_edges(1152, (0..1100).flat_map(arcs_of), direction).unwrap()
}

fn lone_rank(graph: &Graph<'_>, keeps_parents: bool) -> (Block, Role) {
    let slots = graph.vertex_count();
    let arcs_of = |tail| graph.neighbors(tail).map(move |head| [tail, head]);
    let arcs: Vec<_> = (0..slots).flat_map(arcs_of).collect();
    let flipped: Vec<_> = arcs.iter().map(|&[tail, head]| [head, tail]).collect();
    let by_head =
        (graph.direction() == Direction::Directed).then(|| dealer(slots, &flipped, &flipped));
    let pieces = Pieces {
        deal: Deal { ranks: 1 },
        slots,
        first_owner: 0,
        owner_step: 1,
    };
    let role = Role {
        pieces: [pieces; 2],
        own: [0; 2],
        degrees: Arc::new((0..slots).map(|slot| graph.out_degree(slot)).collect()),
        keeps_parents,
    };
    (
        Block::new(dealer(slots, &arcs, &arcs), by_head, slots).unwrap(),
        role,
    )
}

fn exchange(searcher: &mut dyn BlockSearcher, topic: Topic, side: Side) {
    let Mail { outgoing, room } = searcher.send(topic, side).unwrap();
    let len = outgoing[0].len();
    room[..len].copy_from_slice(&outgoing[0]);
    searcher.receive(topic, side, &[len]).unwrap();
}

/// Searches once for each of `ways`, whose bits say which levels are pulled.
fn check_searches(engine: &Engine, graph: &Graph<'_>, keeps_parents: bool, ways: &[u64]) {
    let (block, role) = lone_rank(graph, keeps_parents);
    let (mut searcher, slots) = (block.searcher(engine, &role).unwrap(), role.degrees.len());
    for (source, pulls) in (9..).zip(ways) {
        let (sources, searcher) = ([source, 3, source], searcher.as_mut());
        let labels = SlotLabels {
            depths: vec![0; slots],
            parents: vec![0; slots * usize::from(keeps_parents)],
        };
        searcher.start(&sources, &[], labels).unwrap();
        let mut levels = Vec::new();
        while let level @ Level { size: 1.., .. } = searcher.level().unwrap() {
            exchange(searcher, Topic::News, Side::Heads);
            exchange(searcher, Topic::News, Side::Tails);
            let side = match pulls >> (levels.len() % 64) & 1 {
                0 => searcher.push().map(|()| Side::Heads),
                _ => searcher.pull().map(|()| block.pull_side()),
            };
            exchange(searcher, Topic::Finds, side.unwrap());
            levels.push((level.size, level.arcs));
        }
        for side in Side::BOTH
            .into_iter()
            .filter(|&side| block.parent_counts(keeps_parents)[side as usize] != 0)
        {
            exchange(searcher, Topic::Questions, side);
            exchange(searcher, Topic::Answers, side);
        }
        let SlotLabels {
            depths,
            mut parents,
        } = searcher.deliver().unwrap();

        let mut expected = vec![(0, 0); levels.len()];
        for (slot, &depth) in depths.iter().enumerate() {
            if let Some((size, arcs)) = expected.get_mut(depth as usize) {
                (*size, *arcs) = (*size + 1, *arcs + u64::from(role.degrees[slot]));
            } else if keeps_parents {
                parents[slot] = UNREACHED;
            }
        }
        assert_eq!(levels, expected);
        validate(
            graph,
            &Query::new(&sources),
            &depths,
            keeps_parents.then_some(&parents),
        )
        .unwrap();
    }
}

fn any_mixture_of_steps_is_a_search(engine: &Engine, tunings: &[&str]) {
    for direction in [Direction::Directed, Direction::Undirected] {
        let graph = example(direction);
        check_searches(engine, &graph, false, &[0b0110]);
        for tuning in tunings {
            let engine = tuned(engine.clone(), tuning).unwrap();
            check_searches(&engine, &graph, true, &[0b1010, u64::MAX, 0]);
        }
    }
}

#[test]
fn steps_on_the_cpu() {
    any_mixture_of_steps_is_a_search(&Engine::cpu(), &[""]);
}

#[test]
fn steps_under_the_emulator() {
    any_mixture_of_steps_is_a_search(&emulated_engine(EmulatorSettings::default()), &TUNINGS);
}

#[cfg(feature = "gpu")]
#[test]
#[ignore = "needs an NVIDIA GPU"]
fn steps_on_gpu() {
    any_mixture_of_steps_is_a_search(&Engine::gpu(0).unwrap(), &TUNINGS);
}

#[test]
fn a_list_too_long_for_one_thread_is_claimed_once() {
    let graph = Graph::from_edges(
        64_000,
        (0..64_000).map(|head| (9, head)),
        Direction::Directed,
    );
    check_searches(&Engine::cpu(), &graph.unwrap(), true, &[0]);
}

#[test]
fn a_memory_limit_drops_the_index_and_then_refuses_the_block() {
    let graph = example(Direction::Undirected);
    let (block, role) = lone_rank(&graph, true);
    let refused = block.searcher(
        &emulated_engine(Default::default()).with_memory_limit(0),
        &role,
    );
    let Err(Error::OutOfDeviceMemory { needed, .. }) = refused else {
        panic!("the block was taken");
    };
    let peaks = [0, 30_000, 100_000].map(|spare| {
        let emulator = Arc::new(Emulator::new(Default::default()));
        let engine = engine_on(Arc::clone(&emulator)).with_memory_limit(needed + spare);
        check_searches(&engine, &graph, true, &[0b10]);
        assert_eq!(emulator.usage().live_resources, 0);
        assert!(emulator.usage().peak_bytes <= needed + spare);
        emulator.usage().peak_bytes
    });
    assert!(peaks[0] < peaks[1] && peaks[1] < peaks[2], "{peaks:?}");
}

#[test]
fn passes_that_differ_and_entries_out_of_range_are_errors() {
    let (one, two, far) = ([[1, 2]], [[1, 2], [1, 3]], [[1, 64]]);
    for (counted, dealt, cause) in [
        (&one[..], &two[..], "changed"),
        (&two, &one, "changed"),
        (&far, &far, "out of range"),
    ] {
        let error = Block::new(dealer(64, counted, dealt), None, 64).err();
        assert!(error.unwrap().to_string().contains(cause));
    }
}
