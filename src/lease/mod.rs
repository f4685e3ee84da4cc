//! Maps a large `.gbfs` file under a read lease, and lets no result out once the file can change.
//!
//! Linux holds up a program that opens a leased file for writing or truncates it, and sends the
//! lease's holder SIGIO. Where there is no lease to be had, the file is copied.

#[cfg(target_os = "linux")]
mod linux;

use bfs_host::io::{Dataset, Reader};
use std::io::{self, Write};
use std::path::Path;

/// Reads the graph at `path`.
pub fn open(reader: &Reader, path: &Path) -> bfs_host::Result<Dataset> {
    #[cfg(target_os = "linux")]
    // SAFETY: a leased file does not change until the process has ended.
    return unsafe { reader.open_mapped_if(path, linux::lease) };
    #[cfg(not(target_os = "linux"))]
    reader.open(path)
}

/// Ends the command if a lease is lost. The signal may come late, as to a process that was stopped,
/// so this comes between computing a result and letting it out.
pub fn end_if_broken() {
    #[cfg(target_os = "linux")]
    linux::end_if_broken();
}

/// A writer that checks the lease before it passes anything on.
pub struct Checked<W>(pub W);

impl<W: Write> Write for Checked<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        end_if_broken();
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
