//! Running totals of an array on the device, which must be live until the work is done.

use super::launch::launch_on_tiles;
use super::stream::{Buffer, Stream};
use crate::Result;
use bfs_kernels::Array;
use bfs_kernels::build::{ScanTiles, SumTiles, TILE, scan_room};

/// Replaces each of `values` by the sum of those before it.
pub unsafe fn scan(stream: &Stream, values: Array<u64>) -> Result<()> {
    let sums = (values.len > TILE).then(|| Buffer::new(stream.device(), scan_room(values.len)));
    let sums = sums.transpose()?;
    let room = sums.as_ref().map_or(Array::ABSENT, Buffer::array);
    // SAFETY: there is room for the sums, and dropping their buffer waits for the kernels.
    unsafe { scan_in(stream, values, room) }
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
