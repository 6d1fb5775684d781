//! Finite interpretations, and the OWL 2 Direct Semantics on them.

use std::collections::BTreeMap;

use super::datatypes::{LITERALS, within};
use super::{Axiom, Expr, Role, Term, pairs};

/// A set of elements, a bit for each.
pub type Set = u128;

/// The members of a set.
pub fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(first)
    })
}

/// Whether `element` is in `set`.
pub fn has(set: Set, element: usize) -> bool {
    set >> element & 1 == 1
}

/// An object or a data value.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Element {
    /// By the position of the role: see [`slot`].
    pub successors: [Set; 7],
    /// For a value, the least datatype that has it.
    pub datatype: u8,
    /// For an object, how many existentials lead to it from an individual.
    pub depth: u8,
}

/// Where the successors of a role are kept, unless it is built in.
pub fn slot(role: Role) -> Option<usize> {
    match role {
        Role::Object(it) => Some(usize::from(it)),
        Role::Data(it) => Some(usize::from(it) + 4),
        Role::Top | Role::Bottom | Role::BottomData => None,
    }
}

/// The one term that stands for all those that must denote the same.
pub fn canonical(term: Term) -> Term {
    match term {
        Term::Literal(it) => Term::Literal(LITERALS[usize::from(it)].value),
        other => other,
    }
}

/// An interpretation. A value that no literal denotes differs from that of every literal.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Structure {
    /// Those in neither `objects` nor `values` were merged into others.
    pub elements: Vec<Element>,
    /// The object domain.
    pub objects: Set,
    /// The data values in use.
    pub values: Set,
    /// The extension of each class.
    pub classes: [Set; 26],
    /// What each canonical term denotes.
    pub terms: BTreeMap<Term, usize>,
}

impl Structure {
    /// The element that a term denotes.
    pub fn denoted(&self, term: Term) -> usize {
        self.terms[&canonical(term)]
    }

    /// The elements that the terms of one kind denote.
    pub fn denoted_by(&self, kind: fn(&Term) -> bool) -> Set {
        self.terms.iter().filter(|(term, _)| kind(term)).fold(0, |set, (_, it)| set | 1 << it)
    }

    /// Where `role` leads from `object`.
    pub fn successors(&self, role: Role, object: usize) -> Set {
        match slot(role) {
            Some(slot) => self.elements[object].successors[slot],
            None if role == Role::Top => self.objects,
            None => 0,
        }
    }

    /// Where the roles, one after another, lead from `object`.
    pub fn reached(&self, chain: &[Role], object: usize) -> Set {
        let step = |from, &role| members(from).fold(0, |to, it| to | self.successors(role, it));
        chain.iter().fold(1 << object, step)
    }

    fn objects_where(&self, test: impl Fn(usize) -> bool) -> Set {
        members(self.objects).filter(|&it| test(it)).fold(0, |set, it| set | 1 << it)
    }

    /// The elements that are in `expr`.
    pub fn extension(&self, expr: &Expr) -> Set {
        match expr {
            Expr::Thing => self.objects,
            Expr::Nothing => 0,
            Expr::Class(class) => self.classes[usize::from(*class)],
            Expr::Datatype(datatype) => members(self.values)
                .filter(|&it| within(self.elements[it].datatype, *datatype))
                .fold(0, |set, it| set | 1 << it),
            Expr::And(all) => all.iter().fold(Set::MAX, |set, it| set & self.extension(it)),
            Expr::Or(all) => all.iter().fold(0, |set, it| set | self.extension(it)),
            Expr::Not(operand) => self.objects & !self.extension(operand),
            Expr::Exists(role, filler) => {
                let filler = self.extension(filler);
                self.objects_where(|it| self.successors(*role, it) & filler != 0)
            }
            Expr::Only(role, filler) => {
                let filler = self.extension(filler);
                self.objects_where(|it| self.successors(*role, it) & !filler == 0)
            }
            Expr::HasValue(role, term) => {
                self.objects_where(|it| has(self.successors(*role, it), self.denoted(*term)))
            }
            Expr::HasSelf(role) => self.objects_where(|it| has(self.successors(*role, it), it)),
            Expr::OneOf(terms) => terms.iter().fold(0, |set, it| set | 1 << self.denoted(*it)),
        }
    }

    /// Two different named objects that the key says are the same.
    pub fn key_violation(&self, class: &Expr, roles: &[Role]) -> Option<(usize, usize)> {
        let named = self.denoted_by(|term| matches!(term, Term::Named(_)));
        let keyed: Vec<usize> = members(named & self.extension(class)).collect();
        let share = |role, x, y| {
            self.successors(role, x) & self.successors(role, y) & (named | self.values) != 0
        };
        pairs(&keyed).map(|(x, y)| (*x, *y)).find(|&(x, y)| roles.iter().all(|r| share(*r, x, y)))
    }

    /// Whether the axiom is true here.
    pub fn satisfies(&self, axiom: &Axiom) -> bool {
        let of = |expr| self.extension(expr);
        let every = |test: &dyn Fn(usize) -> bool| members(self.objects).all(test);
        let below = |chain: &[Role], sup| {
            every(&|x| self.reached(chain, x) & !self.successors(sup, x) == 0)
        };
        let edge = |role, a, b| has(self.successors(role, self.denoted(a)), self.denoted(b));
        let same = |(a, b): (&Term, &Term)| self.denoted(*a) == self.denoted(*b);
        match axiom {
            Axiom::Sub(sub, sup) => of(sub) & !of(sup) == 0,
            Axiom::Equivalent(all) => pairs(all).all(|(c, d)| of(c) == of(d)),
            Axiom::Disjoint(all) => pairs(all).all(|(c, d)| of(c) & of(d) == 0),
            Axiom::SubRole(chain, sup) => below(chain, *sup),
            &Axiom::EquivalentRoles(r, s) => below(&[r], s) && below(&[s], r),
            &Axiom::Transitive(role) => below(&[role, role], role),
            &Axiom::Reflexive(role) => below(&[], role),
            Axiom::Domain(role, c) => every(&|x| self.successors(*role, x) == 0 || has(of(c), x)),
            Axiom::Range(role, c) => every(&|x| self.successors(*role, x) & !of(c) == 0),
            Axiom::Functional(role) => every(&|x| self.successors(*role, x).count_ones() <= 1),
            Axiom::Key(class, roles) => self.key_violation(class, roles).is_none(),
            Axiom::Member(class, term) => has(of(class), self.denoted(*term)),
            &Axiom::Edge(role, a, b) => edge(role, a, b),
            &Axiom::NoEdge(role, a, b) => !edge(role, a, b),
            Axiom::Same(terms) => pairs(terms).all(same),
            Axiom::Different(terms) => !pairs(terms).any(same),
        }
    }
}
