//! Goals from the command line or from a file.

use std::path::PathBuf;
use std::time::Instant;

use whycert_console::note;
use whycert_syntax::{Asked, Document};
use whycert_verdict::{Error, Result};

use super::hints;
use crate::Run;

/// The goals of a question.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
#[group(id = "asked", required = true, multiple = false)]
pub struct Goals {
    /// An atom such as 'person(erin)', or an axiom such as 'Dean SubClassOf Researcher'
    #[arg(value_name = "GOAL")]
    pub typed: Vec<String>,
    /// Read the goals from a file: one a line, or the logical axioms of an ontology
    #[arg(long, value_name = "FILE")]
    pub goals: Option<PathBuf>,
}

impl Goals {
    /// Reads the goals, and makes them the report's pending claims.
    pub(super) fn ask<'a>(&self, run: &mut Run, document: &'a Document) -> Result<Asked<'a>> {
        let start = Instant::now();
        let asked = match &self.goals {
            Some(file) => {
                let (asked, files) = document.ask_file(file)?;
                files.iter().for_each(|file| run.files.protect(file));
                asked
            }
            None if self.typed.is_empty() => return Err(Error::Usage("there is no goal".into())),
            None => {
                let typed: Vec<_> = self.typed.iter().map(String::as_str).collect();
                let asked = hints::ask(document, &typed)?;
                if run.is_command() {
                    hints::warnings(&asked)
                        .iter()
                        .for_each(|it| note(format_args!("warning: {it}")));
                }
                asked
            }
        };
        run.report.seconds.read += start.elapsed().as_secs_f64();
        run.report.pending = asked.goals().map(|goal| asked.goal_text(goal)).collect();
        Ok(asked)
    }
}
