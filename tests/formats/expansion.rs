//! Small files that unpack to far more than any graph does.

use std::sync::Arc;

use bfs_host::io::Reader;
use parquet::basic::{Compression, Encoding};
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use crate::archives::{tar, zip};
use crate::common::*;

const LIMIT: &[&str] = &["200 times its size plus 128 MiB", "if it is a real graph"];

/// One edge, and then `mebibytes` of comments.
fn padded(pack: fn(Vec<u8>) -> Vec<u8>, mebibytes: usize) -> Vec<u8> {
    let comment = format!("# {}\n", "x".repeat((1 << 20) - 3));
    [pack("1 2\n".into()), pack(comment.into()).repeat(mebibytes)].concat()
}

#[test]
fn a_stream_is_held_to_the_limit_through_every_layer() {
    assert_surely(&Reader::new(), padded(zstd, 100), "1>2");
    let endless = padded(zstd, 10_000);
    for file in [
        tar(&[("a.txt.zst", &endless)]),
        zip(&[("a.txt.zst", &endless)]),
        zstd(padded(gzip, 1000)),
        endless,
    ] {
        assert_refused(&Reader::new(), file, LIMIT);
    }
}

#[test]
fn the_limit_is_met_long_before_the_parser_gets_there() {
    let rows = |count| zstd("a b\n".repeat(count));
    // The parser would fail on the row that lacks an end, 32 MiB into the file.
    let file = [rows(8 << 20), zstd("a\n"), rows(1 << 20).repeat(100)].concat();
    assert_refused(&Reader::new(), file, LIMIT);
}

#[test]
fn what_a_tar_archive_holds_beside_the_graph_counts() {
    let archive = tar(&[("a.txt", b"1 2\n")]);
    let file = [zstd(archive), zstd(vec![0; 1 << 20]).repeat(10_000)].concat();
    assert_refused(&Reader::new(), file, LIMIT);
}

#[test]
fn a_zip_member_is_refused_by_the_size_that_it_declares() {
    let mut archive = zip(&[("a.txt", b"1 2\n")]);
    let directory = archive
        .windows(4)
        .position(|at| at == b"PK\x01\x02")
        .unwrap();
    archive[directory + 24..][..4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert_refused(&Reader::new(), archive, LIMIT);
}

#[test]
fn pixels_count() {
    let (side, mut file) = (24_000, Vec::new());
    let mut encoder = png::Encoder::new(&mut file, side, side);
    encoder.set_depth(png::BitDepth::One);
    let mut image = encoder.write_header().unwrap();
    image.write_chunk(png::chunk::IDAT, &[0; 100_000]).unwrap();
    drop(image);
    assert_refused(&Reader::new(), file, LIMIT);
}

#[test]
fn the_pages_and_the_texts_of_parquet_count() {
    let values = vec![ByteArray::from(vec![b'x'; 1 << 20]); 100];
    let schema = "message m { required binary source; required binary target; }";
    let schema = Arc::new(parse_message_type(schema).unwrap());
    for encoding in [Encoding::PLAIN, Encoding::DELTA_BYTE_ARRAY] {
        let properties = WriterProperties::builder()
            .set_dictionary_enabled(false)
            .set_statistics_enabled(EnabledStatistics::None)
            .set_compression(Compression::ZSTD(Default::default()))
            .set_encoding(encoding);
        let mut writer =
            SerializedFileWriter::new(Vec::new(), schema.clone(), properties.build().into())
                .unwrap();
        let mut group = writer.next_row_group().unwrap();
        while let Some(mut column) = group.next_column().unwrap() {
            column
                .typed::<ByteArrayType>()
                .write_batch(&values, None, None)
                .unwrap();
            column.close().unwrap();
        }
        group.close().unwrap();
        assert_refused(&Reader::new(), writer.into_inner().unwrap(), LIMIT);
    }
}

#[test]
fn the_rows_of_parquet_count_in_all_parts_of_a_folder() {
    let part = fixture("expansion/ten-million-rows.parquet");
    let folder = tempfile::tempdir().unwrap();
    for number in 0..50 {
        std::fs::write(folder.path().join(format!("{number}.parquet")), &part).unwrap();
    }
    let error = Reader::new().open(folder.path()).unwrap_err();
    assert_mentions(&error.to_string(), LIMIT);
}
