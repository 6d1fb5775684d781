use super::{assert_can_cut, assert_means, assert_refused, lines, parse};

fn rdf_xml(prolog: &str, body: &str) -> String {
    format!(
        "<?xml version='1.0' encoding='ISO-8859-1'?>{prolog}\n<rdf:RDF xml:base='urn:x' \
         xmlns='urn:x#' xmlns:owl='http://www.w3.org/2002/07/owl#' \
         xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#' \
         xmlns:rdfs='http://www.w3.org/2000/01/rdf-schema#'>\n{body}</rdf:RDF>"
    )
}

/// Both XML formats, with this text as the name of a class.
fn naming(entities: &str, name: &str) -> [String; 2] {
    let doctype = format!("<!DOCTYPE x [{entities}]>");
    let rdf =
        format!("<owl:Class rdf:about='{name}'><rdfs:subClassOf rdf:resource='#B'/></owl:Class>");
    let owl = format!("<SubClassOf><Class IRI='{name}'/><Class IRI='urn:x#B'/></SubClassOf>");
    [rdf_xml(&doctype, &rdf), format!("{doctype}<Ontology>{owl}</Ontology>")]
}

#[test]
fn internal_entities_work() {
    let entities = "<!-- <!ENTITY x 'no'> --><!ENTITY a '&x;A'><!ENTITY x \"urn:x&#35;\">\
        <!ENTITY unused SYSTEM 'other.txt'>";
    for text in naming(entities, "&a;") {
        assert_means(&parse(&text).unwrap(), "SubClassOf(:A :B)");
    }
}

#[test]
fn other_entities_are_refused() {
    let tenfold =
        (1..12).map(|it| format!("<!ENTITY e{it} '{}'>", format!("&e{};", it - 1).repeat(10)));
    let bomb = format!("<!ENTITY e0 'boom'>{}", tenfold.collect::<String>());
    let large = format!("<!ENTITY e '{}'>", "x".repeat(20_000));
    for (entities, name, words) in [
        (&*bomb, "&e11;", "beyond the limit"),
        (&large, &"&e;".repeat(1000), "beyond the limit"),
        ("<!ENTITY e '&e;'>", "&e;", "nested deeper"),
        ("<!ENTITY e SYSTEM 'other.txt'>", "&e;", "never opened"),
        ("<!ENTITY e '<a/>'>", "&e;", "markup"),
        ("", "&nowhere;", "nowhere"),
    ] {
        naming(entities, name).iter().for_each(|text| assert_refused(parse(text), words));
    }
}

#[test]
fn xml_that_is_cut_short_or_too_deep_is_refused() {
    for text in naming("", "urn:x#A") {
        let (whole, end) = text.split_at(text.rfind("</").unwrap());
        assert_refused(parse(whole), "ends inside");
        assert_refused(parse(&format!("{whole}{}{end}", "<a>".repeat(100_000))), "nested deeper");
        assert_refused(parse(&format!("{text}<a/>")), "one root");
    }
}

#[test]
fn rdf_xml_keeps_its_lines_and_its_text() {
    let body = "<owl:Class rdf:ID='A'><rdfs:label>a<!-- b --> <![CDATA[<c>]]></rdfs:label>
        <rdfs:subClassOf rdf:resource='#B'/>
        <owl:equivalentClass><owl:Class>
          <owl:unionOf rdf:parseType='Collection'><owl:Class rdf:ID='B'/><owl:Class rdf:ID='C'/>
          </owl:unionOf>
        </owl:Class></owl:equivalentClass></owl:Class>";
    let document = parse(&rdf_xml("", body)).unwrap();
    assert_means(&document, "SubClassOf(:A :B) EquivalentClasses(:A ObjectUnionOf(:B :C))");
    assert_eq!(lines(&document), [4, 5]);
    assert_eq!(document.axiom_text(document.source_order()[0]), "'a <c> (A)' SubClassOf B");
    assert_refused(parse(&rdf_xml("", &body.replace("Collection", "collection"))), "test:6");
}

const OWL_XML: &str = "<Ontology xmlns='http://www.w3.org/2002/07/owl#' xml:base='urn:x'>
    <Prefix name='' IRI='urn:x#'/>
    <Declaration><Class IRI='#A'/></Declaration>
    <AnnotationAssertion><AnnotationProperty abbreviatedIRI='rdfs:label'/><IRI>#A</IRI>
      <Literal>an A</Literal></AnnotationAssertion>
    <SubClassOf><Annotation><AnnotationProperty IRI='#n'/><Literal/></Annotation>
      <Class abbreviatedIRI=':A'/>
      <ObjectMinCardinality cardinality='2'><ObjectProperty IRI='#r'/></ObjectMinCardinality>
    </SubClassOf>
    <DataPropertyRange><DataProperty IRI='#d'/><DatatypeRestriction>
      <Datatype abbreviatedIRI='xsd:string'/>
      <FacetRestriction facet='http://www.w3.org/2001/XMLSchema#length'>
        <Literal datatypeIRI='http://www.w3.org/2001/XMLSchema#integer'>1</Literal>
      </FacetRestriction></DatatypeRestriction></DataPropertyRange>
    <DataPropertyAssertion><DataProperty IRI='#d'/><AnonymousIndividual nodeID='n'/>
      <Literal xml:lang='en'> a &amp; b</Literal></DataPropertyAssertion>
</Ontology>";

#[test]
fn owl_xml_is_functional_syntax_in_tags() {
    let document = parse(OWL_XML).unwrap();
    assert_means(
        &document,
        r#"SubClassOf(:A ObjectMinCardinality(2 :r)) DataPropertyAssertion(:d _:x " a & b"@en)
        DataPropertyRange(:d DatatypeRestriction(xsd:string xsd:length "1"^^xsd:integer))"#,
    );
    assert_eq!(lines(&document), [6, 10, 15]);
    assert_eq!(document.axiom_text(document.source_order()[0]), "'an A (A)' SubClassOf r min 2");
    assert_can_cut(OWL_XML);
}

#[test]
fn faults_in_owl_xml_have_their_places() {
    for (right, wrong, words) in [
        ("SubClassOf", "SubclassOf", "test:6:5: expected an axiom"),
        ("':A'", "'ex:A'", "test:7:7: the prefix"),
        (" cardinality='2'", "", "needs the attribute cardinality"),
        ("<ObjectProperty ", "<Class ", "needs an object property"),
    ] {
        assert_refused(parse(&OWL_XML.replace(right, wrong)), words);
    }
}

/// What RDF/XML says of the individual `a`, by attributes and by elements.
fn said_of_a(prolog: &str, attributes: &str, content: &str) -> String {
    rdf_xml(
        prolog,
        &format!(
            "<rdf:Description rdf:ID='a' xmlns:x='urn:x#' {attributes}>{content}</rdf:Description>\n\
        <owl:Class rdf:ID='A'><rdfs:subClassOf rdf:resource='#B'/></owl:Class>"
        ),
    )
}

#[test]
fn values_follow_the_rules_of_xml() {
    let doctype = "<!DOCTYPE x [<!-- a > b --><!ENTITY tab 'a&#9;b>'><!ENTITY and '&#38;#38;'>]>";
    let xhtml = "\"<p xmlns='urn:h'>\n<x:b xmlns:x='urn:x#'/>&amp;</p>\"^^rdf:XMLLiteral";
    for (attributes, content, literal) in [
        ("x:d='a\n\tb&#10;'", "", "\"a  b\n\""),
        ("x:d='&tab;&and;'", "", "\"a b>&\""),
        ("", "<d>&tab;&and;</d>", "\"a\tb>&\""),
        ("", "<d> <!-- \n -->a<?pi?>b</d>", "\" ab\""),
        ("xml:lang='en'", "<d xml:lang=''>a</d>", "\"a\""),
        ("", "<d rdf:parseType='Literal'/>", "\"\"^^rdf:XMLLiteral"),
        ("", "<d rdf:parseType='Literal'><p xmlns='urn:h'>\n<x:b/>&and;</p></d>", xhtml),
    ] {
        let text = said_of_a(doctype, attributes, content);
        let document = parse(&text).unwrap();
        assert_means(
            &document,
            &format!("DataPropertyAssertion(:d :a {literal}) SubClassOf(:A :B)"),
        );
        assert_eq!(lines(&document)[1], text.lines().count(), "{text}");
    }
    let typed = parse(&said_of_a("", "", "<r rdf:type='#C'/>")).unwrap();
    assert_means(
        &typed,
        "ObjectPropertyAssertion(:r :a _:x) ClassAssertion(:C _:x) SubClassOf(:A :B)",
    );
}

#[test]
fn xml_that_would_be_misread_is_refused() {
    for (text, words) in [
        (said_of_a("<!DOCTYPE x [<!ATTLIST d xml:lang CDATA 'en'>]>", "", ""), "default values"),
        (said_of_a("<!DOCTYPE x [<!ENTITY % p ''> %p;]>", "", ""), "parameter entities"),
        (said_of_a("", "", "<r><owl:Thing rdf:resource='#b'/></r>"), "belongs on a property"),
        (said_of_a("", "", "<r rdf:parseType='Resource' rdf:resource='#b'/>"), "no attribute but"),
        (said_of_a("", "", "<r rdf:resource='\n#b'/>"), "white space"),
        (format!("{OWL_XML} error"), "after the root"),
        (
            OWL_XML.replace("xml:base", "xml:lang='en' xml:base").replace("l xml:lang='en'", "l"),
            "inherits",
        ),
        (OWL_XML.replace("a &amp; b", "<b/>"), "text alone"),
        (OWL_XML.replace("'#r'", "'r'"), "by the rules of XML"),
    ] {
        assert_refused(parse(&text), words);
    }
}

#[test]
fn the_owl_api_appends_to_the_base() {
    let text =
        "<Ontology xml:base='urn:x#'><SubClassOf><Class IRI='A'/><Class IRI='B'/></SubClassOf>
        </Ontology>\n<!-- Generated by the OWL API (version 4.5) -->\n";
    assert_means(&parse(text).unwrap(), "SubClassOf(:A :B)");
}

#[test]
fn the_declared_encoding_counts() {
    let text = "<?xml version='1.0' encoding='ISO-8859-1'?><Ontology><SubClassOf>\
        <Class IRI='urn:x#é'/><Class IRI='urn:x#B'/></SubClassOf></Ontology>";
    assert_means(&super::imports::load(&[("a.owl", text)]).unwrap(), "SubClassOf(:Ã© :B)");
}
