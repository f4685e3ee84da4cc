//! The few driver calls that the library has no public form of: allocating, and waiting.

use crate::running::is_forked;
use libloading::Library;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError};
use pyo3::prelude::*;
use std::sync::OnceLock;

type Status = i32;
/// A `CUcontext`, which is a pointer that only the driver follows.
type Handle = usize;

const OUT_OF_MEMORY: Status = 2;

struct Driver {
    device: unsafe extern "C" fn(&mut i32, i32) -> Status,
    retain: unsafe extern "C" fn(&mut Handle, i32) -> Status,
    release: unsafe extern "C" fn(i32) -> Status,
    push: unsafe extern "C" fn(Handle) -> Status,
    pop: unsafe extern "C" fn(&mut Handle) -> Status,
    synchronize: unsafe extern "C" fn() -> Status,
    allocate: unsafe extern "C" fn(&mut u64, usize) -> Status,
    free: unsafe extern "C" fn(u64) -> Status,
    _library: Library,
}

impl Driver {
    fn get() -> PyResult<&'static Self> {
        static DRIVER: OnceLock<Result<Driver, libloading::Error>> = OnceLock::new();
        let failure = |error| PyRuntimeError::new_err(format!("cannot load the driver: {error}"));
        DRIVER.get_or_init(Self::load).as_ref().map_err(failure)
    }

    fn load() -> Result<Self, libloading::Error> {
        // SAFETY: loading the driver is sound at any time. The fields have the functions'
        // signatures, and are kept with the library.
        unsafe {
            let library = Library::new("libcuda.so.1")?;
            Ok(Self {
                device: *library.get(b"cuDeviceGet")?,
                retain: *library.get(b"cuDevicePrimaryCtxRetain")?,
                release: *library.get(b"cuDevicePrimaryCtxRelease_v2")?,
                push: *library.get(b"cuCtxPushCurrent_v2")?,
                pop: *library.get(b"cuCtxPopCurrent_v2")?,
                synchronize: *library.get(b"cuCtxSynchronize")?,
                allocate: *library.get(b"cuMemAlloc_v2")?,
                free: *library.get(b"cuMemFree_v2")?,
                _library: library,
            })
        }
    }
}

/// A share in a device's primary context, which PyTorch, CuPy and the library all use.
pub struct Context {
    driver: &'static Driver,
    device: i32,
    handle: Handle,
}

impl Context {
    /// An engine must have started the driver.
    pub fn retain(number: u32) -> PyResult<Self> {
        let (driver, mut device, mut handle) = (Driver::get()?, 0, 0);
        // SAFETY: the calls only write to the two locals.
        unsafe {
            check(
                (driver.device)(&mut device, number as i32),
                "find the device",
            )?;
            check((driver.retain)(&mut handle, device), "open the device")?;
        }
        Ok(Self {
            driver,
            device,
            handle,
        })
    }

    /// Waits for the work on every stream.
    pub fn wait(&self) -> PyResult<()> {
        // SAFETY: the context is current.
        self.call("wait for the device", || unsafe {
            (self.driver.synchronize)()
        })
    }

    pub fn allocate(&self, bytes: usize) -> PyResult<u64> {
        let mut address = 0;
        // SAFETY: the context is current, and the call only writes to the local.
        let allocate = || unsafe { (self.driver.allocate)(&mut address, bytes) };
        self.call("allocate a result", allocate)?;
        Ok(address)
    }

    /// `address` must come from `allocate`, and no new work may use it.
    pub unsafe fn free(&self, address: u64) {
        // If either fails, the context has stopped running work, and nothing is left to do.
        let _ = self.wait();
        // SAFETY: the context is current, and all earlier work has ended.
        let _ = self.call("free a result", || unsafe { (self.driver.free)(address) });
    }

    /// Makes the call in this context, and restores the thread's own.
    fn call(&self, operation: &str, call: impl FnOnce() -> Status) -> PyResult<()> {
        // SAFETY: `self` keeps the context alive.
        check(unsafe { (self.driver.push)(self.handle) }, operation)?;
        let status = call();
        // SAFETY: this balances the push, on the same thread.
        unsafe { (self.driver.pop)(&mut 0) };
        check(status, operation)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if !is_forked() {
            // SAFETY: this balances `retain`, in the process that called it.
            unsafe { (self.driver.release)(self.device) };
        }
    }
}

fn check(status: Status, operation: &str) -> PyResult<()> {
    match status {
        0 => Ok(()),
        OUT_OF_MEMORY => Err(PyMemoryError::new_err(format!(
            "out of device memory: there is too little to {operation}"
        ))),
        _ => Err(PyRuntimeError::new_err(format!(
            "the CUDA driver failed to {operation}, with code {status}"
        ))),
    }
}
