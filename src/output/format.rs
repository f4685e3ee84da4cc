//! The formats of a table, and which one a file's name asks for.

use crate::{exit::usage, terminal};
use anyhow::Result;
use std::path::Path;

const COMPRESSED: &str = "gz gzip zst zstd bz2 xz lzma lz4 lz br sz snappy z zip 7z rar tar tgz";
const GRAPHS: &str =
    "gbfs mtx el wel sg gr graph metis konect adjlist sif graphml gml gexf gdf dot gv net map";
/// Whoever names such a file expects something else than CSV in it.
const OTHERS: &str = "xlsx xlsm xlsb xls ods fods numbers json json5 geojson bson xml html htm yaml yml \
    toml md tex rtf doc docx odt pdf arrow arrows feather ipc orc avro msgpack cbor pb db sqlite sqlite3 \
    duckdb sql dbf mdb accdb npy npz pkl pickle pt h5 hdf hdf5 nc mat rds rda rdata fst dta sav sas7bdat \
    bin png jpg jpeg gif bmp tif tiff webp svg";

/// The format of `--output`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum TableFormat {
    Csv,
    Tsv,
    Jsonl,
    Parquet,
    Graphalytics,
}

impl TableFormat {
    /// The format that the extension of `path` asks for. It is CSV if that names no format.
    pub fn of(path: &Path) -> Result<Self> {
        let named = Self::named_by(path)?;
        if named.is_none() && path.extension().is_some() {
            terminal::note(format_args!(
                "writing {} as CSV; --output-format chooses another format",
                path.display()
            ));
        }
        Ok(named.unwrap_or(Self::Csv))
    }

    /// The format that the extension of `path` names, if any. Fails for one that is not written.
    pub fn named_by(path: &Path) -> Result<Option<Self>> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let extension = extension.to_lowercase();
        let is_among = |list: &str| list.split(' ').any(|known| known == extension);
        let remedy = match extension.as_str() {
            "csv" => return Ok(Some(Self::Csv)),
            "tsv" | "tab" => return Ok(Some(Self::Tsv)),
            "jsonl" | "ndjson" => return Ok(Some(Self::Jsonl)),
            "parquet" | "parq" | "pq" => return Ok(Some(Self::Parquet)),
            "json" => "name a .jsonl file for an object a row, or use --json for the summary",
            _ if is_among(COMPRESSED) => "pipe `--output -` into a compressor",
            _ if is_among(GRAPHS) => "`gpubfs convert` writes graphs",
            _ if is_among(OTHERS) => "name a .csv, .tsv, .jsonl or .parquet file",
            _ => return Ok(None),
        };
        Err(usage(format_args!(
            "rows cannot be written as .{extension}; {remedy}"
        )))
    }
}
