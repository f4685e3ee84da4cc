//! The lease itself, and the signals that tell of its end.

use signal_hook::iterator::Signals;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::{mem, panic, thread};

/// A shorter file is copied in a few milliseconds, and the command then outlasts any change.
const MIN_MAPPED_BYTES: u64 = 16 << 20;

/// ext4, XFS, Btrfs, F2FS, ZFS, tmpfs and overlays. On others, such as FUSE, a file may change
/// without the kernel's knowledge.
const LOCAL_FILE_SYSTEMS: [u32; 7] = [
    0xef53,
    0x5846_5342,
    0x9123_683e,
    0xf2f5_2010,
    0x2fc1_2fc1,
    0x0102_1994,
    0x794c_7630,
];

pub fn end_if_broken() {
    let is_broken = |file: &&File| {
        // SAFETY: the descriptor is open, and the call takes no pointer.
        unsafe { libc::fcntl(file.as_raw_fd(), libc::F_GETLEASE) != libc::F_RDLCK }
    };
    if let Some(file) = leased().iter().find(is_broken) {
        let path = fs::read_link(format!("/proc/self/fd/{}", file.as_raw_fd()));
        let path = path.unwrap_or_else(|_| "the graph's file".into());
        end(&format!(
            "another program began to change {path:?} while it was in use"
        ));
    }
}

/// They stay open, and so leased, for as long as the process lives.
fn leased() -> MutexGuard<'static, Vec<File>> {
    static LEASED: Mutex<Vec<File>> = Mutex::new(Vec::new());
    LEASED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether `file` is now leased.
pub fn lease(file: &File) -> bool {
    static IS_WATCHED: LazyLock<bool> = LazyLock::new(|| watch().is_ok());
    let is_large = (file.metadata()).is_ok_and(|file| file.len() >= MIN_MAPPED_BYTES);
    let wanted = (is_large && is_local(file) && *IS_WATCHED).then(|| file.try_clone());
    let (Some(Ok(file)), mut leased) = (wanted, leased()) else {
        return false;
    };
    // SAFETY: the descriptor is open, and no call takes a pointer.
    let is_granted = unsafe {
        // The signal would otherwise belong to this thread, and be lost once the thread has ended.
        libc::fcntl(file.as_raw_fd(), libc::F_SETOWN, libc::getpid()) == 0
            && libc::fcntl(file.as_raw_fd(), libc::F_SETLEASE, libc::F_RDLCK) == 0
    };
    leased.extend(is_granted.then_some(file));
    is_granted
}

fn is_local(file: &File) -> bool {
    // SAFETY: zero is a valid `statfs`, and the call only fills it in.
    unsafe {
        let mut system: libc::statfs = mem::zeroed();
        libc::fstatfs(file.as_raw_fd(), &mut system) == 0
            && LOCAL_FILE_SYSTEMS.contains(&(system.f_type as u32))
    }
}

/// A writer waits only so long for a stopped process, so a fault or a panic may come before SIGIO
/// is acted on. A failing disk raises SIGBUS too.
fn watch() -> io::Result<()> {
    let mut signals = Signals::new([libc::SIGIO])?;
    thread::Builder::new().spawn(move || {
        signals.forever().next();
        end_if_broken();
        end("the graph's file was truncated, or its disk failed, while it was in use");
    })?;
    // SAFETY: the handler makes only calls that a signal handler may.
    unsafe { libc::signal(libc::SIGBUS, on_fault as *const () as libc::sighandler_t) };
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        end_if_broken();
        report(panic);
    }));
    Ok(())
}

/// Leaves the rest to the watching thread, which may take locks.
extern "C" fn on_fault(_signal: libc::c_int) {
    // SAFETY: neither call takes a pointer or a lock.
    unsafe {
        libc::raise(libc::SIGIO);
        loop {
            libc::pause();
        }
    }
}

fn end(reason: &str) -> ! {
    let _ = writeln!(io::stderr(), "error: {reason}");
    signal_hook::low_level::exit(1)
}
