//! Parquet: two columns of ids, in one file or in a folder of parts.

mod claims;
mod column;
mod folder;
mod outline;
mod pages;
mod panics;

use hashbrown::hash_map::{Entry, HashMap};
use parquet::errors::ParquetError;
use parquet::file::metadata::{
    FooterTail, ParquetMetaData, ParquetMetaDataReader, RowGroupMetaData,
};
use rayon::prelude::*;

use crate::IdType;
use crate::io::columns::{Columns, Leads};
use crate::io::ids::{Gatherer, Numbering, PendingEdges};
use crate::io::rows::{Claims, IdRows, IdRule, Tally};
use crate::io::source::expansion::PastLimit;
use crate::io::{Content, Fault, Load, Parsed, Quoted, Source};
use crate::support::host_memory;
use crate::support::limits::check_arc_count;
use column::Column;
pub(in crate::io) use folder::read_folder;
use pages::Chunks;
use panics::guarded;

pub(in crate::io) fn read(source: Source, load: &mut Load) -> Parsed<IdRows> {
    let table = Table::open(load.content(source)?)?;
    let columns = outline::columns(&table, None, load)?;
    let numbering = Numbering::of_table(load);
    let rows = table.read(&columns, &numbering, load)?;
    rows.finish(numbering, columns)
}

/// The decoder recurses once for each level of the schema, and would overflow its stack.
fn check_nesting(content: &Content) -> Parsed<()> {
    const MAX_DEPTH: usize = 100;
    let mut tail = [0; 8];
    let tail_start = content.length().saturating_sub(tail.len() as u64);
    let footer_start = (content.fill(tail_start, &mut tail).ok())
        .and_then(|()| FooterTail::try_new(&tail).ok())
        .filter(|tail| !tail.is_encrypted_footer())
        .and_then(|tail| tail_start.checked_sub(tail.metadata_length() as u64));
    match footer_start.map(|start| claims::schema_depth(content.reader(start))) {
        // The decoder says why there is no footer to read.
        None | Some(Ok(..=MAX_DEPTH)) => Ok(()),
        Some(Ok(_)) => Err(Fault::new(format!(
            "the columns are nested past the limit of {MAX_DEPTH} levels"
        ))),
        Some(Err(_)) => Err(damaged("its schema is malformed")),
    }
}

fn damaged(how: impl std::fmt::Display) -> Fault {
    Fault::new(format!("the Parquet file is damaged or truncated: {how}"))
}

impl From<ParquetError> for Fault {
    fn from(error: ParquetError) -> Self {
        match error {
            ParquetError::External(cause) => match cause.downcast::<crate::Error>() {
                Ok(own) => Self::from(*own),
                Err(cause) if cause.downcast_ref().is_some_and(PastLimit::is_in) => {
                    Self::new(cause.to_string())
                }
                Err(cause) => damaged(cause.to_string().escape_debug()),
            },
            ParquetError::General(cause) => damaged(cause.escape_debug()),
            ParquetError::NYI(what) => Self::new(format!(
                "the Parquet file uses what is not supported ({}); write it again with Snappy",
                what.escape_debug()
            )),
            other => damaged(other.to_string().escape_debug()),
        }
    }
}

/// What has been read of a table.
#[derive(Default)]
struct Rows {
    edges: PendingEdges,
    tally: Tally,
    id_type: Option<IdType>,
}

impl Rows {
    /// Joins the `parts` in order. The first error among them is the one reported.
    fn join(parts: Vec<Parsed<Self>>) -> Parsed<Self> {
        parts
            .into_iter()
            .try_fold(Self::default(), |mut all, part| {
                let part = part?;
                all.tally.append(part.tally, 0);
                all.id_type = (all.id_type.into_iter().chain(part.id_type)).reduce(IdType::common);
                all.edges.append(part.edges).map(|()| all)
            })
    }

    fn finish(self, numbering: Numbering, columns: Columns) -> Parsed<IdRows> {
        let claims = Claims {
            kinds: columns.kinds,
            id_type: self.id_type,
            ..Claims::default()
        };
        IdRows::new(numbering, self.edges, self.tally, claims)
    }
}

/// One file.
struct Table {
    chunks: Chunks,
    metadata: ParquetMetaData,
    names: Vec<Vec<u8>>,
    rows: u64,
    /// Which way the rows lead, unless a column turns them.
    leads: Leads,
}

impl Table {
    fn open(content: Content) -> Parsed<Self> {
        guarded(|| check_nesting(&content))?;
        let chunks = Chunks::new(content);
        let metadata = guarded(|| Ok(ParquetMetaDataReader::new().parse_and_finish(&chunks)?))?;
        let mut sizes = metadata.row_groups().iter().map(RowGroupMetaData::num_rows);
        let rows = (sizes.try_fold(0, |sum: u64, rows| sum.checked_add(rows.try_into().ok()?)))
            .filter(|&rows| rows.try_into() == Ok(metadata.file_metadata().num_rows()))
            .ok_or_else(|| damaged("its row groups do not add up to the rows that it declares"))?;
        let columns = metadata.file_metadata().schema_descr().columns().iter();
        let names = columns.map(|column| column.path().string().into_bytes());
        Ok(Self {
            chunks,
            names: names.collect(),
            metadata,
            rows,
            leads: Leads::Forward,
        })
    }

    fn read(&self, columns: &Columns, numbering: &Numbering, load: &Load) -> Parsed<Rows> {
        let schema = self.metadata.file_metadata().schema_descr();
        let [from, to] = columns.ends.map(|end| column::id_type(&schema.column(end)));
        let id_type = Some(from?.common(to?));
        let rule = IdRule::new(load, false);
        check_arc_count(self.rows)?;
        self.chunks.count_rows(self.rows)?;
        if !load.options.skip_incomplete {
            host_memory::ensure_free(self.rows * size_of::<[u32; 2]>() as u64)?;
        }
        let groups = self.metadata.row_groups();
        let rows_before = groups.iter().scan(0, |rows, group| {
            Some(std::mem::replace(rows, *rows + group.num_rows() as u64))
        });
        let results: Vec<_> = (groups.par_iter().zip(rows_before.collect::<Vec<_>>()))
            .map(|(group, rows_before)| {
                guarded(|| self.read_group(group, rows_before, columns, numbering, rule))
            })
            .collect();
        Rows::join(results).map(|rows| Rows { id_type, ..rows })
    }

    fn read_group(
        &self,
        group: &RowGroupMetaData,
        rows_before: u64,
        columns: &Columns,
        numbering: &Numbering,
        rule: IdRule,
    ) -> Parsed<Rows> {
        let open = |column| Column::open(&self.chunks, group, column);
        let (mut from, mut to) = (open(columns.ends[0])?, open(columns.ends[1])?);
        let mut directions = (columns.direction)
            .map(|direction| open(direction.column).map(|cells| (direction, cells)))
            .transpose()?;
        let (mut edges, mut tally) = (Gatherer::new(numbering), Tally::default());
        // The provisional numbers of the entries of each column's dictionary.
        let mut known = [HashMap::new(), HashMap::new()];
        for row in (1..=group.num_rows() as u64).map(|row| rows_before + row) {
            let cells = [from.next()?, to.next()?];
            let in_row = |column: usize, fault: Fault| {
                fault.within(format_args!(
                    "row {row}, column {}",
                    Quoted(&self.names[column])
                ))
            };
            let leads = match &mut directions {
                Some((direction, cells)) => direction
                    .leads(&cells.next()?.spelt())
                    .map_err(|fault| in_row(direction.column, fault)),
                None => Ok(Leads::Forward),
            };
            let leads = leads.map(|own| match own {
                Leads::Forward => self.leads,
                turned => turned,
            });
            let id = |side: usize| {
                cells[side]
                    .id(&rule)
                    .map_err(|fault| in_row(columns.ends[side], fault))
            };
            if let Some(side) = cells.iter().position(|cell| cell.is_missing(&rule)) {
                let word = cells[side].spelt();
                (rule.allow_missing(&word, || " that is not null".into()))
                    .map_err(|fault| in_row(columns.ends[side], fault))?;
                tally.incomplete += 1;
            } else if cells.iter().any(|cell| cell.entry().is_some()) {
                let mut number =
                    |side: usize| match cells[side].entry().map(|at| known[side].entry(at)) {
                        Some(Entry::Occupied(number)) => Ok(*number.get()),
                        Some(Entry::Vacant(place)) => Ok(*place.insert(edges.number(id(side)?)?)),
                        None => edges.number(id(side)?),
                    };
                let numbers = [number(0)?, number(1)?];
                (tally.arcs(numbers, leads?)).try_for_each(|arc| edges.push_numbered(arc))?;
            } else {
                (tally.arcs([id(0)?, id(1)?], leads?))
                    .try_for_each(|[from, to]| edges.push(from, to))?;
            }
        }
        [from, to].into_iter().try_for_each(Column::finish)?;
        Ok(Rows {
            edges: edges.finish()?,
            tally,
            id_type: None,
        })
    }
}
