//! Adjacency lists that another package keeps on a GPU.

use super::driver::Context;
use bfs_host::{DeviceCsr, Direction, MAX_VERTICES};
use dlpark::AllocationDeleter;
use dlpark::ffi::{DLDataType, DLDevice, DLDeviceType};
use dlpark::python::consumer::stream;
use dlpark::python::{DlpackStream, StreamArg, from_dlpack};
use pyo3::exceptions::{PyBufferError, PyTypeError, PyValueError};
use pyo3::prelude::*;

/// Keeps the arrays that `csr` describes allocated.
pub struct BorrowedCsr {
    pub csr: DeviceCsr,
    pub device: u32,
    _owners: [AllocationDeleter; 2],
}

impl BorrowedCsr {
    pub fn import(
        offsets: &Bound<'_, PyAny>,
        targets: &Bound<'_, PyAny>,
        direction: Direction,
    ) -> PyResult<Self> {
        let offsets = Vector::import(offsets, "indptr")?;
        let targets = Vector::import(targets, "indices")?;
        if offsets.device != targets.device {
            return Err(PyValueError::new_err(format!(
                "indptr is on GPU {}, and indices on GPU {}",
                offsets.device, targets.device
            )));
        }
        if targets.is_wide {
            return Err(PyTypeError::new_err(
                "indices on a GPU must have 32 bits, and these have 64; convert them to int32",
            ));
        }
        let vertex_count = (offsets.len.checked_sub(1))
            .filter(|&count| count <= MAX_VERTICES.into())
            .ok_or_else(|| {
                PyValueError::new_err(format!(
                    "indptr has {} elements, and needs one more than there are vertices, \
                     of which there may be {MAX_VERTICES}",
                    offsets.len
                ))
            })? as u32;
        let (from, to) = (offsets.address, targets.address);
        let csr = DeviceCsr::new(vertex_count, targets.len, from, to, direction);
        Ok(Self {
            csr: if offsets.is_wide {
                csr.wide_offsets()
            } else {
                csr
            },
            device: offsets.device,
            _owners: [offsets.owner, targets.owner],
        })
    }

    /// The producers have put their writes before the default stream, and the library uses others.
    pub fn wait_for_writes(&self) -> PyResult<()> {
        Context::retain(self.device)?.wait()
    }
}

/// A contiguous array of integers, of one dimension.
struct Vector {
    address: u64,
    len: u64,
    is_wide: bool,
    device: u32,
    owner: AllocationDeleter,
}

impl Vector {
    fn import(array: &Bound<'_, PyAny>, name: &str) -> PyResult<Self> {
        let invalid = |error| PyBufferError::new_err(format!("{name}: {error}"));
        let imported = from_dlpack(array.as_borrowed(), Some(&DefaultStream), None)?;
        let tensor = imported.validate().map_err(invalid)?;
        let device = tensor.device();
        if ![DLDeviceType::CUDA, DLDeviceType::CUDAMANAGED].contains(&device.device_type) {
            return Err(PyValueError::new_err(format!(
                "{name} is not on an NVIDIA GPU"
            )));
        }
        let is_wide = [DLDataType::of::<i64>(), DLDataType::of::<u64>()].contains(&tensor.dtype());
        if !is_wide && ![DLDataType::of::<i32>(), DLDataType::of::<u32>()].contains(&tensor.dtype())
        {
            return Err(PyTypeError::new_err(format!(
                "{name} on a GPU must hold integers of 32 or 64 bits; convert it to int32"
            )));
        }
        if tensor.ndim() != 1 || !tensor.is_compact().map_err(invalid)? {
            return Err(PyValueError::new_err(format!(
                "{name} on a GPU must be contiguous, and have one dimension"
            )));
        }
        Ok(Self {
            address: (tensor.data_ptr() as u64).wrapping_add(tensor.byte_offset()),
            len: tensor.num_elements() as u64,
            is_wide,
            device: device.device_id as u32,
            owner: imported.into_deleter(),
        })
    }
}

struct DefaultStream;

// SAFETY: every CUDA device has its legacy default stream for as long as the process lives.
unsafe impl DlpackStream for DefaultStream {
    fn as_python_arg(&self, _: Python<'_>, _: DLDevice) -> PyResult<StreamArg> {
        Ok(stream::cuda(std::ptr::null_mut()))
    }
}
