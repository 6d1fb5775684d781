//! `justify`

use std::path::PathBuf;

use whycert_check::{Error, Result};
use whycert_engine::NOT_FOR_PROGRAMS;
use whycert_prover::explain::Kind;
use whycert_syntax::Document;

use super::Run;
use super::goals::Goals;
use super::lists::{self, Found, Search, Sequel};
use crate::text::DEFAULT_LIMIT;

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
    /// Strike out the parts of each axiom that play no role (ontologies only)
    #[arg(long)]
    laconic: bool,
}

impl Justify {
    pub fn run(self, run: &mut Run) -> Result<()> {
        let document = run.load(&self.theory)?;
        if let (true, Document::Datalog(_)) = (self.laconic, document) {
            return Err(Error::Usage(NOT_FOR_PROGRAMS.into()));
        }
        let asked = self.goals.ask(run, document)?;
        let groups: Vec<_> = asked.goals().map(|goal| vec![goal]).collect();
        let sequel = |run: &mut Run, found: &Found, sequel: &mut Sequel| {
            if self.laconic {
                let stories = sequel.laconic.insert(Vec::new());
                for set in found.sets.iter().take(run.limit_or(DEFAULT_LIMIT)) {
                    stories.push(found.reasoner.laconic(&found.goals[0], set)?);
                }
            }
            Ok(())
        };
        lists::explain(run, &self.search, Kind::Justifications, asked, &groups, Vec::new(), sequel)
    }
}
