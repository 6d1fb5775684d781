//! `justify`

use std::path::PathBuf;

use whycert_check::Result;
use whycert_prover::explain::Kind;

use super::Run;
use super::goals::Goals;
use super::lists::{self, Search};

/// Find minimal sets of axioms that entail a goal
#[derive(Debug, clap::Args)]
#[command(override_usage = "whycert justify [OPTIONS] <THEORY> <GOAL>...")]
#[command(
    after_help = "Example:\n  whycert justify examples/academic.ofn 'Dean SubClassOf Researcher' --all"
)]
pub(super) struct Justify {
    /// The program or ontology
    theory: PathBuf,
    #[command(flatten)]
    goals: Goals,
    #[command(flatten)]
    search: Search,
}

impl Justify {
    pub fn run(self, run: &mut Run) -> Result<()> {
        let document = run.load(&self.theory)?;
        let Some(asked) = self.goals.ask(run, document)? else { return Ok(()) };
        let groups: Vec<_> = asked.goals().map(|goal| vec![goal]).collect();
        lists::explain(run, &self.search, Kind::Justifications, asked, &groups, Vec::new())
    }
}
