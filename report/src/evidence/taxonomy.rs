//! A classification.

use whycert_certs::el::ConceptId;
use whycert_verdict::Taxonomy;

use super::hierarchy;
use crate::document::{Block, Body};

/// Writes the unsatisfiable classes, the names that may have further superclasses and, if
/// `with_hierarchy`, the superclasses of each class and the types of each individual.
pub fn taxonomy(body: &mut Body, taxonomy: &Taxonomy, with_hierarchy: bool) {
    let names = |body: &mut Body, title, names: &[ConceptId]| {
        body.list(title, names.len(), names.iter().map(|&it| taxonomy.name(it)));
    };
    if taxonomy.is_inconsistent() {
        let note = "Every class is unsatisfiable. For the cause, justify 'owl:Thing SubClassOf \
                    owl:Nothing'.";
        return body.push(Block::Note(note.into()));
    }
    names(body, "Unsatisfiable", &Vec::from_iter(taxonomy.unsatisfiable()));
    names(body, "Perhaps with further superclasses", taxonomy.open());
    if with_hierarchy && body.has_pictures() {
        body.push(Block::Graph(hierarchy::graph(taxonomy, body.bounds.classes)));
    } else if with_hierarchy {
        let titles = ["Subsumptions", "Direct subsumptions (`classify -o FILE.tsv` writes all)"];
        lines(body, taxonomy, taxonomy.classes(), "SubClassOf", titles);
        lines(body, taxonomy, taxonomy.individuals(), "Type", ["Types", "Direct types"]);
    }
}

/// A list that is cut short has the direct superclasses alone, since a real class has dozens.
fn lines(
    body: &mut Body,
    taxonomy: &Taxonomy,
    subjects: impl Iterator<Item = ConceptId>,
    keyword: &str,
    [all, direct]: [&'static str; 2],
) {
    let subjects =
        Vec::from_iter(subjects.filter(|&it| taxonomy.superclasses(it).next().is_some()));
    let is_cut = subjects.len() > body.bounds.items;
    let line = |&subject: &ConceptId| {
        let mut above = if is_cut { taxonomy.direct_superclasses(subject) } else { Vec::new() };
        if above.is_empty() {
            above.extend(taxonomy.superclasses(subject));
        }
        let above = Vec::from_iter(above.into_iter().map(|it| taxonomy.name(it)));
        format!("{} {keyword} {}", taxonomy.name(subject), above.join(", "))
    };
    body.list(if is_cut { direct } else { all }, subjects.len(), subjects.iter().map(line));
}
