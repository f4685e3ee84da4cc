//! The keywords of `gpubfs.read`, and how a remedy is spelt as one of them.

use bfs_host::Connectivity;
use bfs_host::io::{Grey, Reader, Remedy};
use pyo3::prelude::*;
use pyo3::types::PyDict;

pub fn reader(options: &Bound<'_, PyDict>) -> crate::error::Result<Reader> {
    let mut reader = Reader::new();
    for (name, value) in options.iter().filter(|(_, value)| !value.is_none()) {
        let text = || value.extract::<String>();
        reader = match name.extract::<String>()?.as_str() {
            "format" => reader.format(text()?.parse()?),
            "encoding" => reader.encoding(text()?.parse()?),
            "separator" => reader.separator(text()?.parse()?),
            "grey" => reader.grey(text()?.parse()?),
            "member" => reader.member(text()?),
            "columns" => {
                let [source, target]: [String; 2] = value.extract()?;
                reader.columns(source, target)
            }
            "header" => reader.header(value.extract()?),
            "comments" => reader.comments(value.extract()?),
            _ if !value.is_truthy()? => reader,
            "undirected" => reader.undirected(),
            "directed" => reader.directed(),
            "numeric_ids" => reader.numeric_ids(),
            "exact_ids" => reader.exact_ids(),
            "prefix_ids" => reader.prefix_ids(),
            "skip_incomplete" => reader.skip_incomplete(),
            "ragged" => reader.ragged(),
            "partial" => reader.partial(),
            "strict" => reader.strict(),
            "diagonal" => reader.connectivity(Connectivity::All),
            other => unreachable!("`read` has no keyword {other}"),
        };
    }
    Ok(reader)
}

pub fn keyword(remedy: Remedy) -> String {
    let value = match remedy {
        Remedy::Format(Some(format)) => &format!(r#""{format}""#),
        Remedy::Columns(Some([from, to])) => &format!(r#"("{from}", "{to}")"#),
        Remedy::Columns(None) => "(..., ...)",
        Remedy::Format(None) | Remedy::Separator | Remedy::Member | Remedy::Encoding => "...",
        Remedy::Header(false) | Remedy::Comments(false) => "False",
        Remedy::Grey(Grey::Open) => r#""open""#,
        Remedy::Grey(Grey::Blocked) => r#""blocked""#,
        _ => "True",
    };
    format!("{}={value}", remedy.name())
}
