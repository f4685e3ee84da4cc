use crate::model::{Model, SIZE, id, product};
use crate::support::{Shell, pick};
use serde_json::json;

on_both_backends!(
    paths_and_their_absence,
    one_pair_is_searched_from_both_ends,
    a_huge_count_is_exact_and_a_limit_ends_the_list
);

fn paths_and_their_absence(shell: &Shell) {
    for (flags, expected) in [
        ("--source x --target b", json!([["x", "a", "b"], 2])),
        (
            "--source x --source c --target e --target y",
            json!([["c", "d", "e"], 2]),
        ),
        (
            "--source b --target x --reverse",
            json!([["b", "a", "x"], 2]),
        ),
        ("--source a --target a", json!([["a"], 0])),
        ("--source a --target x", json!([null, null])),
        ("--source x --target b --max-depth 1", json!([null, null])),
    ] {
        let report = shell.json(&format!("path diamond.csv --validate {flags}"));
        assert_eq!(pick(&report, "path length"), expected, "{flags}");
    }
}

#[test]
fn each_outcome_reads_differently() {
    let shell = Shell::new();
    let to = |target| shell.run(&format!("path diamond.csv --source b --target {target}"));
    assert_eq!(
        to("e").text(),
        "in the directed graph, a shortest path has 2 edges:\nb -> d -> e\n"
    );
    assert!(to("b").text().contains("the target is a source"));
    assert!(to("a").text().starts_with("no path") && to("a").text().contains("--undirected"));
    to("nobody").fails(1, "nobody");
}

#[test]
fn a_file_with_weights_gets_a_note_that_edges_were_counted() {
    let shell = Shell::new();
    let mtx =
        |field, rows| format!("%%MatrixMarket matrix coordinate {field} general\n3 3 3\n{rows}");
    shell.write("w.mtx", mtx("real", "1 2 1\n2 3 1\n1 3 9\n"));
    shell.write("w.gr", "p sp 3 3\na 1 2 1\na 2 3 1\na 1 3 9\n");
    shell.write("w.csv", "from,to,weight\n1,2,1\n2,3,1\n1,3,9\n");
    shell.write("w.wel", "1 2 1\n2 3 1\n1 3 9\n");
    shell.write("plain.mtx", mtx("pattern", "1 2\n2 3\n1 3\n"));
    for name in ["w.mtx", "w.gr", "w.csv", "w.wel", "plain.mtx"] {
        let (line, has_weights) = (
            format!("{name} --source 1 --target 3"),
            name.starts_with("w."),
        );
        for command in ["path", "pairs"] {
            let notes = shell.run(&format!("{command} {line}")).stderr;
            assert_eq!(notes.contains("counted edges"), has_weights, "{name}");
        }
        let report = shell.json(&format!("path {line}"));
        assert_eq!(
            pick(&report, "length weights_ignored"),
            json!([1, has_weights])
        );
    }
}

#[test]
fn arrows_point_as_the_edges_do() {
    let shell = Shell::new();
    let line = "path diamond.csv --source b --target x --reverse";
    assert!(shell.run(line).text().ends_with("\nb <- a <- x\n"));
    let undirected = shell.run(&format!("{line} --undirected"));
    assert!(undirected.text().ends_with("\nb -> a -> x\n"));
    let rows = shell.run(&format!("{line} -o -"));
    assert_eq!(rows.text(), "vertex,depth\nb,0\na,1\nx,2\n");
}

#[test]
fn the_rows_are_the_path() {
    let shell = Shell::new();
    let rows = |flags| {
        shell
            .run(&format!("path diamond.csv --source b -o - {flags}"))
            .text()
            .to_owned()
    };
    assert_eq!(rows("--target e"), "vertex,depth\nb,0\nd,1\ne,2\n");
    assert_eq!(
        rows("--target e --parents"),
        "vertex,depth,parent\nb,0,b\nd,1,b\ne,2,d\n"
    );
    assert_eq!(rows("--target a"), "vertex,depth\n");
}

fn one_pair_is_searched_from_both_ends(shell: &Shell) {
    let line = "path urand:12 --source 0 --target 9 --validate";
    let both = shell.json(line);
    let one = shell.json(&format!("{line} --strategy top-down"));
    assert_eq!(both["length"], one["length"]);
    assert!(both["reached"].as_u64().unwrap() * 2 < one["reached"].as_u64().unwrap());
}

#[test]
fn all_shortest_paths_are_counted_and_listed() {
    let shell = Shell::new();
    let model = Model::write(&shell, 90);
    let (vertices, mut most) = (Vec::from_iter(0..SIZE), 0);
    for [source, target] in product(&vertices, &vertices).into_iter().step_by(43) {
        for (way, model) in [("", model.clone()), ("--reverse", model.reversed())] {
            let (from, to) = (id(source), id(target));
            let line = format!("path g.csv --source {from} --target {to} --all --validate {way}");
            let report = shell.json(&line);
            let mut paths = report["paths"].as_array().unwrap().clone();
            (paths.iter()).for_each(|path| model.check_path([source, target], path));
            paths.sort_by_key(ToString::to_string);
            paths.dedup();
            let count = model.shortest(source, target).map_or(0, |walks| walks.1);
            assert_eq!(paths.len() as u128, count);
            assert_eq!(report["path_count"], count.to_string());
            most = most.max(count);
        }
    }
    assert!(most > 2);
}

fn a_huge_count_is_exact_and_a_limit_ends_the_list(shell: &Shell) {
    let line = "path open:101x101 --source 0,0 --target 100,100";
    // 200 choose 100.
    let count = "90548514656103281165404177077484163874504589675413336841320";
    let counted = shell.json(&format!("{line} --count --validate"));
    assert_eq!(
        pick(&counted, "path_count length validated"),
        json!([count, 200, true])
    );
    assert!(counted.get("paths").is_none());
    let listed = shell.json(&format!("{line} --all --limit 3 -o out.csv"));
    assert_eq!(listed["paths"].as_array().unwrap().len(), 3);
    assert_eq!(shell.read("out.csv").lines().count(), 1 + 3 * 201);
}

#[test]
fn all_paths_as_text_and_as_rows() {
    let shell = Shell::new();
    let text = |flags| {
        let line = format!("path diamond.csv --source a --target d {flags}");
        shell.run(&line).text().to_owned()
    };
    let heading = "in the directed graph, 2 shortest paths have 2 edges";
    assert_eq!(
        text("--all"),
        format!("{heading}:\na -> b -> d\na -> c -> d\n")
    );
    assert_eq!(
        text("--all --limit 1"),
        format!("{heading}, and --limit keeps 1:\na -> b -> d\n")
    );
    assert!(text("--count").starts_with(&format!("{heading}, such as:\na -> ")));
    assert!(text("--all --avoid b --avoid c").starts_with("no path"));
    assert_eq!(
        text("--all -o -"),
        "path,vertex,depth\n0,a,0\n0,b,1\n0,d,2\n1,a,0\n1,c,1\n1,d,2\n"
    );
}
