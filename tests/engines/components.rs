//! Components against a serial flood, and diameters against a search from every vertex.

use crate::question::Question;
use crate::rig::{Rig, for_seed};
use crate::shapes::{DIRECTIONS, Shape, generated, random_grid};
use bfs_host::{Connectivity, Direction, Graph, Grid, Query, UNREACHED, reference_depths};
use fastrand::Rng;
use std::ops::ControlFlow;

on_every_engine!(
    components_are_those_of_a_serial_flood,
    a_blocked_cell_is_in_no_component,
    the_diameter_is_the_greatest_eccentricity,
);
on_kernels!(slow_bounds_are_closed_by_a_batch);

fn random_graph(rng: &mut Rng, size: u32, direction: Direction) -> Graph<'static> {
    if rng.u32(..6) == 0 {
        let connectivity = [Connectivity::Faces, Connectivity::All][rng.usize(..2)];
        return Graph::from_grid(random_grid(
            rng,
            [size.isqrt(), size.isqrt(), 1],
            connectivity,
            0.65,
        ));
    }
    let shape = Shape::any(rng, size).beside(&Shape::any(rng, size));
    shape.shuffled(rng).graph(direction)
}

fn components_are_those_of_a_serial_flood(rig: &Rig) {
    let [seeds, size] = rig.size([[18, 400], [200, 6000], [200, 6000]]);
    let random = (0..seeds).map(|seed| {
        let direction = DIRECTIONS[seed as usize / 3 % 2];
        random_graph(&mut Rng::with_seed(seed.into()), size, direction)
    });
    let named = rig.size([
        ["kron:8", "dkron:8", "road:20x20", "chain:1500", "star:1500"],
        [
            "kron:14",
            "dkron:14",
            "road:200x200",
            "chain:50000",
            "star:50000",
        ],
        [
            "kron:18",
            "dkron:18",
            "road:900x900",
            "chain:900000",
            "star:900000",
        ],
    ]);
    let rigs = rig.tunings();
    for (number, graph) in (0..).zip(random.chain(named.map(generated))) {
        let mut subject = for_seed(&rigs, number).load("any", graph);
        // They share a searcher's memory with searches.
        let near = Question::from(&[0]).nearest_sources().max_depth(1);
        subject.check(&near);
        let components = subject.searcher.components().unwrap();
        bfs_host::validate_components(&subject.graph, &components)
            .unwrap_or_else(|error| panic!("graph {number}: {error}"));
        subject.check(&near);
    }
}

fn a_blocked_cell_is_in_no_component(rig: &Rig) {
    let grid = Grid::new([5, 1, 1], Connectivity::Faces, |[x, ..]| x != 1).unwrap();
    let components = rig
        .load("row", Graph::from_grid(grid))
        .searcher
        .components()
        .unwrap();
    assert_eq!((components.count(), components.largest()), (2, 3));
    assert!(bfs_host::validate_components(&generated("chain:5"), &components).is_err());
    assert_eq!(components.into_labels(), [0, UNREACHED, 1, 1, 1]);
}

fn depths_from(graph: &Graph, source: u32) -> Vec<u32> {
    reference_depths(graph, &Query::new(&[source])).unwrap()
}

/// `None` if the graph has no open vertex.
fn diameter_by_every_search(graph: &Graph) -> Option<u32> {
    let depths = graph
        .vertices()
        .flat_map(|source| depths_from(graph, source));
    depths.filter(|&depth| depth != UNREACHED).max()
}

fn the_diameter_is_the_greatest_eccentricity(rig: &Rig) {
    let (seeds, size) = rig.size([(3, 40), (150, 200), (30, 200)]);
    let random =
        (0..seeds).map(|seed| random_graph(&mut Rng::with_seed(seed), size, Direction::Undirected));
    let even = [
        Shape::ring(size / 2 + 1),
        Shape::ring(size / 2),
        Shape::clique(size / 7),
        Shape::clique(size / 7).beside(&Shape::ring(5)),
        Shape::isolated(3),
        Shape::isolated(0),
    ];
    let named = ["kron:9", "urand:9", "road:25x25"].map(generated);
    let named = named.into_iter().take(rig.size([0, 3, 3]));
    let graphs = random
        .chain(even.map(|shape| shape.graph(Direction::Undirected)))
        .chain(named);
    for (number, graph) in graphs.enumerate() {
        let expected = diameter_by_every_search(&graph);
        let exact = expected.unwrap_or(0);
        let mut subject = rig.load("any", graph);
        let found = subject.searcher.diameter(|so_far| {
            assert!(
                (so_far.lower_bound()..=so_far.upper_bound()).contains(&exact),
                "graph {number}"
            );
            ControlFlow::Continue(())
        });
        let found = found.unwrap();
        assert_eq!(
            [found.lower_bound(), found.upper_bound()],
            [exact; 2],
            "graph {number}"
        );
        let apart = found
            .ends()
            .map(|[from, to]| depths_from(&subject.graph, from)[to as usize]);
        assert_eq!(apart, expected, "graph {number}");
    }
}

fn slow_bounds_are_closed_by_a_batch(rig: &Rig) {
    // Every vertex of a hypercube is as remote as any other.
    let dimensions = rig.size([8, 12, 12]);
    let corners = 0..1 << dimensions;
    let edges = corners.flat_map(|at| (0..dimensions).map(move |axis| (at, at ^ (1 << axis))));
    let cube = Graph::from_edges(1 << dimensions, edges, Direction::Undirected).unwrap();
    let mut searches = Vec::new();
    let found = rig.load("cube", cube).searcher.diameter(|so_far| {
        searches.push(so_far.searches());
        ControlFlow::Continue(())
    });
    let found = found.unwrap();
    assert_eq!([found.lower_bound(), found.upper_bound()], [dimensions; 2]);
    assert_eq!(found.ends(), Some([0, (1 << dimensions) - 1]));
    // With depths, a round would have had one search for every eight before it.
    assert!(
        matches!(searches[..], [.., 32..36, 50..5000]),
        "{searches:?}"
    );
}

#[test]
fn a_diameter_takes_few_searches_and_can_be_stopped() {
    let rig = Rig::cpu();
    for generator in [
        "chain:20001",
        "grid:150x100",
        "road:150x150",
        "kron:14",
        "star:20000",
    ] {
        let mut searcher = rig.generate(generator).searcher;
        let exact = searcher.diameter(|_| ControlFlow::Continue(())).unwrap();
        assert!(exact.searches() <= 40, "{generator}: {exact:?}");
        let stopped = searcher.diameter(|_| ControlFlow::Break(())).unwrap();
        assert_eq!(stopped.searches(), 1);
    }
    let error = rig
        .generate("dkron:5")
        .searcher
        .diameter(|_| panic!("progress"));
    assert!(error.unwrap_err().to_string().contains("undirected"));
}

#[test]
fn small_components_share_their_searches_however_many_they_are() {
    // A large star, a hundred thousand small ones, and last a line that is longer than any.
    let star = (1..100).map(|leaf| (0, leaf));
    let small = (100..600_100).map(|vertex| (vertex - (vertex - 100) % 6, vertex));
    let line = (600_100..600_103).map(|vertex| (vertex, vertex + 1));
    let graph = Graph::from_edges(
        600_104,
        star.chain(small).chain(line),
        Direction::Undirected,
    );
    let mut searcher = Rig::cpu().load("stars", graph.unwrap()).searcher;
    let found = searcher.diameter(|_| ControlFlow::Continue(())).unwrap();
    assert_eq!((found.lower_bound(), found.upper_bound()), (3, 3));
    assert_eq!(found.ends(), Some([600_100, 600_103]));
    assert!(found.searches() <= 3, "{found:?}");
}
