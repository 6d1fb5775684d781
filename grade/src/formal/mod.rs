//! Tasks whose theory is a program or an ontology.

mod chain;
mod depth;
mod prose;
mod refute;
mod shared;

pub(crate) use shared::SharedTheory;

use std::sync::Arc;

use whycert_certs::datalog::{self, Term, Value};
use whycert_certs::el::{Concept, ConceptId};
use whycert_certs::{AxiomId, Questions, Theory};
use whycert_kernel::Statement;
use whycert_prover as prover;
use whycert_syntax::{Asked, Document};

use crate::problem::{Closure, Decision, Fact, Problem};
use crate::ungraded::Result;
use crate::verify::verify;
use crate::{Label, Outcome, Settings, Task};
use chain::Aim;
use depth::depth;

pub(crate) struct FormalProblem<'a> {
    pub source: Arc<SharedTheory>,
    pub task: &'a Task,
}

impl Problem for FormalProblem<'_> {
    fn decide(&mut self, proof: Option<&str>, settings: &Settings) -> Result<Decision> {
        let document = &self.source.document;
        let goals: Vec<&str> =
            [&self.task.goal].into_iter().chain(&self.task.opposite).map(|it| &**it).collect();
        let (theory, asked) = (document.theory(), ground(document, &goals)?);
        let prove = |budget: &_| prover::prove(theory, asked.questions(), budget);
        let verified = verify(theory, asked.questions(), settings, prove)?;
        if verified.outcomes().len() < goals.len() {
            return Err(
                Outcome::OverBudget.because("neither a proof nor a counter-model was found")
            );
        }
        let found: Vec<_> = verified.outcomes().iter().flatten().map(|it| &it.statement).collect();
        let (label, proved) = match found[..] {
            [Statement::Entailed(_), Statement::Entailed(_)] => (None, None),
            [Statement::Entailed(_), ..] => (Some(Label::True), Some(0)),
            [_, Statement::Entailed(_)] => (Some(Label::False), Some(1)),
            [Statement::NotEntailed(_)] => (Some(Label::False), None),
            _ => (Some(Label::Unknown), None),
        };
        let aim = proved.map_or(Aim::Refute(&goals), |it| Aim::Prove(goals[it]));
        Ok(Decision {
            label,
            depth: proved.and_then(|goal| depth(theory, &verified, goal)),
            contradiction: label.is_none().then(|| self.task.goal.clone()),
            chain: proof
                .map(|text| chain::follow(&self.source, text, aim, settings))
                .transpose()?,
        })
    }

    fn statement(&mut self) -> Result<(&Theory, Questions)> {
        let document = &self.source.document;
        Ok((document.theory(), ground(document, &[&self.task.goal])?.questions().clone()))
    }

    fn numbered(&self, number: u32) -> Option<AxiomId> {
        let SharedTheory { document, order, .. } = &*self.source;
        Some(order[order.binary_search_by_key(&number, |&it| document.axiom_number(it)).ok()?])
    }

    fn number(&self, axiom: AxiomId) -> Option<u32> {
        Some(self.source.document.axiom_number(axiom))
    }

    fn quoted(&mut self, text: &str) -> Option<AxiomId> {
        self.source.document.find_axiom(text).ok()
    }

    fn split<'t>(&self, line: &'t str) -> Vec<&'t str> {
        match self.source.document {
            Document::Datalog(_) if !line.contains('"') => line.split_inclusive(").").collect(),
            _ => vec![line],
        }
    }

    fn fact(&mut self, text: &str) -> Option<Fact> {
        let asked = self.source.document.ask(&[text.trim_end_matches('.')]).ok()?;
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
                [Some(atom.relation)].into_iter().chain(atom.terms.iter().map(cell)).collect()
            }
            (Theory::El(ontology), Questions::El(questions)) => {
                let &[(sub, sup)] = &questions.goals[0].inclusions[..] else { return None };
                let is_name = |it: ConceptId| {
                    matches!(
                        ontology.core.concepts.get(it as usize),
                        Some(Concept::Class | Concept::Thing | Concept::Nothing)
                    )
                };
                (is_name(sub) && is_name(sup)).then(|| vec![sub, sup])
            }
            _ => None,
        }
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
