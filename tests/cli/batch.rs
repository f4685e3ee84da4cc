use crate::model::{Model, SIZE};
use crate::support::{Shell, pick};
use serde_json::{Value, json};

on_both_backends!(
    neighbourhoods_ascend_by_vertex,
    searches_come_in_the_order_asked,
    all_means_every_vertex,
    depths_are_streamed,
    distances_are_summed_up,
    a_sample_follows_its_seed
);

fn searches(report: &Value, keys: &str) -> Value {
    report["searches"]
        .as_array()
        .unwrap()
        .iter()
        .map(|search| pick(search, keys))
        .collect()
}

fn searches_come_in_the_order_asked(shell: &Shell) {
    shell.write("sources", "d\ny\nd\n");
    let report = shell.json("batch diamond.csv --source a --sources-file sources --validate");
    assert_eq!(
        searches(&report, "source reached max_depth depth_sum"),
        json!([
            ["a", 5, 3, 7],
            ["d", 2, 1, 1],
            ["y", 1, 0, 0],
            ["d", 2, 1, 1]
        ])
    );
    assert_eq!(report["backend"], shell.backend);
    assert!(report["timings_ms"]["search"].is_f64());
}

fn all_means_every_vertex(shell: &Shell) {
    assert_eq!(
        searches(
            &shell.json("batch star:3 --all"),
            "source closeness harmonic"
        ),
        json!([
            ["0", 1.0, 2.0],
            ["1", 2.0 / 3.0, 1.5],
            ["2", 2.0 / 3.0, 1.5]
        ])
    );
    let report = shell.json("batch dkron:8 --all --validate");
    assert_eq!(report["searches"].as_array().unwrap().len(), 256);
}

fn distances_are_summed_up(shell: &Shell) {
    let keys = "distance_counts mean_distance effective_diameter estimate";
    for (line, expected) in [
        (
            "chain:6 --all",
            json!([[6, 10, 8, 6, 4, 2], 70.0 / 30.0, 3.75, false]),
        ),
        (
            "chain:6 --all --max-depth 0",
            json!([[6], null, null, false]),
        ),
        (
            "chain:7 --sample 9 --avoid 6",
            json!([[6, 10, 8, 6, 4, 2], 70.0 / 30.0, 3.75, false]),
        ),
    ] {
        assert_eq!(pick(&shell.json(&format!("batch {line}")), keys), expected);
    }
    let summary = shell.run("batch chain:6 --all -o out.csv");
    for line in [
        "\ndistance   mean 2.33, 90% effective diameter 3.75\n",
        "\ndistance  pairs\n       0      6  ████████████████████████\n",
    ] {
        assert!(summary.text().contains(line), "{}", summary.text());
    }
}

fn a_sample_follows_its_seed(shell: &Shell) {
    let sample = |flags: &str| {
        let report = shell.json(&format!("batch chain:40 --sample 5 --validate {flags}"));
        assert_eq!(report["distance_counts"][0], 5);
        assert_eq!(report["estimate"], true);
        searches(&report, "source")
    };
    assert_eq!(sample(""), sample("--seed 1"));
    assert_ne!(sample(""), sample("--seed 2"));
    let summary = shell.run("batch chain:40 --sample 5");
    assert!(summary.text().contains("(estimates, from a sample"));
}

fn depths_are_streamed(shell: &Shell) {
    let rows =
        shell.run("batch diamond.csv --source e --source a --reverse --max-depth 1 --depths -o -");
    assert_eq!(
        rows.text(),
        "source,vertex,depth\ne,d,1\ne,e,0\na,a,0\na,x,1\n"
    );
}

#[test]
fn the_summaries_go_to_a_file_or_a_table() {
    let shell = Shell::new();
    let totals = shell.run("batch chain:2 --all --output out.csv");
    assert!(
        totals.text().starts_with("searches   2\n"),
        "{}",
        totals.text()
    );
    assert_eq!(
        shell.read("out.csv"),
        "source,reached,max_depth,depth_sum,closeness,harmonic\n0,2,1,1,1,1\n1,2,1,1,1,1\n"
    );

    let table = shell.run("batch chain:2 --all");
    let last_row = table.text().lines().nth(2).unwrap();
    assert!(
        last_row
            .split_whitespace()
            .eq(["1", "2", "1", "1", "1.00", "1.00"]),
        "{last_row}"
    );
}

#[test]
fn an_absent_source_stops_the_batch_before_it_starts() {
    Shell::new()
        .run("batch diamond.csv --source a --source nobody --json")
        .fails(1, "nobody");
}

fn neighbourhoods_ascend_by_vertex(shell: &Shell) {
    let model = Model::write(shell, 60);
    let all = Vec::from_iter(0..SIZE);
    for (flags, expected) in [
        ("", model.depths(&all, SIZE)),
        ("--max-depth 0", model.depths(&all, 0)),
        ("--max-depth 2", model.depths(&all, 2)),
        (
            "--max-depth 2 --reverse --validate",
            model.reversed().depths(&all, 2),
        ),
    ] {
        let rows = shell.run(&format!("batch g.csv --all --depths -o - {flags}"));
        assert_eq!(rows.text(), expected, "{flags}");
    }
}

#[test]
fn closeness_counts_neither_blocked_nor_avoided_vertices() {
    let shell = Shell::new();
    shell.write(
        "corridor.map",
        "type octile\nheight 2\nwidth 3\nmap\n...\n@@@\n",
    );
    for line in ["corridor.map --source 1,0", "chain:4 --source 1 --avoid 3"] {
        let report = shell.json(&format!("batch {line}"));
        assert_eq!(report["searches"][0]["closeness"], 1.0, "{line}");
    }
}
