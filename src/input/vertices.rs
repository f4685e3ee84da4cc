//! Lists of vertices: from the ids that the user gave to vertex numbers.

use super::absent::Absent;
use super::list::ListFile;
use crate::args::{ReadArgs, SourceArgs};
use crate::terminal;
use anyhow::{Context, Result, ensure};
use bfs_host::UNREACHED;
use bfs_host::io::Ids;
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

/// The ids of a flag and of its file.
pub struct IdList<'a> {
    pub(super) role: Role,
    given: &'a [String],
    file: Option<ListFile<'a>>,
    skips_absent: bool,
}

impl<'a> IdList<'a> {
    pub fn new(
        role: Role,
        given: &'a [String],
        file: Option<&'a Path>,
        flags: &'a ReadArgs,
        skips_absent: bool,
    ) -> Result<Self> {
        Ok(Self {
            role,
            given,
            file: file.map(|path| ListFile::new(path, flags)).transpose()?,
            skips_absent,
        })
    }

    pub fn sources(args: &'a SourceArgs, flags: &'a ReadArgs) -> Result<Self> {
        let file = args.sources_file.as_deref();
        Self::new(Role::Source, &args.source, file, flags, args.skip_absent)
    }

    pub fn is_empty(&self) -> bool {
        self.given.is_empty() && self.file.is_none()
    }

    /// The vertices in the order given, flags first, repeats kept.
    pub fn find(&self, ids: &Ids) -> Result<Vec<u32>> {
        let (role, mut absent) = (self.role.name(), Absent::default());
        let mut vertices = Vec::new();
        for id in self.given {
            match ids.vertex(id) {
                Ok(vertex) => vertices.push(vertex),
                Err(cause) => absent.record(format!("{id:?}"), format_args!("--{role}"), cause),
            }
        }
        if let Some(file) = &self.file {
            let mut listed = file.read::<1>(ids, &mut absent)?.into_flattened();
            if listed.is_empty() {
                ensure!(self.role == Role::Avoided, "{} lists no {role}s", file.name);
                terminal::note(format_args!("{} lists no vertices to avoid", file.name));
            }
            listed.retain(|&vertex| vertex != UNREACHED);
            listed.splice(..0, vertices);
            vertices = listed;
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
