//! Renumbers proofs about an ontology in DL form.

mod cite;
mod relocate;

pub(crate) use cite::cite;
pub(crate) use relocate::Relocated;

use whycert_certs::dl::{
    Atom, Concept, ConceptId, Expression, Law, Literal, Part, Role, Step, Term,
};
use whycert_certs::el::PartId;
use whycert_certs::{Lists, StepId};

/// None if a step cites one that is not earlier.
fn premises(steps: &[Step]) -> Option<Lists<StepId>> {
    let mut premises = Lists::default();
    for (id, step) in StepId::all().zip(steps) {
        let cited = step.instances.iter().filter_map(|it| match it.law {
            Law::Step(earlier) => Some(earlier),
            _ => None,
        });
        cited.clone().all(|it| it < id).then(|| premises.push(cited))?;
    }
    Some(premises)
}

/// Gives each id another, and so visits all that something refers to. It fails if any has none.
trait Renaming {
    fn concept(&mut self, old: ConceptId) -> Option<ConceptId>;
    fn property(&mut self, old: u32) -> Option<u32>;
    fn witness(&mut self, old: u32) -> Option<u32>;

    fn expression(&mut self, old: Expression) -> Option<Expression> {
        let new = Expression::of(self.concept(old.concept())?);
        Some(if old.is_complement() { !new } else { new })
    }

    fn role(&mut self, old: Role) -> Option<Role> {
        let new = Role(2 * self.property(old.property())?);
        Some(if old.is_inverse() { new.inverse() } else { new })
    }

    fn expressions(&mut self, old: &[Expression]) -> Option<Vec<Expression>> {
        old.iter().map(|&it| self.expression(it)).collect()
    }

    fn roles(&mut self, old: &[Role]) -> Option<Vec<Role>> {
        old.iter().map(|&it| self.role(it)).collect()
    }

    fn term(&mut self, old: Term) -> Option<Term> {
        match old {
            Term::Nominal(individual) => self.concept(individual).map(Term::Nominal),
            Term::Witness(witness) => self.witness(witness).map(Term::Witness),
            Term::Variable(_) => Some(old),
        }
    }

    fn literal(&mut self, old: Literal) -> Option<Literal> {
        let atom = match old.atom {
            Atom::In(concept, term) => Atom::In(self.concept(concept)?, self.term(term)?),
            Atom::Edge(role, from, to) => {
                Atom::Edge(self.role(role)?, self.term(from)?, self.term(to)?)
            }
            Atom::Same(one, other) => Atom::Same(self.term(one)?, self.term(other)?),
        };
        Some(Literal { atom, ..old })
    }

    fn clause(&mut self, old: &[Literal]) -> Option<Vec<Literal>> {
        old.iter().map(|&it| self.literal(it)).collect()
    }

    /// The members of an `And` keep their order.
    fn structure(&mut self, old: &Concept) -> Option<Concept> {
        Some(match *old {
            Concept::And(ref members) => Concept::And(self.expressions(members)?),
            Concept::AtLeast(count, role, filler) => {
                Concept::AtLeast(count, self.role(role)?, self.expression(filler)?)
            }
            Concept::HasSelf(role) => Concept::HasSelf(self.role(role)?),
            ref name => name.clone(),
        })
    }

    /// Just the members at two positions, if the part sets members apart.
    fn part(&mut self, old: &Part, positions: [u32; 2]) -> Option<Part> {
        let [one, other] = positions.map(|it| it as usize);
        Some(match old {
            Part::Cover(members) => Part::Cover(self.expressions(members)?),
            Part::Chain(links, role) => Part::Chain(self.roles(links)?, self.role(*role)?),
            Part::Rule(variables, clause) => Part::Rule(*variables, self.clause(clause)?),
            Part::Disjoint(all) => {
                Part::Disjoint(self.expressions(&[*all.get(one)?, *all.get(other)?])?)
            }
            Part::DisjointRoles(all) => {
                Part::DisjointRoles(self.roles(&[*all.get(one)?, *all.get(other)?])?)
            }
        })
    }

    /// The ids of steps and parts, and positions, stay as they are.
    fn law(&mut self, old: Law) -> Option<Law> {
        Some(match old {
            Law::AndIntro(and) => Law::AndIntro(self.concept(and)?),
            Law::AndElim(and, position) => Law::AndElim(self.concept(and)?, position),
            Law::AtLeastIntro(concept) => Law::AtLeastIntro(self.concept(concept)?),
            Law::Pigeonhole(values) => Law::Pigeonhole(self.concept(values)?),
            Law::Domain(role) => Law::Domain(self.role(role)?),
            Law::Replace(literal) => Law::Replace(self.literal(literal)?),
            _ => old,
        })
    }

    fn step(&mut self, old: &Step) -> Option<Step> {
        let mut new = Step { clause: self.clause(&old.clause)?, instances: old.instances.clone() };
        for instance in &mut new.instances {
            instance.law = self.law(instance.law)?;
            instance.terms.iter_mut().try_for_each(|term| self.term(*term).map(|it| *term = it))?;
        }
        Some(new)
    }
}

/// The part that a law cites, with the positions of two members if it sets those apart.
fn cited_part(law: Law) -> Option<(PartId, [u32; 2])> {
    match law {
        Law::Part(part) => Some((part, [0, 0])),
        Law::Apart(part, one, other) => Some((part, [one, other])),
        _ => None,
    }
}
