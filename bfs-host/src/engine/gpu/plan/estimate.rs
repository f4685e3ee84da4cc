//! The memory that a graph would take, for those who ask before they upload it.

use super::layout::DeviceLayout;
use super::tuning::Tuning;
use crate::support::limits::{check_arc_count, check_vertex_count};
use crate::{Direction, Graph, MemoryPlan, Result};
use rayon::prelude::*;

impl MemoryPlan {
    /// What [`Engine::upload`](crate::Engine::upload) uses for `graph` when everything fits.
    pub fn of(graph: &Graph<'_>) -> Self {
        let (vertices, tuning) = (graph.vertex_count(), Tuning::default());
        if let Some(grid) = graph.grid() {
            let layout = DeviceLayout::of_grid(vertices, grid.moves_per_cell(), tuning);
            return layout.plan(true, layout.best_index(0));
        }
        let layout = DeviceLayout::of_lists(vertices, graph.arc_count(), graph.direction(), tuning);
        let degrees = (0..vertices)
            .into_par_iter()
            .map(|vertex| u64::from(graph.out_degree(vertex)));
        let high_degree = layout.high_degree();
        layout.plan(
            true,
            layout.best_index(degrees.filter(|&degree| degree > high_degree).sum()),
        )
    }

    /// The most that any graph of this size uses. An undirected edge is two arcs.
    ///
    /// # Errors
    ///
    /// If a count is past its limit.
    pub fn for_size(vertices: u32, arcs: u64, direction: Direction) -> Result<Self> {
        check_vertex_count(vertices.into())?;
        check_arc_count(arcs)?;
        let layout = DeviceLayout::of_lists(vertices, arcs, direction, Tuning::default());
        // Even degrees get the larger index, and skewed ones may need more while it is built.
        let [even, skewed] =
            [0, arcs].map(|high_arcs| layout.plan(true, layout.best_index(high_arcs)));
        Ok(Self {
            index_bytes: even.index_bytes.max(skewed.index_bytes),
            peak_bytes: even.peak_bytes.max(skewed.peak_bytes),
            ..even
        })
    }
}
