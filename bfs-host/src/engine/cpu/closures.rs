//! The vertices and arcs that a workspace's searches avoid, in a form that is quick to ask.

use crate::engine::avoided::Avoided;
use crate::support::bitmap::Bitmap;
use crate::support::host_memory;
use crate::{Graph, Result};

/// Setting and clearing it costs what the lists hold, not what the graph does.
#[derive(Default)]
pub(super) struct Closures {
    /// Made when something is first avoided.
    bitmaps: Option<Bitmaps>,
    vertices: Vec<u32>,
    /// Ascending.
    arcs: Vec<[u32; 2]>,
}

struct Bitmaps {
    closed: Bitmap,
    /// The closed vertices, and both ends of the closed arcs. Most arcs need no other look.
    touched: Bitmap,
}

impl Closures {
    pub fn set(&mut self, graph: &Graph<'_>, avoided: Avoided<'_>) -> Result<()> {
        self.clear();
        if avoided.is_empty() {
            return Ok(());
        }
        host_memory::reserve(&mut self.vertices, avoided.vertices.len())?;
        let bitmaps = match &mut self.bitmaps {
            Some(bitmaps) => bitmaps,
            none => none.insert(Bitmaps {
                closed: Bitmap::new(graph.vertex_count())?,
                touched: Bitmap::new(graph.vertex_count())?,
            }),
        };
        avoided.list_arcs(graph.direction(), &mut self.arcs)?;
        self.vertices.extend(avoided.vertices);
        for &vertex in avoided.vertices {
            bitmaps.closed.insert_alone(vertex);
        }
        for &vertex in avoided.vertices.iter().chain(avoided.edges.as_flattened()) {
            bitmaps.touched.insert_alone(vertex);
        }
        Ok(())
    }

    fn clear(&mut self) {
        let Some(bitmaps) = &self.bitmaps else { return };
        for vertex in self.vertices.drain(..).chain(self.arcs.drain(..).flatten()) {
            bitmaps.closed.set_word(vertex as usize / 64, 0);
            bitmaps.touched.set_word(vertex as usize / 64, 0);
        }
    }

    pub fn gate(&self, reverse: bool) -> Gate<'_> {
        let is_in_use = !(self.vertices.is_empty() && self.arcs.is_empty());
        Gate {
            bitmaps: self.bitmaps.as_ref().filter(|_| is_in_use),
            arcs: &self.arcs,
            reverse,
        }
    }
}

/// The closures, as a search in one direction meets them.
#[derive(Clone, Copy)]
pub(super) struct Gate<'a> {
    bitmaps: Option<&'a Bitmaps>,
    arcs: &'a [[u32; 2]],
    reverse: bool,
}

impl Gate<'_> {
    /// Whether it allows everything.
    #[inline]
    pub fn is_open(self) -> bool {
        self.bitmaps.is_none()
    }

    /// Whether a search that has reached `from` may follow an arc from there to `to`.
    #[inline]
    pub fn allows(self, from: u32, to: u32) -> bool {
        let Some(Bitmaps { closed, touched }) = self.bitmaps else {
            return true;
        };
        let arc = if self.reverse { [to, from] } else { [from, to] };
        let is_closed_arc = || touched.contains(from) && self.arcs.binary_search(&arc).is_ok();
        !(touched.contains(to) && (closed.contains(to) || is_closed_arc()))
    }

    /// The closed vertices, as word `index` of a bitmap.
    #[inline]
    pub fn closed_word(self, index: usize) -> u64 {
        self.bitmaps.map_or(0, |bitmaps| bitmaps.closed.word(index))
    }
}
