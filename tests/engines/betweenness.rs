//! Betweenness, against plain Brandes and against NetworkX's values.

use crate::question::random_vertices;
use crate::rig::Rig;
use crate::shapes::{DIRECTIONS, Shape, generated, random_grid};
use crate::subject::Subject;
use bfs_host::{
    Betweenness, CancelToken, Connectivity, Direction, Error, Graph, Scores, validate_betweenness,
};
use fastrand::Rng;

/// Each method and each of its variants, whatever the graph.
const TUNINGS: &[&str] = &[
    // In lanes, with many hubs and many launches, and then with narrow groups.
    "betweenness_mean_depth=1000,betweenness_chunk_shift=2,batch_launch_arcs=1000,betweenness_rows=1",
    "betweenness_mean_depth=1000,batch_megabytes=0,betweenness_chunk_shift=5,wide_offsets=1",
    // In blocks: with heads and a pause at every level, and in teams that clear their stamps.
    "betweenness_mean_depth=0,betweenness_lane_arcs=1000,batch_launch_arcs=1",
    "betweenness_mean_depth=0,betweenness_lane_arcs=1,betweenness_last_base=20,wide_offsets=1",
];

on_every_engine!(
    values_are_networkxs,
    hard_shapes,
    trees_and_what_hangs_from_a_core,
    random_questions,
    occupancy_grids,
    repeated_arcs_count_once,
    counts_past_a_double,
    shares_add_up,
    cancelling_and_progress,
    bad_questions_are_refused,
);
on_kernels!(many_groups, a_deep_component_late, a_small_card);

fn tunings(rig: &Rig) -> Vec<Rig> {
    rig.and_tuned(TUNINGS)
}

fn check(subject: &mut Subject, question: &Betweenness) -> Scores {
    let case = format!("{}, {question:?}", subject.name);
    let scores = subject.searcher.betweenness(question);
    let scores = scores.unwrap_or_else(|error| panic!("{case}: {error}"));
    validate_betweenness(&subject.graph, question, &scores)
        .unwrap_or_else(|error| panic!("{case}: {error}"));
    scores
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-9 * b;
    let is_same = found.len() == expected.len() && found.iter().zip(expected).all(is_close);
    assert!(is_same, "{found:?} is not {expected:?}");
}

/// Every kernel of betweenness, briefly.
pub fn tour(rig: &Rig) {
    let mut rng = Rng::with_seed(1);
    let skewed = Shape::random(&mut rng, 40, 200, 3)
        .with_tail(3)
        .beside(&Shape::star(50));
    let flat = random_grid(&mut rng, [6, 5, 1], Connectivity::All, 0.8);
    for rig in tunings(rig) {
        for graph in [
            skewed.graph(Direction::Directed),
            Graph::from_grid(flat.clone()),
        ] {
            let question = Betweenness::sample(6, 1).edges().avoid(&[2]);
            check(&mut rig.load("tour", graph), &question);
        }
    }
}

/// The expected values are those of NetworkX 3.6.1.
fn values_are_networkxs(rig: &Rig) {
    let edges = [(0, 1), (1, 2), (2, 3), (0, 4), (4, 2), (5, 0)];
    let load = |direction| rig.load("kite", Graph::from_edges(7, edges, direction).unwrap());
    let over = |pairs: f64, counts: &[f64]| -> Vec<f64> {
        counts.iter().map(|count| count / pairs).collect()
    };

    let mut directed = load(Direction::Directed);
    let scores = check(&mut directed, &Betweenness::exact().edges());
    assert_close(
        scores.of_vertices(),
        &over(30.0, &[4.0, 2.0, 4.0, 0.0, 2.0, 0.0, 0.0]),
    );
    assert_eq!(
        scores.edges(),
        [[0, 1], [0, 4], [1, 2], [2, 3], [4, 2], [5, 0]]
    );
    assert_close(
        scores.of_edges(),
        &over(42.0, &[4.0, 4.0, 4.0, 5.0, 4.0, 5.0]),
    );

    let mut undirected = load(Direction::Undirected);
    let scores = check(&mut undirected, &Betweenness::exact().endpoints());
    assert_close(
        scores.of_vertices(),
        &over(21.0, &[9.5, 7.0, 9.5, 5.0, 7.0, 5.0, 0.0]),
    );
    let scores = check(
        &mut undirected,
        &Betweenness::from_sources(&[5, 1, 5]).unnormalized(),
    );
    assert_close(scores.of_vertices(), &[2.75, 0.5, 1.25, 0.0, 0.5, 0.0, 0.0]);
    let scores = check(&mut undirected, &Betweenness::exact().avoid(&[4, 6]));
    assert_close(
        scores.of_vertices(),
        &over(6.0, &[3.0, 4.0, 3.0, 0.0, 0.0, 0.0, 0.0]),
    );

    // In a star, every estimate of the centre is exact.
    let mut star = rig.load("star", Shape::star(6).graph(Direction::Undirected));
    for seed in 0..8 {
        let scores = check(&mut star, &Betweenness::sample(3, seed));
        assert_close(&scores.of_vertices()[..2], &[1.0, 0.0]);
        assert!(scores.is_estimate() && scores.source_count() == 3);
    }
    assert!(!check(&mut star, &Betweenness::sample(7, 1)).is_estimate());
}

fn hard_shapes(rig: &Rig) {
    let size = rig.size([36, 300, 300]);
    let shapes = [
        ("no vertex", Shape::isolated(0)),
        ("one vertex", Shape::isolated(1)),
        ("one edge", Shape::chain(2)),
        ("no edges", Shape::isolated(size)),
        ("broom", Shape::star(4 * size).with_tail(size / 3)),
        ("lollipop", Shape::clique(size).with_tail(size / 3)),
        ("two parts", Shape::tree(size, 3).beside(&Shape::ring(6))),
    ];
    for rig in tunings(rig) {
        for (name, shape) in &shapes {
            for direction in DIRECTIONS {
                let mut subject =
                    rig.load(&format!("{direction:?} {name}"), shape.graph(direction));
                let question = Betweenness::sample(rig.size([5, 5000, 5000]), 1);
                check(&mut subject, &question.edges());
                check(&mut subject, &Betweenness::from_sources(&[]).edges());
            }
        }
    }
}

/// A GPU folds these away, and counts their scores.
fn trees_and_what_hangs_from_a_core(rig: &Rig) {
    let rigs = tunings(rig);
    for seed in 0..rig.size([15, 30, 100]) {
        let mut rng = Rng::with_seed(seed.into());
        let count = rng.u32(2..rig.size([30, 300, 3000]));
        let mut edges = Vec::from_iter((1..count).map(|vertex| (rng.u32(..vertex), vertex)));
        edges.swap_remove(rng.usize(..edges.len()));
        edges.extend((0..rng.u32(0..4)).map(|_| (rng.u32(..count), rng.u32(..count))));
        let graph = Graph::from_edges(count, edges, Direction::Undirected).unwrap();
        let mut subject = crate::rig::for_seed(&rigs, seed).load(&format!("seed {seed}"), graph);
        check(&mut subject, &Betweenness::exact());
        let question = Betweenness::sample(count / 3 + 1, 1).edges();
        check(&mut subject, &question);
        check(&mut subject, &question.avoid(&[0]));
    }
    let mut star = rig.load("star", Shape::star(5).graph(Direction::Undirected));
    check(&mut star, &Betweenness::exact().edges().avoid(&[0]));
}

fn check_random(subject: &mut Subject, rng: &mut Rng, most_sources: u32) {
    let count = subject.vertex_count();
    let mut sources = random_vertices(rng, count, rng.clone().u32(1..=most_sources));
    let avoided = random_vertices(rng, count, rng.clone().u32(0..3));
    sources.retain(|source| !avoided.contains(source));
    let tails = random_vertices(rng, count, rng.clone().u32(0..4)).into_iter();
    let edges = tails.filter_map(|from| Some([from, subject.graph.neighbors(from).next()?]));
    let edges: Vec<_> = edges.collect();

    let mut question = match rng.bool() {
        true => Betweenness::from_sources(&sources),
        false => Betweenness::sample(rng.u32(1..=most_sources), rng.u64(..)),
    };
    let options: [&dyn Fn(_) -> _; 5] = [
        &Betweenness::edges,
        &Betweenness::endpoints,
        &Betweenness::unnormalized,
        &Betweenness::reverse,
        &|question| question.avoid(&avoided).avoid_edges(&edges),
    ];
    for option in options.into_iter().filter(|_| rng.bool()) {
        question = option(question);
    }
    if rng.u32(0..3) == 0 {
        question = question.max_depth(rng.u32(0..5));
    }
    check(subject, &question);
}

fn random_questions(rig: &Rig) {
    let rigs = tunings(rig);
    for seed in 0..rig.size([40, 150, 400]) {
        let mut rng = Rng::with_seed(seed.into());
        let shape = Shape::any(&mut rng, rig.size([40, 400, 2000]));
        let graph = shape.graph(DIRECTIONS[rng.usize(0..2)]);
        let mut subject = crate::rig::for_seed(&rigs, seed).load(&format!("seed {seed}"), graph);
        for _ in 0..2 {
            check_random(&mut subject, &mut rng, rig.size([8, 40, 300]));
        }
    }
}

fn occupancy_grids(rig: &Rig) {
    let (side, mut rng) = (rig.size([4, 9, 14]), Rng::with_seed(1));
    for rig in tunings(rig) {
        for size in [[2 * side, side + 1, 1], [side, side - 1, 3]] {
            for connectivity in [Connectivity::Faces, Connectivity::All] {
                let grid = Graph::from_grid(random_grid(&mut rng, size, connectivity, 0.8));
                let mut subject = rig.load(&format!("{size:?} {connectivity:?}"), grid);
                check_random(&mut subject, &mut rng, rig.size([6, 200, 200]));
            }
        }
    }
}

fn repeated_arcs_count_once(rig: &Rig) {
    let mut rng = Rng::with_seed(1);
    let mut shape = Shape::random(&mut rng, 30, 150, 3);
    shape.edges.extend([[3, 3], [0, 0]]);
    shape.edges.extend_from_within(..70);
    for rig in tunings(rig) {
        for direction in DIRECTIONS {
            let (offsets, targets) = shape.raw_csr(direction);
            let mut subject = rig.load(
                "repeats",
                Graph::from_csr(&offsets, &targets, direction).unwrap(),
            );
            check(&mut subject, &Betweenness::sample(5, 1));
            check(&mut subject, &Betweenness::sample(5, 2).edges());
        }
    }
}

fn counts_past_a_double(rig: &Rig) {
    // 8^350 paths, and beside them a single one that is as long.
    let (width, layers) = (8, 350);
    let vertex = |layer: u32, place: u32| 1 + layer * (width + 1) + place;
    let (last, mut edges) = (vertex(layers, 0), Vec::new());
    for place in 0..=width {
        edges.extend([(0, vertex(0, place)), (vertex(layers - 1, place), last)]);
        for layer in 1..layers {
            let before = if place == width {
                width..width + 1
            } else {
                0..width
            };
            edges.extend(before.map(|from| (vertex(layer - 1, from), vertex(layer, place))));
        }
    }
    for (tuning, direction) in ["", "betweenness_mean_depth=1000"]
        .into_iter()
        .zip(DIRECTIONS)
    {
        let graph = Graph::from_edges(last + 1, edges.iter().copied(), direction).unwrap();
        let rig = rig.tuned(tuning).tuned("betweenness_chunk_shift=10");
        check(
            &mut rig.load("layers", graph),
            &Betweenness::from_sources(&[0]).edges(),
        );
    }
    if let Some(side) = rig.size([None, Some(1200), Some(1200)]) {
        let mut grid = rig.generate(&format!("grid:{side}x{side}"));
        check(
            &mut grid,
            &Betweenness::from_sources(&[0, side * side / 3 + 7]),
        );
    }
}

fn shares_add_up(rig: &Rig) {
    let mut subject = rig.generate(rig.size(["kron:5", "kron:9", "kron:11"]));
    for question in [Betweenness::exact(), Betweenness::sample(11, 3)] {
        let mut sums = vec![0.0; subject.vertex_count() as usize];
        for index in 0..3 {
            let part = check(&mut subject, &question.clone().part(index, 3));
            (sums.iter_mut().zip(part.of_vertices())).for_each(|(sum, score)| *sum += score);
        }
        assert_close(&sums, check(&mut subject, &question).of_vertices());
    }
}

fn cancelling_and_progress(rig: &Rig) {
    for rig in tunings(rig) {
        let mut subject = rig.load("road", generated("road:4x4"));
        let (token, mut calls) = (CancelToken::new(), 0);
        let question = Betweenness::exact().cancel_with(&token);
        let outcome = subject
            .searcher
            .betweenness_with_progress(&question, |_, _| {
                calls += 1;
                token.cancel();
            });
        assert!(matches!(outcome, Err(Error::Cancelled)) && calls == 1);

        let (question, mut seen) = (Betweenness::exact(), Vec::new());
        let scores = (subject.searcher)
            .betweenness_with_progress(&question, |done, of| seen.push([done, of]));
        validate_betweenness(&subject.graph, &question, &scores.unwrap()).unwrap();
        assert!(
            seen.is_sorted() && seen[0] == [0, 16] && seen.ends_with(&[[16, 16]]),
            "{seen:?}"
        );
    }
}

fn bad_questions_are_refused(rig: &Rig) {
    let mut subject = rig.generate("chain:4");
    for (question, cause) in [
        (Betweenness::from_sources(&[4]), "4"),
        (Betweenness::from_sources(&[1]).avoid(&[1]), "avoided"),
        (Betweenness::sample(0, 1), "at least one source"),
        (Betweenness::exact().part(2, 2), "no part 2 of 2"),
    ] {
        let error = subject.searcher.betweenness(&question).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let scores = check(&mut subject, &Betweenness::exact());
    let checked = validate_betweenness(&subject.graph, &Betweenness::exact().endpoints(), &scores);
    assert!(matches!(checked, Err(Error::WrongResult { .. })));
}

fn many_groups(rig: &Rig) {
    for generator in rig.size([["kron:8", "dkron:8"], [""; 2], ["kron:14", "dkron:14"]]) {
        let mut subject = rig.generate(generator);
        check(
            &mut subject,
            &Betweenness::sample(rig.size([140, 0, 3000]), 1).edges(),
        );
    }
}

/// The probe sees only the star. The chain needs more levels, and then too many.
fn a_deep_component_late(rig: &Rig) {
    let graph = Shape::star(40)
        .beside(&Shape::chain(30))
        .graph(Direction::Undirected);
    for levels in [10, 1000] {
        let tuning = format!("betweenness_levels={levels},batch_megabytes=0");
        for rig in [
            rig.tuned(&tuning),
            rig.tuned(&tuning).tuned("batch_megabytes=9"),
        ] {
            check(
                &mut rig.load("star and chain", graph.clone()),
                &Betweenness::exact(),
            );
        }
    }
}

/// Less memory gives fewer sources at a time, and at last an error that leaves the searcher whole.
fn a_small_card(rig: &Rig) {
    for generator in ["kron:7", "grid:9x8"] {
        let needed = rig
            .generate(generator)
            .uploaded
            .memory()
            .unwrap()
            .peak_bytes();
        let question = Betweenness::sample(20, 1);
        for spare in [80_000, 24_000] {
            check(
                &mut rig.with_memory_limit(needed + spare).generate(generator),
                &question,
            );
        }
        let total = rig
            .generate(generator)
            .uploaded
            .memory()
            .unwrap()
            .total_bytes();
        let mut subject = rig.with_memory_limit(total).generate(generator);
        if subject.uploaded.memory().unwrap().total_bytes() == total {
            let outcome = subject.searcher.betweenness(&question);
            assert!(matches!(outcome, Err(Error::OutOfDeviceMemory { .. })));
        }
        assert_eq!(subject.searcher.run(0).unwrap()[0], 0);
    }
}
