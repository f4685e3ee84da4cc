//! The errors that the driver's status codes become.

use super::calls;
use super::status::Status;
use crate::{Error, Result};
use std::ffi::{CStr, c_char};

impl Status {
    /// `operation` completes the sentence "the CUDA driver failed to …".
    #[inline]
    pub fn check(self, operation: &'static str) -> Result<()> {
        match self {
            Self::SUCCESS => Ok(()),
            _ => Err(self.error(operation, "")),
        }
    }

    /// `log` is whatever else the driver said of the failure.
    #[cold]
    pub fn error(self, operation: &'static str, log: &str) -> Error {
        let name = self.text(calls::cuGetErrorName);
        let mut detail = match (name, self.text(calls::cuGetErrorString)) {
            (Some(name), Some(meaning)) => format!("{name}: {meaning}"),
            _ => "the driver does not describe this code".to_owned(),
        };
        for part in [log.trim(), self.advice()] {
            if !part.is_empty() {
                detail = format!("{detail}; {part}");
            }
        }
        Error::Driver {
            operation,
            code: self.0,
            detail,
        }
    }

    /// Whether `error` came from this status.
    pub fn is(self, error: &Error) -> bool {
        matches!(error, Error::Driver { code, .. } if *code == self.0)
    }

    fn text(self, describe: unsafe fn(Self, *mut *const c_char) -> Self) -> Option<String> {
        let mut text = std::ptr::null();
        // SAFETY: both lookups accept any code, and give null or a static C string.
        unsafe {
            (describe(self, &mut text) == Self::SUCCESS && !text.is_null())
                .then(|| CStr::from_ptr(text).to_string_lossy().into_owned())
        }
    }

    fn advice(self) -> &'static str {
        match self {
            Self::OUT_OF_MEMORY => "free some device memory, or use the CPU",
            Self::DEVICE_UNAVAILABLE => {
                "another process holds the card exclusively: wait for it, or choose another device"
            }
            Self::JIT_COMPILER_NOT_FOUND => {
                "install libnvidia-ptxjitcompiler, which is part of the driver"
            }
            Self::UNSUPPORTED_PTX_VERSION | Self::SYMBOL_NOT_FOUND => "update the NVIDIA driver",
            Self::JIT_DISABLED => "unset CUDA_DISABLE_PTX_JIT and CUDA_DISABLE_JIT",
            Self::ILLEGAL_ADDRESS
            | Self::LAUNCH_TIMEOUT
            | Self::MISALIGNED_ADDRESS
            | Self::LAUNCH_FAILED => {
                "a kernel failed, and CUDA is unusable until the process restarts"
            }
            Self::COOPERATIVE_LAUNCH_TOO_LARGE => {
                "this process has only a part of the card, as under MPS: give it all, or use the CPU"
            }
            Self::DRIVER_MISMATCH => {
                "the driver's library and kernel module differ: reboot, or reinstall the driver"
            }
            _ => "check the card with nvidia-smi, or use the CPU",
        }
    }
}
