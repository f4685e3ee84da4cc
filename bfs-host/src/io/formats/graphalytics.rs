//! LDBC Graphalytics: edges in `NAME.e`, vertices in `NAME.v`, the direction in `NAME.properties`.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::declared::{fields, is_percent_comment};
use crate::io::compression::Codec;
use crate::io::format::without_compression;
use crate::io::ids::{Id, Numbering, PendingEdges};
use crate::io::text::{Blocks, count, trim, words};
use crate::io::{Dataset, Fault, Load, Options, Parsed, Remedy, table};
use crate::{Direction, Ids};

const BARE_EDGES: &str = "reads the edges alone, as directed";

/// The file of the same graph as `path` that has this extension, compressed or not.
fn sibling(path: &Path, extension: &str) -> Option<PathBuf> {
    let name = without_compression(path);
    if name
        .extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
    {
        return Some(path.to_owned());
    }
    let plain = path.with_file_name(name.with_extension(extension));
    let compressed =
        Codec::EXTENSIONS.map(|codec| plain.with_extension(format!("{extension}.{codec}")));
    [plain]
        .into_iter()
        .chain(compressed)
        .find(|candidate| candidate.exists())
}

/// Only an `.e` file with neither of the others beside it is taken for a plain edge list.
pub(in crate::io) fn recognises(path: &Path) -> bool {
    sibling(path, "v").is_some() || sibling(path, "properties").is_some()
}

/// Parses one of the files, and names it in any error.
fn with_blocks<T>(
    options: &Options,
    path: &Path,
    parse: impl FnOnce(Blocks) -> Parsed<T>,
) -> Parsed<T> {
    let open = || {
        let file = File::open(path)?;
        let text = options.source_of(&file)?.into_text(options.encoding)?;
        parse(Blocks::new(text))
    };
    open().map_err(|fault| Fault(fault.in_file(path)))
}

pub(in crate::io) fn read(load: &mut Load) -> Parsed<Dataset> {
    let options = load.options;
    let path = (load.origin.map(|origin| origin.path)).ok_or_else(|| {
        Fault::new("a Graphalytics graph is three files, so it cannot come from a stream")
            .or_edge_list(BARE_EDGES)
    })?;
    let find = |extension: &str, holds: &str| {
        sibling(path, extension).ok_or_else(|| {
            let name = without_compression(path).with_extension(extension);
            Fault::new(format!(
                "expected {} beside it, with {holds}",
                name.display()
            ))
            .or_edge_list(BARE_EDGES)
        })
    };
    let properties = match find("properties", "the direction") {
        Ok(path) => with_blocks(options, &path, read_properties)?,
        Err(_) if options.direction == Some(Direction::Undirected) => Properties::default(),
        Err(fault) => return Err(fault.advise(Remedy::Undirected, "needs no properties")),
    };
    load.has_weights = properties.has_weights;
    let (vertex_file, edge_file) = (find("v", "the vertices")?, find("e", "the edges")?);

    let numbering = Numbering::default();
    let mut edges = with_blocks(options, &vertex_file, |blocks| {
        let vertices = read_vertices(blocks, &numbering)?;
        check_count(properties.vertices, vertices.count(), "vertices")?;
        Ok(vertices)
    })?;
    let listed = edges.count();
    edges.append(with_blocks(options, &edge_file, |blocks| {
        let edges = table::read_plain(blocks, &numbering, false)?;
        check_count(properties.edges, edges.count(), "edges")?;
        Ok(edges)
    })?)?;
    let (ids, edges) = numbering.finish(edges)?;
    if u64::from(ids.len()) != listed {
        refuse_unlisted(&ids, options, &vertex_file, &edge_file)?;
    }
    let direction = properties.direction.unwrap_or(Direction::Undirected);
    load.build(ids, edges, direction)
}

/// Each vertex as a self-loop, which gives it a number and no edge.
fn read_vertices(blocks: Blocks, numbering: &Numbering) -> Parsed<PendingEdges> {
    let mut vertices = PendingEdges::default();
    blocks.parse(
        |lines| {
            let mut block = numbering.block();
            let ids = lines.filter_map(|line| words(trim(line)).next());
            for id in ids.filter(|id| !is_percent_comment(id)).map(Id::spelt) {
                block.push(id, id);
            }
            numbering.admit(block)
        },
        |block, _| vertices.append(block),
    )?;
    Ok(vertices)
}

/// Reads both files again for the line of an id that the vertex file lacks. There is none if that
/// file only repeats some.
fn refuse_unlisted(
    ids: &Ids,
    options: &Options,
    vertex_file: &Path,
    edge_file: &Path,
) -> Parsed<()> {
    let numbering = Numbering::default();
    let vertices = with_blocks(options, vertex_file, |blocks| {
        read_vertices(blocks, &numbering)
    })?;
    let (listed, _) = numbering.finish(vertices)?;
    let mut all = (0..ids.len()).map(|vertex| ids.get(vertex));
    let Some(id) = all
        .find(|&id| listed.find(id).is_none())
        .map(|id| id.to_string())
    else {
        return Ok(());
    };
    let wanted = format!("an id that {} lists", vertex_file.display());
    let fault = Fault::expected(wanted, Some(id.as_bytes()));
    with_blocks(options, edge_file, |mut blocks| {
        while let Some((number, line)) = blocks.next_line()? {
            if fields(line).take(2).any(|field| field == id.as_bytes()) {
                return Err(fault.on_line(number));
            }
        }
        Err(fault)
    })
}

fn check_count(declared: Option<u64>, found: u64, what: &str) -> Parsed<()> {
    match declared {
        Some(declared) if declared != found => Err(Fault::new(format!(
            "expected the {declared} {what} that the .properties file declares, found {found}"
        ))),
        _ => Ok(()),
    }
}

#[derive(Default)]
struct Properties {
    direction: Option<Direction>,
    has_weights: bool,
    vertices: Option<u64>,
    edges: Option<u64>,
}

fn read_properties(mut blocks: Blocks) -> Parsed<Properties> {
    let mut found = Properties::default();
    while let Some((number, line)) = blocks.next_line()? {
        let line = trim(line).to_ascii_lowercase();
        let equals = line.iter().position(|byte| b"=:".contains(byte));
        let Some(equals) = equals.filter(|_| !is_percent_comment(&line)) else {
            continue;
        };
        let (key, value) = (trim(&line[..equals]), trim(&line[equals + 1..]));
        let as_count = || count(Some(value), "a count").map_err(|fault| fault.on_line(number));
        if key.ends_with(b".meta.vertices") {
            found.vertices = Some(as_count()?);
        } else if key.ends_with(b".meta.edges") {
            found.edges = Some(as_count()?);
        } else if key.ends_with(b".edge-properties.names") {
            found.has_weights = !value.is_empty();
        } else if key.ends_with(b".directed") {
            found.direction = Some(match value {
                b"true" => Direction::Directed,
                b"false" => Direction::Undirected,
                _ => return Err(Fault::expected("true or false", Some(value)).on_line(number)),
            });
        }
    }
    let missing = "expected a line \"graph.NAME.directed = true\" or \"= false\", found none";
    found.direction.ok_or_else(|| Fault::new(missing))?;
    Ok(found)
}
