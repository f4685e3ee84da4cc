//! `gpubfs pairs`: the distance of each listed pair, or from each source to each target. Results
//! are written as they come, and not kept.

use super::job::{likely_count, note_weights};
use crate::args::PairsArgs;
use crate::input::{Role, ScopeLists};
use crate::output::{Column, Table, Value};
use crate::report::Listing;
use anyhow::Result;
use bfs_host::{Distance, Job, Pairs, validate_route};
use itertools::chain;
use std::ops::Range;

const COLUMNS: &[Column] = &[
    Column::Id("source"),
    Column::Id("target"),
    Column::OptionalInteger("depth"),
    Column::Path("path"),
];
/// The most rows and ids of paths, together, that are held back.
const MAX_HELD: usize = 1 << 20;

pub fn execute(args: &PairsArgs) -> Result<()> {
    let job = &args.job;
    let (pairs_file, targets_file) = (args.pairs_file.as_deref(), args.targets_file.as_deref());
    let files = [
        ("--pairs-file", pairs_file),
        ("--targets-file", targets_file),
    ];
    job.refuse_clashes(&[&files[..], &args.scope.files()].concat(), None)?;
    let columns = &COLUMNS[..COLUMNS.len() - usize::from(!args.paths)];
    let table = job.output.table(columns)?;
    let lists = ScopeLists::read(&args.scope, &job.read)?;
    let in_matrix =
        (args.scope.sources.likely_count()).min(likely_count(&args.target, targets_file));
    let likely = Job::ShortSearches(in_matrix + likely_count(&[], pairs_file) / 2);
    let pairs_file = lists.pair_file(pairs_file)?;
    let targets = lists.targets(&args.target, targets_file)?;

    let start = job.load(likely)?;
    let dataset = &start.loaded.dataset;
    let (scope, ids) = (lists.find(dataset)?, dataset.ids());
    // Either the list is empty, or the sources and targets are.
    let list = pairs_file.map_or(Ok(Vec::new()), |file| file.pairs(ids))?;
    scope.refuse_avoided(Role::Source, list.iter().map(|pair| pair[0]), ids)?;
    scope.refuse_avoided(Role::Target, list.iter().map(|pair| pair[1]), ids)?;
    let (sources, targets) = (scope.ends(&lists.sources, ids)?, scope.ends(&targets, ids)?);
    let mut pairs = scope.pairs(match list.is_empty() {
        true => Pairs::matrix(&sources, &targets),
        false => Pairs::new(&list),
    });
    if args.paths {
        pairs = pairs.paths();
    }
    let (mut searcher, report) = job.prepare(&start, Job::Pairs(&pairs))?;
    note_weights(&start.loaded);

    let table = table.map(|table| table.start(ids)).transpose()?;
    let mut held = table.map(|table| HeldRows::new(table, columns.len()));
    let count = list.len() + sources.len() * targets.len();
    let named = chain!(list.as_flattened(), &sources, &targets).copied();
    let mut listing = Listing::start(&job.output, ("pairs", columns), count, ids, named);
    listing.arrow = args.scope.reach.arrow(start.loaded.direction());
    searcher.pairs(&pairs, |distance| {
        let (depth, path) = (distance.depth(), distance.path());
        let ends = [distance.source(), distance.target()];
        let row = row(ends, depth, path.unwrap_or_default());
        listing.add(&row[..columns.len()], || {
            if job.validate {
                validate_route(dataset.try_graph()?, &scope.pair(ends), depth, path)?;
            }
            held.as_mut().map_or(Ok(()), |held| held.add(distance))
        })
    })?;
    let complete = || held.map(HeldRows::into_table).transpose();
    listing.finish(report, (), &[], complete)
}

/// A value for each of the [`COLUMNS`]. `path` is empty if there is none.
fn row([source, target]: [u32; 2], depth: Option<u32>, path: &[u32]) -> [Value<'_>; 4] {
    let depth = depth.map_or(Value::Missing, |depth| Value::Integer(depth.into()));
    let path = match path {
        [] => Value::Missing,
        _ => Value::Path(path),
    };
    [Value::Id(source), Value::Id(target), depth, path]
}

/// Holds a table's rows back, so that all cores can encode them.
struct HeldRows {
    table: Table,
    width: usize,
    /// The ends, the depth and the place in `paths`.
    rows: Vec<([u32; 2], Option<u32>, Range<usize>)>,
    paths: Vec<u32>,
    written: usize,
}

impl HeldRows {
    fn new(table: Table, width: usize) -> Self {
        Self {
            table,
            width,
            rows: Vec::new(),
            paths: Vec::new(),
            written: 0,
        }
    }

    fn add(&mut self, distance: &Distance<'_>) -> Result<()> {
        let (ends, start) = ([distance.source(), distance.target()], self.paths.len());
        self.paths.extend(distance.path().unwrap_or_default());
        (self.rows).push((ends, distance.depth(), start..self.paths.len()));
        // No more is held than has been written, so the first rows reach a pipe soon.
        if self.rows.len() + self.paths.len() >= self.written.min(MAX_HELD) {
            self.write()?;
        }
        Ok(())
    }

    fn into_table(mut self) -> Result<Table> {
        self.write().map(|()| self.table)
    }

    fn write(&mut self) -> Result<()> {
        self.table.rows(self.rows.len(), |index, sink| {
            let (ends, depth, path) = self.rows[index].clone();
            sink(&row(ends, depth, &self.paths[path])[..self.width])
        })?;
        self.written += self.rows.len();
        self.rows.clear();
        self.paths.clear();
        Ok(())
    }
}
