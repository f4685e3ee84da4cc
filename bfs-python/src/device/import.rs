//! Arrays that another package keeps on a GPU.

use crate::running::{Unforked, enter};
use bfs_host::{DeviceColumn, DeviceCsr, Direction, IdType, MAX_VERTICES};
use dlpark::AllocationDeleter;
use dlpark::ffi::{DLDataType, DLDevice, DLDeviceType};
use dlpark::python::consumer::stream;
use dlpark::python::{DlpackStream, StreamArg, from_dlpack};
use pyo3::exceptions::{PyBufferError, PyTypeError, PyValueError};
use pyo3::prelude::*;

/// Integers of one dimension, which stay allocated for as long as this lives. Whatever writes them
/// has been put before the default stream, and may not have finished.
#[pyclass(frozen, module = "gpubfs._native")]
pub struct DeviceVector {
    address: u64,
    len: u64,
    stride: u64,
    id_type: IdType,
    pub gpu: u32,
    _owner: Unforked<AllocationDeleter>,
}

#[pymethods]
impl DeviceVector {
    #[new]
    fn new(array: &Bound<'_, PyAny>, name: &str) -> PyResult<Self> {
        enter()?;
        let imported = from_dlpack(array.as_borrowed(), Some(&DefaultStream), None)?;
        let tensor = (imported.validate())
            .map_err(|error| PyBufferError::new_err(format!("{name}: {error}")))?;
        let refuse = |fault| Err(PyValueError::new_err(format!("{name} {fault}")));
        let device = tensor.device();
        if ![DLDeviceType::CUDA, DLDeviceType::CUDAMANAGED].contains(&device.device_type) {
            return refuse("is not on an NVIDIA GPU");
        }
        let types = [
            (DLDataType::of::<i32>(), IdType::Signed(32)),
            (DLDataType::of::<u32>(), IdType::Unsigned(32)),
            (DLDataType::of::<i64>(), IdType::Signed(64)),
            (DLDataType::of::<u64>(), IdType::Unsigned(64)),
        ];
        let Some(&(_, id_type)) = types.iter().find(|(dtype, _)| *dtype == tensor.dtype()) else {
            return Err(PyTypeError::new_err(format!(
                "{name} on a GPU must hold integers of 32 or 64 bits; convert it to int32"
            )));
        };
        // CuPy gives a negative stride as a huge one.
        let stride = match (tensor.shape(), tensor.strides()) {
            ([0 | 1], _) | ([_], None) => 1,
            ([_], Some(&[stride @ 0..0x100_0000_0000])) => stride as u64,
            ([_], _) => return refuse("on a GPU must not run backwards; give a copy of it"),
            _ => return refuse("on a GPU must have one dimension"),
        };
        Ok(Self {
            address: (tensor.data_ptr() as u64).wrapping_add(tensor.byte_offset()),
            len: tensor.num_elements() as u64,
            stride,
            id_type,
            gpu: device.device_id as u32,
            _owner: Unforked::new(imported.into_deleter()),
        })
    }

    /// The name of NumPy's.
    #[getter]
    fn dtype(&self) -> String {
        self.id_type.to_string()
    }
}

impl DeviceVector {
    pub fn column(&self) -> DeviceColumn {
        DeviceColumn::new(self.address, self.len, self.id_type).stride(self.stride)
    }

    /// The lists that these offsets mark out in `targets`.
    pub fn csr(&self, targets: &Self, direction: Direction) -> PyResult<DeviceCsr> {
        if self.stride != 1 || targets.stride != 1 {
            return Err(PyValueError::new_err(
                "indptr and indices on a GPU must be contiguous",
            ));
        }
        if targets.is_wide() {
            return Err(PyTypeError::new_err(
                "indices on a GPU must have 32 bits, and these have 64; convert them to int32",
            ));
        }
        let len = self.len;
        if !(1..=u64::from(MAX_VERTICES) + 1).contains(&len) {
            return Err(PyValueError::new_err(format!(
                "indptr has {len} elements, and needs one more than there are vertices, \
                 of which there may be {MAX_VERTICES}"
            )));
        }
        let (from, to) = (self.address, targets.address);
        let csr = DeviceCsr::new((len - 1) as u32, targets.len, from, to, direction);
        Ok(if self.is_wide() {
            csr.wide_offsets()
        } else {
            csr
        })
    }

    fn is_wide(&self) -> bool {
        matches!(self.id_type, IdType::Signed(64) | IdType::Unsigned(64))
    }
}

struct DefaultStream;

// SAFETY: every CUDA device has its legacy default stream for as long as the process lives.
unsafe impl DlpackStream for DefaultStream {
    fn as_python_arg(&self, _: Python<'_>, _: DLDevice) -> PyResult<StreamArg> {
        Ok(stream::cuda(std::ptr::null_mut()))
    }
}
