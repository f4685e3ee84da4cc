//! Which columns are the ends.

use bfs_host::io::Reader;
use fastrand::Rng;

use crate::common::*;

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
        ("Ziel,Quelle", "T,F"),
        ("X,ego,alter", "N0,F,T"),
        ("id,source,from,to", "N,web,F,T"),
        ("source,destination,from,to", "F,T,2001,2003"),
        ("subject,predicate,object,source", "F,near,T,web"),
        ("id,src,dst,source", "N,F,T,web"),
        ("src,dst,target", "F,T,1"),
        ("source,destination,amount,target", "F,T,7,1"),
        ("sender,to,subject", "F,T,Hello"),
        ("origin,destination,source_id", "F,T,N"),
        ("date,origin,destination,source", "2024-01-0N,F,T,web"),
        ("source,origin,destination", "web,F,T"),
        ("source,origin,target", "F,web,T"),
        ("id,from,to,source", "N,F,T,web"),
        ("source,from,to", "web,F,T"),
        ("from_stop,from_stop_id,to_stop,to_stop_id", "vF,F,vT,T"),
        ("to_port,from_port,address", "T,F,here"),
        ("src_addr,dst_addr,src_port,dst_port", "F,T,N00,80"),
        ("id1,id2,name1,name2", "F,T,vF,vT"),
        ("mode,purpose,origin,destination", "1,1,F,T"),
        ("caller,callee,start_line,end_line", "F,T,7,8"),
        ("source,relation,target,from,to", "F,near,T,7,8"),
        ("source_id,source_name,target_name,target_id", "F,vF,vT,T"),
        ("from_id,from_name,to_name,to_id", "F,vF,vT,T"),
        (
            "from_stop_name,from_stop_id,to_stop_name,to_stop_id",
            "vF,F,vT,T",
        ),
        ("sender,subject,recipient", "F,Hello,T"),
        ("id,caller,callee,from,to", "N,F,T,10:0N,11:0N"),
        ("src_ip,dst_ip,src_bytes,dst_bytes", "F,T,70,80"),
        ("from,to,source,target", "2007,2008,F,T"),
        ("start_node,end_node,from,to", "F,T,0,350"),
        ("source_id,target_id,source,target", "F,T,Bo,Bo"),
        ("OBJECTID,from_id,dest_id", "N,F,T"),
        ("OBJECTID,u,v,source", "N,F,T,osm"),
        ("From,Subject,Recipient", "F,Hello,T"),
        ("author_id,recipient_id,subject", "F,T,Hello"),
        ("src,origin,dest", "F,web,T"),
        ("dest,orig", "T,F"),
        ("dstip,srcip", "T,F"),
        ("TOCOMID,FROMCOMID,today", "T,F,7"),
        (":START_ID,source,:END_ID", "F,web,T"),
        ("target,source,destination", "1,F,T"),
        ("source,source_id,target_id", "web,F,T"),
        ("to,sender", "T,F"),
        ("recipient,from", "T,F"),
        ("receiver,sender,size", "T,F,7"),
        ("creationDate,Person1Id,Person2Id", "130000000N000,F,T"),
        ("code,region,node1,node2", "eN,north,F,T"),
        ("rank,node_a,node_b", "N,F,T"),
        ("head,relation,tail", "F,near,T"),
        ("to_account,from_account,amount", "T,F,7"),
        ("pathway_id,from_stop_id,to_stop_id", "wN,F,T"),
        ("year,month,origin_city_id,dest_city_id", "2024,N,F,T"),
        ("src_ip,src_port,dst_ip,dst_port", "F,N0,T,80"),
        ("to_port,from_port,ships", "T,F,7"),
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
        ("year,from,to,weight", "N,200N,F,T,0.5"),
        ("from,label,to", "N,F,road,T"),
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
    assert_refused(
        &reader,
        "from to\n1 1 7\n2 1 8\n3 1 9\n",
        &["--columns 2,3"],
    );
    assert_surely(&reader, ",end,start\n0,b,a\n1,c,b\n", "a>b b>c");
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
        ("from to\n1 2 {}\n3 4 {}\n", "1>2 3>4"),
        ("from,to\n1,2,\n3,4,\n", "1>2 3>4"),
    ] {
        assert_surely(&Reader::new(), text, expected);
    }
}

#[test]
fn a_path_with_unnamed_weights_is_not_taken_for_row_names() {
    for (top, count) in [("Road network", 4), ("from to", 2), ("Von Nach", 300)] {
        let rows = (1..=count).map(|at| format!("{at} {} {}\n", at + 1, 5 + at % 3));
        let path = Vec::from_iter((1..=count).map(|at| format!("{at}>{}", at + 1)));
        let text = format!("{top}\n{}", String::from_iter(rows));
        assert_settled(text, &["line 1", "--columns 2,3"], &path.join(" "));
    }
}

#[test]
fn what_speaks_against_the_first_two_columns_is_refused() {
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
        ("day,from_bank,account,to_bank,account.1", "1,7,F,8,T"),
        ("day,buyer,seller,from_city,to_city", "1,F,T,7,8"),
        ("id,parent_id,start_line,end_line", "F,T,7,8"),
        ("src_port,dst_port,src_ip,dst_ip", "5N00,80,vF,vT"),
        ("tie_id,left,right", "9N0N,F,T"),
        ("", "N.,F,T"),
        ("Jahr,start,end", "7,F,T"),
        ("edge,x,y", "7,F,T"),
        ("a,n,b", "F,7,T"),
        ("region,shop,buyer,seller", "7,8,F,T"),
        ("", "5N0,7N0,road,vF,vT"),
    ] {
        for text in tables(header, row) {
            let parts = ["column 1", "column 2", "--columns"];
            assert_refused(&Reader::new(), &text, &parts);
            read(
                &Reader::new()
                    .columns(1, 2)
                    .header(!header.is_empty())
                    .strict(),
                text,
            );
        }
    }
    for row in ["F,T,N", "F,T,0.N,13000N0000", "F,T,road"] {
        for text in tables("", row) {
            assert_surely(&Reader::new(), text, ARCS);
        }
    }
}

#[test]
fn columns_unlike_the_later_ones_are_refused() {
    for text in [
        "2 907 1450\n1 1288 3\n3 2 610\n",
        "907 2 1450\n1288 1 3\n2 3 610\n",
        "70312345 907 1450\n5512345 1288 3\n9912345 2 610\n",
        "New York Boston\nLos Angeles Denver\n",
        "1 907 1450\n1 1288 3\n2 5 610\n",
        "n,start,end\n1,1,2\n1,1,3\n1,2,4\n1,2,5\n1,3,6\n1,2,7\n",
        "1 1 2 1\n2 3 3 1\n3 4 3 1\n",
        "2014 2 3\n1993 2 4\n",
        "1 5 2\n1 3 3\n1 3 4\n2 4 5\n",
        "500 335 748\n504 335 832\n507 748 335\n511 832 748\n",
        "a b 1 2\nb a 2 3\na a 3 4\nb b 4 1\n",
    ] {
        assert_refused(&Reader::new(), text, &["line 1", "column 3"]);
    }
    let timed = "1 2 5 0\n2 3 1 1\n3 4 2 2\n4 1 3 3\n1 3 2 4\n";
    assert_surely(&Reader::new(), timed, "1>2 1>3 2>3 3>4 4>1");
    assert_surely(&Reader::new(), "1 2 5\n1 3 7\n", "1>2 1>3");
    assert_surely(&Reader::new(), "1 2 5\n2 3 3\n3 4 1\n", "1>2 2>3 3>4");
}

#[test]
fn row_numbers_and_years_are_no_ends_though_they_equal_ids() {
    let mut random = Rng::with_seed(1);
    for (rows, ids) in [(6, 6), (40, 30), (300, 200), (300, 100_000)] {
        let mut edges: Vec<_> = (0..rows)
            .map(|at| [at % ids / 2, random.u32(..ids)])
            .collect();
        for _ in ["sorted", "shuffled"] {
            let numbered = (edges.iter().zip(1..)).map(|([u, v], row)| format!("{row},{u},{v}\n"));
            let text = format!("Zeile,Von,Nach\n{}", String::from_iter(numbered));
            assert_refused(&Reader::new(), text, &["--columns"]);
            random.shuffle(&mut edges);
        }
    }
    let dated = (1800..2100).map(|id| format!("{},{id},{}\n", 1990 + id * 7 % 11, id + 1));
    assert_refused(&Reader::new(), String::from_iter(dated), &["--columns"]);
}

#[test]
fn keys_with_gaps_and_a_dash_between_the_ends_are_no_ends() {
    let mut random = Rng::with_seed(1);
    for ids in [600, 10_000_000] {
        let mut id = || random.u32(..ids);
        let keyed = (0..300).map(|at| format!("{},{},{}\n", 5000 + 3 * at + at % 2, id(), id()));
        assert_refused(&Reader::new(), String::from_iter(keyed), &["--columns"]);
    }
    // Each vertex of a tree has one row too.
    let tree = (1..300).map(|at| format!("{},{},{}\n", 2 * at, at / 2 * 2, random.u32(1..10)));
    let tree = read(&Reader::new().strict(), String::from_iter(tree));
    assert_eq!(tree.graph().vertex_count(), 300);
    for text in ["a - b\nb - c\n", "1 - 2\n2 - 3\n"] {
        assert_refused(&Reader::new(), text, &["line 1", "--columns"]);
    }
    assert_surely(&Reader::new().columns(1, 3), "1 - 2\n2 - 3\n", "1>2 2>3");
}

#[test]
fn a_column_that_is_known_for_weights_is_no_rival() {
    let rows = "1 7 8\n2 9 7\n3 8 9\n";
    assert_refused(&Reader::new(), rows, &["--columns"]);
    assert_surely(&named("g.wel"), rows, "1>7 2>9 3>8");
    assert_surely(
        &Reader::new(),
        format!("buyer seller cost\n{rows}"),
        "1>7 2>9 3>8",
    );
}

#[test]
fn a_clock_before_the_ends_is_no_end() {
    let contacts = "140 57 32\n160 57 91\n500 57 59\n520 57 59\n560 59 91\n";
    assert_refused(&Reader::new(), contacts, &["column 3", "--columns"]);
    let ticks = "20 20 3\n20 5 4\n40 3 9\n60 7 2\n80 1 8\n";
    assert_refused(&Reader::new(), ticks, &["column 3", "--columns"]);
    let offset = "23 57 32\n43 57 91\n63 23 59\n83 57 59\n103 59 91\n";
    assert_refused(&Reader::new(), offset, &["column 3", "--columns"]);
    let round_ids = "10 20 7\n20 30 3\n30 40 9\n40 10 7\n";
    assert_surely(&Reader::new(), round_ids, "10>20 20>30 30>40 40>10");
}

#[test]
fn names_of_ends_may_be_those_of_attributes() {
    for text in [
        "drug,target,source\naspirin,PTGS1,DrugBank\nibuprofen,PTGS2,ChEMBL\n",
        "employee,manager,from,to\nAnn,Bo,2019-01-01,2020-06-30\n",
        "employee,manager,from,to\nAnn,Bo,2019,2020\n",
        "id,manager,from,to\n2,1,2019-01-01,2020-06-30\n",
    ] {
        assert_refused(
            &Reader::new(),
            text,
            &["the ends may not be column 3", "--columns"],
        );
    }
    for text in [
        "compound,target_name,source_name\naspirin,PTGS1,ChEMBL\n",
        "drug_id,target_id,source_id\n7,8,1\n",
        "id,tf,target,source\n1,TP53,MYC,TRRUST\n",
        "Source,Regulator,Target\nTRRUST,TP53,MYC\nTRRUST,MYC,CDK4\n",
    ] {
        assert_refused(
            &Reader::new(),
            text,
            &["where a row came from", "--columns"],
        );
    }
    let namesakes = "from_name,to_name,from_id,to_id\nAnn,Bo,1,2\nBo,Cy,4,3\n";
    for text in [namesakes, &namesakes.replace('_', "_stop_")] {
        assert_refused(&Reader::new(), text, &["named like a pair", "--columns"]);
    }
    assert_surely(&Reader::new(), "id,u,v\n1,2001,2002\n", "2001>2002");
    assert_surely(&Reader::new(), "id,target,source\ne,b,a\n", "a>b");
}

#[test]
fn the_header_of_a_reset_index_is_no_edge() {
    let read_back = "Unnamed: 0,0,1\n0,5,6\n1,6,7\n";
    assert_surely(&Reader::new(), read_back, "5>6 6>7");
    let text = "index,0,1\n0,Ann,Bo\n1,Bo,Cy\n";
    assert_refused(&Reader::new().columns(2, 3), text, &["line 1", "--header"]);
    assert_surely(
        &Reader::new().header(true).columns(2, 3),
        text,
        "Ann>Bo Bo>Cy",
    );
}

/// Makes a field of the row with this number.
type Attribute = fn(&mut Rng, u32) -> String;

const COUNT: Attribute = |random, _| random.u32(1..10).to_string();
const LENGTH: Attribute = |random, _| random.u32(1..100_000).to_string();
const YEAR: Attribute = |random, _| random.u32(1990..2020).to_string();
const TIME: Attribute = |random, _| random.u32(1_600_000_000..1_700_000_000).to_string();
const KEY: Attribute = |_, row| (7000 + 3 * row + row % 2).to_string();
const SIGN: Attribute = |random, _| random.choice(["-1", "1"]).unwrap().into();
const LABEL: Attribute = |random, _| random.choice(["road", "rail", "ferry"]).unwrap().into();

/// 300 random edges among `ids`, between the attributes `before` and `after` them, and their arcs.
fn attributed(
    (ids, prefix, is_sorted): (u32, &str, bool),
    before: &[Attribute],
    after: &[Attribute],
) -> (String, NamedArcs) {
    let mut random = Rng::with_seed(ids.into());
    let mut edges = Vec::from_iter((0..300).map(|_| [(); 2].map(|()| random.u32(..ids))));
    if is_sorted {
        // The first rows of a sorted list have few sources.
        edges.iter_mut().for_each(|[from, _]| *from %= 100);
        edges.sort_unstable();
    }
    edges.retain(|[from, to]| from != to);
    let (mut text, mut arcs) = (String::new(), NamedArcs::new());
    for (edge, row) in edges.into_iter().zip(0..) {
        let ends = edge.map(|end| format!("{prefix}{end}"));
        let [before, after] = [before, after]
            .map(|columns| Vec::from_iter(columns.iter().map(|field| field(&mut random, row))));
        text += &([&before, &ends[..], &after].concat().join(",") + "\n");
        arcs.insert(ends.into());
    }
    (text, arcs)
}

fn graphs() -> impl Iterator<Item = (u32, &'static str, bool)> {
    let spellings = [(60, ""), (300, ""), (300, "v"), (10_000_000, "")];
    (spellings.into_iter()).flat_map(|(ids, prefix)| [false, true].map(|by| (ids, prefix, by)))
}

#[test]
fn attributes_before_unnamed_ends_are_never_taken_for_them() {
    let attributes = [COUNT, LENGTH, YEAR, TIME, KEY, LABEL, SIGN];
    let single = attributes.map(|attribute| vec![attribute]);
    let double = [[COUNT, COUNT], [LABEL, LABEL], [KEY, YEAR], [TIME, TIME]].map(Vec::from);
    for (case, before) in single.into_iter().chain(double).enumerate() {
        for graph in graphs() {
            let (rows, expected) = attributed(graph, &before, &[]);
            let names = ["eins", "zwei", "drei", "vier"][..before.len() + 2].join(",");
            for (has_header, text) in [(true, format!("{names}\n{rows}")), (false, rows)] {
                let reader = Reader::new().header(has_header);
                let error = reader
                    .read(text.as_bytes())
                    .map(|_| (case, graph, has_header));
                assert_mentions(&error.unwrap_err().spelt(flag), &["line 1", "--columns"]);
                let reader = reader.columns(before.len() + 1, before.len() + 2);
                assert_eq!(arcs(&read(&reader.strict(), text)), expected);
            }
        }
    }
}

#[test]
fn row_numbers_out_of_order_are_no_ends() {
    let index: Attribute = |_, row| (row * 77 % 300).to_string();
    for graph in graphs().filter(|graph| graph.0 <= 300) {
        let (text, _) = attributed(graph, &[index], &[]);
        assert_refused(&Reader::new(), text, &["--columns"]);
    }
}

#[test]
fn a_bare_edge_list_may_have_attributes_after_its_ends() {
    for after in [
        &[COUNT][..],
        &[LENGTH],
        &[YEAR],
        &[LABEL],
        &[SIGN],
        &[COUNT, TIME],
    ] {
        for graph in graphs() {
            let (text, expected) = attributed(graph, &[], after);
            let reader = Reader::new().header(false).strict();
            assert_eq!(arcs(&read(&reader, text)), expected);
        }
    }
}

#[test]
fn sorted_rows_are_judged_by_more_than_their_start() {
    let mut random = Rng::with_seed(1);
    let mut table = |header: &str, row: fn(&mut Rng, u32) -> [u32; 3]| {
        let rows = (0..5000).map(|at| row(&mut random, at).map(|id| id.to_string()).join(","));
        format!("{header}\n{}", Vec::from_iter(rows).join("\n"))
    };
    for header in ["", "eins,zwei,drei"] {
        let triples = table(header, |random, at| {
            [at / 20, random.u32(..20), random.u32(..900)]
        });
        let by_relation = table(header, |random, at| {
            [random.u32(..900), at / 250, random.u32(..900)]
        });
        let snapshots = table(header, |random, at| {
            [at / 500, at % 500 / 2, random.u32(..250)]
        });
        for text in [triples, by_relation, snapshots] {
            assert_refused(&Reader::new(), text, &["column 3", "--columns"]);
        }
        let edges = table(header, |random, at| {
            [at / 50, random.u32(..100), random.u32(1..40)]
        });
        assert_eq!(names(&read(&Reader::new().strict(), edges)).len(), 100);
    }
    let keyed = table("mark_id,user_id,film_id", |random, at| {
        [at, random.u32(..500), random.u32(..50)]
    });
    assert_refused(&Reader::new(), keyed, &["column 3", "--columns"]);
}

#[test]
fn fractions_are_no_ids_though_some_are_whole() {
    assert_surely(&Reader::new(), "1 7 7\n2 8 0.5\n3 9 8\n", "1>7 2>8 3>9");
}

#[test]
fn under_unusual_names_only_shared_ids_show_the_ends() {
    let rows = "10,71,3\n11,72,5\n10,73,4\n";
    assert_surely(&Reader::new(), rows, "10>71 10>73 11>72");
    let parts = ["column 3", "--columns"];
    assert_refused(&Reader::new(), format!("Kunde,Ware,Menge\n{rows}"), &parts);
    let games = "round,white,black\n1,1,2\n1,3,4\n2,1,3\n2,2,4\n3,1,4\n3,2,3\n";
    assert_refused(&Reader::new(), games, &parts);
    let sales = (0..900).map(|at| format!("{},{},{}\n", at * 7 % 200, at * 11 % 400, 9000 + at));
    assert_refused(
        &Reader::new(),
        format!("Laden,Kunde,Ware\n{}", String::from_iter(sales)),
        &parts,
    );
    let split = "n,x,y\n1,2,70\n2,1,71\n1,2,72\n";
    assert_refused(&Reader::new(), split, &["named like a pair"]);
    let linked = "Kunde,Ware,Menge\n10,11,3\n11,12,5\n";
    assert_surely(&Reader::new(), linked, "10>11 11>12");
}

#[test]
fn a_short_header_may_name_the_first_column() {
    let text = "id,from,to\n1,10,20,7\n2,10,30,9\n3,20,30,8\n";
    assert_settled(text, &["line 1", "--columns 3,4"], "10>20 10>30 20>30");
    for text in [
        "Zeile,from,to\n1,a,x,rail\n2,b,x,road\n3,b,y,road\n",
        "from,to,key\n0,1,1,4\n1,2,2,4\n2,3,3,8\n",
    ] {
        assert_refused(&Reader::new(), text, &["line 1", "one name short"]);
    }
    let text = "from,to,directed\n1,2,0,1\n2,3,0,1\n3,4,0,1\n";
    assert_settled(text, &["--columns 2,3"], "1>2 2>1 2>3 3>2 3>4 4>3");
}

#[test]
fn the_numbers_of_columns_are_no_edge_above_other_values() {
    for separator in SEPARATORS {
        for (value, rows) in [("road", 1), ("0.5", 20)] {
            let rows = format!("1,5,{value}\n5,0,{value}\n").repeat(rows);
            let text = format!("0,1,2\n{rows}").replace(',', separator);
            assert_settled(text, &["line 1", "--no-header"], "1>5 5>0");
        }
        let wide = "0,1,2,3\n1,5,0.5,7\n5,0,2,7\n".replace(',', separator);
        assert_settled(wide, &["line 1", "--no-header"], "1>5 5>0");
        let keyed = "0,1,2\ne0,0,1\ne1,0,2\n".replace(',', separator);
        assert_refused(&Reader::new(), keyed, &["line 1"]);
        let typed = "0,1,2\n1,2,0.5\n".replace(',', separator);
        assert_surely(&Reader::new(), typed, "0>1 1>2");
    }
}

#[test]
fn the_numbers_of_columns_are_no_edge_above_many_whole_weights() {
    let rows = format!("0 1 2\n{}", "1 5 7\n5 0 7\n".repeat(10));
    assert_surely(&Reader::new(), &rows, "0>1 1>5 5>0");
    assert_settled(
        rows.replace(' ', ","),
        &["line 1", "--no-header"],
        "1>5 5>0",
    );
}

#[test]
fn names_with_spaces_beside_an_arrow_need_quotes() {
    for text in [
        "New York -> Boston\nNew York -> Denver\n",
        "Boston -> New York\nDenver -> New York\n",
        "Boston -- Denver\nDenver -- New York\n",
    ] {
        assert_refused(&Reader::new(), text, &["arrow", "in quotes"]);
    }
    assert_refused(&Reader::new(), "a -> b\nb -> c d\n", &["line 2"]);
    let quoted = "Boston -> \"New York\" 5\n\"New York\" -> Denver 7\n";
    assert_surely(&Reader::new(), quoted, "Boston>New York New York>Denver");
    assert_surely(
        &Reader::new().columns(1, 3),
        "a -> b road\nb -> c rail\n",
        "a>b b>c",
    );
}

#[test]
fn fields_that_hold_more_than_an_end_are_refused() {
    assert_settled("A-B 5\nB-C 3\n", &["line 1", "dash"], "A-B>5 B-C>3");
    assert_surely(&Reader::new(), "A-1 5\nB-1 5\n", "A-1>5 B-1>5");
    for rows in ["      5 a\tb\n     12 a\tc\n", "      5 1 2\n      2 2 5\n"] {
        assert_refused(&Reader::new(), rows, &["line 1", "uniq -c"]);
    }
    let aligned = "      1       2       5\n      2       3       5\n";
    assert_surely(&Reader::new(), aligned, "1>2 2>3");
}

#[test]
fn a_table_of_vertices_is_no_edge_list() {
    assert_refused(&Reader::new(), "id,name\n1,Ann\n", &["table of vertices"]);
    assert_refused(
        &Reader::new(),
        "Id,Label\n1,Ann\n2,Bo\n",
        &["line 1", "table of vertices"],
    );
    assert_refused(
        &Reader::new(),
        ",node\n0,5\n1,7\n2,9\n",
        &["line 1", "column 1"],
    );
}

#[test]
fn leading_columns_that_share_values_may_still_be_no_ends() {
    let name: Attribute = |_, row| format!("e{row}");
    let score: Attribute = |random, _| format!("0.{}", random.u32(10..99));
    let day: Attribute = |random, _| format!("2024-01-{}", random.u32(10..29));
    for attribute in [name, score, day, KEY] {
        for graph in [(60, "", false), (60, "v", false), (300, "", true)] {
            let (text, _) = attributed(graph, &[attribute; 2], &[]);
            assert_refused(&Reader::new().header(false), text, &["--columns"]);
        }
    }
    let tree = (0..300).map(|row| format!("{row},{},{}\n", row + 1, row / 2));
    assert_refused(&Reader::new(), String::from_iter(tree), &["column 3"]);
}

#[test]
fn a_hub_or_a_dense_graph_may_have_small_weights() {
    let star = Vec::from_iter((2..60).map(|leaf| [1, leaf, 1 + leaf % 9]));
    let dense = Vec::from_iter((0..12_000).map(|at| [at / 250, at % 250, 1 + at % 9]));
    let spellings: [fn(u32) -> String; 2] = [|id| id.to_string(), |id| format!("{id:.18e}")];
    for (header, rows, vertices) in [
        ("", &star, 59),
        ("", &dense, 250),
        ("von nach mal\n", &dense, 250),
    ] {
        for spell in &spellings[..2 - usize::from(!header.is_empty())] {
            let rows = String::from_iter(rows.iter().map(|row| row.map(spell).join(" ") + "\n"));
            assert_eq!(
                names(&read(&Reader::new().strict(), format!("{header}{rows}"))).len(),
                vertices
            );
        }
    }
}

#[test]
fn a_short_table_is_judged_by_its_loops_and_its_keys() {
    for text in [
        "1 1 2\n1 2 5\n1 3 5\n3 1 5\n2 4 1\n",
        "1 2 3 421\n3 3 5 770\n5 1 4 170\n7 1 3 795\n",
        "4 1 2\n5 1 2\n6 1 3\n2 1 4\n0 3 4\n3 4 2\n",
        "1 3 1 0.9\n3 4 2 0.4\n4 5 4 0.5\n5 1 2 1.5\n7 4 1 0.8\n",
        "744 675 n8 n3\n734 194 n3 n8\n111 413 n8 n3\n92 887 n3 n8\n",
    ] {
        assert_refused(&Reader::new(), text, &["line 1", "--columns"]);
    }
    assert_surely(
        &Reader::new(),
        "0 1 4\n0 2 1\n2 1 2\n1 3 1\n2 3 5\n",
        "0>1 0>2 1>3 2>1 2>3",
    );
}

#[test]
fn a_span_before_the_ends_is_no_edge() {
    for text in [
        "from,to,employee,manager\n2019-01-01,2020-06-30,Ann,Bo\n",
        "person,company,from,to\nAnn,Acme,Mar 2001,present\n",
        "protein,domain,from,to\nP53,DBD,94,292\n",
        "read,contig,from,to\nr1,c1,940,292\n",
        "start,end,speaker,addressee\n0,12,Ann,Bo\n12,40,Bo,Cy\n",
        "who,firm,from,to\nAnn,Acme,5 Jan 2020,6 Feb 2021\n",
        "who,team,from,to\nAnn,X,1,3\nBo,X,3,5\nCy,Y,5,-1\n",
        "start,end,left,right\n2019,2020,Ann,Bo\n",
    ] {
        assert_refused(
            &Reader::new(),
            text,
            &["a span of time or a range", "--columns"],
        );
    }
    for (text, expected) in [
        ("from,to,km\n2019,2020,7\n", "2019>2020"),
        ("from,to,source\n2019,2020,web\n", "2019>2020"),
        (
            "from_id,from_name,to_id,to_name\n2001,Ann,2002,Bo\n",
            "2001>2002",
        ),
        (
            "from,to,in,part\nLi et al. 2004,Wu 1999,Cell,2\n",
            "Li et al. 2004>Wu 1999",
        ),
        ("name,class,from,to\nMain,A,3,1\nHigh,B,1,2\n", "1>2 3>1"),
    ] {
        assert_surely(&Reader::new(), text, expected);
    }
}

#[test]
fn the_numbers_of_two_columns_are_no_edge_above_ids_from_one() {
    let table = |edge: fn(u32) -> [u32; 2]| {
        let rows = (2..40).map(edge).map(|[from, to]| format!("{from},{to}\n"));
        format!("0,1\n{}", String::from_iter(rows))
    };
    let from_one = table(|at| [at, 1 + at % 7]);
    assert_refused(&Reader::new(), &from_one, &["line 1", "--header"]);
    for edges in [
        table(|at| [0, at]),
        table(|at| [at / 2, at]),
        from_one + "9,0\n",
    ] {
        assert!(outline(&read(&Reader::new().strict(), edges)).starts_with("0>1 "));
    }
    let apart = table(|at| [at, at + 1]).replace(',', " ");
    assert_refused(&Reader::new(), apart, &["line 1", "--header"]);
}

#[test]
fn a_second_pair_that_may_be_the_ends_is_a_doubt() {
    for (header, row) in [
        ("from,to,source,target", "7,8,F,T"),
        ("start,end,source,target", "7,8,F,T"),
        ("from,to,source,target", "7,8,vF,T"),
        ("from_user,to_user,from_user_id,to_user_id", "vF,vT,F,T"),
        ("year,from_land,from_city,to_land,to_city", "2024,7,F,8,T"),
        ("from_bank,to_bank,from_account,to_account", "7,8,F,T"),
        ("from_bank,to_bank,from_account,to_account", "N,N,F,T"),
        ("author,addressee,origin,destination", "Bo,Bo,F,T"),
        ("time,src_user,dst_user,src_host,dst_host", "N,vN,vN,F,T"),
        ("author,addressee,origin,destination", "F,T,Rome,Oslo"),
        ("from,to,origin,destination", "F,T,10,40"),
        ("sender,receiver,source,target", "F,T,10,40"),
        ("id,sender,receiver,from,to", "N,F,T,EUR,USD"),
        ("donor_id,recipient_id,amount,source", "F,T,5,N"),
    ] {
        for text in tables(header, row) {
            assert_refused(&Reader::new(), text, &["named like a pair", "--columns"]);
        }
    }
}

#[test]
fn a_number_between_unnamed_ends_is_never_taken_for_one() {
    let mut random = Rng::with_seed(3);
    for (rows, ids) in [
        (30, 0..20),
        (500, 0..80),
        (500, 0..500),
        (80, 10_000..90_000),
    ] {
        let mut table = |middle: fn(&mut Rng, u32) -> u32| {
            String::from_iter((1..=rows).map(|row| {
                let [from, to] = [(); 2].map(|()| random.u32(ids.clone()));
                format!("{from} {} {to}\n", middle(&mut random, row))
            }))
        };
        let year = table(|random, _| random.u32(1990..2020));
        for text in [
            table(|_, row| row),
            table(|random, _| random.u32(..5000)),
            year,
        ] {
            assert_refused(&Reader::new(), text, &["column 3", "--columns"]);
        }
    }
}

#[test]
fn a_length_between_sorted_ends_is_never_taken_for_one() {
    let mut random = Rng::with_seed(5);
    for rows in [30, 100, 2000] {
        let mut edges = Vec::from_iter((0..rows).map(|_| [(); 2].map(|()| random.u32(..rows / 6))));
        edges.sort_unstable();
        let row = |[from, to]: [u32; 2]| format!("{from} {} {to}\n", random.u32(1..5000));
        let text = String::from_iter(edges.into_iter().map(row));
        assert_refused(&Reader::new(), text, &["column 3", "--columns"]);
    }
}

#[test]
fn weights_may_be_as_large_as_the_ids_of_hubs() {
    let mut random = Rng::with_seed(7);
    let mut hub = |new: u32| (f64::from(new) * random.f64().powi(2)) as u32;
    let mut edges = Vec::from_iter((3..3000).map(|at| [hub(at / 3), at / 3]));
    for _ in ["by target", "by source"] {
        let row = |[from, to]: &[u32; 2]| format!("{from} {to} {}\n", random.u32(1..1000));
        let text = String::from_iter(edges.iter().map(row));
        assert_eq!(names(&read(&Reader::new().strict(), text)).len(), 1000);
        edges.sort_unstable();
    }
}

#[test]
fn row_numbers_behind_the_sources_are_no_children_of_a_tree() {
    let table = |third: fn(u32) -> u32| {
        String::from_iter((1..300).map(|row| format!("{} {row} {}\n", row / 3, third(row))))
    };
    assert_refused(&Reader::new(), table(|row| row * 7 % 100), &["--columns"]);
    let tree = read(&Reader::new().strict(), table(|row| 1 + row % 9));
    assert_eq!(names(&tree).len(), 300);
}

#[test]
fn sorting_makes_no_end_of_a_relation_a_sign_or_a_time() {
    let mut random = Rng::with_seed(9);
    for [firsts, seconds] in [
        [0..1000, 0..12],
        [0..1000, -1..2],
        [0..4, 0..500],
        [5000..5100, 0..500],
    ] {
        let mut row = || [firsts.clone(), seconds.clone(), 0..1000].map(|ids| random.i32(ids));
        let mut rows = Vec::from_iter((0..1000).map(|_| row()));
        rows.sort_unstable();
        let text = String::from_iter(rows.iter().map(|[a, b, c]| format!("{a} {b} {c}\n")));
        assert_refused(&Reader::new(), text, &["column 3", "--columns"]);
    }
}
