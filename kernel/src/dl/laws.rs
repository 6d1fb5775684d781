//! The clauses that a step may cite.

use whycert_certs::dl::{
    Atom, Concept, ConceptId, Evidence, Expression, Instance, Law, Literal, Ontology, Part, Role,
    Step, Term, Witness,
};

use crate::failure::{Cause, Result, at, require};
use crate::work::Meter;

type Clause = Vec<Literal>;

/// The tables of an ontology and of its evidence.
pub(super) struct Laws<'a> {
    ontology: &'a Ontology,
    concepts: Vec<&'a Concept>,
    witnesses: &'a [Witness],
    /// For each witness, whether it depends on no variable.
    is_ground: Vec<bool>,
}

impl<'a> Laws<'a> {
    /// Sees that each concept and each witness is defined by earlier ones.
    pub fn new(ontology: &'a Ontology, evidence: &'a Evidence) -> Result<Laws<'a>> {
        let (concepts, witnesses) = (ontology.concepts.iter().collect(), &evidence.witnesses[..]);
        let mut laws = Laws { ontology, concepts, witnesses, is_ground: Vec::new() };
        for concept in &evidence.concepts {
            let &Concept::AtLeast(_, role, filler) = concept else {
                return Err(Cause::WrongConcept.into());
            };
            laws.domain(role).and(at(&laws.concepts, filler.concept()))?;
            laws.concepts.push(concept);
        }
        for witness in witnesses {
            require(witness.index < laws.at_least(witness.concept)?.0, Cause::WrongConcept)?;
            laws.is_ground.push(laws.is_ground(witness.of)?);
        }
        Ok(laws)
    }

    /// The one way to write what the literal says. `Nothing(x)` becomes `x ≠ x`.
    pub fn normal(&self, literal: Literal) -> Result<Literal> {
        let [one, other] = literal.terms();
        self.is_ground(one).and(self.is_ground(other))?;
        let same = |one: Term, other: Term| one.min(other).equals(one.max(other));
        let edge = |role: Role| match role.is_inverse() {
            true => self.domain(role).map(|_| role.inverse().joins(other, one)),
            false => self.domain(role).map(|_| role.joins(one, other)),
        };
        let positive = match literal.atom {
            Atom::In(concept, _) => match at(&self.concepts, concept)? {
                Concept::Nothing => !same(one, one),
                Concept::Individual | Concept::Anonymous => same(one, Term::Nominal(concept)),
                Concept::HasSelf(role) => edge(*role)?,
                _ => Literal { holds: true, ..literal },
            },
            Atom::Edge(role, ..) => edge(role)?,
            Atom::Same(..) => same(one, other),
        };
        Ok(if literal.holds { positive } else { !positive })
    }

    /// The clause of an instance in a step that follows the `earlier` ones.
    pub fn clause(&self, cited: &Instance, earlier: &[Step], meter: &mut Meter) -> Result<Clause> {
        let terms = &cited.terms[..];
        Ok(match (cited.law, terms) {
            (Law::Part(part), _) => self.part(&at(&self.ontology.parts, part)?.0, terms)?,
            (Law::Apart(part, one, other), _) => {
                require(one != other, Cause::WrongPart)?;
                apart(&at(&self.ontology.parts, part)?.0, [one, other], terms)?
            }
            (Law::Step(step), _) => {
                let clause = &earlier.get(step.index()).ok_or(Cause::NotEarlier)?.clause;
                if terms.is_empty() { clause.clone() } else { self.substitute(clause, terms)? }
            }
            (Law::AndIntro(and), &[x]) => {
                let members = self.members(and)?.iter().map(|member| !member.at(x));
                members.chain([is(and, x)]).collect()
            }
            (Law::AndElim(and, position), &[x]) => {
                vec![!is(and, x), at(self.members(and)?, position)?.at(x)]
            }
            (Law::AtLeastIntro(concept), &[x, ref successors @ ..]) => {
                let (count, role, filler) = self.at_least(concept)?;
                require(successors.len() == count as usize, Cause::WrongLength)?;
                let premises = successors.iter().flat_map(|&y| [!role.joins(x, y), !filler.at(y)]);
                premises.chain([is(concept, x)]).chain(two_are_same(successors, meter)?).collect()
            }
            (Law::WitnessEdge, &[Term::Witness(witness)]) => {
                let &Witness { of, concept, .. } = at(self.witnesses, witness)?;
                vec![!is(concept, of), self.at_least(concept)?.1.joins(of, terms[0])]
            }
            (Law::WitnessFiller, &[Term::Witness(witness)]) => {
                let &Witness { of, concept, .. } = at(self.witnesses, witness)?;
                vec![!is(concept, of), self.at_least(concept)?.2.at(terms[0])]
            }
            (Law::WitnessesDiffer, &[Term::Witness(one), Term::Witness(other)]) => {
                let (one, other) = (at(self.witnesses, one)?, at(self.witnesses, other)?);
                let are_siblings = (one.of, one.concept) == (other.of, other.concept);
                require(are_siblings && one.index != other.index, Cause::WrongConcept)?;
                vec![!is(one.concept, one.of), !terms[0].equals(terms[1])]
            }
            (Law::Domain(role), &[x, y]) => vec![!role.joins(x, y), is(self.domain(role)?, x)],
            (Law::Pigeonhole(values), _) => {
                let &&Concept::Values(Some(size)) = at(&self.concepts, values)? else {
                    return Err(Cause::WrongConcept.into());
                };
                require(terms.len() as u64 > size, Cause::WrongLength)?;
                terms.iter().map(|&y| !is(values, y)).chain(two_are_same(terms, meter)?).collect()
            }
            (Law::Replace(literal), &[x, y]) => {
                let replaced = literal.terms().map(|term| if term == x { y } else { term });
                vec![!x.equals(y), !literal, literal.about(replaced)]
            }
            _ => return Err(Cause::WrongLength.into()),
        })
    }

    fn part(&self, part: &Part, terms: &[Term]) -> Result<Clause> {
        match (part, terms) {
            (Part::Cover(members), &[x]) => Ok(members.iter().map(|it| it.at(x)).collect()),
            (Part::Chain(links, role), &[first, .., last]) if terms.len() == links.len() + 1 => {
                let path = links.iter().zip(terms.windows(2));
                let premises = path.map(|(link, ends)| !link.joins(ends[0], ends[1]));
                Ok(premises.chain([role.joins(first, last)]).collect())
            }
            (Part::Rule(_, clause), _) => {
                let is_named = |term: &Term| match *term {
                    Term::Nominal(it) => at(&self.concepts, it) == Ok(&&Concept::Individual),
                    _ => false,
                };
                require(terms.iter().all(is_named), Cause::WrongConcept)?;
                self.substitute(clause, terms)
            }
            _ => Err(Cause::WrongPart.into()),
        }
    }

    /// A witness that depends on a variable would have to change too, so there may be none.
    fn substitute(&self, clause: &[Literal], values: &[Term]) -> Result<Clause> {
        let value = |term: Term| match term {
            Term::Variable(variable) => at(values, variable).copied(),
            _ => require(self.is_ground(term)?, Cause::WrongPremise).map(|()| term),
        };
        let instance = |literal: &Literal| {
            let [one, other] = literal.terms();
            Ok(literal.about([value(one)?, value(other)?]))
        };
        clause.iter().map(instance).collect()
    }

    /// Fails if the term denotes nothing.
    fn is_ground(&self, term: Term) -> Result<bool> {
        match term {
            Term::Variable(_) => Ok(false),
            Term::Witness(witness) => at(&self.is_ground, witness).copied(),
            Term::Nominal(concept) => {
                require(at(&self.concepts, concept)?.is_nominal(), Cause::WrongConcept)
                    .map(|()| true)
            }
        }
    }

    fn domain(&self, role: Role) -> Result<ConceptId> {
        Ok(self.ontology.domain(role).ok_or(Cause::NoSuchItem)?)
    }

    fn members(&self, concept: ConceptId) -> Result<&[Expression]> {
        match at(&self.concepts, concept)? {
            Concept::And(members) => Ok(members),
            _ => Err(Cause::WrongConcept.into()),
        }
    }

    fn at_least(&self, concept: ConceptId) -> Result<(u32, Role, Expression)> {
        match **at(&self.concepts, concept)? {
            Concept::AtLeast(count, role, filler) => Ok((count, role, filler)),
            _ => Err(Cause::WrongConcept.into()),
        }
    }
}

fn is(concept: ConceptId, term: Term) -> Literal {
    Literal { atom: Atom::In(concept, term), holds: true }
}

fn apart(part: &Part, positions: [u32; 2], terms: &[Term]) -> Result<Clause> {
    let excluded = |position| match (part, terms) {
        (Part::Disjoint(members), &[x]) => Ok(!at(members, position)?.at(x)),
        (Part::DisjointRoles(members), &[x, y]) => Ok(!at(members, position)?.joins(x, y)),
        _ => Err(Cause::WrongPart.into()),
    };
    positions.into_iter().map(excluded).collect()
}

fn two_are_same(terms: &[Term], meter: &mut Meter) -> Result<Clause> {
    meter.spend(terms.len().saturating_pow(2).saturating_mul(super::LITERAL_WORK))?;
    require(terms.len() <= super::MAX_COUNTED, Cause::WrongLength)?;
    let with_earlier =
        |(end, &term): (usize, &Term)| terms[..end].iter().map(move |it| it.equals(term));
    Ok(terms.iter().enumerate().flat_map(with_earlier).collect())
}
