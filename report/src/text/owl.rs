//! Taxonomies and counter-examples as text.

use whycert_certs::el::ConceptId;
use whycert_console::{Lines, say};
use whycert_verdict::counted;

use super::{DEFAULT_LIMIT, listed};
use whycert_engine::view::{CounterExample, Successor, Taxonomy};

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

/// Writes the superclasses of each class and the types of each individual. Of a list that is cut
/// short, it writes the direct ones alone, since a real class has dozens.
pub fn taxonomy(out: &mut Lines, taxonomy: &Taxonomy, limit: usize) {
    let mut list = |subjects: Vec<ConceptId>, keyword, [all, direct]: [&str; 2]| {
        let has_any = |&subject: &ConceptId| taxonomy.superclasses(subject).next().is_some();
        let subjects: Vec<_> = subjects.into_iter().filter(has_any).collect();
        let is_cut = subjects.len() > limit;
        let line = |subject| {
            let mut above = if is_cut { taxonomy.direct_superclasses(subject) } else { Vec::new() };
            if above.is_empty() {
                above.extend(taxonomy.superclasses(subject));
            }
            let above: Vec<_> = above.into_iter().map(|it| taxonomy.name(it)).collect();
            format!("{} {keyword} {}", taxonomy.name(subject), above.join(", "))
        };
        section(out, if is_cut { direct } else { all }, subjects, line, limit);
    };
    let headings = ["Subsumptions:", "Direct subsumptions (`classify -o FILE.tsv` writes all):"];
    list(taxonomy.classes().collect(), "SubClassOf", headings);
    list(taxonomy.individuals().collect(), "Type", ["Types:", "Direct types:"]);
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
