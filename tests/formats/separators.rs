//! What separates the fields of a table.

use bfs_host::io::{Format, Reader, Separator};

use crate::common::*;

fn split_at(separator: &str) -> Reader {
    Reader::new().separator(separator.parse().unwrap())
}

#[test]
fn separators_padding_and_extra_columns_change_nothing() {
    assert_all_read_as(
        "1>2 2>3 3>40",
        &[
            "1 2\n2 3\n3 40\n",
            "1\t2\n2\t3\n3\t40\n",
            "1,2\n2,3\n3,40\n",
            "1;2\n2;3\n3;40\n",
            "1|2\n2|3\n3|40\n",
            "  1   2\n  2   3\n  3  40\n",
            "1\t2\n2 3\n3\t40\n",
            "1\t\t2\n2\t3\n3\t40\n",
            "\t1\t2\n\t2\t3\n\t3\t40\n",
            "1 , 2\n2 ,3\n\u{a0}3, 40\u{a0}\n",
            "1,2,\n2,3,\n3,40,\n,,\n,,\n",
            "1,2\n2,3,\n3,40\n",
            "1 2 # first\n2 3\n3 40\n",
            "1\u{200b},2.0\n2e0,\u{2060}3\n3,4E1\n",
            ",1,2\n,2,3\n,3,40\n",
            "1,,2\n2,,3\n3,,40\n",
            "1,2\n\n,\n2,3\n   \n3,40\n",
            "\"1\",\"2\"\n\"2\", \"3\"\n \"3\" ,\" 40 \"\n",
            "\"1\" \"2\"\n\"2\" \"3\"\n3 \"40\"\n",
            "1;2;0,5\n2;3;1,5\n3;40;2,5\n",
            "1 2 0,5\n2 3 1,5\n3 40 2,5\n",
            "1,2,a;b\n2,3,c;d\n3,40,e;f\n",
            "1,2,\"two\nlines\"\n2,3,\"a \"\"b\"\"\"\n3,40,\n",
            "1\t2\t5\" disc\n2\t3\t\"open\n3\t40\t\"A\" road\n",
            "1 2 {'w': 1, 'x': 2}\n2 3 {'w': 1, 'x': 2}\n3 40 {}\n",
            "1,2 # first\n2,3\n3,40\n",
            "1 -> 2\n2 -> 3\n3 -> 40\n",
            "1 2\n1 2\n2 2\n2 3\n3 40\n",
        ],
    );
}

#[test]
fn numbers_with_spaces_between_tabs_follow_the_header_or_the_format() {
    let rows = "9\t82 1\n82 1\t82\n";
    let as_tsv = outline(&read(&Reader::new().format(Format::Tsv), rows));
    assert_eq!(as_tsv, "9>82 1 82 1>82");
    assert_all_read_as(&as_tsv, &[&format!("source\ttarget\n{rows}")]);
    assert_surely(
        &Reader::new().format(Format::Snap).ragged(),
        rows,
        "9>82 82>1",
    );
}

#[test]
fn ids_that_recur_may_hold_another_separator() {
    for id in ["10.1002/x;2-", "sp|P0|X"] {
        for separator in [",", " "] {
            let text = format!("{id}1{separator}{id}2\n{id}2{separator}{id}3\n");
            assert_all_read_as(&format!("{id}1>{id}2 {id}2>{id}3"), &[&text]);
        }
    }
}

#[test]
fn a_second_mark_in_each_row_is_no_doubt_where_the_rows_settle_it() {
    let reader = Reader::new().header(false).columns("1", "2");
    for text in [
        "a;b;0,5\nc;d;1,5\n",
        "a,b,\"x;y\"\nc,d,\"x;z\"\n",
        "a;b;x, y\nc;d;x, z\n",
    ] {
        assert_surely(&reader, text, "a>b c>d");
    }
    assert_surely(&reader, "a,b,x|y\nb,c,x|z\n", "a>b b>c");
}

#[test]
fn rows_that_no_flag_can_split_are_refused_without_one() {
    for (text, hint) in [
        ("a->b\nb->c\n", "spaces around"),
        ("from to\n1--2\n2--3\n", "spaces around"),
        ("a b;\nb c;\n", "nothing after"),
        ("a -> b;\nb -> c;\n", "nothing after"),
    ] {
        let error = Reader::new().read(text.as_bytes()).unwrap_err();
        assert_mentions(&error.to_string(), &["line", hint]);
        assert_eq!(error.advice(), []);
    }
    assert_settled("a->b 5\nb->c 5\n", &["line 1", "arrow"], "a->b>5 b->c>5");
}

#[test]
fn rows_that_two_separators_split_equally_well_are_refused() {
    for (text, separator, expected) in [
        ("x;1,y;2\nx;3,y;4\n", ",", "x;1>y;2 x;3>y;4"),
        ("x;1,a\nx;2,b\n", ",", "x;1>a x;2>b"),
        ("1;a, 2;b\n3;a, 4;b\n", ",", "1;a>2;b 3;a>4;b"),
        ("x;1,5\nx;2,6\n", ",", "x;1>5 x;2>6"),
        ("u,/a;id=1\nv,/b;id=2\n", ",", "u>/a;id=1 v>/b;id=2"),
        ("p|1,q|2\np|3,q|4\n", ",", "p|1>q|2 p|3>q|4"),
        ("u0;a0 p0\nu0;a0 p1\n", "space", "u0;a0>p0 u0;a0>p1"),
        ("u0;a0 p0\nu0;a0 p1\n", ";", "u0>a0 p0 u0>a0 p1"),
        ("u a,b 5\nu a,c 7\n", "space", "u>a,b u>a,c"),
        (
            "sp|P1|A tr|Q1|B\nsp|P1|A tr|Q2|C\n",
            " ",
            "sp|P1|A>tr|Q1|B sp|P1|A>tr|Q2|C",
        ),
        ("Ann Bo 0,5\nAnn Cy 1,5\n", "space", "Ann>Bo Ann>Cy"),
        ("9\t82 1\n82 1\t82\n", "tab", "9>82 1 82 1>82"),
    ] {
        for name in ["-", "g.txt", "g.el"] {
            assert_refused(&named(name), text, &["line 1", "--separator"]);
        }
        assert_refused(
            &Reader::new(),
            format!("Roads\n{text}"),
            &["line 2", "--separator"],
        );
        assert_surely(&split_at(separator).header(false), text, expected);
        let stated = format!("sep={separator}\n{text}");
        assert_surely(&Reader::new().header(false), stated, expected);
    }
    for text in ["u a,b road\nv a,c rail\n", "u,a b\nv,c d,e\nw,f g\n"] {
        assert_refused(&Reader::new(), text, &["line 1", "--separator"]);
    }
    let lists = "u;a p q\nv;b p\n";
    assert_refused(&named("g.adjlist"), lists, &["line 1", "--separator"]);
    assert_surely(
        &split_at("space").name("g.adjlist"),
        lists,
        "u;a>p u;a>q v;b>p",
    );
}

#[test]
fn the_separator_at_which_ids_recur_is_taken() {
    assert_all_read_as("a>b b>c", &["a,b,w;x;y;z\nb,c,w;x;y;z\n"]);
    assert_all_read_as("A B>C D C D>E F", &["A B,C D,\t5\nC D,E F,\t6\n"]);
    assert_all_read_as("1>2 2>3 3>1", &["1\t2 5\n2\t3 6\n3\t1 7\n"]);
    let comics = "Big Ox #1,Big Ox #2\nBig Ox #2,Red Ant #1\n";
    assert_all_read_as("Big Ox #1>Big Ox #2 Big Ox #2>Red Ant #1", &[comics]);
    assert_all_read_as("A B>C D C D>E F", &["A B\tC D\t#x, #y\nC D\tE F\t#x, #z\n"]);
    let remarks = "a b c # hub, core\nb c # leaf, rim\n";
    assert_surely(&named("g.adjlist"), remarks, "a>b a>c b>c");
    assert_surely(&Reader::new(), "a b 0,5\nb c 1,5\n", "a>b b>c");
}

#[test]
fn a_space_within_a_name_is_no_separator() {
    for (text, expected) in [
        (
            "Smith, Jo;Film 0\nSmith, Jo;Film 1\n",
            "Smith, Jo>Film 0 Smith, Jo>Film 1",
        ),
        (
            "Ann Lee;Film 0\nAnn Lee;Film 1\n",
            "Ann Lee>Film 0 Ann Lee>Film 1",
        ),
        ("u;New York\nu;San José\n", "u>New York u>San José"),
        (
            "user 1|item 7\nuser 1|item 8\n",
            "user 1>item 7 user 1>item 8",
        ),
        ("u;old mill\nu;inn\n", "u>inn u>old mill"),
        ("u, p\nu, q\n", "u>p u>q"),
        ("u,p,2024-01-05 10:00\nu,q,2024-01-05 11:00\n", "u>p u>q"),
        ("u;1\tp q\nu;1\tr s\n", "u;1>p q u;1>r s"),
        (
            "wer;was\nu;a b\nu;a c\nwer;a c\n",
            "u>a b u>a c wer>a c wer>was",
        ),
    ] {
        assert_all_read_as(expected, &[text]);
    }
    assert_surely(&named("g.csv"), "u;a p\nu;a q\n", "u>a p u>a q");
}

#[test]
fn any_mark_may_be_named_as_the_separator() {
    for mark in [":", "~", "/", "\u{1f}"] {
        let text = format!("from{mark}to\nAnn Lee{mark}Bo\nBo{mark}\"C{mark}y\"\n");
        assert_surely(&split_at(mark), text, &format!("Ann Lee>Bo Bo>C{mark}y"));
    }
    assert_refused(&Reader::new(), "1:2\n2:3\n", &["line 1", "--separator"]);
    assert_refused(&Reader::new(), "1::2::5\n2::3::5\n", &["a single :"]);
    assert_surely(&split_at(":"), "1::2::5\n2::3::5\n", "1>2 2>3");
    assert_surely(&split_at(","), "sep=;\n1,2\n", "1>2");
    let dimacs = "p sp 2 1\na 1 2 3\n";
    assert_refused(&split_at(","), dimacs, &["gr", "--separator applies"]);
    for bad in ["", "ab", "x", "7", "\"", "\n", "§"] {
        let error = bad.parse::<Separator>().unwrap_err();
        assert_mentions(&error.to_string(), &["not a separator"]);
    }
}

#[test]
fn the_words_of_a_header_are_no_columns() {
    let text = "Transfer from account,Transfer to account\nA B Ltd,C D Plc\nC D Plc,E F Co\n";
    for mark in [",", ";", "\t"] {
        let expected = "A B Ltd>C D Plc C D Plc>E F Co";
        assert_surely(&Reader::new(), text.replace(',', mark), expected);
    }
}
