use crate::support::Shell;

#[test]
fn wrong_usage_has_status_2_and_names_the_cause() {
    let shell = Shell::new();
    for (line, cause) in [
        ("", "Usage"),
        ("run", "<GRAPH>"),
        ("run chain:3 --strategy sideways", "sideways"),
        ("run chain:3 --max-depth -1", "--max-depth"),
        ("run kron:big", "kron:SCALE"),
        ("run korn:10", "kron:SCALE"),
        ("run chain:3 --header", "generator"),
        ("run diamond.csv --format nonsense", "nonsense"),
        ("run diamond.csv --columns 1", "two columns"),
        ("run diamond.csv --header --no-header", "--no-header"),
        ("run - --sources-file -", "both"),
        ("run chain:3 --json --output -", "standard output"),
        ("run chain:3 --output out.csv.gz", "compressor"),
        (
            "run chain:3 --parents -o - --output-format graphalytics",
            "--parents",
        ),
        ("path chain:3 --source 0", "--target"),
        ("path chain:3 --target 1 --limit 2", "--all"),
        ("path chain:3 --target 1 --target 2 --count", "one target"),
        ("path open:2x2 --target 1,1 --all --image a.png", "--image"),
        ("pairs chain:3", "--pairs-file"),
        ("pairs chain:3 --source 0", "--targets-file"),
        ("pairs chain:3 --pairs-file f --target 0", "--target"),
        ("pairs chain:3 --pairs-file - --avoid-file -", "both"),
        ("pairs chain:3 --pairs-file f -o f", "overwritten"),
        (
            "pairs chain:3 --source 0 --targets-file f -o f",
            "overwritten",
        ),
        ("run chain:3 --avoid-file f -o f", "overwritten"),
        ("batch chain:3 --avoid-edges-file f -o f", "overwritten"),
        ("components diamond.csv -o diamond.csv", "overwritten"),
        ("bench chain:3 --components --avoid 1", "--avoid"),
        ("batch chain:3 --all --source 0", "--all"),
        ("batch chain:3 --sample 2 --source 0", "--sample"),
        ("batch chain:3 --sample 0", "--sample"),
        ("batch chain:3 --all --depths", "--output"),
        (
            "batch chain:3 --all -o - --output-format graphalytics",
            "gpubfs run",
        ),
        ("bench chain:3 --searches 0", "--searches"),
        ("bench chain:3 chain:4 --save-sources out", "one graph"),
        ("bench chain:3 --save-sources out.xlsx", ".csv"),
        ("bench chain:3 --save-sources -", "standard output"),
        ("bench chain:3 --tune nonsense=1", "nonsense"),
        ("graph500", "--scale"),
    ] {
        shell.run(line).fails(2, cause);
    }
    assert_eq!(shell.files(), ["diamond.csv"]);
}

#[test]
fn a_failure_has_status_1_and_names_the_cause() {
    let shell = Shell::new();
    shell.write(
        "short.mtx",
        "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n1 x\n",
    );
    for (line, cause) in [
        ("run absent.txt", "absent.txt"),
        ("run short.mtx", "short.mtx"),
        ("run chain:3 --source 3", "3"),
        ("run chain:3 --sources-file absent.txt", "absent.txt"),
        ("pairs chain:3 --pairs-file absent.txt", "absent.txt"),
        ("run kron:33", "limit"),
        ("info grid:100000x100000", "limit"),
        ("graph500 --scale 40", "limit"),
    ] {
        shell.run(line).fails(1, cause);
    }
}

#[test]
fn help_version_and_completions_go_to_standard_output() {
    let shell = Shell::new();
    assert!(shell.run("--help").text().contains("graph500"));
    assert_eq!(
        shell.run("--version").text().trim(),
        concat!("gpubfs ", env!("CARGO_PKG_VERSION"))
    );
    for name in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            shell
                .run(&format!("completions {name}"))
                .text()
                .contains("sources-file"),
            "{name}"
        );
    }
}
