//! `repair`

use std::path::PathBuf;
use std::time::Duration;

use whycert_check::{Error, Result};
use whycert_prover::explain::Kind;

use super::Run;
use super::goals::Goals;
use super::lists::{self, Found, Search, Sequel};
use super::repairing::Repairing;
use crate::Reasoner;
use crate::view::Loss;

/// What text shows without `--losses`: so many repairs, within this time and these facts.
const COMPARED: usize = 3;
const TIME_TO_COMPARE: Duration = Duration::from_secs(5);
const FACTS_TO_COMPARE: usize = 3_000_000;

/// Find minimal sets of axioms whose removal ends every goal
#[derive(Debug, clap::Args)]
#[command(override_usage = "whycert repair [OPTIONS] <THEORY> <GOAL>...")]
#[command(after_help = "Examples:
  whycert repair examples/academic.ofn 'Dean SubClassOf Researcher' --all
  whycert repair examples/academic.dl 'person(erin)' --apply repaired.dl")]
pub(super) struct Repair {
    /// The program or ontology
    theory: PathBuf,
    #[command(flatten)]
    goals: Goals,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    repairing: Repairing,
    /// Repair each goal on its own, not all at once
    #[arg(long, conflicts_with = "apply")]
    each: bool,
    /// Show what else the first N repairs would lose [default: 3 in text, if that is quick]
    #[arg(long, value_name = "N")]
    losses: Option<usize>,
}

impl Repair {
    pub fn run(self, run: &mut Run) -> Result<()> {
        let document = run.load(&self.theory)?;
        let asked = self.goals.ask(run, document)?;
        let keep = self.repairing.prepare(run, document)?;
        let groups: Vec<Vec<_>> = if self.each {
            asked.goals().map(|goal| vec![goal]).collect()
        } else {
            run.report.pending = vec![run.report.pending.join(" and ")];
            vec![asked.goals().collect()]
        };
        let sequel = |run: &mut Run, found: &Found, sequel: &mut Sequel| {
            sequel.applied =
                self.repairing.apply(run, found.reasoner, &found.goals, &found.sets)?;
            if self.losses.map_or(run.report.options.json || groups.len() > 1, |it| it == 0) {
                return Ok(());
            } else if let Some(count) = self.losses {
                return losses(found.reasoner, found, count, sequel.losses.insert(Vec::new()));
            }
            // Nobody asked, so a model that is huge or cannot be computed is no reason to fail.
            let hurried = found.reasoner.within(TIME_TO_COMPARE, FACTS_TO_COMPARE);
            match losses(&hurried, found, COMPARED, sequel.losses.insert(Vec::new())) {
                Err(Error::Undecided(_) | Error::Input(_)) => Ok(()),
                other => other,
            }
        };
        lists::explain(run, &self.search, Kind::Repairs, asked, &groups, keep, sequel)
    }
}

fn losses(reasoner: &Reasoner, found: &Found, count: usize, losses: &mut Vec<Loss>) -> Result<()> {
    if found.sets.iter().all(|repair| repair.is_empty()) {
        return Ok(());
    }
    let goals = reasoner.document().reread(&found.goals)?;
    reasoner.add_losses(&goals, &found.sets[..count.min(found.sets.len())], losses)
}
