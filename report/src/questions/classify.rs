//! `classify`

use std::collections::BTreeSet;
use std::time::Instant;

use serde_json::{Map, Value, json};
use whycert_console::files::failure;
use whycert_syntax::Document;
use whycert_syntax::owl::{Notation, Restriction};
use whycert_verdict::{Citation, Error, Result, Taxonomy, counted};

use crate::document::{Block, Body};
use crate::format::Format;
use crate::taxonomy_files::{Release, Syntax};
use crate::{Run, evidence};

/// What is wanted besides the subsumptions.
#[derive(Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Classifying {
    /// Also find each entailed `A SubClassOf PROPERTY some B`; may be repeated
    #[arg(long, value_name = "PROPERTY")]
    pub edges: Vec<String>,
    /// List the asserted subsumptions that skip a level, and can all be removed with no loss
    #[arg(long)]
    pub redundant: bool,
}

/// Classifies an ontology. `-o` may also name a file of pairs, or an ontology for the direct taxonomy.
pub fn classify(run: &mut Run, document: &Document, wanted: &Classifying) -> Result<()> {
    let syntax = run.showing.output.as_deref().and_then(Syntax::of);
    let output = run.showing.output.take_if(|_| syntax.is_some()).zip(syntax);
    if let (Some(path), Format::Text) = (&run.showing.output, run.showing.format()) {
        return Err(failure(
            path,
            "the name must end in .tsv, for pairs; in .ofn, .ttl, .owl or .rdf, for the taxonomy; \
             or in .html, .md, .dot or .mmd, for a page",
        ));
    }
    let properties = properties(document, &wanted.edges)?;
    output.iter().try_for_each(|(path, _)| run.files.reserve(path))?;
    run.report.pending = vec!["the classification".into()];
    let reasoner = run.begin(document)?;
    let checked = reasoner.classify()?;
    run.conclude(&checked)?;
    let mut claim = checked.outcome_text(0);
    let Some(taxonomy) = Taxonomy::of(&checked) else { return Err(Error::Undecided(claim)) };

    let (start, is_consistent) = (Instant::now(), !taxonomy.is_inconsistent());
    let fillers = || {
        taxonomy.classes().filter(|&it| !taxonomy.is_unsatisfiable(it)).map(|it| taxonomy.iri(it))
    };
    let restrictions = Vec::from_iter(
        properties
            .iter()
            .flat_map(|property| fillers().map(move |filler| Restriction { property, filler })),
    );
    let edges =
        (!properties.is_empty() && is_consistent).then(|| reasoner.edges(&taxonomy, &restrictions));
    let edges = edges.transpose()?;
    let redundant = wanted.redundant.then(|| reasoner.redundant(&taxonomy)).transpose()?;
    let redundant =
        redundant.map(|all| Vec::from_iter(all.into_iter().map(|it| Citation::of(document, it))));
    run.report.seconds.prove += start.elapsed().as_secs_f64();
    let release = Release {
        taxonomy: &taxonomy,
        properties: &properties,
        restrictions: &restrictions,
        edges: edges.as_ref(),
    };
    if let Some((path, syntax)) = &output {
        run.files.write(path, |out| release.write(out, *syntax))?;
    }

    let mut verdict =
        taxonomy.verdict.holds_if(is_consistent).settled_if(taxonomy.open().is_empty());
    if let Some(edges) = &edges {
        verdict = verdict.and(edges.verdict).settled_if(edges.open.is_empty());
        let is_exact = edges.open.is_empty()
            && edges.verdict.qualifications() == taxonomy.verdict.qualifications();
        let extent = if is_exact { "exactly" } else { "at least" };
        claim += &format!("; and {extent} {}", counted(release.all_edges().count(), "edge"));
    }
    let verdict = run.report.weigh(verdict);
    let fields = run.fields(|| fields(&release, redundant.as_deref()));
    run.answer(verdict, [&claim, &claim], fields, |body| {
        let is_listed = output.is_none() || body.has_pictures();
        redundant.inspect(|it| list_redundant(body, it));
        evidence::taxonomy(body, &taxonomy, is_listed);
        let text = |(class, edge)| taxonomy.ontology.edge_text(class, edge, Notation::Manchester);
        if is_listed {
            body.list("Edges", release.all_edges().count(), release.all_edges().map(text));
        }
    });
    Ok(())
}

/// The IRIs of the object properties with these names, each once.
fn properties(document: &Document, names: &[String]) -> Result<Vec<String>> {
    let Document::Owl(ontology) = document else { return Ok(Vec::new()) };
    let iris: Result<BTreeSet<_>, _> =
        names.iter().map(|it| ontology.object_property(it)).collect();
    Ok(iris.map_err(|why| Error::Usage(format!("--edges: {why}")))?.into_iter().collect())
}

fn list_redundant(body: &mut Body, axioms: &[Citation]) {
    if axioms.is_empty() {
        body.push(Block::Note("No asserted subsumption was found redundant.".into()));
    }
    let title = "Redundant subsumptions, which still follow once all are removed";
    body.list(title, axioms.len(), axioms.iter().map(Citation::to_string));
}

fn fields(release: &Release, redundant: Option<&[Citation]>) -> Value {
    let taxonomy = release.taxonomy;
    let iri = |concept| taxonomy.iri(concept);
    let types = |it| (iri(it).to_owned(), taxonomy.superclasses(it).map(iri).collect());
    let mut fields = json!({
        "subsumptions": taxonomy.pairs().count(),
        "unsatisfiable": taxonomy.unsatisfiable().map(iri).collect::<Vec<_>>(),
        "unsupported": taxonomy.unsupported(),
        "consistent": !taxonomy.is_inconsistent(),
        "open": taxonomy.open().iter().copied().map(iri).collect::<Vec<_>>(),
        "types": taxonomy.individuals().map(types).collect::<Map<_, _>>(),
    });
    if !release.properties.is_empty() {
        let edges =
            release.all_edges().map(|(class, it)| json!([iri(class), it.property, it.filler]));
        fields["edges"] = edges.collect();
    }
    if let Some(axioms) = redundant {
        fields["redundant"] = json!(axioms);
    }
    fields
}
