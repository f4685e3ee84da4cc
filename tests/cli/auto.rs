//! Which jobs `--backend auto` keeps from the GPU.

use crate::support::{DIAMOND, Finished, Shell, finish};

const SMALL: [&str; 14] = [
    "components diamond.csv",
    "path diamond.csv --source a --target e --avoid b --count",
    "run diamond.csv",
    "run -",
    "run kron:10",
    "run diamond.csv --memory-limit 1GiB",
    "diameter chain:3",
    "pairs diamond.csv --pairs-file diamond.csv",
    "batch diamond.csv --source a",
    "batch diamond.csv --all",
    "run large.gbfs",
    "batch large.gbfs --source 1 --source 2",
    "batch large.gbfs --sources-file near --max-depth 1",
    "pairs large.gbfs --sources-file near --target 5",
];
const DRIVER_LOADED: &str = "file=libcuda";
const NOT_SMALL: [&str; 4] = [
    "run diamond.csv --device 0",
    "batch many.mtx --all -o out.csv",
    "bench diamond.csv --searches 1",
    "graph500 --scale 6",
];

/// Runs each line with `auto` on two threads, and with any GPU hidden unless `sees_gpu`.
fn run_each(lines: &[&str], sees_gpu: bool, check: impl Fn(&str, Finished)) {
    let shell = Shell::on("auto");
    let banner = "%%MatrixMarket matrix coordinate pattern general";
    shell.write("many.mtx", format!("{banner}\n40000 40000 1\n1 2\n"));
    if lines.iter().any(|line| line.contains("large.gbfs")) {
        shell.run("convert star:2100000 large.gbfs").text();
        // Its length suggests many more ids.
        shell.write("near", "7\n8\n".to_owned() + &"\n".repeat(9000));
    }
    for line in lines {
        let mut command = shell.command(&format!("{line} --json"));
        if !sees_gpu {
            command.env("CUDA_VISIBLE_DEVICES", "");
        }
        // Makes glibc name each library that is loaded.
        command.env("LD_DEBUG", "files");
        check(
            line,
            finish(command.env("RAYON_NUM_THREADS", "2"), DIAMOND.as_bytes()),
        );
    }
}

fn assert_small(line: &str, finished: Finished) {
    assert_eq!(finished.json()["backend"], "cpu", "{line}");
    let reason = "note: using the CPU: it finishes this job sooner";
    assert!(finished.stderr.contains(reason), "{line}");
    assert!(!finished.stderr.contains(DRIVER_LOADED), "{line}");
}

#[test]
fn a_small_job_leaves_the_driver_alone_and_says_why() {
    run_each(&SMALL, false, assert_small);
}

#[test]
fn other_jobs_look_for_a_gpu() {
    run_each(&NOT_SMALL, false, |line, finished| {
        finished.text();
        let notes = finished.stderr;
        let found_none = notes.contains("no NVIDIA driver") || notes.contains("no GPU is visible");
        assert!(found_none, "{line}: {notes}");
        let is_traced = cfg!(all(target_os = "linux", target_env = "gnu"));
        assert_eq!(notes.contains(DRIVER_LOADED), is_traced, "{line}");
    });
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn only_other_jobs_run_on_gpu() {
    run_each(&SMALL, true, assert_small);
    run_each(&NOT_SMALL, true, |line, finished| {
        assert!(finished.text().contains(r#""backend":"gpu""#), "{line}");
    });
}
