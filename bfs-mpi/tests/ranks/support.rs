//! Runs ranks in a folder of their own.

use crate::mpirun::mpirun;
use bfs_host::io::{self, Reader};
use serde_json::Value;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

/// The command on emulated GPUs, with every message split.
pub const RIG: &str = env!("CARGO_BIN_EXE_gpubfs-mpi-rig");

/// Directed: a diamond a-b-d-c with a tail to e, and x pointing at a. `y` has only a self-loop.
const DIAMOND: &str = "from,to\na,b\na,c\nb,d\nc,d\nd,e\nx,a\ny,y\n";

pub fn command() -> String {
    env::var("GPUBFS_MPI_BIN").unwrap_or(env!("CARGO_BIN_EXE_gpubfs-mpi").into())
}

/// A temporary folder that holds `diamond.csv` and `diamond.gbfs`.
pub struct Folder {
    files: TempDir,
    scratch: TempDir,
}

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        let [files, scratch] = [(); 2].map(|()| TempDir::new().unwrap());
        let folder = Self { files, scratch };
        folder.write("diamond.csv", DIAMOND);
        folder.convert("diamond.gbfs", DIAMOND);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.files.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Saves the graph in `text` as a `.gbfs` file.
    pub fn convert(&self, name: &str, text: &'static str) {
        io::write(
            &Reader::new().read(text.as_bytes()).unwrap(),
            self.path(name),
        )
        .unwrap();
    }

    pub fn generate(&self, name: &str, generator: &str) {
        let graph = bfs_host::Graph::generate(generator.parse().unwrap(), 1).unwrap();
        io::write(&graph.into(), self.path(name)).unwrap();
    }

    /// Hidden files count too.
    pub fn file_count(&self) -> usize {
        fs::read_dir(self.files.path()).unwrap().count()
    }

    pub fn mpirun(&self) -> Command {
        let mut command = mpirun(self.scratch.path());
        command.current_dir(self.files.path());
        command
    }

    pub fn launch(&self, program: &str, ranks: u32, line: &str) -> Outcome {
        self.mpirun()
            .args(["-n", &ranks.to_string(), program])
            .args(line.split_whitespace())
            .into()
    }

    /// The real command, on the CPU.
    pub fn run(&self, ranks: u32, line: &str) -> Outcome {
        self.launch(&command(), ranks, &format!("{line} --backend cpu"))
    }

    /// Four ranks of `program`, of which the `odd` one starts after a shell command.
    pub fn with_odd_rank(&self, program: &str, odd: u32, preparation: &str, line: &str) -> Outcome {
        let script =
            format!("[ $OMPI_COMM_WORLD_RANK != {odd} ] || {preparation}; exec \"$0\" {line}");
        self.mpirun()
            .args(["-n", "4", "sh", "-c", &script, program])
            .into()
    }

    /// Plain `gpubfs`, on the CPU.
    pub fn alone(&self, line: &str) -> Outcome {
        let mut command = Command::new(RIG);
        command.env("ALONE", "1").current_dir(self.files.path());
        command
            .args(line.split_whitespace())
            .args(["--backend", "cpu"])
            .into()
    }
}

impl From<&mut Command> for Outcome {
    fn from(command: &mut Command) -> Self {
        let output = command.output().expect("MPI is installed");
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        Self {
            status: output.status.code(),
            stdout,
            stderr,
        }
    }
}

impl Outcome {
    /// Standard output, after success.
    #[track_caller]
    pub fn text(&self) -> &str {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        &self.stdout
    }

    /// The one object that was printed.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.text()).unwrap()
    }

    /// The lines of standard error that start with `kind`, which leaves out those of `mpirun`.
    pub fn messages(&self, kind: &str) -> Vec<&str> {
        self.stderr
            .lines()
            .filter(|line| line.starts_with(kind))
            .collect()
    }

    /// Checks for `status`, no result, and a single error that holds all `causes`.
    #[track_caller]
    pub fn fails(&self, status: i32, causes: &[&str]) {
        let errors = self.messages("error:");
        assert_eq!(
            (self.status, &*self.stdout, errors.len()),
            (Some(status), "", 1),
            "{}",
            self.stderr
        );
        for cause in causes {
            assert!(errors[0].contains(cause), "no {cause:?} in {}", errors[0]);
        }
    }
}
