//! Finds the driver and its cards, and checks that they can run the kernels.

use super::card::Card;
use super::context::Context;
use super::kernels::Kernels;
use super::status::Status;
use super::{calls, ptx};
use crate::engine::gpu::runtime::device::{Device, Limits};
use crate::{DeviceInfo, Error, Result};
use cust::sys::CUdevice_attribute::{self, *};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// The cards in use, so that engines on the same one share its compiled kernels.
static OPEN_CARDS: Mutex<BTreeMap<u32, Weak<Card>>> = Mutex::new(BTreeMap::new());

/// The card with the number `device`. It is closed when its last user is dropped.
pub fn open(device: u32) -> Result<Arc<dyn Device>> {
    let mut cards = OPEN_CARDS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(card) = cards.get(&device).and_then(Weak::upgrade) {
        return Ok(card);
    }
    let (version, count) = start_driver()?;
    let card = match count {
        0 => return Err(Error::NoDevice),
        _ if device >= count => return Err(Error::DeviceOutOfRange { device, count }),
        _ => Arc::new(Hardware::new(device)?.open(version)?),
    };
    cards.insert(device, Arc::downgrade(&card));
    Ok(card)
}

/// Whether a card is open, so that opening it again costs nothing.
pub fn is_running() -> bool {
    let cards = OPEN_CARDS.lock().unwrap_or_else(PoisonError::into_inner);
    cards.values().any(|card| card.strong_count() != 0)
}

/// Every visible card, also those that are too old to open.
pub fn devices() -> Result<Vec<DeviceInfo>> {
    let (version, count) = start_driver()?;
    let describe = |number| Hardware::new(number)?.describe(version);
    (0..count).map(describe).collect()
}

/// Makes no context, and so locks nobody out of a card in exclusive mode.
#[cfg(feature = "internals")]
pub fn device_count() -> Result<u32> {
    Ok(start_driver()?.1)
}

/// Gives its version, and the number of cards.
fn start_driver() -> Result<((u32, u32), u32)> {
    let version = driver_version()?;
    if version < ptx::OLDEST_DRIVER {
        return Err(Error::DriverTooOld {
            found: version,
            needed: ptx::OLDEST_DRIVER,
        });
    }
    let mut count = 0;
    // SAFETY: the driver may be initialised any number of times, and the pointer is to a local.
    unsafe {
        match calls::cuInit(0) {
            Status::SUCCESS => calls::cuDeviceGetCount(&mut count).check("count the devices")?,
            Status::NO_DEVICE => {}
            status => return Err(status.error("start", "")),
        }
    }
    Ok((version, count as u32))
}

fn driver_version() -> Result<(u32, u32)> {
    let no_driver = |reason: &str| Error::NoDriver {
        reason: reason.to_owned(),
    };
    #[cfg(load_driver)]
    super::loader::library().map_err(no_driver)?;

    let mut version = 0;
    // SAFETY: the pointer is to a local, and this call needs no initialisation.
    match unsafe { calls::cuDriverGetVersion(&mut version) } {
        Status::SUCCESS if version > 0 => Ok((version as u32 / 1000, version as u32 % 1000 / 10)),
        Status::SUCCESS | Status::STUB_LIBRARY => {
            Err(no_driver("the libcuda that was found is a toolkit's stub"))
        }
        status => Err(status.error("report its version", "")),
    }
}

/// A card that has not been opened.
///
/// Not `cust`'s `Device`, which cannot ask about cooperative launches or opt-in shared memory.
struct Hardware(cust::sys::CUdevice);

impl Hardware {
    fn new(number: u32) -> Result<Self> {
        let mut device = 0;
        // SAFETY: the pointer is to a local.
        unsafe { calls::cuDeviceGet(&mut device, number as i32) }.check("find the device")?;
        Ok(Self(device))
    }

    fn open(&self, driver_version: (u32, u32)) -> Result<Card> {
        let found = self.compute_capability()?;
        if found < ptx::OLDEST_CARD {
            return Err(Error::CardTooOld {
                name: self.name()?,
                found,
                needed: ptx::OLDEST_CARD,
            });
        }
        if self.attribute(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH)? == 0 {
            let lack = "it has no cooperative launches under this driver";
            return Err(Status::NOT_SUPPORTED.error("open the device", lack));
        }
        let context = Context::retain(self.0)?;
        // Under MPS, the count of multiprocessors is that of the current context.
        let entered = context.enter()?;
        let limits = Limits {
            multiprocessors: self.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
            block_threads: self.attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
            block_shared_bytes: self
                .attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?,
        };
        drop(entered);
        let kernels = Kernels::new(driver_version, limits.block_shared_bytes);
        Ok(Card::new(context, kernels, limits, self.total_bytes()?))
    }

    fn describe(&self, driver_version: (u32, u32)) -> Result<DeviceInfo> {
        // A card that is full or held by another process has no context, and nothing free for us.
        let free_bytes = Context::retain(self.0).and_then(|context| context.free_bytes());
        Ok(DeviceInfo {
            name: self.name()?,
            compute_capability: self.compute_capability()?,
            multiprocessors: self.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
            total_bytes: self.total_bytes()?,
            free_bytes: free_bytes.unwrap_or(0),
            driver_version,
        })
    }

    fn attribute(&self, attribute: CUdevice_attribute) -> Result<u32> {
        let mut value = 0;
        // SAFETY: the pointer is to a local.
        unsafe { calls::cuDeviceGetAttribute(&mut value, attribute as i32, self.0) }
            .check("describe the device")?;
        Ok(value as u32)
    }

    fn compute_capability(&self) -> Result<(u32, u32)> {
        let major = self.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
        let minor = self.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
        Ok((major, minor))
    }

    fn name(&self) -> Result<String> {
        let mut name = [0u8; 256];
        // SAFETY: the buffer has the stated size.
        unsafe { calls::cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as i32, self.0) }
            .check("name the device")?;
        Ok(calls::text_in(&name))
    }

    fn total_bytes(&self) -> Result<u64> {
        let mut bytes = 0;
        // SAFETY: the pointer is to a local.
        unsafe { calls::cuDeviceTotalMem_v2(&mut bytes, self.0) }
            .check("measure the device's memory")?;
        Ok(bytes as u64)
    }
}
