//! Gathers a grid's cells as they are read, so that memory follows the file and not its header.

use crate::io::{Dataset, Load, Parsed};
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

    pub fn into_dataset(self, [width, height]: [u32; 2], load: &Load) -> Parsed<Dataset> {
        let connectivity = load.options.connectivity.unwrap_or(Connectivity::Faces);
        let grid = Grid::from_words([width, height, 1], connectivity, self.words)?;
        Ok(Graph::from_grid(grid).into())
    }
}
