//! Times a search together with each way of getting its result, and then the parts of those times.
//!
//! `cargo bench -p bfs-host --features internals --bench deliver [-- GENERATOR [GPUBFS]]`
//!
//! The graph is `kron:24` unless another is named. Given the path of the `gpubfs` program, it also
//! times the writing of rows, with files in the temporary folder. Answers are checked outside the
//! timers. With no GPU it times the CPU engine, and says so.

mod answer;
mod command;
mod host;
mod times;

use answer::Answer;
use bfs_host::{Batch, Engine, Graph, Query, Searcher, UNREACHED, internals};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use times::{Times, timed};

type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Sources of a batch, and of searches of two hops.
const SOURCES: usize = 32;
/// The first of them, whose full answers are certified and kept.
const FULL_SOURCES: usize = 4;
const ROUNDS: usize = 4;

fn main() -> Outcome<()> {
    let mut arguments = std::env::args().skip(1).filter(|word| word != "--bench");
    let generator = arguments.next().unwrap_or("kron:24".into());
    let graph = Graph::generate(generator.parse()?, 1)?;
    let engine = Engine::auto(0);
    engine.warm_up()?;
    let uploaded = engine.upload(&graph)?;
    let (backend, threads) = (uploaded.backend(), rayon::current_num_threads());
    println!("{generator} on the {backend}, with {threads} threads");

    let sources = seeded_sources(&graph)?;
    let mut checker = Searcher::new(&uploaded)?;
    let full = sources[..FULL_SOURCES].iter().map(|&source| {
        let depths = checker.run(source)?;
        bfs_host::validate(&graph, &Query::new(&[source]), &depths, None)?;
        Ok((Answer::new(source, &depths), depths))
    });
    let full: Vec<_> = full.collect::<Outcome<_>>()?;
    let near = sources.par_iter().map(|&source| {
        let depths = bfs_host::reference_depths(&graph, &Query::new(&[source]).max_depth(2))?;
        Ok(Answer::new(source, &depths))
    });
    let near: Vec<_> = near.collect::<Outcome<_>>()?;

    // A new searcher, so that the first time includes what a searcher sets up once.
    let mut bench = Bench {
        searcher: Searcher::new(&uploaded)?,
        buffer: internals::paged_in(graph.vertex_count() as usize)?,
        full: &full,
    };
    Times::heading("search included");
    bench.depths()?;
    bench.levels()?;
    bench.visits("visits()", &bench.answers(), u32::MAX)?;
    bench.visits("visits(), two hops", &Vec::from_iter(&near), 2)?;
    bench.batch(&sources)?;
    Times::heading("parts of a full search");
    bench.parts(&bench.answers(), u32::MAX)?;
    Times::heading("parts of two hops");
    bench.parts(&Vec::from_iter(&near), 2)?;
    Times::heading("the host alone");
    host::time_memory(&mut bench.buffer)?;
    if let Some(program) = arguments.next() {
        Times::heading("the command");
        command::time_rows(&program, &generator, &full[0].0)?;
    }
    Ok(())
}

/// Vertices that have an edge, drawn evenly.
fn seeded_sources(graph: &Graph<'_>) -> Outcome<Vec<u32>> {
    if graph.arc_count() == 0 {
        return Err("the graph has no edge".into());
    }
    let draws = (1..).map(|draw| (internals::mix(draw) % u64::from(graph.vertex_count())) as u32);
    let sources = draws.filter(|&vertex| graph.neighbors(vertex).next().is_some());
    Ok(sources.take(SOURCES).collect())
}

fn check(is_right: bool, what: &str) -> Outcome<()> {
    match is_right {
        true => Ok(()),
        false => Err(format!("wrong {what}").into()),
    }
}

fn are_same(found: &[u32], expected: &[u32]) -> bool {
    let pieces = found.par_chunks(1 << 16).zip(expected.par_chunks(1 << 16));
    found.len() == expected.len() && pieces.all(|(found, expected)| found == expected)
}

fn rounds<T>(cases: &[T]) -> impl Iterator<Item = &T> {
    cases.iter().cycle().take(ROUNDS * cases.len())
}

struct Bench<'a> {
    searcher: Searcher,
    /// As long as the graph.
    buffer: Vec<u32>,
    /// Each with its depths.
    full: &'a [(Answer, Vec<u32>)],
}

impl<'a> Bench<'a> {
    fn answers(&self) -> Vec<&'a Answer> {
        self.full.iter().map(|(answer, _)| answer).collect()
    }

    fn depths(&mut self) -> Outcome<()> {
        let [mut reused, mut new, mut freeing] = <[Times; 3]>::default();
        for (answer, expected) in rounds(self.full) {
            let sources = [answer.source];
            let query = Query::new(&sources);
            reused.time(|| self.searcher.search(&query)?.depths_into(&mut self.buffer))?;
            check(are_same(&self.buffer, expected), "depths")?;
        }
        for (answer, expected) in rounds(self.full) {
            let depths = new.time(|| self.searcher.run(answer.source))?;
            check(are_same(&depths, expected), "depths")?;
            freeing.time(|| drop(depths));
        }
        reused.print("depths_into");
        new.print("Searcher::run");
        freeing.print("  then freeing its result");
        Ok(())
    }

    fn levels(&mut self) -> Outcome<()> {
        let mut times = Times::default();
        for (answer, _) in rounds(self.full) {
            let (sources, buffer) = ([answer.source], &mut self.buffer);
            let query = Query::new(&sources);
            let levels = times.time(|| self.searcher.search(&query)?.levels_into(buffer))?;
            check(answer.has_levels(&levels), "levels")?;
        }
        times.print("levels_into");
        Ok(())
    }

    fn visits(&mut self, name: &str, answers: &[&Answer], max_depth: u32) -> Outcome<()> {
        let [mut times, mut freeing] = <[Times; 2]>::default();
        for answer in rounds(answers) {
            let sources = [answer.source];
            let query = Query::new(&sources).max_depth(max_depth);
            let visits = times.time(|| self.searcher.search(&query)?.visits())?;
            check(answer.has_visits(&visits), "visits")?;
            freeing.time(|| drop(visits));
        }
        times.print(name);
        freeing.print("  then freeing its result");
        let mut counts = Vec::from_iter(answers.iter().map(|answer| answer.reached()));
        counts.sort_unstable();
        let [least, median, most] = [0, counts.len() / 2, counts.len() - 1].map(|at| counts[at]);
        println!("  reached: median {median}, from {least} to {most}");
        Ok(())
    }

    /// The time in the callback, which checks the depths, is taken off.
    fn batch(&mut self, sources: &[u32]) -> Outcome<()> {
        let mut times = Times::default();
        for _ in 0..ROUNDS {
            let (mut right, mut checking) = (0, std::time::Duration::ZERO);
            let (outcome, time) = timed(|| {
                self.searcher
                    .batch(&Batch::new(sources).depths(), |summary| {
                        let (is_right, time) = timed(|| is_consistent(summary, self.full));
                        right += usize::from(is_right);
                        checking += time;
                        ControlFlow::Continue(())
                    })
            });
            outcome?;
            check(right == sources.len(), "depths in a batch")?;
            times.push(time - checking);
        }
        times.print(&format!("a batch of {} with depths", sources.len()));
        Ok(())
    }

    fn parts(&mut self, answers: &[&Answer], max_depth: u32) -> Outcome<()> {
        let mut parts = BTreeMap::<&str, Times>::new();
        for answer in rounds(answers) {
            let sources = [answer.source];
            let query = Query::new(&sources).max_depth(max_depth);
            let (search, wall) = timed(|| self.searcher.search(&query));
            let search = search?;
            let mut times = vec![
                ("search: wall", wall),
                ("search: own timer", search.elapsed()),
            ];
            let (levels, time) = timed(|| search.levels_into(&mut self.buffer).map(drop));
            levels?;
            times.push(("whole: levels_into after the search", time));
            times.extend(internals::time_delivery(&search, &mut self.buffer)?);
            for (name, time) in times {
                parts.entry(name).or_default().push(time);
            }
        }
        for (name, times) in parts {
            times.print(name);
        }
        Ok(())
    }
}

/// Compares a summary's depths with the certified ones, if there are any, and with its own totals.
fn is_consistent(summary: &bfs_host::Summary<'_>, full: &[(Answer, Vec<u32>)]) -> bool {
    let depths = summary.depths().unwrap_or_default();
    let reached = depths.par_iter().filter(|&&depth| depth != UNREACHED);
    let totals = reached.map(|&depth| (1, u64::from(depth)));
    let totals = totals.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    let mut certified = full
        .iter()
        .filter(|(answer, _)| answer.source == summary.source());
    totals == (summary.reached(), summary.depth_sum())
        && certified.all(|(_, expected)| are_same(depths, expected))
}
