//! Brings a finished search's labels to the host, moving no more than the question needs.

use crate::Result;
use crate::engine::backend::{Label, LabelColumn, Results};
use crate::engine::gpu::runtime::device::Launch;
use crate::engine::gpu::runtime::download::Downloader;
use crate::engine::gpu::runtime::launch::launch;
use crate::engine::gpu::runtime::stream::Stream;
use crate::support::host_memory;
use bfs_kernels::results::{GatherLabels, NarrowDepths};
use bfs_kernels::search::{Labels, Progress, WalkParents, Workspace};
use bfs_kernels::{Array, WARP_SIZE};

/// Each parent is a dependent load, so a launch walks no more than this.
const STEPS_PER_WALK: usize = 1 << 18;

/// All arrays are live memory of the stream's device.
pub struct GpuResults<'a> {
    pub stream: &'a Stream,
    pub downloader: &'a Downloader,
    pub labels: Labels,
    pub progress: Progress,
    /// Its queues are free between searches. The next search reads its log and its visited set.
    pub workspace: &'a Workspace,
    /// Vertex, depth, parent and nearest source of the reached, if the search has sent them.
    pub sent: Option<&'a [[u32; 4]]>,
}

impl GpuResults<'_> {
    pub fn array(&self, label: Label) -> Array<u32> {
        match label {
            Label::Depth => self.labels.depths,
            Label::Parent => self.labels.parents,
            Label::NearestSource => self.labels.nearest,
        }
    }

    /// A bitmap of the reached vertices.
    pub fn visited(&self) -> Array<u32> {
        self.workspace.visited(self.progress.storage.visited_side)
    }

    /// One of the arrays is absent, and the other is a queue.
    pub(super) fn narrow_depths(&self, bytes: Array<u8>, halves: Array<u16>) -> Result<()> {
        let depths = self.labels.depths;
        let narrow = NarrowDepths {
            depths,
            bytes,
            halves,
        };
        // SAFETY: the depths are live, and a queue has a word for each.
        unsafe { launch(self.stream, depths.len, narrow) }
    }
}

impl Results for GpuResults<'_> {
    fn download(&self, label: Label, into: &mut [u32]) -> Result<()> {
        let (downloader, stream, deepest) = (self.downloader, self.stream, self.progress.depth);
        let may_narrow = label == Label::Depth && !downloader.is_small(into.len());
        let scratch = self.workspace.queue(0);
        // SAFETY: the arrays are live, and the facade only asks for labels that exist.
        unsafe {
            if may_narrow && deepest < u8::MAX.into() {
                self.narrow_depths(scratch.cast(), Array::ABSENT)?;
                downloader.fetch_with(stream, into, scratch.cast(), widen::<u8>)
            } else if may_narrow && deepest < u16::MAX.into() {
                self.narrow_depths(Array::ABSENT, scratch.cast())?;
                downloader.fetch_with(stream, into, scratch.cast(), widen::<u16>)
            } else {
                downloader.fetch(stream, into, self.array(label))
            }
        }
    }

    fn list(&self, _: &[u32], into: &mut [u32], beside: &mut [LabelColumn]) -> Result<()> {
        if let Some(sent) = self.sent {
            list_sent(sent, into, beside);
            return Ok(());
        }
        let (downloader, stream, ordered) = (self.downloader, self.stream, self.order()?);
        // SAFETY: the list is in a queue.
        unsafe { downloader.fetch(stream, into, ordered.vertices)? };
        for (label, column) in beside {
            let gather = GatherLabels {
                vertices: ordered.vertices,
                labels: self.array(*label),
                gathered: ordered.spare,
            };
            // SAFETY: the list holds vertices, and the facade only asks for labels that exist.
            unsafe {
                launch(stream, gather.vertices.len, gather)?;
                downloader.fetch(stream, column, gather.gathered)?;
            }
        }
        Ok(())
    }

    fn depths_of(&self, vertices: &[u32], into: &mut [u32]) -> Result<()> {
        if let &[vertex] = vertices {
            // SAFETY: the depths are live.
            return unsafe { (self.stream).read(into, self.labels.depths.slice(vertex.into(), 1)) };
        }
        let room = self.labels.depths.len as usize;
        for (vertices, into) in vertices.chunks(room).zip(into.chunks_mut(room)) {
            let gather = GatherLabels {
                vertices: self.workspace.queue(0).slice(0, vertices.len() as u64),
                labels: self.labels.depths,
                gathered: self.workspace.queue(1),
            };
            // SAFETY: the vertices have been checked, and each queue has room for so many.
            unsafe {
                self.stream.write(gather.vertices, vertices)?;
                launch(self.stream, gather.vertices.len, gather)?;
                self.downloader.fetch(self.stream, into, gather.gathered)?;
            }
        }
        Ok(())
    }

    fn path(&self, to: u32, depth: u32) -> Result<Vec<u32>> {
        let mut path = host_memory::filled(depth as usize + 1, to)?;
        let one_warp = Launch {
            blocks: 1,
            threads: WARP_SIZE,
            shared_bytes: 0,
            cooperative: false,
        };
        let mut from = to;
        for steps in path[1..].chunks_mut(STEPS_PER_WALK) {
            let walked = self.workspace.queues.slice(0, steps.len() as u64);
            let params = WalkParents {
                parents: self.labels.parents,
                path: walked,
                from: from.into(),
            };
            // SAFETY: `from` was reached, so all its ancestors have parents.
            unsafe {
                self.stream.launch(&params, one_warp)?;
                self.stream.read(steps, walked)?;
            }
            from = steps[steps.len() - 1];
        }
        path.reverse();
        Ok(path)
    }

    fn device_address(&self, label: Label) -> Option<u64> {
        let array = self.array(label);
        array.is_present().then_some(array.address)
    }

    #[cfg(feature = "internals")]
    fn time_steps(&self, room: &mut [u32]) -> Result<Vec<(&'static str, std::time::Duration)>> {
        self.time_each_step(room)
    }
}

/// Undoes [`NarrowDepths`].
fn widen<T: Copy + Into<u32>>(depths: &mut [u32], codes: &[T]) {
    for (depth, &code) in depths.iter_mut().zip(codes) {
        *depth = code.into().wrapping_sub(1);
    }
}

/// So few rows are sorted sooner than a launch would end.
fn list_sent(sent: &[[u32; 4]], into: &mut [u32], beside: &mut [LabelColumn]) {
    let mut rows = sent.to_vec();
    rows.sort_unstable_by_key(|&[vertex, depth, ..]| u64::from(depth) << 32 | u64::from(vertex));
    let copy = |column: &mut [u32], field: usize| {
        for (to, row) in column.iter_mut().zip(&rows) {
            *to = row[field];
        }
    };
    copy(into, 0);
    for (label, column) in beside {
        match label {
            Label::Depth => copy(column, 1),
            Label::Parent => copy(column, 2),
            Label::NearestSource => copy(column, 3),
        }
    }
}
