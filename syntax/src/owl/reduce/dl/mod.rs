//! The reduction of canonical axioms and goals to DL form, as `docs/reductions.md` states it.

mod axiom;
mod expression;
mod facet;
mod goal;
mod regions;
mod values;

use std::ops::Not;

use hashbrown::{HashMap, HashSet};
use whycert_certs::AxiomId;
use whycert_certs::dl::{self, Concept, ConceptId, Expression, Part, Role, Sort};
use whycert_certs::el;

use super::Tables;
use crate::owl::metadata::Metadata;
use crate::owl::{TermId, Terms};
use regions::Region;

const THING: Expression = Expression::of(dl::THING);
const NOTHING: Expression = Expression::of(dl::NOTHING);
const LITERAL: Expression = Expression::of(dl::LITERAL);

/// An ontology and its goals in DL form, with what is needed to print that.
#[derive(Clone, Debug)]
pub struct Form {
    pub ontology: dl::Ontology,
    pub terms: Terms,
    /// The term of each name and each data range.
    pub written: HashMap<Expression, TermId>,
    /// The term of each property.
    pub properties: Vec<TermId>,
}

/// The expression that a term has become, and what a model can show of it.
#[derive(Clone, Copy, Debug)]
struct Reduced {
    expression: Expression,
    /// A model can show that an element is in the term.
    within: bool,
    /// A model can show that an element is not.
    covers: bool,
}

impl Reduced {
    fn exact(expression: Expression) -> Reduced {
        Reduced { expression, within: true, covers: true }
    }
}

impl Not for Reduced {
    type Output = Reduced;

    fn not(self) -> Reduced {
        Reduced { expression: !self.expression, within: self.covers, covers: self.within }
    }
}

struct Reducer {
    /// For its terms, and for taking the sugar off axioms.
    tables: Tables,
    ontology: dl::Ontology,
    written: HashMap<Expression, TermId>,
    properties: Vec<TermId>,
    reduced: HashMap<TermId, Reduced>,
    roles: HashMap<TermId, Role>,
    complex: HashMap<Concept, ConceptId>,
    /// The properties that a chain leads to, directly or not.
    composite: HashSet<TermId>,
    regions: Vec<(Region, Expression)>,
    /// The name of each cell that has several regions, and how many.
    cells: HashMap<TermId, (Expression, usize)>,
    /// The datatypes that have a definition.
    defined: HashSet<TermId>,
    /// How often a region has been compared with a datatype or a facet.
    comparisons: usize,
}

impl Form {
    /// `tables` has the canonical `axioms` and `goals`, and its first concepts are those of `core`.
    pub fn new(
        tables: Tables,
        core: &el::Core,
        axioms: &[TermId],
        metadata: &Metadata,
        goals: &[TermId],
    ) -> Form {
        let (ontology, written, properties, reduced, roles, complex, composite, regions, defined) =
            Default::default();
        let mut reducer = Reducer {
            tables,
            ontology,
            written,
            properties,
            reduced,
            roles,
            complex,
            composite,
            regions,
            cells: HashMap::new(),
            defined,
            comparisons: 0,
        };
        reducer.take_names(core);
        reducer.reduce_axioms(axioms, metadata, goals);
        reducer.reduce_goals(goals);
        let Reducer { tables, ontology, written, properties, .. } = reducer;
        Form { ontology, terms: tables.terms, written, properties }
    }
}

impl Reducer {
    /// Gives the ontology's classes and individuals the ids that they have in the EL form.
    fn take_names(&mut self, core: &el::Core) {
        for (position, concept) in core.concepts.iter().enumerate() {
            let concept = match concept {
                el::Concept::Thing => Concept::Thing,
                el::Concept::Nothing => Concept::Nothing,
                el::Concept::Literal => Concept::Literal,
                el::Concept::Class => Concept::Class,
                el::Concept::Individual => Concept::Individual,
                el::Concept::Anonymous => Concept::Anonymous,
                _ => break,
            };
            let term = self.tables.concepts[position].1.expect("a name has a term");
            let name = self.name(concept, term);
            self.reduced.insert(term, Reduced::exact(name));
        }
    }

    fn terms(&mut self) -> &mut Terms {
        &mut self.tables.terms
    }

    /// A new concept with no structure.
    fn name(&mut self, concept: Concept, term: TermId) -> Expression {
        let name = Expression::of(ConceptId::from_index(self.ontology.concepts.len()));
        if concept.is_nominal() {
            self.add(Part::Cover(vec![!name, THING]), None);
        }
        self.ontology.concepts.push(concept);
        self.written.insert(name, term);
        name
    }

    fn property(&mut self, sort: Sort, term: TermId) -> Role {
        self.ontology.properties.push(sort);
        self.properties.push(term);
        Role(2 * (self.properties.len() as u32 - 1))
    }

    fn complex(&mut self, concept: Concept) -> Expression {
        let concepts = &mut self.ontology.concepts;
        Expression::of(*self.complex.entry(concept).or_insert_with_key(|concept| {
            concepts.push(concept.clone());
            ConceptId::from_index(concepts.len() - 1)
        }))
    }

    fn and(&mut self, members: impl IntoIterator<Item = Reduced>) -> Reduced {
        let members = Vec::from_iter(members);
        let mut all = Vec::from_iter(members.iter().map(|it| it.expression));
        all.sort_unstable();
        all.dedup();
        let expression = match all[..] {
            [] => !NOTHING,
            [only] => only,
            _ => self.complex(Concept::And(all)),
        };
        let within = members.iter().all(|it| it.within);
        Reduced { expression, within, covers: members.iter().all(|it| it.covers) }
    }

    fn or(&mut self, members: impl IntoIterator<Item = Reduced>) -> Reduced {
        !self.and(members.into_iter().map(Not::not))
    }

    fn some(&mut self, role: Role, filler: Expression) -> Expression {
        self.complex(Concept::AtLeast(1, role, filler))
    }

    fn add(&mut self, part: Part, axiom: Option<AxiomId>) {
        self.ontology.parts.push((part, axiom));
    }
}
