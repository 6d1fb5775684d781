//! What must be known of an OBO file before its stanzas are read: its header and its relations.

use hashbrown::{HashMap, HashSet};

use super::clause::{Clause, FORM_FEED, clauses, unescape};
use super::damage;
use crate::owl::formats::input::{Input, check_namespace};
use crate::owl::formats::loader::no_ontology;
use crate::owl::vocabulary::{OBO, STANDARD_PREFIXES};
use crate::owl::{Builder, Op};
use crate::{Error, Place};

/// The tags with which a header may begin.
pub const HEADER_TAGS: [&str; 20] = [
    "format-version",
    "data-version",
    "date",
    "saved-by",
    "auto-generated-by",
    "import",
    "subsetdef",
    "synonymtypedef",
    "default-namespace",
    "namespace-id-rule",
    "idspace",
    "remark",
    "ontology",
    "owl-axioms",
    "property_value",
    "version",
    "typeref",
    "id-mapping",
    "default-relationship-id-prefix",
    "treat-xrefs-as-equivalent",
];

/// How the ids of one file become IRIs, and which of its relations are special.
#[derive(Default)]
pub struct Header {
    idspaces: HashMap<String, String>,
    /// What the IRI of an id without a prefix starts with.
    local: String,
    /// The IRIs of relations whose ids have no prefix.
    shorthands: HashMap<String, String>,
    /// The IRIs of the relations that are not annotation properties.
    pub relations: HashSet<String>,
    /// The IRIs of the relations that this very file calls annotation properties.
    pub metadata_tags: HashSet<String>,
    /// The IRIs of the relations that hold between classes.
    pub class_level: HashSet<String>,
    /// The relations without a prefix to which other files give different IRIs.
    contested: HashSet<String>,
    /// The IRIs that a relation could as well have been given, each with the error if that matters.
    pub rivals: Vec<(String, Error)>,
}

impl Header {
    /// Reads the header, and hands on the imports and the declarations of relations.
    pub fn read(input: &Input, builder: &mut Builder) -> Result<Header, Error> {
        let mut header = Header { local: format!("{OBO}TEMP#"), ..Header::default() };
        header.idspaces.extend(STANDARD_PREFIXES.map(|(name, iri)| (name.into(), iri.into())));
        let lines: Vec<Clause> =
            clauses(input.text, 0).take_while(|it| it.stanza().is_none()).collect();
        let end = lines.last().map_or(0, |it| it.span.end);
        let is_substantial =
            |it: &Clause| it.is_tagged && matches!(it.tag, "ontology" | "import" | "owl-axioms");
        if clauses(input.text, end).next().is_none() && !lines.iter().any(is_substantial) {
            return Err(no_ontology(input.path));
        }
        let version = lines.iter().find(|it| it.tag == "data-version").map(Clause::text);
        let mut declared = HashSet::new();
        for clause in &lines {
            damage::check_in_header(clause)
                .map_err(|cause| input.error(clause.span.start, cause))?;
            if matches!(clause.tag, "idspace" | "ontology") {
                let checked = clause.words().take(2).try_for_each(check_namespace);
                checked.map_err(|cause| input.error(clause.span.start, cause))?;
            }
            let mut words = clause.words().map(unescape);
            let mut named = |iri: String| builder.ontology_iris.push((iri, input.file));
            match (clause.tag, words.next(), words.next()) {
                ("ontology", Some(iri), _) if is_iri(&iri) => {
                    header.local = format!("{}#", iri.trim_end_matches('#'));
                    named(iri.into());
                }
                ("ontology", Some(id), _) => {
                    header.local = format!("{OBO}{id}#");
                    for ending in ["owl", "obo"] {
                        named(format!("{OBO}{id}.{ending}"));
                        version
                            .iter()
                            .for_each(|it| named(format!("{OBO}{id}/{it}/{id}.{ending}")));
                    }
                }
                ("idspace", Some(name), Some(iri)) => {
                    builder.prefix(&name, &iri);
                    declared.insert(name.to_string());
                    header.idspaces.insert(name.into(), iri.into());
                }
                ("import", ..) => {
                    builder.import(&clause.text(), input.source(clause.span.clone()));
                }
                _ => {}
            }
        }
        let (typedefs, mut aliases) = (typedefs(input.text), HashSet::new());
        for (id, frame) in &typedefs {
            header.typedef(id, frame, &declared, input, builder);
        }
        for (id, frame) in &typedefs {
            let Some(alias) = alias(id, frame, &declared) else { continue };
            let (own, other) = (header.iri(id), header.iri(alias));
            if own != other {
                let error = Place::line(input.path, input.line(frame[0].span.start)).error(format!(
                    "to the OWL API {id:?} is its xref {alias}, which also names another relation; \
                     remove the xref, and write equivalent_to if the two are one"
                ));
                // Two relations with one alias are merged, whether or not it is used.
                header
                    .rivals
                    .push((if aliases.insert(other.clone()) { other } else { own }, error));
            }
        }
        Ok(header)
    }

    /// Notes a relation, given the prefixes that are `declared` by an `idspace`.
    fn typedef(
        &mut self,
        id: &str,
        frame: &[Clause],
        declared: &HashSet<String>,
        input: &Input,
        builder: &mut Builder,
    ) {
        let values =
            |tag| frame.iter().filter(move |it| it.tag == tag).flat_map(|it| it.words().next());
        if !id.contains(':') {
            // Such a relation is the one that it cross-references: in RO or BFO if possible, else
            // in a declared idspace.
            let xrefs = || values("xref").filter(|it| it.contains(':'));
            let is_declared =
                |id: &&str| id.split_once(':').is_some_and(|it| declared.contains(it.0));
            let in_ro = |id: &&str| id.starts_with("RO:") || id.starts_with("BFO:");
            let mut best: Vec<_> = xrefs().rev().filter(in_ro).collect();
            if best.is_empty() {
                best.extend(xrefs().filter(is_declared));
            }
            if best.is_empty() {
                best.extend(xrefs());
            }
            let chosen = best.first().copied().unwrap_or(id);
            for &rival in
                best.iter().filter(|&&it| self.iri(it) != self.iri(chosen)).collect::<Vec<_>>()
            {
                let message = format!(
                    "{id:?} could be {chosen} or {rival}, which is also used; keep one xref"
                );
                let line = input.line(frame[0].span.start);
                self.rivals.push((self.iri(rival), Place::line(input.path, line).error(message)));
            }
            let iri = self.iri(chosen);
            self.shorthands.insert(id.into(), iri);
        }
        let iri = self.iri(id);
        if values("is_class_level").any(|it| it == "true") {
            self.class_level.insert(iri.clone());
        }
        if values("is_metadata_tag").any(|it| it == "true") {
            builder.annotation_properties.insert(iri.clone());
            self.metadata_tags.insert(iri);
        } else {
            builder.terms.leaf(Op::ObjectProperty, &iri);
            self.relations.insert(iri);
        }
    }

    /// Adds the relations of a file to those of the closure.
    pub fn merge(&mut self, file: &Header) {
        let differs =
            |id: &&String| self.shorthands.get(*id).is_some_and(|it| *it != file.shorthands[*id]);
        self.contested.extend(file.shorthands.keys().filter(differs).cloned().collect::<Vec<_>>());
        self.inherit(file);
    }

    pub fn is_contested(&self, id: &str) -> bool {
        !self.contested.is_empty() && self.contested.contains(id)
    }

    /// Takes over the relations of the closure that this file does not define.
    pub fn inherit(&mut self, other: &Header) {
        let undefined = other.contested.iter().filter(|it| !self.shorthands.contains_key(*it));
        self.contested.extend(undefined.cloned());
        for (id, iri) in &other.shorthands {
            self.shorthands.entry_ref(id).or_insert_with(|| iri.clone());
        }
        self.class_level.extend(other.class_level.iter().cloned());
    }

    /// The IRI of an id.
    pub fn iri(&self, id: &str) -> String {
        let id = &*unescape(id);
        match id.split_once(':') {
            _ if is_iri(id) => id.into(),
            Some((space, local)) => match self.idspaces.get(space) {
                Some(iri) => [iri, local].concat(),
                None => [OBO, space, if local.contains('_') { "#_" } else { "_" }, local].concat(),
            },
            None => self.shorthands.get(id).cloned().unwrap_or_else(|| [&self.local, id].concat()),
        }
    }
}

/// The xref that the OWL API takes for a relation though OBO 1.4 does not: one in RO if the id has
/// a prefix, and else one with no prefix that comes first and has no better after it.
fn alias<'a>(id: &str, frame: &[Clause<'a>], declared: &HashSet<String>) -> Option<&'a str> {
    let mut xrefs = frame.iter().filter(|it| it.tag == "xref").flat_map(|it| it.words().next());
    if id.contains(':') {
        return xrefs.find(|it| it.starts_with("RO:"));
    }
    let first = xrefs.find(|&it| it != id).filter(|it| !it.contains(':'));
    let mut spaces = xrefs.filter_map(|it| Some(it.split_once(':')?.0));
    first.filter(|_| !spaces.any(|it| matches!(it, "RO" | "BFO") || declared.contains(it)))
}

/// The id of each relation, in the order of the file, with the clauses of all its stanzas.
fn typedefs(text: &str) -> Vec<(&str, Vec<Clause<'_>>)> {
    let (mut frames, mut positions) = (Vec::new(), HashMap::new());
    let mut line = 0;
    for found in memchr::memmem::find_iter(text.as_bytes(), "Typedef") {
        let Some(since) = text.as_bytes().get(line..found) else { continue };
        let start = line + memchr::memrchr2(b'\n', FORM_FEED, since).map_or(0, |end| end + 1);
        let mut rest = clauses(text, start);
        let Some(head) = rest.next() else { break };
        line = head.span.end;
        if head.stanza() == Some("Typedef") {
            let stanza: Vec<_> = rest.take_while(|it| it.stanza().is_none()).collect();
            let id = stanza.iter().find(|it| it.tag == "id").and_then(|it| it.words().next());
            let Some(id) = id else { continue };
            let position = *positions.entry(id).or_insert_with(|| {
                frames.push((id, Vec::new()));
                frames.len() - 1
            });
            frames[position].1.extend(stanza);
        }
    }
    frames
}

fn is_iri(id: &str) -> bool {
    ["http:", "https:", "ftp:", "urn:", "file:"].iter().any(|scheme| id.starts_with(scheme))
}
