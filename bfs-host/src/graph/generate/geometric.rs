//! Random geometric graphs: points in the unit square, joined to those nearby.

use super::random::Sequence;
use crate::Result;
use crate::graph::edges::{Runs, Sink};
use crate::support::host_memory;
use rayon::prelude::*;
use std::f64::consts::{LN_2, PI};
use std::ops::Range;

/// The radius is this times √(ln n / n), which leaves almost every point in one component.
const RADIUS_FACTOR: f64 = 0.55;
/// Coordinates are integers below 2^this, so that a squared distance fits in 64 bits.
const COORDINATE_BITS: u32 = 31;

pub(super) fn mean_degree(scale: u64) -> f64 {
    PI * RADIUS_FACTOR * RADIUS_FACTOR * scale as f64 * LN_2
}

/// The points, numbered by square cells in rows. A cell is at least one radius wide.
pub(super) struct Points {
    coordinates: Vec<[u32; 2]>,
    /// The first point of each cell, and then the number of points.
    cell_starts: Vec<u32>,
    cells_per_side: u64,
    squared_radius: u64,
}

impl Points {
    pub fn new(scale: u32, random: Sequence) -> Result<Self> {
        let count = 1 << scale;
        let radius = (mean_degree(scale.max(1).into()) / PI / count as f64).sqrt();
        let cells_per_side = (1.0 / radius) as u64;
        let place = |index: usize| {
            let word = random.at(index as u64);
            [word as u32, (word >> 32) as u32].map(|bits| bits >> (32 - COORDINATE_BITS))
        };
        let number = |point: [u32; 2]| {
            let [column, row] = cell(point, cells_per_side);
            row * cells_per_side + column
        };

        let mut coordinates = host_memory::zeroed(count)?;
        let points = coordinates.par_iter_mut().enumerate();
        points.for_each(|(index, point)| *point = place(index));
        coordinates.par_sort_unstable_by_key(|&point| (number(point), point));
        let mut cell_starts = host_memory::zeroed(cells_per_side.pow(2) as usize + 1)?;
        for &point in &coordinates {
            cell_starts[number(point) as usize + 1] += 1;
        }
        for cell in 1..cell_starts.len() {
            cell_starts[cell] += cell_starts[cell - 1];
        }
        Ok(Self {
            coordinates,
            cell_starts,
            cells_per_side,
            squared_radius: ((radius * (1u64 << COORDINATE_BITS) as f64) as u64).pow(2),
        })
    }

    /// The edges from each of `points` to higher-numbered ones.
    pub fn read(&self, points: Range<u64>, sink: Sink<'_>) {
        let (mut runs, side) = (Runs::new(sink), self.cells_per_side);
        for from in points.start as u32..points.end as u32 {
            let [column, row] = cell(self.coordinates[from as usize], side);
            for row in row..side.min(row + 2) {
                let [start, end] = [column.saturating_sub(1), side.min(column + 2)]
                    .map(|column| self.cell_starts[(row * side + column) as usize]);
                for to in (start.max(from + 1)..end).filter(|&to| self.are_near(from, to)) {
                    runs.push([from, to]);
                }
            }
        }
        runs.flush();
    }

    #[inline]
    pub fn are_near(&self, a: u32, b: u32) -> bool {
        let [a, b] = [a, b].map(|point| self.coordinates[point as usize]);
        let squared = |axis: usize| u64::from(a[axis].abs_diff(b[axis])).pow(2);
        squared(0) + squared(1) < self.squared_radius
    }
}

#[inline]
fn cell(point: [u32; 2], cells_per_side: u64) -> [u64; 2] {
    point.map(|along| (u64::from(along) * cells_per_side) >> COORDINATE_BITS)
}
