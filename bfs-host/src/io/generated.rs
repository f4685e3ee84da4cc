//! Generated graphs, under the options that a file would be read with.

use super::{Dataset, Reader};
use crate::{Direction, Generator, Graph, Grid, IdType, Result};

impl Reader {
    /// [`Graph::generate`], for a program that takes a generator in place of a file. Of the options,
    /// [`undirected`](Self::undirected) applies, and [`connectivity`](Self::connectivity) to a grid
    /// and [`numeric_ids`](Self::numeric_ids) to any other graph.
    ///
    /// # Errors
    ///
    /// As [`Graph::generate`].
    pub fn generate(&self, generator: Generator, seed: u64) -> Result<Dataset> {
        let mut graph = Graph::generate(generator, seed)?;
        if let Some((grid, connectivity)) = graph.grid().zip(self.options.connectivity) {
            graph = Graph::from_grid(Grid::all_open(grid.size(), connectivity)?);
        }
        if self.options.direction == Some(Direction::Undirected) {
            graph = graph.to_undirected()?;
        }
        let mut dataset = Dataset::from(graph);
        if self.options.numeric_ids && !generator.is_grid() {
            dataset.ids = dataset.ids.declared(IdType::Signed(64));
        }
        Ok(dataset)
    }
}
