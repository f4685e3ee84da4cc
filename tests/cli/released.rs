//! The flags, JSON keys and columns that the released manual shows.

use crate::support::Shell;
use clap::Parser;
use gpubfs::args::Cli;
use serde_json::Value;

on_both_backends!(released_json_keys_keep_their_types);

// Each word is one flag, with a value if it takes one, and a list of values if it has a choice.
const READ: &str = "--undirected --columns=a,b --header --no-header --comments --no-comments \
    --diagonal --seed=2 --format=mtx|snap|el|wel|csv|tsv|parquet|adjlist|sif|graphml|npz|konect|gr\
    |metis|sg|graphalytics|map|png|gbfs --member=f --numeric-ids --skip-incomplete --strict";
const ENGINE: &str = "--backend=auto|gpu|cpu --device=1 --memory-limit=6GiB";
const SOURCES: &str = "--source=a --sources-file=f --skip-absent --reverse --max-depth=2 \
    --avoid=c --avoid-file=f --avoid-edges-file=f";
const STRATEGY: &str = "--strategy=auto|top-down|bottom-up";
const ROWS: &str = "--defuse-formulas --output-format=csv|tsv|jsonl|parquet|graphalytics";
const SEARCH: &str = "--target=b --parents --validate --image=f.png --json";

/// The start of a command line, and the flags that may each follow it.
const FLAGS: &[(&str, &[&str])] = &[
    (
        "run g -o f",
        &[READ, ENGINE, SOURCES, STRATEGY, ROWS, SEARCH],
    ),
    ("run g", &["--output=f --nearest-source"]),
    (
        "path g --target a -o f",
        &[READ, ENGINE, SOURCES, STRATEGY, ROWS, SEARCH],
    ),
    ("path g --target a", &["--output=f --count"]),
    ("path g --target a --all", &["--limit=2"]),
    (
        "pairs g --source s --target a -o f",
        &[READ, ENGINE, SOURCES, ROWS, "--targets-file=f"],
    ),
    ("pairs g --pairs-file f", &["--paths --validate --json"]),
    (
        "components g -o f",
        &[READ, ENGINE, ROWS, "--validate --json"],
    ),
    ("diameter g", &[READ, ENGINE, "--json"]),
    ("batch g -o f", &[READ, ENGINE, SOURCES, ROWS, "--depths"]),
    ("batch g", &["--output=f --all --validate --json"]),
    (
        "bench g h",
        &[READ, ENGINE, SOURCES, STRATEGY, "--strategy=auto,top-down"],
    ),
    (
        "bench g",
        &[
            "--searches=2 --save-sources=f --parents --compare-parents --first-answer",
            "--batch=2 --pairs=2 --components --json",
        ],
    ),
    ("convert g f", &[READ, "--defuse-formulas --json"]),
    ("info g", &[READ]),
    ("info", &[ENGINE, "--json"]),
    ("graph500 --scale 4", &[ENGINE, STRATEGY, "--seed=2 --json"]),
    ("completions", &["bash zsh fish elvish powershell"]),
];

#[test]
fn released_flags_are_accepted() {
    let accept = |start: &str, words: &[&str]| {
        let line = ["gpubfs"]
            .into_iter()
            .chain(start.split(' '))
            .chain(words.iter().copied());
        if let Err(error) = Cli::try_parse_from(line) {
            panic!("{start} {words:?}: {error}");
        }
    };
    for (start, lists) in FLAGS {
        for word in lists.iter().flat_map(|list| list.split_whitespace()) {
            match word.split_once('=') {
                Some((flag, values)) => values
                    .split('|')
                    .for_each(|value| accept(start, &[flag, value])),
                None => accept(start, &[word]),
            }
        }
    }
}

/// The keys of each type, as paths in which `0` is the first element of an array.
#[derive(Default)]
struct Keys<'a> {
    strings: &'a str,
    integers: &'a str,
    reals: &'a str,
    booleans: &'a str,
}

impl Keys<'_> {
    #[track_caller]
    fn are_in(&self, object: &Value) {
        let check = |paths: &str, has_type: fn(&Value) -> bool| {
            for path in paths.split_whitespace() {
                let value = object.pointer(&format!("/{path}"));
                assert!(value.is_some_and(has_type), "{path} in {object}");
            }
        };
        check(self.strings, Value::is_string);
        check(self.integers, Value::is_u64);
        check(self.reals, Value::is_f64);
        check(self.booleans, Value::is_boolean);
    }
}

const TIMINGS: &str = "timings_ms/load timings_ms/prepare timings_ms/search timings_ms/download";

fn released_json_keys_keep_their_types(shell: &Shell) {
    Keys {
        strings: "graph backend sources/0 target",
        integers: "vertices arcs reached max_depth depth_sum level_sizes/0",
        reals: TIMINGS,
        booleans: "directed validated",
    }
    .are_in(&shell.json("run chain:4 --source 0 --target 2"));

    Keys {
        strings: "backend path/0",
        integers: "length reached",
        reals: TIMINGS,
        booleans: "validated",
    }
    .are_in(&shell.json("path chain:4 --source 0 --target 2"));

    Keys {
        strings: "backend searches/0/source",
        integers: "vertices arcs searches/0/reached searches/0/max_depth searches/0/depth_sum",
        reals: &format!("{TIMINGS} searches/0/closeness searches/0/harmonic"),
        booleans: "validated",
    }
    .are_in(&shell.json("batch chain:4 --all"));

    Keys {
        strings: "graph backend strategy",
        integers: "vertices arcs searches median_levels device_bytes batch_sources",
        reals: "median_ms min_ms max_ms gteps load_ms prepare_ms median_to_host_ms first_answer_ms batch_ms",
        booleans: "parents validated",
    }
    .are_in(&shell.json("bench chain:4 --max-depth 2 --first-answer --batch 2")["results"][0]);

    Keys {
        reals: "construction_time",
        ..Keys::default()
    }
    .are_in(&shell.json("graph500 --scale 4"));

    let info = shell.json(&format!("info --backend {}", shell.backend));
    Keys {
        strings: match shell.backend {
            "gpu" => "version driver",
            _ => "version no_gpu",
        },
        integers: "cpu_threads",
        ..Keys::default()
    }
    .are_in(&info);
    assert!(info.get("driver").is_some() && info["devices"].is_array());
}

#[test]
fn released_json_keys_of_files_keep_their_types() {
    let shell = Shell::new();
    Keys {
        strings: "output notes/0",
        integers: "vertices arcs",
        ..Keys::default()
    }
    .are_in(&shell.json("convert open:2x2 grid.mtx"));

    shell.json("convert open:2x2 grid.gbfs");
    let info = shell.json("info grid.gbfs --backend cpu");
    Keys {
        strings: "graph format",
        integers: "vertices arcs grid/0 device_bytes",
        booleans: "directed",
        ..Keys::default()
    }
    .are_in(&info);
    assert!(info["out_degree"].is_object() && info["device_memory"].is_object());
}

#[test]
fn released_rows_keep_their_columns() {
    let shell = Shell::new();
    for (line, columns) in [
        ("run chain:2", "vertex,depth"),
        (
            "run chain:2 --parents --nearest-source",
            "vertex,depth,parent,source",
        ),
        ("path chain:2 --target 1 --parents", "vertex,depth,parent"),
        (
            "batch chain:2 --all",
            "source,reached,max_depth,depth_sum,closeness,harmonic",
        ),
        ("batch chain:2 --all --depths", "source,vertex,depth"),
    ] {
        let finished = shell.run(&format!("{line} --output -"));
        assert_eq!(finished.text().lines().next(), Some(columns), "{line}");
    }
}
