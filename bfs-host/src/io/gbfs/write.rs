//! Writes a `.gbfs` file.

use std::io::{self, Read, Seek, Write};

use bytemuck::cast_slice;

use super::header::{self, BLOCK_BYTES, HEADER_BYTES, Header};
use crate::graph::{Form, Offsets};
use crate::io::Parsed;
use crate::io::ids::Scheme;
use crate::io::mapped::require_little_endian;
use crate::{Connectivity, Direction, Graph, Grid, Ids};

pub(in crate::io) fn write(graph: &Graph, ids: &Ids, file: &mut (impl Write + Seek)) -> Parsed<()> {
    require_little_endian()?;
    let (graph, kind) = match (graph.grid().map(Grid::connectivity), graph.direction()) {
        (Some(Connectivity::Faces), _) => (graph.clone(), header::GRID_FACES),
        (Some(Connectivity::All), _) => (graph.clone(), header::GRID_ALL),
        (None, Direction::Directed) => (graph.to_canonical_csr()?, header::DIRECTED),
        (None, Direction::Undirected) => (graph.to_canonical_csr()?, header::UNDIRECTED),
    };
    let mut header = Header::new(kind, graph.vertex_count());
    let [mut offsets, mut targets, mut cells] = [&[][..]; 3];
    let [mut integers, mut text_ends, mut text] = [&[][..]; 3];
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
    match &ids.scheme {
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
    let sections = [offsets, targets, cells, integers, text_ends, text];
    let mut body: Box<dyn Read> = Box::new(io::empty());
    for (bytes, gap) in sections.into_iter().zip(header.sections().padding()) {
        body = Box::new((body.chain(bytes)).chain(io::repeat(0).take(gap.end - gap.start)));
    }
    let (mut block, mut checksums) = (Vec::new(), Vec::new());
    while (&mut body).take(BLOCK_BYTES).read_to_end(&mut block)? > 0 {
        checksums.push(crc32fast::hash(&block));
        file.write_all(&block)?;
        block.clear();
    }
    file.write_all(cast_slice(&checksums))?;
    header.checksums_crc = crc32fast::hash(cast_slice(&checksums));
    file.rewind()?;
    Ok(file.write_all(bytemuck::bytes_of(&header.sealed()))?)
}
