//! Reads parts of a `.gbfs` file, for processes that must not hold the whole graph.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use bytemuck::Pod;

use super::header::{BLOCK_BYTES, HEADER_BYTES, Header, MAGIC, damaged};
use super::view::{View, unsorted_list};
use crate::io::{Content, Ids, Mapped, Parsed};
use crate::support::host_memory;
use crate::{Direction, Error, Grid, Result};

/// How much is read at a time.
const BUFFER_BYTES: usize = 64 * BLOCK_BYTES as usize;

/// An open `.gbfs` file. Each part is checked against its checksums when it is read.
pub struct GbfsFile {
    path: PathBuf,
    content: Content,
    /// Holds only the header and the checksums.
    view: View,
}

/// The lists of a range of vertices, each strictly ascending and without its own vertex.
#[derive(Debug, PartialEq, Eq)]
pub struct GbfsLists {
    /// Where each list starts in `targets`, then where the last ends. The first is 0.
    pub offsets: Vec<u64>,
    /// Vertex numbers of the whole graph.
    pub targets: Vec<u32>,
}

impl GbfsFile {
    /// Whether the file begins with the magic number of an uncompressed `.gbfs` file.
    pub fn is_at(path: impl AsRef<Path>) -> Result<bool> {
        let mut start = Vec::new();
        let read = File::open(&path)
            .and_then(|file| file.take(MAGIC.len() as u64).read_to_end(&mut start));
        read.map_err(|cause| Error::Io {
            path: path.as_ref().to_owned(),
            cause,
        })?;
        Ok(start == MAGIC)
    }

    /// Reads only the header and the table of checksums.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let open = || -> Parsed<Self> {
            let content = Content::of_file(File::open(path)?, Default::default())?;
            let mut start = vec![0; HEADER_BYTES.min(content.length()) as usize];
            content.fill(0, &mut start)?;
            let body = HEADER_BYTES
                ..Header::parse(&start, content.length())?
                    .sections()
                    .checksums
                    .start;
            Ok(Self {
                path: path.to_owned(),
                view: View::new(Mapped::copy_of(&content, body)?)?,
                content,
            })
        };
        open().map_err(|fault| fault.in_file(path))
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> u32 {
        self.view.header.vertex_count as u32
    }

    /// The total length of the lists: 0 for a grid, which has none.
    pub fn arc_count(&self) -> u64 {
        self.view.header.arc_count
    }

    /// Whether the edges are directed. If not, each is in the lists of both its ends.
    pub fn direction(&self) -> Direction {
        self.view.header.direction()
    }

    /// A checksum of all that follows the header.
    pub fn checksum(&self) -> u32 {
        self.view.header.checksums_crc
    }

    /// The occupancy grid, if the file holds one instead of lists.
    pub fn grid(&self) -> Result<Option<Grid>> {
        if self.view.header.connectivity().is_none() {
            return Ok(None);
        }
        self.past_lists(View::grid)
    }

    /// The ids. No list is read.
    pub fn ids(&self) -> Result<Ids> {
        self.past_lists(View::ids)
    }

    /// Reads all that follows the lists, and takes a part of it.
    fn past_lists<T>(&self, take: fn(&View) -> Parsed<T>) -> Result<T> {
        let lists_end = self.view.sections.targets.end;
        let skipped = HEADER_BYTES..lists_end - (lists_end - HEADER_BYTES) % BLOCK_BYTES;
        (Mapped::copy_of(&self.content, skipped).and_then(|file| take(&View::new(file)?)))
            .map_err(|fault| fault.in_file(&self.path))
    }

    /// Where the lists of `vertices` start among all arcs, then where the last ends.
    pub fn offsets(&mut self, vertices: Range<u32>) -> Result<Vec<u64>> {
        if vertices.start > vertices.end
            || vertices.end > self.vertex_count()
            || self.view.header.connectivity().is_some()
        {
            let path = self.path.display();
            return Err(Error::invalid_argument(format!(
                "{path} holds no lists for vertices {vertices:?}"
            )));
        }
        self.read_offsets(vertices)
            .map_err(|fault| fault.in_file(&self.path))
    }

    /// The lists of `vertices`. Symmetry is not checked, as that takes the whole graph.
    pub fn lists(&mut self, vertices: Range<u32>) -> Result<GbfsLists> {
        let offsets = self.offsets(vertices.clone())?;
        self.read_lists(vertices, offsets)
            .map_err(|fault| fault.in_file(&self.path))
    }

    fn read_offsets(&mut self, vertices: Range<u32>) -> Parsed<Vec<u64>> {
        let section = self.view.sections.offsets.start;
        let entries = u64::from(vertices.start)..u64::from(vertices.end) + 1;
        let offsets: Vec<u64> = if self.view.header.offset_bytes == 8 {
            self.read_array(section, entries)?
        } else {
            let narrow = self.read_array::<u32>(section, entries)?;
            host_memory::collect(narrow.len(), narrow.into_iter().map(u64::from))?
        };
        let (first, last) = (offsets[0], offsets[offsets.len() - 1]);
        let ends_fit = (vertices.start > 0 || first == 0)
            && (vertices.end < self.vertex_count() || last == self.arc_count());
        if !(offsets.is_sorted() && last <= self.arc_count() && ends_fit) {
            return Err(damaged(
                "its offsets do not rise from 0 to the number of arcs",
            ));
        }
        Ok(offsets)
    }

    fn read_lists(&mut self, vertices: Range<u32>, mut offsets: Vec<u64>) -> Parsed<GbfsLists> {
        let arcs = offsets[0]..offsets[offsets.len() - 1];
        offsets.iter_mut().for_each(|offset| *offset -= arcs.start);
        let targets: Vec<u32> = self.read_array(self.view.sections.targets.start, arcs)?;
        let is_valid = |(vertex, ends): (u32, &[u64])| {
            let list = &targets[ends[0] as usize..ends[1] as usize];
            list.is_sorted_by(|a, b| a < b)
                && list.last() < Some(&self.vertex_count())
                && list.binary_search(&vertex).is_err()
        };
        if !vertices.zip(offsets.windows(2)).all(is_valid) {
            return Err(unsorted_list());
        }
        Ok(GbfsLists { offsets, targets })
    }

    /// Some `entries` of the array that starts at byte `section`.
    fn read_array<T: Pod>(&mut self, section: u64, entries: Range<u64>) -> Parsed<Vec<T>> {
        let [start, end] =
            [entries.start, entries.end].map(|entry| section + entry * size_of::<T>() as u64);
        let mut array = host_memory::zeroed((entries.end - entries.start) as usize)?;
        let output: &mut [u8] = bytemuck::cast_slice_mut(&mut array);
        let blocks = self.view.blocks_around(start..end);
        let mut buffer = Vec::new();
        for position in blocks.clone().step_by(BUFFER_BYTES) {
            buffer.resize((blocks.end - position).min(BUFFER_BYTES as u64) as usize, 0);
            self.content.fill(position, &mut buffer)?;
            self.view.verify(&buffer, position)?;
            let (from, to) = (start.max(position), end.min(position + buffer.len() as u64));
            output[(from - start) as usize..(to - start) as usize]
                .copy_from_slice(&buffer[(from - position) as usize..(to - position) as usize]);
        }
        Ok(array)
    }
}
