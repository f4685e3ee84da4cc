//! Takes the graph out of a tar or zip archive, as a stream.

mod selection;
#[cfg(feature = "zip")]
pub(super) mod zip;

use std::io;

use super::source::explain;
use super::{Fault, Load, Parsed, Source};
use selection::Selection;

/// Reads a member, given its name and its content.
type ReadMember<'a, T> = &'a dyn Fn(&str, Parsed<Source>) -> Parsed<T>;

#[derive(Clone, Copy)]
pub(super) enum Archive {
    Tar,
    Zip,
}

impl Archive {
    /// A zip archive that starts with an array is an `.npz` file, unless a member is asked for.
    pub fn of(head: &[u8], wants_member: bool) -> Option<Self> {
        let has_at = |at: usize, magic| head.get(at..).is_some_and(|rest| rest.starts_with(magic));
        if has_at(0, b"PK\x03\x04") || has_at(0, b"PK\x05\x06") {
            return (wants_member || !holds_arrays(head)).then_some(Self::Zip);
        }
        (has_at(257, b"ustar\0") || has_at(257, b"ustar  \0")).then_some(Self::Tar)
    }

    pub fn read<T>(self, source: Source, load: &mut Load, read_member: ReadMember<T>) -> Parsed<T> {
        let wanted = load.options.member.as_deref().map(with_slashes);
        let mut selection = Selection::new(wanted.as_deref());
        let outcome = match self {
            Self::Tar => read_tar(source, &mut selection, read_member)?,
            #[cfg(feature = "zip")]
            Self::Zip => zip::read(source, load, &mut selection, read_member)?,
            #[cfg(not(feature = "zip"))]
            Self::Zip => return Err(Fault::missing_feature("zip")),
        };
        selection.settle(load)?;
        outcome.unwrap_or_else(|| Err(Fault::new("the archive holds no graph")))
    }
}

/// Some tools of Windows write paths with backslashes.
fn with_slashes(name: &str) -> String {
    name.replace('\\', "/")
}

/// Whether `head` begins a zip archive whose first member is a NumPy array.
pub(super) fn holds_arrays(head: &[u8]) -> bool {
    let first_name = || {
        let length = u16::from_le_bytes(*head.get(26..)?.first_chunk()?);
        head.get(30..30 + usize::from(length))
    };
    head.starts_with(b"PK\x03\x04") && first_name().is_some_and(|name| name.ends_with(b".npy"))
}

/// A tar archive has no table of contents, so a member is read before the later names are known.
fn read_tar<T>(
    source: Source,
    selection: &mut Selection,
    read_member: ReadMember<T>,
) -> Parsed<Option<Parsed<T>>> {
    let damaged = |error| Fault::from(explain("tar", error));
    let expansion = source.expansion();
    let (mut archive, mut outcome) = (tar::Archive::new(source.into_reader()), None);
    for member in archive.entries().map_err(damaged)? {
        let mut member = member.map_err(damaged)?;
        let name = with_slashes(&String::from_utf8_lossy(&member.path_bytes()));
        if member.header().entry_type().is_file() && selection.offer(&name) {
            drop(outcome.take());
            outcome = Some(read_member(&name, Source::within(&mut member, &expansion)));
        }
    }
    // A compressed stream's checksum comes last.
    io::copy(&mut archive.into_inner(), &mut io::sink())?;
    Ok(outcome)
}
