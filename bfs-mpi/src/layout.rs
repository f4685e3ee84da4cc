//! Which rank owns each vertex, and which holds each arc.
//!
//! The vertices are dealt into equal *pieces*, one for each rank, and the ranks form a grid. A
//! rank's block holds the arcs from the pieces of its row (its tails) to those of its column (its
//! heads). Either side numbers its vertices piece after piece.

use anyhow::{Result, ensure};
use bfs_host::MAX_VERTICES;
use bfs_host::internals::partition::{Deal, Pieces, SIDE_MULTIPLE, Side};

/// The grid of ranks, numbered row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub rows: u32,
    pub columns: u32,
}

impl Shape {
    /// The squarest grid. Rows are the shorter, because every tail costs an offset.
    pub fn of(ranks: u32) -> Self {
        let columns = (1..=ranks.isqrt()).rfind(|&columns| ranks.is_multiple_of(columns));
        let columns = columns.unwrap_or(1);
        Self {
            rows: ranks / columns,
            columns,
        }
    }

    pub fn ranks(self) -> u32 {
        self.rows * self.columns
    }

    /// How many ranks share a side, and so how many pieces it has.
    pub fn pieces(self, side: Side) -> u32 {
        match side {
            Side::Tails => self.columns,
            Side::Heads => self.rows,
        }
    }

    /// Where `rank` comes among those that share its `side`.
    #[inline]
    pub fn position(self, side: Side, rank: u32) -> u32 {
        match side {
            Side::Tails => rank % self.columns,
            Side::Heads => rank / self.columns,
        }
    }

    #[inline]
    fn rank_at(self, row: u32, column: u32) -> u32 {
        row * self.columns + column
    }
}

/// The partition of a graph, as one rank sees it. A *slot* is a vertex's number in its piece.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub shape: Shape,
    pub vertex_count: u32,
    /// The slots of a piece, of which the last few may have no vertex.
    pub piece_len: u32,
    rank: u32,
}

impl Layout {
    pub fn new(vertex_count: u32, ranks: u32, rank: u32) -> Result<Self> {
        let share = vertex_count.div_ceil(ranks).max(1);
        let piece_len = share.next_multiple_of(SIDE_MULTIPLE);
        let limit = MAX_VERTICES / ranks / SIDE_MULTIPLE * SIDE_MULTIPLE * ranks;
        ensure!(
            vertex_count <= limit,
            "too large: {vertex_count} vertices, and the limit on {ranks} ranks is {limit}"
        );
        Ok(Self {
            shape: Shape::of(ranks),
            vertex_count,
            piece_len,
            rank,
        })
    }

    /// The slots of all the pieces of a side.
    pub fn len(&self, side: Side) -> u32 {
        self.shape.pieces(side) * self.piece_len
    }

    /// The slot of `vertex`, if this rank owns it.
    pub fn own_slot(&self, vertex: u32) -> Option<u32> {
        let (owner, slot) = self.deal().home(vertex);
        (owner == self.rank).then_some(slot)
    }

    /// The vertex in one of this rank's slots, which is past the last if there is none.
    pub fn own_vertex(&self, slot: u32) -> u32 {
        self.deal().vertex(self.rank, slot)
    }

    /// This rank's slots that have a vertex, with their vertices. Both ascend.
    pub fn own_vertices(&self) -> impl Iterator<Item = (u32, u32)> {
        let all = (0..self.piece_len).map(|slot| (slot, self.own_vertex(slot)));
        all.take_while(|&(_, vertex)| vertex < self.vertex_count)
    }

    /// The pieces of a side of this rank's block.
    pub fn pieces(&self, side: Side) -> Pieces {
        let (shape, position) = (self.shape, self.shape.position(side.opposite(), self.rank));
        let (first_owner, owner_step) = match side {
            Side::Tails => (shape.rank_at(position, 0), 1),
            Side::Heads => (shape.rank_at(0, position), shape.columns),
        };
        Pieces {
            deal: self.deal(),
            slots: self.piece_len,
            first_owner,
            owner_step,
        }
    }

    /// Which of them is this rank's.
    pub fn own_piece(&self, side: Side) -> u32 {
        self.shape.position(side, self.rank)
    }

    /// The vertex that has `index` on a side of this rank's block.
    pub fn vertex_on(&self, side: Side, index: u32) -> u32 {
        self.pieces(side).vertex_at(index)
    }

    /// The rank that holds an arc, and the arc as a tail and a head of that rank's block.
    #[inline]
    pub fn locate(&self, arc: [u32; 2]) -> (u32, [u32; 2]) {
        let [(tail_owner, tail), (head_owner, head)] = arc.map(|vertex| self.deal().home(vertex));
        let position = |side, owner| self.shape.position(side, owner);
        let (row, column) = (
            position(Side::Heads, tail_owner),
            position(Side::Tails, head_owner),
        );
        let tail = position(Side::Tails, tail_owner) * self.piece_len + tail;
        let head = position(Side::Heads, head_owner) * self.piece_len + head;
        (self.shape.rank_at(row, column), [tail, head])
    }

    #[inline]
    fn deal(&self) -> Deal {
        Deal {
            ranks: self.shape.ranks(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layouts(vertex_count: u32, ranks: u32) -> Vec<Layout> {
        let layout = |rank| Layout::new(vertex_count, ranks, rank).unwrap();
        (0..ranks).map(layout).collect()
    }

    #[test]
    fn the_grid_is_as_square_as_it_can_be() {
        let sides = [1, 2, 4, 6, 7, 8, 64]
            .map(Shape::of)
            .map(|shape| (shape.rows, shape.columns));
        assert_eq!(
            sides,
            [(1, 1), (2, 1), (2, 2), (3, 2), (7, 1), (4, 2), (8, 8)]
        );
    }

    #[test]
    fn each_vertex_has_one_owner() {
        for (vertex_count, ranks) in [(0, 2), (2, 6), (64, 1), (257, 4), (1000, 7)] {
            let mut owned = Vec::new();
            for layout in layouts(vertex_count, ranks) {
                for (slot, vertex) in layout.own_vertices() {
                    assert_eq!(layout.own_slot(vertex), Some(slot));
                    for side in Side::BOTH {
                        let start = layout.shape.position(side, layout.rank) * layout.piece_len;
                        assert_eq!(layout.vertex_on(side, start + slot), vertex);
                    }
                    owned.push(vertex);
                }
            }
            owned.sort_unstable();
            assert!(owned.into_iter().eq(0..vertex_count));
        }
    }

    #[test]
    fn an_arc_is_found_where_it_was_put_in_the_largest_graph() {
        for ranks in [1, 3, 6, 12, 64] {
            let count = MAX_VERTICES - ranks * SIDE_MULTIPLE;
            let (all, vertices) = (layouts(count, ranks), [0, 1, 77, 1 << 31, count - 1]);
            for arc in vertices
                .iter()
                .flat_map(|&tail| vertices.map(|head| [tail, head]))
            {
                let (holder, ends) = all[0].locate(arc);
                let vertex = |side| all[holder as usize].vertex_on(side, ends[side as usize]);
                assert_eq!(Side::BOTH.map(vertex), arc);
            }
        }
        let error = Layout::new(MAX_VERTICES, 64, 0).unwrap_err();
        assert!(error.to_string().contains("the limit on 64 ranks"));
    }

    #[test]
    fn every_fourth_vertex_is_spread_over_four_ranks() {
        for layout in layouts(4096, 4) {
            let share = layout
                .own_vertices()
                .filter(|(_, vertex)| vertex % 4 == 0)
                .count();
            assert!(share.abs_diff(256) < 8, "{share}");
        }
    }
}
