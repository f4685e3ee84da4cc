//! Keeps outputs from taking the place of inputs, or of each other.

use super::destination::{is_standard_stream, is_stdout};
use crate::exit::usage;
use anyhow::Result;
use same_file::Handle;
use std::fs;
use std::path::{Path, PathBuf};

/// Naming one of a Graphalytics graph's files reads them all.
const GRAPHALYTICS_EXTENSIONS: [&str; 3] = ["e", "v", "properties"];

/// An ordinary file or a folder, whichever way it is named.
#[derive(PartialEq)]
enum Place {
    Present(Handle),
    Absent(PathBuf),
}

impl Place {
    /// `None` for a pipe or a device, which holds nothing to lose.
    fn of(path: &Path) -> Option<Self> {
        let absent = |_| Self::Absent(real(path));
        match path.metadata() {
            Ok(found) if !found.is_file() && !found.is_dir() => None,
            _ => Some(Handle::from_path(path).map_or_else(absent, Self::Present)),
        }
    }

    /// The file that a standard stream is redirected to, if it is.
    fn behind(stream: std::io::Result<Handle>) -> Option<Self> {
        let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|it| it.is_file());
        stream.ok().filter(is_file).map(Self::Present)
    }

    fn of_input(path: &Path) -> Vec<Self> {
        if is_standard_stream(path) {
            return Vec::from_iter(Self::behind(Handle::stdin()));
        }
        let paths = GRAPHALYTICS_EXTENSIONS.map(|extension| path.with_extension(extension));
        match paths.iter().any(|sibling| sibling == path) {
            true => paths.iter().filter_map(|path| Self::of(path)).collect(),
            false => Vec::from_iter(Self::of(path)),
        }
    }
}

/// `path` without links and `..`, as far as it exists.
fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let folder = || fs::canonicalize(path.parent()?).ok();
    let in_folder = || Some(folder()?.join(path.file_name()?));
    (fs::canonicalize(&path).ok().or_else(in_folder)).unwrap_or(path)
}

/// Fails if an output would change an input or another output. `-` is a standard stream.
pub fn refuse_overwriting(inputs: &[Option<&Path>], outputs: &[Option<&Path>]) -> Result<()> {
    let inputs = inputs.iter().flatten();
    let mut taken: Vec<Place> = inputs.flat_map(|path| Place::of_input(path)).collect();
    for &output in outputs.iter().flatten() {
        let is_taken = |folder| Place::of(folder).is_some_and(|folder| taken.contains(&folder));
        let (name, place) = match is_stdout(output) {
            true => ("standard output".into(), Place::behind(Handle::stdout())),
            false if real(output).ancestors().skip(1).any(is_taken) => {
                return Err(usage(format_args!(
                    "{} would become a part of a folder that is read; choose a place outside it",
                    output.display()
                )));
            }
            false => (output.to_string_lossy(), Place::of(output)),
        };
        if place.as_ref().is_some_and(|place| taken.contains(place)) {
            return Err(usage(format_args!(
                "{name} is also an input or another output, and would be overwritten; choose another name for the output"
            )));
        }
        taken.extend(place);
    }
    Ok(())
}
