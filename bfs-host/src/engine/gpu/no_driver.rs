//! Stands in for the driver in a build without the `gpu` feature.

use super::runtime::device::Device;
use crate::{DeviceInfo, Error, Result};
use std::sync::Arc;

pub fn open(_device: u32) -> Result<Arc<dyn Device>> {
    Err(Error::NoGpuSupport)
}

pub fn devices() -> Result<Vec<DeviceInfo>> {
    Err(Error::NoGpuSupport)
}

pub fn is_running() -> bool {
    false
}
