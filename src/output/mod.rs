//! Result files: tables in several formats, and pictures. Each appears whole or not at all.

mod clashes;
mod destination;
mod format;
pub mod image;
pub mod json;
mod lines;
mod parquet;
mod row;
mod table;
mod text;
mod visits;

pub use clashes::refuse_overwriting;
pub use destination::{Destination, is_standard_stream, is_stdout};
pub use format::TableFormat;
pub use row::{Column, Names, RowSink, Value};
pub use table::{Table, TableFile, defusing_note};
pub use visits::visit_columns;
