//! The driver's status codes.

use std::ffi::c_int;

/// A `CUresult` as the plain integer that it is: new drivers add codes.
///
/// Not `cust`'s `CudaError`, which turns each code that it does not list into `UnknownError`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
#[repr(transparent)]
pub struct Status(pub(super) c_int);

impl Status {
    pub const SUCCESS: Self = Self(0);
    pub const OUT_OF_MEMORY: Self = Self(2);
    pub const STUB_LIBRARY: Self = Self(34);
    pub const DEVICE_UNAVAILABLE: Self = Self(46);
    pub const NO_DEVICE: Self = Self(100);
    pub const INVALID_IMAGE: Self = Self(200);
    pub const NO_BINARY_FOR_GPU: Self = Self(209);
    pub const INVALID_PTX: Self = Self(218);
    pub const JIT_COMPILER_NOT_FOUND: Self = Self(221);
    pub const UNSUPPORTED_PTX_VERSION: Self = Self(222);
    pub const JIT_DISABLED: Self = Self(223);
    pub const INVALID_SOURCE: Self = Self(300);
    pub const SYMBOL_NOT_FOUND: Self = Self(302);
    pub const INITIALISATION_FAILED: Self = Self(303);
    pub const NOT_FOUND: Self = Self(500);
    pub const ILLEGAL_ADDRESS: Self = Self(700);
    pub const LAUNCH_TIMEOUT: Self = Self(702);
    pub const MISALIGNED_ADDRESS: Self = Self(716);
    pub const LAUNCH_FAILED: Self = Self(719);
    pub const COOPERATIVE_LAUNCH_TOO_LARGE: Self = Self(720);
    pub const NOT_SUPPORTED: Self = Self(801);
    pub const DRIVER_MISMATCH: Self = Self(803);

    /// For a failure that may not be an error.
    pub fn ok(self) -> Result<(), Self> {
        match self {
            Self::SUCCESS => Ok(()),
            _ => Err(self),
        }
    }

    /// Whether the driver could not take a kernel's code.
    pub fn is_failure_to_load(self) -> bool {
        matches!(
            self,
            Self::INVALID_IMAGE
                | Self::NO_BINARY_FOR_GPU
                | Self::INVALID_PTX
                | Self::JIT_COMPILER_NOT_FOUND
                | Self::UNSUPPORTED_PTX_VERSION
                | Self::INVALID_SOURCE
                | Self::SYMBOL_NOT_FOUND
                | Self::INITIALISATION_FAILED
                | Self::NOT_FOUND
        )
    }
}
