//! Builds balls: a warp searches from one vertex, and each lane holds one member.

use crate::abi::index::{BuildBalls, Member, BALL_SLOTS, NO_BALL};
use crate::device::arch;
use crate::device::primitives::topology::Topology;
use crate::device::primitives::{grid, warp};
use crate::{Csr, NONE};

impl BuildBalls {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        for slot in grid::indexes(self.balls.len) {
            let centre = self.first_vertex + (slot / BALL_SLOTS as u64) as u32;
            self.balls.store(slot, self.own_member(centre));
        }
    }

    /// Collective for the warp.
    #[inline(always)]
    unsafe fn own_member(&self, centre: u32) -> u32 {
        let mut ball = Ball {
            centre,
            own: NONE,
            len: 0,
        };
        let mut rim = if warp::lane() == 0 { centre } else { NONE };
        let (mut radius, mut own_distance) = (0, 0);
        while radius < self.radius && warp::any(rim != NONE) {
            let inner_len = ball.len;
            if !ball.add_neighbors(&self.lists, rim) {
                break;
            }
            radius += 1;
            rim = if warp::lane() < inner_len {
                NONE
            } else {
                ball.own
            };
            if rim != NONE {
                own_distance = radius;
            }
        }
        if radius == 0 {
            NO_BALL
        } else if own_distance == 0 {
            NONE
        } else {
            Member::new(ball.own, own_distance, own_distance == radius).0
        }
    }
}

struct Ball {
    centre: u32,
    /// This lane's member, if it is among the first `len`.
    own: u32,
    len: u32,
}

impl Ball {
    /// Adds the neighbours of each lane's `vertex`, and tells whether all fitted. Collective for
    /// the warp.
    #[inline(always)]
    unsafe fn add_neighbors(&mut self, lists: &Csr, vertex: u32) -> bool {
        let (span, mut index) = (lists.span_if(vertex != NONE, vertex), 0);
        if warp::any(span.len > BALL_SLOTS) {
            return false;
        }
        while self.len <= BALL_SLOTS && warp::any(index < span.len) {
            let neighbor = lists.target_if(index < span.len, vertex, span.start + index as u64);
            let mut lanes = arch::ballot(neighbor != NONE && neighbor != self.centre);
            while lanes != 0 {
                let candidate = arch::shuffle(neighbor, lanes.trailing_zeros());
                if !warp::any(self.own == candidate) {
                    if warp::lane() == self.len {
                        self.own = candidate;
                    }
                    self.len += 1;
                }
                lanes &= lanes - 1;
            }
            index += 1;
        }
        self.len <= BALL_SLOTS
    }
}
