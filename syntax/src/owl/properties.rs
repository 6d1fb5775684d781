//! The named properties of an ontology, for asking whether each can have an instance.

use whycert_certs::Text;
use whycert_certs::el::RoleId;

use super::print::{self, Notation};
use super::vocabulary::{LITERAL, NOTHING, THING, is_built_in};
use super::{Document, Op};

/// An object or data property that is not built in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    /// Its role in the core form.
    pub role: RoleId,
    /// Its label or short name.
    pub name: String,
    /// Its IRI.
    pub iri: String,
    /// A goal for [`Document::reread`]: that it relates nothing to anything.
    pub emptiness: Text,
}

impl Document {
    /// Every property that is declared or used.
    pub fn properties(&self) -> impl Iterator<Item = Property> {
        let terms = self.terms();
        RoleId::all().zip(&self.tables.roles).filter_map(|(role, &(_, term))| {
            let (some, top) = match terms.op(term) {
                op if is_built_in(op, terms.text(term)) => return None,
                Op::ObjectProperty => (Op::ObjectSomeValuesFrom.name(), THING),
                Op::DataProperty => (Op::DataSomeValuesFrom.name(), LITERAL),
                _ => return None,
            };
            let [name, full] = [Notation::Manchester, Notation::Canonical]
                .map(|notation| print::text(terms, &self.names, term, notation));
            let emptiness = format!("SubClassOf({some}({full} <{top}>) <{NOTHING}>)").into();
            Some(Property { role, name, iri: terms.text(term).into(), emptiness })
        })
    }
}
