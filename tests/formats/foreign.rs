//! Formats that are not read are refused by name, whatever the file is called.

use bfs_host::io::Reader;

use crate::common::*;

#[test]
fn other_formats_are_named() {
    for (text, name) in [
        ("% a remark\n*Network x\n*vertices 2\n1 a\n2 b\n", "Pajek"),
        (
            "# made by hand\nCreator \"a tool, 2\"\ngraph [\n node [ id 1 ]\n]\n",
            "GML",
        ),
        (
            "// a\n/* b\n c */\nstrict graph \"my graph\"\n{\n1 -- 2;\n}\n",
            "DOT",
        ),
        ("digraph roads {\n1 -> 2\n}\n", "DOT"),
        ("nodedef> name\n1\nedgedef> node1,node2\n1,2\n", "GDF"),
        ("<?xml version=\"1.0\"?>\n<gexf>\n</gexf>\n", "GEXF"),
        ("DL n=2\nformat = edgelist1\ndata:\n1 2\n", "UCINET"),
        ("P2\n# a map\n2 1\n255\n0 255\n", "PGM"),
        ("1\t2\n2\t{'weight': 1}\n3\t{}\n", "multi-line adjacency"),
        ("0,0,1,2,3\n1,2,3,0,1\n", "transpose"),
        (
            "x\ta\tb\tc\na\t0\t1\t1\nb\t0\t0\t2.5\nc\t1\t0\t0\n",
            "matrix",
        ),
        (
            "\"a\" \"b\" \"c\"\n\"a\" 0 1 1\n\"b\" 0 0 1\n\"c\" 1 0 0\n",
            "matrix",
        ),
        (",0,1,2\n0,0,1,1\n1,0,0,1\n2,1,0,0\n", "matrix"),
        ("[0, 0] [0, 1]\n[0, 1] [1, 1]\n", "bracket"),
        ("(0, 0),(0, 1),{}\n", "bracket"),
    ] {
        for form in saved_forms(text).into_iter().take(2) {
            assert_refused(&named("g.txt"), form, &[name]);
        }
    }
    assert_refused(&Reader::new(), b"\x93NUMPY\x01\0v\0", &["NumPy", "savetxt"]);
    assert_refused(&Reader::new(), b"ARROW1\0\0", &["Feather", "Parquet"]);
}

#[test]
fn edges_that_resemble_them_are_read() {
    let reader = Reader::new().header(false);
    assert_surely(&reader, "graph theory {}\n", "graph>theory");
    assert_surely(&reader, "P1 P2\n", "P1>P2");
    assert_surely(&reader, "(0, 0)\t(0, 1)\t{}\n", "(0, 0)>(0, 1)");
    assert_surely(&reader, "\"(0, 0)\" \"(0, 1)\"\n", "(0, 0)>(0, 1)");
    assert_surely(&reader.columns(1, 2), "0,7,1,2,3\n1,2,3,0,1\n", "0>7 1>2");
}

#[test]
fn a_shape_that_may_be_another_is_refused() {
    for (text, name) in [
        ("0 1 1 2\n1 0 2 1\n", "transpose"),
        ("0 1 2 3 4\n1 2 3 4 5\n9 9 9 9 9\n", "transpose"),
        ("\"1;2\"\n\"2;3\"\n", "quotes"),
        ("0 5 2\n3 0 4\n7 9 0\n", "matrix"),
        ("0 1 2 3 4\n1 2 3\n2 3 4\n3 4\n4\n", "--format adjlist"),
        ("a b c d\nb c\nc a d\nd a\n", "--format adjlist"),
    ] {
        assert_refused(&Reader::new(), text, &[name]);
    }
}
