//! Expressions as concepts and roles.

use whycert_certs::el::{Concept, ConceptId, LITERAL, NOTHING, Part, RoleId, Sort, THING};

use super::{Reduced, Tables};
use crate::owl::literal::Value;
use crate::owl::vocabulary::{
    self, BOTTOM_DATA_PROPERTY, BOTTOM_OBJECT_PROPERTY, TOP_DATA_PROPERTY, TOP_OBJECT_PROPERTY,
};
use crate::owl::{Kind, Op, TermId};

impl Tables {
    /// The concept of a class expression or data range, or the singleton of an individual or literal.
    pub(super) fn concept(&mut self, term: TermId) -> Reduced {
        if let Some(known) = self.recall(term) {
            return known;
        }
        if let Some(inner) = self.complemented(term) {
            let reduced = self.complement(term, inner);
            return self.remember(term, reduced);
        }
        let args = self.terms.args(term).to_vec();
        let reduced = match (self.terms.op(term), &args[..]) {
            (Op::Class, _) => Reduced::exact(self.name(Concept::Class, term)),
            (Op::NamedIndividual, _) => Reduced::exact(self.name(Concept::Individual, term)),
            (Op::AnonymousIndividual, _) => Reduced::exact(self.name(Concept::Anonymous, term)),
            (Op::Datatype, _) => self.datatype(term),
            (Op::TypedLiteral | Op::TaggedLiteral, _) => {
                let id = self.name(Concept::Value, term);
                Value::of(&self.terms, term).map_or(Reduced::opaque(id), |_| Reduced::exact(id))
            }
            (Op::ObjectIntersectionOf | Op::DataIntersectionOf, _) => self.intersection(&args),
            (Op::ObjectOneOf | Op::DataOneOf, &[only]) => self.concept(only),
            (Op::ObjectUnionOf | Op::DataUnionOf | Op::ObjectOneOf | Op::DataOneOf, _) => {
                self.union(term, &args)
            }
            (
                Op::ObjectSomeValuesFrom
                | Op::DataSomeValuesFrom
                | Op::ObjectHasValue
                | Op::DataHasValue,
                &[role, filler],
            ) => self.existential(role, filler),
            (Op::ObjectHasSelf, &[role]) => {
                let role = self.role(self.without_inverse(role));
                role.at(self.complex(Concept::HasSelf(role.id)))
            }
            (Op::DatatypeRestriction, &[base, ..]) => {
                let base = self.concept(base);
                self.opaque_below(term, base)
            }
            (op, &[number, role, filler]) => self.cardinality(term, op, [number, role, filler]),
            (op, _) => unreachable!("{op:?} is no class, data range, individual or literal"),
        };
        self.remember(term, reduced)
    }

    /// The role of a property, or the stand-in for an inverse or a chain.
    pub(super) fn role(&mut self, term: TermId) -> Reduced<RoleId> {
        if let Some(known) = self.recall(term) {
            return known;
        }
        let op = self.terms.op(term);
        let sort = if op == Op::DataProperty { Sort::Data } else { Sort::Object };
        let id = self.new_role(sort, term);
        let mut reduced = Reduced::exact(id);
        match (op, self.terms.text(term)) {
            (Op::ObjectProperty, TOP_OBJECT_PROPERTY) => {
                let reflexive = self.complex(Concept::HasSelf(id));
                self.background(Part::Universal(id));
                self.background(Part::Sub(THING, reflexive));
            }
            (Op::ObjectProperty, BOTTOM_OBJECT_PROPERTY)
            | (Op::DataProperty, BOTTOM_DATA_PROPERTY) => {
                let any = self.some(id, if sort == Sort::Data { LITERAL } else { THING });
                self.background(Part::Sub(any, NOTHING));
            }
            (Op::ObjectInverseOf, _) | (Op::DataProperty, TOP_DATA_PROPERTY) => {
                reduced = Reduced::opaque(id);
            }
            (Op::ObjectPropertyChain, _) => {
                let (first, last) = self.split_chain(term);
                self.background(Part::Chain(first.id, last.id, id));
                reduced = Reduced { within: false, ..first.with(last, id) };
            }
            _ => {}
        }
        self.remember(term, reduced)
    }

    /// The roles of all but the last link of a chain, and of the last.
    pub(super) fn split_chain(&mut self, chain: TermId) -> (Reduced<RoleId>, Reduced<RoleId>) {
        let links = self.terms.args(chain).to_vec();
        let (first, last) = links.split_at(links.len() - 1);
        let first = match first {
            &[only] => only,
            _ => self.terms.intern(Op::ObjectPropertyChain, first),
        };
        (self.role(first), self.role(last[0]))
    }

    /// The property itself, if this is its inverse.
    pub(super) fn without_inverse(&self, role: TermId) -> TermId {
        if self.terms.op(role) == Op::ObjectInverseOf { self.terms.args(role)[0] } else { role }
    }

    /// The term for everything that the property could lead to.
    pub(super) fn any_filler(&mut self, role: TermId) -> TermId {
        match self.terms.op(role) {
            Op::DataProperty => self.terms.leaf(Op::Datatype, vocabulary::LITERAL),
            _ => self.terms.leaf(Op::Class, vocabulary::THING),
        }
    }

    fn intersection(&mut self, members: &[TermId]) -> Reduced {
        let mut all = self.concept(members[0]);
        for &member in &members[1..] {
            let member = self.concept(member);
            all = self.both(all, member);
        }
        all
    }

    fn existential(&mut self, role: TermId, filler: TermId) -> Reduced {
        let (role, filler) = (self.role(role), self.concept(filler));
        self.reaching(role, filler)
    }

    fn union(&mut self, term: TermId, members: &[TermId]) -> Reduced {
        let members: Vec<Reduced> = members.iter().map(|&member| self.concept(member)).collect();
        let id = self.stand_in(term);
        for member in &members {
            self.background(Part::Sub(member.id, id));
        }
        Reduced { id, within: false, covers: members.iter().all(|member| member.covers) }
    }

    /// What the term is the complement of, if it is written as one, with "only" or with "at most 0".
    pub(super) fn complemented(&mut self, term: TermId) -> Option<TermId> {
        use Op::*;
        match (self.terms.op(term), self.terms.args(term)) {
            (ObjectComplementOf | DataComplementOf, &[inner]) => Some(inner),
            (op @ (ObjectAllValuesFrom | DataAllValuesFrom), &[role, filler]) => {
                let not =
                    if op == DataAllValuesFrom { DataComplementOf } else { ObjectComplementOf };
                let outside = self.terms.intern(not, &[filler]);
                Some(self.successor(role, outside))
            }
            (
                ObjectMaxCardinality
                | ObjectExactCardinality
                | DataMaxCardinality
                | DataExactCardinality,
                &[number, role, filler],
            ) if self.terms.text(number) == "0" => Some(self.successor(role, filler)),
            _ => None,
        }
    }

    /// `∃role.filler`, of either sort. It is reduced, but never printed.
    pub(super) fn successor(&mut self, role: TermId, filler: TermId) -> TermId {
        self.terms.intern(Op::ObjectSomeValuesFrom, &[role, filler])
    }

    /// The concept of `term`, which means the complement of `inner`.
    fn complement(&mut self, term: TermId, inner: TermId) -> Reduced {
        if matches!(self.terms.op(inner), Op::ObjectComplementOf | Op::DataComplementOf) {
            return self.concept(self.terms.args(inner)[0]);
        }
        let inner = self.concept(inner);
        let top = if self.terms.op(term).kind() == Kind::Range { LITERAL } else { THING };
        let (id, covers) = match inner.id {
            NOTHING => (top, true),
            id if id == top => (NOTHING, inner.within),
            id => {
                let stand_in = self.stand_in(term);
                self.disjoint(vec![id, stand_in], None);
                (stand_in, false)
            }
        };
        Reduced { id, within: inner.covers, covers }
    }

    fn cardinality(&mut self, term: TermId, op: Op, args: [TermId; 3]) -> Reduced {
        let [number, role, filler] = args;
        let (min, max) = match self.terms.op(role) {
            Op::DataProperty => (Op::DataMinCardinality, Op::DataMaxCardinality),
            _ => (Op::ObjectMinCardinality, Op::ObjectMaxCardinality),
        };
        match self.terms.text(number) {
            "0" if op == min => Reduced::exact(THING),
            "1" if op == min => self.existential(role, filler),
            _ if op == min => {
                let one = self.existential(role, filler);
                self.opaque_below(term, one)
            }
            _ if op == max => Reduced::opaque(self.stand_in(term)),
            _ => {
                let bounds = [min, max].map(|bound| self.terms.intern(bound, &args));
                self.intersection(&bounds)
            }
        }
    }

    fn opaque_below(&mut self, term: TermId, above: Reduced) -> Reduced {
        let id = self.stand_in(term);
        self.background(Part::Sub(id, above.id));
        Reduced::opaque(id)
    }

    fn stand_in(&mut self, term: TermId) -> ConceptId {
        let data = self.terms.op(term).kind() == Kind::Range;
        self.name(if data { Concept::Datatype } else { Concept::StandIn }, term)
    }
}
