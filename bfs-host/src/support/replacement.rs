//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

/// A new file, which takes the place of a path only when it is committed.
///
/// Until then it has no name, so nothing is left of it even if the process is killed. Where the file
/// system has no such files, it is a hidden one, which is removed when this is dropped.
#[derive(Debug)]
pub struct Replacement(AtomicWriteFile);

impl Replacement {
    /// A link is followed, and a file that is replaced passes on its permissions.
    ///
    /// # Errors
    ///
    /// If `path` is something other than a regular file, or its folder cannot be written.
    pub fn of(path: &Path) -> io::Result<Self> {
        /// The usual limit of a name, less what the hidden name adds to it during the commit.
        const MAX_NAME_BYTES: usize = 255 - 8;
        let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        if fs::metadata(&destination).is_ok_and(|existing| !existing.is_file()) {
            return Err(io::Error::other("it exists, and is not a regular file"));
        }
        if destination.file_name().unwrap_or_default().len() > MAX_NAME_BYTES {
            return Err(io::ErrorKind::InvalidFilename.into());
        }
        let mut options = AtomicWriteFile::options();
        // Even root may not give a file away in a container or on NFS.
        #[cfg(unix)]
        atomic_write_file::unix::OpenOptionsExt::preserve_owner(&mut options, false);
        match options.open(destination) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(io::Error::new(error.kind(), "there is no such folder"))
            }
            opened => opened.map(Self),
        }
    }

    /// The new file, to write to.
    pub fn file(&self) -> &File {
        self.0.as_file()
    }

    /// Syncs the new file, and puts it in its place.
    ///
    /// # Errors
    ///
    /// If the system fails to do either.
    pub fn commit(self) -> io::Result<()> {
        self.0.commit()
    }
}
