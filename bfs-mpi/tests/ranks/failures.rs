//! A failure anywhere ends all ranks, with one message and no output.

use crate::support::{Folder, Outcome, RIG, command};
use std::fs;

const HEADER_BYTES: usize = 128;

/// Checks that `launch` leaves no file behind, and the old `out.csv` as it was.
fn leaving_no_output(folder: &Folder, launch: impl FnOnce() -> Outcome) -> Outcome {
    folder.write("out.csv", "old");
    let files_before = folder.file_count();
    let outcome = launch();
    assert_eq!(
        (folder.file_count(), folder.read("out.csv")),
        (files_before, b"old".into())
    );
    outcome
}

fn run(folder: &Folder, arguments: &str) -> Outcome {
    leaving_no_output(folder, || {
        folder.run(4, &format!("run {arguments} -o out.csv"))
    })
}

/// A run of the rig in which one of four ranks has a `fault`.
fn with_fault(rank: u32, fault: &str, arguments: &str) -> Outcome {
    let (folder, line) = (Folder::new(), format!("run {arguments} --json -o out.csv"));
    leaving_no_output(&folder, || {
        folder.with_odd_rank(RIG, rank, &format!("export FAULT={fault}"), &line)
    })
}

#[test]
fn an_absent_source_or_target() {
    let folder = Folder::new();
    run(&folder, "diamond.gbfs --source z").fails(1, &["--source", "no vertex \"z\""]);
    run(&folder, "kron:8 --target 256").fails(1, &["--target", "0 to 255"]);
}

#[test]
fn wrong_usage() {
    let folder = Folder::new();
    run(&folder, "kron:8 --colour").fails(2, &["--colour"]);
    run(&folder, "kron:x").fails(2, &["kron:SCALE"]);
    run(&folder, "kron:8 --nearest-source").fails(2, &["gpubfs run"]);
    run(&folder, "kron:8 --avoid 1").fails(2, &["--avoid", "gpubfs run"]);
    run(&folder, "diamond.gbfs --columns 1,2").fails(2, &["--columns"]);
    let binary_rows = folder.run(4, "run kron:8 -o - --output-format parquet");
    binary_rows.fails(2, &["name a file"]);
}

#[test]
fn an_output_that_cannot_be_written() {
    let folder = Folder::new();
    folder
        .run(4, "run kron:8 -o absent/out.csv")
        .fails(1, &["cannot write absent/out.csv"]);
    folder
        .run(4, "run grid:200x20 -o /dev/full")
        .fails(1, &["cannot write /dev/full"]);
}

#[test]
fn other_formats_are_sent_to_convert() {
    let folder = Folder::new();
    run(&folder, "diamond.csv").fails(1, &["gpubfs convert diamond.csv graph.gbfs"]);
    run(&folder, "-").fails(1, &["gpubfs convert - graph.gbfs"]);
}

#[test]
fn a_missing_cut_or_damaged_file() {
    let folder = Folder::new();
    run(&folder, "absent.gbfs").fails(1, &["absent.gbfs", "No such file"]);
    folder.generate("graph.gbfs", "urand:13");
    let mut bytes = folder.read("graph.gbfs");
    folder.write("graph.gbfs", &bytes[..1000]);
    run(&folder, "graph.gbfs").fails(1, &["graph.gbfs", "truncated"]);

    // Only the third rank reads this part.
    let at = bytes.len() * 5 / 8;
    bytes[at] ^= 1;
    folder.write("graph.gbfs", bytes);
    run(&folder, "graph.gbfs").fails(1, &["rank 2", "graph.gbfs", "fails its checksum"]);
}

#[test]
fn a_file_that_is_undirected_only_in_name() {
    let folder = Folder::new();
    let mut bytes = folder.read("diamond.gbfs");
    let (kind, header_checksum) = (12, HEADER_BYTES - 4);
    bytes[kind] = 1;
    let checksum = crc32fast::hash(&bytes[..header_checksum]);
    bytes[header_checksum..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
    folder.write("diamond.gbfs", bytes);
    run(&folder, "diamond.gbfs").fails(1, &["only one end"]);
}

#[test]
fn a_file_that_one_rank_lacks_or_has_another_version_of() {
    let folder = Folder::new();
    fs::create_dir(folder.path("elsewhere")).unwrap();
    let run = || folder.with_odd_rank(&command(), 3, "cd elsewhere", "run arc.gbfs --backend cpu");
    folder.convert("arc.gbfs", "1 2\n");
    run().fails(1, &["rank 3", "No such file"]);
    folder.convert("elsewhere/arc.gbfs", "2 1\n");
    run().fails(1, &["not the same graph on every rank"]);
}

/// Each rank needs over 800 MB.
#[test]
fn too_little_host_memory_on_one_rank() {
    let folder = Folder::new();
    let line = "run kron:24 --backend cpu -o out.csv";
    let limit = "{ ulimit -v 700000; export RAYON_NUM_THREADS=1; }";
    leaving_no_output(&folder, || folder.with_odd_rank(&command(), 1, limit, line))
        .fails(1, &["rank 1", "out of host memory", "bytes are needed"]);
}

#[test]
fn too_little_device_memory_or_no_card_on_one_rank() {
    for (fault, cause) in [
        ("small-card", "out of device memory"),
        ("no-card", "no GPU is visible"),
    ] {
        with_fault(2, fault, "kron:8 --backend gpu").fails(1, &["rank 2", cause]);

        let line = "run kron:8 --source 1 --validate --json";
        let auto = Folder::new().with_odd_rank(RIG, 2, &format!("export FAULT={fault}"), line);
        assert_eq!(auto.json()["backend"], "cpu");
        let notes = auto.messages("note: using the CPU: rank 2");
        assert!(
            notes.len() == 1 && notes[0].contains(cause),
            "{}",
            auto.stderr
        );
    }
}

#[test]
fn a_rank_that_fails_or_panics_in_the_search() {
    let search = "grid:20x20 --backend cpu";
    with_fault(3, "fails", search).fails(1, &["rank 3", "cancelled"]);
    with_fault(1, "panics", search).fails(1, &["rank 1", "internal error"]);
}

#[test]
fn a_rank_that_dies() {
    const ABORTED: i32 = 128 + 6;
    for rank in [0, 2] {
        let outcome = with_fault(rank, "dies", "grid:20x20 --backend cpu");
        assert_eq!((outcome.status, &*outcome.stdout), (Some(ABORTED), ""));
        let blame = format!("process rank {rank} with PID");
        assert_eq!(
            outcome.stderr.matches(&blame).count(),
            1,
            "{}",
            outcome.stderr
        );
    }
}

#[test]
fn validation_rejects_each_wrong_result() {
    for (fault, arguments, cause) in [
        ("misses", "urand:10 --max-depth 2", "was not reached"),
        ("misses", "dkron:10", "and an arc to vertex"),
        (
            "invents",
            "chain:300 --source 0",
            "no in-neighbour one level up",
        ),
        (
            "misattributes",
            "dkron:8 --parents",
            "has a parent that is not an in-neighbour",
        ),
    ] {
        let arguments = format!("{arguments} --backend cpu --strategy top-down --validate");
        with_fault(1, fault, &arguments).fails(1, &["wrong result", cause]);
    }
    let line = "graph500 --scale 8 --backend cpu";
    let graph500 = Folder::new().with_odd_rank(RIG, 1, "export FAULT=misattributes", line);
    graph500.fails(1, &["from root", "wrong result"]);
}
