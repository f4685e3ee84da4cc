//! Finds the graph among an archive's members by their names, as they go by.

use std::path::Path;

use super::super::fault::{Fault, Parsed, Quoted, listed};
use super::super::{Format, WarningKind, warning::Warnings};

/// How a name starts if it is a description, one of KONECT's attributes, or a system's own.
const PAPERWORK: [&str; 12] = [
    ".",
    "_success",
    "readme",
    "license",
    "licence",
    "copying",
    "citation",
    "changelog",
    "md5sum",
    "meta.",
    "ent.",
    "rel.",
];
const PAPERWORK_EXTENSIONS: [&str; 7] = ["bib", "crc", "htm", "html", "md", "pdf", "rst"];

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
    pub fn settle(&self, warnings: &mut Warnings) -> Parsed<()> {
        let list = |names: &[String]| listed(names.iter().map(String::as_bytes));
        match (&self.best[..], self.wanted) {
            ([_], Some(_)) => Ok(()),
            ([_], None) if self.others.is_empty() => Ok(()),
            ([name], None) => {
                // `a.node_labels` describes `a.edges`, but `links.dat` may be the graph itself.
                let stem = name.rsplit_once('.').map_or(&name[..], |(stem, _)| stem);
                let kind = match self.others.iter().all(|other| other.starts_with(stem)) {
                    true => WarningKind::Note,
                    false => WarningKind::Format,
                };
                let (name, others) = (Quoted(name.as_bytes()), list(&self.others));
                let message = format!("reading {name}, and not {others}; --member settles it");
                warnings.add(kind, message);
                Ok(())
            }
            ([], Some(wanted)) => Err(Fault::new(format!(
                "--member asks for {}, but the archive holds {}",
                Quoted(wanted.as_bytes()),
                list(&self.others)
            ))),
            ([], None) => Err(Fault::new(
                "the archive holds nothing that is named like a graph; --member chooses any file",
            )),
            (several, _) => Err(Fault::new(format!(
                "the archive holds several graphs: {}; --member chooses one",
                list(several)
            ))),
        }
    }
}

fn is_paperwork(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    PAPERWORK.iter().any(|start| name.starts_with(start))
        || PAPERWORK_EXTENSIONS.contains(&extension) && !name.starts_with("out.")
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
