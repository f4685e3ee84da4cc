//! All the shortest paths of a pair, against a plain enumeration.

use crate::avoiding::random_terms;
use crate::pairs::{Terms, random_pairs};
use crate::rig::{Rig, for_seed};
use crate::shapes::{DIRECTIONS, Shape};
use bfs_host::{Graph, Pair, UNREACHED, reference_depths};
use fastrand::Rng;

on_every_engine!(random_pairs_on_random_lists, a_count_may_pass_128_bits);

const MOST_LISTED: usize = 200;

/// The number of paths if it fits, and the first few.
fn expected(
    graph: &Graph,
    terms: &Terms,
    [source, target]: [u32; 2],
) -> (Option<u128>, Vec<Vec<u32>>) {
    let to_target = reference_depths(graph, &terms.query(&[target]).reverse()).unwrap();
    let depth = |vertex: u32| to_target[vertex as usize];
    let onward = |from: u32| {
        let is_next = |&to: &u32| depth(to) == depth(from).wrapping_sub(1) && to != from;
        let mut next: Vec<u32> = graph.neighbors(from).filter(is_next).collect();
        next.retain(|&to| depth(to) != UNREACHED && terms.allows(graph, [from, to]));
        next.sort_unstable();
        next.dedup();
        next
    };
    let mut order: Vec<u32> = (0..graph.vertex_count())
        .filter(|&at| depth(at) != UNREACHED)
        .collect();
    order.sort_by_key(|&at| depth(at));
    let mut counts = vec![Some(0u128); to_target.len()];
    for from in order {
        let mut each = onward(from).into_iter().map(|to| counts[to as usize]);
        counts[from as usize] = each.try_fold(u128::from(from == target), |sum, count| {
            sum.checked_add(count?)
        });
    }

    let (mut paths, mut unfinished) = (Vec::new(), vec![vec![source]]);
    while let Some(path) = unfinished.pop().filter(|_| paths.len() < MOST_LISTED) {
        let last = path[path.len() - 1];
        unfinished.extend(
            onward(last)
                .into_iter()
                .rev()
                .map(|next| [&path[..], &[next]].concat()),
        );
        if last == target {
            paths.push(path);
        }
    }
    (counts[source as usize], paths)
}

fn random_pairs_on_random_lists(rig: &Rig) {
    let mut with_several = 0;
    let (seeds, rigs) = (rig.size([18, 200, 200]), rig.tunings());
    for seed in 0..seeds {
        let (rig, mut rng) = (for_seed(&rigs, seed), Rng::with_seed(seed.into()));
        let (shape, direction) = (Shape::any(&mut rng, 300), DIRECTIONS[rng.usize(..2)]);
        // These lists are in any order, with repeats and loops.
        let (offsets, targets) = shape.raw_csr(direction);
        let graph = Graph::from_csr(&offsets, &targets, direction).unwrap();
        let mut subject = rig.load(&format!("seed {seed}"), graph);
        for ends in random_pairs(&mut rng, subject.vertex_count(), 5) {
            let terms = match rng.bool() {
                true => random_terms(&mut rng, &subject.graph, &ends),
                false => Terms::default(),
            };
            let found = subject.searcher.shortest_paths(&terms.pair(ends)).unwrap();
            let (count, paths) = expected(&subject.graph, &terms, ends);
            assert_eq!(found.count().parse().ok(), count, "seed {seed}");
            assert_eq!(
                found.depth(),
                paths.first().map(|path| path.len() as u32 - 1)
            );
            assert_eq!(
                found.iter().take(MOST_LISTED).collect::<Vec<_>>(),
                paths,
                "seed {seed}"
            );
            with_several += u32::from(paths.len() > 1);
        }
    }
    assert!(with_several > seeds / 4, "{with_several}");
}

/// Across a square of side n + 1 there are 2n choose n.
fn a_count_may_pass_128_bits(rig: &Rig) {
    let mut searcher = rig.generate("open:101x101").searcher;
    let paths = searcher
        .shortest_paths(&Pair::new(0, 101 * 101 - 1))
        .unwrap();
    assert_eq!(
        paths.count(),
        "90548514656103281165404177077484163874504589675413336841320"
    );
}
