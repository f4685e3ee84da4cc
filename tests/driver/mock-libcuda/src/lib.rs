//! A stand-in for `libcuda.so.1`. It keeps the driver's books, fails on request, and aborts on
//! misuse. It runs no kernel: a launch does nothing, and that of a search is refused.
//!
//! Pointers to single values are taken as references, which have the same ABI.
#![allow(non_snake_case)]

mod state;

use state::{Kind, SEARCH_MARK, Status, call, call_in_context, state, with_contexts};
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

type Out<'a, T> = &'a mut MaybeUninit<T>;

const PRIMARY_CONTEXT: usize = 0xc0;
const GRANULE: usize = 4096;
const INVALID_VALUE: Status = 1;
const OUT_OF_MEMORY: Status = 2;
const NO_DEVICE: Status = 100;
const NO_BINARY_FOR_GPU: Status = 209;
const INVALID_PTX: Status = 218;
const NOT_FOUND: Status = 500;
const COOPERATIVE_LAUNCH_TOO_LARGE: Status = 720;
const NOT_SUPPORTED: Status = 801;

/// Exports each function, and defines it as `$body` run through `$call` with the driver's state.
macro_rules! export {
    ($call:ident($state:ident): $(fn $name:ident($($argument:tt: $type:ty),*) $body:block)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: $type),*) -> Status {
            $call(#[allow(unused_variables)] |$state| {
                $body;
                Ok(())
            })
        }
    )*};
}

export! { call(driver):
    fn cuDriverGetVersion(version: Out<i32>) {
        version.write(driver.get("version") as i32)
    }
    fn cuInit(_: u32) {
        require(driver.get("devices") > 0, NO_DEVICE)?
    }
    fn cuDeviceGetCount(count: Out<i32>) {
        count.write(driver.get("devices") as i32)
    }
    fn cuDeviceGet(device: Out<i32>, number: i32) {
        assert!((0..driver.get("devices")).contains(&number.into()));
        device.write(number)
    }
    fn cuDeviceGetName(name: Out<[u8; 9]>, capacity: i32, _: i32) {
        assert!(capacity >= 9);
        name.write(*b"Mock GPU\0")
    }
    fn cuDeviceGetAttribute(value: Out<i32>, attribute: i32, _: i32) {
        value.write(driver.attribute(attribute) as i32)
    }
    fn cuDeviceTotalMem_v2(bytes: Out<i64>, _: i32) {
        bytes.write(driver.get("total_bytes"))
    }
    fn cuDevicePrimaryCtxRetain(context: Out<usize>, _: i32) {
        require(driver.get("retain_status") == 0, driver.get("retain_status") as Status)?;
        driver.add("retained", 1);
        driver.add("ever_retained", 1);
        context.write(PRIMARY_CONTEXT)
    }
}

export! { call_in_context(driver):
    fn cuMemGetInfo_v2(free: Out<i64>, total: Out<i64>) {
        free.write(driver.get("free_bytes"));
        total.write(driver.get("total_bytes"))
    }
    fn cuMemAlloc_v2(address: Out<usize>, bytes: usize) {
        require(bytes as i64 <= driver.get("free_bytes"), OUT_OF_MEMORY)?;
        address.write(driver.allocate(Kind::DeviceMemory, bytes))
    }
    fn cuMemHostAlloc(address: Out<usize>, bytes: usize, _: u32) {
        require(bytes as i64 <= driver.get("lockable_bytes"), OUT_OF_MEMORY)?;
        address.write(driver.allocate(Kind::HostMemory, bytes))
    }
    fn cuMemHostGetDevicePointer_v2(address: Out<usize>, host: usize, _: u32) {
        address.write(host)
    }
    fn cuMemGetAllocationGranularity(bytes: Out<usize>, _: usize, _: i32) {
        bytes.write(GRANULE)
    }
    fn cuMemAddressReserve(address: Out<usize>, bytes: usize) {
        address.write(driver.allocate(Kind::Range, bytes))
    }
    // The third word of the properties says where the memory is to be.
    fn cuMemCreate(memory: Out<usize>, bytes: usize, properties: &[i32; 8]) {
        assert!(bytes > 0 && bytes.is_multiple_of(GRANULE), "a part of {bytes} bytes");
        let is_host = properties[2] == 3;
        require(!is_host || driver.get("maps_host_memory") != 0, NOT_SUPPORTED)?;
        let on_node = driver.get("lockable_bytes").min(driver.get("node_bytes"));
        let room = if is_host { on_node } else { driver.get("free_bytes") };
        require(bytes as i64 <= room, OUT_OF_MEMORY)?;
        memory.write(driver.allocate(Kind::Part, 1))
    }
    fn cuMemMap(address: usize, bytes: usize, _: usize, memory: usize) {
        driver.expect(Kind::Part, memory);
        driver.map(address, bytes)
    }
    fn cuMemSetAccess(address: usize, bytes: usize) {
        driver.expect_mapped(address, bytes)
    }
    fn cuMemcpyHtoDAsync_v2(to: usize, from: *const u8, bytes: usize, _: usize) {
        // SAFETY: `reach` checks the device's side, and the caller vouches for the host's.
        unsafe { driver.reach(to, bytes).copy_from(from, bytes) }
    }
    fn cuMemcpyDtoHAsync_v2(to: *mut u8, from: usize, bytes: usize, _: usize) {
        // SAFETY: as above.
        unsafe { driver.reach(from, bytes).copy_to(to, bytes) }
    }
    fn cuMemcpyDtoDAsync_v2(to: usize, from: usize, bytes: usize, _: usize) {
        // SAFETY: `reach` checks both sides.
        unsafe { driver.reach(to, bytes).copy_from(driver.reach(from, bytes), bytes) }
    }
    fn cuMemsetD8Async(to: usize, byte: u8, bytes: usize, _: usize) {
        // SAFETY: `reach` checks the range.
        unsafe { driver.reach(to, bytes).write_bytes(byte, bytes) }
    }

    fn cuStreamCreate(stream: Out<usize>, flags: u32) {
        assert_eq!(flags, 1, "the stream would wait for the application's default stream");
        stream.write(driver.allocate(Kind::Stream, 1))
    }
    fn cuStreamSynchronize(stream: usize) {
        driver.expect(Kind::Stream, stream)
    }
    fn cuEventCreate(event: Out<usize>, _: u32) {
        event.write(driver.allocate(Kind::Event, 1))
    }
    fn cuEventRecord(event: usize, stream: usize) {
        driver.expect(Kind::Event, event);
        driver.expect(Kind::Stream, stream)
    }
    fn cuEventSynchronize(event: usize) {
        driver.expect(Kind::Event, event)
    }
    fn cuEventElapsedTime(milliseconds: Out<f32>, _: usize, _: usize) {
        milliseconds.write(1.0)
    }

    fn cuModuleLoadDataEx(
        module: Out<usize>, ptx: *const c_char, count: u32, options: Option<&[i32; 3]>,
        values: Option<&[usize; 3]>
    ) {
        // Only machine code comes with no options.
        let Some((options, values)) = options.zip(values) else {
            assert!(driver.get("version") >= 12_040, "an image that this driver cannot read");
            require(driver.get("takes_machine_code") != 0, NO_BINARY_FOR_GPU)?;
            module.write(driver.allocate(Kind::Module, 1));
            return Ok(());
        };
        // The register limit, the error log and its size.
        assert_eq!((count, *options, values[0]), (3, [0, 5, 6], 64));
        if driver.get("compiles") == 0 {
            let log = c"ptxas fatal: the mock is on strike";
            assert!(values[2] > log.count_bytes());
            // SAFETY: the caller's log has room for this.
            unsafe { log.as_ptr().copy_to(values[1] as *mut c_char, log.count_bytes() + 1) };
            Err(INVALID_PTX)?
        }
        // SAFETY: the caller passes a C string.
        module.write(driver.compile(&unsafe { CStr::from_ptr(ptx) }.to_string_lossy()))
    }
    fn cuModuleGetFunction(function: Out<usize>, module: usize, name: *const c_char) {
        // SAFETY: the caller passes a C string.
        let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
        require(driver.has_kernel(module, &name), NOT_FOUND)?;
        driver.load(module, 1)?;
        function.write(module | if name.starts_with("search") { SEARCH_MARK } else { 0 })
    }
    fn cuFuncSetAttribute(function: usize, attribute: i32, value: i32) {
        driver.load(function, 2)?;
        require(attribute == 8 && i64::from(value) <= driver.get("shared_bytes"), INVALID_VALUE)?
    }
    fn cuOccupancyMaxActiveBlocksPerMultiprocessor(
        blocks: Out<i32>, function: usize, threads: i32, _: usize
    ) {
        driver.load(function, 3)?;
        blocks.write(1024 / threads)
    }
    fn cuLaunchKernel(function: usize) {
        driver.load(function, 4)?;
        driver.set("busy", 1)
    }
    fn cuLaunchCooperativeKernel(function: usize, blocks: u32, _: u32, _: u32, threads: u32) {
        driver.load(function, 4)?;
        let most = driver.get("granted_multiprocessors") * i64::from(1024 / threads);
        require(i64::from(blocks) <= most, COOPERATIVE_LAUNCH_TOO_LARGE)?;
        driver.set("cooperative_threads", (blocks * threads).into());
        require(function & SEARCH_MARK == 0, NOT_SUPPORTED)?;
        driver.set("busy", 1)
    }
}

// These never fail, so that whatever is left over has leaked.
export! { infallible(driver):
    fn cuCtxPushCurrent_v2(context: usize) {
        assert!(context != PRIMARY_CONTEXT || driver.get("retained") > 0, "a dead context");
        with_contexts(|stack| stack.push(context))
    }
    fn cuCtxPopCurrent_v2(context: Out<usize>) {
        context.write(with_contexts(Vec::pop).expect("no context to pop"))
    }
    fn cuCtxSynchronize() {
        driver.expect_context();
        driver.set("busy", 0)
    }
    fn cuDevicePrimaryCtxRelease_v2(_: i32) {
        assert!(driver.add("retained", -1) >= 0, "the context was released too often")
    }
    fn cuMemFree_v2(address: usize) {
        driver.release(Kind::DeviceMemory, address)
    }
    fn cuMemFreeHost(address: usize) {
        driver.release(Kind::HostMemory, address)
    }
    fn cuMemRelease(memory: usize) {
        driver.release(Kind::Part, memory)
    }
    fn cuMemUnmap(address: usize, bytes: usize) {
        driver.unmap(address, bytes)
    }
    fn cuMemAddressFree(address: usize) {
        driver.release(Kind::Range, address)
    }
    fn cuStreamDestroy_v2(stream: usize) {
        driver.release(Kind::Stream, stream)
    }
    fn cuEventDestroy_v2(event: usize) {
        driver.release(Kind::Event, event)
    }
    fn cuModuleUnload(module: usize) {
        driver.release(Kind::Module, module)
    }
    fn cuGetErrorName(status: Status, name: Out<*const c_char>) {
        require(status < 1000, INVALID_VALUE)?;
        name.write(c"CUDA_ERROR_MOCK".as_ptr())
    }
    fn cuGetErrorString(status: Status, text: Out<*const c_char>) {
        require(status < 1000, INVALID_VALUE)?;
        text.write(c"a mock failure".as_ptr())
    }

    // For the tests: the settings and counters of `state`, by name.
    fn mock_set(name: &&str, value: i64) {
        driver.set(name, value)
    }
    fn mock_get(name: &&str, value: Out<i64>) {
        value.write(driver.get(name))
    }
}

fn infallible(body: impl FnOnce(&mut state::State) -> Result<(), Status>) -> Status {
    body(&mut state()).err().unwrap_or(0)
}

fn require(holds: bool, otherwise: Status) -> Result<(), Status> {
    holds.then_some(()).ok_or(otherwise)
}
