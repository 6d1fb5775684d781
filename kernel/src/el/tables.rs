//! The concepts, roles and parts of an ontology and its goals, known to be well formed.

use whycert_certs::AxiomId;
use whycert_certs::el::{
    Concept, ConceptId, LITERAL, Ontology, Part, Questions, RoleId, Sort, THING,
};

use crate::failure::{Cause, Result, at, id, require, require_ascending};

/// Every id in these tables is in range, and everything in them is well sorted.
pub(super) struct Tables<'a> {
    pub concepts: Concepts,
    pub roles: Vec<Sort>,
    pub parts: Vec<&'a (Part, Option<AxiomId>)>,
}

#[derive(Clone, Default)]
pub(super) struct Concepts {
    pub all: Vec<Concept>,
    /// No sort means that the concept is empty by its form.
    sorts: Vec<Option<Sort>>,
}

impl<'a> Tables<'a> {
    pub fn new(ontology: &'a Ontology, questions: &'a Questions) -> Result<Tables<'a>> {
        Tables::read(ontology, questions).map_err(|_| Cause::IllFormedTheory.into())
    }

    fn read(ontology: &'a Ontology, questions: &'a Questions) -> Result<Tables<'a>> {
        let (own, added) = (&ontology.core, &questions.core);
        let mut tables = Tables {
            concepts: Concepts::default(),
            roles: [&own.roles[..], &added.roles[..]].concat(),
            parts: own.parts.iter().chain(&added.parts).collect(),
        };
        id(tables.roles.len().max(tables.parts.len()))?;
        ensure(own.concepts.starts_with(&[Concept::Thing, Concept::Nothing, Concept::Literal]))?;
        for &concept in own.concepts.iter().chain(&added.concepts) {
            let built_in = matches!(concept, Concept::Thing | Concept::Nothing | Concept::Literal);
            ensure(!built_in || tables.concepts.all.len() <= LITERAL.index())?;
            ensure(!matches!(concept, Concept::Only(..)))?;
            tables.concepts.push(concept, &tables.roles)?;
        }
        ensure(added.parts.iter().all(|(_, axiom)| axiom.is_none()))?;
        for (part, axiom) in &tables.parts {
            ensure(axiom.is_none_or(|axiom| axiom.index() < ontology.axioms.len()))?;
            tables.check_part(part)?;
        }
        for &(sub, sup) in questions.goals.iter().flat_map(|goal| &goal.inclusions) {
            tables.check_part(&Part::Sub(sub, sup))?;
        }
        Ok(tables)
    }

    fn check_part(&self, part: &Part) -> Result<()> {
        let concept = |&concept: &ConceptId| self.concepts.sort(concept);
        let role = |&role: &RoleId| at(&self.roles, role).map(|&sort| Some(sort));
        match part {
            Part::Sub(sub, sup) => one_sort([concept(sub)?, concept(sup)?]),
            Part::Disjoint(members) => {
                require_ascending(members)?;
                one_sort(members.iter().map(concept).collect::<Result<Vec<_>>>()?)
            }
            Part::SubRole(sub, sup) => one_sort([role(sub)?, role(sup)?]),
            Part::Chain(r, s, t) => one_sort([role(r)?, role(s)?, role(t)?, Some(Sort::Object)]),
            Part::Range(r, range) => one_sort([role(r)?, concept(range)?]),
            Part::Universal(r) => one_sort([role(r)?, Some(Sort::Object)]),
            Part::Functional(r) => one_sort([role(r)?, Some(Sort::Data)]),
            Part::Key(keyed, roles) => {
                roles.iter().try_for_each(|r| role(r).map(drop))?;
                one_sort([concept(keyed)?, Some(Sort::Object)])
            }
        }
    }
}

impl Concepts {
    /// Adds a concept that is well sorted and refers to earlier ones.
    pub fn push(&mut self, concept: Concept, roles: &[Sort]) -> Result<()> {
        id(self.all.len() + 1)?;
        let sort = match concept {
            Concept::Nothing => None,
            Concept::Literal | Concept::Datatype | Concept::Value => Some(Sort::Data),
            Concept::And(left, right) => {
                one_sort([self.sort(left)?, self.sort(right)?])?;
                self.sort(left)?
            }
            Concept::Some(role, filler) | Concept::Only(role, filler) => {
                one_sort([Some(*at(roles, role)?), self.sort(filler)?])?;
                Some(Sort::Object)
            }
            Concept::HasSelf(role) => {
                one_sort([Some(*at(roles, role)?), Some(Sort::Object)])?;
                Some(Sort::Object)
            }
            _ => Some(Sort::Object),
        };
        self.all.push(concept);
        self.sorts.push(sort);
        Ok(())
    }

    #[inline]
    pub fn get(&self, concept: ConceptId) -> Result<Concept> {
        at(&self.all, concept).copied()
    }

    pub fn numbered(&self) -> impl DoubleEndedIterator<Item = (ConceptId, Concept)> + Clone {
        (0..u32::MAX).map(ConceptId).zip(self.all.iter().copied())
    }

    pub fn sort(&self, concept: ConceptId) -> Result<Option<Sort>> {
        at(&self.sorts, concept).copied()
    }

    /// The concept of all elements of this one's sort.
    pub fn top(&self, concept: ConceptId) -> Result<ConceptId> {
        Ok(if self.sort(concept)? == Some(Sort::Data) { LITERAL } else { THING })
    }

    /// Whether the concept has exactly one element.
    pub fn is_nominal(&self, concept: ConceptId) -> bool {
        self.is_named(concept) || self.all.get(concept.index()) == Some(&Concept::Anonymous)
    }

    /// Whether the concept is a nominal that keys apply to.
    pub fn is_named(&self, concept: ConceptId) -> bool {
        matches!(self.all.get(concept.index()), Some(Concept::Individual | Concept::Value))
    }
}

fn one_sort(sorts: impl IntoIterator<Item = Option<Sort>>) -> Result<()> {
    let mut sorts = sorts.into_iter().flatten();
    let first = sorts.next();
    ensure(sorts.all(|sort| Some(sort) == first))
}

fn ensure(well_formed: bool) -> Result<()> {
    require(well_formed, Cause::WrongConcept)
}
