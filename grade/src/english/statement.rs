//! What a sentence says.

use super::{NameId, Names};

/// The most variables of one rule.
pub(crate) const MAX_VARIABLES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Term {
    Entity(NameId),
    /// Numbered from 0 in the order of first use.
    Variable(u8),
    /// The object of an attribute, which has none.
    Absent,
}

/// "The subject is (not) the predicate", or "the subject does (not) predicate the object".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Literal {
    pub predicate: NameId,
    pub is_negated: bool,
    pub subject: Term,
    pub object: Term,
}

impl Literal {
    pub fn opposite(self) -> Literal {
        Literal { is_negated: !self.is_negated, ..self }
    }

    pub fn terms(self) -> [Term; 2] {
        [self.subject, self.object]
    }

    pub fn is_ground(self) -> bool {
        !self.terms().iter().any(|it| matches!(it, Term::Variable(_)))
    }

    /// Whether the statement has this literal or its opposite.
    pub fn is_about(self, statement: &Statement) -> bool {
        statement.head.iter().any(|&it| it == self || it == self.opposite())
    }

    /// As a sentence that reads back as this fact.
    pub fn sentence(self, names: &Names) -> String {
        let entity = |term| if let Term::Entity(name) = term { names.spelling(name) } else { "" };
        let (subject, predicate) = (entity(self.subject), names.spelling(self.predicate));
        let opening = if self.is_negated { "It is not true that the" } else { "The" };
        match self.object {
            Term::Absent => format!("{opening} {subject} is {predicate}."),
            object => format!("{opening} {subject} {predicate} the {}.", entity(object)),
        }
    }

    /// As an atom: `not red(bob)`.
    fn formula(self, names: &Names) -> String {
        let term = |term| match term {
            Term::Entity(name) => Some(names.spelling(name).to_owned()),
            Term::Variable(number) => Some(format!("X{}", number + 1)),
            Term::Absent => None,
        };
        let terms: Vec<_> = self.terms().into_iter().filter_map(term).collect();
        let sign = if self.is_negated { "not " } else { "" };
        format!("{sign}{}({})", names.spelling(self.predicate), terms.join(", "))
    }
}

/// If the body, then the head. Facts have no body.
#[derive(Clone, Debug, Default)]
pub(crate) struct Statement {
    pub body: Vec<Literal>,
    pub head: Vec<Literal>,
    /// The body's literals are joined by "or".
    pub is_any_body: bool,
    /// The head's literals are joined by "or".
    pub is_any_head: bool,
}

impl Statement {
    pub fn fact(literal: Literal) -> Statement {
        Statement { head: vec![literal], ..Statement::default() }
    }

    /// Whether all its names are among the first so many.
    pub fn has_only(&self, count: NameId) -> bool {
        let is_new = |term| matches!(term, Term::Entity(name) if name >= count);
        self.literals().all(|it| it.predicate < count && !it.terms().into_iter().any(is_new))
    }

    pub fn clear(&mut self) {
        self.body.clear();
        self.head.clear();
        (self.is_any_body, self.is_any_head) = (false, false);
    }

    pub fn is_rule(&self) -> bool {
        !self.body.is_empty() || !self.head.iter().all(|it| it.is_ground())
    }

    pub fn literals(&self) -> impl Iterator<Item = &Literal> + Clone {
        self.body.iter().chain(&self.head)
    }

    /// As a clause: `kind(X1) :- big(X1), not red(X1)`.
    pub fn formula(&self, names: &Names) -> String {
        let join = |literals: &[Literal], is_any| {
            let atoms: Vec<_> = literals.iter().map(|it| it.formula(names)).collect();
            atoms.join(if is_any { "; " } else { ", " })
        };
        match (join(&self.head, self.is_any_head), join(&self.body, self.is_any_body)) {
            (head, body) if body.is_empty() => head,
            (head, body) => format!("{head} :- {body}"),
        }
    }

    /// Puts the conditions in one order, so that equal rules compare equal.
    pub(super) fn normalise(&mut self) {
        self.body.sort_unstable();
        self.body.dedup();
    }

    /// The Horn clauses that together say the same, each as a head and a body.
    pub fn clauses(&self) -> impl Iterator<Item = (Literal, &[Literal])> {
        let (ways, width) =
            if self.is_any_body { (self.body.len(), 1) } else { (1, self.body.len()) };
        (0..ways).flat_map(move |way| {
            self.head.iter().map(move |&head| (head, &self.body[way..way + width]))
        })
    }
}
