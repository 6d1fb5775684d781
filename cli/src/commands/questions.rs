//! The arguments of the commands that ask about a theory. `whycert_report::questions` answers them.

use std::path::PathBuf;

use whycert_check::command::{ABOUT, Check};
use whycert_report::evidence::Unfolding;
use whycert_report::questions::{self, Classifying, Goals, RepairOptions, Repairing, Search};
use whycert_report::{Run, Showing, progress};
use whycert_syntax::Document;
use whycert_verdict::Result;

const CLASSIFY_OUTPUT: &str = "Write every pair (.tsv), the direct taxonomy as an ontology (.ofn, \
                               .ttl, .owl), or a page (.html, .md, .dot, .mmd)";

#[derive(Debug, clap::Subcommand)]
pub(super) enum Question {
    /// Compute the least model of a program, and its waves
    #[command(after_help = "Examples:
  whycert model examples/academic.dl
  whycert model examples/reach/reach.dl -F examples/reach/facts -D results")]
    Model {
        /// The program, in the classic dialect, Soufflé's or Nemo's
        program: PathBuf,
        /// Write NAME.csv in this folder for each output relation
        #[arg(short = 'D', long, value_name = "DIR")]
        output_dir: Option<PathBuf>,
        /// Build every relation, not just what a Soufflé program's outputs need
        #[arg(long)]
        whole: bool,
        /// Give the time, the instances and the new facts of each rule
        #[arg(long)]
        stats: bool,
        #[command(flatten)]
        showing: Showing,
    },
    /// Find all subsumptions of an ontology, and the types of its individuals
    #[command(after_help = "Examples:
  whycert classify examples/academic.ofn -o pairs.tsv
  whycert classify examples/academic.ofn -o inferred.owl --edges advises --redundant")]
    #[command(mut_arg("output", |it| it.help(CLASSIFY_OUTPUT)))]
    Classify {
        /// The ontology
        ontology: PathBuf,
        #[command(flatten)]
        classifying: Classifying,
        #[command(flatten)]
        showing: Showing,
    },
    /// Decide whether a goal is entailed: with a proof, or with a counter-model and the reason
    #[command(override_usage = "whycert prove [OPTIONS] <THEORY> <GOAL>...")]
    #[command(after_help = "Examples:
  whycert prove examples/academic.dl 'person(erin)' --cert erin.cert
  whycert prove examples/academic.dl 'grandAdvisor(alice, X)'
  whycert prove examples/academic.ofn 'Dean SubClassOf advises some Researcher'
  whycert prove examples/academic.ofn --consistent")]
    Prove {
        /// The program or ontology
        theory: PathBuf,
        #[command(flatten)]
        goals: Goals,
        /// In place of a goal: ask whether the ontology is consistent
        #[arg(long, group = "asked")]
        consistent: bool,
        #[command(flatten)]
        unfolding: Unfolding,
        #[command(flatten)]
        showing: Showing,
    },
    /// Find minimal sets of axioms that entail a goal
    #[command(override_usage = "whycert justify [OPTIONS] <THEORY> <GOAL>...")]
    #[command(after_help = "Example:
  whycert justify examples/academic.ofn 'Dean SubClassOf Researcher' --all")]
    Justify {
        /// The program or ontology
        theory: PathBuf,
        #[command(flatten)]
        goals: Goals,
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        showing: Showing,
        /// Strike out the parts of each axiom that play no role (ontologies only)
        #[arg(long)]
        laconic: bool,
    },
    /// Find minimal sets of axioms whose removal ends every goal, or changes that make it hold
    #[command(override_usage = "whycert repair [OPTIONS] <THEORY> <GOAL>...")]
    #[command(after_help = "Examples:
  whycert repair examples/academic.ofn 'Dean SubClassOf Researcher' --all
  whycert repair examples/academic.dl 'person(erin)' --apply repaired.dl")]
    Repair {
        /// The program or ontology
        theory: PathBuf,
        #[command(flatten)]
        goals: Goals,
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        showing: Showing,
        #[command(flatten)]
        repairing: Repairing,
        #[command(flatten)]
        options: RepairOptions,
    },
    /// Explain the unsatisfiable classes of an ontology, root causes first, and find the likeliest repairs
    #[command(after_help = "Example:\n  whycert debug examples/academic.ofn --apply coherent.ofn")]
    Debug {
        /// The ontology
        ontology: PathBuf,
        /// Blame first the axioms that this earlier version of the ontology lacks
        #[arg(long, value_name = "OLD")]
        since: Option<PathBuf>,
        #[command(flatten)]
        repairing: Repairing,
        #[command(flatten)]
        showing: Showing,
    },
    /// List the edited axioms, and the subsumptions, edges or facts that each gains and loses
    #[command(after_help = "Examples:
  whycert debug examples/academic.ofn --apply coherent.ofn
  whycert diff examples/academic.ofn coherent.ofn")]
    Diff {
        /// The program or ontology before the edit
        old: PathBuf,
        /// The same after it
        new: PathBuf,
        /// The folder of the old program's fact files, if that is not the one of -F
        #[arg(long, value_name = "DIR")]
        old_facts: Option<PathBuf>,
        #[command(flatten)]
        showing: Showing,
    },
    #[command(about = ABOUT)]
    #[command(after_help = "Example:
  whycert prove examples/academic.dl 'person(erin)' --cert erin.cert
  whycert check examples/academic.dl erin.cert --entails 'person(erin)'")]
    Check(Check),
    /// Check a certificate, and show its proofs, models and lists
    #[command(after_help = "Examples:
  whycert prove examples/academic.dl 'person(erin)' --cert erin.cert
  whycert show examples/academic.dl erin.cert
  whycert show examples/academic.dl erin.cert -o proof.html")]
    Show {
        /// The program or ontology
        theory: PathBuf,
        /// The certificate, binary or JSON
        #[arg(value_name = "CERT")]
        certificate: PathBuf,
        #[command(flatten)]
        unfolding: Unfolding,
        #[command(flatten)]
        showing: Showing,
    },
}

impl Question {
    pub fn run(self, run: &mut Run) -> Result<()> {
        match self {
            Question::Model { program, output_dir, whole, stats, showing } => {
                let document = load(run, program, showing)?;
                questions::model(run, document, output_dir.as_deref(), whole, stats)
            }
            Question::Classify { ontology, classifying, showing } => {
                let document = load(run, ontology, showing)?;
                questions::classify(run, document, &classifying)
            }
            Question::Prove { theory, goals, consistent, unfolding, showing } => {
                let document = load(run, theory, showing)?;
                questions::prove(run, document, (!consistent).then_some(&goals), unfolding)
            }
            Question::Justify { theory, goals, search, showing, laconic } => {
                let document = load(run, theory, showing)?;
                questions::justify(run, document, &goals, &search, laconic)
            }
            Question::Repair { theory, goals, search, showing, repairing, options } => {
                let document = load(run, theory, showing)?;
                questions::repair(run, document, &goals, &search, &repairing, &options)
            }
            Question::Debug { ontology, since: None, repairing, showing } => {
                let document = load(run, ontology, showing)?;
                questions::debug(run, document, None, &repairing)
            }
            Question::Debug { ontology, since: Some(old), repairing, showing } => {
                run.showing = showing;
                let [old, new] = run.load_both([&old, &ontology], None)?;
                questions::debug(run, new, Some(old), &repairing)
            }
            Question::Diff { old, new, old_facts, showing } => {
                run.showing = showing;
                let [old, new] = run.load_both([&old, &new], old_facts.as_deref())?;
                questions::diff(run, old, new)
            }
            Question::Check(check) => {
                progress::stage("Checking");
                run.refuse_cert().and_then(|()| check.run(&mut run.report))
            }
            Question::Show { theory, certificate, unfolding, showing } => {
                let document = load(run, theory, showing)?;
                questions::show(run, document, &certificate, unfolding)
            }
        }
    }
}

fn load<'r>(run: &mut Run<'r>, theory: PathBuf, showing: Showing) -> Result<&'r Document> {
    run.showing = showing;
    run.load(&theory)
}
