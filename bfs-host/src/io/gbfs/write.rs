//! Writes a `.gbfs` file.

use std::io::{self, Seek, Write};
use std::ops::Range;

use bytemuck::cast_slice;

use super::super::Dataset;
use super::super::fault::Parsed;
use super::super::ids::Scheme;
use super::header::{self, BLOCK_BYTES, HEADER_BYTES, Header};
use crate::graph::{Form, Offsets};
use crate::{Connectivity, Direction};

pub(in crate::io) fn write(dataset: &Dataset, file: &mut (impl Write + Seek)) -> Parsed<()> {
    let graph = match dataset.graph().grid() {
        Some(_) => dataset.graph().clone(),
        None => dataset.graph().to_canonical_csr()?,
    };
    let kind = match (
        graph.grid().map(|grid| grid.connectivity()),
        graph.direction(),
    ) {
        (Some(Connectivity::Faces), _) => header::GRID_FACES,
        (Some(Connectivity::All), _) => header::GRID_ALL,
        (None, Direction::Directed) => header::DIRECTED,
        (None, Direction::Undirected) => header::UNDIRECTED,
    };
    let mut header = Header::new(kind, graph.vertex_count());
    let [
        mut offsets,
        mut targets,
        mut cells,
        mut integers,
        mut text_ends,
        mut text,
    ] = [&[][..]; 6];
    match graph.form() {
        Form::Grid(grid) => (header.grid_size, cells) = (grid.size(), cast_slice(grid.words())),
        Form::Csr(csr) => {
            (header.arc_count, targets) = (graph.arc_count(), cast_slice(&csr.targets));
            (header.offset_bytes, offsets) = match &csr.offsets {
                Offsets::Narrow(offsets) => (4, cast_slice(offsets)),
                Offsets::Wide(offsets) => (8, cast_slice(offsets)),
            };
        }
    }
    match &dataset.ids.scheme {
        Scheme::Consecutive { first, .. } => header.first_id = *first,
        Scheme::Table(table) => {
            (header.integer_count, integers) =
                (table.integers.len() as u64, cast_slice(&table.integers));
            (header.text_count, text_ends) =
                (table.text_ends.len() as u64, cast_slice(&table.text_ends));
            (header.text_bytes, text) = (table.text.len() as u64, &table.text);
            header.negative_count = table.negative_count as u64;
        }
        Scheme::Cells(_) => {}
    }

    // The header goes in last, as it holds the checksum of the checksums.
    file.write_all(&[0; HEADER_BYTES as usize])?;
    let sections = header.sections();
    let mut body = Body {
        file,
        written: 0,
        checksums: Vec::new(),
    };
    body.section(&sections.offsets, offsets)?;
    body.section(&sections.targets, targets)?;
    body.section(&sections.cells, cells)?;
    body.section(&sections.integers, integers)?;
    body.section(&sections.text_ends, text_ends)?;
    body.section(&sections.text, text)?;
    body.section(&sections.checksums, &[])?;
    let checksums = body.checksums;
    file.write_all(cast_slice(&checksums))?;
    header.checksums_crc = crc32fast::hash(cast_slice(&checksums));
    file.rewind()?;
    Ok(file.write_all(bytemuck::bytes_of(&header.sealed()))?)
}

/// Writes the body, and keeps the checksum of each block.
struct Body<'a, W> {
    file: &'a mut W,
    written: u64,
    checksums: Vec<u32>,
}

impl<W: Write> Body<'_, W> {
    /// Pads the body up to the start of `section`, and appends `bytes`.
    fn section(&mut self, section: &Range<u64>, bytes: &[u8]) -> io::Result<()> {
        self.append(&vec![
            0;
            (section.start - HEADER_BYTES - self.written) as usize
        ])?;
        self.append(bytes)
    }

    fn append(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)?;
        while !bytes.is_empty() {
            let used = self.written % BLOCK_BYTES;
            let (part, rest) = bytes.split_at(bytes.len().min((BLOCK_BYTES - used) as usize));
            let so_far = if used == 0 {
                None
            } else {
                self.checksums.pop()
            };
            let mut hasher = crc32fast::Hasher::new_with_initial(so_far.unwrap_or(0));
            hasher.update(part);
            self.checksums.push(hasher.finalize());
            self.written += part.len() as u64;
            bytes = rest;
        }
        Ok(())
    }
}
