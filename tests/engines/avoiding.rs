//! Every kind of question with vertices and edges avoided.

use crate::pairs::{Terms, random_pairs};
use crate::question::{Question, random_vertices};
use crate::rig::{Rig, for_seed};
use crate::shapes::{DIRECTIONS, Shape, random_grid};
use crate::subject::Subject;
use bfs_host::{
    Batch, Connectivity, Direction, Error, Graph, Grid, Pair, Pairs, Query, UNREACHED,
    reference_depths, validate,
};
use fastrand::Rng;
use std::ops::ControlFlow;

on_every_engine!(
    random_questions_on_random_graphs,
    an_edge_is_avoided_in_the_graphs_own_direction,
    a_diagonal_wall_of_avoided_cells_cannot_be_slipped_through,
    an_avoided_source_or_target_is_named,
    closeness_counts_neither_blocked_nor_avoided_vertices,
    absent_edges_are_found,
);

/// Up to a fifth of the vertices, but none of `spared`, and some edges, a few of them absent.
pub fn random_terms(rng: &mut Rng, graph: &Graph, spared: &[u32]) -> Terms {
    let count = graph.vertex_count();
    let [vertex_count, tail_count] = [0; 2].map(|_| rng.u32(..=count / 5) * rng.u32(..4).min(1));
    let mut terms = Terms::random_limit(rng);
    terms.vertices = random_vertices(rng, count, vertex_count);
    terms.vertices.retain(|vertex| !spared.contains(vertex));
    for from in random_vertices(rng, count, tail_count) {
        let choice = rng.usize(..=graph.out_degree(from) as usize);
        terms
            .edges
            .push([from, graph.neighbors(from).nth(choice).unwrap_or(0)]);
    }
    terms
}

pub fn check_random(subject: &mut Subject, rng: &mut Rng) {
    let question = Question::random(rng, subject.vertex_count());
    let terms = random_terms(
        rng,
        &subject.graph,
        &[&question.sources[..], &question.targets].concat(),
    );
    let query = question
        .query()
        .avoid(&terms.vertices)
        .avoid_edges(&terms.edges);
    let search = subject.searcher.search(&query).unwrap();
    let case = format!("{}, {}", subject.name, question.describe());
    assert!(
        search.depths().unwrap() == reference_depths(&subject.graph, &query).unwrap(),
        "{case}"
    );
    bfs_host::validate_search(&subject.graph, &query, &search)
        .unwrap_or_else(|error| panic!("{case}: {error}"));

    let ends = random_pairs(rng, subject.vertex_count(), 4);
    let spared = ends.as_flattened();
    let terms = random_terms(rng, &subject.graph, spared);
    terms.check_list(subject, &ends);
    terms.check_matrix(subject, &spared[..2], spared);
    terms.check_matrix(subject, spared, &spared[..2]);
    terms.check_levels(subject, spared, rng.bool(), true);
    let batch = Batch::new(spared)
        .depths()
        .avoid(&terms.vertices)
        .avoid_edges(&terms.edges);
    let batch = batch.max_depth(terms.max_depth.unwrap_or(u32::MAX));
    let outcome = subject.searcher.batch(&batch, |summary| {
        bfs_host::validate_summary(&subject.graph, &terms.query(&[summary.source()]), summary)
            .unwrap_or_else(|error| panic!("{case}: {error}"));
        ControlFlow::Continue(())
    });
    outcome.unwrap();
    // Nothing is avoided for longer than it is asked.
    subject.check_random(rng, 1);
}

fn random_questions_on_random_graphs(rig: &Rig) {
    let [seeds, size, side] = rig.size([[21, 250, 3], [120, 2000, 7], [84, 1500, 9]]);
    let rigs = [rig.tunings(), rig.batch_tunings(), rig.scout_tunings()].concat();
    let (plane, solid) = ([3 * side + 4, 3 * side - 1], [side + 1, side, side - 1]);
    for seed in 0..seeds {
        let (rig, mut rng) = (for_seed(&rigs, seed), Rng::with_seed(seed.into()));
        let graph = match seed % 8 {
            0 => Graph::from_grid(random_grid(
                &mut rng,
                [plane[0], plane[1], 1],
                Connectivity::All,
                0.9,
            )),
            1 => Graph::from_grid(random_grid(&mut rng, solid, Connectivity::All, 0.95)),
            2 => Graph::from_grid(random_grid(
                &mut rng,
                [plane[0], plane[1], 1 + seed / 8 % 2],
                Connectivity::Faces,
                0.9,
            )),
            _ => Shape::any(&mut rng, size).graph(DIRECTIONS[rng.usize(..2)]),
        };
        let mut subject = rig.load(&format!("seed {seed}"), graph);
        for _ in 0..rig.size([1, 2, 2]) {
            check_random(&mut subject, &mut rng);
        }
    }
}

fn an_edge_is_avoided_in_the_graphs_own_direction(rig: &Rig) {
    const X: u32 = UNREACHED;
    let arcs = [(0, 1), (1, 0), (1, 2), (2, 1)];
    for (direction, forward, backward) in [
        (Direction::Directed, [1, 0, X], [1, 0, 1]),
        (Direction::Undirected, [1, 0, X], [1, 0, X]),
    ] {
        let mut subject = rig.load("chain", Graph::from_edges(3, arcs, direction).unwrap());
        let query = Query::new(&[1]).avoid_edges(&[[1, 2]]);
        for (query, depths) in [(query.clone(), forward), (query.reverse(), backward)] {
            assert_eq!(
                subject.searcher.search(&query).unwrap().depths().unwrap(),
                depths
            );
            validate(&subject.graph, &query, &depths, None).unwrap();
        }
        let query = Query::new(&[1]).avoid(&[2]);
        assert!(validate(&subject.graph, &query, &[1, 0, 1], None).is_err());
    }
}

fn a_diagonal_wall_of_avoided_cells_cannot_be_slipped_through(rig: &Rig) {
    let open = Grid::new([3, 3, 1], Connectivity::All, |_| true).unwrap();
    let mut searcher = rig.load("open", Graph::from_grid(open)).searcher;
    let mut depth = |wall| searcher.pair(&Pair::new(0, 8).avoid(wall)).unwrap().depth();
    assert_eq!(
        [depth(&[2, 4, 6]), depth(&[4]), depth(&[1]), depth(&[])],
        [None, Some(4), Some(3), Some(2)]
    );
}

fn an_avoided_source_or_target_is_named(rig: &Rig) {
    let mut searcher = rig.generate("chain:40").searcher;
    let (many, wall): (Vec<u32>, _) = ((0..30).collect(), [35, 7]);
    let errors = [
        searcher.search(&Query::new(&[7]).avoid(&wall)).map(drop),
        searcher
            .search(&Query::new(&[0]).targets(&many).avoid(&wall))
            .map(drop),
        searcher.batch(&Batch::new(&many).avoid(&wall), |_| panic!("an answer")),
        searcher.pair(&Pair::new(0, 7).avoid(&wall)).map(drop),
        searcher
            .shortest_paths(&Pair::new(7, 0).avoid(&wall))
            .map(drop),
        searcher.pairs(&Pairs::new(&[[0, 1], [2, 7]]).avoid(&wall), |_| {
            panic!("an answer")
        }),
        searcher.pairs(&Pairs::matrix(&[0], &many).avoid(&wall), |_| {
            panic!("an answer")
        }),
    ];
    for error in errors {
        assert!(
            matches!(error, Err(Error::Avoided { vertex: 7, .. })),
            "{error:?}"
        );
    }
    for query in [
        Query::new(&[0]).avoid(&[40]),
        Query::new(&[0]).avoid_edges(&[[1, 40]]),
    ] {
        let error = searcher.search(&query).unwrap_err();
        assert!(matches!(error, Error::VertexOutOfRange { vertex: 40, .. }));
    }
}

fn closeness_counts_neither_blocked_nor_avoided_vertices(rig: &Rig) {
    let corridor = Grid::new([4, 2, 1], Connectivity::Faces, |[_, y, _]| y == 0).unwrap();
    let cases: [(_, &[u32]); 2] = [
        (rig.load("corridor", Graph::from_grid(corridor)), &[3, 5, 3]),
        (rig.generate("chain:5"), &[4, 3, 4]),
    ];
    for (mut subject, avoided) in cases {
        let (batch, mut found) = (Batch::new(&[1, 0]).avoid(avoided), Vec::new());
        let outcome = subject.searcher.batch(&batch, |summary| {
            found.push(summary.closeness());
            ControlFlow::Continue(())
        });
        outcome.unwrap();
        assert_eq!(found, [1.0, 2.0 / 3.0], "{}", subject.name);
    }
}

fn absent_edges_are_found(rig: &Rig) {
    let asked = [[0, 1], [1, 0], [0, 2], [2, 2], [1, 2], [3, 0]];
    for (direction, absent) in [
        (Direction::Directed, &[1, 2, 5][..]),
        (Direction::Undirected, &[2, 5]),
    ] {
        let graph = Graph::from_edges(4, [(0, 1), (1, 2)], direction).unwrap();
        let mut searcher = rig.load("line", graph).searcher;
        // What the last question avoided is still in the graph.
        searcher.pair(&Pair::new(0, 2).avoid_edges(&asked)).unwrap();
        assert_eq!(searcher.absent_edges(&asked).unwrap(), absent);
    }
}
