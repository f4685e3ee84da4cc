//! Where a result goes: a file that is replaced in one step, or a stream.

use crate::lease::{self, Checked};
use crate::terminal;
use anyhow::{Context, Result};
use bfs_host::io::Replacement;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

/// Whether `path` is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether the output `path` is standard output, under either of its names.
pub fn is_stdout(path: &Path) -> bool {
    is_standard_stream(path) || path == Path::new("/dev/stdout")
}

/// An output that is open. A file changes only on [`Destination::commit`].
pub struct Destination {
    name: String,
    sink: Sink,
}

enum Sink {
    Stdout,
    /// A pipe, a device or an inherited descriptor, which cannot be replaced.
    Stream(File),
    File(Replacement),
}

impl Destination {
    /// Opens `path`, or standard output for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        let name = match is_stdout(path) {
            true => "to standard output".into(),
            false => path.display().to_string(),
        };
        let sink = Sink::open(path).with_context(|| format!("cannot write {name}"))?;
        Ok(Self { name, sink })
    }

    pub fn is_terminal(&self) -> bool {
        match &self.sink {
            Sink::Stdout => io::stdout().is_terminal(),
            Sink::Stream(file) => file.is_terminal(),
            Sink::File(_) => false,
        }
    }

    /// Whether this is an ordinary file, which dropping leaves as it was.
    pub fn is_file(&self) -> bool {
        matches!(self.sink, Sink::File(_))
    }

    /// The start of a message about a failure to write here.
    pub fn failure(&self) -> String {
        format!("cannot write {}", self.name)
    }

    /// A handle to write through. It must be flushed before the commit.
    pub fn writer(&self) -> Result<Box<dyn Write + Send>> {
        let file = match &self.sink {
            Sink::Stdout => return Ok(Box::new(terminal::stdout())),
            Sink::Stream(file) => file,
            Sink::File(replacement) => replacement.file(),
        };
        let file = file.try_clone().with_context(|| self.failure())?;
        Ok(Box::new(Checked(file)))
    }

    /// Puts what was written in its place.
    pub fn commit(self) -> Result<()> {
        lease::end_if_broken();
        let failure = self.failure();
        match self.sink {
            Sink::Stdout => io::stdout().flush(),
            Sink::Stream(_) => Ok(()),
            Sink::File(replacement) => replacement.commit(),
        }
        .context(failure)
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        if is_stdout(path) {
            return Ok(Self::Stdout);
        }
        if path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        if path.exists() {
            // This refuses folders and read-only files, which a rename would not always do.
            let existing = File::options().append(true).open(path)?;
            let descriptors = ["/dev/fd", "/dev/stderr", "/proc"];
            let is_descriptor = descriptors.iter().any(|start| path.starts_with(start));
            if is_descriptor || !path.is_file() {
                return Ok(Self::Stream(existing));
            }
        }
        Replacement::of(path).map(Self::File)
    }
}
