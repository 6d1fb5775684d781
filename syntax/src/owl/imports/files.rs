//! The files in a folder that could hold an import: by their names, and by the IRIs that they have.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use hashbrown::HashMap;

use crate::owl::formats::detect::EXTENSIONS;
use crate::owl::formats::iri;
use crate::owl::formats::loader::{self, File, Loader};
use crate::owl::formats::xml::Xml;
use crate::owl::{Builder, Format};

/// A file's header is looked for in this much of it first.
const HEAD_BYTES: usize = 1 << 18;

/// What a file says of itself. A fault in it matters only if it is imported.
#[derive(Default)]
struct Header {
    /// The ontology IRI and version IRI.
    iris: Vec<String>,
    imports: Vec<String>,
    /// Whether it says that it is some ontology, clearly or not.
    is_named: bool,
}

#[derive(Default)]
pub struct Folders {
    headers: HashMap<PathBuf, Header>,
}

impl Folders {
    /// A file that is not yet read, whose path is how the IRI ends, and that has this IRI.
    pub fn named_and_declaring(
        &mut self,
        iri: &str,
        folders: &[PathBuf],
        is_read: impl Fn(&PathBuf) -> bool,
    ) -> Option<PathBuf> {
        let named = named_like(iri, folders).into_iter().flatten();
        named.take_while(|it| !is_read(it)).find(|path| self.declares(path, iri))
    }

    /// The files that have this IRI: those that are also named like it, if there are any.
    pub fn declaring(&mut self, iri: &str, folders: &[PathBuf]) -> Vec<PathBuf> {
        let beside = folders.iter().rev().map(|it| ontology_files(it));
        let groups = named_like(iri, folders).into_iter().chain(beside);
        first_group(groups, |path| self.declares(path, iri))
    }

    /// The files that are named like the IRI and have no other, or have it in another form.
    pub fn akin(&mut self, iri: &str, folders: &[PathBuf]) -> Vec<PathBuf> {
        let named = first_group(named_like(iri, folders).into_iter(), |path| {
            let Header { iris, is_named, .. } = self.header(path);
            !is_named || iris.iter().any(|it| iri::same_but_for_form(it, iri))
        });
        if !named.is_empty() {
            return named;
        }
        first_group(folders.iter().rev().map(|it| ontology_files(it)), |path| {
            self.header(path).iris.iter().any(|it| iri::same_but_for_end(it, iri))
        })
    }

    /// Whether a file has this IRI and this import.
    pub fn is_edition(&mut self, path: &Path, iri: &str, import: &str) -> bool {
        self.declares(path, iri) && self.header(path).imports.iter().any(|it| it == import)
    }

    fn declares(&mut self, path: &Path, iri: &str) -> bool {
        self.header(path).iris.iter().any(|it| it == iri)
    }

    fn header(&mut self, path: &Path) -> &Header {
        self.headers.entry(path.into()).or_insert_with(|| {
            let Ok(file) = loader::read_file(path) else { return Header::default() };
            let head = head(&file, path).map(|text| Header::of(File { text, ..file }, path));
            // The triples of a header can be anywhere.
            let is_rdf = match file.format {
                Format::RdfXml | Format::Turtle => true,
                Format::Functional | Format::OwlXml | Format::Manchester | Format::Obo => false,
            };
            head.filter(|it| !is_rdf || !it.iris.is_empty())
                .unwrap_or_else(|| Header::of(file, path))
        })
    }
}

impl Header {
    fn of(file: File, path: &Path) -> Header {
        let mut loader = Loader::new(Builder::default());
        loader.begin(file, path, &iri::local_base()).ok();
        let Builder { ontology_iris, imports, has_unclear_header, .. } = loader.builder;
        Header {
            is_named: !ontology_iris.is_empty() || has_unclear_header,
            iris: ontology_iris.into_iter().map(|it| it.0).collect(),
            imports: imports.into_iter().map(|it| it.0).collect(),
        }
    }
}

/// The start of a long file. In RDF it ends where a statement does.
fn head<'a>(file: &'a File, path: &Path) -> Option<Cow<'a, str>> {
    let text = &*file.text;
    let end = (HEAD_BYTES..text.len()).find(|&it| text.is_char_boundary(it))?;
    Some(match file.format {
        Format::Turtle => text[..text[..end].rfind(".\n")? + 1].into(),
        Format::RdfXml => {
            let mut xml = Xml::open(text, path).ok()?;
            while xml.child().ok()??.span.end < end {}
            let root = text[xml.root.span.start + 1..].split([' ', '\t', '\n', '>']).next()?;
            format!("{}</{root}>", &text[..xml.span.end]).into()
        }
        _ => text[..end].into(),
    })
}

/// The fitting files of the first group that has any.
fn first_group(
    groups: impl Iterator<Item = Vec<PathBuf>>,
    mut fits: impl FnMut(&Path) -> bool,
) -> Vec<PathBuf> {
    let mut fitting = groups.map(|it| it.into_iter().filter(|it| fits(it)).collect::<Vec<_>>());
    fitting.find(|it| !it.is_empty()).unwrap_or_default()
}

/// The files whose path from a folder is how the IRI ends, in groups from the best match down.
fn named_like(iri: &str, folders: &[PathBuf]) -> Vec<Vec<PathBuf>> {
    let path = iri::file_path(iri.trim_end_matches(['#', '/']));
    let tails = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]);
    let tails = tails.filter(|it| !it.starts_with('/'));
    tails
        .flat_map(|tail| folders.iter().rev().map(move |it| with_any_ending(&it.join(tail))))
        .collect()
}

/// The file with this path, gzipped or not; or else those that add a usual ending to it.
pub fn with_any_ending(path: &Path) -> Vec<PathBuf> {
    let existing = |path: &Path| Some(or_gzipped(path)).filter(|it| it.is_file());
    match existing(path) {
        Some(path) => vec![path],
        None => EXTENSIONS.iter().filter_map(|it| existing(&with_ending(path, it.0))).collect(),
    }
}

/// The path, with `.gz` added if only that file exists.
pub fn or_gzipped(path: &Path) -> PathBuf {
    let gzipped = with_ending(path, "gz");
    if !path.is_file() && gzipped.is_file() { gzipped } else { path.to_owned() }
}

/// Whether it makes no difference which of two files is read.
pub fn same_text(one: &Path, other: &Path) -> bool {
    matches!((loader::read(one), loader::read(other)), (Ok(one), Ok(other)) if one == other)
}

pub fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

fn ontology_files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.join(".").read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|it| folder.join(it.file_name())).collect();
    paths.retain(|it| Format::is_ontology_name(it) && it.is_file());
    paths.sort();
    paths
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.extend([".".as_ref(), std::ffi::OsStr::new(ending)]);
    name.into()
}
