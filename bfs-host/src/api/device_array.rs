//! Results that stay on the GPU, and outlive their search.

use crate::engine::gpu::runtime::stream::Buffer;
use crate::{DeviceBuffers, Query, Result, Searcher};
use std::sync::mpsc::{Receiver, SyncSender};

/// Enough for a loop that holds depths and parents while it asks for the next.
pub(super) const MOST_SPARES: usize = 4;

/// One `u32` for each vertex, in the primary context of the graph's GPU. It keeps that context
/// alive, and its owner may read and write it.
///
/// It may be dropped while kernels still use it: they are waited for before its memory is freed or
/// used again.
///
/// ```no_run
/// use bfs_host::{Engine, Graph, Query, Searcher};
///
/// let chain = Graph::generate("chain:3".parse()?, 1)?;
/// let mut searcher = Searcher::new(&Engine::gpu(0)?.upload(&chain)?)?;
/// let (depths, _parents) = searcher.search_to_device(&Query::new(&[0]))?;
/// drop(searcher);
/// println!("the depths are at {:#x}", depths.address());
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Debug)]
pub struct DeviceArray {
    /// `None` only while it is dropped.
    memory: Option<Buffer<u32>>,
    spares: SyncSender<Buffer<u32>>,
}

impl DeviceArray {
    /// Its device address, which is a multiple of 256.
    pub fn address(&self) -> u64 {
        self.memory().array().address
    }

    /// Copies it to the host, once all work on the device has finished.
    ///
    /// # Errors
    ///
    /// If host memory runs out, or the driver fails.
    pub fn to_vec(&self) -> Result<Vec<u32>> {
        self.memory().to_vec()
    }

    /// Copies it on the device, once all work there has finished.
    ///
    /// # Errors
    ///
    /// If device memory runs out, or the driver fails.
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self {
            memory: Some(self.memory().try_clone()?),
            spares: self.spares.clone(),
        })
    }

    fn memory(&self) -> &Buffer<u32> {
        self.memory.as_ref().expect("it is not being dropped")
    }
}

impl Drop for DeviceArray {
    fn drop(&mut self) {
        // It is freed if its searcher is gone, or has enough.
        let _ = self.memory.take().map(|own| self.spares.try_send(own));
    }
}

/// The memory of a searcher's dropped arrays. Allocating takes longer than many a search.
pub(super) type Spares = (SyncSender<Buffer<u32>>, Receiver<Buffer<u32>>);

impl Searcher {
    /// Runs `query` into new arrays on the GPU: the depths, and the parents if it asks for them.
    /// The searcher keeps the memory of up to four dropped arrays, for its next ones.
    ///
    /// # Errors
    ///
    /// As for [`search`](Self::search), and on the CPU.
    pub fn search_to_device(
        &mut self,
        query: &Query<'_>,
    ) -> Result<(DeviceArray, Option<DeviceArray>)> {
        let depths = self.device_array()?;
        let parents = query.parents.then(|| self.device_array()).transpose()?;
        let buffers = DeviceBuffers {
            depths: depths.address(),
            parents: parents.as_ref().map(DeviceArray::address),
        };
        // SAFETY: the graph's device made the arrays, of its length, and nobody else has them yet.
        unsafe { self.search_into(query, buffers) }?;
        Ok((depths, parents))
    }

    fn device_array(&self) -> Result<DeviceArray> {
        let (device, (sender, receiver)) = (&self.graph.engine.needed_gpu()?.device, &self.spares);
        let memory = match receiver.try_recv() {
            Ok(spare) => device.wait_until_idle().map(|()| spare)?,
            Err(_) => Buffer::new(device, self.graph.vertex_count().into())?,
        };
        Ok(DeviceArray {
            memory: Some(memory),
            spares: sender.clone(),
        })
    }
}
