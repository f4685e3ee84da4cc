//! `bench` on an engine whose answers are wrong.

use super::*;
use crate::args::{Cli, Command};
use crate::exit;
use clap::Parser;

/// Runs `bench` on a chain of ten vertices, while the engine searches `edges` in its place.
fn bench_chain_as(edges: &[[u32; 2]], flags: &str) -> Result<()> {
    let line = format!("gpubfs bench chain:10 --backend cpu --json {flags}");
    let Command::Bench(args) = Cli::parse_from(line.split_whitespace()).command else {
        unreachable!()
    };
    execute_with(&args, |engine, graph| {
        Prepared::by(|| engine.upload_edges(graph.vertex_count(), edges, graph.direction()))
    })
}

#[test]
fn a_wrong_result_ends_the_command() {
    let chain: Vec<_> = (0..9).map(|vertex| [vertex, vertex + 1]).collect();
    bench_chain_as(&chain, "--source 0").unwrap();

    let with_shortcut = [&chain[..], &[[5, 7]]].concat();
    for (edges, flags) in [
        (&chain[..8], "--source 0"),
        (&with_shortcut, "--source 0"),
        (&with_shortcut, "--source 0 --parents"),
        // The first search ends before the shortcut, and is right.
        (&with_shortcut, "--source 0 --source 4 --max-depth 2"),
    ] {
        let error = bench_chain_as(edges, flags).unwrap_err();
        let message = exit::describe(&error);
        assert!(message.contains("wrong result"), "{flags}: {message}");
    }
}

#[test]
fn wrong_pairs_and_components_end_it_too() {
    // The searches themselves are right, as they see only the first edge.
    let searches = format!("{}--max-depth 1", "--source 0 ".repeat(200));
    bench_chain_as(&[[0, 1]], &searches).unwrap();
    for flag in ["--pairs 200", "--components"] {
        let error = bench_chain_as(&[[0, 1]], &format!("{searches} {flag}")).unwrap_err();
        let message = exit::describe(&error);
        assert!(message.contains("wrong result"), "{flag}: {message}");
    }
}
