//! Errors in groups, by what a caller can do about them.

use crate::Error;

/// The group that an [`Error`] belongs to, for choosing a status code or whether to try again.
///
/// ```
/// use bfs_host::{Direction, ErrorKind, Graph};
///
/// let error = Graph::from_edges(2, [(0, 5)], Direction::Directed).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::InvalidInput);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is wrong: a graph, a query, a vertex or an id.
    InvalidInput,
    /// A file's content is wrong.
    BadFile,
    /// The system failed to read or write. The error's `source` is the [`std::io::Error`].
    Io,
    /// A count is past a limit that no machine lifts.
    TooLarge,
    /// The host or the device has too little memory.
    OutOfMemory,
    /// There is no GPU to use, or its driver failed. The CPU engine may still do the job.
    Gpu,
    /// The search was cancelled.
    Cancelled,
    /// A result failed validation.
    WrongResult,
}

impl Error {
    /// The group that this error belongs to.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::VertexOutOfRange { .. }
            | Self::UnknownId { .. }
            | Self::NoSources
            | Self::Avoided { .. }
            | Self::InvalidGraph { .. }
            | Self::InvalidGenerator { .. }
            | Self::InvalidArgument { .. }
            | Self::NotRequested { .. }
            | Self::NeedsGpu { .. } => ErrorKind::InvalidInput,
            Self::BadFile { .. } => ErrorKind::BadFile,
            Self::Io { .. } => ErrorKind::Io,
            Self::TooLarge { .. } => ErrorKind::TooLarge,
            Self::OutOfHostMemory { .. }
            | Self::OutOfDeviceMemory { .. }
            | Self::InEdgesDropped => ErrorKind::OutOfMemory,
            Self::NoGpuSupport
            | Self::NoDriver { .. }
            | Self::DriverTooOld { .. }
            | Self::NoDevice
            | Self::DeviceOutOfRange { .. }
            | Self::CardTooOld { .. }
            | Self::Driver { .. } => ErrorKind::Gpu,
            Self::Cancelled => ErrorKind::Cancelled,
            Self::WrongResult { .. } => ErrorKind::WrongResult,
        }
    }
}
