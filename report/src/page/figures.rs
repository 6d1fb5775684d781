//! The graph of each view.

use std::collections::BTreeMap;

use whycert_certs::el::{ConceptId, Element, THING};
use whycert_verdict::counted;

use super::graph::Draft;
use super::{Block, Bounds, Graph, Layout, Role};
use whycert_engine::view::{
    Attempt, Concepts, CounterExample, NodeId, Proof, Reason, Taxonomy, WhyNot,
};

/// More elements than this make a picture that nobody can read.
const MOST_ELEMENTS: usize = 12;

/// So many of an element's classes are named, and the rest are counted.
const MOST_NAMES: usize = 12;

/// A proof, each conclusion above its premises.
pub(super) fn proof(proof: &Proof, bounds: Bounds) -> Block {
    let draft = |id: NodeId| {
        let node = &proof.nodes[id as usize];
        let cited = |axiom: u32| &proof.axioms[axiom as usize];
        let (role, reason) = match node.reason {
            Reason::Stated(axiom) => {
                (Role::Given, format!("given [{}]  ({})", cited(axiom).number, cited(axiom).source))
            }
            Reason::Axiom(axiom) => (Role::Inner, format!("by {}", cited(axiom))),
            Reason::Logic(phrase) => (Role::Inner, phrase.into()),
        };
        let mut notes = vec![reason];
        if !node.substitution.is_empty() {
            notes.push(format!("with {}", node.substitution));
        }
        notes.extend(proof.conditions.of(id).iter().map(|it| format!("where {it}")));
        Draft {
            label: node.conclusion.clone(),
            role: if proof.roots.contains(&id) { Role::Focus } else { role },
            notes,
            edges: unlabelled(proof.premises.of(id).iter().copied()),
        }
    };
    let roots = proof.roots.iter().copied();
    Block::Graph(Graph::explore("Proof", Layout::Outline, roots, bounds.steps, draft))
}

/// Each rule that could have concluded a false goal, and where it fails.
pub fn why_not(goal: &str, why_not: &WhyNot, bounds: Bounds) -> Block {
    // The key 0 is the goal, and the key n + 1 is the attempt at position n.
    let mut attempts = Vec::new();
    let draft = |key: usize| {
        let (label, role, mut notes, cause) = match key.checked_sub(1) {
            None => (goal.into(), Role::Focus, Vec::new(), Some(why_not)),
            Some(position) => {
                let attempt: &Attempt = attempts[position];
                let mut notes = vec![format!("in {}", attempt.rule)];
                notes.extend(attempt.satisfied.iter().map(|it| format!("holds: {it}")));
                (format!("fails: {}", attempt.failed), Role::Failed, notes, attempt.cause.as_ref())
            }
        };
        let first = attempts.len() + 1;
        if let Some(cause) = cause {
            attempts.extend(&cause.attempts);
            let rules = if cause.attempts.is_empty() {
                "no rule concludes it"
            } else {
                "each rule for it fails"
            };
            notes.push(format!("it is not given, and {rules}"));
        }
        Draft { label, role, notes, edges: unlabelled(first..=attempts.len()) }
    };
    let title = "Why not, on the prover's word";
    Block::Graph(Graph::explore(title, Layout::Outline, [0], bounds.steps, draft))
}

/// The satisfiable classes and the individuals, each below its direct superclasses.
pub(super) fn taxonomy(taxonomy: &Taxonomy, bounds: Bounds) -> Block {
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
    Block::Graph(Graph::explore("Taxonomy", Layout::Outline, [THING], bounds.classes, draft))
}

/// The elements of a counter-model that the counter-example leads to.
pub(super) fn counter_model(concepts: Concepts, example: &CounterExample) -> Block {
    let model = &concepts.evidence.models[example.model as usize];
    let draft = |element: Element| {
        let mut names = concepts.names_of(model, element);
        if names.len() > MOST_NAMES {
            let rest = names.drain(MOST_NAMES..).count();
            names.push(format!("and {rest} more"));
        }
        let label = if names.is_empty() { "no named class".into() } else { names.join(", ") };
        let mut properties = BTreeMap::<Element, Vec<String>>::new();
        for &(role, to) in model.edges.get(element as usize).unwrap_or_default() {
            properties.entry(to).or_default().push(concepts.asked.role_text(role));
        }
        let edges = properties.into_iter().map(|(to, all)| (to, all.join(", "))).collect();
        if element != example.element {
            return Draft { label, role: Role::Inner, notes: Vec::new(), edges };
        }
        let notes = vec![format!("is: {}", example.is), format!("is not: {}", example.is_not)];
        Draft { label, role: Role::Focus, notes, edges }
    };
    let size = counted(example.elements, "element");
    let title = format!("A counter-example and what it leads to, in a checked model of {size}");
    Block::Graph(Graph::explore(title, Layout::Network, [example.element], MOST_ELEMENTS, draft))
}

fn unlabelled<K>(keys: impl IntoIterator<Item = K>) -> Vec<(K, String)> {
    keys.into_iter().map(|key| (key, String::new())).collect()
}
