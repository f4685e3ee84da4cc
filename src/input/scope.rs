//! Where searches may go: how far, which way, and around which vertices and edges.

use super::{IdList, PairFile, Role, default_sources};
use crate::args::{ReachArgs, ReadArgs, ScopeArgs};
use anyhow::{Result, bail};
use bfs_host::io::{Dataset, Ids};
use bfs_host::{Batch, Betweenness, Graph, Pair, Pairs, Query};
use std::cmp::Reverse;
use std::path::Path;

/// A [`Scope`] and its sources, before the graph is loaded.
pub struct ScopeLists<'a> {
    args: &'a ScopeArgs,
    flags: &'a ReadArgs,
    pub sources: IdList<'a>,
    vertices: IdList<'a>,
    edges: Option<PairFile<'a>>,
}

impl<'a> ScopeLists<'a> {
    pub fn read(args: &'a ScopeArgs, flags: &'a ReadArgs) -> Result<Self> {
        let (avoid, skips_absent) = (&args.avoid, args.sources.skip_absent);
        let file = avoid.avoid_file.as_deref();
        let mut lists = Self {
            args,
            flags,
            sources: IdList::sources(&args.sources, flags)?,
            vertices: IdList::new(Role::Avoided, &avoid.avoid, file, flags, skips_absent)?,
            edges: None,
        };
        lists.edges = lists.pair_file(avoid.avoid_edges_file.as_deref())?;
        Ok(lists)
    }

    /// A command's targets, which are read as the other lists are.
    pub fn targets(&self, ids: &'a [String], file: Option<&'a Path>) -> Result<IdList<'a>> {
        IdList::new(
            Role::Target,
            ids,
            file,
            self.flags,
            self.args.sources.skip_absent,
        )
    }

    /// Likewise, a file of pairs.
    pub fn pair_file(&self, path: Option<&'a Path>) -> Result<Option<PairFile<'a>>> {
        let open = |path| PairFile::new(path, self.flags, self.args.sources.skip_absent);
        path.map(open).transpose()
    }

    pub fn find(&self, dataset: &Dataset) -> Result<Scope> {
        let mut avoided = self.vertices.find(dataset.ids())?;
        avoided.sort_unstable();
        let edges = self.edges.as_ref().map(|file| file.edges(dataset));
        Ok(Scope {
            reach: self.args.reach,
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
    pub avoided_edges: Vec<[u32; 2]>,
}

/// Gives a question of any kind a scope's options, which all kinds set by the same names.
macro_rules! within {
    ($scope:expr, $question:expr) => {{
        let Scope {
            reach,
            avoided,
            avoided_edges,
        } = $scope;
        let question = ($question.max_depth(reach.max_depth.unwrap_or(u32::MAX)))
            .avoid(avoided)
            .avoid_edges(avoided_edges);
        if reach.reverse {
            question.reverse()
        } else {
            question
        }
    }};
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
        let mut hub = dataset.hub()?;
        if hub.is_some_and(|hub| self.avoids(hub)) {
            let graph = dataset.try_graph()?;
            let usable = self.all_sources(graph)?.into_iter();
            hub = usable.min_by_key(|&vertex| Reverse(graph.out_degree(vertex)));
        }
        default_sources(hub, dataset.ids())
    }

    /// Every vertex that is neither blocked nor avoided.
    pub fn all_sources(&self, graph: &Graph<'_>) -> Result<Vec<u32>> {
        Ok(graph.sample_vertices(u32::MAX, 0, &self.avoided)?)
    }

    pub fn query<'a>(&'a self, sources: &'a [u32]) -> Query<'a> {
        within!(self, Query::new(sources))
    }

    pub fn batch<'a>(&'a self, sources: &'a [u32]) -> Batch<'a> {
        within!(self, Batch::new(sources))
    }

    pub fn betweenness<'a>(&'a self, question: Betweenness<'a>) -> Betweenness<'a> {
        within!(self, question)
    }

    pub fn pair(&self, [source, target]: [u32; 2]) -> Pair<'_> {
        within!(self, Pair::new(source, target))
    }

    pub fn pairs<'a>(&'a self, pairs: Pairs<'a>) -> Pairs<'a> {
        within!(self, pairs)
    }
}
