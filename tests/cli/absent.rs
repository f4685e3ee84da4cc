//! Ids that the graph lacks.

use crate::support::{Shell, pick};
use serde_json::json;

fn shell_with_sources() -> Shell {
    let shell = Shell::new();
    shell.write("sources", "n1\nd\nn2\n\nn1\nn3\nn4\nx\nn5\nn6\nn7\n");
    shell
}

#[test]
fn several_are_named_and_all_are_counted() {
    let shell = shell_with_sources();
    for command in ["run", "batch", "bench", "path --target e"] {
        let finished = shell.run(&format!("{command} diamond.csv --sources-file sources"));
        finished.fails(1, r#"sources, line 1: there is no vertex "n1""#);
        finished.fails(
            1,
            r#"one of 7 absent ids, with "n2" (sources, line 3), "n3""#,
        );
        finished.fails(1, r#""n5" (sources, line 9) and 2 more; --skip-absent"#);
    }
    let targets = shell.run("path diamond.csv --source a --target p --target q");
    targets.fails(1, r#"one of 2 absent ids, with "q" (--target)"#);
}

#[test]
fn skipping_them_keeps_the_order_of_the_rest() {
    let shell = shell_with_sources();
    let flags = "diamond.csv --sources-file sources --skip-absent --json";
    let run = shell.run(&format!("run {flags}"));
    assert_eq!(run.json()["sources"], json!(["d", "x"]));
    assert!(
        run.stderr
            .starts_with(r#"note: skipping 7 absent ids: "n1""#)
    );

    let batch = shell.run(&format!("batch {flags}")).json();
    let searches = batch["searches"].as_array().unwrap().iter();
    let reach: Vec<_> = searches.map(|one| pick(one, "source reached")).collect();
    assert_eq!(reach, [json!(["d", 2]), json!(["x", 6])]);

    let path = shell.run(&format!("path {flags} --target nobody --target e"));
    assert_eq!(path.json()["path"], json!(["d", "e"]));
}

#[test]
fn skipping_all_of_them_is_an_error_and_not_a_default() {
    for flags in ["--source nobody", "--source a --target nobody"] {
        let finished = Shell::new().run(&format!("run diamond.csv --skip-absent {flags}"));
        finished.fails(1, "--skip-absent would leave nothing");
    }
}
