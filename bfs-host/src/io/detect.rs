//! Decides the format: by the content where it tells, and by the name where it does not.

use encoding_rs::Encoding;
use regex_lite::Regex;

use super::archive::{self, Archive};
use super::formats::{dimacs, graphalytics, json_lines, konect, map, metis, mtx, sg};
use super::text::{Lines, trim};
use super::{Fault, Format, Load, Parsed, Remedy, Source, WarningKind, foreign, gbfs};

/// Sets `load.format`, and returns the content, in UTF-8 if it is text.
pub(super) fn choose<'a>(source: Source<'a>, load: &mut Load) -> Parsed<Source<'a>> {
    let may_be_empty = load.suggested == Some(Format::Graphalytics) || load.is_list();
    if source.head().is_empty() && !may_be_empty {
        return Err(Fault::new("the file is empty"));
    }
    let stated = load.options.format;
    let is_binary = |format: &Format| format.is_binary();
    if let Some(format) = stated
        .or_else(|| by_signature(source.head()))
        .filter(is_binary)
    {
        load.format = format;
        return Ok(source);
    }
    if Archive::of(source.head(), false).is_some() {
        return Err(Fault::new(
            "this is an archive within an archive; unpack the outer one",
        ));
    }
    foreign::refuse_binary(source.head())?;

    let head = source.head();
    let encoding = load.options.encoding.or_else(|| xml_encoding(head));
    let is_declared = encoding.is_some() || Encoding::for_bom(head).is_some();
    let is_not_text = looks_binary(head) || !is_utf8(head);
    // No edge list goes by a binary format's name: such a file is damaged, as its parser will say.
    if let (None, Some(format)) = (stated, load.suggested.filter(is_binary))
        && !is_declared
        && (is_not_text || !head.contains(&b'\n'))
    {
        load.format = format;
        return Ok(source);
    }
    // No encoding would help with another format, such as a PGM image.
    if is_not_text && stated.is_none() && !is_graphml(head, load.suggested) {
        foreign::refuse_text(head)?;
    }
    if !is_declared && looks_binary(head) {
        return Err(not_text());
    }
    let source = source.into_text(encoding)?;
    if looks_binary(source.head()) {
        return Err(not_text());
    }
    if stated.is_none() {
        if is_graphml(source.head(), load.suggested) {
            load.format = Format::Graphml;
            return Ok(source);
        }
        if load.is_list() && json_lines::recognises(source.head()) {
            return Ok(source);
        }
        foreign::refuse_text(source.head())?;
        if !load.is_list() {
            foreign::refuse_rows(source.whole_lines(), load.name)?;
        }
    }
    load.format = match stated {
        Some(format) => format,
        None => by_text(source.whole_lines(), source.is_short(), load)?,
    };
    Ok(source)
}

fn by_signature(head: &[u8]) -> Option<Format> {
    match head {
        _ if head.starts_with(&gbfs::MAGIC) => Some(Format::Gbfs),
        [0x89, b'P', b'N', b'G', ..] => Some(Format::Png),
        // Thrift follows the magic, where an id such as the gene PAR1 has a separator.
        [b'P', b'A', b'R', b'1', 0x15 | 0x19 | 0x29, ..] => Some(Format::Parquet),
        _ if archive::holds_arrays(head) => Some(Format::Npz),
        _ if sg::recognises(head) => Some(Format::Sg),
        _ => None,
    }
}

/// What an XML declaration names. One that can be read as ASCII is not in UTF-16, whatever it says.
fn xml_encoding(head: &[u8]) -> Option<super::Encoding> {
    let rest = head.strip_prefix(b"<?xml")?;
    let declaration = str::from_utf8(&rest[..memchr::memchr(b'>', rest)?]).ok()?;
    let pattern = Regex::new(r#"encoding\s*=\s*["']([^"']*)"#).expect("the pattern is valid");
    let named = Encoding::for_label(pattern.captures(declaration)?[1].as_bytes())?;
    Some(super::Encoding(named.output_encoding()))
}

fn is_graphml(head: &[u8], suggested: Option<Format>) -> bool {
    let has = |text: &str| memchr::memmem::find(head, text.as_bytes()).is_some();
    let start = head.trim_ascii_start();
    let is_xml = ["<?xml", "<!--", "<!DOCTYPE", "<graphml"]
        .iter()
        .any(|tag| start.starts_with(tag.as_bytes()));
    let is_named = suggested == Some(Format::Graphml) && start.starts_with(b"<");
    (is_xml || is_named) && (has("<graphml") || has(":graphml"))
}

/// An id may hold a control character, but text has few, or else is at least valid UTF-8.
fn looks_binary(head: &[u8]) -> bool {
    let is_control = |&&byte: &&u8| byte < b' ' && !matches!(byte, b'\t'..=b'\r' | 0x1a | 0x1b);
    let controls = head.iter().filter(is_control).count();
    controls * if is_utf8(head) { 5 } else { 50 } > head.len()
}

/// The head may end within a character.
fn is_utf8(head: &[u8]) -> bool {
    (str::from_utf8(head).err()).is_none_or(|error| error.error_len().is_none())
}

fn not_text() -> Fault {
    Fault::at(
        1,
        "the file is not text in the expected encoding, nor a known binary format",
    )
    .advise(Remedy::Encoding, "names an encoding such as utf-16le")
    .advise(Remedy::Format(None), "names a format")
}

fn by_text(text: &[u8], is_whole: bool, load: &mut Load) -> Parsed<Format> {
    let (suggested, options) = (load.suggested, load.options);
    // These options only make sense for an edge list, so they outweigh all but a signature.
    let is_table = options.columns.is_some()
        || options.separator.is_some()
        || options.header.is_some()
        || options.comments.is_some()
        || load.is_list();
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
    } else if let Some(lists @ (Format::Adjlist | Format::Sif)) = suggested
        && options.columns.is_none()
    {
        lists
    } else if !is_table && metis::recognises(text, is_whole, suggested) {
        Format::Metis
    } else {
        match suggested {
            Some(format) if format.has_columns() && format != Format::Parquet => format,
            Some(format) if !is_table => {
                load.warnings.add(WarningKind::Format, format!(
                    "the file is named like {format} but is not, so it is read as an edge list"
                )).advise(Remedy::Format(Some(Format::Snap)), "confirms that");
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
