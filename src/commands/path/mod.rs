//! `gpubfs path`: a shortest path from any source to the nearest target, or all those of a pair.

mod answer;

use super::search::Question;
use crate::args::PathArgs;
use crate::output::{Column, Names, Table, Value, json};
use crate::progress::Indicator;
use crate::report::Timings;
use crate::report::units::counted;
use crate::terminal;
use answer::Answer;
use anyhow::Result;
use bfs_host::Direction;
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
struct PathReport<'a> {
    path: Option<Names<'a>>,
    /// In edges.
    length: Option<usize>,
    backend: &'a str,
    reached: u32,
    validated: bool,
    timings_ms: Timings,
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
            let vertices = &vertices;
            array.serialize_element(&Names { ids, vertices })?;
        }
        array.end()
    }
}

pub fn execute(args: &PathArgs) -> Result<()> {
    let output = &args.search.output;
    let open_table = || output.table(&COLUMNS[columns(args)]);
    let (mut question, mut searcher, table) = Question::prepare(&args.search, open_table)?;
    let answer = Answer::find(args, &mut question, &mut searcher)?;

    let dataset = &question.loaded.dataset;
    let (ids, direction) = (dataset.ids(), dataset.graph().direction());
    if let Some(table) = table {
        write_rows(table.with_ids(question.loaded.id_type), args, &answer, ids)?;
    }
    match &answer.path {
        path if output.json => json::print(&PathReport {
            path: path.as_deref().map(|vertices| Names { ids, vertices }),
            length: path.as_ref().map(|path| path.len() - 1),
            backend: &question.subject.backend,
            reached: answer.reached,
            validated: args.search.validate,
            timings_ms: question.timings,
            path_count: answer.count(),
            paths: args.all.then_some(Paths {
                answer: &answer,
                ids,
                limit: args.limit,
            }),
        }),
        None if output.rows_go_to_stdout() => {
            terminal::note(why_none(args, direction));
            Ok(())
        }
        None => terminal::line(why_none(args, direction)),
        Some(path) if output.rows_go_to_stdout() => {
            if args.count {
                terminal::note(heading(args, &answer, path));
            }
            Ok(())
        }
        Some(path) if args.all && output.output.is_some() => {
            terminal::line(heading(args, &answer, path))
        }
        Some(path) => {
            terminal::line(format_args!("{}:", heading(args, &answer, path)))?;
            let arrow = args.search.reach.arrow(direction);
            let print = |vertices: &[u32]| terminal::joined(Names { ids, vertices }.iter(), arrow);
            match args.all {
                true => answer.paths(args.limit).try_for_each(|path| print(&path)),
                false => print(path),
            }
        }
    }
}

/// Which of the [`COLUMNS`] are wanted.
fn columns(args: &PathArgs) -> Range<usize> {
    usize::from(!args.all)..COLUMNS.len() - usize::from(!args.search.parents)
}

fn write_rows(mut table: Table, args: &PathArgs, answer: &Answer, ids: &Ids) -> Result<()> {
    let _progress = match table.is_file() {
        true => Indicator::spinner("writing the result"),
        false => Indicator::hidden(),
    };
    let mut write = |number: u64, path: &[u32]| {
        table.rows(path.len(), |depth, sink| {
            let row = [
                Value::Integer(number),
                Value::Id(&ids.name(path[depth])),
                Value::Integer(depth as u64),
                // The source is its own parent.
                Value::Id(&ids.name(path[depth.saturating_sub(1)])),
            ];
            sink(&row[columns(args)])
        })
    };
    if args.all {
        let mut paths = (0..).zip(answer.paths(args.limit));
        paths.try_for_each(|(number, path)| write(number, &path))?;
    } else {
        write(0, answer.path.as_deref().unwrap_or_default())?;
    }
    table.finish()
}

fn heading(args: &PathArgs, answer: &Answer, path: &[u32]) -> String {
    let length = match path.len() as u64 - 1 {
        0 => "0 edges (the target is a source)".to_owned(),
        edges => counted(edges, "edge", "edges"),
    };
    let Some(count) = answer.count() else {
        return format!("a shortest path has {length}");
    };
    let exceeds = |limit| !count.parse().is_ok_and(|count: usize| count <= limit);
    let shown = match args.limit {
        Some(limit) if exceeds(limit) => format!(", and --limit keeps {limit}"),
        _ if !args.all && exceeds(1) => ", such as".to_owned(),
        _ => String::new(),
    };
    match count.as_str() {
        "1" => format!("1 shortest path has {length}{shown}"),
        _ => format!("{count} shortest paths have {length}{shown}"),
    }
}

fn why_none(args: &PathArgs, direction: Direction) -> String {
    let limit = match args.search.reach.max_depth {
        Some(limit) => format!(" within {}", counted(limit, "edge", "edges")),
        None => String::new(),
    };
    let hint = match direction {
        _ if args.search.avoid.is_given() => " without what is avoided",
        Direction::Directed => "; the graph is directed, and --undirected would ignore that",
        _ => "",
    };
    format!("no path: no target can be reached{limit}{hint}")
}
