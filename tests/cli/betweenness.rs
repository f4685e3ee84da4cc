//! `betweenness`. The expected values are those of NetworkX 3.6.

use crate::support::{Shell, pick};
use serde_json::json;

/// A square 0-1-2-4, with a tail at 0 and another at 2.
const KITE: &str = "from,to\nv0,v1\nv1,v2\nv2,v3\nv0,v4\nv4,v2\nv5,v0\n";

on_both_backends!(rows_are_networkxs, a_sample_is_called_an_estimate);

/// The rows, with each score times `scale` and rounded.
fn rows(shell: &Shell, line: &str, scale: f64) -> String {
    let finished = shell.run(&format!("betweenness {line} --validate -o -"));
    let rows = finished.text().lines().map(|row| {
        let (ids, score) = row.rsplit_once(',').unwrap();
        let score = score
            .parse()
            .map(|it: f64| (it * scale * 1e6).round() / 1e6);
        score.map_or(row.into(), |score| format!("{ids}={score}"))
    });
    rows.collect::<Vec<_>>().join(" ")
}

fn rows_are_networkxs(shell: &Shell) {
    shell.write("kite.csv", KITE);
    shell.write("cut.csv", "from,to\nv0,v4\n");
    for (flags, scale, expected) in [
        ("", 20.0, "v0=4 v1=2 v2=4 v3=0 v4=2 v5=0"),
        ("--undirected", 10.0, "v0=4.5 v1=2 v2=4.5 v3=0 v4=2 v5=0"),
        ("--endpoints", 30.0, "v0=9 v1=6 v2=9 v3=5 v4=6 v5=5"),
        ("--max-depth 2", 20.0, "v0=2 v1=0.5 v2=2 v3=0 v4=0.5 v5=0"),
        ("--avoid v4", 12.0, "v0=3 v1=4 v2=3 v3=0 v5=0"),
        (
            "--undirected --unnormalized --source v5 --source v1",
            1.0,
            "v0=2.75 v1=0.5 v2=1.25 v3=0 v4=0.5 v5=0",
        ),
    ] {
        let found = rows(shell, &format!("kite.csv {flags}"), scale);
        assert_eq!(found, format!("vertex,betweenness {expected}"), "{flags}");
    }
    let line = "kite.csv --edges --undirected --avoid-edges-file cut.csv";
    assert_eq!(
        rows(shell, line, 15.0),
        "source,target,betweenness v0,v1=8 v0,v5=5 v1,v2=9 v2,v3=5 v2,v4=5"
    );
    shell.write("bend.map", "type octile\nheight 2\nwidth 2\nmap\n..\n@.\n");
    assert_eq!(
        rows(shell, "bend.map --diagonal", 1.0),
        r#"vertex,betweenness "0,0"=0 "1,0"=1 "1,1"=0"#
    );
}

fn a_sample_is_called_an_estimate(shell: &Shell) {
    let line = "betweenness grid:9x9 --sample 20 --validate";
    let summary = shell.run(line);
    assert!((summary.text()).contains("sources    20 at random, so each score is an estimate\n"));
    let report = shell.json(line);
    assert_eq!(pick(&report, "source_count estimate"), json!([20, true]));
    let seeded = |seed| rows(shell, &format!("grid:9x9 --sample 20 --seed {seed}"), 1.0);
    assert!(seeded(2) == seeded(2) && seeded(2) != seeded(3));
    let whole = shell.json("betweenness grid:9x9 --sample 99");
    assert_eq!(pick(&whole, "source_count estimate"), json!([81, false]));
}

#[test]
fn the_summary_has_the_ten_highest() {
    let shell = Shell::new();
    let report = shell.json("betweenness chain:21 --unnormalized");
    let highest = report["highest"].as_array().unwrap();
    let vertices = highest.iter().map(|row| row["vertex"].as_str().unwrap());
    assert!(vertices.eq("10 9 11 8 12 7 13 6 14 5".split(' ')));
    assert_eq!(highest[0], json!({"vertex": "10", "betweenness": 100.0}));
    let summary = shell.run("betweenness chain:3 --edges --unnormalized --source 0");
    let expected = "sources    1, so each score is their share of the whole
highest    1.00     0 -- 1
           0.500    1 -- 2
";
    assert!(summary.text().contains(expected), "{}", summary.text());
}

#[test]
fn what_makes_no_sense_is_refused() {
    let shell = Shell::new();
    for (flags, status, cause) in [
        ("--sample 0", 2, "--sample"),
        ("--sample 2 --source 1", 2, "cannot be used with"),
        ("--edges --endpoints", 2, "cannot be used with"),
        ("--source 1 --avoid 1", 1, "avoided"),
        ("--source 9", 1, "9"),
    ] {
        (shell.run(&format!("betweenness chain:4 {flags}"))).fails(status, cause);
    }
}

#[test]
fn bench_times_it() {
    let report = Shell::new().json("bench dkron:8 --searches 1 --betweenness 40 --edges");
    let row = &report["results"][0];
    assert_eq!(row["betweenness_sources"], 40);
    for key in ["first_betweenness", "betweenness", "edge_betweenness"] {
        assert!(row[format!("{key}_ms")].as_f64().unwrap() > 0.0, "{key}");
    }
}
