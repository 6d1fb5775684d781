use whycert_certs::AxiomId;

use super::{assert_can_cut, assert_means, assert_refused, axioms, lines, parse};

const HEADER: &str = "format-version: 1.2\nontology: test\nidspace: X urn:x#\n";

fn stanza(kind: &str, clauses: &str) -> String {
    format!("{HEADER}[{kind}]\nid: X:A\n{clauses}\n")
}

#[test]
fn terms_map_to_class_axioms() {
    let some = "ObjectSomeValuesFrom(:r :B)";
    for (clauses, expected) in [
        ("is_a: GO:1 {source=\"a } b\"} ! one", "SubClassOf(:A obo:GO_1)".into()),
        ("is_a: B", "SubClassOf(:A <http://purl.obolibrary.org/obo/test#B>)".into()),
        ("equivalent_to: urn:x#B", "EquivalentClasses(:A :B)".into()),
        ("disjoint_from: owl:Thing", "DisjointClasses(:A owl:Thing)".into()),
        ("union_of: X:B\nunion_of: X:C", "EquivalentClasses(:A ObjectUnionOf(:B :C))".into()),
        ("relationship: X:r X:B {sloppy}", format!("SubClassOf(:A {some})")),
        (
            "intersection_of: X:C\n[Term]\nid: X:A\nintersection_of: X:r X:B",
            format!("EquivalentClasses(:A ObjectIntersectionOf(:C {some}))"),
        ),
        (
            "is_a: X:C {gci_relation=\"X:r\", gci_filler=\"X:B\"}",
            format!("SubClassOf(ObjectIntersectionOf(:A {some}) :C)"),
        ),
        (
            "relationship: r X:B\n[Typedef]\nid: r\nxref: OLD:r\nxref: RO:1 \"why\"",
            "SubClassOf(:A ObjectSomeValuesFrom(obo:RO_1 :B))".into(),
        ),
        (
            "relationship: X:r X:B\n[Typedef]\nid: X:r\nis_class_level: true",
            "SubClassOf(:A ObjectHasValue(:r :B))".into(),
        ),
        ("relationship: X:r X:B\n[Typedef]\nid: X:r\nis_metadata_tag: true", String::new()),
    ] {
        assert_means(&parse(&stanza("Term", clauses)).unwrap(), &expected);
    }
}

#[test]
fn qualifiers_change_the_restriction() {
    for (qualifiers, expected) in [
        ("cardinality=\"2\"", "ObjectExactCardinality(2 :r :B)"),
        ("cardinality=0", "ObjectAllValuesFrom(:r ObjectComplementOf(:B))"),
        ("all_only=\"true\"", "ObjectAllValuesFrom(:r :B)"),
        ("all_only=\"True\"", "ObjectAllValuesFrom(:r :B)"),
        ("all_only=FALSE", "ObjectSomeValuesFrom(:r :B)"),
        (
            "minCardinality=1, maxCardinality=2",
            "ObjectIntersectionOf(ObjectMinCardinality(1 :r :B) ObjectMaxCardinality(2 :r :B))",
        ),
    ] {
        let text = stanza("Term", &format!("relationship: X:r X:B {{{qualifiers}}}"));
        assert_means(&parse(&text).unwrap(), &format!("SubClassOf(:A {expected})"));
    }
}

#[test]
fn typedefs_and_instances_map_to_axioms() {
    let typedef = "is_a: X:s\ndomain: X:C\nrange: X:D\ninverse_of: X:s\nis_transitive: true
        is_symmetric: false\ntransitive_over: X:s\nholds_over_chain: X:s X:t
        [Instance]\nid: X:a\ninstance_of: X:C\nrelationship: X:A X:b\nproperty_value: X:n X:b";
    assert_means(
        &parse(&stanza("Typedef", typedef)).unwrap(),
        "SubObjectPropertyOf(:A :s) ObjectPropertyDomain(:A :C) ObjectPropertyRange(:A :D)
        InverseObjectProperties(:A :s) TransitiveObjectProperty(:A)
        SubObjectPropertyOf(ObjectPropertyChain(:A :s) :A)
        SubObjectPropertyOf(ObjectPropertyChain(:s :t) :A)
        ClassAssertion(:C :a) ObjectPropertyAssertion(:A :a :b)",
    );
}

#[test]
fn the_header_can_hold_owl() {
    let document =
        parse(&format!(r"{HEADER}owl-axioms: Prefix(:=<urn:x#>)\nOntology(\nSubClassOf(:A :B)\n)"));
    assert_means(document.as_ref().unwrap(), "SubClassOf(:A :B)");
    assert_eq!(lines(&document.unwrap()), [4]);
}

#[test]
fn bare_owl_axioms_are_concatenated() {
    let text = format!(
        "{HEADER}owl-axioms: SubClassOf(:X_1 :X_2)\nowl-axioms: DisjointClasses(:X_1\nremark: x
        owl-axioms: :X_3) SubClassOf(dc:a ObjectUnionOf(oboInOwl:b xml:c))"
    );
    let document = parse(&text).unwrap();
    assert_means(
        &document,
        "SubClassOf(obo:X_1 obo:X_2) DisjointClasses(obo:X_1 obo:X_3)
        SubClassOf(<http://purl.org/dc/elements/1.1/a> ObjectUnionOf(
        <http://www.geneontology.org/formats/oboInOwl#b> <http://www.w3.org/XML/1998/namespacec>))",
    );
    assert_eq!(lines(&document), [4, 5, 7]);
    let sources = document.source_order().into_iter().flat_map(|it| document.axiom_sources(it));
    let cuts: Vec<_> = sources.map(|it| &text[it.span.clone()]).collect();
    assert_eq!(cuts, ["owl-axioms: SubClassOf(:X_1 :X_2)\n", "", ""]);
    for (value, words) in [
        ("SubClassOf(:A", "of owl-axioms"),
        (") SubClassOf(:A :B", "of owl-axioms"),
        ("Import(<urn:y>)", "not followed"),
    ] {
        assert_refused(parse(&format!("{HEADER}owl-axioms: {value}")), words);
    }
}

#[test]
fn lone_or_qualified_definitions_are_left_out() {
    let gci = "{gci_relation=X:r, gci_filler=X:D}";
    let mut texts = std::collections::HashSet::new();
    for tag in ["intersection_of", "union_of"] {
        let read = |values: &[&str]| {
            let clauses: Vec<_> = values.iter().map(|it| format!("{tag}: {it}")).collect();
            let document = parse(&stanza("Term", &clauses.join("\n"))).unwrap();
            assert_eq!(document.left_out_by_kind(), [("Unmapped", 1)], "{clauses:?}");
            axioms(&document)
        };
        let (genus, link) = (format!("X:B {gci}"), format!("X:r X:C {gci}"));
        assert_eq!(read(&["X:B"]), read(&["X:B", "urn:x#B"]));
        assert_eq!(read(&[&genus, "X:C"]), read(&["X:C", &genus]));
        for values in [&["X:B"][..], &[&genus], &[&genus, "X:C"], &["X:B", &link]] {
            let axioms = read(values);
            assert!(axioms.len() == 1 && texts.insert(axioms), "{values:?}");
        }
    }
}

#[test]
fn a_relation_is_its_best_xref_in_any_of_its_stanzas() {
    for (xrefs, role) in [
        ("xref: OLD:r\nxref: X:r", ":r"),
        ("xref: RO:1\nxref: X:r", "obo:RO_1"),
        ("xref: OLD:r\nxref: owl:r", "obo:OLD_r"),
        ("xref: X:r\n[Typedef]\nid: r\nname: r", ":r"),
        ("xref: OLD:r\n[Typedef]\nid: r\nxref: X:r", ":r"),
    ] {
        let text = stanza("Term", &format!("relationship: r X:B\n[Typedef]\nid: r\n{xrefs}"));
        let expected = format!("SubClassOf(:A ObjectSomeValuesFrom({role} :B))");
        assert_means(&parse(&text).unwrap(), &expected);
    }
}

#[test]
fn any_stanza_of_a_relation_can_make_it_an_annotation() {
    let (plain, tag) = ("[Typedef]\nid: r\nis_a: s", "[Typedef]\nid: r\nis_metadata_tag: true");
    for [one, other] in [[plain, tag], [tag, plain]] {
        let text = stanza("Term", &format!("relationship: r X:B\n{one}\n{other}"));
        assert_means(&parse(&text).unwrap(), "");
    }
}

#[test]
fn a_form_feed_ends_a_line() {
    let clauses = "comment: c\nrelationship: r X:B ! b\nis_a: X:C\n[Typedef]\nid: r\nxref: X:r";
    let text = stanza("Term", clauses).replace('\n', "\x0c");
    let expected = "SubClassOf(:A ObjectSomeValuesFrom(:r :B)) SubClassOf(:A :C)";
    assert_means(&parse(&text).unwrap(), expected);
}

#[test]
fn sloppy_annotations_do_no_harm() {
    let clauses = "name: N-{2-[a]} b\\! {source=\"x\"} ! comment\nxref: KEGG COMPOUND:C 1 \"open
        def: \"no end\n[PMID:1] and more\nis_a:X:B";
    let document = parse(&stanza("Term", clauses)).unwrap();
    assert_eq!(document.axiom_text(AxiomId(0)), "'N-{2-[a]} b! (A)' SubClassOf B");
}

#[test]
fn what_may_bear_on_logic_is_left_out_or_refused() {
    for text in [
        stanza("Term", "is-a: X:B"),
        stanza("Term", "domain: X:B"),
        stanza("Term", "disjoint_form: X:B"),
        stanza("Term", "is a: X:B"),
        stanza("Term", "disjoint from: X:B"),
        stanza("Term", "- is_a: X:B"),
        stanza("Term", "relationship: X:r X:B {cardinalty=0}"),
        stanza("Term", "relationship: X:r X:B {maxcardinality=0}"),
        stanza("Term", "is_a: X:B {GCI_relation=X:r, GCI_filler=X:C}"),
        stanza("Term", "intersection_of: X:B\nintersection_of: X:r X:C {all-only=true}"),
        stanza("Typedef", "relationship: X:r X:B"),
        stanza("Typedef", "intersection_of: X:r"),
        stanza("term", "is_a: X:B"),
        format!("{HEADER}treat-xrefs-as-equivalent: CL"),
    ] {
        assert_eq!(parse(&text).unwrap().left_out_by_kind(), [("Unmapped", 1)], "{text}");
    }
    for (text, words) in [
        (stanza("Term", "is_a: X:B X:C"), "test:6:1: is_a takes one value"),
        (stanza("Term", "relationship: X:B"), "takes a relation and an id"),
        (stanza("Term", "relationship: X:r X:B {all_only}"), "qualifiers"),
        (stanza("Term", "is_a: X:B {gci_relation=X:r}"), "go together"),
        (stanza("Term", "id: X:B"), "second id"),
        (stanza("Term", "[Term\nid: X:B"), "a stanza starts"),
        (stanza("Term", "[Term] id: X:B\nis_a: X:C"), "a stanza starts"),
        (stanza("Term", "is_a: X:B {source=\"a\"} disjoint_from: X:B"), "only a comment"),
        (stanza("Term", "is_a: X:B {a=b} {gci_relation=X:r, gci_filler=X:C}"), "only a comment"),
        (stanza("Typedef", "domain: X:B {sloppy} range: X:B"), "only a comment"),
        (stanza("Term", "relationship: X:r X:B {all_only=yes}"), "true or false"),
        (stanza("Term", "relationship: X:r X:B {cardinality=2, minCardinality=3}"), "contradict"),
        (stanza("Term", "relationship: X:r X:B {cardinality=2, maxCardinality=0}"), "contradict"),
        (
            stanza("Term", "relationship: X:r X:B {minCardinality=1, maxCardinality=0}"),
            "contradict",
        ),
        (stanza("Typedef", "is_class_level: True"), "true or false"),
        (stanza("Typedef", "is_transitive: yes"), "true or false"),
        (format!("{HEADER}[Term]\nis_a: X:B"), "no id"),
        (format!("{HEADER}is_a: X:B"), "belongs in a stanza"),
        (
            stanza("Typedef", "[Instance]\nid: X:a\nproperty_value: X:A X:b"),
            "an annotation in OBO 1.4",
        ),
        (stanza("Typedef", "[Typedef]\nid: r\nxref: X:r\nxref: X:A"), "could be X:r or X:A"),
        (
            stanza("Term", "is_a: Y:a/b\nis_a: http://purl.obolibrary.org/obo/Y_a%2Fb"),
            "tools differ",
        ),
    ] {
        assert_refused(parse(&text), words);
    }
}

#[test]
fn clauses_can_be_cut_out() {
    let clauses = "is_a: X:B\nintersection_of: X:B\nintersection_of: X:r X:C\ndisjoint_from: X:C";
    assert_can_cut(&stanza("Term", clauses));
    let apart = stanza("Term", "intersection_of: X:B\nname: A\nintersection_of: X:C");
    assert!(parse(&apart).unwrap().axiom_sources(AxiomId(0)).all(|it| it.span.is_empty()));
}

#[test]
fn relations_that_only_the_owl_api_merges_are_refused() {
    let typedefs = |all: &[&str]| {
        parse(&format!("{HEADER}[Typedef]\nid: {}\n", all.join("\n[Typedef]\nid: ")))
    };
    for merged in [
        ["X:r\nxref: RO:1", "RO:1"],
        ["X:r\nxref: RO:1", "X:s\nxref: RO:1"],
        ["q\nxref: foo", "foo\nxref: RO:1"],
        ["q\nxref: q\nxref: foo", "foo"],
    ] {
        assert_refused(typedefs(&merged), "to the OWL API");
    }
    for apart in [
        ["X:r\nxref: RO:1", "RO:2\nxref: RO:2"],
        ["X:r\nxref: OLD:1", "OLD:1"],
        ["q\nxref: foo\nxref: RO:1", "foo"],
    ] {
        typedefs(&apart).unwrap();
    }
}
