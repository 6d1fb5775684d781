//! The commands, through the binary.

mod advice;
mod apply;
mod audit;
mod choices;
mod classify;
mod debug;
mod diff;
mod dl;
#[cfg(unix)]
mod docs;
mod errors;
mod explain;
mod files;
mod gate;
mod gate_reports;
mod grade;
mod laconic;
mod language;
#[cfg(target_os = "linux")]
mod limits;
mod model;
mod negation;
mod prove;
mod ranking;
mod rejection;
mod release;
mod show;
mod stored;
mod values;
mod verdicts;
mod why_not;
mod wording;

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;
use tempfile::TempDir;

/// An ontology with one axiom that is left out, as its datatype is unknown.
const PARTIAL: &str =
    "SubClassOf(:A :B) SubClassOf(:B ObjectUnionOf(:C :D DataSomeValuesFrom(:born xsd:birthday)))";

/// A working folder that holds the two examples.
struct Folder(TempDir);

struct Output {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        folder.write("academic.dl", include_str!("../../../examples/academic.dl"));
        folder.write("academic.ofn", include_str!("../../../examples/academic.ofn"));
        folder
    }

    fn with(name: &str, text: &str) -> Folder {
        let folder = Folder::new();
        folder.write(name, text);
        folder
    }

    /// With `o.ofn`, which holds these axioms.
    fn with_axioms(axioms: &str) -> Folder {
        Folder::with("o.ofn", &ontology(axioms))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs a command line, in which double quotes hold an argument together.
    fn run(&self, line: &str) -> Output {
        self.run_with(cargo_bin_cmd!("whycert"), line)
    }

    /// The same, in a shell that has first run `setup`. Death by a signal is status 128 and more.
    #[cfg(target_os = "linux")]
    fn run_after(&self, setup: &str, line: &str) -> Output {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!(r#"{setup}; "$0" "$@"; exit"#), env!("CARGO_BIN_EXE_whycert")]);
        self.run_with(shell, line)
    }

    fn run_with(&self, mut command: Command, line: &str) -> Output {
        let pieces = line.split('"').enumerate().flat_map(|(position, piece)| match position % 2 {
            0 => piece.split_whitespace().collect(),
            _ => vec![piece],
        });
        let output = command.current_dir(&self.0).args(pieces).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    #[track_caller]
    fn expect(&self, status: i32, line: &str) -> Output {
        let output = self.run(line);
        assert_eq!(output.status, status, "{line}\n{}{}", output.out, output.err);
        output
    }

    /// Every object that the command gives with `--json`.
    #[track_caller]
    fn answers(&self, status: i32, line: &str) -> Vec<Value> {
        let out = self.expect(status, &format!("{line} --json")).out;
        let answers: Vec<Value> = out.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        for answer in &answers {
            assert!(answer["verdict"].is_string() && answer["claim"].is_string(), "{answer}");
            assert_eq!(answer["theory"].as_str().unwrap().len(), 64);
            assert!(["read", "prove", "check"].iter().all(|it| answer["seconds"][it].is_number()));
        }
        answers
    }

    /// The only such object.
    #[track_caller]
    fn answer(&self, status: i32, line: &str) -> Value {
        let [answer] = self.answers(status, line).try_into().unwrap();
        answer
    }
}

fn ontology(axioms: &str) -> String {
    format!("Prefix(:=<http://e/>)\nOntology(\n{axioms}\n)\n")
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[test]
fn wrong_usage_and_unreadable_input_give_status_2() {
    let folder = Folder::with("bad.dl", "p(a).\nq(X) :- p(X) r(X).\n");
    assert_has(&folder.expect(2, "model bad.dl").err, "bad.dl:2:");
    assert_has(&folder.expect(2, "model absent.dl").err, "absent.dl: there is no such file");
    assert_has(&folder.expect(2, "model .").err, "this is a folder");
    assert_has(&folder.expect(2, "model academic.ofn").err, "classify");
    assert_has(&folder.expect(2, "classify academic.dl").err, "model");
    assert_has(&folder.expect(2, "prove academic.ofn \"SubClassOf(:Deen :Person)\"").err, "Dean");
    for line in [
        "prove academic.dl",
        "model academic.dl --threads 0",
        "model academic.dl --timeout soon",
        "justify academic.dl person(X)",
    ] {
        assert_eq!(folder.expect(2, line).out, "");
    }
}
