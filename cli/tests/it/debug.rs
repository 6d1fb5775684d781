//! `debug`

use serde_json::{Value, json};

use super::{Folder, PARTIAL, assert_has};

/// One field of each item of a list.
pub fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

pub fn repairs(answer: &Value) -> Value {
    answer["repairs"].as_array().unwrap().iter().map(|it| each(it, "number")).collect()
}

#[test]
fn a_root_is_told_apart_from_its_heir_and_the_certificate_checks() {
    let folder = Folder::new();
    let answer = folder.answer(1, "debug academic.ofn --cert faults.cert");
    assert_eq!(each(&answer["roots"], "name"), json!(["TenuredStudent"]));
    assert_eq!(each(&answer["roots"][0]["heirs"], "name"), json!(["TenuredStudentAdvisor"]));
    assert_eq!(each(&answer["roots"][0]["justification"]["axioms"], "number"), json!([10, 11, 6]));
    assert_eq!((repairs(&answer), &answer["smallest"]), (json!([[11], [10], [6]]), &json!(true)));
    assert_has(
        &folder.expect(0, "check academic.ofn faults.cert").out,
        "none with fewer than 1 axiom",
    );
}

#[test]
fn the_applied_repair_is_coherent_and_spares_what_is_kept() {
    let folder = Folder::with("keep.txt", "Professor and Student SubClassOf Nothing\n");
    let answer = folder.answer(1, "debug academic.ofn --keep keep.txt --apply new.ofn --pick 2");
    assert_eq!(each(&answer["applied"]["removed"], "number"), json!([10]));
    assert_has(&folder.expect(0, "debug new.ofn").out, "every class and property is satisfiable");
    let out = folder.expect(1, "debug academic.ofn --keep academic.ofn").out;
    assert_has(&out, "no minimal repair");
}

#[test]
fn a_thousand_faults_from_one_axiom_give_a_short_report() {
    let heirs = (1..1000).map(|it| format!("SubClassOf(:C{it} :C{})\n", it / 2));
    let roots = (0..1000).map(|it| format!("SubClassOf(:C{it} :A) SubClassOf(:C{it} :B)\n"));
    let heirs: String =
        heirs.chain(["SubClassOf(:C0 ObjectIntersectionOf(:A :B))".into()]).collect();
    for (axioms, count, first) in [
        (heirs, 1, "[1001] C0 SubClassOf A and B"),
        (roots.collect(), 1000, "[1] A DisjointWith B"),
    ] {
        let folder = Folder::with_axioms(&format!("DisjointClasses(:A :B)\n{axioms}"));
        let out = folder.expect(1, "debug o.ofn").out;
        assert_has(&out, &format!("1000 unsatisfiable classes, from {count} root"));
        assert_has(&out, &format!("Repair 1:\n  {first}"));
        assert!(out.lines().count() < 70, "{out}");
    }
}

#[test]
fn equivalent_classes_still_have_a_root() {
    let folder = Folder::with_axioms(
        "EquivalentClasses(:A :B) SubClassOf(:A :X) SubClassOf(:B :Y) DisjointClasses(:X :Y)",
    );
    let answer = folder.answer(1, "debug o.ofn");
    assert_eq!(answer["unsatisfiable"].as_array().unwrap().len(), 2);
    assert_eq!(each(&answer["roots"], "axioms"), json!([[1, 2, 3, 4]]));
}

#[test]
fn an_inconsistency_is_explained_and_so_is_the_fault_behind_it() {
    let folder = Folder::with_axioms(
        "ClassAssertion(:A :a) ClassAssertion(:B :a) DisjointClasses(:A :B) \
         SubClassOf(:C :D) DisjointClasses(:C :D)",
    );
    let answer = folder.answer(1, "debug o.ofn --apply new.ofn --cert o.cert");
    assert_eq!(answer["consistent"], false);
    assert_eq!(each(&answer["roots"], "axioms"), json!([[1, 2, 3]]));
    assert_eq!(each(&answer["hidden"], "name"), json!(["C"]));
    assert_eq!(repairs(&answer)[0].as_array().unwrap().len(), 2);
    folder.expect(0, "debug new.ofn");
    folder.expect(0, "check o.ofn o.cert");
    assert_has(&folder.expect(1, "debug o.ofn").out, "Why the ontology is inconsistent:");
}

#[test]
fn with_an_axiom_left_out_a_fault_stands_but_coherence_does_not() {
    let folder = Folder::with_axioms(PARTIAL);
    assert_has(&folder.expect(3, "debug o.ofn").out, "undecided: in the supported part");
    folder.expect(0, "debug o.ofn --ignore-unsupported");
    let folder = Folder::with_axioms(&format!("{PARTIAL} DisjointClasses(:A :B)"));
    let out = folder.expect(1, "debug o.ofn").out;
    assert_has(&out, "at least 1 unsatisfiable class");
    assert_has(&out, "To make the supported part coherent");
    assert_has(&folder.expect(2, "debug academic.dl").err, "for ontologies");
}

#[test]
fn a_deep_chain_is_shown_coherent_without_its_classification() {
    let chain: String = (0..500).map(|it| format!("SubClassOf(:C{} :C{it})\n", it + 1)).collect();
    let folder = Folder::with_axioms(&format!("SubClassOf(:C0 owl:Nothing)\n{chain}"));
    let answer = folder.answer(1, "debug o.ofn --max-facts 20000");
    assert_eq!(answer["roots"][0]["heirs"].as_array().unwrap().len(), 500);
    assert_eq!((repairs(&answer), each(&answer["losses"], "count")), (json!([[1]]), json!([0])));
}
