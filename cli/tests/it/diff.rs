//! `diff`, and what else a repair would lose.

use std::fs;

use serde_json::json;

use super::debug::each;
use super::{Folder, PARTIAL, assert_has, ontology};

fn versions(old: &str, new: &str) -> Folder {
    let folder = Folder::with_axioms(old);
    folder.write("new.ofn", &ontology(new));
    folder
}

#[test]
fn direct_changes_come_first_and_each_names_its_edit() {
    let shared = "SubClassOf(:A :B) SubClassOf(:C :D) ClassAssertion(:C :c)";
    let folder =
        versions(&format!("{shared} SubClassOf(:D :Old)"), &format!("{shared} SubClassOf(:B :C)"));
    let answer = folder.answer(1, "diff o.ofn new.ofn");
    let (gained, lost) = (&answer["gained"]["changes"], &answer["lost"]["changes"]);
    let texts = ["B SubClassOf C", "A SubClassOf C", "A SubClassOf D", "B SubClassOf D"];
    assert_eq!(each(gained, "text"), json!(texts));
    assert_eq!(each(gained, "direct"), json!([true, false, false, false]));
    assert_eq!(each(&gained[2]["edits"], "text"), json!(["B SubClassOf C"]));
    assert_eq!(each(&gained[2]["unchanged"], "number"), json!([1, 2]));
    assert_eq!(each(lost, "text"), json!(["D SubClassOf Old", "C SubClassOf Old", "c Type Old"]));
    assert_has(&folder.expect(1, "diff o.ofn new.ofn --limit 1").out, "and 3 more gained");
}

#[test]
fn a_page_groups_the_changes_by_edit_and_says_what_it_cuts() {
    let folder =
        versions("SubClassOf(:A :B)\nSubClassOf(:B :C)", "SubClassOf(:A :B)\nSubClassOf(:B :D)");
    let page = folder.expect(1, "diff o.ofn new.ofn --format markdown").out;
    for part in ["Gained by adding [2] B SubClassOf D", "A SubClassOf D  (indirect)", "with [1] A"]
    {
        assert_has(&page, part);
    }
    folder.expect(1, "diff o.ofn new.ofn --limit 1 -o changes.html");
    assert_has(&folder.read("changes.html"), "and 1 more gained");
}

#[test]
fn a_part_that_moves_to_another_whole_is_a_change() {
    for beyond_el in ["", "SubClassOf(:X ObjectUnionOf(:Y :Z))"] {
        let version = |whole: &str| {
            format!(
                "SubClassOf(:Petal ObjectSomeValuesFrom(:partOf :{whole})) SubClassOf(:Red :Petal)
                 Declaration(Class(:Flower)) Declaration(Class(:Root)) {beyond_el}"
            )
        };
        let folder = versions(&version("Flower"), &version("Root"));
        let answer = folder.answer(1, "diff o.ofn new.ofn");
        for (side, whole) in [(&answer["gained"], "Root"), (&answer["lost"], "Flower")] {
            let edges = ["Petal", "Red"].map(|it| format!("{it} SubClassOf partOf some {whole}"));
            assert_eq!(each(&side["edits"], "text"), json!([edges[0]]));
            assert_eq!(each(&side["changes"], "text"), json!(edges));
            assert_eq!(each(&side["changes"], "direct"), json!([true, false]));
            assert_eq!((&side["edges"], &side["changes"][1]["edits"]), (&json!(2), &side["edits"]));
        }
        assert_has(&folder.expect(1, "diff o.ofn new.ofn").out, "by 2 edges gained and 2 lost");
    }
}

#[test]
fn an_edit_to_a_property_changes_its_edges() {
    let parts =
        "SubClassOf(:A ObjectSomeValuesFrom(:r :B)) SubClassOf(:B ObjectSomeValuesFrom(:r :C))";
    for (axiom, edges) in [
        ("TransitiveObjectProperty(:r)", json!(["A SubClassOf r some C"])),
        ("SubObjectPropertyOf(:r :s)", json!(["A SubClassOf s some B", "B SubClassOf s some C"])),
        ("SubObjectPropertyOf(ObjectPropertyChain(:r :r) :s)", json!(["A SubClassOf s some C"])),
    ] {
        let answer = versions(&format!("{parts} {axiom}"), parts).answer(1, "diff o.ofn new.ofn");
        assert_eq!(each(&answer["lost"]["changes"], "text"), edges);
        assert_eq!(answer["gained"]["count"], 0);
    }
}

#[test]
fn an_edit_that_changes_no_subsumption_passes() {
    let chain = "SubClassOf(:A :B) SubClassOf(:B :C) SubClassOf(owl:Thing :T)";
    let folder = versions(chain, &format!("{chain} SubClassOf(:A :C) SubClassOf(:New :T)"));
    let out = folder.expect(0, "diff o.ofn new.ofn").out;
    assert_has(&out, "adds 2 axioms and removes 0");
    assert_has(&out, "Added:\n  [4] A SubClassOf C  (new.ofn:3)\n  [5] New SubClassOf T");
    assert_has(&folder.expect(2, "diff o.ofn academic.dl").err, "cannot be compared");
}

#[test]
fn a_new_fault_is_one_change_and_loses_nothing() {
    let old = "SubClassOf(:A :B) SubClassOf(:Heir ObjectSomeValuesFrom(:r :A))";
    let faulty = format!("{old} DisjointClasses(:A :B)");
    let answer = versions(old, &faulty).answer(1, "diff o.ofn new.ofn");
    assert_eq!(each(&answer["gained"]["changes"], "direct"), json!([true, false]));
    assert_eq!(answer["gained"]["changes"][0]["text"], "A SubClassOf owl:Nothing");
    assert_eq!(answer["lost"]["count"], 0);
    let folder = versions(old, &format!("{faulty} ClassAssertion(:A :a)"));
    let answer = folder.answer(1, "diff new.ofn o.ofn");
    assert_eq!(
        each(&answer["lost"]["changes"], "text"),
        json!(["owl:Thing SubClassOf owl:Nothing"])
    );
    assert_eq!(answer["gained"]["count"], 0);
}

#[test]
fn a_left_out_axiom_leaves_the_comparison_undecided() {
    let folder = versions(PARTIAL, "SubClassOf(:A :C)");
    assert_has(&folder.expect(3, "diff o.ofn new.ofn").out, "in their supported parts");
    folder.expect(1, "diff o.ofn new.ofn --ignore-unsupported");
}

#[test]
fn facts_are_compared_by_name_and_through_negation() {
    let rules = "flies(X) :- bird(X), not penguin(X). % whycert: empty penguin\n";
    let folder = Folder::with("old.dl", &format!("bird(pingu). bird(tweety).\n{rules}"));
    folder.write("new.dl", &format!("{rules}bird(tweety). penguin(pingu). bird(pingu).\n"));
    let answer = folder.answer(1, "diff old.dl new.dl");
    assert_eq!(each(&answer["gained"]["changes"], "text"), json!(["penguin(pingu)"]));
    assert_eq!(each(&answer["lost"]["changes"], "text"), json!(["flies(pingu)"]));
    assert_eq!(answer["lost"]["changes"][0]["conditions"], json!(["not penguin(pingu)"]));
    assert_has(
        &folder.expect(1, "diff old.dl new.dl").out,
        "Lost by adding [3] penguin(pingu).  (new.dl:2):\n  - flies(pingu)  (indirect)\n      \
         through not penguin(pingu), since penguin(pingu) is gained",
    );
}

#[test]
fn a_change_is_tied_to_its_edit_through_negations_and_aggregates() {
    let rules =
        ".decl user, excused, banned, allowed, busy(x:number) .decl debt, job(x:number, y:number)
        .output allowed, busy
        user(1). user(2). excused(9). debt(1, 5). job(1, 1). job(2, 1). job(2, 2).
        banned(x) :- debt(x, _), !excused(x).
        allowed(x) :- user(x), !banned(x).
        busy(x) :- user(x), count : { job(x, _) } = 2.\n";
    let folder = Folder::with("old.dl", rules);
    folder.write("new.dl", &format!("{rules}debt(2, 7). excused(1). job(1, 3). job(2, 3)."));
    let answer = folder.answer(1, "diff old.dl new.dl");
    let (gained, lost) = (&answer["gained"]["changes"], &answer["lost"]["changes"]);
    assert_eq!(each(lost, "text"), json!(["allowed(2)", "busy(2)", "banned(1)"]));
    assert_eq!(each(lost, "output"), json!([true, true, false]));
    for (change, field, edit, through) in [
        (&gained[0], "edits", "excused(1).", json!(["banned(1)", "excused(1)"])),
        (&gained[1], "edits", "job(1, 3).", json!(["job(1, 3)"])),
        (&lost[0], "opposite_edits", "debt(2, 7).", json!(["banned(2)"])),
        (&lost[1], "opposite_edits", "job(2, 3).", json!(["job(2, 3)"])),
    ] {
        assert_eq!(each(&change[field], "text"), json!([edit]), "{change}");
        assert_eq!(each(&change["through"], "text"), through, "{change}");
    }
    assert_has(&folder.expect(1, "diff old.dl new.dl --limit 2").out, "allowed: 1  (output)");
}

#[test]
fn one_program_is_compared_on_two_folders_of_facts() {
    let folder =
        Folder::with("p.dl", "path(X, Y) :- edge(X, Y).\npath(X, Z) :- path(X, Y), edge(Y, Z).");
    for (name, rows) in [("old", "a\tb\n"), ("new", "b\tc\na\tb\n")] {
        fs::create_dir(folder.path(name)).unwrap();
        folder.write(&format!("{name}/edge.facts"), rows);
    }
    let gained = &folder.answer(1, "diff p.dl p.dl --old-facts old -F new")["gained"];
    assert_eq!(each(&gained["changes"], "text"), json!(["edge(b, c)", "path(b, c)", "path(a, c)"]));
    assert_eq!(gained["edited"], 1);
}

#[test]
fn each_repair_says_what_else_it_would_lose() {
    let folder = Folder::new();
    let losses = &folder.answer(0, "repair academic.dl person(erin) --all --losses 3")["losses"];
    assert_eq!(each(losses, "count"), json!([1, 5, 4]));
    assert_eq!(losses[0]["examples"], json!(["researcher(erin)"]));
    let folder = Folder::with_axioms("SubClassOf(:A :B) SubClassOf(:B :C) SubClassOf(:D :B)");
    let out = folder.expect(0, "repair o.ofn \"A SubClassOf C\" --all").out;
    assert_has(&out, "Repair 1 would lose no other subsumption.");
    assert_has(&out, "Repair 2 would lose 1 other subsumption:\n    D SubClassOf C\n");
}
