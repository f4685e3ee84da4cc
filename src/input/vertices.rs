//! Sources and targets: from the ids that the user gave to vertex numbers.

use super::GraphSource;
use crate::args::SourceArgs;
use crate::exit::usage;
use crate::output::is_standard_stream;
use crate::terminal;
use anyhow::{Context, Result, anyhow, ensure};
use bfs_host::internals;
use bfs_host::io::{Dataset, Ids};
use encoding_rs_rw::DecodingReader;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

/// The ids of `--source` and `--sources-file`. They are read before the graph, which may be slow.
pub struct SourceIds<'a> {
    flags: &'a [String],
    /// The file's name and text.
    file: Option<(String, String)>,
}

impl<'a> SourceIds<'a> {
    pub fn read(args: &'a SourceArgs, graph: &GraphSource<'_>) -> Result<Self> {
        let file = args
            .sources_file
            .as_deref()
            .map(|path| read_list(path, graph));
        Ok(Self {
            flags: &args.source,
            file: file.transpose()?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.flags.is_empty() && self.file.is_none()
    }

    /// The vertices in the order given, flags first, repeats kept.
    pub fn find(&self, ids: &Ids) -> Result<Vec<u32>> {
        let mut vertices = Vec::new();
        for id in self.flags {
            vertices.push(ids.vertex(id).context("--source")?);
        }
        if let Some((name, text)) = &self.file {
            let lines = text.lines().flat_map(|line| line.split('\r'));
            for (number, line) in (1..).zip(lines).filter(|line| !line.1.trim().is_empty()) {
                // Spaces around an id are padding, unless the graph has an id with them.
                let found = ids.vertex(line).or_else(|_| ids.vertex(line.trim()));
                internals::reserve(&mut vertices, 1)?;
                vertices.push(found.with_context(|| format!("{name}, line {number}"))?);
            }
        }
        Ok(vertices)
    }

    /// [`Self::find`], or if no source was given, the vertex of highest out-degree.
    pub fn find_or_hub(&self, dataset: &Dataset) -> Result<Vec<u32>> {
        if !self.is_empty() {
            return self.find(dataset.ids());
        }
        default_sources(internals::hub(dataset.graph()), dataset.ids())
    }
}

/// Takes `hub`, the vertex of highest out-degree, as the only source, and says so.
pub fn default_sources(hub: Option<u32>, ids: &Ids) -> Result<Vec<u32>> {
    let hub = hub.context("the graph has no vertex to search from")?;
    let name = ids.name(hub);
    terminal::note(format_args!(
        "no --source was given, so using {name}, the vertex of highest out-degree"
    ));
    Ok(vec![hub])
}

pub fn find_targets(targets: &[String], ids: &Ids) -> Result<Vec<u32>> {
    targets
        .iter()
        .map(|id| ids.vertex(id).context("--target"))
        .collect()
}

fn read_list(path: &Path, graph: &GraphSource<'_>) -> Result<(String, String)> {
    let (name, input): (_, io::Result<Box<dyn Read>>) = if is_standard_stream(path) {
        if matches!(graph, GraphSource::Stdin) {
            return Err(usage(
                "the graph and --sources-file cannot both be standard input",
            ));
        }
        ("standard input".to_owned(), Ok(Box::new(io::stdin())))
    } else {
        let file = File::open(path).map(|file| Box::new(file) as _);
        (path.display().to_string(), file)
    };
    // A byte-order mark overrides UTF-8.
    let decoder = encoding_rs::UTF_8.new_decoder();
    let mut text = Vec::new();
    (input.and_then(|input| {
        DecodingReader::new(BufReader::new(input), decoder).read_to_end(&mut text)
    }))
    .map_err(|error| match error.kind() {
        io::ErrorKind::InvalidData => anyhow!("{name} is not UTF-8 or UTF-16 text"),
        _ => anyhow!(error).context(format!("cannot read {name}")),
    })?;
    let text = String::from_utf8(text)?;
    ensure!(!text.trim().is_empty(), "{name} lists no sources");
    Ok((name, text))
}
