//! A result that stays on the GPU.

use crate::error::Result;
use crate::running::{Unforked, briefly, enter};
use dlpark::ffi::{DLDataType, DLDevice, DLManagedTensor, DLManagedTensorVersioned};
use dlpark::metadata::Dynamic;
use dlpark::python::{ExportAbi, ExportRequest};
use dlpark::{DlpackFlags, Managed, ManagedTensorBase};
use numpy::PyArrayDescr;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyBufferError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use std::sync::Arc;

/// An array of int32 on a GPU, for `torch.from_dlpack`, `cupy.from_dlpack` and the like.
///
/// They share its memory, which stays valid for as long as any of them holds it.
#[pyclass(frozen, module = "gpubfs")]
pub struct DeviceArray {
    memory: Arc<Unforked<bfs_host::DeviceArray>>,
    device: DLDevice,
    shape: Vec<i64>,
}

impl DeviceArray {
    /// `memory` has as many elements as `shape`.
    pub fn new(memory: bfs_host::DeviceArray, gpu: u32, shape: &[i64]) -> Self {
        Self {
            memory: Arc::new(Unforked::new(memory)),
            device: DLDevice::cuda(gpu as i32),
            shape: shape.to_vec(),
        }
    }

    /// A tensor on `device`, which is this array's or the host. On the host it must be a copy.
    fn tensor<M: ManagedTensorBase>(
        &self,
        py: Python<'_>,
        device: DLDevice,
        copies: bool,
    ) -> Result<Managed<M>> {
        let stride = |axis: usize| self.shape[axis + 1..].iter().product();
        let strides: Vec<i64> = (0..self.shape.len()).map(stride).collect();
        let layout = Dynamic::new(&self.shape[..], &strides[..]).prepare_as::<M>();
        let layout = layout.map_err(|error| PyBufferError::new_err(error.to_string()))?;
        let (address, mut tensor) = if device != self.device {
            let mut words = briefly(py, || Ok(self.memory.to_vec()?))?;
            (words.as_mut_ptr(), layout.initialize(Box::new(words)))
        } else {
            let copy = || Ok(Arc::new(Unforked::new(self.memory.try_clone()?)));
            let memory = match copies {
                true => briefly(py, copy)?,
                false => self.memory.clone(),
            };
            (memory.address() as *mut _, layout.initialize(memory))
        };
        tensor.set_device(device);
        tensor.set_dtype(DLDataType::of::<i32>());
        tensor.set_data(address.cast());
        // SAFETY: the memory has the shape's number of elements, and the tensor holds it. Nothing
        // else holds a copy.
        unsafe {
            if copies {
                tensor.set_flags_unchecked(DlpackFlags::IS_COPIED);
            }
            Ok(tensor.finish())
        }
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

    /// Lends the memory, or gives a copy on this GPU or on the host. Either is complete, so no
    /// stream has anything to wait for.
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
        let device = request.device().unwrap_or(self.device);
        let moves = device != self.device;
        if moves && (device != DLDevice::CPU || copy == Some(false)) {
            return Err(PyBufferError::new_err(format!(
                "the array is on gpu:{}, and can leave it only as a copy on the host",
                self.device.device_id
            )));
        }
        let copies = moves || copy == Some(true);
        match request.abi() {
            ExportAbi::Legacy => {
                (self.tensor::<DLManagedTensor>(py, device, copies)?).into_py_any(py)
            }
            ExportAbi::Versioned => {
                (self.tensor::<DLManagedTensorVersioned>(py, device, copies)?).into_py_any(py)
            }
        }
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
