//! Follows imports to files on disk. Each import has exactly one file, or is an error.

mod catalog;
mod files;

use std::path::{Path, PathBuf};

use hashbrown::HashMap;

use super::formats::iri;
use super::formats::loader::{self, Loader};
use super::{FileId, Source};
use crate::{Error, Place};
use catalog::{CATALOG, Catalogs};
use files::{Folders, same_text};

/// The file that holds an import.
enum Found {
    /// One that the import or a catalog points at.
    Certain(PathBuf),
    /// One whose start shows the import's IRI.
    ByIri(PathBuf),
    /// One that has little more than the right name.
    ByName(PathBuf),
    /// One that has been read.
    Read,
    /// None, perhaps with a reason.
    Missing(String),
}

struct Finder {
    root: PathBuf,
    catalogs: Catalogs,
    folders: Folders,
    /// For each file begun, by its canonical path, the IRI that led to it.
    begun: HashMap<PathBuf, String>,
    /// The base of each file begun.
    bases: Vec<String>,
    /// For each file begun, the main file's import that led to it.
    first_steps: Vec<String>,
}

/// Begins every file that the first imports, directly or not, once each.
pub fn follow(loader: &mut Loader) -> Result<(), Error> {
    let root = loader.builder.files[0].to_path_buf();
    let catalogs = Catalogs::new(loader.builder.catalog.clone())?;
    let (folders, begun) = Default::default();
    let mut finder = Finder {
        root,
        catalogs,
        folders,
        begun,
        bases: vec![iri::local_base()],
        first_steps: vec![String::new()],
    };
    let mut missing = Vec::new();
    while !loader.builder.imports.is_empty() {
        finder.begun.extend(finder.root.canonicalize().map(|it| (it, String::new())));
        for (import, source) in std::mem::take(&mut loader.builder.imports) {
            if let Some(reason) = finder.follow(&import, &source, loader)? {
                missing.push((iri::portable(&import).into_owned(), source, reason));
            }
        }
    }
    // A file that was read later may be the one.
    let known = &loader.builder.ontology_iris;
    missing.retain(|(import, _, reason)| {
        !reason.is_empty() || !known.iter().any(|it| iri::same_but_for_end(&it.0, import))
    });
    loader.builder.catalogs.extend(finder.catalogs.into_files());
    if missing.is_empty() { Ok(()) } else { Err(all_missing(&missing, loader)) }
}

fn all_missing(missing: &[(String, Source, String)], loader: &Loader) -> Error {
    let place = |at: &Source| Place::line(&loader.builder.files[at.file as usize], at.line);
    let [(import, first, reason), others @ ..] = missing else { unreachable!("one is missing") };
    let mut message = format!("the import {import:?} is missing{reason}");
    let mut named = vec![import];
    for (import, source, reason) in others {
        if !named.contains(&import) {
            message += &format!(", and so is {import:?} at {}{reason}", place(source));
            named.push(import);
        }
    }
    let each = if named.len() > 1 { "each" } else { "it" };
    place(first).error(format!(
        "{message}; nothing is fetched, so save {each} beside this file or name its file in {CATALOG}"
    ))
}

impl Finder {
    /// Begins the file of an import, or tells why there is none.
    fn follow(
        &mut self,
        import: &str,
        source: &Source,
        loader: &mut Loader,
    ) -> Result<Option<String>, Error> {
        let importer = loader.builder.files[source.file as usize].clone();
        let at = Place::line(&importer, source.line);
        if import.is_empty() {
            return Err(at.error("this import names no ontology"));
        }
        let name = iri::portable(import);
        let holder = loader.builder.ontology_iris.iter().find(|it| it.0 == name).map(|it| it.1);
        let first_step =
            if source.file == 0 { import } else { &self.first_steps[source.file as usize] }
                .to_owned();
        let found = match holder {
            Some(holder) => self.confirm(&name, holder, &first_step, &at, loader)?,
            None => self.find(import, &at)?,
        };
        let (by_name, by_iri) =
            (matches!(found, Found::ByName(_)), matches!(found, Found::ByIri(_)));
        let path = match found {
            Found::Certain(path) | Found::ByIri(path) | Found::ByName(path) => path,
            Found::Read => return Ok(None),
            Found::Missing(reason) => return Ok(Some(reason)),
        };
        let Some(file) = path.canonicalize().ok().filter(|it| it.is_file()) else {
            return Ok(Some(format!(" (a catalog puts it at {path:?})")));
        };
        match self.begun.get(&file) {
            // Otherwise two ontologies whose IRIs end alike would be taken for one.
            Some(earlier) if by_name && !iri::same_but_for_form(earlier, &name) => {
                return Ok(Some(String::new()));
            }
            Some(_) => {}
            None => {
                let base = iri::resolve(&self.bases[source.file as usize], import);
                let base = base.replace(' ', "%20");
                loader.imported_at.push((path.clone(), at));
                loader.begin(loader::read_file(&path)?, &path, &base)?;
                self.bases.push(base);
                self.first_steps.push(first_step);
                self.begun.insert(file, name.to_string());
            }
        }
        // Further on, the file may have turned out only to describe that ontology.
        if by_iri && !loader.builder.ontology_iris.iter().any(|it| it.0 == name) {
            return Ok(Some(format!(" ({path:?} only mentions it)")));
        }
        Ok(None)
    }

    /// A file that has been read has the import's IRI. No other file may have a better claim.
    fn confirm(
        &mut self,
        import: &str,
        holder: FileId,
        first_step: &str,
        at: &Place,
        loader: &Loader,
    ) -> Result<Found, Error> {
        let (is_main, holder) = (holder == 0, &loader.builder.files[holder as usize]);
        let folders = self.folders_of(&at.file);
        let is_read = |it: &PathBuf| it.canonicalize().is_ok_and(|it| self.begun.contains_key(&it));
        let named = match self.catalogs.look_up(import, &folders)? {
            Some(location) => location.ok().filter(|it| it.is_file()),
            None => self.folders.named_and_declaring(import, &folders, is_read),
        };
        match named.filter(|it| !is_read(it) && !same_text(it, holder)) {
            // The main file is an edited copy of one in this very cycle, and stands in for it.
            Some(other) if is_main && self.folders.is_edition(&other, import, first_step) => {
                Ok(Found::Read)
            }
            Some(other) => Err(ambiguous(import, &[holder.to_path_buf(), other], at)),
            None => Ok(Found::Read),
        }
    }

    fn find(&mut self, import: &str, at: &Place) -> Result<Found, Error> {
        let (name, folders) = (iri::portable(import), self.folders_of(&at.file));
        match self.catalogs.look_up(&name, &folders)? {
            Some(Ok(path)) => return Ok(Found::Certain(path)),
            Some(Err(url)) => {
                return Ok(Found::Missing(format!(" (a catalog puts it at {url:?})")));
            }
            None => {}
        }
        let choose = |paths: Vec<PathBuf>| match &paths[..] {
            [first, rest @ ..] if !rest.iter().all(|it| same_text(it, first)) => {
                Err(ambiguous(&name, &paths, at))
            }
            _ => Ok(paths.into_iter().next()),
        };
        let (root, own) = (files::folder(&self.root), files::folder(&at.file));
        let located = match iri::local_path(import) {
            Some(path) => Some(root.join(iri::file_path(&path))),
            None => iri::is_path(import).then(|| own.join(iri::file_path(import))),
        };
        // A file that was written anew has its relative imports under the default base.
        let rewritten =
            import.strip_prefix(iri::DEFAULT_BASE).map(|it| root.join(iri::file_path(it)));
        for path in located.iter().chain(&rewritten) {
            let mut paths = files::with_any_ending(path);
            paths.retain(|it| *it != *at.file);
            if let Some(path) = choose(paths)? {
                return Ok(Found::Certain(path));
            }
        }
        if let Some(path) = choose(self.folders.declaring(&name, &folders))? {
            return Ok(Found::ByIri(path));
        }
        let is_relative = iri::local_path(import).is_some() || !iri::is_absolute(import);
        let mut named = if is_relative { Vec::new() } else { self.folders.akin(&name, &folders) };
        named.retain(|it| *it != *at.file);
        Ok(choose(named)?.map_or(Found::Missing(String::new()), Found::ByName))
    }

    /// The folder of the main file, and that of the importing file.
    fn folders_of(&self, importer: &Path) -> Vec<PathBuf> {
        let mut folders = [&self.root, importer].map(|it| files::folder(it).to_owned()).to_vec();
        folders.dedup();
        folders
    }
}

fn ambiguous(import: &str, paths: &[PathBuf], at: &Place) -> Error {
    let paths: Vec<_> = paths.iter().map(|it| format!("{it:?}")).collect();
    at.clone().error(format!(
        "the import {import:?} could be {}; give each ontology its own IRI, or name one file for \
         it in {CATALOG}",
        paths.join(" or ")
    ))
}
