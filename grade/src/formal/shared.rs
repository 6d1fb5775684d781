//! A program or an ontology, and its certified closure.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use whycert_certs::datalog::Value;
use whycert_certs::el::{Concept, ConceptId, NOTHING};
use whycert_certs::{AxiomId, Evidence, Theory};
use whycert_check::Checked;
use whycert_kernel::Statement;
use whycert_prover as prover;
use whycert_syntax::owl::{self, Notation};
use whycert_syntax::{Asked, Document};

use crate::problem::Closure;
use crate::ungraded::Result;
use crate::verify::verify;
use crate::{Outcome, Settings};

/// A theory, with what all the tasks about it can share.
pub(crate) struct SharedTheory {
    pub document: Document,
    pub(super) order: Vec<AxiomId>,
    pub(super) closure: OnceLock<Arc<Closure>>,
}

impl SharedTheory {
    pub fn new(document: Document) -> SharedTheory {
        SharedTheory { order: document.source_order(), document, closure: OnceLock::new() }
    }

    pub fn parse(text: &str) -> Result<SharedTheory> {
        Ok(SharedTheory::new(Document::parse(text, Path::new("theory"))?))
    }

    pub fn closure(&self, settings: &Settings) -> Result<Arc<Closure>> {
        // The prover may run other tasks while it waits for its own, so this must not block.
        if self.closure.get().is_none() {
            _ = self.closure.set(Arc::new(self.saturate(settings)?));
        }
        Ok(Arc::clone(self.closure.wait()))
    }

    fn saturate(&self, settings: &Settings) -> Result<Closure> {
        let (theory, asked) = (self.document.theory(), self.document.ask(&[])?);
        let proof = match theory {
            Theory::Datalog(program) => prover::datalog::model(program, &settings.budget)?,
            Theory::El(ontology) => prover::el::classify(ontology, &settings.budget)?,
        };
        let verified = verify(theory, asked.questions(), proof, settings)?;
        let checked = Checked { asked, verified, seconds: Default::default() };
        match (&self.document, checked.findings().next().map(|it| &it.statement)) {
            (Document::Owl(ontology), Some(Statement::Classification(it))) => {
                subsumptions(ontology, it)
            }
            _ => Ok(facts(&checked)),
        }
    }

    /// A proof of an entailed goal, as lines that [`whycert_audit::read_steps`] takes.
    pub fn model_proof(&self, goal: &str, settings: &Settings) -> Result<String> {
        let (theory, asked) = (self.document.theory(), self.document.ask(&[goal])?);
        let lines: Vec<String> = match &asked {
            Asked::Datalog(_, own) => {
                let proof = prover::prove(theory, asked.questions(), &settings.budget)?;
                let verified = verify(theory, asked.questions(), proof, settings)?;
                let Evidence::Datalog(evidence) = &verified.certificate().evidence else {
                    unreachable!()
                };
                let printer = own.printer(&evidence.constants);
                (0..)
                    .map_while(|step| verified.fact(step))
                    .map(|it| printer.fact(it.0, it.1))
                    .collect()
            }
            Asked::Owl(_, own) => {
                let Document::Owl(ontology) = &self.document else { unreachable!() };
                let sets = crate::lists::certified(
                    prover::explain::Kind::Justifications,
                    false,
                    (theory, asked.questions()),
                    settings,
                )?;
                let mut lines: Vec<_> = sets
                    .of(0)
                    .iter()
                    .map(|&it| ontology.axiom_in(it, Notation::Functional))
                    .collect();
                let goal = own.goal_in(0, Notation::Functional);
                lines.extend((!lines.contains(&goal)).then_some(goal));
                lines
            }
        };
        Ok(lines.join("\n"))
    }

    pub fn fact_text(&self, fact: &[u32]) -> String {
        match &self.document {
            Document::Datalog(program) => {
                let row: Vec<_> = fact[1..].iter().map(|&it| Value(it)).collect();
                let (asked, closure) = (program.ask(&[]), self.closure.get());
                let computed = closure.map_or(&[][..], |it| &it.constants);
                asked.map(|it| it.printer(computed).fact(fact[0], &row)).unwrap_or_default()
            }
            Document::Owl(ontology) => {
                let text =
                    |&concept: &ConceptId| ontology.concept_text(concept, Notation::Functional);
                format!("SubClassOf({} {})", text(&fact[0]), text(&fact[1]))
            }
        }
    }
}

fn facts(checked: &Checked) -> Closure {
    let mut closure = Closure::default();
    let (Some(model), Evidence::Datalog(evidence)) = (checked.model(), checked.evidence()) else {
        return closure;
    };
    for table in model.tables() {
        let fact =
            |row: &[Value]| [table.id].into_iter().chain(row.iter().map(|it| it.0)).collect();
        closure.facts.extend(table.true_rows().map(fact).zip(table.true_waves()));
    }
    closure.constants = evidence.constants.clone();
    closure
}

fn subsumptions(
    ontology: &owl::Document,
    found: &whycert_kernel::Classification,
) -> Result<Closure> {
    let core = &ontology.ontology().core;
    let is_class = |&concept: &ConceptId| core.concepts[concept as usize] == Concept::Class;
    if !found.open.is_empty() || found.unsatisfiable.contains(&whycert_certs::el::THING) {
        return Err(Outcome::Undefined
            .because("the ontology is inconsistent, or its classification is not complete"));
    }
    let mut closure = Closure::default();
    for sub in ontology.ontology().subjects().filter(is_class) {
        let nothing = found.unsatisfiable.binary_search(&sub).ok().map(|_| NOTHING);
        let above = found.above.of(sub).iter().copied().filter(is_class).chain(nothing);
        closure.facts.extend(above.map(|sup| (vec![sub, sup], 1)));
    }
    for (part, _) in &core.parts {
        if let whycert_certs::el::Part::Sub(sub, sup) = *part {
            closure.facts.entry(vec![sub, sup]).and_modify(|wave| *wave = 0);
        }
    }
    closure.empty = Some(found.unsatisfiable.iter().copied().collect());
    Ok(closure)
}
