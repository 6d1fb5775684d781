use std::fs;
use std::io::{self, Write};
use std::process::Command;

use whycert::Files;

use crate::{Folder, assert_has};

#[test]
fn converting_there_and_back_gives_the_same_bytes() {
    let folder = Folder::new();
    folder.expect(0, "classify academic.ofn --cert a.cert");
    folder.expect(0, "convert a.cert b.json");
    folder.expect(0, "convert b.json c.cert");
    assert!(folder.read("b.json").starts_with('{'));
    assert_eq!(fs::read(folder.path("a.cert")).unwrap(), fs::read(folder.path("c.cert")).unwrap());
}

#[test]
fn no_input_is_overwritten() {
    let folder = Folder::with("goals.txt", "person(erin)\n");
    folder.write("p.dl", ".decl e(x: number)\n.input e(filename=\"e.csv\")\n.output e\n");
    folder.write("e.csv", "2\n1\n");
    folder.write("main.ofn", "Ontology(<http://e/main> Import(<http://example.org/academic>))");
    folder.expect(0, "prove academic.dl person(erin) --cert c.cert");
    for (input, line) in [
        ("academic.dl", "model academic.dl --cert ./academic.dl"),
        ("academic.ofn", "classify main.ofn -o academic.ofn"),
        ("e.csv", "model p.dl -D ."),
        ("goals.txt", "prove academic.dl --goals goals.txt --cert goals.txt"),
        ("c.cert", "convert c.cert c.cert"),
        ("c.cert", "show academic.dl c.cert -o c.cert"),
    ] {
        let before = fs::read(folder.path(input)).unwrap();
        assert_has(&folder.expect(2, line).err, "is an input");
        assert_eq!(fs::read(folder.path(input)).unwrap(), before);
    }
    assert_has(&folder.expect(2, "classify academic.ofn -o a.tsv --cert a.tsv").err, "two outputs");
}

#[test]
fn nothing_that_an_input_leads_to_is_overwritten() {
    let entry = r#"<catalog><uri name="urn:far" uri="far.txt"/></catalog>"#;
    let folder = Folder::with("catalog-v001.xml", entry);
    let axiom =
        "SubClassOf(<http://example.org/academic#Dean> <http://example.org/academic#Professor>)";
    folder.write("far.txt", &format!("Ontology({axiom})"));
    folder.write("near.ofn", "Ontology(Import(<urn:far>))");
    folder.write("whycert.toml", "[[theory]]\nfile = 'near.ofn'\nconsistent = true");
    folder.write("tasks.jsonl", r#"{"theory_file": "near.ofn", "goal": "Thing SubClassOf Thing"}"#);
    folder.write("model.jsonl", r#"{"answer": true}"#);
    let goal = r#""Dean SubClassOf Person""#;
    for input in ["catalog-v001.xml", "far.txt"] {
        let before = folder.read(input);
        for line in [
            "classify near.ofn --cert",
            "prove academic.ofn --goals near.ofn --cert",
            &format!("repair academic.ofn {goal} --keep near.ofn --apply"),
            "audit academic.ofn near.ofn --from taxonomy --cert",
            &format!("audit academic.ofn near.ofn --from repair --goal {goal} --cert"),
            "gate --junit",
        ] {
            assert_has(&folder.expect(2, &format!("{line} {input}")).err, "is an input");
            assert_eq!(folder.read(input), before);
        }
    }
    assert_has(
        &folder.expect(2, "grade tasks.jsonl model.jsonl --html far.txt").err,
        "is an input",
    );
}

/// Each way of writing a file, in a folder that [`with_outputs`] makes.
const WRITERS: [&str; 12] = [
    "model academic.dl --cert out",
    "model p.dl -D .",
    "classify academic.ofn -o out.ofn",
    "prove academic.dl person(erin) --format html -o out",
    "repair academic.ofn --goals goal.txt --apply out.ofn",
    "show academic.dl c.cert -o out",
    "convert c.cert out",
    "gate --junit out",
    "gate --sarif out",
    "tasks generate --count 2 -o out",
    "grade tasks.jsonl model.jsonl --html out",
    "grade tasks.jsonl model.jsonl -o out",
];

fn with_outputs() -> Folder {
    let folder = Folder::with("p.dl", ".decl p(x: number) p(1). .output p(filename=\"out.ofn\")");
    folder.write("whycert.toml", "[[theory]]\nfile = 'academic.dl'\nentails = ['person(erin)']");
    folder.write("tasks.jsonl", r#"{"theory": "p.", "goal": "p"}"#);
    folder.write("model.jsonl", r#"{"answer": true}"#);
    folder.expect(0, "prove academic.dl person(erin) --cert c.cert");
    folder.write("goal.txt", "Dean SubClassOf Person");
    folder.write("out", "old");
    folder.write("out.ofn", "old");
    folder
}

/// Past the limit on a file's size a write fails, or else a signal kills the process within it.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_or_a_kill_leaves_the_old_file() {
    let folder = with_outputs();
    let count = || fs::read_dir(folder.path("")).unwrap().count();
    for line in WRITERS {
        let before = count();
        let full = folder.run_after("trap '' XFSZ; ulimit -f 0", line);
        let name = if line.ends_with(" out") { "out" } else { "out.ofn" };
        assert_has(&full.err, &format!("{name}: File too large"));
        assert_eq!((full.status, count()), (2, before), "{line}");
        assert!(folder.run_after("ulimit -c 0; ulimit -f 0", line).status > 128, "{line}");
        assert_eq!(folder.read(name), "old", "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_an_error() {
    let output = Folder::new().run_after("exec >/dev/full", "model academic.dl");
    assert_eq!(output.status, 2);
    assert_has(&output.err, "standard output");
}

#[test]
fn no_command_minds_that_both_its_pipes_are_closed() {
    let folder = with_outputs();
    for line in WRITERS.into_iter().chain(["tasks generate --count 2", "model absent.dl", "--help"])
    {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_whycert"));
        command.current_dir(folder.path("")).args(line.split(' '));
        let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(folder.run(line).status), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_an_input_is_that_input() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("academic.dl", folder.path("link")).unwrap();
    assert_has(&folder.expect(2, "model academic.dl --cert link").err, "is an input");
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_other() {
    let folder = Folder::with("out.txt", "old");
    let count = || fs::read_dir(folder.path("")).unwrap().count();
    let before = count();
    let result = Files::default().write(&folder.path("out.txt"), |out| {
        out.write_all(b"half").and_then(|()| out.flush())?;
        Err(io::ErrorKind::StorageFull.into())
    });
    assert!(result.is_err());
    assert_eq!((folder.read("out.txt").as_str(), count()), ("old", before));
}

#[test]
fn a_closed_pipe_changes_neither_the_status_nor_the_files() {
    let folder = Folder::new();
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_whycert"));
    command.current_dir(folder.path("")).args([
        "prove",
        "academic.dl",
        "person(mit)",
        "--cert",
        "c.cert",
    ]);
    let output = command.stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(1), &b""[..]));
    folder.expect(0, "check academic.dl c.cert");
}

#[test]
fn a_label_cannot_steer_the_terminal() {
    let folder = Folder::with_axioms(
        "SubClassOf(:A :B) AnnotationAssertion(rdfs:label :A \"x\u{1b}[2J\n::error ##[error]y\")",
    );
    let out = folder.expect(0, "prove o.ofn \"SubClassOf(:A :B)\"").out;
    assert!(!out.contains('\u{1b}') && !out.contains("\n::error"), "{out}");
    assert!(out.contains("##") && !out.contains("##["), "{out}");
    assert!(!folder.expect(2, "model \u{1b}[2J.dl").err.contains('\u{1b}'));
}
