//! Formats whose lines can pass for the rows of another graph.

use bfs_host::io::{Format, Reader};

use crate::common::*;

#[test]
fn they_are_refused_by_their_extension() {
    for (name, format) in [
        ("g.lgl", "LGL"),
        ("G.HGR", "hMETIS"),
        ("g.gfa.gz", "GFA"),
        ("g_net.tntp", "TNTP"),
        ("g.tgf", "TGF"),
    ] {
        assert_refused(&named(name).header(true), "2 3\n1 2\n2 3\n", &[format]);
        assert_surely(&named(name).format(Format::Snap), "1 2\n", "1>2");
    }
}

#[test]
fn they_are_refused_by_their_signs() {
    for (text, format) in [
        ("# 1\n2 9\n3 3\n# 3\n4 8\n", "LGL"),
        ("# 1\n2 9\n3 3\n", "LGL"),
        ("# 7\n1 2\n# 8\n2 3\n", "--format snap"),
        ("# 2019\n2020 2\n# 2020\n2021 3\n", "LGL"),
        ("# ash\nelm 0.5\n# oak\nyew 2\n", "LGL"),
        ("# ash\nelm\noak\n# elm\noak\n", "LGL"),
        ("H\tVN:Z:1.0\nS\t1\tACGT\n", "GFA"),
        ("S\t1\tAC\nS\t2\t*\nL\t1\t+\t2\t-\t0M\n", "GFA"),
        ("S\tutg1\t*\tLN:i:900\n", "GFA"),
        (
            "<NUMBER OF ZONES> 2\n<END OF METADATA>\n\t1\t2\t;\n",
            "TNTP",
        ),
    ] {
        for form in saved_forms(text).into_iter().take(2) {
            assert_refused(&named("g.txt"), form, &[format]);
        }
    }
}

#[test]
fn edge_lists_that_resemble_them_are_read() {
    let reader = Reader::new().header(false);
    assert_surely(&reader, "# 1\n1 2\n# 2\n2 3\n", "1>2 2>3");
    assert_surely(&reader, "# staff\na,b\nb,c\n", "a>b b>c");
    assert_surely(&reader, "# roads\n1 2\n2 3\n", "1>2 2>3");
    assert_surely(&reader, "# 2019\n1 2\n1 3\n# 2020\n2 3\n", "1>2 1>3 2>3");
    for date in ["2019", "2024-01-05", "20240105"] {
        assert_surely(&reader, format!("# {date}\n1 2\n2 3\n"), "1>2 2>3");
    }
    let steps = "# 1\n2 5\n2 6\n# 2\n3 5\n3 6\n";
    assert_surely(&reader, steps, "2>5 2>6 3>5 3>6");
    let tree = String::from_iter((1..50).map(|child| format!("{child} {}\n", child / 2)));
    assert_eq!(names(&read(&reader, format!("# 50\n{tree}"))).len(), 50);
    assert_surely(&reader, "H\tS\nS\tL\n", "H>S S>L");
}
