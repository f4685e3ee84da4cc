use crate::model::{Model, SIZE, id, lines, product, table};
use crate::support::{Shell, pick};
use serde_json::json;

on_both_backends!(an_avoided_cell_is_a_wall);

#[test]
fn every_command_answers_as_if_they_were_not_there() {
    let shell = Shell::new();
    let whole = Model::write(&shell, 70);
    let (vertices, edges) = ([4, 17, 22], &whole.edges[..12]);
    shell.write("vertices", lines([17, 22, 17]));
    shell.write("edges.csv", table(edges));
    let kept: Vec<_> = (0..SIZE).filter(|one| !vertices.contains(one)).collect();
    let pairs = product(&kept, &kept);
    shell.write("kept", lines(kept.clone()));
    shell.write("pairs.csv", table(&pairs));

    let rest = whole.clone().without(&vertices, edges);
    let turned = Vec::from_iter(edges.iter().map(|&[from, to]| [to, from]));
    for (way, model) in [
        ("", rest.clone()),
        ("--reverse", rest.reversed()),
        (
            "--undirected",
            rest.undirected().without(&[], &[edges, &turned].concat()),
        ),
    ] {
        let flags = "--avoid 4 --avoid-file vertices --avoid-edges-file edges.csv --validate";
        let run = |line: &str| shell.run(&format!("{line} g.csv {flags} {way}"));
        let rows = |line: &str| run(&format!("{line} -o -")).text().to_owned();
        assert_eq!(rows("batch --all --depths"), model.depths(&kept, SIZE));
        let distances = model.distances(&pairs, SIZE);
        assert_eq!(rows("pairs --pairs-file pairs.csv"), distances);
        assert_eq!(
            rows("pairs --sources-file kept --targets-file kept"),
            distances
        );
        for &[source, target] in pairs.iter().step_by(97) {
            let depths: Vec<_> = (0..SIZE).filter_map(|to| model.depth(source, to)).collect();
            let (from, to) = (id(source), id(target));
            assert_eq!(
                pick(
                    &run(&format!("run --source {from} --json")).json(),
                    "reached depth_sum"
                ),
                json!([depths.len(), depths.iter().sum::<usize>()])
            );
            let path = run(&format!(
                "path --source {from} --target {to} --count --json"
            ))
            .json();
            model.check_path([source, target], &path["path"]);
            let count = model.shortest(source, target).map_or(0, |walks| walks.1);
            assert_eq!(path["path_count"], count.to_string());
        }
    }
}

#[test]
fn an_avoided_source_or_target_is_named() {
    let shell = Shell::new();
    shell.write("pairs.csv", "from,to\na,e\nx,b\n");
    for (line, role) in [
        ("run --source b", "source"),
        ("batch --source a --source b --skip-absent", "source"),
        ("bench --source b", "source"),
        ("path --source a --target b --reverse", "target"),
        ("pairs --source b --target e", "source"),
        ("pairs --pairs-file pairs.csv", "target"),
    ] {
        let finished = shell.run(&format!("{line} diamond.csv --avoid b"));
        finished.fails(1, &format!(r#""b" is avoided, and so cannot be a {role}"#));
    }
}

#[test]
fn the_default_source_is_not_avoided() {
    let shell = Shell::new();
    let report = shell.json("run diamond.csv --avoid a --avoid b");
    assert_eq!(pick(&report, "sources reached"), json!([["c"], 3]));
    shell.run("run chain:1 --avoid 0").fails(1, "no vertex");
}

#[test]
fn what_the_graph_lacks_is_an_error_unless_it_is_skipped() {
    let shell = Shell::new();
    shell.write("edges.csv", "from,to\nb,a\nd,e\nx,e\ny,y\n");
    for (flags, cause, reached) in [
        (
            "--avoid nobody",
            r#"--avoid: there is no vertex "nobody""#,
            5,
        ),
        (
            "--avoid-edges-file edges.csv",
            r#"no edge from "b" to "a""#,
            4,
        ),
        (
            "--avoid-edges-file edges.csv",
            r#"2 absent edges, with "x" to "e""#,
            4,
        ),
    ] {
        let line = format!("run diamond.csv --source a {flags}");
        shell.run(&line).fails(1, cause);
        let skipped = shell.run(&format!("{line} --skip-absent --json"));
        assert_eq!(skipped.json()["reached"], reached);
        assert!(skipped.stderr.starts_with("note: skipping"));
    }
}

#[test]
fn an_empty_file_avoids_nothing() {
    let shell = Shell::new();
    for contents in ["", "\n"] {
        shell.write("none", contents);
        let line = "run diamond.csv --source a --avoid-file none --avoid-edges-file none";
        let finished = shell.run(&format!("{line} --json"));
        assert_eq!(finished.json()["reached"], 5);
        assert_eq!(finished.stderr.matches("note: none lists no").count(), 2);
    }
}

fn an_avoided_cell_is_a_wall(shell: &Shell) {
    shell.write(
        "wall.map",
        "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n",
    );
    let ends = "--source 0,0 --target 2,0 --diagonal";
    let walled = shell.json(&format!("path wall.map {ends} --image wall.png"));
    let avoided = shell.json(&format!(
        "path open:3x2 {ends} --avoid 1,0 --image open.png"
    ));
    assert_eq!(pick(&walled, "length"), json!([4]));
    assert_eq!(avoided["path"], walled["path"]);
    let [wall, open] = ["wall.png", "open.png"].map(|name| std::fs::read(shell.path(name)));
    assert!(wall.unwrap() == open.unwrap());
}
