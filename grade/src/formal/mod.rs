//! Tasks whose theory is a program or an ontology.

mod source;

pub(crate) use source::Source;

use std::sync::Arc;

use whycert_audit::{Audit, Posed, Rules, read_steps};
use whycert_certs::datalog::{self, Term, Value};
use whycert_certs::el::{Concept, ConceptId};
use whycert_certs::{AxiomId, Claim, Evidence, Questions, StepId, Theory};
use whycert_check::el_citations;
use whycert_kernel::{Statement, Verified};
use whycert_prover as prover;
use whycert_syntax::{Asked, Document};

use crate::score::{Chain, MAX_STEPS, too_long};
use crate::subject::{Closure, Decision, Fact, Subject};
use crate::trouble::{Result, check, verify};
use crate::{Label, Length, Mistake, Outcome, Reading, Settings, Task};

pub(crate) struct Formal<'a> {
    pub source: Arc<Source>,
    pub task: &'a Task,
}

impl Formal<'_> {
    fn follow(&self, text: &str, goal: Option<&str>, settings: &Settings) -> Result<Chain> {
        let document = &self.source.document;
        let mut written = read_steps(document, text);
        if written.steps.len() > MAX_STEPS {
            return Err(too_long());
        }
        written.goals.clear();
        let posed = written.pose(goal.as_slice())?;
        if posed.linked.steps.iter().all(|it| it.conclusion.is_none()) {
            let unread = (posed.skipped.len() + posed.linked.steps.len()) as u32;
            return Ok(Chain { unread, ..Chain::default() });
        }
        let rules =
            Rules { stated_premises_only: true, ignore_unsupported: settings.ignore_unsupported };
        let (proof, draft) = posed.elaborate(rules, &settings.budget)?;
        let verified = check(document.theory(), posed.asked.questions(), proof, settings)?;
        let audit = draft.confirm(&posed, &verified, &settings.kernel)?;
        Ok(chain(&posed, &audit, text, settings.show_reading))
    }
}

fn chain(posed: &Posed, audit: &Audit, text: &str, show_reading: bool) -> Chain {
    let mistake = |(kind, step): (_, usize)| Mistake {
        kind,
        step: Some(step as u32 + 1),
        text: posed.origins[step].text.clone(),
    };
    let errors: Vec<_> = audit.faults().map(mistake).collect();
    let mut waiting: Vec<_> = audit.goals.iter().filter_map(|it| it.step).collect();
    let (reaches_goal, mut is_used) = (!waiting.is_empty(), vec![false; audit.steps.len()]);
    while let Some(step) = waiting.pop() {
        if !std::mem::replace(&mut is_used[step], true) {
            waiting.extend(&audit.steps[step].uses);
        }
    }
    if matches!(posed.asked, Asked::Owl(..)) {
        spare_lemmas(posed, audit, &mut is_used);
    }
    let stated =
        posed.linked.steps.iter().map(|it| it.conclusion.map(|goal| posed.asked.goal_text(goal)));
    let is_inference = |it: &Option<String>| {
        it.as_ref().is_some_and(|it| posed.asked.document().find_axiom(it).is_err())
    };
    let length = Length {
        steps: (audit.steps.len() + idle_rules(posed, &is_used, text)) as u32,
        used_steps: is_used.iter().filter(|&&it| it).count() as u32,
        inferences: stated.clone().filter(is_inference).count() as u32,
    };
    let mut reading = Vec::new();
    if show_reading {
        let lines: Vec<_> = text.lines().collect();
        let mut all: Vec<_> = posed.origins.iter().map(|it| it.line).zip(stated).collect();
        all.extend(posed.skipped.iter().map(|&line| (line, None)));
        all.sort_by_key(|it| it.0);
        let text =
            |line: usize| lines.get(line.wrapping_sub(1)).copied().unwrap_or_default().into();
        reading.extend(all.into_iter().map(|(line, read)| Reading { text: text(line), read }));
    }
    let is_valid = reaches_goal && audit.first_fault(false).is_none();
    Chain { is_valid, length, errors, reaches_goal, unread: posed.skipped.len() as u32, reading }
}

/// An OWL step follows from any premises that entail it, so the goal never needs a lemma. One for
/// each line that the goal does use is no padding, if it rests on such lines alone.
fn spare_lemmas(posed: &Posed, audit: &Audit, is_used: &mut [bool]) {
    let (steps, mut allowed) = (&posed.linked.steps, is_used.iter().filter(|&&it| it).count());
    for (position, step) in audit.steps.iter().enumerate() {
        let is_new = steps[..position].iter().all(|it| it.conclusion != steps[position].conclusion);
        let is_lemma = !step.uses.is_empty() && step.uses.iter().all(|&it| is_used[it]);
        if allowed > 0 && !is_used[position] && is_new && is_lemma {
            (is_used[position], allowed) = (true, allowed - 1);
        }
    }
}

/// A Datalog rule on a line of its own is no step, yet it is padding unless a step that the goal
/// rests on concludes its relation.
fn idle_rules(posed: &Posed, is_used: &[bool], text: &str) -> usize {
    let document = posed.asked.document();
    let (Theory::Datalog(program), Questions::Datalog(questions)) =
        (document.theory(), posed.asked.questions())
    else {
        return 0;
    };
    let used = posed.linked.steps.iter().zip(is_used).filter(|it| *it.1);
    let goals = used.filter_map(|it| it.0.conclusion);
    let mut concluded: Vec<_> =
        goals.map(|it| questions.goals[it as usize].atom.relation).collect();
    let has_step = |line| posed.origins.iter().any(|it| it.line == line);
    let is_own = |&(line, text): &(usize, &str)| {
        text.contains(":-") && !has_step(line) && posed.skipped.binary_search(&line).is_err()
    };
    let mut serves = |text: &str| {
        let head = text.split(":-").next().unwrap_or(text);
        let is_head = |&it: &u32| head.contains(&*program.relations[it as usize].name);
        concluded.iter().position(is_head).map(|it| concluded.swap_remove(it)).is_some()
    };
    (1..).zip(text.lines()).filter(is_own).filter(|it| !serves(it.1)).count()
}

/// The depth of a verified derivation of a goal: the rules, or the axioms after the first, on its
/// longest path.
fn depth(theory: &Theory, verified: &Verified, goal: usize) -> Option<u32> {
    let Claim::Entailed { steps: roots, .. } = &verified.certificate().claims[goal] else {
        return None;
    };
    let mut depths: Vec<u32> = Vec::new();
    let below = |depths: &[u32], back: u32| depths[depths.len() - back as usize];
    match (theory, &verified.certificate().evidence) {
        (Theory::Datalog(program), Evidence::Datalog(evidence)) => {
            let mut premises = evidence.premises.iter();
            for step in &evidence.steps {
                let datalog::Step::Rule(rule) = *step else {
                    depths.push(0);
                    continue;
                };
                let body = program.rules[rule as usize].body.iter();
                let own =
                    body.filter(|it| matches!(it, datalog::Literal::Holds(_))).zip(&mut premises);
                depths.push(1 + own.map(|it| below(&depths, *it.1)).max().unwrap_or(0));
            }
        }
        (_, Evidence::El(evidence)) => {
            for (premises, part) in evidence.steps.iter().map(|&it| el_citations(it)) {
                let deepest = premises.into_iter().flatten().map(|it| below(&depths, it)).max();
                depths.push(deepest.unwrap_or(0) + u32::from(part.is_some()));
            }
            depths.iter_mut().for_each(|it| *it = it.saturating_sub(1));
        }
        _ => return None,
    }
    Some(roots.iter().map(|&it: &StepId| depths[it as usize]).max().unwrap_or(0))
}

impl Subject for Formal<'_> {
    fn decide(&mut self, proof: Option<&str>, settings: &Settings) -> Result<Decision> {
        let document = &self.source.document;
        let goals: Vec<&str> =
            [&self.task.goal].into_iter().chain(&self.task.opposite).map(|it| &**it).collect();
        let (theory, asked) = (document.theory(), ground(document, &goals)?);
        let found = prover::prove(theory, asked.questions(), &settings.budget)?;
        let verified = verify(theory, asked.questions(), found, settings)?;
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
        Ok(Decision {
            label,
            depth: proved.and_then(|goal| depth(theory, &verified, goal)),
            contradiction: label.is_none().then(|| self.task.goal.clone()),
            chain: proof
                .map(|text| self.follow(text, proved.map(|it| goals[it]), settings))
                .transpose()?,
        })
    }

    fn statement(&mut self) -> Result<(&Theory, Questions)> {
        let document = &self.source.document;
        Ok((document.theory(), ground(document, &[&self.task.goal])?.questions().clone()))
    }

    fn numbered(&self, number: u32) -> Option<AxiomId> {
        let Source { document, order, .. } = &*self.source;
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
