//! `--format` and `-o`. What the HTML page does with its data is tested in `../browser`.

use serde_json::{Value, json};

use super::{Folder, PARTIAL, assert_has};

const FORMATS: [&str; 4] = ["markdown", "html", "dot", "mermaid"];
const DEAN: &str = "academic.ofn \"Dean SubClassOf Researcher\"";

/// The sections that an HTML page holds.
fn sections(folder: &Folder, status: i32, line: &str) -> Value {
    let page = folder.expect(status, &format!("{line} --format html")).out;
    let data = page.lines().find(|line| line.starts_with("{\"theory\"")).unwrap();
    serde_json::from_str::<Value>(data).unwrap()["sections"].take()
}

fn labels(graph: &Value) -> Vec<&str> {
    graph["nodes"].as_array().unwrap().iter().map(|it| it["label"].as_str().unwrap()).collect()
}

#[test]
fn each_command_keeps_its_status_and_prints_the_page_alone() {
    let folder = Folder::new();
    for (status, line, part) in [
        (0, format!("prove {DEAN} --cert c"), "Dean SubClassOf Professor"),
        (0, "show academic.ofn c".into(), "Dean SubClassOf Professor"),
        (1, "prove academic.ofn \"Student SubClassOf Dean\"".into(), "authored"),
        (1, "prove academic.dl professor(erin)".into(), "Why not"),
        (0, "prove academic.dl person(X)".into(), "person(erin)"),
        (0, format!("justify {DEAN} --all --laconic"), "Professor SubClassOf Researcher"),
        (0, format!("repair {DEAN} --all"), "would lose"),
        (0, "model academic.dl".into(), "grandAdvisor"),
        (0, "classify academic.ofn".into(), "TenuredStudentAdvisor"),
        (1, "debug academic.ofn".into(), "TenuredStudent is unsatisfiable"),
    ] {
        for (format, start) in FORMATS.iter().zip(["## ", "<!doctype", "digraph", "flowchart"]) {
            let page = folder.expect(status, &format!("{line} --format {format}")).out;
            assert!(page.starts_with(start), "{line}\n{page}");
            assert_has(&page, part);
        }
    }
}

#[test]
fn a_file_takes_its_format_from_its_name_and_the_verdict_is_printed() {
    let folder = Folder::new();
    for (format, name) in FORMATS.iter().zip(["p.md", "p.html", "p.dot", "p.mmd"]) {
        let out = folder.expect(0, &format!("prove {DEAN} -o {name}")).out;
        assert_eq!(out, "verified: Dean SubClassOf Researcher is entailed\n");
        let page = folder.expect(0, &format!("prove {DEAN} --format {format}")).out;
        assert_eq!(folder.read(name), page);
    }
    assert_eq!(folder.answer(0, "classify academic.ofn -o t.md")["verdict"], "verified");
    assert_has(&folder.read("t.md"), "**Taxonomy**");
}

#[test]
fn a_page_never_replaces_an_input_nor_mixes_with_json() {
    let folder = Folder::with("goals.md", "person(erin)\n");
    for line in [
        "prove academic.dl --goals goals.md -o goals.md",
        "model academic.dl --format html -o academic.dl",
        "model academic.dl --format html --json",
        "model academic.dl -o facts.txt",
        "model academic.dl -o m.html --cert m.html",
    ] {
        assert_eq!(folder.expect(2, line).out, "");
    }
    assert_eq!(folder.read("goals.md"), "person(erin)\n");
}

#[test]
fn a_rejected_certificate_gives_no_page() {
    let folder = Folder::with("other.dl", "person(erin).\n");
    folder.expect(0, "prove academic.dl person(erin) --cert c");
    assert_has(&folder.expect(1, "show other.dl c -o p.html").out, "rejected");
    assert!(!folder.path("p.html").exists());
    let output = folder.expect(1, "show other.dl c --format dot");
    assert_eq!(output.out, "");
    assert_has(&output.err, "rejected");
}

#[test]
fn an_undecided_answer_says_so_on_the_page() {
    let section = &sections(&Folder::with_axioms(PARTIAL), 3, "prove o.ofn \"A SubClassOf C\"")[0];
    assert_eq!(section["verdict"], "undecided");
    assert_has(section["claim"].as_str().unwrap(), "in the supported part");
}

#[test]
fn the_marked_repairs_are_those_that_the_kernel_verifies() {
    let folder = Folder::new();
    let grid = &sections(&folder, 0, &format!("justify {DEAN} --all"))[0]["blocks"][0]["grid"];
    assert_eq!(grid["marked"]["noun"], "Repair");
    let sorted = |sets: &Value, number: &dyn Fn(&Value) -> Option<u64>| {
        let numbers = |set: &Value| set.as_array().unwrap().iter().map(number).collect();
        let mut sets: Vec<Vec<_>> = sets.as_array().unwrap().iter().map(numbers).collect();
        sets.sort();
        sets
    };
    let repairs = &folder.answer(0, &format!("repair {DEAN} --all"))["repairs"];
    assert_eq!(
        sorted(&grid["marked"]["members"], &|it| grid["axioms"][it.as_u64()? as usize][0].as_u64()),
        sorted(repairs, &|it| it["number"].as_u64())
    );
    let one = sections(&folder, 0, &format!("justify {DEAN}"));
    assert_eq!(one[0]["blocks"][0]["grid"]["marked"]["noun"], "Hitting set");
}

#[test]
fn a_counter_model_is_drawn_from_its_counter_example() {
    let folder = Folder::with_axioms(
        "SubClassOf(:A ObjectSomeValuesFrom(:r :B)) SubClassOf(:B ObjectSomeValuesFrom(:s :A))",
    );
    let graph = &sections(&folder, 1, "prove o.ofn \"A SubClassOf B\"")[0]["blocks"][0]["graph"];
    assert_eq!(labels(graph), ["A", "B"]);
    assert_eq!(graph["notes"], json!(["is: A", "is not: B"]));
    assert_eq!(graph["nodes"][0]["edges"], json!([[1, "r"]]));
    assert_eq!(graph["nodes"][1]["edges"], json!([[0, "s"]]));
}

#[test]
fn a_deep_proof_with_shared_steps_stays_small_in_every_format() {
    let rules: String = (0..300).map(|it| format!("p{} :- p{it}, p{it}.\n", it + 1)).collect();
    let folder = Folder::with("p.dl", &format!("p0.\n{rules}"));
    let graph = &sections(&folder, 0, "prove p.dl p300")[0]["blocks"][0]["graph"];
    assert_eq!(labels(graph).len(), 301);
    let markdown = folder.expect(0, "prove p.dl p300 --format markdown").out;
    assert_eq!(markdown.matches("`by [").count(), 300);
    assert!(markdown.lines().all(|line| line.len() < 200));
    let mermaid = folder.expect(0, "prove p.dl p300 --format mermaid").out;
    assert!(mermaid.len() < 50_000 && mermaid.matches("-->").count() < 500);
    assert_has(&mermaid, "not shown");
}

#[test]
fn labels_stay_text() {
    let label = "::error </script><b> \\\" ` | &lt; ##[error] \u{1b}[2J\n::error \\\\N";
    let folder = Folder::with_axioms(&format!(
        "SubClassOf(:A :B) SubClassOf(:B :C) AnnotationAssertion(rdfs:label :A \"{label}\")"
    ));
    for command in ["prove", "justify"] {
        let page = |format: &str| {
            let line = format!("{command} o.ofn \"SubClassOf(:A :C)\" --format {format}");
            let page = folder.expect(0, &line).out;
            assert!(!page.contains('\u{1b}'), "{page}");
            assert!(page.lines().all(|line| !line.trim_start().starts_with("::")), "{page}");
            page
        };
        assert_has(&page("text"), "</script>");
        let [markdown, html, dot, mermaid] = FORMATS.map(page);
        assert!([&markdown, &html, &dot, &mermaid].iter().all(|it| !it.contains("##[")));
        assert_eq!(html.matches("</script>").count(), 2);
        assert_has(&dot, "&amp;lt;");
        assert_has(&mermaid, "#60;#47;script#62;");
        assert_has(&markdown, "## verified: `` ");
        let rows = markdown.lines().filter(|line| line.starts_with('|'));
        let widths: Vec<_> = rows.map(|row| row.matches('|').count()).collect();
        assert!(widths.iter().all(|&it| it == widths[0]), "{markdown}");
    }
}
