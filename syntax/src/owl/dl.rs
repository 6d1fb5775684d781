//! The DL form of an ontology and its goals, and the text of whatever speaks of it.

use std::str::FromStr;
use std::sync::Arc;

use whycert_certs::dl::{Concept, ConceptId, Expression, Ontology, Role, Sort};

use super::names::Names;
use super::print::{self, Notation};
use super::reduce::Form;
use super::{Kind, MAX_NESTING, Op, TermId, Terms};

/// How many concepts one text may show. A certificate can share exponentially many.
const MAX_SHOWN: usize = 100_000;

/// How much of an ontology is asked about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Logic {
    /// All of it, in OWL 2 DL.
    #[default]
    Dl,
    /// The part that is in OWL 2 EL.
    El,
}

impl FromStr for Logic {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Logic, &'static str> {
        match &*word.to_ascii_lowercase() {
            "dl" => Ok(Logic::Dl),
            "el" => Ok(Logic::El),
            _ => Err("logic is `dl` or `el`"),
        }
    }
}

/// An ontology and some goals in DL form.
#[derive(Clone, Debug)]
pub struct Dl {
    pub(super) form: Form,
    pub(super) names: Arc<Names>,
    pub(super) supports_more: bool,
}

impl Dl {
    /// What the prover and the kernel take.
    pub fn ontology(&self) -> &Ontology {
        &self.form.ontology
    }

    /// Whether it says all of some axiom that the EL form does not.
    pub fn supports_more(&self) -> bool {
        self.supports_more
    }

    /// The ontology's terms, and then those of the goals and of the reduction.
    pub fn terms(&self) -> &Terms {
        &self.form.terms
    }

    /// The term of a concept that is a name.
    pub fn name_term(&self, concept: ConceptId) -> Option<TermId> {
        self.form.ontology.concepts.get(concept.index()).filter(|it| it.is_name())?;
        self.form.written.get(&Expression::of(concept)).copied()
    }

    /// The term of each property.
    pub fn property_terms(&self) -> &[TermId] {
        &self.form.properties
    }

    /// An expression in Manchester syntax. The concepts of the evidence are `extra`.
    pub fn expression_text(&self, expression: Expression, extra: &[Concept]) -> String {
        self.text(extra, |it| it.expression(expression, 0))
    }

    /// A role in Manchester syntax.
    pub fn role_text(&self, role: Role) -> String {
        self.text(&[], |it| it.role(role))
    }

    /// The IRI and the sort of a role's property. One IRI may name a property of each sort.
    pub fn property(&self, role: Role) -> Option<(&str, Sort)> {
        let position = role.property() as usize;
        Some((
            self.form.terms.text(*self.form.properties.get(position)?),
            self.form.ontology.properties[position],
        ))
    }

    fn text(&self, extra: &[Concept], make: impl FnOnce(&mut Writer) -> TermId) -> String {
        let mut writer = Writer { form: &self.form, extra, terms: Terms::default(), shown: 0 };
        let term = make(&mut writer);
        print::text(&writer.terms, &self.names, term, Notation::Manchester)
    }
}

/// Turns expressions and roles back into terms.
struct Writer<'a> {
    form: &'a Form,
    extra: &'a [Concept],
    terms: Terms,
    shown: usize,
}

impl Writer<'_> {
    fn role(&mut self, role: Role) -> TermId {
        let Some(&term) = self.form.properties.get(role.property() as usize) else {
            return self.terms.leaf(Op::Text, "…");
        };
        let term = self.terms.copy(&self.form.terms, term);
        if role.is_inverse() { self.terms.intern(Op::ObjectInverseOf, &[term]) } else { term }
    }

    /// Whether the expression reads better as its complement.
    fn is_negation(&self, expression: Expression) -> bool {
        match self.form.ontology.concepts.get(expression.concept().index()) {
            Some(Concept::And(members)) if members.iter().all(|it| it.is_complement()) => {
                !expression.is_complement()
            }
            _ => expression.is_complement(),
        }
    }

    fn expression(&mut self, expression: Expression, depth: usize) -> TermId {
        self.shown += 1;
        let mut concepts = self.form.ontology.concepts.iter().chain(self.extra);
        let concept = concepts.nth(expression.concept().index());
        let Some(concept) = concept.filter(|_| depth <= MAX_NESTING && self.shown <= MAX_SHOWN)
        else {
            return self.terms.leaf(Op::Text, "…");
        };
        if let Some(&term) = self.form.written.get(&expression) {
            let term = self.terms.copy(&self.form.terms, term);
            return match self.terms.op(term).kind() {
                Kind::Individual | Kind::Literal => self.terms.intern(Op::ObjectOneOf, &[term]),
                _ => term,
            };
        }
        let is_complement = expression.is_complement();
        let is_plain = is_complement && self.form.written.contains_key(&!expression);
        let (op, args) = match *concept {
            Concept::And(ref members) if !is_plain => {
                let member = |&it: &Expression| {
                    self.expression(if is_complement { !it } else { it }, depth + 1)
                };
                let op = if is_complement { Op::ObjectUnionOf } else { Op::ObjectIntersectionOf };
                (op, members.iter().map(member).collect())
            }
            Concept::AtLeast(1, role, filler) if is_complement && self.is_negation(filler) => (
                Op::ObjectAllValuesFrom,
                vec![self.role(role), self.expression(!filler, depth + 1)],
            ),
            Concept::AtLeast(1, role, filler) if !is_complement => {
                let (role, filler) = (self.role(role), self.expression(filler, depth + 1));
                match (self.terms.op(filler), self.terms.args(filler)) {
                    (Op::ObjectOneOf, &[only]) => (Op::ObjectHasValue, vec![role, only]),
                    _ => (Op::ObjectSomeValuesFrom, vec![role, filler]),
                }
            }
            Concept::AtLeast(count @ (0 | 2..), role, filler) if count > 0 || !is_complement => {
                let sort = self.form.ontology.properties.get(role.property() as usize);
                let op = match (is_complement, sort == Some(&Sort::Data)) {
                    (false, false) => Op::ObjectMinCardinality,
                    (false, true) => Op::DataMinCardinality,
                    (true, false) => Op::ObjectMaxCardinality,
                    (true, true) => Op::DataMaxCardinality,
                };
                let number =
                    self.terms.leaf(Op::Number, &(count - u32::from(is_complement)).to_string());
                (op, vec![number, self.role(role), self.expression(filler, depth + 1)])
            }
            _ if is_complement => {
                (Op::ObjectComplementOf, vec![self.expression(!expression, depth + 1)])
            }
            Concept::HasSelf(role) => (Op::ObjectHasSelf, vec![self.role(role)]),
            _ => return self.terms.leaf(Op::Text, "…"),
        };
        self.terms.intern(op, &args)
    }
}
