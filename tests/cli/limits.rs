//! Little memory, and files that lie about their size or change under the command.

use crate::exports::export;
use crate::support::{Finished, Shell, finish};
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

fn within(megabytes: u64, command: &mut Command) -> Finished {
    let limit = libc::rlimit {
        rlim_cur: megabytes << 20,
        rlim_max: megabytes << 20,
    };
    // Each thread and each arena takes address space of its own.
    command
        .env("RAYON_NUM_THREADS", "2")
        .env("MALLOC_ARENA_MAX", "1");
    // SAFETY: `setrlimit` may be called between fork and exec.
    unsafe {
        command.pre_exec(move || match libc::setrlimit(libc::RLIMIT_AS, &limit) {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        })
    };
    finish(command, b"")
}

#[test]
fn parquet_takes_memory_for_what_it_holds_and_not_for_what_it_claims() {
    let shell = Shell::new();
    let run = |name| {
        let file = export(&format!("damaged/{name}.parquet"));
        within(150, shell.command("run --json").arg(file))
    };
    for name in [
        "dictionary-claims-2G-ints",
        "dictionary-claims-2G-strings",
        "page-claims-2GB",
    ] {
        run(name).fails(1, "a page claims more");
    }
    assert_eq!(run("long-ids-dictionary").json()["vertices"], 2);
}

#[test]
fn a_page_that_trips_the_decoder_is_only_an_error() {
    let file = export("damaged/value-past-its-page.parquet");
    let finished = Shell::new().run_with("run", &[file]);
    finished.fails(1, "cannot be decoded");
    assert_eq!(finished.stderr.lines().count(), 1, "{}", finished.stderr);
}

#[test]
fn a_long_list_of_ids_is_written_in_little_memory() {
    let shell = Shell::new();
    let count = 2_000_000;
    shell.write(
        "all",
        (0..count).map(|id| format!("{id}\n")).collect::<String>(),
    );
    let path = format!("path chain:{count} --source 0 --target {}", count - 1);
    for (line, part) in [
        (format!("{path} --json"), "\"1999998\",\"1999999\"]"),
        (path, "1999998 -> 1999999\n"),
        (
            format!("run chain:{count} --sources-file all --json"),
            "\"1999999\"]",
        ),
    ] {
        assert!(
            within(170, &mut shell.command(&line)).text().contains(part),
            "{line}"
        );
    }
}

#[test]
fn what_cannot_fit_is_refused() {
    let shell = Shell::new();
    for line in [
        "bench chain:100 --batch 4000000000",
        "bench chain:100 --pairs 4000000000",
        "run open:40000x40000",
        "run open:1000x1000x1000 --diagonal",
    ] {
        within(1000, &mut shell.command(line)).fails(1, "out of host memory");
    }
}

#[test]
fn a_batch_survives_the_truncation_of_its_graph() {
    let shell = Shell::new();
    shell.run("convert grid:50x50 g.gbfs").text();
    let expected = shell.run("batch g.gbfs --all -o -");
    let mut command = shell.command("batch g.gbfs --all -o -");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    // The rows overfill the pipe, so searches are left to do.
    let (mut stdout, mut rows) = (child.stdout.take().unwrap(), vec![0]);
    stdout.read_exact(&mut rows).unwrap();
    File::create(shell.path("g.gbfs")).unwrap();
    stdout.read_to_end(&mut rows).unwrap();
    assert!(child.wait().unwrap().success());
    assert!(rows == expected.text().as_bytes());
}
