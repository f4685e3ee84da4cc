//! The flags that say where results go.

use crate::exit::usage;
use crate::output::{Column, TableFile, TableFormat, is_stdout, visit_columns};
use anyhow::Result;
use clap::Args;
use std::path::PathBuf;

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

/// How the summary is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SummaryStyle {
    Text,
    Json,
    /// The rows take standard output.
    Silent,
}

impl SummaryStyle {
    pub fn of(is_json: bool) -> Self {
        if is_json { Self::Json } else { Self::Text }
    }
}

impl OutputArgs {
    pub fn rows_go_to_stdout(&self) -> bool {
        self.output.as_deref().is_some_and(is_stdout)
    }

    pub fn style(&self) -> SummaryStyle {
        match self.rows_go_to_stdout() {
            true => SummaryStyle::Silent,
            false => SummaryStyle::of(self.json),
        }
    }

    /// The format of the rows, if any are wanted.
    pub fn format(&self) -> Result<Option<TableFormat>> {
        let format = |path| self.output_format.map_or_else(|| TableFormat::of(path), Ok);
        self.output.as_deref().map(format).transpose()
    }

    /// Opens the table of a search's vertices, if one is wanted.
    pub fn visit_table(&self, parents: bool, nearest_sources: bool) -> Result<Option<TableFile>> {
        if self.output_format == Some(TableFormat::Graphalytics) && (parents || nearest_sources) {
            return Err(usage(
                "the Graphalytics format holds only depths, not --parents or --nearest-source",
            ));
        }
        self.open(&visit_columns(parents, nearest_sources))
    }

    /// Opens any other table, if one is wanted.
    pub fn table(&self, columns: &[Column]) -> Result<Option<TableFile>> {
        if self.output_format == Some(TableFormat::Graphalytics) {
            return Err(usage("only `gpubfs run` writes the Graphalytics format"));
        }
        self.open(columns)
    }

    fn open(&self, columns: &[Column]) -> Result<Option<TableFile>> {
        if self.json && self.rows_go_to_stdout() {
            return Err(usage(
                "--json and `--output -` would both write to standard output; \
                 name a file, or use `--output-format jsonl` for the rows alone",
            ));
        }
        let defuses = !self.formulas.no_defuse_formulas;
        let open = |(path, format)| TableFile::open(path, format, defuses, columns);
        (self.output.as_deref().zip(self.format()?).map(open)).transpose()
    }
}
