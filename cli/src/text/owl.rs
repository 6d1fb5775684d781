//! Taxonomies and counter-examples as text.

use whycert_certs::el::ConceptId;
use whycert_check::{Lines, counted, say};

use super::{DEFAULT_LIMIT, listed};
use crate::view::{CounterExample, Successor, Taxonomy};

/// Writes the unsatisfiable classes, and the names whose superclasses may be incomplete.
pub fn unsatisfiable(out: &mut Lines, taxonomy: &Taxonomy, limit: usize) {
    if taxonomy.is_inconsistent() {
        return out.line(
            "Every class is unsatisfiable. For the cause, justify 'owl:Thing SubClassOf owl:Nothing'.",
        );
    }
    let name = |name| taxonomy.name(name);
    section(out, "Unsatisfiable:", taxonomy.unsatisfiable().collect(), name, limit);
    section(out, "Perhaps with further superclasses:", taxonomy.open().to_vec(), name, limit);
}

/// Writes the superclasses of each class and the types of each individual.
pub fn taxonomy(out: &mut Lines, taxonomy: &Taxonomy, limit: usize) {
    let has_any = |&subject: &ConceptId| taxonomy.superclasses(subject).next().is_some();
    let line = |keyword, subject| {
        let above: Vec<_> = taxonomy.superclasses(subject).map(|it| taxonomy.name(it)).collect();
        format!("{} {keyword} {}", taxonomy.name(subject), above.join(", "))
    };
    let classes = taxonomy.classes().filter(has_any).collect();
    section(out, "Subsumptions:", classes, |class| line("SubClassOf", class), limit);
    let individuals = taxonomy.individuals().filter(has_any).collect();
    section(out, "Types:", individuals, |individual| line("Type", individual), limit);
}

fn section(
    out: &mut Lines,
    heading: &str,
    subjects: Vec<ConceptId>,
    text: impl Fn(ConceptId) -> String,
    limit: usize,
) {
    if !subjects.is_empty() {
        out.line("");
        out.line(heading);
        listed(out, subjects.len(), subjects.into_iter().map(text), limit);
    }
}

/// Writes why a goal does not follow.
pub fn counter_example(out: &mut Lines, example: &CounterExample, limit: usize) {
    let CounterExample { elements, is, is_not, names, successors, .. } = example;
    let all = |names: &[String]| {
        if names.is_empty() { "no named class".into() } else { names.join(", ") }
    };
    out.line("");
    say!(out, "In a checked counter-model of {}, something", counted(*elements, "element"));
    say!(out, "  is:      {is}");
    say!(out, "  is not:  {is_not}");
    out.line("It is in these classes alone, and has just these links:");
    say!(out, "  {}", all(names));
    let link = |Successor { property, names }: &Successor| {
        format!("{property} something in {}", all(names))
    };
    listed(out, successors.len(), successors.iter().map(link), limit.min(DEFAULT_LIMIT));
}
