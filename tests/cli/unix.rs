//! Terminals, pipes, signals and links.

use crate::support::Shell;
use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};

/// An id that would set the window's title, ring the bell and start a control sequence.
const HOSTILE: &str = "\u{1b}]0;x\u{7}\u{9b}";

/// Starts `command` with its output on a new terminal, and returns the other end of that.
fn on_terminal(mut command: Command) -> (Child, File) {
    let screen = File::options()
        .read(true)
        .write(true)
        .custom_flags(libc::O_NOCTTY)
        .open("/dev/ptmx")
        .unwrap();
    let flags = libc::O_RDWR | libc::O_NOCTTY | libc::O_CLOEXEC;
    // SAFETY: `screen` is an open pseudo-terminal, and the new descriptor has no other owner.
    let terminal = unsafe {
        assert_eq!(libc::unlockpt(screen.as_raw_fd()), 0);
        let descriptor = libc::ioctl(screen.as_raw_fd(), libc::TIOCGPTPEER, flags);
        assert!(descriptor >= 0, "{}", io::Error::last_os_error());
        File::from_raw_fd(descriptor)
    };
    command.env("TERM", "xterm").stdin(Stdio::piped());
    command
        .stdout(terminal.try_clone().unwrap())
        .stderr(terminal);
    (command.spawn().unwrap(), screen)
}

fn shown_by(command: Command) -> String {
    let (mut child, mut screen) = on_terminal(command);
    let mut shown = Vec::new();
    // A terminal ends with an error, rather than with an end of file.
    let _ = screen.read_to_end(&mut shown);
    child.wait().unwrap();
    String::from_utf8(shown).unwrap()
}

#[test]
fn control_characters_never_reach_a_terminal() {
    let shell = Shell::new();
    shell.write("hostile.csv", format!("from,to\n{HOSTILE}id,b\n"));
    for line in [
        "run hostile.csv",
        "run hostile.csv --json",
        "run hostile.csv -o -",
        "run hostile.csv -o /dev/stdout",
        "run hostile.csv -o - --output-format jsonl",
        "path hostile.csv --target b",
        "path hostile.csv --target b --all",
        "batch hostile.csv --all",
        "pairs hostile.csv --pairs-file hostile.csv --paths",
        "pairs hostile.csv --pairs-file hostile.csv --paths -o -",
        "components hostile.csv -o -",
        "diameter hostile.csv --undirected",
        "info hostile.csv --backend cpu",
        &format!("run hostile.csv --source {HOSTILE}idle"),
        &format!("run {HOSTILE}id.csv"),
        &format!("run hostile.csv --strategy id{HOSTILE}"),
    ] {
        let shown = shown_by(shell.command(&format!("{line} --format csv")));
        assert!(shown.contains("id"), "{line}: {shown:?}");
        assert!(
            !shown.contains("\u{1b}]") && !shown.contains(['\u{7}', '\u{9b}']),
            "{line}: {shown:?}"
        );
    }
    let piped = shell.run("run hostile.csv --format csv -o -");
    assert_eq!(piped.text(), format!("vertex,depth\n{HOSTILE}id,0\nb,1\n"));
}

#[test]
fn parquet_is_kept_off_a_terminal() {
    let shown = shown_by(Shell::new().command("run chain:3 -o - --output-format parquet"));
    assert!(shown.starts_with("error: Parquet is binary"), "{shown:?}");
}

#[test]
fn a_slow_load_shows_progress_on_a_terminal() {
    let shell = Shell::new();
    let (mut child, mut screen) = on_terminal(shell.command("run -"));
    // The input stays open, so the load lasts until something has been drawn.
    let mut shown = [0; 256];
    let length = screen.read(&mut shown).unwrap();
    assert!(String::from_utf8_lossy(&shown[..length]).contains("reading standard input"));
    child.stdin.take().unwrap().write_all(b"0 1\n").unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let shell = Shell::new();
    for line in [
        "run grid:99x99 --source 0",
        "run grid:99x99 --source 0 --json",
        "run grid:99x99 --source 0 -o -",
        "run grid:99x99 --source 0 -o - --output-format jsonl",
        "run grid:99x99 --source 0 -o - --output-format parquet",
        "batch grid:20x20 --all --json",
        "batch grid:20x20 --all --depths -o -",
        "pairs grid:9x9 --source 0 --target 80 --paths",
        "components grid:99x99 -o -",
        // These would never end.
        "path grid:50x50 --source 0 --target 2499 --all",
        "path grid:50x50 --source 0 --target 2499 --all --json",
        "path grid:50x50 --source 0 --target 2499 --all -o -",
        "bench grid:9x9",
        "completions bash",
        "--help",
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let output = shell.command(line).stdout(writer).output().unwrap();
        assert_eq!(
            (
                output.status.code(),
                &*String::from_utf8_lossy(&output.stderr)
            ),
            (Some(0), ""),
            "{line}"
        );
    }
}

#[test]
fn a_closed_pipe_does_not_cost_the_output_file() {
    let shell = Shell::new();
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let status = shell
        .command("batch grid:40x40 --all --json -o out.csv")
        .stdout(writer)
        .status();
    assert!(status.unwrap().success());
    assert_eq!(shell.read("out.csv").lines().count(), 1601);
}

#[test]
fn a_full_disk_is_a_failure() {
    let shell = Shell::new();
    for format in ["csv", "jsonl", "parquet"] {
        shell
            .run(&format!(
                "run chain:3 -o /dev/full --output-format {format}"
            ))
            .fails(1, "No space left");
    }
}

#[test]
fn a_killed_command_leaves_no_partial_file() {
    for (signal, line) in [
        (libc::SIGINT, "run - -o old.csv --image new.png"),
        (libc::SIGTERM, "convert - new.gbfs"),
        (libc::SIGKILL, "batch - --all -o new.parquet"),
    ] {
        let shell = Shell::new();
        shell.write("old.csv", "old");
        let mut command = shell.command(line);
        // SAFETY: `signal` may be called between fork and exec.
        unsafe {
            command.stdin(Stdio::piped()).pre_exec(move || {
                libc::signal(signal, libc::SIG_DFL);
                Ok(())
            })
        };
        let mut child = command.spawn().unwrap();
        // This overfills the pipe, so the command has opened its outputs, and waits for the rest.
        let mut input = child.stdin.take().unwrap();
        input.write_all(&b"0 1\n".repeat(1 << 16)).unwrap();
        // SAFETY: the child has not been waited for, so the id is still its own.
        unsafe { libc::kill(child.id() as i32, signal) };
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(shell.files(), ["diamond.csv", "old.csv"]);
        assert_eq!(shell.read("old.csv"), "old");
    }
}

#[test]
fn replacing_a_file_keeps_its_permissions_and_links_to_it() {
    let shell = Shell::new();
    shell.write("private.csv", "old");
    fs::set_permissions(shell.path("private.csv"), Permissions::from_mode(0o600)).unwrap();
    symlink("private.csv", shell.path("link.csv")).unwrap();
    shell.run("run chain:1 -o link.csv").text();
    shell.run("run chain:1 -o new.csv").text();

    assert_eq!(shell.read("private.csv"), "vertex,depth\n0,0\n");
    assert!(shell.path("link.csv").is_symlink());
    let mode = |name| fs::metadata(shell.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!(
        [mode("private.csv"), mode("new.csv")],
        [0o600, mode("diamond.csv")]
    );
}

#[test]
fn a_redirected_standard_output_is_written_and_not_replaced() {
    let shell = Shell::new();
    shell.write("log", "before\n");
    let log = File::options()
        .append(true)
        .open(shell.path("log"))
        .unwrap();
    let status = shell
        .command("run chain:1 --source 0 -o /dev/stdout")
        .stdout(log)
        .status();
    assert!(status.unwrap().success());
    assert_eq!(shell.read("log"), "before\nvertex,depth\n0,0\n");
}
