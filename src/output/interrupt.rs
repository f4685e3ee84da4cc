//! Removes unfinished files when the command is interrupted.

use bfs_host::internals::Replacement;
use std::io;
use std::path::Path;
use std::sync::Once;

/// Opens a replacement of `path` that is also removed on Ctrl-C and the like.
pub fn open_replacement(path: &Path) -> io::Result<Replacement> {
    static WATCH: Once = Once::new();
    WATCH.call_once(watch_signals);

    Replacement::of(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::other("there is no such folder"),
        _ => error,
    })
}

#[cfg(unix)]
fn watch_signals() {
    use libc::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    let fatal = [SIGHUP, SIGINT, SIGTERM, SIGXFSZ]
        .into_iter()
        .filter(|&signal| !is_ignored(signal));
    // Without a handler the worst is a hidden file left behind, which is no reason to fail.
    let Ok(mut signals) = signal_hook::iterator::Signals::new(fatal) else {
        return;
    };
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            Replacement::abandon_all();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

/// Whether the caller, such as `nohup`, wants the command to survive `signal`.
#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zero is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn watch_signals() {}
