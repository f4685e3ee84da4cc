//! Draws the distance field of a search on an occupancy grid, and a path through it, as a PNG.

use super::destination::Destination;
use crate::exit::usage;
use anyhow::{Context, Result};
use bfs_host::{Graph, Grid, UNREACHED};
use std::io::{BufWriter, Write};
use std::path::Path;

type Colour = [u8; 3];

const BLOCKED: Colour = [24, 24, 28];
const OPEN: Colour = [235, 235, 235];
const PATH: Colour = [230, 40, 40];
const SOURCE: Colour = [255, 255, 255];

/// Cells of a small grid are enlarged until the longer side nears this many pixels.
const COMFORTABLE_SIDE: u32 = 800;
const LARGEST_CELL: u32 = 32;

/// A PNG file that is open, and waits for a search's result.
pub struct Image(Destination);

impl Image {
    pub fn create(path: &Path) -> Result<Self> {
        let is_png = |extension: &std::ffi::OsStr| extension.eq_ignore_ascii_case("png");
        if !path.extension().is_some_and(is_png) {
            return Err(usage(
                "--image writes PNG: give it a name that ends in .png",
            ));
        }
        Destination::open(path).map(Self)
    }

    /// Pairs the file with the grid to draw, or says that `graph` has no picture.
    pub fn of(self, graph: &Graph<'_>) -> Result<GridImage> {
        let grid = (graph.grid().cloned())
            .context("--image needs an occupancy grid: a .map file, a PNG image or open:WxH")?;
        Ok(GridImage { file: self.0, grid })
    }
}

pub struct GridImage {
    file: Destination,
    grid: Grid,
}

impl GridImage {
    /// Writes the picture and puts it in place. The layers of a 3-D grid go one below another.
    /// The `avoided` cells, which ascend, look blocked.
    pub fn draw(self, depths: &[u32], path: &[u32], avoided: &[u32]) -> Result<()> {
        (self.encode(depths, path, avoided)).with_context(|| self.file.failure())?;
        self.file.commit()
    }

    fn encode(&self, depths: &[u32], path: &[u32], avoided: &[u32]) -> Result<()> {
        let (writer, grid) = (self.file.writer()?, &self.grid);
        let [width, height, layers] = grid.size();
        let rows = height * layers;
        let cell_side = (COMFORTABLE_SIDE / width.max(rows)).clamp(1, LARGEST_CELL);

        let mut path = path.to_vec();
        path.sort_unstable();
        let reached = depths.iter().copied().filter(|&depth| depth != UNREACHED);
        let deepest = f64::from(reached.max().unwrap_or(0).max(1));
        let colour = |x: u32, row: u32| {
            let vertex = row * width + x;
            match depths[vertex as usize] {
                0 => SOURCE,
                UNREACHED if avoided.binary_search(&vertex).is_ok() => BLOCKED,
                UNREACHED if grid.is_open([x, row % height, row / height]) => OPEN,
                UNREACHED => BLOCKED,
                _ if path.binary_search(&vertex).is_ok() => PATH,
                // The darkest end of the scale is left out, as it looks like a wall.
                depth => colorous::VIRIDIS
                    .eval_continuous(0.2 + 0.8 * f64::from(depth) / deepest)
                    .into_array(),
            }
        };

        let mut encoder =
            png::Encoder::new(BufWriter::new(writer), width * cell_side, rows * cell_side);
        encoder.set_color(png::ColorType::Rgb);
        let mut file = encoder.write_header()?;
        let mut pixels = file.stream_writer()?;
        for row in 0..rows {
            let line: Vec<Colour> = (0..width)
                .flat_map(|x| std::iter::repeat_n(colour(x, row), cell_side as usize))
                .collect();
            for _ in 0..cell_side {
                pixels.write_all(line.as_flattened())?;
            }
        }
        pixels.finish()?;
        Ok(file.finish()?)
    }
}
