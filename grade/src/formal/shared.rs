//! A program or an ontology, and its certified closure.

use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::datalog::{RelationId, Value};
use whycert_certs::el::ConceptId;
use whycert_certs::{AxiomId, Evidence, StepId};
use whycert_engine::Modules;
use whycert_engine::view::Taxonomy;
use whycert_engine::view::{Derivation, Reason};
use whycert_syntax::owl::Notation;
use whycert_syntax::{Asked, Document, Reading};
use whycert_verdict::Checked;

use super::Settled;
use super::names::Names;
use crate::problem::Closure;
use crate::ungraded::Result;
use crate::{Outcome, Settings};

/// A theory, with what all the tasks about it can share.
pub(crate) struct SharedTheory {
    pub document: Document,
    pub order: Vec<AxiomId>,
    pub(super) closure: OnceLock<Arc<Closure>>,
    settled: Mutex<FxHashMap<String, Result<Settled>>>,
    pub(super) modules: OnceLock<Option<Modules>>,
    pub(super) names: OnceLock<Names>,
    /// How many subsumptions have been asked about that no module proves.
    pub(super) unproved: AtomicUsize,
}

impl SharedTheory {
    pub fn new(document: Document) -> Result<SharedTheory> {
        if matches!(&document, Document::Datalog(it) if !it.program().choices.is_empty()) {
            let cause =
                "the program has choices or functors, so a goal need not have one right answer";
            return Err(Outcome::BadTask.because(cause));
        }
        let (closure, settled, modules, names, unproved) = Default::default();
        let order = document.source_order();
        Ok(SharedTheory { order, document, closure, settled, modules, names, unproved })
    }

    /// The goals that have been settled ahead, by their text.
    pub(super) fn settled(&self) -> MutexGuard<'_, FxHashMap<String, Result<Settled>>> {
        self.settled.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn parse(text: &str) -> Result<SharedTheory> {
        // A task's distracting rules use relations that nothing fills.
        SharedTheory::new(Document::parse_with(text, Path::new("theory"), &Reading::lenient())?)
    }

    pub fn closure(&self, settings: &Settings) -> Result<Arc<Closure>> {
        // The prover may run other tasks while it waits for its own, so this must not block.
        if self.closure.get().is_none() {
            _ = self.closure.set(Arc::new(self.saturate(settings)?));
        }
        Ok(Arc::clone(self.closure.wait()))
    }

    fn saturate(&self, settings: &Settings) -> Result<Closure> {
        let reasoner = settings.reasoner(&self.document);
        let is_program = matches!(self.document, Document::Datalog(_));
        let checked = if is_program { reasoner.model()? } else { reasoner.classify()? };
        settings.require_decided(&checked.verified)?;
        Taxonomy::of(&checked).map_or_else(|| Ok(facts(&checked)), |it| subsumptions(&it))
    }

    /// A proof of an entailed goal, as lines that [`whycert_audit::read_steps`] takes.
    pub fn model_proof(&self, goal: &str, settings: &Settings) -> Result<String> {
        let module = self.module(Vec::new(), &[goal], &[]);
        let document = module.as_ref().unwrap_or(&self.document);
        let asked = document.ask(&[goal])?;
        let lines: Vec<String> = match &asked {
            Asked::Datalog(_, own) => {
                let verified = settings.reasoner(document).prove(&[goal])?.verified;
                let Evidence::Datalog(evidence) = &verified.certificate().evidence else {
                    unreachable!()
                };
                let printer = own.printer(&evidence.constants);
                StepId::all()
                    .map_while(|step| verified.fact(step))
                    .map(|it| printer.fact(it.0, it.1))
                    .collect()
            }
            Asked::Owl(_, own) => {
                let checked = settings.reasoner(document).prove(&[goal])?;
                let proof = Derivation::of(&checked).proof(0);
                let mut lines = Vec::new();
                for node in &proof.nodes {
                    let axiom = match node.reason {
                        Reason::Stated(at) | Reason::Axiom(at) => {
                            Some(&proof.axioms[at as usize].text)
                        }
                        Reason::Logic(_) => None,
                    };
                    lines.extend(axiom.into_iter().chain([&node.conclusion]).cloned());
                }
                lines.push(own.goal_in(0, Notation::Manchester));
                let mut seen = FxHashSet::default();
                lines.retain(|it| seen.insert(it.clone()));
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
                let relation = RelationId(fact[0]);
                asked.map(|it| it.printer(computed).fact(relation, &row)).unwrap_or_default()
            }
            Document::Owl(ontology) => {
                let text =
                    |concept| ontology.concept_text(ConceptId(concept), Notation::Functional);
                format!("SubClassOf({} {})", text(fact[0]), text(fact[1]))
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
            |row: &[Value]| [table.id.0].into_iter().chain(row.iter().map(|it| it.0)).collect();
        closure.facts.extend(table.true_rows().map(fact).zip(table.true_waves()));
    }
    closure.constants = evidence.constants.clone();
    closure
}

fn subsumptions(taxonomy: &Taxonomy) -> Result<Closure> {
    if !taxonomy.open().is_empty() || taxonomy.is_inconsistent() {
        return Err(Outcome::Undefined
            .because("the ontology is inconsistent, or its classification is not complete"));
    }
    let core = &taxonomy.ontology.ontology().core;
    let mut closure = Closure::default();
    closure.facts.extend(taxonomy.pairs().map(|(sub, sup)| (vec![sub.0, sup.0], 1)));
    for (part, _) in &core.parts {
        if let whycert_certs::el::Part::Sub(sub, sup) = *part {
            closure.facts.entry(vec![sub.0, sup.0]).and_modify(|wave| *wave = 0);
        }
    }
    closure.empty = Some(taxonomy.unsatisfiable().collect());
    Ok(closure)
}
