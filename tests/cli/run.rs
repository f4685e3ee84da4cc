use crate::support::{DIAMOND, Shell, finish, pick};
use serde_json::json;

on_both_backends!(
    json_has_the_promised_keys,
    options_change_the_search,
    strategies_agree,
    rows_give_parents_and_nearest_sources,
);

fn json_has_the_promised_keys(shell: &Shell) {
    let report = shell.json("run grid:4x3 --source 0 --validate");
    assert_eq!(
        pick(
            &report,
            "backend vertices arcs reached max_depth depth_sum level_sizes validated"
        ),
        json!([shell.backend, 12, 34, 12, 5, 30, [1, 2, 3, 3, 2, 1], true])
    );
    let timings = pick(&report["timings_ms"], "load prepare search download");
    assert!(timings.as_array().unwrap().iter().all(|time| time.is_f64()));
}

fn options_change_the_search(shell: &Shell) {
    for (flags, levels) in [
        ("--source d --reverse", json!([1, 2, 1, 1])),
        ("--source d --undirected", json!([1, 3, 1, 1])),
        (
            "--source x --source d --source x --max-depth 1",
            json!([2, 2]),
        ),
        ("--source a --max-depth 0", json!([1])),
        ("--source x --target e --target c", json!([1, 1, 2])),
        ("--source y", json!([1])),
    ] {
        let report = shell.json(&format!("run diamond.csv --validate {flags}"));
        assert_eq!(report["level_sizes"], levels, "{flags}");
    }
}

fn strategies_agree(shell: &Shell) {
    let [auto, top_down, bottom_up] = ["auto", "top-down", "bottom-up"].map(|strategy| {
        let report = shell.json(&format!(
            "run dkron:10 --parents --validate --strategy {strategy}"
        ));
        pick(&report, "sources level_sizes")
    });
    assert!(auto[1].as_array().unwrap().len() > 2);
    assert_eq!([&auto, &auto], [&top_down, &bottom_up]);
}

fn rows_give_parents_and_nearest_sources(shell: &Shell) {
    let rows = shell
        .run("run chain:5 --source 4 --source 0 --parents --nearest-source --validate --output -");
    assert_eq!(
        rows.text(),
        "vertex,depth,parent,source\n0,0,0,0\n4,0,4,4\n1,1,0,0\n3,1,4,4\n2,2,1,0\n"
    );
}

#[test]
fn a_target_adds_no_parent_column() {
    let shell = Shell::new();
    assert_eq!(
        shell.run("run chain:5 --source 0 --target 1 -o -").text(),
        "vertex,depth\n0,0\n1,1\n"
    );
    assert_eq!(
        shell.json("run diamond.csv --source a --target d")["target"],
        "d"
    );
    assert_eq!(
        pick(
            &shell.json("run diamond.csv --source a --target x"),
            "target"
        ),
        json!([null])
    );
}

#[test]
fn the_default_source_is_the_hub_and_is_named() {
    let finished = Shell::new().run("run diamond.csv --json");
    assert_eq!(finished.json()["sources"], json!(["a"]));
    assert!(finished.stderr.contains("using a,"), "{}", finished.stderr);
}

#[test]
fn the_summary_has_a_bar_for_each_level() {
    let finished = Shell::new().run("run diamond.csv --source a");
    let text = finished.text();
    assert!(text.contains("7 vertices, 6 arcs, directed"), "{text}");
    let bars = text
        .lines()
        .map(|line| line.matches('█').count())
        .filter(|&width| width > 0);
    assert_eq!(bars.collect::<Vec<_>>(), [20, 40, 20, 20]);
    assert_eq!(finished.stderr, "");
}

#[test]
fn ids_are_taken_as_spelt() {
    let shell = Shell::new();
    shell.write("odd.csv", "from,to\n-1,007\n007,\"Doe, J\"\n7,-1\n");
    assert_eq!(shell.json("run odd.csv --source -1")["reached"], 3);
    assert_eq!(shell.json("run odd.csv --source 007")["reached"], 2);
    assert_eq!(shell.json("run odd.csv --source 7")["reached"], 4);
    assert_eq!(
        shell
            .run_with("run odd.csv --json --source", &["Doe, J"])
            .json()["reached"],
        1
    );
    shell.run("run odd.csv --source 07").fails(1, "07");
    shell
        .run("run odd.csv --source 7 --target nobody")
        .fails(1, "nobody");
}

#[test]
fn a_sources_file_may_be_saved_in_any_usual_way() {
    let shell = Shell::new();
    let utf16: Vec<u8> = "\u{feff}x\r\nd\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for contents in [
        &b"x\nd"[..],
        b"\xef\xbb\xbfx\r\n\r\n d \r\n",
        b"x\rd\r",
        &utf16,
    ] {
        shell.write("sources", contents);
        let report = shell.json("run diamond.csv --source y --sources-file sources");
        assert_eq!(report["sources"], json!(["y", "x", "d"]));
    }
    for (contents, cause) in [
        (&b"a\n\nnobody\n"[..], "sources, line 3"),
        (b"\n", "no sources"),
        (b"a\xff", "not UTF-8"),
    ] {
        shell.write("sources", contents);
        shell
            .run("run diamond.csv --sources-file sources")
            .fails(1, cause);
    }
}

#[test]
fn standard_input_gives_the_graph_or_the_sources() {
    let shell = Shell::new();
    let graph = finish(
        &mut shell.command("run - --source b --json"),
        DIAMOND.as_bytes(),
    );
    let sources = finish(
        &mut shell.command("run diamond.csv --sources-file - --json"),
        b"b\n",
    );
    assert_eq!(
        [&graph.json()["reached"], &sources.json()["reached"]],
        [3, 3]
    );
}

#[test]
fn reading_flags_reach_the_reader() {
    let shell = Shell::new();
    shell.write("calls.csv", "when,\"by, who\",whom\n9,p,q\n8,q,r\n");
    shell.write("names.txt", "p q\nq r\n#r s\n");
    let vertices = |line: &str| shell.json(&format!("run {line}"))["vertices"].clone();
    assert_eq!(vertices("calls.csv --columns 2,3 --header --format csv"), 3);
    assert_eq!(
        shell
            .run_with("run calls.csv --json --columns", &["\"by, who\",whom"])
            .json()["vertices"],
        3
    );
    assert_eq!(vertices("names.txt --no-header --comments"), 3);
    assert_eq!(vertices("names.txt --header --comments"), 2);
    assert_eq!(vertices("names.txt --no-header --no-comments"), 5);
}

#[test]
fn the_seed_decides_a_generated_graph() {
    let shell = Shell::new();
    let [first, again, other] = [5, 5, 6].map(|seed| {
        pick(
            &shell.json(&format!("run kron:8 --seed {seed}")),
            "arcs level_sizes",
        )
    });
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn auto_falls_back_and_gpu_does_not() {
    let shell = Shell::new();
    let with_no_gpu = |backend| {
        let mut command = shell.command(&format!(
            "run diamond.csv --source a --json --device 0 --backend {backend}"
        ));
        finish(command.env("CUDA_VISIBLE_DEVICES", ""), b"")
    };
    let auto = with_no_gpu("auto");
    assert_eq!(auto.json()["backend"], "cpu");
    let reason = auto.stderr.strip_prefix("note: using the CPU: ").unwrap();
    with_no_gpu("gpu").fails(1, reason.trim());
}

#[test]
fn a_missing_gpu_is_reported_before_the_graph_has_been_read() {
    let shell = Shell::new();
    let mut command = shell.command("run - --backend gpu");
    command.env("CUDA_VISIBLE_DEVICES", "");
    let piped = std::process::Stdio::piped;
    let mut child = command.stdin(piped()).stderr(piped()).spawn().unwrap();
    let _never_ends = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("use the CPU"));
}
