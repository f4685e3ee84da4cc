//! Where a search stands between two steps. `plan` moves it on.

use super::params::Workspace;
use crate::{HubCount, NONE};

macro_rules! steps {
    ($($(#[$meaning:meta])* $name:ident,)*) => {
        /// The work between two grid barriers.
        #[repr(u32)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Step {
            $($(#[$meaning])* $name,)*
        }

        impl Step {
            pub const ALL: &'static [Self] = &[$(Self::$name,)*];
        }
    };
}

steps! {
    /// Forgets the last search.
    Reset,
    /// Queues the sources.
    Seed,
    /// A top-down level, from queue to queue.
    Push,
    /// Gives each new vertex the lowest nearest source among its possible parents.
    Inherit,
    /// Gives each new vertex a parent that has the same nearest source.
    Adopt,
    /// Several narrow levels with no grid barrier.
    Burst,
    /// Keeps the levels of a burst that every block completed.
    Commit,
    /// Bottom-up into a layer, for the vertices above the cut.
    Pull,
    /// Finishes the long lists that `Pull` left.
    PullLong,
    /// Top-down into a layer, for the vertices below the cut.
    Sweep,
    /// Counts a layer that `Pull` did not complete alone.
    Merge,
    /// Turns the last layer into a queue.
    Gather,
    /// Turns layers into depths.
    Settle,
    /// Ends the launch, for the host to start another.
    Pause,
    /// Ends the search.
    Finish,
}

/// What all blocks found in one step. Every field starts at zero.
#[repr(C, align(16))]
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// The vertices of the new frontier.
    pub found: u32,
    /// The vertices of all levels that a burst kept.
    pub committed: u32,
    /// The complement of the lowest target found.
    pub goal: u32,
    /// How many levels short of its aim a burst fell.
    pub shortfall: u32,
    /// The arcs of the new frontier, hubs aside.
    pub arcs: u64,
    pub hubs: HubCount,
    pub long_lists: HubCount,
    /// Whether some block had too much work in a burst.
    pub crowded: u32,
    pub padding: u32,
}

/// The vertices at one depth.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub len: u32,
    /// The lowest target among them, or `NONE`.
    pub goal: u32,
    /// Counted when they are queued, and zero until then. So are the hubs.
    pub arcs: u64,
    pub hubs: HubCount,
}

impl Level {
    pub const EMPTY: Self = Self {
        len: 0,
        goal: NONE,
        arcs: 0,
        hubs: HubCount(0),
    };
}

/// Which parts of the workspace are current.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Storage {
    /// The queue that was filled last. The other still holds the level queued before.
    pub queue_side: u32,
    pub visited_side: u32,
    /// Layers that hold vertices whose depths are not yet written.
    pub layers: u32,
    /// Whether the frontier is in a queue, rather than only in the last layer.
    pub is_queued: bool,
    /// Whether the layer after those is empty, as a level that starts with `Sweep` needs.
    pub has_clear_layer: bool,
    /// Whether every unreached vertex is labelled so.
    pub is_filled: bool,
    /// Whether no level was wide, so that the log has all vertices that fit.
    pub is_logged: bool,
}

impl Storage {
    /// Whether some labels are still missing or left over from the last search.
    #[inline(always)]
    pub fn is_unsettled(&self) -> bool {
        !self.is_filled || self.layers != 0
    }
}

/// What the steps of a wide level hand on to each other.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct WideLevel {
    pub cut: u32,
    /// Bottom-up levels since the last `Settle`.
    pub pulls: u32,
    /// The frontier's hubs in a split level, less their arcs to above the cut.
    pub trimmed_hubs: HubCount,
    pub long_lists: HubCount,
}

/// When to try the next burst, and how far.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BurstPace {
    /// The levels that the next burst aims at, or that `Commit` keeps.
    pub levels: u32,
    /// Narrow levels to go before it.
    pub wait: u8,
    /// How long to wait after the next one that gets nowhere.
    pub backoff: u8,
    /// Whether some block had too much work in the last one.
    pub crowded: u16,
}

/// The whole state. It has no padding, as blocks and the host pass it on word by word.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub step: Step,
    /// Grid barriers passed, in all searches of this workspace.
    pub phase: u32,
    /// The frontier's depth.
    pub depth: u32,
    pub reached: u32,
    pub frontier: Level,
    /// The frontier before it.
    pub previous: Level,
    pub storage: Storage,
    pub wide: WideLevel,
    pub burst: BurstPace,
    /// The arcs that this launch has touched.
    pub work: u64,
    /// The depth of the first level that this launch reports.
    pub first_depth: u32,
    /// The depth down to which nearest sources are known.
    pub inherited_depth: u32,
}

impl Progress {
    /// How many levels this launch has completed. The last ones may be empty.
    #[inline(always)]
    pub fn level_count(&self) -> u32 {
        self.depth + 1 - self.first_depth
    }

    /// Whether the log lists every vertex reached.
    #[inline(always)]
    pub fn is_logged(&self, workspace: &Workspace) -> bool {
        self.storage.is_logged && self.reached as u64 <= workspace.log.len
    }
}
