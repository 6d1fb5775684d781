//! `whycert gate`: the gate with a prover. It is a crate apart so that `whycert-check` has none.

mod explainer;

use whycert_engine::Reasoner;
use whycert_gate::{Mode, Prover};
use whycert_report::{Process, Run, progress};
use whycert_verdict::Result;

use explainer::Explainer;

/// Decide whether every claim in a manifest holds, and explain each that does not
#[derive(Debug, clap::Args)]
#[group(id = "proving-gate")]
#[command(after_help = "Examples:
  whycert gate examples/gate --junit gate.xml
  whycert gate examples/gate --update
  whycert gate examples/gate/stored.toml --check-only")]
pub struct Gate {
    /// Renew the missing, stale and invalid certificates of each store
    #[arg(long, conflicts_with = "check_only")]
    update: bool,
    #[command(flatten)]
    gate: whycert_gate::Gate,
}

impl Gate {
    /// Gives an answer for every claim, and writes the reports.
    pub fn run(self, run: &mut Run<'static>) -> Result<()> {
        run.refuse_cert()?;
        progress::stage("Checking the claims");
        if self.gate.check_only {
            return self.gate.run(&mut run.report, Mode::CheckOnly);
        }
        run.size_pool();
        let settings = run.start_limits();
        let provers = |document| -> Box<dyn Prover> {
            Box::new(Explainer {
                reasoner: Reasoner::new(document, settings.clone()).hosted(&Process),
            })
        };
        let mode = if self.update { Mode::Update(&provers) } else { Mode::Prove(&provers) };
        self.gate.run(&mut run.report, mode)
    }
}
