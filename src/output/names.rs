//! Lists of ids that are written as they are spelt out, as one may be as long as the graph.

use bfs_host::io::Ids;
use serde::{Serialize, Serializer};

/// The ids of `vertices`. In JSON, an array of strings.
#[derive(Clone, Copy, Debug)]
pub struct Names<'a> {
    pub ids: &'a Ids,
    pub vertices: &'a [u32],
}

impl Names<'_> {
    pub fn iter(&self) -> impl Iterator<Item = String> {
        (self.vertices.iter()).map(|&vertex| self.ids.name(vertex).to_string())
    }
}

impl Serialize for Names<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
