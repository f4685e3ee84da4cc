//! Result files: tables in several formats, and pictures. Each appears whole or not at all.

mod delimited;
mod destination;
pub mod image;
pub mod json;
mod json_lines;
mod names;
mod parquet;
mod table;
mod text;
mod visits;

pub use destination::{Destination, is_standard_stream, is_stdout, refuse_overwriting};
pub use names::Names;
pub use table::{Column, IdType, RowSink, Table, TableFile, TableFormat, Value, defusing_note};
pub use visits::VisitTable;
