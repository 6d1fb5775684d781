//! The background that says which datatypes and values lie within, or apart from, which.

use whycert_certs::el::{Concept, ConceptId, Part};

use super::{Reduced, Tables};
use crate::owl::literal::{self, Value};
use crate::owl::vocabulary::is_built_in;
use crate::owl::{Op, TermId};

/// The datatypes that are reasoned with exactly, each after its parent. Children of one parent are
/// disjoint, and leave out of it more values than any model can have elements.
const TREE: [(&str, Option<&str>); 20] = [
    ("PlainLiteral", None),
    ("string", Some("PlainLiteral")),
    ("normalizedString", Some("string")),
    ("token", Some("normalizedString")),
    ("NMTOKEN", Some("token")),
    ("Name", Some("NMTOKEN")),
    ("NCName", Some("Name")),
    ("real", None),
    ("rational", Some("real")),
    ("decimal", Some("rational")),
    ("integer", Some("decimal")),
    ("nonNegativeInteger", Some("integer")),
    ("dateTime", None),
    ("dateTimeStamp", Some("dateTime")),
    ("XMLLiteral", None),
    ("hexBinary", None),
    ("base64Binary", None),
    ("anyURI", None),
    ("float", None),
    ("double", None),
];

fn position(name: &str) -> Option<usize> {
    TREE.iter().position(|(it, _)| *it == name)
}

/// What is known of a concept of the data sort.
enum Datum {
    /// The datatype at this position of the tree.
    Tree(usize),
    /// A datatype of OWL 2 that is not in the tree, and the least one there that holds it.
    Beyond(String, Option<&'static str>),
    Value(Value),
}

impl Tables {
    /// A datatype outside the standard namespaces is any set of values that the axioms allow.
    pub(super) fn datatype(&mut self, term: TermId) -> Reduced {
        let id = self.name(Concept::Datatype, term);
        let custom = !is_built_in(Op::Datatype, self.terms.text(term));
        if custom || matches!(self.datum(id), Some(Datum::Tree(_))) {
            return Reduced::exact(id);
        }
        Reduced::opaque(id)
    }

    /// Relates all the datatypes and values, if there is one among the concepts from `new` on.
    pub(super) fn relate_data(&mut self, new: usize) {
        let ids = |from: usize| (from..self.concepts.len()).map(ConceptId::from_index);
        if !ids(new).any(|id| self.datum(id).is_some()) {
            return;
        }
        let data: Vec<_> = ids(0).filter_map(|id| Some((id, self.datum(id)?))).collect();
        let mut used = [None; TREE.len()];
        for (id, datum) in &data {
            if let Datum::Tree(at) = datum {
                used[*at] = Some(*id);
            }
        }
        let nearest_used = |name: Option<&str>| {
            std::iter::successors(name.and_then(position), |&at| TREE[at].1.and_then(position))
                .find_map(|at| used[at])
        };

        let mut children = Vec::new();
        for (id, datum) in &data {
            let parent = match datum {
                Datum::Tree(at) => nearest_used(TREE[*at].1),
                Datum::Beyond(_, above) => nearest_used(*above),
                Datum::Value(value) => {
                    let mut least_first = TREE.iter().zip(used).rev();
                    least_first.find_map(|((name, _), it)| it.filter(|_| value.is_in(name)))
                }
            };
            if let Some(parent) = parent {
                self.background(Part::Sub(*id, parent));
            }
            match datum {
                Datum::Beyond(name, _) => self.place_values(*id, name, &data),
                _ => children.push((parent, *id)),
            }
        }
        children.sort_unstable();
        for siblings in children.chunk_by(|a, b| a.0 == b.0) {
            self.disjoint(siblings.iter().map(|it| it.1).collect(), None);
        }
    }

    /// Puts each value within, or apart from, a datatype that is not in the tree.
    fn place_values(&mut self, datatype: ConceptId, name: &str, data: &[(ConceptId, Datum)]) {
        let mut apart = vec![datatype];
        for (id, datum) in data {
            match datum {
                Datum::Value(value) if value.is_in(name) => {
                    self.background(Part::Sub(*id, datatype))
                }
                Datum::Value(_) => apart.push(*id),
                _ => {}
            }
        }
        self.disjoint(apart, None);
    }

    fn datum(&self, id: ConceptId) -> Option<Datum> {
        match self.concepts[id] {
            (Concept::Value, Some(term)) => Value::of(&self.terms, term).map(Datum::Value),
            (Concept::Datatype, Some(term)) => {
                let name = literal::local_name(self.terms.text(term))?;
                let beyond = || Some(Datum::Beyond(name.to_owned(), literal::beyond_el(name)?));
                position(name).map(Datum::Tree).or_else(beyond)
            }
            _ => None,
        }
    }
}
