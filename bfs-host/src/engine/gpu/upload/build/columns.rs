//! Adjacency lists from columns of integer ids, in host or device memory.

use super::edges::{ArcKeys, ends_of};
use super::numbering::{Rows, SortedIds};
use crate::engine::edges::{Edges, Ends};
use crate::engine::gpu::plan::build_memory::{id_bytes, lists_peak_bytes, sort_bytes};
use crate::engine::gpu::plan::tuning::Tuning;
use crate::engine::gpu::runtime::download::download;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::upload::budget::Budget;
use crate::engine::gpu::upload::lists::Lists;
use crate::support::host_memory::collect;
use crate::{Column, DeviceColumn, IdType, Result};
use bfs_kernels::Array;
use bfs_kernels::build::IdColumn;
use bytemuck::cast_slice;

/// The lists and the ids of `Graph::from_columns`, for checked `edges` whose ids have `id_type`.
/// `None` unless they are integers that fit 64 bits, in chunks of one type for each column.
pub fn from_columns(
    stream: &Stream,
    edges: &Edges<'_>,
    id_type: IdType,
    tuning: Tuning,
    budget: &Budget,
) -> Result<Option<(Lists, SortedIds)>> {
    let are_signed = match id_type {
        IdType::Signed(..=64) => true,
        IdType::Unsigned(_) => false,
        _ => return Ok(None),
    };
    let (mut columns, mut rows, mut on_host) = (Vec::new(), Vec::new(), Vec::new());
    match edges.ends {
        Ends::Host(ends) => on_host.extend(ends),
        Ends::Rows(rows) => on_host.push(rows),
        Ends::Device(ends) => columns.extend(ends.map(in_place)),
    }
    rows.extend(columns.iter().map(|&on_device| Rows {
        on_device,
        on_host: &[],
    }));
    on_host.push(edges.vertices);
    let on_host: Option<Vec<_>> = on_host.into_iter().map(Chunks::of).collect();
    let Some(on_host) = on_host else {
        return Ok(None);
    };
    // Each column starts at a multiple of eight bytes.
    let words = |chunks: &Chunks| chunks.words().next_multiple_of(2);
    let (all_words, mut start) = (on_host.iter().map(words).sum::<u64>(), 0);
    budget.held.set(4 * all_words);
    budget.check(sort_bytes(0))?;
    let copies = Buffer::<u32>::new(stream.device(), all_words)?;
    for chunks in &on_host {
        columns.push(chunks.place(copies.array().slice(start, chunks.words()), &mut rows));
        start += words(chunks);
    }

    let ends = match edges.ends {
        Ends::Rows(_) => ends_of(columns[0]),
        _ => [columns[0], columns[1]],
    };

    // SAFETY: the rows are in `copies`, or the maker of `edges` has vouched for them.
    let ids = unsafe { SortedIds::of(stream, &mut rows, are_signed, tuning.round_ids, budget)? };
    let (vertices, arcs) = (ids.len(), edges.direction.arcs(ends[0].len));
    budget.held.set(id_bytes(vertices.into()));
    budget.check(lists_peak_bytes(vertices.into(), arcs, 4 * all_words))?;
    let (table, table_memory) = ids.table(stream)?;
    // SAFETY: the ends are equally long, and the table has all their ids.
    let arcs = unsafe { ArcKeys::join(stream, ends, table, vertices, edges.direction)? };
    drop((copies, table_memory));
    let lists = arcs.into_lists(stream, tuning.wide_offsets != 0)?;
    Ok(Some((lists, ids)))
}

/// A checked column's ids, in two's complement.
pub fn download_column(stream: &Stream, column: DeviceColumn) -> Result<Vec<u64>> {
    let column = in_place(column);
    // SAFETY: the maker of the edges has vouched for the column.
    let words = unsafe { download(stream, column.words)? };
    let rows =
        (0..column.len).map(|row| &words[((row * column.stride) << column.is_wide) as usize..]);
    let ids = rows.map(|row| match (column.is_wide, column.is_signed) {
        (0, 0) => u64::from(row[0]),
        (0, _) => row[0] as i32 as u64,
        _ => u64::from(row[1]) << 32 | u64::from(row[0]),
    });
    collect(column.len as usize, ids)
}

fn in_place(column: DeviceColumn) -> IdColumn {
    let mut rows = empty_column(column.id_type);
    let spanned = (column.len.checked_sub(1)).map_or(0, |last| last * column.stride + 1);
    rows.words = Array::new(column.address, spanned << rows.is_wide);
    (rows.len, rows.stride) = (column.len, column.stride);
    rows
}

fn empty_column(id_type: IdType) -> IdColumn {
    IdColumn {
        words: Array::ABSENT,
        len: 0,
        stride: 1,
        is_wide: matches!(id_type, IdType::Signed(64) | IdType::Unsigned(64)).into(),
        is_signed: matches!(id_type, IdType::Signed(_)).into(),
    }
}

/// A column of integers in host memory, as words.
struct Chunks<'a> {
    /// Those of all the chunks that have rows.
    id_type: Option<IdType>,
    chunks: Vec<&'a [u32]>,
}

impl<'a> Chunks<'a> {
    fn of(column: Column<'a>) -> Option<Self> {
        let (id_type, chunks) = (None, Vec::new());
        Self { id_type, chunks }.with(column)
    }

    fn with(mut self, column: Column<'a>) -> Option<Self> {
        self.chunks.push(match column {
            _ if column.is_empty() => return Some(self),
            Column::Chunks(all) => return all.iter().copied().try_fold(self, Self::with),
            Column::I32(rows) => cast_slice(rows),
            Column::U32(rows) => rows,
            Column::I64(rows) => cast_slice(rows),
            Column::U64(rows) => cast_slice(rows),
            _ => return None,
        });
        let id_type = column.id_type().ok()??;
        (*self.id_type.get_or_insert(id_type) == id_type).then_some(self)
    }

    fn words(&self) -> u64 {
        self.chunks.iter().map(|words| words.len() as u64).sum()
    }

    /// The column as it will lie in `room`. Each chunk is added to `rows`.
    fn place(&self, room: Array<u32>, rows: &mut Vec<Rows<'a>>) -> IdColumn {
        let empty = empty_column(self.id_type.unwrap_or(IdType::Signed(32)));
        let lying_in = |words: Array<u32>| IdColumn {
            words,
            len: words.len >> empty.is_wide,
            ..empty
        };
        let mut start = 0;
        for &on_host in &self.chunks {
            let on_device = lying_in(room.slice(start, on_host.len() as u64));
            rows.push(Rows { on_device, on_host });
            start += on_device.words.len;
        }
        lying_in(room)
    }
}
