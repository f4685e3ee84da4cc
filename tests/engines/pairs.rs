//! Pairs, matrices and neighbourhoods, against the oracle's depths from each source.

use crate::question::random_vertices;
use crate::rig::{Rig, for_seed};
use crate::shapes::{DIRECTIONS, Shape, random_grid};
use crate::subject::Subject;
use bfs_host::{
    Batch, CancelToken, Connectivity, Direction, Error, Graph, Grid, Pair, Pairs, Query, UNREACHED,
    internals, reference_depths,
};
use fastrand::Rng;
use std::ops::ControlFlow;
use std::sync::Arc;

on_every_engine!(
    random_pairs_on_random_graphs,
    far_pairs_on_deep_graphs,
    the_cheaper_side_grows,
    reversed_pairs_are_those_of_the_transposed_graph,
    more_pairs_than_run_at_once,
    a_path_may_end_in_a_level_that_overflows_its_queue,
    a_vertex_reaches_itself_where_scouts_have_no_room_for_paths,
    matrices_of_every_shape,
    overgrown_pairs_of_a_matrix_take_the_rest_of_their_rows,
    neighborhoods_are_the_levels_of_each_search,
    diagonal_paths_have_the_fewest_diagonal_moves,
    bad_pairs_are_refused_before_any_answer,
    pairs_stop_when_told_to,
);

/// What all the pairs of one call share.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    pub max_depth: Option<u32>,
    pub vertices: Vec<u32>,
    pub edges: Vec<[u32; 2]>,
}

impl Terms {
    pub fn random_limit(rng: &mut Rng) -> Self {
        let max_depth = (rng.u32(..3) == 0).then(|| rng.u32(..8));
        Self {
            max_depth,
            ..Self::default()
        }
    }

    pub fn pair(&self, [source, target]: [u32; 2]) -> Pair<'_> {
        let pair = Pair::new(source, target).max_depth(self.max_depth.unwrap_or(u32::MAX));
        pair.avoid(&self.vertices).avoid_edges(&self.edges)
    }

    pub fn query<'a>(&'a self, sources: &'a [u32]) -> Query<'a> {
        let query = Query::new(sources).max_depth(self.max_depth.unwrap_or(u32::MAX));
        query.avoid(&self.vertices).avoid_edges(&self.edges)
    }

    /// Checks `ends` one at a time, and then as a list.
    pub fn check_list(&self, subject: &mut Subject, ends: &[[u32; 2]]) {
        for &ends in ends {
            let route = subject.searcher.pair(&self.pair(ends)).unwrap();
            bfs_host::validate_route(
                &subject.graph,
                &self.pair(ends),
                route.depth(),
                route.path(),
            )
            .unwrap_or_else(|error| panic!("{}, {self:?}: {error}", subject.name));
            let least = route.depth().map_or(1, |depth| depth + 1);
            assert!((least..=subject.vertex_count()).contains(&route.reached()));
        }
        self.check(subject, Pairs::new(ends), ends);
    }

    pub fn check_matrix(&self, subject: &mut Subject, sources: &[u32], targets: &[u32]) {
        let row = |&source| targets.iter().map(move |&target| [source, target]);
        let ends: Vec<_> = sources.iter().flat_map(row).collect();
        self.check(subject, Pairs::matrix(sources, targets), &ends);
    }

    pub fn check(&self, subject: &mut Subject, pairs: Pairs, ends: &[[u32; 2]]) {
        let case = format!("{}, {self:?}", subject.name);
        let mut expected = Vec::new();
        for row in ends.chunk_by(|a, b| a[0] == b[0]) {
            let depths = reference_depths(&subject.graph, &self.query(&row[0][..1])).unwrap();
            let depth = |target: u32| Some(depths[target as usize]).filter(|&at| at != UNREACHED);
            expected.extend(row.iter().map(|&ends| (ends, depth(ends[1]))));
        }
        let pairs = pairs.max_depth(self.max_depth.unwrap_or(u32::MAX));
        let pairs = pairs.avoid(&self.vertices).avoid_edges(&self.edges);
        for (pairs, has_paths) in [(pairs.clone(), false), (pairs.paths(), true)] {
            let mut found = Vec::new();
            let outcome = subject.searcher.pairs(&pairs, |pair| {
                let ends = [pair.source(), pair.target()];
                let length = pair.path().map(|path| path.len() as u32 - 1);
                assert_eq!(length, pair.depth().filter(|_| has_paths), "{case}");
                if let Some(path) = pair.path() {
                    assert_eq!([path[0], path[path.len() - 1]], ends, "{case}");
                    assert!(
                        path.array_windows()
                            .all(|&arc| self.allows(&subject.graph, arc)),
                        "{case}"
                    );
                }
                found.push((ends, pair.depth()));
                ControlFlow::Continue(())
            });
            outcome.unwrap();
            assert!(
                found == expected,
                "{case}: {found:?} should be {expected:?}"
            );
        }
    }

    /// It knows nothing of a grid's corners.
    pub fn allows(&self, graph: &Graph, [from, to]: [u32; 2]) -> bool {
        let both_ways = graph.direction() == Direction::Undirected;
        let is_avoided = self.vertices.contains(&to)
            || self.edges.contains(&[from, to])
            || (both_ways && self.edges.contains(&[to, from]));
        !is_avoided && graph.neighbors(from).any(|neighbor| neighbor == to)
    }

    pub fn check_levels(
        &self,
        subject: &mut Subject,
        sources: &[u32],
        reverse: bool,
        with_depths: bool,
    ) {
        let mut batch = Batch::new(sources)
            .levels()
            .max_depth(self.max_depth.unwrap_or(u32::MAX));
        batch = batch.avoid(&self.vertices).avoid_edges(&self.edges);
        batch = if reverse { batch.reverse() } else { batch };
        batch = if with_depths { batch.depths() } else { batch };
        let mut searched = Vec::new();
        let outcome = subject.searcher.batch(&batch, |summary| {
            let source = [summary.source()];
            let query = self.query(&source);
            let query = if reverse { query.reverse() } else { query };
            let depths = reference_depths(&subject.graph, &query).unwrap();
            let mut levels = vec![Vec::new(); summary.max_depth() as usize + 1];
            for (vertex, &depth) in (0..).zip(&depths).filter(|&(_, &depth)| depth != UNREACHED) {
                levels[depth as usize].push(vertex);
            }
            assert!(
                summary.levels().unwrap().eq(&levels),
                "{}, {self:?}",
                subject.name
            );
            assert_eq!(summary.depths(), with_depths.then_some(&depths[..]));
            searched.push(summary.source());
            ControlFlow::Continue(())
        });
        outcome.unwrap();
        assert_eq!(searched, sources);
    }
}

pub fn random_pairs(rng: &mut Rng, vertex_count: u32, count: u32) -> Vec<[u32; 2]> {
    random_vertices(rng, vertex_count, 2 * count)
        .as_chunks()
        .0
        .to_vec()
}

fn random_pairs_on_random_graphs(rig: &Rig) {
    let [seeds, size] = rig.size([[25, 300], [150, 2000], [150, 10_000]]);
    let rigs = rig.scout_tunings();
    for seed in 0..seeds {
        let rig = for_seed(&rigs, seed);
        let mut rng = Rng::with_seed(seed.into());
        let graph = Shape::any(&mut rng, size).graph(DIRECTIONS[rng.usize(..2)]);
        let mut subject = rig.load(&format!("seed {seed}"), graph);
        let mut ends = random_pairs(&mut rng, subject.vertex_count(), 6);
        ends.extend([ends[0], [ends[1][0]; 2]]);
        Terms::random_limit(&mut rng).check_list(&mut subject, &ends);
    }
}

/// These outgrow the scout that starts them.
fn far_pairs_on_deep_graphs(rig: &Rig) {
    let generators = rig.size([
        ["road:20x20", "chain:300", "open:9x8x7"],
        ["road:500x500", "chain:200000", "open:60x60x60"],
        ["road:500x500", "chain:200000", "open:60x60x60"],
    ]);
    for generator in generators {
        let mut subject = rig.generate(generator);
        let (hub, outskirts) = (subject.hub(), subject.outskirts());
        let ends = [
            [hub, outskirts],
            [outskirts, hub],
            [0, subject.vertex_count() - 1],
        ];
        Terms::default().check_list(&mut subject, &ends);
        let depth = subject
            .searcher
            .pair(&Pair::new(hub, outskirts))
            .unwrap()
            .depth();
        for max_depth in [depth, depth.map(|depth| depth - 1)] {
            Terms {
                max_depth,
                ..Terms::default()
            }
            .check_list(&mut subject, &ends[..1]);
        }
    }
}

fn the_cheaper_side_grows(rig: &Rig) {
    // A hub with a thousand out-arcs, of which one starts a chain.
    let arcs = (1..=1000)
        .map(|leaf| (0, leaf))
        .chain([(1000, 1001), (1001, 1002)]);
    let turned = arcs.clone().map(|(from, to)| (to, from));
    for (graph, [source, target]) in [
        (
            Graph::from_edges(1003, arcs, Direction::Directed),
            [0, 1002],
        ),
        (
            Graph::from_edges(1003, turned, Direction::Directed),
            [1002, 0],
        ),
    ] {
        let mut searcher = rig.load("broom", graph.unwrap()).searcher;
        let route = searcher.pair(&Pair::new(source, target)).unwrap();
        assert_eq!((route.depth(), route.reached()), (Some(3), 4));
    }
}

fn reversed_pairs_are_those_of_the_transposed_graph(rig: &Rig) {
    let mut subject = rig.generate("dkron:6");
    let mut turned = Rig::cpu().load("turned", subject.graph.transposed().unwrap());
    let ends = Vec::from_iter((0..64).step_by(5));
    let depths = |subject: &mut Subject, pairs: Pairs| {
        let mut depths = Vec::new();
        let outcome = subject.searcher.pairs(&pairs, |pair| {
            depths.push(pair.depth());
            ControlFlow::Continue(())
        });
        outcome.map(|()| depths).unwrap()
    };
    let (few, hub) = (&ends[..3], subject.hub());
    for pairs in [
        Pairs::new(ends.as_chunks().0),
        Pairs::matrix(few, &ends),
        Pairs::matrix(&ends, few),
    ] {
        assert_eq!(
            depths(&mut subject, pairs.clone().reverse()),
            depths(&mut turned, pairs)
        );
    }
    for pair in ends.iter().map(|&end| Pair::new(end, hub)) {
        let reversed = pair.clone().reverse();
        let route = subject.searcher.pair(&reversed).unwrap();
        bfs_host::validate_route(&turned.graph, &pair, route.depth(), route.path()).unwrap();
        let found = subject.searcher.shortest_paths(&reversed).unwrap();
        assert!(
            found
                .iter()
                .eq(turned.searcher.shortest_paths(&pair).unwrap().iter())
        );
        bfs_host::validate_path_count(&subject.graph, &reversed, &found.count()).unwrap();
    }
}

/// The trials see only near pairs, so the far ones outgrow scouts in the middle of a row.
fn overgrown_pairs_of_a_matrix_take_the_rest_of_their_rows(rig: &Rig) {
    let length = rig.size([400, 100_000, 100_000]);
    for rig in rig.scout_tunings() {
        let mut subject = rig.generate(&format!("chain:{length}"));
        let (sources, targets) = ([3, 4], [5, length - 1, 2]);
        Terms::default().check_matrix(&mut subject, &sources, &targets);
        for wanted in 1..=6 {
            let mut answers = 0;
            let outcome = subject
                .searcher
                .pairs(&Pairs::matrix(&sources, &targets), |_| {
                    answers += 1;
                    if answers == wanted {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                });
            assert_eq!((outcome.is_ok(), answers), (true, wanted));
        }
    }
}

fn more_pairs_than_run_at_once(rig: &Rig) {
    let (generators, targets) = rig.size([
        (["dkron:8", "road:12x12"], 20),
        (["dkron:13", "road:60x60"], 300),
        (["dkron:18", "road:300x300"], 2000),
    ]);
    let mut rng = Rng::with_seed(1);
    for generator in generators {
        let mut subject = rig.generate(generator);
        // The oracle makes a search for each run of pairs with one source.
        let mut ends = Vec::new();
        for source in [subject.hub(), subject.outskirts(), 1] {
            let targets = random_vertices(&mut rng, subject.vertex_count(), targets);
            ends.extend(targets.into_iter().map(|target| [source, target]));
        }
        Terms::default().check(&mut subject, Pairs::new(&ends), &ends);
    }
}

/// A launch for each would take as long as a search each.
#[test]
fn small_questions_share_their_launches() {
    let card = Arc::new(internals::Emulator::new(Default::default()));
    let engine = internals::engine_on(card.clone());
    let uploaded = engine
        .upload(&crate::shapes::generated("chain:2000"))
        .unwrap();
    let mut searcher = bfs_host::Searcher::new(&uploaded).unwrap();
    let sources = Vec::from_iter(0..100);
    let pairs = Vec::from_iter(sources.iter().map(|&source| [source, source + 2]));
    let (before, go_on) = (card.usage().launches, ControlFlow::Continue(()));
    let neighborhoods = Batch::new(&sources).max_depth(1).levels();
    searcher.batch(&neighborhoods, |_| go_on).unwrap();
    searcher.pairs(&Pairs::new(&pairs), |_| go_on).unwrap();
    assert!(card.usage().launches - before < 10);
}

#[test]
fn far_pairs_share_their_launches_with_paths_too() {
    let pairs = Vec::from_iter((0..64).map(|source| [source, source + 20]));
    let [together, singly] = ["batch_blocks_percent=0", "batch_queue_vertices=1"].map(|method| {
        let card = Arc::new(internals::Emulator::new(internals::EmulatorSettings {
            multiprocessors: 16,
            ..Default::default()
        }));
        let engine = internals::engine_on(card.clone());
        let engine = internals::tuned(engine, &format!("squad_steps=1,{method}")).unwrap();
        let uploaded = engine.upload(&crate::shapes::generated("chain:90"));
        let mut searcher = bfs_host::Searcher::new(&uploaded.unwrap()).unwrap();
        let (before, mut paths) = (card.usage().launches, Vec::new());
        let outcome = searcher.pairs(&Pairs::new(&pairs).paths(), |pair| {
            paths.push(pair.path().unwrap().to_vec());
            ControlFlow::Continue(())
        });
        outcome.unwrap();
        let expected = pairs.iter().map(|&[from, to]| Vec::from_iter(from..=to));
        assert_eq!(paths, Vec::from_iter(expected));
        card.usage().launches - before
    });
    assert!(2 * together < singly, "{together} and {singly}");
}

/// The probe sees only a chain, and the next pairs' targets lie among a hub's many leaves.
fn a_path_may_end_in_a_level_that_overflows_its_queue(rig: &Rig) {
    let arcs = (0..9).map(|at| (at, at + 1));
    let arcs = arcs.chain((10..300).map(|leaf| (9, leaf)));
    let graph = Graph::from_edges(300, arcs, Direction::Directed).unwrap();
    let tuning = "squad_questions=1,squad_steps=1,batch_blocks_percent=0,batch_queue_vertices=32";
    for rig in rig.and_tuned(&[tuning]) {
        let ends = [[0, 8], [1, 299], [2, 200], [3, 10]];
        let mut subject = rig.load("broom", graph.clone());
        Terms::default().check(&mut subject, Pairs::new(&ends), &ends);
    }
}

fn a_vertex_reaches_itself_where_scouts_have_no_room_for_paths(rig: &Rig) {
    for rig in rig.and_tuned(&["squad_questions=1,scout_output_words=0,batch_blocks_percent=0"]) {
        let ends = [[0, 5], [1, 1], [2, 2], [3, 7], [4, 4]];
        Terms::default().check(&mut rig.generate("chain:9"), Pairs::new(&ends), &ends);
    }
}

fn matrices_of_every_shape(rig: &Rig) {
    let generators = rig.size([
        ["dkron:7", "road:12x12"],
        ["dkron:13", "road:60x60"],
        ["dkron:17", "road:60x60"],
    ]);
    let mut rng = Rng::with_seed(1);
    for generator in generators {
        let mut subject = rig.generate(generator);
        for shape in [
            [0, 3],
            [3, 0],
            [1, 1],
            [2, 3],
            [3, 2],
            [11, 1],
            [13, 4],
            [1, 300],
            [5, 100],
        ] {
            let [sources, targets] =
                shape.map(|len| random_vertices(&mut rng, subject.vertex_count(), len));
            Terms::random_limit(&mut rng).check_matrix(&mut subject, &sources, &targets);
        }
    }
}

fn neighborhoods_are_the_levels_of_each_search(rig: &Rig) {
    let [seeds, size, count] = rig.size([[15, 300, 8], [30, 2000, 150], [50, 10_000, 50]]);
    let rigs = rig.scout_tunings();
    for seed in 0..seeds {
        let rig = for_seed(&rigs, seed);
        let mut rng = Rng::with_seed(seed.into());
        let graph = Shape::any(&mut rng, size).graph(DIRECTIONS[rng.usize(..2)]);
        let mut subject = rig.load(&format!("seed {seed}"), graph);
        let sources = random_vertices(&mut rng, subject.vertex_count(), count);
        Terms::random_limit(&mut rng).check_levels(&mut subject, &sources, rng.bool(), rng.bool());
    }
}

fn coordinates_changed(grid: &Grid, path: &[u32]) -> u32 {
    let cells = path
        .iter()
        .map(|&vertex| grid.cell(vertex).unwrap())
        .collect::<Vec<_>>();
    let changes = cells
        .array_windows()
        .flat_map(|[a, b]| (0..3).map(|axis| a[axis].abs_diff(b[axis])));
    changes.sum()
}

/// The least of `coordinates_changed` over the shortest paths to each vertex.
fn least_changes(graph: &Graph, source: u32) -> Vec<u32> {
    let depths = reference_depths(graph, &Query::new(&[source])).unwrap();
    let mut order: Vec<u32> = (0..graph.vertex_count())
        .filter(|&at| depths[at as usize] != UNREACHED)
        .collect();
    order.sort_by_key(|&at| depths[at as usize]);
    let mut least = vec![UNREACHED; depths.len()];
    least[source as usize] = 0;
    for from in order {
        for to in graph
            .neighbors(from)
            .filter(|&to| depths[to as usize] > depths[from as usize])
        {
            let changes =
                least[from as usize] + coordinates_changed(graph.grid().unwrap(), &[from, to]);
            least[to as usize] = least[to as usize].min(changes);
        }
    }
    least
}

fn diagonal_paths_have_the_fewest_diagonal_moves(rig: &Rig) {
    let open = Grid::new([12, 5, 1], Connectivity::All, |_| true).unwrap();
    let mut subject = rig.load("open", Graph::from_grid(open));
    let row: Vec<u32> = (24..36).collect();
    assert_eq!(
        subject
            .searcher
            .pair(&Pair::new(24, 35))
            .unwrap()
            .path()
            .unwrap(),
        row
    );
    let search = subject
        .searcher
        .search(&Query::new(&[24]).targets(&[35]))
        .unwrap();
    assert_eq!(search.path().unwrap().unwrap(), row);

    let mut rng = Rng::with_seed(1);
    for size in [[21, 17, 1], [7, 6, 5]].repeat(rig.size([1, 10, 10])) {
        let grid = random_grid(&mut rng, size, Connectivity::All, 0.85);
        let mut subject = rig.load("cave", Graph::from_grid(grid.clone()));
        let source = subject.outskirts();
        let least = least_changes(&subject.graph, source);
        let targets = random_vertices(&mut rng, subject.vertex_count(), 8);
        let ends: Vec<_> = targets.iter().map(|&target| [source, target]).collect();
        Terms::default().check_list(&mut subject, &ends);
        Terms::default().check_matrix(&mut subject, &[source], &targets);

        let check = |target: u32, path: Option<&[u32]>| {
            let changes = path.map_or(UNREACHED, |path| coordinates_changed(&grid, path));
            assert_eq!(changes, least[target as usize], "{path:?}");
        };
        for &target in &targets {
            check(
                target,
                subject
                    .searcher
                    .pair(&Pair::new(source, target))
                    .unwrap()
                    .path(),
            );
        }
        for pairs in [Pairs::new(&ends), Pairs::matrix(&[source], &targets)] {
            let outcome = subject.searcher.pairs(&pairs.paths(), |pair| {
                check(pair.target(), pair.path());
                ControlFlow::Continue(())
            });
            outcome.unwrap();
        }
        let search = subject
            .searcher
            .search(&Query::new(&[source]).parents())
            .unwrap();
        for &target in &targets {
            check(target, search.path_to(target).unwrap().as_deref());
        }
    }
}

fn bad_pairs_are_refused_before_any_answer(rig: &Rig) {
    let mut searcher = rig.generate("chain:4").searcher;
    let error = searcher.pair(&Pair::new(0, 4)).unwrap_err();
    assert!(matches!(error, Error::VertexOutOfRange { vertex: 4, .. }));
    for pairs in [
        Pairs::new(&[[0, 1], [7, 1]]),
        Pairs::matrix(&[0], &[1, 7]),
        Pairs::matrix(&[7], &[]),
    ] {
        let error = searcher.pairs(&pairs, |_| panic!("an answer")).unwrap_err();
        assert!(matches!(error, Error::VertexOutOfRange { vertex: 7, .. }));
    }
    searcher
        .pairs(&Pairs::new(&[]), |_| panic!("an answer"))
        .unwrap();
}

/// Such a matrix has no answer to report until all its searches are done.
#[test]
fn a_matrix_that_is_searched_from_its_targets_can_be_cancelled() {
    let card = Arc::new(internals::Emulator::new(Default::default()));
    let engine = internals::tuned(internals::engine_on(card.clone()), "scout_vertices=0").unwrap();
    let uploaded = engine.upload(&crate::shapes::generated("chain:9")).unwrap();
    let mut searcher = bfs_host::Searcher::new(&uploaded).unwrap();
    let (token, before) = (CancelToken::new(), card.usage().launches);
    let matrix = Pairs::matrix(&[0; 4000], &[8; 3999]).cancel_with(&token);
    let outcome = std::thread::scope(|scope| {
        scope.spawn(|| {
            while card.usage().launches == before {
                std::thread::yield_now();
            }
            token.cancel();
        });
        searcher.pairs(&matrix, |_| ControlFlow::Continue(()))
    });
    assert!(matches!(outcome, Err(Error::Cancelled)));
    assert!(card.usage().launches - before < 3999);
}

fn pairs_stop_when_told_to(rig: &Rig) {
    let mut searcher = rig.generate("chain:9").searcher;
    let shapes = [
        Pairs::new(&[[0, 8]; 9]),
        Pairs::matrix(&[0; 3], &[8; 9]),
        Pairs::matrix(&[0; 9], &[8; 2]),
    ];
    for pairs in shapes {
        let mut answers = 0;
        let outcome = searcher.pairs(&pairs, |_| {
            answers += 1;
            ControlFlow::Break(())
        });
        assert_eq!((outcome.is_ok(), answers), (true, 1));

        let token = CancelToken::new();
        let outcome = searcher.pairs(&pairs.cancel_with(&token), |_| {
            answers += 1;
            token.cancel();
            ControlFlow::Continue(())
        });
        assert!(matches!(outcome, Err(Error::Cancelled)) && answers == 2);
        let outcome = searcher.pair(&Pair::new(0, 8).cancel_with(&token));
        assert!(matches!(outcome, Err(Error::Cancelled)));
    }
}
