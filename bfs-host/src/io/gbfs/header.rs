//! The header of a `.gbfs` file, and where it puts each section.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::io::{Fault, Parsed};
use crate::support::limits::{check_arc_count, check_vertex_count};
use crate::{Connectivity, Direction};

/// As in PNG, the first byte is not ASCII and the line ending shows a transfer in text mode.
pub(in crate::io) const MAGIC: [u8; 8] = *b"\x89GBFS\r\n\x1a";
const VERSION: u32 = 1;
pub(super) const HEADER_BYTES: u64 = 128;
/// Each block of the body has its own checksum, so that a part can be read and checked alone.
pub(super) const BLOCK_BYTES: u64 = 1 << 16;
const SECTION_ALIGNMENT: u64 = 64;

pub(super) const DIRECTED: u32 = 0;
pub(super) const UNDIRECTED: u32 = 1;
pub(super) const GRID_FACES: u32 = 2;
pub(super) const GRID_ALL: u32 = 3;

/// The header as it is stored. A field that does not apply is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    magic: [u8; 8],
    version: u32,
    pub kind: u32,
    pub vertex_count: u64,
    pub arc_count: u64,
    /// The first of consecutive ids, which a file has if it lists none.
    pub first_id: u64,
    pub integer_count: u64,
    pub negative_count: u64,
    pub text_count: u64,
    pub text_bytes: u64,
    pub grid_size: [u32; 3],
    /// 4 or 8.
    pub offset_bytes: u32,
    reserved: [u64; 4],
    pub checksums_crc: u32,
    header_crc: u32,
}

const _: () = assert!(size_of::<Header>() as u64 == HEADER_BYTES);

/// Positions in the file. All but the last make up the body.
pub(super) struct Sections {
    pub offsets: Range<u64>,
    pub targets: Range<u64>,
    pub cells: Range<u64>,
    pub integers: Range<u64>,
    pub text_ends: Range<u64>,
    pub text: Range<u64>,
    pub checksums: Range<u64>,
}

impl Sections {
    /// The gap after each section of the body.
    pub fn padding(&self) -> [Range<u64>; 6] {
        [
            &self.offsets,
            &self.targets,
            &self.cells,
            &self.integers,
            &self.text_ends,
            &self.text,
        ]
        .map(|section| section.end..section.end.next_multiple_of(SECTION_ALIGNMENT))
    }
}

pub(super) fn damaged(what: impl std::fmt::Display) -> Fault {
    Fault::new(format!(
        "the .gbfs file is damaged: {what}; convert or copy it again"
    ))
}

impl Header {
    pub fn new(kind: u32, vertex_count: u32) -> Self {
        Self {
            magic: MAGIC,
            version: VERSION,
            kind,
            vertex_count: vertex_count.into(),
            ..Self::zeroed()
        }
    }

    pub fn sealed(mut self) -> Self {
        self.header_crc = crc32fast::hash(&bytemuck::bytes_of(&self)[..HEADER_BYTES as usize - 4]);
        self
    }

    /// Checks the header that `file` starts with in itself, and against the whole file's `length`.
    pub fn parse(file: &[u8], length: u64) -> Parsed<Self> {
        if !file.starts_with(&MAGIC[..file.len().min(MAGIC.len())]) {
            return Err(Fault::new(
                "expected the magic number of a .gbfs file: this is another format, or is damaged",
            ));
        }
        let version = file
            .get(MAGIC.len()..)
            .and_then(<[u8]>::first_chunk)
            .copied()
            .map(u32::from_le_bytes);
        if let Some(version) = version.filter(|&version| version > VERSION) {
            return Err(Fault::new(format!(
                "the file is .gbfs version {version}, which is newer than version {VERSION} that this \
                 release reads; upgrade gpubfs, or convert the graph again"
            )));
        }
        let truncated = |expected: u64| {
            Fault::new(format!(
                "the .gbfs file is truncated: expected {expected} bytes, found {length}; convert or copy it again"
            ))
        };
        let bytes = file
            .get(..HEADER_BYTES as usize)
            .ok_or_else(|| truncated(HEADER_BYTES))?;
        let header: Self = bytemuck::pod_read_unaligned(bytes);
        if header != header.sealed() {
            return Err(damaged("its header fails its checksum"));
        }
        check_vertex_count(header.vertex_count)?;
        check_arc_count(header.arc_count)?;
        if !header.is_consistent() {
            return Err(damaged("the fields of its header contradict one another"));
        }
        match header.sections().checksums.end {
            expected if expected > length => Err(truncated(expected)),
            expected if expected < length => Err(damaged(format_args!(
                "expected {expected} bytes, found {length}"
            ))),
            _ => Ok(header),
        }
    }

    fn is_consistent(&self) -> bool {
        let ids_fit = if self.lists_ids() {
            self.integer_count.checked_add(self.text_count) == Some(self.vertex_count)
                && self.negative_count <= self.integer_count
                && self.text_bytes >> 60 == 0
                && self.first_id == 0
        } else {
            let last_id = (self.first_id).checked_add(self.vertex_count.saturating_sub(1));
            last_id.is_some() && [self.negative_count, self.text_bytes] == [0; 2]
        };
        let arcs_fit = if self.connectivity().is_some() {
            let extents = self.grid_size.map(u64::from).into_iter();
            extents.fold(1, u64::saturating_mul) == self.vertex_count
                && [self.arc_count, self.offset_bytes.into(), self.first_id] == [0; 3]
                && !self.lists_ids()
        } else {
            (self.offset_bytes == 8 || self.offset_bytes == 4 && self.arc_count >> 32 == 0)
                && self.kind <= UNDIRECTED
                && self.grid_size == [0; 3]
        };
        ids_fit && arcs_fit && self.version == VERSION && self.reserved == [0; 4]
    }

    pub fn lists_ids(&self) -> bool {
        self.integer_count != 0 || self.text_count != 0
    }

    pub fn direction(&self) -> Direction {
        if self.kind == DIRECTED {
            Direction::Directed
        } else {
            Direction::Undirected
        }
    }

    /// `None` unless the graph is a grid.
    pub fn connectivity(&self) -> Option<Connectivity> {
        match self.kind {
            GRID_FACES => Some(Connectivity::Faces),
            GRID_ALL => Some(Connectivity::All),
            _ => None,
        }
    }

    pub fn sections(&self) -> Sections {
        let mut position = HEADER_BYTES;
        let mut next = |bytes: u64| {
            let start = position;
            position = (start + bytes).next_multiple_of(SECTION_ALIGNMENT);
            start..start + bytes
        };
        let cell_words = self
            .connectivity()
            .map_or(0, |_| self.vertex_count.div_ceil(32));
        Sections {
            offsets: next(u64::from(self.offset_bytes) * (self.vertex_count + 1)),
            targets: next(4 * self.arc_count),
            cells: next(4 * cell_words),
            integers: next(8 * self.integer_count),
            text_ends: next(8 * self.text_count),
            text: next(self.text_bytes),
            checksums: position..position + 4 * (position - HEADER_BYTES).div_ceil(BLOCK_BYTES),
        }
    }
}
