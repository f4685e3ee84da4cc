//! Formats whose header declares how many vertices and entries follow.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::io::ids::Chunks;
use crate::io::text::{Blocks, Lines, is_space, trim};
use crate::io::{Fault, Parsed, Remedy};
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

    /// The same for edges, of which a `partial` file may have fewer.
    pub fn check_edges(self, found: u64, what: &str, partial: bool) -> Parsed<()> {
        match self.check_count(found, what) {
            Err(_) if found < self.entries && partial => Ok(()),
            Err(fault) if found < self.entries => {
                Err(fault.advise(Remedy::Partial, "reads what there is"))
            }
            outcome => outcome,
        }
    }

    /// Reads the rest of the file as [`parse_lines`] does, and checks the number of entries.
    pub fn read_entries(
        self,
        blocks: Blocks,
        what: &str,
        partial: bool,
        entry: impl Fn(&[u8]) -> Parsed<Option<[u32; 2]>> + Sync,
    ) -> Parsed<Chunks> {
        let chunks = parse_lines(blocks, entry)?;
        let found = chunks.iter().map(|chunk| chunk.len() as u64).sum();
        self.check_edges(found, what, partial)?;
        check_isolated(self.vertex_count.into(), found, what)
            .map_err(|fault| fault.on_line(self.line))?;
        Ok(chunks)
    }
}

/// What `entry` makes of each line that is left, block by block. It gets those that are not empty,
/// without their padding, and returns `None` for a comment.
pub(super) fn parse_lines<T: Send>(
    blocks: Blocks,
    entry: impl Fn(&[u8]) -> Parsed<Option<T>> + Sync,
) -> Parsed<Vec<Vec<T>>> {
    let parse_block = |lines: &mut Lines| {
        let mut entries = Vec::new();
        while let Some(line) = lines.next().map(trim) {
            if !line.is_empty() {
                entries.extend(entry(line).map_err(|fault| fault.on_line(lines.number()))?);
            }
        }
        Ok(host_memory::collect(entries.len(), entries)?)
    };
    let mut chunks = Vec::new();
    blocks.parse(parse_block, |entries, _| {
        chunks.push(entries);
        Ok(())
    })?;
    Ok(chunks)
}

/// The fields between any of the usual separators, as some collections write these formats with commas.
pub(super) fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    (line.split(|&byte| is_space(byte) || b",;|".contains(&byte))).filter(|field| !field.is_empty())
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
