//! Runs work without the GIL, minds Ctrl-C meanwhile, and refuses a forked process.

use crate::error::Result;
use bfs_host::CancelToken;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use std::{process, thread};

/// How long a signal may wait for its Python handler.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// The process that started the threads and the driver, or 0. A fork inherits neither.
static OWNER: AtomicU32 = AtomicU32::new(0);

/// Whether this process was forked from one that had made a graph.
#[pyfunction]
pub fn is_forked() -> bool {
    let owner = OWNER.load(Ordering::Relaxed);
    owner != 0 && owner != process::id()
}

/// A value that a fork does not drop, as the driver must not be called there.
#[derive(derive_more::Deref)]
#[deref(forward)]
pub struct Unforked<T>(ManuallyDrop<T>);

impl<T> Unforked<T> {
    pub fn new(value: T) -> Self {
        Self(ManuallyDrop::new(value))
    }
}

impl<T> Drop for Unforked<T> {
    fn drop(&mut self) {
        if !is_forked() {
            // SAFETY: the value is not used again.
            unsafe { ManuallyDrop::drop(&mut self.0) }
        }
    }
}

/// For a value that is whole between any two steps, so that a panic cannot have harmed it.
pub fn lock<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Comes before all work, and before any lock is taken: a fork may have left it locked.
pub fn enter() -> PyResult<()> {
    static POOL: OnceLock<std::result::Result<(), String>> = OnceLock::new();
    if is_forked() {
        return Err(PyRuntimeError::new_err(
            "gpubfs cannot be used in a process that was forked after a graph was made; \
             use threads, or multiprocessing.get_context('spawn')",
        ));
    }
    let started = POOL.get_or_init(|| {
        OWNER.store(process::id(), Ordering::Relaxed);
        let builder = rayon::ThreadPoolBuilder::new();
        builder.build_global().map_err(|error| error.to_string())
    });
    started.clone().map_err(no_thread)
}

/// For work that is over too soon to be worth a thread.
pub fn briefly<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    enter()?;
    py.detach(work)
}

/// If a signal's handler raises, this cancels `token` and waits for `work` to end.
pub fn cancellably<T: Send>(
    py: Python<'_>,
    token: &CancelToken,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    briefly(py, || {
        thread::scope(|scope| {
            let (sender, answer) = mpsc::channel();
            let worker =
                thread::Builder::new().spawn_scoped(scope, move || _ = sender.send(work()));
            worker.map_err(no_thread)?;
            wait(&answer).inspect_err(|_| token.cancel())?
        })
    })
}

/// Settles, once, whether some work is waited for or abandoned.
#[derive(Clone, Default)]
pub struct Fate(Arc<OnceLock<bool>>);

impl Fate {
    /// Has the work waited for whatever happens, unless it is already abandoned.
    pub fn insist(&self) -> bool {
        *self.0.get_or_init(|| true)
    }

    fn abandon(&self) -> bool {
        !*self.0.get_or_init(|| false)
    }
}

/// For work that cannot be cancelled. If a signal's handler raises, it is left to end by itself.
/// The process may exit meanwhile, so it must insist on being waited for before it uses the driver.
pub fn abandonably<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(Fate) -> Result<T> + Send + 'static,
) -> Result<T> {
    briefly(py, || {
        let ((sender, answer), fate) = (mpsc::channel(), Fate::default());
        let its_fate = fate.clone();
        let worker = thread::Builder::new().spawn(move || _ = sender.send(work(its_fate)));
        worker.map_err(no_thread)?;
        wait(&answer).inspect_err(|_| {
            if !fate.abandon() {
                let _ = answer.recv();
            }
        })?
    })
}

/// Runs signal handlers until the answer comes, or one of them raises.
fn wait<T>(answer: &Receiver<T>) -> PyResult<T> {
    loop {
        match answer.recv_timeout(SIGNAL_INTERVAL) {
            Err(RecvTimeoutError::Timeout) => {
                Python::try_attach(|py| py.check_signals()).transpose()?
            }
            ended => return Ok(ended.expect("only a panic leaves no answer")),
        };
    }
}

fn no_thread(cause: impl std::fmt::Display) -> PyErr {
    PyRuntimeError::new_err(format!("cannot start a thread: {cause}"))
}
