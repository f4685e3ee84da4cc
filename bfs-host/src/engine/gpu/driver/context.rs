//! A share in a device's primary context.

use super::calls;
use crate::Result;
use cust::sys::{CUcontext, CUdevice};
use std::marker::PhantomData;
use std::ptr::null_mut;

/// Keeps the primary context alive. It never sets the context's flags, and never resets it.
///
/// Not `cust`'s `Context`, whose `new` and `clone` replace the calling thread's current context.
#[derive(Debug)]
pub struct Context {
    device: CUdevice,
    handle: CUcontext,
}

// SAFETY: the driver lets any threads use one context at once.
unsafe impl Send for Context {}
// SAFETY: as for `Send`.
unsafe impl Sync for Context {}

impl Context {
    pub fn retain(device: CUdevice) -> Result<Self> {
        let mut handle = null_mut();
        // SAFETY: the pointer is to a local. This does not change the current context.
        unsafe { calls::cuDevicePrimaryCtxRetain(&mut handle, device) }.check("open the device")?;
        Ok(Self { device, handle })
    }

    pub fn device(&self) -> CUdevice {
        self.device
    }

    /// Makes this the thread's context until the guard is dropped.
    #[inline]
    pub fn enter(&self) -> Result<Entered<'_>> {
        // SAFETY: `self` keeps the context alive.
        unsafe { calls::cuCtxPushCurrent_v2(self.handle) }.check("enter the device's context")?;
        Ok(Entered(PhantomData))
    }

    pub fn free_bytes(&self) -> Result<u64> {
        let _entered = self.enter()?;
        let (mut free, mut total) = (0, 0);
        // SAFETY: the pointers are to locals.
        unsafe { calls::cuMemGetInfo_v2(&mut free, &mut total) }.check("measure free memory")?;
        Ok(free as u64)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: this balances `retain`, and no guard is left, since each borrows `self`.
        let _ = unsafe { calls::cuDevicePrimaryCtxRelease_v2(self.device) };
    }
}

/// Proof that a context is current. It stays on its thread, and restores the caller's when dropped.
#[must_use]
pub struct Entered<'a>(PhantomData<(&'a Context, *const ())>);

impl Entered<'_> {
    /// Waits for all work in the context, before something that it may use is released. If the wait
    /// fails, the context has stopped running work.
    pub fn drain(&self) {
        // SAFETY: the context is current.
        let _ = unsafe { calls::cuCtxSynchronize() };
    }
}

impl Drop for Entered<'_> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this balances the push in `enter`, on the same thread.
        let _ = unsafe { calls::cuCtxPopCurrent_v2(&mut null_mut()) };
    }
}
