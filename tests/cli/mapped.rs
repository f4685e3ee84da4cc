//! A `.gbfs` file that is large enough to be mapped, and that changes during a batch.
//!
//! The backend is `auto`. With `--device` it starts the driver, while a thread that soon ends loads
//! the graph.

use crate::support::Shell;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};

const VERTICES: u32 = 1_500_000;
const SOURCES: u32 = 3000;

fn shell_with_graph() -> Shell {
    let shell = Shell::on("auto");
    let line = format!("convert chain:{VERTICES} whole.gbfs");
    shell.run(&line).text();
    let sources = (1..=SOURCES).map(|index| format!("{}\n", index * 400));
    shell.write("sources", sources.collect::<String>());
    fs::copy(shell.path("whole.gbfs"), shell.path("g.gbfs")).unwrap();
    shell
}

/// Calls `change` in the middle of a batch. Says too whether the file was mapped.
fn batch_during(shell: &Shell, change: impl FnOnce(&Path)) -> (Output, bool) {
    let line = "batch g.gbfs --device 0 --sources-file sources --max-depth 1 --json -o out.csv";
    let mut child = spawn(&mut shell.command(line));
    // The JSON overfills the pipe, so searches are left to do.
    let stdout = child.stdout.as_mut().unwrap();
    stdout.read_exact(&mut [0]).unwrap();
    let was_mapped = has_mapped(&child);
    change(&shell.path("g.gbfs"));
    (child.wait_with_output().unwrap(), was_mapped)
}

fn spawn(command: &mut Command) -> Child {
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn has_mapped(child: &Child) -> bool {
    let maps = fs::read_to_string(format!("/proc/{}/maps", child.id()));
    maps.unwrap().contains("g.gbfs")
}

/// Standard error, but for its notes.
fn complaints(output: &Output) -> Vec<&str> {
    let lines = str::from_utf8(&output.stderr).unwrap().lines();
    lines.filter(|line| !line.starts_with("note: ")).collect()
}

#[track_caller]
fn assert_ended(output: &Output) {
    let complaints = complaints(output);
    assert_eq!(output.status.code(), Some(1), "{complaints:?}");
    assert_eq!(complaints.len(), 1, "{complaints:?}");
    assert!(
        complaints[0].contains("while it was in use"),
        "{complaints:?}"
    );
}

#[track_caller]
fn assert_unharmed(shell: &Shell, output: &Output) {
    assert_eq!(complaints(output), [""; 0]);
    assert!(output.status.success());
    let rows = shell.read("out.csv");
    let right = rows.lines().filter(|row| row.contains("00,3,1,2,"));
    assert_eq!(right.count(), SOURCES as usize);
    fs::remove_file(shell.path("out.csv")).unwrap();
}

fn for_writing(path: &Path) -> File {
    File::options().write(true).open(path).unwrap()
}

#[test]
fn a_change_gives_an_error_and_no_file_or_else_the_old_answer() {
    let shell = shell_with_graph();
    let before = shell.files();
    let changes: [fn(&Path); 4] = [
        |path| drop(File::create(path).unwrap()),
        |path| {
            let (file, zeros) = (for_writing(path), vec![0; 16 << 20]);
            let modified = file.metadata().unwrap().modified().unwrap();
            file.write_all_at(&zeros, 4096).unwrap();
            file.set_modified(modified).unwrap();
        },
        |path| {
            let mut file = File::options().append(true).open(path).unwrap();
            file.write_all(b"more").unwrap();
        },
        // This truncates the file without breaking the lease.
        |path| {
            let mut options = File::options();
            let options = options.read(true).custom_flags(libc::O_TRUNC);
            options.open(path).unwrap();
        },
    ];
    for change in changes {
        fs::copy(shell.path("whole.gbfs"), shell.path("g.gbfs")).unwrap();
        let (output, was_mapped) = batch_during(&shell, change);
        if was_mapped {
            assert_ended(&output);
        } else {
            assert_unharmed(&shell, &output);
        }
        assert_eq!(shell.files(), before);
    }
}

#[test]
fn the_signal_alone_ends_a_command_whose_loading_thread_is_gone() {
    let shell = shell_with_graph();
    let line = "batch g.gbfs --device 0 --all --max-depth 1 --json";
    let mut child = spawn(&mut shell.command(line));
    (child.stdout.as_mut().unwrap().read_exact(&mut [0])).unwrap();
    if !has_mapped(&child) {
        child.kill().unwrap();
        return assert!(!child.wait().unwrap().success());
    }
    begin_change(&shell).unwrap_err();
    // Its output is not read, so it comes to no check of its own.
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

/// Asks to write the graph, which breaks a lease and then fails rather than wait.
fn begin_change(shell: &Shell) -> std::io::Result<File> {
    let mut options = File::options();
    (options.write(true).custom_flags(libc::O_NONBLOCK)).open(shell.path("g.gbfs"))
}

#[test]
fn no_result_gets_out_ahead_of_a_late_signal() {
    let shell = shell_with_graph();
    let before = shell.files();
    for output in ["", "--json", "-o -", "-o out.csv", "-o out.parquet"] {
        let mut command = shell.command(&format!("pairs g.gbfs --pairs-file - {output}"));
        // SAFETY: these calls may be made between fork and exec, and zero is a valid set.
        unsafe {
            command.stdin(Stdio::piped()).pre_exec(|| {
                let mut blocked = std::mem::zeroed();
                libc::sigaddset(&mut blocked, libc::SIGIO);
                libc::sigprocmask(libc::SIG_BLOCK, &blocked, std::ptr::null_mut());
                Ok(())
            })
        };
        let mut child = spawn(&mut command);
        // The pairs are read after the graph, and these overfill the pipe.
        let pairs = "1000 1001\n".repeat(10_000);
        (child.stdin.as_mut().unwrap().write_all(pairs.as_bytes())).unwrap();
        let was_leased = begin_change(&shell).is_err();
        let output = child.wait_with_output().unwrap();
        if was_leased {
            assert_ended(&output);
            assert_eq!((output.stdout.len(), shell.files()), (0, before.clone()));
        } else {
            assert!(output.status.success());
        }
    }
}

#[test]
fn a_file_that_is_already_open_for_writing_is_copied() {
    let shell = shell_with_graph();
    let writer = for_writing(&shell.path("g.gbfs"));
    let (output, was_mapped) = batch_during(&shell, |_| writer.set_len(0).unwrap());
    assert!(!was_mapped);
    assert_unharmed(&shell, &output);
}

#[test]
fn reading_the_file_or_putting_another_in_its_place_does_no_harm() {
    let shell = shell_with_graph();
    let (output, _) = batch_during(&shell, |_| {
        assert_eq!(shell.json("info g.gbfs")["vertices"], VERTICES);
        shell.run("convert chain:3 g.gbfs").text();
    });
    assert_unharmed(&shell, &output);
}
