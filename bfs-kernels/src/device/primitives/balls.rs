//! Where a search gets balls from: a table, or the mask of a plane grid.

use super::bitmap::{bit_of, word_of};
use super::divide::divide;
use crate::abi::index::{Member, BALL_SLOTS, NO_BALL};
use crate::device::arch;
use crate::{Array, Avoiding, Occupancy, NONE};

/// One lane's member of a ball.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    /// `NONE` if the lane has no member.
    pub to: u32,
    pub distance: u32,
    pub is_on_rim: bool,
}

impl Hop {
    /// A neighbour, as a member of the ball of radius 1.
    #[inline(always)]
    pub fn along_arc(to: u32) -> Self {
        Self {
            to,
            distance: 1,
            is_on_rim: true,
        }
    }
}

/// A warp reads one ball together. That takes two calls, so that several can be in flight.
pub(crate) trait Balls {
    fn exist(&self) -> bool;

    /// Starts to bring a ball into the cache.
    unsafe fn prefetch(&self, centre: u32);

    /// A lane's word of a ball.
    unsafe fn fetch(&self, centre: u32, lane: u32) -> u32;

    /// Whether every vertex of up to this degree has one.
    #[inline(always)]
    fn cover(&self, _degree: u32) -> bool {
        self.exist()
    }

    /// Whether that word says that the vertex has no ball.
    #[inline(always)]
    fn is_missing(&self, _word: u32) -> bool {
        false
    }

    /// What that word means. Collective for the warp.
    unsafe fn hop(&self, centre: u32, lane: u32, word: u32) -> Hop;
}

/// The table that [`BuildBalls`](crate::index::BuildBalls) makes.
impl Balls for Array<u32> {
    #[inline(always)]
    fn exist(&self) -> bool {
        self.is_present()
    }

    #[inline(always)]
    unsafe fn prefetch(&self, centre: u32) {
        arch::prefetch(self.address_of(true, centre * BALL_SLOTS));
    }

    #[inline(always)]
    unsafe fn fetch(&self, centre: u32, lane: u32) -> u32 {
        self.stream_if(true, centre * BALL_SLOTS + lane, NONE)
    }

    #[inline(always)]
    fn cover(&self, degree: u32) -> bool {
        self.exist() && degree <= BALL_SLOTS
    }

    #[inline(always)]
    fn is_missing(&self, word: u32) -> bool {
        word == NO_BALL
    }

    #[inline(always)]
    unsafe fn hop(&self, _: u32, _: u32, word: u32) -> Hop {
        let member = Member(word);
        Hop {
            to: if word >= NO_BALL {
                NONE
            } else {
                member.vertex()
            },
            distance: member.distance(),
            is_on_rim: member.is_on_rim(),
        }
    }
}

/// With four moves, the cells within three of a centre form a diamond. Turned by 45 degrees, those
/// at an odd distance are a 4x4 square and the others a 3x3 one, each cell of which lies between
/// four of the first. Lanes hold them in rows of four: the odd cells, and from 16 on the even ones.
mod diamond {
    pub const EVEN_CELLS: u32 = 0x777;
    pub const CENTRE: u32 = 1 << 5;

    #[inline(always)]
    pub fn offset(lane: u32) -> (i32, i32) {
        let (row, column, is_even) = ((lane / 4 % 4) as i32, (lane % 4) as i32, (lane / 16) as i32);
        (row + column - 3 + is_even, row - column)
    }

    #[inline(always)]
    pub fn around_even(cells: u32) -> u32 {
        let pairs = cells | cells << 1;
        pairs | pairs << 4
    }

    #[inline(always)]
    pub fn around_odd(cells: u32) -> u32 {
        let pairs = cells | cells >> 1;
        (pairs | pairs >> 4) & EVEN_CELLS
    }
}

impl Occupancy {
    /// A lane's cell of the diamond, if it is inside the grid.
    #[inline(always)]
    fn diamond_cell(&self, centre: u32, lane: u32) -> u32 {
        let (x, y) = diamond::offset(lane);
        let across = (y as u32).wrapping_mul(self.size[0]);
        centre.wrapping_add(across).wrapping_add(x as u32)
    }
}

impl Balls for Avoiding<Occupancy> {
    #[inline(always)]
    fn exist(&self) -> bool {
        self.graph.moves == 4 && !self.avoided.vertices.is_present()
    }

    #[inline(always)]
    unsafe fn prefetch(&self, _: u32) {}

    #[inline(always)]
    unsafe fn fetch(&self, centre: u32, lane: u32) -> u32 {
        let ([width, height, _], (x, y)) = (self.graph.size, diamond::offset(lane));
        let row = divide(centre, width);
        let inside = (centre - row * width).wrapping_add(x as u32) < width
            && row.wrapping_add(y as u32) < height;
        self.graph
            .open
            .load_if(inside, word_of(self.graph.diamond_cell(centre, lane)), 0)
    }

    #[inline(always)]
    unsafe fn hop(&self, centre: u32, lane: u32, word: u32) -> Hop {
        let cell = self.graph.diamond_cell(centre, lane);
        let open = arch::ballot(word & bit_of(cell) != 0);
        let (odd, even) = (open & 0xffff, open >> 16);
        let first = diamond::around_even(even & diamond::CENTRE) & odd;
        let second = diamond::around_odd(first) & even & !diamond::CENTRE;
        let rim = diamond::around_even(second) & odd & !first;
        let holds = |lanes: u32| lanes >> lane & 1;
        Hop {
            to: if holds(first | second << 16 | rim) != 0 {
                cell
            } else {
                NONE
            },
            distance: 1 + holds(second << 16) + 2 * holds(rim),
            is_on_rim: holds(rim) != 0,
        }
    }
}
