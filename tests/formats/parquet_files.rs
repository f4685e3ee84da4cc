//! Parquet tables of each column type and codec.

use std::sync::Arc;

use bfs_host::IdType;
use bfs_host::io::Reader;
use parquet::basic::{Compression, Encoding};
use parquet::data_type::{
    ByteArrayType, DataType, DoubleType, FixedLenByteArrayType, Int32Type, Int64Type,
};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{WriterProperties, WriterPropertiesBuilder, WriterVersion};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use crate::common::*;

/// A table with one row group for each row. `None` is null.
fn table<T: DataType>(fields: &str, codec: Compression, rows: &[&[Option<T::T>]]) -> Vec<u8> {
    let schema = Arc::new(parse_message_type(&format!("message edges {{ {fields} }}")).unwrap());
    let properties = Arc::new(WriterProperties::builder().set_compression(codec).build());
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, properties).unwrap();
    for row in rows {
        let mut group = writer.next_row_group().unwrap();
        for value in *row {
            let mut column = group.next_column().unwrap().unwrap();
            column
                .typed::<T>()
                .write_batch(value.as_slice(), Some(&[value.is_some().into()]), None)
                .unwrap();
            column.close().unwrap();
        }
        group.close().unwrap();
    }
    writer.into_inner().unwrap()
}

/// A table of one row group, from its columns.
fn columns<T: DataType>(
    fields: &str,
    properties: WriterPropertiesBuilder,
    columns: &[&[T::T]],
) -> Vec<u8> {
    let schema = Arc::new(parse_message_type(&format!("message edges {{ {fields} }}")).unwrap());
    let mut writer =
        SerializedFileWriter::new(Vec::new(), schema, Arc::new(properties.build())).unwrap();
    let mut group = writer.next_row_group().unwrap();
    for values in columns {
        let mut column = group.next_column().unwrap().unwrap();
        let (levels, repeats) = (vec![1; values.len()], vec![0; values.len()]);
        column
            .typed::<T>()
            .write_batch(values, Some(&levels), Some(&repeats))
            .unwrap();
        column.close().unwrap();
    }
    group.close().unwrap();
    writer.into_inner().unwrap()
}

/// Integers under `names`, of which those in `index` are a data frame's index.
fn frame(names: &str, index: &[&str], values: &[&[i64]]) -> Vec<u8> {
    let fields: String = (names
        .split(' ')
        .map(|name| format!("optional int64 {name};")))
    .collect();
    let pandas = KeyValue::new(
        "pandas".into(),
        format!(r#"{{"index_columns": {index:?}}}"#),
    );
    let properties = WriterProperties::builder().set_key_value_metadata(Some(vec![pandas]));
    columns::<Int64Type>(&fields, properties, values)
}

fn wide(codec: Compression, last: Option<i64>) -> Vec<u8> {
    let fields = "optional int64 a; optional int64 b;";
    table::<Int64Type>(
        fields,
        codec,
        &[&[Some(-5), Some(1 << 40)], &[Some(1 << 40), last]],
    )
}

#[test]
fn every_codec_is_read_under_any_name() {
    for codec in [
        Compression::UNCOMPRESSED,
        Compression::SNAPPY,
        Compression::ZSTD(Default::default()),
        Compression::GZIP(Default::default()),
        Compression::BROTLI(Default::default()),
        Compression::LZ4,
        Compression::LZ4_RAW,
    ] {
        let dataset = read(&named("g.csv"), wide(codec, Some(3)));
        assert_eq!(outline(&dataset), "-5>1099511627776 1099511627776>3");
    }
}

#[test]
fn unsigned_and_string_columns_keep_their_spelling() {
    let plain = Compression::UNCOMPRESSED;
    let narrow = table::<Int32Type>(
        "required int32 a (UINT_32); required int32 b;",
        plain,
        &[&[Some(-1), Some(-1)]],
    );
    assert_eq!(outline(&read(&Reader::new(), narrow)), "4294967295>-1");
    let wide = table::<Int64Type>(
        "required int64 a (INTEGER(64,false)); required int64 b;",
        plain,
        &[&[Some(-1), Some(2)]],
    );
    assert_eq!(
        outline(&read(&Reader::new(), wide)),
        "18446744073709551615>2"
    );

    let fields = "required binary kind (STRING); required binary dst (STRING); required binary src (STRING);";
    let texts = table::<ByteArrayType>(
        fields,
        plain,
        &[&["call", "007", "7"].map(|text| Some(text.into()))],
    );
    assert_eq!(outline(&read(&Reader::new(), &texts)), "7>007");
    assert_eq!(
        outline(&read(&Reader::new().columns("kind", 2), &texts)),
        "call>007"
    );
}

#[test]
fn nulls_other_types_and_truncation_are_errors() {
    let plain = Compression::UNCOMPRESSED;
    assert_refused(
        &Reader::new(),
        wide(plain, None),
        &["row 2", "\"b\"", "null"],
    );
    let floats = table::<DoubleType>(
        "required double a; required double b;",
        plain,
        &[&[Some(1.0), Some(2.5)]],
    );
    assert_refused(&Reader::new(), floats, &["\"b\"", "2.5", "--columns"]);
    let whole = wide(plain, Some(3));
    assert_refused(&Reader::new(), &whole[..whole.len() - 1], &["truncated"]);
}

#[test]
fn a_data_frame_is_read_as_pandas_shows_it() {
    let (from, to, other) = (&[5, 6, 5][..], &[6, 7, 7][..], &[0, 1, 2][..]);
    let unnamed = ["__index_level_0__", "__index_level_1__"];
    for file in [
        frame("n buyer seller", &["buyer", "seller"], &[other, from, to]),
        frame("seller buyer", &["buyer"], &[to, from]),
        frame(
            "n __index_level_0__ __index_level_1__",
            &unnamed,
            &[other, from, to],
        ),
        frame(
            "buyer seller __index_level_0__",
            &unnamed[..1],
            &[from, to, other],
        ),
        frame("buyer seller edge_id", &["edge_id"], &[from, to, other]),
        frame("dst src day n", &["day", "n"], &[to, from, other, other]),
        frame("lanes v u", &[], &[other, to, from]),
    ] {
        assert_surely(&Reader::new(), file, "5>6 5>7 6>7");
    }
    for (file, chosen) in [
        (
            frame("seller n buyer", &["buyer"], &[to, other, from]),
            "\"seller\"",
        ),
        (frame("n buyer seller", &[], &[other, from, to]), "\"n\""),
    ] {
        assert_refused(&Reader::new(), file, &[chosen, "--columns"]);
    }
}

#[test]
fn uuids_and_whole_decimals_are_ids() {
    let fixed = |kind: &str, values: [i128; 2]| {
        let fields =
            ["a", "b"].map(|name| format!("required fixed_len_byte_array(16) {name} ({kind});"));
        let row = values.map(|value| Some(value.to_be_bytes().to_vec().into()));
        table::<FixedLenByteArrayType>(&fields.concat(), Compression::SNAPPY, &[&row])
    };
    let reader = Reader::new();
    let uuids = "00000000-0000-0000-0000-0000000000ab>ffffffff-ffff-ffff-ffff-ffffffffffff";
    assert_surely(&reader, fixed("UUID", [0xab, -1]), uuids);
    assert_surely(
        &reader,
        fixed("DECIMAL(38,0)", [-7, 1 << 70]),
        "-7>1180591620717411303424",
    );
    assert_surely(&reader, fixed("DECIMAL(38,2)", [700, 0]), "7>0");
    assert_refused(
        &reader,
        fixed("DECIMAL(38,2)", [700, 750]),
        &["row 1", "\"b\"", "7.5"],
    );
    let fields = "required int32 a (DECIMAL(9,0)); required int32 b (DECIMAL(9,1));";
    let narrow = table::<Int32Type>(fields, Compression::SNAPPY, &[&[Some(3), Some(-40)]]);
    assert_surely(&reader, narrow, "3>-4");
}

#[test]
fn whole_floats_are_ids_and_nulls_are_skipped_when_asked() {
    let floats = |rows: &[&[Option<f64>]]| {
        table::<DoubleType>(
            "optional double a; optional double b;",
            Compression::SNAPPY,
            rows,
        )
    };
    let file = floats(&[
        &[Some(1.0), Some(2.0)],
        &[None, Some(8.0)],
        &[Some(9.0), Some(f64::NAN)],
    ]);
    let reader = Reader::new();
    assert_refused(&reader, &file, &["row 2", "--skip-incomplete"]);
    let dataset = read(&reader.clone().skip_incomplete().strict(), &file);
    assert_eq!(names(&dataset), ["1", "2"]);
    assert_mentions(&dataset.warnings()[0], &["2 rows"]);
    for (inexact, cause) in [(0.5, "whole"), (2e16, "rounded")] {
        assert_refused(
            &reader,
            floats(&[&[Some(1.0), Some(inexact)]]),
            &["row 1", cause],
        );
    }
}

#[test]
fn the_declared_type_is_kept_and_the_rules_of_text_hold() {
    let texts = |names: &str, columns_of: &[&[&str]]| {
        let fields: String = names
            .split(' ')
            .map(|name| format!("required binary {name} (STRING);"))
            .collect();
        let values: Vec<Vec<_>> = (columns_of
            .iter()
            .map(|column| column.iter().map(|&id| id.into()).collect()))
        .collect();
        columns::<ByteArrayType>(
            &fields,
            WriterProperties::builder(),
            &values.iter().map(Vec::as_slice).collect::<Vec<_>>(),
        )
    };
    let declared = |file| read(&Reader::new(), file).ids().declared_type();
    assert_eq!(
        declared(texts("a b", &[&["1"], &["2"]])),
        Some(IdType::Text)
    );
    let narrow = columns::<Int32Type>(
        "required int32 a (INT_16); required int32 b;",
        WriterProperties::builder(),
        &[&[1], &[2]],
    );
    assert_eq!(declared(narrow), Some(IdType::Signed(32)));

    let reader = Reader::new();
    assert_surely(&reader, texts("a b", &[&["7"], &["7.0"]]), "7>7.0");
    assert_surely(
        &reader,
        texts("a b", &[&["a", "é"], &["e\u{301}", "b\u{200b}"]]),
        "a>é é>b",
    );
    let mixed = texts(
        "src dst type",
        &[&["a", "b"], &["b", "c"], &["Directed", "Undirected"]],
    );
    assert_surely(&reader, mixed, "a>b b>c c>b");
    assert_settled(
        texts("a b", &[&["a", "b"], &["b", "NA"]]),
        &["row 2"],
        "a>b",
    );
    assert_settled(
        texts("user_id item_id", &[&["1"], &["1"]]),
        &["two kinds"],
        "user:1>item:1",
    );
}

#[test]
fn texts_are_read_in_every_encoding() {
    let ids: Vec<_> = (0..1000)
        .map(|id| format!("{}{id}", "v".repeat(id % 7)))
        .collect();
    let values: Vec<_> = ids.iter().map(|id| id.as_str().into()).collect();
    let expected: NamedArcs = (ids
        .windows(2)
        .map(|pair| (pair[0].clone(), pair[1].clone())))
    .collect();
    let plain = || WriterProperties::builder().set_dictionary_enabled(false);
    for version in [WriterVersion::PARQUET_1_0, WriterVersion::PARQUET_2_0] {
        for properties in [
            plain().set_encoding(Encoding::PLAIN),
            plain().set_encoding(Encoding::DELTA_BYTE_ARRAY),
            plain().set_encoding(Encoding::DELTA_LENGTH_BYTE_ARRAY),
            WriterProperties::builder(),
            // The dictionary overflows, and later pages do without it.
            WriterProperties::builder().set_dictionary_page_size_limit(2000),
        ] {
            let properties = (properties.set_writer_version(version))
                .set_write_batch_size(100)
                .set_data_page_row_count_limit(300);
            let fields = "optional binary a (STRING); required binary b (STRING);";
            let file =
                columns::<ByteArrayType>(fields, properties, &[&values[..999], &values[1..]]);
            assert_eq!(arcs(&read(&Reader::new(), file)), expected);
        }
    }
}

#[test]
fn a_list_of_lengths_cannot_outnumber_its_page() {
    let properties = WriterProperties::builder()
        .set_dictionary_enabled(false)
        .set_encoding(Encoding::DELTA_LENGTH_BYTE_ARRAY);
    let ids = ["a long id".into()];
    let mut file = columns::<ByteArrayType>(
        "required binary a; required binary b;",
        properties,
        &[&ids, &ids],
    );
    // Blocks of 128 in 4 parts, and 1 value, which becomes 2^35 − 1.
    let at = file
        .windows(4)
        .position(|bytes| bytes == [0x80, 1, 4, 1])
        .unwrap();
    file[at + 3..at + 8].copy_from_slice(&[0xff, 0xff, 0xff, 0xff, 0x7f]);
    assert_refused(&Reader::new(), file, &["damaged", "more values"]);
}

#[test]
fn a_column_of_lists_is_neither_an_end_nor_a_direction() {
    for name in ["directors", "type", "road_type"] {
        let fields = format!("optional int64 src; optional int64 dst; repeated int64 {name};");
        let file = columns::<Int64Type>(&fields, WriterProperties::builder(), &[&[1], &[2], &[7]]);
        assert_surely(&Reader::new(), &file, "1>2");
        assert_refused(&Reader::new().columns("src", name), file, &[name, "lists"]);
    }
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth: usize| {
        let (open, close) = ("optional group g {".repeat(depth), "}".repeat(depth));
        let fields =
            format!("optional int64 a; {open} optional int64 b; {close} optional int64 c;");
        columns::<Int64Type>(&fields, WriterProperties::builder(), &[&[1], &[5], &[2]])
    };
    let reader = Reader::new().columns("a", "c");
    assert_surely(&reader, nested(99), "1>2");
    assert_refused(&reader, nested(100), &["limit of 100"]);
}

#[test]
fn a_folder_is_one_table() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    };
    let open = || Reader::new().strict().open(folder.path());
    write("_SUCCESS", b"");
    write("day=1/.part-0.crc", b"crc");
    write("day=1/part-0", &frame("src dst", &[], &[&[], &[]]));
    write("day=1/part-1", &frame("src dst", &[], &[&[1], &[2]]));
    write("day=2/part-0", &frame("dst src", &[], &[&[3], &[2]]));
    assert_eq!(outline(&open().unwrap()), "1>2 2>3");

    write(
        "day=2/Type=Undirected/part-0",
        &frame("src dst", &[], &[&[4], &[5]]),
    );
    assert_eq!(outline(&open().unwrap()), "1>2 2>3 4>5 5>4");

    write("day=3/part-0", &frame("src other", &[], &[&[3], &[4]]));
    assert_mentions(&open().unwrap_err().to_string(), &["day=3", "\"dst\""]);
    write("day=3/part-0", b"3,4\n");
    assert_mentions(
        &open().unwrap_err().to_string(),
        &["day=3", "expected Parquet"],
    );
    write("day=0/part-0", &frame("friend n", &[], &[&[3], &[4]]));
    assert_mentions(&open().unwrap_err().to_string(), &["partition \"day\""]);
    write("_delta_log/0.json", b"{}");
    assert_mentions(&open().unwrap_err().to_string(), &["Delta Lake"]);
}

#[test]
fn a_partition_gives_the_direction_where_a_column_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let part = folder.path().join("Type=Undirected");
    std::fs::create_dir(&part).unwrap();
    let rows = frame("src dst direction", &[], &[&[1], &[2], &[0]]);
    std::fs::write(part.join("part-0"), rows).unwrap();
    let dataset = Reader::new().strict().open(folder.path()).unwrap();
    assert_eq!(outline(&dataset), "1>2 2>1");
}

#[test]
fn an_index_that_pandas_did_not_store_may_be_an_end() {
    let file = |name: &str| {
        let index = format!(r#"{{"index_columns": [{{"kind": "range", "name": {name}}}]}}"#);
        let metadata = Some(vec![KeyValue::new("pandas".into(), index)]);
        let properties = WriterProperties::builder().set_key_value_metadata(metadata);
        let fields = "optional int64 knows; optional int64 age;";
        columns::<Int64Type>(fields, properties, &[&[2, 1], &[30, 40]])
    };
    assert_refused(
        &Reader::new(),
        file(r#""person""#),
        &["person", "reset_index"],
    );
    assert_surely(&Reader::new(), file("null"), "1>40 2>30");
}
