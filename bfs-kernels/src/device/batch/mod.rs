//! The kernels of batches, which [`crate::abi::batch`] describes.

pub(crate) mod commit;
pub(crate) mod per_block;
mod rows;
pub(crate) mod spread;

use crate::device::arch;

/// Shares `0..count` among the threads of the block.
#[inline(always)]
fn for_each_in_block(count: u32, mut visit: impl FnMut(u32)) {
    let mut index = arch::thread_index();
    while index < count {
        visit(index);
        index += arch::block_size();
    }
}
