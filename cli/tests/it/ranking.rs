//! Which repairs `debug` offers, in what order, and at what price.

use serde_json::json;

use crate::debug::{each, repairs};
use crate::{Folder, assert_has, ontology};

const UPPER: &str = "DisjointClasses(:Continuant :Occurrent) SubClassOf(:Material :Continuant)
    SubClassOf(:Process :Occurrent) SubClassOf(:Water :Material) SubClassOf(:Flood :Process)";
const POND: &str = "SubClassOf(:Pond :Water) SubClassOf(:Pond :Flood)";
/// The same ontology is tried within EL and beyond it.
const LOGICS: [&str; 2] = ["", "SubClassOf(:X ObjectUnionOf(:Y :Z))"];

#[test]
fn the_specific_axiom_comes_first_and_the_disjointness_last() {
    for logic in LOGICS {
        let folder = Folder::with_axioms(&format!("{UPPER} {POND} {logic}"));
        let answer = folder.answer(1, "debug o.ofn --limit 20");
        assert_eq!(repairs(&answer), json!([[7], [6], [5], [4], [3], [2], [1]]));
        assert_eq!(
            (&answer["repair_count"], &answer["repair_count_exact"]),
            (&json!(7), &json!(true))
        );
        assert_eq!(each(&answer["losses"], "count"), json!([0, 0, 1, 1, 1, 1, 0]));
        let dropped = each(&answer["losses"], "constraints");
        assert_eq!(dropped[0], json!([]));
        assert_eq!(dropped[3], json!(["Occurrent DisjointWith Water"]));
        assert_eq!(dropped[6], json!(["Continuant DisjointWith Occurrent"]));
        let out = folder.expect(1, "debug o.ofn --limit 2").out;
        assert_has(&out, "There are 7 minimal repairs; --limit N lists N.");
        assert!(out.contains("Repair 2:") && !out.contains("Repair 3:"), "{out}");
        let applied = folder.answer(1, "debug o.ofn --pick 7 --apply new.ofn");
        assert_eq!(each(&applied["applied"]["removed"], "number"), json!([1]));
    }
}

#[test]
fn a_recent_edit_comes_before_all_else_even_beside_an_old_fault() {
    for logic in LOGICS {
        let old =
            format!("{POND} SubClassOf(:Old :Continuant) SubClassOf(:Old :Occurrent) {logic}");
        let folder = Folder::with_axioms(&format!("{UPPER} {old}"));
        folder.write(
            "old.ofn",
            &ontology(&format!("{} {old}", UPPER.replace("SubClassOf(:Process :Occurrent)", ""))),
        );
        assert_eq!(repairs(&folder.answer(1, "debug o.ofn --since old.ofn"))[0], json!([3, 9]));
        assert_has(&folder.expect(1, "debug o.ofn --since old.ofn").out, "Repair 1:\n  new: [3]");
        assert_has(&folder.expect(2, "debug o.ofn --since academic.dl").err, "not a program");
        folder.expect(2, "debug o.ofn --since old.ofn --apply old.ofn");
    }
}

#[test]
fn own_axioms_come_before_imported_ones() {
    let folder = Folder::with_axioms(&format!("Import(<pond.ofn>) {UPPER}"));
    folder.write("pond.ofn", &ontology(POND));
    let answer = folder.answer(1, "debug o.ofn --limit 9");
    assert_eq!(repairs(&answer), json!([[5], [4], [3], [2], [1], [7], [6]]));
    assert_has(&folder.expect(1, "debug o.ofn --limit 9").out, "Repair 6:\n  imported: [7]");
}

#[test]
fn several_slips_are_likelier_than_one_in_an_axiom_that_all_else_lives_with() {
    let sound = (0..400).map(|it| format!("SubClassOf(:S{it} :Water) SubClassOf(:T{it} :Flood)\n"));
    let slips = (0..5).map(|it| format!("SubClassOf(:P{it} :Water) SubClassOf(:P{it} :Flood)\n"));
    let folder =
        Folder::with_axioms(&format!("{UPPER}\n{}", String::from_iter(sound.chain(slips))));
    let answer = folder.answer(1, "debug o.ofn");
    assert_eq!(repairs(&answer)[0], json!([807, 809, 811, 813, 815]));
    assert_eq!(repairs(&answer)[1], json!([806, 808, 810, 812, 814]));
    assert_eq!((&answer["smallest"], &answer["repair_count"]), (&json!(false), &json!(37)));
    let page = folder.expect(1, "debug o.ofn --format markdown").out;
    assert!(page.find("Repair 1").unwrap() < page.find("Inherited by").unwrap(), "{page}");
    assert_has(&page, "This explains 3 of 5 faults");
}

#[test]
fn a_proposal_that_leaves_another_reason_is_no_repair() {
    for logic in LOGICS {
        let again = "SubClassOf(:Pond :Material) SubClassOf(:Pond :Process)";
        let folder = Folder::with_axioms(&format!("{UPPER} {POND} {again} {logic}"));
        let answer = folder.answer(1, "debug o.ofn --limit 20 --cert o.cert");
        let mut found = repairs(&answer).as_array().unwrap().clone();
        found.sort_by_key(ToString::to_string);
        assert_eq!(json!(found), json!([[1], [2], [3], [4, 8], [5, 9], [6, 8], [7, 9]]));
        folder.expect(0, "check o.ofn o.cert");
    }
}

#[test]
fn a_repair_names_the_domain_or_range_that_it_drops() {
    let folder = Folder::with_axioms(
        "ObjectPropertyRange(:s :B) SubObjectPropertyOf(:r :s) DisjointClasses(:B :C)
         SubClassOf(:A ObjectSomeValuesFrom(:r :C))",
    );
    let answer = folder.answer(1, "debug o.ofn --limit 4");
    let (sets, dropped) = (repairs(&answer), each(&answer["losses"], "constraints"));
    let of =
        |number| &dropped[sets.as_array().unwrap().iter().position(|it| it[0] == number).unwrap()];
    assert_eq!((of(1), of(2), of(4)), (&json!(["s Range B"]), &json!(["r Range B"]), &json!([])));
    let out = folder.expect(0, "repair o.ofn \"A SubClassOf Nothing\" --all").out;
    assert_has(&out, "Repair 2 would drop 1 constraint:\n    r Range B\n");
}
