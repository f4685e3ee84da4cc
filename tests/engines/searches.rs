//! Plain searches on hard shapes, with every strategy, with and without parents.

use crate::question::{Answer, Question};
use crate::rig::Rig;
use crate::shapes::{DIRECTIONS, Shape, around_powers_of_two};
use bfs_host::{Direction, Query, Strategy};
use fastrand::Rng;

on_every_engine!(
    tiny_graphs,
    stars,
    chains_and_rings,
    dense_core_with_a_tail,
    many_components,
    vertex_counts_at_boundaries,
    degrees_at_boundaries,
    level_sizes_at_boundaries,
    depths_at_boundaries,
    hubs_among_small_vertices,
    depots_among_roads,
    wide_and_narrow_in_turn,
    arcs_that_lead_only_one_way,
    generated_graphs,
    a_very_deep_search,
    repeats_agree,
);

/// Searches `shape` from its first and last vertices, as an undirected and a directed graph.
fn check_from_both_ends(rig: &Rig, name: &str, shape: &Shape) {
    for direction in DIRECTIONS {
        let mut subject = rig.load(&format!("{direction:?} {name}"), shape.graph(direction));
        subject.check_every_way(&Question::from(&[0]));
        let mut last = Question::from(&[shape.vertex_count - 1]);
        last.reverse = direction == Direction::Directed;
        subject.check_every_way(&last);
    }
}

fn tiny_graphs(rig: &Rig) {
    let loops = |vertex_count| Shape {
        vertex_count,
        edges: (0..vertex_count).map(|vertex| [vertex, vertex]).collect(),
    };
    check_from_both_ends(rig, "one vertex", &Shape::isolated(1));
    check_from_both_ends(rig, "no edges", &Shape::isolated(70));
    check_from_both_ends(rig, "one loop", &loops(1));
    check_from_both_ends(rig, "only loops", &loops(40));
    check_from_both_ends(rig, "one edge", &Shape::chain(2));
    check_from_both_ends(rig, "triangle", &Shape::ring(3));
}

fn stars(rig: &Rig) {
    let leaves = rig.size([3000, 50_000, 500_000]);
    check_from_both_ends(rig, "star", &Shape::star(leaves));
}

fn chains_and_rings(rig: &Rig) {
    let length = rig.size([70, 500, 3000]);
    let shuffled = Shape::ring(length).shuffled(&mut Rng::with_seed(1));
    check_from_both_ends(rig, "chain", &Shape::chain(length));
    check_from_both_ends(rig, "shuffled ring", &shuffled);
}

fn dense_core_with_a_tail(rig: &Rig) {
    let [core, tail] = rig.size([[60, 40], [300, 300], [1000, 2000]]);
    check_from_both_ends(rig, "lollipop", &Shape::clique(core).with_tail(tail));
}

/// Vertices too large for a ball, and one too large for a burst.
fn depots_among_roads(rig: &Rig) {
    let (mut rng, length) = (Rng::with_seed(6), rig.size([1500, 5000, 200_000]));
    let mut shape = Shape::ring(length);
    for (degree, depot) in [29, 30, 31, 40, 100].into_iter().zip((50..).step_by(150)) {
        let served = (0..degree).map(|place| [depot, depot + 2 + place + rng.u32(..2) * degree]);
        shape.edges.extend(served);
    }
    check_from_both_ends(rig, "depots", &shape);
    shape.edges.extend((1002..1262).map(|place| [1000, place]));
    let rig = rig.tuned("skew_percent=100");
    check_from_both_ends(&rig, "depots and a hub", &shape);
}

fn many_components(rig: &Rig) {
    let mut rng = Rng::with_seed(2);
    let shape = (0..rig.size([40, 500, 3000])).fold(Shape::isolated(1), |shape, _| {
        shape.beside(&Shape::any(&mut rng, 30))
    });
    let shape = shape.shuffled(&mut rng);
    for direction in DIRECTIONS {
        let mut subject = rig.load("components", shape.graph(direction));
        subject.check_every_way(&Question::from(&[subject.hub()]));
        let spread: Vec<u32> = (0..shape.vertex_count).step_by(23).collect();
        subject.check_every_way(&Question::from(&spread));
    }
}

fn vertex_counts_at_boundaries(rig: &Rig) {
    let mut rng = Rng::with_seed(3);
    for count in around_powers_of_two(2..=rig.size([8, 12, 15])) {
        let mut shape = Shape::random(&mut rng, count, 3 * count, 0);
        shape.edges.push([0, count - 1]);
        let direction = DIRECTIONS[rng.usize(..2)];
        let mut subject = rig.load(&format!("{count} vertices"), shape.graph(direction));
        subject.check_every_way(&Question::from(&[0]));
    }
}

fn degrees_at_boundaries(rig: &Rig) {
    let degrees = around_powers_of_two(0..=rig.size([9, 12, 14]));
    check_from_both_ends(rig, "fans of all degrees", &Shape::fans(&degrees));
    for degree in around_powers_of_two(2..=rig.size([6, 8, 11])) {
        let shape = Shape::fans(&[degree; 3]);
        let name = format!("fans of {degree}");
        let mut subject = rig.load(&name, shape.graph(Direction::Directed));
        subject.check_every_way(&Question::from(&[0]));
    }
}

fn level_sizes_at_boundaries(rig: &Rig) {
    let mut rng = Rng::with_seed(4);
    let mut widths = around_powers_of_two(1..=rig.size([8, 11, 14]));
    for order in ["rising", "falling"] {
        let shape = Shape::layers(&mut rng, &widths, 2);
        let mut subject = rig.load(order, shape.graph(Direction::Undirected));
        let answer = subject.check_every_way(&Question::from(&[0]));
        assert_eq!(answer.level_sizes[1..], widths);
        widths.reverse();
    }
}

/// Depths may be held in fewer bits along the way.
fn depths_at_boundaries(rig: &Rig) {
    let core = Shape::random(&mut Rng::with_seed(5), 200, 2000, 1);
    for depth in around_powers_of_two(8..=8) {
        let mut shape = Shape::chain(depth - 2).beside(&core);
        shape.edges.push([depth - 3, depth - 2]);
        let mut subject = rig.load("handle and core", shape.graph(Direction::Undirected));
        subject.check(&Question::from(&[0]));
        subject.check(&Question::from(&[depth]).parents());
    }
    let length = rig.size([260, 2000, 66_000]);
    let mut subject = rig.load("chain", Shape::chain(length).graph(Direction::Undirected));
    subject.check(&Question::from(&[0]).strategy(Strategy::BottomUp));
}

fn hubs_among_small_vertices(rig: &Rig) {
    let count = rig.size([1000, 20_000, 200_000]);
    let mut rng = Rng::with_seed(6);
    let mut shape = Shape::random(&mut rng, count, count, 0);
    for share in [2, 3, 10, 50] {
        let hub = rng.u32(..count);
        shape.edges.extend([[0, hub], [hub, count - 1]]);
        for _ in 0..count / share {
            let edges = [[hub, rng.u32(..count)], [rng.u32(..count), hub]];
            shape.edges.extend(edges);
        }
    }
    check_from_both_ends(rig, "hubs", &shape);
}

/// The search must change direction, and its way of holding the frontier, again and again.
fn wide_and_narrow_in_turn(rig: &Rig) {
    let wide = rig.size([150, 3000, 20_000]);
    let swell = [1, wide, wide, 2, 1, 1, 30, wide / 3, wide, 40, 1, wide, 3];
    let mut rng = Rng::with_seed(7);
    let shape = Shape::layers(&mut rng, &swell.repeat(3), 4);
    for (direction, shape) in DIRECTIONS
        .into_iter()
        .zip([shape.clone().shuffled(&mut rng), shape])
    {
        let mut subject = rig.load("beads", shape.graph(direction));
        subject.check_every_way(&Question::from(&[0]));
    }
}

/// A bottom-up step that looked along out-edges would reach the vertices that only point in.
fn arcs_that_lead_only_one_way(rig: &Rig) {
    let count = rig.size([300, 5000, 50_000]);
    let mut shape = Shape::random(&mut Rng::with_seed(8), count, 10 * count, 1);
    shape = shape.beside(&Shape::isolated(count));
    shape.edges.extend((0..count).map(|to| [count + to, to]));
    let mut subject = rig.load("one way", shape.graph(Direction::Directed));
    let answer = subject.check_every_way(&Question::from(&[0]));
    assert!(answer.reached() > count / 2 && answer.reached() <= count);
}

fn generated_graphs(rig: &Rig) {
    let generators = rig.size([
        "kron:9 dkron:9 urand:8 grid:20x13 road:25x20 shuffled-road:25x20 rgg:8 comet:8+30",
        "kron:13 dkron:13 urand:12 grid:90x70 road:90x90 shuffled-road:90x90 rgg:12 comet:11+300",
        "kron:18 dkron:17 urand:17 grid:700x500 road:700x600 shuffled-road:600x600 rgg:17 \
         comet:16+3000",
    ]);
    for generator in generators.split(' ') {
        let mut subject = rig.generate(generator);
        for source in [subject.hub(), subject.outskirts()] {
            subject.check_every_way(&Question::from(&[source]));
        }
    }
}

/// On a GPU this takes many launches, each of which must carry on where the last one stopped.
fn a_very_deep_search(rig: &Rig) {
    let length = rig.size([1500, 200_000, 2_200_000]);
    let mut subject = rig.generate(&format!("chain:{length}"));
    let answer = subject.check(&Question::from(&[0]).targets(&[length - 1]));
    assert_eq!(answer.max_depth(), length - 1);
}

/// A race that is lost once in thousands of searches shows up here.
fn repeats_agree(rig: &Rig) {
    let (generator, repeats) = rig.size([("kron:8", 10), ("kron:12", 100), ("kron:17", 5000)]);
    let mut subject = rig.generate(generator);
    let source = [subject.outskirts()];
    let answer = Answer::to(&Question::from(&source), &subject.graph);
    for repeat in 0..repeats {
        let search = subject.searcher.search(&Query::new(&source)).unwrap();
        assert_eq!(search.level_sizes(), answer.level_sizes, "repeat {repeat}");
        assert!(search.depths().unwrap() == answer.depths, "repeat {repeat}");
    }
}
