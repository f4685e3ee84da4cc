//! Builds what speeds up top-down steps: packed lists, or balls.

use super::degrees::MeasuredLists;
use super::lists::{Lists, OwnedOffsets};
use crate::Result;
use crate::engine::gpu::plan::indexes::PushKind;
use crate::engine::gpu::plan::layout::DeviceLayout;
use crate::engine::gpu::runtime::launch::{filled, launch, read_one};
use crate::engine::gpu::runtime::scan::scan;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use bfs_kernels::Array;
use bfs_kernels::index::{BALL_SLOTS, BuildBalls, FindPacks, MAX_RADIUS, WritePacks};

/// Balls are built in launches of this many, for the sake of a display's watchdog.
const BALLS_PER_LAUNCH: u64 = 1 << 20;

#[derive(Debug)]
pub enum PushIndex {
    None,
    Packs(MeasuredLists),
    Balls(Buffer<u32>),
}

impl PushIndex {
    /// `kind` must be what [`DeviceLayout::best_indexes`] chose for `lists`, in their present order.
    pub fn build(
        stream: &Stream,
        layout: &DeviceLayout,
        lists: &Lists,
        kind: PushKind,
    ) -> Result<Self> {
        Ok(match kind {
            PushKind::None => Self::None,
            PushKind::Packs(count) => {
                let packed = pack(stream, layout, lists, count)?;
                Self::Packs(MeasuredLists::new(stream, layout, packed)?)
            }
            PushKind::Balls => Self::Balls(build_balls(stream, layout, lists)?),
        })
    }
}

pub fn count_packs(stream: &Stream, layout: &DeviceLayout, lists: &Lists) -> Result<u64> {
    let total = filled(stream, 1, 0)?;
    let params = FindPacks {
        lists: lists.csr(),
        starts: Array::ABSENT,
        counts: total.array(),
    };
    // SAFETY: the lists are valid, the total is zero, and `read_one` waits.
    unsafe {
        launch(stream, layout.arcs.max(layout.vertices), params)?;
        read_one(stream, total.array(), 0)
    }
}

fn pack(stream: &Stream, layout: &DeviceLayout, lists: &Lists, count: u64) -> Result<Lists> {
    let offsets = Buffer::new(stream.device(), layout.vertices + 1)?;
    let packs = Buffer::new(stream.device(), count)?;
    let starts = filled(stream, layout.pack_start_words(), 0)?;
    let ranks = filled(stream, layout.pack_start_words(), 0)?;
    let find = FindPacks {
        lists: lists.csr(),
        starts: starts.array(),
        counts: ranks.array(),
    };
    let write = WritePacks {
        lists: lists.csr(),
        starts: starts.array(),
        ranks: ranks.array(),
        offsets: offsets.array(),
        packs: packs.array(),
    };
    let threads = layout.arcs.max(layout.vertices);
    // SAFETY: the lists are valid and have `count` packs, and dropping a buffer waits.
    unsafe {
        launch(stream, threads, find)?;
        scan(stream, ranks.array())?;
        launch(stream, threads, write)?;
    }
    Ok(Lists::new(OwnedOffsets::Narrow(offsets), packs))
}

fn build_balls(stream: &Stream, layout: &DeviceLayout, lists: &Lists) -> Result<Buffer<u32>> {
    let slots = u64::from(BALL_SLOTS);
    let balls = Buffer::new(stream.device(), layout.vertices * slots)?;
    for first in (0..layout.vertices).step_by(BALLS_PER_LAUNCH as usize) {
        let len = BALLS_PER_LAUNCH.min(layout.vertices - first) * slots;
        let params = BuildBalls {
            lists: lists.csr(),
            balls: balls.array().slice(first * slots, len),
            first_vertex: first as u32,
            radius: layout.tuning.ball_radius.clamp(1, MAX_RADIUS),
        };
        // SAFETY: the lists are valid, and dropping a buffer waits.
        unsafe { launch(stream, len, params)? };
    }
    stream.synchronize()?;
    Ok(balls)
}
