//! A `.gbfs` file that is large enough to be mapped, and that changes during a batch.

use crate::support::Shell;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::Path;
use std::process::{Output, Stdio};

const VERTICES: u32 = 1_500_000;
const SOURCES: u32 = 3000;

fn shell_with_graph() -> Shell {
    let shell = Shell::new();
    let line = format!("convert chain:{VERTICES} whole.gbfs");
    shell.run(&line).text();
    let sources = (1..=SOURCES).map(|index| format!("{}\n", index * 400));
    shell.write("sources", sources.collect::<String>());
    fs::copy(shell.path("whole.gbfs"), shell.path("g.gbfs")).unwrap();
    shell
}

/// Calls `change` in the middle of a batch. Says too whether the file was mapped.
fn batch_during(shell: &Shell, change: impl FnOnce(&Path)) -> (Output, bool) {
    let line = "batch g.gbfs --sources-file sources --max-depth 1 --json -o out.csv";
    let mut command = shell.command(line);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // The JSON overfills the pipe, so searches are left to do.
    let stdout = child.stdout.as_mut().unwrap();
    stdout.read_exact(&mut [0]).unwrap();
    let maps = fs::read_to_string(format!("/proc/{}/maps", child.id())).unwrap();
    change(&shell.path("g.gbfs"));
    (child.wait_with_output().unwrap(), maps.contains("g.gbfs"))
}

#[track_caller]
fn assert_unharmed(shell: &Shell, output: &Output) {
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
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
            let stderr = String::from_utf8_lossy(&output.stderr);
            assert_eq!(output.status.code(), Some(1), "{stderr}");
            assert_eq!(stderr.lines().count(), 1, "{stderr}");
            assert!(stderr.contains("while it was in use"), "{stderr}");
        } else {
            assert_unharmed(&shell, &output);
        }
        assert_eq!(shell.files(), before);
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
