//! The names that people type and read. Each one printed resolves to its own IRI again.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use hashbrown::{DefaultHashBuilder, HashSet};
use whycert_certs::Lists;

use super::formats::manchester::is_keyword;
use super::functional::{push_escaped, push_iri, unescape};
use super::labels::Labels;
use super::reduce::Tables;
use super::vocabulary::{OBO, OWL, STANDARD_PREFIXES, is_built_in};
use super::{Op, TermId};
use crate::{escape_invisible, is_invisible};

/// Gives the kind and IRI of a name as typed, which must be of one of these kinds.
pub type Resolver<'a> = &'a dyn Fn(&str, &[Op]) -> Result<(Op, String), String>;

/// How many names an error offers.
const CANDIDATES: usize = 5;

/// The entities of an ontology, by label, local name and prefix.
#[derive(Debug)]
pub struct Names {
    tables: Arc<Tables>,
    labels: Labels,
    prefixes: Vec<(String, String)>,
    /// The entities by the hash of each [`Key`], once they are wanted.
    buckets: [OnceLock<Lists<TermId>>; 2],
    hasher: DefaultHashBuilder,
}

#[derive(Clone, Copy)]
enum Key {
    Label,
    LocalName,
}

impl Names {
    pub fn new(tables: Arc<Tables>, labels: Labels, mut prefixes: Vec<(String, String)>) -> Names {
        // A file may bind these otherwise, but `owl:Thing` in a goal or a report means one thing.
        prefixes.splice(..0, STANDARD_PREFIXES.map(|(name, iri)| (name.into(), iri.into())));
        let mut seen = HashSet::new();
        prefixes
            .retain(|(name, _)| (name.is_empty() || is_word(name)) && seen.insert(name.clone()));
        Names { tables, labels, prefixes, buckets: Default::default(), hasher: Default::default() }
    }

    /// The IRI's label with its id in parentheses, as in `'neuron (CL_0000540)'`; or one of the two,
    /// if there is no label, the label only spells the id, or both would not read back.
    pub fn push_short(&self, out: &mut String, iri: &str) {
        let is_entity = |label: &&str| {
            self.holders(Key::Label, label).any(|it| self.tables.terms.text(it) == iri)
        };
        let Some(label) = self.key(Key::Label, iri).filter(is_entity) else {
            return self.push_id(out, iri);
        };
        let mut id = String::new();
        self.push_id(&mut id, iri);
        let both = format!("{label} ({id})");
        let mut rivals = self.holders(Key::Label, &both).chain(self.holders(Key::LocalName, &both));
        let reads_back = !id.contains(' ') && rivals.next().is_none();
        if self.own(Key::Label, iri).is_some() && (!reads_back || spells(label, &id)) {
            push_escaped(out, label, '\'');
        } else if reads_back {
            push_escaped(out, &both, '\'');
        } else {
            out.push_str(&id);
        }
    }

    /// The IRI's label or local name, if no other entity has it.
    fn own<'a>(&'a self, key: Key, iri: &'a str) -> Option<&'a str> {
        let name = self.key(key, iri)?;
        let mut holders = self.holders(key, name).map(|it| self.tables.terms.text(it));
        (holders.next()? == iri && holders.all(|it| it == iri)).then_some(name)
    }

    /// The IRI's local name, else its prefixed name: the first that is its alone.
    fn push_id(&self, out: &mut String, iri: &str) {
        if let Some(name) =
            self.own(Key::LocalName, iri).filter(|it| is_word(it) && !is_keyword(it))
        {
            out.push_str(name);
        } else if let Some((prefix, local)) = self.prefixed(iri) {
            out.extend([prefix, ":", local]);
        } else {
            push_iri(out, iri);
        }
    }

    /// Whether the IRI names several kinds of entity that Manchester syntax cannot tell apart.
    pub fn is_punned(&self, iri: &str) -> bool {
        let kinds = [Op::Class, Op::Datatype, Op::ObjectProperty, Op::DataProperty];
        kinds.iter().filter_map(|&op| self.tables.terms.find_leaf(op, iri)).count() > 1
    }

    /// The prefix that covers most of the IRI, and the rest.
    pub fn prefixed<'a>(&'a self, iri: &'a str) -> Option<(&'a str, &'a str)> {
        let splits = self.prefixes.iter().filter_map(|(prefix, namespace)| {
            Some((prefix.as_str(), iri.strip_prefix(namespace).filter(|it| is_local(it))?))
        });
        splits.min_by_key(|(_, local)| local.len())
    }

    /// The one entity of these kinds that has this name, or a message that offers candidates.
    pub fn resolve(&self, name: &str, kinds: &[Op]) -> Result<(Op, String), String> {
        self.resolve_or(name, kinds, || self.unknown(name, kinds))
    }

    /// The same, with the caller's message for an unknown name. Finding candidates takes long.
    pub fn resolve_or(
        &self,
        name: &str,
        kinds: &[Op],
        unknown: impl FnOnce() -> String,
    ) -> Result<(Op, String), String> {
        let mut found = self.meanings(name, kinds);
        found.sort_by_key(|(op, _)| kinds.iter().position(|kind| kind == op));
        match &found[..] {
            [] => Err(unknown()),
            [first, rest @ ..] if rest.iter().all(|it| it.1 == first.1) => Ok(first.clone()),
            _ => {
                let all = list(found.iter().map(|(_, iri)| iri.as_str()), push_iri);
                Err(format!("{} is ambiguous: it may be {all}", visible(name)))
            }
        }
    }

    /// The kind of some entity that has this name.
    pub fn kind_of(&self, name: &str) -> Option<Op> {
        use Op::{Class, DataProperty, Datatype, NamedIndividual, ObjectProperty};
        let any = [Class, Datatype, ObjectProperty, DataProperty, NamedIndividual];
        self.meanings(name, &any).first().map(|it| it.0)
    }

    /// The IRI that is in angle brackets or has a prefix, whether the ontology knows it or not.
    pub fn expand(&self, name: &str) -> Option<String> {
        if let Some(iri) = between(name, '<', '>') {
            return Some(unescape(iri).into());
        }
        let (prefix, local) = name.split_once(':')?;
        self.prefixes.iter().find(|it| it.0 == prefix).map(|it| format!("{}{local}", it.1))
    }

    fn meanings(&self, name: &str, kinds: &[Op]) -> Vec<(Op, String)> {
        let terms = &self.tables.terms;
        let by_iri = |iri: &str| -> Vec<(Op, String)> {
            let known = |&&op: &&Op| is_built_in(op, iri) || terms.find_leaf(op, iri).is_some();
            kinds.iter().filter(known).map(|&op| (op, iri.to_owned())).collect()
        };
        let by_key = |key, name: &str| -> Vec<(Op, String)> {
            let fitting = self.holders(key, name).filter(|&it| kinds.contains(&terms.op(it)));
            fitting.map(|it| (terms.op(it), terms.text(it).to_owned())).collect()
        };
        let by_other_label =
            |label: &str| self.labels.also_called(label).flat_map(by_iri).collect();
        let by_label_and_id = |both: &str| {
            let (label, id) =
                both.strip_suffix(')').and_then(|it| it.rsplit_once(" (")).unwrap_or_default();
            let mut found =
                if id.starts_with('\'') { Vec::new() } else { self.meanings(id, kinds) };
            found.retain(|(_, iri)| self.labels.shown(iri) == Some(label));
            found
        };
        let or = |first: Vec<_>, second: &dyn Fn() -> Vec<_>| {
            if first.is_empty() { second() } else { first }
        };
        if let Some(iri) = between(name, '<', '>') {
            by_iri(&unescape(iri))
        } else if let Some(label) = between(name, '\'', '\'').map(unescape) {
            let own = or(by_key(Key::Label, &label), &|| by_key(Key::LocalName, &label));
            or(or(own, &|| by_label_and_id(&label)), &|| by_other_label(&label))
        } else if let Some((prefix, local)) = name.split_once(':') {
            let namespace = self.prefixes.iter().find(|(it, _)| it == prefix);
            let expanded = namespace.map(|(_, start)| by_iri(&format!("{start}{local}")));
            or(expanded.unwrap_or_default(), &|| match prefix {
                // Formats such as N-Triples declare no prefixes.
                "" if namespace.is_none() => by_key(Key::LocalName, local),
                _ => by_iri(&format!("{OBO}{prefix}_{local}")),
            })
        } else {
            let own = or(by_key(Key::LocalName, name), &|| by_key(Key::Label, name));
            match name {
                "Thing" | "Nothing" => [by_iri(&format!("{OWL}{name}")), own].concat(),
                _ => or(own, &|| by_other_label(name)),
            }
        }
    }

    fn unknown(&self, name: &str, kinds: &[Op]) -> String {
        let wanted = kinds.iter().map(|op| op.kind().noun()).collect::<Vec<_>>().join(" or ");
        if let Some(op) = self.kind_of(name) {
            return format!("{} is {}, not {wanted}", visible(name), op.kind().noun());
        }
        let typed = between(name, '\'', '\'').unwrap_or(local_name(name.trim_end_matches('>')));
        let terms = &self.tables.terms;
        let iris =
            self.entities().filter(|&it| kinds.contains(&terms.op(it))).map(|it| terms.text(it));
        let names = iris.flat_map(|iri| {
            [Key::Label, Key::LocalName]
                .into_iter()
                .filter_map(move |it| Some((self.key(it, iri)?, iri)))
        });
        let (mut near, mut seen) = (crate::resembling(typed, names), hashbrown::HashSet::new());
        near.retain(|&iri| seen.insert(iri));
        let unknown = format!("{} is not {wanted} of this ontology", visible(name));
        if near.is_empty() {
            return unknown;
        }
        let near = near.into_iter().take(CANDIDATES);
        format!("{unknown}; did you mean {}?", list(near, |out, iri| self.push_short(out, iri)))
    }

    fn entities(&self) -> impl Iterator<Item = TermId> {
        let terms = &self.tables.terms;
        terms
            .ids()
            .filter(|&it| terms.op(it).is_entity() && !is_built_in(terms.op(it), terms.text(it)))
    }

    fn key<'a>(&'a self, key: Key, iri: &'a str) -> Option<&'a str> {
        let name = match key {
            Key::Label => self.labels.shown(iri)?,
            Key::LocalName => local_name(iri),
        };
        Some(name).filter(|it| !it.is_empty())
    }

    /// The entities with this label or local name, ascending.
    fn holders(&self, key: Key, name: &str) -> impl Iterator<Item = TermId> {
        let terms = &self.tables.terms;
        let name_of = move |entity: TermId| self.key(key, terms.text(entity));
        let bucket = |name: &str| self.hasher.hash_one(name) as u32 % terms.ids().end;
        let buckets = self.buckets[key as usize].get_or_init(|| {
            let all = self.entities().filter_map(|it| Some((bucket(name_of(it)?), it)));
            Lists::grouped(all.collect::<Vec<_>>().into_iter())
        });
        buckets.of(bucket(name)).iter().copied().filter(move |&it| name_of(it) == Some(name))
    }
}

/// Takes a full IRI for a name of the first kind, whether the ontology knows it or not.
pub fn resolve_any_iri(name: &str, kinds: &[Op]) -> Result<(Op, String), String> {
    let iri = between(name, '<', '>').ok_or("canonical text has full IRIs only")?;
    Ok((kinds[0], unescape(iri).into_owned()))
}

fn local_name(iri: &str) -> &str {
    iri.rsplit(['#', '/', ':']).next().unwrap_or(iri)
}

/// Whether the two have the same letters and digits, as `has part` and `hasPart` do.
fn spells(label: &str, id: &str) -> bool {
    let [label, id] = [label, id]
        .map(|it| it.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase));
    label.eq(id)
}

fn between(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

/// Whether the text can follow a prefix.
fn is_local(text: &str) -> bool {
    text.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '-' | '.'))
        && text.starts_with(|it| it != '-' && it != '.')
        && !text.ends_with('.')
        && !text.contains(is_invisible)
}

/// Whether the text can stand alone as a name.
fn is_word(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && is_local(text)
}

fn visible(name: &str) -> String {
    let mut out = String::new();
    push_escaped(&mut out, name, '`');
    escape_invisible(&out).into()
}

fn list<'a>(iris: impl Iterator<Item = &'a str>, push: impl Fn(&mut String, &str)) -> String {
    let mut out = String::new();
    for (position, iri) in iris.enumerate() {
        out.push_str(if position > 0 { ", " } else { "" });
        if position == CANDIDATES {
            return out + "…";
        }
        push(&mut out, iri);
    }
    out
}
