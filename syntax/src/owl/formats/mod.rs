//! Every format that ontologies come in, told apart by content.

mod ambiguities;
pub(super) mod detect;
pub(super) mod input;
pub(super) mod iri;
pub(super) mod loader;
pub mod manchester;
mod obo;
mod owl_xml;
mod rdf;
mod rule;
#[cfg(test)]
mod tests;
pub(super) mod xml;

use std::path::Path;

use super::{Builder, Document, imports};
use crate::Error;
use crate::input::with_plain_line_ends;
pub use detect::Format;
pub use iri::DEFAULT_BASE;
pub use loader::read as read_source;
use loader::{File, Loader};
pub use manchester::tokens as manchester_tokens;
pub use rdf::plain_rdf_xml;

impl Document {
    /// Reads an ontology in any format, gzipped or not, with its imports.
    pub fn load(path: &Path) -> Result<Document, Error> {
        closure(Builder::default(), loader::read_file(path)?, path)
    }

    /// The same, for a file whose bytes have been read. Takes the catalog and the language of `reading`.
    pub fn load_bytes(
        bytes: Vec<u8>,
        path: &Path,
        reading: &crate::Reading,
    ) -> Result<Document, Error> {
        let mut builder = Builder::default();
        builder.catalog.clone_from(&reading.catalog);
        builder.labels.language.clone_from(&reading.language);
        closure(builder, loader::decode(bytes, path)?, path)
    }

    /// Reads an ontology from memory. Its imports are looked for beside `name`.
    pub fn parse(text: &str, format: Format, name: &Path) -> Result<Document, Error> {
        closure(Builder::default(), in_memory(text, format), name)
    }

    /// Reads an ontology of goals about this one. Names that it does not declare are of the kind
    /// that they are here.
    pub fn parse_goals(&self, text: &str, format: Format, name: &Path) -> Result<Document, Error> {
        let mut builder = Builder::default();
        builder.catalog = self.catalog().map(Into::into);
        builder.annotation_properties.clone_from(&self.annotation_properties);
        let terms = self.terms();
        for entity in terms.ids().filter(|&it| terms.op(it).is_entity()) {
            builder.terms.leaf(terms.op(entity), terms.text(entity));
        }
        builder.inherited = builder.terms.ids().len();
        closure(builder, in_memory(text, format), name)
    }
}

fn in_memory(text: &str, format: Format) -> File<'_> {
    let (text, had_returns) = (text.trim_start_matches('\u{feff}'), text.contains('\r'));
    let text = if had_returns { with_plain_line_ends(text.into()).into() } else { text.into() };
    File { text, format, had_returns }
}

fn closure(builder: Builder, file: File, path: &Path) -> Result<Document, Error> {
    let mut loader = Loader::new(builder);
    loader.begin(file, path, &iri::local_base())?;
    let followed = imports::follow(&mut loader);
    let imported_at = std::mem::take(&mut loader.imported_at);
    followed.and_then(|()| loader.finish()).map(Document::new).map_err(|mut error| {
        // A file comes after the one that imports it.
        let mut file = error.place.file.clone();
        for (imported, place) in imported_at.into_iter().rev() {
            if *imported == *file {
                file = place.file.clone();
                error = error.through(place, "imported");
            }
        }
        error
    })
}
