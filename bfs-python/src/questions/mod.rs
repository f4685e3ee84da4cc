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

/// Lists of vertices, end to end, whose total length is not known beforehand.
#[derive(Default)]
struct Lists {
    vertices: Vec<u32>,
    lens: Vec<u32>,
    failure: Option<std::collections::TryReserveError>,
}

impl Lists {
    /// Breaks if memory has run out.
    fn push(&mut self, list: &[u32]) -> ControlFlow<()> {
        let room = self.vertices.try_reserve(list.len());
        if let Err(failure) = room.and_then(|()| self.lens.try_reserve(1)) {
            self.failure = Some(failure);
            return ControlFlow::Break(());
        }
        self.vertices.extend_from_slice(list);
        self.lens.push(list.len() as u32);
        ControlFlow::Continue(())
    }

    fn finish(self) -> Result<(Array, Array)> {
        match self.failure {
            Some(failure) => Err(failure.into()),
            None => Ok((Array(self.vertices), Array(self.lens))),
        }
    }
}
