//! The PTX as `toolchain/build-ptx` has assembled it for common cards, which spares the driver
//! seconds of compiling.

use super::ptx::made_from;

/// Older drivers cannot unpack the image, and not all of them say so when it is loaded.
pub const OLDEST_DRIVER: (u32, u32) = (12, 4);

const FILE: &[u8] = include_bytes!("../../../../ptx/kernels.fatbin");
/// The line with the source hash, which comes before the image.
const HEADER_BYTES: usize = 64;

const _: () = assert!(
    made_from(FILE, bfs_kernels::SOURCE_HASH),
    "bfs-kernels has changed since bfs-host/ptx/kernels.fatbin was made: run toolchain/build-ptx"
);

/// A fat binary of all kernels, aligned as the driver needs it.
pub fn image() -> Vec<u64> {
    bytemuck::pod_collect_to_vec(&FILE[HEADER_BYTES..])
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_image_starts_with_the_signature_of_a_fat_binary() {
        assert_eq!(super::image()[0] as u32, 0xba55_ed50);
    }
}
