//! Tasks whose theory is a list of sentences, in English or in triples.
//!
//! `rules` reads them and `ground` finds what follows. `steps`, `tree` and `chain` turn a claimed
//! proof into evidence, `bridge` and `refute` judge one with gaps and one of a "no", and `status`
//! has the kernel check that together with the label. `classical` takes the tasks for which Horn
//! rules are not enough.

mod bridge;
mod chain;
mod classical;
mod ground;
mod length;
mod refute;
mod rules;
mod status;
mod steps;
mod tree;

use std::cell::OnceCell;
use std::sync::Arc;

use whycert_audit::Sort;
use whycert_certs::datalog::{Model, UNDEFINED};
use whycert_certs::{AxiomId, Evidence, Theory};
use whycert_prover::Proof;

use crate::english::{NameId, Names, Statement};
use crate::problem::{Closure, Decision, Fact, Problem, Question};
use crate::score::Support;
use crate::ungraded::Result;
use crate::verify::verify;
use crate::{Kind, Label, Language, Outcome, Settings, Task, World};
use classical::Classical;
use ground::Ground;
use rules::Rules;
use status::{Claims, GoalStatus};

pub(crate) struct SentenceProblem<'a> {
    task: &'a Task,
    names: Names,
    /// The names below this are the task's.
    known: NameId,
    rules: Rules,
    theory: Theory,
}

impl<'a> SentenceProblem<'a> {
    pub fn read(task: &'a Task) -> Result<SentenceProblem<'a>> {
        let mut names = Names::new();
        let rules = Rules::read(task, &mut names)?;
        let has_label = matches!(task.kind, Kind::Entailed | Kind::Proof);
        if rules.has_cases && (task.world == World::Closed || !has_label) {
            return Err(Outcome::Unsupported.because(
                "the theory says that one thing or another holds, \
                 which only a label or a proof in an open world can take",
            ));
        }
        let (theory, known) = (Theory::Datalog(rules.program()), names.count());
        Ok(SentenceProblem { task, theory, rules, names, known })
    }

    /// The label in classical logic; none if the theory is inconsistent there.
    pub fn classical_label(&mut self, settings: &Settings) -> Result<Option<Label>> {
        Ok(Classical::read(self.task, &self.rules, &mut self.names)?.status(settings)?.label)
    }

    fn one_statement(&mut self, text: &str) -> Option<Statement> {
        let is_triple = text.trim_start_matches(['(', ' ']).starts_with('"') && text.ends_with(')');
        let language = if is_triple { Language::Triples } else { Language::English };
        let mut found = None;
        let take = |it: &Statement| found.replace(it.clone()).map_or(Ok(()), |_| Err("a second"));
        rules::each_statement(text, language, &mut self.names, take).ok().and(found)
    }
}

/// Whether the task allows this label. If not, its author may have meant classical logic.
fn is_expected(task: &Task, label: Option<Label>) -> bool {
    let allows_unknown = task.options.is_empty() || task.options.contains(&Label::Unknown);
    match task.kind {
        _ if task.world == World::Closed => true,
        Kind::Proof => label == Some(Label::True),
        Kind::Entailed => allows_unknown || label != Some(Label::Unknown),
        _ => true,
    }
}

/// The well-founded model, on the general prover's word.
fn solve(theory: &Theory, settings: &Settings) -> Result<Proof> {
    let Theory::Datalog(program) = theory else { unreachable!("sentences are read as a program") };
    Ok(whycert_prover::datalog::model(program, &settings.limits.budget)?)
}

fn model(theory: &Theory, settings: &Settings) -> Result<Option<Model>> {
    let Evidence::Datalog(evidence) = solve(theory, settings)?.evidence else { return Ok(None) };
    Ok(evidence.model)
}

impl Problem for SentenceProblem<'_> {
    fn decide(&mut self, proof: Option<&str>, settings: &Settings) -> Result<Decision> {
        let SentenceProblem { task, names, rules, theory, .. } = self;
        let solved = OnceCell::new();
        let ground = Ground::new(rules, || {
            let model = if rules.has_failures() { model(theory, settings)? } else { None };
            Ok(solved.get_or_init(|| model).as_ref())
        })?;
        let status = GoalStatus::of(&ground);
        if rules.has_cases || !is_expected(task, status.label) {
            let classical = Classical::read(task, rules, names)?;
            let own = classical.status(settings)?;
            if rules.has_cases || own.label != status.label {
                return classical.decide(own, proof, names, settings);
            }
        }
        let follow = |text| chain::follow(text, names, &ground, &status, settings.show_reading);
        let (mut chain, claims) = proof.map(follow).transpose()?.unzip();
        let mut claims: Claims = claims.unwrap_or_default();
        let is_proved = chain.as_ref().is_some_and(|it| it.support == Support::Proof);
        status.derived.iter().filter(|_| !is_proved).for_each(|&row| claims.derive(row, &ground));
        status.underived.iter().for_each(|&row| claims.not_true(row, &ground));
        let contradiction = ground.contradiction();
        let both = contradiction.into_iter().flat_map(|row| [row, rules::opposite(row)]);
        both.for_each(|row| claims.derive(row, &ground));
        let (label, depth) = (status.label, status.depth(&ground));
        let model = match solved.into_inner().flatten() {
            None if claims.needs_model() => model(theory, settings)?,
            solved => solved,
        };
        // Nothing above is believed unless this succeeds.
        claims.verify(theory, model, settings)?;
        if let Some(chain) =
            chain.as_mut().filter(|it| task.merges_steps && it.support == Support::Bridged)
        {
            (chain.support, chain.errors) = (Support::Proof, Vec::new());
        }
        let contradiction =
            contradiction.map(|row| rules::literal(rules::opposite(row), names).sentence(names));
        Ok(Decision { label, depth, contradiction, chain })
    }

    fn question(&self) -> Result<Question<'_>> {
        let &[goal] = &self.rules.goal.head[..] else {
            return Err(Outcome::BadTask.because("the goal of an explanation is a single fact"));
        };
        let questions = status::questions(vec![rules::goal(rules::row(goal, &[]))]);
        Ok(Question::Core(&self.theory, questions))
    }

    fn numbered(&self, number: u32) -> Option<AxiomId> {
        Some(self.rules.sentences.get(number.checked_sub(1)? as usize)?.axiom)
    }

    fn number(&self, axiom: AxiomId) -> Option<u32> {
        (axiom.index() < self.rules.sentences.len()).then_some(axiom.0 + 1)
    }

    fn sort(&self, axiom: AxiomId) -> Option<Sort> {
        Some(if self.rules.sentences.get(axiom.index())?.is_rule { Sort::Rule } else { Sort::Fact })
    }

    fn quoted(&mut self, text: &str) -> Option<AxiomId> {
        let statement = self.one_statement(text)?;
        Some(self.rules.sentence_of(&statement)?.axiom)
    }

    fn leading<'t>(&mut self, text: &'t str) -> Option<&'t str> {
        // Talk such as "The set is minimal" has none of the task's predicates.
        self.one_statement(text)?.literals().any(|it| it.predicate < self.known).then_some(text)
    }

    fn split<'t>(&self, line: &'t str) -> Vec<&'t str> {
        line.split('.').collect()
    }

    fn fact(&mut self, text: &str) -> Option<Fact> {
        let statement = self.one_statement(text).filter(|it| !it.is_rule())?;
        let &[only] = &statement.head[..] else { return None };
        Some(rules::row(only, &[]).into())
    }

    fn fact_text(&self, fact: &[u32]) -> String {
        rules::literal([fact[0], fact[1], fact[2]], &self.names).sentence(&self.names)
    }

    fn closure(&mut self, settings: &Settings) -> Result<Arc<Closure>> {
        let proof = solve(&self.theory, settings)?;
        let verified =
            verify(&self.theory, &status::questions(Vec::new()), settings, |_| Ok(proof))?;
        let mut closure = Closure::default();
        if let Evidence::Datalog(evidence) = &verified.certificate().evidence {
            let facts = evidence.model.iter().flat_map(rules::listed).filter(|it| it.1 > UNDEFINED);
            closure.facts.extend(facts.map(|it| (it.0.into(), 1)));
        }
        let stated = self.rules.clauses.iter().filter(|it| self.rules.is_fact(it));
        closure.facts.extend(stated.map(|it| (rules::row(it.head, &[]).into(), 0)));
        Ok(Arc::new(closure))
    }
}
