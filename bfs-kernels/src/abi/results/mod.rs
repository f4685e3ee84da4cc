//! Kernels that get a finished search's labels ready for the host.
//!
//! Each takes any number of blocks of any size, and no shared memory.

mod labels;
mod order;
mod parents;

pub use labels::{GatherLabels, NarrowDepths};
pub use order::{CountDigits, PlaceVertices, ScanDigits, SortPass, DIGITS, DIGIT_BITS};
pub use parents::StraightenParents;
