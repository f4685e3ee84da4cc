//! The vertices and arcs that a searcher avoids, on the device.

use crate::Result;
use crate::engine::gpu::runtime::launch::launch;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::upload::graph::GpuGraph;
use crate::engine::gpu::upload::sides::Sides;
use bfs_kernels::search::Workspace;
use bfs_kernels::{AvoidBits, Avoiding, BlockCells, MarkVertices, Occupancy};

#[derive(Debug, Default)]
pub struct AvoidMarks {
    /// `None` while nothing is avoided.
    marks: Option<AvoidBits>,
    /// A grid with the avoided cells blocked, if no arc is avoided. That takes the ordinary search,
    /// with its balls.
    pub grid: Option<Occupancy>,
    /// Kept for the next question, as freeing it would wait for the whole context.
    arc_room: Option<Buffer<u64>>,
}

impl AvoidMarks {
    /// The vertices pass through the workspace's queues, and the bitmaps stay in it.
    pub fn set(
        &mut self,
        stream: &Stream,
        workspace: &Workspace,
        vertices: &[u32],
        arcs: &[[u32; 2]],
        graph: &GpuGraph,
    ) -> Result<()> {
        (self.marks, self.grid) = (None, None);
        if vertices.is_empty() && arcs.is_empty() {
            return Ok(());
        }
        let [avoided, arc_ends] = workspace.avoid_bitmaps();
        let mut marks = AvoidBits {
            vertices: avoided,
            ..AvoidBits::NOTHING
        };
        // SAFETY: the workspace and the buffer are live, and all the vertices have been checked.
        unsafe {
            let mark = |vertices, bitmap| {
                let params = MarkVertices { vertices, bitmap };
                launch(stream, params.vertices.len, params)
            };
            stream.fill(avoided, 0)?;
            for vertices in vertices.chunks(workspace.queues.len as usize) {
                let sent = workspace.queues.slice(0, vertices.len() as u64);
                stream.write(sent, vertices)?;
                mark(sent, avoided)?;
            }
            if let len @ 1.. = arcs.len() as u64 {
                self.arc_room.take_if(|room| room.array().len < len);
                let room = match &self.arc_room {
                    Some(room) => room,
                    None => (self.arc_room)
                        .insert(Buffer::new(stream.device(), len.next_power_of_two())?),
                };
                (marks.arcs, marks.arc_ends) = (room.array().slice(0, len), arc_ends);
                stream.fill(arc_ends, 0)?;
                stream.write(marks.arcs.cast(), arcs)?;
                mark(marks.arcs.cast(), arc_ends)?;
            } else if let Sides::Grid(grid) = graph.sides(false) {
                let (mask, open) = (grid.open, arc_ends);
                launch(
                    stream,
                    mask.len,
                    BlockCells {
                        mask,
                        avoided,
                        open,
                    },
                )?;
                self.grid = Some(Occupancy { open, ..grid });
            }
        }
        self.marks = Some(marks);
        Ok(())
    }

    /// What a search in one direction may not pass.
    pub fn avoiding(&self, reverse: bool) -> AvoidBits {
        AvoidBits {
            is_reversed: reverse.into(),
            ..self.marks.unwrap_or(AvoidBits::NOTHING)
        }
    }

    /// The arcs that such a search follows, and those that lead back, less what is avoided.
    pub fn around<G: Copy>(&self, reverse: bool, ahead: G, behind: Option<G>) -> [Avoiding<G>; 2] {
        let sides = [(ahead, reverse), (behind.unwrap_or(ahead), !reverse)];
        sides.map(|(graph, reverse)| Avoiding {
            graph,
            avoided: self.avoiding(reverse),
        })
    }

    pub fn is_set(&self) -> bool {
        self.marks.is_some()
    }
}
