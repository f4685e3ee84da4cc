//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The hidden files that exist. Each is made, renamed and removed under this lock.
fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A hidden file that takes another's place when it is committed, and is removed if it is dropped.
pub struct Replacement {
    file: File,
    hidden: PathBuf,
    destination: PathBuf,
}

impl Replacement {
    /// A link is followed, and a file that is replaced passes on its permissions.
    pub fn of(path: &Path) -> io::Result<Self> {
        let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let existing = fs::metadata(&destination).ok();
        if existing
            .as_ref()
            .is_some_and(|existing| !existing.is_file())
        {
            return Err(io::Error::other("it exists, and is not a regular file"));
        }
        let (file, hidden) = create_hidden(destination.parent().unwrap_or(&destination))?;
        let replacement = Self {
            file,
            hidden,
            destination,
        };
        if let Some(existing) = existing {
            replacement.file.set_permissions(existing.permissions())?;
        }
        Ok(replacement)
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn commit(self) -> io::Result<()> {
        self.file.sync_all()?;
        let mut unfinished = unfinished();
        fs::rename(&self.hidden, &self.destination)?;
        unfinished.retain(|path| *path != self.hidden);
        Ok(())
    }

    /// For a process that is about to end: removes every unfinished file. Other threads then block
    /// for good if they make, commit or drop a replacement.
    #[cfg(feature = "internals")]
    pub fn abandon_all() {
        let unfinished = unfinished();
        for path in unfinished.iter() {
            let _ = fs::remove_file(path);
        }
        std::mem::forget(unfinished);
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        let mut unfinished = unfinished();
        if let Some(index) = unfinished.iter().position(|path| *path == self.hidden) {
            let _ = fs::remove_file(unfinished.swap_remove(index));
        }
    }
}

fn create_hidden(folder: &Path) -> io::Result<(File, PathBuf)> {
    fs::metadata(folder)?;
    let mut unfinished = unfinished();
    let (file, path) = (tempfile::Builder::new().prefix(".gpubfs-"))
        .make_in(folder, |path| File::create_new(path))?
        .keep()?;
    unfinished.push(path.clone());
    Ok((file, path))
}
