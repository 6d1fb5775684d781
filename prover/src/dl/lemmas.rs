//! The terms and literals of the search, and the clauses that it has proved.

use std::ops::Not;

use rustc_hash::FxHashMap;
use whycert_certs::Lists;
use whycert_certs::dl::{ConceptId, PartId, Role};

use super::index::Mark;

/// A position in [`Lemmas::terms`].
pub type Term = u32;
pub type LemmaId = u32;

/// The element that a node stands for, and its parent.
pub const CENTRE: Term = 0;
pub const PARENT: Term = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TermKind {
    /// The centre, the parent, or the element that a query asks for.
    Variable(u32),
    Nominal(ConceptId),
    /// The successor of a term, for an `AtLeast` concept, with this index.
    Witness(Term, ConceptId, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atom {
    Has(Mark, Term),
    /// The role is no inverse.
    Edge(Role, Term, Term),
    /// The first is the lower.
    Same(Term, Term),
    /// The term is what its query asks for.
    Asked(Term),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit {
    pub atom: Atom,
    pub holds: bool,
}

impl Lit {
    pub fn has(mark: Mark, term: Term) -> Lit {
        Lit { atom: Atom::Has(mark, term), holds: true }
    }

    pub fn edge(role: Role, from: Term, to: Term) -> Lit {
        let atom = if role.is_inverse() {
            Atom::Edge(role.inverse(), to, from)
        } else {
            Atom::Edge(role, from, to)
        };
        Lit { atom, holds: true }
    }

    pub fn same(one: Term, other: Term) -> Lit {
        Lit { atom: Atom::Same(one.min(other), one.max(other)), holds: true }
    }

    pub fn asked(term: Term) -> Lit {
        Lit { atom: Atom::Asked(term), holds: true }
    }

    /// Itself, or else its negation.
    pub fn signed(self, holds: bool) -> Lit {
        if holds { self } else { !self }
    }

    /// The terms; a lone one twice.
    pub fn terms(self) -> [Term; 2] {
        match self.atom {
            Atom::Has(_, term) | Atom::Asked(term) => [term, term],
            Atom::Edge(_, one, other) | Atom::Same(one, other) => [one, other],
        }
    }

    /// The same literal about other terms.
    pub fn map(self, change: impl Fn(Term) -> Term) -> Lit {
        let positive = match self.atom {
            Atom::Has(mark, term) => Lit::has(mark, change(term)),
            Atom::Edge(role, from, to) => Lit::edge(role, change(from), change(to)),
            Atom::Same(one, other) => Lit::same(change(one), change(other)),
            Atom::Asked(term) => Lit::asked(change(term)),
        };
        positive.signed(self.holds)
    }

    /// The literal with these terms for the centre and the parent.
    pub fn at(self, centre: Term, parent: Term) -> Lit {
        self.map(|term| match term {
            CENTRE => centre,
            PARENT => parent,
            other => other,
        })
    }
}

impl Not for Lit {
    type Output = Lit;

    fn not(self) -> Lit {
        Lit { holds: !self.holds, ..self }
    }
}

/// Stands for a set of literals. Should two sets ever share one, the kernel rejects the evidence.
pub type Fingerprint = u128;

/// That of some distinct literals, in any order.
pub fn fingerprint(literals: impl Iterator<Item = Lit>) -> Fingerprint {
    let of = |lit: Lit| {
        let (kind, symbol) = match lit.atom {
            Atom::Has(mark, _) => (0, mark),
            Atom::Edge(role, ..) => (2, role.0),
            Atom::Same(..) => (4, 0),
            Atom::Asked(_) => (6, 0),
        };
        let words = [lit.terms()[0], lit.terms()[1], kind + u32::from(lit.holds), symbol];
        let packed = words.into_iter().fold(0, |all, word| all << 32 | u128::from(word));
        let mix =
            |it: u128| (it ^ it >> 64).wrapping_mul(0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645);
        mix(mix(mix(packed + 1)))
    };
    literals.map(of).fold(0, u128::wrapping_add)
}

/// Why a clause is true. Only those that a proof needs are ever written out for the kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cite {
    /// By what the marks mean.
    Evident,
    /// A clause of the index, at a term.
    Clause(u32, Term),
    /// The flow at this position, along an edge.
    Flow(u32, Term, Term),
    /// The first role lies within the second, on an edge.
    SubRole(Role, Role, Term, Term),
    Domain(Role, Term, Term),
    /// Two members of a part are apart, at a term or on an edge.
    Apart(PartId, [u32; 2], Term, Option<Term>),
    WitnessEdge(Term),
    WitnessFiller(Term),
    WitnessesDiffer(Term, Term),
    /// The `AtLeast` concept holds of the first in a list of terms, by the others.
    Count(ConceptId, u32),
    /// A list of terms is too long for the set of values.
    Pigeonhole(ConceptId, u32),
    /// A rule, at a list of terms.
    Rule(PartId, u32),
    /// The literal at this position holds of the second term as it does of the first.
    Replace(u32, Term, Term),
    Lemma(LemmaId),
    /// A lemma with these terms for the centre and the parent.
    LemmaAt(LemmaId, Term, Term),
}

/// Values by id, each once.
pub struct Interned<T> {
    pub all: Vec<T>,
    ids: FxHashMap<T, u32>,
}

impl<T: Clone + Eq + std::hash::Hash> Interned<T> {
    pub fn id(&mut self, value: T) -> u32 {
        *self.ids.entry(value).or_insert_with_key(|value| {
            self.all.push(value.clone());
            self.all.len() as u32 - 1
        })
    }
}

impl<T> Default for Interned<T> {
    fn default() -> Self {
        Interned { all: Vec::new(), ids: FxHashMap::default() }
    }
}

/// Clauses, each of which follows by unit propagation from what it cites.
#[derive(Default)]
pub struct Lemmas {
    pub clauses: Lists<Lit>,
    pub cites: Lists<Cite>,
    /// The centre, the parent, the nominals in order, and then the others.
    pub terms: Interned<TermKind>,
    /// What citations refer to.
    pub lists: Interned<Vec<Term>>,
    pub replaced: Interned<Lit>,
    /// For the term of each query, what is asked of it.
    pub asked: FxHashMap<Term, Vec<Lit>>,
}

impl Lemmas {
    pub fn new(nominals: impl Iterator<Item = ConceptId>) -> Lemmas {
        let mut lemmas = Lemmas::default();
        let variables = [CENTRE, PARENT].map(TermKind::Variable).into_iter();
        variables.chain(nominals.map(TermKind::Nominal)).for_each(|it| _ = lemmas.terms.id(it));
        lemmas
    }

    pub fn push(
        &mut self,
        clause: impl IntoIterator<Item = Lit>,
        cites: impl IntoIterator<Item = Cite>,
    ) -> LemmaId {
        self.clauses.push(clause);
        self.cites.push(cites.into_iter().filter(|&it| it != Cite::Evident));
        self.clauses.len() as LemmaId - 1
    }

    /// The individual, if the term is one.
    pub fn nominal(&self, term: Term) -> Option<ConceptId> {
        match self.terms.all[term as usize] {
            TermKind::Nominal(concept) => Some(concept),
            _ => None,
        }
    }
}
