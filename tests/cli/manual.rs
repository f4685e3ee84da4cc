//! The terminal transcripts of the tutorial and the recipes.

use crate::support::{Shell, finish};
use std::process::Command;

on_both_backends!(
    the_tutorial_prints_what_it_shows,
    the_recipes_print_what_they_show
);

fn the_tutorial_prints_what_it_shows(shell: &Shell) {
    follow(shell, include_str!("../../docs/tutorial.md"));
    assert!(shell.files().contains(&"route.png".to_owned()));
}

fn the_recipes_print_what_they_show(shell: &Shell) {
    follow(shell, include_str!("../../docs/recipes.md"));
}

/// Runs each `$` line of the page's `console` blocks, and compares its standard output.
fn follow(shell: &Shell, page: &str) {
    shell.write("trains.csv", include_str!("../../docs/data/trains.csv"));
    shell.write("station.map", include_str!("../../docs/data/station.map"));
    let blocks = page
        .split("```")
        .filter_map(|part| part.strip_prefix("console\n"));
    let steps: Vec<&str> = blocks.flat_map(|block| block.split("$ ").skip(1)).collect();
    assert!(!steps.is_empty());
    for step in steps {
        let (line, shown) = step.split_once('\n').unwrap();
        let line = match shell.backend {
            "cpu" => line.replace("gpu,cpu", "cpu"),
            _ => line.to_owned(),
        };
        let mut command = Command::new("sh");
        command
            .args(["-c", &format!(r#"gpubfs() {{ "$PROGRAM" "$@"; }}; {line}"#)])
            .env("PROGRAM", shell.command("").get_program())
            .current_dir(shell.path(""));
        let finished = finish(&mut command, b"");
        assert!(
            fits(finished.text(), shown),
            "{line} printed:\n{}",
            finished.stdout
        );
    }
}

/// Whether `printed` is as `shown`, where `...` stands for any text.
fn fits(printed: &str, shown: &str) -> bool {
    let Some((start, later)) = shown.split_once("...") else {
        return printed == shown;
    };
    printed
        .strip_prefix(start)
        .is_some_and(|rest| rest.char_indices().any(|(at, _)| fits(&rest[at..], later)))
}
