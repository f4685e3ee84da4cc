//! `--output`: the root writes all ranks' rows in order, a bounded batch at a time.

use crate::layout::Layout;
use crate::search::Tree;
use crate::world::World;
use anyhow::Result;
use bfs_host::UNREACHED;
use bfs_host::io::Ids;
use gpubfs::args::OutputArgs;
use gpubfs::exit::usage;
use gpubfs::output::{TableFile, TableFormat};
use gpubfs::progress::Indicator;
use gpubfs::report::units::timed;

/// The most rows that the root holds at once.
const BATCH_ROWS: usize = 1 << 16;

/// A vertex, its depth and its parent.
type Row = [u32; 3];

/// The table that the user asked for. Only the root has one.
pub struct Rows<'a> {
    args: &'a OutputArgs,
    parents: bool,
    stream: Option<TableFile>,
}

impl<'a> Rows<'a> {
    /// Checks that the table can be written. A file is not kept open, because when a rank dies
    /// `mpirun` may kill the root before it can tidy up.
    pub fn open(args: &'a OutputArgs, parents: bool) -> Result<Self> {
        if args.rows_go_to_stdout() && args.output_format == Some(TableFormat::Parquet) {
            return Err(usage(
                "Parquet is binary, and mpirun makes standard output a terminal; name a file",
            ));
        }
        let stream = args
            .visit_table(parents, false)?
            .filter(|table| !table.destination.is_file());
        Ok(Self {
            args,
            parents,
            stream,
        })
    }

    fn into_table(self) -> Result<Option<TableFile>> {
        match self.stream {
            None => self.args.visit_table(self.parents, false),
            stream => Ok(stream),
        }
    }
}

/// Returns the milliseconds that collecting the rows took. The root passes its table and the ids.
pub fn write(
    world: &World,
    layout: &Layout,
    tree: &Tree,
    rows: Option<(Rows<'_>, &Ids)>,
) -> Result<f64> {
    let (mut table, mut lists_all) = (None, false);
    if let Some((rows, ids)) = rows
        && let Some(file) = rows.into_table()?
    {
        lists_all = file.format == TableFormat::Graphalytics;
        table = Some(file.start(ids)?);
    }
    let by_vertex = world.any(lists_all)?;
    let place = |&[vertex, depth, _]: &Row| {
        u64::from(if by_vertex { 0 } else { depth }) << 32 | u64::from(vertex)
    };
    let row = |&slot: &u32| {
        let parent = tree.labels.parents.get(slot as usize).copied().unwrap_or(0);
        let depth = tree.labels.depths[slot as usize];
        [layout.own_vertex(slot), depth, parent]
    };
    let (slots, mut milliseconds) = timed(|| anyhow::Ok(slots_in_order(layout, tree, by_vertex)))?;

    let (mut rest, quota) = (&slots[..], BATCH_ROWS.div_ceil(world.size() as usize));
    while world.any(!rest.is_empty())? {
        let (batch, time) = timed(|| {
            // The batch ends where the first rank has used its quota.
            let end = world.min(rest.get(quota).map_or(u64::MAX, |slot| place(&row(slot))))?;
            let own = Vec::from_iter(rest.iter().map(row).take_while(|row| place(row) < end));
            rest = &rest[own.len()..];
            let mut batch = world.gather(&own)?;
            batch.sort_by_key(place);
            anyhow::Ok(batch)
        })?;
        milliseconds += time;
        if let Some(table) = &mut table {
            let has_parents = tree.has_parents();
            table.visits(batch.len(), |index| {
                let [vertex, depth, parent] = batch[index];
                (vertex, depth, has_parents.then_some(parent), None)
            })?;
        }
    }
    table.map_or(Ok(()), |table| table.finish_under(Indicator::hidden()))?;
    Ok(milliseconds)
}

/// All this rank's vertices, or the reached ones by depth and then by number.
fn slots_in_order(layout: &Layout, tree: &Tree, by_vertex: bool) -> Vec<u32> {
    if by_vertex {
        return layout.own_vertices().map(|(slot, _)| slot).collect();
    }
    let depths = &tree.labels.depths;
    let reached = || (0..).zip(depths).filter(|&(_, &depth)| depth != UNREACHED);
    // A counting sort: `starts[depth]` is where the next slot of that depth goes.
    let mut starts = vec![0; tree.level_sizes.len() + 1];
    reached().for_each(|(_, &depth)| starts[depth as usize + 1] += 1);
    (1..starts.len()).for_each(|depth| starts[depth] += starts[depth - 1]);
    let mut slots = vec![0; starts[tree.level_sizes.len()]];
    for (slot, &depth) in reached() {
        slots[starts[depth as usize]] = slot;
        starts[depth as usize] += 1;
    }
    slots
}
