//! The concepts that an OWL certificate can speak of.

use whycert_certs::el::{self, Concept, ConceptId, RoleId};
use whycert_certs::{Evidence, Questions, Theory};
use whycert_kernel::Conclusion;
use whycert_syntax::{Asked, owl};
use whycert_verdict::Checked;

use crate::asserted::reachable;

/// The concepts of the ontology, the goals and the evidence, with their names.
#[derive(Clone, Copy)]
pub struct Concepts<'a> {
    /// The goals as they were read.
    pub asked: &'a owl::Asked<'a>,
    /// The ontology in core form.
    pub ontology: &'a el::Ontology,
    /// The goals in core form.
    pub questions: &'a el::Questions,
    /// The checked derivation and models.
    pub evidence: &'a el::Evidence,
}

impl<'a> Concepts<'a> {
    /// None unless the certificate is about an ontology.
    pub fn of(checked: &'a Checked) -> Option<Concepts<'a>> {
        let Asked::Owl(document, asked) = &checked.asked else { return None };
        let Theory::El(ontology) = document.theory() else { return None };
        let Questions::El(questions) = asked.questions() else { return None };
        let Evidence::El(evidence) = checked.evidence() else { return None };
        Some(Concepts { asked, ontology, questions, evidence })
    }

    /// The concept with an id that the kernel has checked.
    pub fn get(&self, id: ConceptId) -> Concept {
        let tables = [&self.ontology.core.concepts, &self.questions.core.concepts];
        let mut all = tables[0].iter().chain(tables[1]).chain(&self.evidence.concepts);
        *all.nth(id.index()).expect("the id was checked")
    }

    /// The concept in Manchester syntax.
    pub fn text(&self, id: ConceptId) -> String {
        self.asked.concept_text(id, &self.evidence.concepts)
    }

    /// Those of some names that are classes, individuals or values.
    pub fn named(&self, names: &[ConceptId]) -> Vec<String> {
        let is_named =
            |&&it: &&ConceptId| !matches!(self.get(it), Concept::StandIn | Concept::Datatype);
        names.iter().filter(is_named).map(|&it| self.text(it)).collect()
    }

    /// Whether a conclusion has an `only` that no axiom wrote. Ranges and functional properties are
    /// carried to their successors in this form.
    pub(super) fn is_internal(&self, conclusion: Conclusion) -> bool {
        let ends = match conclusion {
            Conclusion::Sub(sub, sup) | Conclusion::Link(sub, _, sup) => [sub, sup],
            Conclusion::Exists(class) => [class, class],
        };
        let stated = self.ontology.core.concepts.len() + self.questions.core.concepts.len();
        let parts = |id: ConceptId| match self.get(id) {
            _ if id.index() < stated => Vec::new(),
            Concept::And(left, right) => vec![left, right],
            Concept::Some(_, filler) => vec![filler],
            _ => Vec::new(),
        };
        reachable(ends, parts).into_iter().any(|it| matches!(self.get(it), Concept::Only(..)))
    }

    /// The individual or literal, if the concept holds just that.
    pub fn nominal(&self, id: ConceptId) -> Option<String> {
        let is_nominal =
            matches!(self.get(id), Concept::Individual | Concept::Anonymous | Concept::Value);
        let text = is_nominal.then(|| self.text(id))?;
        Some(text.strip_prefix('{')?.strip_suffix('}')?.into())
    }

    /// What has a successor in `filler`, in Manchester syntax.
    pub fn restriction(&self, role: RoleId, filler: ConceptId) -> String {
        let (role, text) = (self.asked.role_text(role), self.text(filler));
        match self.nominal(filler) {
            Some(value) => format!("{role} value {value}"),
            None if self.get(filler) == Concept::Class || !text.contains(' ') => {
                format!("{role} some {text}")
            }
            None => format!("{role} some ({text})"),
        }
    }
}
