//! The GAP Benchmark Suite's `.sg`: a flag for "directed", the numbers of arcs and vertices, and
//! CSR with 64-bit offsets and 32-bit targets. A directed graph's transpose follows.

use bytemuck::Pod;

use crate::io::mapped::require_little_endian;
use crate::io::{Content, Dataset, Fault, Parsed};
use crate::support::host_memory;
use crate::support::limits::{check_arc_count, check_vertex_count};
use crate::{Direction, Graph};

const HEADER_BYTES: usize = 17;

fn word(bytes: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// The direction, and the numbers of arcs and of vertices.
fn header(bytes: &[u8]) -> Option<(Direction, u64, u64)> {
    let direction =
        [Direction::Undirected, Direction::Directed].get(usize::from(*bytes.first()?))?;
    Some((*direction, word(bytes, 1)?, word(bytes, 9)?))
}

/// There is no magic number, but no text has this header and a first offset of 0.
pub(in crate::io) fn recognises(head: &[u8]) -> bool {
    header(head)
        .is_some_and(|(_, arcs, vertices)| arcs >> 48 == 0 && (1..1 << 48).contains(&vertices))
        && word(head, HEADER_BYTES) == Some(0)
}

pub(in crate::io) fn read(content: &Content) -> Parsed<Dataset> {
    require_little_endian()?;
    let start: Vec<u8> = array(content, 0, content.length().min(HEADER_BYTES as u64))?;
    let (direction, arcs, vertices) = header(&start).ok_or_else(|| {
        Fault::new("expected the 17-byte header of an .sg file, starting with 0 or 1")
    })?;
    check_vertex_count(vertices)?;
    check_arc_count(arcs)?;
    let (offset_bytes, target_bytes) = (8 * (vertices + 1), 4 * arcs);
    let copies = 1 + u64::from(direction == Direction::Directed);
    let expected = HEADER_BYTES as u64 + copies * (offset_bytes + target_bytes);
    if expected != content.length() {
        return Err(Fault::new(format!(
            "expected {expected} bytes for the {vertices} vertices and {arcs} arcs that the header \
             declares, found {}: the file is truncated, damaged or weighted (.wsg)",
            content.length()
        )));
    }
    let offsets = array::<u64>(content, HEADER_BYTES as u64, offset_bytes)?;
    let targets = array(content, HEADER_BYTES as u64 + offset_bytes, target_bytes)?;
    let graph = if offsets.iter().any(|&offset| offset > u32::MAX.into()) {
        Graph::from_owned_csr(offsets, targets, direction)?
    } else {
        let narrow = host_memory::collect(offsets.len(), offsets.into_iter().map(|at| at as u32))?;
        Graph::from_owned_csr(narrow, targets, direction)?
    };
    Ok(graph.to_canonical_csr()?.into())
}

fn array<T: Pod>(content: &Content, start: u64, bytes: u64) -> Parsed<Vec<T>> {
    let mut array = host_memory::zeroed(bytes as usize / size_of::<T>())?;
    content.fill(start, bytemuck::cast_slice_mut(&mut array))?;
    Ok(array)
}
