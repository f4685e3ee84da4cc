//! Each step on each processor, against its definition in terms of sets.

use super::*;
use crate::Engine;
use crate::graph::build::intake::ArcCounter;
use crate::internals::{EmulatorSettings, emulated_engine, tuned};
use crate::support::hash::mix;
use std::collections::BTreeSet;

type Set = BTreeSet<u32>;

/// The tails and heads of the blocks, which are never equally many.
const SHAPES: [[u32; 2]; 2] = [[64, 704], [576, 192]];
/// On either side of each boundary in the kernels.
const DEGREES: [u32; 14] = [0, 1, 3, 4, 5, 16, 17, 33, 127, 128, 129, 144, 145, 700];

fn random_set(len: u32, one_in: u64, seed: u64) -> Set {
    let chosen = |&vertex: &u32| mix(seed << 32 | u64::from(vertex)).is_multiple_of(one_in);
    (0..len).filter(chosen).collect()
}

fn bitmap(set: &Set, len: u32) -> Vec<u32> {
    let mut words = vec![0; len as usize / 32];
    for vertex in set {
        words[*vertex as usize / 32] |= 1 << (vertex % 32);
    }
    words
}

fn dealer(list_count: u32, counted: &[[u32; 2]], dealt: &[[u32; 2]]) -> ArcDealer {
    let mut counter = ArcCounter::new(list_count);
    counter.add(counted.iter().copied());
    let mut dealer = counter.into_dealer().unwrap();
    dealer.add(dealt.iter().copied());
    dealer
}

fn example([tails, heads]: [u32; 2], directed: bool) -> (Block, Vec<[u32; 2]>) {
    let arcs_of = |tail: u32| {
        let degree = DEGREES[tail as usize % DEGREES.len()];
        (0..degree).map(move |arc| [tail, (tail * 37 + arc * 5) % heads])
    };
    let arcs: Vec<_> = (0..tails).flat_map(arcs_of).collect();
    let flipped: Vec<_> = arcs.iter().map(|&[tail, head]| [head, tail]).collect();
    let by_head = directed.then(|| dealer(heads, &flipped, &flipped));
    let block = Block::new(dealer(tails, &arcs, &arcs), by_head, heads).unwrap();
    (block, arcs)
}

/// Checks that exactly the unvisited neighbours of `frontier` were found, each from one of them.
fn check(side: Side, arcs: &[[u32; 2]], [frontier, visited]: [&Set; 2], parents: &[u32]) -> Set {
    let ends = |arc: &[u32; 2]| (arc[side.opposite() as usize], arc[side as usize]);
    let is_new = |(from, to): &(u32, u32)| frontier.contains(from) && !visited.contains(to);
    let useful: BTreeSet<_> = arcs.iter().map(ends).filter(is_new).collect();
    let found: Set = useful.iter().map(|&(_, to)| to).collect();
    for &vertex in found.iter().filter(|_| !parents.is_empty()) {
        assert!(useful.contains(&(parents[vertex as usize], vertex)));
    }
    found
}

fn steps_match_their_definitions(engine: &Engine) {
    for (shape, directed) in SHAPES.into_iter().flat_map(|s| [(s, false), (s, true)]) {
        let (block, arcs) = example(shape, directed);
        for (one_in, keeps_parents) in [(1, true), (3, false), (40, true), (200, true)] {
            let mut searcher = block.searcher(engine, keeps_parents).unwrap();
            let mut claimed = random_set(shape[1], 4, 1);
            searcher.set_claimed(&bitmap(&claimed, shape[1])).unwrap();
            for seed in [2, 3] {
                let frontier = random_set(shape[0], one_in, seed);
                let mut found = searcher.push(&Vec::from_iter(frontier.clone())).unwrap();
                found.sort_unstable();
                let parents = searcher.parents(Side::Heads).unwrap();
                assert_eq!(parents.is_empty(), !keeps_parents);
                let expected = check(Side::Heads, &arcs, [&frontier, &claimed], parents);
                assert_eq!(found, Vec::from_iter(expected));
                claimed.extend(found);
            }

            let side = block.pull_side();
            let [near, far] = [side, side.opposite()].map(|side| shape[side as usize]);
            let (frontier, visited) = (random_set(far, one_in, 4), random_set(near, 4, 5));
            let found = searcher.pull(&bitmap(&frontier, far), &bitmap(&visited, near));
            let parents = searcher.parents(side).unwrap();
            assert_eq!(parents.is_empty(), !keeps_parents);
            let expected = check(side, &arcs, [&frontier, &visited], parents);
            assert_eq!(found.unwrap(), bitmap(&expected, near));
        }
    }
}

/// More repeats of a hub than the block has hubs, and then more than it has tails.
fn repeated_tails_count_once(engine: &Engine) {
    let arcs: Vec<_> = (0..640).map(|head| [7, head]).collect();
    let block = Block::new(dealer(64, &arcs, &arcs), None, 640).unwrap();
    let mut searcher = block.searcher(engine, false).unwrap();
    for repeats in [64, 1000] {
        searcher.set_claimed(&[0; 20]).unwrap();
        let mut found = searcher.push(&vec![7; repeats]).unwrap();
        found.sort_unstable();
        assert!(found.into_iter().eq(0..640));
    }
}

#[test]
fn repeated_tails_on_the_cpu_and_under_the_emulator() {
    repeated_tails_count_once(&Engine::cpu());
    repeated_tails_count_once(&emulated_engine(EmulatorSettings::default()));
}

#[cfg(feature = "gpu")]
#[test]
#[ignore = "needs an NVIDIA GPU"]
fn repeated_tails_on_gpu() {
    repeated_tails_count_once(&Engine::gpu(0).unwrap());
}

#[test]
fn steps_on_the_cpu() {
    steps_match_their_definitions(&Engine::cpu());
}

#[test]
fn steps_under_the_emulator() {
    for (seed, tuning) in [(0, "wide_offsets=0"), (1, "wide_offsets=1")] {
        let settings = EmulatorSettings {
            seed,
            ..Default::default()
        };
        steps_match_their_definitions(&tuned(emulated_engine(settings), tuning).unwrap());
    }
}

#[cfg(feature = "gpu")]
#[test]
#[ignore = "needs an NVIDIA GPU"]
fn steps_on_gpu() {
    for tuning in ["wide_offsets=0", "wide_offsets=1"] {
        steps_match_their_definitions(&tuned(Engine::gpu(0).unwrap(), tuning).unwrap());
    }
}

#[test]
fn a_list_too_long_for_one_thread_is_claimed_once() {
    let arcs: Vec<_> = (0..64_000).map(|head| [7, head]).collect();
    let block = Block::new(dealer(64, &arcs, &arcs), None, 64_000).unwrap();
    let mut searcher = block.searcher(&Engine::cpu(), false).unwrap();
    assert!(searcher.push(&[7]).unwrap().into_iter().eq(0..64_000));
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
