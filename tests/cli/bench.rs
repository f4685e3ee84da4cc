use crate::support::{Shell, pick};
use serde_json::{Value, json};

on_both_backends!(
    pairs_are_timed_together_and_alone,
    each_variant_of_each_graph_gives_a_row,
    a_list_of_backends_times_the_same_sources_on_each,
    further_timers_add_keys,
    each_source_has_its_time_and_reach
);

fn rows(report: &Value) -> &[Value] {
    report["results"].as_array().unwrap()
}

fn a_list_of_backends_times_the_same_sources_on_each(shell: &Shell) {
    let line = format!("bench kron:8 --searches 3 --backend {},cpu", shell.backend);
    let report = shell.json(&line);
    let [first, second] = rows(&report)[..].as_array().unwrap();
    assert_eq!(
        [&first["backend"], &second["backend"]],
        [shell.backend, "cpu"]
    );
    let last_source = |row: &Value| pick(&row["per_source"][2], "source reached");
    assert_eq!(last_source(first), last_source(second));
    assert_eq!(shell.run(&line).text().lines().count(), 3);
}

fn each_variant_of_each_graph_gives_a_row(shell: &Shell) {
    let report = shell.json("bench grid:9x9 dkron:8 --searches 5 --strategy auto --strategy bottom-up --compare-parents");
    let variants: Vec<Value> = rows(&report)
        .iter()
        .map(|row| pick(row, "graph strategy parents"))
        .collect();
    let mut expected = Vec::new();
    for graph in ["grid:9x9", "dkron:8"] {
        for strategy in ["auto", "bottom-up"] {
            expected.extend([false, true].map(|parents| json!([graph, strategy, parents])));
        }
    }
    assert_eq!(variants, expected);

    let row = &rows(&report)[0];
    assert_eq!(
        pick(row, "backend vertices arcs searches"),
        json!([shell.backend, 81, 288, 5])
    );
    assert_eq!(row["device_bytes"] == 0, shell.backend == "cpu");
    let number = |key: &str| row[key].as_f64().unwrap();
    assert!(["min_ms", "median_ms", "max_ms"].map(number).is_sorted());
    assert!(row["load_ms"].is_f64() && row["prepare_ms"].is_f64());
    // Every search covers the grid's 144 edges, so the median rate is that of the median time.
    assert!(
        (number("gteps") * number("median_ms") * 1e6 - 144.0).abs() < 1e-3,
        "{row}"
    );
}

fn further_timers_add_keys(shell: &Shell) {
    let report = shell.json("bench dkron:8 open:9x9 diamond.csv --searches 3 --max-depth 2 --reverse --parents --first-answer --batch 70");
    assert_eq!(rows(&report).len(), 3);
    for row in rows(&report) {
        assert_eq!(row["batch_sources"], 70);
        assert!(
            ["median_to_host_ms", "first_answer_ms", "batch_ms"]
                .iter()
                .all(|key| row[key].is_f64()),
            "{row}"
        );
    }
}

fn each_source_has_its_time_and_reach(shell: &Shell) {
    let report = shell.json("bench diamond.csv --source d --source x --source b --compare-parents");
    assert_eq!(rows(&report).len(), 2);
    for row in rows(&report) {
        let searches = row["per_source"].as_array().unwrap();
        let reach: Value = searches
            .iter()
            .map(|search| pick(search, "source reached"))
            .collect();
        assert_eq!(reach, json!([["d", 2], ["x", 6], ["b", 3]]));
        let mut times: Vec<f64> = searches
            .iter()
            .map(|search| search["ms"].as_f64().unwrap())
            .collect();
        times.sort_by(f64::total_cmp);
        assert_eq!(json!(times), pick(row, "min_ms median_ms max_ms"));
    }
}

#[test]
fn given_sources_that_reach_only_themselves_get_one_warning() {
    let shell = Shell::new();
    let stderr = |flags: &str| {
        let finished = shell.run(&format!("bench diamond.csv --compare-parents {flags}"));
        finished.text();
        finished.stderr
    };
    for (flags, named) in [
        ("--source a --source e", "source e reaches"),
        (
            "--source y --source a --source e",
            "source y (and 1 more) reaches",
        ),
        ("--source e --source x --reverse", "source x reaches"),
    ] {
        let warning = stderr(flags);
        assert!(
            warning.starts_with("warning: ") && warning.contains(named),
            "{warning}"
        );
        assert_eq!(warning.lines().count(), 1, "{warning}");
    }
    assert_eq!(stderr("--source a --source d"), "");
    assert_eq!(stderr("--source a --max-depth 0"), "");
}

#[test]
fn saved_sources_are_seeded_and_can_be_read_back() {
    let shell = Shell::new();
    let first = shell.json("bench road:30x30 --save-sources first");
    shell.json("bench road:30x30 --save-sources again");
    assert_eq!(shell.read("first").lines().count(), 64);
    assert_eq!(shell.read("first"), shell.read("again"));

    let second = shell.json("bench road:30x30 --sources-file first");
    assert_eq!(
        pick(&rows(&first)[0], "searches median_levels"),
        pick(&rows(&second)[0], "searches median_levels")
    );
    let reach = shell.json("batch road:30x30 --sources-file first");
    assert!(
        reach["searches"]
            .as_array()
            .unwrap()
            .iter()
            .all(|search| search["reached"].as_u64() > Some(450))
    );
}

#[test]
fn the_median_level_is_of_the_named_sources() {
    let report = Shell::new().json("bench chain:10 --source 0 --source 4 --source 2");
    assert_eq!(
        pick(&rows(&report)[0], "searches median_levels"),
        json!([3, 7])
    );
}

#[test]
fn a_small_graph_gives_the_searches_that_it_can() {
    let finished = Shell::new().run("bench chain:4 chain:1 --json");
    let searches: Vec<Value> = rows(&finished.json())
        .iter()
        .map(|row| row["searches"].clone())
        .collect();
    assert_eq!(searches, [3, 1]);
    assert!(
        finished.stderr.contains("timing 3 of 64"),
        "{}",
        finished.stderr
    );
}

#[test]
fn the_table_has_a_line_for_each_row() {
    let finished = Shell::new().run("bench grid:9x9 --searches 2 --strategy auto,top-down");
    let lines: Vec<&str> = finished.text().lines().collect();
    assert_eq!(lines.len(), 3);
    assert!(
        lines[0].contains("median ms") && lines[2].ends_with("cpu top-down"),
        "{lines:?}"
    );
}

fn pairs_are_timed_together_and_alone(shell: &Shell) {
    for graph in ["kron:8", "dkron:8 --reverse", "open:9x9 --max-depth 3"] {
        let row = &shell.json(&format!("bench {graph} --searches 4 --pairs 50"))["results"][0];
        assert_eq!(row["pairs"], 50);
        assert!(row["pairs_ms"].as_f64() > Some(0.0) && row["median_pair_ms"].is_f64());
    }
}

#[test]
fn components_and_avoiding_are_timed() {
    let shell = Shell::new();
    let row = &shell.json("bench kron:8 --searches 1 --components")["results"][0];
    assert!(row["components_ms"].as_f64() > Some(0.0) && row.get("pairs_ms").is_none());

    let line = "bench chain:9 --avoid 4 --batch 20 --pairs 99 --first-answer";
    let row = &shell.json(line)["results"][0];
    let searches = row["per_source"].as_array().unwrap();
    assert_eq!(searches.len(), 7);
    assert!(searches.iter().all(|search| search["reached"] == 4));
}
