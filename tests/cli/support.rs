//! Runs the command in a folder of its own.

use serde_json::Value;
use std::ffi::OsStr;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};
use tempfile::TempDir;

/// Directed: a diamond a-b-d-c with a tail to e, and x pointing at a. `y` has only a self-loop.
pub const DIAMOND: &str = "from,to\na,b\na,c\nb,d\nc,d\nd,e\nx,a\ny,y\n";

/// Makes a test of each function on the CPU, and an ignored one on the GPU.
macro_rules! on_both_backends {
    ($($test:ident),+ $(,)?) => {
        mod on_cpu {
            $(#[test]
            fn $test() {
                super::$test(&crate::support::Shell::on("cpu"));
            })+
        }
        mod on_gpu {
            $(#[test]
            #[ignore = "needs an NVIDIA GPU"]
            fn $test() {
                super::$test(&crate::support::Shell::on("gpu"));
            })+
        }
    };
}

/// A temporary folder that holds `diamond.csv`, and the backend that commands in it are given.
pub struct Shell {
    folder: TempDir,
    pub backend: &'static str,
}

pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Shell {
    pub fn new() -> Self {
        Self::on("cpu")
    }

    pub fn on(backend: &'static str) -> Self {
        let folder = TempDir::new().unwrap();
        let shell = Self { folder, backend };
        shell.write("diamond.csv", DIAMOND);
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in the folder, hidden ones too, in order.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path()).unwrap();
        let mut names: Vec<String> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// `gpubfs` with the words of `line`, and this shell's backend unless the line has its own.
    pub fn command(&self, line: &str) -> Command {
        let program = env::var_os("GPUBFS_BIN").unwrap_or(env!("CARGO_BIN_EXE_gpubfs").into());
        let mut command = Command::new(std::path::absolute(program).unwrap());
        let mut words: Vec<&str> = line.split_whitespace().collect();
        let searches = matches!(
            words.first(),
            Some(
                &("run"
                    | "path"
                    | "pairs"
                    | "batch"
                    | "components"
                    | "diameter"
                    | "bench"
                    | "graph500")
            )
        );
        if searches && !line.contains("--backend") {
            words.splice(1..1, ["--backend", self.backend]);
        }
        command.current_dir(self.folder.path()).args(words);
        command
    }

    pub fn run(&self, line: &str) -> Finished {
        finish(&mut self.command(line), b"")
    }

    /// As [`Self::run`], with more arguments that are not split into words.
    pub fn run_with(&self, line: &str, more: &[impl AsRef<OsStr>]) -> Finished {
        finish(self.command(line).args(more), b"")
    }

    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).json()
    }
}

pub fn finish(command: &mut Command, stdin: &[u8]) -> Finished {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // A command that fails early does not read its input.
    let _ = child.stdin.take().unwrap().write_all(stdin);
    let output = child.wait_with_output().unwrap();
    Finished {
        status: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

impl Finished {
    /// Standard output, after success.
    #[track_caller]
    pub fn text(&self) -> &str {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        &self.stdout
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.text()).unwrap()
    }

    /// Checks for a failure with `status`, a message that holds `cause`, and no result.
    #[track_caller]
    pub fn fails(&self, status: i32, cause: &str) {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        assert!(
            self.stderr.contains(cause),
            "no {cause:?} in {}",
            self.stderr
        );
        assert_eq!(self.stdout, "");
    }
}

/// The values of `keys` in `object`, as an array.
pub fn pick(object: &Value, keys: &str) -> Value {
    let value = |key| {
        object
            .get(key)
            .unwrap_or_else(|| panic!("no {key} in {object}"))
            .clone()
    };
    keys.split_whitespace().map(value).collect()
}
