//! Every format that ontologies come in, told apart by content.

pub(super) mod detect;
pub(super) mod input;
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
pub use detect::Format;
pub use input::DEFAULT_BASE;
use loader::Loader;
pub use loader::read as read_source;
pub use manchester::tokens as manchester_tokens;
pub use rdf::plain_rdf_xml;

impl Document {
    /// Reads an ontology in any format, gzipped or not, with its imports.
    pub fn load(path: &Path) -> Result<Document, Error> {
        let (text, format) = loader::read(path)?;
        closure(Builder::default(), &text, format, path)
    }

    /// Reads an ontology from memory. Its imports are looked for beside `name`.
    pub fn parse(text: &str, format: Format, name: &Path) -> Result<Document, Error> {
        closure(Builder::default(), text, format, name)
    }

    /// Reads an ontology of goals about this one. Names that it does not declare are of the kind
    /// that they are here.
    pub fn parse_goals(&self, text: &str, format: Format, name: &Path) -> Result<Document, Error> {
        let mut builder = Builder::default();
        builder.annotation_properties.clone_from(&self.annotation_properties);
        let terms = self.terms();
        for entity in terms.ids().filter(|&it| terms.op(it).is_entity()) {
            builder.terms.leaf(terms.op(entity), terms.text(entity));
        }
        closure(builder, text, format, name)
    }
}

fn closure(builder: Builder, text: &str, format: Format, path: &Path) -> Result<Document, Error> {
    let mut loader = Loader::new(builder);
    loader.begin(text.trim_start_matches('\u{feff}').into(), format, path, None)?;
    imports::follow(&mut loader)?;
    loader.finish().map(Document::new)
}
