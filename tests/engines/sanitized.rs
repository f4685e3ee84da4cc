//! A short tour of every kernel and path, for `compute-sanitizer`, which is far too slow for the
//! whole suite.

use crate::avoiding;
use crate::betweenness::tour as betweenness;
use crate::building;
use crate::pairs::Terms;
use crate::question::{Question, random_vertices};
use crate::rig::Rig;
use crate::shapes::{DIRECTIONS, Shape, generated, random_grid};
use crate::subject::Subject;
use bfs_host::{Connectivity, Direction, Edges, Graph, Pair, Pairs, Strategy, internals};
use fastrand::Rng;

on_kernels!(
    queries,
    tunings,
    batches,
    questions,
    betweenness,
    uploads,
    downloads
);

#[test]
fn the_tour_reaches_every_kind_of_step() {
    let rig = Rig::emulated();
    queries(&rig);
    tunings(&rig);
    for (step, count) in internals::step_counts() {
        assert_ne!(count, 0, "no search ran {step:?}");
    }
}

/// Hubs, a wide middle and a tail.
fn skewed(rig: &Rig) -> Shape {
    let count = rig.size([200, 0, 600]);
    Shape::random(&mut Rng::with_seed(1), count, 8 * count, 3).with_tail(6)
}

pub fn occupancy_grid(size: [u32; 3], connectivity: Connectivity) -> Graph<'static> {
    Graph::from_grid(random_grid(&mut Rng::with_seed(2), size, connectivity, 0.8))
}

/// Searches get a few small blocks, because racecheck follows every thread's every shared access.
fn load(rig: &Rig, name: &str, graph: Graph<'static>) -> Subject<'static> {
    let work = (u64::from(graph.vertex_count()) + graph.arc_count()) / 2;
    rig.tuned(&format!("block_threads=64,work_per_block={work}"))
        .load(name, graph)
}

fn queries(rig: &Rig) {
    for (name, graph) in [
        ("skewed", skewed(rig).graph(Direction::Directed)),
        ("mesh", generated("grid:12x9")),
        ("flat", occupancy_grid([11, 7, 1], Connectivity::Faces)),
        ("solid", occupancy_grid([5, 4, 3], Connectivity::All)),
    ] {
        let mut subject = load(rig, name, graph);
        let (hub, far) = (subject.hub(), subject.outskirts());
        let sources = random_vertices(&mut Rng::with_seed(3), subject.vertex_count(), 40);
        for question in [
            Question::from(&[hub]),
            Question::from(&[hub]).strategy(Strategy::TopDown),
            Question::from(&[hub])
                .strategy(Strategy::BottomUp)
                .parents(),
            Question::from(&[far]).max_depth(1),
            Question::from(&[far]).reverse().targets(&[hub]),
            Question::from(&sources).nearest_sources().parents(),
        ] {
            subject.check(&question);
        }
    }
}

fn tunings(rig: &Rig) {
    let graphs = [
        ("skewed", skewed(rig).graph(Direction::Undirected)),
        ("mesh", generated("grid:12x9")),
    ];
    for rig in rig.tunings() {
        for (name, graph) in &graphs {
            let mut subject = load(&rig, name, graph.clone());
            subject.check(&Question::from(&[subject.outskirts()]).parents());
        }
    }
    // The centre's in-list is too long for one warp.
    let star = Shape::star(100).with_tail(2).graph(Direction::Undirected);
    let rig =
        rig.tuned("hub_degree=1,hub_factor=1,pull_rounds=0,more_pull_rounds=0,far_pull_rounds=0");
    let from_tail = Question::from(&[102]).strategy(Strategy::BottomUp);
    load(&rig, "star", star).check(&from_tail.parents());
}

fn batches(rig: &Rig) {
    let graphs = [
        ("skewed", skewed(rig).graph(Direction::Directed)),
        ("flat", occupancy_grid([7, 5, 1], Connectivity::All)),
    ];
    for rig in rig.batch_tunings() {
        for (name, graph) in &graphs {
            let mut subject = load(&rig, name, graph.clone());
            subject.check_batch(&Question::from(&[0, 1, 30, 1, 17]));
        }
    }
}

/// Scouts, avoiding, all shortest paths and components.
fn questions(rig: &Rig) {
    let graphs = [
        ("skewed", skewed(rig).graph(Direction::Directed)),
        ("flat", occupancy_grid([9, 6, 1], Connectivity::Faces)),
    ];
    let squads = "squad_questions=1,scout_threads=64,hub_degree=3,hub_factor=0,core_levels=1";
    for (name, graph) in graphs {
        let mut subject = load(&rig.tuned(squads), name, graph);
        avoiding::check_random(&mut subject, &mut Rng::with_seed(4));
        let pair = Pair::new(subject.hub(), subject.outskirts());
        let paths = subject.searcher.shortest_paths(&pair).unwrap();
        let first = paths.iter().next();
        bfs_host::validate_route(&subject.graph, &pair, paths.depth(), first.as_deref()).unwrap();
        let components = subject.searcher.components().unwrap();
        bfs_host::validate_components(&subject.graph, &components).unwrap();

        let together = rig.tuned("squad_questions=1,squad_steps=1,batch_blocks_percent=0");
        let ends = [[subject.hub(), subject.outskirts()]; 3];
        let mut subject = load(&together, name, subject.graph);
        Terms::default().check(&mut subject, Pairs::new(&ends), &ends);
    }
}

fn uploads(rig: &Rig) {
    let shape = skewed(rig);
    for direction in DIRECTIONS {
        let engine = &rig.engine;
        let uploaded = engine.upload_edges(shape.vertex_count, &shape.edges, direction);
        let graph = shape.graph(direction);
        Subject::new("edges".into(), graph, uploaded.unwrap()).check(&Question::from(&[0]));
    }
    let [sources, targets] = building::columns("dkron:9", building::scattered);
    let edges = Edges::new(&sources, &targets, Direction::Directed);
    let built = rig.tuned("round_ids=9000").engine.build(&edges).unwrap();
    building::check(&built, [(&sources).into(), (&targets).into()]);

    let (offsets, targets) = shape.raw_csr(Direction::Directed);
    let offsets: Vec<u64> = offsets.into_iter().map(u64::from).collect();
    let wide = Graph::from_csr(&offsets, &targets, Direction::Directed).unwrap();
    let mut subject = rig.tuned("wide_offsets=1").load("wide", wide);
    subject.check(&Question::from(&[0]));
}

/// Depths as bytes and as halves, and sorts of one pass and of two, through many stages.
fn downloads(rig: &Rig) {
    let rig = rig.tuned("stage_bytes=32");
    for (name, graph) in [
        ("skewed", skewed(&rig).graph(Direction::Undirected)),
        ("chain", generated("chain:300")),
    ] {
        let mut subject = load(&rig, name, graph);
        subject.check(&Question::from(&[0]).parents().nearest_sources());
    }
}
