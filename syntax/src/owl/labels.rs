//! The labels of entities: one to show, and the others, which a goal may still use.

use hashbrown::HashMap;

use super::vocabulary::{LABEL, PREFERRED_LABEL};

/// The lower, the more a label is preferred: by its language, and then by its property.
type Rank = (u8, u8);

/// By IRI.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    /// The user's language tag.
    pub language: Option<String>,
    shown: HashMap<Box<str>, (Rank, Box<str>)>,
    others: Vec<(Box<str>, Box<str>)>,
}

/// Whether this annotation property gives labels.
pub fn is_label(property: &str) -> bool {
    matches!(property, LABEL | PREFERRED_LABEL)
}

fn primary(tag: &str) -> &str {
    tag.split('-').next().unwrap_or(tag)
}

impl Labels {
    /// The first label in the user's language is shown, else in a variant of it, else in English,
    /// else with no language. At a tie, `rdfs:label` comes before `skos:prefLabel`.
    pub fn add(&mut self, property: &str, iri: &str, text: &str, language: &str) {
        let is_like = |tag: &str| primary(tag).eq_ignore_ascii_case(primary(language));
        let by_language = match self.language.as_deref() {
            Some(own) if own.eq_ignore_ascii_case(language) => 0,
            Some(own) if is_like(own) => 1,
            _ if is_like("en") => 2,
            _ => 3 + u8::from(!language.is_empty()),
        };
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
