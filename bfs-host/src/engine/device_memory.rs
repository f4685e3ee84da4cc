//! Descriptions of device memory that belongs to the caller.

use crate::support::limits::{check_arc_count, check_vertex_count};
use crate::{Column, Direction, Error, IdType, Result};

/// Adjacency lists in compressed sparse row form that are already on the device, for
/// [`Engine::borrow_csr`](crate::Engine::borrow_csr).
///
/// ```no_run
/// use bfs_host::{DeviceCsr, Direction, Engine, Searcher};
///
/// # let (vertex_count, arc_count, offsets, targets) = (0, 0, 0, 0);
/// // `offsets` and `targets` are device addresses from the application's own CUDA code.
/// let csr = DeviceCsr::new(vertex_count, arc_count, offsets, targets, Direction::Directed);
/// // SAFETY: the arrays are complete, and stay as they are until the searcher is dropped.
/// let graph = unsafe { Engine::gpu(0)?.borrow_csr(csr)? };
/// let depths = Searcher::new(&graph)?.run(0)?;
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct DeviceCsr {
    pub(crate) vertex_count: u32,
    pub(crate) arc_count: u64,
    pub(crate) offsets: u64,
    pub(crate) targets: u64,
    pub(crate) direction: Direction,
    pub(crate) wide_offsets: bool,
}

impl DeviceCsr {
    /// `offsets` is the device address of `vertex_count + 1` values of `u32`, and `targets` that of
    /// `arc_count`. They mean the same as in [`Graph::from_csr`](crate::Graph::from_csr).
    pub fn new(
        vertex_count: u32,
        arc_count: u64,
        offsets: u64,
        targets: u64,
        direction: Direction,
    ) -> Self {
        Self {
            vertex_count,
            arc_count,
            offsets,
            targets,
            direction,
            wide_offsets: false,
        }
    }

    /// The offsets are `u64`.
    pub fn wide_offsets(mut self) -> Self {
        self.wide_offsets = true;
        self
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_vertex_count(self.vertex_count.into())?;
        check_arc_count(self.arc_count)?;
        if !self.wide_offsets && self.arc_count > u32::MAX.into() {
            let reason = format!("{} arcs need 64-bit offsets", self.arc_count);
            return Err(Error::invalid_graph(reason));
        }
        let offset_bytes = if self.wide_offsets { 8 } else { 4 };
        check_address("offsets", self.offsets, offset_bytes)?;
        if self.arc_count > 0 {
            check_address("targets", self.targets, 4)?;
        }
        Ok(())
    }
}

/// Integer ids that are already on the device, for [`Edges::on_device`](crate::Edges::on_device).
///
/// ```no_run
/// use bfs_host::{DeviceColumn, Direction, Edges, Engine, IdType};
///
/// # let (pairs, len) = (0, 0);
/// // `pairs` is the device address of `len` rows of two `i64`s, from the application's own code.
/// let [from, to] = [0, 8].map(|at| DeviceColumn::new(pairs + at, len, IdType::Signed(64)));
/// // SAFETY: the rows are complete, and stay as they are until `build` returns.
/// let edges = unsafe { Edges::on_device(from.stride(2), to.stride(2), Direction::Directed) };
/// let built = Engine::gpu(0)?.build(&edges)?;
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct DeviceColumn {
    pub(crate) address: u64,
    pub(crate) len: u64,
    pub(crate) stride: u64,
    pub(crate) id_type: IdType,
}

impl DeviceColumn {
    /// `len` integers of 32 or 64 bits, side by side from the device address `address`.
    pub fn new(address: u64, len: u64, id_type: IdType) -> Self {
        Self {
            address,
            len,
            stride: 1,
            id_type,
        }
    }

    /// Each id lies this many integers after the one before, as in a column of a matrix.
    pub fn stride(mut self, integers: u64) -> Self {
        self.stride = integers;
        self
    }

    /// Gives a column of its type, which has a row if this has any.
    pub(crate) fn check(&self) -> Result<Column<'static>> {
        let rows = self.len.min(1) as usize;
        let (like, bytes) = match self.id_type {
            IdType::Signed(32) => (Column::I32(&[0][..rows]), 4),
            IdType::Unsigned(32) => (Column::U32(&[0][..rows]), 4),
            IdType::Signed(64) => (Column::I64(&[0][..rows]), 8),
            IdType::Unsigned(64) => (Column::U64(&[0][..rows]), 8),
            other => {
                return Err(Error::invalid_argument(format!(
                    "ids on a device must be integers of 32 or 64 bits, not {other}"
                )));
            }
        };
        check_arc_count(self.len)?;
        if self.len > 0 {
            check_address("ids", self.address, bytes)?;
        }
        let spanned = u128::from(self.len) * u128::from(self.stride) * u128::from(bytes);
        if spanned + u128::from(self.address) > u64::MAX.into() {
            return Err(Error::invalid_argument(
                "the column of ids would end past the last device address",
            ));
        }
        Ok(like)
    }
}

/// Device memory for the results of [`Searcher::search_into`](crate::Searcher::search_into).
///
/// Each address is that of one `u32` for each vertex, and is a multiple of 16.
///
/// ```no_run
/// use bfs_host::{DeviceBuffers, Query, Searcher};
///
/// # let graph = bfs_host::Engine::gpu(0)?.upload_edges(1, &[], bfs_host::Direction::Directed)?;
/// # let (stream, depths, parents) = (std::ptr::null_mut(), 0, 0);
/// // SAFETY: the application's `stream` outlives the searcher.
/// let mut searcher = unsafe { Searcher::on_stream(&graph, stream)? };
/// let buffers = DeviceBuffers::new(depths).parents(parents);
/// // SAFETY: each buffer holds a `u32` a vertex, and is left alone while `search` is alive.
/// let search = unsafe { searcher.search_into(&Query::new(&[0]), buffers)? };
/// assert_eq!(search.device_depths(), Some(depths));
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct DeviceBuffers {
    pub(crate) depths: u64,
    pub(crate) parents: Option<u64>,
}

impl DeviceBuffers {
    /// The depths go to the device address `depths`.
    pub fn new(depths: u64) -> Self {
        Self {
            depths,
            parents: None,
        }
    }

    /// Parents are recorded too, and go to the device address `parents`.
    pub fn parents(mut self, parents: u64) -> Self {
        self.parents = Some(parents);
        self
    }

    pub(crate) fn check(&self, vertex_count: u32) -> Result<()> {
        check_address("depths", self.depths, 16)?;
        let Some(parents) = self.parents else {
            return Ok(());
        };
        if parents.abs_diff(self.depths) < 4 * u64::from(vertex_count) {
            return Err(Error::invalid_argument(
                "the buffers for the depths and the parents overlap",
            ));
        }
        check_address("parents", parents, 16)
    }
}

fn check_address(what: &str, address: u64, alignment: u64) -> Result<()> {
    if address == 0 || !address.is_multiple_of(alignment) {
        return Err(Error::invalid_argument(format!(
            "the device address of the {what} is {address:#x}, \
             and must be a multiple of {alignment} other than 0"
        )));
    }
    Ok(())
}
