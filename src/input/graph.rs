//! The GRAPH argument: a file, standard input or a generator.

use crate::args::{ListFile, ReadArgs, flag};
use crate::exit::usage;
use crate::lease::open;
use crate::output::{is_standard_stream, refuse_overwriting};
use crate::progress::Indicator;
use crate::report::units::timed;
use crate::terminal;
use anyhow::{Result, ensure};
use bfs_host::io::{Dataset, Reader, WarningKind};
use bfs_host::{Direction, Error, Generator, IdType};
use std::io::{self, IsTerminal};
use std::path::Path;

/// Where a graph comes from.
pub enum GraphSource<'a> {
    File(&'a Path),
    Stdin,
    Generator(Generator),
}

/// A graph in host memory or on the GPU that built it, with its ids.
pub struct Loaded {
    pub name: String,
    pub dataset: Dataset,
    pub milliseconds: f64,
}

impl Loaded {
    /// Its vertices, its arcs and their direction. Lists that are on a GPU stay there.
    pub fn size(&self) -> (u32, u64, Direction) {
        let vertices = self.dataset.ids().len();
        match self.dataset.on_gpu() {
            Some(built) => (vertices, built.arc_count(), built.direction()),
            None => {
                let graph = self.dataset.graph();
                (vertices, graph.arc_count(), graph.direction())
            }
        }
    }

    pub fn direction(&self) -> Direction {
        self.size().2
    }
}

impl<'a> GraphSource<'a> {
    /// Interprets the argument, and checks that the flags suit it.
    pub fn new(argument: &'a Path, flags: &ReadArgs) -> Result<Self> {
        if is_standard_stream(argument) {
            if io::stdin().is_terminal() {
                return Err(usage(
                    "`-` reads the graph from standard input, which is a terminal",
                ));
            }
            return Ok(Self::Stdin);
        }
        let text = argument.to_string_lossy();
        let generator: Generator = match text.parse() {
            Ok(generator) => generator,
            Err(error) if looks_like_generator(&text) && !argument.exists() => {
                return Err(refused_generator(error));
            }
            Err(_) => return Ok(Self::File(argument)),
        };
        if let Some(flag) = flags.file_flag() {
            return Err(usage(format_args!(
                "{flag} describes a file, but {text} is a generator; \
                 write ./{text} for a file of that name"
            )));
        }
        if flags.numeric_ids && generator.is_grid() {
            return Err(usage(
                "--numeric-ids does not suit a grid, whose ids are spelt x,y",
            ));
        }
        Ok(Self::Generator(generator))
    }

    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Stdin => "standard input".into(),
            Self::Generator(generator) => generator.to_string(),
        }
    }

    pub fn file(&self) -> Option<&'a Path> {
        match *self {
            Self::File(path) => Some(path),
            _ => None,
        }
    }

    /// Fails if two inputs are standard input, or an output would replace an input.
    pub fn refuse_clashes(&self, lists: &[ListFile<'_>], outputs: &[Option<&Path>]) -> Result<()> {
        let piped = (lists.iter()).filter(|list| list.1.is_some_and(is_standard_stream));
        let graph = matches!(self, Self::Stdin).then_some("the graph");
        let mut readers = graph.into_iter().chain(piped.map(|list| list.0));
        if let (Some(first), Some(second)) = (readers.next(), readers.next()) {
            return Err(usage(format_args!(
                "{first} and {second} cannot both be standard input"
            )));
        }
        let graph = self.file().or(graph.map(|_| Path::new("-")));
        let inputs: Vec<_> = (lists.iter().map(|list| list.1).chain([graph])).collect();
        refuse_overwriting(&inputs, outputs)
    }

    /// Reads or generates the graph, and passes on the reader's warnings.
    pub fn load(&self, flags: &ReadArgs) -> Result<Loaded> {
        self.load_with(flags.graph_reader(), flags)
    }

    /// As [`Self::load`], with a `reader` that was made from `flags`.
    pub fn load_with(&self, reader: Reader, flags: &ReadArgs) -> Result<Loaded> {
        let name = self.name();
        let (dataset, milliseconds) = timed(|| match self {
            Self::Generator(generator) => {
                let _progress = Indicator::spinner(&format!("generating {name}"));
                reader.generate(*generator, flags.seed)
            }
            Self::Stdin => {
                let progress = Indicator::bytes("reading standard input", None);
                watched(reader, &progress).read(io::stdin())
            }
            Self::File(path) => {
                let size = path
                    .metadata()
                    .ok()
                    .filter(|file| file.is_file())
                    .map(|file| file.len());
                let progress = Indicator::bytes(&format!("reading {name}"), size);
                open(&watched(reader, &progress), path)
            }
        })?;
        for warning in dataset.typed_warnings() {
            pass_on(warning.kind(), &warning.spelt(flag));
        }
        if dataset.ids().id_type() != IdType::Cell {
            self.refuse_grid_flags(flags)?;
        }
        Ok(Loaded {
            name,
            dataset,
            milliseconds,
        })
    }

    /// For a graph that has turned out not to be an occupancy grid.
    pub fn refuse_grid_flags(&self, flags: &ReadArgs) -> Result<()> {
        ensure!(
            !flags.diagonal,
            "--diagonal needs an occupancy grid (a .map file, a PNG image or open:WxH), and {} is not one",
            self.name()
        );
        Ok(())
    }
}

/// Shows one of a reader's warnings.
pub(super) fn pass_on(kind: WarningKind, message: &str) {
    match kind {
        WarningKind::Note => terminal::note(message),
        _ => terminal::warning(message),
    }
}

/// Whether `text` has the form `word:123...`, as a mistyped generator would.
fn looks_like_generator(text: &str) -> bool {
    Generator::is_named_by(text)
        || text.split_once(':').is_some_and(|(word, size)| {
            word.len() > 1
                && size.starts_with(|c: char| c.is_ascii_digit())
                && !text.contains(['/', '.'])
        })
}

/// A malformed generator is wrong usage. One that is too large is a failure, as a file would be.
fn refused_generator(error: Error) -> anyhow::Error {
    match error {
        Error::InvalidGenerator { .. } => usage(error),
        _ => error.into(),
    }
}

/// `reader`, reporting to `progress`.
pub(super) fn watched(reader: Reader, progress: &Indicator) -> Reader {
    let report = progress.reporter();
    reader.progress(move |done, _total| report(done))
}
