//! A file that lists ids of the graph, one or two in each row.

use super::absent::Absent;
use super::graph::{pass_on, watched};
use crate::args::{ReadArgs, list_remedy};
use crate::output::is_standard_stream;
use crate::progress::Indicator;
use anyhow::{Context, Result, anyhow};
use bfs_host::UNREACHED;
use bfs_host::io::Ids;
use std::io;
use std::path::Path;

/// It is read after the graph, whose ids settle its layout.
pub(super) struct ListFile<'a> {
    path: &'a Path,
    pub name: String,
    flags: &'a ReadArgs,
}

impl<'a> ListFile<'a> {
    /// Checks that the file exists, so that a wrong name wastes no time.
    pub fn new(path: &'a Path, flags: &'a ReadArgs) -> Result<Self> {
        let mut name = "standard input".to_owned();
        if !is_standard_stream(path) {
            name = path.display().to_string();
            (path.metadata()).with_context(|| format!("cannot read {name}"))?;
        }
        Ok(Self { path, name, flags })
    }

    /// Every row. An id that the graph lacks is [`UNREACHED`], and is entered in `absent`.
    pub fn read<const N: usize>(&self, ids: &Ids, absent: &mut Absent) -> Result<Vec<[u32; N]>> {
        let name = &self.name;
        let progress = Indicator::bytes(&format!("reading {name}"), None);
        let reader = watched(self.flags.list_reader(), &progress);
        let list = match is_standard_stream(self.path) {
            true => reader.read_list(io::stdin(), ids),
            false => reader.open_list(self.path, ids),
        };
        drop(progress);
        let list = list.map_err(|error| anyhow!(error.spelt(list_remedy)))?;
        for warning in &list.warnings {
            pass_on(
                warning.kind(),
                &format!("{name}: {}", warning.spelt(list_remedy)),
            );
        }
        let is_top_absent = list.rows.first() == Some(&[UNREACHED; N]);
        for missing in &list.absent {
            let (id, row) = (&missing.id, missing.row);
            let place = match missing.line {
                Some(line) => format!("{name}, line {line}"),
                None => format!("{name}, {} {row}", if N == 2 { "pair" } else { "row" }),
            };
            let may_be_header = row == 1 && is_top_absent && id.starts_with(char::is_alphabetic);
            let hint = match N {
                _ if self.flags.encoding.is_some() && !id.is_ascii() => {
                    "; --list-encoding names the list's encoding, if it is not the graph's"
                }
                2 if may_be_header => "; a header must name its columns source and target",
                1 if may_be_header && missing.line == Some(1) => {
                    "; a header must name the column vertex"
                }
                _ => "",
            };
            let cause = ids.vertex(id).err().map(|cause| cause.to_string());
            let cause = cause.unwrap_or_else(|| format!("there is no vertex {id:?}"));
            absent.record(format!("{id:?}"), place, cause + hint);
        }
        Ok(list.rows)
    }
}
