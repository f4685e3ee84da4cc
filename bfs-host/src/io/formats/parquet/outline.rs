//! Describes a table to the rule that picks the endpoints.

use super::column::Column;
use super::{Table, guarded};
use crate::io::columns::{COMPARED_BYTES, Columns, Outline, SAMPLE_ROWS, Values, may_number_rows};
use crate::io::{Fault, Load, Parsed, Quoted};

/// `partition` names a column that only folders' names hold.
pub(super) fn columns(table: &Table, partition: Option<&str>, load: &mut Load) -> Parsed<Columns> {
    let names = &table.names[..];
    let is_single = load.is_single;
    if names.len() < 2 - usize::from(is_single) {
        let found = names.len();
        return Err(Fault::new(format!(
            "expected at least two columns, found {found}"
        )));
    }
    let (index, range) = pandas_index(table).unwrap_or_default();
    let data: Vec<_> = (0..names.len()).filter(|at| !index.contains(at)).collect();
    let is_named = |at: &usize| !names[*at].starts_with(b"__index_level_");
    let named_index: Vec<_> = index.iter().copied().filter(is_named).collect();
    let mut set_apart = partition.map(|key| format!("the partition {}", Quoted(key.as_bytes())));
    if let Some(name) = range.filter(|name| !may_number_rows(name.as_bytes())) {
        let name = Quoted(name.as_bytes());
        set_apart = Some(format!(
            "the index {name}, which is only stored after reset_index(),"
        ));
    }
    // pandas shows its index first, but stores it last.
    let candidates = match (&named_index[..], data.len()) {
        _ if is_single => [named_index, data].concat(),
        (_, 0 | 1) if index.len() == 2 => index,
        (_, 0 | 1) => [index, data].concat(),
        ([], _) => data,
        (&[level], _) => {
            let name = &names[level];
            if !may_number_rows(name) {
                set_apart = Some(format!("the index {}", Quoted(name)));
            }
            data
        }
        _ => [named_index, data].concat(),
    };
    let values = |column, rows| {
        // What cannot be read says nothing, and is an error later if it is an end.
        let values = guarded(|| first_values(table, column, rows)).unwrap_or_default();
        Values::new(values.iter().map(Vec::as_slice))
    };
    let outline = Outline {
        names,
        width: names.len(),
        candidates,
        set_apart,
        fetch: &values,
    };
    let mut columns = outline.columns(load)?;
    // A list says nothing about the direction of its row, whatever it is called.
    let schema = table.metadata.file_metadata().schema_descr();
    (columns.direction).take_if(|direction| schema.column(direction.column).max_rep_level() > 0);
    Ok(columns)
}

/// The columns that hold the levels of a data frame's index, and the name of an index of evenly spaced
/// integers, for which pandas stores no column.
fn pandas_index(table: &Table) -> Option<(Vec<usize>, Option<String>)> {
    let entries = table.metadata.file_metadata().key_value_metadata()?;
    let entry = entries.iter().find(|entry| entry.key == "pandas")?;
    let frame: serde_json::Value = serde_json::from_str(entry.value.as_ref()?).ok()?;
    let column = |level: &serde_json::Value| {
        let name = level.as_str()?.as_bytes();
        table.names.iter().position(|own| own == name)
    };
    let levels = frame.get("index_columns")?.as_array()?;
    let mut index: Vec<_> = levels
        .iter()
        .take(table.names.len())
        .filter_map(column)
        .collect();
    index.dedup();
    let range = levels.iter().find_map(|level| level.get("name")?.as_str());
    Some((index, range.map(str::to_owned)))
}

fn first_values(table: &Table, column: usize, rows: usize) -> Parsed<Vec<Vec<u8>>> {
    let (mut values, mut bytes) = (Vec::new(), 0);
    for group in table.metadata.row_groups() {
        let wanted = (group.num_rows() as usize).min(rows - values.len());
        if wanted > 0 {
            let mut cells = Column::open(&table.chunks, group, column)?;
            for _ in 0..wanted {
                if values.len() >= SAMPLE_ROWS && bytes > COMPARED_BYTES {
                    return Ok(values);
                }
                let value = cells.next()?.spelt().into_owned();
                bytes += value.len();
                values.push(value);
            }
        }
    }
    Ok(values)
}
