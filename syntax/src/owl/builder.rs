//! What every reader fills: the terms, axioms, names and labels of an ontology and its imports.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::labels::Labels;
use super::metadata::Metadata;
use super::{Op, TermId, Terms};

/// A file's position among those read. The ontology's own is 0.
pub type FileId = u32;

/// Where an axiom or an import is written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source {
    /// The file.
    pub file: FileId,
    /// From 1; 0 if it is not known.
    pub line: usize,
    /// The bytes to cut from what [`crate::read_text`] gives, to remove this axiom and no other.
    /// Empty if there are none such.
    pub span: Range<usize>,
}

/// An ontology as it is being read.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    /// The terms. Those that no axiom uses and that are not declared count for nothing.
    pub terms: Terms,
    /// Every file begun so far.
    pub files: Vec<Arc<Path>>,
    /// The catalog that the user named.
    pub catalog: Option<PathBuf>,
    /// The catalogs in which imports were looked up.
    pub catalogs: Vec<PathBuf>,
    /// The IRIs and version IRIs of the ontologies read so far.
    pub ontology_iris: Vec<(String, FileId)>,
    /// Whether an RDF file describes several ontologies, and does not show which of them it is.
    pub has_unclear_header: bool,
    /// The imports met so far, for the loader to take and follow.
    pub imports: Vec<(String, Source)>,
    /// The IRIs declared as annotation properties, which RDF readers must know.
    pub annotation_properties: HashSet<String>,
    /// The property of each annotation axiom in functional syntax or OWL/XML, and its first place.
    pub(super) annotating: HashMap<String, Source>,
    pub(super) axioms: Vec<(TermId, Source)>,
    pub(super) declared: Vec<TermId>,
    /// In a file of goals, so many terms come first that are the theory's names.
    pub(super) inherited: usize,
    pub(super) labels: Labels,
    pub(super) metadata: Metadata,
    pub(super) prefixes: Vec<(String, String)>,
    anonymous: HashMap<(FileId, String), TermId>,
}

impl Builder {
    /// Begins a file.
    pub fn file(&mut self, path: &Path) -> FileId {
        self.files.push(path.into());
        self.files.len() as FileId - 1
    }

    /// The anonymous individual that has this label in this file. The label itself is not kept.
    pub fn anonymous(&mut self, file: FileId, label: &str) -> TermId {
        let next = self.anonymous.len();
        *self
            .anonymous
            .entry((file, label.to_owned()))
            .or_insert_with(|| self.terms.leaf(Op::AnonymousIndividual, &format!("{next}")))
    }

    /// Makes a class, datatype, object or data property or named individual a name of the
    /// ontology, even if no axiom uses it.
    pub fn declare(&mut self, entity: TermId) {
        self.declared.push(entity);
    }

    /// By term: whether it is declared, or is a name of the theory that these goals are about.
    pub(super) fn declarations(&self) -> Vec<bool> {
        let mut all = vec![false; self.terms.ids().len()];
        all[..self.inherited].fill(true);
        self.declared.iter().for_each(|&it| all[it as usize] = true);
        all
    }

    /// Offers a label, which is by `rdfs:label` or `skos:prefLabel`.
    pub fn label(&mut self, property: &str, iri: &str, text: &str, language: &str) {
        self.labels.add(property, iri, text, language);
    }

    /// Offers a prefix, without its colon, for goals and output. The first of a name is kept.
    pub fn prefix(&mut self, name: &str, iri: &str) {
        self.prefixes.push((name.to_owned(), iri.to_owned()));
    }

    /// The rest of an IRI that has the prefix `:`.
    pub(super) fn own_name<'a>(&self, iri: &'a str) -> Option<&'a str> {
        iri.strip_prefix(&self.prefixes.iter().find(|it| it.0.is_empty())?.1)
    }

    /// Notes an import.
    pub fn import(&mut self, iri: &str, source: Source) {
        self.imports.push((iri.trim().to_owned(), source));
    }

    /// Adds a logical axiom. The order of the calls is the order in which axioms are numbered for
    /// display.
    pub fn axiom(&mut self, axiom: TermId, source: Source) {
        self.axioms.push((axiom, source));
    }

    /// Adds a `DLSafeRule` or an `Unmapped` statement. Its text enters the digest, so it must not
    /// depend on layout, prefixes or the labels of blank nodes.
    pub fn left_out(&mut self, op: Op, text: &str, source: Source) {
        let axiom = self.terms.leaf(op, text);
        self.axiom(axiom, source);
    }
}
