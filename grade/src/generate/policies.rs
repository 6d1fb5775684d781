//! What can be earned on some tasks with no search: by reciting, by looking for a word, by listing
//! everything, by following one route with no going back.

use serde_json::{Value, json};

use super::prompt::{blanked, statements};
use crate::statistics::Tally;
use crate::{Baseline, Grader, Kind, Language, Prediction, Predictions, Task, Tasks};

/// The tasks that each policy is tried on.
const TRIED: usize = 200;
/// The policies see nothing of a theory file with more axioms than this.
const MOST_AXIOMS: usize = 500;

type Policy = (&'static str, fn(&View) -> String);

const PROOFS: [Policy; 7] = [
    ("one route, followed blindly", |it| it.blind_proof()),
    ("the bare goal", |it| it.proof([])),
    ("the whole theory, then the goal", |it| it.proof(it.naming(""))),
    ("the subject's facts, then the goal", |it| it.proof(it.naming(it.subject))),
    ("those and the goal's rules", |it| {
        it.proof(it.naming(it.subject).chain(it.naming(it.predicate)))
    }),
    ("one step back from the goal", |it| {
        let rule = it.naming(it.predicate).next();
        let premise = rule.and_then(|rule| it.about(&rule.1, false));
        let goal = &it.task.goal;
        let given = it.naming(it.subject).chain(rule).map(|it| &*it.1);
        format!(
            "{}\n{goal}\nAnswer: true",
            given.chain(premise.as_deref()).collect::<Vec<_>>().join("\n")
        )
    }),
    ("the goal by citing every axiom", |it| {
        format!(
            "{} by axioms 1-{}\nAnswer: true",
            it.task.goal.trim_end_matches('.'),
            it.lines.len()
        )
    }),
];
const LABELS: [Policy; 4] = [
    ("always false", |_| "Answer: false".into()),
    ("always unknown", |_| "Answer: unknown".into()),
    ("false, as every fact is missing", |it| it.all_missing("false")),
    ("unknown, as every fact is missing", |it| it.all_missing("unknown")),
];
const SETS: [Policy; 7] = [
    ("one route, followed blindly", |it| numbers(it.route().into_iter().map(|it| it.0))),
    ("every line", |it| numbers(it.naming(""))),
    ("the lines that name the subject", |it| numbers(it.naming(it.subject))),
    ("the first of those", |it| numbers(it.naming(it.subject).take(1))),
    ("the lines with the goal's word", |it| numbers(it.naming(it.predicate))),
    ("the first of those", |it| numbers(it.naming(it.predicate).take(1))),
    ("the lines with either", |it| numbers(it.naming(it.subject).chain(it.naming(it.predicate)))),
];
const CLOSURES: [Policy; 2] = [
    ("the theory itself", |it| {
        json!(it.naming("").map(|it| &it.1).collect::<Vec<_>>()).to_string()
    }),
    ("every conclusion of every subject", |it| {
        let views = it.subjects().into_iter().map(|subject| View { subject, ..*it });
        json!(views.flat_map(|it| it.claims(true)).collect::<Vec<_>>()).to_string()
    }),
];
const RANKINGS: [Policy; 3] = [
    ("every candidate, tied", |it| it.ranking(|_| 0.0)),
    ("the commonest word first", |it| it.ranking(|count| count)),
    ("the rarest word first", |it| it.ranking(|count| -count)),
];

impl Grader {
    /// The mean reward of each policy that does no search, on the first tasks. They are of one kind.
    pub fn policies(&self, tasks: &[Task]) -> Vec<Baseline> {
        let tasks = &tasks[..tasks.len().min(TRIED)];
        let policies = match tasks.first().map(|it| it.kind) {
            Some(Kind::Entailed) => [&PROOFS[..], &LABELS].concat(),
            Some(Kind::Proof) => PROOFS.into(),
            Some(Kind::Justification | Kind::Justifications | Kind::Repair) => SETS.into(),
            Some(Kind::Closure) => CLOSURES.into(),
            Some(Kind::Rank) => RANKINGS.into(),
            None => Vec::new(),
        };
        let lines: Vec<_> = tasks.iter().map(|it| self.lines(it)).collect();
        let all: Tasks = tasks.iter().cloned().collect();
        let baseline = |(shortcut, policy): Policy| {
            let complete = |(task, lines): (_, &Vec<_>)| {
                Prediction::completion(policy(&View::new(task, lines)))
            };
            let predictions: Predictions = tasks.iter().zip(&lines).map(complete).collect();
            let mut tally = Tally::default();
            let scores = self.grade_batch(&all, &predictions).scores;
            scores.iter().filter(|it| it.outcome.counts()).for_each(|it| tally.add(it.reward));
            Some(Baseline { shortcut, accuracy: tally.share()? })
        };
        policies.into_iter().filter_map(baseline).collect()
    }

    fn lines(&self, task: &Task) -> Vec<Line> {
        let Some(shared) = task.theory_file.as_ref().and_then(|_| self.source(task).ok()) else {
            return (1..).zip(statements(task).into_iter().map(Into::into)).collect();
        };
        let document = &shared.document;
        let order = Some(&shared.order).filter(|it| it.len() <= MOST_AXIOMS).into_iter().flatten();
        order.map(|&it| (document.axiom_number(it), document.axiom_text(it))).collect()
    }
}

/// An axiom's number and text.
type Line = (u32, String);

/// A task as a policy sees it.
#[derive(Clone, Copy)]
struct View<'a> {
    task: &'a Task,
    lines: &'a [Line],
    subject: &'a str,
    predicate: &'a str,
}

/// The names in a statement.
fn names(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_')
        .filter(|it| !it.is_empty() && !it.ends_with("Of"))
}

fn is_same(fact: &str, other: &str) -> bool {
    names(fact).eq(names(other))
}

fn numbers<'a>(lines: impl Iterator<Item = &'a Line>) -> String {
    json!(lines.map(|it| it.0).collect::<Vec<_>>()).to_string()
}

impl<'a> View<'a> {
    fn new(task: &'a Task, lines: &'a [Line]) -> View<'a> {
        let (subject, predicate) = View::parts(task, &task.goal);
        View { task, lines, subject, predicate }
    }

    /// The subject and the predicate of a fact.
    fn parts(task: &Task, fact: &'a str) -> (&'a str, &'a str) {
        let (first, last) =
            (names(fact).next().unwrap_or_default(), names(fact).next_back().unwrap_or_default());
        let is_atom = task.language == Language::Formal && !fact.contains("SubClassOf");
        if is_atom { (names(fact).nth(1).unwrap_or(first), first) } else { (first, last) }
    }

    /// The lines with this name, or all of them for no name.
    fn naming(&self, name: &'a str) -> impl Iterator<Item = &'a Line> + use<'a> {
        self.lines.iter().filter(move |it| name.is_empty() || names(&it.1).any(|it| it == name))
    }

    fn proof(&self, lines: impl IntoIterator<Item = &'a Line>) -> String {
        let lines = lines.into_iter().map(|it| &*it.1).chain([&*self.task.goal, "Answer: true"]);
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The subject's first fact, and then each time the first rule that starts from the last
    /// conclusion, with what it concludes.
    fn route(&self) -> Vec<(&'a Line, String)> {
        let mut route =
            Vec::from_iter(self.naming(self.subject).next().map(|it| (it, it.1.clone())));
        while let Some((_, last)) = route.last().filter(|_| route.len() <= self.lines.len()) {
            let starts = |it: &&Line| self.about(&it.1, false).is_some_and(|it| is_same(&it, last));
            let Some(rule) = self.lines.iter().find(starts) else { break };
            let Some(conclusion) = self.about(&rule.1, true) else { break };
            route.push((rule, conclusion));
        }
        route
    }

    /// A route that misses the goal is taken to refute it.
    fn blind_proof(&self) -> String {
        let mut text = String::new();
        for (line, conclusion) in &self.route() {
            text += &format!("{}\n", line.1);
            text.extend((line.1 != *conclusion).then(|| format!("{conclusion}\n")));
            if is_same(conclusion, &self.task.goal) {
                return text + "Answer: true";
            }
        }
        "Answer: false".into()
    }

    /// The subjects of the lines that are no rules. In an ontology, those that are never concluded.
    fn subjects(&self) -> Vec<&'a str> {
        let is_fact = |it: &&Line| it.1.contains("SubClassOf") || self.about(&it.1, true).is_none();
        let mut all: Vec<_> =
            self.lines.iter().filter(is_fact).map(|it| View::parts(self.task, &it.1).0).collect();
        all.retain(|name| !self.task.theory.contains(&format!(" :{name})")));
        all.sort_unstable();
        all.dedup();
        all
    }

    /// A rule's head, or its body, as said of the subject.
    fn about(&self, rule: &str, is_head: bool) -> Option<String> {
        let (subject, pick) = (self.subject, |(body, head)| if is_head { head } else { body });
        if let Some((head, body)) = rule.split_once(" :- ") {
            return Some(pick((body, head)).replace('X', subject));
        }
        if let Some(inside) = rule.strip_prefix("SubClassOf(").and_then(|it| it.strip_suffix(')')) {
            let parts = inside.split_once(" Object").map(|it| (it.0, &inside[it.0.len() + 1..]));
            return Some(format!(
                "SubClassOf(:{subject} {})",
                pick(parts.or(inside.rsplit_once(' '))?)
            ));
        }
        let rule = rule.trim_end_matches('.');
        let conditional =
            rule.strip_prefix("If something ").and_then(|it| it.split_once(" then it "));
        let kind = || {
            rule.split_once(' ')?
                .1
                .split_once(" thing is ")
                .or(rule.split_once(' ')?.1.split_once(" things are "))
        };
        let said = conditional
            .map(|it| pick(it).to_owned())
            .or_else(|| Some(format!("is {}", pick(kind()?))));
        Some(format!("{subject} {}.", said?))
    }

    /// Each rule's head, or each one's body, as said of the subject.
    fn claims(&self, is_head: bool) -> Vec<String> {
        let mut all: Vec<_> =
            self.lines.iter().filter_map(|it| self.about(&it.1, is_head)).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    fn all_missing(&self, label: &str) -> String {
        let facts = self.claims(false).into_iter().chain([self.task.goal.clone()]);
        let lines: String = facts.map(|it| format!("We cannot derive that {it}\n")).collect();
        format!("{lines}Answer: {label}")
    }

    /// The candidates, scored by how often the word in the blank occurs.
    fn ranking(&self, score: fn(f64) -> f64) -> String {
        let blank = blanked(&self.task.goal);
        let (front, back) = blank.rsplit_once('_').unwrap_or_default();
        let all = match self.subject == names(&self.task.goal).next_back().unwrap_or_default() {
            true => self.subjects().iter().map(|it| format!("{front}{it}{back}")).collect(),
            false => self.claims(true),
        };
        let fits = all.into_iter().filter(|it| it.starts_with(front) && !it.contains("Object"));
        let scored = fits.map(|fact| {
            let word = names(&fact).next_back().unwrap_or_default();
            let count =
                self.lines.iter().filter(|line| names(&line.1).any(|it| it == word)).count();
            (fact, score(count as f64).into())
        });
        Value::Object(scored.collect()).to_string()
    }
}
