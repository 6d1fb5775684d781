//! OASIS XML catalogs, which say where the file of an IRI is.

use std::path::{Path, PathBuf};

use hashbrown::{HashMap, HashSet};

use super::files::{folder, or_gzipped};
use crate::owl::formats::iri;
use crate::owl::formats::xml::{self, Element, Xml};
use crate::{Error, Place, read_bytes};

/// The catalog that Protégé and ROBOT keep beside an ontology.
pub const CATALOG: &str = "catalog-v001.xml";

/// A local file, or else a URL.
pub type Location = Result<PathBuf, String>;

/// How an entry applies to an IRI, in the order of precedence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rule {
    Exact,
    Rewrite,
    Suffix,
    Delegate,
    Next,
}

struct Entry {
    rule: Rule,
    pattern: String,
    /// A URL, or a path from the catalog's folder.
    target: String,
    place: Place,
}

#[derive(Default)]
pub struct Catalogs {
    /// The one that the user named.
    named: Option<PathBuf>,
    entries: HashMap<PathBuf, Vec<Entry>>,
    /// In the order in which they were read.
    files: Vec<PathBuf>,
}

impl Catalogs {
    /// A catalog that is named must be readable, whether or not an import needs it.
    pub fn new(named: Option<PathBuf>) -> Result<Catalogs, Error> {
        let Some(path) = named else { return Ok(Catalogs::default()) };
        let entries = [(path.clone(), read(&path)?)].into();
        Ok(Catalogs { entries, files: vec![path.clone()], named: Some(path) })
    }

    /// Where the named catalog puts an IRI, or else those of these folders.
    pub fn look_up(&mut self, iri: &str, folders: &[PathBuf]) -> Result<Option<Location>, Error> {
        let beside = folders.iter().map(|it| it.join(CATALOG)).filter(|it| it.is_file());
        for first in [Vec::from_iter(self.named.clone()), beside.collect()] {
            for same in [|one: &str, other: &str| one == other, iri::same_but_for_end] {
                if let Some(found) = self.search(iri, &first, same)? {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    pub fn into_files(self) -> Vec<PathBuf> {
        self.files
    }

    fn search(
        &mut self,
        iri: &str,
        first: &[PathBuf],
        same: fn(&str, &str) -> bool,
    ) -> Result<Option<Location>, Error> {
        let (mut waiting, mut seen) = (Vec::from_iter(first.iter().rev().cloned()), HashSet::new());
        while let Some(catalog) = waiting.pop() {
            if !seen.insert(catalog.canonicalize().unwrap_or_else(|_| catalog.clone())) {
                continue;
            }
            if !self.entries.contains_key(&catalog) {
                self.entries.insert(catalog.clone(), read(&catalog)?);
                self.files.push(catalog.clone());
            }
            let matching = self.entries[&catalog].iter().filter(|entry| match entry.rule {
                Rule::Exact => same(&entry.pattern, iri),
                Rule::Suffix => iri.ends_with(&entry.pattern),
                _ => iri.starts_with(&entry.pattern),
            });
            let matching: Vec<_> = matching.collect();
            let locate = |target: &str| match iri::is_path(target) {
                true => Ok(or_gzipped(&folder(&catalog).join(iri::file_path(target)))),
                false => Err(target.to_owned()),
            };
            let Some(best) = matching.first() else { continue };
            match best.rule {
                Rule::Exact => {
                    // Tools differ on which of two entries counts.
                    let mut exact = matching.iter().filter(|it| it.rule == Rule::Exact);
                    return match exact.find(|it| locate(&it.target) != locate(&best.target)) {
                        Some(second) => Err(second.place.clone().error(format!(
                            "this is a second file for {iri:?}; remove one of the entries"
                        ))),
                        None => Ok(Some(locate(&best.target))),
                    };
                }
                Rule::Rewrite => {
                    return Ok(Some(locate(&[&best.target, &iri[best.pattern.len()..]].concat())));
                }
                Rule::Suffix => return Ok(Some(locate(&best.target))),
                Rule::Delegate | Rule::Next => {
                    for entry in matching.iter().rev().filter(|it| it.rule == best.rule) {
                        let next = locate(&entry.target).ok().filter(|it| it.is_file());
                        waiting.push(next.ok_or_else(|| {
                            let cause = format!("the catalog {:?} is missing", entry.target);
                            entry.place.clone().error(cause)
                        })?);
                    }
                }
            }
        }
        Ok(None)
    }
}

/// The entries of a catalog, by precedence.
fn read(path: &Path) -> Result<Vec<Entry>, Error> {
    let text = xml::decode(read_bytes(path)?, path)?;
    let mut xml = Xml::open(&text, path)?;
    if xml.root.name != "catalog" {
        return Err(xml.error(format!("expected the element catalog, not {:?}", xml.root.name)));
    }
    let input = crate::owl::formats::input::Input::new(&text, path, 0);
    let place = |element: &Element| Place::line(path, input.line(element.span.start));
    let (base, mut entries) = (base_of(&xml.root, &iri::local_base()), Vec::new());
    while let Some(element) = xml.child()? {
        collect(&element, &base, &place, &mut entries)?;
    }
    entries.sort_by_key(|it| (it.rule, std::cmp::Reverse(it.pattern.len())));
    Ok(entries)
}

fn collect(
    element: &Element,
    base: &str,
    place: &dyn Fn(&Element) -> Place,
    entries: &mut Vec<Entry>,
) -> Result<(), Error> {
    let base = base_of(element, base);
    let (rule, pattern, target) = match element.name {
        "uri" => (Rule::Exact, "name", "uri"),
        "system" => (Rule::Exact, "systemId", "uri"),
        "rewriteURI" => (Rule::Rewrite, "uriStartString", "rewritePrefix"),
        "rewriteSystem" => (Rule::Rewrite, "systemIdStartString", "rewritePrefix"),
        "uriSuffix" => (Rule::Suffix, "uriSuffix", "uri"),
        "systemSuffix" => (Rule::Suffix, "systemIdSuffix", "uri"),
        "delegateURI" => (Rule::Delegate, "uriStartString", "catalog"),
        "delegateSystem" => (Rule::Delegate, "systemIdStartString", "catalog"),
        "nextCatalog" => (Rule::Next, "", "catalog"),
        _ => return element.children.iter().try_for_each(|it| collect(it, &base, place, entries)),
    };
    let attribute = |name: &str| {
        let missing =
            || place(element).error(format!("{} needs the attribute {name}", element.name));
        element.get(name).map(str::trim).ok_or_else(missing)
    };
    let pattern = if rule == Rule::Next { "" } else { attribute(pattern)? };
    let target = iri::resolve(&base, &attribute(target)?.replace('\\', "/"));
    let target = iri::local_path(&target).map_or(target, |path| path.replace(':', "%3A"));
    entries.push(Entry { rule, pattern: pattern.into(), target, place: place(element) });
    Ok(())
}

fn base_of(element: &Element, outer: &str) -> String {
    iri::resolve(outer, element.get("xml:base").unwrap_or("").trim())
}
