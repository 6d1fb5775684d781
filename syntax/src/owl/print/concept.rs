//! Turns concepts, roles and parts back into terms, to be printed.

use whycert_certs::el::{Concept, ConceptId, Part, RoleId, Sort};

use super::{Notation, text};
use crate::owl::names::Names;
use crate::owl::reduce::Tables;
use crate::owl::{Kind, MAX_NESTING, Op, TermId, Terms};

/// How many concepts one text may show. A certificate can share exponentially many.
const MAX_SHOWN: usize = 100_000;

pub struct Expressions<'a> {
    tables: &'a Tables,
    /// The concepts of the evidence.
    extra: &'a [Concept],
    terms: Terms,
    shown: usize,
}

impl<'a> Expressions<'a> {
    pub fn new(tables: &'a Tables, extra: &'a [Concept]) -> Expressions<'a> {
        Expressions { tables, extra, terms: Terms::default(), shown: 0 }
    }

    /// The text of the term that `make` gives.
    pub fn text(
        mut self,
        names: &Names,
        notation: Notation,
        make: impl FnOnce(&mut Self) -> TermId,
    ) -> String {
        let term = make(&mut self);
        text(&self.terms, names, term, notation)
    }

    pub fn concept(&mut self, id: ConceptId) -> TermId {
        self.nested(id, 0)
    }

    pub fn role(&mut self, id: RoleId) -> TermId {
        match self.tables.roles.get(id.index()) {
            Some(&(_, term)) => self.terms.copy(&self.tables.terms, term),
            None => self.ellipsis(),
        }
    }

    pub fn part(&mut self, part: &Part) -> TermId {
        let (op, args) = match *part {
            Part::Sub(sub, sup) => (Op::SubClassOf, vec![self.concept(sub), self.concept(sup)]),
            Part::Disjoint(ref all) => {
                (Op::DisjointClasses, all.iter().map(|&it| self.concept(it)).collect())
            }
            Part::SubRole(sub, sup) => {
                (Op::SubObjectPropertyOf, vec![self.role(sub), self.role(sup)])
            }
            Part::Chain(first, last, sup) => {
                let links = [self.role(first), self.role(last)];
                let chain = self.terms.intern(Op::ObjectPropertyChain, &links);
                (Op::SubObjectPropertyOf, vec![chain, self.role(sup)])
            }
            Part::Range(role, filler) => {
                (Op::ObjectPropertyRange, vec![self.role(role), self.concept(filler)])
            }
            Part::Universal(role) => {
                let joins = self.terms.leaf(Op::Text, "every pair");
                (Op::SubObjectPropertyOf, vec![joins, self.role(role)])
            }
            Part::Functional(role) => (Op::FunctionalDataProperty, vec![self.role(role)]),
            Part::Key(class, ref roles) => {
                let mut args = vec![self.concept(class)];
                args.extend(roles.iter().map(|&it| self.role(it)));
                (Op::HasKey, args)
            }
        };
        self.terms.intern(op, &args)
    }

    fn get(&self, id: ConceptId) -> Option<(Concept, Option<TermId>)> {
        match id.index().checked_sub(self.tables.concepts.len()) {
            None => Some(self.tables.concepts[id]),
            Some(position) => Some((*self.extra.get(position)?, None)),
        }
    }

    fn nested(&mut self, id: ConceptId, depth: usize) -> TermId {
        self.shown += 1;
        let Some(entry) = self.get(id).filter(|_| depth <= MAX_NESTING && self.shown <= MAX_SHOWN)
        else {
            return self.ellipsis();
        };
        let (op, args) = match entry {
            (concept, Some(term)) => {
                let term = self.terms.copy(&self.tables.terms, term);
                match concept {
                    Concept::Individual | Concept::Anonymous => (Op::ObjectOneOf, vec![term]),
                    Concept::Value => (Op::DataOneOf, vec![term]),
                    _ => return term,
                }
            }
            (Concept::And(..), _) => self.intersection(id, depth),
            (Concept::HasSelf(role), _) => (Op::ObjectHasSelf, vec![self.role(role)]),
            (Concept::Some(role, filler), _) => {
                let filler = self.nested(filler, depth + 1);
                let (ops, filler) = match (self.terms.op(filler), self.terms.args(filler)) {
                    (Op::ObjectOneOf | Op::DataOneOf, &[only]) => {
                        ([Op::ObjectHasValue, Op::DataHasValue], only)
                    }
                    _ => ([Op::ObjectSomeValuesFrom, Op::DataSomeValuesFrom], filler),
                };
                self.restriction(ops, role, filler)
            }
            (Concept::Only(role, filler), _) => {
                let filler = self.nested(filler, depth + 1);
                self.restriction([Op::ObjectAllValuesFrom, Op::DataAllValuesFrom], role, filler)
            }
            _ => return self.ellipsis(),
        };
        self.terms.intern(op, &args)
    }

    fn restriction(&mut self, ops: [Op; 2], role: RoleId, filler: TermId) -> (Op, Vec<TermId>) {
        let data = matches!(self.tables.roles.get(role.index()), Some((Sort::Data, _)));
        (ops[usize::from(data)], vec![self.role(role), filler])
    }

    /// `(A ⊓ B) ⊓ C` as one list.
    fn intersection(&mut self, mut id: ConceptId, depth: usize) -> (Op, Vec<TermId>) {
        let mut members = Vec::new();
        while let Some((Concept::And(left, right), _)) = self.get(id)
            && self.shown <= MAX_SHOWN
        {
            members.push(self.nested(right, depth + 1));
            id = left;
        }
        members.push(self.nested(id, depth + 1));
        members.reverse();
        let data = self.terms.op(members[0]).kind() == Kind::Range;
        (if data { Op::DataIntersectionOf } else { Op::ObjectIntersectionOf }, members)
    }

    fn ellipsis(&mut self) -> TermId {
        self.terms.leaf(Op::Text, "…")
    }
}
