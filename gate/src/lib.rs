//! The command `gate`: whether every claim of a manifest holds.
//!
//! The `manifest` says what must be proved. Its `claims` are read against their theories, the
//! `judge` gathers checked certificates from the `store`, which give a `ruling` on each claim. The
//! `outcome`s go to the `reports`. A [`Prover`] only adds certificates and explanations.

mod claims;
mod inconsistency;
mod judge;
mod manifest;
mod outcome;
mod reports;
mod ruling;
mod store;
mod taxonomy;

pub use outcome::Explanation;

use std::collections::HashSet;
use std::path::PathBuf;

use whycert_certs::Text;
use whycert_console::Report;
use whycert_console::files::Files;
use whycert_syntax::Document;
use whycert_verdict::{Checked, Error, Result, counted};

use claims::Suite;
use judge::Judge;
use manifest::{Manifest, Source};
use outcome::Outcome;
use reports::Destinations;

/// The arguments of the command.
#[derive(Debug, clap::Args)]
pub struct Gate {
    /// The manifest, or its folder
    #[arg(default_value = MANIFEST)]
    pub manifest: PathBuf,
    /// Never run the prover: every claim needs a stored certificate
    #[arg(long)]
    pub check_only: bool,
    #[command(flatten)]
    reports: Destinations,
}

const MANIFEST: &str = "whycert.toml";

/// What the gate asks of a prover for one theory. Only the kernel can make what counts.
pub trait Prover {
    /// All subsumptions.
    fn classify(&self) -> Result<Checked<'static>>;
    /// A claim for each goal that it can settle. A goal that `earlier` proves keeps that proof, and
    /// is returned too.
    fn prove(
        &self,
        goals: &[Text],
        earlier: Option<&Checked>,
    ) -> Result<(Checked<'static>, HashSet<Text>)>;
    /// For each goal in canonical text, why it is entailed or why it is not.
    fn explain(&self, goals: &[Text]) -> Result<Vec<Explanation>>;
    /// Why a goal has no claim.
    fn why_unsettled(&self) -> String;
}

/// Makes the prover of a theory.
pub type Provers<'a> = &'a dyn Fn(&'static Document) -> Box<dyn Prover>;

/// What the gate may do besides checking stored certificates.
#[derive(Clone, Copy)]
pub enum Mode<'a> {
    /// Nothing.
    CheckOnly,
    /// Prove the claims that have no store, and explain failures.
    Prove(Provers<'a>),
    /// That, and renew the certificates of each store.
    Update(Provers<'a>),
}

impl Gate {
    /// Gives an answer for every claim, and writes the reports.
    pub fn run(&self, report: &mut Report<'static>, mode: Mode) -> Result<()> {
        if report.options.facts.is_some() {
            return Err(Error::Usage("a manifest names its fact folders with `facts`".into()));
        }
        if report.options.overflow.is_some()
            || report.options.word_size.is_some()
            || report.options.reading() != Default::default()
        {
            return Err(Error::Usage("a manifest says how each of its theories is read".into()));
        }
        let mut path = self.manifest.clone();
        if path.is_dir() {
            path.push(MANIFEST);
        }
        let manifest = Manifest::read(&path);
        let mut files = Files::default();
        manifest.inputs.iter().for_each(|input| files.protect(input));
        let suites: Vec<_> = manifest.theories.iter().map(|it| Suite::load(it, report)).collect();
        let documents = || suites.iter().filter_map(|suite| suite.document);
        documents().flat_map(Document::inputs).for_each(|input| files.protect(&input));
        for batch in manifest.theories.iter().flat_map(|theory| &theory.batches) {
            if let Source::Store(store) = &batch.source {
                store.reserve(&mut files, matches!(mode, Mode::Update(_)))?;
            }
        }
        let all_are_known = manifest.faults.is_empty() && documents().count() == suites.len();
        self.reports.reserve(&mut files, all_are_known)?;

        let mut outcomes: Vec<_> = manifest.faults.iter().map(Outcome::of_fault).collect();
        report.turn_to(None, None);
        self.reports.announce(report, &outcomes);
        let kernel = report.options.kernel();
        let mut saved = Ok(());
        for suite in &suites {
            let mut judge = Judge::new(suite, mode, report, kernel.clone());
            let judged = judge.outcomes();
            for evidence in &judge.renewed {
                saved = saved.and(store::write(&files, evidence));
            }
            let digest = judge.digest;
            report.turn_to(suite.document, digest);
            self.reports.announce(report, &judged);
            report.note_unsupported();
            outcomes.extend(judged);
        }
        report.turn_to(None, None);
        self.reports.conclude(report, &files, &outcomes).and(saved)?;
        match outcomes.iter().filter(|it| it.is_unreadable()).collect::<Vec<_>>()[..] {
            [] => Ok(()),
            [only] => Err(Error::Usage(whycert_console::markup::plain(&only.message))),
            ref all => Err(Error::Usage(format!("{} cannot be read", counted(all.len(), "item")))),
        }
    }
}
