//! Steps as people and language models write them: a statement a line, with or without a number,
//! premises and the name of a rule.
//!
//! `text` tidies a line, and `atoms` or `axioms` finds its statements. `informal` and `mood` add the
//! fixed forms of English, `prose` reads the words in between, and `sentence` works out which
//! statement is the conclusion. `lines` does all that for each line, `loose` moves a citation to
//! its step, and `citations` then links the steps. What none of them accounts for is
//! [`Unread`].

mod arithmetic;
mod atoms;
mod axioms;
mod citations;
mod informal;
mod lexemes;
mod lines;
mod list;
mod loose;
mod mood;
mod prose;
mod sentence;
mod sorts;
mod text;
mod vocabulary;
mod wrapping;

pub(crate) use lines::is_comment;
pub(crate) use list::{Earlier, Listed, axioms_in_line};
pub use loose::Side;
pub use sorts::Sort;
pub use text::LATEX_SUBSUMPTIONS;
pub(super) use text::is_one_atom;
pub use vocabulary::{has, is_listing, is_neutral, quantifier};

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use whycert_certs::{AxiomId, GoalId, Text};
use whycert_syntax::Document;

use crate::derivation::written::Statement;
use crate::{Grounds, Origin, Premise, Step, Unread, Written};
use lines::Parsed;
use prose::Reference;
use sentence::Sentence;
use text::Line;

/// Reading a line can take time in proportion to the square of its length.
const LONGEST_LINE: usize = 20_000;

/// Something formal in a line.
struct Mention {
    span: Range<usize>,
    said: Said,
}

enum Said {
    Statement(Statement),
    /// That a statement does not follow.
    Denial(Statement),
    /// A quoted rule, or why the program does not have it.
    Rule(Result<AxiomId, String>),
    /// A statement or a pattern that is only asked about.
    Asked(Option<Statement>),
    /// A statement in English, which is read only if a step or the theory has it.
    Gloss(Statement),
    /// A comparison or a rule in words that is known to be true.
    Aside,
    /// Any other comparison or atom with variables. It is not read.
    Pattern,
    Unreadable(String),
}

/// What a label stands for.
#[derive(Clone, Copy)]
enum Target {
    Step(usize),
    Rule(AxiomId),
}

struct Reader<'a> {
    written: Written<'a>,
    /// For each label, what its lines hold. A label may be used again.
    labels: FxHashMap<String, Vec<(usize, Vec<Target>)>>,
    /// The label of a line with no step, which stands for the steps under it.
    open_label: Option<String>,
    /// What each line with a statement or a rule holds.
    entries: Vec<Vec<Target>>,
    /// By step.
    references: Vec<Vec<Reference>>,
    /// For each statement, and whether it is denied: the last line that concludes it, and whether
    /// any does so that is no title.
    concluded: FxHashMap<(Text, bool), (usize, bool)>,
    task: Option<Task>,
    source_order: OnceCell<Vec<AxiomId>>,
}

/// Reads plain steps. This never fails: a line that seems to hold a step and cannot be read becomes
/// a step with no conclusion, and any other words that are not read are in [`Written::unread`].
pub fn read_steps<'a>(document: &'a Document, text: &str) -> Written<'a> {
    read(document, text, None)
}

/// What a text is the answer to.
pub struct Task {
    /// It may announce these and not conclude them. Any other goal that no step has is a step.
    pub goals: Vec<Text>,
    /// It may ask about statements that no step settles, as a refutation does.
    pub is_open: bool,
    /// Which step a citation on a line of its own is of, where its words do not say.
    pub cited_step: Side,
}

/// As [`read_steps`], for the answer to a task.
pub fn read_answer<'a>(document: &'a Document, text: &str, task: Task) -> Written<'a> {
    read(document, text, Some(task))
}

fn read<'a>(document: &'a Document, text: &str, task: Option<Task>) -> Written<'a> {
    let mut lines = lines::parse_all(document, text);
    let depends_on_side =
        task.as_ref().is_some_and(|it| loose::attach(document, &mut lines, it.cited_step));
    let (labels, open_label, entries, references, concluded, source_order) = Default::default();
    let mut written = Written::new(document);
    written.depends_on_side = depends_on_side;
    let mut reader =
        Reader { written, labels, open_label, entries, references, concluded, task, source_order };
    for line in lines.iter().filter(|it| !it.sentence.is_goal) {
        for claim in line.sentence.conclusions.iter().filter_map(|it| it.1.claim()) {
            let own = reader.concluded.entry(claim).or_default();
            *own = (line.number, own.1 || !line.is_title);
        }
    }
    lines.into_iter().for_each(|it| reader.line(it));
    for (step, references) in std::mem::take(&mut reader.references).into_iter().enumerate() {
        let quoted = Vec::from_iter(reader.written.steps[step].axioms.iter().map(|&it| vec![it]));
        let cited = references.iter().map(|reference| reader.cite(step, reference));
        let citations = Vec::from_iter(quoted.into_iter().chain(cited));
        reader.settle(step, &citations);
    }
    reader.written.unread.sort_by_key(|it| (it.line, !it.is_formal));
    reader.written.unread.dedup_by_key(|it| it.line);
    reader.written
}

impl Said {
    fn statement(&self) -> Option<&Statement> {
        if let Said::Statement(it) | Said::Denial(it) = self { Some(it) } else { None }
    }

    /// Whether it asserts what the theory does not state.
    fn is_derived(&self, document: &Document) -> bool {
        matches!(self, Said::Statement(it) if document.find_axiom(it.text()).is_err())
    }

    /// Its statement, and whether that is denied.
    fn claim(&self) -> Option<(Text, bool)> {
        Some((self.statement()?.text().into(), matches!(self, Said::Denial(_))))
    }
}

fn mentions(document: &Document, line: &Line) -> Vec<Mention> {
    match document {
        Document::Datalog(_) => atoms::mentions(document, line),
        Document::Owl(_) => axioms::mentions(document, line),
    }
}

/// The axiom with a number. `order` is the document's source order.
fn numbered(document: &Document, order: &[AxiomId], number: usize) -> Result<AxiomId, String> {
    let position = order.binary_search_by_key(&number, |&it| document.axiom_number(it) as usize);
    position.map(|it| order[it]).map_err(|_| format!("the theory has no axiom {number}"))
}

impl Reader<'_> {
    fn line(&mut self, parsed: Parsed) {
        let number = parsed.label.as_ref().and_then(|it| it.parse().ok()).unwrap_or(0);
        let mut origin = Origin { line: parsed.number, number, ..Origin::default() };
        self.account(&parsed);
        let Parsed { number: line, label, text, mut sentence, is_heading, is_title } = parsed;
        let is_prose = !sentence.has_mentions && sentence.is_empty();
        // A numbered sentence, or an atom alone, is meant as a step.
        let is_misspelt = match &sentence.unread[..] {
            [] => false,
            [all] if sentence.has_mentions => *all == text.trim_end_matches('.'),
            _ => is_prose && !is_heading && number > 0 && !text.ends_with(':'),
        };
        let Sentence { is_goal, is_aim, .. } = sentence;
        // What a line announces is a step only if no other line has it.
        sentence.conclusions.retain(|(_, said)| {
            let Some(claim) = said.claim() else { return true };
            let other = self.concluded.get(&claim);
            match (said, &self.task) {
                (Said::Statement(it), None) if is_goal => {
                    let goal = self.written.goal(it.clone());
                    self.written.goals.push(goal);
                    false
                }
                (Said::Statement(_), Some(it))
                    if is_goal && is_aim && it.goals.contains(&claim.0) =>
                {
                    false
                }
                _ if is_goal => other.is_none(),
                _ => !is_title || other.is_none_or(|it| it.0 == line || it.0 < line && !it.1),
            }
        });
        let targets = if !sentence.is_empty() {
            let targets = self.steps(sentence, origin);
            self.entries.push(targets.clone());
            targets
        } else if is_misspelt {
            origin.text = text;
            let cause = "it holds no ground fact or axiom in the theory's notation".into();
            vec![self.push(Err(cause), Step::default(), origin, Vec::new())]
        } else {
            let is_idle = !is_heading && (is_prose || !is_goal && sentence.asked.is_empty());
            self.written.skipped.extend((is_idle && text.contains(text::is_word)).then_some(line));
            Vec::new()
        };
        if let Some(label) = label {
            self.open_label = Some(label.clone()).filter(|_| targets.is_empty());
            self.labels.entry(label).or_default().push((line, targets));
        } else if let Some(lines) = self.open_label.as_ref().and_then(|it| self.labels.get_mut(it))
            && let (Some(open), false) = (lines.last_mut(), targets.is_empty())
        {
            open.1 = targets;
        }
    }

    /// Notes the words of a line that nothing will check.
    fn account(&mut self, Parsed { number, text, sentence, .. }: &Parsed) {
        let is_concluded =
            |it: &Statement, is_denied| self.concluded.contains_key(&(it.text().into(), is_denied));
        let mut words = sentence.unread.clone();
        for (text, it) in &sentence.glosses {
            let is_known = is_concluded(it, false) && sentence.grounds != Grounds::Given
                || self.written.document.find_axiom(it.text()).is_ok();
            words.extend((!is_known).then(|| text.clone()));
        }
        let is_formal =
            !words.is_empty() && (sentence.has_mentions || !sentence.references.is_empty());
        // What is asked about must be settled by a step. That one statement needs another is not
        // checked, so only the answer to a task may say it.
        let is_task = self.task.is_some();
        let is_settled = |it| is_concluded(it, false) || is_concluded(it, true);
        let is_answered = self.task.as_ref().is_some_and(|it| it.is_open)
            || sentence.asked.iter().all(|it| it.as_ref().map_or(is_task, is_settled))
                && (is_task || sentence.asked.len() + usize::from(!sentence.is_empty()) < 2);
        let is_quoted = |reference| {
            let cites = |(text, rule): &(String, Result<_, _>)| {
                let targets = self.targets(reference, *number, text).unwrap_or_default();
                targets
                    .iter()
                    .any(|it| matches!((it, rule), (Target::Rule(own), Ok(rule)) if own == rule))
            };
            sentence.rules.iter().any(cites)
        };
        // A citation is checked with its step or its rule, and has no meaning without one.
        let is_apt = |it: &&Reference| {
            is_task
                && sentence.has_mentions
                && sentence.is_empty()
                && sentence.glosses.is_empty()
                && self.is_about(it, *number, text)
        };
        let is_loose = sentence.conclusions.is_empty()
            && !sentence.references.iter().filter(|it| !is_apt(it)).all(is_quoted);
        let is_claim = is_loose || !is_answered || !sentence.has_mentions && !sentence.is_title;
        if words.is_empty() && is_claim {
            words.push(text.clone());
        }
        if !words.is_empty() {
            self.written.unread.push(Unread {
                line: *number,
                words,
                is_formal: is_formal || is_loose,
            });
        }
        self.written.asked.extend(sentence.asked.iter().flatten().cloned());
    }

    /// A quoted rule that the program lacks is a step that is wrongly taken as given.
    fn rules(
        &mut self,
        rules: Vec<(String, Result<AxiomId, String>)>,
        origin: &Origin,
    ) -> Vec<Target> {
        let given = Step { grounds: Grounds::Given, ..Step::default() };
        let rule = |(text, rule): (_, Result<_, _>)| match rule {
            Ok(axiom) => Target::Rule(axiom),
            Err(cause) => {
                self.push(Err(cause), given.clone(), Origin { text, ..origin.clone() }, Vec::new())
            }
        };
        rules.into_iter().map(rule).collect()
    }

    /// The goal, and whether it is denied.
    fn conclusion(&mut self, said: Said) -> (Result<GoalId, String>, bool) {
        match said {
            Said::Statement(it) => (Ok(self.written.goal(it)), false),
            Said::Denial(it) => (Ok(self.written.goal(it)), true),
            Said::Unreadable(cause) | Said::Rule(Err(cause)) => (Err(cause), false),
            _ => unreachable!("a sentence keeps these apart"),
        }
    }

    fn steps(&mut self, sentence: Sentence, mut origin: Origin) -> Vec<Target> {
        if sentence.conclusions.is_empty() {
            return self.rules(sentence.rules, &origin);
        }
        let mut step = Step { grounds: sentence.grounds, ..Step::default() };
        let unknown = |cause, step: &mut Step, origin: &mut Origin| {
            origin.remark = Some(cause);
            step.premises.push(Premise::Unknown);
        };
        for (_, rule) in sentence.rules {
            match rule {
                Ok(axiom) => step.axioms.push(axiom),
                Err(cause) => unknown(cause, &mut step, &mut origin),
            }
        }
        for said in sentence.premises {
            match self.conclusion(said) {
                (Ok(goal), false) => step.premises.push(Premise::Statement(goal)),
                (Ok(goal), true) => step.premises.push(Premise::Absent(goal)),
                (Err(cause), _) => unknown(cause, &mut step, &mut origin),
            }
        }
        let push = |(text, said)| {
            let (conclusion, is_denial) = self.conclusion(said);
            let (step, origin) =
                (Step { is_denial, ..step.clone() }, Origin { text, ..origin.clone() });
            self.push(conclusion, step, origin, sentence.references.clone())
        };
        sentence.conclusions.into_iter().map(push).collect()
    }

    fn push(
        &mut self,
        conclusion: Result<GoalId, String>,
        step: Step,
        origin: Origin,
        references: Vec<Reference>,
    ) -> Target {
        self.references.push(references);
        Target::Step(self.written.push(conclusion, step, origin))
    }
}
