//! Writes and reads what ranks tell each other. Each kernel works on one piece.

use super::Pieces;
use crate::Array;

/// A set of slots: the piece's bitmap, or a list if it is shorter than that. Slots that the piece
/// does not have are passed over.
#[repr(transparent)]
#[derive(Clone, Copy, Debug)]
pub struct Message(pub Array<u32>);

/// Adds a message's slots to a set.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ReadSet {
    pub message: Message,
    pub into: Array<u32>,
    /// Optional: a second set.
    pub and_into: Array<u32>,
}

/// Gives `depth` to those of a message's slots that are not `reached`, and adds them to each set.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClaimSlots {
    pub message: Message,
    pub reached: Array<u32>,
    /// What each side has yet to be told.
    pub news: [Array<u32>; 2],
    /// Optional: the slots whose parents the sender has.
    pub credited: Array<u32>,
    /// Optional: the targets.
    pub goals: Array<u32>,
    pub degrees: Array<u32>,
    pub depths: Array<u32>,
    /// Optional, for sources: receives each one's own vertex, from piece `piece` of `pieces`.
    pub parents: Array<u32>,
    /// The slots claimed, their degrees, and the complement of the lowest goal among them.
    pub totals: Array<u64>,
    pub pieces: Pieces,
    pub piece: u32,
    pub depth: u32,
}

/// A set in equal shares, so that its members can be numbered in ascending order.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Members {
    pub set: Array<u32>,
    /// The members of each share, from [`CountMembers`].
    pub counts: Array<u32>,
    /// A multiple of the warp size.
    pub share_words: u64,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CountMembers(pub Members);

/// Writes a set as a [`Message`], whose list ascends.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct WriteSet {
    pub members: Members,
    /// As long as the set.
    pub message: Array<u32>,
    /// Receives the message's length.
    pub len: Array<u32>,
}

/// Lists the members' parents, as vertices of the whole graph.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GatherParents {
    pub members: Members,
    /// For each slot, an index on the side of the pieces `opposite`.
    pub parents: Array<u32>,
    pub opposite: Pieces,
    /// Has room for every member.
    pub list: Array<u32>,
}

/// Gives the members their parents from such a list.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ScatterParents {
    pub members: Members,
    pub list: Array<u32>,
    pub parents: Array<u32>,
}

/// Copies a few totals to host memory. The host then has no transfer to wait for.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ReportTotals {
    pub totals: Array<u64>,
    pub report: Array<u64>,
}
