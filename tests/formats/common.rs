//! Reads text as a named file, and describes the result in ids.

use std::collections::BTreeSet;
use std::io::Write;

use bfs_host::io::{Dataset, Reader, Remedy, WarningKind, write};
pub use gpubfs::args::flag;

pub type NamedArcs = BTreeSet<(String, String)>;

pub fn named(name: &str) -> Reader {
    Reader::new().name(name)
}

#[track_caller]
pub fn read(reader: &Reader, content: impl AsRef<[u8]>) -> Dataset {
    let content = content.as_ref();
    let shown = String::from_utf8_lossy(&content[..content.len().min(600)]);
    (reader.read(content)).unwrap_or_else(|error| panic!("{shown:?}: {error}"))
}

/// Asserts that reading fails with a message that has each of `parts`.
#[track_caller]
pub fn assert_refused(reader: &Reader, content: impl AsRef<[u8]>, parts: &[&str]) {
    let content = content.as_ref();
    let shown = String::from_utf8_lossy(&content[..content.len().min(200)]);
    match reader.read(content) {
        Ok(dataset) => panic!("{shown:?} was read as {:?}", outline(&dataset)),
        Err(error) => assert_mentions(&error.spelt(flag), parts),
    }
}

/// Asserts the arcs, and that nothing is in doubt.
#[track_caller]
pub fn assert_surely(reader: &Reader, content: impl AsRef<[u8]>, expected: &str) {
    assert_eq!(outline(&read(&reader.clone().strict(), content)), expected);
}

pub const SEPARATORS: [&str; 5] = [",", ";", "\t", "|", " "];
const FILE_NAMES: [&str; 4] = ["-", "g.txt", "g.CSV", "g.tsv.gz"];

/// Asserts the arcs of each text, under any name and however it is saved.
#[track_caller]
pub fn assert_all_read_as(expected: &str, texts: &[&str]) {
    let mut wrong = Vec::new();
    for text in texts {
        let mut forms = FILE_NAMES
            .iter()
            .flat_map(|name| saved_forms(text).into_iter().map(move |form| (name, form)));
        wrong.extend(forms.find_map(|(name, form)| {
            let found = named(name)
                .read(&form[..])
                .map(|dataset| outline(&dataset))
                .map_err(|error| error.to_string());
            (found.as_deref() != Ok(expected))
                .then(|| format!("{name} {:?}: {found:?}", String::from_utf8_lossy(&form)))
        }));
    }
    assert!(
        wrong.is_empty(),
        "expected {expected}:\n{}",
        wrong.join("\n")
    );
}

/// Asserts an error that has each of `parts`, and that the remedy which it names first gives `expected`.
#[track_caller]
pub fn assert_settled(content: impl AsRef<[u8]>, parts: &[&str], expected: &str) {
    assert_refused(&Reader::new(), &content, parts);
    let error = Reader::new().read(content.as_ref()).unwrap_err();
    let reader = match error.advice()[0].remedy {
        Remedy::Header(present) => Reader::new().header(present),
        Remedy::Comments(present) => Reader::new().comments(present),
        Remedy::Format(Some(format)) => Reader::new().format(format),
        Remedy::Columns(Some([from, to])) => Reader::new().columns(from, to),
        Remedy::Directed => Reader::new().directed(),
        Remedy::ExactIds => Reader::new().exact_ids(),
        Remedy::PrefixIds => Reader::new().prefix_ids(),
        Remedy::SkipIncomplete => Reader::new().skip_incomplete(),
        Remedy::Ragged => Reader::new().ragged(),
        Remedy::Partial => Reader::new().partial(),
        other => panic!("{other} needs a value"),
    };
    assert_surely(&reader, content, expected);
}

/// Asserts a warning of `kind` that has each of `parts`, and that a strict reader fails with it.
#[track_caller]
pub fn assert_doubted(
    reader: &Reader,
    content: impl AsRef<[u8]>,
    kind: WarningKind,
    parts: &[&str],
) {
    let dataset = read(reader, &content);
    let shown = String::from_utf8_lossy(content.as_ref());
    let at = dataset.warning_kinds().iter().position(|&own| own == kind);
    let at = at.unwrap_or_else(|| panic!("{shown:?}: {:?}", dataset.warnings()));
    assert_mentions(&dataset.typed_warnings()[at].spelt(flag), parts);
    assert_refused(&reader.clone().strict(), content, &["--strict"]);
}

pub fn fixture(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/fixtures/");
    std::fs::read(format!("{folder}{name}")).unwrap()
}

#[track_caller]
pub fn assert_mentions(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in {message:?}");
    }
}

pub fn names(dataset: &Dataset) -> Vec<String> {
    let vertices = 0..dataset.graph().vertex_count();
    vertices
        .map(|vertex| dataset.ids().name(vertex).to_string())
        .collect()
}

fn arcs_in_order(dataset: &Dataset) -> Vec<(String, String)> {
    let (graph, names) = (dataset.graph(), names(dataset));
    let arcs =
        (0..graph.vertex_count()).flat_map(|from| graph.neighbors(from).map(move |to| (from, to)));
    arcs.map(|(from, to)| (names[from as usize].clone(), names[to as usize].clone()))
        .collect()
}

pub fn arcs(dataset: &Dataset) -> NamedArcs {
    arcs_in_order(dataset).into_iter().collect()
}

/// The arcs in vertex order, as in `1>2 2>3`.
pub fn outline(dataset: &Dataset) -> String {
    let arcs = arcs_in_order(dataset).into_iter();
    arcs.map(|(from, to)| format!("{from}>{to}"))
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
pub fn assert_same(a: &Dataset, b: &Dataset) {
    assert_eq!(names(a), names(b));
    assert_eq!(a.graph().direction(), b.graph().direction());
    assert_eq!(a.graph().grid(), b.graph().grid());
    assert_eq!(outline(a), outline(b));
}

/// The bytes of `dataset` in the format of `extension`.
pub fn written(dataset: &Dataset, extension: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("graph").with_extension(extension);
    write(dataset, &path).unwrap();
    std::fs::read(path).unwrap()
}

pub fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn zstd(content: impl AsRef<[u8]>) -> Vec<u8> {
    zstd::encode_all(content.as_ref(), 1).unwrap()
}

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// `text` as other systems and tools would save it.
pub fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let (first, second) = text.as_bytes().split_at(text.len() / 2);
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\r\r\n").into(),
        text.replacen('\n', "\r\n", 2).into(),
        text.replace('\n', " \n").into(),
        text.strip_suffix('\n').unwrap_or(text).into(),
        format!("\n{text}\n \n\x1a").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        gzip(utf16(&marked, u16::to_le_bytes)),
        marked.into(),
        [gzip(first), gzip(second)].concat(),
        [zstd(first), zstd(second)].concat(),
    ]
}
