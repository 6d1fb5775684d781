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

#[test]
fn only_a_swrl_variable_is_a_variable() {
    let rule = |kind: &str| {
        let atom =
            |class| format!("([a swrl:ClassAtom; swrl:classPredicate {class}; swrl:argument1 :o])");
        let text = format!(
            "@prefix : <http://e/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
             @prefix swrl: <http://www.w3.org/2003/11/swrl#> .
             :o a {kind} . :A a owl:Class . :B a owl:Class . :b a owl:NamedIndividual, :A .
             [a swrl:Imp; swrl:body {}; swrl:head {}] .",
            atom(":A"),
            atom(":B")
        );
        Folder::with("o.ttl", &text).run("prove o.ttl \"b Type B\"").status
    };
    assert_eq!([rule("swrl:Variable"), rule("owl:Ontology, owl:NamedIndividual")], [0, 1]);
}

#[test]
fn a_data_property_does_not_vouch_for_an_object_property_of_its_name() {
    let folder = Folder::with_axioms(
        "ObjectPropertyDomain(:p owl:Nothing) SubClassOf(:A DataSomeValuesFrom(:p xsd:int))
         SubClassOf(:A ObjectUnionOf(:B :C))",
    );
    assert_eq!(folder.answer(1, "debug o.ofn")["unsatisfiable_properties"][0], "http://e/p");
}

#[test]
fn a_class_that_only_a_rule_has_is_not_passed_over() {
    let folder = Folder::with_axioms(
        "EquivalentClasses(:A ObjectOneOf(:a))
         DLSafeRule(Body(ClassAtom(:A Variable(:x))) Head(ClassAtom(:Z Variable(:x))))",
    );
    assert_has(&folder.expect(3, "classify o.ofn").err, "DLSafeRule");
}

#[test]
fn what_a_data_key_entails_is_not_refuted_beside_other_goals() {
    let folder = Folder::with_axioms(
        "HasKey(:A () (:p)) ClassAssertion(:A :a) ClassAssertion(:A :b) SubClassOf(:X ObjectUnionOf(:B :C))
         DataPropertyAssertion(:p :a \"1\") DataPropertyAssertion(:p :b \"1\")",
    );
    folder.write("goals.txt", "a SameAs b\nX SubClassOf B or C\nX and not B SubClassOf C\n");
    assert_ne!(folder.run("prove o.ofn --goals goals.txt --ignore-unsupported").status, 1);
}

#[test]
fn a_malformed_atom_is_given_no_meaning() {
    for head in [
        "a swrl:ClassAtom; swrl:classPredicate :B; swrl:argument1 :x, :b; swrl:argument2 :x",
        "a swrl:IndividualPropertyAtom; swrl:propertyPredicate owl:sameAs; swrl:argument1 :x; swrl:argument2 :b",
    ] {
        let text = format!(
            "@prefix : <http://e/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
             @prefix swrl: <http://www.w3.org/2003/11/swrl#> .
             :x a swrl:Variable . :A a owl:Class . :B a owl:Class . :b a owl:NamedIndividual, :A .
             [a swrl:Imp; swrl:body ([a swrl:ClassAtom; swrl:classPredicate :A; swrl:argument1 :x]);
              swrl:head ([{head}])] ."
        );
        Folder::with("o.ttl", &text).expect(3, "prove o.ttl \"b Type B\"");
    }
}

#[test]
fn a_stored_no_about_the_el_part_is_stale_where_dl_is_asked_about() {
    for claim in ["not-entails = ['D SubClassOf C']", "no-equivalences = true"] {
        let folder = Folder::with_axioms(
            "SubClassOf(:D ObjectUnionOf(:A :B)) SubClassOf(:A :C) SubClassOf(:B :C) SubClassOf(:C :D)",
        );
        let table = format!(
            "[[theory]]\nfile = 'o.ofn'\nstore = 's'\nignore-unsupported = true\n{claim}\n"
        );
        folder.write("whycert.toml", &format!("{table}logic = 'el'"));
        folder.expect(0, "gate --update");
        folder.expect(0, "gate --check-only");
        folder.write("whycert.toml", &table);
        assert_eq!(folder.answer(1, "gate --check-only")["reason"], "stale-certificate");
        for line in ["gate", "gate --update", "gate --check-only"] {
            assert_eq!(folder.answer(1, line)["verdict"], "refuted", "{line}");
        }
    }
}
