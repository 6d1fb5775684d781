//! The commands on ontologies beyond OWL 2 EL.

use serde_json::json;

use crate::{Folder, assert_has, ontology};

/// `Wetland ⊑ Habitat` follows by cases, and by axiom 4 too.
const WETLANDS: &str = "SubClassOf(:Wetland ObjectUnionOf(:Bog :Fen))
    SubClassOf(:Bog :Habitat)
    SubClassOf(:Fen :Habitat)
    SubClassOf(ObjectComplementOf(:Habitat) ObjectComplementOf(:Wetland))
    ClassAssertion(:Wetland :moor)";
const GOAL: &str = "\"Wetland SubClassOf Habitat\"";

#[test]
fn classify_places_classes_and_individuals_and_its_certificate_checks() {
    let folder = Folder::with_axioms(WETLANDS);
    let answer = folder.answer(0, "classify o.ofn --cert c.cert");
    assert_eq!((&answer["subsumptions"], &answer["unsupported"]), (&json!(3), &json!(0)));
    assert_eq!(answer["types"]["http://e/moor"], json!(["http://e/Habitat", "http://e/Wetland"]));
    folder
        .expect(0, &format!("check o.ofn c.cert --entails {GOAL} --not-entails \"moor Type Bog\""));
    folder.expect(0, "convert c.cert c.json");
    folder.expect(0, "export o.ofn c.json -o e.json");
    assert_has(&folder.read("e.json"), "Cover");
    folder.write("o.ofn", &ontology(&format!("{WETLANDS} SubClassOf(:Fen :Bog)")));
    folder.expect(1, "check o.ofn c.cert");
}

#[test]
fn lists_are_complete_by_evidence() {
    let folder = Folder::with_axioms(WETLANDS);
    for (command, field, count) in [("justify", "justifications", 2), ("repair", "repairs", 3)] {
        let answer = folder.answer(0, &format!("{command} o.ofn {GOAL} --all --cert c.cert"));
        assert_eq!(
            (answer[field].as_array().unwrap().len(), &answer["complete"]),
            (count, &json!(true))
        );
        folder.expect(0, "check o.ofn c.cert");
    }
}

#[test]
fn a_claimed_set_is_audited_by_evidence() {
    let folder = Folder::with_axioms(WETLANDS);
    for (kind, set, status, reason) in [
        ("justification", "1 2 3", 0, json!(null)),
        ("justification", "1 2 4", 1, json!("not-minimal")),
        ("justification", "1 2", 1, json!("not-sufficient")),
        ("repair", "2 4", 0, json!(null)),
        ("repair", "2 3 4", 1, json!("not-minimal")),
        ("repair", "4", 1, json!("not-sufficient")),
    ] {
        folder.write("set.txt", &set.replace(' ', "\n"));
        let command = format!("audit o.ofn set.txt --from {kind} --goal {GOAL}");
        assert_eq!(folder.answer(status, &command)["reason"], reason, "{kind} {set}");
    }
}

#[test]
fn logic_el_asks_about_the_el_part_alone() {
    let folder = Folder::with_axioms(WETLANDS);
    folder.expect(0, &format!("prove o.ofn {GOAL} --cert dl.cert"));
    let out = folder.expect(1, &format!("prove o.ofn {GOAL} --logic el --cert el.cert")).out;
    assert_has(&out, "in the supported part");
    folder.expect(1, "check o.ofn dl.cert --logic el");
    // The "no" about the EL part is false of the whole, and the axioms to blame are named.
    let check = format!("check o.ofn el.cert --not-entails {GOAL}");
    assert_has(&folder.expect(3, &check).err, "2 axioms");
    folder.expect(0, &format!("{check} --logic el"));
    assert_has(
        &folder.expect(0, &format!("{check} --ignore-unsupported")).out,
        "its EL part alone",
    );
    for (logic, status) in [("el", 0), ("dl", 1), ("rl", 2)] {
        folder.write(
            "whycert.toml",
            &format!("[[theory]]\nfile = \"o.ofn\"\nlogic = \"{logic}\"\nnot-entails = [{GOAL}]\n"),
        );
        folder.expect(status, "gate");
    }
}

#[test]
fn a_gate_finds_a_fault_that_el_misses() {
    let folder = Folder::with_axioms(WETLANDS);
    folder.write(
        "whycert.toml",
        &format!(
            "[[theory]]\nfile = \"o.ofn\"\nstore = \"s\"\ncoherent = true\nentails = [{GOAL}]\n"
        ),
    );
    folder.expect(0, "gate --update");
    folder.expect(0, "gate");
    folder.write("old.ofn", &ontology(WETLANDS));
    folder.write(
        "o.ofn",
        &ontology(&format!(
            "{WETLANDS} SubClassOf(:Mire :Wetland) DisjointClasses(:Mire :Habitat)"
        )),
    );
    assert_has(&folder.expect(1, "gate --update").out, "Mire");
    assert_has(&folder.expect(1, "diff old.ofn o.ofn").out, "Mire");
    assert_has(&folder.expect(1, "debug o.ofn --cert d.cert").out, "Mire");
    folder.expect(0, "check o.ofn d.cert");
}

#[test]
fn an_ontology_with_only_infinite_models_is_consistent() {
    let folder = Folder::with_axioms(
        "SubClassOf(owl:Thing ObjectSomeValuesFrom(:next owl:Thing)) InverseFunctionalObjectProperty(:next)
         ClassAssertion(ObjectMaxCardinality(0 ObjectInverseOf(:next)) :zero)",
    );
    folder.expect(0, "prove o.ofn --consistent");
}

#[test]
fn rules_apply_to_named_individuals_alone() {
    let folder = Folder::with_axioms(
        "DLSafeRule(Body(ObjectPropertyAtom(:partOf Variable(:x) Variable(:y)) ClassAtom(:Engine Variable(:y)))
            Head(ClassAtom(:Part Variable(:x))))
         Declaration(Class(:Part)) TransitiveObjectProperty(:partOf) ClassAssertion(:Engine :v8)
         ClassAssertion(ObjectSomeValuesFrom(:partOf ObjectHasValue(:partOf :v8)) :valve)
         ClassAssertion(ObjectSomeValuesFrom(:partOf :Engine) :bolt)",
    );
    folder.expect(0, "prove o.ofn \"valve Type Part\"");
    folder.expect(1, "prove o.ofn \"bolt Type Part\"");
}

#[test]
fn data_ranges_hold_the_values_that_they_should() {
    let bounded = |datatype: &str, low: &str, high: &str| {
        format!("DatatypeRestriction({datatype} xsd:minExclusive {low} xsd:maxInclusive {high})")
    };
    let both = |one: &str, other: &str| format!("DataIntersectionOf({one} {other})");
    let but = |one: &str, other: &str| both(one, &format!("DataComplementOf({other})"));
    let sizes = [
        ("xsd:boolean".into(), Some(2)),
        (bounded("xsd:integer", "\"-2.5\"^^xsd:decimal", "\"1/3\"^^owl:rational"), Some(3)),
        (bounded("xsd:byte", "\"125\"^^xsd:int", "\"999\"^^xsd:int"), Some(2)),
        (bounded("xsd:decimal", "\"0.33\"^^xsd:decimal", "\"1/3\"^^owl:rational"), None),
        (bounded("owl:real", "\"-1/3\"^^owl:rational", "\"-0.34\"^^xsd:decimal"), Some(0)),
        (bounded("xsd:float", "\"-1.4E-45\"^^xsd:float", "\"-0\"^^xsd:float"), Some(2)),
        (bounded("xsd:double", "\"-0\"^^xsd:double", "\"1E-323\"^^xsd:double"), Some(2)),
        (both("xsd:nonPositiveInteger", "xsd:unsignedByte"), Some(1)),
        (both("xsd:float", "xsd:double"), Some(0)),
        (both("xsd:anyURI", "xsd:string"), Some(0)),
        (but("xsd:language", "xsd:NCName"), Some(0)),
        (but("xsd:dateTimeStamp", "xsd:dateTime"), Some(0)),
    ];
    let nested = ["language", "NCName", "Name", "NMTOKEN", "token", "normalizedString", "string"];
    let gaps =
        nested.windows(2).map(|pair| but(&format!("xsd:{}", pair[1]), &format!("xsd:{}", pair[0])));
    let others = [
        ("rdf:PlainLiteral", "xsd:string"),
        ("owl:real", "owl:rational"),
        ("xsd:dateTime", "xsd:dateTimeStamp"),
    ];
    let plain =
        ["rdf:XMLLiteral", "xsd:hexBinary", "xsd:base64Binary", "xsd:anyURI", "xsd:dateTimeStamp"];
    let infinite =
        gaps.chain(others.map(|(one, other)| but(one, other))).chain(plain.map(String::from));
    let folder = Folder::with_axioms("Declaration(DataProperty(:d))");
    let (mut goals, mut expected) = (String::new(), Vec::new());
    for (range, size) in sizes.into_iter().chain(infinite.map(|it| (it, None))) {
        for count in 1..5 {
            goals += &format!("SubClassOf(DataMinCardinality({count} :d {range}) owl:Nothing)\n");
            expected.push(if size.is_some_and(|size| count > size) {
                "verified"
            } else {
                "refuted"
            });
        }
    }
    folder.write("goals.txt", &goals);
    let answers = folder.answers(1, "prove o.ofn --goals goals.txt");
    assert_eq!(answers.len(), expected.len());
    for (answer, expected) in answers.iter().zip(expected) {
        assert_eq!(answer["verdict"], expected, "{answer}");
    }
}

#[test]
fn what_owl_2_dl_forbids_is_used_for_a_yes_and_named_for_a_no() {
    let folder = Folder::with_axioms(
        "TransitiveObjectProperty(:before) IrreflexiveObjectProperty(:before) SubClassOf(:A ObjectUnionOf(:B ObjectHasSelf(:before)))",
    );
    folder.expect(0, "prove o.ofn \"A SubClassOf B\"");
    let err = folder.expect(3, "prove o.ofn \"B SubClassOf A\" --list-unsupported").err;
    assert_has(&err, "1 axiom");
    assert_has(&err, "Irreflexive: before");
}
