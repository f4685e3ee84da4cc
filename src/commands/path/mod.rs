//! `gpubfs path`: a shortest path from any source to the nearest target, or all those of a pair.

mod answer;

use super::job::note_weights;
use super::search::Question;
use crate::args::PathArgs;
use crate::output::{Column, Names, Table, Value};
use crate::report::units::{self, counted};
use crate::terminal;
use answer::Answer;
use anyhow::Result;
use bfs_host::io::Ids;
use serde::ser::{Serialize, SerializeSeq, Serializer};
use std::ops::Range;

const COLUMNS: [Column; 4] = [
    Column::Integer("path"),
    Column::Id("vertex"),
    Column::Integer("depth"),
    Column::Id("parent"),
];

#[derive(serde::Serialize)]
struct Keys<'a> {
    path: Option<Names<'a>>,
    /// In edges.
    length: Option<usize>,
    reached: u32,
    /// Whether the file has weights. The path counts edges all the same.
    weights_ignored: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    path_count: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    paths: Option<Paths<'a>>,
}

/// In JSON, an array that is written as its paths are found.
struct Paths<'a> {
    answer: &'a Answer,
    ids: &'a Ids,
    limit: Option<usize>,
}

impl Serialize for Paths<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (ids, mut array) = (self.ids, serializer.serialize_seq(None)?);
        for vertices in self.answer.paths(self.limit) {
            array.serialize_element(&Names(ids, &vertices))?;
        }
        array.end()
    }
}

pub fn execute(args: &PathArgs) -> Result<()> {
    let output = &args.search.job.output;
    let open_table = || output.table(&COLUMNS[columns(args)]);
    let (mut question, mut searcher, table) = Question::prepare(&args.search, open_table)?;
    let answer = Answer::find(args, &mut question, &mut searcher)?;
    note_weights(&question.loaded);

    let (dataset, report) = (&question.loaded.dataset, &question.report);
    let (ids, path, limit) = (dataset.ids(), answer.path.as_deref(), args.limit);
    if let Some(table) = table {
        table.fill(ids, |table| write_rows(table, args, &answer))?;
    }
    if output.json {
        let answer = &answer;
        let keys = Keys {
            path: path.map(|path| Names(ids, path)),
            length: path.map(|path| path.len() - 1),
            reached: answer.reached,
            weights_ignored: dataset.has_weights(),
            path_count: answer.count(),
            paths: args.all.then_some(Paths { answer, ids, limit }),
        };
        return report.print(keys, &[]);
    }
    let heading = match path {
        Some(path) => heading(args, &answer, path, report.directed),
        None => why_none(args, report.directed),
    };
    match path {
        Some(_) if output.rows_go_to_stdout() && !args.count => Ok(()),
        _ if output.rows_go_to_stdout() => {
            terminal::note(heading);
            Ok(())
        }
        Some(path) if !args.all || output.output.is_none() => {
            terminal::line(format_args!("{heading}:"))?;
            let arrow = args.search.scope.reach.arrow(question.loaded.direction());
            let print = |path: &[u32]| terminal::joined(Names(ids, path).iter(), arrow);
            match args.all {
                true => answer.paths(limit).try_for_each(|path| print(&path)),
                false => print(path),
            }
        }
        _ => terminal::line(heading),
    }
}

/// Which of the [`COLUMNS`] are wanted.
fn columns(args: &PathArgs) -> Range<usize> {
    usize::from(!args.all)..COLUMNS.len() - usize::from(!args.search.parents)
}

fn write_rows(table: &mut Table, args: &PathArgs, answer: &Answer) -> Result<()> {
    let mut write = |number: u64, path: &[u32]| {
        table.rows(path.len(), |depth, sink| {
            let row = [
                Value::Integer(number),
                Value::Id(path[depth]),
                Value::Integer(depth as u64),
                // The source is its own parent.
                Value::Id(path[depth.saturating_sub(1)]),
            ];
            sink(&row[columns(args)])
        })
    };
    match args.all {
        true => ((0..).zip(answer.paths(args.limit))).try_for_each(|(at, path)| write(at, &path)),
        false => write(0, answer.path.as_deref().unwrap_or_default()),
    }
}

fn heading(args: &PathArgs, answer: &Answer, path: &[u32], directed: bool) -> String {
    let graph = format!("in the {} graph", units::direction(directed));
    let length = match path.len() as u64 - 1 {
        0 => "0 edges (the target is a source)".to_owned(),
        edges => counted(edges, "edge", "edges"),
    };
    let Some(count) = answer.count() else {
        return format!("{graph}, a shortest path has {length}");
    };
    let exceeds = |limit| !count.parse().is_ok_and(|count: usize| count <= limit);
    let shown = match args.limit {
        Some(limit) if exceeds(limit) => format!(", and --limit keeps {limit}"),
        _ if !args.all && exceeds(1) => ", such as".to_owned(),
        _ => String::new(),
    };
    match count.as_str() {
        "1" => format!("{graph}, 1 shortest path has {length}{shown}"),
        _ => format!("{graph}, {count} shortest paths have {length}{shown}"),
    }
}

fn why_none(args: &PathArgs, directed: bool) -> String {
    let limit = match args.search.scope.reach.max_depth {
        Some(limit) => format!(" within {}", counted(limit, "edge", "edges")),
        None => String::new(),
    };
    let avoiding = match args.search.scope.avoid.is_given() {
        true => " without what is avoided",
        false => "",
    };
    let graph = match directed {
        true => "directed, and --undirected would ignore that",
        false => "undirected",
    };
    format!("no path: no target can be reached{limit}{avoiding}; the graph is {graph}")
}
