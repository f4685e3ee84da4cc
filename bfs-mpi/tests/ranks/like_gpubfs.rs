//! What is printed and written is what `gpubfs` prints and writes.

use crate::support::{Folder, Outcome};
use serde_json::Value;

/// The JSON as text, so that the order of its keys counts, with every time set to null.
fn without_times(outcome: &Outcome) -> String {
    let mut summary = outcome.json();
    let times = summary["timings_ms"].as_object_mut().unwrap();
    times.values_mut().for_each(|time| *time = Value::Null);
    summary.to_string()
}

#[test]
fn summaries_notes_and_rows() {
    let folder = Folder::new();
    folder.write("sources.txt", "x\n e \n");
    folder.convert(
        "room.gbfs",
        "type octile\nheight 3\nwidth 4\nmap\n@...\n..@.\n....\n",
    );
    for (ranks, arguments) in [
        (4, "kron:10 --source 3 --validate"),
        (3, "dkron:10 --reverse"),
        (
            6,
            "grid:9x9 --source 40 --target 80 --target 58 --target 22 --validate",
        ),
        (2, "diamond.gbfs --source b --target a --validate"),
        (
            4,
            "diamond.gbfs --sources-file sources.txt --undirected --validate",
        ),
        (3, "diamond.gbfs --source b --output-format graphalytics"),
        (
            4,
            "chain:40 --source 9 --max-depth 12 --parents --output-format jsonl",
        ),
        (4, "room.gbfs --diagonal --validate"),
    ] {
        let line = format!("run {arguments} --json --output out.txt");
        let (alone, expected_rows) = (folder.alone(&line), folder.read("out.txt"));
        folder.write("out.txt", "");
        let across = folder.run(ranks, &line);
        assert_eq!(without_times(&across), without_times(&alone), "{arguments}");
        assert_eq!(
            across.messages("note:"),
            alone.messages("note:"),
            "{arguments}"
        );
        assert_eq!(folder.read("out.txt"), expected_rows, "{arguments}");
    }
}

#[test]
fn stats_keep_their_released_keys() {
    let summary = Folder::new().run(2, "run chain:9 --stats --json").json();
    let released = "rows columns bottom_up_levels load_bytes frontier_bytes parent_bytes \
        largest_block_arcs largest_peak_bytes";
    for key in released.split_whitespace() {
        assert!(summary["mpi"][key].is_u64(), "{key} in {summary}");
    }
}

#[test]
fn the_summary_for_people() {
    let folder = Folder::new();
    let untimed = |outcome: Outcome| {
        let lines = outcome
            .text()
            .lines()
            .filter(|line| !line.starts_with("time"));
        lines.collect::<Vec<_>>().join("\n")
    };
    let alone = untimed(folder.alone("run urand:9"));
    assert_eq!(untimed(folder.run(4, "run urand:9")), alone);
    let with_stats = untimed(folder.run(6, "run urand:9 --stats"));
    assert!(with_stats.strip_prefix(&alone).unwrap().contains("3 x 2"));
}

#[test]
fn rows_in_order_across_batches() {
    let folder = Folder::new();
    let line = "run star:140000 --source 5 --parents --output -";
    assert!(folder.run(3, line).text() == folder.alone(line).text());
}

#[test]
fn graph500_takes_the_same_roots_and_counts_the_same_edges() {
    let folder = Folder::new();
    for (ranks, scale) in [(4, 9), (3, 8), (6, 2)] {
        let line = format!("graph500 --scale {scale} --json");
        let (alone, across) = (folder.alone(&line).json(), folder.run(ranks, &line).json());
        let fields = alone.as_object().unwrap();
        assert!(fields.keys().eq(across.as_object().unwrap().keys()));
        for (name, value) in fields {
            if name.ends_with("nedge") || ["SCALE", "NBFS", "validation"].contains(&name.as_str()) {
                assert_eq!(&across[name], value, "{name}");
            }
        }
        assert_eq!(across["num_mpi_processes"], ranks);
    }
}

#[test]
fn help_is_printed_once() {
    let help = Folder::new().run(3, "run --help");
    assert_eq!(help.text().matches("gpubfs-mpi run").count(), 1);
    assert!(help.text().contains("--stats") && !help.text().contains("--image"));
}
