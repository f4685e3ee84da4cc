//! Scouts: blocks that each answer one small question after another.
//!
//! A question is a pair, searched from both ends, or the neighbourhood of a source. A scout keeps
//! what it has reached in hash tables, so its cost follows that and not the size of the graph. Its
//! work is counted in *steps*: reading a vertex's degree in each thread, or four arcs.

use crate::abi::region::Region;
use crate::{Array, Avoiding, Quad, NONE, WARP_SIZE};

/// Block `b` starts with question `b`. A block is a power of two threads.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Scouts {
    /// Each question's `[source, target]`, with the target `NONE` for a neighbourhood. If this is
    /// absent, one block answers `only_ends`.
    pub ends: Array<u64>,
    /// An [`Answer`] for each.
    pub answers: Array<Quad>,
    /// The paths, and for a neighbourhood its vertices, level by level, and then the levels' sizes.
    pub output: Array<u32>,
    /// Zero at first. Absent with `ends`.
    pub cursors: Array<Cursors>,
    /// [`Self::WORDS_PER_VERTEX`] times `capacity` for each block, aligned to 16 bytes.
    pub memory: Array<u32>,
    pub only_ends: [u32; 2],
    /// The most vertices that one end may reach: a power of two from 2 to 2^24.
    pub capacity: u32,
    /// A block that has done this many steps takes no other question. At most [`Self::MAX_SHARE`].
    pub share: u32,
    /// A question is given up after this many, which are no more.
    pub limit: u32,
    pub vertex_count: u32,
    pub max_depth: u32,
    pub wants_paths: u32,
    /// If zero, only the source's side grows.
    pub has_backward: u32,
}

impl Scouts {
    /// For each end: two words in its log, and two slots in its table.
    pub const WORDS_PER_VERTEX: u32 = 8;
    /// Keeps the arcs that a question reads below 2^31.
    pub const MAX_SHARE: u32 = 1 << 18;

    /// The shared memory that a block of `threads` needs.
    pub const fn shared_bytes(threads: u32) -> u32 {
        tails(threads).end()
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SendScouts<G> {
    pub scouts: Scouts,
    pub forward: Avoiding<G>,
    pub backward: Avoiding<G>,
}

/// How far a launch has got. Either may pass the end of its array.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Cursors {
    /// The questions taken, besides each block's first.
    pub taken: u32,
    /// The words of `output` in use. Once that is half of it, no more questions are taken.
    pub written: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Answer {
    /// A pair's distance or `NONE`; the depth of a neighbourhood's last level.
    pub depth: u32,
    /// The vertices reached from either end, or 0 if the question was given up.
    pub reached: u32,
    /// Where its output starts.
    pub start: u32,
    pub steps: u32,
}

impl Answer {
    #[inline(always)]
    pub const fn from_words([depth, reached, start, steps]: [u32; 4]) -> Self {
        Self {
            depth,
            reached,
            start,
            steps,
        }
    }

    #[inline(always)]
    pub const fn words(self) -> Quad {
        Quad([self.depth, self.reached, self.start, self.steps])
    }

    /// How many words of output a question with this answer has.
    #[inline(always)]
    pub const fn output_len(self, target: u32, wants_paths: bool) -> u32 {
        if self.reached == 0 {
            0
        } else if target == NONE {
            self.reached + self.depth + 1
        } else if wants_paths {
            self.depth.wrapping_add(1)
        } else {
            0
        }
    }
}

/// The arc by which the two ends met: its tail's place in the log, above its head.
pub(crate) const MEETING: Region<u64> = Region::first(1);
/// The length of each end's log.
pub(crate) const LOG_LENS: Region<u32> = MEETING.then(2);
/// What the first thread got from each of the [`Cursors`].
pub(crate) const NEXT_QUESTION: Region<u32> = LOG_LENS.then(1);
pub(crate) const OUTPUT_START: Region<u32> = NEXT_QUESTION.then(1);
/// The arcs of each warp's vertices.
pub(crate) const WARP_ARCS: Region<u64> = OUTPUT_START.then(WARP_SIZE);

/// With the lists of a group of vertices laid end to end: what to add to a place in a list to get
/// its arc, where each list starts, and whose it is.
#[inline(always)]
pub(crate) const fn origins(threads: u32) -> Region<u64> {
    WARP_ARCS.then(threads)
}

#[inline(always)]
pub(crate) const fn starts(threads: u32) -> Region<u32> {
    origins(threads).then(threads)
}

#[inline(always)]
pub(crate) const fn tails(threads: u32) -> Region<u32> {
    starts(threads).then(threads)
}
