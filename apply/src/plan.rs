//! The files of a repaired theory: where each goes, and what it holds.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use whycert_certs::AxiomId;
use whycert_syntax::owl::{self, Format};
use whycert_syntax::{Document, read_bytes, read_text};
use whycert_verdict::Result;

use super::{Destination, Repair, Rewrite, encoding, obo, rdf, spans};
use whycert_console::files::{Content, failure, has_extension};

pub(super) struct NewFile {
    pub from: PathBuf,
    pub path: PathBuf,
    pub change: Rewrite,
    pub bytes: Vec<u8>,
}

/// A repaired theory has the format of its source, so its name must not promise another.
pub fn check_name(document: &Document, path: &Path) -> Result<()> {
    let unzipped =
        |it: &Path| if has_extension(it, "gz") { it.with_extension("") } else { it.to_owned() };
    let source = document.files()[0];
    let ends_in = |ending| has_extension(&unzipped(source), ending);
    let content = match document {
        Document::Datalog(_) if ends_in("rls") => Content("a Nemo program", &["rls", "txt"]),
        Document::Datalog(_) if ends_in("lp") => {
            Content("a program", &["lp", "dl", "datalog", "txt"])
        }
        Document::Datalog(_) if ends_in("pl") => {
            Content("a program", &["pl", "dl", "datalog", "txt"])
        }
        Document::Datalog(_) => Content("a program", &["dl", "datalog", "txt"]),
        Document::Owl(_) => match owl::read_source(source)?.1 {
            Format::Functional => Content("functional syntax", &["ofn", "owl", "txt"]),
            Format::Manchester => Content("Manchester syntax", &["omn", "owl", "txt"]),
            Format::OwlXml => Content("OWL/XML", &["owx", "owl", "xml", "txt"]),
            Format::RdfXml => Content("RDF/XML", &["rdf", "rdfs", "owl", "xml", "txt"]),
            Format::Turtle if ends_in("nt") => {
                Content("N-Triples", &["nt", "ttl", "n3", "owl", "txt"])
            }
            Format::Turtle => Content("Turtle", &["ttl", "n3", "owl", "txt"]),
            Format::Obo => Content("OBO", &["obo", "txt"]),
        },
    };
    content.fits(&unzipped(path)).map_err(|cause| failure(path, cause))
}

/// The files to write, the main one first, and the folder in which the fact files then are.
pub(super) fn plan(
    document: &Document,
    repair: &Repair,
    to: &Destination,
) -> Result<(Vec<NewFile>, Option<PathBuf>)> {
    let mut sources: Vec<PathBuf> = Vec::new();
    for file in document.files() {
        sources.extend((!sources.iter().any(|it| it == file)).then(|| file.to_owned()));
    }
    let (main, home) = (sources[0].clone(), folder(to.path));
    let catalog = main.with_file_name("catalog-v001.xml");
    if matches!(document, Document::Owl(_)) && sources.len() > 1 && catalog.is_file() {
        sources.push(catalog);
    }
    let mut edited: Vec<_> =
        sources.iter().map(|it| edit(document, it, repair.removed)).collect::<Result<_>>()?;
    if !repair.added.is_empty() {
        let (_, bytes) = edited[0].get_or_insert((Rewrite::Cut, read_bytes(&main)?));
        repair.added.iter().for_each(|fact| encoding::append_line(bytes, &format!("{fact}.")));
    }
    let has_rows = |file: &Path| match document {
        Document::Datalog(program) => program.fact_files().any(|it| it == file),
        Document::Owl(_) => false,
    };
    let facts_stay = to.facts.is_some()
        && sources.iter().zip(&edited).all(|(file, edited)| edited.is_none() || !has_rows(file));
    let mut new = Vec::new();
    for (position, (from, edited)) in sources.into_iter().zip(edited).enumerate() {
        let base = to.facts.filter(|_| has_rows(&from)).or(main.parent()).unwrap_or(Path::new(""));
        let stays = facts_stay && has_rows(&from);
        let inside = from.strip_prefix(base).ok().filter(|it| it.iter().all(|part| part != ".."));
        let path = match position {
            0 => Some(to.path.to_owned()),
            _ => inside.filter(|it| it.is_relative() && !stays).map(|it| home.join(it)),
        };
        let is_itself =
            |path: &PathBuf| fs::canonicalize(path).ok() == fs::canonicalize(&from).ok();
        let (path, (change, bytes)) =
            match (path.filter(|it| position == 0 || !is_itself(it)), edited) {
                (None, None) => continue,
                (None, Some(_)) => {
                    let way_out = match inside {
                        Some(_) => "give --apply a file in a new folder",
                        None => "it is outside the theory's folder, so move it there",
                    };
                    let cause = "the repair edits this file, and whycert never overwrites an input";
                    return Err(failure(
                        &from,
                        format!("{cause}; {way_out}, or pass it to --keep"),
                    ));
                }
                (Some(path), Some(edited)) => (path, edited),
                (Some(path), None) => (path, (Rewrite::Copied, read_bytes(&from)?)),
            };
        if position > 0 && path.strip_prefix(home).ok() == to.path.file_name().map(Path::new) {
            return Err(failure(to.path, "the theory has another file of this name"));
        }
        let bytes = if has_extension(&path, "gz") { gzipped(&bytes) } else { bytes };
        new.push(NewFile { from, path, change, bytes });
    }
    Ok((new, to.facts.map(|facts| if facts_stay { facts } else { home }.to_owned())))
}

/// The content of one of the theory's files without the axioms, unless it states none of them.
fn edit(
    document: &Document,
    file: &Path,
    repair: &[AxiomId],
) -> Result<Option<(Rewrite, Vec<u8>)>> {
    let (text, cuts) = match document {
        Document::Datalog(program) => {
            let extents = repair.iter().flat_map(|&axiom| program.axiom_extents(axiom));
            let cuts: Vec<_> =
                extents.filter(|it| *it.place.file == *file).map(|it| it.bytes).collect();
            if cuts.is_empty() {
                return Ok(None);
            }
            (read_text(file)?, cuts)
        }
        Document::Owl(ontology) => {
            let sources = repair.iter().flat_map(|&axiom| ontology.axiom_sources(axiom));
            let sources: Vec<_> =
                sources.filter(|it| *ontology.files()[it.file as usize] == *file).collect();
            if sources.is_empty() {
                return Ok(None);
            }
            let (text, format) = owl::read_source(file)?;
            let cuts: Vec<_> = sources.iter().map(|it| it.span.clone()).collect();
            let cuts = match format {
                Format::Functional | Format::OwlXml => cuts,
                Format::Manchester => spans::without_loose_ends(&text, cuts),
                Format::Obo => obo::cuts(ontology, repair, &text, file, &sources)?,
                Format::Turtle if cuts.iter().all(|it| rdf::stands_alone(&text[it.clone()])) => {
                    cuts
                }
                Format::Turtle | Format::RdfXml => {
                    let bytes = rdf::without(ontology, repair, &text, format, file)?;
                    return Ok(Some((Rewrite::Reserialised, bytes)));
                }
            };
            (text, cuts)
        }
    };
    let bytes = encoding::cut(&read_bytes(file)?, &text, &spans::tidied(&text, cuts));
    let mut bytes =
        bytes.ok_or_else(|| failure(file, "only UTF-8 and UTF-16 files can be edited"))?;
    if let Document::Datalog(program) = document
        && !program.fact_files().any(|it| it == file)
        && let Some(comment) = program.comment_for_cut(repair)
    {
        encoding::append_line(&mut bytes, &comment);
    }
    Ok(Some((Rewrite::Cut, bytes)))
}

pub(super) fn folder(file: &Path) -> &Path {
    file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory takes any write")
}
