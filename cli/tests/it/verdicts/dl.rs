//! What only OWL 2 DL decides.

use crate::{Folder, assert_has};

#[test]
fn union() {
    let folder = Folder::with_axioms(
        "EquivalentClasses(:Wetland ObjectUnionOf(:Bog :Fen)) SubClassOf(:Bog :Habitat) SubClassOf(:Fen :Habitat)",
    );
    assert_has(&folder.expect(0, "prove o.ofn \"Wetland SubClassOf Habitat\"").out, "by cases");
    assert_has(&folder.expect(1, "prove o.ofn \"Wetland SubClassOf Bog\"").out, "Fen");
}

#[test]
fn inverse_range() {
    let folder = Folder::with_axioms(
        "InverseObjectProperties(:qualityOf :hasQuality) ObjectPropertyRange(:hasQuality :Quality)
         SubClassOf(:Hardness ObjectSomeValuesFrom(:qualityOf :Alloy))",
    );
    let out = folder.expect(0, "prove o.ofn \"Hardness SubClassOf Quality\"").out;
    assert_has(&out, "hasQuality Range Quality");
    folder.expect(1, "prove o.ofn \"Alloy SubClassOf Quality\"");
}

#[test]
fn own_axiom() {
    let folder = Folder::with_axioms(
        "AsymmetricObjectProperty(:r) InverseObjectProperties(:r :s)
         SubClassOf(:A ObjectAllValuesFrom(:r :B)) SubClassOf(:A ObjectUnionOf(:B :C))",
    );
    folder.expect(0, "prove o.ofn --goals o.ofn");
    folder.expect(0, "prove o.ofn \"Asymmetric: s\"");
    folder.expect(1, "prove o.ofn \"Symmetric: r\"");
}

#[test]
fn bystander() {
    let folder = Folder::with_axioms(
        "DisjointClasses(:Continuant :Occurrent)
         SubClassOf(:Continuant ObjectAllValuesFrom(:partOf :Continuant))
         ObjectPropertyRange(:locatedIn :Continuant)
         SubObjectPropertyOf(ObjectPropertyChain(:locatedIn :partOf) :locatedIn)
         SubClassOf(:Pond :Continuant)
         SubClassOf(:Islet ObjectSomeValuesFrom(:locatedIn :Pond))
         SubClassOf(:Pond ObjectSomeValuesFrom(:partOf :Occurrent))",
    );
    let answer = folder.answer(1, "debug o.ofn");
    let [root] = &answer["roots"].as_array().unwrap()[..] else { panic!("{answer}") };
    assert_eq!(root["name"], "Pond");
    assert_has(&root["heirs"].to_string(), "Islet");
}

#[test]
fn boolean_range() {
    let folder = Folder::with_axioms(
        "Declaration(Class(:A)) DataPropertyRange(:ok xsd:boolean) DataPropertyRange(:n xsd:int)",
    );
    folder.expect(0, "debug o.ofn");
}
