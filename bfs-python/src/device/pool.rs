//! Device memory for results. It is reused, as allocating takes longer than many a search.

use super::driver::Context;
use crate::graph::lock;
use crate::running::is_forked;
use pyo3::PyResult;
use std::sync::{Arc, Mutex, Weak};

/// Enough for a loop that holds depths and parents while it asks for the next.
const MOST_SPARES: usize = 4;

/// One graph's spare buffers, each of a `u32` a vertex.
pub struct Pool {
    context: Arc<Context>,
    spares: Mutex<Vec<Buffer>>,
    pub device: u32,
    pub len: u32,
}

impl Pool {
    pub fn new(device: u32, len: u32) -> PyResult<Self> {
        Ok(Self {
            context: Arc::new(Context::retain(device)?),
            spares: Mutex::default(),
            device,
            len,
        })
    }

    /// A buffer that nothing else reads or writes.
    pub fn lease(self: &Arc<Self>) -> PyResult<Lease> {
        let spare = lock(&self.spares).pop();
        let buffer = match spare {
            // DLPack lets a consumer give a buffer up while its kernels, on any stream, still use it.
            Some(buffer) => self.context.wait().map(|()| buffer)?,
            None => Buffer {
                address: self.context.allocate(4 * self.len.max(1) as usize)?,
                context: self.context.clone(),
            },
        };
        Ok(Lease {
            address: buffer.address,
            buffer: Some(buffer),
            pool: Arc::downgrade(self),
        })
    }
}

struct Buffer {
    context: Arc<Context>,
    address: u64,
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the address is from this context's `allocate`, and its last user is gone.
        unsafe { self.context.free(self.address) }
    }
}

/// A buffer in use. It may outlive its pool.
pub struct Lease {
    pub address: u64,
    pub pool: Weak<Pool>,
    buffer: Option<Buffer>,
}

impl Drop for Lease {
    fn drop(&mut self) {
        if is_forked() {
            return std::mem::forget(self.buffer.take());
        }
        if let Some(pool) = self.pool.upgrade() {
            let mut spares = lock(&pool.spares);
            if spares.len() < MOST_SPARES {
                spares.extend(self.buffer.take());
            }
        }
    }
}
