//! The direct taxonomy and the edges, in functional syntax.

use std::io::{self, Write};

use whycert_engine::view::Placement;
use whycert_syntax::owl::Restriction;

use super::Release;

pub(super) fn write(release: &Release, out: &mut impl Write) -> io::Result<()> {
    let iri = |name| release.taxonomy.iri(name);
    release.caveat().map_or(Ok(()), |it| writeln!(out, "# {it}"))?;
    writeln!(out, "Ontology(")?;
    release.entities().try_for_each(|(kind, iri)| writeln!(out, "Declaration({kind}(<{iri}>))"))?;
    for placement in Placement::all(release.taxonomy) {
        let (keyword, names) = match placement {
            Placement::SubClass(sub, sup) => ("SubClassOf", vec![sub, sup]),
            Placement::Type(individual, class) => ("ClassAssertion", vec![class, individual]),
            Placement::Equivalent(classes) => ("EquivalentClasses", classes),
            Placement::Same(individuals) => ("SameIndividual", individuals),
        };
        writeln!(out, "{keyword}(<{}>)", Vec::from_iter(names.into_iter().map(iri)).join("> <"))?;
    }
    for (class, Restriction { property, filler }) in release.all_edges() {
        writeln!(
            out,
            "SubClassOf(<{}> ObjectSomeValuesFrom(<{property}> <{filler}>))",
            iri(class)
        )?;
    }
    writeln!(out, ")")
}
