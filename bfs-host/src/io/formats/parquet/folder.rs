//! A folder of Parquet files that are one table, as Spark, Dask and Hive write it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Rows, Table, outline};
use crate::io::columns::{Columns, DirectionColumn, Leads, Values};
use crate::io::ids::Numbering;
use crate::io::rows::IdRows;
use crate::io::source::expansion::Expansion;
use crate::io::{Content, Fault, Load, Parsed, Quoted};

pub(in crate::io) fn read_folder(folder: &Path, load: &mut Load) -> Parsed<IdRows> {
    let mut parts = Vec::new();
    find_parts(folder, &mut parts)?;
    parts.sort();
    let expansion = Expansion::default();
    // The first part with rows decides the columns, which the others may hold in another order.
    let mut tables = parts
        .iter()
        .map(|part| Ok((part, within(part, &expansion, Ok)?)));
    let has_rows = |table: &Parsed<(_, Table)>| !table.as_ref().is_ok_and(|(_, t)| t.rows == 0);
    let (path, first) = tables.find(has_rows).ok_or_else(|| {
        let reason = "it is a folder, and holds no Parquet file with rows";
        io::Error::new(io::ErrorKind::IsADirectory, reason)
    })??;
    let inside = path.strip_prefix(folder).unwrap_or(path).parent();
    let partition = inside.and_then(|inside| Some(inside.to_str()?.split_once('=')?.0));
    let columns = outline::columns(&first, partition, load)?;

    let (numbering, load) = (Numbering::of_table(load), &*load);
    let read_part = |table: Table| {
        let find = |column: usize| {
            let name = &first.names[column];
            let missing = || format!("expected a column {}, as in the other parts", Quoted(name));
            (table.names.iter().position(|own| own == name)).ok_or_else(|| Fault::new(missing()))
        };
        if table.rows == 0 {
            return Ok(Rows::default());
        }
        let mut own = Columns {
            ends: [find(columns.ends[0])?, find(columns.ends[1])?],
            direction: columns.direction,
            kinds: None,
        };
        if let Some(direction) = &mut own.direction {
            direction.column = find(direction.column)?;
        }
        table.read(&own, &numbering, load)
    };
    let results = (parts.par_iter()).map(|part| {
        within(part, &expansion, |table| {
            let leads = partition_leads(part.strip_prefix(folder).unwrap_or(part), load)?;
            read_part(Table { leads, ..table })
        })
    });
    Rows::join(results.collect())?.finish(numbering, columns)
}

/// Which way a part's rows lead, as a partition such as `Type=Undirected` may say.
fn partition_leads(part: &Path, load: &Load) -> Parsed<Leads> {
    let is_overridden = load.options.direction.is_some();
    let mut stated = part.iter().filter_map(|folder| {
        let (name, value) = folder.to_str()?.split_once('=')?;
        let values = Values::new([value.as_bytes()].into_iter());
        let column = DirectionColumn::of(0, name.as_bytes(), &values, is_overridden)?;
        Some(column.leads(value.as_bytes()))
    });
    let turned = stated.find(|leads| !load.is_list() && !matches!(leads, Ok(Leads::Forward)));
    turned.unwrap_or(Ok(Leads::Forward))
}

/// Opens one part, and names it in any error.
fn within<T>(
    part: &Path,
    expansion: &Expansion,
    read: impl FnOnce(Table) -> Parsed<T>,
) -> Parsed<T> {
    let open = || {
        let content = Content::of_file(File::open(part)?, expansion.clone())?;
        let mut magic = [0; 4];
        if content.fill(0, &mut magic).is_err() || magic != *b"PAR1" {
            return Err(Fault::new(
                "expected Parquet, as a folder is read as the parts of one table; name one file, \
                 or join parts of text with `cat`",
            ));
        }
        read(Table::open(content)?)
    };
    open().map_err(|fault| Fault(fault.in_file(part)))
}

/// Adds the files that are not marks, checksums or the like. Only partitions are entered.
fn find_parts(folder: &Path, parts: &mut Vec<PathBuf>) -> Parsed<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        let name = name.to_string_lossy();
        let is_partition = name.contains('=') && entry.file_type()?.is_dir();
        if name == "_delta_log" || name == ".hoodie" {
            return Err(Fault::new(
                "the folder is a Delta Lake or Hudi table, whose files may hold deleted rows; \
                 export it as plain Parquet",
            ));
        } else if is_partition {
            find_parts(&entry.path(), parts)?;
        } else if name.starts_with(['.', '_']) {
            continue;
        } else if entry.path().is_file() {
            parts.push(entry.path());
        } else {
            return Err(Fault::new(format!(
                "expected a folder of Parquet files and partitions such as `year=2024`, found {}",
                Quoted(name.as_bytes())
            )));
        }
    }
    Ok(())
}
