//! One function for each question. A depth of -1, as an `int32`, is the library's `UNREACHED`.

pub mod betweenness;
pub mod many;
pub mod pairs;
pub mod single;
pub mod whole;

use crate::array::Array;
use crate::error::Result;
use numpy::PyReadonlyArray1;
use std::ops::ControlFlow;

type Vertices<'py> = PyReadonlyArray1<'py, u32>;

/// Adds to a list whose length is not known beforehand. If memory runs out, the list becomes that
/// error, and this breaks.
fn append(list: &mut Result<Vec<u32>>, more: &[u32]) -> ControlFlow<()> {
    if let Ok(all) = list {
        match all.try_reserve(more.len()) {
            Ok(()) => all.extend_from_slice(more),
            Err(failure) => *list = Err(failure.into()),
        }
    }
    list.as_ref()
        .map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
}
