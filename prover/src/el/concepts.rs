//! The table of concepts, which grows as the reasoning names new ones.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use whycert_certs::el::{Concept, ConceptId};

/// The concepts of an ontology and its questions, then any further ones. Clones share the former.
#[derive(Clone)]
pub struct Concepts {
    stated: Arc<Stated>,
    further: Vec<Concept>,
    further_ids: FxHashMap<Concept, ConceptId>,
}

struct Stated {
    concepts: Vec<Concept>,
    is_data: Vec<bool>,
    /// A compact copy of what the concepts are, for scans over many facts.
    shapes: Vec<Shape>,
    /// Built on first use, as most ontologies need no further concept.
    ids: OnceLock<FxHashMap<Concept, ConceptId>>,
}

/// What a concept is to a classification and to a model.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Complex or built in: a model does not list it.
    Unlisted,
    /// A name that only models list.
    Listed,
    /// A named class or individual.
    Classified,
}

impl Concepts {
    pub fn new(concepts: Vec<Concept>) -> Concepts {
        let mut is_data = Vec::with_capacity(concepts.len());
        for concept in &concepts {
            is_data.push(match *concept {
                Concept::Literal | Concept::Datatype | Concept::Value => true,
                Concept::And(first, _) => is_data[first],
                _ => false,
            });
        }
        let shape = |concept: &Concept| match concept {
            Concept::Class | Concept::Individual => Shape::Classified,
            Concept::StandIn | Concept::Anonymous | Concept::Datatype | Concept::Value => {
                Shape::Listed
            }
            _ => Shape::Unlisted,
        };
        let shapes = concepts.iter().map(shape).collect();
        let stated = Arc::new(Stated { concepts, is_data, shapes, ids: OnceLock::new() });
        Concepts { stated, further: Vec::new(), further_ids: FxHashMap::default() }
    }

    pub fn len(&self) -> usize {
        self.stated.concepts.len() + self.further.len()
    }

    #[inline]
    pub fn get(&self, id: ConceptId) -> Concept {
        match self.stated.concepts.get(id.index()) {
            Some(&concept) => concept,
            None => self.further[id.index() - self.stated.concepts.len()],
        }
    }

    /// Each concept with its id, ascending.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (ConceptId, Concept)> {
        ConceptId::below(self.len()).map(|id| (id, self.get(id)))
    }

    pub fn is_stated(&self, id: ConceptId) -> bool {
        id.index() < self.stated.concepts.len()
    }

    /// Whether this is a stated set of data values.
    pub fn is_data(&self, id: ConceptId) -> bool {
        self.stated.is_data.get(id.index()) == Some(&true)
    }

    #[inline]
    pub fn shape(&self, id: ConceptId) -> Shape {
        self.stated.shapes.get(id.index()).copied().unwrap_or(Shape::Unlisted)
    }

    /// The id of a complex concept, which is added if it is new.
    pub fn intern(&mut self, concept: Concept) -> ConceptId {
        let stated = self.stated.ids.get_or_init(|| {
            let concepts = self.stated.concepts.iter().copied();
            concepts.zip(ConceptId::all()).filter(|&(concept, _)| is_complex(concept)).collect()
        });
        if let Some(&id) = stated.get(&concept) {
            return id;
        }
        let next = ConceptId::from_index(self.len());
        *self.further_ids.entry(concept).or_insert_with(|| {
            self.further.push(concept);
            next
        })
    }

    /// A table of the stated concepts alone.
    pub fn stated(&self) -> Concepts {
        let stated = Arc::clone(&self.stated);
        Concepts { stated, further: Vec::new(), further_ids: FxHashMap::default() }
    }

    pub fn into_further(self) -> Vec<Concept> {
        self.further
    }
}

/// Whether the concept is made of roles or other concepts.
pub fn is_complex(concept: Concept) -> bool {
    matches!(
        concept,
        Concept::And(..) | Concept::Some(..) | Concept::HasSelf(_) | Concept::Only(..)
    )
}

/// Whether the concept has exactly one element.
pub fn is_nominal(concept: Concept) -> bool {
    matches!(concept, Concept::Individual | Concept::Anonymous | Concept::Value)
}
