//! The command `audit`: its arguments, and which kind of claim a file holds.

use std::path::{Path, PathBuf};
use std::time::Instant;

use whycert_console::files::failure;
use whycert_console::note;
use whycert_prover::explain::Kind;
use whycert_report::Run;
use whycert_syntax::{Document, Place, decode_text, owl, read_text};
use whycert_verdict::{Error, Result, is_certificate};

use crate::{Hierarchy, Trace, derivation, read_steps, relations, sets, taxonomy};

/// Check what someone else claims, and say where it first goes wrong
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  whycert audit examples/academic.dl examples/audit/steps.txt --goal 'person(erin)'
  whycert audit examples/reach/reach.dl -F examples/reach/facts examples/reach/explain.json
  whycert audit examples/reach/reach.dl -F examples/reach/facts examples/reach/output
  whycert audit examples/academic.ofn examples/audit/taxonomy.ofn
  whycert audit examples/academic.ofn examples/audit/justification.txt --from justification --goal 'Dean SubClassOf Researcher'")]
pub struct Command {
    /// The program or ontology that the claim is about
    pub theory: PathBuf,
    /// A derivation, a folder of relations, a taxonomy, or a list of axioms
    pub file: PathBuf,
    /// What the file holds [default: by its content]
    #[arg(long, value_name = "FORMAT")]
    pub from: Option<Source>,
    /// What the derivation must reach, or the axioms justify or repair; may be repeated
    #[arg(long, value_name = "GOAL")]
    pub goal: Vec<String>,
    /// Pass a derivation whose only faults are true steps that skip others
    #[arg(long)]
    pub allow_gaps: bool,
    /// Pass although some words or files could not be read as claims, and were not audited
    #[arg(long)]
    pub allow_skipped: bool,
    /// Pass relations or a taxonomy that are rightly empty
    #[arg(long)]
    pub allow_empty: bool,
    /// Let a step deny a fact with this constant, though the program never names it
    #[arg(long, value_name = "CONSTANT")]
    pub new_constant: Vec<String>,
}

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Source {
    /// One fact or subsumption a line
    Steps,
    /// The JSON of Soufflé's `explain`
    Souffle,
    /// Nemo's --trace-output
    Nemo,
    /// A tree, graph or ordered graph of CertifyingDatalog
    CertifyingDatalog,
    /// A folder with a file for each relation, or one such file
    Relations,
    /// A class hierarchy as an ontology, or the pairs that `classify` writes
    Taxonomy,
    /// Axioms that are claimed to be a minimal reason for the goal
    Justification,
    /// Axioms that are claimed to be a minimal repair of the goals
    Repair,
}

impl Command {
    /// Gives one answer.
    pub fn run(self, run: &mut Run) -> Result<()> {
        let document = run.load(&self.theory)?;
        run.files.protect(&self.file);
        let (start, file) = (Instant::now(), &*self.file);
        let is_table = |ending| {
            file.to_string_lossy().to_lowercase().trim_end_matches(".gz").ends_with(ending)
        };
        let is_tables = file.is_dir()
            || matches!(document, Document::Datalog(_))
                && [".csv", ".tsv", ".facts"].into_iter().any(is_table);
        let from = self.from.or(is_tables.then_some(Source::Relations));
        let text = match run.report.supplied.claim {
            _ if from == Some(Source::Relations) => String::new(),
            Some(bytes) => decode_text(bytes.into(), file)?,
            None => read_text(file).map_err(|error| unless_certificate(file, error))?,
        };
        let from = from.unwrap_or_else(|| detect(document, &text));
        self.check_options(from)?;
        let goals: Vec<&str> = self.goal.iter().map(String::as_str).collect();
        let written = match from {
            Source::Steps => read_steps(document, &text),
            Source::Souffle => Trace::Souffle.read(document, &text, file)?,
            Source::Nemo => Trace::Nemo.read(document, &text, file)?,
            Source::CertifyingDatalog => Trace::CertifyingDatalog.read(document, &text, file)?,
            Source::Relations => return relations::audit(run, document, &self),
            Source::Taxonomy => return taxonomy::audit(run, document, &text, &self),
            Source::Justification => {
                return sets::report::audit(
                    run,
                    Kind::Justifications,
                    document.ask(&goals)?,
                    &text,
                    file,
                );
            }
            Source::Repair => {
                return sets::report::audit(run, Kind::Repairs, document.ask(&goals)?, &text, file);
            }
        };
        if from == Source::Steps && written.steps.iter().all(|step| step.conclusion.is_none()) {
            return Err(no_steps(&written.origins, &text, file));
        }
        if from == Source::Steps && run.is_command() && is_drawn_by_souffle(&text) {
            note(
                "warning: this is a proof as Soufflé draws it, which is read as a bare list of \
                 facts. Type `format json` before `explain`, so that every step can be audited.",
            );
        }
        let posed = written.pose(&goals)?;
        run.report.seconds.read += start.elapsed().as_secs_f64();
        derivation::report::audit(run, &posed, &self)
    }

    fn check_options(&self, from: Source) -> Result<()> {
        let is_result = matches!(from, Source::Relations | Source::Taxonomy);
        let is_set = matches!(from, Source::Justification | Source::Repair);
        let message = if is_result && !self.goal.is_empty() {
            "--goal does not apply to relations or a taxonomy; for a set of axioms, pass --from justification or --from repair"
        } else if is_set && self.goal.is_empty() {
            "a justification or repair needs --goal"
        } else {
            return Ok(());
        };
        Err(Error::Usage(message.into()))
    }
}

fn detect(document: &Document, text: &str) -> Source {
    match (Trace::detect(text), document) {
        (Some(Trace::Souffle), _) => Source::Souffle,
        (Some(Trace::Nemo), _) => Source::Nemo,
        (Some(Trace::CertifyingDatalog), _) => Source::CertifyingDatalog,
        (None, Document::Owl(_))
            if Hierarchy::is_pairs(text) || owl::Format::detect(text).is_some() =>
        {
            Source::Taxonomy
        }
        (None, _) => Source::Steps,
    }
}

/// Whether a line ends as the bar of an inference does: `-----(R1)`.
fn is_drawn_by_souffle(text: &str) -> bool {
    text.lines().any(|line| line.contains("---(R") && line.trim_end().ends_with(')'))
}

fn no_steps(origins: &[crate::Origin], text: &str, file: &Path) -> Error {
    let first =
        origins.iter().find_map(|it| Some(Place::line(file, it.line).error(it.remark.clone()?)));
    let message = if text.starts_with("---------------") {
        "this is what `souffle -D-` prints; pass the folder that `souffle -D DIR` writes"
    } else {
        "no step was found here; `whycert audit --help` lists the formats"
    };
    unless_certificate(file, first.unwrap_or_else(|| Place::file(file).error(message)))
}

fn unless_certificate(file: &Path, error: whycert_syntax::Error) -> Error {
    let advice = "this is a certificate of whycert's own; `whycert check` checks it";
    if is_certificate(file) { failure(file, advice) } else { error.into() }
}
