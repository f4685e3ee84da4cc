//! Components against a serial flood, and diameters against a search from every vertex.

use crate::rig::Rig;
use crate::shapes::{DIRECTIONS, Shape, generated, random_grid};
use bfs_host::{
    Connectivity, Direction, Graph, Grid, Query, UNREACHED, internals, reference_depths,
};
use fastrand::Rng;
use std::ops::ControlFlow;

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

#[test]
fn components_are_those_of_a_serial_flood() {
    let random = (0..200).map(|seed| {
        random_graph(
            &mut Rng::with_seed(seed),
            6000,
            DIRECTIONS[seed as usize % 2],
        )
    });
    let named = [
        "kron:14",
        "dkron:14",
        "road:200x200",
        "chain:50000",
        "star:50000",
    ]
    .map(generated);
    for (number, graph) in random.chain(named).enumerate() {
        let mut subject = Rig::cpu().load("any", graph);
        let components = subject.searcher.components().unwrap();
        internals::validate_components(&subject.graph, &components)
            .unwrap_or_else(|error| panic!("graph {number}: {error}"));
    }
}

#[test]
fn a_blocked_cell_is_in_no_component() {
    let grid = Grid::new([5, 1, 1], Connectivity::Faces, |[x, ..]| x != 1).unwrap();
    let components = Rig::cpu()
        .load("row", Graph::from_grid(grid))
        .searcher
        .components()
        .unwrap();
    assert_eq!((components.count(), components.largest()), (2, 3));
    assert!(internals::validate_components(&generated("chain:5"), &components).is_err());
    assert_eq!(components.into_labels(), [0, UNREACHED, 1, 1, 1]);
}

fn depths_from(graph: &Graph, source: u32) -> Vec<u32> {
    reference_depths(graph, &Query::new(&[source])).unwrap()
}

/// The diameter of the first of the largest components, if there is one.
fn diameter_by_every_search(graph: &Graph) -> Option<u32> {
    let is_open = |&vertex: &u32| {
        graph
            .grid()
            .is_none_or(|grid| grid.is_open(grid.cell(vertex).unwrap()))
    };
    let each = (0..graph.vertex_count()).filter(is_open).map(|source| {
        let depths = depths_from(graph, source);
        let lowest = depths.iter().position(|&depth| depth != UNREACHED);
        let reached = depths.into_iter().filter(|&depth| depth != UNREACHED);
        (
            reached.clone().count(),
            std::cmp::Reverse(lowest),
            reached.max().unwrap(),
        )
    });
    each.max().map(|(.., eccentricity)| eccentricity)
}

#[test]
fn the_diameter_is_the_greatest_eccentricity() {
    let random =
        (0..150).map(|seed| random_graph(&mut Rng::with_seed(seed), 200, Direction::Undirected));
    let even = [
        Shape::ring(101),
        Shape::ring(100),
        Shape::clique(30),
        Shape::isolated(3),
        Shape::isolated(0),
    ];
    let named = ["kron:9", "urand:9", "road:25x25"].map(generated);
    let graphs = random
        .chain(even.map(|shape| shape.graph(Direction::Undirected)))
        .chain(named);
    for (number, graph) in graphs.enumerate() {
        let expected = diameter_by_every_search(&graph);
        let exact = expected.unwrap_or(0);
        let mut subject = Rig::cpu().load("any", graph);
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

#[test]
fn a_diameter_takes_few_searches_and_can_be_stopped() {
    for generator in [
        "chain:20001",
        "grid:150x100",
        "road:150x150",
        "kron:14",
        "star:20000",
    ] {
        let mut searcher = Rig::cpu().generate(generator).searcher;
        let exact = searcher.diameter(|_| ControlFlow::Continue(())).unwrap();
        assert!(exact.searches() <= 40, "{generator}: {exact:?}");
        let stopped = searcher.diameter(|_| ControlFlow::Break(())).unwrap();
        assert_eq!(stopped.searches(), 1);
    }
    let error = Rig::cpu()
        .generate("dkron:5")
        .searcher
        .diameter(|_| panic!("progress"));
    assert!(error.unwrap_err().to_string().contains("undirected"));
}
