//! Which columns are the ends, and what a table says about its ids and its direction.

use bfs_host::io::{Format, Reader, WarningKind};

use crate::common::*;

const SEPARATORS: [&str; 5] = [",", ";", "\t", "|", " "];
const EDGES: [(u32, u32); 4] = [(10, 20), (10, 30), (20, 30), (30, 40)];
const ARCS: &str = "10>20 10>30 20>30 30>40";

/// `header` above a row for each edge, with each separator. In `row`, `F` and `T` stand for the
/// edge's ends and `N` for its number.
fn tables(header: &str, row: &str) -> [String; 5] {
    let row = |((from, to), number): (&(u32, u32), u32)| {
        let row = row
            .replace('F', &from.to_string())
            .replace('T', &to.to_string());
        row.replace('N', &number.to_string()) + "\n"
    };
    let rows: String = EDGES.iter().zip(1..).map(row).collect();
    SEPARATORS.map(|separator| format!("{header}\n{rows}").replace(',', separator))
}

#[test]
fn names_that_say_which_end_is_which_are_obeyed() {
    for (header, row) in [
        (":END_ID,:START_ID,:TYPE", "T,F,knows"),
        ("since:int,b:END_ID(Tree),a:START_ID(Tree)", "7,T,F"),
        ("_id,_end,_start", "N,T,F"),
        ("key,length,u,v", "0,2.5,F,T"),
        ("v,u", "T,F"),
        ("id,source,from,to", "N,web,F,T"),
        ("source,destination,from,to", "F,T,2001,2003"),
        ("receiver,sender,size", "T,F,7"),
        ("creationDate,Person1Id,Person2Id", "130000000N000,F,T"),
        ("rank,node_a,node_b", "N,F,T"),
        ("head,relation,tail", "F,near,T"),
        ("to_account,from_account,amount", "T,F,7"),
        ("left,right,start_time,end_time", "F,T,7,8"),
        ("column0,column1,column2", "F,T,7"),
    ] {
        for text in tables(header, row) {
            assert_surely(&Reader::new(), text, ARCS);
        }
    }
}

#[test]
fn row_names_are_passed_over() {
    for (header, row) in [
        ("from,to", "N,F,T"),
        ("from,to,", "N,F,T,"),
        ("left,right,weight", "N,F,T,0.5"),
        ("\"left\",\"right\"", "\"N7\",F,T"),
        ("\"\",\"left\",\"right\"", "\"N\",F,T"),
        ("from,to,weight", "eN,F,T,1"),
    ] {
        for text in tables(header, row) {
            assert_surely(&Reader::new(), text, ARCS);
        }
    }
    let reader = Reader::new();
    assert_surely(
        &reader,
        "\"x\" \"y\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n",
        "a>b b>c",
    );
    assert_surely(&reader, ";x;y\n0;a;b\n1;b;c\n", "a>b b>c");
    assert_surely(&reader, "Unnamed: 0,x,y\n0,5,6\n1,6,7\n", "5>6 6>7");
    let [text, ..] = tables("x,y,z", "N,T,7,F");
    assert_surely(&reader.columns("z", "x"), text, ARCS);
}

#[test]
fn a_header_may_leave_out_a_weight() {
    for (text, expected) in [
        ("from to\n1 2 5\n1 3 5\n", "1>2 1>3"),
        ("from to\n1 2 0.5\n2 3 0.7\n", "1>2 2>3"),
        ("from to\n1 2 50\n2 3 70\n", "1>2 2>3"),
        ("from to\n1 2 {}\n3 4 {}\n", "1>2 3>4"),
        ("from,to\n1,2,\n3,4,\n", "1>2 3>4"),
    ] {
        assert_surely(&Reader::new(), text, expected);
    }
}

#[test]
fn what_speaks_against_the_first_two_columns_is_a_warning() {
    for (header, row) in [
        ("index,buyer,seller", "N,F,T"),
        ("nummer,von,nach", "N,F,T"),
        ("", "N,F,T"),
        ("buyer,weight,seller", "F,N0,T"),
        ("timestamp,buyer,seller", "N1,F,T"),
        ("wann,von,nach", "2024-01-0N,F,T"),
        ("", "13000N0000,F,T"),
        ("", "F,0.N,T"),
        ("", "F,knows,T"),
        ("", "vF,knows,vT"),
        ("", "road,vF,vT"),
        ("buyer,seller,from_city,to_city", "F,T,7,8"),
        ("buyer,seller,name1,name2", "F,T,vF,vT"),
        ("region,shop,buyer,seller", "7,8,F,T"),
    ] {
        for text in tables(header, row) {
            let parts = ["column 1", "column 2", "--columns"];
            assert_doubted(&Reader::new(), &text, WarningKind::Columns, &parts);
            let settled = read(&Reader::new().columns(1, 2), text);
            assert!(!settled.warning_kinds().contains(&WarningKind::Columns));
        }
    }
    for row in ["F,T,N", "F,T,0.N,13000N0000", "F,T,road"] {
        for text in tables("", row) {
            assert_surely(&Reader::new(), text, ARCS);
        }
    }
}

#[test]
fn columns_unlike_the_later_ones_are_a_warning() {
    for text in [
        "2 907 1450\n1 1288 3\n3 2 610\n",
        "907 2 1450\n1288 1 3\n2 3 610\n",
        "70312345 907 1450\n5512345 1288 3\n9912345 2 610\n",
        "a b 1 2\nb a 2 3\na a 3 4\nb b 4 1\n",
    ] {
        assert_doubted(&Reader::new(), text, WarningKind::Columns, &["column 3"]);
    }
    let sorted = "1 907 1450\n1 1288 3\n2 5 610\n";
    assert_surely(&Reader::new(), sorted, "1>907 1>1288 2>5");
}

#[test]
fn a_file_that_calls_itself_undirected_names_the_flag() {
    for (text, place) in [
        ("Source;Target;Id;type\n1;2;0;UNDIRECTED\n", "column 4"),
        ("from,to,directed\n1,2,false\n", "column 3"),
        ("1 -- 2\n", "column 2"),
        ("# roads\n% This graph is undirected.\n1 2\n", "line 2"),
    ] {
        assert_doubted(
            &Reader::new(),
            text,
            WarningKind::Direction,
            &[place, "--undirected"],
        );
        assert_surely(&Reader::new().undirected(), text, "1>2 2>1");
    }
    let banner = "%%MatrixMarket matrix coordinate pattern symmetric\n% 2 2 1\n1 2\n";
    let bare = Reader::new().format(Format::Snap);
    assert_doubted(&bare, banner, WarningKind::Direction, &["line 1"]);
    assert_surely(
        &Reader::new(),
        "# Directed graph\nfrom,to,type\n1,2,Directed\n",
        "1>2",
    );
}

#[test]
fn different_id_spaces_are_a_warning() {
    let text = ":END_ID(Film)|:START_ID(Actor)\n1|2\n";
    assert_doubted(&Reader::new(), text, WarningKind::Ids, &["Actor", "Film"]);
}

#[test]
fn numeric_ids_are_equal_if_their_values_are() {
    let numeric = Reader::new().numeric_ids();
    for (spelt, value) in [
        ("7.0", "7"),
        ("7e0", "7"),
        ("+007", "7"),
        ("0.7E1", "7"),
        ("700e-2", "7"),
        ("7,0", "7"),
        ("-0.0", "0"),
        ("-1.5e+01", "-15"),
        ("9007199254740993.0", "9007199254740993"),
        ("1.8446744073709551615e19", "18446744073709551615"),
        ("7.000000000000000000e+00", "7"),
    ] {
        let text = format!("from;to\n1;{spelt}\n{value};1\n");
        let dataset = read(&numeric.clone().strict(), &text);
        let ids = dataset.ids();
        assert_eq!(dataset.graph().vertex_count(), 2, "{spelt}");
        assert_eq!(ids.name(ids.vertex(spelt).unwrap()).to_string(), value);
        if spelt != "+007" {
            assert_doubted(&Reader::new(), text, WarningKind::Ids, &["--numeric-ids"]);
        }
    }
    for bad in [
        "7.5", "x", "1e20", "7,000", "1e-1", "1.-5", "1e", ".", "inf", "1e999",
    ] {
        assert_refused(&numeric, format!("from;to\n1;{bad}\n"), &["line 2", bad]);
    }
    let floats = read(&Reader::new(), "1.0e+00 2.0e+00\n");
    let unknown = floats.ids().vertex("1").unwrap_err();
    assert_mentions(&unknown.to_string(), &["--numeric-ids"]);
    let texts = written(&read(&Reader::new(), "from,to\n1,a\n"), "gbfs");
    assert_refused(&numeric, texts, &["--numeric-ids", "\"a\""]);
}

#[test]
fn incomplete_rows_are_skipped_and_counted_when_asked() {
    let text = "from,to\n1,2\n,8\n9,\n7\n6,NA\n2,3\n";
    assert_refused(&Reader::new(), text, &["line 3", "--skip-incomplete"]);
    let skipping = Reader::new().skip_incomplete();
    let dataset = read(&skipping.clone().strict(), text);
    assert_eq!(names(&dataset), ["1", "2", "3"]);
    assert_eq!(dataset.warning_kinds(), [WarningKind::Note]);
    assert_mentions(&dataset.warnings()[0], &["4 rows"]);
    // Among country codes it is Namibia.
    assert_surely(&skipping, "from,to\nNA,ZA\n", "NA>ZA");
}
