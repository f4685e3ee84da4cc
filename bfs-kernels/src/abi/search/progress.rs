//! Where a search stands between two steps. `plan` moves it on.

use super::params::{Workspace, LAYERS};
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
    /// Finishes the lists that `Pull` left over.
    PullRest,
    /// Cuts the frontier's hubs down to their arcs to below the cut.
    Trim,
    /// Top-down into a layer, for the vertices below the cut.
    Sweep,
    /// Finishes the long lists that a sweep from a layer left over.
    SweepRest,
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
    /// The arcs of the new frontier, or of what a pull left over, hubs aside.
    pub arcs: u64,
    /// Those that the step put in the idle side of the virtual queue.
    pub hubs: HubCount,
    /// Whether some block had too much work in a burst.
    pub crowded: u32,
    /// The vertices that a pull left over.
    pub left: u32,
    pub padding: u64,
}

/// The vertices at one depth.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub len: u32,
    /// The lowest target among them, or `NONE`.
    pub goal: u32,
    /// Estimated until they are queued. The hubs are not known until then.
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
    /// Layers that hold vertices whose depths are not yet written. The one after them holds only
    /// vertices that are visited, or will be in the next level.
    pub layers: u32,
    /// Whether the frontier is in a queue, rather than only in the last layer.
    pub is_queued: bool,
    /// Whether there was a pull since the last `Settle`, which may have guessed parents.
    pub has_pulled: bool,
    /// Whether every unreached vertex is labelled so.
    pub is_filled: bool,
    /// Whether no level was wide, so that the log has all vertices that fit.
    pub is_logged: bool,
}

impl Storage {
    /// Whether some labels are still missing or left over from the last search.
    #[inline(always)]
    pub fn is_unsettled(&self) -> bool {
        !self.is_filled || self.layers != 0 || self.has_pulled
    }

    /// The layer of a frontier that is not queued. `Settle` leaves it as it is.
    #[inline(always)]
    pub fn last_layer(&self) -> u32 {
        (self.layers + LAYERS - 1) % LAYERS
    }
}

/// What the steps of a wide level hand on to each other.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct WideLevel {
    pub cut: u32,
    /// The vertices that `Pull` left over.
    pub left: u32,
    /// What the last step put in the idle side of the virtual queue.
    pub hubs: HubCount,
    pub padding: u64,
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
    pub crowded: bool,
    pub padding: u8,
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
    pub work: f32,
    /// What an unvisited vertex is expected to add to a pull if it must read its list, going by the
    /// last one.
    pub list_cost: f32,
    /// The depth of the first level that this launch reports.
    pub first_depth: u32,
    /// Whether the frontier has its nearest sources.
    pub has_inherited: bool,
    /// Whether a pull from it was given up.
    pub must_push: bool,
    pub padding: u16,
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
