//! A `.gbfs` file in memory, whose sections are checked as they are taken.

use std::ops::Range;

use rayon::prelude::*;

use super::header::{BLOCK_BYTES, HEADER_BYTES, Header, Sections, damaged};
use crate::graph::{Form, Offsets, Storage};
use crate::io::ids::IdTable;
use crate::io::{Dataset, Fault, Ids, Mapped, Parsed};
use crate::support::host_memory;
use crate::{Graph, Grid};

pub(super) struct View {
    file: Mapped,
    pub header: Header,
    pub sections: Sections,
    checksums: Storage<'static, u32>,
}

impl View {
    /// Checks the header and the table of checksums, and touches nothing else.
    pub fn new(file: Mapped) -> Parsed<Self> {
        let header = Header::parse(file.bytes(), file.bytes().len() as u64)?;
        let sections = header.sections();
        let checksums = file.array::<u32>(sections.checksums.clone());
        if crc32fast::hash(bytemuck::cast_slice(&checksums)) != header.checksums_crc {
            return Err(damaged("its table of checksums fails its own checksum"));
        }
        Ok(Self {
            file,
            header,
            sections,
            checksums,
        })
    }

    /// The whole blocks that cover `range` of the body.
    pub fn blocks_around(&self, range: Range<u64>) -> Range<u64> {
        if range.is_empty() {
            return range.start..range.start;
        }
        let start = (range.start - HEADER_BYTES) / BLOCK_BYTES * BLOCK_BYTES;
        let end = (range.end - HEADER_BYTES).next_multiple_of(BLOCK_BYTES);
        HEADER_BYTES + start..(HEADER_BYTES + end).min(self.sections.checksums.start)
    }

    /// Checks whole blocks, the first of which stands at `position` in the file.
    pub fn verify(&self, blocks: &[u8], position: u64) -> Parsed<()> {
        let first = ((position - HEADER_BYTES) / BLOCK_BYTES) as usize;
        let failed = (blocks
            .par_chunks(BLOCK_BYTES as usize)
            .zip(&self.checksums[first..]))
        .position_first(|(block, &checksum)| crc32fast::hash(block) != checksum);
        match failed.map(|block| position + block as u64 * BLOCK_BYTES) {
            Some(at) => Err(damaged(format_args!(
                "the block at byte {at} fails its checksum"
            ))),
            None => Ok(()),
        }
    }

    fn verify_mapped(&self, range: Range<u64>) -> Parsed<()> {
        let Range { start, end } = self.blocks_around(range);
        self.verify(&self.file.bytes()[start as usize..end as usize], start)
    }

    pub fn grid(&self) -> Parsed<Option<Grid>> {
        let Some(connectivity) = self.header.connectivity() else {
            return Ok(None);
        };
        self.verify_mapped(self.sections.cells.clone())?;
        let words = host_memory::copied(&self.file.array(self.sections.cells.clone()))?;
        Ok(Some(Grid::from_words(
            self.header.grid_size,
            connectivity,
            words,
        )?))
    }

    pub fn ids(&self) -> Parsed<Ids> {
        let (header, sections) = (&self.header, &self.sections);
        if let Some(grid) = self.grid()? {
            return Ok(Ids::cells(grid));
        }
        if !header.lists_ids() {
            return Ok(Ids::consecutive(
                header.first_id,
                header.vertex_count as u32,
            ));
        }
        self.verify_mapped(sections.integers.start..sections.text.end)?;
        let table = IdTable {
            integers: self.file.array(sections.integers.clone()),
            negative_count: header.negative_count as usize,
            text_ends: self.file.array(sections.text_ends.clone()),
            text: self.file.array(sections.text.clone()),
        };
        if !table.is_valid() {
            return Err(damaged("its ids are malformed or out of order"));
        }
        Ok(Ids::from_table(table))
    }

    fn check_padding(&self) -> Parsed<()> {
        let is_blank = |gap: Range<u64>| {
            let bytes = &self.file.bytes()[gap.start as usize..gap.end as usize];
            bytes.iter().all(|&byte| byte == 0)
        };
        if !self.sections.padding().into_iter().all(is_blank) {
            return Err(damaged("the padding after a section is not zeros"));
        }
        Ok(())
    }

    pub fn dataset(&self) -> Parsed<Dataset> {
        self.check_padding()?;
        if let Some(grid) = self.grid()? {
            return Ok(Graph::from_grid(grid).into());
        }
        let sections = &self.sections;
        self.verify_mapped(sections.offsets.start..sections.targets.end)?;
        let offsets = match self.header.offset_bytes {
            4 => Offsets::Narrow(self.file.array(sections.offsets.clone())),
            _ => Offsets::Wide(self.file.array(sections.offsets.clone())),
        };
        let graph = Graph::from_storage(
            offsets,
            self.file.array(sections.targets.clone()),
            self.header.direction(),
        )?;
        if !matches!(graph.form(), Form::Csr(csr) if csr.canonical) {
            return Err(unsorted_list());
        }
        Ok(Dataset::new(graph, self.ids()?))
    }
}

pub(super) fn unsorted_list() -> Fault {
    damaged("a list does not ascend strictly, or holds its own vertex or an absent one")
}
