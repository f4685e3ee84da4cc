//! Brings a finished search's labels to the host, moving no more than the question needs.

use crate::engine::backend::Label;
use crate::engine::gpu::runtime::device::Launch;
use crate::engine::gpu::runtime::stream::Stream;
use crate::engine::gpu::runtime::transfer::download;
use crate::support::host_memory;
use crate::{Result, UNREACHED};
use bfs_kernels::search::{Labels, ListVisits, WalkParents};
use bfs_kernels::{Array, WARP_SIZE};

/// Each parent is a dependent load, so a launch walks no more than this.
const STEPS_PER_WALK: usize = 1 << 18;
const BLOCK_THREADS: u32 = 256;

/// All arrays are live memory of the stream's device.
pub struct Results<'a> {
    pub stream: &'a Stream,
    pub labels: Labels,
    pub reached: u32,
    /// The reached vertices, if the device has a list of them.
    pub log: Option<Array<u32>>,
    /// Their visits, if the search has already sent them.
    pub sent: Option<&'a [[u32; 4]]>,
    /// Two words a vertex that are free between searches.
    pub scratch: Array<u32>,
}

impl Results<'_> {
    pub fn array(&self, label: Label) -> Array<u32> {
        match label {
            Label::Depth => self.labels.depths,
            Label::Parent => self.labels.parents,
            Label::NearestSource => self.labels.nearest,
        }
    }

    pub fn download(&self, label: Label, into: &mut [u32]) -> Result<()> {
        // SAFETY: the labels are live, and the facade only asks for those that exist.
        unsafe { download(self.stream, into, self.array(label)) }
    }

    pub fn visits(&self) -> Result<Vec<[u32; 4]>> {
        match (self.sent, self.log) {
            (Some(sent), _) => Ok(sent.to_vec()),
            (None, Some(log)) if 4 * log.len <= self.scratch.len => self.visits_in(log),
            _ => self.visits_from_labels(),
        }
    }

    fn visits_in(&self, log: Array<u32>) -> Result<Vec<[u32; 4]>> {
        let mut visits = host_memory::zeroed(log.len as usize)?;
        let params = ListVisits {
            labels: self.labels,
            vertices: log,
            visits: self.scratch.cast(),
        };
        // SAFETY: the log holds vertices, and the scratch has four words for each.
        unsafe {
            self.stream.launch(
                &params,
                self.stream.full_grid::<ListVisits>(BLOCK_THREADS, 0)?,
            )?;
            download(self.stream, &mut visits, self.scratch.cast())?;
        }
        Ok(visits)
    }

    fn visits_from_labels(&self) -> Result<Vec<[u32; 4]>> {
        let mut labels = host_memory::zeroed(self.labels.depths.len as usize)?;
        self.download(Label::Depth, &mut labels)?;
        let mut visits = Vec::new();
        host_memory::reserve(&mut visits, self.reached as usize)?;
        let reached = (0..).zip(&labels).filter(|&(_, &depth)| depth != UNREACHED);
        visits.extend(reached.map(|(vertex, &depth)| [vertex, depth, UNREACHED, UNREACHED]));
        for (column, label) in [(2, Label::Parent), (3, Label::NearestSource)] {
            if self.array(label).is_present() {
                self.download(label, &mut labels)?;
                for visit in &mut visits {
                    visit[column] = labels[visit[0] as usize];
                }
            }
        }
        Ok(visits)
    }

    pub fn depth(&self, vertex: u32) -> Result<u32> {
        let (mut depth, label) = ([0], self.labels.depths.slice(vertex.into(), 1));
        // SAFETY: the depths are live.
        unsafe { self.stream.read(&mut depth, label)? };
        Ok(depth[0])
    }

    /// The vertices from a source to `to`, which is at `depth`.
    pub fn path(&self, to: u32, depth: u32) -> Result<Vec<u32>> {
        let mut path = host_memory::filled(depth as usize + 1, to)?;
        let one_warp = Launch {
            blocks: 1,
            threads: WARP_SIZE,
            shared_bytes: 0,
            cooperative: false,
        };
        let mut from = to;
        for steps in path[1..].chunks_mut(STEPS_PER_WALK) {
            let walked = self.scratch.slice(0, steps.len() as u64);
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
}
