//! Opens a file, a folder, a stream or a member of an archive, and hands it to its parser.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::archive::Archive;
use super::load::Origin;
use super::rows::IdRows;
use super::{
    Dataset, Fault, Format, Load, Options, Parsed, Remedy, Source, VertexList, Warning,
    WarningKind, detect, formats, gbfs, table,
};
use crate::{Direction, IdType, Ids, Result};

/// Makes a graph or a list of some content, or if there is none, of the folder that the load names.
type Make<'a, T> = &'a dyn Fn(Option<Source>, Load) -> Parsed<T>;
/// With the warnings about the archive that it came from.
type Made<T> = (T, Vec<Warning>);

pub(super) fn path<T>(
    options: &Options,
    path: &Path,
    may_map: fn(&File) -> bool,
    make: Make<T>,
) -> Result<Made<T>> {
    let open = || {
        if cfg!(feature = "parquet") && path.is_dir() {
            refuse_member(options)?;
            return Ok((make(None, Load::new(options, path, None))?, Vec::new()));
        }
        let file = File::open(path)?;
        let source = options.source_of(&file)?;
        let origin = Origin {
            path,
            file: (file.metadata()?.is_file() && !source.is_decoded()).then_some(&file),
            may_map,
        };
        unpacked(source, Load::new(options, path, Some(origin)), make)
    };
    open().map_err(|fault| fault.in_file(path))
}

pub(super) fn stream<T>(
    options: &Options,
    input: impl Read,
    name: &Path,
    make: Make<T>,
) -> Result<Made<T>> {
    (options.source(input, None))
        .and_then(|source| unpacked(source, Load::new(options, name, None), make))
        .map_err(|fault| fault.in_file(name))
}

fn unpacked<T>(source: Source, mut load: Load, make: Make<T>) -> Parsed<Made<T>> {
    let (options, name) = (load.options, load.name);
    let Some(archive) = Archive::of(source.head(), options.member.is_some()) else {
        refuse_member(options)?;
        return Ok((make(Some(source), load)?, Vec::new()));
    };
    let made = archive.read(source, &mut load, &|member, source| {
        let load = Load::new(options, Path::new(member), None);
        let outcome = source.and_then(|source| make(Some(source), load));
        outcome.map_err(|fault| {
            let place = format!("{}:{}", name.display(), member.escape_debug());
            Fault(fault.in_file(Path::new(&place)))
        })
    })?;
    Ok((made, load.warnings.0))
}

fn refuse_member(options: &Options) -> Parsed<()> {
    match options.member {
        Some(_) => Err(Fault::new("the file is no zip or tar archive")
            .advise(Remedy::Member, "applies only to those")),
        None => Ok(()),
    }
}

/// Sets `load.format`. A folder, which has no `source`, is Parquet.
fn choose_format<'a>(source: Option<Source<'a>>, load: &mut Load) -> Parsed<Option<Source<'a>>> {
    load.format = Format::Parquet;
    source
        .map(|source| detect::choose(source, load))
        .transpose()
}

pub(super) fn graph(source: Option<Source>, mut load: Load) -> Parsed<Dataset> {
    let source = choose_format(source, &mut load)?;
    let (options, format) = (load.options, load.format);
    let has_fields = matches!(format, Format::Adjlist | Format::Sif)
        || format.has_columns() && !format.is_binary();
    let (remedy, effect) = if options.columns.is_some() && !format.has_columns() {
        (Remedy::Columns(None), "applies to edge lists")
    } else if options.separator.is_some() && !has_fields {
        (Remedy::Separator, "applies to edge lists in text")
    } else {
        let dataset = match source {
            Some(source) => parse(source, &mut load)?,
            None => parquet(None, &mut load)?.into_graph(&mut load)?,
        };
        return finish(dataset, load);
    };
    let fault = Fault::new(format!("the file is read as {format}")).advise(remedy, effect);
    Err(fault.advise(Remedy::Format(None), "overrides the format"))
}

pub(super) fn list<const N: usize>(
    source: Option<Source>,
    load: Load,
    known: &Ids,
) -> Parsed<VertexList<N>> {
    const { assert!(N == 1 || N == 2, "a list has one id in each row, or two") };
    let mut load = Load {
        known: Some(known),
        is_single: N == 1,
        suggested: load.suggested.filter(|format| format.has_columns()),
        ..load
    };
    let rows = match choose_format(source, &mut load)? {
        Some(source) if formats::json_lines::recognises(source.head()) => {
            formats::json_lines::read(source, &load)?
        }
        Some(_) if !load.format.has_columns() => {
            return Err(Fault::new(format!(
                "expected a table of ids, found the format {}",
                load.format
            )));
        }
        Some(source) if load.format != Format::Parquet => table::read(source, &mut load)?,
        source => parquet(source, &mut load)?,
    };
    rows.into_list(known, load)
}

#[cfg(feature = "parquet")]
fn parquet(source: Option<Source>, load: &mut Load) -> Parsed<IdRows> {
    match source {
        Some(source) => formats::parquet::read(source, load),
        None => formats::parquet::read_folder(load.name, load),
    }
}

#[cfg(not(feature = "parquet"))]
fn parquet(_: Option<Source>, _: &mut Load) -> Parsed<IdRows> {
    Err(Fault::missing_feature("parquet"))
}

/// Applies the options that hold for every format.
fn finish(mut dataset: Dataset, mut load: Load) -> Parsed<Dataset> {
    // A GPU builds no grid, and has built the graph in the direction that was asked for.
    if dataset.on_gpu().is_none() {
        let graph = dataset.try_graph()?;
        if load.options.direction == Some(Direction::Directed)
            && graph.direction() == Direction::Undirected
        {
            return Err(Fault::new("the file holds every edge in both directions")
                .advise(Remedy::Directed, "applies where each is written once"));
        }
        dataset = load.options.reshape(dataset)?;
    }
    if load.options.connectivity.is_some() && dataset.ids.id_type() != IdType::Cell {
        let note = "the choice of neighbours is ignored, as this is not a grid";
        load.warnings.add(WarningKind::Note, note);
    }
    if load.options.numeric_ids {
        dataset.ids = dataset.ids.into_numeric()?;
    }
    load.refuse_warnings()?;
    (dataset.format, dataset.has_weights) = (Some(load.format), load.has_weights);
    Ok(dataset.with_warnings(load.warnings.0))
}

/// Hands the content to the parser of `load.format`.
fn parse(source: Source, load: &mut Load) -> Parsed<Dataset> {
    match load.format {
        Format::Snap | Format::Csv | Format::Tsv | Format::El | Format::Wel => {
            table::read(source, load)?.into_graph(load)
        }
        Format::Adjlist | Format::Sif => table::adjacency::read(source, load)?.into_graph(load),
        Format::Mtx => formats::mtx::read(source, load),
        Format::Konect => formats::konect::read(source, load),
        Format::Gr => formats::dimacs::read(source, load),
        Format::Metis => formats::metis::read(source, load),
        Format::Graphalytics => formats::graphalytics::read(load),
        Format::Map => formats::map::read(source, load),
        Format::Sg => formats::sg::read(&load.content(source)?),
        Format::Gbfs => gbfs::read(&load.map(source)?),
        Format::Parquet => parquet(Some(source), load)?.into_graph(load),
        #[cfg(feature = "graphml")]
        Format::Graphml => formats::graphml::read(source, load),
        #[cfg(feature = "npz")]
        Format::Npz => formats::npz::read(source, load),
        #[cfg(feature = "png")]
        Format::Png => formats::png::read(source, load),
        #[cfg(not(all(feature = "graphml", feature = "npz", feature = "png")))]
        other => Err(Fault::missing_feature(&other.to_string())),
    }
}
