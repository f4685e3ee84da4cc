//! The CSV file that gives the id of each vertex, where a format cannot hold them.

use std::io::{self, Write};

use crate::io::{Ids, defuse_formula};

/// Returns how many ids were defused.
pub(super) fn write(ids: &Ids, first: u64, defuses: bool, file: impl Write) -> io::Result<u32> {
    let (mut rows, mut defused) = (csv::Writer::from_writer(file), 0);
    rows.write_record(["vertex", "id"])?;
    for vertex in 0..ids.len() {
        let id = ids.name(vertex).to_string();
        let field = match defuses {
            true => defuse_formula(&id),
            false => id.as_str().into(),
        };
        defused += u32::from(field.len() != id.len());
        rows.write_record([&(first + u64::from(vertex)).to_string(), &*field])?;
    }
    rows.flush().map(|()| defused)
}
