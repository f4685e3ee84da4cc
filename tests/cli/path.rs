use crate::support::{Shell, pick};
use serde_json::json;

on_both_backends!(paths_and_their_absence);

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
        "a shortest path has 2 edges:\nb -> d -> e\n"
    );
    assert!(to("b").text().contains("the target is a source"));
    assert!(to("a").text().starts_with("no path") && to("a").text().contains("--undirected"));
    to("nobody").fails(1, "nobody");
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
