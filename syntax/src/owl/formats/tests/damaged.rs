//! Files that hold no ontology, or not all of one, or whose meaning is in doubt.

use whycert_certs::AxiomId;

use super::imports::load;
use super::{TURTLE, assert_means, assert_refused, manchester, parse, turtle};
use crate::owl::formats::detect::EXTENSIONS;

#[test]
fn what_is_no_ontology_is_refused_under_every_ending() {
    let xhtml = "<?xml version='1.0'?><html xmlns='http://www.w3.org/1999/xhtml#'><body/></html>";
    let files: [(&[u8], &str); 25] = [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n", "empty"),
        (b"404: Not Found", "server's error"),
        (b"HTTP/1.1 302 Found\r\nLocation: x\r\n", "HTTP response"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d\nsize 1\n", "LFS"),
        (b"/annex/objects/SHA256E-s1--4d.owl\n", "git-annex"),
        (b"<!DOCTYPE html>\n<html><head><title>x</title></head></html>", "HTML"),
        (b"<html>\n<body><br></body></html>", "HTML"),
        (xhtml.as_bytes(), "HTML"),
        (b"<?xml version='1.0'?><Error xmlns='urn:s#'><Code/></Error>", "error message in XML"),
        (b"{\"message\": \"Not Found\"}", "JSON"),
        (b"[\n {\"@id\": \"urn:a\"}]", "JSON-LD"),
        (b"{ \"graphs\" : [] }", "OBO Graphs"),
        (b"<urn:a> <urn:b> <urn:c> <urn:g> .\n", "N-Quads"),
        (b"@prefix : <urn:> .\n:g { :a :b :c }", "TriG"),
        (b"PK\x03\x04\x14\0\x08\0\xff", "ZIP"),
        (b"\0\0\0\0", ""),
        (b"Not Found", ""),
        (b"error: could not download\n", ""),
        (b"comment: rate limit\nsubscribe to go on\n", ""),
        (b"../mirror/go.obo", ""),
        (b"# only a comment\n", ""),
        (b"format-version: 1.2\ndate: 01:01:2020\n", "not an ontology"),
        (b"@prefix : <urn:x#> .\n", "no triple"),
        (b"Prefix: : <urn:x#>\n", "not an ontology"),
    ];
    for (bytes, words) in files {
        for (ending, _) in EXTENSIONS {
            let name = format!("x.{ending}");
            assert_refused(load(&[(&name, bytes)]), words);
            let main = format!("Ontology(Import(<{name}>))");
            assert_refused(load(&[("main.ofn", main.as_bytes()), (&name, bytes)]), words);
        }
    }
}

#[test]
fn a_file_that_shows_it_is_cut_short_is_refused() {
    let term = "format-version: 1.2\n[Term]\nid: X:1\n";
    for end in ["is_", "is_a: X:", "name:", "def: \"a b", "[Ter"] {
        assert_refused(parse(&format!("{term}{end}")), "cut short");
    }
    for end in ["<html>\n", "<<<<<<< HEAD\n", "\0\0\n"] {
        assert_refused(parse(&format!("{term}{end}")), "not OBO");
    }
    for end in ["", "B,"] {
        assert_refused(manchester(&format!("Class: A SubClassOf: {end}")), "cut short");
    }
    let functional = "Prefix(:=<urn:x#>) Ontology(SubClassOf(:A :B))";
    let owl_xml =
        "<?xml version='1.0'?><Ontology><Declaration><Class IRI='urn:A'/></Declaration></Ontology>";
    for (name, whole) in [("x.ofn", functional), ("x.owx", owl_xml)] {
        (0..whole.len()).for_each(|end| assert_refused(load(&[(name, &whole[..end])]), ""));
    }
}

#[test]
fn a_hash_that_may_begin_a_comment_is_refused() {
    let functional = |axiom| parse(&format!("Prefix(:=<urn:>) Ontology({axiom})"));
    assert_means(&functional("SubClassOf(:x#A :x#B)\n").unwrap(), "SubClassOf(:A :B)");
    assert_refused(functional("SubClassOf(:A :B#why\n)"), "begin a comment");
    assert_refused(manchester("Class: A SubClassOf: B#why\n"), "begin a comment");
}

#[test]
fn line_ends_in_a_literal_are_refused_where_they_matter() {
    let one = format!("{TURTLE}\r\n:a :d \"\"\"x\r\ny\"\"\" .\r\n");
    assert_means(&load(&[("a.ttl", &one)]).unwrap(), "DataPropertyAssertion(:d :a \"x\ny\")");
    let short =
        ":d rdfs:range [owl:onDatatype xsd:string; owl:withRestrictions ([xsd:length 3])] .";
    assert_refused(load(&[("a.ttl", format!("{one}{short}"))]), "carriage returns");
    for other in [r"x\ny", r"x\r\ny"] {
        let both = format!("{one} :b :d \"{other}\" .");
        assert_refused(load(&[("a.ttl", both)]), "carriage returns");
    }
}

#[test]
fn a_name_with_stray_space_or_two_prefixes_is_refused() {
    for iri in [" urn:x#B", "urn:x#B "] {
        assert_refused(turtle(&format!(":A rdfs:subClassOf <{iri}> .")), "white space");
        assert_refused(parse(&format!("Ontology(SubClassOf(<urn:A> <{iri}>))")), "white space");
    }
    assert_refused(manchester("Class: A Prefix: : <urn:y#> Class: A"), "another meaning");
}

#[test]
fn thing_and_nothing_are_built_in_or_in_doubt() {
    let document = manchester("Class: A SubClassOf: Nothing, r some Thing, :Nothing2").unwrap();
    let expected = "SubClassOf(:A owl:Nothing) SubClassOf(:A ObjectSomeValuesFrom(:r owl:Thing))
        SubClassOf(:A :Nothing2)";
    assert_means(&document, expected);
    for text in ["Class: Thing", "Class: :Thing Class: A SubClassOf: Thing"] {
        assert_refused(manchester(text), "write owl:Thing or :Thing");
    }
    let own = manchester("Class: :Thing Class: A SubClassOf: :Thing").unwrap();
    assert_eq!(own.axiom_text(AxiomId(0)), "A SubClassOf :Thing");
    assert!(own.find_axiom("A SubClassOf Thing").unwrap_err().message.contains("ambiguous"));
}

#[test]
fn a_name_that_is_nearly_built_in_is_refused() {
    for axiom in [
        "SubClassOf(<x:A> owl:nothing)",
        "SubClassOf(<x:A> owl:Nothng)",
        "SubClassOf(<x:A> owl:Bottom)",
        "SubClassOf(<x:A> <https://www.w3.org/2002/07/owl#Nothing>)",
        "SubClassOf(<x:A> <http://www.w3.org/2002/07/owlNothing>)",
        "SubObjectPropertyOf(<x:r> owl:BottomObjectProperty)",
        "DataPropertyRange(<x:d> <https://www.w3.org/2001/XMLSchema#integer>)",
    ] {
        assert_refused(parse(&format!("Ontology({axiom})")), "nearly a built-in name");
    }
    assert_refused(turtle("[] a <http://www.w3.org/ns/hydra/core#Error> ."), "error message");
}

fn functional(axioms: &str) -> Result<crate::owl::Document, crate::Error> {
    super::parse(&format!("Prefix(:=<http://e/o#>) Prefix(ex:=<http://x/>) Ontology({axioms})"))
}

#[track_caller]
fn assert_left_out(document: Result<crate::owl::Document, crate::Error>, words: &str) {
    let axioms = super::axioms(&document.unwrap());
    assert!(axioms.iter().any(|it| it.starts_with("Unmapped") && it.contains(words)), "{axioms:?}");
}

#[test]
fn an_annotation_axiom_of_a_logical_property_is_left_out() {
    for axiom in [
        "AnnotationAssertion(:p :a :b)",
        "AnnotationPropertyDomain(:p :A)",
        "AnnotationPropertyRange(Annotation(rdfs:label \"x\") :p :A)",
        "SubAnnotationPropertyOf(:p :q)",
    ] {
        for kind in ["Object", "Data"] {
            let text = format!("{axiom} Declaration({kind}Property(:p))");
            assert_left_out(functional(&text), "annotation axioms");
            let punned = functional(&format!("{text} Declaration(AnnotationProperty(:p))"));
            assert!(punned.unwrap().left_out().is_empty());
        }
    }
    let owl_xml = "<Ontology><Declaration><DataProperty IRI='x:p'/></Declaration><AnnotationAssertion>
        <AnnotationProperty IRI='x:p'/><IRI>x:a</IRI><Literal>old</Literal></AnnotationAssertion></Ontology>";
    assert_left_out(super::parse(owl_xml), "annotation axioms");
}

#[test]
fn a_property_of_two_kinds_is_left_out() {
    let text = "DataPropertyDomain(:p owl:Nothing) ObjectPropertyAssertion(:p :a :b)";
    assert_left_out(functional(text), "both an object and a data property");
    let both = functional(&format!(
        "{text} Declaration(DataProperty(:p)) Declaration(ObjectProperty(:p))"
    ))
    .unwrap();
    let goals = "Ontology(ObjectPropertyDomain(<http://e/o#p> owl:Thing))";
    let goals = both.parse_goals(goals, super::Format::Functional, "goals".as_ref()).unwrap();
    assert!(both.left_out().is_empty() && goals.left_out().is_empty());
}

#[test]
fn a_rule_with_a_misspelt_type_is_left_out() {
    for start in [
        "[] a swrl:imp",
        "[] a swrl:Rule",
        "@prefix swrl: <http://www.w3.org/2003/11/swrl> . [] a swrl:Imp",
    ] {
        assert_left_out(super::turtle(&format!("{start}; swrl:body (); swrl:head () .")), "body");
    }
}

#[test]
fn a_prefixed_name_as_an_iri_is_left_out() {
    for (triple, name) in [
        (":A rdfs:subClassOf <owl:Nothing>", "owl:Nothing"),
        (":A a owl:Class; <rdfs:subClassOf> :B", "rdfs:subClassOf"),
        (":p a owl:DatatypeProperty; rdfs:range <xsd:integer>", "xsd:integer"),
        (":p a owl:DatatypeProperty . :a :p \"1\"^^<xsd:integer>", "xsd:integer"),
        (":p a owl:ObjectProperty, <owl:TransitiveProperty>", "owl:TransitiveProperty"),
    ] {
        assert_left_out(super::turtle(&format!("{triple} .")), name);
    }
    assert_left_out(functional("SubClassOf(:A <owl:Nothing>)"), "prefixed name");
    assert_left_out(functional("SubClassOf(:A <ex:B>) SubClassOf(ex:B :C)"), "prefixed name");
    assert!(functional("SubClassOf(:A <ex:B>)").unwrap().left_out().is_empty());
}

#[test]
fn a_triple_in_nearly_a_standard_namespace_is_left_out() {
    for space in [
        "w3.org/2001/01/rdf-schema",
        "w3.org/2000/01/rdf-shema",
        "w3c.org/2000/01/rdf-schema",
        "w3.org/2002/07/OWL",
    ] {
        let text = format!(":A a owl:Class; <http://www.{space}#subClassOf> :B .");
        assert_left_out(super::turtle(&text), "subClassOf");
    }
}

#[test]
fn an_undeclared_class_is_no_slip_for_a_declared_one() {
    let with = |other: &str| {
        let declared =
            "Declaration(Class(:Organ)) Declaration(Class(:X_1)) Declaration(Class(:TypeA))";
        functional(&format!("{declared} DisjointClasses(:TypeA {other})"))
    };
    for slip in [
        ":Orgn",
        ":Orgn :Other",
        ":organ",
        ":Thing",
        ":Nothing",
        "<http://e/o#X_1,>",
        "<http://e/o#X_1,X_2>",
        "<https://e/o#Organ>",
        "<http://e/Organ>",
        "<http://e/o/Organ>",
    ] {
        super::assert_refused(with(slip), "may be a slip");
    }
    for fair in
        [":X_2", ":TypeB", ":Organs", "ex:Organ", ":Orgn :Organ", ":Orgn) Declaration(Class(:Orgn)"]
    {
        with(fair).unwrap();
    }
}

#[test]
fn a_built_in_name_that_has_lost_its_prefix_is_refused() {
    assert_refused(functional("SubClassOf(:A :Nothing)"), "owl#Nothing");
    assert_refused(functional("SubObjectPropertyOf(:r :bottomObjectProperty)"), "owl#bottom");
    assert_refused(manchester("DataProperty: d Range: int"), "XMLSchema#int");
    assert_refused(turtle(":a a :A ; :sameAs :b ."), "owl#sameAs");
    assert_refused(turtle("<urn:o> a owl:Ontology ; :import 'urn:p' ."), "owl#imports");
    turtle(":m :hasValue :high .").unwrap();
    turtle(":A a owl:Class ; :domain 'biology' .").unwrap();
    functional("SubClassOf(:A :Thing)").unwrap();
    functional("Declaration(Class(:Nothing)) SubClassOf(:A :Nothing)").unwrap();
    assert_refused(turtle(":A a owl:Class ; :disjointWith :B ."), "owl#disjointWith");
    assert_refused(turtle(":A :subClassOf :B ."), "rdf-schema#subClassOf");
    assert_refused(turtle("<urn:o> a owl:Ontology ; :imports <urn:p> ."), "owl#imports");
    assert_refused(turtle(":r a owl:ObjectProperty ; :domain :A ."), "rdf-schema#domain");
    assert_refused(
        turtle(":r a owl:ObjectProperty, :FunctionalProperty ."),
        "owl#FunctionalProperty",
    );
    turtle(":subClassOf a owl:AnnotationProperty . :A :subClassOf :B .").unwrap();
    turtle(":a a :Door ; :hasKey :b .").unwrap();
}

#[test]
fn an_id_and_a_reference_to_it_are_never_two_classes() {
    let with = |id: &str, reference: &str| {
        parse(&format!(
            "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#' xml:base='http://e/o'
               xmlns:owl='http://www.w3.org/2002/07/owl#'><owl:Class rdf:ID='{id}'/>
             <owl:Class rdf:ID='B'><owl:disjointWith rdf:resource='#{reference}'/></owl:Class></rdf:RDF>"
        ))
    };
    assert_refused(with("Red Wine", "Red Wine"), "write both alike");
    with("Red Wine", "Red%20Wine").unwrap();
    with("#A", "A").unwrap_err();
}

#[test]
fn what_only_looks_like_a_double_or_a_relation_is_refused() {
    let with =
        |number: &str| manchester(&format!("DataProperty: d Individual: a Facts: d {number}"));
    assert_refused(with("1.5e3"), "its datatype");
    with("1.5e3f").unwrap();
    let term = "[Term]\nid: X:1\nrelationship: is_a X:2\n";
    assert_refused(parse(term), "a tag of its own");
    parse(&format!("{term}[Typedef]\nid: is_a\n")).unwrap();
}

#[test]
fn an_obo_id_in_another_spelling_is_a_slip() {
    let with = |id: &str| parse(&format!("[Term]\nid: X:003\n[Term]\nid: X:001\nis_a: {id}\n"));
    for slip in ["X_003", "X003", "x-003", "X:3", "http://purl.org/obo/owl/X#X_003"] {
        assert_refused(with(slip), "may be a slip");
    }
    with("X:004").unwrap();
    with("Y:003").unwrap();
    let term = "[Term]\nid: NCIT:C12\n[Typedef]\nid: BFO:0000050\n[Term]\nid: X:1\n";
    for slip in ["is_a: NCIT_C12", "relationship: BFO_0000050 X:1", "relationship: BFO:50 X:1"] {
        assert_refused(parse(&format!("{term}{slip}\n")), "may be a slip");
    }
    functional("Declaration(Class(<http://purl.obolibrary.org/obo/CL_01>)) SubClassOf(:CL1 :B)")
        .unwrap();
}

#[test]
fn a_class_in_the_place_of_a_property_is_left_out_and_so_is_the_reverse() {
    let declared = ":A a owl:Class . :B a owl:Class . :r a owl:ObjectProperty .";
    for slip in [
        "[] a owl:AllDisjointProperties; owl:members (:A :B) .",
        ":A rdfs:subPropertyOf :B .",
        ":A owl:disjointWith :r .",
    ] {
        assert_left_out(turtle(&format!("{declared} {slip}")), "both a class and");
    }
    let meant = turtle(&format!("{declared} :r a owl:Class; rdfs:subClassOf :A; rdfs:domain :B ."));
    assert_means(&meant.unwrap(), "SubClassOf(:r :A) ObjectPropertyDomain(:r :B)");
}

#[test]
fn each_triple_that_an_axiom_node_stands_for_must_be_asserted() {
    let with = |asserted: &str| {
        turtle(&format!(
            ":A rdfs:subClassOf {asserted} . [] a owl:Axiom; owl:annotatedSource :A;
             owl:annotatedProperty rdfs:subClassOf; owl:annotatedTarget :B, :C ."
        ))
    };
    assert_left_out(with(":B"), "#C>");
    assert_means(&with(":B, :C").unwrap(), "SubClassOf(:A :B) SubClassOf(:A :C)");
}

#[test]
fn an_undeclared_property_is_no_slip_for_a_declared_one() {
    let declared = "Declaration(ObjectProperty(:partOf)) Declaration(DataProperty(:weight))";
    for slip in ["TransitiveObjectProperty(:partof)", "FunctionalDataProperty(:wieght)"] {
        assert_refused(functional(&format!("{declared} {slip}")), "may be a slip");
    }
    functional(&format!("{declared} TransitiveObjectProperty(:hasPart)")).unwrap();
    assert_refused(
        turtle(":height a owl:DatatypeProperty . :hieght a owl:FunctionalProperty ."),
        "may be a slip",
    );
    assert_refused(
        functional("Declaration(Datatype(:Small)) DataPropertyRange(:d :Samll)"),
        "may be a slip",
    );
}

#[test]
fn a_datatype_is_never_taken_for_a_class() {
    let with = |range: &str| {
        manchester(&format!(
            "Datatype: Adult Datatype: Child DataProperty: age Class: A SubClassOf: age some {range}"
        ))
    };
    assert_refused(with("Adult and Child"), "needs parentheses");
    assert_refused(with("integer or decimal"), "needs parentheses");
    assert_refused(with("integer and not {0}"), "needs parentheses");
    assert_refused(with("(Adult and Child or xsd:string)"), "add parentheses");
    with("((Adult and Child) or xsd:string)").unwrap();
    assert_left_out(
        functional("Declaration(Datatype(:D)) SubClassOf(:A :D)"),
        "a class and a datatype",
    );
    let aliases = ":d rdfs:range :E . :E owl:equivalentClass :F . :F owl:equivalentClass xsd:int . :a :d 'x' .";
    assert_left_out(turtle(aliases), "a class and a datatype");
}

#[test]
fn a_keyword_that_has_lost_its_colon_is_no_name_of_the_ontology() {
    for header in ["<urn:o> Import <urn:p>", "Import <urn:p>", "<urn:o> <urn:v> <urn:p>"] {
        assert_refused(parse(&format!("Ontology: {header}\nClass: A")), "a keyword with a colon");
    }
    parse("Ontology: <urn:o> <urn:v>\nClass: A").unwrap();
}

#[test]
fn an_annotation_that_another_tool_makes_logical_is_left_out() {
    assert_left_out(
        functional("AnnotationAssertion(rdfs:subClassOf :A owl:Nothing)"),
        "subClassOf",
    );
    let with = |more: &str| {
        parse(&format!("[Term]\nid: X:1\nproperty_value: R:1 X:1\n[Typedef]\nid: R:1\n{more}"))
    };
    assert_left_out(with(""), "property_value");
    assert_means(&with("is_metadata_tag: true\n").unwrap(), "");
}

#[test]
fn a_label_that_is_made_logical_is_left_out() {
    assert_left_out(turtle("rdfs:label a owl:DatatypeProperty; rdfs:domain :A ."), "domain");
    let with = |axiom: &str| {
        functional(&format!(
            "Declaration(DataProperty(rdfs:label)) AnnotationAssertion(rdfs:label :a \"x\") {axiom}"
        ))
    };
    assert_left_out(with("DataPropertyDomain(rdfs:label :A)"), "in annotation axioms");
    assert_means(&with("").unwrap(), "");
}

#[test]
fn a_facet_outside_its_list_is_left_out() {
    let range = "[ a rdfs:Datatype; owl:onDatatype xsd:integer;
        owl:withRestrictions ([ xsd:minInclusive 0 ]); xsd:maxInclusive 120 ]";
    assert_left_out(turtle(&format!(":height rdfs:range {range} .")), "maxInclusive");
}

#[test]
fn manchester_passes_over_no_keyword_and_no_annotation_that_is_logical() {
    let keyed = manchester("DataProperty: d Class: A HasKey: d\nSubClassOf owl:Nothing").unwrap();
    assert_means(&keyed, "HasKey(:A () (:d)) SubClassOf(:A owl:Nothing)");
    manchester("DataProperty: d Class: A HasKey: d\nImport <urn:p>").unwrap_err();
    assert_refused(
        manchester("DataProperty: d Class: A HasKey: d Import <urn:p>"),
        "a keyword with a colon",
    );
    assert_refused(
        manchester("Class: self Class: A SubClassOf: r some self"),
        "the keyword or the class",
    );
    assert_refused(
        manchester("Class: A SubClassOf: d some xsd:boolean and ({FALSE})"),
        "found the literal",
    );
    assert_means(
        &manchester("Class: A SubClassOf: r some self").unwrap(),
        "SubClassOf(:A ObjectHasSelf(:r))",
    );
    assert_left_out(
        manchester("ObjectProperty: r Individual: a Annotations: r a"),
        "in annotation axioms",
    );
    assert_refused(
        manchester("Class: A SubClassOf: d some xsd:boolean and not {TRUE}"),
        "parentheses",
    );
    assert_refused(manchester("ObjectProperty: r Individual: a Facts: r 5"), "found the literal");
}

#[test]
fn one_class_is_no_disjointness() {
    assert_left_out(manchester("DisjointClasses: A"), "only one class");
    assert_left_out(functional("DisjointClasses(:A)"), "only one class");
    assert_left_out(turtle("[] a owl:AllDisjointClasses; owl:members (:A) ."), "only one class");
}
