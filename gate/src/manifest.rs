//! `whycert.toml`: the theories, what is claimed of them, and where the evidence is kept.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;
use whycert_syntax::owl::Logic;
use whycert_syntax::{Error, Place, Reading, entries, read_text};
use whycert_verdict::Allowed;

use crate::store::Store;

const LEAST_MANIFEST: &str = "the gate reads a manifest. The smallest has three lines: \
    [[theory]], then file = \"my-ontology.owl\", then coherent = true";

/// A manifest with its patterns expanded and its lists of goals read.
#[derive(Default)]
pub(crate) struct Manifest {
    /// Each once, however often it is named.
    pub theories: Vec<Theory>,
    /// The files that it names, without what they import and without the stores.
    pub inputs: Vec<PathBuf>,
    /// What is wrong with it. Each fails the gate.
    pub faults: Vec<Error>,
}

pub(crate) struct Theory {
    pub file: PathBuf,
    pub reading: Reading,
    pub batches: Vec<Batch>,
}

/// Claims that share their evidence.
pub(crate) struct Batch {
    pub source: Source,
    pub ignore_unsupported: bool,
    pub allowed: Allowed,
    /// What its negative claims may name though the theory does not.
    pub new_constants: Vec<String>,
    pub claims: Vec<Written>,
}

/// Where the evidence for a batch comes from.
pub(crate) enum Source {
    /// The prover, on every run.
    Fresh,
    /// The gate's own certificates, which an update renews.
    Store(Store),
    /// A certificate from elsewhere, which is an input.
    Named(PathBuf),
}

/// A claim as its author wrote it.
#[derive(Clone)]
pub(crate) struct Written {
    pub kind: Kind,
    /// The goal or relation, for the kinds that have one.
    pub text: String,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Consistent,
    Coherent,
    NoEquivalences,
    NoUnassertedEquivalences,
    Entails,
    NotEntails,
    Empty,
}

impl Kind {
    /// Its key in a manifest.
    pub fn key(self) -> &'static str {
        match self {
            Kind::Consistent => "consistent",
            Kind::Coherent => "coherent",
            Kind::NoEquivalences => "no-equivalences",
            Kind::NoUnassertedEquivalences => "no-unasserted-equivalences",
            Kind::Entails => "entails",
            Kind::NotEntails => "not-entails",
            Kind::Empty => "empty",
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Root {
    #[serde(default)]
    theory: Vec<Table>,
}

/// A `[[theory]]`, or a `[[theory.certificate]]` within one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Table {
    file: Spanned<String>,
    facts: Option<String>,
    catalog: Option<String>,
    overflow: Option<Spanned<String>>,
    word_size: Option<Spanned<u32>>,
    logic: Option<Spanned<String>>,
    #[serde(default)]
    lenient: bool,
    #[serde(default)]
    include: Vec<String>,
    #[serde(default)]
    macros: Vec<String>,
    store: Option<String>,
    ignore_unsupported: Option<bool>,
    allow_choices: Option<bool>,
    allow_assumptions: Option<bool>,
    consistent: Option<Spanned<bool>>,
    coherent: Option<Spanned<bool>>,
    no_equivalences: Option<Spanned<bool>>,
    no_unasserted_equivalences: Option<Spanned<bool>>,
    entails: Option<List>,
    entails_from: Option<List>,
    not_entails: Option<List>,
    not_entails_from: Option<List>,
    empty: Option<List>,
    #[serde(default)]
    new_constants: Vec<String>,
    #[serde(default)]
    certificate: Vec<Table>,
}

impl Table {
    /// What its claims may rest on, given what those of the table around it may.
    fn allowed(&self, outer: Allowed) -> Allowed {
        Allowed {
            choices: self.allow_choices.unwrap_or(outer.choices),
            assumptions: self.allow_assumptions.unwrap_or(outer.assumptions),
        }
    }
}

type List = Spanned<Vec<Spanned<String>>>;

struct Reader<'a> {
    path: &'a Path,
    line_ends: Vec<usize>,
    stored: HashSet<PathBuf>,
    manifest: Manifest,
}

impl Manifest {
    /// Reads as much as can be read.
    pub fn read(path: &Path) -> Manifest {
        let manifest = Manifest { inputs: vec![path.to_owned()], ..Manifest::default() };
        let mut reader = Reader { path, line_ends: Vec::new(), stored: HashSet::new(), manifest };
        let result = reader.root();
        reader.manifest.faults.extend(result.err());
        reader.manifest
    }
}

impl Reader<'_> {
    fn root(&mut self) -> Result<(), Error> {
        let advised = |error: Error, advice: &str| {
            let message = format!("{}; {advice}", error.message);
            error.place.error(message)
        };
        let text = read_text(self.path).map_err(|error| advised(error, LEAST_MANIFEST))?;
        self.line_ends = text.match_indices('\n').map(|it| it.0).collect();
        let root: Root = toml::from_str(&text).map_err(|error| {
            let place = Place::at(self.path, &text, error.span().map_or(0, |it| it.start));
            match place.error(error.message()) {
                error if !text.contains("[[theory]]") => advised(error, LEAST_MANIFEST),
                error if error.message.ends_with("a sequence") => {
                    advised(error, "write a list in [brackets], and a table's name in [[two]]")
                }
                error => error,
            }
        })?;
        if root.theory.is_empty() {
            return Err(Place::file(self.path).error("the manifest has no [[theory]]"));
        }
        root.theory.iter().for_each(|table| self.theory(table));
        Ok(())
    }

    fn theory(&mut self, table: &Table) {
        let faults = self.manifest.faults.len();
        let claims = self.claims(table);
        if claims.is_empty() && table.certificate.is_empty() {
            self.fault_if_first(faults, &table.file, "nothing is claimed of this theory");
        }
        let named: Vec<_> = table.certificate.iter().map(|it| self.certificate(it)).collect();
        let reading = self.reading(table);
        let ignore_unsupported = table.ignore_unsupported.unwrap_or(reading.logic == Logic::El);
        let allowed = table.allowed(Allowed::default());
        for file in self.expand(&table.file) {
            let mut batches = Vec::new();
            if let Some(source) = self.source(table, &file).filter(|_| !claims.is_empty()) {
                let (new_constants, claims) = (table.new_constants.clone(), claims.clone());
                batches.push(Batch { source, ignore_unsupported, allowed, new_constants, claims });
            }
            batches.extend(table.certificate.iter().zip(&named).map(|(inner, claims)| Batch {
                source: Source::Named(self.beside(inner.file.get_ref())),
                ignore_unsupported: inner.ignore_unsupported.unwrap_or(ignore_unsupported),
                allowed: inner.allowed(allowed),
                new_constants: [&table.new_constants[..], &inner.new_constants].concat(),
                claims: claims.clone(),
            }));
            let theories = &mut self.manifest.theories;
            match theories.iter_mut().find(|it| it.file == file && it.reading == reading) {
                Some(theory) => theory.batches.extend(batches),
                None => theories.push(Theory { file, reading: reading.clone(), batches }),
            }
        }
    }

    fn reading(&mut self, table: &Table) -> Reading {
        let facts = table.facts.as_ref().map(|it| self.beside(it));
        let include = table.include.iter().map(|it| self.beside(it)).collect();
        let mut reading = Reading {
            facts,
            include,
            macros: table.macros.clone(),
            lenient: table.lenient,
            catalog: table.catalog.as_ref().map(|it| self.beside(it)),
            ..Reading::default()
        };
        if let Some(word) = &table.logic {
            match word.get_ref().parse() {
                Ok(logic) => reading.logic = logic,
                Err(message) => self.fault(word, message),
            }
        }
        if let Some(word) = &table.overflow {
            match word.get_ref().parse() {
                Ok(overflow) => reading.overflow = overflow,
                Err(message) => self.fault(word, message),
            }
        }
        if let Some(bits) = &table.word_size {
            let word = Spanned::new(bits.span(), bits.get_ref().to_string());
            match word.get_ref().parse() {
                Ok(word_size) => reading.word_size = word_size,
                Err(message) => self.fault(&word, message),
            }
        }
        reading
    }

    fn certificate(&mut self, table: &Table) -> Vec<Written> {
        let faults = self.manifest.faults.len();
        let is_read_apart = self.reading(table) != Reading::default();
        if is_read_apart || table.store.is_some() || !table.certificate.is_empty() {
            self.fault(
                &table.file,
                "`store`, `certificate` and the keys for reading belong to the [[theory]]",
            );
        }
        self.manifest.inputs.push(self.beside(table.file.get_ref()));
        let claims = self.claims(table);
        if claims.is_empty() {
            let message = "say what this certificate must prove: a valid one may be about anything";
            self.fault_if_first(faults, &table.file, message);
        }
        claims
    }

    fn source(&mut self, table: &Table, theory: &Path) -> Option<Source> {
        let Some(store) = &table.store else { return Some(Source::Fresh) };
        let store = Store::new(self.beside(store), theory);
        if !self.stored.insert(store.goals.clone()) {
            let message =
                format!("two tables would share {}; use another store", store.goals.display());
            self.fault(&table.file, message);
            return None;
        }
        Some(Source::Store(store))
    }

    fn claims(&mut self, table: &Table) -> Vec<Written> {
        let mut claims = Vec::new();
        for (kind, switch) in [
            (Kind::Consistent, &table.consistent),
            (Kind::Coherent, &table.coherent),
            (Kind::NoEquivalences, &table.no_equivalences),
            (Kind::NoUnassertedEquivalences, &table.no_unasserted_equivalences),
        ] {
            match switch {
                Some(it) if *it.get_ref() => {
                    claims.push(Written { kind, text: String::new(), place: self.place(it) });
                }
                Some(it) => self.fault(it, "this can only be true; to claim nothing, remove it"),
                None => {}
            }
        }
        for (kind, typed, patterns) in [
            (Kind::Entails, &table.entails, &table.entails_from),
            (Kind::NotEntails, &table.not_entails, &table.not_entails_from),
            (Kind::Empty, &table.empty, &None),
        ] {
            for it in self.items(typed) {
                claims.push(Written { kind, text: it.get_ref().clone(), place: self.place(it) });
            }
            for pattern in self.items(patterns) {
                for file in self.expand(pattern) {
                    match listed(kind, &file) {
                        Ok(listed) => claims.extend(listed),
                        Err(error) => self.manifest.faults.push(error),
                    }
                }
            }
        }
        claims
    }

    fn items<'l>(&mut self, list: &'l Option<List>) -> &'l [Spanned<String>] {
        let Some(list) = list else { return &[] };
        if list.get_ref().is_empty() {
            self.fault(list, "this list is empty; to claim nothing, remove it");
        }
        list.get_ref()
    }

    /// The files that a name or pattern stands for, in order.
    fn expand(&mut self, pattern: &Spanned<String>) -> Vec<PathBuf> {
        let (text, literal) = (pattern.get_ref(), self.beside(pattern.get_ref()));
        let files = if !text.contains(['*', '?', '[']) || fs::metadata(&literal).is_ok() {
            Ok(vec![literal])
        } else {
            matches(self.path.parent().unwrap_or(self.path), text)
        };
        let files = files.unwrap_or_else(|cause| {
            self.fault(pattern, format!("the pattern {text}: {cause}"));
            Vec::new()
        });
        self.manifest.inputs.extend(files.iter().cloned());
        files
    }

    /// Names are relative to the manifest.
    fn beside(&self, name: &str) -> PathBuf {
        self.path.parent().unwrap_or(self.path).join(name)
    }

    fn place<T>(&self, item: &Spanned<T>) -> Place {
        Place::line(self.path, self.line_ends.partition_point(|&end| end < item.span().start) + 1)
    }

    fn fault<T>(&mut self, item: &Spanned<T>, message: impl Into<String>) {
        self.manifest.faults.push(self.place(item).error(message));
    }

    /// For a fault that any other since there were `earlier` ones would account for.
    fn fault_if_first<T>(&mut self, earlier: usize, item: &Spanned<T>, message: &str) {
        if self.manifest.faults.len() == earlier {
            self.fault(item, message);
        }
    }
}

fn matches(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>, String> {
    let whole = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let paths = glob::glob(&whole.to_string_lossy()).map_err(|error| error.msg)?;
    let mut files = paths.collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?;
    files.retain(|path| !path.is_dir());
    if files.is_empty() { Err("no file matches it".into()) } else { Ok(files) }
}

/// The claims of a file that has one goal a line.
fn listed(kind: Kind, file: &Path) -> Result<Vec<Written>, Error> {
    let claim = |(line, text): (usize, &str)| Written {
        kind,
        text: text.trim().into(),
        place: Place::line(file, line),
    };
    let claims: Vec<_> = entries(&read_text(file)?).into_iter().map(claim).collect();
    if claims.is_empty() {
        Err(Place::file(file).error("this file has no goal"))
    } else {
        Ok(claims)
    }
}
