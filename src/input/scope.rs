//! Where searches may go: how far, which way, and around which vertices and edges.

use super::{IdList, PairFile, Role, default_sources};
use crate::args::{AvoidArgs, ReachArgs, ReadArgs};
use crate::memory;
use anyhow::{Result, bail};
use bfs_host::io::{Dataset, Ids};
use bfs_host::{Batch, Graph, Pair, Pairs, Query};
use std::cmp::Reverse;

/// A [`Scope`] before the graph is loaded.
pub struct ScopeLists<'a> {
    reach: ReachArgs,
    vertices: IdList<'a>,
    edges: Option<PairFile<'a>>,
}

impl<'a> ScopeLists<'a> {
    pub fn read(
        reach: ReachArgs,
        avoid: &'a AvoidArgs,
        flags: &'a ReadArgs,
        skips_absent: bool,
    ) -> Result<Self> {
        let file = avoid.avoid_file.as_deref();
        let open = |path| PairFile::new(path, flags, skips_absent);
        Ok(Self {
            reach,
            vertices: IdList::read(Role::Avoided, &avoid.avoid, file, skips_absent)?,
            edges: avoid.avoid_edges_file.as_deref().map(open).transpose()?,
        })
    }

    pub fn find(&self, dataset: &Dataset) -> Result<Scope> {
        let mut avoided = self.vertices.find(dataset.ids())?;
        avoided.sort_unstable();
        let edges = self.edges.as_ref().map(|file| file.edges(dataset));
        Ok(Scope {
            reach: self.reach,
            avoided,
            avoided_edges: edges.transpose()?.unwrap_or_default(),
        })
    }
}

/// What all the searches of one command share.
pub struct Scope {
    pub reach: ReachArgs,
    /// Ascending.
    pub avoided: Vec<u32>,
    avoided_edges: Vec<[u32; 2]>,
}

impl Scope {
    pub fn avoids(&self, vertex: u32) -> bool {
        self.avoided.binary_search(&vertex).is_ok()
    }

    pub fn avoids_anything(&self) -> bool {
        !(self.avoided.is_empty() && self.avoided_edges.is_empty())
    }

    /// Fails if one of `ends`, which are sources or targets, is avoided.
    pub fn refuse_avoided(
        &self,
        role: Role,
        ends: impl IntoIterator<Item = u32>,
        ids: &Ids,
    ) -> Result<()> {
        if let Some(end) = ends.into_iter().find(|&end| self.avoids(end)) {
            let id = ids.name(end).to_string();
            bail!("{id:?} is avoided, and so cannot be a {}", role.name());
        }
        Ok(())
    }

    /// The sources or targets of `list`, none of which is avoided.
    pub fn ends(&self, list: &IdList<'_>, ids: &Ids) -> Result<Vec<u32>> {
        let ends = list.find(ids)?;
        self.refuse_avoided(list.role, ends.iter().copied(), ids)?;
        Ok(ends)
    }

    /// [`Self::ends`], or if no source was given, the usable vertex of highest out-degree.
    pub fn sources_or_hub(&self, list: &IdList<'_>, dataset: &Dataset) -> Result<Vec<u32>> {
        if !list.is_empty() {
            return self.ends(list, dataset.ids());
        }
        let graph = dataset.graph();
        let hub = match graph.hub() {
            Some(hub) if self.avoids(hub) => (self.all_sources(graph)?.into_iter())
                .min_by_key(|&vertex| Reverse(graph.out_degree(vertex))),
            hub => hub,
        };
        default_sources(hub, dataset.ids())
    }

    /// Every vertex that is neither blocked nor avoided.
    pub fn all_sources(&self, graph: &Graph<'_>) -> Result<Vec<u32>> {
        let sources = graph.vertices().filter(|&source| !self.avoids(source));
        memory::collect(graph.vertex_count(), sources)
    }

    /// The scope of the same searches on the transposed graph.
    pub fn transposed(mut self) -> Self {
        self.reach.reverse ^= true;
        self.avoided_edges
            .iter_mut()
            .for_each(|edge| edge.reverse());
        self
    }

    pub fn query<'a>(&'a self, sources: &'a [u32]) -> Query<'a> {
        (self.reach.query(sources).avoid(&self.avoided)).avoid_edges(&self.avoided_edges)
    }

    pub fn batch<'a>(&'a self, sources: &'a [u32]) -> Batch<'a> {
        let batch = (Batch::new(sources).max_depth(self.max_depth()))
            .avoid(&self.avoided)
            .avoid_edges(&self.avoided_edges);
        match self.reach.reverse {
            true => batch.reverse(),
            false => batch,
        }
    }

    /// A pair follows the edges' own direction, whatever `--reverse` says.
    pub fn pair(&self, [source, target]: [u32; 2]) -> Pair<'_> {
        (Pair::new(source, target).max_depth(self.max_depth()))
            .avoid(&self.avoided)
            .avoid_edges(&self.avoided_edges)
    }

    /// As [`Self::pair`].
    pub fn pairs<'a>(&'a self, pairs: Pairs<'a>) -> Pairs<'a> {
        (pairs.max_depth(self.max_depth()))
            .avoid(&self.avoided)
            .avoid_edges(&self.avoided_edges)
    }

    fn max_depth(&self) -> u32 {
        self.reach.max_depth.unwrap_or(u32::MAX)
    }
}
