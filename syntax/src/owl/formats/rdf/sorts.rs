//! What each node of a graph stands for: by declaration, or else by how it is used.

use super::graph::{Graph, Index, NodeId};
use super::words::{SWRL, Word, is_datatype, is_prefixed_name, is_reserved};
use crate::owl::{Builder, Op};

/// A set of the flags below.
pub type Sort = u32;

pub const CLASS: Sort = 1;
pub const DATATYPE: Sort = 1 << 1;
pub const OBJECT: Sort = 1 << 2;
pub const DATA: Sort = 1 << 3;
pub const ANNOTATION: Sort = 1 << 4;
pub const INDIVIDUAL: Sort = 1 << 5;
/// A name of RDF, OWL and the like.
pub const RESERVED: Sort = 1 << 6;
/// An ontology, a reified triple or part of a rule: what is said about it is annotation.
pub const DESCRIBED: Sort = 1 << 7;
/// An axiom that is a node, such as an `owl:AllDifferent`.
pub const AXIOM: Sort = 1 << 8;
/// A blank expression or a cell of a list.
pub const STRUCTURE: Sort = 1 << 9;
/// The object of some triple.
pub const REFERRED_TO: Sort = 1 << 10;
/// Something that is not an individual, whatever it is.
pub const SCHEMA: Sort = 1 << 11;
/// A `swrl:Variable`.
pub const VARIABLE: Sort = 1 << 24;

// Further evidence about an undeclared property: it is in a logical axiom, it is related to
// another property, it has a literal value, it has some other value, an individual has it.
const LOGICAL: Sort = 1 << 12;
const RELATED: Sort = 1 << 13;
const HAS_LITERAL: Sort = 1 << 14;
const HAS_RESOURCE: Sort = 1 << 15;
const ASSERTED: Sort = 1 << 16;

/// An ontology.
pub const ONTOLOGY: Sort = 1 << 17;
/// A name that some file gives a kind, rather than one whose kind is inferred.
pub const DECLARED: Sort = 1 << 18;

/// A property that nothing declares and no axiom is about. To the OWL API it is an annotation property.
pub const IDLE: Sort = 1 << 19;
/// A property that is typed as transitive, functional or the like.
pub const CHARACTERISED: Sort = 1 << 20;

const PROPERTY: Sort = OBJECT | DATA | ANNOTATION;

/// Whether a node of this sort is known to be something other than an individual.
pub fn is_no_individual(sort: Sort) -> bool {
    sort & (CLASS | DATATYPE | PROPERTY | RESERVED | DESCRIBED | AXIOM | SCHEMA) != 0
        && sort & INDIVIDUAL == 0
}

/// The sort of a reserved name; 0 for any other.
pub fn built_in(node: NodeId, iri: &str) -> Sort {
    if !is_reserved(iri) && !is_prefixed_name(iri) {
        return 0;
    }
    RESERVED
        | match Word::of(node) {
            Some(Word::Thing | Word::Nothing) => CLASS,
            Some(Word::TopObjectProperty | Word::BottomObjectProperty) => OBJECT,
            Some(Word::TopDataProperty | Word::BottomDataProperty) => DATA,
            Some(word) if word.annotates() => ANNOTATION,
            _ if is_datatype(iri) => DATATYPE,
            _ => 0,
        }
}

/// The sort of each node. The builder knows the declarations of all files.
pub fn of_nodes(graph: &Graph, index: &Index, builder: &Builder) -> Vec<Sort> {
    let mut sorts: Vec<Sort> = (0..graph.node_count())
        .map(|node| graph.iri(node).map_or(0, |iri| declared(node, iri, builder)))
        .collect();
    for &([subject, predicate, object], _) in &graph.triples {
        let (of_subject, of_object) = implied(graph, predicate, object);
        for (node, sort) in [(subject, of_subject), (object, of_object | REFERRED_TO)] {
            if sorts[node as usize] & RESERVED == 0 {
                let blank = graph.term(node).is_blank_node();
                sorts[node as usize] |= if blank { sort } else { sort & !STRUCTURE };
            }
        }
    }
    infer_properties(graph, index, &mut sorts);
    sorts
}

fn declared(node: NodeId, iri: &str, builder: &Builder) -> Sort {
    let entities = [
        (Op::Class, CLASS),
        (Op::Datatype, DATATYPE),
        (Op::ObjectProperty, OBJECT),
        (Op::DataProperty, DATA),
        (Op::NamedIndividual, INDIVIDUAL),
    ];
    match built_in(node, iri) {
        0 => {
            let annotation =
                if builder.annotation_properties.contains(iri) { ANNOTATION } else { 0 };
            let known = entities.iter().filter(|it| builder.terms.find_leaf(it.0, iri).is_some());
            known.fold(annotation, |sort, it| sort | it.1 | DECLARED)
        }
        reserved => reserved,
    }
}

/// What a triple shows its subject and its object to be, properties apart.
fn implied(graph: &Graph, predicate: NodeId, object: NodeId) -> (Sort, Sort) {
    use Word::*;
    let Some(word) = Word::of(predicate) else { return (0, 0) };
    match (word, Word::of(object)) {
        (Type, Some(Ontology)) => (DESCRIBED | ONTOLOGY, 0),
        (Type, Some(Axiom | Annotation)) => (DESCRIBED, 0),
        (Type, Some(AllDisjointClasses | AllDisjointProperties | AllDifferent)) => (AXIOM, 0),
        (Type, Some(NegativePropertyAssertion)) => (AXIOM, 0),
        (Type, Some(Datatype | DataRange)) => (DATATYPE, 0),
        (Type, Some(Class | RdfsClass | Restriction)) => (SCHEMA | STRUCTURE, 0),
        (Type, Some(Property | DeprecatedProperty)) | (Domain | Range, _) => (SCHEMA, 0),
        (Type, Some(it)) if (Functional..=Transitive).contains(&it) => (SCHEMA | CHARACTERISED, 0),
        (Type, _) if graph.iri(object).and_then(|it| it.strip_prefix(SWRL)) == Some("Variable") => {
            (DESCRIBED | VARIABLE, 0)
        }
        (Type, _) if graph.iri(object).is_some_and(|it| it.starts_with(SWRL)) => (DESCRIBED, 0),
        (Type, None | Some(Thing)) => (INDIVIDUAL, SCHEMA),
        (SubClassOf | EquivalentClass | DisjointWith | SubPropertyOf, _) => (SCHEMA, SCHEMA),
        (SameAs | DifferentFrom, _) => (INDIVIDUAL, INDIVIDUAL),
        (OnDatatype | DatatypeComplementOf, _) => (STRUCTURE | DATATYPE, 0),
        (First | Rest, _) => (STRUCTURE, 0),
        _ if word.defines() => (STRUCTURE | SCHEMA, 0),
        _ => (0, 0),
    }
}

/// Gives a sort to each undeclared property. Related properties share their evidence. One is an
/// annotation property only if nothing is known of it that an annotation property could not be.
fn infer_properties(graph: &Graph, index: &Index, sorts: &mut [Sort]) {
    use Word::*;
    let undeclared = |node: NodeId| sorts[node as usize] & (PROPERTY | RESERVED) == 0;
    let filler = |node: NodeId| match sorts[node as usize] {
        sort if sort & DATATYPE != 0 => DATA,
        sort if sort & (CLASS | SCHEMA) != 0 => OBJECT,
        _ => 0,
    };
    let value = |node| if graph.term(node).is_literal() { HAS_LITERAL } else { HAS_RESOURCE };
    // A faulty list is reported when its axiom is mapped.
    let list = |node| index.list(node).unwrap_or_default();

    let mut evidence: Vec<Sort> = vec![0; sorts.len()];
    let mut related: Vec<(NodeId, NodeId)> = Vec::new();
    for &([subject, predicate, object], _) in &graph.triples {
        let mut note = |node: NodeId, sort: Sort| evidence[node as usize] |= sort;
        let Some(word) = Word::of(predicate) else {
            let asserted = !is_no_individual(sorts[subject as usize]);
            note(predicate, value(object) | if asserted { ASSERTED } else { 0 });
            continue;
        };
        match (word, Word::of(object)) {
            (Type, Some(Functional)) | (Domain, _) => note(subject, LOGICAL),
            (Type, Some(it)) if (InverseFunctional..=Transitive).contains(&it) => {
                note(subject, OBJECT);
            }
            (Range, _) => note(subject, LOGICAL | filler(object)),
            (InverseOf, _) => [subject, object].into_iter().for_each(|it| note(it, OBJECT)),
            (PropertyChainAxiom, _) => {
                list(object).into_iter().chain([subject]).for_each(|it| note(it, OBJECT));
            }
            (HasKey, _) => list(object).into_iter().for_each(|it| note(it, LOGICAL)),
            (AssertionProperty, _) => {
                let target = index.one(subject, &[TargetIndividual, TargetValue]);
                note(object, LOGICAL | target.map_or(0, value));
            }
            (OnProperty, _) if undeclared(object) => {
                for &[_, part, its] in index.definition(subject).iter().take(3) {
                    let sort = match Word::of(part) {
                        Some(SomeValuesFrom | AllValuesFrom | OnClass | OnDataRange) => filler(its),
                        Some(HasValue) => value(its),
                        Some(HasSelf) => OBJECT,
                        _ => 0,
                    };
                    note(object, LOGICAL | sort);
                }
            }
            (SubPropertyOf | EquivalentProperty | PropertyDisjointWith, _) => {
                related.extend([(subject, object), (object, subject)]);
            }
            (Members, _)
                if index.contains([subject, Type.node(), AllDisjointProperties.node()]) =>
            {
                for pair in list(object).windows(2) {
                    related.extend([(pair[0], pair[1]), (pair[1], pair[0])]);
                }
            }
            _ => {}
        }
    }

    related.retain(|&(node, other)| {
        evidence[node as usize] |= RELATED | sorts[other as usize] & PROPERTY;
        undeclared(node) && undeclared(other)
    });
    related.sort_unstable();
    let mut changed: Vec<NodeId> = related.iter().map(|it| it.0).collect();
    changed.dedup();
    while let Some(node) = changed.pop() {
        let from = related.partition_point(|it| it.0 < node);
        for &(_, other) in related[from..].iter().take_while(|it| it.0 == node) {
            if evidence[node as usize] & !evidence[other as usize] != 0 {
                evidence[other as usize] |= evidence[node as usize];
                changed.push(other);
            }
        }
    }
    for (sort, evidence) in sorts.iter_mut().zip(evidence) {
        if *sort & (PROPERTY | RESERVED) == 0 {
            let is_idle = evidence != 0 && evidence & !(HAS_LITERAL | HAS_RESOURCE | ASSERTED) == 0;
            *sort |= verdict(evidence) | if is_idle { IDLE } else { 0 };
        }
    }
}

fn verdict(evidence: Sort) -> Sort {
    let has = |flags: Sort| evidence & flags != 0;
    if has(OBJECT | DATA) {
        evidence & (OBJECT | DATA)
    } else if has(ANNOTATION) && !has(LOGICAL) {
        ANNOTATION
    } else if !has(LOGICAL | RELATED | ASSERTED) {
        if has(HAS_LITERAL | HAS_RESOURCE) { ANNOTATION } else { 0 }
    } else if !has(HAS_LITERAL) {
        OBJECT
    } else if has(HAS_RESOURCE) {
        OBJECT | DATA
    } else {
        DATA
    }
}
