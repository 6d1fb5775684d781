//! Functional syntax.

use std::fmt::{self, Display, Formatter};

use super::datatypes::{DATATYPES, LITERALS};
use super::{Axiom, Expr, Ontology, Role, Term};

/// What the empty prefix stands for.
pub const NAMESPACE: &str = "http://example.org/";

pub(super) const PREFIXES: [(&str, &str); 5] = [
    (":", NAMESPACE),
    ("owl:", "http://www.w3.org/2002/07/owl#"),
    ("rdf:", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"),
    ("rdfs:", "http://www.w3.org/2000/01/rdf-schema#"),
    ("xsd:", "http://www.w3.org/2001/XMLSchema#"),
];

/// A whole file, with an axiom a line.
pub fn document(ontology: &Ontology) -> String {
    let prefixes = PREFIXES.map(|(name, iri)| format!("Prefix({name}=<{iri}>)\n")).concat();
    let names = (0..ontology.classes)
        .map(|it| format!("Class({})", Expr::Class(it)))
        .chain((0..ontology.individuals).map(|it| format!("NamedIndividual({})", Term::Named(it))))
        .chain((0..3).map(|it| format!("ObjectProperty({})", Role::Object(it))))
        .chain((0..2).map(|it| format!("DataProperty({})", Role::Data(it))));
    let declarations = spaced(names.map(|name| format!("Declaration({name})")));
    let axioms: String = ontology.axioms.iter().map(|axiom| format!("{axiom}\n")).collect();
    format!("{prefixes}Ontology(\n{declarations}\n{axioms})\n")
}

fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

fn sort(is_data: bool) -> &'static str {
    if is_data { "Data" } else { "Object" }
}

impl Display for Role {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Role::Object(it) => write!(f, ":{}", char::from(b'r' + it)),
            Role::Top => f.write_str("owl:topObjectProperty"),
            Role::Bottom => f.write_str("owl:bottomObjectProperty"),
            Role::Data(it) => write!(f, ":{}", char::from(b'm' + it)),
            Role::BottomData => f.write_str("owl:bottomDataProperty"),
        }
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Term::Named(it) => write!(f, ":{}", char::from(b'a' + it)),
            Term::Anonymous(it) => write!(f, "_:{}", char::from(b'a' + it)),
            Term::Literal(it) => f.write_str(LITERALS[usize::from(*it)].text),
            Term::Unknown(it) => write!(f, "?{it}"),
        }
    }
}

impl Expr {
    fn is_data(&self) -> bool {
        match self {
            Expr::Datatype(_) => true,
            Expr::And(operands) => operands[0].is_data(),
            Expr::OneOf(terms) => terms[0].is_data(),
            _ => false,
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let own = sort(self.is_data());
        match self {
            Expr::Thing => f.write_str("owl:Thing"),
            Expr::Nothing => f.write_str("owl:Nothing"),
            Expr::Class(it) => write!(f, ":{}", char::from(b'A' + it)),
            Expr::Datatype(it) => f.write_str(DATATYPES[usize::from(*it)].0),
            Expr::And(operands) => write!(f, "{own}IntersectionOf({})", spaced(operands)),
            Expr::Or(operands) => write!(f, "ObjectUnionOf({})", spaced(operands)),
            Expr::Not(operand) => write!(f, "ObjectComplementOf({operand})"),
            Expr::Exists(role, it) => {
                write!(f, "{}SomeValuesFrom({role} {it})", sort(role.is_data()))
            }
            Expr::Only(role, it) => write!(f, "{}AllValuesFrom({role} {it})", sort(role.is_data())),
            Expr::HasValue(role, it) => write!(f, "{}HasValue({role} {it})", sort(role.is_data())),
            Expr::HasSelf(role) => write!(f, "ObjectHasSelf({role})"),
            Expr::OneOf(terms) => write!(f, "{own}OneOf({})", spaced(terms)),
        }
    }
}

impl Display for Axiom {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let of = |role: &Role| sort(role.is_data());
        match self {
            Axiom::Sub(sub, sup) => write!(f, "SubClassOf({sub} {sup})"),
            Axiom::Equivalent(all) => write!(f, "EquivalentClasses({})", spaced(all)),
            Axiom::Disjoint(all) => write!(f, "DisjointClasses({})", spaced(all)),
            Axiom::SubRole(chain, sup) => match chain.as_slice() {
                [sub] => write!(f, "Sub{}PropertyOf({sub} {sup})", of(sup)),
                _ => write!(f, "SubObjectPropertyOf(ObjectPropertyChain({}) {sup})", spaced(chain)),
            },
            Axiom::EquivalentRoles(r, s) => write!(f, "Equivalent{}Properties({r} {s})", of(r)),
            Axiom::Transitive(role) => write!(f, "TransitiveObjectProperty({role})"),
            Axiom::Reflexive(role) => write!(f, "ReflexiveObjectProperty({role})"),
            Axiom::Domain(role, it) => write!(f, "{}PropertyDomain({role} {it})", of(role)),
            Axiom::Range(role, it) => write!(f, "{}PropertyRange({role} {it})", of(role)),
            Axiom::Functional(role) => write!(f, "FunctionalDataProperty({role})"),
            Axiom::Key(class, roles) => {
                let with = |data| spaced(roles.iter().filter(|role| role.is_data() == data));
                write!(f, "HasKey({class} ({}) ({}))", with(false), with(true))
            }
            Axiom::Member(class, term) => write!(f, "ClassAssertion({class} {term})"),
            Axiom::Edge(role, a, b) => write!(f, "{}PropertyAssertion({role} {a} {b})", of(role)),
            Axiom::NoEdge(role, a, b) => {
                write!(f, "Negative{}PropertyAssertion({role} {a} {b})", of(role))
            }
            Axiom::Same(terms) => write!(f, "SameIndividual({})", spaced(terms)),
            Axiom::Different(terms) => write!(f, "DifferentIndividuals({})", spaced(terms)),
        }
    }
}
