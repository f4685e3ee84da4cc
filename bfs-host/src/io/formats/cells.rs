//! Gathers a grid's cells as they are read, so that memory follows the file and not its header.

use super::super::Dataset;
use super::super::fault::Parsed;
use crate::support::host_memory;
use crate::{Connectivity, Graph, Grid};

#[derive(Default)]
pub(super) struct Cells {
    words: Vec<u32>,
    count: u64,
}

impl Cells {
    pub fn push(&mut self, open: bool) -> Parsed<()> {
        let (word, bit) = ((self.count / 32) as usize, self.count % 32);
        if bit == 0 {
            host_memory::reserve(&mut self.words, 1)?;
            self.words.push(0);
        }
        self.words[word] |= u32::from(open) << bit;
        self.count += 1;
        Ok(())
    }

    pub fn into_dataset(
        self,
        width: u32,
        height: u32,
        connectivity: Connectivity,
    ) -> Parsed<Dataset> {
        Ok(Graph::from_grid(Grid::from_words(
            [width, height, 1],
            connectivity,
            self.words,
        )?)
        .into())
    }
}
