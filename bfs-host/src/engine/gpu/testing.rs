//! Runs the unit tests of this module under the emulator and on a GPU.

use super::emulated::{Emulator, EmulatorSettings};
use super::runtime::device::Device;
use super::runtime::stream::Stream;
use std::sync::Arc;

/// Runs `test` on an emulated device, and checks that it leaves nothing allocated.
pub fn emulate(settings: EmulatorSettings, test: impl FnOnce(&Stream)) -> Arc<Emulator> {
    let emulator = Arc::new(Emulator::new(settings));
    let device: Arc<dyn Device> = emulator.clone();
    test(&Stream::new(&device).unwrap());
    assert_eq!(emulator.usage().live_resources, 0, "a resource leaked");
    emulator
}

#[cfg(feature = "gpu")]
pub fn gpu_stream() -> Stream {
    Stream::new(&super::driver::open(0).unwrap()).unwrap()
}

/// Declares two tests for each function of a `&Stream`: one emulated, and one on a GPU.
macro_rules! on_each_device {
    ($($test:ident),* $(,)?) => {
        mod emulated {
            $(#[test]
            fn $test() {
                crate::engine::gpu::testing::emulate(Default::default(), super::$test);
            })*
        }

        #[cfg(feature = "gpu")]
        mod on_gpu {
            $(#[test]
            #[ignore = "needs an NVIDIA GPU"]
            fn $test() {
                super::$test(&crate::engine::gpu::testing::gpu_stream());
            })*
        }
    };
}
pub(crate) use on_each_device;
