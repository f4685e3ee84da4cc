//! The CSV file that gives the id of each vertex, where a format cannot hold them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::super::Ids;

/// Where the ids go that the file at `path` cannot hold.
pub fn mapping_path(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(".ids.csv");
    name.into()
}

pub(super) fn write(
    ids: &Ids,
    first: u64,
    defuse_formulas: bool,
    file: impl Write,
) -> io::Result<()> {
    let mut rows = csv::Writer::from_writer(file);
    rows.write_record(["vertex", "id"])?;
    for vertex in 0..ids.len() {
        let mut id = ids.name(vertex).to_string();
        if defuse_formulas {
            defuse_formula(&mut id);
        }
        rows.write_record([(first + u64::from(vertex)).to_string(), id])?;
    }
    rows.flush()
}

/// Puts `'` before an id that a spreadsheet might evaluate. A negative integer is only a number.
pub fn defuse_formula(id: &mut String) {
    let is_negative_integer = id
        .strip_prefix('-')
        .is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
    if id.starts_with(['\t', '\r', '\n'])
        || id.trim_start().starts_with(['=', '+', '-', '@']) && !is_negative_integer
    {
        id.insert(0, '\'');
    }
}
