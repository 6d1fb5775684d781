//! A claimed proof in a theory's own notation: its faults, and how much of it the goal needs.

use rustc_hash::FxHashSet;
use whycert_audit::{Audit, Fault, Posed, Premise, Rules, SetVerdict, Side, Task, Unread, Written};
use whycert_audit::{read_answer, read_steps};
use whycert_certs::datalog::RelationId;
use whycert_certs::{AxiomId, GoalId, Questions, Theory};
use whycert_prover::explain::Kind;
use whycert_syntax::owl::Notation;
use whycert_syntax::{Asked, Document};

use super::names::{Names, passes_judgement};
use super::refute::{Steps, refutation};
use super::{SharedTheory, layout};
use crate::problem::Question;
use crate::score::{Chain, MAX_STEPS, Support, too_long};
use crate::ungraded::Result;
use crate::{Length, Mistake, Reading, Settings};

/// The text is meant to prove one of the task's `goals`, or else that none of them follows.
pub(super) fn follow(
    shared: &SharedTheory,
    text: &str,
    goals: &[&str],
    proved: Option<&str>,
    settings: &Settings,
) -> Result<Chain> {
    let (text, retracted) = layout::sentences_of(text);
    let read = |cited_step| {
        let goals = goals.iter().flat_map(|it| read_steps(&shared.document, it).texts()).collect();
        let task = Task { goals, is_open: proved.is_none(), cited_step };
        limited(read_answer(&shared.document, &text, task))
    };
    let check = |written| check(shared, (&text, written), goals, proved, settings);
    let written = read(Side::Before)?;
    let depends_on_side = written.depends_on_side;
    let mut chain = check(written)?;
    // Citations on lines of their own are right if all fit the step before, or all the step after.
    if depends_on_side && !chain.errors.is_empty() {
        let other = check(read(Side::After)?)?;
        if other.errors.len() <= chain.errors.len() {
            chain = other;
        }
    }
    chain.unread += retracted;
    Ok(chain)
}

/// Checks one reading of a text.
fn check(
    shared: &SharedTheory,
    (text, written): (&str, Written),
    goals: &[&str],
    proved: Option<&str>,
    settings: &Settings,
) -> Result<Chain> {
    let proved = proved.as_slice();
    let mentions = limited(written.mentions())?;
    let rules =
        Rules { stated_premises_only: true, ignore_unsupported: settings.ignore_unsupported };
    let cited = Vec::from_iter(written.steps.iter().flat_map(|it| &it.axioms).copied());
    let texts = written.texts();
    let stated_part = shared.stated_part(&texts).filter(|_| !proved.is_empty());
    let module = stated_part.or_else(|| shared.module(texts, proved, &cited));
    let within = module
        .as_ref()
        .and_then(|module| judge(written.within(module)?.pose(proved).ok()?, rules, settings).ok());
    let (posed, mut audit) = match within.filter(|it| stands(shared, it, settings)) {
        Some(judged) => judged,
        None => judge(written.clone().pose(proved)?, rules, settings)?,
    };
    let mut chain = Chain {
        unread: (posed.skipped.len() + posed.linked.steps.len()) as u32,
        ..Chain::default()
    };
    if let Some(audit) = &mut audit {
        for step in 0..audit.steps.len() {
            if audit.steps[step].fault.is_none() && is_too_large(&posed, audit, step) {
                audit.steps[step].fault = Some(Fault::SkipsSteps);
            }
        }
        chain = self::chain(&posed, audit, text, settings.show_reading);
    }
    // Words that were not read may claim anything, but only about what they mention.
    let lines = Vec::from_iter(text.lines());
    let last = written.origins.last().filter(|_| !proved.is_empty());
    let is_claim = |&&Unread { line, is_formal, .. }: &&Unread| {
        is_formal
            || last.is_some_and(|it| it.line < line) && passes_judgement(lines[line - 1])
            || shared.names.get_or_init(|| Names::of(&shared.document)).are_in(lines[line - 1])
    };
    let misread = written.unread.iter().find(is_claim).map(|&Unread { line, .. }| Mistake {
        kind: Fault::Unreadable,
        step: posed.origins.iter().position(|it| it.line == line).map(|it| it as u32 + 1),
        text: lines[line - 1].into(),
    });
    if let Some(mistake) = misread {
        if mistake.step.is_none() || chain.errors.iter().all(|it| it.step != mistake.step) {
            chain.errors.push(mistake);
            chain.errors.sort_by_key(|it| it.step.unwrap_or(u32::MAX));
        }
        chain.support = Support::None;
    } else if let Some(audit) =
        audit.as_ref().filter(|_| chain.reaches_goal && chain.support == Support::None)
    {
        bridge(&posed, audit, &mut chain, settings);
    }
    if !proved.is_empty() {
        // A proof may ask for each fact that it uses.
        chain.idle_mentions = (mentions.steps.len() as u32).saturating_sub(chain.length.used_steps);
    } else if chain.errors.is_empty() && (audit.is_some() || !mentions.steps.is_empty()) {
        // A refutation is about the whole theory, and its facts have the ids that they have there.
        let (posed, mentioned) = (written.pose(proved)?, mentions.pose(goals)?);
        let steps = Steps { posed: &posed, audit: audit.as_ref() };
        let length = refutation(shared, &steps, &mentioned, chain.length, settings)?;
        length.into_iter().for_each(|it| (chain.support, chain.length) = (Support::Refutation, it));
    }
    Ok(chain)
}

/// The steps, unless they are too many.
fn limited(written: Written) -> Result<Written> {
    if written.steps.len() > MAX_STEPS { Err(too_long()) } else { Ok(written) }
}

/// Steps with the verdict on them, if any could be read.
type Judged<'a> = (Posed<'a>, Option<Audit>);

fn judge<'a>(posed: Posed<'a>, rules: Rules, settings: &Settings) -> Result<Judged<'a>> {
    let has_steps = posed.linked.steps.iter().any(|it| it.conclusion.is_some());
    let audit = has_steps.then(|| posed.judge(&settings.reasoner(posed.asked.document()), rules));
    let audit = audit.transpose()?.map(|it| it.0);
    Ok((posed, audit))
}

/// Whether what was verified of a module holds of the whole theory. What follows does.
fn stands(shared: &SharedTheory, (posed, audit): &Judged, settings: &Settings) -> bool {
    if matches!(shared.document, Document::Datalog(_)) {
        // The kind of a fault can depend on facts that were not stated.
        let is_positive = |it: &Audit| it.truths.iter().all(|it| *it == Some(true));
        return audit.as_ref().is_some_and(|it| it.first_fault(false).is_none() && is_positive(it));
    }
    let (truths, texts) = (audit.iter().flat_map(|it| &it.truths), posed.asked.questions().texts());
    let denied = texts.iter().zip(truths.clone()).filter(|it| *it.1 == Some(false));
    truths.clone().all(Option::is_some)
        && shared.refutes(denied.map(|it| &**it.0).collect(), settings)
}

/// Whether a step has more premises than one inference takes. In a program that is the longest
/// body, and one to spare. In an ontology it is a premise for each name in the longest of them.
fn is_too_large(posed: &Posed, audit: &Audit, position: usize) -> bool {
    let step = &posed.linked.steps[position];
    let written = step.premises.iter().filter(|it| !matches!(it, Premise::Absent(_)));
    let written = written.filter_map(|&it| posed.linked.statement(it));
    let used =
        audit.steps[position].uses.iter().filter_map(|&it| posed.linked.steps[it].conclusion);
    let premises: FxHashSet<GoalId> = written.chain(used).collect();
    match (posed.asked.document(), posed.asked.questions()) {
        (Document::Owl(ontology), Questions::El(asked)) => {
            let texts = premises.iter().map(|&it| asked.goals[it as usize].text.to_string());
            let cited = step.axioms.iter().map(|&it| ontology.axiom_in(it, Notation::Canonical));
            let texts: FxHashSet<String> = texts.chain(cited).collect();
            let own = step.conclusion.map(|it| &*asked.goals[it as usize].text);
            let names = texts.iter().map(|it| &**it).chain(own).map(|it| it.matches('<').count());
            texts.len() > names.max().unwrap_or(0).max(2)
        }
        (Document::Datalog(program), Questions::Datalog(asked)) => {
            let relation = step.conclusion.map(|it| asked.goals[it as usize].atom.relation);
            let rules =
                program.program().rules.iter().filter(|it| Some(it.head.relation) == relation);
            premises.len() > 1 + rules.map(|it| it.body.len()).max().unwrap_or(0)
        }
        _ => false,
    }
}

/// A proof whose steps are all true is bridged if the axioms that it states or cites entail the
/// goal. A program's rules need not be cited.
fn bridge(posed: &Posed, audit: &Audit, chain: &mut Chain, settings: &Settings) {
    let (document, questions) = (posed.asked.document(), posed.asked.questions());
    if audit.faults().any(|it| it.0 != Fault::SkipsSteps) {
        return;
    }
    let stated: Vec<_> =
        questions.texts().iter().filter_map(|it| document.find_axiom(it).ok()).collect();
    let rules = if let Theory::Datalog(program) = document.theory() { program.clauses } else { 0 };
    let cited = posed.linked.steps.iter().flat_map(|it| it.axioms.iter().copied());
    let mut axioms: Vec<_> =
        stated.iter().copied().chain(cited).chain((0..rules).map(AxiomId)).collect();
    axioms.sort_unstable();
    axioms.dedup();
    let question = Question::Asked(posed.asked.clone());
    let idle = match question.examine(Kind::Justifications, posed.goals[0], &axioms, settings) {
        Ok(SetVerdict::Minimal) => 0,
        Ok(SetVerdict::Spare(spare)) => spare.iter().filter(|it| it.0 >= rules).count() as u32,
        _ => return,
    };
    let distinct: FxHashSet<_> =
        posed.linked.steps.iter().filter_map(|it| it.assertion()).collect();
    let cited_only = (axioms.len() - rules as usize).saturating_sub(distinct.len()) as u32;
    chain.length.steps += cited_only;
    chain.length.used_steps = (distinct.len() as u32 + cited_only).saturating_sub(idle).max(1);
    chain.support = Support::Bridged;
}

/// By step: whether one of these rests on it, or is it.
pub(super) fn support(audit: &Audit, mut waiting: Vec<usize>) -> Vec<bool> {
    let mut is_used = vec![false; audit.steps.len()];
    while let Some(step) = waiting.pop() {
        if !std::mem::replace(&mut is_used[step], true) {
            waiting.extend(&audit.steps[step].uses);
        }
    }
    is_used
}

fn chain(posed: &Posed, audit: &Audit, text: &str, show_reading: bool) -> Chain {
    let mistake = |(kind, step): (_, usize)| Mistake {
        kind,
        step: Some(step as u32 + 1),
        text: posed.origins[step].text.clone(),
    };
    let errors: Vec<_> = audit.faults().map(mistake).collect();
    let ends: Vec<_> = audit.goals.iter().filter_map(|it| it.step).collect();
    let (reaches_goal, mut is_used) = (!ends.is_empty(), support(audit, ends));
    if matches!(posed.asked, Asked::Owl(..)) {
        count_lemmas_as_used(posed, audit, &mut is_used);
    }
    let stated =
        posed.linked.steps.iter().map(|it| it.conclusion.map(|goal| posed.asked.goal_text(goal)));
    // A denial is checked as a step, and counted as a mention.
    let asserted = posed.linked.steps.iter().zip(stated.clone()).filter(|it| !it.0.is_denial);
    let is_inference = |(_, it): &(_, Option<String>)| {
        it.as_ref().is_some_and(|it| posed.asked.document().find_axiom(it).is_err())
    };
    let length = Length {
        steps: (asserted.clone().count() + idle_rules(posed, &is_used, text)) as u32,
        used_steps: is_used.iter().filter(|&&it| it).count() as u32,
        inferences: asserted.filter(is_inference).count() as u32,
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
    let support = if is_valid { Support::Proof } else { Support::None };
    let unread = posed.skipped.len() as u32;
    Chain { support, length, errors, reaches_goal, unread, reading, ..Chain::default() }
}

/// An OWL step follows from any premises that entail it, so the goal never needs a lemma. One for
/// each line that the goal does use is no padding, if it rests on such lines alone.
fn count_lemmas_as_used(posed: &Posed, audit: &Audit, is_used: &mut [bool]) {
    let (steps, mut allowed) = (&posed.linked.steps, is_used.iter().filter(|&&it| it).count());
    for (position, step) in audit.steps.iter().enumerate() {
        let is_new = steps[..position].iter().all(|it| it.conclusion != steps[position].conclusion);
        let is_lemma = steps[position].assertion().is_some()
            && !step.uses.is_empty()
            && step.uses.iter().all(|&it| is_used[it]);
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
        let is_head = |&it: &RelationId| head.contains(&*program.relations[it].name);
        concluded.iter().position(is_head).map(|it| concluded.swap_remove(it)).is_some()
    };
    (1..).zip(text.lines()).filter(is_own).filter(|it| !serves(it.1)).count()
}
