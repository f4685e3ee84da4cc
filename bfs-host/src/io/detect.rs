//! Decides the format: by the content where it tells, and by the name where it does not.

use super::Format;
use super::fault::{Fault, Parsed};
use super::formats::{dimacs, graphalytics, konect, map, metis, mtx, sg};
use super::gbfs;
use super::load::Load;
use super::source::Source;
use super::text::{Lines, trim};

/// Files that people may take for graphs: where a signature stands, and what to do.
const FOREIGN: [(usize, &[u8], &str); 8] = [
    (
        0,
        b"PK\x03\x04",
        "a zip archive or a spreadsheet; unpack it, or save it as CSV",
    ),
    (257, b"ustar\0", "a tar archive; unpack it"),
    (257, b"ustar  \0", "a tar archive; unpack it"),
    (
        4,
        b"1AY&SY",
        "compressed with bzip2; decompress it, or use gzip or zstd",
    ),
    (
        0,
        b"\xfd7zXZ\0",
        "compressed with xz; decompress it, or use gzip or zstd",
    ),
    (0, b"7z\xbc\xaf\x27\x1c", "a 7z archive; unpack it"),
    (0, b"\xd0\xcf\x11\xe0", "a spreadsheet; save it as CSV"),
    (
        0,
        b"version https://git-lfs",
        "a Git LFS pointer, not the data; run `git lfs pull`",
    ),
];

/// Text formats that an edge-list parser would turn into nonsense, by their first words.
const FOREIGN_TEXT: [(&str, &str); 12] = [
    ("<?xml", "XML"),
    ("<graphml", "GraphML"),
    ("<!doctype", "a web page"),
    ("<html", "a web page"),
    ("{\"", "JSON"),
    ("[{", "JSON"),
    ("[[", "JSON"),
    ("*vertices", "Pajek"),
    ("graph[", "GML"),
    ("graph{", "DOT"),
    ("digraph{", "DOT"),
    ("digraphg{", "DOT"),
];

/// Sets `load.format`, and returns the content, in UTF-8 if it is text.
pub(super) fn choose<'a>(source: Source<'a>, load: &mut Load) -> Parsed<Source<'a>> {
    if source.head().is_empty() && load.suggested != Some(Format::Graphalytics) {
        return Err(Fault::new("the file is empty"));
    }
    let stated = load.options.format;
    let is_binary = |format: &Format| {
        matches!(
            format,
            Format::Gbfs | Format::Sg | Format::Parquet | Format::Png
        )
    };
    if let Some(format) = stated
        .or_else(|| by_signature(source.head()))
        .filter(is_binary)
    {
        load.format = format;
        return Ok(source);
    }
    let has = |at: usize, signature| {
        source
            .head()
            .get(at..)
            .is_some_and(|rest| rest.starts_with(signature))
    };
    if let Some((.., what)) = FOREIGN
        .iter()
        .find(|&&(at, signature, _)| has(at, signature))
    {
        return Err(Fault::new(format!("the file is {what}")));
    }

    let source = source.into_text()?;
    let text = source.whole_lines();
    // No edge list goes by a binary format's name: such a file is damaged, as its parser will say.
    let is_text = !looks_binary(source.head());
    load.format = match (stated, load.suggested.filter(is_binary)) {
        (None, Some(format)) if !is_text => format,
        _ if !is_text => {
            return Err(Fault::new(
                "the file is not text, nor a known binary format; --format names one",
            ));
        }
        (Some(format), _) => format,
        (None, _) => by_text(text, source.is_short(), load)?,
    };
    Ok(source)
}

fn by_signature(head: &[u8]) -> Option<Format> {
    match head {
        _ if head.starts_with(&gbfs::MAGIC) => Some(Format::Gbfs),
        [0x89, b'P', b'N', b'G', ..] => Some(Format::Png),
        // Thrift follows the magic, where an id such as the gene PAR1 has a separator.
        [b'P', b'A', b'R', b'1', 0x15 | 0x19 | 0x29, ..] => Some(Format::Parquet),
        _ if sg::recognises(head) => Some(Format::Sg),
        _ => None,
    }
}

/// An id may hold a control character, but text has few, or else is at least valid UTF-8.
fn looks_binary(head: &[u8]) -> bool {
    let is_control = |&&byte: &&u8| byte < b' ' && !matches!(byte, b'\t'..=b'\r' | 0x1a | 0x1b);
    let controls = head.iter().filter(is_control).count();
    let is_utf8 = str::from_utf8(head)
        .err()
        .is_none_or(|error| error.error_len().is_none());
    controls * if is_utf8 { 3 } else { 50 } > head.len()
}

fn by_text(text: &[u8], is_whole: bool, load: &mut Load) -> Parsed<Format> {
    let (suggested, options) = (load.suggested, load.options);
    // These options only make sense for an edge list, so they outweigh all but a signature.
    let is_table =
        options.columns.is_some() || options.header.is_some() || options.comments.is_some();
    let named = |format| suggested == Some(format);
    let start = above_multiline_field(text);
    let format = if mtx::recognises(start, named(Format::Mtx) && !is_table) {
        Format::Mtx
    } else if map::recognises(start) {
        Format::Map
    } else if dimacs::recognises(start, named(Format::Gr) && !is_table) {
        Format::Gr
    } else if konect::recognises(start) {
        Format::Konect
    } else if named(Format::Graphalytics)
        && load
            .origin
            .is_some_and(|origin| graphalytics::recognises(origin.path))
    {
        Format::Graphalytics
    } else if !is_table && metis::recognises(text, is_whole, suggested) {
        Format::Metis
    } else {
        refuse_foreign_text(text)?;
        match suggested {
            Some(format) if format.has_columns() && format != Format::Parquet => format,
            Some(format @ (Format::Gbfs | Format::Sg | Format::Parquet | Format::Png))
                if !text.contains(&b'\n') || str::from_utf8(text).is_err() =>
            {
                format
            }
            Some(format) if !is_table => {
                load.warnings.push(format!(
                    "the file is named like {format} but is not, so it is read as an edge list; --format settles it"
                ));
                Format::Snap
            }
            _ => Format::Snap,
        }
    };
    Ok(format)
}

/// The text above the first quoted field that spans lines, as those may look like any signature.
fn above_multiline_field(text: &[u8]) -> &[u8] {
    let opens_field = |line: &[u8]| {
        let is_comment = matches!(line, [b'%' | b'#', ..] | [b'c', b' ', ..]);
        let starts_field = |pair: &[u8]| matches!(pair, [b',' | b';' | b'|' | b'\t', b'"']);
        !is_comment
            && memchr::memchr_iter(b'"', line).count() % 2 == 1
            && (line.starts_with(b"\"") || line.windows(2).any(starts_field))
    };
    let (mut lines, mut end) = (Lines::new(text), 0);
    while lines.next().is_some_and(|line| !opens_field(trim(line))) {
        end = text.len() - lines.rest().len();
    }
    &text[..end]
}

fn refuse_foreign_text(text: &[u8]) -> Parsed<()> {
    let visible = text.iter().filter(|byte| !byte.is_ascii_whitespace());
    let start: Vec<u8> = visible.take(16).map(u8::to_ascii_lowercase).collect();
    // `[[Paris]]` is a wiki link.
    let is_link = start.starts_with(b"[[")
        && start
            .get(2)
            .is_some_and(|&b| !b.is_ascii_digit() && b != b'"');
    match FOREIGN_TEXT
        .iter()
        .find(|(words, _)| start.starts_with(words.as_bytes()))
    {
        Some((_, what)) if !is_link => Err(Fault::new(format!(
            "the file looks like {what}, which is not supported; export an edge list, or name its format with --format"
        ))),
        _ => Ok(()),
    }
}
