//! The labels of entities: one to show, and the others, which a goal may still use.

use hashbrown::HashMap;

use super::vocabulary::{LABEL, PREFERRED_LABEL};

/// The lower, the more a label is preferred: by its language, and then by its property.
type Rank = (u8, u8);

/// By IRI.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    shown: HashMap<Box<str>, (Rank, Box<str>)>,
    others: Vec<(Box<str>, Box<str>)>,
}

/// Whether this annotation property gives labels.
pub fn is_label(property: &str) -> bool {
    matches!(property, LABEL | PREFERRED_LABEL)
}

impl Labels {
    /// The first English label is shown, else the first with no language. At a tie, `rdfs:label`
    /// comes before `skos:prefLabel`.
    pub fn add(&mut self, property: &str, iri: &str, text: &str, language: &str) {
        let english = language.split('-').next().is_some_and(|it| it.eq_ignore_ascii_case("en"));
        let by_language = if english { 0 } else { 1 + u8::from(!language.is_empty()) };
        let mut label = ((by_language, u8::from(property != LABEL)), text.into());
        let Some(shown) = self.shown.get_mut(iri) else {
            self.shown.insert(iri.into(), label);
            return;
        };
        if label.0 < shown.0 {
            std::mem::swap(shown, &mut label);
        }
        if label.1 != shown.1 {
            self.others.push((iri.into(), label.1));
        }
    }

    pub fn shown(&self, iri: &str) -> Option<&str> {
        self.shown.get(iri).map(|it| &*it.1)
    }

    /// The IRIs that have this label and show another.
    pub fn also_called(&self, label: &str) -> impl Iterator<Item = &str> {
        self.others.iter().filter(move |it| &*it.1 == label).map(|it| &*it.0)
    }
}
