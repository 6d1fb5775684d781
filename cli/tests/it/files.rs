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
        "SubClassOf(:A :B) AnnotationAssertion(rdfs:label :A \"x\u{1b}[2J\n::error y\")",
    );
    let out = folder.expect(0, "prove o.ofn \"SubClassOf(:A :B)\"").out;
    assert!(!out.contains('\u{1b}') && !out.contains("\n::error"), "{out}");
    assert!(!folder.expect(2, "model \u{1b}[2J.dl").err.contains('\u{1b}'));
}
