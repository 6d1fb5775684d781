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
    folder.expect(0, &format!("prove o.ofn {GOAL} --cert c.cert"));
    folder.write("o.ofn", &ontology(&format!("{WETLANDS} SubClassOf(:Alder :Tree)")));
    folder.expect(0, &format!("check o.ofn c.cert --entails {GOAL}"));
    folder.expect(0, "gate --update");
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
    let lengths = |datatype: &str, low: u32, high: u32| {
        let [low, high] = [low, high].map(|it| format!("\"{it}\"^^xsd:integer"));
        format!("DatatypeRestriction({datatype} xsd:minLength {low} xsd:maxLength {high})")
    };
    let times = |low: &str, high: &str| {
        let [low, high] = [low, high].map(|it| format!("\"2000-{it}\"^^xsd:dateTime"));
        format!("DatatypeRestriction(xsd:dateTime xsd:minInclusive {low} xsd:maxInclusive {high})")
    };
    let one_of = |datatype: &str, texts: &[&str]| {
        let literals = texts.iter().map(|it| format!("\"{it}\"^^xsd:{datatype} "));
        format!("DataOneOf({})", String::from_iter(literals))
    };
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
        (lengths("xsd:string", 0, 0), Some(1)),
        (lengths("xsd:NMTOKEN", 0, 0), Some(0)),
        (but(&lengths("xsd:string", 0, 1), "xsd:token"), Some(4)),
        (but(&lengths("xsd:Name", 1, 1), "xsd:NCName"), Some(1)),
        (but(&lengths("xsd:string", 0, 1), "DataOneOf(\"\")"), None),
        (both(&lengths("xsd:token", 2, 3), "DataOneOf(\"a\" \"é€\" \"a \" \"abcd\")"), Some(1)),
        (
            both(&lengths("xsd:base64Binary", 2, 2), "DataOneOf(\"QUI=\"^^xsd:base64Binary)"),
            Some(1),
        ),
        (lengths("xsd:hexBinary", 0, 0), Some(1)),
        (lengths("xsd:anyURI", 3, 2), Some(0)),
        (lengths("rdf:PlainLiteral", 0, 0), None),
        // One instant has a value in each time zone.
        (both(&times("02-29T12:00:00Z", "02-29T13:00:00+01:00"), "xsd:dateTimeStamp"), None),
        (times("03-01T00:00:00Z", "02-29T23:59:59.9Z"), Some(0)),
        (times("01-01T00:00:00", "01-01T00:00:00"), Some(1)),
        // A time with no zone is in order with one that has a zone only if they are 14 hours apart.
        (but(&times("01-01T00:00:00Z", "01-02T04:00:00Z"), "xsd:dateTimeStamp"), Some(0)),
        (but(&times("01-01T00:00:00Z", "01-02T04:00:01Z"), "xsd:dateTimeStamp"), None),
        (both("xsd:date", "xsd:dateTime"), Some(0)),
        (both("xsd:yearMonthDuration", "xsd:dayTimeDuration"), Some(1)),
        (one_of("duration", &["P1Y", "P12M", "PT24H", "P1D", "-P0D", "PT0.0S"]), Some(3)),
        (one_of("date", &["2020-01-01Z", "2020-01-01+00:00", "2020-01-01"]), Some(2)),
        (one_of("time", &["24:00:00", "00:00:00.0", "00:00:00-05:00"]), Some(2)),
        (both(&one_of("gMonthDay", &["--02-29", "--12-01Z"]), "xsd:gMonthDay"), Some(2)),
        (but("xsd:ID", "xsd:NCName"), Some(0)),
    ];
    let nested = ["language", "NCName", "Name", "NMTOKEN", "token", "normalizedString", "string"];
    let gaps =
        nested.windows(2).map(|pair| but(&format!("xsd:{}", pair[1]), &format!("xsd:{}", pair[0])));
    let others = [
        ("rdf:PlainLiteral", "xsd:string"),
        ("owl:real", "owl:rational"),
        ("xsd:dateTime", "xsd:dateTimeStamp"),
    ];
    let plain = [
        "rdf:JSON",
        "xsd:gYear",
        "rdf:XMLLiteral",
        "xsd:hexBinary",
        "xsd:base64Binary",
        "xsd:anyURI",
        "xsd:dateTimeStamp",
    ];
    let infinite =
        gaps.chain(others.map(|(one, other)| but(one, other))).chain(plain.map(String::from));
    let folder = Folder::with_axioms("Declaration(DataProperty(:d))");
    let (mut goals, mut expected) = (String::new(), Vec::new());
    for (range, size) in sizes.into_iter().chain(infinite.map(|it| (it, None))) {
        for count in size.map_or(5..=5, |it: u32| it.max(1)..=it + 1) {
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
fn a_key_with_data_properties_joins_those_that_share_its_values() {
    let folder = Folder::with_axioms(
        "HasKey(:Book (:by) (:title :year)) SubDataPropertyOf(:name :title) DataPropertyRange(:year xsd:int)
         SubClassOf(:Book DataExactCardinality(1 :year)) SubClassOf(:Classic DataHasValue(:year \"1815\"^^xsd:int))
         ClassAssertion(ObjectIntersectionOf(:Book :Classic ObjectHasValue(:by :austen) DataHasValue(:title \"Emma\")) :a)
         ClassAssertion(ObjectIntersectionOf(:Book :Classic ObjectHasValue(:by :austen) DataHasValue(:name \"Emma\")) :b)
         ClassAssertion(ObjectIntersectionOf(:Book ObjectHasValue(:by :austen) DataHasValue(:title \"Emma\")) :c)
         ClassAssertion(ObjectIntersectionOf(:Book ObjectHasValue(:by :austen) DataHasValue(:title \"Emma\")) :d)",
    );
    folder.expect(0, "classify o.ofn");
    folder.expect(0, "prove o.ofn \"a SameAs b\" --cert c.cert");
    folder.expect(1, "prove o.ofn \"a SameAs c\"");
    folder.expect(1, "prove o.ofn \"c SameAs d\"");
}

#[test]
fn a_literal_of_a_custom_datatype_is_one_unknown_value() {
    let folder = Folder::with_axioms(
        "FunctionalDataProperty(:shape) SubClassOf(DataSomeValuesFrom(:shape :wkt) :Place)
         DataPropertyAssertion(:shape :a \"POINT(1 2)\"^^:wkt)",
    );
    assert_eq!(
        folder.answer(0, "classify o.ofn")["types"]["http://e/a"],
        json!(["http://e/Place"])
    );
    // Another text may or may not be the same value.
    let other = r#"SubClassOf(ObjectIntersectionOf(ObjectOneOf(:a) DataHasValue(:shape "POINT(1.0 2)"^^:wkt)) owl:Nothing)"#;
    folder.write("goals.txt", other);
    folder.expect(3, "prove o.ofn --goals goals.txt");
}

#[test]
fn shapes_and_undeclared_metadata_are_not_left_out_but_damaged_axioms_are() {
    let folder = Folder::with_axioms("");
    let write = |triples: &str| {
        let prefixes = "@prefix : <http://e/> . @prefix sh: <http://www.w3.org/ns/shacl#> .
            @prefix dct: <http://purl.org/dc/terms/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .";
        let base =
            ":Pump a owl:Class ; rdfs:subClassOf :Equipment . :p a owl:NamedIndividual, :Pump .";
        folder.write("o.ttl", &format!("{prefixes}\n{base}\n{triples}"));
    };
    for metadata in [
        ":Pump sh:property [ sh:path :feeds ; sh:or ( [ sh:class :Pipe ] [ sh:class :Tank ] ) ] .",
        ":Shape a sh:NodeShape ; sh:property [ sh:path rdfs:label ; sh:datatype xsd:string ; sh:in (1 2) ] .",
        ":p dct:created \"2020-01-01\"^^xsd:date ; dct:modified \"2020-01-01\"^^xsd:dateTime .",
        ":members a owl:ObjectProperty ; rdfs:range rdf:List ; rdfs:domain rdfs:Resource .",
    ] {
        write(metadata);
        folder.expect(0, "debug o.ttl");
        folder.expect(1, "prove o.ttl \"Equipment SubClassOf Pump\"");
    }
    for damaged in [
        ":p :type [ a owl:Restriction ; owl:onProperty :feeds ; owl:someValuesFrom :Tank ] .",
        ":p rdfs:subclassOf :Tank .",
        ":made a owl:DatatypeProperty . :p :made \"2020-01-01\"^^xsd:dateTime .",
        ":made rdfs:range xsd:integer . :p :made \"2020-01-01\"^^xsd:dateTime .",
        ":born a owl:DatatypeProperty ; rdfs:range xsd:daet .",
        ":p a rdf:List, rdf:Bag . rdf:Bag rdfs:subClassOf :Equipment .",
    ] {
        write(damaged);
        folder.expect(3, "prove o.ttl \"Equipment SubClassOf Pump\"");
    }
}

#[test]
fn metadata_counts_once_a_goal_a_rule_or_an_import_is_about_its_property() {
    let folder = Folder::with_axioms("");
    let prefixes = "@prefix : <http://e/> . @prefix swrl: <http://www.w3.org/2003/11/swrl#> .";
    let write = |triples: &str| {
        let base = ":B a owl:Class . :a a owl:NamedIndividual . :b a owl:NamedIndividual .";
        folder.write("o.ttl", &format!("{prefixes}\n{base}\n{triples}"));
    };
    write(&format!(":a :p {} .", "1234567890".repeat(5)));
    folder.expect(1, r#"prove o.ttl "a Type B""#);
    assert_ne!(folder.run(r#"prove o.ttl "a Type p some xsd:integer""#).status, 1);

    let unmapped = ":a :q (1 2) . :b :q :a .";
    write(unmapped);
    folder.expect(1, r#"prove o.ttl "a Type B""#);
    folder.expect(3, r#"prove o.ttl "a Type q some Thing""#);

    write(&format!(
        "{unmapped} :x a swrl:Variable . :y a swrl:Variable . [] a swrl:Imp ;
        swrl:body ([ a swrl:IndividualPropertyAtom ; swrl:propertyPredicate :q ;
            swrl:argument1 :x ; swrl:argument2 :y ]) ;
        swrl:head ([ a swrl:ClassAtom ; swrl:classPredicate :B ; swrl:argument1 :x ]) ."
    ));
    folder.expect(0, r#"prove o.ttl "b Type B""#);
    folder.expect(3, r#"prove o.ttl "a Type B""#);

    folder.write("schema.ttl", &format!("{prefixes} :schema a owl:Ontology . :q rdfs:domain :B ."));
    write(&format!(":o a owl:Ontology ; owl:imports :schema . {unmapped}"));
    folder.expect(3, r#"prove o.ttl "a Type B""#);
}

#[test]
fn a_rule_is_shown_with_the_names_of_the_ontology() {
    let folder = Folder::with_axioms(
        "DLSafeRule(Body(ClassAtom(ObjectSomeValuesFrom(:r :A) Variable(:x)) DataPropertyAtom(:age Variable(:x) \"3\"^^xsd:int))
            Head(ObjectPropertyAtom(:r Variable(:x) :a)))
         ClassAssertion(ObjectSomeValuesFrom(:r :A) :b) DataPropertyAssertion(:age :b \"3\"^^xsd:int) ClassAssertion(:B :a)",
    );
    let rule = "Rule: (r some A)(?x), age(?x, 3) -> r(?x, a)";
    assert_has(&folder.expect(0, "justify o.ofn \"b r a\"").out, rule);
    folder.write("keep.txt", rule);
    let answer = folder.answer(0, "repair o.ofn \"b r a\" --all --keep keep.txt");
    assert_eq!(answer["repairs"].as_array().unwrap().len(), 2);
}

/// Its composed edges would be two million, and their inferences a billion.
#[test]
fn a_long_transitive_path_takes_no_composed_edges() {
    let links =
        (0..2000).map(|it| format!("SubClassOf(:C{it} ObjectSomeValuesFrom(:in :C{}))\n", it + 1));
    let folder = Folder::with_axioms(&format!(
        "SubObjectPropertyOf(:in :partOf) TransitiveObjectProperty(:partOf) SubObjectPropertyOf(:partOf :near)
         EquivalentClasses(:Part ObjectSomeValuesFrom(:near :C2000)) {}",
        String::from_iter(links)
    ));
    let few = "--max-facts 1900000";
    let answer = folder.answer(0, &format!("justify o.ofn \"C0 SubClassOf Part\" {few}"));
    assert_eq!(answer["justifications"][0].as_array().unwrap().len(), 2004);
    assert_eq!(folder.answer(0, &format!("classify o.ofn {few}"))["subsumptions"], 2000);
    folder.expect(1, &format!("prove o.ofn \"C0 SubClassOf C1\" {few}"));
}

#[test]
fn audited_steps_may_go_by_cases_but_not_skip_a_premise() {
    let folder = Folder::with_axioms(&format!(
        "{WETLANDS} InverseObjectProperties(:feeds :fedBy) ObjectPropertyAssertion(:feeds :brook :moor)
         SubClassOf(:Habitat ObjectAllValuesFrom(:fedBy :Water))"
    ));
    let steps = "1. Wetland SubClassOf Bog or Fen
        2. Bog SubClassOf Habitat
        3. Fen SubClassOf Habitat
        4. Wetland SubClassOf Habitat from 1, 2, 3
        5. moor Type Habitat from 4
        6. moor fedBy brook from 7
        7. brook feeds moor
        8. brook Type Water from 5, 6";
    folder.write("steps.txt", steps);
    folder.expect(0, "audit o.ofn steps.txt");
    folder.write("steps.txt", &steps.replace("from 5, 6", "from 5, 7"));
    folder.expect(1, "audit o.ofn steps.txt");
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

#[test]
fn a_list_is_whole_where_a_chain_brings_a_range() {
    let folder = Folder::with_axioms(
        "ClassAssertion(ObjectSomeValuesFrom(:s :D) :b) Declaration(NamedIndividual(:c))
         SubObjectPropertyOf(ObjectPropertyChain(:s owl:topObjectProperty) :t) ObjectPropertyRange(:t :C)",
    );
    let answer = folder.answer(0, r#"justify o.ofn "c Type C" --all"#);
    assert_eq!(answer["justifications"][0].as_array().unwrap().len(), 3);
}
