//! `gpubfs pairs`: the distance of each listed pair, or from each source to each target. Results
//! are written as they come, and not kept.

mod rows;

use super::relay::Relay;
use crate::args::PairsArgs;
use crate::engine::Prepared;
use crate::input::{GraphSource, IdList, PairFile, Role, Scope, ScopeLists};
use crate::report::Listing;
use crate::start;
use anyhow::Result;
use bfs_host::io::Ids;
use bfs_host::{Direction, Distance, Pairs, internals};
use rows::{PairTable, Speller};

/// The pairs that are asked for. Either the list is empty, or the sources and targets are.
struct Asked {
    list: Vec<[u32; 2]>,
    sources: Vec<u32>,
    targets: Vec<u32>,
}

impl Asked {
    fn find(
        file: Option<PairFile<'_>>,
        [sources, targets]: [IdList<'_>; 2],
        scope: &Scope,
        ids: &Ids,
    ) -> Result<Self> {
        let list = file.map_or(Ok(Vec::new()), |file| file.pairs(ids))?;
        scope.refuse_avoided(Role::Source, list.iter().map(|pair| pair[0]), ids)?;
        scope.refuse_avoided(Role::Target, list.iter().map(|pair| pair[1]), ids)?;
        Ok(Self {
            list,
            sources: scope.ends(&sources, ids)?,
            targets: scope.ends(&targets, ids)?,
        })
    }

    fn pairs(&self) -> Pairs<'_> {
        match self.list.is_empty() {
            true => Pairs::matrix(&self.sources, &self.targets),
            false => Pairs::new(&self.list),
        }
    }

    fn count(&self) -> usize {
        self.list.len() + self.sources.len() * self.targets.len()
    }

    fn vertices(&self) -> impl Iterator<Item = u32> {
        let lists = [self.list.as_flattened(), &self.sources, &self.targets];
        lists.into_iter().flatten().copied()
    }
}

pub fn execute(args: &PairsArgs) -> Result<()> {
    let (pairs_file, targets_file) = (args.pairs_file.as_deref(), args.targets_file.as_deref());
    let files = [
        ("--pairs-file", pairs_file),
        args.sources.file(),
        ("--targets-file", targets_file),
    ];
    GraphSource::new(&args.graph, &args.read)?.refuse_clashes(
        &args.avoid.files_after(&files),
        &[args.output.output.as_deref()],
    )?;
    let columns = rows::columns(args.paths);
    let table = args.output.table(columns)?;
    let skips_absent = args.sources.skip_absent;
    let open = |path| PairFile::new(path, &args.read, skips_absent);
    let file = pairs_file.map(open).transpose()?;
    let lists = [
        IdList::sources(&args.sources)?,
        IdList::read(Role::Target, &args.target, targets_file, skips_absent)?,
    ];
    let scope = ScopeLists::read(args.reach, &args.avoid, &args.read, skips_absent)?;

    let (loaded, engine) = start::load_and_open(&args.graph, &args.read, args.engine)?;
    let (mut graph, ids) = (loaded.dataset.graph().clone(), loaded.dataset.ids());
    let mut scope = scope.find(&loaded.dataset)?;
    let asked = Asked::find(file, lists, &scope, ids)?;
    // Swapping the ends instead would give a matrix target by target.
    if args.reach.reverse && graph.direction() == Direction::Directed {
        (graph, scope) = (graph.transposed()?, scope.transposed());
    }
    let mut prepared = Prepared::new(&engine, &graph)?;
    let (subject, mut timings) = prepared.describe(&loaded);

    let mut pairs = scope.pairs(asked.pairs());
    if args.paths {
        pairs = pairs.paths();
    }
    let names = asked.vertices().map(|vertex| ids.name(vertex));
    let mut listing = Listing::new(&args.output, "pairs", columns, asked.count(), names)
        .with_arrow(args.reach.arrow(graph.direction()));
    let speller = Speller {
        ids,
        has_paths: args.paths,
    };
    let mut table = table.map(|table| PairTable::new(table.with_ids(loaded.id_type), speller));
    let mut report = |distance: &Distance<'_>| {
        let (depth, path) = (distance.depth(), distance.path());
        let ends = [distance.source(), distance.target()];
        if args.validate {
            internals::validate_route(&graph, &scope.pair(ends), depth, path)?;
        }
        if let Some(table) = &mut table {
            table.add(distance)?;
        }
        speller.row(ends, depth, path.unwrap_or_default(), &mut |row| {
            listing.row(row)
        })
    };
    let mut relay = Relay::start();
    (prepared.searcher).pairs(&pairs, |distance| relay.pass(|| report(distance)))?;
    timings.search = relay.finish()?;

    table.map(PairTable::finish).transpose()?;
    listing.finish(&subject, args.validate, timings)
}
