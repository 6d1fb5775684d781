//! The reduction of canonical axioms and goals to core form, as `docs/reductions.md` states it.

mod axiom;
mod data;
mod dl;
mod expression;
mod goal;
mod statement;

pub use dl::Form;

use hashbrown::HashMap;
use whycert_certs::el::{self, Concept, ConceptId, Core, Part, RoleId, Sort};
use whycert_certs::{AxiomId, Id};

use super::vocabulary::{self, is_built_in};
use super::{Kind, Op, TermId, Terms};

/// The concept or role that a term has become, and how faithful it is.
///
/// A real model is made a model of the parts by giving each stand-in its meaning, so every part is
/// sound. The other way round, a model of the parts gives meanings to the names, and so to the term.
#[derive(Clone, Copy, Debug)]
struct Reduced<I = ConceptId> {
    id: I,
    /// In every model of the background, the concept lies within the term.
    within: bool,
    /// In every model of the background, the concept covers the term.
    covers: bool,
}

impl<I: Id> Reduced<I> {
    fn exact(id: I) -> Self {
        Reduced { id, within: true, covers: true }
    }

    fn opaque(id: I) -> Self {
        Reduced { id, within: false, covers: false }
    }

    /// The concept `id`, which grows with this one and with `other`.
    fn with<J>(self, other: Reduced<J>, id: J) -> Reduced<J> {
        Reduced { id, within: self.within && other.within, covers: self.covers && other.covers }
    }

    /// Another concept or role that is just as faithful.
    fn at<J>(self, id: J) -> Reduced<J> {
        Reduced { id, within: self.within, covers: self.covers }
    }
}

/// The tables of an ontology, which its goals extend.
#[derive(Clone, Debug, Default)]
pub struct Tables {
    /// The canonical terms, then those that the reduction makes.
    pub terms: Terms,
    /// Each concept, with its term if it is a name or a stand-in.
    pub concepts: Vec<(Concept, Option<TermId>)>,
    /// Each role, with its term.
    pub roles: Vec<(Sort, TermId)>,
    /// By term: its concept or its role, whichever its kind calls for.
    reduced: Vec<Option<Reduced<u32>>>,
    complex: HashMap<Concept, ConceptId>,
    /// The parts that are not yet in a `Core`.
    parts: Vec<(Part, Option<AxiomId>)>,
}

impl Tables {
    /// Gives ids to the names of a canonical table.
    pub fn new(terms: Terms) -> Tables {
        let leaves = terms.ids().take_while(|&term| terms.level(term) == 0).count() as TermId;
        let mut tables = Tables { terms, ..Tables::default() };
        for (concept, op, iri) in [
            (Concept::Thing, Op::Class, vocabulary::THING),
            (Concept::Nothing, Op::Class, vocabulary::NOTHING),
            (Concept::Literal, Op::Datatype, vocabulary::LITERAL),
        ] {
            let term = tables.terms.leaf(op, iri);
            let id = tables.name(concept, term);
            tables.remember(term, Reduced::exact(id));
        }
        for term in 0..leaves {
            match tables.terms.op(term) {
                op if is_built_in(op, tables.terms.text(term)) => {}
                Op::Class | Op::NamedIndividual | Op::AnonymousIndividual => {
                    tables.concept(term);
                }
                Op::ObjectProperty | Op::DataProperty => {
                    tables.role(term);
                }
                _ => {}
            }
        }
        tables
    }

    /// The concept of a class or individual.
    pub fn concept_of(&self, term: TermId) -> Option<ConceptId> {
        // What is remembered of a property is its role.
        let id = self.recall(term)?.id;
        (!matches!(self.terms.op(term).kind(), Kind::Role | Kind::DataRole)).then_some(id)
    }

    /// The id of a complex concept, if the tables have it.
    pub fn complex_concept(&self, concept: Concept) -> Option<ConceptId> {
        self.complex.get(&concept).copied()
    }

    /// What has been added since there were so many concepts and roles.
    fn take_core(&mut self, concepts: usize, roles: usize) -> Core {
        self.relate_data(concepts);
        Core {
            concepts: self.concepts[concepts..].iter().map(|it| it.0).collect(),
            roles: self.roles[roles..].iter().map(|it| it.0).collect(),
            parts: std::mem::take(&mut self.parts),
        }
    }

    fn recall<I: Id>(&self, term: TermId) -> Option<Reduced<I>> {
        self.reduced.get(term as usize)?.map(|it| it.at(it.id.into()))
    }

    fn remember<I: Id>(&mut self, term: TermId, reduced: Reduced<I>) -> Reduced<I> {
        self.reduced.resize(self.terms.ids().len(), None);
        self.reduced[term as usize] = Some(reduced.at(reduced.id.into()));
        reduced
    }

    /// A new concept with no structure.
    fn name(&mut self, concept: Concept, term: TermId) -> ConceptId {
        self.concepts.push((concept, Some(term)));
        ConceptId::from_index(self.concepts.len() - 1)
    }

    fn new_role(&mut self, sort: Sort, term: TermId) -> RoleId {
        self.roles.push((sort, term));
        RoleId::from_index(self.roles.len() - 1)
    }

    fn complex(&mut self, concept: Concept) -> ConceptId {
        *self.complex.entry(concept).or_insert_with(|| {
            self.concepts.push((concept, None));
            ConceptId::from_index(self.concepts.len() - 1)
        })
    }

    fn and(&mut self, left: ConceptId, right: ConceptId) -> ConceptId {
        match (left, right) {
            (el::NOTHING, _) | (_, el::NOTHING) => el::NOTHING,
            _ if left == right => left,
            _ => self.complex(Concept::And(left, right)),
        }
    }

    fn some(&mut self, role: RoleId, filler: ConceptId) -> ConceptId {
        self.complex(Concept::Some(role, filler))
    }

    fn both(&mut self, one: Reduced, other: Reduced) -> Reduced {
        one.with(other, self.and(one.id, other.id))
    }

    fn reaching(&mut self, role: Reduced<RoleId>, filler: Reduced) -> Reduced {
        role.with(filler, self.some(role.id, filler.id))
    }

    fn background(&mut self, part: Part) {
        self.parts.push((part, None));
    }

    /// Says that no two of the concepts share an element, so that one listed twice is empty.
    fn disjoint(&mut self, mut concepts: Vec<ConceptId>, axiom: Option<AxiomId>) {
        concepts.retain(|&it| it != el::NOTHING);
        concepts.sort_unstable();
        for twice in concepts.chunk_by(|a, b| a == b).filter(|copies| copies.len() > 1) {
            self.parts.push((Part::Sub(twice[0], el::NOTHING), axiom));
        }
        concepts.dedup();
        if concepts.len() > 1 {
            self.parts.push((Part::Disjoint(concepts), axiom));
        }
    }
}
