//! The GAP Benchmark Suite's `.sg`: a flag for "directed", the numbers of arcs and vertices, and
//! CSR with 64-bit offsets and 32-bit targets. A directed graph's transpose follows.

use bytemuck::Pod;

use super::super::Dataset;
use super::super::fault::{Fault, Parsed};
use crate::graph::{Offsets, Storage};
use crate::support::host_memory;
use crate::support::limits::{check_arc_count, check_vertex_count};
use crate::{Direction, Graph};

const HEADER_BYTES: usize = 17;

struct Header {
    direction: Direction,
    arcs: u64,
    vertices: u64,
}

fn word(bytes: &[u8], at: usize) -> Option<u64> {
    bytes
        .get(at..)?
        .first_chunk()
        .copied()
        .map(u64::from_le_bytes)
}

fn header(bytes: &[u8]) -> Option<Header> {
    let direction =
        *[Direction::Undirected, Direction::Directed].get(usize::from(*bytes.first()?))?;
    Some(Header {
        direction,
        arcs: word(bytes, 1)?,
        vertices: word(bytes, 9)?,
    })
}

/// There is no magic number, but no text has this header and a first offset of 0.
pub(in crate::io) fn recognises(head: &[u8]) -> bool {
    header(head)
        .is_some_and(|header| header.arcs >> 48 == 0 && (1..1 << 48).contains(&header.vertices))
        && word(head, HEADER_BYTES) == Some(0)
}

pub(in crate::io) fn read(bytes: &[u8]) -> Parsed<Dataset> {
    let Header {
        direction,
        arcs,
        vertices,
    } = header(bytes).ok_or_else(|| {
        Fault::new("expected the 17-byte header of an .sg file, starting with 0 or 1")
    })?;
    check_vertex_count(vertices)?;
    check_arc_count(arcs)?;
    let (offset_bytes, target_bytes) = (8 * (vertices + 1), 4 * arcs);
    let copies = if direction == Direction::Directed {
        2
    } else {
        1
    };
    let expected = HEADER_BYTES as u64 + copies * (offset_bytes + target_bytes);
    if expected != bytes.len() as u64 {
        return Err(Fault::new(format!(
            "expected {expected} bytes for the {vertices} vertices and {arcs} arcs that the header \
             declares, found {}: the file is truncated, damaged or weighted (.wsg)",
            bytes.len()
        )));
    }
    let (offsets, rest) = bytes[HEADER_BYTES..].split_at(offset_bytes as usize);
    let targets = Storage::shared(aligned::<u32>(&rest[..target_bytes as usize])?);
    let offsets = narrowed(aligned(offsets)?)?;
    Ok(Graph::from_storage(offsets, targets, direction)?
        .to_canonical_csr()?
        .into())
}

/// The odd-sized header leaves the arrays unaligned, so they cannot be used in place.
fn aligned<T: Pod>(bytes: &[u8]) -> Parsed<Vec<T>> {
    let mut array = host_memory::zeroed(bytes.len() / size_of::<T>())?;
    host_memory::copy(bytemuck::cast_slice_mut(&mut array), bytes);
    Ok(array)
}

fn narrowed(offsets: Vec<u64>) -> Parsed<Offsets<'static>> {
    if offsets.iter().any(|&offset| offset > u32::MAX.into()) {
        return Ok(Offsets::Wide(Storage::shared(offsets)));
    }
    let mut narrow = host_memory::zeroed(offsets.len())?;
    narrow
        .iter_mut()
        .zip(offsets)
        .for_each(|(narrow, wide)| *narrow = wide as u32);
    Ok(Offsets::Narrow(Storage::shared(narrow)))
}
