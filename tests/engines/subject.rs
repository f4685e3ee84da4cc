//! An uploaded graph with one searcher, and the checks of a single search.

use crate::question::{Answer, Question, STRATEGIES};
use bfs_host::{DeviceGraph, Graph, Search, Searcher, UNREACHED, validate};
use fastrand::Rng;

/// Visits are compared one by one, which is slow in a debug build, so only up to this many.
const MOST_VISITS_CHECKED: u32 = 20_000;

pub struct Subject<'a> {
    pub name: String,
    /// What answers are checked against. A test may put an equal graph of another form here.
    pub graph: Graph<'a>,
    pub as_uploaded: Graph<'a>,
    pub uploaded: DeviceGraph,
    pub searcher: Searcher,
}

impl<'a> Subject<'a> {
    pub fn new(name: String, graph: Graph<'a>, uploaded: DeviceGraph) -> Self {
        assert_eq!(uploaded.vertex_count(), graph.vertex_count(), "{name}");
        let searcher = Searcher::new(&uploaded).unwrap_or_else(|error| panic!("{name}: {error}"));
        Self {
            name,
            as_uploaded: graph.clone(),
            graph,
            uploaded,
            searcher,
        }
    }

    pub fn vertex_count(&self) -> u32 {
        self.graph.vertex_count()
    }

    /// A vertex of the highest out-degree.
    pub fn hub(&self) -> u32 {
        let vertices = 0..self.vertex_count();
        let hub = vertices.max_by_key(|&vertex| self.graph.out_degree(vertex));
        hub.expect("a vertex")
    }

    /// A vertex as far from the hub as any.
    pub fn outskirts(&self) -> u32 {
        let answer = Answer::to(&Question::from(&[self.hub()]), &self.graph);
        let depth = answer.max_depth();
        answer.depths.iter().position(|&d| d == depth).unwrap() as u32
    }

    pub fn check(&mut self, question: &Question) -> Answer {
        let answer = Answer::to(question, &self.graph);
        self.check_against(question, &answer);
        answer
    }

    /// Checks `question` with each strategy, with and without parents.
    pub fn check_every_way(&mut self, question: &Question) -> Answer {
        let answer = Answer::to(question, &self.graph);
        for strategy in STRATEGIES {
            let question = question.clone().strategy(strategy);
            self.check_against(&question, &answer);
            if !question.has_parents() {
                self.check_against(&question.parents(), &answer);
            }
        }
        answer
    }

    /// Checks a run of unrelated searches, each of which finds the last one's state in its way.
    pub fn check_random(&mut self, rng: &mut Rng, searches: u32) {
        for _ in 0..searches {
            self.check(&Question::random(rng, self.vertex_count()));
        }
    }

    pub fn check_against(&mut self, question: &Question, answer: &Answer) {
        let case = format!("{}, {}", self.name, question.describe());
        let search = self.searcher.search(&question.query());
        let search = search.unwrap_or_else(|error| panic!("{case}: {error}"));

        let depths = search.depths().unwrap();
        assert_same(&depths, &answer.depths, "depth", &case);
        let level_sizes = search.level_sizes();
        assert_same(level_sizes, &answer.level_sizes, "level size", &case);
        assert_eq!(
            (search.reached(), search.max_depth(), search.depth_sum()),
            (answer.reached(), answer.max_depth(), answer.depth_sum()),
            "{case}"
        );
        assert_eq!(search.target(), answer.target, "target of {case}");

        let parents = question.has_parents().then(|| search.parents().unwrap());
        if let Some(parents) = &parents {
            validate(&self.graph, &question.query(), &depths, Some(parents))
                .unwrap_or_else(|error| panic!("{case}: {error}"));
        }
        if let Some(nearest) = &answer.nearest_sources {
            let found = search.nearest_sources().unwrap();
            assert_same(&found, nearest, "nearest source", &case);
            for (vertex, &parent) in parents.iter().flatten().enumerate() {
                assert!(
                    parent == UNREACHED || nearest[parent as usize] == nearest[vertex],
                    "{case}: {vertex} and its parent {parent} belong to different sources"
                );
            }
        }
        if answer.reached() <= MOST_VISITS_CHECKED {
            check_visits(&search, answer, parents.as_deref(), &case);
        }
        if !question.targets.is_empty() {
            check_path(&search, &self.graph, question, answer, &case);
        }
    }
}

pub fn check_visits(search: &Search, answer: &Answer, parents: Option<&[u32]>, case: &str) {
    let visits = search.visits().unwrap();
    let vertices: Vec<u32> = visits.iter().map(|visit| visit.vertex).collect();
    assert_same(&vertices, &answer.visit_order(), "visit", case);
    let nearest = answer.nearest_sources.as_deref();
    for visit in visits {
        let vertex = visit.vertex as usize;
        let expected = (
            answer.depths[vertex],
            parents.map(|parents| parents[vertex]),
            nearest.map(|nearest| nearest[vertex]),
        );
        let found = (visit.depth, visit.parent, visit.nearest_source);
        assert_eq!(found, expected, "visit of {vertex} in {case}");
    }
}

fn check_path(search: &Search, graph: &Graph, question: &Question, answer: &Answer, case: &str) {
    let path = search.path().unwrap();
    let end = path.as_ref().and_then(|path| path.last().copied());
    assert_eq!(end, answer.target, "end of the path in {case}");
    let path = path.unwrap_or_default();
    for (&vertex, depth) in path.iter().zip(0..) {
        assert_eq!(answer.depths[vertex as usize], depth, "path in {case}");
    }
    for step in path.windows(2) {
        let (from, to) = match question.reverse {
            false => (step[0], step[1]),
            true => (step[1], step[0]),
        };
        let is_arc = graph.neighbors(from).any(|neighbor| neighbor == to);
        assert!(is_arc, "{case}: the path needs an arc {from} -> {to}");
    }
}

/// As `assert_eq`, but reports only the first difference and how many there are.
#[track_caller]
pub fn assert_same(found: &[u32], expected: &[u32], what: &str, case: &str) {
    if found != expected {
        let mut wrong =
            (0..found.len().max(expected.len())).filter(|&i| found.get(i) != expected.get(i));
        let first = wrong.next().unwrap();
        panic!(
            "{case}: {what} {first} is {:?}, not {:?}; {} more of {} differ",
            found.get(first),
            expected.get(first),
            wrong.count(),
            expected.len(),
        );
    }
}
