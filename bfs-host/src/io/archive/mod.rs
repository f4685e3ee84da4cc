//! Takes the graph out of a tar or zip archive, as a stream.

mod selection;
#[cfg(feature = "zip")]
pub(super) mod zip;

use std::io::{self, Read};

use super::Dataset;
use super::fault::{Fault, Parsed};
use super::load::Load;
use super::source::{Source, explain};
use selection::Selection;

/// Reads a member, given its name and its bytes.
type ReadMember<'a> = &'a dyn Fn(&str, &mut dyn Read) -> Parsed<Dataset>;

#[derive(Clone, Copy)]
pub(super) enum Archive {
    Tar,
    Zip,
}

impl Archive {
    pub fn of(head: &[u8]) -> Option<Self> {
        let has_at = |at: usize, magic| head.get(at..).is_some_and(|rest| rest.starts_with(magic));
        if has_at(0, b"PK\x03\x04") || has_at(0, b"PK\x05\x06") {
            return (!holds_arrays(head)).then_some(Self::Zip);
        }
        (has_at(257, b"ustar\0") || has_at(257, b"ustar  \0")).then_some(Self::Tar)
    }

    pub fn read(self, source: Source, load: &mut Load, read_member: ReadMember) -> Parsed<Dataset> {
        let mut selection = Selection::new(load.options.member.as_deref());
        let outcome = match self {
            Self::Tar => read_tar(source, &mut selection, read_member)?,
            #[cfg(feature = "zip")]
            Self::Zip => zip::read(source, load, &mut selection, read_member)?,
            #[cfg(not(feature = "zip"))]
            Self::Zip => return Err(Fault::missing_feature("zip")),
        };
        selection.settle(&mut load.warnings)?;
        outcome.unwrap_or_else(|| Err(Fault::new("the archive holds no graph")))
    }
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
fn read_tar(
    source: Source,
    selection: &mut Selection,
    read_member: ReadMember,
) -> Parsed<Option<Parsed<Dataset>>> {
    let damaged = |error| Fault::from(explain("tar", error));
    let (mut archive, mut outcome) = (tar::Archive::new(source.into_reader()), None);
    for member in archive.entries().map_err(damaged)? {
        let mut member = member.map_err(damaged)?;
        let name = String::from_utf8_lossy(&member.path_bytes()).into_owned();
        if member.header().entry_type().is_file() && selection.offer(&name) {
            drop(outcome.take());
            outcome = Some(read_member(&name, &mut member));
        }
    }
    // A compressed stream's checksum comes last.
    io::copy(&mut archive.into_inner(), &mut io::sink())?;
    Ok(outcome)
}
