//! Tasks whose theory is a program or an ontology.

mod chain;
mod layout;
mod module;
mod names;
mod refute;
mod settle;
mod shared;

pub(crate) use shared::SharedTheory;

use std::sync::Arc;

use whycert_audit::Sort;
use whycert_certs::datalog::{self, Term, Value};
use whycert_certs::el::{Concept, ConceptId};
use whycert_certs::{AxiomId, Questions, Theory};
use whycert_syntax::{Asked, Document};

use crate::problem::{Closure, Decision, Fact, Problem, Question};
use crate::ungraded::Result;
use crate::{Label, Outcome, Settings, Task};
use settle::Settled;

pub(crate) struct FormalProblem<'a> {
    pub source: Arc<SharedTheory>,
    pub task: &'a Task,
}

impl Problem for FormalProblem<'_> {
    fn decide(&mut self, proof: Option<&str>, settings: &Settings) -> Result<Decision> {
        let goals: Vec<&str> =
            [&self.task.goal].into_iter().chain(&self.task.opposite).map(|it| &**it).collect();
        let (label, proved) = match self.source.settle(&goals, settings)?[..] {
            [Settled::Entailed(_), Settled::Entailed(_)] => (None, None),
            [Settled::Entailed(depth), ..] => (Some(Label::True), Some((goals[0], depth))),
            [_, Settled::Entailed(depth)] => (Some(Label::False), Some((goals[1], depth))),
            [Settled::NotEntailed] => (Some(Label::False), None),
            _ => (Some(Label::Unknown), None),
        };
        Ok(Decision {
            label,
            depth: proved.map(|it| it.1),
            contradiction: label.is_none().then(|| self.task.goal.clone()),
            chain: proof
                .map(|text| {
                    chain::follow(&self.source, text, &goals, proved.map(|it| it.0), settings)
                })
                .transpose()?,
        })
    }

    fn question(&self) -> Result<Question<'_>> {
        Ok(Question::Asked(ground(&self.source.document, &[&self.task.goal])?))
    }

    fn numbered(&self, number: u32) -> Option<AxiomId> {
        let SharedTheory { document, order, .. } = &*self.source;
        Some(order[order.binary_search_by_key(&number, |&it| document.axiom_number(it)).ok()?])
    }

    fn number(&self, axiom: AxiomId) -> Option<u32> {
        Some(self.source.document.axiom_number(axiom))
    }

    fn sort(&self, axiom: AxiomId) -> Option<Sort> {
        Sort::of(&self.source.document, axiom)
    }

    fn quoted(&mut self, text: &str) -> Option<AxiomId> {
        let find = |text: &str| self.source.document.find_axiom(text).ok();
        find(text)
            .or_else(|| text.contains('⊑').then(|| find(&text.replace('⊑', " SubClassOf ")))?)
    }

    fn leading<'t>(&mut self, text: &'t str) -> Option<&'t str> {
        let written = whycert_audit::read_steps(&self.source.document, text);
        let own = &written.origins.first()?.text;
        text.get(..own.len()).filter(|it| it == own)
    }

    fn split<'t>(&self, line: &'t str) -> Vec<&'t str> {
        match self.source.document {
            Document::Datalog(_) if !line.contains('"') => line.split_inclusive(").").collect(),
            _ => vec![line],
        }
    }

    fn has_name_in(&self, sentence: &str) -> bool {
        self.source.names.get_or_init(|| names::Names::of(&self.source.document)).are_in(sentence)
    }

    fn fact(&mut self, text: &str) -> Option<Fact> {
        let text = text.trim_end_matches('.');
        if let Document::Owl(ontology) = &self.source.document
            && let Some(pair) = module::named_pair(ontology, text)
        {
            return Some(pair);
        }
        let asked = self.source.document.ask(&[text]).ok()?;
        match (self.source.document.theory(), asked.questions()) {
            (Theory::Datalog(program), Questions::Datalog(questions)) => {
                let (atom, computed) =
                    (&questions.goals[0].atom, &self.source.closure.get()?.constants);
                // A constant that is new to the program may be one that its rules compute.
                let cell = |term: &Term| {
                    let Term::Value(value) = *term else { return None };
                    let datalog::Meaning::Constant(position) = value.meaning() else {
                        return Some(value.0);
                    };
                    let Some(new) = position.checked_sub(program.constants.len()) else {
                        return Some(value.0);
                    };
                    let position =
                        computed.iter().position(|it| *it == questions.constants[new])?;
                    Some(Value::constant(program.constants.len() + position)?.0)
                };
                [Some(atom.relation.0)].into_iter().chain(atom.terms.iter().map(cell)).collect()
            }
            (Theory::El(ontology), Questions::El(questions)) => {
                let &[(sub, sup)] = &questions.goals[0].inclusions[..] else { return None };
                let is_name = |it: ConceptId| {
                    matches!(
                        ontology.core.concepts.get(it.index()),
                        Some(Concept::Class | Concept::Thing | Concept::Nothing)
                    )
                };
                (is_name(sub) && is_name(sup)).then(|| vec![sub.0, sup.0])
            }
            _ => None,
        }
    }

    fn canonical(&self, text: &str) -> Option<String> {
        let Document::Owl(ontology) = &self.source.document else { return None };
        Some(ontology.canonical_goal(text.trim_end_matches('.')).ok()?.to_string())
    }

    fn count_entailed(&self, texts: &[&str], settings: &Settings) -> Result<usize> {
        let settled = self.source.settle(texts, settings)?;
        Ok(settled.iter().filter(|it| matches!(it, Settled::Entailed(_))).count())
    }

    fn fact_text(&self, fact: &[u32]) -> String {
        self.source.fact_text(fact)
    }

    fn closure(&mut self, settings: &Settings) -> Result<Arc<Closure>> {
        self.source.closure(settings)
    }
}

fn ground<'a>(document: &'a Document, goals: &[&str]) -> Result<Asked<'a>> {
    let asked = document.ask(goals)?;
    match asked.goals().any(|goal| asked.has_variables(goal)) {
        true => Err(Outcome::BadTask.because("the goal has variables")),
        false => Ok(asked),
    }
}

/// Whether [`ground`] takes the goal. For an ontology this takes no copy of its tables.
fn is_ground(document: &Document, goal: &str) -> bool {
    match document {
        Document::Owl(ontology) => ontology.canonical_goal(goal).is_ok(),
        Document::Datalog(_) => ground(document, &[goal]).is_ok(),
    }
}
