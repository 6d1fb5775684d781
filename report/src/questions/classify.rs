//! `classify`

use serde_json::{Map, Value, json};
use whycert_console::files::{failure, has_extension};
use whycert_syntax::Document;
use whycert_verdict::{Error, Result, Taxonomy};

use crate::format::{Format, TaxonomyFiles};
use crate::{Run, evidence};

/// Classifies an ontology. `-o` may also name a file of pairs, or of the direct taxonomy.
pub fn classify(run: &mut Run, document: &Document) -> Result<()> {
    let output =
        run.showing.output.take_if(|it| has_extension(it, "tsv") || has_extension(it, "ofn"));
    if let (Some(path), Format::Text) = (&run.showing.output, run.showing.format()) {
        return Err(failure(
            path,
            "the name must end in .tsv, for pairs, or .ofn, for the taxonomy; or in .html, .md, \
             .dot or .mmd, for a page",
        ));
    }
    output.iter().try_for_each(|path| run.files.reserve(path))?;
    run.report.pending = vec!["the classification".into()];
    let checked = run.begin(document)?.classify()?;
    run.conclude(&checked)?;
    let claim = checked.outcome_text(0);
    let Some(taxonomy) = Taxonomy::of(&checked) else { return Err(Error::Undecided(claim)) };
    if let Some(path) = &output {
        let (files, is_pairs) = (TaxonomyFiles(&taxonomy), has_extension(path, "tsv"));
        run.files.write(path, |out| {
            if is_pairs { files.write_pairs(out) } else { files.write_ontology(out) }
        })?;
    }

    let verdict = run.report.weigh(taxonomy.verdict).holds_if(!taxonomy.is_inconsistent());
    let verdict = verdict.settled_if(taxonomy.open().is_empty());
    run.answer(verdict, [&claim, &claim], run.fields(|| fields(&taxonomy)), |body| {
        evidence::taxonomy(body, &taxonomy, output.is_none() || body.has_pictures());
    });
    Ok(())
}

fn fields(taxonomy: &Taxonomy) -> Value {
    let iri = |concept| taxonomy.iri(concept);
    let types = |it| (iri(it).to_owned(), taxonomy.superclasses(it).map(iri).collect());
    json!({
        "subsumptions": taxonomy.pairs().count(),
        "unsatisfiable": taxonomy.unsatisfiable().map(iri).collect::<Vec<_>>(),
        "unsupported": taxonomy.unsupported(),
        "consistent": !taxonomy.is_inconsistent(),
        "open": taxonomy.open().iter().copied().map(iri).collect::<Vec<_>>(),
        "types": taxonomy.individuals().map(types).collect::<Map<_, _>>(),
    })
}
