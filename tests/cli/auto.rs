//! Which jobs `--backend auto` keeps from the GPU.

use crate::support::{DIAMOND, Finished, Shell, finish};

const SMALL: [&str; 7] = [
    "components diamond.csv",
    "path diamond.csv --source a --target e --avoid b --count",
    "run diamond.csv",
    "run -",
    "path diamond.csv --source a --target e",
    "run kron:10",
    "run most.mtx",
];
const NOT_SMALL: [&str; 10] = [
    "diameter chain:3",
    "pairs diamond.csv --pairs-file diamond.csv",
    "run diamond.csv --device 0",
    "run more.mtx",
    "run long.csv",
    "run open:1000x1000 --max-depth 1",
    "run open:700x700 --diagonal --max-depth 1",
    "batch diamond.csv --source a",
    "bench diamond.csv --searches 1",
    "graph500 --scale 6",
];

/// Runs each line with `auto`, and with any GPU hidden unless `sees_gpu`.
fn run_each(lines: &[&str], sees_gpu: bool, check: impl Fn(&str, Finished)) {
    let shell = Shell::on("auto");
    for (name, vertices) in [("most.mtx", 3_999_998), ("more.mtx", 3_999_999)] {
        let banner = "%%MatrixMarket matrix coordinate pattern general";
        shell.write(name, format!("{banner}\n{vertices} {vertices} 1\n1 2\n"));
    }
    let row = format!("a,b,{}\n", "x".repeat(1 << 10));
    shell.write("long.csv", format!("from,to,note\n{}", row.repeat(1 << 14)));
    for line in lines {
        let mut command = shell.command(&format!("{line} --json"));
        if !sees_gpu {
            command.env("CUDA_VISIBLE_DEVICES", "");
        }
        check(line, finish(&mut command, DIAMOND.as_bytes()));
    }
}

fn assert_small(line: &str, finished: Finished) {
    assert_eq!(finished.json()["backend"], "cpu", "{line}");
    let reason = "note: using the CPU: it searches so small a graph";
    assert!(finished.stderr.contains(reason), "{line}");
}

#[test]
fn a_small_search_takes_the_cpu_and_says_why() {
    run_each(&SMALL, false, assert_small);
}

#[test]
fn other_jobs_look_for_a_gpu() {
    run_each(&NOT_SMALL, false, |line, finished| {
        finished.text();
        let notes = finished.stderr;
        let found_none = notes.contains("no NVIDIA driver") || notes.contains("no GPU is visible");
        assert!(found_none, "{line}: {notes}");
    });
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn only_other_jobs_run_on_gpu() {
    run_each(&SMALL, true, assert_small);
    let readme = ["run kron:20 --validate"];
    run_each(
        &[&NOT_SMALL[..], &readme].concat(),
        true,
        |line, finished| {
            assert!(finished.text().contains(r#""backend":"gpu""#), "{line}");
        },
    );
}
