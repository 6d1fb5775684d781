//! The outcomes, for people and for the tools of a build. Users' text stays text in each.

mod github;
mod junit;
mod markdown;
mod sarif;
mod terminal;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use serde_json::{Value, json};
use whycert_console::Report;
use whycert_console::files::{Content, Files, failure};
use whycert_console::markup::plain;
use whycert_verdict::{Result, Status, counted};

use super::outcome::Outcome;

/// Every report file has this near its start.
const TITLE: &str = "whycert gate";

/// Where the reports go.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Reports", about = None, long_about = None)]
pub(super) struct Destinations {
    /// Write JUnit XML, with a test case for each claim
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write SARIF 2.1.0, with the source lines of each failure
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
    /// Write Markdown for a pull-request comment
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also print annotations for GitHub Actions
    #[arg(long, conflicts_with = "json")]
    github: bool,
    /// Print only the claims that fail
    #[arg(short, long)]
    quiet: bool,
}

type Writer = fn(&mut dyn Write, &[Outcome]) -> io::Result<()>;

impl Destinations {
    /// Unless `all_inputs_are_known`, only an earlier report may be replaced.
    pub fn reserve(&self, files: &mut Files, all_inputs_are_known: bool) -> Result<()> {
        for (path, content, _) in self.files() {
            files.reserve_for(path, content)?;
            if !all_inputs_are_known && path.is_file() && !is_report(path) {
                let cause = "this is no report, and may be an input of what could not be read";
                return Err(failure(path, cause));
            }
        }
        Ok(())
    }

    /// Writes the outcomes of one theory to standard output.
    pub fn announce(&self, report: &mut Report, outcomes: &[Outcome]) {
        for outcome in outcomes {
            let fields = report.options.json.then(|| fields(outcome));
            report.answer(outcome.verdict, &outcome.claim, fields);
        }
        let Some(out) = report.text() else { return };
        terminal::theory(out, outcomes, self.quiet);
        if self.github {
            outcomes.iter().for_each(|outcome| github::annotate(out, outcome));
        }
    }

    /// Writes the summary, and every file that can be written.
    pub fn conclude(&self, report: &mut Report, files: &Files, all: &[Outcome]) -> Result<()> {
        if let Some(out) = report.text() {
            out.line(summary(all));
            advice(all).into_iter().for_each(|line| out.line(line));
        }
        let written = self.files().map(|(path, _, write)| files.write(path, |out| write(out, all)));
        written.fold(Ok(()), Result::and)
    }

    fn files(&self) -> impl Iterator<Item = (&Path, Content<'static>, Writer)> {
        let all: [(_, _, Writer); 3] = [
            (&self.junit, Content("JUnit XML", &["xml", "txt"]), junit::write),
            (&self.sarif, Content("SARIF", &["sarif", "json", "txt"]), sarif::write),
            (&self.markdown, Content::MARKDOWN, markdown::write),
        ];
        all.into_iter()
            .filter_map(|(path, content, writer)| Some((path.as_deref()?, content, writer)))
    }
}

fn is_report(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(512).read_to_end(&mut start));
    read.is_ok() && (start.is_empty() || String::from_utf8_lossy(&start).contains(TITLE))
}

fn fields(outcome: &Outcome) -> Value {
    let mut fields = json!({
        "kind": outcome.kind,
        "file": outcome.theory,
        "source": outcome.place.to_string(),
        "certificate": outcome.certificate.as_ref().map(|it| it.to_string_lossy()),
        "proved": outcome.is_proved_now,
    });
    if !outcome.passes() {
        (fields["reason"], fields["message"]) = (json!(outcome.reason), json!(outcome.message));
        fields["axioms"] = outcome.axioms().iter().map(|it| json!(it.0)).collect();
        fields["explanation"] = explanation(outcome).join("\n").into();
    }
    if let Some(step) = outcome.step {
        fields["step"] = step.0.into();
    }
    fields
}

/// The message of a failure and then its explanation, as [`plain`] lines.
fn account(outcome: &Outcome) -> Vec<String> {
    let mut lines = vec![plain(&format!("{} [{}]", outcome.message, outcome.reason))];
    lines.extend(outcome.source_lines.iter().map(|line| plain(line)));
    let explanation = explanation(outcome);
    lines.extend((!explanation.is_empty()).then(String::new));
    lines.extend(explanation);
    lines
}

fn explanation(outcome: &Outcome) -> Vec<String> {
    let each = outcome.explanations.iter().map(|it| it.lines.iter().map(|line| plain(line)));
    each.map(Vec::from_iter).collect::<Vec<_>>().join(&String::new())
}

/// The verdict and the claim, as a [`plain`] line.
fn headline(outcome: &Outcome) -> String {
    plain(&format!("{}{}", lead(outcome), outcome.claim))
}

/// What stands before the claim. A bare claim after "refuted" could be taken for the finding.
fn lead(outcome: &Outcome) -> String {
    let denial = if outcome.verdict.status() == Status::Refuted { "it is false that " } else { "" };
    format!("{}: {denial}", outcome.verdict.word())
}

fn by_theory(outcomes: &[Outcome]) -> impl Iterator<Item = &[Outcome]> {
    outcomes.chunk_by(|a, b| a.theory == b.theory)
}

/// False claims come first, since one edit may make every certificate stale.
fn failures(outcomes: &[Outcome]) -> Vec<&Outcome> {
    let mut failures = Vec::from_iter(outcomes.iter().filter(|it| !it.passes()));
    failures.sort_by_key(|it| it.verdict.status() != Status::Refuted);
    failures
}

fn count(outcomes: &[Outcome], verdict: Status) -> usize {
    outcomes.iter().filter(|it| it.verdict.status() == verdict).count()
}

fn summary(outcomes: &[Outcome]) -> String {
    let verdicts = [Status::Verified, Status::Refuted, Status::Rejected, Status::Undecided];
    let counts = verdicts.map(|it| (count(outcomes, it), it.word()));
    let counts = counts.iter().filter(|it| it.0 > 0).map(|(count, word)| format!("{count} {word}"));
    let result = if outcomes.iter().all(Outcome::passes) { "passes" } else { "fails" };
    let (claims, counts) = (counted(outcomes.len(), "claim"), Vec::from_iter(counts).join(", "));
    let updated = outcomes.iter().filter(|it| it.is_updated && it.passes());
    let (proved, stood): (Vec<_>, Vec<_>) = updated.partition(|it| it.is_proved_now);
    let update = match (stood.len(), proved.len()) {
        (0, 0) => String::new(),
        (stood, proved) => {
            format!(" Of the stored claims, {stood} still stood and {proved} were proved now.")
        }
    };
    format!("The gate {result}. Of {claims}: {counts}.{update}")
}

/// What to run next.
fn advice(outcomes: &[Outcome]) -> Vec<&'static str> {
    let is_unexplained = |it: &Outcome| !it.goals.is_empty() && it.explanations.is_empty();
    let advice = [
        (count(outcomes, Status::Rejected) > 0, "`whycert gate --update` renews each store."),
        (outcomes.iter().any(is_unexplained), "`whycert gate` explains each false claim."),
    ];
    advice.into_iter().filter(|it| it.0).map(|it| it.1).collect()
}

/// A path as a repository knows it: from the working folder if it lies there, with slashes.
fn portable(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let mut parts = PathBuf::new();
    for part in path.strip_prefix(here).unwrap_or(path).components() {
        match (part, parts.components().next_back()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
