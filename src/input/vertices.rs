//! Lists of vertices: from the ids that the user gave to vertex numbers.

use super::absent::Absent;
use crate::args::SourceArgs;
use crate::output::is_standard_stream;
use crate::terminal;
use anyhow::{Context, Result, anyhow, ensure};
use bfs_host::internals;
use bfs_host::io::Ids;
use encoding_rs_rw::DecodingReader;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

/// What a list's vertices are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Source,
    Target,
    Avoided,
}

impl Role {
    /// The name of its flag.
    pub fn name(self) -> &'static str {
        match self {
            Self::Source => "source",
            Self::Target => "target",
            Self::Avoided => "avoid",
        }
    }
}

/// The ids of a flag and of its file. They are read before the graph, which may be slow.
pub struct IdList<'a> {
    pub(super) role: Role,
    flags: &'a [String],
    /// The file's name and text.
    file: Option<(String, String)>,
    skips_absent: bool,
}

impl<'a> IdList<'a> {
    pub fn read(
        role: Role,
        flags: &'a [String],
        file: Option<&Path>,
        skips_absent: bool,
    ) -> Result<Self> {
        let file = file.map(read_list).transpose()?;
        if let Some((name, _)) = file.as_ref().filter(|(_, text)| text.trim().is_empty()) {
            ensure!(role == Role::Avoided, "{name} lists no {}s", role.name());
            terminal::note(format_args!("{name} lists no vertices to avoid"));
        }
        Ok(Self {
            role,
            flags,
            file,
            skips_absent,
        })
    }

    pub fn sources(args: &'a SourceArgs) -> Result<Self> {
        let file = args.sources_file.as_deref();
        Self::read(Role::Source, &args.source, file, args.skip_absent)
    }

    pub fn is_empty(&self) -> bool {
        self.flags.is_empty() && self.file.is_none()
    }

    /// The vertices in the order given, flags first, repeats kept.
    pub fn find(&self, ids: &Ids) -> Result<Vec<u32>> {
        let (mut vertices, mut absent) = (Vec::new(), Absent::default());
        let mut add = |id: &str, found: bfs_host::Result<u32>, place: &dyn Display| {
            internals::reserve(&mut vertices, 1)?;
            match found {
                Ok(vertex) => vertices.push(vertex),
                Err(cause) => absent.record(format!("{id:?}"), place, cause),
            }
            anyhow::Ok(())
        };
        for id in self.flags {
            add(id, ids.vertex(id), &format_args!("--{}", self.role.name()))?;
        }
        if let Some((name, text)) = &self.file {
            let lines = text.lines().flat_map(|line| line.split('\r'));
            for (number, line) in (1..).zip(lines).filter(|line| !line.1.trim().is_empty()) {
                // Spaces around an id are padding, unless the graph has an id with them.
                let found = ids.vertex(line).or_else(|_| ids.vertex(line.trim()));
                add(line.trim(), found, &format_args!("{name}, line {number}"))?;
            }
        }
        let can_go_on = !vertices.is_empty() || self.role == Role::Avoided;
        absent.settle("id", self.skips_absent, can_go_on)?;
        Ok(vertices)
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

fn read_list(path: &Path) -> Result<(String, String)> {
    let (name, input): (_, io::Result<Box<dyn Read>>) = if is_standard_stream(path) {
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
    Ok((name, String::from_utf8(text)?))
}
