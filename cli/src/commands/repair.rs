//! `repair`

use std::fs;
use std::path::{Path, PathBuf};

use whycert_certs::AxiomId;
use whycert_check::Result;
use whycert_prover::explain::Kind;
use whycert_syntax::Document;

use super::Run;
use super::goals::Goals;
use super::lists::{self, Search};

/// Find minimal sets of axioms whose removal ends every goal
#[derive(Debug, clap::Args)]
#[command(override_usage = "whycert repair [OPTIONS] <THEORY> <GOAL>...")]
#[command(
    after_help = "Example:\n  whycert repair examples/academic.ofn 'Dean SubClassOf Researcher' --all"
)]
pub(super) struct Repair {
    /// The program or ontology
    theory: PathBuf,
    #[command(flatten)]
    goals: Goals,
    #[command(flatten)]
    search: Search,
    /// Never remove these axioms: one of the theory's own files, an ontology, or one axiom a line
    #[arg(long, value_name = "FILE")]
    keep: Vec<PathBuf>,
    /// Repair each goal on its own, not all at once
    #[arg(long)]
    each: bool,
}

impl Repair {
    pub fn run(self, run: &mut Run) -> Result<()> {
        let document = run.load(&self.theory)?;
        let mut keep = Vec::new();
        for file in &self.keep {
            run.files.protect(file);
            keep.extend(axioms_of(document, file)?);
        }
        keep.sort_unstable();
        keep.dedup();
        let Some(asked) = self.goals.ask(run, document)? else { return Ok(()) };
        let groups: Vec<Vec<_>> = if self.each {
            asked.goals().map(|goal| vec![goal]).collect()
        } else {
            run.report.pending = vec![run.report.pending.join(" and ")];
            vec![asked.goals().collect()]
        };
        lists::explain(run, &self.search, Kind::Repairs, asked, &groups, keep)
    }
}

/// The axioms that are written in one of the theory's own files, or that another file lists.
fn axioms_of(document: &Document, file: &Path) -> Result<Vec<AxiomId>> {
    let real = fs::canonicalize(file).ok();
    let is_same = |own: &&Path| real.is_some() && fs::canonicalize(own).ok() == real;
    match document.files().into_iter().find(is_same) {
        Some(own) => Ok(document.axioms_in(own)),
        None => Ok(document.find_axioms(file)?),
    }
}
