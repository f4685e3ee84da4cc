//! Launch shapes and small steps that all the builders share.
//!
//! As with `Stream`, the `unsafe` functions need every array to be live until the work is done.

use crate::Result;
use crate::engine::gpu::plan::build_memory::{slot_count, spare_shift};
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::upload::lists::OwnedOffsets;
use bfs_kernels::build::{Arcs, NarrowOffsets, ScanTiles, SumTiles, TILE, Tables};
use bfs_kernels::{Array, Csr, Kernel, Offsets, WARP_SIZE};

const BLOCK_THREADS: u32 = 256;
/// A launch that accesses memory at random takes this many arcs for each thread in one largest
/// block a multiprocessor, so that a small card gets short launches: 69M arcs on 132 of them.
const ARCS_PER_THREAD: u64 = 512;

/// Launches a kernel whose threads share `len` elements.
pub unsafe fn launch<K: Kernel>(stream: &Stream, len: u64, params: K) -> Result<()> {
    if len == 0 {
        return Ok(());
    }
    let mut shape = stream.full_grid::<K>(BLOCK_THREADS, 0)?;
    shape.blocks = len.div_ceil(shape.threads.into()).min(shape.blocks.into()) as u32;
    // SAFETY: the build kernels take any shape, and the caller vouches for `params`.
    unsafe { stream.launch(&params, shape) }
}

/// Launches a kernel whose warps share the tiles of `len` elements.
pub unsafe fn launch_on_tiles<K: Kernel>(stream: &Stream, len: u64, params: K) -> Result<()> {
    // SAFETY: the caller vouches for `params`.
    unsafe { launch(stream, len.div_ceil(TILE) * WARP_SIZE as u64, params) }
}

/// The arcs of a launch that accesses memory at random for each.
pub fn arcs_per_launch(stream: &Stream) -> u64 {
    let limits = stream.device().limits();
    limits.multiprocessors as u64 * limits.block_threads as u64 * ARCS_PER_THREAD
}

/// Launches a kernel over all arcs of a valid `graph`, in parts too short to trip a watchdog.
pub unsafe fn launch_on_arcs<K: Kernel>(
    stream: &Stream,
    graph: Csr,
    params: impl Fn(Arcs) -> K,
) -> Result<()> {
    let part = arcs_per_launch(stream);
    for first in (0..graph.targets.len).step_by(part as usize) {
        let len = part.min(graph.targets.len - first);
        // SAFETY: the part lies within the graph, and the caller vouches for the rest.
        unsafe { launch(stream, len, params(Arcs { graph, first, len }))? };
    }
    Ok(())
}

/// `len` elements with every byte set to `byte`.
pub fn filled<T: Copy>(stream: &Stream, len: u64, byte: u8) -> Result<Buffer<T>> {
    let buffer = Buffer::new(stream.device(), len)?;
    if len > 0 {
        // SAFETY: dropping the buffer waits for the fill.
        unsafe { stream.fill(buffer.array(), byte)? };
    }
    Ok(buffer)
}

/// Waits for the stream, and gives one element.
pub unsafe fn read_one<T: bytemuck::Pod>(stream: &Stream, from: Array<T>, index: u64) -> Result<T> {
    let mut value = [T::zeroed()];
    // SAFETY: the caller keeps `from` alive.
    unsafe { stream.read(&mut value, from.slice(index, 1))? };
    Ok(value[0])
}

/// Replaces each of `values` by the sum of those before it.
pub unsafe fn scan(stream: &Stream, values: Array<u64>) -> Result<()> {
    let sums = (values.len > TILE).then(|| Buffer::new(stream.device(), scan_room(values.len)));
    let sums = sums.transpose()?;
    // SAFETY: there is room for the sums, and dropping their buffer waits for the kernels.
    unsafe {
        scan_in(
            stream,
            values,
            sums.as_ref().map_or(Array::ABSENT, Buffer::array),
        )
    }
}

/// The sums that a scan of `len` values keeps.
fn scan_room(len: u64) -> u64 {
    match len.div_ceil(TILE) {
        0 | 1 => 0,
        tiles => tiles + scan_room(tiles),
    }
}

/// As [`scan`], with the sums in `room`.
pub unsafe fn scan_in(stream: &Stream, values: Array<u64>, room: Array<u64>) -> Result<()> {
    let (len, mut starts) = (values.len, Array::ABSENT);
    // SAFETY: there is a sum for each tile, and the caller keeps the arrays alive.
    unsafe {
        if len > TILE {
            let sums = room.slice(0, len.div_ceil(TILE));
            launch_on_tiles(stream, len, SumTiles { values, sums })?;
            scan_in(stream, sums, room.slice(sums.len, room.len - sums.len))?;
            starts = sums;
        }
        launch_on_tiles(stream, len, ScanTiles { values, starts })
    }
}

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
