//! The mock's settings, counters and live resources.

use crate::PRIMARY_CONTEXT;
use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, MutexGuard};

pub type Status = i32;

/// A function's handle is its module's, with this bit if it is a search.
pub const SEARCH_MARK: usize = 1;

const VALUES: [(&str, i64); 24] = [
    ("version", 13_000),
    ("devices", 1),
    ("major", 9),
    ("minor", 0),
    ("cooperative", 1),
    // Of the card's 4: how many it reports inside the context, and how many a launch may fill.
    ("context_multiprocessors", 4),
    ("granted_multiprocessors", 4),
    ("shared_bytes", 100 << 10),
    ("total_bytes", 1 << 30),
    ("free_bytes", 1 << 30),
    ("lockable_bytes", 1 << 30),
    // What the nearest NUMA node has of that.
    ("node_bytes", 1 << 30),
    ("maps_host_memory", 1),
    ("compiles", 1),
    ("takes_machine_code", 0),
    // A kernel of machine code fails to load when it is: 1 found, 2 set up, 3 measured, 4 launched.
    ("machine_code_fails_at", 0),
    ("retain_status", 0),
    // The call that brings `fail_in` to zero returns `fail_status`.
    ("fail_in", 0),
    ("fail_status", 0),
    // Counters.
    ("retained", 0),
    ("ever_retained", 0),
    ("compilations", 0),
    ("busy", 0),
    // Of the last cooperative grid that was not too large.
    ("cooperative_threads", 0),
];

/// Every resource is an allocation, and its handle is the address.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    DeviceMemory,
    HostMemory,
    /// Reserved addresses, and the handle of memory to map there.
    Range,
    Part,
    Stream,
    Event,
    Module,
}

pub struct State {
    values: BTreeMap<&'static str, i64>,
    live: BTreeMap<usize, (Kind, Layout)>,
    kernels: BTreeMap<usize, String>,
    /// The address and size of each part that is mapped into a range.
    mapped: BTreeMap<usize, usize>,
}

pub fn state() -> MutexGuard<'static, State> {
    static STATE: LazyLock<Mutex<State>> = LazyLock::new(|| {
        Mutex::new(State {
            values: VALUES.into(),
            live: BTreeMap::new(),
            kernels: BTreeMap::new(),
            mapped: BTreeMap::new(),
        })
    });
    STATE.lock().unwrap()
}

/// Lends this thread's stack of contexts.
pub fn with_contexts<T>(use_stack: impl FnOnce(&mut Vec<usize>) -> T) -> T {
    thread_local!(static STACK: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) });
    STACK.with_borrow_mut(use_stack)
}

/// Runs a call, unless it is the one chosen to fail.
pub fn call(body: impl FnOnce(&mut State) -> Result<(), Status>) -> Status {
    let mut state = state();
    if state.add("fail_in", -1) == 0 {
        return state.get("fail_status") as Status;
    }
    body(&mut state).err().unwrap_or(0)
}

pub fn call_in_context(body: impl FnOnce(&mut State) -> Result<(), Status>) -> Status {
    state().expect_context();
    call(body)
}

impl State {
    pub fn get(&self, name: &str) -> i64 {
        match name {
            "live" => (self.live.len() + self.mapped.len()) as i64,
            "locked" => {
                (self.live.values().filter(|live| live.0 == Kind::HostMemory)).count() as i64
            }
            "context" => with_contexts(|stack| stack.last().map_or(0, |&top| top as i64)),
            _ => self.values[name],
        }
    }

    pub fn set(&mut self, name: &str, value: i64) {
        *self.values.get_mut(name).expect("an unknown setting") = value;
    }

    pub fn add(&mut self, name: &str, change: i64) -> i64 {
        self.set(name, self.get(name) + change);
        self.get(name)
    }

    /// By its number in `cuda.h`.
    pub fn attribute(&self, attribute: i32) -> i64 {
        match attribute {
            1 => 1024, // threads in a block
            16 if self.get("context") as usize == PRIMARY_CONTEXT => {
                self.get("context_multiprocessors")
            }
            16 => 4, // multiprocessors
            75 => self.get("major"),
            76 => self.get("minor"),
            95 => self.get("cooperative"),
            97 => self.get("shared_bytes"),
            134 => -1, // the nearest NUMA node
            _ => panic!("an unknown attribute, {attribute}"),
        }
    }

    pub fn expect_context(&self) {
        let current = self.get("context") as usize;
        assert_eq!(current, PRIMARY_CONTEXT, "a call outside the context");
    }

    pub fn expect(&self, kind: Kind, handle: usize) {
        let found = self.live.get(&handle).map(|&(kind, _)| kind);
        assert_eq!(found, Some(kind), "a dead handle");
    }

    pub fn allocate(&mut self, kind: Kind, bytes: usize) -> usize {
        assert!(bytes > 0, "an empty allocation");
        if kind == Kind::DeviceMemory {
            self.add("free_bytes", -(bytes as i64));
        }
        let layout = Layout::from_size_align(bytes, 256).unwrap();
        // SAFETY: the size is not zero.
        let address = unsafe { alloc_zeroed(layout) } as usize;
        self.live.insert(address, (kind, layout));
        address
    }

    pub fn release(&mut self, kind: Kind, handle: usize) {
        self.expect_context();
        self.expect(kind, handle);
        let waits_itself = matches!(kind, Kind::Stream | Kind::Event | Kind::Part | Kind::Range);
        // What is given back at once, because the last call failed, has had no work.
        let idle = self.get("busy") == 0 || self.get("fail_in") == 0;
        assert!(waits_itself || idle, "{kind:?} freed with work in flight");
        self.kernels.remove(&handle);
        let (_, layout) = self.live.remove(&handle).unwrap();
        if kind == Kind::DeviceMemory {
            self.add("free_bytes", layout.size() as i64);
        }
        // SAFETY: `allocate` made it with this layout, and it was live.
        unsafe { dealloc(handle as *mut u8, layout) };
    }

    pub fn map(&mut self, address: usize, bytes: usize) {
        assert!(self.mapped.insert(address, bytes).is_none(), "mapped twice");
    }

    pub fn expect_mapped(&self, address: usize, bytes: usize) {
        assert_eq!(
            self.mapped.get(&address),
            Some(&bytes),
            "not a whole mapping"
        );
    }

    pub fn unmap(&mut self, address: usize, bytes: usize) {
        self.expect_mapped(address, bytes);
        self.mapped.remove(&address);
    }

    /// Starts work on a range, which must lie inside one allocation.
    pub fn reach(&mut self, address: usize, bytes: usize) -> *mut u8 {
        let holder = self.live.range(..=address).next_back();
        let end = holder.map_or(0, |(start, (_, layout))| start + layout.size());
        assert!(address + bytes <= end, "a range outside every allocation");
        self.set("busy", 1);
        address as *mut u8
    }

    pub fn compile(&mut self, ptx: &str) -> usize {
        let entries: Vec<_> = ptx.split(".entry ").skip(1).collect();
        assert_eq!(entries.len(), 1, "a module should hold one kernel");
        self.add("compilations", 1);
        let module = self.allocate(Kind::Module, 1);
        let name = entries[0].split('(').next().unwrap();
        self.kernels.insert(module, name.to_owned());
        module
    }

    /// Loads the kernel lazily, at the `stage` that `machine_code_fails_at` counts.
    pub fn load(&self, function: usize, stage: i64) -> Result<(), Status> {
        const INVALID_IMAGE: Status = 200;
        let module = function & !SEARCH_MARK;
        self.expect(Kind::Module, module);
        let fails =
            !self.kernels.contains_key(&module) && self.get("machine_code_fails_at") == stage;
        if fails { Err(INVALID_IMAGE) } else { Ok(()) }
    }

    /// A module of machine code has them all.
    pub fn has_kernel(&self, module: usize, name: &str) -> bool {
        self.expect(Kind::Module, module);
        self.kernels
            .get(&module)
            .is_none_or(|kernel| kernel == name)
    }
}
