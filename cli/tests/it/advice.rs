//! What a newcomer who slips is told.

use crate::{Folder, assert_has};

#[test]
fn a_goal_that_cannot_be_read_is_shown_with_a_guess() {
    let folder =
        Folder::with_axioms(r#"SubClassOf(:A :B) AnnotationAssertion(rdfs:label :A "a b")"#);
    for (goal, advice) in [
        ("A SubClassOf B", "needs quotes: \"A SubClassOf B\""),
        ("\"A subclassof B\"", "Did you mean \"A SubClassOf B\"?"),
        ("\"a b is_a B\"", "Did you mean \"'a b' SubClassOf B\"?"),
        ("A", "Did you mean \"A SubClassOf owl:Nothing\"?"),
        ("\"A SubClassOf B\" \"A SubClassOf Z\"", "1 | A SubClassOf Z\n    |              ^\n"),
    ] {
        assert_has(&folder.expect(2, &format!("prove o.ofn {goal}")).err, advice);
    }
}

#[test]
fn a_goal_that_would_mislead_gets_a_warning() {
    let folder = Folder::with("s.dl", ".decl p(x: symbol)\np(\"a\"). p(\"x1\").");
    let warning = |status, line| folder.expect(status, line).err;
    assert_has(&warning(1, "prove academic.dl person(eirn)"), "name eirn; did you mean erin?");
    assert_has(&warning(0, "prove academic.dl person(Erin)"), "the constant is written erin");
    assert_has(&warning(0, "prove s.dl p(a)"), "the constant is written \"a\"");
    assert_eq!(warning(0, "prove s.dl p(A)"), "");
    assert_eq!(warning(1, "prove academic.dl person(mit)"), "");
}

#[test]
fn a_wrong_word_or_file_gets_the_right_one() {
    let folder = Folder::with("printed.txt", "---------------\nperson\n===============\nerin\n");
    folder.expect(0, "prove academic.dl person(erin) --cert e.cert");
    for (line, advice) in [
        ("explain academic.dl", "`justify`"),
        ("academic.dl", "a command comes before the file"),
        ("model academic.dl --format json", "`--json`"),
        ("check e.cert academic.dl", "the program or ontology comes first"),
        ("audit academic.dl e.cert", "`whycert check`"),
        ("audit academic.dl printed.txt", "souffle -D DIR"),
        ("grade t.jsonl p.jsonl -o report.html", "--html"),
        ("tasks generate --kind prof", "similar value exists: 'proof'"),
    ] {
        assert_has(&folder.expect(2, line).err, advice);
    }
    folder.write("drawn.txt", "student(erin)\n-----------(R2)\nresearcher(erin)\n");
    assert_has(&folder.expect(3, "audit academic.dl drawn.txt").err, "format json");
}

#[test]
fn help_omits_a_shared_option_that_has_no_effect() {
    let folder = Folder::new();
    assert_has(&folder.expect(0, "model --help").out, "--facts");
    assert!(!folder.expect(0, "debug --help").out.contains("--facts"));
    folder.expect(0, "--limit 1 model academic.dl --list-unsupported");
    assert_has(&folder.expect(2, "--cert c grade t p").err, "no certificate");
}

#[test]
fn the_version_completions_and_manual_come_from_the_binary() {
    let folder = Folder::new();
    assert_has(&folder.expect(0, "--version").out, " (certificate format 2)\n");
    assert_has(&folder.expect(0, "completions bash").out, "--laconic");
    assert_has(
        &folder.expect(0, "completions fish whycert-check").out,
        "complete -c whycert-check",
    );
    folder.expect(0, "man pages/man1");
    assert_has(&folder.read("pages/man1/whycert-tasks-generate.1"), "distractors");
    assert_has(&folder.read("pages/man1/whycert-check.1"), "whycert\\-check\\-gate");
}
