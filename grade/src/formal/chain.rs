//! A claimed proof in a theory's own notation: its faults, and how much of it the goal needs.

use whycert_audit::{Audit, Posed, Rules, read_steps};
use whycert_certs::{Questions, Theory};
use whycert_engine::Reasoner;
use whycert_syntax::{Asked, Document};

use crate::score::{Chain, MAX_STEPS, too_long};
use crate::ungraded::Result;
use crate::{Length, Mistake, Reading, Settings};

/// Audits a proof of the goal, or of nothing if the label has none.
pub(super) fn follow(
    document: &Document,
    text: &str,
    goal: Option<&str>,
    settings: &Settings,
) -> Result<Chain> {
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
    let (audit, _) = posed.judge(&Reasoner::new(document, settings.limits.clone()), rules)?;
    Ok(chain(&posed, &audit, text, settings.show_reading))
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
        count_lemmas_as_used(posed, audit, &mut is_used);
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
fn count_lemmas_as_used(posed: &Posed, audit: &Audit, is_used: &mut [bool]) {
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
