//! Small steps that the builders share.

use crate::Result;
use crate::engine::gpu::plan::build_memory::{slot_count, spare_shift};
use crate::engine::gpu::runtime::launch::{filled, launch};
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::upload::lists::OwnedOffsets;
use bfs_kernels::Offsets;
use bfs_kernels::build::{NarrowOffsets, Tables};

/// Keeps `offsets` if they are to be `wide`, and otherwise trades them for narrow ones.
pub fn with_width(stream: &Stream, offsets: Buffer<u64>, wide: bool) -> Result<OwnedOffsets> {
    if wide {
        return Ok(OwnedOffsets::Wide(offsets));
    }
    let wide = offsets.array();
    let narrowed = Buffer::new(stream.device(), wide.len)?;
    let narrow = narrowed.array();
    // SAFETY: the buffers are equally long, and dropping either waits for the kernel.
    unsafe { launch(stream, wide.len, NarrowOffsets { wide, narrow })? };
    Ok(OwnedOffsets::Narrow(narrowed))
}

/// Empty sets for the `insertions`, which end at `total`, and the buffer that holds them.
pub fn empty_tables(
    stream: &Stream,
    insertions: Offsets,
    total: u64,
) -> Result<(Tables, Buffer<u32>)> {
    let slots = filled(stream, slot_count(total), 0xff)?;
    let tables = Tables {
        insertions,
        slots: slots.array(),
        spare_shift: spare_shift(total),
    };
    Ok((tables, slots))
}
