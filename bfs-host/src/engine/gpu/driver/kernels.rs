//! The kernels of one card: machine code that we have for it, or else PTX, of which the driver
//! compiles each kernel when it is first used.

use super::context::Entered;
use super::status::Status;
use super::{calls, machine_code, ptx};
use crate::Result;
use cust::sys::{CUfunction, CUfunction_attribute, CUjit_option, CUmodule};
use std::collections::HashMap;
use std::ffi::c_void;
use std::fmt;
use std::ptr::{null_mut, without_provenance_mut};
use std::sync::{Mutex, OnceLock, PoisonError};

/// With this many registers a thread, a block of 1,024 threads fits on every supported card.
const MAX_REGISTERS: usize = 64;
const ERROR_LOG_BYTES: usize = 4096;

pub struct Kernels {
    slots: HashMap<&'static str, Slot>,
    prebuilt: OnceLock<Option<Prebuilt>>,
    block_shared_bytes: u32,
}

impl fmt::Debug for Kernels {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Kernels").finish_non_exhaustive()
    }
}

#[derive(Default)]
struct Slot {
    loaded: OnceLock<Loaded>,
    /// Held while compiling, which holds up no other kernel. A failure is tried again next time.
    compiling: Mutex<()>,
}

struct Loaded {
    /// `None` for a kernel of the prebuilt module.
    module: Option<CUmodule>,
    function: CUfunction,
}

struct Prebuilt {
    module: CUmodule,
    /// The driver may read a kernel from it only when that is first used.
    _image: Vec<u64>,
}

// SAFETY: the handles belong to the context and not to a thread, and the driver is thread-safe.
unsafe impl Send for Loaded {}
// SAFETY: as for `Send`.
unsafe impl Sync for Loaded {}
// SAFETY: as for `Loaded`.
unsafe impl Send for Prebuilt {}
// SAFETY: as for `Loaded`.
unsafe impl Sync for Prebuilt {}

impl Kernels {
    /// Each kernel will be allowed `block_shared_bytes` of dynamic shared memory.
    pub fn new(block_shared_bytes: u32) -> Self {
        let slots = ptx::EMBEDDED.kernels().map(|name| (name, Slot::default()));
        Self {
            slots: slots.collect(),
            prebuilt: OnceLock::new(),
            block_shared_bytes,
        }
    }

    /// The kernel's handle, which is valid until `unload`. The context must always be the same.
    pub fn function(&self, context: &Entered<'_>, name: &str) -> Result<CUfunction> {
        let slot = self.slots.get(name);
        let slot = slot.ok_or_else(|| Status::NOT_FOUND.error("find a kernel", name))?;
        if let Some(loaded) = slot.loaded.get() {
            return Ok(loaded.function);
        }
        let _compiling = slot
            .compiling
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(loaded) = slot.loaded.get() {
            return Ok(loaded.function);
        }
        let loaded = self.load(context, name)?;
        Ok(slot.loaded.get_or_init(|| loaded).function)
    }

    /// Waits for the work in flight, and unloads every kernel.
    pub fn unload(&mut self, context: &Entered<'_>) {
        context.drain();
        let prebuilt = self.prebuilt.take().flatten();
        let slots = self.slots.values_mut();
        let compiled = slots.filter_map(|slot| slot.loaded.take()?.module);
        for module in compiled.chain(prebuilt.as_ref().map(|prebuilt| prebuilt.module)) {
            // SAFETY: the module is ours and idle, and its handles are forgotten.
            let _ = unsafe { calls::cuModuleUnload(module) };
        }
    }

    fn load(&self, context: &Entered<'_>, name: &str) -> Result<Loaded> {
        let prebuilt = self.prebuilt.get_or_init(|| load_prebuilt(context));
        let module = match prebuilt {
            Some(prebuilt) => prebuilt.module,
            None => compile(context, ptx::EMBEDDED.module(name))?,
        };
        let own_module = prebuilt.is_none().then_some(module);
        let symbol = format!("{name}\0");
        let limit = CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
        let mut function = null_mut();
        // SAFETY: the module is live, an own one is nobody else's yet, and `symbol` is a C string.
        unsafe {
            calls::cuModuleGetFunction(&mut function, module, symbol.as_ptr().cast())
                .check("load a kernel")
                .and_then(|()| {
                    calls::cuFuncSetAttribute(function, limit, self.block_shared_bytes as i32)
                        .check("give a kernel its shared memory")
                })
                .inspect_err(|_| _ = own_module.map(|module| calls::cuModuleUnload(module)))?;
        }
        Ok(Loaded {
            module: own_module,
            function,
        })
    }
}

/// `None` if the driver does not take the machine code, as for a card newer than those it is for.
fn load_prebuilt(_context: &Entered<'_>) -> Option<Prebuilt> {
    let (image, mut module) = (machine_code::image(), null_mut());
    // SAFETY: the image is a whole fat binary, and there are no options.
    let status = unsafe {
        calls::cuModuleLoadDataEx(
            &mut module,
            image.as_ptr().cast(),
            0,
            null_mut(),
            null_mut(),
        )
    };
    (status == Status::SUCCESS).then_some(Prebuilt {
        module,
        _image: image,
    })
}

/// Not `cust`'s `Module`, which has no option for the compiler's log, and whose `Function` cannot be
/// given more than the default shared memory.
fn compile(_context: &Entered<'_>, mut ptx: String) -> Result<CUmodule> {
    ptx.push('\0');
    let mut log = [0u8; ERROR_LOG_BYTES];
    let mut options = [
        CUjit_option::CU_JIT_MAX_REGISTERS,
        CUjit_option::CU_JIT_ERROR_LOG_BUFFER,
        CUjit_option::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
    ];
    // A number is passed in place of a pointer, not behind one.
    let mut values: [*mut c_void; 3] = [
        without_provenance_mut(MAX_REGISTERS),
        log.as_mut_ptr().cast(),
        without_provenance_mut(log.len()),
    ];
    let mut module = null_mut();
    // SAFETY: `ptx` is a C string, each option has its value, and the log has the stated size.
    let status = unsafe {
        calls::cuModuleLoadDataEx(
            &mut module,
            ptx.as_ptr().cast(),
            options.len() as u32,
            options.as_mut_ptr(),
            values.as_mut_ptr(),
        )
    };
    match status {
        Status::SUCCESS => Ok(module),
        _ => Err(status.error("compile a kernel", &calls::text_in(&log))),
    }
}
