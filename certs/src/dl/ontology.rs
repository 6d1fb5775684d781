//! An ontology and its goals in DL form.
//!
//! An interpretation has objects and data values. Concepts are sets of elements of either sort.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::{ConceptId, Sort};
use crate::AxiomId;

/// A concept or its complement: twice the concept's id, plus one for the complement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Expression(pub u32);

impl Expression {
    /// The concept itself.
    pub const fn of(concept: ConceptId) -> Expression {
        Expression(concept.0 << 1)
    }

    /// The concept that this is, or is the complement of.
    pub fn concept(self) -> ConceptId {
        ConceptId(self.0 >> 1)
    }

    /// Whether this holds the elements, of both sorts, that are outside its concept.
    pub fn is_complement(self) -> bool {
        self.0 & 1 == 1
    }

    /// That the term is in this.
    pub fn at(self, term: Term) -> Literal {
        Literal { atom: Atom::In(self.concept(), term), holds: !self.is_complement() }
    }
}

impl Not for Expression {
    type Output = Expression;

    fn not(self) -> Expression {
        Expression(self.0 ^ 1)
    }
}

/// A property or its inverse: twice the property's position, plus one for the inverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Role(pub u32);

impl Role {
    /// The position in [`Ontology::properties`].
    pub fn property(self) -> u32 {
        self.0 >> 1
    }

    /// Whether this is the inverse of its property.
    pub fn is_inverse(self) -> bool {
        self.0 & 1 == 1
    }

    /// The role that leads the other way.
    pub fn inverse(self) -> Role {
        Role(self.0 ^ 1)
    }

    /// That this role leads from one term to the other.
    pub fn joins(self, from: Term, to: Term) -> Literal {
        Literal { atom: Atom::Edge(self, from, to), holds: true }
    }
}

/// A set of elements. It refers to earlier concepts only.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Concept {
    /// Every object. At id [`super::THING`] only.
    Thing,
    /// No element. At id [`super::NOTHING`] only.
    Nothing,
    /// Every data value. At id [`super::LITERAL`] only.
    Literal,
    /// A class of the ontology, with the id that it has in the EL form.
    Class,
    /// A named individual of the ontology, with the id that it has in the EL form.
    Individual,
    /// One object, which rules do not apply to.
    Anonymous,
    /// Any other name: a custom datatype, a fresh set, or a stand-in for what has no DL form.
    StandIn,
    /// A set of exactly so many data values, or of infinitely many.
    Values(Option<u64>),
    /// The elements of all.
    And(Vec<Expression>),
    /// The elements with at least so many successors in the expression.
    AtLeast(u32, Role, Expression),
    /// The elements that are their own successor.
    HasSelf(Role),
}

impl Concept {
    /// Whether the concept has exactly one element, which a [`Term::Nominal`] denotes.
    pub fn is_nominal(&self) -> bool {
        matches!(self, Concept::Individual | Concept::Anonymous)
    }

    /// Whether a model lists the concept's elements.
    pub fn is_name(&self) -> bool {
        use Concept::*;
        !matches!(self, Nothing | And(_) | AtLeast(..) | HasSelf(_))
    }

    /// The expressions that the concept is made of.
    pub fn operands(&self) -> &[Expression] {
        match self {
            Concept::And(members) => members,
            Concept::AtLeast(_, _, filler) => std::slice::from_ref(filler),
            _ => &[],
        }
    }
}

/// An element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Term {
    /// The element of this individual.
    Nominal(ConceptId),
    /// Any element: a clause holds for all values of its variables.
    Variable(u32),
    /// The successor at this position in [`super::Evidence::witnesses`].
    Witness(u32),
}

impl Term {
    /// That the two are one element.
    pub fn equals(self, other: Term) -> Literal {
        Literal { atom: Atom::Same(self, other), holds: true }
    }
}

/// What is true or false of some elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Atom {
    /// The element is in the concept.
    In(ConceptId, Term),
    /// The role leads from the first to the second.
    Edge(Role, Term, Term),
    /// The two are one element.
    Same(Term, Term),
}

/// An atom or its negation. A list of them is a clause, which says that one is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Literal {
    /// The atom.
    pub atom: Atom,
    /// Whether the atom is said to be true.
    pub holds: bool,
}

impl Literal {
    /// The terms; a lone one twice.
    pub fn terms(self) -> [Term; 2] {
        match self.atom {
            Atom::In(_, term) => [term, term],
            Atom::Edge(_, one, other) | Atom::Same(one, other) => [one, other],
        }
    }

    /// The same literal about other terms.
    pub fn about(self, [one, other]: [Term; 2]) -> Literal {
        let atom = match self.atom {
            Atom::In(concept, _) => Atom::In(concept, one),
            Atom::Edge(role, ..) => Atom::Edge(role, one, other),
            Atom::Same(..) => Atom::Same(one, other),
        };
        Literal { atom, ..self }
    }
}

impl Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal { holds: !self.holds, ..self }
    }
}

/// A core axiom.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Part {
    /// Each element is in one of these.
    Cover(Vec<Expression>),
    /// No element is in two of these.
    Disjoint(Vec<Expression>),
    /// `r1 ∘ … ∘ rn ⊑ t`, with `n` at least 1.
    Chain(Vec<Role>, Role),
    /// No pair of elements is joined by two of these.
    DisjointRoles(Vec<Role>),
    /// A clause with so many variables, which range over the named individuals.
    Rule(u32, Vec<Literal>),
}

/// An axiom that is asked about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Goal {
    /// Pairs `C ⊑ D`, said of objects. The goal is entailed if all of them are.
    pub inclusions: Vec<(Expression, Expression)>,
    /// Whether the goal is entailed only if all of them are. If not, no "no" can be certified.
    pub exact: bool,
}

/// An ontology together with its goals, whose literals divide the data values too.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Ontology {
    /// The concepts.
    pub concepts: Vec<Concept>,
    /// The sort of each property's successors. All lead from objects.
    pub properties: Vec<Sort>,
    /// Each part with its axiom. Background parts have none.
    pub parts: Vec<(Part, Option<AxiomId>)>,
    /// The axioms that are not supported, ascending. Their parts follow from them, so a proof may
    /// use those, but a model need not make them true.
    pub partial: Vec<AxiomId>,
    /// The goals.
    pub goals: Vec<Goal>,
}

impl Ontology {
    /// [`super::THING`] or [`super::LITERAL`]: the sort of what the role leads from.
    pub fn domain(&self, role: Role) -> Option<ConceptId> {
        let sort = *self.properties.get(role.property() as usize)?;
        Some(if role.is_inverse() && sort == Sort::Data { super::LITERAL } else { super::THING })
    }
}
