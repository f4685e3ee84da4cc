//! The ranks' shares of betweenness add up to what `gpubfs` finds.

use crate::support::{Folder, Outcome, RIG, command};

#[track_caller]
fn assert_same_rows(across: &Outcome, alone: &Outcome) {
    let [found, expected] = [across, alone].map(|it| Vec::from_iter(it.text().lines()));
    assert_eq!((found.len(), found[0]), (expected.len(), expected[0]));
    for rows in found.into_iter().zip(expected).skip(1) {
        let [(ids, score), (expected_ids, expected)] = <[_; 2]>::from(rows).map(|row| {
            let (ids, score) = row.rsplit_once(',').unwrap();
            (ids, score.parse::<f64>().unwrap())
        });
        let is_close = (score - expected).abs() <= 1e-9 * expected;
        assert!(ids == expected_ids && is_close, "{rows:?}");
    }
}

#[test]
fn rows_and_notes_are_those_of_one_process() {
    let folder = Folder::new();
    folder.write("sources.txt", "x\na\nnobody\n");
    for (ranks, arguments) in [
        (3, "kron:8 --edges"),
        (2, "dkron:8 --sample 30 --seed 4 --max-depth 3 --avoid 7"),
        (4, "diamond.csv --sources-file sources.txt --skip-absent"),
    ] {
        let line = format!("betweenness {arguments} --validate -o -");
        let (across, alone) = (folder.run(ranks, &line), folder.alone(&line));
        assert_same_rows(&across, &alone);
        for kind in ["note:", "warning:"] {
            assert_eq!(across.messages(kind), alone.messages(kind), "{arguments}");
        }
    }
}

#[test]
fn on_emulated_gpus() {
    let (folder, line) = (Folder::new(), "betweenness grid:4x3 --edges -o -");
    let across = folder.launch(RIG, 2, &format!("{line} --backend gpu"));
    assert_same_rows(&across, &folder.alone(line));
}

#[test]
fn every_rank_must_read_the_same() {
    let folder = Folder::new();
    folder.run(2, "betweenness -").fails(2, &["standard input"]);
    std::fs::create_dir(folder.path("elsewhere")).unwrap();
    folder.write("path.txt", "0 1\n1 2\n");
    folder.write("elsewhere/path.txt", "0 1\n0 2\n");
    let line = "betweenness path.txt --backend cpu";
    (folder.with_odd_rank(&command(), 2, "cd elsewhere", line)).fails(1, &["different graphs"]);
}
