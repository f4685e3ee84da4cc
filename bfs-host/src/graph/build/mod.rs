//! Builds sorted, deduplicated CSR from edges, on all cores and with no atomics.
//!
//! The vertices are cut into buckets of consecutive ids. One pass over the edges counts the arcs of
//! each bucket, and a second deals them out. Each bucket is then small enough to be sorted in
//! cache. Besides the source, this takes 6 bytes an arc and 8 or 12 a vertex.

mod buckets;
#[cfg(feature = "internals")]
#[allow(missing_docs)]
pub(crate) mod intake;
mod radix;
mod trays;

use super::{Csr, Direction, EdgeSource, Offsets, Storage};
use crate::Result;
use crate::support::host_memory;
use crate::support::limits::{check_arc_count, check_vertex_count, check_vertices};
use buckets::{close_gaps, exclusive_sum, sort_bucket, split};
use bytemuck::Pod;
use rayon::prelude::*;
use std::ops::Range;
use trays::{Share, Trays};

/// Dealing fills a tray for each bucket, and the trays should all stay in the L2 cache.
const BUCKET_COUNT_BITS: u32 = 10;
/// A bucket has at least 2^8 vertices, so that a small graph has few buckets.
const MIN_BUCKET_BITS: u32 = 8;
const LANES_PER_THREAD: u64 = 4;
const MIN_UNITS_PER_LANE: u64 = 1024;

/// The arcs that an edge `[a, b]` stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Orientation {
    Forward,
    Backward,
    Both,
}

impl From<Direction> for Orientation {
    fn from(direction: Direction) -> Self {
        match direction {
            Direction::Directed => Self::Forward,
            Direction::Undirected => Self::Both,
        }
    }
}

impl Orientation {
    #[inline]
    fn for_each_arc(self, edges: &[[u32; 2]], mut each: impl FnMut(u32, u32)) {
        for &[a, b] in edges.iter().filter(|[a, b]| a != b) {
            if self != Self::Backward {
                each(a, b);
            }
            if self != Self::Forward {
                each(b, a);
            }
        }
    }
}

/// The memory that [`build`] takes for `arcs` arcs, repeats included.
pub(crate) fn peak_bytes(vertex_count: u32, arcs: u64) -> u64 {
    let offset_bytes = if arcs > u32::MAX.into() { 8 } else { 4 };
    6 * arcs + (4 + offset_bytes) * u64::from(vertex_count)
}

pub(crate) fn build(
    vertex_count: u32,
    source: impl EdgeSource,
    orientation: Orientation,
) -> Result<Csr<'static>> {
    check_vertex_count(vertex_count.into())?;
    let plan = Plan::new(vertex_count, &source, orientation)?;
    let (targets, owners) = plan.deal(&source)?;
    drop(source);
    plan.finish(targets, owners)
}

/// A share of the source, read by one thread.
struct Lane {
    units: Range<u64>,
    /// Its arcs in each bucket.
    counts: Vec<usize>,
}

pub(super) struct Plan {
    vertex_count: u32,
    orientation: Orientation,
    /// A bucket has 2^this vertices.
    pub bucket_bits: u32,
    lanes: Vec<Lane>,
    /// The arcs of each bucket, repeats included.
    pub sizes: Vec<usize>,
}

impl Plan {
    /// The buckets, with no arc counted yet.
    pub(super) fn empty(vertex_count: u32) -> Self {
        let id_bits = u64::from(vertex_count).next_power_of_two().ilog2();
        let bucket_bits = id_bits
            .saturating_sub(BUCKET_COUNT_BITS)
            .clamp(MIN_BUCKET_BITS, u16::BITS);
        let bucket_count = vertex_count.div_ceil(1 << bucket_bits) as usize;
        Self {
            vertex_count,
            orientation: Orientation::Forward,
            bucket_bits,
            lanes: Vec::new(),
            sizes: vec![0; bucket_count],
        }
    }

    fn new(vertex_count: u32, source: &dyn EdgeSource, orientation: Orientation) -> Result<Self> {
        let empty = Self::empty(vertex_count);
        let (bucket_bits, bucket_count) = (empty.bucket_bits, empty.sizes.len());
        let units = source.unit_count();
        let lane_count = (units / MIN_UNITS_PER_LANE)
            .clamp(1, rayon::current_num_threads() as u64 * LANES_PER_THREAD);

        let count_lane = |lane: u64| {
            let units = units * lane / lane_count..units * (lane + 1) / lane_count;
            let (mut counts, mut checked) = (vec![0; bucket_count], Ok(()));
            source.read(units.clone(), &mut |edges| {
                if checked.is_ok() {
                    checked = check_vertices(edges.as_flattened(), vertex_count);
                }
                if checked.is_ok() {
                    let counts = counts.as_mut_slice();
                    orientation
                        .for_each_arc(edges, |from, _| counts[(from >> bucket_bits) as usize] += 1);
                }
            });
            checked.map(|()| Lane { units, counts })
        };
        // Collected in two steps, so that the error is always that of the first bad edge.
        let lanes: Vec<_> = (0..lane_count).into_par_iter().map(count_lane).collect();
        let lanes = lanes.into_iter().collect::<Result<Vec<_>>>()?;
        let sizes = (0..bucket_count)
            .map(|bucket| lanes.iter().map(|lane| lane.counts[bucket]).sum())
            .collect();
        Ok(Self {
            orientation,
            lanes,
            sizes,
            ..empty
        })
    }

    /// Each arc's target, and its owner's place in the bucket, grouped by bucket.
    fn deal(&self, source: &dyn EdgeSource) -> Result<(Vec<u32>, Vec<u16>)> {
        let arcs = self.sizes.iter().sum();
        host_memory::ensure_free(6 * arcs as u64)?;
        let (mut targets, mut owners) = (host_memory::zeroed(arcs)?, host_memory::zeroed(arcs)?);

        let counts = (0..self.sizes.len())
            .flat_map(|bucket| self.lanes.iter().map(move |lane| lane.counts[bucket]));
        let shares = split(&mut targets, counts.clone()).zip(split(&mut owners, counts));
        let mut slots: Vec<Vec<Share>> = Vec::new();
        slots.resize_with(self.lanes.len(), Vec::new);
        for (share, (targets, owners)) in shares.enumerate() {
            slots[share % self.lanes.len()].push(Share { targets, owners });
        }

        let lanes = (&self.lanes, slots).into_par_iter().with_max_len(1);
        lanes.for_each(|(lane, shares)| {
            let mut trays = Trays::new(shares, self.bucket_bits);
            source.read(lane.units.clone(), &mut |edges| {
                self.orientation.for_each_arc(edges, trays.dealer());
            });
            trays.finish();
        });
        Ok((targets, owners))
    }

    /// Turns the arcs that were dealt into lists.
    pub(super) fn finish(&self, mut targets: Vec<u32>, owners: Vec<u16>) -> Result<Csr<'static>> {
        let (degrees, kept) = self.sort(&mut targets, owners)?;
        close_gaps(&mut targets, &self.sizes, &kept);
        check_arc_count(targets.len() as u64)?;
        let offsets = if u32::try_from(targets.len()).is_ok() {
            Offsets::Narrow(self.offsets(&degrees, &kept, |offset| offset as u32)?)
        } else {
            Offsets::Wide(self.offsets(&degrees, &kept, |offset| offset as u64)?)
        };
        Ok(Csr {
            offsets,
            targets: Storage::shared(targets),
            canonical: true,
        })
    }

    /// Sorts each bucket in place. Returns the degrees, and how many arcs each bucket kept.
    fn sort(&self, targets: &mut [u32], mut owners: Vec<u16>) -> Result<(Vec<u32>, Vec<usize>)> {
        let mut degrees = host_memory::zeroed(self.vertex_count as usize)?;
        let sizes = self.sizes.iter().copied();
        let mut kept = vec![0; self.sizes.len()];
        let buckets = split(targets, sizes.clone())
            .zip(split(&mut owners, sizes))
            .zip(degrees.chunks_mut(1 << self.bucket_bits).zip(&mut kept));
        // A bridge, so that each thread makes its scratch space only once.
        buckets.par_bridge().try_for_each_init(
            Vec::new,
            |scratch, ((targets, owners), (degrees, kept))| {
                sort_bucket(targets, owners, degrees, scratch).map(|len| *kept = len)
            },
        )?;
        Ok((degrees, kept))
    }

    fn offsets<O: Pod + Send + Sync>(
        &self,
        degrees: &[u32],
        kept: &[usize],
        convert: impl Fn(usize) -> O + Sync,
    ) -> Result<Storage<'static, O>> {
        let mut starts = kept.to_vec();
        exclusive_sum(&mut starts);
        let mut offsets = host_memory::zeroed(degrees.len() + 1)?;
        let width = 1 << self.bucket_bits;
        let ends = offsets[1..].par_chunks_mut(width);
        let buckets = (ends, degrees.par_chunks(width), starts).into_par_iter();
        buckets.for_each(|(ends, degrees, mut offset)| {
            for (end, &degree) in ends.iter_mut().zip(degrees) {
                offset += degree as usize;
                *end = convert(offset);
            }
        });
        Ok(Storage::shared(offsets))
    }
}
