//! The commands that the README, the docs and `--help` show.
//!
//! A block marked `sh` has a command on each line. One marked `console` has each after `$ `, and
//! then its output, in which a line `...` stands for any lines. A further mark `no-run` skips a
//! block that needs other tools or files.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

/// A folder with a copy of `examples`, which is also the user's home.
struct Shell(TempDir);

impl Shell {
    fn new() -> Shell {
        let folder = TempDir::new().unwrap();
        let copy = Command::new("cp").args(["-R", "../examples"]).arg(folder.path()).status();
        assert!(copy.unwrap().success());
        Shell(folder)
    }

    /// The output of a command, which must succeed or give a verified "no".
    fn run(&self, line: &str) -> String {
        self.run_allowing(line, "refuted: ")
    }

    /// The output of a command, which must succeed or give status 1 with this verdict.
    fn run_allowing(&self, line: &str, verdict: &str) -> String {
        let script = format!("exec 2>&1\n{line}");
        let programs = Path::new(env!("CARGO_BIN_EXE_whycert")).parent().unwrap();
        let is_built =
            !line.starts_with("whycert-check") || programs.join("whycert-check").exists();
        assert!(is_built, "add `-p whycert-check` to `cargo test`, so that it is built too");
        let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &script])
            .current_dir(&self.0)
            .env("PATH", path)
            .env("HOME", self.0.path());
        let output = shell.output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        let is_no = output.status.code() == Some(1) && text.contains(verdict);
        assert!(output.status.success() || is_no, "$ {line}\n{text}");
        text
    }
}

fn matches(shown: &[&str], output: &[&str]) -> bool {
    match shown {
        [] => output.is_empty(),
        ["...", rest @ ..] => (0..=output.len()).any(|skipped| matches(rest, &output[skipped..])),
        [line, rest @ ..] => output.first() == Some(line) && matches(rest, &output[1..]),
    }
}

/// Runs the blocks of a page in one folder, and returns the number of commands.
fn run_page(page: &Path) -> usize {
    let (text, shell, mut count) = (fs::read_to_string(page).unwrap(), Shell::new(), 0);
    for block in text.split("\n```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", body) => {
                for line in body.lines().filter(|it| !it.is_empty() && !it.starts_with('#')) {
                    shell.run(line);
                    count += 1;
                }
            }
            ("console", body) => {
                for exchange in format!("\n{body}").split("\n$ ").skip(1) {
                    let lines: Vec<_> = exchange.trim_end().lines().collect();
                    let (line, shown) = lines.split_first().unwrap();
                    let output = shell.run_allowing(line, "");
                    let lines: Vec<_> = output.lines().collect();
                    assert!(matches(shown, &lines), "{page:?} is out of date:\n$ {line}\n{output}");
                    count += 1;
                }
            }
            (marks, body) => {
                let is_command = body.starts_with("$ ") || body.starts_with("whycert ");
                assert!(!is_command || marks.ends_with("no-run"), "mark this in {page:?}:\n{body}");
            }
        }
    }
    count
}

#[test]
fn the_commands_of_the_docs_give_what_is_shown() {
    assert!(run_page(Path::new("../README.md")) > 0);
    let pages = fs::read_dir("../docs").unwrap().map(|it| it.unwrap().path());
    let pages = pages.filter(|it| it.extension().is_some_and(|it| it == "md"));
    assert!(pages.map(|it| run_page(&it)).sum::<usize>() > 0);
}

#[test]
fn the_help_of_each_command_has_examples_that_work() {
    let (shell, mut commands) = (Shell::new(), vec!["whycert".to_owned()]);
    while let Some(command) = commands.pop() {
        let help = shell.run(&format!("{command} --help"));
        let section = |heading| {
            let lines = help.lines().skip_while(move |it| !it.starts_with(heading)).skip(1);
            lines.take_while(|it| !it.is_empty()).map(str::trim)
        };
        assert!(section("Example").any(|it| it.starts_with(&command)), "{help}");
        let own = Shell::new();
        let verdict = if command == "whycert audit" { "rejected: " } else { "refuted: " };
        section("Example").for_each(|line| drop(own.run_allowing(line, verdict)));
        let names = section("Commands").filter_map(|it| it.split(' ').next());
        commands.extend(names.filter(|&it| it != "help").map(|it| format!("{command} {it}")));
    }
}

#[test]
fn the_picture_has_the_words_of_the_proof() {
    let goal = "'TenuredStudentAdvisor SubClassOf Nothing'";
    let dot = Shell::new().run(&format!("whycert prove examples/academic.ofn {goal} --format dot"));
    let svg = fs::read_to_string("../docs/proof.svg").unwrap().replace("&#160;", " ");
    let mut drawn: Vec<_> = svg.split("</text>").filter_map(|it| it.rsplit('>').next()).collect();
    let mut labels: Vec<_> = dot.split("\\l\"").filter_map(|it| it.rsplit('"').next()).collect();
    for texts in [&mut drawn, &mut labels] {
        texts.pop();
        texts.sort_unstable();
    }
    assert_eq!(drawn, labels, "docs/showing.md has the command that redraws it");
}
