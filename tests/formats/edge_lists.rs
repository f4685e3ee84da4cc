//! Edge lists as people save them.

use bfs_host::io::{Format, Reader, WarningKind};

use crate::common::*;

#[test]
fn headers_titles_counts_and_comments_are_not_edges() {
    assert_all_read_as(
        "1>2 2>3 3>40",
        &[
            "source,target\n1,2\n2,3\n3,40\n",
            "SOURCE ; Target \n1;2\n2;3\n3;40\n",
            "id_1,id_2\n1,2\n2,3\n3,40\n",
            "left right\n1 2\n2 3\n3 40\n",
            "Node A\tNode B\n1\t2\n2\t3\n3\t40\n",
            "\"von\",\"nach\",\"km\"\n1,2,5\n2,3,5\n3,40,5\n",
            "weight,target,source\n9,2,1\n9,3,2\n9,40,3\n",
            ",a,b\n0,1,2\n1,2,3\n2,3,40\n",
            "id,from_id,to_id\n7,1,2\n8,2,3\n9,3,40\n",
            "u,v,from,to\n1,2,7,8\n2,3,7,8\n3,40,7,8\n",
            "Roads\n1 2\n2 3\n3 40\n",
            "Roads of the north, 2024\n\n1 2\n2 3\n3 40\n",
            "Roads of the north\n1,2\n2,3\n3,40\n",
            "Road report,\n,\nsrc,dst\n1,2\n2,3\n3,40\n",
            "Road report,,\nvon,nach,km\n1,2,0\n2,3,0\n3,40,0\n",
            "Exported,2024-05-06\nsrc,dst\n1,2\n2,3\n3,40\n",
            "3\n1 2\n2 3\n3 40\n",
            "3 edges\n1 2\n2 3\n3 40\n",
            "Nodes: 4\nEdges: 3\n1 2\n2 3\n3 40\n",
            "Edges,3\n1,2\n2,3\n3,40\n",
            "100 3\n1 2 5\n2 3 5\n3 40 5\n",
            "#my graph\n1 2\n2 3\n3 40\n",
            "# target source\n2 1\n3 2\n40 3\n",
            "Roads\n\n# target source\n2 1\n3 2\n40 3\n",
            ",0,1\n0,1,2\n1,2,3\n2,3,40\n",
            "subject,predicate,object\n1,p,2\n2,p,3\n3,q,40\n",
            "4\n3\n1,2\n2,3\n3,40\n",
            "40 40 3\n1 2\n2 3\n3 40\n",
            "9 7\nsource target\n1 2\n2 3\n3 40\n",
            "# Nodes: 4 Edges: 3\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n3\t40\n",
            "% it's \"odd\n1,2\n// a, \"b\n2,3\n  # end\n3,40\n",
            "% sym links of the site\n1 2\n2 3\n3 40\n",
            "#src dst\n1 2\n#a remark\n2 3\n3 40\n",
            "```csv\nsrc,dst\n1,2\n2,3\n3,40\n```\n",
            "src,dst\n1,2\n\u{feff}src,dst\n2,3\n3,40\n",
        ],
    );
    assert_eq!(
        outline(&read(&Reader::new(), "sep=;\n1,5;2\n2;3\n")),
        "2>3 1,5>2"
    );
}

#[test]
fn text_ids_are_read_below_any_preamble() {
    assert_all_read_as(
        "Ann>Bo Bo>Cy Cy>Zoë",
        &[
            "Ann Bo\nBo Cy\nCy Zoë\n",
            "Ann Bo\nBo Cy\nCy Zoe\u{308}\nCy Zoë\n",
            "from\tto\tnote\nAnn\tBo\tkin\nBo\tCy\nCy\tZoë\t\n",
            "\u{202a}Ann\u{202c},Bo\u{200e}\nBo,\u{3000}Cy\nCy\u{200d},Zoë\n",
            "From,To\nAnn,Bo\nBo,Cy\nCy,Zoë\n",
            "from_city,to_city\nAnn,Bo\nBo,Cy\nCy,Zoë\n",
            "start_time,end_time,start_stop,end_stop\n8:00,8:10,Ann,Bo\n9:00,9:10,Bo,Cy\n9:30,9:40,Cy,Zoë\n",
            "End Stop;Start Stop\nBo;Ann\nCy;Bo\nZoë;Cy\n",
            "node1\tnode2\nAnn\tBo\nBo\tCy\nCy\tZoë\n",
            "#source,target\nAnn,Bo\nBo,Cy\nCy,Zoë\n",
            "from, to, km\nAnn, Bo, 1\nBo, Cy, 2\nCy, Zoë, 3\n",
            "Ann; Bo; 0.5\nBo; Cy; 0.5\nCy; Zoë; 0.5\n",
            "who,whom,times\nAnn,Bo,1\nBo,Cy,2\nCy,Zoë,3\n",
            "Friends at work\nAnn Bo\nBo Cy\nCy Zoë\n",
            "Friends at work\nAnn,Bo\nBo,Cy\nCy,Zoë\n",
            "Details,,Values\nsource,target,weight\nAnn,Bo,1\nBo,Cy,2\nCy,Zoë,3\n",
            "4 3\nAnn Bo\nBo Cy\nCy Zoë\n",
            "# friends\n#---\nAnn Bo\n# more\nBo Cy\nCy Zoë\n",
            "Ann Bo {'w': 1, 'x': 2}\nBo Cy {'w': 1, 'x': 2}\nCy Zoë {'w': 1, 'x': 2}\n",
        ],
    );
    assert_all_read_as(
        "Doe, Jane>Roe, John Roe, John>say \"hi\"",
        &[
            "\"Doe, Jane\",\"Roe, John\"\n\"Roe, John\", \"say \"\"hi\"\"\"\n",
            "Doe, Jane\tRoe, John\nRoe, John\tsay \"hi\"\n",
            "from;to\nDoe, Jane;Roe, John\nRoe, John;say \"hi\"\n",
        ],
    );
}

#[test]
fn a_rule_below_the_header_is_no_vertex() {
    for text in [
        "src dst\n--- ---\n1 2\n",
        "| src | dst |\n|---|:-:|\n| 1 | 2 |\n",
    ] {
        assert_eq!(names(&read(&Reader::new(), text)), ["1", "2"], "{text:?}");
    }
    assert_all_read_as("+>- ->a", &["from,to\n+,-\n-,a\n"]);
}

#[test]
fn counts_may_include_isolated_vertices_or_each_edge_once() {
    let one_way: String = (0..30)
        .map(|at| format!("{} {}\n", at % 5, at / 5 + 5))
        .collect();
    let both_ways: String = (0..30)
        .map(|at| format!("{0} {1}\n{1} {0}\n", at % 5, at / 5 + 5))
        .collect();
    for (counts, edges) in [("1000 30", one_way), ("11 30", both_ways)] {
        let expected = outline(&read(&Reader::new(), &edges));
        assert_settled(
            format!("{counts}\n{edges}"),
            &["line 1", "--no-header"],
            &expected,
        );
        let gap = read(&named("g.el").strict(), format!("{counts}\n{edges}"));
        assert!(outline(&gap).contains(&counts.replace(' ', ">")));
    }
}

#[test]
fn edges_that_resemble_a_preamble_are_kept() {
    assert_all_read_as(
        "#go>#rust #rust>%20 %20>ann",
        &[
            "#go #rust\n#rust %20\n%20 ann\n",
            "src,dst\n#go,#rust\n#rust,%20\n%20,ann\n",
        ],
    );
    assert_all_read_as("1>2 2>3", &["1 2\n2 3\n#3 #dropped\n#4 #dropped\n"]);
    assert_all_read_as("9>1 #b", &["from;to\n9;\"1 #b\"\n"]);
    assert_all_read_as("1 #b>9", &["from;to\n1 #b;9\n"]);
    assert_all_read_as("0>#1 #1>2", &["0 #1\n#1 2\n"]);
    assert_all_read_as("1>2 a>b b>1", &["a b\nb 1\n1 2\n"]);
    assert_all_read_as("1>2 2>3 x>1", &["x 1\n1 2\n2 3\n"]);
    assert_all_read_as("PAR1>c c>p p>sp", &["PAR1 c\nc p\np sp\n"]);
    assert_all_read_as("1>2 2>3 3>1", &["2 3\n1 2\n3 1\n"]);
}

#[test]
fn ids_keep_their_spelling_and_ascend() {
    let ids = [
        "-9223372036854775808",
        "-1",
        "0",
        "7",
        "4294967296",
        "18446744073709551615",
        "+7",
        "-0",
        "007",
        "18446744073709551616",
        "7.5",
        "7.50",
        "8.0",
        "x",
    ];
    let text: String = ids
        .windows(2)
        .rev()
        .map(|pair| format!("{} {}\n", pair[0], pair[1]))
        .collect();
    let dataset = read(&Reader::new(), text);
    assert_eq!(names(&dataset), ids);
    for (id, vertex) in ids.iter().zip(0..) {
        assert_eq!(dataset.ids().vertex(id).unwrap(), vertex);
    }
    assert_mentions(
        &dataset.ids().vertex("07").unwrap_err().to_string(),
        &["\"07\""],
    );
    assert_eq!(dataset.ids().name(14).to_string(), "");

    let dataset = read(&Reader::new(), "from,to\n\"a\nb\",\u{1b}[2J\n");
    assert_eq!(names(&dataset), ["\u{1b}[2J", "a\nb"]);
    assert!(
        !dataset
            .ids()
            .vertex("\u{1b}")
            .unwrap_err()
            .to_string()
            .contains('\u{1b}')
    );
}

#[test]
fn a_line_within_quotes_is_no_signature() {
    for line in ["% sym", "%%MatrixMarket", "p sp 2 1"] {
        let text = format!("from,to,note\na,b,\"see\n{line}\nabove\"\n");
        assert_eq!(outline(&read(&Reader::new(), text)), "a>b", "{line}");
    }
}

#[test]
fn clean_files_get_no_warning() {
    for text in [
        "1 2\n2 3\n",
        "0,1\n1,2\n",
        "# x\n007 7\n-1 7\n",
        "a,b,w\n1,2,0.5\n",
        "Source,Target\nAnn,Bo\n",
        "from,to\n#a,#b\n",
    ] {
        assert_eq!(read(&Reader::new(), text).warnings(), [""; 0], "{text:?}");
    }
}

#[test]
fn a_doubt_is_refused_with_its_line_and_a_flag_that_settles_it() {
    for (text, parts, settled) in [
        (
            "Boss,Hand\na,b\nb,c\n",
            ["line 1", "--no-header"],
            "a>b b>c",
        ),
        (
            "node1 node2\nnode3 node4\n",
            ["line 1", "--header"],
            "node3>node4",
        ),
        (
            "source sink\nsource a\n",
            ["line 1", "--header"],
            "source>a",
        ),
        (
            "src_a,dst_a\nsrc_b,dst_b\n",
            ["line 1", "--no-header"],
            "src_b>dst_b",
        ),
        ("0,1\nAnn,Bo\n", ["line 1", "--header"], "Ann>Bo"),
        (
            "a,b,km\na,c,1\nc,b,2\n",
            ["line 1", "word above"],
            "a>c c>b",
        ),
        ("Edges,2\na,b\nb,c\n", ["line 1", "--header"], "a>b b>c"),
        ("0;1\n5;6\n6;7\n", ["line 1", "--header"], "5>6 6>7"),
        (
            "4 3\n3 2\n2 1\n1 0\n",
            ["line 1", "--header"],
            "1>0 2>1 3>2",
        ),
        (
            "#mine\n3 4\n1 2\n2 3\n4 3\n",
            ["line 2", "numbers of vertices"],
            "1>2 2>3 4>3",
        ),
        ("9 7\n1 2 5\n2 3 5\n", ["line 1", "unlike"], "1>2 2>3"),
        ("2,\n1,2\n2,3\n", ["line 1", "column 2"], "1>2 2>3"),
        ("1 2\n#2 3\n3 4\n", ["line 2", "--no-comments"], "1>2 3>4"),
        ("from,to\na,b\n%b,c\n", ["line 3", "--comments"], "a>b"),
        ("from;to\na;b\n# b;c\n", ["line 3", "--no-comments"], "a>b"),
        (
            "0 1 0\n1 0 1\n0 1 0\n",
            ["line 1", "adjacency matrix"],
            "0>1 1>0",
        ),
        ("# Nodes: 3 Edges: 2\n1 2\n", ["line 1", "2 edges"], "1>2"),
        (
            "# Nodes: 3\n# Edges: 2\n1 2\n",
            ["line 2", "2 edges"],
            "1>2",
        ),
        ("1: 2\n2: 3\n", ["line 1", "colon"], "1>2 2>3"),
        ("a,b\n1,2\n2,1;2\n", ["line 3", "several"], "1>2 2>1;2"),
        ("1,2,\"a\n2,3,b\"\n3,4,c\n", ["line 1", "quote"], "1>2 3>4"),
    ] {
        assert_settled(text, &parts, settled);
    }
}

#[test]
fn a_header_above_hashtags_is_no_edge() {
    let tags = "tag,with,count\n#a,#b,3\n#b,#c,1\n";
    assert_surely(&Reader::new(), tags, "#a>#b #b>#c");
    for header in ["tag,with,count", "#src,dst,count"] {
        let titled = format!(
            "My graph of tags\n{}",
            tags.replace("tag,with,count", header)
        );
        assert_all_read_as("#a>#b #b>#c", &[&titled]);
    }
    assert_settled("tag,with\n#a,#b\n#b,#c\n", &["line 1"], "#a>#b #b>#c");
}

#[test]
fn a_first_row_is_an_edge_if_its_ids_recur_anywhere() {
    let rows: String = (0..300).map(|at| format!("v{at},v{}\n", at + 1)).collect();
    let dataset = read(&Reader::new().strict(), format!("Ann,Bo\n{rows}v9,Ann\n"));
    assert_eq!(dataset.graph().arc_count(), 302);
    assert_refused(
        &Reader::new(),
        format!("Ann,Bo\n{rows}Ann,Bo\n"),
        &["line 1", "--header"],
    );
}

#[test]
fn a_file_that_bends_its_format_gets_a_warning() {
    for (text, parts) in [
        ("My small graph\n1 2\n2 3\n", ["line 1", "--no-header"]),
        ("3 2\n1 2 0.5\n2 3 0.5\n", ["line 1", "counts"]),
        ("a,b\n1,2\na,b\n2,3\n", ["line 3", "repeats the header"]),
    ] {
        assert_doubted(&Reader::new(), text, WarningKind::Header, &parts);
        assert_eq!(outline(&read(&Reader::new(), text)), "1>2 2>3");
    }
}

#[test]
fn text_is_utf8_unless_a_mark_or_the_caller_says_otherwise() {
    let encoded = |name: &str| Reader::new().encoding(name.parse().unwrap());
    let cyrillic = b"from,to\na,b\n\xcb\xe8\xef\xe0,a\n";
    assert_refused(&Reader::new(), cyrillic, &["line 3", "--encoding"]);
    assert_surely(&encoded("windows-1251"), cyrillic, "a>b Липа>a");
    assert_surely(&encoded("Shift_JIS"), b"from|to\n\x83\x7c|a\n", "ポ>a");
    assert_surely(&encoded("latin1"), "\u{feff}from,to\nZoë,a\n", "Zoë>a");

    let unmarked = utf16("1 2\n2 3\n", u16::to_le_bytes);
    assert_refused(&Reader::new(), &unmarked, &["line 1", "--encoding"]);
    assert_surely(&encoded("utf-16le"), &unmarked, "1>2 2>3");
    let late = ["1 2\n".repeat(400_000).as_bytes(), b"# caf\xe9\n"].concat();
    assert_refused(&Reader::new(), late, &["line 400001", "--encoding"]);
    assert!("utf-9".parse::<bfs_host::io::Encoding>().is_err());
}

#[test]
fn options_settle_the_reading() {
    let reader = Reader::new;
    for (reader, text, expected) in [
        (reader().header(true), "a b\nb c\n", "b>c"),
        (reader().header(true), "0,1\n5,6\n", "5>6"),
        (reader().header(false), "from,to\n1,2\n", "1>2 from>to"),
        (
            reader().header(false),
            "4 3\n1 2\n2 3\n3 4\n",
            "1>2 2>3 3>4 4>3",
        ),
        (reader().comments(false), "1 2\n#2 3\n", "1>2 #2>3"),
        (
            reader().comments(false),
            "#go,ann\nann,bo\n",
            "#go>ann ann>bo",
        ),
        (reader().comments(false), "from,to\n1,2 #b\n", "1>2 #b"),
        (reader().comments(true), "#a b\nb c\n", "b>c"),
        (reader().columns(3, 1), "1,2,3\n4,5,6\n", "3>1 6>4"),
        (reader().columns(2, 3), "a,b,c\n4,5,6\n", "5>6"),
        (
            reader().columns("BOSS", "name"),
            "Staff\nname,age,boss\nAnn,31,Bo\n",
            "Bo>Ann",
        ),
        (
            reader().columns("ToNodeId", "FromNodeId"),
            "# FromNodeId\tToNodeId\n1\t2\n",
            "2>1",
        ),
        (
            reader().columns(2, 3),
            "\"from\" \"to\"\n\"1\" \"a\" \"b\"\n",
            "a>b",
        ),
        (reader().format(Format::Snap), "0,0 0,1\n", "0,0>0,1"),
        (reader().format(Format::Csv), "1 2\n", "1>2"),
        (reader().undirected(), "1 2\n", "1>2 2>1"),
        (reader().comments(false), "1 2\n#2 3\n4 5\n", "1>2 4>5 #2>3"),
    ] {
        assert_eq!(outline(&read(&reader, text)), expected, "{text:?}");
    }
}

#[test]
fn progress_counts_the_bytes_of_the_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let bytes = gzip("1 2\n".repeat(1000));
    std::fs::write(&file, &bytes).unwrap();
    let (sender, reports) = std::sync::mpsc::channel();
    Reader::new()
        .progress(move |done, size| sender.send((done, size)).unwrap())
        .open(&file)
        .unwrap();
    let size = bytes.len() as u64;
    assert_eq!(reports.iter().last(), Some((size, Some(size))));
}

#[test]
fn a_header_above_weights_may_have_names_that_are_ids() {
    let words = "from,to,weight\nfrom,afar,2\nto,from,7\n";
    assert_surely(&Reader::new(), words, "from>afar to>from");
}

#[test]
fn an_edge_between_the_names_of_the_header_is_not_lost() {
    assert_surely(&Reader::new(), "from,to,weight\nfrom,to,2\n", "from>to");
    assert_surely(&Reader::new(), ",0,1\n0,0,1\n1,1,2\n2,2,3\n", "0>1 1>2 2>3");
    let rows = String::from_iter((0..300).map(|at| format!("w{at},w{}\n", at + 1)));
    let text = format!("from,to\n{rows}from,to\nw1,from\nto,w2\n");
    assert_refused(&Reader::new(), &text, &["line 302", "--no-header"]);
    assert!(outline(&read(&Reader::new().header(false), text)).contains("from>to"));
}
