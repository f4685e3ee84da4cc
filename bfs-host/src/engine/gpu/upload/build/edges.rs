//! Adjacency lists from edges: each arc becomes one key, and the sorted keys are the lists.

use super::sorter::Sorter;
use crate::engine::gpu::runtime::launch::{filled, launch, read_one};
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::runtime::transfer::Uploader;
use crate::engine::gpu::upload::lists::{Lists, OwnedOffsets, needs_wide_offsets};
use crate::graph::EdgeSource;
use crate::support::limits::{check_arc_count, check_vertices};
use crate::{Direction, Error, Result};
use bfs_kernels::build::{FindStarts, Groups, IdColumn, JoinEnds, KeepLowBits};

/// The lists of `Graph::from_edges`. The offsets are wide if `force_wide`, or if they must be.
pub fn from_edges(
    stream: &Stream,
    vertex_count: u32,
    edges: &dyn EdgeSource,
    direction: Direction,
    force_wide: bool,
) -> Result<Lists> {
    let len = edges.unit_count();
    let pairs = Buffer::<u32>::new(stream.device(), 2 * len)?;
    let mut uploader = Uploader::new(stream, 8 * len)?;
    let fill = |first: usize, mut to: &mut [[u32; 2]]| {
        edges.read(first as u64..(first + to.len()) as u64, &mut |run| {
            let part = to.split_off_mut(..run.len()).expect("each unit is an edge");
            part.copy_from_slice(run);
        });
    };
    // SAFETY: dropping the buffer waits for the copy.
    unsafe { uploader.start(pairs.array().cast(), fill)? };
    let ends = ends_of(IdColumn {
        words: pairs.array(),
        len: 2 * len,
        stride: 1,
        is_wide: 0,
        is_signed: 0,
    });
    let no_ids = Groups::consecutive(0);
    // SAFETY: the columns lie in `pairs`, and with no ids to look up, any value is safe.
    let arcs = unsafe { ArcKeys::join(stream, ends, no_ids, vertex_count, direction)? };
    if arcs.has_fault {
        let mut checked = Ok(());
        edges.read(0..len, &mut |run| {
            if checked.is_ok() {
                checked = check_vertices(run.as_flattened(), vertex_count);
            }
        });
        checked?;
    }
    drop((uploader, pairs));
    arcs.into_lists(stream, force_wide)
}

/// The sources and the targets of `rows`, in which they take turns.
pub(super) fn ends_of(rows: IdColumn) -> [IdColumn; 2] {
    [0, rows.words.len.min(1 << rows.is_wide)].map(|start| IdColumn {
        words: rows.words.slice(start, rows.words.len - start),
        len: rows.len / 2,
        stride: 2,
        ..rows
    })
}

/// A key for each arc, with repeats and self-loops, in no order.
pub(super) struct ArcKeys {
    keys: Buffer<u64>,
    vertex_count: u32,
    end_bits: u32,
    /// An end is no vertex.
    has_fault: bool,
}

impl ArcKeys {
    /// # Safety
    ///
    /// The columns must be live and equally long. If `ids` has keys, they must include every end.
    pub unsafe fn join(
        stream: &Stream,
        [sources, targets]: [IdColumn; 2],
        ids: Groups,
        vertex_count: u32,
        direction: Direction,
    ) -> Result<Self> {
        let keys = Buffer::new(stream.device(), direction.arcs(sources.len))?;
        let fault = filled(stream, 1, 0)?;
        let end_bits = (vertex_count.max(2) - 1).ilog2() + 1;
        let params = JoinEnds {
            sources,
            targets,
            ids,
            vertex_count: vertex_count.into(),
            end_bits: end_bits.into(),
            keys: keys.array(),
            has_fault: fault.array(),
        };
        // SAFETY: there is a key for each arc, the caller vouches for the rest, and the read waits.
        let has_fault = unsafe {
            launch(stream, sources.len, params)?;
            read_one(stream, fault.array(), 0)? != 0
        };
        Ok(Self {
            keys,
            vertex_count,
            end_bits,
            has_fault,
        })
    }

    /// Each list ascends, with no repeats or self-loops.
    pub fn into_lists(self, stream: &Stream, force_wide: bool) -> Result<Lists> {
        if self.has_fault {
            return Err(Error::invalid_argument(
                "an edge changed while its graph was built",
            ));
        }
        let (device, end_bits) = (stream.device(), self.end_bits);
        let mut sorter = Sorter::new(stream, self.keys)?;
        sorter.start(sorter.keys().len, 0, 2 * end_bits, end_bits)?;
        let keys = sorter.kept()?;
        let _keys = sorter.into_keys();
        check_arc_count(keys.len)?;

        let offset_count = u64::from(self.vertex_count) + 1;
        let offsets = match force_wide || needs_wide_offsets(keys.len) {
            true => OwnedOffsets::Wide(Buffer::new(device, offset_count)?),
            false => OwnedOffsets::Narrow(Buffer::new(device, offset_count)?),
        };
        let lists = Lists::new(offsets, Buffer::new(device, keys.len)?);
        let by_source = Groups {
            keys,
            base: 0,
            shift: end_bits.into(),
            starts: lists.csr().offsets,
        };
        let targets = KeepLowBits {
            wide: keys,
            narrow: lists.csr().targets,
            mask: (1 << end_bits) - 1,
        };
        // SAFETY: there is an offset for each source and a target for each key, and dropping the
        // keys waits.
        unsafe {
            launch(stream, offset_count, FindStarts(by_source))?;
            launch(stream, keys.len, targets)?;
        }
        stream.synchronize()?;
        Ok(lists)
    }
}
