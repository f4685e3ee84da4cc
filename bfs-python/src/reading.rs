//! The keywords of `gpubfs.read`, and how a remedy is spelt as one of them.

use bfs_host::io::{Grey, Reader, Remedy};
use bfs_host::{Connectivity, Result};
use pyo3::prelude::*;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ReadOptions {
    format: Option<String>,
    encoding: Option<String>,
    columns: Option<[String; 2]>,
    header: Option<bool>,
    comments: Option<bool>,
    member: Option<String>,
    grey: Option<String>,
    undirected: bool,
    directed: bool,
    numeric_ids: bool,
    exact_ids: bool,
    prefix_ids: bool,
    skip_incomplete: bool,
    ragged: bool,
    partial: bool,
    strict: bool,
    diagonal: bool,
}

impl ReadOptions {
    pub fn reader(self) -> Result<Reader> {
        let switches: [(_, fn(_) -> _); _] = [
            (self.undirected, Reader::undirected),
            (self.directed, Reader::directed),
            (self.numeric_ids, Reader::numeric_ids),
            (self.exact_ids, Reader::exact_ids),
            (self.prefix_ids, Reader::prefix_ids),
            (self.skip_incomplete, Reader::skip_incomplete),
            (self.ragged, Reader::ragged),
            (self.partial, Reader::partial),
            (self.strict, Reader::strict),
            (self.diagonal, |reader: Reader| {
                reader.connectivity(Connectivity::All)
            }),
        ];
        let switched_on = switches.into_iter().filter(|(is_on, _)| *is_on);
        let mut reader = switched_on.fold(Reader::new(), |reader, (_, switch)| switch(reader));
        reader = self.header.into_iter().fold(reader, Reader::header);
        reader = self.comments.into_iter().fold(reader, Reader::comments);
        reader = self.member.into_iter().fold(reader, Reader::member);
        if let Some([source, target]) = self.columns {
            reader = reader.columns(source, target);
        }
        if let Some(format) = self.format {
            reader = reader.format(format.parse()?);
        }
        if let Some(encoding) = self.encoding {
            reader = reader.encoding(encoding.parse()?);
        }
        if let Some(grey) = self.grey {
            reader = reader.grey(grey.parse()?);
        }
        Ok(reader)
    }
}

pub fn keyword(remedy: Remedy) -> String {
    let value = match remedy {
        Remedy::Format(Some(format)) => &format!(r#""{format}""#),
        Remedy::Columns(Some([from, to])) => &format!(r#"("{from}", "{to}")"#),
        Remedy::Columns(None) => "(..., ...)",
        Remedy::Format(None) | Remedy::Member | Remedy::Encoding => "...",
        Remedy::Header(false) | Remedy::Comments(false) => "False",
        Remedy::Grey(Grey::Open) => r#""open""#,
        Remedy::Grey(Grey::Blocked) => r#""blocked""#,
        _ => "True",
    };
    format!("{}={value}", remedy.name())
}
