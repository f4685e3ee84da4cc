//! The kernels of one card: machine code that we have for it, or else PTX, of which the driver
//! compiles each kernel when it is first used.

use super::context::Entered;
use super::status::Status;
use super::{calls, machine_code, ptx};
use crate::Result;
use cust::sys::{CUfunc_st, CUfunction, CUfunction_attribute, CUjit_option, CUmod_st};
use std::collections::HashMap;
use std::ffi::c_void;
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

#[derive(Default)]
struct Slot {
    prebuilt: OnceLock<Option<Function>>,
    /// Once there is one, it is used in place of the prebuilt kernel.
    compiled: OnceLock<(Module, Function)>,
    /// Held while compiling, which holds up no other kernel. A failure is tried again next time.
    compiling: Mutex<()>,
}

struct Prebuilt {
    module: Module,
    /// The driver may read a kernel from it only when that is first used.
    _image: Vec<u64>,
}

#[derive(Clone, Copy)]
struct Handle<T>(*mut T);
type Module = Handle<CUmod_st>;
type Function = Handle<CUfunc_st>;

// SAFETY: a handle belongs to the context and not to a thread, and the driver is thread-safe.
unsafe impl<T> Send for Handle<T> {}
// SAFETY: as for `Send`.
unsafe impl<T> Sync for Handle<T> {}

impl Kernels {
    /// Each kernel will be allowed `block_shared_bytes` of dynamic shared memory.
    pub fn new(driver_version: (u32, u32), block_shared_bytes: u32) -> Self {
        let slots = ptx::kernels(ptx::TEXT).map(|name| (name, Slot::default()));
        Self {
            slots: slots.collect(),
            prebuilt: match driver_version < machine_code::OLDEST_DRIVER {
                true => OnceLock::from(None),
                false => OnceLock::new(),
            },
            block_shared_bytes,
        }
    }

    /// Makes a `call` with the kernel's handle, which is valid until `unload`. The context must
    /// always be the same.
    ///
    /// A driver that loads lazily may find fault with machine code at any call. That call is then
    /// made again, with the kernel compiled from the PTX.
    pub fn with_function(
        &self,
        context: &Entered<'_>,
        name: &str,
        mut call: impl FnMut(CUfunction) -> Status,
    ) -> Result<Status> {
        let slot = self.slots.get(name);
        let slot = slot.ok_or_else(|| Status::NOT_FOUND.error("find a kernel", name))?;
        let find_prebuilt = || {
            let prebuilt = self.prebuilt.get_or_init(|| load_prebuilt(context));
            self.find(context, prebuilt.as_ref()?.module, name).ok()
        };
        if slot.compiled.get().is_none()
            && let Some(function) = slot.prebuilt.get_or_init(find_prebuilt)
        {
            let status = call(function.0);
            if !status.is_failure_to_load() {
                return Ok(status);
            }
        }
        Ok(call(self.compiled(context, slot, name)?.0))
    }

    /// Waits for the work in flight, and unloads every kernel.
    pub fn unload(&mut self, context: &Entered<'_>) {
        context.drain();
        let prebuilt = self.prebuilt.take().flatten();
        let slots = self.slots.drain();
        let compiled = slots.filter_map(|(_, slot)| Some(slot.compiled.get()?.0));
        for module in compiled.chain(prebuilt.as_ref().map(|prebuilt| prebuilt.module)) {
            // SAFETY: the module is ours and idle, and its handles are forgotten.
            let _ = unsafe { calls::cuModuleUnload(module.0) };
        }
    }

    fn compiled(&self, context: &Entered<'_>, slot: &Slot, name: &str) -> Result<Function> {
        if let Some(&(_, function)) = slot.compiled.get() {
            return Ok(function);
        }
        let _compiling = (slot.compiling.lock()).unwrap_or_else(PoisonError::into_inner);
        if let Some(&(_, function)) = slot.compiled.get() {
            return Ok(function);
        }
        let module = compile(context, ptx::module(ptx::TEXT, name))?;
        let function = self.find(context, module, name).inspect_err(|_| {
            // SAFETY: the module is new, and nobody else has it.
            let _ = unsafe { calls::cuModuleUnload(module.0) };
        })?;
        Ok(slot.compiled.get_or_init(|| (module, function)).1)
    }

    fn find(&self, _context: &Entered<'_>, module: Module, name: &str) -> Result<Function> {
        let symbol = format!("{name}\0");
        let limit = CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
        let mut function = null_mut();
        // SAFETY: the module is live, and `symbol` is a C string.
        unsafe {
            calls::cuModuleGetFunction(&mut function, module.0, symbol.as_ptr().cast())
                .check("load a kernel")?;
            calls::cuFuncSetAttribute(function, limit, self.block_shared_bytes as i32)
                .check("give a kernel its shared memory")?;
        }
        Ok(Handle(function))
    }
}

/// `None` if the driver does not take the machine code, as for a card newer than those it is for.
fn load_prebuilt(context: &Entered<'_>) -> Option<Prebuilt> {
    let _image = machine_code::image();
    // SAFETY: the image is a whole fat binary, and there are no options.
    let module = unsafe { load(context, _image.as_ptr().cast(), None) }.ok()?;
    Some(Prebuilt { module, _image })
}

/// Not `cust`'s `Module`, which has no option for the compiler's log, and whose `Function` cannot be
/// given more than the default shared memory.
fn compile(context: &Entered<'_>, mut ptx: String) -> Result<Module> {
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
    // SAFETY: `ptx` is a C string, each option has its value, and the log has the stated size.
    unsafe {
        load(
            context,
            ptx.as_ptr().cast(),
            Some((&mut options, &mut values)),
        )
    }
    .map_err(|status| status.error("compile a kernel", &calls::text_in(&log)))
}

/// The compiler's options, and their values.
type Options<'a> = (&'a mut [CUjit_option; 3], &'a mut [*mut c_void; 3]);

/// `image` must be a C string of PTX or a fat binary, and each value must suit its option.
unsafe fn load(
    _: &Entered<'_>,
    image: *const c_void,
    with: Option<Options>,
) -> std::result::Result<Module, Status> {
    let (count, options, values) = match with {
        Some((options, values)) => (options.len(), options.as_mut_ptr(), values.as_mut_ptr()),
        None => (0, null_mut(), null_mut()),
    };
    let mut module = null_mut();
    // SAFETY: the caller vouches for the image and the options.
    unsafe { calls::cuModuleLoadDataEx(&mut module, image, count as u32, options, values) }.ok()?;
    Ok(Handle(module))
}
