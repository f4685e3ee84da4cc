//! Betweenness centrality: which sources an engine sweeps from, and how its sums are scaled.

use super::options::{Options, option_methods};
use super::searcher::sorted_set;
use crate::engine::betweenness::{Sums, SweepRequest};
use crate::graph::sampling::sample_vertices;
use crate::support::host_memory;
use crate::{CancelToken, Direction, Engine, Error, Grid, Result, Searcher};
use getset::CopyGetters;
use rayon::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Fewer scores than this are scaled before another thread would wake.
const SCORES_PER_THREAD: usize = 1 << 19;

/// A question for [`Searcher::betweenness`]: how much of all shortest paths runs through each
/// vertex, or each edge.
///
/// The values are those of NetworkX, for the graph without repeated edges, self-loops, blocked cells
/// and whatever is avoided.
///
/// ```
/// use bfs_host::{Betweenness, Engine, Graph, Searcher};
///
/// let chain = Graph::generate("chain:4".parse()?, 1)?;
/// let mut searcher = Searcher::new(&Engine::auto(0).upload(&chain)?)?;
/// let scores = searcher.betweenness(&Betweenness::exact().unnormalized().edges())?;
/// assert_eq!(scores.of_vertices(), [0.0, 2.0, 2.0, 0.0]);
/// assert_eq!(scores.edges(), [[0, 1], [1, 2], [2, 3]]);
/// assert_eq!(scores.of_edges(), [3.0, 4.0, 3.0]);
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Betweenness<'a> {
    pub(crate) sources: Sources<'a>,
    /// Which of how many parts of them.
    pub(crate) part: [u32; 2],
    pub(crate) edges: bool,
    pub(crate) endpoints: bool,
    pub(crate) normalized: bool,
    pub(crate) options: Options<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Sources<'a> {
    All,
    Sample { count: u32, seed: u64 },
    Given(&'a [u32]),
}

impl<'a> Betweenness<'a> {
    /// The exact values, from a search from every vertex.
    pub fn exact() -> Self {
        Self::of(Sources::All)
    }

    /// An estimate of the exact values, from `count` random sources. A seed gives the same sources
    /// on every engine. With as many as there are vertices, the values are exact.
    pub fn sample(count: u32, seed: u64) -> Self {
        Self::of(Sources::Sample { count, seed })
    }

    /// The share of the exact values that is due to the paths from `sources`, so that the shares of
    /// disjoint sets add up. A repeated source counts once.
    pub fn from_sources(sources: &'a [u32]) -> Self {
        Self::of(Sources::Given(sources))
    }

    fn of(sources: Sources<'a>) -> Self {
        Self {
            sources,
            part: [0, 1],
            edges: false,
            endpoints: false,
            normalized: true,
            options: Options::NONE,
        }
    }

    /// Also scores the edges.
    pub fn edges(mut self) -> Self {
        self.edges = true;
        self
    }

    /// Counts a path for its two ends too. The scores of edges stay the same.
    pub fn endpoints(mut self) -> Self {
        self.endpoints = true;
        self
    }

    /// Gives numbers of pairs, in place of their share of all pairs. On an undirected graph, a pair
    /// and its reverse count as one.
    pub fn unnormalized(mut self) -> Self {
        self.normalized = false;
        self
    }

    /// Does only part number `index` of `count`, counted from 0, for work that several engines
    /// share. The scores of all parts add up to those of the whole.
    pub fn part(mut self, index: u32, count: u32) -> Self {
        self.part = [index, count];
        self
    }

    option_methods!('a);

    /// The sources of all parts, ascending. The given and the avoided vertices have been checked.
    pub(crate) fn all_sources(&self, vertex_count: u32, grid: Option<&Grid>) -> Result<Vec<u32>> {
        let (count, seed) = match self.sources {
            Sources::All => (u32::MAX, 0),
            Sources::Sample { count, seed } => (count, seed),
            Sources::Given(given) => {
                let mut sources = host_memory::copied(&sorted_set(given)?)?;
                sources.retain(|&cell| grid.is_none_or(|grid| grid.bit(cell)));
                return Ok(sources);
            }
        };
        let avoided = self.options.avoided.vertices;
        sample_vertices(vertex_count, grid, avoided, count, seed)
    }

    /// The sources that it names.
    pub(crate) fn given(&self) -> &'a [u32] {
        match self.sources {
            Sources::Given(given) => given,
            _ => &[],
        }
    }

    /// The most sources that it has, on a graph of so many vertices.
    pub(crate) fn most_sources(&self, vertices: f64) -> f64 {
        let all = match self.sources {
            Sources::All => vertices,
            Sources::Sample { count, .. } => vertices.min(count.into()),
            Sources::Given(given) => given.len() as f64,
        };
        all / f64::from(self.part[1].max(1))
    }

    /// What a sum over the pairs from `drawn` of `vertices` sources is multiplied by, or from all of
    /// them. Without `ends`, the vertex that is scored is in no pair.
    fn factor(&self, direction: Direction, vertices: u32, drawn: Option<usize>, ends: bool) -> f64 {
        let others = f64::from(vertices) - f64::from(u8::from(!ends));
        let drawn = drawn.map_or(others, |drawn| drawn as f64);
        match (self.normalized, direction) {
            _ if others < 2.0 || drawn == 0.0 => 0.0,
            (true, _) => 1.0 / (drawn * (others - 1.0)),
            (false, Direction::Directed) => others / drawn,
            (false, Direction::Undirected) => others / drawn / 2.0,
        }
    }
}

/// The answer to a [`Betweenness`].
///
/// Two runs on a GPU can differ in their last digits, as its threads add in no fixed order. Two on
/// as many threads of a CPU cannot.
#[derive(Clone, Debug, CopyGetters)]
pub struct Scores {
    sums: Sums,
    /// The number of sources, in all [parts](Betweenness::part).
    #[getset(get_copy = "pub")]
    source_count: u32,
    /// Whether these come from a sample that left some vertex out.
    #[getset(get_copy = "pub")]
    is_estimate: bool,
    /// The wall time of the whole call.
    #[getset(get_copy = "pub")]
    elapsed: Duration,
    fallback_reason: Option<Arc<Error>>,
}

impl Scores {
    /// The score of every vertex. That of an avoided vertex or a blocked cell is 0.
    pub fn of_vertices(&self) -> &[f64] {
        &self.sums.vertices
    }

    /// Every edge that is not avoided, as `[from, to]` and in ascending order, if the question asked
    /// for edges. An undirected edge is there once, from its lower end.
    pub fn edges(&self) -> &[[u32; 2]] {
        &self.sums.ends
    }

    /// The score of each of [`edges`](Self::edges).
    pub fn of_edges(&self) -> &[f64] {
        &self.sums.edges
    }

    /// Why the CPU found them, if the graph is on a GPU that lacked the room.
    pub fn fallback_reason(&self) -> Option<&Error> {
        self.fallback_reason.as_deref()
    }

    /// The scores of the vertices, the edges, and the scores of the edges.
    pub fn into_parts(self) -> (Vec<f64>, Vec<[u32; 2]>, Vec<f64>) {
        (self.sums.vertices, self.sums.ends, self.sums.edges)
    }
}

impl Searcher {
    /// Finds betweenness centrality, with many sources at a time, in memory that does not grow with
    /// their number. If [`Engine::auto`] put the graph on a GPU that lacks the room for this, or the
    /// in-edges, the CPU does it.
    ///
    /// # Errors
    ///
    /// If a source is not a vertex or is avoided, a sample is empty, the part does not exist, a
    /// directed graph on a GPU lacks its in-edges, the work is cancelled, memory runs out, or the
    /// driver fails.
    pub fn betweenness(&mut self, question: &Betweenness<'_>) -> Result<Scores> {
        self.betweenness_with_progress(question, |_, _| {})
    }

    /// As [`betweenness`](Self::betweenness), and tells `progress` now and then how many sources are
    /// finished, and of how many.
    ///
    /// # Errors
    ///
    /// As for [`betweenness`](Self::betweenness).
    pub fn betweenness_with_progress(
        &mut self,
        question: &Betweenness<'_>,
        mut progress: impl FnMut(u32, u32),
    ) -> Result<Scores> {
        let start = Instant::now();
        let mut scores = match self.score(question, &mut progress) {
            Err(reason @ (Error::OutOfDeviceMemory { .. } | Error::InEdgesDropped))
                if self.graph.engine.falls_back =>
            {
                let on_cpu = Engine::cpu_because(reason).upload(&self.graph.download()?)?;
                let mut scores = Self::new(&on_cpu)?.score(question, &mut progress)?;
                scores.fallback_reason = on_cpu.engine.fallback_reason;
                scores
            }
            scores => scores?,
        };
        scores.elapsed = start.elapsed();
        Ok(scores)
    }

    fn score(
        &mut self,
        question: &Betweenness,
        progress: &mut dyn FnMut(u32, u32),
    ) -> Result<Scores> {
        let (options, [index, parts]) = (&question.options, question.part);
        if index >= parts {
            let reason = format!("there is no part {index} of {parts}, counted from 0");
            return Err(Error::invalid_argument(reason));
        }
        if let Sources::Sample { count: 0, .. } = question.sources {
            let reason = "a sample needs at least one source";
            return Err(Error::invalid_argument(reason));
        }
        let scope = self.prepare([question.given(), &[]], options)?;
        let all = question.all_sources(self.graph.vertex_count(), self.graph.grid.as_ref())?;
        let own = all.iter().skip(index as usize).step_by(parts as usize);
        let sources = host_memory::collect(own.len(), own.copied())?;
        let request = SweepRequest {
            sources: &sources,
            edges: question.edges,
            endpoints: question.endpoints,
            scope,
        };
        let total = sources.len() as u32;
        let mut sums =
            (self.workspace).betweenness(&request, &mut |done| progress(done as u32, total))?;
        progress(total, total);
        CancelToken::check(scope.cancel)?;
        if scope.reverse {
            turn_edges_round(&mut sums)?;
        }

        let vertices = self.usable_count(options.avoided.vertices)?;
        let is_sample = matches!(question.sources, Sources::Sample { .. });
        let drawn = (is_sample && all.len() < vertices as usize).then_some(all.len());
        let factor = |drawn, ends| question.factor(self.graph.direction(), vertices, drawn, ends);
        let usual = factor(drawn, question.endpoints);
        scale(&mut sums.vertices, usual);
        scale(&mut sums.edges, factor(drawn, true));
        if let Some(drawn @ 2..) = drawn.filter(|_| !question.endpoints) {
            // A source is on no path of its own, so it has seen one source fewer.
            let correction = drawn as f64 / (drawn - 1) as f64;
            (all.iter()).for_each(|&source| sums.vertices[source as usize] *= correction);
        }
        Ok(Scores {
            sums,
            source_count: all.len() as u32,
            is_estimate: drawn.is_some(),
            elapsed: Duration::ZERO,
            fallback_reason: None,
        })
    }
}

fn scale(sums: &mut [f64], factor: f64) {
    let pieces = sums.par_chunks_mut(SCORES_PER_THREAD);
    pieces.for_each(|piece| piece.iter_mut().for_each(|sum| *sum *= factor));
}

/// Makes the edges of searches in reverse point as the graph's do.
fn turn_edges_round(sums: &mut Sums) -> Result<()> {
    let rows = (sums.ends.iter().zip(&sums.edges)).map(|(&[to, from], &sum)| ([from, to], sum));
    let mut rows = host_memory::collect(sums.ends.len(), rows)?;
    rows.par_sort_unstable_by_key(|&(ends, _)| ends);
    for (index, row) in rows.into_iter().enumerate() {
        (sums.ends[index], sums.edges[index]) = row;
    }
    Ok(())
}

#[cfg(all(test, feature = "emulator"))]
mod tests {
    use super::*;
    use crate::engine::gpu::runtime::stream::Stream;
    use crate::engine::gpu::testing::on_each_device;
    use crate::{Backend, Graph, MemoryPlan, validate_betweenness};

    on_each_device!(an_automatic_engine_leaves_to_the_cpu_what_its_gpu_lacks_room_for);

    fn an_automatic_engine_leaves_to_the_cpu_what_its_gpu_lacks_room_for(stream: &Stream) {
        let question = Betweenness::sample(8, 1).edges();
        for generator in ["kron:9", "dkron:9", "open:20x20"] {
            let graph = Graph::generate(generator.parse().unwrap(), 1).unwrap();
            let plan = MemoryPlan::of(&graph);
            let bare = plan.graph_bytes() + plan.searcher_bytes();
            // With no room to spare and no in-edges, with lists in host memory, and with all the room.
            for (limit, uses_host) in [(bare, false), (bare - 4096, true), (u64::MAX, false)] {
                if uses_host && graph.grid().is_some() {
                    continue;
                }
                let mut engine =
                    Engine::on_device(stream.device().clone()).with_memory_limit(limit);
                engine.allowance.uses_host = uses_host;
                let ask = |engine: &Engine| {
                    let uploaded = engine.upload(&graph).unwrap();
                    assert_eq!(uploaded.backend(), Backend::Gpu);
                    Searcher::new(&uploaded).unwrap().betweenness(&question)
                };
                let is_short = limit != u64::MAX;
                assert_eq!(ask(&engine).is_err(), is_short, "{generator} in {limit}");
                engine.falls_back = true;
                let scores = ask(&engine).unwrap();
                assert_eq!(scores.fallback_reason().is_some(), is_short);
                validate_betweenness(&graph, &question, &scores).unwrap();
            }
        }
    }
}
