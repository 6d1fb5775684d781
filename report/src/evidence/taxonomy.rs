//! A classification.

use std::collections::BTreeMap;

use whycert_certs::el::{ConceptId, THING};
use whycert_verdict::Taxonomy;

use crate::document::{Block, Body, Draft, Graph, Layout, Role, unlabelled};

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
        body.push(Block::Graph(graph(taxonomy, body.bounds.classes)));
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

/// The satisfiable classes and the individuals, each below its direct superclasses.
fn graph(taxonomy: &Taxonomy, most: usize) -> Graph {
    let unsatisfiable: Vec<_> = taxonomy.unsatisfiable().collect();
    let individuals: Vec<_> = taxonomy.individuals().collect();
    let classes = taxonomy.classes().filter(|it| unsatisfiable.binary_search(it).is_err());
    let mut below = BTreeMap::<ConceptId, Vec<ConceptId>>::new();
    for subject in classes.chain(individuals.iter().copied()) {
        let direct = taxonomy.direct_superclasses(subject);
        for &sup in if direct.is_empty() { &[THING][..] } else { &direct } {
            below.entry(sup).or_default().push(subject);
        }
    }
    let draft = |subject: ConceptId| {
        let mut edges = below.remove(&subject).unwrap_or_default();
        edges.sort_by_cached_key(|&it| taxonomy.name(it));
        let (role, notes) = if individuals.binary_search(&subject).is_ok() {
            let same = |it| format!("SameAs {}", taxonomy.name(it));
            let same = taxonomy.same_individuals(subject).map(same);
            (Role::Given, ["an individual".into()].into_iter().chain(same).collect())
        } else {
            let same = |it| format!("EquivalentTo {}", taxonomy.name(it));
            let role = if subject == THING { Role::Focus } else { Role::Inner };
            (role, taxonomy.equivalents(subject).map(same).collect())
        };
        Draft { label: taxonomy.name(subject), role, notes, edges: unlabelled(edges) }
    };
    Graph::explore("Taxonomy", Layout::Outline, [THING], most, draft)
}
