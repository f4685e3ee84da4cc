//! Finds the graph among an archive's members by their names, as they go by.

use std::path::Path;

use crate::io::format::{has_extension, without_compression};
use crate::io::{Fault, Format, Load, Parsed, Quoted, Remedy, WarningKind, listed};

/// What stands before the first dot in the name of a description, a checksum or a mark.
const PAPERWORK: [&str; 9] = [
    "license",
    "licence",
    "copying",
    "citation",
    "changelog",
    "md5sum",
    "md5sums",
    "sha256sums",
    "_success",
];
/// Likewise for KONECT's attributes.
const ATTRIBUTES: [&str; 3] = ["meta", "ent", "rel"];
const PAPERWORK_EXTENSIONS: [&str; 9] = [
    "bib", "crc", "htm", "html", "md", "md5", "pdf", "rst", "sha256",
];
/// Tables by these extensions hold vertices as often as edges.
const ANY_TABLE: [&str; 6] = ["txt", "csv", "tsv", "tab", "parquet", "pq"];

pub(super) struct Selection<'a> {
    /// The member that the caller named.
    wanted: Option<&'a str>,
    /// The members that are most like graphs, and whether their names are sure signs.
    best: Vec<String>,
    best_are_likely: bool,
    /// Those that are less so.
    others: Vec<String>,
}

impl<'a> Selection<'a> {
    pub fn new(wanted: Option<&'a str>) -> Self {
        Self {
            wanted,
            best: Vec::new(),
            best_are_likely: false,
            others: Vec::new(),
        }
    }

    /// Considers the next member, and returns whether it is the graph, for all that is known yet.
    pub fn offer(&mut self, name: &str) -> bool {
        let path = Path::new(name);
        let (is_eligible, is_likely) = match self.wanted {
            Some(wanted) => (path.ends_with(wanted), path == Path::new(wanted)),
            None if is_paperwork(path) => return false,
            None => (
                true,
                Format::suggested_by(path).is_some_and(|f| f != Format::Png),
            ),
        };
        let is_outdone = self.best_are_likely && !is_likely
            || self
                .best
                .first()
                .is_some_and(|main| accompanies(name, main));
        if !is_eligible || is_outdone {
            self.others.push(name.into());
            return false;
        }
        if is_likely && !self.best_are_likely
            || self.best.iter().all(|other| accompanies(other, name))
        {
            self.others.append(&mut self.best);
        }
        // A name that comes again is a later version.
        self.best.pop_if(|last| last == name);
        self.best.push(name.into());
        self.best_are_likely = is_likely;
        self.best.len() == 1
    }

    #[cfg(feature = "zip")]
    pub fn is_settled(&self) -> bool {
        self.best.len() == 1
    }

    /// Fails unless one member is the graph.
    pub fn settle(&self, load: &mut Load) -> Parsed<()> {
        let list = |names: &[String]| listed(names.iter().map(String::as_bytes));
        let refuse = |cause: String, effect| Err(Fault::new(cause).advise(Remedy::Member, effect));
        if load
            .options
            .format
            .is_none_or(|format| format == Format::Graphalytics)
        {
            self.refuse_graphalytics()?;
        }
        match (&self.best[..], self.wanted) {
            ([_], Some(_)) => Ok(()),
            ([_], None) if self.others.is_empty() => Ok(()),
            ([name], None) => {
                // `a.node_labels` describes `a.edges`, but `links.dat` may be the graph itself.
                let stem = name.rsplit_once('.').map_or(&name[..], |(stem, _)| stem);
                let is_described = !has_extension(Path::new(name), &ANY_TABLE)
                    && self.others.iter().all(|other| other.starts_with(stem));
                let (name, others) = (Quoted(name.as_bytes()), list(&self.others));
                if !is_described {
                    let cause = format!("the archive holds {name}, and also {others}");
                    return refuse(cause, "says which is the graph");
                }
                (load.warnings.add(
                    WarningKind::Note,
                    format!("reading {name}, and not {others}"),
                ))
                .advise(Remedy::Member, "chooses another");
                Ok(())
            }
            ([], Some(wanted)) => {
                let (wanted, others) = (Quoted(wanted.as_bytes()), list(&self.others));
                let cause = format!("the archive has no member {wanted}, but {others}");
                refuse(cause, "takes a path in the archive, or its end")
            }
            ([], None) => refuse(
                "the archive holds nothing that is named like a graph".into(),
                "chooses any file",
            ),
            (several, _) => refuse(
                format!("the archive holds several graphs: {}", list(several)),
                "chooses one",
            ),
        }
    }

    /// One of its files alone would lack the direction and the isolated vertices.
    fn refuse_graphalytics(&self) -> Parsed<()> {
        let stem = |name: &String| {
            let path = Path::new(name);
            (Format::suggested_by(path) == Some(Format::Graphalytics)).then(|| {
                path.with_file_name(without_compression(path))
                    .with_extension("")
            })
        };
        let chosen = self.best.first().and_then(stem);
        let mut rest = self.best.iter().skip(1).chain(&self.others);
        if chosen.is_some() && rest.any(|other| stem(other) == chosen) {
            return Err(Fault::new(
                "the archive holds the files of a Graphalytics graph, which are read together; unpack it first",
            ));
        }
        Ok(())
    }
}

fn is_paperwork(path: &Path) -> bool {
    let spelt = path.file_name().unwrap_or_default().to_string_lossy();
    let name = spelt.to_lowercase();
    let stem = name.split('.').next().unwrap_or_default();
    let is_about =
        PAPERWORK.contains(&stem) || name.starts_with("readme") || name.starts_with("license-");
    match Format::suggested_by(path) {
        _ if name.starts_with('.') || name == "thumbs.db" || name == "desktop.ini" => true,
        // `citation.txt`, `license.csv` and `rel.dat` may be data.
        _ if stem == "rel" && name.matches('.').count() < 2 => false,
        Some(_) => is_about && has_extension(path, &["txt"]) && spelt != "citation.txt",
        None => {
            is_about || ATTRIBUTES.contains(&stem) || has_extension(path, &PAPERWORK_EXTENSIONS)
        }
    }
}

/// SuiteSparse puts `NAME/NAME_coord.mtx`, `NAME/NAME_nodename.txt` and so on beside `NAME/NAME.mtx`.
fn accompanies(name: &str, main: &str) -> bool {
    let is_named_as_its_folder = |stem: &&str| {
        let path = Path::new(stem);
        path.parent().and_then(Path::file_name) == path.file_name()
    };
    (main.strip_suffix(".mtx").filter(is_named_as_its_folder))
        .and_then(|stem| name.strip_prefix(stem))
        .is_some_and(|rest| rest.starts_with('_'))
}
