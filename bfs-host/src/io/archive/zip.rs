//! Zip archives, whose table of contents stands at their end.

use std::io::{self, BufReader};

use positioned_io::SizeCursor;
use zip::ZipArchive;
use zip::result::ZipError;

use super::super::Dataset;
use super::super::content::Content;
use super::super::fault::{Fault, Parsed};
use super::super::load::Load;
use super::super::source::{Counted, Decoded, Source, explain};
use super::{ReadMember, Selection};

/// Members of the formats of Microsoft Office and of OpenDocument.
const OFFICE_MEMBERS: [&str; 2] = ["[Content_Types].xml", "content.xml"];

pub(in crate::io) type Zip = ZipArchive<BufReader<SizeCursor<Content>>>;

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

pub(in crate::io) fn open(source: Source, load: &Load) -> Parsed<Zip> {
    Ok(ZipArchive::new(load.content(source)?.reader(0))?)
}

pub(super) fn read(
    source: Source,
    load: &Load,
    selection: &mut Selection,
    read_member: ReadMember,
) -> Parsed<Option<Parsed<Dataset>>> {
    let (mut archive, mut chosen) = (open(source, load)?, None);
    for (index, name) in archive.file_names().enumerate() {
        let name = name?;
        if OFFICE_MEMBERS.contains(&&*name) {
            return Err(Fault::new(
                "the file is a spreadsheet; save its edges as CSV",
            ));
        }
        if !name.ends_with(['/', '\\']) && selection.offer(&name) {
            chosen = Some((index, name.into_owned()));
        }
    }
    let Some((index, name)) = chosen.filter(|_| selection.is_settled()) else {
        return Ok(None);
    };
    let member = archive.by_index(index)?;
    let (packed, unpacked) = (member.compressed_size(), member.size().max(1));
    let report = |done: u64| {
        let done = u128::from(done.min(unpacked)) * u128::from(packed) / u128::from(unpacked);
        load.options.report(done as u64, Some(packed));
    };
    let mut member = Counted::new(Decoded::new("zip", member), report);
    let dataset = read_member(&name, &mut member)?;
    // The checksum is tested at the member's end.
    io::copy(&mut member, &mut io::sink())?;
    Ok(Some(Ok(dataset)))
}
