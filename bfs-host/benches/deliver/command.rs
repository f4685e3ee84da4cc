//! What `gpubfs run --parents` spends on writing its rows as CSV.

use crate::answer::Answer;
use crate::times::{Times, timed};
use crate::{Outcome, check};
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const RUNS: usize = 3;

pub fn time_rows(program: &str, generator: &str, answer: &Answer) -> Outcome<()> {
    let program = fs::canonicalize(program).map_err(|error| format!("{program}: {error}"))?;
    let folder = std::env::temp_dir().join(format!("gpubfs-deliver-{}", std::process::id()));
    fs::create_dir(&folder)?;
    let outcome = time_in(&folder, &program, generator, answer);
    fs::remove_dir_all(folder)?;
    outcome
}

fn time_in(folder: &Path, program: &Path, generator: &str, answer: &Answer) -> Outcome<()> {
    let run = |line: &str| {
        let mut command = Command::new(program);
        command.args(line.split(' ')).current_dir(folder);
        let status = command.stdout(Stdio::null()).status()?;
        check(status.success(), &format!("exit status of `{line}`"))
    };
    run(&format!("convert {generator} graph.gbfs"))?;
    let search = format!("run graph.gbfs --parents --source {}", answer.source);
    let rows = folder.join("rows.csv");
    let [mut without, mut with, mut extra, mut writing, mut syncing] = <[Times; 5]>::default();
    for _ in 0..RUNS {
        let (outcome, short) = timed(|| run(&search));
        outcome?;
        let (outcome, long) = timed(|| run(&format!("{search} --output rows.csv")));
        outcome?;
        without.push(short);
        with.push(long);
        extra.push(long.saturating_sub(short));

        let bytes = fs::read(&rows)?;
        let lines = bytes.iter().filter(|&&byte| byte == b'\n').count();
        check(lines == 1 + answer.reached(), "number of rows")?;
        fs::remove_file(&rows)?;
        let mut file = File::create(&rows)?;
        writing.time(|| file.write_all(&bytes))?;
        syncing.time(|| file.sync_all())?;
        fs::remove_file(&rows)?;
    }
    without.print("run --parents");
    with.print("run --parents --output rows.csv");
    extra.print("the difference");
    writing.print("  writing those bytes alone");
    syncing.print("  then waiting for the disk");
    Ok(())
}
