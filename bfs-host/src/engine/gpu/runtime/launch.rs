//! Launches the kernels that take any number of blocks, and no shared memory.
//!
//! As with `Stream`, the `unsafe` functions need every array to be live until the work is done.

use super::stream::{Buffer, Stream};
use crate::Result;
use bfs_kernels::build::{Arcs, TILE};
use bfs_kernels::{Array, Csr, Kernel, WARP_SIZE};

const BLOCK_THREADS: u32 = 256;
/// A launch that accesses memory at random takes this many arcs for each thread in one largest
/// block a multiprocessor, so that a small card gets short launches: 69M arcs on 132 of them.
const ARCS_PER_THREAD: u64 = 512;

/// Launches a kernel on as many threads as the card holds.
pub unsafe fn launch_everywhere<K: Kernel>(stream: &Stream, params: &K) -> Result<()> {
    // SAFETY: the caller vouches for `params`.
    unsafe { launch(stream, u64::MAX, *params) }
}

/// Launches a kernel whose threads share `len` elements.
pub unsafe fn launch<K: Kernel>(stream: &Stream, len: u64, params: K) -> Result<()> {
    if len == 0 {
        return Ok(());
    }
    let mut shape = stream.full_grid::<K>(BLOCK_THREADS, 0)?;
    shape.blocks = len.div_ceil(shape.threads.into()).min(shape.blocks.into()) as u32;
    // SAFETY: these kernels take any shape, and the caller vouches for `params`.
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
