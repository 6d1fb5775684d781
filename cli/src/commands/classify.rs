//! `classify`

use std::path::PathBuf;

use serde_json::{Map, Value, json};
use whycert_check::{Result, say};
use whycert_report::Showing;

use super::Run;
use crate::files::{failure, has_extension};
use crate::page;
use crate::text::{self, DEFAULT_LIMIT};
use crate::view::{Taxonomy, TaxonomyFiles};

const OUTPUT_HELP: &str = "Write every pair (.tsv), the direct taxonomy (.ofn), or a page \
                           (.html, .md, .dot, .mmd)";

/// Find all subsumptions of an ontology, and the types of its individuals
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  whycert classify examples/academic.ofn -o pairs.tsv")]
#[command(mut_arg("output", |it| it.help(OUTPUT_HELP)))]
pub(super) struct Classify {
    /// The ontology
    ontology: PathBuf,
    #[command(flatten)]
    showing: Showing,
}

impl Classify {
    pub fn run(mut self, run: &mut Run) -> Result<()> {
        let is_data = |path: &mut PathBuf| ["tsv", "ofn"].iter().any(|it| has_extension(path, it));
        let output = self.showing.output.take_if(is_data);
        if let (Some(path), None) = (&self.showing.output, self.showing.format()) {
            return Err(failure(
                path,
                "the name must end in .tsv, for pairs, or .ofn, for the taxonomy; or in .html, \
                 .md, .dot or .mmd, for a page",
            ));
        }
        let document = run.load(&self.ontology)?;
        output.iter().try_for_each(|path| run.files.reserve(path))?;
        self.showing.begin(run, document)?;
        run.report.pending = vec!["the classification".into()];
        let checked = run.reasoner(document)?.classify()?;
        run.conclude(&checked)?;
        let Some(taxonomy) = Taxonomy::of(&checked) else {
            return Err(whycert_check::Error::Undecided(checked.outcome_text(0)));
        };
        match &output {
            Some(path) if has_extension(path, "tsv") => {
                run.files.write(path, |out| TaxonomyFiles(&taxonomy).write_pairs(out))?
            }
            Some(path) => {
                run.files.write(path, |out| TaxonomyFiles(&taxonomy).write_ontology(out))?
            }
            None => {}
        }

        let verdict = run.report.weigh(taxonomy.verdict);
        let verdict =
            verdict.holds_if(!taxonomy.is_inconsistent()).settled_if(taxonomy.open().is_empty());
        let (claim, limit) = (checked.outcome_text(0), run.limit_or(DEFAULT_LIMIT));
        let fields = run.report.options.json.then(|| fields(&taxonomy));
        run.report.answer(verdict, &claim, fields);
        run.show(verdict, &claim, |bounds| page::all_blocks(&checked, bounds));
        if let Some(out) = run.report.text() {
            say!(out, "{}: {claim}", verdict.word());
            text::unsatisfiable(out, &taxonomy, limit);
            if output.is_none() {
                text::taxonomy(out, &taxonomy, limit);
            }
        }
        Ok(())
    }
}

fn fields(taxonomy: &Taxonomy) -> Value {
    let iri = |concept| taxonomy.iri(concept);
    let types = |it| (iri(it).to_owned(), taxonomy.superclasses(it).map(iri).collect());
    json!({
        "subsumptions": taxonomy.pairs().count(),
        "unsatisfiable": taxonomy.unsatisfiable().map(iri).collect::<Vec<_>>(),
        "unsupported": taxonomy.ontology.left_out().len(),
        "consistent": !taxonomy.is_inconsistent(),
        "open": taxonomy.open().iter().copied().map(iri).collect::<Vec<_>>(),
        "types": taxonomy.individuals().map(types).collect::<Map<_, _>>(),
    })
}
