//! Flags that several commands share.

use crate::exit::usage;
use crate::output::{Column, Table, TableFile, TableFormat, VisitTable, is_stdout};
use anyhow::Result;
use bfs_host::{Direction, Engine, Query, Strategy};
use bytesize::ByteSize;
use clap::{Args, ValueEnum};
use std::path::{Path, PathBuf};

/// The seed of generators and of chosen sources, unless `--seed` gives another.
pub const DEFAULT_SEED: u64 = 1;

/// A flag that takes a file of ids, and the file if it was given.
pub type ListFile<'a> = (&'static str, Option<&'a Path>);

#[derive(Debug, Args)]
pub struct SourceArgs {
    /// A source, spelt as in the file; repeat the flag for more
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    pub source: Vec<String>,
    /// A file of sources, one id a line
    #[arg(long, value_name = "FILE")]
    pub sources_file: Option<PathBuf>,
    /// Pass over the ids and avoided edges that the graph lacks, and count them
    #[arg(long)]
    pub skip_absent: bool,
}

impl SourceArgs {
    pub fn file(&self) -> ListFile<'_> {
        ("--sources-file", self.sources_file.as_deref())
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Avoiding")]
pub struct AvoidArgs {
    /// Search as if this vertex were not there; repeat the flag for more
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    pub avoid: Vec<String>,
    /// A file of vertices to avoid, one id a line
    #[arg(long, value_name = "FILE")]
    pub avoid_file: Option<PathBuf>,
    /// A file of edges to avoid, in two columns as an edge list
    #[arg(long, value_name = "FILE")]
    pub avoid_edges_file: Option<PathBuf>,
}

impl AvoidArgs {
    pub fn is_given(&self) -> bool {
        !self.avoid.is_empty() || self.avoid_file.is_some() || self.avoid_edges_file.is_some()
    }

    /// These files, after the command's `others`.
    pub fn files_after<'a>(&'a self, others: &[ListFile<'a>]) -> Vec<ListFile<'a>> {
        let own = [
            ("--avoid-file", self.avoid_file.as_deref()),
            ("--avoid-edges-file", self.avoid_edges_file.as_deref()),
        ];
        [others, &own].concat()
    }
}

/// How far, and which way, a search goes.
#[derive(Clone, Copy, Debug, Args)]
pub struct ReachArgs {
    /// Follow edges backwards, to find what can reach the sources
    #[arg(long)]
    pub reverse: bool,
    /// Stop K edges from the sources
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    pub max_depth: Option<u32>,
}

impl ReachArgs {
    /// What stands between the ids of a path, which starts at its source. It points as the edges do.
    pub fn arrow(&self, direction: Direction) -> &'static str {
        match direction {
            Direction::Directed if self.reverse => " <- ",
            _ => " -> ",
        }
    }

    pub fn query<'a>(&self, sources: &'a [u32]) -> Query<'a> {
        let mut query = Query::new(sources);
        if self.reverse {
            query = query.reverse();
        }
        if let Some(limit) = self.max_depth {
            query = query.max_depth(limit);
        }
        query
    }
}

#[derive(Clone, Copy, Debug, Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineArgs {
    /// Where to search; auto takes the CPU if no GPU is usable or the job is too small for one, and says why
    #[arg(long, value_enum, default_value_t)]
    pub backend: BackendChoice,
    /// The GPU's number, as `gpubfs info` lists it [default: 0]
    #[arg(long, value_name = "N")]
    pub device: Option<u32>,
    /// The most GPU memory to use, such as 6GiB; lists that do not fit stay in host memory
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory_limit: Option<u64>,
}

impl EngineArgs {
    pub fn limit(&self, engine: Engine) -> Engine {
        engine.with_memory_limit(self.memory_limit.unwrap_or(u64::MAX))
    }
}

fn size(text: &str) -> Result<u64, &'static str> {
    let size = text.parse().map(|ByteSize(bytes)| bytes);
    size.map_err(|_| "expected a number of bytes, or a size such as 6GiB, 1.5GB or 800MiB")
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum BackendChoice {
    #[default]
    Auto,
    Gpu,
    Cpu,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum StrategyChoice {
    #[default]
    Auto,
    TopDown,
    BottomUp,
}

impl From<StrategyChoice> for Strategy {
    fn from(choice: StrategyChoice) -> Self {
        match choice {
            StrategyChoice::Auto => Self::Auto,
            StrategyChoice::TopDown => Self::TopDown,
            StrategyChoice::BottomUp => Self::BottomUp,
        }
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Write the rows to a .csv, .tsv, .jsonl or .parquet file, or to standard output for `-`
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The format of --output, whatever its extension
    #[arg(long, value_enum, value_name = "NAME", requires = "output")]
    pub output_format: Option<TableFormat>,
    #[command(flatten)]
    pub formulas: FormulaArgs,
}

#[derive(Debug, Args)]
pub struct FormulaArgs {
    /// In CSV and TSV, put ' before ids that a spreadsheet would run as formulas [default]
    #[arg(long, overrides_with = "no_defuse_formulas")]
    defuse_formulas: bool,
    /// Spell such ids exactly
    #[arg(long)]
    pub no_defuse_formulas: bool,
}

impl OutputArgs {
    /// Whether the rows take standard output, which leaves no room for the summary.
    pub fn rows_go_to_stdout(&self) -> bool {
        self.output.as_deref().is_some_and(is_stdout)
    }

    /// Where the rows go, if anywhere, and in which format.
    pub fn file(&self) -> Result<Option<TableFile<'_>>> {
        let Some(path) = &self.output else {
            return Ok(None);
        };
        if self.json && self.rows_go_to_stdout() {
            return Err(usage(
                "--json and `--output -` would both write to standard output; \
                 name a file, or use `--output-format jsonl` for the rows alone",
            ));
        }
        let format = self
            .output_format
            .map_or_else(|| TableFormat::of(path), Ok)?;
        Ok(Some(TableFile {
            path,
            format,
            defuse_formulas: !self.formulas.no_defuse_formulas
                && matches!(format, TableFormat::Csv | TableFormat::Tsv),
        }))
    }

    /// Opens the table of a search's vertices, if one is wanted.
    pub fn visit_table(&self, parents: bool, nearest_sources: bool) -> Result<Option<VisitTable>> {
        let create = |file| VisitTable::create(file, parents, nearest_sources);
        self.file()?.map(create).transpose()
    }

    /// Opens any other table, if one is wanted.
    pub fn table(&self, columns: &[Column]) -> Result<Option<Table>> {
        if self.output_format == Some(TableFormat::Graphalytics) {
            return Err(usage("only `gpubfs run` writes the Graphalytics format"));
        }
        let create = |file| Table::create(file, columns);
        self.file()?.map(create).transpose()
    }
}
