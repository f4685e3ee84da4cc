//! Formats whose header declares how many vertices and entries follow.

use std::sync::atomic::{AtomicBool, Ordering};

use super::super::fault::{Fault, Parsed};
use super::super::ids::Chunks;
use super::super::text::{Blocks, trim};
use crate::support::host_memory;
use crate::support::limits::{check_arc_count, check_vertex_count};

/// The most vertices that a header may declare beyond those that its entries could touch. Each
/// costs memory, and nothing in the file vouches for it.
const MAX_UNTOUCHED_VERTICES: u64 = if cfg!(fuzzing) { 1 << 12 } else { 100_000_000 };

/// A header's counts. Nothing is allocated for them until the entries have been read.
#[derive(Clone, Copy)]
pub(super) struct Declared {
    pub vertex_count: u32,
    pub entries: u64,
    pub line: u64,
}

impl Declared {
    pub fn new(vertices: u64, entries: u64, line: u64) -> Parsed<Self> {
        let on_line = |error| Fault::from(error).on_line(line);
        let vertex_count = check_vertex_count(vertices).map_err(on_line)?;
        check_arc_count(entries).map_err(on_line)?;
        Ok(Self {
            vertex_count,
            entries,
            line,
        })
    }

    /// Compares the number of entries, which `what` names, with the header's.
    pub fn check_count(self, found: u64, what: &str) -> Parsed<()> {
        let declared = self.entries;
        let cause = match found.cmp(&declared) {
            std::cmp::Ordering::Equal => return Ok(()),
            std::cmp::Ordering::Less => "the file is truncated, or the header is wrong",
            std::cmp::Ordering::Greater => "the header is wrong, or more was added to the file",
        };
        Err(Fault::at(
            self.line,
            format!(
                "expected the {declared} {what} that this line declares, found {found}: {cause}"
            ),
        ))
    }

    /// Reads the rest of the file, one entry a line. `entry` gets each line that is not empty,
    /// without its padding, and returns `None` for a comment.
    pub fn read_entries(
        self,
        blocks: Blocks,
        what: &str,
        entry: impl Fn(&[u8]) -> Parsed<Option<[u32; 2]>> + Sync,
    ) -> Parsed<Chunks> {
        let mut chunks = Chunks::new();
        blocks.parse(
            |lines| {
                let mut edges = Vec::new();
                while let Some(line) = lines.next() {
                    let line = trim(line);
                    if !line.is_empty() {
                        edges.extend(entry(line).map_err(|fault| fault.on_line(lines.number()))?);
                    }
                }
                Ok(host_memory::copied(&edges)?)
            },
            |edges, _| {
                chunks.push(edges);
                Ok(())
            },
        )?;
        self.check_count(chunks.iter().map(|chunk| chunk.len() as u64).sum(), what)?;
        check_isolated(self.vertex_count.into(), self.entries, what)
            .map_err(|fault| fault.on_line(self.line))?;
        Ok(chunks)
    }
}

/// Refuses far more vertices than the entries, which `what` names, could touch.
pub(in crate::io) fn check_isolated(vertices: u64, entries: u64, what: &str) -> Parsed<()> {
    if vertices > 2 * entries + MAX_UNTOUCHED_VERTICES {
        return Err(Fault::new(format!(
            "{vertices} vertices are declared for {entries} {what}, and the limit is \
             {MAX_UNTOUCHED_VERTICES} isolated ones; an edge list takes sparse ids"
        )));
    }
    Ok(())
}

pub(super) fn check_square(rows: u64, columns: u64) -> Parsed<()> {
    if rows != columns {
        return Err(Fault::new(format!(
            "the matrix is rectangular, {rows} by {columns}, so its rows and columns are not the \
             same vertices; expected a square matrix"
        )));
    }
    Ok(())
}

/// The next line that is neither empty nor a comment, with its number. `wanted` names it.
pub(super) fn header_line(
    blocks: &mut Blocks,
    is_comment: fn(&[u8]) -> bool,
    wanted: &str,
) -> Parsed<(u64, Vec<u8>)> {
    while let Some((number, line)) = blocks.next_line()? {
        let line = trim(line);
        if !line.is_empty() && !is_comment(line) {
            return Ok((number, line.to_vec()));
        }
    }
    Err(Fault::at(
        blocks.lines_done().max(1),
        format!("expected {wanted}, found the end of the file"),
    ))
}

pub(super) fn is_percent_comment(line: &[u8]) -> bool {
    matches!(line, [b'%' | b'#', ..])
}

/// Sets a flag that all cores share. Writing it at every line would slow them down.
#[inline]
pub(super) fn raise(flag: &AtomicBool) {
    if !flag.load(Ordering::Relaxed) {
        flag.store(true, Ordering::Relaxed);
    }
}
