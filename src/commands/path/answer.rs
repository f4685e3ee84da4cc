//! The searches that `path` chooses among.

use super::super::search::Question;
use crate::args::{PathArgs, StrategyChoice};
use crate::exit::usage;
use crate::progress::Indicator;
use crate::report::units::{milliseconds, timed};
use anyhow::Result;
use bfs_host::{Searcher, ShortestPaths, validate_path_count, validate_route};

pub struct Answer {
    /// From a source to a target.
    pub path: Option<Vec<u32>>,
    pub reached: u32,
    /// With `--count` or `--all`.
    all: Option<ShortestPaths>,
    /// Whether the ends were swapped, for `--reverse`.
    is_swapped: bool,
}

impl Answer {
    pub fn find(args: &PathArgs, question: &mut Question, searcher: &mut Searcher) -> Result<Self> {
        let wants_all = args.count || args.all;
        let is_free = args.search.strategy == StrategyChoice::Auto && question.image.is_none();
        match (&question.sources[..], &question.targets[..]) {
            (&[source], &[target]) if is_free => {
                Self::from_both_ends(question, searcher, [source, target], wants_all)
            }
            _ if wants_all => Err(usage(
                "--count and --all take one source and one target; `gpubfs pairs` takes more",
            )),
            _ => Self::from_the_sources(question, searcher),
        }
    }

    /// How many shortest paths there are, if that was asked.
    pub fn count(&self) -> Option<String> {
        self.all.as_ref().map(ShortestPaths::count)
    }

    /// The first of all the shortest paths, each from the source to the target.
    pub fn paths(&self, limit: Option<usize>) -> impl Iterator<Item = Vec<u32>> {
        let paths = self.all.iter().flat_map(ShortestPaths::iter);
        (paths.take(limit.unwrap_or(usize::MAX))).map(|path| swapped(path, self.is_swapped))
    }

    fn from_both_ends(
        question: &mut Question<'_>,
        searcher: &mut Searcher,
        ends: [u32; 2],
        wants_all: bool,
    ) -> Result<Self> {
        let is_swapped = std::mem::take(&mut question.scope.reach.reverse);
        let pair = question.scope.pair(swapped(ends, is_swapped));
        let progress = Indicator::spinner("searching");
        let route = searcher.pair(&pair)?;
        let (depth, reached) = (route.depth(), route.reached());
        let path = route.path().map(<[u32]>::to_vec);
        question.report.timings_ms.search = milliseconds(route.elapsed());
        let mut all = None;
        if wants_all {
            let (paths, time) = timed(|| searcher.shortest_paths(&pair))?;
            question.report.timings_ms.search += time;
            all = Some(paths);
        }
        drop(progress);
        question.args.job.check(|| {
            let graph = question.loaded.dataset.try_graph()?;
            validate_route(graph, &pair, depth, path.as_deref())?;
            (all.iter()).try_for_each(|all| validate_path_count(graph, &pair, &all.count()))
        })?;
        Ok(Self {
            path: path.map(|path| swapped(path, is_swapped)),
            reached,
            all,
            is_swapped,
        })
    }

    fn from_the_sources(question: &mut Question<'_>, searcher: &mut Searcher) -> Result<Self> {
        let search = question.search(searcher, false)?;
        let (path, download) = timed(|| search.path())?;
        question.report.timings_ms.download += download;
        Ok(Self {
            path,
            reached: search.reached(),
            all: None,
            is_swapped: false,
        })
    }
}

fn swapped<T: AsMut<[u32]>>(mut vertices: T, is_swapped: bool) -> T {
    if is_swapped {
        vertices.as_mut().reverse();
    }
    vertices
}
