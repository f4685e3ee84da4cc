//! What an algorithm on the host asks of a graph, whatever its form.

use super::{Lists, Offset};
use crate::Grid;
use crate::support::host_memory::prefetch;

/// Out-neighbours by vertex. Every `vertex` must be below `vertex_count`.
pub(crate) trait Adjacency: Copy + Send + Sync {
    fn vertex_count(self) -> u32;
    fn degree(self, vertex: u32) -> u32;
    fn neighbors(self, vertex: u32) -> impl Iterator<Item = u32>;

    /// The `index`th of `count` pieces of the neighbours. Long lists are cut evenly.
    #[inline]
    fn piece_of_neighbors(
        self,
        vertex: u32,
        [index, count]: [usize; 2],
    ) -> impl Iterator<Item = u32> {
        let is_ours = count == 1 || vertex as usize % count == index;
        self.neighbors(vertex).take_while(move |_| is_ours)
    }

    /// Hints that the vertex's degree, or `prefetch_list`, will be asked for soon.
    fn prefetch_offset(self, _vertex: u32) {}
    /// Hints that the vertex's neighbours will be asked for soon.
    fn prefetch_list(self, _vertex: u32) {}
}

impl<O: Offset> Adjacency for Lists<'_, O> {
    fn vertex_count(self) -> u32 {
        (self.offsets.len() - 1) as u32
    }

    #[inline]
    fn degree(self, vertex: u32) -> u32 {
        (self.start(vertex + 1) - self.start(vertex)) as u32
    }

    #[inline]
    fn neighbors(self, vertex: u32) -> impl Iterator<Item = u32> {
        self.list(vertex).iter().copied()
    }

    #[inline]
    fn piece_of_neighbors(
        self,
        vertex: u32,
        [index, count]: [usize; 2],
    ) -> impl Iterator<Item = u32> {
        let mut list = self.list(vertex);
        if count > 1 {
            let mut pieces = list.chunks(list.len().div_ceil(count).max(1));
            list = pieces.nth(index).unwrap_or_default();
        }
        list.iter().copied()
    }

    #[inline]
    fn prefetch_offset(self, vertex: u32) {
        prefetch(self.offsets.as_ptr().wrapping_add(vertex as usize));
    }

    #[inline]
    fn prefetch_list(self, vertex: u32) {
        prefetch(self.targets.as_ptr().wrapping_add(self.start(vertex)));
    }
}

impl Adjacency for &Grid {
    fn vertex_count(self) -> u32 {
        self.cell_count()
    }

    #[inline]
    fn degree(self, vertex: u32) -> u32 {
        self.moves(vertex).degree()
    }

    #[inline]
    fn neighbors(self, vertex: u32) -> impl Iterator<Item = u32> {
        self.moves(vertex)
    }
}

/// Evaluates `$body` with `$name` bound to the [`Lists`] of `$csr`, once for each offset type.
macro_rules! with_lists {
    ($csr:expr, |$name:ident| $body:expr) => {{
        let csr: &$crate::graph::Csr<'_> = $csr;
        let targets = &*csr.targets;
        match &csr.offsets {
            $crate::graph::Offsets::Narrow(offsets) => {
                let $name = $crate::graph::Lists { offsets, targets };
                $body
            }
            $crate::graph::Offsets::Wide(offsets) => {
                let $name = $crate::graph::Lists { offsets, targets };
                $body
            }
        }
    }};
}

/// Evaluates `$body` with `$name` bound to the [`Adjacency`] of `$graph`, once for each form.
macro_rules! with_adjacency {
    ($graph:expr, |$name:ident| $body:expr) => {
        match $graph.form() {
            $crate::graph::Form::Csr(csr) => $crate::graph::with_lists!(csr, |$name| $body),
            $crate::graph::Form::Grid(grid) => {
                let $name: &$crate::Grid = grid;
                $body
            }
        }
    };
}

pub(crate) use {with_adjacency, with_lists};
