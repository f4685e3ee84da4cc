//! Everything that a query can ask beyond a plain search.

use crate::question::{Question, random_vertices};
use crate::rig::Rig;
use crate::shapes::{Shape, generated};
use crate::subject::Subject;
use bfs_host::{Direction, Error, Query, Searcher, UNREACHED, reference_depths};
use fastrand::Rng;

on_every_engine!(
    many_sources,
    nearest_sources,
    ties_go_to_the_lowest_source,
    depth_limits,
    reverse_searches,
    undirected_view,
    targets_and_paths,
    each_outcome_of_a_path,
    paths_to_any_vertex,
    bad_queries_leave_the_searcher_usable,
);

/// A skewed graph, a directed one and a deep one.
fn typical_graphs(rig: &Rig) -> [Subject<'static>; 3] {
    rig.size([
        ["kron:8", "dkron:8", "road:20x15"],
        ["kron:12", "dkron:12", "road:70x60"],
        ["kron:14", "dkron:14", "road:300x200"],
    ])
    .map(|generator| rig.generate(generator))
}

/// Lists of sources from two up to every vertex twice, with repeats and in no order.
fn source_lists(vertex_count: u32) -> Vec<Vec<u32>> {
    let mut rng = Rng::with_seed(1);
    let counts = [2, 33, vertex_count / 3];
    let mut lists = Vec::from(counts.map(|count| random_vertices(&mut rng, vertex_count, count)));
    lists.push(vec![vertex_count - 1; 100]);
    lists.push((1..vertex_count).collect());
    lists.push((0..vertex_count).rev().chain(0..vertex_count).collect());
    lists
}

fn many_sources(rig: &Rig) {
    for mut subject in typical_graphs(rig) {
        for sources in source_lists(subject.vertex_count()) {
            subject.check_every_way(&Question::from(&sources));
        }
    }
}

fn nearest_sources(rig: &Rig) {
    for mut subject in typical_graphs(rig) {
        for sources in source_lists(subject.vertex_count()) {
            let question = Question::from(&sources).nearest_sources();
            subject.check(&question);
            subject.check(&question.parents().reverse());
        }
        let pair = [subject.outskirts(), subject.hub()];
        subject.check_every_way(&Question::from(&pair).nearest_sources());
    }
}

fn ties_go_to_the_lowest_source(rig: &Rig) {
    let mut subject = rig.load("chain", Shape::chain(7).graph(Direction::Undirected));
    let answer = subject.check(&Question::from(&[5, 1]).nearest_sources().parents());
    assert_eq!(answer.nearest_sources.unwrap(), [1, 1, 1, 1, 5, 5, 5]);

    let leaves = rig.size([300, 10_000, 100_000]);
    let star = Shape::star(leaves).graph(Direction::Undirected);
    let sources: Vec<u32> = (leaves / 2..=leaves).collect();
    let question = Question::from(&sources).nearest_sources().parents();
    let answer = rig.load("star", star).check(&question);
    assert_eq!(answer.nearest_sources.unwrap()[1], leaves / 2);
}

fn depth_limits(rig: &Rig) {
    for mut subject in typical_graphs(rig) {
        let question = Question::from(&[subject.outskirts(), subject.hub()]);
        let deepest = subject.check(&question).max_depth();
        for limit in [0, 1, 2, 3, deepest - 1, deepest, u32::MAX] {
            let answer = subject.check_every_way(&question.clone().max_depth(limit));
            assert_eq!(answer.max_depth(), limit.min(deepest));
        }
    }
}

fn reverse_searches(rig: &Rig) {
    for mut subject in typical_graphs(rig) {
        let question = Question::from(&[subject.hub()]);
        subject.check_every_way(&question.clone().reverse());
        subject.check(&question);
        subject.check_every_way(&question.reverse().max_depth(2));
    }
    let mut subject = rig.load("chain", Shape::chain(4).graph(Direction::Directed));
    let answer = subject.check(&Question::from(&[2]).reverse());
    assert_eq!(answer.depths, [2, 1, 0, UNREACHED]);
}

fn undirected_view(rig: &Rig) {
    let directed = generated(rig.size(["dkron:8", "dkron:11", "dkron:13"]));
    let vertex_count = directed.vertex_count();
    let arcs =
        (0..vertex_count).flat_map(|from| directed.neighbors(from).map(move |to| [from, to]));
    let edges = arcs.collect();
    let mut subject = rig.load("view", directed.to_undirected().unwrap());
    subject.graph = Shape {
        vertex_count,
        edges,
    }
    .graph(Direction::Undirected);
    subject.check_every_way(&Question::from(&[subject.outskirts()]));
}

fn targets_and_paths(rig: &Rig) {
    let mut rng = Rng::with_seed(2);
    for mut subject in typical_graphs(rig) {
        let (hub, far, count) = (subject.hub(), subject.outskirts(), subject.vertex_count());
        subject.check_every_way(&Question::from(&[hub]).targets(&[far]));
        subject.check_every_way(&Question::from(&[far]).targets(&[hub]).reverse());
        for [sources, targets] in [[1, 1], [1, 40], [20, 3], [1, count]] {
            let sources = random_vertices(&mut rng, count, sources);
            let targets = random_vertices(&mut rng, count, targets);
            let question = Question::from(&sources).targets(&targets);
            subject.check_every_way(&question);
            subject.check(&question.nearest_sources());
        }
    }
}

fn each_outcome_of_a_path(rig: &Rig) {
    let shape = Shape::chain(9).beside(&Shape::isolated(1));
    let mut subject = rig.load("chain", shape.graph(Direction::Undirected));
    let mut path = |question: Question| {
        subject.check_every_way(&question);
        let search = subject.searcher.search(&question.query()).unwrap();
        (search.path().unwrap(), search.reached())
    };
    let to = |targets: &[u32]| Question::from(&[4]).targets(targets);
    assert_eq!(path(to(&[8, 4])), (Some(vec![4]), 1));
    assert_eq!(path(to(&[6, 2, 6])), (Some(vec![4, 3, 2]), 5));
    assert_eq!(path(to(&[0, 6, 9])), (Some(vec![4, 5, 6]), 5));
    assert_eq!(path(to(&[9])), (None, 9));
    assert_eq!(path(to(&[7]).max_depth(2)), (None, 5));
    assert_eq!(path(to(&[7]).max_depth(3)), (Some(vec![4, 5, 6, 7]), 7));
}

fn bad_queries_leave_the_searcher_usable(rig: &Rig) {
    let mut subject = rig.load("ring", Shape::ring(10).graph(Direction::Directed));
    for query in [Query::new(&[0, 77]), Query::new(&[0]).targets(&[1, 77])] {
        let error = subject.searcher.search(&query).unwrap_err();
        assert!(error.to_string().contains("77"), "{error}");
    }
    assert!(subject.searcher.search(&Query::new(&[])).is_err());
    assert!(subject.searcher.run(10).is_err());

    // Labels left by an earlier search are not this search's.
    subject.check(&Question::from(&[3]).parents().nearest_sources());
    let search = subject.searcher.search(&Query::new(&[4])).unwrap();
    assert!(search.parents().is_err() && search.nearest_sources().is_err());
}

fn paths_to_any_vertex(rig: &Rig) {
    for graph in ["dkron:7", "road:12x9", "open:9x7"].map(generated) {
        let mut searcher = Searcher::new(&rig.engine.upload(&graph).unwrap()).unwrap();
        let sources = [graph.hub().unwrap(), 5];
        let plain = Query::new(&sources);
        for query in [plain.clone(), plain.clone().max_depth(1)].map(Query::parents) {
            let search = searcher.search(&query).unwrap();
            for (vertex, depth) in (0..).zip(reference_depths(&graph, &query).unwrap()) {
                let Some(path) = search.path_to(vertex).unwrap() else {
                    assert_eq!(depth, UNREACHED);
                    continue;
                };
                assert_eq!(path[depth as usize..], [vertex]);
                assert!(sources.contains(&path[0]));
                let is_arc = |ends: &[u32]| graph.neighbors(ends[0]).any(|to| to == ends[1]);
                assert!(path.windows(2).all(is_arc));
            }
            let beyond = search.path_to(graph.vertex_count());
            assert!(matches!(beyond, Err(Error::VertexOutOfRange { .. })));
        }
        let unasked = searcher.search(&plain).unwrap().path_to(0);
        assert!(matches!(unasked, Err(Error::NotRequested { .. })));
    }
}
