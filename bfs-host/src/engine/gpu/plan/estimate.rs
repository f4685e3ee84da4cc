//! The memory that a graph would take, for those who ask before they upload it.

use super::build_memory::columns_peak_bytes;
use super::indexes::{Indexes, PullKind, PushKind};
use super::layout::DeviceLayout;
use super::tuning::Tuning;
use crate::graph::{Csr, Form};
use crate::support::limits::{check_arc_count, check_vertex_count};
use crate::{Direction, Graph, MemoryPlan, Result};
use bfs_kernels::index::Pack;
use rayon::prelude::*;
use std::convert::Infallible;

impl MemoryPlan {
    /// What [`Engine::upload`](crate::Engine::upload) uses for `graph` when everything fits.
    pub fn of(graph: &Graph<'_>) -> Self {
        let layout = DeviceLayout::of(graph, Tuning::default());
        layout.plan(true, layout.indexes_for(graph))
    }

    /// The least that `graph` needs on the device, with all its lists in host memory. A grid has
    /// no lists, and gives `None`.
    pub fn least_of(graph: &Graph<'_>) -> Option<Self> {
        let layout = DeviceLayout::of(graph, Tuning::default());
        (!layout.is_grid).then(|| layout.plan_all_far())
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
        let balls = layout.may_have_balls().then_some(PushKind::Balls);
        let push = balls.or(layout.most_packs().map(PushKind::Packs));
        let push = push.unwrap_or(PushKind::None);
        // Even degrees get the larger index, and skewed ones may need more while it is built.
        let [even, skewed] = [PullKind::Beginnings, PullKind::Sorted]
            .map(|pull| layout.plan(true, Indexes { pull, push }));
        Ok(Self {
            index_bytes: even.index_bytes.max(skewed.index_bytes),
            peak_bytes: even.peak_bytes.max(skewed.peak_bytes),
            ..even
        })
    }

    /// The most that [`Engine::build`](crate::Engine::build) uses for so many edges between so many
    /// distinct ids. Columns of 32 bits, or that are already on the device, need less.
    ///
    /// # Errors
    ///
    /// If a count is past its limit.
    pub fn for_edges(vertices: u32, edges: u64, direction: Direction) -> Result<Self> {
        let (arcs, round) = (direction.arcs(edges), Tuning::default().round_ids);
        let plan = Self::for_size(vertices, arcs, direction)?;
        let building_bytes = columns_peak_bytes(vertices.into(), edges, arcs, round);
        Ok(Self {
            building_bytes,
            peak_bytes: building_bytes.max(plan.peak_bytes),
            ..plan
        })
    }
}

impl DeviceLayout {
    pub fn of(graph: &Graph<'_>, tuning: Tuning) -> Self {
        let vertices = graph.vertex_count();
        match graph.form() {
            Form::Grid(grid) => Self::of_grid(vertices, grid.moves_per_cell(), tuning),
            Form::Csr(csr) => Self {
                may_repeat: !csr.canonical,
                ..Self::of_lists(vertices, graph.arc_count(), graph.direction(), tuning)
            },
        }
    }

    /// [`Self::best_indexes`], with `graph` measured on the host.
    pub fn indexes_for(&self, graph: &Graph<'_>) -> Indexes {
        let Form::Csr(csr) = graph.form() else {
            return Indexes::NONE;
        };
        let degrees = (0..graph.vertex_count())
            .into_par_iter()
            .map(|vertex| csr.list(vertex).len() as u64);
        let high_degree = self.high_degree();
        let high_arcs = degrees.filter(|&degree| degree > high_degree).sum();
        let Ok(indexes) = self.best_indexes::<Infallible>(high_arcs, || Ok(count_packs(csr)));
        indexes
    }
}

fn count_packs(csr: &Csr<'_>) -> u64 {
    let in_list = |vertex: u32| {
        let (list, start) = (csr.list(vertex), csr.offsets.get(vertex as usize));
        let pairs = (start + 1..).zip(list.windows(2));
        let joined = pairs.filter(|&(arc, pair)| Pack::continues(arc, pair[0], pair[1]));
        (list.len() - joined.count()) as u64
    };
    (0..csr.vertex_count()).into_par_iter().map(in_list).sum()
}
