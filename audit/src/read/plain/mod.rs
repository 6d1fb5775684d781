//! Steps as people and language models write them: a statement a line, with or without a number,
//! premises and the name of a rule.
//!
//! `text` tidies a line, `atoms` or `axioms` finds its statements, and `prose` reads the words
//! between them. `sentence` works out which statement is the conclusion.

mod arithmetic;
mod atoms;
mod axioms;
mod informal;
mod lexemes;
mod prose;
mod sentence;
mod text;
mod unread;

pub(crate) use unread::{Remainder, unread_claims};

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::{AxiomId, GoalId, Text, Theory};
use whycert_syntax::Document;

use crate::derivation::written::Statement;
use crate::{Grounds, Premise, Step};
use crate::{Origin, Written};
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
    /// A negated atom.
    Denial(Statement),
    /// A quoted rule, or why the program does not have it.
    Rule(Result<AxiomId, String>),
    /// An atom with variables, or a comparison.
    Aside,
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
    /// What each line with a statement or a rule holds.
    entries: Vec<Vec<Target>>,
    /// By step.
    references: Vec<Vec<Reference>>,
    source_order: OnceCell<Vec<AxiomId>>,
}

/// Reads plain steps. This never fails: a line that seems to hold a step and cannot be read becomes
/// a step with no conclusion, and one of prose alone is listed in [`Written::skipped`].
pub fn read_steps<'a>(document: &'a Document, text: &str) -> Written<'a> {
    read(document, text, &FxHashSet::default())
}

impl<'a> Written<'a> {
    /// Reads `text`, which these steps are from, again: a heading or an announced goal is a step if
    /// no step says it. Either may name what is only `asked` about, and an announcement the `goal`.
    pub fn with_claims(
        self,
        text: &str,
        goal: &[&str],
        asked: impl Fn() -> Vec<Text>,
    ) -> Written<'a> {
        if self.announced.is_empty() && !text.contains(['#', '`']) {
            return self;
        }
        let (texts, mut known) = (self.texts(), asked());
        let mut lines = FxHashSet::from_iter(unread::claiming_headings(&self, text, &known));
        known.extend(goal.iter().flat_map(|it| read_steps(self.document, it).texts()));
        let is_open = |&&(_, goal, is_denial): &&(usize, GoalId, bool)| {
            !self.steps.iter().any(|it| (it.conclusion, it.is_denial) == (Some(goal), is_denial))
                && (is_denial || !known.contains(&texts[goal as usize]))
        };
        lines.extend(self.announced.iter().filter(is_open).map(|it| it.0));
        if lines.is_empty() { self } else { read(self.document, text, &lines) }
    }
}

/// The `claims` are lines that count as steps, even if they are headings or announcements.
fn read<'a>(document: &'a Document, text: &str, claims: &FxHashSet<usize>) -> Written<'a> {
    let (labels, entries, references, source_order) = Default::default();
    let mut reader =
        Reader { written: Written::new(document), labels, entries, references, source_order };
    for (number, line) in (1..).zip(text.lines()) {
        if claims.contains(&number) {
            reader.line(number, line.trim_start().trim_start_matches('#'), true);
        } else if !is_comment(line) {
            reader.line(number, line, false);
        }
    }
    for (step, references) in std::mem::take(&mut reader.references).into_iter().enumerate() {
        references.iter().for_each(|reference| reader.cite(step, reference));
        reader.settle(step);
    }
    reader.written
}

/// Whether a line is blank, a comment, a heading or a code fence.
pub(crate) fn is_comment(line: &str) -> bool {
    let line = line.trim();
    line.is_empty() || ["#", "%", "//", "```"].iter().any(|it| line.starts_with(it))
}

fn mentions(document: &Document, line: &Line) -> Vec<Mention> {
    match document {
        Document::Datalog(_) => atoms::mentions(document, line),
        Document::Owl(_) => axioms::mentions(document, line),
    }
}

/// As [`mentions`], also inside quotation marks that are part of no statement.
fn quoted_mentions(document: &Document, line: &mut Line) -> Vec<Mention> {
    let found = mentions(document, line);
    if let Some(open) = line.unquoted(|at| !found.iter().any(|it| it.span.contains(&at))) {
        let more = mentions(document, &open);
        if more.len() > found.len() {
            *line = open;
            return more;
        }
    }
    found
}

/// The axiom with a number. `order` is the document's source order.
fn numbered(document: &Document, order: &[AxiomId], number: usize) -> Result<AxiomId, String> {
    let position = order.binary_search_by_key(&number, |&it| document.axiom_number(it) as usize);
    position.map(|it| order[it]).map_err(|_| format!("the theory has no axiom {number}"))
}

/// A line of a list of axioms.
#[derive(Default)]
pub(crate) struct Listed {
    pub entries: Vec<Result<AxiomId, String>>,
    pub label: Option<String>,
    /// The words and signs around the entries, with the entries themselves if they are numbers.
    pub frame: String,
}

/// The axioms that a line of a list holds, as text or as numbers alone; or else what more it says.
/// Its first entry is at that `position` from 1.
pub(crate) fn axioms_in_line(
    document: &Document,
    order: &[AxiomId],
    text: &str,
    position: usize,
) -> Result<Listed, String> {
    let alone = |entry| Ok(Listed { entries: vec![entry], ..Listed::default() });
    let words = text
        .split(|it: char| it.is_whitespace() || ",{}[]#".contains(it))
        .filter(|it| !it.is_empty());
    if let Ok(numbers) = words.map(str::parse).collect::<Result<Vec<usize>, _>>() {
        let entries = numbers.into_iter().map(|it| numbered(document, order, it)).collect();
        return Ok(Listed { entries, label: None, frame: text.into() });
    }
    let whole = match document.find_axiom(text) {
        Err(error) if text.len() <= LONGEST_LINE => Err(error.message),
        other => return alone(other.map_err(|error| error.message)),
    };
    let mut line = Line::new(text);
    // A heading has no label: `2:` is an entry that went wrong.
    let is_heading = text.trim_end().ends_with(':');
    let label = if is_heading { None } else { line.take_label() };
    let axiom = |Mention { span, said }| match said {
        Said::Rule(axiom) => axiom,
        Said::Statement(it) => document.find_axiom(it.text()).map_err(|error| error.message),
        Said::Unreadable(cause) => Err(cause),
        _ => Err(format!("the theory has no axiom {}", &line.text[span])),
    };
    let all = mentions(document, &line);
    let remainder = Remainder::of(document, 0, (text, &line), &all);
    // Only another rule or a closing backtick shows that a comma does not go on with a rule's body.
    let is_rule = |at: usize| all.get(at).is_some_and(|it| matches!(it.said, Said::Rule(Ok(_))));
    let goes_on = |&at: &usize| {
        is_rule(at)
            && !is_rule(at + 1)
            && line.text[all[at].span.end..].trim_start().starts_with([',', ';'])
            && !text.contains(&format!("`{}`", &line.text[all[at].span.clone()]))
    };
    match (0..all.len()).find(goes_on) {
        Some(at) if at + 1 == all.len() => return Err(line.text[all[at].span.end..].trim().into()),
        Some(at) => {
            return alone(Err(format!(
                "the program has no rule `{}`",
                &line.text[all[at].span.start..]
            )));
        }
        None => {}
    }
    let mut found: Vec<_> = all.into_iter().map(axiom).collect();
    // `[3]` is how whycert gives an axiom's number, but may only count the entries.
    let bracketed = label
        .as_deref()
        .filter(|it| text.trim_start().starts_with('[') && **it != position.to_string());
    if let Some(Ok(number)) =
        label.as_deref().and_then(|it| it.strip_prefix("axiom")).or(bracketed).map(str::parse)
        && let Some(&Ok(first)) = found.first()
        && !numbered(document, order, number)
            .is_ok_and(|it| document.axiom_text(it) == document.axiom_text(first))
    {
        found[0] = Err(format!("axiom {number} is not {}", document.axiom_text(first)));
    }
    match remainder.excess() {
        _ if found.is_empty() && !is_heading => alone(whole),
        Some(excess) if found.iter().all(Result::is_ok) => Err(excess.trim().into()),
        _ => Ok(Listed { entries: found, label, frame: remainder.frame().into() }),
    }
}

impl Reader<'_> {
    fn line(&mut self, number: usize, text: &str, is_claim: bool) {
        let mut origin = Origin { line: number, ..Origin::default() };
        if text.len() > LONGEST_LINE {
            let cause = format!("the line is longer than the limit of {LONGEST_LINE} bytes");
            self.push(Err(cause), Step::default(), origin, Vec::new());
            return;
        }
        let mut line = Line::new(text);
        let label = line.take_label();
        origin.number = label.as_ref().and_then(|it| it.parse().ok()).unwrap_or(0);
        let found = quoted_mentions(self.written.document, &mut line);
        self.written.remainders.push(Remainder::of(
            self.written.document,
            number,
            (text, &line),
            &found,
        ));
        let sentence = Sentence::new(&line, found);
        let is_numbered = origin.number > 0 && !line.text.trim_end().ends_with(':');
        // Two atoms with variables are a rule in words, but one alone is a claim that went wrong.
        let is_lone_atom = sentence.asides == 1
            && line.mask.split('(').next().is_some_and(|it| !it.trim().contains(' '));
        let targets = if sentence.is_goal && !is_claim {
            self.goals(sentence, origin)
        } else if sentence.is_empty() && (is_numbered && sentence.asides < 2 || is_lone_atom) {
            origin.text = line.text.trim().into();
            let cause = "it holds no ground fact or axiom in the theory's notation".into();
            vec![self.push(Err(cause), Step::default(), origin, Vec::new())]
        } else if sentence.is_empty() {
            self.written.skipped.extend(line.text.contains(text::is_word).then_some(number));
            Vec::new()
        } else {
            let targets = self.steps(sentence, origin);
            self.entries.push(targets.clone());
            targets
        };
        label
            .into_iter()
            .for_each(|it| self.labels.entry(it).or_default().push((number, targets.clone())));
    }

    fn goals(&mut self, sentence: Sentence, origin: Origin) -> Vec<Target> {
        for (text, said) in sentence.conclusions {
            let (goal, is_denial) = self.conclusion(said);
            self.written.announced.extend(goal.iter().map(|&it| (origin.line, it, is_denial)));
            match (goal, is_denial) {
                (Ok(goal), false) => self.written.goals.push(goal),
                (Ok(_), true) => self.written.skipped.push(origin.line),
                (unread, _) => {
                    _ = self.push(
                        unread,
                        Step::default(),
                        Origin { text, ..origin.clone() },
                        Vec::new(),
                    )
                }
            }
        }
        self.rules(sentence.rules, &origin)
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
            Said::Rule(Ok(_)) | Said::Aside => unreachable!("a sentence keeps these apart"),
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

    /// What the nearest earlier line with the label holds, or else the first such line.
    fn labelled(&self, label: &str, line: usize) -> Option<Vec<Target>> {
        let lines = self.labels.get(label)?;
        Some(lines[lines.partition_point(|it| it.0 < line).saturating_sub(1)].1.clone())
    }

    fn cite(&mut self, step: usize, reference: &Reference) {
        let (document, line) = (self.written.document, self.written.origins[step].line);
        let order = || &self.source_order.get_or_init(|| document.source_order())[..];
        let targets = match reference {
            Reference::Label(label) => Ok(self.labelled(label, line).unwrap_or_default()),
            Reference::Step(number) => {
                let by_position = || {
                    self.entries
                        .get(number.checked_sub(1)?)
                        .cloned()
                        .filter(|_| self.labels.is_empty())
                };
                let found = self.labelled(&number.to_string(), line).or_else(by_position);
                found.ok_or(format!("there is no step {number}"))
            }
            Reference::Axiom(noun, number) => match self.labelled(&format!("{noun}{number}"), line)
            {
                Some(targets) => Ok(targets),
                None if noun == "fact" && self.labels.contains_key(&number.to_string()) => {
                    return self.cite(step, &Reference::Step(*number));
                }
                None => numbered(document, order(), *number).map(|it| vec![Target::Rule(it)]),
            },
            Reference::Rule(noun, number) => {
                match self.labelled(&format!("{noun}{number}"), line) {
                    Some(targets) => Ok(targets),
                    None => self.rules_numbered(order(), *number, step),
                }
            }
        };
        let (step, origin) = (&mut self.written.steps[step], &mut self.written.origins[step]);
        let targets = targets.map_err(|cause| origin.remark = Some(cause));
        step.premises.extend(targets.is_err().then_some(Premise::Unknown));
        for target in targets.into_iter().flatten() {
            match target {
                Target::Step(cited) => step.premises.push(Premise::Step(cited)),
                Target::Rule(axiom) => step.axioms.push(axiom),
            }
        }
    }

    /// Each rule that `rule N` may mean: the Nth clause, the Nth rule, the Nth rule for the step's
    /// relation, or the one on the line numbered N. For an ontology it names a rule of a calculus.
    fn rules_numbered(
        &self,
        order: &[AxiomId],
        number: usize,
        step: usize,
    ) -> Result<Vec<Target>, String> {
        let Written { document, origins, .. } = &self.written;
        let Theory::Datalog(program) = document.theory() else { return Ok(Vec::new()) };
        let name = origins[step].text.split('(').next().unwrap_or_default().trim();
        let nth = |is_counted: &dyn Fn(&str) -> bool| {
            let rules = program
                .rules
                .iter()
                .filter(|it| is_counted(&program.relations[it.head.relation as usize].name));
            let mut clauses: Vec<_> = rules.map(|rule| rule.clause).collect();
            clauses.sort_by_key(|&it| document.axiom_number(it));
            clauses.dedup();
            clauses.get(number.checked_sub(1)?).copied()
        };
        let clause = numbered(document, order, number).ok().filter(|&it| it < program.clauses);
        let lines = self.labelled(&number.to_string(), origins[step].line).unwrap_or_default();
        let quoted = lines.into_iter().filter(|it| matches!(it, Target::Rule(_)));
        let counted = [clause, nth(&|_| true), nth(&|it| it == name)].into_iter().flatten();
        let found: Vec<_> = counted.map(Target::Rule).chain(quoted).collect();
        if found.is_empty() { Err(format!("the program has no rule {number}")) } else { Ok(found) }
    }

    /// A cited fact of a program is a premise, and a step that names a premise names them all.
    fn settle(&mut self, position: usize) {
        let (document, mut step) =
            (self.written.document, std::mem::take(&mut self.written.steps[position]));
        if let Theory::Datalog(program) = document.theory() {
            for fact in step.axioms.extract_if(.., |it| *it >= program.clauses) {
                let goal = self.written.state(&document.axiom_text(fact));
                step.premises.push(goal.map_or(Premise::Unknown, Premise::Statement));
            }
        }
        let is_positive = |premise: &Premise| match *premise {
            Premise::Step(cited) => !self.written.steps[cited].is_denial,
            other => !matches!(other, Premise::Absent(_)),
        };
        if step.premises.iter().any(is_positive) {
            step.grounds = Grounds::Stated;
        } else if !step.axioms.is_empty() {
            step.grounds = Grounds::Unstated;
        }
        self.written.steps[position] = step;
    }
}
