//! Checks the sizes that pages claim, as the decoder allocates whatever they say.

use std::io::BufReader;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use parquet::basic::{Compression, Encoding, Type};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::data_type::ByteArray;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{ChunkReader, Length, SerializedPageReader};
use parquet::schema::types::ColumnDescPtr;
use positioned_io::SizeCursor;

use super::claims::page_sizes;
use crate::io::Content;
use crate::support::host_memory;

fn require(holds: bool, otherwise: &str) -> Result<()> {
    (holds.then_some(())).ok_or_else(|| ParquetError::General(otherwise.into()))
}

fn external(error: crate::Error) -> ParquetError {
    ParquetError::External(Box::new(error))
}

fn ensure_free(bytes: u64) -> Result<()> {
    host_memory::ensure_free(bytes).map_err(external)
}

/// A file, as the decoder reads it.
#[derive(Clone)]
pub(super) struct Chunks {
    content: Content,
    /// In one column's part, its codec and the size of all its pages unpacked, as the footer has
    /// them. The decoder then asks for a reader at each page's header.
    pages: Option<(Compression, i64)>,
}

impl Chunks {
    pub fn new(content: Content) -> Self {
        let pages = None;
        Self { content, pages }
    }

    /// Holds the rows to the limit on expansion, each as the shortest line of an edge list.
    pub fn count_rows(&self, rows: u64) -> Result<()> {
        self.unpack(rows * "1 2\n".len() as u64)
    }

    fn unpack(&self, bytes: u64) -> Result<()> {
        Ok(self.content.expansion.unpack(bytes, "save it as CSV")?)
    }

    fn check_header(&self, start: u64, codec: Compression, total_bytes: i64) -> Result<()> {
        /// Some writers miscount the total, so a page of a usual size is not held to it.
        const USUAL_BYTES: i64 = 16 << 20;
        let sizes = page_sizes(self.content.reader(start));
        let [unpacked, packed] =
            sizes.map_err(|_| ParquetError::General("a page's header is malformed".into()))?;
        let most_per_byte = match codec {
            Compression::UNCOMPRESSED => return Ok(()),
            Compression::SNAPPY => 32,
            Compression::LZ4 | Compression::LZ4_RAW => 256,
            Compression::GZIP(_) => 1032,
            Compression::ZSTD(_) => 1 << 15,
            _ => 1 << 22,
        };
        let most = (packed * most_per_byte).min(total_bytes.max(USUAL_BYTES));
        require(
            unpacked <= most,
            "a page claims more bytes than it can hold",
        )?;
        self.unpack(unpacked.max(0) as u64)?;
        // Some codecs take as much again.
        ensure_free(2 * unpacked.max(0) as u64)
    }
}

impl Length for Chunks {
    fn len(&self) -> u64 {
        self.content.length()
    }
}

impl ChunkReader for Chunks {
    type T = BufReader<SizeCursor<Content>>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        if let Some((codec, total_bytes)) = self.pages {
            self.check_header(start, codec, total_bytes)?;
        }
        Ok(self.content.reader(start))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        let fits = length as u64 <= self.len().saturating_sub(start);
        require(fits, "a part of it lies past its end")?;
        let mut bytes = host_memory::zeroed(length).map_err(external)?;
        self.content.fill(start, &mut bytes)?;
        Ok(bytes.into())
    }
}

/// A column's dictionary page, once it is read. The decoder's values point into it.
#[derive(Clone, Default)]
pub(super) struct Dictionary(Arc<OnceLock<Bytes>>);

impl Dictionary {
    #[inline]
    pub fn place_of(&self, value: &[u8]) -> Option<usize> {
        let page = self.0.get()?;
        let place = value.as_ptr().addr().checked_sub(page.as_ptr().addr())?;
        (place < page.len()).then_some(place)
    }
}

/// The pages of a column that holds no lists.
pub(super) struct Pages {
    pages: SerializedPageReader<Chunks>,
    chunks: Chunks,
    column: ColumnDescPtr,
    rows_left: u64,
    dictionary: Dictionary,
}

impl Pages {
    pub fn new(
        chunks: &Chunks,
        chunk: &ColumnChunkMetaData,
        rows: u64,
        dictionary: Dictionary,
    ) -> Result<Self> {
        let start = (chunk.dictionary_page_offset()).unwrap_or(chunk.data_page_offset());
        require(
            start >= 0 && chunk.compressed_size() >= 0,
            "a column has no place",
        )?;
        let headers = Chunks {
            pages: Some((chunk.compression(), chunk.uncompressed_size())),
            ..chunks.clone()
        };
        Ok(Self {
            pages: SerializedPageReader::new(Arc::new(headers), chunk, rows as usize, None)?,
            chunks: chunks.clone(),
            column: chunk.column_descr_ptr(),
            rows_left: rows,
            dictionary,
        })
    }

    fn check(&mut self, page: &Page) -> Result<()> {
        const TOO_MANY: &str = "a page claims more values than it can hold";
        let (count, bytes) = (u64::from(page.num_values()), page.buffer());
        if page.is_dictionary_page() {
            let (stored, decoded) = match self.column.physical_type() {
                Type::FIXED_LEN_BYTE_ARRAY => {
                    (self.column.type_length().max(1), size_of::<ByteArray>())
                }
                Type::BYTE_ARRAY => (4, size_of::<ByteArray>()),
                _ => (4, size_of::<i64>()),
            };
            require(count <= bytes.len() as u64 / stored as u64, TOO_MANY)?;
            self.dictionary.0.get_or_init(|| bytes.clone());
            return ensure_free(count * decoded as u64);
        }
        require(count <= self.rows_left, TOO_MANY)?;
        self.rows_left -= count;
        let length_lists = match page.encoding() {
            Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY => {
                return require(self.dictionary.0.get().is_some(), "a dictionary is missing");
            }
            Encoding::DELTA_LENGTH_BYTE_ARRAY => 1,
            Encoding::DELTA_BYTE_ARRAY => 2,
            _ => return Ok(()),
        };
        // These start with lists of lengths, which have counts of their own and are decoded whole.
        let mut rest = self.values_of(page).unwrap_or_default();
        let list_bytes = length_lists * count * size_of::<i32>() as u64;
        self.chunks.unpack(list_bytes)?;
        for list in 1..=length_lists {
            let sum = sum_lengths(&mut rest, count);
            require(sum.is_some(), TOO_MANY)?;
            // The first of two has the prefixes that are copied from one text to the next.
            self.chunks
                .unpack(sum.filter(|_| list < length_lists).unwrap_or(0))?;
        }
        ensure_free(list_bytes)
    }

    /// What follows a data page's levels.
    fn values_of<'p>(&self, page: &'p Page) -> Option<&'p [u8]> {
        let bytes = &page.buffer()[..];
        let levels = match page {
            Page::DataPageV2 {
                def_levels_byte_len,
                rep_levels_byte_len,
                ..
            } => def_levels_byte_len.checked_add(*rep_levels_byte_len)?,
            _ if self.column.max_def_level() == 0 => 0,
            Page::DataPage {
                def_level_encoding: Encoding::RLE,
                ..
            } => u32::from_le_bytes(*bytes.first_chunk()?).checked_add(4)?,
            _ => return None,
        };
        bytes.get(levels as usize..)
    }
}

/// Takes a list in the encoding `DELTA_BINARY_PACKED`, unless it is longer than `most`.
fn sum_lengths(bytes: &mut &[u8], most: u64) -> Option<u64> {
    let signed = |zigzag: u64| (zigzag >> 1) as u32 ^ (zigzag as u32 & 1).wrapping_neg();
    let [block, miniblocks, count, first] = [(); 4].map(|()| varint(bytes));
    let per_miniblock = block?.checked_div(miniblocks?).filter(|&size| size > 0)?;
    let mut left = count.filter(|&count| count <= most)?.saturating_sub(1);
    let mut length = signed(first?);
    let mut sum = u64::from(length);
    while left > 0 {
        let least_delta = signed(varint(bytes)?);
        for &width in bytes.split_off(..miniblocks? as usize)? {
            let (taken, width) = (left.min(per_miniblock), u64::from(width));
            if taken == 0 {
                break;
            }
            let packed = bytes.split_off(..(per_miniblock.checked_mul(width)? / 8) as usize)?;
            for start in (0..taken).map(|at| at * width) {
                let window = packed.iter().skip((start / 8) as usize).take(5).rev();
                let window = window.fold(0, |bits, &byte| bits << 8 | u64::from(byte));
                let delta = window >> (start % 8) & ((1 << width.min(32)) - 1);
                length = length.wrapping_add(least_delta).wrapping_add(delta as u32);
                sum += u64::from(length);
            }
            left -= taken;
        }
    }
    Some(sum)
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let last = bytes.iter().take(10).position(|&byte| byte < 0x80)?;
    let groups = bytes.split_off(..=last)?.iter().rev();
    Some(groups.fold(0, |value, &group| value << 7 | u64::from(group & 0x7f)))
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let page = self.pages.get_next_page()?;
        page.iter().try_for_each(|page| self.check(page))?;
        Ok(page)
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.pages.skip_next_page()
    }

    /// With no lists, every page ends a record. Peeking would take a header past its check.
    fn at_record_boundary(&mut self) -> Result<bool> {
        Ok(true)
    }
}

impl Iterator for Pages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}
