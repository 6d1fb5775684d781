//! The vocabulary in which RDF writes OWL.

use super::graph::NodeId;
use crate::owl::vocabulary::{OWL, RDF, RDFS, XSD};

pub const SWRL: &str = "http://www.w3.org/2003/11/swrl#";

macro_rules! words {
    ($($namespace:ident { $($word:ident $local:literal)* })*) => {
        /// An IRI of the vocabulary. Its position is its node in every graph.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Word { $($($word,)*)* }

        pub const WORDS: &[(Word, &str, &str)] = &[$($((Word::$word, $namespace, $local),)*)*];
    };
}

words! {
    // The predicates that define a blank expression come first, in the order they are matched in.
    OWL {
        OnProperty "onProperty" OnDatatype "onDatatype"
        SomeValuesFrom "someValuesFrom" AllValuesFrom "allValuesFrom"
        HasValue "hasValue" HasSelf "hasSelf" WithRestrictions "withRestrictions"
        Min "minCardinality" Max "maxCardinality" Exactly "cardinality"
        MinQualified "minQualifiedCardinality" MaxQualified "maxQualifiedCardinality"
        ExactlyQualified "qualifiedCardinality" OnClass "onClass" OnDataRange "onDataRange"
        IntersectionOf "intersectionOf" UnionOf "unionOf" OneOf "oneOf"
        ComplementOf "complementOf" DatatypeComplementOf "datatypeComplementOf"
        InverseOf "inverseOf"
    }
    RDF { First "first" Rest "rest" Nil "nil" Type "type" List "List" Property "Property" }
    RDFS {
        SubClassOf "subClassOf" SubPropertyOf "subPropertyOf" Domain "domain" Range "range"
        RdfsClass "Class" Datatype "Datatype"
        Label "label" Comment "comment" SeeAlso "seeAlso" IsDefinedBy "isDefinedBy"
    }
    OWL {
        VersionInfo "versionInfo" Deprecated "deprecated" PriorVersion "priorVersion"
        BackwardCompatibleWith "backwardCompatibleWith" IncompatibleWith "incompatibleWith"
        Ontology "Ontology" VersionIri "versionIRI" Imports "imports"
        EquivalentClass "equivalentClass" DisjointWith "disjointWith"
        DisjointUnionOf "disjointUnionOf" HasKey "hasKey"
        EquivalentProperty "equivalentProperty" PropertyDisjointWith "propertyDisjointWith"
        PropertyChainAxiom "propertyChainAxiom" SameAs "sameAs" DifferentFrom "differentFrom"
        AllDisjointClasses "AllDisjointClasses" AllDisjointProperties "AllDisjointProperties"
        AllDifferent "AllDifferent" Members "members" DistinctMembers "distinctMembers"
        NegativePropertyAssertion "NegativePropertyAssertion" AssertionProperty "assertionProperty"
        SourceIndividual "sourceIndividual" TargetIndividual "targetIndividual"
        TargetValue "targetValue"
        Axiom "Axiom" Annotation "Annotation" AnnotatedSource "annotatedSource"
        AnnotatedProperty "annotatedProperty" AnnotatedTarget "annotatedTarget"
        Class "Class" Restriction "Restriction" DataRange "DataRange"
        ObjectProperty "ObjectProperty" DatatypeProperty "DatatypeProperty"
        AnnotationProperty "AnnotationProperty" OntologyProperty "OntologyProperty"
        NamedIndividual "NamedIndividual"
        DeprecatedClass "DeprecatedClass" DeprecatedProperty "DeprecatedProperty"
        Functional "FunctionalProperty" InverseFunctional "InverseFunctionalProperty"
        Reflexive "ReflexiveProperty" Irreflexive "IrreflexiveProperty"
        Symmetric "SymmetricProperty" Asymmetric "AsymmetricProperty"
        Transitive "TransitiveProperty"
        Thing "Thing" Nothing "Nothing"
        TopObjectProperty "topObjectProperty" BottomObjectProperty "bottomObjectProperty"
        TopDataProperty "topDataProperty" BottomDataProperty "bottomDataProperty"
    }
    SWRL {
        Imp "Imp" Body "body" Head "head"
        ClassPredicate "classPredicate" PropertyPredicate "propertyPredicate"
        DataRangePredicate "dataRange" BuiltinPredicate "builtin"
        Argument1 "argument1" Argument2 "argument2" Arguments "arguments"
    }
}

impl Word {
    pub fn of(node: NodeId) -> Option<Word> {
        WORDS.get(node as usize).map(|it| it.0)
    }

    pub fn node(self) -> NodeId {
        self as NodeId
    }

    /// Whether it is a predicate that defines a blank expression.
    pub fn defines(self) -> bool {
        self <= Word::InverseOf
    }

    /// Whether it is a built-in annotation property.
    pub fn annotates(self) -> bool {
        (Word::Label..=Word::IncompatibleWith).contains(&self)
    }
}

/// Whether an IRI is in OWL's namespace, or a near one, and is no word of its vocabulary.
pub fn is_unknown_to_owl(iri: &str) -> bool {
    is_reserved(iri)
        && iri.contains("/owl")
        && !WORDS.iter().any(|it| iri.strip_prefix(it.1) == Some(it.2))
}

/// The IRI of the built-in word that is so called, if it bears on logic and is no common name.
pub fn logical_word(name: &str) -> Option<String> {
    use Word::*;
    let &(word, space, _) = WORDS.iter().find(|it| it.2 == name && it.1 != SWRL)?;
    let is_compound =
        name.chars().skip(1).any(char::is_uppercase) && !word.annotates() && word != VersionIri;
    (is_compound || matches!(word, Domain | Range | Imports | Members | Nothing))
        .then(|| [space, name].concat())
}

/// Whether an IRI is a datatype without being declared.
pub fn is_datatype(iri: &str) -> bool {
    iri.starts_with(XSD)
        || matches!(iri.strip_prefix(RDFS), Some("Literal"))
        || matches!(iri.strip_prefix(OWL), Some("real" | "rational"))
        || matches!(
            iri.strip_prefix(RDF),
            Some("PlainLiteral" | "langString" | "XMLLiteral" | "HTML" | "JSON")
        )
}

/// Whether an IRI is a class of RDF's own, which OWL 2 DL does not allow in an axiom.
pub fn is_class_of_rdf(iri: &str) -> bool {
    matches!(iri.strip_prefix(RDF), Some("List" | "Property" | "Statement" | "Seq" | "Bag" | "Alt"))
        || matches!(iri.strip_prefix(RDFS), Some("Resource" | "Class" | "Container"))
}

/// Whether an IRI is in a namespace whose names users cannot define. Drafts and misspellings of
/// these, and DAML+OIL, count too, or a `subClassOf` from one would pass for an annotation.
pub fn is_reserved(iri: &str) -> bool {
    const PATHS: [&str; 7] = [
        "2002/7/owl",
        "2002/07/owl",
        "2006/12/owl",
        "1999/02/22-rdf-syntax-ns",
        "2000/01/rdf-schema",
        "2001/XMLSchema",
        "2003/11/swrl#",
    ];
    let site = iri.strip_prefix("http://").or(iri.strip_prefix("https://"));
    let site = site.map(|it| it.strip_prefix("www.").unwrap_or(it));
    let path = site.and_then(|it| it.strip_prefix("w3.org/").or(it.strip_prefix("w3c.org/")));
    let is_near = |path: &str| match path.split_once('#') {
        // SWRL's built-ins and its XML syntax have namespaces of their own.
        Some(("2003/11/swrlb" | "2003/11/swrlx", _)) => false,
        Some((space, _)) => {
            let space = space.to_ascii_lowercase();
            let is_slip =
                |right: &str| strsim::osa_distance(&space, &right.to_ascii_lowercase()) <= 1;
            ["/owl", "/rdf-schema", "rdf-syntax-ns", "/swrl"].iter().any(|it| space.ends_with(it))
                || PATHS
                    .iter()
                    .map(|it| it.trim_end_matches('#'))
                    .any(|it| it.len().abs_diff(space.len()) <= 1 && is_slip(it))
        }
        None => path.strip_prefix("2003/11/swrl").is_some_and(|name| name.len() > 1),
    };
    path.is_some_and(|path| PATHS.iter().any(|it| path.starts_with(it)) || is_near(path))
        || iri.starts_with("http://www.daml.org/2001/03/daml+oil#")
}

/// Whether an IRI is a name with a standard prefix, such as `owl:Nothing`, that was not expanded.
pub fn is_prefixed_name(iri: &str) -> bool {
    ["owl:", "rdf:", "rdfs:", "xsd:", "swrl:"].iter().any(|it| iri.starts_with(it))
}
