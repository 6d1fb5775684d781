//! `--format` and `-o`. What the HTML page does with its data is tested in `../browser`.

use std::collections::BTreeSet;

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
fn a_rejected_certificate_gives_no_new_page() {
    let folder = Folder::with("other.dl", "person(erin).\n");
    folder.expect(0, "prove academic.dl person(erin) --cert c");
    assert_has(&folder.expect(1, "show other.dl c -o p.html").out, "rejected");
    assert!(!folder.path("p.html").exists());
    let output = folder.expect(1, "show other.dl c --format dot");
    assert_eq!(output.out, "");
    assert_has(&output.err, "rejected");
}

/// A program whose model has 21 facts, one more in each wave.
const COUNTER: &str = "n(0). n(Y) :- n(X), X < 20, Y = X + 1.\n";

#[test]
fn a_run_with_no_answer_leaves_no_verified_page() {
    let folder = Folder::with("n.dl", COUNTER);
    folder.write("broken.dl", "n(0) n(1).");
    folder.write("junk.cert", "junk");
    for name in ["p.md", "p.html", "p.dot", "p.mmd"] {
        for (status, line, parts) in [
            (3, "model n.dl --max-facts 5", ["undecided", "facts"]),
            (2, "model broken.dl", ["undecided", "broken"]),
            (1, "show n.dl junk.cert", ["rejected", "malformed"]),
        ] {
            folder.expect(0, &format!("model n.dl -o {name}"));
            folder.expect(status, &format!("{line} -o {name}"));
            let page = folder.read(name);
            parts.iter().for_each(|part| assert_has(&page, part));
            assert_has(&page, "with no answer");
            assert!(!page.contains("verified:") && !page.contains(r#":"verified""#), "{page}");
        }
    }
    let output = folder.expect(3, "model n.dl --max-facts 5 -o new.md");
    assert_eq!(output.out.lines().count(), 1, "{}", output.out);
    assert!(folder.read("new.md").starts_with("## undecided: "));
}

#[test]
fn a_run_that_cannot_read_its_inputs_replaces_nothing_but_a_page() {
    let folder = Folder::with("notes.md", "## Notes\n");
    folder.expect(2, "model absent.dl -o notes.md");
    assert_eq!(folder.read("notes.md"), "## Notes\n");
    folder.expect(2, "model absent.dl -o new.md");
    assert!(!folder.path("new.md").exists());
}

/// Reading a pipe that nobody writes to cannot be asked to stop.
#[cfg(target_os = "linux")]
#[test]
fn a_run_that_is_made_to_quit_leaves_no_verified_page() {
    let folder = Folder::new();
    folder.expect(0, "model academic.dl -o p.md");
    let output = folder.run_after("mkfifo slow.dl", "model slow.dl --timeout 0.1 -o p.md");
    assert_eq!(output.status, 3);
    assert!(folder.read("p.md").starts_with("## undecided: `the time ran out while reading"));
}

#[test]
fn a_no_is_headed_by_what_is_so() {
    let folder = Folder::with_axioms("ClassAssertion(owl:Nothing :i)");
    let heading = "refuted: in fact, the ontology is inconsistent";
    for line in ["debug o.ofn", "debug o.ofn -o p.md"] {
        assert_eq!(folder.expect(1, line).out.lines().next(), Some(heading));
    }
    assert_eq!(folder.answer(1, "debug o.ofn")["claim"], "the ontology is inconsistent");
}

#[test]
fn a_page_names_the_axioms_that_were_left_out() {
    let folder = Folder::with_axioms(PARTIAL);
    for format in FORMATS {
        let page = |status, goal| {
            folder.expect(status, &format!("prove o.ofn \"{goal}\" --format {format}")).out
        };
        let no = page(3, "A SubClassOf C");
        assert_has(&no, "1 SubClassOf");
        assert_has(&no, "B SubClassOf C or D or");
        assert!(!page(0, "A SubClassOf B").contains("1 SubClassOf"));
    }
    let both = folder.expect(3, "diff o.ofn o.ofn --format markdown").out;
    assert_has(&both, "1 axiom of the old ontology");
    assert_has(&both, "1 axiom of the new ontology");
}

#[test]
fn paths_on_a_page_start_at_the_project() {
    let (folder, elsewhere) = (Folder::new(), Folder::new());
    std::fs::create_dir(folder.path("src")).unwrap();
    folder.write("src/p.dl", "p. q :- p.");
    let file = folder.path("src/p.dl").canonicalize().unwrap();
    let line = format!("prove \"{}\" q --format markdown", file.display());
    let assert_cites = |from: &Folder, path: &str| {
        let page = from.expect(0, &line).out;
        assert_has(&page, &format!("  ({path}:1)"));
        assert_has(&page, &format!("The theory is `{path}`"));
    };
    assert_cites(&folder, "src/p.dl");
    assert_cites(&elsewhere, "p.dl");
    std::fs::create_dir(folder.path(".git")).unwrap();
    assert_cites(&elsewhere, "src/p.dl");
}

#[test]
fn a_long_list_says_what_its_sets_have_in_common() {
    let ways: String = (0..13).map(|it| format!("way({it}).\n")).collect();
    let folder = Folder::with("p.dl", &format!("key. goal :- key, way(X).\n{ways}"));
    let sentence = "2 axioms are common to all 13 justifications: [1], [2]. Each of them alone is";
    assert_has(&folder.expect(0, "justify p.dl goal --all").out, sentence);
    let page = folder.expect(0, "justify p.dl goal --all --format markdown").out;
    for part in [sentence, "| `[1] key.  (p.dl:1)` | `13` |", "1 of 1 further repair"] {
        assert_has(&page, part);
    }
    let some = folder.expect(3, "justify p.dl goal --limit 5 --format markdown").out;
    assert_has(&some, "common to all 5 listed justifications: [1], [2].\n");
}

#[test]
fn each_case_of_a_proof_has_just_the_axioms_that_settle_it() {
    let folder = Folder::with_axioms(
        "SubClassOf(:Pet ObjectUnionOf(:Cat :Fish :Wolf)) SubClassOf(:Cat :Mammal)
         SubClassOf(:Mammal :Animal) SubClassOf(:Fish :Animal) DisjointClasses(:Pet :Wolf)",
    );
    let line = "prove o.ofn \"Pet SubClassOf Animal\"";
    let graph = &sections(&folder, 0, line)[0]["blocks"][0]["graph"];
    let labels = labels(graph);
    let below = |label: &str| {
        let node = &graph["nodes"][labels.iter().position(|&it| it == label).unwrap()];
        let edges = node["edges"].as_array().unwrap().iter();
        BTreeSet::from_iter(edges.map(|it| labels[it[0].as_u64().unwrap() as usize]))
    };
    let cases = [
        (
            "Cat and Pet SubClassOf Animal",
            &["Cat SubClassOf Mammal", "Mammal SubClassOf Animal"][..],
        ),
        ("Fish and Pet SubClassOf Animal", &["Fish SubClassOf Animal"]),
        ("Pet and Wolf SubClassOf Animal", &["Pet DisjointWith Wolf"]),
    ];
    assert_eq!(labels[1], "Pet SubClassOf Cat or Fish or Wolf");
    assert_eq!(below(labels[0]).len(), 1 + cases.len());
    for (case, axioms) in cases {
        assert_eq!(Vec::from_iter(below(case)), axioms);
    }
}

#[test]
fn equivalent_classes_share_their_place_in_a_taxonomy() {
    let folder = Folder::with_axioms(
        "EquivalentClasses(:A :B) SubClassOf(:C :B) EquivalentClasses(:All owl:Thing)",
    );
    let graph = &sections(&folder, 0, "classify o.ofn")[0]["blocks"][0]["graph"];
    assert_eq!(labels(graph), ["owl:Thing", "A", "C"]);
    assert_eq!(graph["notes"], json!(["EquivalentTo All", "EquivalentTo B"]));
    assert_eq!(graph["aliases"][1], json!(["http://e/A", "B", "http://e/B"]));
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
    let grid = &sections(&folder, 0, &format!("justify {DEAN} --all"))[0]["blocks"][1]["grid"];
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
    assert_eq!(one[0]["blocks"][0]["lines"][0], "Justification 1:");
    let some = sections(&folder, 3, &format!("justify {DEAN} --limit 2"));
    assert_eq!(some[0]["blocks"][2]["grid"]["marked"]["noun"], "Hitting set");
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
fn a_counter_model_has_one_arrow_for_links_that_look_the_same() {
    let folder = Folder::with_axioms(
        "SubClassOf(:A ObjectSomeValuesFrom(:r ObjectIntersectionOf(:B ObjectSomeValuesFrom(:s :C))))
         SubClassOf(:A ObjectSomeValuesFrom(:r ObjectIntersectionOf(:B ObjectSomeValuesFrom(:t :C))))",
    );
    let graph = &sections(&folder, 1, "prove o.ofn \"A SubClassOf B\"")[0]["blocks"][0]["graph"];
    assert_eq!(graph["nodes"][0]["edges"], json!([[1, "r (2 alike)"]]));
}

#[test]
fn a_fold_on_a_page_keeps_every_step_and_premise() {
    let numbers: String = (0..60).map(|it| format!("next({it}, {}). ", it + 1)).collect();
    let rules = "p(0). p(1). p(Z) :- p(X), p(Y), next(X, Y), next(Y, Z).";
    let folder = Folder::with("p.dl", &format!("{numbers}{rules}"));
    let inferences = |options: &str| {
        let page = sections(&folder, 0, &format!("prove p.dl p(60) {options}"));
        let graph = &page[0]["blocks"][0]["graph"];
        let (labels, nodes) = (labels(graph), graph["nodes"].as_array().unwrap());
        let end = |edge: &Value| edge[0].as_u64().unwrap() as usize;
        let is_fold = |id: usize| labels[id].starts_with("...");
        let step = |id| if is_fold(id) { end(&nodes[id]["edges"][0]) } else { id };
        let inference = |id: usize| {
            let premises = nodes[id]["edges"].as_array().unwrap().iter();
            format!("{} {:?}", labels[id], Vec::from_iter(premises.map(|it| labels[step(end(it))])))
        };
        let all = (0..nodes.len()).filter(|&id| !is_fold(id)).map(inference);
        (BTreeSet::from_iter(all), graph["runs"].as_array().unwrap().len())
    };
    let (folded, runs) = inferences("");
    assert!(runs > 0);
    assert_eq!((folded, 0), inferences("--unfold"));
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
