//! Rows that do not fit the rest of their table.

use bfs_host::io::Reader;

use crate::common::*;

#[test]
fn a_row_that_does_not_fit_is_refused_wherever_it_is() {
    for (text, line, settled) in [
        ("from,to\nDoe, Jane,Bo\nBo,Cy\n", "line 2", "Bo>Cy Doe>Jane"),
        (
            "from,to\nDoe, Jane,Bo\nRoe, Jo,Cy\n",
            "line 2",
            "Doe>Jane Roe>Jo",
        ),
        (
            "from,to,note\na,b,\nDoe, Jane,Bo,\n",
            "line 3",
            "Doe>Jane a>b",
        ),
        ("from;to;km\na;b;1\nb c;2\n", "line 3", "a>b b c>2"),
        ("a b\nb old c\nc a\n", "line 2", "a>b b>old c>a"),
        ("1 2 3 4\n2 3\n3 1 4\n", "line 2", "1>2 2>3 3>1"),
        ("from to\na b\n(1 Zeile)\n", "line 3", "(1>Zeile) a>b"),
        ("from,to\na,b\nc,d\nSumme,2\n", "line 4", "Summe>2 a>b c>d"),
        ("from,to\na,b\nTotal,1\n# end\n", "line 3", "Total>1 a>b"),
        (
            "from,to\na,b\nSum,1\nMean,1\n",
            "line 3",
            "Mean>1 Sum>1 a>b",
        ),
        (
            "from,to\na,b\nb,c\n\nMade on,Monday\n",
            "line 5",
            "Made on>Monday a>b b>c",
        ),
        ("from,to,km\na,b,1\nTotal,-,1\n", "line 3", "Total>- a>b"),
        ("4 3\n1 2\n2 3\n3 4\n0 0\n", "line 1", "1>2 2>3 3>4"),
        ("from to\na b\n(1 row)\n", "line 3", "(1>row) a>b"),
        (
            "from;to;km\n1;2;5\nTOTAL;1;5\n;;\n",
            "line 3",
            "1>2 TOTAL>1",
        ),
        ("1;2\n2;3\nSumme;4\n3;4\n", "line 3", "1>2 2>3 3>4 Summe>4"),
    ] {
        assert_settled(text, &[line], settled);
    }
    // Past the sample, and past the first block.
    for (separator, weight) in [(" ", ""), (",", ""), ("\t", "\t1.5"), (" ", " 7")] {
        let rows: String = (1..=120_000)
            .map(|at| format!("{at}{separator}{}{weight}\n", at + 1))
            .collect();
        for last in ["1 2 3 4", "7 NULL 1", "? 7 1", "7 8.5 1"] {
            let fields = if last.len() == 7 && last.starts_with('1') {
                4
            } else {
                2 + weight.len().min(1)
            };
            let last: Vec<_> = last.split(' ').take(fields).collect();
            assert_refused(
                &Reader::new(),
                format!("{rows}{}\n", last.join(separator)),
                &["line 120001"],
            );
        }
    }
}

#[test]
fn a_second_table_is_refused_at_its_header() {
    let rows = String::from_iter((0..100_000).map(|at| format!("Ann {at},Ann {}\n", at + 1)));
    for (second, line) in [
        ("from,to", "line 100002"),
        ("target,source", "line 100002"),
        ("node1,node2", "line 100002"),
        ("from_account,to_account", "line 100002"),
        ("Id,Label", "line 100002"),
        ("\nwer,wen", "line 100003"),
        (",\n# staff\nwer,wen", "line 100004"),
    ] {
        let text = format!(
            "source,target\n{rows}{second}\nAnn 1,Bo\n{}",
            "Bo,Cy\n".repeat(9)
        );
        assert_refused(&Reader::new(), text, &[line, "another table"]);
    }
    assert_settled(
        "from,to\na,b\nsrc,dst\nb,a\n",
        &["line 3"],
        "a>b b>a src>dst",
    );
    for (rows, expected) in [
        ("a,b\nx,y\nb,c\n", "a>b b>c x>y"),
        ("node7,node8\nnode1,node2\n", "node1>node2 node7>node8"),
        ("a,b\nstart,end\nend,a\n", "a>b end>a start>end"),
        ("\na,b\n\nc,d\n\ne,f\n\ng,h\n", "a>b c>d e>f g>h"),
        ("a,b\nb,c\n# apart\nd,e\n", "a>b b>c d>e"),
        ("BP,Eni\nTotal,Repsol\n", "BP>Eni Total>Repsol"),
        ("a,b\n\nb,c\nd,e\n", "a>b b>c d>e"),
        ("a,b\n\n# apart\nm,n\nd,e\n", "a>b d>e m>n"),
        ("A,B\nC,D\nD,E\nid,id\n", "A>B C>D D>E"),
        ("a,b\nb,c\nc,d\nd,e\nX 1,Y 2\n", "X 1>Y 2 a>b b>c c>d d>e"),
        ("u_1,v_1\nu_2,v_2\n", "u_1>v_1 u_2>v_2"),
        ("gene3,user3\ngene1,user1\n", "gene1>user1 gene3>user3"),
    ] {
        assert_surely(&Reader::new(), format!("from,to\n{rows}"), expected);
    }
}

#[test]
fn a_cell_that_holds_several_ids_is_refused() {
    for cell in [
        "Bo;Zed",
        "Bo | Cy",
        "Bo, Cy",
        "Bo Cy",
        "Bo\nCy",
        "['Bo', 'Cy']",
        "1,2",
        "1 2",
        "{1,2}",
    ] {
        let text = format!("from,to\nBo,Cy\n1,2\nAnn,\"{cell}\"\n");
        assert_settled(
            text,
            &["line 4", "several"],
            &format!("1>2 Ann>{cell} Bo>Cy"),
        );
    }
    for (rows, expected) in [
        ("Bo\tBo, Jr\n", "Bo>Bo, Jr"),
        ("a\ta, b\na, b\tb\n", "a>a, b a, b>b"),
        ("/cart\t/cart;jsessionid=7\n", "/cart>/cart;jsessionid=7"),
        ("T\tAT&amp;T\n", "T>AT&amp;T"),
    ] {
        assert_surely(&Reader::new(), format!("from\tto\n{rows}"), expected);
    }
    for mark in [", ", " | "] {
        let towns = String::from_iter((0..40).map(|at| format!("Ann\tTown {at}{mark}Ohio\n")));
        let text = format!("from\tto\n{towns}Paris\tParis{mark}Texas\nAnn\tTexas\n");
        assert_eq!(names(&read(&Reader::new(), text)).len(), 44);
    }
}

#[test]
fn a_last_row_whose_word_is_a_vertex_is_no_total() {
    let reader = Reader::new();
    assert_surely(
        &reader,
        "from,to\nsum,total\ntotal,5\n",
        "sum>total total>5",
    );
    let years = "from,to\na,b\nb,c\nc,d\nd,e\ne,1999\n";
    assert_surely(&reader, years, "a>b b>c c>d d>e e>1999");
}

#[test]
fn a_second_header_of_any_words_is_refused_if_it_is_unlike_the_rows() {
    let words = ["ann", "bo", "cy", "di", "ed", "flo", "gus"];
    for (spelling, weight, second) in [
        ("@1", "", "Von,Nach"),
        ("@", "", "Von,Nach"),
        ("Mx @", "", "kuka,kenet"),
        ("@.org", "", "От,Кому"),
        ("@", ",0.5", "von,nach,km"),
    ] {
        let ids = words.map(|word| spelling.replace('@', word));
        let rows = Vec::from_iter(ids.windows(2).map(|ends| ends.join(",") + weight + "\n"));
        let (above, below) = (rows[..3].concat(), rows[3..].concat());
        let header = format!("from,to{}\n", weight.replace("0.5", "weight"));
        for separator in [",", ";", "\t"] {
            let table = format!("{above}{second}\n{below}").replace(',', separator);
            assert_refused(
                &Reader::new().header(false),
                &table,
                &["line 4", "another table"],
            );
            let table = header.replace(',', separator) + &table;
            assert_refused(&Reader::new(), &table, &["line 5", "--exact-ids"]);
            assert_eq!(names(&read(&Reader::new().exact_ids(), table)).len(), 9);
        }
        // A word that meets another id is a vertex.
        let word = second.split(',').next().unwrap();
        let joined = format!(
            "{header}{above}{second}\n{below}{word},{}{weight}\n",
            ids[0]
        );
        assert_eq!(names(&read(&Reader::new().strict(), joined)).len(), 9);
    }
    let numbers = "1,2\n2,3\nChef,Kraft\n1,3\n";
    assert_refused(&Reader::new(), numbers, &["line 3", "another table"]);
    let apart = "from,to,km\nAnn,Bo,1\nBo,Cy,2\nDi,Ed,NA\nFlo,Gus,inf\nCy,Ann,3\n";
    assert_surely(&Reader::new(), apart, "Ann>Bo Bo>Cy Cy>Ann Di>Ed Flo>Gus");
}

#[test]
fn a_remark_or_a_list_is_not_taken_for_a_name() {
    for separator in [",", "\t", ";"] {
        let text = "source,target\nAda,Bo  # met at school\nBo,Cy\n".replace(',', separator);
        assert_settled(
            text,
            &["line 2", "one vertex or two"],
            "Ada>Bo  # met at school Bo>Cy",
        );
    }
    assert_surely(&Reader::new(), "from,to\nBat,Bat #5\n", "Bat>Bat #5");
    for cell in [
        r#""['b', 'c']""#,
        "['b']",
        "[7 8]",
        r#""{7,8}""#,
        r#""[""b""]""#,
    ] {
        let text = format!("source,target\na,{cell}\nb,d\n");
        assert_refused(&Reader::new(), text, &["line 2", "looks like several"]);
    }
}

#[test]
fn punctuation_in_adjacency_lists_is_not_taken_for_ids() {
    for row in [
        "a: b, c",
        "a: b; c",
        "a: [b, c]",
        "a: [b]",
        "a -> b c",
        "a : b c",
    ] {
        let text = format!("{row}\n{}\n", row.replace('a', "d"));
        assert_refused(&named("g.adjlist"), text, &["line 1", "--exact-ids"]);
    }
    assert_surely(&named("g.adjlist"), "a: b c\nb: c\n", "a>b a>c b>c");
}
