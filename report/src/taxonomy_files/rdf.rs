//! The direct taxonomy and the edges, by the W3C's mapping from OWL 2 to RDF.

use std::io::{self, Write};

use oxrdf::vocab::{rdf, rdfs};
use oxrdf::{BlankNode, LiteralRef, NamedNode, NamedNodeRef, TripleRef};
use oxrdfxml::RdfXmlSerializer;
use oxttl::TurtleSerializer;
use whycert_engine::view::Placement;
use whycert_syntax::owl::Restriction;
use whycert_syntax::owl::vocabulary::{OWL, RDFS};

use super::Release;

pub(super) fn write_turtle(release: &Release, out: &mut impl Write) -> io::Result<()> {
    let prefixed =
        TurtleSerializer::new().with_prefix("owl", OWL).and_then(|it| it.with_prefix("rdfs", RDFS));
    let mut out = prefixed.map_err(io::Error::other)?.for_writer(out);
    triples(release, |triple| out.serialize_triple(triple))?;
    out.finish().map(drop)
}

pub(super) fn write_xml(release: &Release, out: &mut impl Write) -> io::Result<()> {
    let prefixed =
        RdfXmlSerializer::new().with_prefix("owl", OWL).and_then(|it| it.with_prefix("rdfs", RDFS));
    let mut out = prefixed.map_err(io::Error::other)?.for_writer(out);
    triples(release, |triple| out.serialize_triple(triple))?;
    writeln!(out.finish()?)
}

fn triples(
    release: &Release,
    mut write: impl FnMut(TripleRef) -> io::Result<()>,
) -> io::Result<()> {
    let owl = |word: &str| NamedNode::new_unchecked(format!("{OWL}{word}"));
    let node = |name| NamedNodeRef::new_unchecked(release.taxonomy.iri(name));
    let header = BlankNode::new_unchecked("ontology");
    write(TripleRef::new(&header, rdf::TYPE, &owl("Ontology")))?;
    if let Some(caveat) = release.caveat() {
        write(TripleRef::new(&header, rdfs::COMMENT, LiteralRef::new_simple_literal(caveat)))?;
    }
    for (kind, iri) in release.entities() {
        write(TripleRef::new(NamedNodeRef::new_unchecked(iri), rdf::TYPE, &owl(kind)))?;
    }
    let [equivalent, same] = ["equivalentClass", "sameAs"].map(owl);
    for placement in Placement::all(release.taxonomy) {
        let (predicate, names) = match placement {
            Placement::SubClass(sub, sup) => (rdfs::SUB_CLASS_OF, vec![sub, sup]),
            Placement::Type(individual, class) => (rdf::TYPE, vec![individual, class]),
            Placement::Equivalent(classes) => (equivalent.as_ref(), classes),
            Placement::Same(individuals) => (same.as_ref(), individuals),
        };
        names[1..]
            .iter()
            .try_for_each(|&it| write(TripleRef::new(node(names[0]), predicate, node(it))))?;
    }
    let [kind, on, some] = ["Restriction", "onProperty", "someValuesFrom"].map(owl);
    for (position, (class, Restriction { property, filler })) in release.all_edges().enumerate() {
        let restriction = BlankNode::new_unchecked(format!("edge{position}"));
        write(TripleRef::new(node(class), rdfs::SUB_CLASS_OF, &restriction))?;
        write(TripleRef::new(&restriction, rdf::TYPE, &kind))?;
        write(TripleRef::new(&restriction, &on, NamedNodeRef::new_unchecked(property)))?;
        write(TripleRef::new(&restriction, &some, NamedNodeRef::new_unchecked(filler)))?;
    }
    Ok(())
}
