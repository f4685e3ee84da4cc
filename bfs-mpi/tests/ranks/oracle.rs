//! Compares a run's rows with the serial search of the whole graph.

use crate::support::Folder;
use bfs_host::UNREACHED;
use clap::Parser;
use gpubfs::args::{Cli, Command, RunArgs};
use gpubfs::input::{GraphSource, ScopeLists};
use serde_json::Value;

/// Runs `program run ARGUMENTS` with validation, checks the result, and gives its JSON.
pub fn search(folder: &Folder, program: &str, ranks: u32, arguments: &str) -> Value {
    let line = format!("run {arguments} --validate --stats --json --output rows.tsv");
    println!("{ranks} ranks: {line}");
    let summary = folder.launch(program, ranks, &line).json();

    let words = ["gpubfs", "run"]
        .into_iter()
        .chain(arguments.split_whitespace());
    let Command::Run(RunArgs {
        search: mut args, ..
    }) = Cli::parse_from(words).command
    else {
        unreachable!()
    };
    if args.job.graph.extension().is_some() {
        args.job.graph = folder.path(args.job.graph.to_str().unwrap());
    }
    let origin = GraphSource::new(&args.job.graph, &args.job.read).unwrap();
    let dataset = origin.load(&args.job.read).unwrap().dataset;
    let lists = ScopeLists::read(&args.scope, &args.job.read).unwrap();
    let scope = lists.find(&dataset).unwrap();
    let sources = match lists.sources.is_empty() {
        true => Vec::from_iter(dataset.graph().hub()),
        false => lists.sources.find(dataset.ids()).unwrap(),
    };
    let (graph, query) = (dataset.graph(), scope.query(&sources));

    let [mut depths, mut parents] =
        [(); 2].map(|()| vec![UNREACHED; graph.vertex_count() as usize]);
    let rows = String::from_utf8(folder.read("rows.tsv")).unwrap();
    for row in rows.lines().skip(1) {
        let cells: Vec<_> = row.split('\t').collect();
        let vertex = |column| dataset.ids().vertex(cells[column]).unwrap();
        depths[vertex(0) as usize] = cells[1].parse().unwrap();
        if args.parents {
            parents[vertex(0) as usize] = vertex(2);
        }
    }
    assert!(depths == bfs_host::reference_depths(graph, &query).unwrap());
    bfs_host::validate(graph, &query, &depths, args.parents.then_some(&parents)).unwrap();
    assert_eq!(summary["reached"], rows.lines().count() - 1);
    assert_eq!(summary["arcs"], graph.arc_count());
    summary
}
