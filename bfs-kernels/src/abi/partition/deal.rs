//! Which vertex is in each slot of each rank's piece.

/// The vertices are dealt out in rounds, one to each rank.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Deal {
    pub ranks: u32,
}

impl Deal {
    #[inline(always)]
    pub fn vertex(self, owner: u32, slot: u32) -> u32 {
        slot * self.ranks + self.wrap(owner + self.ranks - self.rotation(slot))
    }

    /// The owner and the slot of `vertex`.
    #[cfg(not(target_os = "cuda"))]
    #[inline]
    pub fn home(self, vertex: u32) -> (u32, u32) {
        let slot = vertex / self.ranks;
        (self.wrap(vertex % self.ranks + self.rotation(slot)), slot)
    }

    /// Each round starts at another rank, so that no pattern in the vertices' numbers, such as even
    /// ones having more arcs, overloads one.
    #[inline(always)]
    fn rotation(self, slot: u32) -> u32 {
        const GOLDEN_RATIO: u32 = 0x9e37_79b9;
        ((slot.wrapping_mul(GOLDEN_RATIO) as u64 * self.ranks as u64) >> 32) as u32
    }

    /// `value % ranks`, for a value below twice that.
    #[inline(always)]
    fn wrap(self, value: u32) -> u32 {
        value.checked_sub(self.ranks).unwrap_or(value)
    }
}

/// The pieces of one side of a block.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Pieces {
    pub deal: Deal,
    /// Of each piece. Never zero.
    pub slots: u32,
    /// Their owners are ranks at equal steps.
    pub first_owner: u32,
    pub owner_step: u32,
}

impl Pieces {
    #[inline(always)]
    pub fn vertex(&self, piece: u32, slot: u32) -> u32 {
        self.deal
            .vertex(self.first_owner + piece * self.owner_step, slot)
    }

    /// The vertex that has `index` on the side.
    #[cfg(not(target_os = "cuda"))]
    #[inline]
    pub fn vertex_at(&self, index: u32) -> u32 {
        self.vertex(index / self.slots, index % self.slots)
    }
}
