//! Everything that can go wrong, each with a message that names the cause.

/// The result of any fallible call in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed.
///
/// ```
/// use bfs_host::{Direction, Error, Graph};
///
/// let error = Graph::from_edges(2, [(0, 5)], Direction::Directed).unwrap_err();
/// assert!(matches!(error, Error::VertexOutOfRange { vertex: 5, .. }));
/// assert_eq!(error.to_string(), "vertex 5 is out of range: the graph has 2 vertices");
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A source, a target or an end of an edge is not a vertex of the graph.
    #[error("vertex {vertex} is out of range: the graph has {vertex_count} vertices")]
    #[non_exhaustive]
    VertexOutOfRange {
        /// The number that was given.
        vertex: u32,
        /// Vertices are numbered from 0 to one less than this.
        vertex_count: u32,
    },

    /// A file's content is not what its format requires.
    #[error(
        "{}{}: {reason}{}",
        path.display(),
        line.map(|line| format!(", line {line}")).unwrap_or_default(),
        self.advice_in_rust()
    )]
    #[non_exhaustive]
    BadFile {
        /// The file, or the name given to a stream.
        path: std::path::PathBuf,
        /// The line, counted from 1, if the fault lies on one.
        line: Option<u64>,
        /// What was expected and what was found.
        reason: String,
        /// The options of the reader that bear on it.
        #[cfg(feature = "formats")]
        advice: Vec<crate::io::Advice>,
    },

    /// The system failed to read or write a file.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file, or the name given to a stream.
        path: std::path::PathBuf,
        /// The system's error.
        #[source]
        cause: std::io::Error,
    },

    /// No vertex has the id that was asked for.
    #[error("there is no vertex {id:?} in the graph: {reason}")]
    #[non_exhaustive]
    UnknownId {
        /// The id as it was given.
        id: String,
        /// Which ids there are, or why this one cannot be used.
        reason: String,
    },

    /// A query has no source.
    #[error("a search needs at least one source")]
    NoSources,

    /// The arrays, matrix or grid do not describe a graph.
    #[error("invalid graph: {reason}")]
    #[non_exhaustive]
    InvalidGraph {
        /// What is wrong, and where.
        reason: String,
    },

    /// A count is past one of this crate's limits.
    #[error(
        "too large: {}{count} {what}, and the limit is {limit}",
        if *.count == u64::MAX { "more than " } else { "" }
    )]
    #[non_exhaustive]
    TooLarge {
        /// What was counted, such as "vertices".
        what: &'static str,
        /// How many there are, or `u64::MAX` if there are more still.
        count: u64,
        /// How many there may be.
        limit: u64,
    },

    /// The text does not name a generator.
    #[error("invalid generator {text:?}: {reason}")]
    #[non_exhaustive]
    InvalidGenerator {
        /// The text that was parsed.
        text: String,
        /// What was expected.
        reason: String,
    },

    /// A call cannot be carried out with the arguments that it was given.
    #[error("{reason}")]
    #[non_exhaustive]
    InvalidArgument {
        /// What is wrong with them.
        reason: String,
    },

    /// A result was read that the query did not ask for.
    #[error("the search did not record this: add `.{option}` to its query")]
    #[non_exhaustive]
    NotRequested {
        /// The missing call on the query.
        option: &'static str,
    },

    /// The search needs the in-edges of a directed graph, and they did not fit in memory.
    #[error(
        "reverse and bottom-up searches need the graph's in-edges, which did not fit in memory; \
         free some memory, or search forward and top-down"
    )]
    InEdgesDropped,

    /// A result failed validation.
    #[error("wrong result: {reason}")]
    #[non_exhaustive]
    WrongResult {
        /// The rule that was broken, and by which vertex.
        reason: String,
    },

    /// A GPU was asked for in a build without the `gpu` feature.
    #[error("this build has no GPU support: enable the `gpu` feature of bfs-host, or use the CPU")]
    NoGpuSupport,

    /// The NVIDIA driver is not installed, or cannot be loaded.
    #[error("no NVIDIA driver was found ({reason}); install one, or use the CPU")]
    #[non_exhaustive]
    NoDriver {
        /// What went wrong in loading it.
        reason: String,
    },

    /// The driver is too old to compile the kernels.
    #[error(
        "the NVIDIA driver supports CUDA {}.{}, and {}.{} is needed; update it, or use the CPU",
        found.0, found.1, needed.0, needed.1
    )]
    #[non_exhaustive]
    DriverTooOld {
        /// The major and minor CUDA version of the driver.
        found: (u32, u32),
        /// The oldest that will do.
        needed: (u32, u32),
    },

    /// The driver shows no GPU to this process.
    #[error("no GPU is visible; check nvidia-smi and CUDA_VISIBLE_DEVICES, or use the CPU")]
    NoDevice,

    /// No GPU has the number that was asked for.
    #[error(
        "there is no device {device}; choose a number from 0 to {}",
        count - 1
    )]
    #[non_exhaustive]
    DeviceOutOfRange {
        /// The number that was given.
        device: u32,
        /// How many devices are visible, which is at least one.
        count: u32,
    },

    /// The card is too old to run the kernels.
    #[error(
        "{name} has compute capability {}.{}, and {}.{} is needed; use a newer card or the CPU",
        found.0, found.1, needed.0, needed.1
    )]
    #[non_exhaustive]
    CardTooOld {
        /// The card's product name.
        name: String,
        /// Its major and minor compute capability.
        found: (u32, u32),
        /// The lowest that will do.
        needed: (u32, u32),
    },

    /// A call to the CUDA driver failed.
    #[error("the CUDA driver failed to {operation}, with code {code}: {detail}")]
    #[non_exhaustive]
    Driver {
        /// What was being done, such as "launch a kernel".
        operation: &'static str,
        /// The driver's `CUresult`, whatever its value.
        code: i32,
        /// The driver's own description, and what to do.
        detail: String,
    },

    /// The CPU engine was given device memory or a stream.
    #[error("{what} can only be used on a GPU, and this engine is the CPU's")]
    #[non_exhaustive]
    NeedsGpu {
        /// What it was given.
        what: &'static str,
    },

    /// The host has too little free memory.
    #[error(
        "out of host memory: {}",
        if *.page_locked {
            format!(
                "the driver would not lock {needed} bytes in memory, of {free} that are free; \
                 WSL2 and some containers limit that, so use a larger card or the CPU"
            )
        } else {
            format!(
                "{needed} bytes are needed and {free} are free; \
                 free some, or use a smaller graph or a larger machine"
            )
        }
    )]
    #[non_exhaustive]
    OutOfHostMemory {
        /// Bytes asked for.
        needed: u64,
        /// Bytes that were free, or 0 if the system does not say.
        free: u64,
        /// Whether it was the CUDA driver that would not page-lock them.
        page_locked: bool,
    },

    /// The GPU has too little free memory.
    #[error(
        "out of device memory: {needed} bytes are needed and {free} are free; \
         free some, raise any memory limit, or use a larger card or the CPU"
    )]
    #[non_exhaustive]
    OutOfDeviceMemory {
        /// Bytes asked for.
        needed: u64,
        /// Bytes that were free.
        free: u64,
    },

    /// The search was cancelled before it finished.
    #[error("the search was cancelled")]
    Cancelled,

    /// A source or a target is among the vertices to avoid.
    #[error("vertex {vertex} is to be avoided, so it cannot be a source or a target")]
    #[non_exhaustive]
    Avoided {
        /// The first such vertex.
        vertex: u32,
    },
}

impl Error {
    #[cfg(not(feature = "formats"))]
    fn advice_in_rust(&self) -> &'static str {
        ""
    }

    pub(crate) fn invalid_graph(reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self::InvalidGraph { reason }
    }

    pub(crate) fn invalid_argument(reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self::InvalidArgument { reason }
    }
}
