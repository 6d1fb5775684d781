//! What an ontology says, in a form in which formats can be compared.

use std::collections::BTreeSet;

use whycert_syntax::owl::{Document, Notation};

pub type Meaning = BTreeSet<String>;

const THING: &str = "<http://www.w3.org/2002/07/owl#Thing>";

/// The canonical axioms. Formats split and join lists, so equivalences that overlap are merged,
/// disjointness is by pairs, and a list of one, which says nothing, is dropped.
pub fn of(document: &Document) -> Meaning {
    let (mut meaning, mut groups) = (Meaning::new(), Vec::<(String, BTreeSet<String>)>::new());
    for axiom in document.source_order() {
        let text = document.axiom_in(axiom, Notation::Canonical);
        let (keyword, members) = split(&text);
        if keyword.starts_with("Equivalent") || keyword == "SameIndividual" {
            let mut group: BTreeSet<_> = members.into_iter().map(String::from).collect();
            let overlapping: Vec<_> =
                groups.extract_if(.., |it| it.0 == keyword && !it.1.is_disjoint(&group)).collect();
            group.extend(overlapping.into_iter().flat_map(|it| it.1));
            groups.push((keyword.into(), group));
        } else if keyword.starts_with("Di") && keyword != "DisjointUnion" {
            for (position, &one) in members.iter().enumerate() {
                meaning
                    .extend(members[..position].iter().map(|&other| apart(keyword, [one, other])));
            }
        } else {
            meaning.insert(text);
        }
    }
    let groups = groups.into_iter().filter(|it| it.1.len() > 1);
    meaning.extend(
        groups.map(|(keyword, all)| format!("{keyword}({})", Vec::from_iter(all).join(" "))),
    );
    meaning
}

/// The OWL API writes that a class is disjoint from itself as that it is disjoint from everything.
fn apart(keyword: &str, mut pair: [&str; 2]) -> String {
    if keyword == "DisjointClasses" && pair[0] == pair[1] {
        pair[1] = THING;
    }
    pair.sort_unstable();
    format!("{keyword}({})", pair.join(" "))
}

/// Whether all that was read was meant, and the rest is of kinds that the format's writer drops.
pub fn lacks_only_dropped(read: &Meaning, meant: &Meaning, format: &str) -> bool {
    // The labels of anonymous individuals depend on which of them are left.
    let unlabelled = |axiom: &String| {
        (1..=4).fold(axiom.clone(), |text, it| text.replace(&format!("_:b{it}"), "_:b"))
    };
    // In OBO it writes `only` as it does `some`.
    let only = if format == "obo" { "ObjectSomeValuesFrom" } else { "ObjectAllValuesFrom" };
    let blurred = |axiom| unlabelled(axiom).replace("ObjectAllValuesFrom", only);
    let [read, meant] = [read, meant].map(|it| it.iter().map(blurred).collect::<Meaning>());
    matches!(format, "omn" | "obo")
        && read.is_subset(&meant)
        && meant.difference(&read).all(|it| may_be_dropped(it, format))
}

/// Whether the OWL API's writer of a format is known to drop such an axiom.
fn may_be_dropped(axiom: &str, format: &str) -> bool {
    let (keyword, arguments) = split(axiom);
    let is_complex = |position: usize| !arguments[position].starts_with('<');
    match (format, keyword) {
        ("omn", "SubClassOf") => is_complex(0),
        ("obo", "ClassAssertion" | "DisjointObjectProperties") => true,
        ("obo", "ObjectPropertyDomain") => is_complex(0) || is_complex(1),
        ("obo", "SubObjectPropertyOf") => axiom.contains("#topObjectProperty"),
        _ => false,
    }
}

/// The keyword and the arguments of a canonical axiom.
fn split(axiom: &str) -> (&str, Vec<&str>) {
    let (keyword, inner) = axiom[..axiom.len() - 1].split_once('(').expect("an axiom has brackets");
    let (mut depth, mut quoted, mut escaped) = (0, false, false);
    let arguments = inner.split(|character| {
        match character {
            _ if std::mem::take(&mut escaped) => {}
            '\\' => escaped = true,
            '"' => quoted = !quoted,
            '(' if !quoted => depth += 1,
            ')' if !quoted => depth -= 1,
            _ => {}
        }
        character == ' ' && depth == 0 && !quoted
    });
    (keyword, arguments.collect())
}
