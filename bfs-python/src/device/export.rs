//! A result that stays on the GPU.

use super::pool::{Lease, Pool};
use crate::error::Result;
use crate::running::enter;
use dlpark::ffi::{DLDataType, DLDevice};
use dlpark::metadata::Dynamic;
use dlpark::python::ExportRequest;
use dlpark::{DlpackFlags, Managed, ManagedTensorBase};
use numpy::PyArrayDescr;
use pyo3::exceptions::{PyBufferError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use std::sync::Arc;

/// An array of int32 on a GPU, for `torch.from_dlpack`, `cupy.from_dlpack` and the like.
///
/// They share its memory, which stays valid for as long as any of them holds it.
#[pyclass(frozen, module = "gpubfs")]
pub struct DeviceArray {
    lease: Arc<Lease>,
    device: DLDevice,
    shape: Vec<i64>,
}

impl DeviceArray {
    pub fn new(pool: &Arc<Pool>, shape: Vec<i64>) -> Result<Self> {
        if shape.iter().product::<i64>() != i64::from(pool.len) {
            return Err(PyValueError::new_err("the shape is not that of the graph").into());
        }
        Ok(Self {
            lease: Arc::new(pool.lease()?),
            device: DLDevice::cuda(pool.device as i32),
            shape,
        })
    }

    pub fn address(&self) -> u64 {
        self.lease.address
    }

    pub fn is_from(&self, pool: &Arc<Pool>) -> bool {
        self.lease.pool.as_ptr() == Arc::as_ptr(pool)
    }

    fn tensor<M: ManagedTensorBase>(&self) -> PyResult<Managed<M>> {
        let stride = |axis: usize| self.shape[axis + 1..].iter().product();
        let strides: Vec<i64> = (0..self.shape.len()).map(stride).collect();
        let layout = Dynamic::new(&self.shape[..], &strides[..]).prepare_as::<M>();
        let layout = layout.map_err(|error| PyBufferError::new_err(error.to_string()))?;
        let mut tensor = layout.initialize(self.lease.clone());
        tensor.set_device(self.device);
        tensor.set_dtype(DLDataType::of::<i32>());
        tensor.set_data(self.address() as *mut _);
        // SAFETY: the buffer has the shape's number of elements, and the tensor holds its lease.
        Ok(unsafe { tensor.finish() })
    }
}

#[pymethods]
impl DeviceArray {
    /// The extent of each axis.
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.shape)
    }

    /// NumPy's int32.
    #[getter]
    fn dtype<'py>(&self, py: Python<'py>) -> Bound<'py, PyArrayDescr> {
        numpy::dtype::<i32>(py)
    }

    /// Lends the memory. The search has finished, so no stream has anything to wait for.
    #[pyo3(signature = (*, stream=None, max_version=None, dl_device=None, copy=None))]
    fn __dlpack__<'py>(
        &self,
        py: Python<'py>,
        stream: Option<&Bound<'py, PyAny>>,
        max_version: Option<(u32, u32)>,
        dl_device: Option<(u32, i32)>,
        copy: Option<bool>,
    ) -> PyResult<Py<PyAny>> {
        enter()?;
        let request = ExportRequest::parse(stream, max_version, dl_device, copy)?;
        let flags = DlpackFlags::empty();
        request.export_zero_copy(py, self.device, flags, || self.tensor(), || self.tensor())
    }

    /// DLPack's number for CUDA, and that of the GPU.
    fn __dlpack_device__(&self) -> (u32, i32) {
        (self.device.device_type.0, self.device.device_id)
    }

    /// Refuses, where NumPy would otherwise make an array of one object.
    #[pyo3(signature = (*_args, **_kwargs))]
    fn __array__(
        &self,
        _args: &Bound<'_, PyTuple>,
        _kwargs: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        Err(PyTypeError::new_err(
            "this array is on a GPU; for a NumPy array, leave out on_device=True",
        ))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let (shape, gpu) = (self.shape(py)?, self.device.device_id);
        Ok(format!("<gpubfs.DeviceArray: int32 {shape} on gpu:{gpu}>"))
    }
}
