//! The values of one column of a row group, as ids.

use std::borrow::Cow;
use std::io::Write;

use parquet::basic::{ConvertedType, LogicalType, Type};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::{ByteArray, DataType};
use parquet::file::metadata::RowGroupMetaData;
use parquet::schema::types::ColumnDescriptor;

use super::damaged;
use super::pages::{Chunks, Dictionary, Pages};
use crate::IdType;
use crate::io::ids::Id;
use crate::io::rows::IdRule;
use crate::io::text::MAX_LINE_BYTES;
use crate::io::{Fault, Parsed, Quoted, Remedy};

const NUMBERS_PER_BATCH: usize = 1 << 12;
/// Few, since each may be decoded into a long text of its own.
const TEXTS_PER_BATCH: usize = 16;

/// What a column's values stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Signed,
    Unsigned,
    Decimal { scale: i32 },
    Float,
    Boolean,
    Uuid,
    Text,
}

impl Meaning {
    /// The error describes values that cannot be ids.
    fn of(column: &ColumnDescriptor) -> Result<Self, String> {
        let logical = column.logical_type_ref();
        Ok(match (column.physical_type(), column.converted_type()) {
            _ if column.max_rep_level() > 0 => return Err("lists".into()),
            _ if is_time(column) => return Err("dates or times".into()),
            (_, ConvertedType::DECIMAL) => Self::Decimal {
                scale: column.type_scale(),
            },
            (Type::INT32 | Type::INT64, ConvertedType::UINT_32 | ConvertedType::UINT_64) => {
                Self::Unsigned
            }
            (Type::INT32 | Type::INT64, _) => Self::Signed,
            (Type::FLOAT | Type::DOUBLE, _) => Self::Float,
            (Type::BOOLEAN, _) => Self::Boolean,
            (Type::BYTE_ARRAY, _) => Self::Text,
            (Type::FIXED_LEN_BYTE_ARRAY, _) if logical == Some(&LogicalType::Uuid) => Self::Uuid,
            (stored, _) => return Err(stored.to_string()),
        })
    }
}

fn is_time(column: &ColumnDescriptor) -> bool {
    use LogicalType::{Date, Time, Timestamp};
    matches!(
        column.logical_type_ref(),
        Some(Date | Time { .. } | Timestamp { .. })
    )
}

/// The type of the ids in `column`. Whole floats and decimals are integers.
pub(super) fn id_type(column: &ColumnDescriptor) -> Parsed<IdType> {
    use ConvertedType::*;
    let stored_bits = if column.physical_type() == Type::INT32 {
        32
    } else {
        64
    };
    let found = match (Meaning::of(column), column.converted_type()) {
        (Ok(Meaning::Signed), INT_8) => return Ok(IdType::Signed(8)),
        (Ok(Meaning::Signed), INT_16) => return Ok(IdType::Signed(16)),
        (Ok(Meaning::Signed), UINT_8) => return Ok(IdType::Unsigned(8)),
        (Ok(Meaning::Signed), UINT_16) => return Ok(IdType::Unsigned(16)),
        (Ok(Meaning::Signed), _) => return Ok(IdType::Signed(stored_bits)),
        (Ok(Meaning::Unsigned), _) => return Ok(IdType::Unsigned(stored_bits)),
        (Ok(Meaning::Float), _) => return Ok(IdType::Signed(64)),
        (Ok(Meaning::Decimal { .. }), _) => return Ok(IdType::Signed(128)),
        (Ok(Meaning::Uuid | Meaning::Text), _) => return Ok(IdType::Text),
        (Ok(Meaning::Boolean), _) => "true and false".into(),
        (Err(found), _) => found,
    };
    let name = Quoted(column.name().as_bytes());
    Err(Fault::new(format!(
        "expected integers or strings in column {name}, found {found}"
    ))
    .advise(Remedy::Columns(None), "says which are the ends"))
}

/// One value.
#[derive(Clone, Copy)]
pub(super) enum Cell<'a> {
    Null,
    Integer(Id<'static>),
    /// With its place in the dictionary, if it is from there.
    Text(&'a [u8], Option<usize>),
    /// A fraction, or a float too large to be exact.
    Inexact(f64),
}

impl<'a> Cell<'a> {
    #[inline]
    pub fn is_missing(self, rule: &IdRule) -> bool {
        match self {
            Self::Text(text, _) => rule.is_missing(text),
            _ => matches!(self, Self::Null),
        }
    }

    /// Tells the entries of a dictionary apart.
    #[inline]
    pub fn entry(self) -> Option<usize> {
        match self {
            Self::Text(_, entry) => entry,
            _ => None,
        }
    }

    #[inline]
    pub fn id(self, rule: &IdRule) -> Parsed<Id<'a>> {
        match self {
            Self::Integer(id) => Ok(id),
            Self::Text(text, _) if text.len() > MAX_LINE_BYTES => Err(Fault::new(format!(
                "the id is longer than the limit of {} MiB",
                MAX_LINE_BYTES >> 20
            ))),
            Self::Text(text, _) if str::from_utf8(text).is_err() => {
                Err(Fault::expected("an id in UTF-8", Some(text)))
            }
            Self::Text(text, _) => rule.id(text),
            Self::Inexact(value) if value.fract() == 0.0 => Err(Fault::new(format!(
                "the id {value} is too long for its type, and may have been rounded; store the ids as integers"
            ))),
            _ => Err(Fault::expected("a whole number", Some(&self.spelt()))
                .advise(Remedy::Columns(None), "says which columns are the ends")),
        }
    }

    /// As a text file would have it, but cut short.
    pub fn spelt(self) -> Cow<'a, [u8]> {
        match self {
            Self::Null => Cow::default(),
            Self::Integer(id) => id.to_string().into_bytes().into(),
            Self::Text(text, _) => text[..text.len().min(256)].into(),
            Self::Inexact(value) => value.to_string().into_bytes().into(),
        }
    }
}

/// The values of a batch that are not null.
enum Stored {
    Integers(Vec<i64>),
    /// With the power of two up to which their type holds every integer.
    Floats(Vec<f64>, u32),
    Bytes(Vec<ByteArray>),
}

/// How far a batch has been taken.
#[derive(Default)]
struct Place {
    /// A level for each row, unless the column has no nulls.
    levels: Vec<i16>,
    /// The batch's length, the next row in it, and the next value.
    rows: usize,
    row: usize,
    value: usize,
}

impl Place {
    /// Reads the next batch, and goes to its start.
    fn read<T: DataType, V>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        convert: impl Fn(T::T) -> V,
    ) -> Parsed<Vec<V>> {
        let wanted = match T::get_physical_type() {
            Type::BYTE_ARRAY | Type::FIXED_LEN_BYTE_ARRAY => TEXTS_PER_BATCH,
            _ => NUMBERS_PER_BATCH,
        };
        let mut values = Vec::with_capacity(wanted);
        self.levels.clear();
        (self.rows, ..) = reader.read_records(wanted, Some(&mut self.levels), None, &mut values)?;
        (self.row, self.value) = (0, 0);
        Ok(values.into_iter().map(convert).collect())
    }
}

pub(super) struct Column {
    reader: ColumnReader,
    meaning: Meaning,
    dictionary: Dictionary,
    /// The level of a value that is present.
    full_level: i16,
    batch: Stored,
    place: Place,
    /// Holds the last value, if it had to be written out.
    spelling: Vec<u8>,
}

impl Column {
    pub fn open(chunks: &Chunks, group: &RowGroupMetaData, index: usize) -> Parsed<Self> {
        let chunk = (group.columns().get(index)).ok_or_else(|| damaged("a column is missing"))?;
        let descriptor = chunk.column_descr_ptr();
        let dictionary = Dictionary::default();
        let pages = Pages::new(chunks, chunk, group.num_rows() as u64, dictionary.clone())?;
        Ok(Self {
            meaning: Meaning::of(&descriptor).map_err(Fault::new)?,
            full_level: descriptor.max_def_level(),
            reader: get_column_reader(descriptor, Box::new(pages)),
            dictionary,
            batch: Stored::Integers(Vec::new()),
            place: Place::default(),
            spelling: Vec::new(),
        })
    }

    #[inline]
    pub fn next(&mut self) -> Parsed<Cell<'_>> {
        if self.place.row == self.place.rows && !self.refill()? {
            return Err(damaged("a column has fewer rows than its footer declares"));
        }
        let (level, at) = (self.place.levels.get(self.place.row), self.place.value);
        self.place.row += 1;
        if level.is_some_and(|&level| level != self.full_level) {
            return Ok(Cell::Null);
        }
        self.place.value += 1;
        Ok(match (&self.batch, self.meaning) {
            (Stored::Integers(values), Meaning::Unsigned) => {
                Cell::Integer(Id::Unsigned(values[at] as u64))
            }
            (Stored::Integers(values), Meaning::Decimal { scale }) => {
                decimal(values[at].into(), scale, &mut self.spelling)?
            }
            (Stored::Integers(values), _) => Cell::Integer(values[at].into()),
            (Stored::Floats(values, exact_bits), _) => float(values[at], *exact_bits),
            (Stored::Bytes(values), Meaning::Decimal { scale }) => {
                decimal(big_endian(values[at].data())?, scale, &mut self.spelling)?
            }
            (Stored::Bytes(values), Meaning::Uuid) => {
                let uuid = uuid::Uuid::from_slice(values[at].data()).map_err(damaged)?;
                self.spelling.resize(uuid::fmt::Hyphenated::LENGTH, 0);
                uuid.hyphenated().encode_lower(&mut self.spelling);
                Cell::Text(&self.spelling, self.dictionary.place_of(values[at].data()))
            }
            (Stored::Bytes(values), _) => {
                let text = values[at].data();
                Cell::Text(text, self.dictionary.place_of(text))
            }
        })
    }

    /// Checks that every row has been taken.
    pub fn finish(mut self) -> Parsed<()> {
        if self.place.row < self.place.rows || self.refill()? {
            return Err(damaged("a column has more rows than its footer declares"));
        }
        Ok(())
    }

    /// Reads the next batch, and returns whether there was one.
    fn refill(&mut self) -> Parsed<bool> {
        use {ColumnReader::*, Stored::*};
        let place = &mut self.place;
        self.batch = match &mut self.reader {
            Int32ColumnReader(reader) if self.meaning == Meaning::Unsigned => {
                Integers(place.read(reader, |id| (id as u32).into())?)
            }
            Int32ColumnReader(reader) => Integers(place.read(reader, i64::from)?),
            Int64ColumnReader(reader) => Integers(place.read(reader, |id| id)?),
            BoolColumnReader(reader) => Integers(place.read(reader, i64::from)?),
            FloatColumnReader(it) => Floats(place.read(it, f64::from)?, f32::MANTISSA_DIGITS),
            DoubleColumnReader(it) => Floats(place.read(it, |id| id)?, f64::MANTISSA_DIGITS),
            ByteArrayColumnReader(reader) => Bytes(place.read(reader, |id| id)?),
            FixedLenByteArrayColumnReader(reader) => Bytes(place.read(reader, ByteArray::from)?),
            Int96ColumnReader(_) => return Err(damaged("a column's type contradicts its meaning")),
        };
        Ok(place.rows > 0)
    }
}

fn float(value: f64, exact_bits: u32) -> Cell<'static> {
    match value {
        _ if value.is_nan() => Cell::Null,
        _ if value.fract() == 0.0 && value.abs() < (1_u64 << exact_bits) as f64 => {
            Cell::Integer((value as i64).into())
        }
        _ => Cell::Inexact(value),
    }
}

/// A whole decimal past 64 bits is text, as it would be in a text file.
fn decimal(unscaled: i128, scale: i32, spelling: &mut Vec<u8>) -> Parsed<Cell<'_>> {
    let unit = u32::try_from(scale)
        .ok()
        .and_then(|scale| 10_i128.checked_pow(scale));
    let Some(unit) = unit.filter(|unit| unscaled % unit == 0) else {
        return Ok(Cell::Inexact(unscaled as f64 / 10_f64.powi(scale)));
    };
    if let Some(id) = Id::of_integer(unscaled / unit) {
        return Ok(Cell::Integer(id));
    }
    spelling.clear();
    write!(spelling, "{}", unscaled / unit)?;
    Ok(Cell::Text(spelling, None))
}

/// An integer in two's complement, of any width.
fn big_endian(bytes: &[u8]) -> Parsed<i128> {
    let sign = -i128::from(bytes.first().is_some_and(|&first| first >= 0x80));
    let shift_in = |value: i128, &byte: &u8| Some(value.checked_mul(256)? + i128::from(byte));
    (bytes.iter().try_fold(sign, shift_in))
        .ok_or_else(|| Fault::new("a decimal is past the limit of 38 digits; store it as a string"))
}
