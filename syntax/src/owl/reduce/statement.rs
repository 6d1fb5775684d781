//! Takes the sugar off axioms and goals alike.

use super::Tables;
use crate::owl::vocabulary::{
    BOTTOM_OBJECT_PROPERTY, NOTHING, THING, TOP_DATA_PROPERTY, TOP_OBJECT_PROPERTY, is_built_in,
};
use crate::owl::{Op, TermId};

/// What an axiom says, over terms. An individual or a literal stands for its singleton.
pub(super) enum Statement {
    /// Two classes, or two data ranges.
    Sub(TermId, TermId),
    Disjoint(Vec<TermId>),
    /// A property or chain, and a property.
    SubRole(TermId, TermId),
    Range(TermId, TermId),
    Functional(TermId),
    Key(TermId, Vec<TermId>),
}

impl Tables {
    /// Adds statements that follow from the axiom, and tells whether they say all that it says.
    pub(super) fn statements(&mut self, axiom: TermId, out: &mut Vec<Statement>) -> bool {
        let args = self.terms.args(axiom).to_vec();
        match (self.terms.op(axiom), &args[..]) {
            (Op::SubClassOf, &[sub, sup]) => out.push(self.inclusion(sub, sup)),
            (Op::DatatypeDefinition, &[defined, _]) if !self.is_definable(defined) => return false,
            (Op::EquivalentClasses | Op::SameIndividual | Op::DatatypeDefinition, _) => {
                out.extend(both_ways(&args).map(|(sub, sup)| self.inclusion(sub, sup)));
            }
            (Op::DisjointClasses | Op::DifferentIndividuals, _) => {
                out.push(Statement::Disjoint(args))
            }
            (Op::DisjointUnion, &[class, ref members @ ..]) => {
                let mut distinct = members.to_vec();
                distinct.dedup();
                let union = match distinct[..] {
                    [only] => only,
                    _ => self.terms.intern(Op::ObjectUnionOf, &distinct),
                };
                out.extend([Statement::Sub(class, union), Statement::Sub(union, class)]);
                out.push(Statement::Disjoint(members.to_vec()));
            }
            (Op::SubObjectPropertyOf | Op::SubDataPropertyOf, &[sub, sup]) => {
                out.extend(self.role_inclusion(sub, sup));
            }
            (Op::EquivalentObjectProperties | Op::EquivalentDataProperties, _) => {
                out.extend(both_ways(&args).filter_map(|(sub, sup)| self.role_inclusion(sub, sup)));
            }
            (Op::InverseObjectProperties, &[one, other]) => {
                for (role, opposite) in [(one, other), (other, one)] {
                    let inverse = self.inverse(opposite);
                    out.extend(self.role_inclusion(role, inverse));
                    out.extend(self.role_inclusion(inverse, role));
                }
            }
            (Op::SymmetricObjectProperty, &[role]) => {
                let inverse = self.inverse(role);
                out.extend(self.role_inclusion(role, inverse));
                out.extend(self.role_inclusion(inverse, role));
            }
            (Op::TransitiveObjectProperty, &[role]) => {
                let twice = self.terms.intern(Op::ObjectPropertyChain, &[role, role]);
                out.extend(self.role_inclusion(twice, role));
            }
            // Always true, and not worth the cost of a role that joins every pair.
            (Op::ObjectPropertyDomain | Op::ObjectPropertyRange, &[role, class])
                if self.terms.is(role, TOP_OBJECT_PROPERTY) && self.terms.is(class, THING) => {}
            (Op::ObjectPropertyDomain | Op::DataPropertyDomain, &[role, class]) => {
                out.push(self.domain(role, class));
            }
            (Op::ObjectPropertyRange | Op::DataPropertyRange, &[role, filler]) => {
                out.push(self.range(role, filler));
            }
            (Op::FunctionalObjectProperty | Op::FunctionalDataProperty, &[role]) => {
                out.push(Statement::Functional(role));
            }
            (Op::InverseFunctionalObjectProperty, &[role]) => {
                out.push(Statement::Functional(self.inverse(role)));
            }
            (Op::ReflexiveObjectProperty, &[role]) => {
                out.push(Statement::Sub(self.terms.leaf(Op::Class, THING), self.has_self(role)));
            }
            (op @ (Op::IrreflexiveObjectProperty | Op::AsymmetricObjectProperty), &[role]) => {
                out.push(Statement::Sub(self.has_self(role), self.terms.leaf(Op::Class, NOTHING)));
                return op == Op::IrreflexiveObjectProperty;
            }
            (Op::DisjointObjectProperties, _) => {
                out.push(Statement::Disjoint(args.iter().map(|&it| self.has_self(it)).collect()));
                return false;
            }
            (Op::HasKey, &[class, ref roles @ ..]) => {
                out.push(Statement::Key(class, roles.to_vec()))
            }
            (Op::ClassAssertion, &[class, member]) => out.push(Statement::Sub(member, class)),
            (Op::ObjectPropertyAssertion | Op::DataPropertyAssertion, &[role, from, to]) => {
                out.push(Statement::Sub(from, self.successor(role, to)));
            }
            (
                Op::NegativeObjectPropertyAssertion | Op::NegativeDataPropertyAssertion,
                &[role, from, to],
            ) => out.push(Statement::Disjoint(vec![from, self.successor(role, to)])),
            _ => return false,
        }
        true
    }

    fn is_definable(&self, range: TermId) -> bool {
        self.terms.op(range) == Op::Datatype && !is_built_in(Op::Datatype, self.terms.text(range))
    }

    /// `⊤ ⊑ ∀r.C` and `∃r⁻.⊤ ⊑ C` are ranges.
    fn inclusion(&mut self, sub: TermId, sup: TermId) -> Statement {
        let terms = &self.terms;
        match ((terms.op(sub), terms.args(sub)), (terms.op(sup), terms.args(sup))) {
            (
                (Op::Class, _),
                (Op::ObjectAllValuesFrom | Op::DataAllValuesFrom, &[role, filler]),
            ) if terms.is(sub, THING) => self.range(role, filler),
            ((Op::ObjectSomeValuesFrom, &[role, filler]), _) if terms.is(filler, THING) => {
                self.domain(role, sup)
            }
            _ => Statement::Sub(sub, sup),
        }
    }

    fn domain(&mut self, role: TermId, class: TermId) -> Statement {
        if self.terms.op(role) == Op::ObjectInverseOf {
            return Statement::Range(self.without_inverse(role), class);
        }
        let any = self.any_filler(role);
        Statement::Sub(self.successor(role, any), class)
    }

    fn range(&mut self, role: TermId, filler: TermId) -> Statement {
        match self.terms.op(role) {
            Op::ObjectInverseOf => self.domain(self.without_inverse(role), filler),
            _ => Statement::Range(role, filler),
        }
    }

    /// Nothing if it is true of a top property. If it has inverses alone, it is turned round.
    fn role_inclusion(&mut self, sub: TermId, sup: TermId) -> Option<Statement> {
        let top = match self.terms.op(sup) {
            Op::DataProperty => TOP_DATA_PROPERTY,
            _ => TOP_OBJECT_PROPERTY,
        };
        if self.terms.is(self.without_inverse(sup), top) {
            return None;
        }
        let inverted = |&role: &TermId| self.terms.op(role) == Op::ObjectInverseOf;
        if inverted(&sup) && self.links(sub).iter().all(inverted) {
            return Some(Statement::SubRole(self.inverse(sub), self.inverse(sup)));
        }
        Some(Statement::SubRole(sub, sup))
    }

    /// The links of a chain, or a property alone.
    pub(super) fn links(&self, role: TermId) -> Vec<TermId> {
        match self.terms.op(role) {
            Op::ObjectPropertyChain => self.terms.args(role).to_vec(),
            _ => vec![role],
        }
    }

    fn inverse(&mut self, role: TermId) -> TermId {
        match (self.terms.op(role), self.terms.text(role)) {
            (Op::ObjectInverseOf, _) => self.without_inverse(role),
            (Op::ObjectPropertyChain, _) => {
                let links = self.links(role);
                let links: Vec<_> = links.iter().rev().map(|&link| self.inverse(link)).collect();
                self.terms.intern(Op::ObjectPropertyChain, &links)
            }
            (_, TOP_OBJECT_PROPERTY | BOTTOM_OBJECT_PROPERTY) => role,
            _ => self.terms.intern(Op::ObjectInverseOf, &[role]),
        }
    }

    fn has_self(&mut self, role: TermId) -> TermId {
        self.terms.intern(Op::ObjectHasSelf, &[role])
    }
}

/// The first member paired with each other one, and each other with the first.
fn both_ways(members: &[TermId]) -> impl Iterator<Item = (TermId, TermId)> {
    members[1..].iter().flat_map(|&other| [(members[0], other), (other, members[0])])
}
