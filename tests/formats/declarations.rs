//! What a table says about its direction and its ids.

use bfs_host::Direction;
use bfs_host::io::{Format, Reader, WarningKind};

use crate::common::*;

#[test]
fn a_direction_column_holds_row_by_row() {
    for (name, one_way, two_way) in [
        ("Type", "Directed", "UNDIRECTED"),
        ("kind", "directed", "undirected"),
        ("directed", "True", "false"),
        ("is_bidirectional", "0", "1"),
        ("oneway", "yes", "no"),
        ("direction", "forward", "both"),
        ("direction", "one-way", "bi-directional"),
        ("directed:boolean", "true", "false"),
        ("arrow", "->", "<->"),
        ("arrow", "-->", "↔"),
    ] {
        for separator in SEPARATORS {
            let table = |first| {
                format!("from,to,{name}\n1,2,{first}\n2,3,{two_way}\n").replace(',', separator)
            };
            assert_surely(&Reader::new(), table(one_way), "1>2 2>3 3>2");
            assert_surely(&Reader::new().directed(), table(two_way), "1>2 2>3");
            let undirected = read(&Reader::new().strict(), table(two_way));
            assert_eq!(undirected.graph().direction(), Direction::Undirected);
        }
    }
    assert_settled("from,to,direction\n1,2,reverse\n", &["line 2"], "1>2");
    assert_surely(
        &Reader::new(),
        "1 -> 2\n3 <- 2\n3 -- 4\n",
        "1>2 2>3 3>4 4>3",
    );
    assert_surely(
        &Reader::new(),
        "from,to,type\n1,2,road\n2,3,both\n",
        "1>2 2>3",
    );
    assert_settled(
        "from,to,directed\n1,2,0\n2,3,\n",
        &["line 3", "--undirected"],
        "1>2 2>3",
    );
}

#[test]
fn a_column_of_other_types_is_obeyed_where_it_gives_a_direction() {
    let rows = |name: &str| {
        String::from_iter((0..300).map(|at| format!("{name}{at},{name}{},road\n", at + 1)))
    };
    for (header, name) in [("Type", ""), ("edge_type", "v"), ("kind", "")] {
        let table = |last| format!("from,to,{header}\n{}{name}0,{name}9,{last}\n", rows(name));
        let arcs = |text: String| read(&Reader::new().strict(), text).graph().arc_count();
        assert_eq!([table("rail"), table("Undirected")].map(arcs), [301, 302]);
        assert_eq!(arcs(format!("# undirected\n{}", table("Directed"))), 601);
    }
    let compass = "# undirected\nfrom,to,direction\n1,2,north\n2,3,forward\n";
    assert_surely(&Reader::new(), compass, "1>2 2>1 2>3");
    let typed = "user_id,item_id,type\n1,7,click\n2,8,";
    assert_surely(&Reader::new(), format!("{typed}buy\n"), "1>7 2>8");
    assert_settled(format!("{typed}undirected\n"), &["two kinds"], "1>7 2>8");
    assert_surely(
        &Reader::new(),
        "from,to,type,directed\n1,2,road,no\n",
        "1>2 2>1",
    );
}

#[test]
fn a_comment_that_declares_the_graph_undirected_is_obeyed() {
    for comment in [
        "# Undirected graph: ../com-dblp.ungraph.txt",
        "# roads\n% This graph is undirected.",
        "// undirected",
        "# An undirected, unweighted social network",
        "# Road network (undirected)",
        "# type: undirected",
        "#directed=false",
        "# Undirected: true",
        "# Zachary karate club: undirected graph",
        "# Edges are not directed",
        "# Non-directed graph",
        "# Format: undirected edge list",
        "# This file contains an undirected graph",
        "# Each line is an undirected edge",
        "# Undirected graph; self-loops were removed",
        "# Undirected graph, see the read-me",
        "# Edge list of an undirected graph",
        "# Note: edges are undirected",
        "# Edges should be treated as undirected",
        "# Undirected graph version 2",
        "# Directedness: undirected",
        "# karate - undirected",
        "# The network is undirected and unweighted",
        "# Undirected graph where two authors are linked if they wrote a paper",
        "# Friendship network from a survey: undirected graph",
        "# Undirected weighted",
        "# Zachary karate club, undirected graph",
        "# Random undirected graph with 40 nodes",
        "# Karate club: undirected",
        "# Edge list (undirected graph)",
        "# The network is unweighted and undirected.",
        "# Note that the graph is undirected",
        "# Undirected graph with no loops, from the census",
        "# Nodes: 2 Edges: 1 Undirected",
    ] {
        let text = format!("{comment}\n1 2\n");
        assert_surely(&Reader::new(), &text, "1>2 2>1");
        assert_surely(&Reader::new().directed(), &text, "1>2");
    }
    for comment in [
        "# Directed graph (not symmetric)",
        "# This graph is not undirected",
        "# Directed graph, made from an undirected one",
        "# converted from undirected_roads.txt",
        "# Undirected version: see the other file",
        "# Undirected edges were removed",
        "# undirected: false",
        "# Undirected graph: false",
        "# Symmetric key exchange network",
        "# The original graph is undirected",
        "# Note: undirected edges are stored as two arcs",
        "# Made from: undirected graph",
        "# Undirected edges: none",
        "# Symmetric edges: 12",
        "# Undirected edges: 12, directed edges: 19",
        "# Graph type (directed, undirected): directed",
        "# Pass --undirected",
        "# This graph isn't undirected.",
        "# To get an undirected graph, add the reverse of each edge",
        "# Directed version of the undirected karate graph",
        "# Column 3: 1 = one way, 0 = undirected",
        "# Statistics were computed on the undirected graph",
        "# Kinds - directed/undirected",
        "# Treat as undirected if you like",
        "# Can also be read as undirected",
        "# Mean undirected degree 3.2",
        "# Edges should not be treated as undirected",
        "# Undirected graph version is in another file",
    ] {
        assert_surely(&Reader::new(), format!("{comment}\n1 2\n"), "1>2");
    }
    assert_settled(
        "# The largest undirected network here\n1 2\n",
        &["line 1", "--undirected"],
        "1>2",
    );
    assert_surely(&Reader::new(), "1 2\n# undirected\n2 3\n", "1>2 2>3");
    let banner = "%%MatrixMarket matrix coordinate pattern symmetric\n% 2 2 1\n1 2\n";
    assert_surely(&Reader::new().format(Format::Snap), banner, "1>2 2>1");
    assert_refused(&named("g.graph").directed(), "2 1\n2\n1\n", &["--directed"]);
}

#[test]
fn ends_of_two_kinds_are_never_merged() {
    for (header, settled) in [
        (
            ":START_ID(Actor)|:END_ID(Film)",
            "Actor:1>Film:2 Actor:2>Film:3",
        ),
        ("Tree.id,Plot.id", "Tree:1>Plot:2 Tree:2>Plot:3"),
        ("user_idx,item_idx", "user:1>item:2 user:2>item:3"),
        ("Users,Items", "Users:1>Items:2 Users:2>Items:3"),
        ("drug_id,disease_id", "drug:1>disease:2 drug:2>disease:3"),
        ("uid,iid", "u:1>i:2 u:2>i:3"),
        ("userId;movieId", "user:1>movie:2 user:2>movie:3"),
    ] {
        let separator = header.matches(['|', ',', ';']).next().unwrap();
        let table = |rows: &str| format!("{header}\n{}", rows.replace(' ', separator));
        assert_settled(table("1 2\n2 3\n"), &["line 1", "two kinds"], settled);
        assert_surely(&Reader::new(), table("1 7\n2 8\n"), "1>7 2>8");
    }
    for header in [
        "Person.id|Person.id",
        "Person1.id|Person2.id",
        "Source.id|Target.id",
        "n.id|m.id",
        "user_id|friend_id",
        "user|users",
    ] {
        assert_surely(&Reader::new(), format!("{header}\n1|2\n2|3\n"), "1>2 2>3");
    }
}

#[test]
fn spellings_are_one_vertex_only_if_all_ids_are_whole_numbers() {
    for (rows, expected) in [
        ("7;8.0\n8e0;1e+05\n007;7,0\n", "7>8 8>100000 007>7"),
        ("-7.0;+7\n-7;7\n", "-7>7 -7>+7"),
        ("1.1;1.10\n2.0;2\n", "1.1>1.10 2.0>2"),
        ("1.000;2.000\n2.000;3.000\n", "1>2 2>3"),
        ("0;1.000\n1;0.000\n", "0>1 1>0"),
        ("1,0;2,0\n", "1,0>2,0"),
        ("1.234e+09;1.2345678E7\n", "1234000000>12345678"),
    ] {
        assert_surely(&Reader::new(), format!("from;to\n{rows}"), expected);
    }
    assert_surely(&Reader::new().exact_ids(), "from;to\n7;7.0\n", "7>7.0");
    assert_settled("from;to\n1000;1.000\n", &["\"1.000\""], "1000>1.000");
    for rows in ["1;999\n999;1.000\n", "5;999\n999;1.000\n"] {
        let (text, parts) = (
            format!("from;to\n{rows}"),
            ["line 3", "1 or 1000", "--exact-ids"],
        );
        assert_refused(&Reader::new(), &text, &parts);
        assert!(outline(&read(&Reader::new().numeric_ids(), &text)).ends_with("999>1"));
    }
    assert_settled(
        "from,to\na b,a\u{a0}b\n",
        &["one vertex or two"],
        "a b>a\u{a0}b",
    );
}

#[test]
fn rounded_ids_are_refused() {
    for id in [
        "1.23457E+17",
        "4,5E+12",
        "1E+21",
        "1.23457e+06",
        "9007199254740994.0",
        "1.2345678901234568e+17",
    ] {
        assert_settled(
            format!("from;to\n1;2\n2;{id}\n"),
            &["line 3", "rounded"],
            &format!("1>2 2>{id}"),
        );
    }
    let zeroed = "from,to\n123456789012345000,223456789012347000\n";
    assert_refused(&Reader::new(), zeroed, &["line 2", "rounded"]);
}

#[test]
fn a_missing_value_never_becomes_a_hub() {
    for word in [
        "NA", "\\N", "#N/A", "NULL", "nan", "None", "#REF!", "(blank)",
    ] {
        assert_settled(
            format!("from,to\na,b\n{word},b\n"),
            &["line 3", "--exact-ids"],
            "a>b",
        );
        assert_settled(format!("1\t2\n2\t{word}\n"), &["line 2"], "1>2");
    }
    assert_surely(
        &Reader::new(),
        "from,to\n\"NA\",Na\nNan,none\n",
        "NA>Na Nan>none",
    );
}

#[test]
fn weights_are_noticed() {
    let has_weights = |text: &str| read(&Reader::new(), text).has_weights();
    assert!(has_weights("1 2 0.5\n") && has_weights("from,to,Travel Time\n1,2,3\n"));
    assert!(has_weights("1 2 {'kind': 'x', 'weight': 4}\n") && !has_weights("1 2 {}\n"));
    assert!(!has_weights("1 2\n") && !has_weights("from,to,year\n1,2,1999\n"));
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
    }
    for bad in [
        "7.5", "x", "1e20", "7,000", "1e-1", "1.-5", "1e", ".", "inf", "1e999",
    ] {
        assert_refused(&numeric, format!("from;to\n1;{bad}\n"), &["line 2", bad]);
    }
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
    assert_surely(&skipping.exact_ids(), "from,to\nNA,ZA\nZA,\n", "NA>ZA");
}

#[test]
fn two_kinds_need_no_id_in_their_names() {
    let text = "user,item,rating\n1,1,5\n1,2,3\n";
    assert_settled(text, &["user", "item"], "user:1>item:1 user:1>item:2");
}

#[test]
fn an_incoming_row_may_lead_either_way() {
    for [out, into] in [["outgoing", "incoming"], ["OUT", "IN"]] {
        let text = format!("source,target,direction\na,b,{out}\na,c,{into}\n");
        assert_settled(text, &["line 3", into], "a>b a>c");
    }
}

#[test]
fn a_spreadsheets_errors_are_missing_in_any_language() {
    for error in ["#N/D", "#Н/Д", "#WERT!", "#¡REF!", "#NOMBRE?", "#DIV/0!"] {
        let text = format!("source;target\na;b\nb;{error}\n");
        assert_settled(text, &["line 3", "missing"], "a>b");
    }
    assert_surely(&Reader::new(), "source;target\na;#Wow!\n", "a>#Wow!");
}

#[test]
fn a_column_that_says_nothing_does_not_hide_the_direction() {
    for text in [
        "from,to,direction,is_bidirectional\na,b,0,1\n",
        "Source,Target,Direction,Type\na,b,north,Undirected\n",
        "from,to,type,oneway\na,b,Directed,no\n",
    ] {
        assert_surely(&Reader::new(), text, "a>b b>a");
    }
}

#[test]
fn a_loose_word_does_not_override_a_stated_direction() {
    let typed = |other| format!("Source,Target,Type,{other}\n");
    assert_surely(
        &Reader::new(),
        typed("relation_type\na,b,Directed,mutual"),
        "a>b",
    );
    assert_surely(
        &Reader::new(),
        typed("direction\na,b,Directed,both"),
        "a>b b>a",
    );
    assert_settled(
        typed("direction\na,b,Directed,incoming"),
        &["line 2"],
        "a>b",
    );
}

#[test]
fn fewer_edges_than_a_header_counts_need_a_flag() {
    for (text, settled) in [
        ("# Directed graph, Nodes: 3 Edges: 9\n1 2\n", "1>2"),
        ("p edge 2 2\ne 2 1\n", "1>2 2>1"),
        ("% asym\n% 5 2 2\n1 2\n", "1>2"),
        (
            "%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 2\n",
            "1>2",
        ),
    ] {
        assert_settled(text, &["truncated", "--partial"], settled);
    }
    let sample = "# Sample of a graph (Nodes: 9 Edges: 20)\n# Nodes: 2 Edges: 1\n1 2\n";
    assert_surely(&Reader::new(), sample, "1>2");
    assert_refused(
        &Reader::new().partial(),
        "p edge 2 0\ne 2 1\n",
        &["found 1"],
    );
}
