//! What `classify` writes for a release, and the gate's claim that nothing is equivalent.

use serde_json::json;

use crate::debug::each;
use crate::{Folder, assert_has};

const BIKES: &str = "TransitiveObjectProperty(:hasPart) SubClassOf(:Tandem :Bike)
    SubClassOf(:Bike ObjectSomeValuesFrom(:hasPart :Wheel))
    SubClassOf(:Wheel ObjectSomeValuesFrom(:hasPart :Spoke))";

#[test]
fn among_equivalent_classes_the_asserted_link_is_written() {
    let folder = Folder::with_axioms(
        "EquivalentClasses(:Dog :Canine) SubClassOf(:Dog :Animal) SubClassOf(:Pug :Dog)
         ClassAssertion(:Dog :rex)",
    );
    folder.expect(0, "classify o.ofn -o x.ofn");
    let written = folder.read("x.ofn").replace("http://e/", "");
    let axioms = "EquivalentClasses(<Canine> <Dog>)\nSubClassOf(<Dog> <Animal>)\n\
                  SubClassOf(<Pug> <Dog>)\nClassAssertion(<Dog> <rex>)\n)";
    assert_has(&written, axioms);
}

#[test]
fn every_entailed_edge_is_written_and_no_other() {
    let by_cases = "SubClassOf(:Ride ObjectUnionOf(:Bike :Wheel))";
    for (more, edge) in [("", ""), (by_cases, "Ride\thasPart\tSpoke\n")] {
        let folder = Folder::with_axioms(&format!("{BIKES} {more}"));
        let answer = folder.answer(0, "classify o.ofn -o e.tsv --edges hasPart");
        let expected = format!(
            "Bike\thasPart\tSpoke\nBike\thasPart\tWheel\n{edge}Tandem\tBike\nTandem\thasPart\tSpoke\n\
             Tandem\thasPart\tWheel\nWheel\thasPart\tSpoke\n"
        );
        assert_eq!(folder.read("e.tsv").replace("http://e/", ""), expected);
        assert_eq!(
            answer["edges"][0],
            json!(["http://e/Bike", "http://e/hasPart", "http://e/Spoke"])
        );
        let out = folder.expect(0, "classify o.ofn --edges http://e/hasPart").out;
        assert_has(&out, "  Tandem SubClassOf hasPart some Spoke\n");
        assert_has(&folder.expect(2, "classify o.ofn --edges hasPrat").err, "did you mean hasPart");
    }
}

#[test]
fn a_name_of_the_ontology_is_never_taken_for_a_marker() {
    let folder = Folder::with_axioms(&format!("{BIKES} SubClassOf(:Car <urn:whycert:marker:0>)"));
    assert_eq!(
        folder.answer(0, "classify o.ofn --edges hasPart")["edges"].as_array().unwrap().len(),
        5
    );
}

#[test]
fn each_syntax_has_the_same_axioms_and_they_all_follow() {
    let folder = Folder::with_axioms(&format!(
        "{BIKES} EquivalentClasses(:Bike <http://e/a&b>) SubClassOf(:E owl:Nothing)
         ClassAssertion(:Tandem :i) SameIndividual(:i :j)"
    ));
    let digests = ["x.ofn", "x.ttl", "x.owl", "x.rdf"].map(|name| {
        folder.expect(0, &format!("classify o.ofn -o {name} --edges hasPart"));
        folder.expect(0, &format!("prove o.ofn --goals {name}"));
        folder.answer(0, &format!("classify {name}"))["theory"].clone()
    });
    assert!(digests.iter().all(|it| *it == digests[0]), "{digests:?}");
    assert_has(&folder.read("x.owl"), "<rdf:RDF");
    let folder = Folder::with_axioms("SubClassOf(:A <http://e/a|b>)");
    assert_has(&folder.expect(2, "classify o.ofn -o x.ttl").err, "cannot hold the IRI");
}

#[test]
fn a_subsumption_is_redundant_only_if_it_follows_from_the_rest() {
    // `A SubClassOf B` skips `Defined`, but that is above `A` only because of it.
    let folder = Folder::with_axioms(
        "SubClassOf(:A :B) SubClassOf(:B :C) SubClassOf(:A :C)
         SubClassOf(:A ObjectSomeValuesFrom(:r :F))
         EquivalentClasses(:Defined ObjectIntersectionOf(:B ObjectSomeValuesFrom(:r :F)))",
    );
    let answer = folder.answer(0, "classify o.ofn --redundant");
    assert_eq!(each(&answer["redundant"], "text"), json!(["A SubClassOf C"]));
    assert_has(
        &folder.expect(0, "classify o.ofn --redundant").out,
        "  [3] A SubClassOf C  (o.ofn:3)",
    );
}

#[test]
fn the_gate_can_forbid_even_an_asserted_equivalence() {
    for (axioms, status) in [("EquivalentClasses(:A :B)", 1), ("SubClassOf(:A :B)", 0)] {
        let folder = Folder::with_axioms(axioms);
        folder.write("whycert.toml", "[[theory]]\nfile = \"o.ofn\"\nno-equivalences = true\n");
        let out = folder.expect(status, "gate whycert.toml").out;
        assert_eq!(out.contains("A EquivalentTo B"), status == 1, "{out}");
    }
}
