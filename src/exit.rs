//! Turns the outcome of a command into a message and an exit status.

use crate::terminal;
use std::{fmt, io, process::ExitCode};

/// The arguments are wrong, whatever the graph holds.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

/// An error that ends the command with status 2.
pub fn usage(message: impl fmt::Display) -> anyhow::Error {
    Usage(message.to_string()).into()
}

/// Prints the error, if there is one, and gives the status: 0 done, 1 failed, 2 wrong usage.
pub fn code(outcome: anyhow::Result<()>) -> u8 {
    crate::lease::end_if_broken();
    let Err(error) = outcome else { return 0 };
    if is_closed_pipe(&error) {
        return 0;
    }
    if let Some(error) = error.downcast_ref::<clap::Error>() {
        terminal::print_clap(error);
        return if error.use_stderr() { 2 } else { 0 };
    }
    terminal::error(describe(&error));
    if error.is::<Usage>() { 2 } else { 1 }
}

/// [`code`], for `main` to return.
pub fn status(outcome: anyhow::Result<()>) -> ExitCode {
    code(outcome).into()
}

/// The error and its causes on one line, without the causes that a message already quotes.
pub fn describe(error: &anyhow::Error) -> String {
    let mut causes = (error.chain()).map(|cause| match cause.downcast_ref::<bfs_host::Error>() {
        Some(error) => error.spelt(crate::args::flag),
        None => cause.to_string(),
    });
    let mut message = causes.next().unwrap_or_default();
    for cause in causes {
        if !message.contains(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    message
}

/// Whether the reader of our output has gone away, as `head` does.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        // A graph that is cut short is lost, unlike rows that nobody reads.
        .take_while(|cause| !cause.is::<bfs_host::Error>())
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
