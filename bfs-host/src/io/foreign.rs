//! Files that people take for graphs, and that no parser here reads. Each has a name and a remedy.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::format::has_extension;
use super::text::{filled_lines, is_value, is_year, words};
use super::{Fault, Format, Parsed, Remedy};

const UNPACK: &str = "unpack it first";
const TO_CSV: &str = "save its edges as CSV";
const TO_TABLE: &str = "save its edges as CSV or Parquet";
const TO_PNG: &str = "save it as PNG, with every cell that is not free in black";
const TO_GRAPHML: &str = "open it in Gephi, and export it as GraphML";
const TO_TEXT: &str = "write it with savetxt, one edge a row and with fmt=\"%d\"";
const TO_MTX: &str = "take the Matrix Market form";
const TO_ANY: &str = "export GraphML or an edge list";
const FROM_LGL: &str = "read it with igraph's Read_Lgl, and write GraphML";
const FROM_LEDA: &str = "read it with NetworkX's read_leda, and write GraphML";
const FROM_HMETIS: &str =
    "each line is a net: write a row for each net and pin, with ids kept apart";
const FROM_GFA: &str = "save the two segments of each L line as a row of CSV";
const FROM_TNTP: &str = "save the columns init_node and term_node as CSV";

/// Each table has a sign, what a file with that sign is, and what to do about it. These go by their
/// extensions, as their lines can pass for the rows of another graph.
const NAMED: [(&[&str], &str, &str); 5] = [
    (&["lgl"], "LGL", FROM_LGL),
    (&["hgr", "hmetis"], "hMETIS", FROM_HMETIS),
    (&["gfa", "gfa1", "gfa2", "rgfa"], "GFA", FROM_GFA),
    (&["tntp"], "TNTP", FROM_TNTP),
    (
        &["tgf"],
        "TGF",
        "keep only the edges, below the line with #",
    ),
];

/// By the bytes that they start with.
const BINARY: [(&[u8], &str, &str); 21] = [
    (b"7z\xbc\xaf\x27\x1c", "a 7z archive", UNPACK),
    (b"Rar!\x1a\x07", "a RAR archive", UNPACK),
    (b"\x04\x22\x4d\x18", "compressed with LZ4", UNPACK),
    (b"\x1f\x9d", "compressed with `compress`", UNPACK),
    (b"\xd0\xcf\x11\xe0", "a spreadsheet", TO_CSV),
    (b"\x93NUMPY", "a NumPy array", TO_TEXT),
    (b"ARROW1\0", "an Arrow or Feather table", TO_TABLE),
    (b"Obj\x01", "an Avro table", TO_TABLE),
    (b"\x89HDF\r\n", "HDF5", TO_TABLE),
    (b"SQLite format 3\0", "an SQLite database", TO_CSV),
    (b"\x80\x04\x95", "a Python pickle", TO_TABLE),
    (b"\x80\x05\x95", "a Python pickle", TO_TABLE),
    (b"X\n\0\0\0", "R data", TO_CSV),
    (b"RDX3\nX\n", "R data", TO_CSV),
    (b"MATLAB 5.0 MAT", "a MATLAB file", TO_MTX),
    (b"MATLAB 7.3 MAT", "a MATLAB file", TO_MTX),
    (b"\xff\xd8\xff", "a JPEG image", TO_PNG),
    (b"\xff\xfe\0\0", "text in UTF-32", "save it as UTF-8"),
    (b"\0\0\xfe\xff", "text in UTF-32", "save it as UTF-8"),
    (b"GIF89a", "a GIF image", TO_PNG),
    (
        b"version https://git-lfs",
        "a Git LFS pointer, not the data",
        "run `git lfs pull`",
    ),
];

/// By what follows their opening comments, in any letter case.
const TEXT: [(&str, &str, &str); 13] = [
    (r"(<\?xml[^>]*>\s*)?<gexf", "GEXF", TO_GRAPHML),
    (
        r"(<\?xml[^>]*>\s*)?<(!doctype|html)",
        "a web page",
        "download the data itself",
    ),
    (r"<\?xml", "XML other than GraphML", TO_ANY),
    // `[[Paris]]` is a wiki link.
    (r#"\{\s*"|\[\s*\{|\[\s*\[\s*[\d"]"#, "JSON", TO_CSV),
    (
        r"(\*network\b[^\r\n]*\s*)?\*vertices\b",
        "Pajek",
        TO_GRAPHML,
    ),
    (
        r#"((creator|version)\s+("[^"]*"|\S+)\s+)*graph\s*\["#,
        "GML",
        TO_GRAPHML,
    ),
    // `graph theory {}` is an edge of NetworkX.
    (
        r#"(strict\s+)?(di)?graph\b\s*("[^"]*"|[^\s{,;]+)?\s*\{[^}']"#,
        "DOT",
        TO_GRAPHML,
    ),
    (r"(node|edge)def\s*>", "GDF", TO_GRAPHML),
    (r"dl[\s,]+n\s*=", "UCINET's DL", TO_GRAPHML),
    (r"leda\.graph\s", "LEDA", FROM_LEDA),
    (
        r"p[1-6](\r?\n(#.*\n)*\d+\s\d+\s| \d+ \d+ 255\s)",
        "a PGM, PBM or PPM image",
        TO_PNG,
    ),
    (
        r"h\t\w\w:[aifz]:|s\t\S+\t([acgtn]{50}|(\*|[acgtn]+)\t\w\w:[aifz]:)|([hs]\b.*\s+)*l(\t\S+\t[+-]){2}\t",
        "GFA",
        FROM_GFA,
    ),
    (
        r"(~.*\s+)*<(number of (zones|nodes|links)|first thru node|end of metadata)>",
        "TNTP",
        FROM_TNTP,
    ),
];
const COMMENTS: &str = r"(\s|(#|%|//)[^\r\n]*[\r\n]|/\*(?s:.*?)\*/)*";
/// How far a signature is looked for.
const SEARCHED_BYTES: usize = 8 << 10;

pub(super) fn refuse_binary(head: &[u8]) -> Parsed<()> {
    match BINARY.iter().find(|(start, ..)| head.starts_with(start)) {
        Some((_, what, remedy)) => Err(Fault::new(format!("the file is {what}; {remedy}"))),
        None => Ok(()),
    }
}

pub(super) fn refuse_text(head: &[u8]) -> Parsed<()> {
    static SIGNATURES: LazyLock<[Regex; TEXT.len()]> = LazyLock::new(|| {
        let compiled = |pattern| Regex::new(&format!(r"(?i)\A{COMMENTS}({pattern})"));
        TEXT.map(|(pattern, ..)| compiled(pattern).expect("the patterns are valid"))
    });
    let start = String::from_utf8_lossy(&head[..head.len().min(SEARCHED_BYTES)]);
    let found = (SIGNATURES.iter().zip(TEXT)).find(|(signature, _)| signature.is_match(&start));
    found.map_or(Ok(()), |(_, (_, what, remedy))| refuse(what, remedy, None))
}

/// Refuses what could be read as the rows of another graph.
pub(super) fn refuse_rows(text: &[u8], name: &Path) -> Parsed<()> {
    match NAMED
        .iter()
        .find(|(endings, ..)| has_extension(name, endings))
    {
        Some((_, what, remedy)) => refuse(what, remedy, None),
        None if is_lgl(text) => refuse("LGL", FROM_LGL, Some(Format::Snap)),
        None => Ok(()),
    }
}

fn refuse(what: &str, remedy: &str, other: Option<Format>) -> Parsed<()> {
    let cause = format!("the file looks like {what}, which is not supported; {remedy}");
    Err(Fault::new(cause).advise(Remedy::Format(other), "gets past this check"))
}

/// LGL has `# VERTEX`, and then a neighbour and perhaps a weight on each line. An edge list with such
/// comments seldom has their words further down. As LGL, it has loops, repeats, a word joined to
/// numbers, dates for vertices, or many weights that are vertices too.
fn is_lgl(text: &[u8]) -> bool {
    const MANY_WEIGHTS: usize = 16;
    let (mut vertices, mut edges, mut weights) = (Vec::new(), HashSet::new(), HashSet::new());
    let (mut rows, mut is_plain) = (0, true);
    for line in filled_lines(text).take(2000) {
        match (&Vec::from_iter(words(line).take(3))[..], vertices.last()) {
            (&[b"#", name], _) => vertices.push(name),
            (&[to, ref weight @ ..], Some(&from))
                if weight.len() < 2 && weight.iter().all(|weight| is_value(weight)) =>
            {
                is_plain &= weight.len() == 1 && !to.iter().any(|byte| b",;|".contains(byte));
                is_plain &= edges.insert([from, to]) && from != to && !is_date(from);
                is_plain &= is_value(from) == is_value(to);
                weights.extend(weight.first().copied());
                rows += 1;
            }
            _ => return false,
        }
    }
    let leads_on = |[from, to]: &[&[u8]; 2]| from != to && vertices.contains(to);
    let shared = edges.iter().filter(|[_, to]| weights.contains(to)).count();
    is_plain && rows > 0 && (shared < MANY_WEIGHTS || vertices.len() > 1)
        || edges.iter().any(leads_on) && 4 * edges.len() > 3 * rows
}

/// A year, perhaps with a month and a day.
fn is_date(word: &[u8]) -> bool {
    (word.split_at_checked(4)).is_some_and(|(year, rest)| {
        is_year(year) && matches!(rest, [] | [b'-' | b'.', _, _, ..] | [_, _, _, _])
    })
}
