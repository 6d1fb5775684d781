//! Axioms as parts.

use hashbrown::HashMap;
use whycert_certs::AxiomId;
use whycert_certs::el::{Axiom, Core, Part};

use super::Tables;
use super::statement::Statement;
use crate::owl::{Op, TermId};

impl Tables {
    /// The core form of the axioms, which are in canonical order, and how much of each it says.
    pub fn reduce_axioms(&mut self, axioms: &[TermId]) -> (Vec<Axiom>, Core) {
        let mut definitions: HashMap<TermId, usize> = HashMap::new();
        for datatype in axioms.iter().filter_map(|&axiom| self.defined_by(axiom)) {
            *definitions.entry(datatype).or_default() += 1;
        }
        let mut statements = Vec::new();
        let mut reduced = Vec::with_capacity(axioms.len());
        for (id, &axiom) in AxiomId::all().zip(axioms) {
            let mut whole = self.statements(axiom, &mut statements);
            for statement in statements.drain(..) {
                whole &= self.assert(statement, id);
            }
            // Two definitions of one datatype also speak of values that no model lists.
            whole &= self.defined_by(axiom).is_none_or(|datatype| definitions[&datatype] == 1);
            reduced.push(if whole { Axiom::Whole } else { Axiom::Partial });
        }
        (reduced, self.take_core(0, 0))
    }

    fn defined_by(&self, axiom: TermId) -> Option<TermId> {
        (self.terms.op(axiom) == Op::DatatypeDefinition).then(|| self.terms.args(axiom)[0])
    }

    /// Adds the statement's parts, and tells whether it holds in every model of them.
    fn assert(&mut self, statement: Statement, axiom: AxiomId) -> bool {
        let (part, whole) = match statement {
            Statement::Sub(sub, sup) => {
                let (sub, sup) = (self.concept(sub), self.concept(sup));
                (Part::Sub(sub.id, sup.id), sub.covers && sup.within)
            }
            Statement::Disjoint(members) => {
                let members: Vec<_> = members.iter().map(|&it| self.concept(it)).collect();
                self.disjoint(members.iter().map(|it| it.id).collect(), Some(axiom));
                return members.iter().all(|it| it.covers);
            }
            Statement::SubRole(sub, sup) if self.terms.op(sub) == Op::ObjectPropertyChain => {
                let ((first, last), sup) = (self.split_chain(sub), self.role(sup));
                (Part::Chain(first.id, last.id, sup.id), first.covers && last.covers && sup.within)
            }
            Statement::SubRole(sub, sup) => {
                let (sub, sup) = (self.role(sub), self.role(sup));
                (Part::SubRole(sub.id, sup.id), sub.covers && sup.within)
            }
            Statement::Range(role, filler) => {
                let (role, filler) = (self.role(role), self.concept(filler));
                (Part::Range(role.id, filler.id), role.covers && filler.within)
            }
            Statement::Functional(role) if self.terms.op(role) == Op::DataProperty => {
                let role = self.role(role);
                (Part::Functional(role.id), role.covers)
            }
            Statement::Functional(_) => return false,
            Statement::Key(class, roles) => {
                let class = self.concept(class);
                let roles: Vec<_> = roles.iter().map(|&it| self.role(it)).collect();
                let whole = class.covers && roles.iter().all(|it| it.covers);
                (Part::Key(class.id, roles.iter().map(|it| it.id).collect()), whole)
            }
        };
        self.parts.push((part, Some(axiom)));
        whole
    }
}
