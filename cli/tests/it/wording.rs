//! How an ontology's names, proofs and counter-examples read.

use crate::{Folder, assert_has};

#[test]
fn a_name_has_its_label_and_its_id_and_reads_back() {
    let folder = Folder::with_axioms(
        r#"SubClassOf(:C_1 :NerveCell) AnnotationAssertion(rdfs:label :C_1 "motor neuron")
           AnnotationAssertion(rdfs:label :NerveCell "nerve cell")"#,
    );
    let printed = "'motor neuron (C_1)' SubClassOf 'nerve cell'";
    for goal in ["C_1 SubClassOf NerveCell", printed] {
        assert_eq!(folder.answer(0, &format!("prove o.ofn \"{goal}\""))["claim"], printed);
    }
}

#[test]
fn a_proof_cites_a_range_as_it_is_written() {
    let folder = Folder::with_axioms(
        "ObjectPropertyRange(:t :R) SubObjectPropertyOf(ObjectPropertyChain(:r :s) :t)
         SubClassOf(:A ObjectSomeValuesFrom(:r :B)) SubClassOf(:B ObjectSomeValuesFrom(:s :C))",
    );
    let out = folder.expect(0, "prove o.ofn \"A SubClassOf t some (C and R)\"").out;
    assert!(!out.contains(" only "), "{out}");
    ["t Range R  given [1]", "[2]", "[3]", "[4]"].iter().for_each(|it| assert_has(&out, it));
}

#[test]
fn a_counter_example_has_only_its_most_specific_classes() {
    for logic in ["", "SubClassOf(:X ObjectUnionOf(:Y :Z))"] {
        let folder = Folder::with_axioms(&format!(
            "SubClassOf(:Tandem :Bike) SubClassOf(:Bike :Vehicle) SubClassOf(:Wheel :Part)
             SubClassOf(:Bike ObjectSomeValuesFrom(:has :Wheel))
             SubClassOf(:Vehicle ObjectSomeValuesFrom(:has :Part)) {logic}"
        ));
        let out = folder.expect(1, "prove o.ofn \"Tandem SubClassOf Wheel\"").out;
        assert!(out.ends_with("links are:\n  Tandem\n  has something in Wheel\n"), "{out}");
    }
}

#[test]
fn the_root_is_the_class_at_fault_and_not_one_that_refers_to_it() {
    let folder = Folder::with_axioms(
        "DisjointClasses(:Continuant :Occurrent) ObjectPropertyRange(:locatedIn :Continuant)
         SubClassOf(:Continuant ObjectAllValuesFrom(:partOf :Continuant))
         SubObjectPropertyOf(ObjectPropertyChain(:locatedIn :partOf) :locatedIn)
         SubClassOf(:Pond :Continuant) SubClassOf(:Islet ObjectSomeValuesFrom(:locatedIn :Pond))
         SubClassOf(:Pond ObjectSomeValuesFrom(:partOf :Occurrent))",
    );
    let out = folder.expect(1, "debug o.ofn").out;
    assert_has(&out, "Root causes:\n  Pond, inherited by 1 class: Islet\n\nTo make");
    assert_has(&out, "Repair 1:\n  [7] Pond SubClassOf partOf some Occurrent");
}

#[test]
fn labels_are_shown_in_the_users_language_or_else_in_english() {
    let folder = Folder::with_axioms(
        r#"SubClassOf(:A :B) AnnotationAssertion(rdfs:label :A "dog"@en)
           AnnotationAssertion(rdfs:label :A "Hund"@de-AT) AnnotationAssertion(rdfs:label :B "bête"@fr)
           AnnotationAssertion(rdfs:label :B "animal"@en)"#,
    );
    let answer = folder.answer(0, "prove o.ofn \"dog SubClassOf B\" --language de");
    assert_eq!(answer["claim"], "'Hund (A)' SubClassOf 'animal (B)'");
}

#[test]
fn a_proof_about_properties_has_no_stand_ins() {
    let folder = Folder::with_axioms("SubObjectPropertyOf(:r :s) SubObjectPropertyOf(:s :t)");
    let beyond = Folder::with_axioms("SubObjectPropertyOf(:r :s) AsymmetricObjectProperty(:s)");
    for (folder, goal, proof) in [
        (&folder, "r SubPropertyOf t", "\n│  by combining these\n├─ r SubPropertyOf s  given [1]"),
        (&beyond, "Asymmetric: r", "\n│  by combining these\n"),
        (&beyond, "Asymmetric: s", "  given [2]"),
    ] {
        let out = folder.expect(0, &format!("prove o.ofn \"{goal}\"")).out;
        assert_has(&out, &format!("\n{goal}{proof}"));
        assert!(!out.contains('?'), "{out}");
    }
}
