//! Each bad file gets an error with the file, the line and what was expected.

use std::io::{self, Read};

use bfs_host::Error;
use bfs_host::io::{Format, Reader};

use crate::common::*;

#[test]
fn bad_edge_lists() {
    for (text, parts) in [
        ("", &["g.csv", "empty"][..]),
        ("# nothing\n", &["no edges"]),
        ("source,target\n", &["no edges"]),
        (
            "1 2\n3\n4 5\n",
            &["g.csv, line 2", "expected an id in column 2", "\"3\""],
        ),
        ("1\n2\n3\n", &["line 1", "expected an id in column 2"]),
        ("1,2,5\n3,,5\n", &["line 2", "column 2"]),
        ("1,\n1,2\n2,3\n", &["line 1", "column 2"]),
        ("1\t2\t5\n2\t3\t5\n3\t\t5\n", &["line 3", "column 2"]),
        ("a,b\n\"c,d\ne,f\n", &["line 2", "never closed"]),
        ("a,b\n\"c,d\n\"e\",f\n", &["line 2", "quote"]),
        ("1,2,\"a\nb\"\n3\n", &["line 3"]),
        ("<?xml version=\"1.0\"?>\n<graphml>\n", &["XML"]),
        ("<!DOCTYPE html>\n<p>Not found</p>\n", &["web page"]),
        ("{\"from\": 1, \"to\": 2}\n", &["JSON"]),
        ("PK\x03\x04 rest", &["zip"]),
        ("version https://git-lfs.github.com/spec/v1\n", &["Git LFS"]),
        ("\0\0\0\x07\0\0\0\0\x01", &["not text"]),
    ] {
        assert_refused(&named("g.csv"), text, parts);
    }
}

#[test]
fn bad_choices_of_columns() {
    let reader = Reader::new;
    assert_refused(
        &reader().columns("a", "z"),
        "a,b\n1,2\n",
        &["\"z\"", "\"a\", \"b\""],
    );
    assert_refused(&reader().columns(1, 3), "1,2\n", &["column 3", "1 to 2"]);
    assert_refused(&reader().columns(0, 1), "1,2\n", &["column 0", "1 to 2"]);
    assert_refused(&reader().columns(2, "b"), "a,b\n1,2\n", &["twice"]);
    assert_refused(&reader().columns("a", "b"), "a,a,b\n1,2,3\n", &["several"]);
    assert_refused(
        &reader().columns(1, 2),
        "p sp 2 1\na 1 2 3\n",
        &["edge lists", "gr"],
    );
}

#[test]
fn bad_matrix_market() {
    for (rest, parts) in [
        (
            "coordinate real general\n3 3 1\n1 x 1\n",
            &["g.mtx, line 3", "column index", "\"x\""][..],
        ),
        (
            "coordinate real general\n3 3 1\n4 1 1\n",
            &["line 3", "row index of 4", "1 to 3"],
        ),
        (
            "coordinate real general\n3 3 1\n0 1 1\n",
            &["line 3", "out of range"],
        ),
        (
            "coordinate real general\n3 3 1\n1 2\n",
            &["line 3", "a value"],
        ),
        (
            "coordinate real general\n3 3 1\n1 2 abc\n",
            &["line 3", "a value", "\"abc\""],
        ),
        (
            "coordinate pattern general\n3 3 2\n1 2\n",
            &["line 2", "2 entries", "found 1"],
        ),
        (
            "coordinate pattern general\n3 3 1\n1 2\n2 3\n",
            &["1 entries", "found 2"],
        ),
        (
            "coordinate pattern general\n9 9 9000000000\n1 2\n",
            &["9000000000 entries", "found 1"],
        ),
        (
            "coordinate pattern general\n9 9 99000000000000\n",
            &["line 2", "limit"],
        ),
        (
            "coordinate pattern general\n5000000000 5000000000 1\n1 2\n",
            &["line 2", "limit"],
        ),
        (
            "coordinate pattern general\n4000000000 4000000000 1\n1 2\n",
            &["line 2", "isolated"],
        ),
        (
            "coordinate pattern general\n2 3 1\n1 2\n",
            &["2 by 3", "square"],
        ),
        (
            "coordinate pattern general\n3 3\n",
            &["line 2", "number of entries"],
        ),
        ("coordinate pattern general\n", &["size line"]),
        (
            "coordinate pattern lopsided\n",
            &["line 1", "symmetric", "\"lopsided\""],
        ),
        ("array real general\n1 1\n5\n", &["line 1", "coordinate"]),
    ] {
        assert_refused(
            &named("g.mtx"),
            format!("%%MatrixMarket matrix {rest}"),
            parts,
        );
    }
    assert_refused(
        &named("g.mtx"),
        "3 3 1\n1 2\n",
        &["banner", "--format snap"],
    );
}

#[test]
fn bad_files_of_the_other_text_formats() {
    for (name, text, parts) in [
        ("g.gr", "p sp 2 1\na 1 3 1\n", &["line 2", "1 to 2"][..]),
        ("g.gr", "p sp 2 2\na 1 2 1\n", &["2 arcs", "found 1"]),
        ("g.gr", "p sp 2 1\ne 1 2\n", &["line 2", "a FROM TO"]),
        ("g.gr", "a 0 1 5\n", &["line 1", "p sp", "--columns 2,3"]),
        ("g.graph", "3 2\n2\n1 4\n2\n", &["line 3", "1 to 3"]),
        ("g.graph", "3 2\n2\n1 3\n", &["3 vertices", "found 2"]),
        (
            "g.graph",
            "4000000000 1\n2\n1\n",
            &["4000000000 vertices", "found 2"],
        ),
        ("g.graph", "2 1\n2\n1\n1\n", &["line 4", "end of the file"]),
        ("g.graph", "2 5\n2\n1\n", &["10 ends", "found 2"]),
        ("g.graph", "3 1\n2\n3\n\n", &["vertex 1 lists 2"]),
        ("g.graph", "2 1 1\n2 5\n1\n", &["line 3", "edge weight"]),
        ("g.graph", "2 1 10\n5 2\n\n", &["line 3", "weight"]),
        ("g.graph", "2 1 12\n2\n1\n", &["line 1", "format code"]),
        (
            "out.g",
            "% sym unweighted\n% 3 2 2\n1 2\n",
            &["line 2", "3 edges", "found 1"],
        ),
        (
            "out.g",
            "% sym unweighted\n1 2\n2 x\n",
            &["line 3", "\"x\""],
        ),
    ] {
        assert_refused(&named(name), text, parts);
    }
    assert_refused(
        &Reader::new().format(Format::Graphalytics),
        "1 2\n",
        &["three files"],
    );
}

#[test]
fn a_stream_cut_anywhere_is_an_error() {
    let text = "1 2\n2 3\n3 4\n";
    for whole in [gzip(text), zstd(text)] {
        for length in 4..whole.len() {
            assert_refused(&named("g.txt"), &whole[..length], &["g.txt", "truncated"]);
        }
    }
    let mut damaged = gzip(text);
    *damaged.iter_mut().nth_back(5).unwrap() ^= 1;
    assert_refused(&Reader::new(), damaged, &["gzip", "damaged"]);
    let wide = utf16("\u{feff}1 23", u16::to_le_bytes);
    assert_refused(
        &Reader::new(),
        &wide[..wide.len() - 1],
        &["line 1", "encoding"],
    );
}

#[test]
fn a_fault_deep_in_a_large_file_has_its_line() {
    let rows = "1000000,2000000,\"a\r\nb\"\r\n".repeat(150_000);
    assert_refused(
        &Reader::new(),
        format!("from,to,note\r\n{rows}5\r\n{rows}6\r\n"),
        &["line 300002:", "\"5\""],
    );
}

#[test]
fn endless_lines_and_quotes_are_refused_at_the_limit() {
    let endless = |start: &'static str, byte| {
        Reader::new()
            .read(start.as_bytes().chain(io::repeat(byte)))
            .unwrap_err()
            .to_string()
    };
    assert_mentions(&endless("1 2\n3 ", b'4'), &["line 2", "16 MiB"]);
    let rows =
        "3,4,padding to make the rows long enough for the test to be quick\n".repeat(300_000);
    assert_refused(
        &Reader::new(),
        format!("1,2\n2,\"3\n{rows}"),
        &["line 2", "quote", "16 MiB"],
    );
}

#[test]
fn a_missing_file_and_a_folder_are_named() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path().to_owned(), folder.path().join("absent.mtx")] {
        let error = Reader::new().open(&path).unwrap_err();
        assert!(
            matches!(&error, Error::Io { path: named, .. } if *named == path),
            "{error}"
        );
    }
}

#[test]
fn an_unknown_format_lists_the_known_ones() {
    for format in Format::ALL {
        assert_eq!(format.to_string().parse::<Format>().unwrap(), *format);
    }
    assert_mentions(
        &"gml".parse::<Format>().unwrap_err().to_string(),
        &["gml", "mtx, snap"],
    );
}

#[test]
fn a_stream_that_is_cut_off_names_the_line_where_it_stops() {
    for lines in [10, 600_000] {
        let whole = gzip("1 2\n".repeat(lines));
        let cut = [&whole[..], &whole[..5]].concat();
        let line = format!("line {}:", lines + 1);
        assert_refused(&Reader::new(), cut, &[&line, "ends early"]);
    }
}

#[test]
fn a_line_may_hold_any_number_of_stray_quotes() {
    for (separator, field) in [(" ", "\"a"), ("\t", "\"a"), (" ", "\"\"\"")] {
        let strays = format!("{separator}{field}").repeat(500_000);
        let dataset = read(&Reader::new(), format!("1{separator}2{strays}\n"));
        assert_eq!(outline(&dataset), "1>2");
    }
}

#[test]
fn errors_have_a_kind_and_the_system_s_is_the_source() {
    use bfs_host::{ErrorKind, io::Reader};
    use std::{error::Error, io};

    let folder = tempfile::tempdir().unwrap();
    let missing = Reader::new().open(folder.path().join("a.csv")).unwrap_err();
    assert_eq!(missing.kind(), ErrorKind::Io);
    let source = missing.source().unwrap().downcast_ref::<io::Error>();
    assert_eq!(source.unwrap().kind(), io::ErrorKind::NotFound);

    let cut_short = Reader::new().read(&b"%%MatrixMarket matrix"[..]);
    assert_eq!(cut_short.unwrap_err().kind(), ErrorKind::BadFile);
}
