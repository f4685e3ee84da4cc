//! The vertices and arcs that a workspace's searches avoid, in a form that is quick to ask.

use crate::Result;
use crate::support::bitmap::Bitmap;
use crate::support::host_memory;

/// Setting and clearing it costs what the lists hold, not what the graph does.
#[derive(Default)]
pub(super) struct AvoidMarks {
    /// Made when something is first avoided.
    bitmaps: Option<Bitmaps>,
    vertices: Vec<u32>,
    /// Ascending.
    arcs: Vec<[u32; 2]>,
}

struct Bitmaps {
    avoided: Bitmap,
    /// The avoided vertices, and both ends of the avoided arcs. Most arcs need no other look.
    touched: Bitmap,
}

impl AvoidMarks {
    pub fn set(&mut self, vertex_count: u32, vertices: &[u32], arcs: &[[u32; 2]]) -> Result<()> {
        self.clear();
        if vertices.is_empty() && arcs.is_empty() {
            return Ok(());
        }
        host_memory::reserve(&mut self.vertices, vertices.len())?;
        host_memory::reserve(&mut self.arcs, arcs.len())?;
        let bitmaps = match &mut self.bitmaps {
            Some(bitmaps) => bitmaps,
            none => none.insert(Bitmaps {
                avoided: Bitmap::new(vertex_count)?,
                touched: Bitmap::new(vertex_count)?,
            }),
        };
        self.arcs.extend(arcs);
        self.vertices.extend(vertices);
        for &vertex in vertices {
            bitmaps.avoided.insert_alone(vertex);
        }
        for &vertex in vertices.iter().chain(arcs.as_flattened()) {
            bitmaps.touched.insert_alone(vertex);
        }
        Ok(())
    }

    fn clear(&mut self) {
        let Some(bitmaps) = &self.bitmaps else { return };
        for vertex in self.vertices.drain(..).chain(self.arcs.drain(..).flatten()) {
            bitmaps.avoided.set_word(vertex as usize / 64, 0);
            bitmaps.touched.set_word(vertex as usize / 64, 0);
        }
    }

    pub fn avoiding(&self, reverse: bool) -> Avoiding<'_> {
        let is_in_use = !(self.vertices.is_empty() && self.arcs.is_empty());
        Avoiding {
            bitmaps: self.bitmaps.as_ref().filter(|_| is_in_use),
            arcs: &self.arcs,
            reverse,
        }
    }
}

/// The marks, as a search in one direction meets them.
#[derive(Clone, Copy)]
pub(super) struct Avoiding<'a> {
    bitmaps: Option<&'a Bitmaps>,
    arcs: &'a [[u32; 2]],
    reverse: bool,
}

impl Avoiding<'_> {
    /// Whether it allows everything.
    #[inline]
    pub fn is_nothing(self) -> bool {
        self.bitmaps.is_none()
    }

    /// Whether a search that has reached `from` may follow an arc from there to `to`.
    #[inline]
    pub fn allows(self, from: u32, to: u32) -> bool {
        let Some(Bitmaps { avoided, touched }) = self.bitmaps else {
            return true;
        };
        let arc = if self.reverse { [to, from] } else { [from, to] };
        let is_avoided_arc = || touched.contains(from) && self.arcs.binary_search(&arc).is_ok();
        !(touched.contains(to) && (avoided.contains(to) || is_avoided_arc()))
    }

    /// The avoided vertices, as word `index` of a bitmap.
    #[inline]
    pub fn avoided_word(self, index: usize) -> u64 {
        self.bitmaps
            .map_or(0, |bitmaps| bitmaps.avoided.word(index))
    }
}
