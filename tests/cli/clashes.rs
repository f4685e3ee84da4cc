//! An output never takes the place of an input.

use crate::support::{DIAMOND, Shell};
use std::fs::{self, File};

#[test]
fn a_named_input_is_never_overwritten() {
    let shell = Shell::new();
    fs::hard_link(shell.path("diamond.csv"), shell.path("twin.csv")).unwrap();
    for line in [
        "run diamond.csv -o ./diamond.csv",
        "batch diamond.csv -o twin.csv",
        "path --target a diamond.csv -o diamond.csv",
        "bench diamond.csv --save-sources diamond.csv",
        "run chain:3 --sources-file diamond.csv -o diamond.csv",
        "run g.e -o g.v --output-format graphalytics",
        "run open:2x2 --image a.png -o a.png --output-format csv",
    ] {
        shell.run(line).fails(2, "overwritten");
    }
    assert_eq!(shell.read("diamond.csv"), DIAMOND);
}

#[test]
fn nor_is_the_file_behind_standard_input() {
    let shell = Shell::new();
    for (line, name) in [
        ("run - -o", "a.csv"),
        ("run /dev/stdin -o", "a.csv"),
        ("components - -o", "a.csv"),
        ("convert -", "a.el"),
        ("bench - --save-sources", "a.txt"),
        ("batch chain:3 --sources-file - -o", "a.csv"),
        ("run chain:3 --avoid-file - -o", "a.csv"),
        ("pairs chain:3 --pairs-file - -o", "a.csv"),
    ] {
        shell.write(name, "0 1\n");
        let mut command = shell.command(&format!("{line} {name}"));
        let output = command
            .stdin(File::open(shell.path(name)).unwrap())
            .output();
        assert_eq!(output.unwrap().status.code(), Some(2), "{line}");
        assert_eq!(shell.read(name), "0 1\n", "{line}");
    }
    // This one does not read it.
    let mut command = shell.command("run chain:1 -o a.csv");
    let output = command
        .stdin(File::open(shell.path("a.csv")).unwrap())
        .output();
    assert!(output.unwrap().status.success());
}

#[test]
fn rows_are_not_appended_to_an_input() {
    let shell = Shell::new();
    let graph = File::options().append(true).open(shell.path("diamond.csv"));
    let output = shell
        .command("run diamond.csv -o -")
        .stdout(graph.unwrap())
        .output();
    assert_eq!(output.unwrap().status.code(), Some(2));
    assert_eq!(shell.read("diamond.csv"), DIAMOND);
}

#[test]
fn no_output_is_put_among_the_parts_of_its_graph() {
    let shell = Shell::new();
    fs::create_dir_all(shell.path("parts/day=1")).unwrap();
    fs::create_dir(shell.path("other")).unwrap();
    for place in ["parts", "parts/day=1", "other/../parts"] {
        let line = format!("run parts -o {place}/out.parquet");
        shell.run(&line).fails(2, "outside");
    }
}
