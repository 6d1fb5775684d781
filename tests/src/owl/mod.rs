//! Small ontologies: a syntax tree, a generator and a reference reasoner of their own.
//!
//! Object and data constructs share one variant each; the role or term says which is meant.

mod case;
mod chase;
mod datatypes;
mod generate;
mod keys;
mod parse;
mod print;
mod restrictions;
mod structure;

pub use case::Case;
pub use chase::entails;
pub use generate::{Feature, Generator};
pub use parse::parse_axioms;
pub use print::{NAMESPACE, document};

/// A property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// `:r`, `:s`, `:t` or `:u`.
    Object(u8),
    /// `owl:topObjectProperty`
    Top,
    /// `owl:bottomObjectProperty`
    Bottom,
    /// `:m`, `:n` or `:o`.
    Data(u8),
    /// `owl:bottomDataProperty`
    BottomData,
}

/// An individual or a data value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Term {
    /// `:a`, `:b` and so on.
    Named(u8),
    /// `_:a`, `_:b` and so on.
    Anonymous(u8),
    /// A position in the table of literals.
    Literal(u8),
    /// Some data value. It has no syntax: the reference uses it to deny a goal.
    Unknown(u8),
}

/// A class expression or a data range.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expr {
    /// `owl:Thing`
    Thing,
    /// `owl:Nothing`
    Nothing,
    /// `:A`, `:B` and so on.
    Class(u8),
    /// A position in the table of datatypes.
    Datatype(u8),
    /// `IntersectionOf`
    And(Vec<Expr>),
    /// `ObjectUnionOf`
    Or(Vec<Expr>),
    /// `ObjectComplementOf`
    Not(Box<Expr>),
    /// `SomeValuesFrom`
    Exists(Role, Box<Expr>),
    /// `AllValuesFrom`
    Only(Role, Box<Expr>),
    /// `HasValue`
    HasValue(Role, Term),
    /// `ObjectHasSelf`
    HasSelf(Role),
    /// `OneOf`
    OneOf(Vec<Term>),
}

/// A logical axiom.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Axiom {
    /// `SubClassOf`
    Sub(Expr, Expr),
    /// `EquivalentClasses`
    Equivalent(Vec<Expr>),
    /// `DisjointClasses`
    Disjoint(Vec<Expr>),
    /// `SubPropertyOf`, with a chain or a single property first.
    SubRole(Vec<Role>, Role),
    /// `EquivalentProperties`
    EquivalentRoles(Role, Role),
    /// `TransitiveObjectProperty`
    Transitive(Role),
    /// `ReflexiveObjectProperty`
    Reflexive(Role),
    /// `PropertyDomain`
    Domain(Role, Expr),
    /// `PropertyRange`
    Range(Role, Expr),
    /// `FunctionalDataProperty`
    Functional(Role),
    /// `HasKey`
    Key(Expr, Vec<Role>),
    /// `ClassAssertion`
    Member(Expr, Term),
    /// `PropertyAssertion`
    Edge(Role, Term, Term),
    /// `NegativePropertyAssertion`
    NoEdge(Role, Term, Term),
    /// `SameIndividual`
    Same(Vec<Term>),
    /// `DifferentIndividuals`
    Different(Vec<Term>),
}

/// Axioms over the first few classes and individuals.
#[derive(Clone, Debug)]
pub struct Ontology {
    /// How many classes are declared.
    pub classes: u8,
    /// How many named individuals are declared.
    pub individuals: u8,
    /// In source order.
    pub axioms: Vec<Axiom>,
}

impl Ontology {
    /// `owl:Thing`, the classes and the individuals: what a classification places.
    pub fn subjects(&self) -> Vec<Expr> {
        let individuals = (0..self.individuals).map(|it| Expr::OneOf(vec![Term::Named(it)]));
        let classes = (0..self.classes).map(Expr::Class);
        [Expr::Thing].into_iter().chain(classes).chain(individuals).collect()
    }
}

impl Role {
    fn is_data(self) -> bool {
        matches!(self, Role::Data(_) | Role::BottomData)
    }
}

impl Term {
    fn is_data(self) -> bool {
        matches!(self, Term::Literal(_) | Term::Unknown(_))
    }
}

impl Expr {
    /// This expression and all those inside it.
    fn parts(&self) -> Vec<&Expr> {
        let inner = match self {
            Expr::And(operands) | Expr::Or(operands) => operands.as_slice(),
            Expr::Not(it) | Expr::Exists(_, it) | Expr::Only(_, it) => std::slice::from_ref(&**it),
            _ => &[],
        };
        [self].into_iter().chain(inner.iter().flat_map(Expr::parts)).collect()
    }

    /// Whether an element that is in it stays in it when a structure grows.
    fn is_monotone(&self) -> bool {
        match self {
            Expr::Not(_) | Expr::Only(..) => false,
            Expr::And(operands) | Expr::Or(operands) => operands.iter().all(Expr::is_monotone),
            Expr::Exists(_, filler) => filler.is_monotone(),
            _ => true,
        }
    }
}

impl Axiom {
    /// Every expression in it, at any depth.
    fn exprs(&self) -> Vec<&Expr> {
        match self {
            Axiom::Sub(sub, sup) => [sub.parts(), sup.parts()].concat(),
            Axiom::Equivalent(all) | Axiom::Disjoint(all) => {
                all.iter().flat_map(Expr::parts).collect()
            }
            Axiom::Domain(_, it)
            | Axiom::Range(_, it)
            | Axiom::Key(it, _)
            | Axiom::Member(it, _) => it.parts(),
            _ => Vec::new(),
        }
    }

    /// Every term in it, at any depth.
    fn terms(&self) -> Vec<Term> {
        let mut terms = match self {
            Axiom::Member(_, term) => vec![*term],
            Axiom::Edge(_, from, to) | Axiom::NoEdge(_, from, to) => vec![*from, *to],
            Axiom::Same(terms) | Axiom::Different(terms) => terms.clone(),
            _ => Vec::new(),
        };
        for expr in self.exprs() {
            match expr {
                Expr::HasValue(_, term) => terms.push(*term),
                Expr::OneOf(listed) => terms.extend(listed),
                _ => {}
            }
        }
        terms
    }
}

/// Each two items at different positions, once.
fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    (0..items.len()).flat_map(move |j| (0..j).map(move |i| (&items[i], &items[j])))
}
