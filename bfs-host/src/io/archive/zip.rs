//! Zip archives, whose table of contents stands at their end.

use std::io::{self, BufReader};

use positioned_io::SizeCursor;
use zip::ZipArchive;
use zip::result::ZipError;

use super::{ReadMember, Selection, with_slashes};
use crate::io::source::expansion::{Expansion, UNPACK};
use crate::io::source::{explain, explained, watched};
use crate::io::{Content, Fault, Load, Parsed, Source};

/// Members of the formats of Microsoft Office and of OpenDocument.
const OFFICE_MEMBERS: [&str; 2] = ["[Content_Types].xml", "content.xml"];

pub(in crate::io) struct Zip {
    archive: ZipArchive<BufReader<SizeCursor<Content>>>,
    expansion: Expansion,
}

impl From<ZipError> for Fault {
    fn from(error: ZipError) -> Self {
        let text = error.to_string();
        let text = text.escape_debug();
        match error {
            ZipError::Io(error) => explain("zip", error).into(),
            ZipError::InvalidArchive(_) => Self::new(format!(
                "the zip archive is truncated or damaged; download or copy it again ({text})"
            )),
            _ => Self::new(format!(
                "the zip archive cannot be read ({text}); unpack it first"
            )),
        }
    }
}

impl Zip {
    pub fn open(source: Source, load: &Load) -> Parsed<Self> {
        let content = load.content(source)?;
        Ok(Self {
            archive: ZipArchive::new(content.reader(0))?,
            expansion: content.expansion,
        })
    }

    pub fn names(&self) -> Parsed<Vec<String>> {
        let names = self.archive.file_names();
        names.map(|name| Ok(with_slashes(&name?))).collect()
    }

    #[cfg(feature = "npz")]
    pub fn holds(&self, name: &str) -> bool {
        self.archive.index_for_name(name).is_some()
    }

    /// One of the arrays of an `.npz` file.
    #[cfg(feature = "npz")]
    pub fn by_name(&mut self, name: &str) -> Parsed<impl io::Read + use<'_>> {
        let member = explained("zip", self.archive.by_name(name)?);
        Ok(self
            .expansion
            .meter(member, "save it with compressed=False"))
    }
}

pub(super) fn read<T>(
    source: Source,
    load: &Load,
    selection: &mut Selection,
    read_member: ReadMember<T>,
) -> Parsed<Option<Parsed<T>>> {
    let (mut zip, mut chosen) = (Zip::open(source, load)?, None);
    for (index, name) in zip.names()?.into_iter().enumerate() {
        if OFFICE_MEMBERS.contains(&&*name) {
            return Err(Fault::new(
                "the file is a spreadsheet; save its edges as CSV",
            ));
        }
        if !name.ends_with('/') && selection.offer(&name) {
            chosen = Some((index, name));
        }
    }
    let Some((index, name)) = chosen.filter(|_| selection.is_settled()) else {
        return Ok(None);
    };
    let member = zip.archive.by_index(index)?;
    let (packed, unpacked) = (member.compressed_size(), member.size().max(1));
    zip.expansion.allow(unpacked, UNPACK)?;
    let mut done = 0;
    let report = |read: u64| {
        done += read;
        let done = u128::from(done.min(unpacked)) * u128::from(packed) / u128::from(unpacked);
        load.options.report(done as u64, Some(packed));
    };
    let member = zip.expansion.meter(explained("zip", member), UNPACK);
    let mut member = watched(member, report);
    let outcome = read_member(&name, Source::within(&mut member, &zip.expansion));
    if outcome.is_ok() {
        // The checksum is tested at the member's end.
        io::copy(&mut member, &mut io::sink())?;
    }
    Ok(Some(outcome))
}
