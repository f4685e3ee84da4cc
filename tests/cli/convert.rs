use crate::support::{Shell, pick};

#[test]
fn each_format_reads_back_as_the_same_graph() {
    let shell = Shell::new();
    let shape = |graph: &str| {
        pick(
            &shell.json(&format!("run {graph}")),
            "vertices arcs level_sizes",
        )
    };
    for name in ["out.gbfs", "out.mtx", "out.el", "out.sg"] {
        assert!(
            shell
                .run(&format!("convert grid:5x4 {name}"))
                .text()
                .contains("20 vertices, 62 arcs")
        );
        assert_eq!(
            shape(&format!("{name} --undirected")),
            shape("grid:5x4"),
            "{name}"
        );
    }
}

#[test]
fn ids_are_kept_or_mapped_in_a_file_that_is_named() {
    let shell = Shell::new();
    shell.run("convert diamond.csv kept.gbfs").text();
    assert_eq!(
        shell.run("run kept.gbfs --source d -o -").text(),
        "vertex,depth\nd,0\ne,1\n"
    );

    let finished = shell.run("convert diamond.csv mapped.mtx");
    finished.text();
    let files = shell.files();
    let mapping = files
        .iter()
        .find(|name| name.starts_with("mapped") && *name != "mapped.mtx")
        .unwrap();
    assert!(
        finished.stderr.contains(&format!(" {mapping}")),
        "{}",
        finished.stderr
    );
    assert_eq!(files.len(), 4);
}

#[test]
fn a_failure_writes_nothing() {
    let shell = Shell::new();
    shell.write("old.el", "0 1\n");
    shell.run("convert diamond.csv out.xyz").fails(2, ".gbfs");
    shell.run("convert old.el ./old.el").fails(2, "overwritten");
    shell
        .run("convert out.mtx.ids.csv out.mtx")
        .fails(2, "overwritten");
    shell
        .run("convert absent.csv old.el")
        .fails(1, "absent.csv");
    shell
        .run("convert diamond.csv absent/out.el")
        .fails(1, "absent/out.el");
    assert_eq!(shell.files(), ["diamond.csv", "old.el"]);
    assert_eq!(shell.read("old.el"), "0 1\n");
}

#[test]
fn an_edge_list_that_would_lose_isolated_vertices_is_refused() {
    let shell = Shell::new();
    let finished = shell.run("convert diamond.csv out.el");
    finished.fails(1, "isolated vertices, and the graph has 1, such as \"y\"");
    finished.fails(1, ".gbfs or .mtx");
    assert_eq!(shell.files(), ["diamond.csv"]);
}
