//! The faults of a derivation, in words.

use std::path::Path;

use serde::Serialize;
use whycert_certs::GoalId;
use whycert_console::{Lines, say};
use whycert_report::document::Body;
use whycert_syntax::{Place, escape_invisible};
use whycert_verdict::{Citation, Verdict, counted};

use crate::DEFAULT_LIMIT;
use crate::{Audit, Fault, Grounds, Posed, Premise, Unread};

/// A faulty step, in words.
#[derive(Serialize)]
pub struct Entry {
    pub step: usize,
    pub source: String,
    text: String,
    reason: &'static str,
    is_true: Option<bool>,
    message: String,
}

pub struct Wording<'a> {
    pub posed: &'a Posed<'a>,
    pub audit: &'a Audit,
    pub file: &'a Path,
}

impl Entry {
    pub fn line(&self) -> String {
        let Entry { step, source, text, reason, message, .. } = self;
        format!("step {step} ({source}), {text}, {message} [{reason}]")
    }
}

impl Wording<'_> {
    pub fn entry(&self, fault: Fault, position: usize) -> Entry {
        let (step, origin) = (&self.posed.linked.steps[position], &self.posed.origins[position]);
        let text =
            step.assertion().map_or(origin.text.clone(), |it| self.posed.asked.goal_text(it));
        let is_true = self.audit.steps[position].is_true;
        let standing = match is_true {
            Some(true) => "is true, but",
            Some(false) => "is false, and",
            None => "is not proved, and",
        };
        let mut message = match fault {
            Fault::InventedPremise if step.conclusion.is_none() => {
                "is taken as given, but is not".into()
            }
            Fault::InventedPremise if step.premises.is_empty() => {
                format!("{standing} is not given as it claims")
            }
            Fault::InventedPremise => format!("{standing} rests on {}", self.unfounded(position)),
            Fault::RuleMisapplied => {
                format!("{standing} does not follow {}", self.grounds(position))
            }
            Fault::Circular => format!("{standing} rests on itself"),
            Fault::SkipsSteps => "is true, but skips steps; our prover bridged the gap".into(),
            Fault::False => "is false".into(),
            Fault::Unreadable => "cannot be read against the theory".into(),
            Fault::Unsettled if is_true == Some(true) => {
                "is true, but rests on what is neither proved nor refuted".into()
            }
            Fault::Unsettled | Fault::GoalNotReached => {
                "does not follow as written, and is neither proved nor refuted".into()
            }
        };
        origin.remark.iter().for_each(|remark| message += &format!(": {remark}"));
        let source = Place::line(self.file, origin.line).to_string();
        Entry { step: origin.number, source, text, reason: fault.code(), is_true, message }
    }

    fn premise(&self, premise: Premise) -> String {
        let text = |goal: GoalId| self.posed.asked.goal_text(goal);
        match premise {
            Premise::Step(step) => {
                let origin = &self.posed.origins[step];
                let own =
                    self.posed.linked.steps[step].conclusion.map_or(origin.text.clone(), text);
                format!("{own} (step {})", origin.number)
            }
            Premise::Statement(goal) => text(goal),
            Premise::Absent(goal) => format!("the absence of {}", text(goal)),
            Premise::Unknown => "something that does not exist".into(),
        }
    }

    fn unfounded(&self, position: usize) -> String {
        let linked = &self.posed.linked;
        let is_false = |premise: &&Premise| match linked.statement(**premise) {
            Some(goal) => self.audit.truths[goal as usize] == Some(false),
            None => !matches!(premise, Premise::Absent(_)),
        };
        match linked.steps[position].premises.iter().find(is_false) {
            Some(&premise) if linked.statement(premise).is_some() => {
                format!("{}, which is false", self.premise(premise))
            }
            Some(&premise) => self.premise(premise),
            None => "what is not given".into(),
        }
    }

    fn grounds(&self, position: usize) -> String {
        let step = &self.posed.linked.steps[position];
        let premises: Vec<_> =
            step.premises.iter().take(DEFAULT_LIMIT).map(|&it| self.premise(it)).collect();
        let axioms = step.axioms.iter().map(|&it| Citation::of(self.posed.asked.document(), it));
        let axioms: Vec<_> = std::collections::BTreeSet::from_iter(axioms)
            .iter()
            .map(|it| format!("[{}] {}", it.number, it.text))
            .collect();
        let from = (step.grounds == Grounds::Stated).then(|| {
            format!(
                "from just {}",
                if premises.is_empty() { "nothing".into() } else { premises.join(", ") }
            )
        });
        let by = (!axioms.is_empty()).then(|| format!("by {}", axioms.join(", ")));
        from.into_iter().chain(by).collect::<Vec<_>>().join(" ")
    }

    pub fn missed_goal(&self) -> (String, Option<GoalId>) {
        let code = Fault::GoalNotReached.code();
        let Some(missed) = self.audit.goals.iter().find(|it| it.step.is_none()) else {
            return (format!("the file has no step [{code}]"), None);
        };
        let standing = match missed.is_true {
            Some(true) => ", though it is true",
            Some(false) => ", and it is false",
            None => "",
        };
        let goal = self.posed.asked.goal_text(missed.goal);
        (format!("no step concludes {goal}{standing} [{code}]"), Some(missed.goal))
    }

    pub fn unread(&self, Unread { line, words, .. }: &Unread) -> String {
        let shown =
            words.iter().take(DEFAULT_LIMIT).map(|it| format!("`{}`", escape_invisible(it)));
        format!("{} on line {line} could not be read", Vec::from_iter(shown).join(", "))
    }

    pub fn summary(&self, out: &mut Lines, entries: &[Entry], verdict: Verdict) {
        let (steps, faulty) = (self.audit.steps.len(), self.audit.faults().count());
        out.line("");
        say!(
            out,
            "Read {}: {} valid as written, {} bridged, {} false or unsettled.",
            counted(steps, "step"),
            steps - faulty,
            self.audit.bridged(),
            faulty - self.audit.bridged()
        );
        if faulty > usize::from(!verdict.is_verified()) {
            Body::text(out, faulty).items(faulty, entries.iter().map(Entry::line), entries.len());
        }
        let named = usize::from(verdict == Verdict::UNDECIDED && faulty == 0);
        for unread in self.posed.unread.iter().take(DEFAULT_LIMIT).skip(named) {
            say!(out, "{}.", self.unread(unread));
        }
        if !self.posed.skipped.is_empty() {
            say!(out, "No step was found, and nothing audited, on {}.", lines(&self.posed.skipped));
        }
        if verdict == Verdict::REJECTED && self.audit.first_fault(true).is_none() {
            out.line("Its only faults are gaps, so it passes with --allow-gaps.");
        }
    }
}

/// "line 3", or "lines 3, 7, ..."
pub fn lines(numbers: &[usize]) -> String {
    let shown = Vec::from_iter(numbers.iter().take(DEFAULT_LIMIT).map(usize::to_string));
    let more = if numbers.len() > DEFAULT_LIMIT { ", ..." } else { "" };
    format!("line{} {}{more}", if numbers.len() > 1 { "s" } else { "" }, shown.join(", "))
}
