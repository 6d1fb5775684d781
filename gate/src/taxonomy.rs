//! The claims that are about a whole classification.

use whycert_certs::el::{ConceptId, NOTHING, THING};
use whycert_syntax::owl::Notation;
use whycert_verdict::{Checked, DisjointSets, Findings, Requirement, RootCauses, Status, Taxonomy};

use crate::ruling::{Breach, Ruling};

/// Whether every named class can have an instance, and then whether every property can. Any of
/// `all` the certificates may speak of a property.
pub(crate) fn coherence(findings: &Findings, all: &[Findings], limit: usize) -> Option<Ruling> {
    let taxonomy = findings.taxonomy.as_ref()?;
    let empty = unsatisfiable(findings.checked, taxonomy);
    let named = |&class: &ConceptId| {
        (taxonomy.name(class), taxonomy.ontology.subsumption_goal(class, NOTHING))
    };
    let first = empty.iter().take(limit).map(named);
    let classes = ruling(taxonomy, Breach::listing(empty.len(), "unsatisfiable class", first));
    if classes.as_ref().is_some_and(|it| it.breach.is_some()) {
        return classes;
    }

    let properties = taxonomy.doubtful_properties();
    let goals = Vec::from_iter(properties.iter().map(|it| it.emptiness.clone()));
    let asked = findings.checked.document().reread(&goals).ok()?;
    let (mut verdict, mut empty) = (classes.map(|it| it.verdict), Vec::new());
    for (goal, property) in asked.goals().zip(properties) {
        let satisfiable = Requirement::of(&asked, goal, false).ok()?;
        match all.iter().find_map(|it| it.verdict(&satisfiable)) {
            Some(found) if found.status() == Status::Refuted => empty.push((found, property)),
            found => verdict = verdict.zip(found).map(|(so_far, found)| so_far.and(found)),
        }
    }
    let first = empty.iter().take(limit).map(|(_, it)| (it.name.clone(), it.emptiness.clone()));
    let breach = Breach::listing(empty.len(), "unsatisfiable property", first);
    Some(Ruling { verdict: empty.first().map(|it| it.0).or(verdict)?, breach })
}

/// Whether no two classes, `owl:Thing` and `owl:Nothing` among them, are equivalent; apart from those
/// that `EquivalentClasses` axioms join, if that is allowed.
pub(crate) fn equivalences(
    findings: &Findings,
    allows_asserted: bool,
    limit: usize,
) -> Option<Ruling> {
    let taxonomy = findings.taxonomy.as_ref()?;
    let ontology = taxonomy.ontology;
    let mut asserted = DisjointSets::new(ontology.ontology().core.concepts.len());
    let mut join = |a: ConceptId, b: ConceptId| asserted.join(a.index(), b.index());
    for classes in ontology.asserted_equivalences().filter(|_| allows_asserted) {
        classes.windows(2).for_each(|pair| _ = join(pair[0], pair[1]));
    }
    let mutual = [THING].into_iter().chain(taxonomy.classes()).flat_map(|class| {
        taxonomy.equivalents(class).filter(move |&it| class < it).map(move |it| (class, it))
    });
    let empty = unsatisfiable(findings.checked, taxonomy).into_iter().map(|it| (it, NOTHING));
    // Joining them leaves out the pairs that follow from those before.
    let pairs: Vec<_> = empty.chain(mutual).filter(|&(a, b)| join(a, b)).collect();
    let named = |&(a, b): &(ConceptId, ConceptId)| {
        let [x, y] = [a, b].map(|it| ontology.concept_text(it, Notation::Canonical));
        let goal = match b {
            NOTHING => ontology.subsumption_goal(a, b),
            _ => format!("EquivalentClasses({x} {y})").into(),
        };
        (format!("{} EquivalentTo {}", taxonomy.name(a), taxonomy.name(b)), goal)
    };
    let first = pairs.iter().take(limit).map(named);
    let noun = if allows_asserted { "unasserted equivalence" } else { "equivalence" };
    ruling(taxonomy, Breach::listing(pairs.len(), noun, first))
}

/// A breach is a "yes", which stands. That there is none is a "no" about every class.
fn ruling(taxonomy: &Taxonomy, mut breach: Option<Breach>) -> Option<Ruling> {
    if taxonomy.is_inconsistent() {
        let goals = vec![taxonomy.ontology.subsumption_goal(THING, NOTHING)];
        breach = Some(Breach { message: "the ontology is inconsistent".into(), goals });
    }
    match breach {
        Some(_) => Some(Ruling::new(taxonomy.verdict.positive(), breach)),
        None => taxonomy.open().is_empty().then(|| Ruling::new(taxonomy.verdict, None)),
    }
}

/// The unsatisfiable classes, the root causes first.
fn unsatisfiable(checked: &Checked, taxonomy: &Taxonomy) -> Vec<ConceptId> {
    let (causes, mut classes) =
        (RootCauses::of(checked, taxonomy), Vec::from_iter(taxonomy.unsatisfiable()));
    classes.sort_by_key(|&class| causes.root(class) != class);
    classes
}
