//! The kinds of graph of which a rank can read a part without the rest.

use super::Outline;
use crate::world::World;
use anyhow::{Result, bail, ensure};
use bfs_host::internals::{EdgeDraws, GbfsFile};
use bfs_host::io::{Dataset, Format, Ids};
use bfs_host::{Direction, Graph};
use gpubfs::args::ReadArgs;
use gpubfs::exit::usage;
use gpubfs::input::GraphSource;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

pub enum Input {
    Generated(EdgeDraws),
    File(Box<GbfsFile>),
    /// An occupancy grid, whose mask of one bit a cell stands for its edges and its ids.
    Grid(Box<Dataset>),
}

impl Input {
    /// Reads no edge yet.
    pub fn open(world: &World, origin: &GraphSource<'_>, flags: &ReadArgs) -> Result<Self> {
        if flags.member.is_some() || flags.numeric_ids {
            return Err(usage(
                "--member and --numeric-ids are for `gpubfs convert` to apply",
            ));
        }
        let grid = || anyhow::Ok(Self::Grid(origin.load(flags)?.dataset.into()));
        let (input, checksum) = match *origin {
            GraphSource::Stdin => bail!(needs_conversion("standard input", "-")),
            GraphSource::Generator(generator) if generator.is_grid() => (grid()?, 0),
            GraphSource::Generator(generator) => {
                (Self::Generated(EdgeDraws::new(generator, flags.seed)?), 0)
            }
            GraphSource::File(path) => {
                let file = open_file(path, flags)?;
                let checksum = file.checksum();
                match file.grid()? {
                    Some(_) => (grid()?, checksum),
                    None => (Self::File(Box::new(file)), checksum),
                }
            }
        };
        if !matches!(input, Self::Grid(_)) {
            origin.refuse_grid_flags(flags)?;
        }

        let mut hasher = DefaultHasher::new();
        (input.outline(flags), checksum).hash(&mut hasher);
        ensure!(
            world.max(hasher.finish())? == world.min(hasher.finish())?,
            "{} is not the same graph on every rank; copy it to each machine again",
            origin.name()
        );
        Ok(input)
    }

    pub fn outline(&self, flags: &ReadArgs) -> Outline {
        let (vertex_count, arcs, direction) = match self {
            Self::Generated(EdgeDraws { generator: of, .. }) => {
                (of.vertex_count(), of.expected_arcs(), of.direction())
            }
            Self::File(file) => (file.vertex_count(), file.arc_count(), file.direction()),
            Self::Grid(grid) => (
                grid.ids().len(),
                grid.graph().arc_count(),
                Direction::Undirected,
            ),
        };
        let was_directed = direction == Direction::Directed;
        let is_symmetrised = was_directed && flags.undirected;
        let lists_each_edge_once = matches!(self, Self::Generated(_)) && !was_directed;
        Outline {
            vertex_count,
            expected_arcs: arcs << u32::from(is_symmetrised),
            directed: was_directed && !flags.undirected,
            mirrored: is_symmetrised || lists_each_edge_once,
        }
    }

    /// Only the root asks for a file's ids.
    pub fn ids(&self) -> Result<Ids> {
        Ok(match self {
            Self::Generated(draws) => Ids::range(draws.generator.vertex_count()),
            Self::File(file) => file.ids()?,
            Self::Grid(grid) => grid.ids().clone(),
        })
    }

    pub fn grid(&self) -> Option<&Graph<'static>> {
        match self {
            Self::Grid(grid) => Some(grid.graph()),
            _ => None,
        }
    }
}

fn open_file(path: &Path, flags: &ReadArgs) -> Result<GbfsFile> {
    // A pipe cannot be read in parts, and looking into one might never end.
    let is_stream = path.exists() && !path.is_file() && !path.is_dir();
    let claims_gbfs =
        flags.format == Some(Format::Gbfs) || path.extension() == Some("gbfs".as_ref());
    if is_stream || !(GbfsFile::is_at(path)? || claims_gbfs) {
        let name = path.display().to_string();
        bail!(needs_conversion(&name, &name));
    }
    let describes_text =
        flags.columns.is_some() || flags.format.is_some_and(|format| format != Format::Gbfs);
    if describes_text {
        return Err(usage("--format and --columns do not apply to a .gbfs file"));
    }
    Ok(GbfsFile::open(path)?)
}

fn needs_conversion(name: &str, argument: &str) -> String {
    format!(
        "{name} is not an uncompressed .gbfs file, of which each rank could read its own part; \
         run `gpubfs convert {argument} graph.gbfs` first, and search graph.gbfs"
    )
}
