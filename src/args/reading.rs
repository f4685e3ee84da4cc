//! The flags that say how files are read, and how a remedy is spelt as one of them.

use super::DEFAULT_SEED;
use bfs_host::Connectivity;
use bfs_host::io::{Encoding, Format, Grey, Reader, Remedy, Separator};
use clap::Args;

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Reading the graph")]
pub struct ReadArgs {
    /// Follow every edge in both directions
    #[arg(long)]
    pub undirected: bool,
    /// Follow each edge only as it is written, though the file says that it is undirected
    #[arg(long, conflicts_with = "undirected")]
    pub directed: bool,
    /// The file's format, if its content and name mislead
    #[arg(long, value_name = "NAME")]
    pub format: Option<Format>,
    /// The encoding of text that has no byte-order mark, such as windows-1251 [default: utf-8]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
    /// The encoding of the files that list ids, if it is not the graph's
    #[arg(long, value_name = "NAME")]
    pub list_encoding: Option<Encoding>,
    /// What separates the fields: one character, tab or space
    #[arg(long, value_name = "CHAR")]
    pub separator: Option<Separator>,
    /// The two columns that hold an edge's ends: names, or numbers from 1
    #[arg(long, value_name = "A,B", value_parser = two_columns)]
    pub columns: Option<(String, String)>,
    /// The first row holds column names, or counts
    #[arg(long, conflicts_with = "no_header")]
    pub header: bool,
    /// The first row is an edge
    #[arg(long)]
    pub no_header: bool,
    /// Every line that starts with #, % or // is a comment
    #[arg(long, conflicts_with = "no_comments")]
    pub comments: bool,
    /// No line below the header is a comment
    #[arg(long)]
    pub no_comments: bool,
    /// The file to read from a zip or tar archive that holds several
    #[arg(long, value_name = "NAME")]
    pub member: Option<String>,
    /// Ids are whole numbers: 7 and 007 are one, and Parquet and JSON Lines get integers
    #[arg(long)]
    pub numeric_ids: bool,
    /// Each spelling is a vertex of its own: NA, 7.0 and 1.2E+17 too
    #[arg(long, conflicts_with = "numeric_ids")]
    pub exact_ids: bool,
    /// Where the header names two kinds of end, put the kind before each id, as in Person:7
    #[arg(long, conflicts_with = "numeric_ids")]
    pub prefix_ids: bool,
    /// Pass over rows that lack an end, and count them
    #[arg(long)]
    pub skip_incomplete: bool,
    /// Allow rows with more or fewer fields than the others
    #[arg(long)]
    pub ragged: bool,
    /// Allow fewer edges than the file's header counts
    #[arg(long)]
    pub partial: bool,
    /// Fail rather than warn where the file bends its format
    #[arg(long)]
    pub strict: bool,
    /// What the light grey cells of a PNG map are
    #[arg(long, value_name = "open|blocked")]
    pub grey: Option<Grey>,
    /// On an occupancy grid, move diagonally too (8 or 26 neighbours), but never cut a corner
    #[arg(long)]
    pub diagonal: bool,
    /// The seed of a generator, and of the sources that --sample and bench choose
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub seed: u64,
}

impl ReadArgs {
    /// A flag that was given, and can only describe the graph's file.
    pub fn file_flag(&self) -> Option<String> {
        let given = [
            (self.format.is_some(), Remedy::Format(None)),
            (self.separator.is_some(), Remedy::Separator),
            (self.columns.is_some(), Remedy::Columns(None)),
            (self.header || self.no_header, Remedy::Header(self.header)),
            (self.comments, Remedy::Comments(true)),
            (self.no_comments, Remedy::Comments(false)),
            (self.member.is_some(), Remedy::Member),
            (self.directed, Remedy::Directed),
            (self.prefix_ids, Remedy::PrefixIds),
            (self.partial, Remedy::Partial),
        ];
        let grey = self.grey.map(Remedy::Grey);
        let first = given.into_iter().find(|(is_given, _)| *is_given);
        first.map(|(_, remedy)| remedy).or(grey).map(flag)
    }

    pub fn list_reader(&self) -> Reader {
        (self.list_encoding.into_iter()).fold(self.common_reader(), Reader::encoding)
    }

    /// A reader with the flags that hold for every file: the graph's, and the lists.
    fn common_reader(&self) -> Reader {
        let switches: [Switch; _] = [
            (self.numeric_ids, Reader::numeric_ids),
            (self.exact_ids, Reader::exact_ids),
            (self.skip_incomplete, Reader::skip_incomplete),
            (self.ragged, Reader::ragged),
            (self.strict, Reader::strict),
        ];
        let reader = switched(Reader::new(), &switches);
        self.encoding.into_iter().fold(reader, Reader::encoding)
    }

    pub fn graph_reader(&self) -> Reader {
        let with_diagonals = |reader: Reader| reader.connectivity(Connectivity::All);
        let switches: [Switch; _] = [
            (self.undirected, Reader::undirected),
            (self.directed, Reader::directed),
            (self.header, |reader| reader.header(true)),
            (self.no_header, |reader| reader.header(false)),
            (self.comments, |reader| reader.comments(true)),
            (self.no_comments, |reader| reader.comments(false)),
            (self.prefix_ids, Reader::prefix_ids),
            (self.partial, Reader::partial),
            (self.diagonal, with_diagonals),
        ];
        let mut reader = switched(self.common_reader(), &switches);
        if let Some((from, to)) = &self.columns {
            reader = reader.columns(from, to);
        }
        reader = self.format.into_iter().fold(reader, Reader::format);
        reader = self.separator.into_iter().fold(reader, Reader::separator);
        reader = self.grey.into_iter().fold(reader, Reader::grey);
        self.member.iter().fold(reader, Reader::member)
    }
}

type Switch = (bool, fn(Reader) -> Reader);

fn switched(reader: Reader, switches: &[Switch]) -> Reader {
    let switched_on = switches.iter().filter(|(is_on, _)| *is_on);
    switched_on.fold(reader, |reader, (_, switch)| switch(reader))
}

/// A remedy as the command's flag.
pub fn flag(remedy: Remedy) -> String {
    let name = remedy.name().replace('_', "-");
    match remedy {
        Remedy::Format(Some(format)) => format!("--format {format}"),
        Remedy::Columns(Some([from, to])) => format!("--columns {from},{to}"),
        Remedy::Header(false) | Remedy::Comments(false) => format!("--no-{name}"),
        Remedy::Grey(Grey::Open) => "--grey open".into(),
        Remedy::Grey(Grey::Blocked) => "--grey blocked".into(),
        _ => format!("--{name}"),
    }
}

/// A remedy for a list. Most flags describe only the graph, so the list itself has to change.
pub fn list_remedy(remedy: Remedy) -> String {
    match remedy {
        Remedy::Encoding => "--list-encoding",
        Remedy::Format(_) => "saving it as CSV",
        Remedy::Separator => "a first line such as sep=;",
        Remedy::Columns(_) => "a header that names source and target",
        Remedy::Header(true) | Remedy::Comments(true) => "deleting the line",
        Remedy::Header(false) => "a header above it",
        Remedy::Comments(false) => "quoting the first id",
        Remedy::Member => "unpacking the list",
        other => return flag(other),
    }
    .into()
}

fn two_columns(text: &str) -> Result<(String, String), &'static str> {
    // Read as CSV, so that a name with a comma can be quoted.
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let names = reader.records().next().and_then(Result::ok);
    match Vec::from_iter(names.iter().flatten())[..] {
        [from, to] if !from.is_empty() && !to.is_empty() => Ok((from.into(), to.into())),
        _ => Err("expected two columns, as in `from,to` or `1,3`"),
    }
}
