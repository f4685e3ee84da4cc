//! What the text formats share: blocks, lines, words and numbers.

mod blocks;
mod digits;
mod words;

pub(super) use super::lines::{Lines, last_line_end, line_length};
pub(super) use blocks::Blocks;
#[cfg(any(feature = "graphml", feature = "parquet"))]
pub(super) use blocks::MAX_LINE_BYTES;
pub(super) use digits::{leading_digits, take_plain_rows};
pub(super) use words::{
    count, filled_lines, index, is_missing, is_missing_word, is_number, is_space, is_value,
    is_word, is_year, trim, unsigned, value, words,
};
