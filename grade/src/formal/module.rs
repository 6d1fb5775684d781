//! Questions about a large theory, in time that does not grow with it.
//!
//! A "yes" is verified of the few axioms that bear on it. A "no" is about the whole, so it is read
//! from one verified classification where that has it.

use std::sync::atomic::Ordering;

use whycert_certs::datalog::Literal;
use whycert_certs::el::{Axiom, Concept};
use whycert_certs::{AxiomId, Text};
use whycert_engine::Modules;
use whycert_syntax::{Document, owl};

use super::SharedTheory;
use crate::Settings;
use crate::problem::Fact;

/// With fewer axioms than this, the whole is as quick as a module.
const LARGE: usize = 1_000;
/// A classification costs about as much as so many questions to the whole ontology.
const QUESTIONS_PER_CLASSIFICATION: usize = 20;

impl SharedTheory {
    fn large_ontology(&self) -> Option<&owl::Document> {
        let Document::Owl(ontology) = &self.document else { return None };
        Some(ontology).filter(|_| self.order.len() >= LARGE)
    }

    /// The axioms that bear on the statements and the typed goals, with the cited ones, if this is
    /// a large ontology and they are few.
    pub(super) fn module(
        &self,
        mut statements: Vec<Text>,
        goals: &[&str],
        cited: &[AxiomId],
    ) -> Option<Document> {
        let ontology = self.large_ontology()?;
        for goal in goals {
            statements.push(ontology.canonical_goal(goal).ok()?);
        }
        let modules = self.modules.get_or_init(|| Modules::new(ontology)).as_ref()?;
        modules.of(ontology, &statements, cited).map(Document::Owl)
    }

    /// The rules and the stated facts, if this is a large program with no negation or aggregate. What
    /// follows from those follows from the whole.
    pub(super) fn stated_part(&self, statements: &[Text]) -> Option<Document> {
        let Document::Datalog(document) = &self.document else { return None };
        let mut literals = document.program().rules.iter().flat_map(|it| &it.body);
        let is_small = self.order.len() < LARGE + document.program().rules.len();
        if is_small || literals.any(|it| matches!(it, Literal::Lacks(_) | Literal::Aggregate(_))) {
            return None;
        }
        let stated = statements.iter().filter_map(|it| document.find_axiom(it).ok());
        Some(Document::Datalog(document.with_facts(&stated.collect())))
    }

    /// Whether the classification shows that the goal does not follow. It is made once enough goals
    /// have gone without it.
    pub(super) fn is_classified_apart(&self, goal: &str, settings: &Settings) -> bool {
        let Some(ontology) = self.large_ontology() else { return false };
        let Some(pair) = named_pair(ontology, goal) else { return false };
        let theory = ontology.ontology();
        // Beyond EL, a classification may take any time.
        if self.unproved.fetch_add(1, Ordering::Relaxed) == QUESTIONS_PER_CLASSIFICATION
            && !theory.axioms.contains(&Axiom::Partial)
        {
            _ = self.closure(settings);
        }
        pair.iter().all(|&it| theory.core.concepts[it as usize] == Concept::Class)
            && self.closure.get().is_some_and(|it| it.wave(&pair).is_none())
    }
}

/// The two classes of a typed goal that puts one name below another.
pub(super) fn named_pair(ontology: &owl::Document, goal: &str) -> Option<Fact> {
    let text = ontology.canonical_goal(goal).ok().filter(|it| !it.contains('\\'))?;
    let (sub, sup) = text.strip_prefix("SubClassOf(<")?.strip_suffix(">)")?.split_once("> <")?;
    Some(vec![ontology.class(sub)?.0, ontology.class(sup)?.0])
}
