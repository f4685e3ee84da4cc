//! Batches: one search for each source.

use crate::batch_check::batch_of;
use crate::question::{Question, random_vertices};
use crate::rig::Rig;
use crate::shapes::{DIRECTIONS, Shape, generated, random_grid};
use bfs_host::{Batch, CancelToken, Connectivity, Direction, Error, Graph};
use fastrand::Rng;
use std::ops::ControlFlow;

on_every_engine!(
    source_counts_on_a_skewed_graph,
    source_counts_on_a_deep_graph,
    every_vertex_of_hard_shapes,
    depth_limits_and_reverse,
    random_batches,
    distances_are_counted_over_all_searches,
    stopping_early,
    cancelling,
    an_absent_source_is_refused_before_any_search,
);
on_kernels!(
    every_method,
    rows_of_every_width,
    a_deep_search_late_in_the_batch,
    centralities_equal_the_cpus_to_the_bit
);

fn check_source_counts(rig: &Rig, generator: &str) {
    let mut subject = rig.generate(generator);
    let mut rng = Rng::with_seed(1);
    for count in [1, 63, 64, 65, 1000] {
        let sources = random_vertices(&mut rng, subject.vertex_count(), count);
        subject.check_batch(&Question::from(&sources));
    }
}

fn source_counts_on_a_skewed_graph(rig: &Rig) {
    check_source_counts(rig, rig.size(["kron:6", "kron:9", "kron:13"]));
}

fn source_counts_on_a_deep_graph(rig: &Rig) {
    check_source_counts(rig, rig.size(["road:7x6", "road:30x30", "road:120x100"]));
}

fn every_vertex_of_hard_shapes(rig: &Rig) {
    let size = rig.size([34, 130, 300]);
    let shapes = [
        ("one vertex", Shape::isolated(1)),
        ("no edges", Shape::isolated(size)),
        ("star", Shape::star(size)),
        ("chain", Shape::chain(size)),
        ("lollipop", Shape::clique(size).with_tail(size / 3)),
        ("two parts", Shape::tree(size, 3).beside(&Shape::ring(5))),
    ];
    for (name, shape) in shapes {
        let all: Vec<u32> = (0..shape.vertex_count).collect();
        for direction in DIRECTIONS {
            let mut subject = rig.load(&format!("{direction:?} {name}"), shape.graph(direction));
            subject.check_batch(&Question::from(&all));
        }
    }
}

fn depth_limits_and_reverse(rig: &Rig) {
    let generators = rig.size([
        ["dkron:7", "grid:9x8"],
        ["dkron:10", "grid:30x30"],
        ["dkron:12", "grid:100x80"],
    ]);
    for generator in generators {
        let mut subject = rig.generate(generator);
        let sources = random_vertices(&mut Rng::with_seed(2), subject.vertex_count(), 40);
        let question = Question::from(&sources);
        for limit in [0, 1, 3, u32::MAX] {
            subject.check_batch(&question.clone().max_depth(limit));
            subject.check_batch(&question.clone().max_depth(limit).reverse());
        }
    }
}

fn random_batches(rig: &Rig) {
    let [seeds, size, most_sources] = rig.size([[35, 150, 70], [40, 600, 100], [70, 3000, 300]]);
    for (seed, rig) in (0..u64::from(seeds)).zip(rig.batch_tunings().iter().cycle()) {
        let mut rng = Rng::with_seed(seed);
        let graph = Shape::any(&mut rng, size).graph(DIRECTIONS[rng.usize(..2)]);
        let mut subject = rig.load(&format!("seed {seed}"), graph);
        let mut question = Question::random(&mut rng, subject.vertex_count());
        let count = rng.u32(1..most_sources);
        question.sources = random_vertices(&mut rng, subject.vertex_count(), count);
        subject.check_batch(&question);
        subject.check_random(&mut rng, 1);
    }
}

fn every_method(rig: &Rig) {
    let mut rng = Rng::with_seed(3);
    let [count, side] = rig.size([[150, 6], [0, 0], [5000, 40]]);
    let skewed = Shape::random(&mut rng, count, 6 * count, 3).with_tail(4);
    let grid = random_grid(&mut rng, [side, side, 2], Connectivity::All, 0.8);
    let graphs = [
        ("skewed", skewed.graph(Direction::Undirected)),
        ("directed", skewed.graph(Direction::Directed)),
        ("mesh", generated(&format!("grid:{side}x{side}"))),
        ("occupancy grid", Graph::from_grid(grid)),
    ];
    for rig in rig.batch_tunings() {
        for (name, graph) in &graphs {
            let mut subject = rig.load(name, graph.clone());
            let sources = random_vertices(&mut rng, subject.vertex_count(), rig.size([20, 0, 70]));
            let question = Question::from(&sources);
            subject.check_batch(&question);
            // The limits fall at the end of a launch's levels, and inside them.
            subject.check_batch(&question.clone().max_depth(3).reverse());
            subject.check_batch(&question.max_depth(rng.u32(..2) * 4));
        }
    }
}

fn rows_of_every_width(rig: &Rig) {
    let mut subject = rig.generate(rig.size(["dkron:6", "", "dkron:10"]));
    let mut rng = Rng::with_seed(4);
    for count in [127, 128, 129, 256, 257, 513, 1024, 1025, 2100] {
        let sources = random_vertices(&mut rng, subject.vertex_count(), count);
        subject.check_batch(&Question::from(&sources));
    }
}

/// The probe is shallow, and so misleads.
fn a_deep_search_late_in_the_batch(rig: &Rig) {
    let shape = Shape::star(5).beside(&Shape::chain(rig.size([70, 0, 5000])));
    let mut sources = vec![2; 1100];
    sources[1050] = shape.vertex_count - 1;
    let mut subject = rig.load("star and chain", shape.graph(Direction::Undirected));
    subject.check_batch(&Question::from(&sources));
}

fn stopping_early(rig: &Rig) {
    rig.batch_tunings().iter().for_each(stop_after_five);
}

fn stop_after_five(rig: &Rig) {
    let mut subject = rig.generate("kron:6");
    let sources: Vec<u32> = (0..64).collect();
    for depths in [false, true] {
        let mut seen = Vec::new();
        let question = Question::from(&sources);
        let result = subject
            .searcher
            .batch(&batch_of(&question, depths), |summary| {
                seen.push(summary.source());
                match seen.len() {
                    5 => ControlFlow::Break(()),
                    _ => ControlFlow::Continue(()),
                }
            });
        result.unwrap();
        assert_eq!(seen, sources[..5]);
    }
    subject.check_batch(&Question::from(&sources[..9]));
}

fn cancelling(rig: &Rig) {
    rig.batch_tunings().iter().for_each(cancel_after_one);
}

fn cancel_after_one(rig: &Rig) {
    let mut subject = rig.load("ring", Shape::ring(6).graph(Direction::Undirected));
    let sources = vec![1; rig.size([3000, 100_000, 100_000])];
    let (token, mut seen) = (CancelToken::new(), 0);
    let batch = Batch::new(&sources).cancel_with(&token);
    let result = subject.searcher.batch(&batch, |_| {
        seen += 1;
        token.cancel();
        ControlFlow::Continue(())
    });
    assert!(matches!(result, Err(Error::Cancelled)), "{result:?}");
    assert!(seen < sources.len());
    subject.check_batch(&Question::from(&[0, 5, 5]));
}

fn an_absent_source_is_refused_before_any_search(rig: &Rig) {
    let mut subject = rig.generate("grid:5x5");
    let batch = Batch::new(&[0, 1, 25]);
    let result = subject.searcher.batch(&batch, |_| panic!("a search ran"));
    let error = result.unwrap_err();
    assert!(error.to_string().contains("25"), "{error}");
}

fn centralities_equal_the_cpus_to_the_bit(rig: &Rig) {
    for generator in rig.size([["kron:6", "road:8x8"], [""; 2], ["kron:14", "road:200x200"]]) {
        let [found, expected] = [rig, &Rig::cpu()].map(|rig| {
            let (sources, mut bits) = (Vec::from_iter(0..64), Vec::new());
            let mut searcher = rig.generate(generator).searcher;
            let result = searcher.batch(&Batch::new(&sources), |summary| {
                bits.push([summary.closeness(), summary.harmonic()].map(f64::to_bits));
                ControlFlow::Continue(())
            });
            result.map(|()| bits).unwrap()
        });
        assert_eq!(found, expected, "{generator}");
    }
}

fn distances_are_counted_over_all_searches(rig: &Rig) {
    let graph = Shape::chain(6).beside(&Shape::isolated(1));
    let mut searcher = rig
        .load("chain", graph.graph(Direction::Undirected))
        .searcher;
    let mut check = |batch: Batch, counts: &[u64], expected: [Option<f64>; 2]| {
        let found = searcher.distance_counts(&batch).unwrap();
        assert_eq!(found.counts(), counts);
        let figures = [found.mean_distance(), found.effective_diameter()];
        let rounded = |figure: Option<f64>| figure.map(|value| (value * 1e9).round());
        assert_eq!(figures.map(rounded), expected.map(rounded), "{counts:?}");
    };
    // Of 30 pairs, 24 lie within 3 and 28 within 4, so the 27th is three quarters of the way.
    let all = Batch::new(&[2, 6, 0, 1, 3, 4, 5]);
    check(
        all.clone(),
        &[7, 10, 8, 6, 4, 2],
        [70.0 / 30.0, 3.75].map(Some),
    );
    check(all.max_depth(1), &[7, 10], [1.0, 0.9].map(Some));
    check(Batch::new(&[6]), &[1], [None; 2]);
    check(Batch::new(&[]), &[], [None; 2]);
}
