//! An EL derivation, with its bookkeeping folded away so that the user's own axioms stand out.

use rustc_hash::FxHashMap;
use whycert_certs::el::{Concept, ConceptId, Evidence, LITERAL, Step, THING};
use whycert_certs::{AxiomId, Lists, StepId};
use whycert_kernel::Conclusion;
use whycert_verdict::el_citations;

use super::Concepts;
use super::proof::{Builder, Derivation, Node, NodeId, Reason, position};

/// A step of bookkeeping gets a node of its own if it would hand on more premises than this.
const MOST_FOLDED: usize = 8;

/// Adds the nodes for `steps`, and returns those of the `roots`.
pub(super) fn build(
    derivation: &Derivation,
    evidence: &Evidence,
    steps: &[StepId],
    roots: &[StepId],
    builder: &mut Builder,
) -> Vec<NodeId> {
    let Some(names) = Concepts::of(derivation.checked) else { return Vec::new() };
    let asked = names.asked;
    let mut is_root = vec![false; steps.len()];
    roots.iter().for_each(|&root| is_root[position(steps, root)] = true);
    // The nodes that stand for each step: its own or, if it is folded, those of its premises.
    let mut support = Lists::<NodeId>::default();
    let mut stated = FxHashMap::<AxiomId, NodeId>::default();
    for (&id, is_root) in steps.iter().zip(is_root) {
        let step = evidence.steps[id];
        let (conclusion, supposed) =
            derivation.checked.verified.conclusion(id).expect("the step was replayed");
        let mut premises: Vec<NodeId> = Vec::new();
        for &premise in derivation.premises.of(id) {
            for node in support.of(position(steps, premise) as u32) {
                if !premises.contains(node) {
                    premises.push(*node);
                }
            }
        }
        let is_trivial = matches!(step, Step::Inhabited(_))
            || matches!(conclusion, Conclusion::Sub(sub, sup) if sub == sup || sup == THING || sup == LITERAL);
        if is_trivial {
            premises.clear();
        }
        let part = el_citations(step).1.and_then(|part| asked.part(part));
        if !is_root && !is_trivial && names.is_internal(conclusion) {
            // What the step cites goes on, as it is written, to the step that makes use of it.
            let given = part
                .and_then(|it| it.1)
                .map(|axiom| *stated.entry(axiom).or_insert_with(|| builder.state(axiom)));
            premises.extend(given.filter(|it| !premises.contains(it)));
            support.push(premises);
            continue;
        }
        // A step by an axiom names it already.
        premises.retain(|it| part.and_then(|it| stated.get(&it.1?)) != Some(it));
        if !is_root && (is_trivial || (is_bookkeeping(step, &premises))) {
            support.push(premises);
            continue;
        }
        let text = conclusion_text(&names, conclusion);
        if matches!(premises[..], [only] if builder.proof.nodes[only as usize].conclusion == text) {
            support.push(premises);
            continue;
        }
        let mut conditions = Vec::new();
        let reason = match part {
            _ if is_trivial => Reason::Logic("true of every class"),
            Some((_, Some(axiom))) => {
                let cited = builder.cite(*axiom);
                let is_stated =
                    premises.is_empty() && builder.proof.axioms[cited as usize].text == text;
                if is_stated { Reason::Stated(cited) } else { Reason::Axiom(cited) }
            }
            Some((part, None)) => {
                conditions.push(asked.part_text(part));
                Reason::Logic("by the meaning of the terms")
            }
            None => Reason::Logic(phrase(step)),
        };
        // If the supposed class is empty it lies within everything, so that needs no supposition.
        let needs = |&class: &ConceptId| !matches!(conclusion, Conclusion::Sub(sub, _) | Conclusion::Link(sub, ..) | Conclusion::Exists(sub) if sub == class);
        if let Some(class) = supposed.filter(needs) {
            conditions.push(format!("{} is supposed to have an instance", names.text(class)));
        }
        let node = Node { conclusion: text, reason, substitution: String::new() };
        support.push([builder.push(node, premises, conditions)]);
    }
    roots.iter().map(|&root| support.of(position(steps, root) as u32)[0]).collect()
}

/// As the axiom that says the same would print.
fn conclusion_text(names: &Concepts, conclusion: Conclusion) -> String {
    let (sub, link, sup) = match conclusion {
        Conclusion::Exists(class) => return format!("{} has an instance", names.text(class)),
        Conclusion::Link(sub, role, filler) => (sub, Some(role), filler),
        Conclusion::Sub(sub, sup) => match names.get(sup) {
            Concept::Some(role, filler) => (sub, Some(role), filler),
            _ => (sub, None, sup),
        },
    };
    let class = || link.map_or_else(|| names.text(sup), |role| names.restriction(role, sup));
    match (names.nominal(sub), link, names.nominal(sup)) {
        (Some(one), Some(role), Some(other)) => {
            format!("{one} {} {other}", names.asked.role_text(role))
        }
        (Some(one), None, Some(other)) => format!("{one} SameAs {other}"),
        (Some(one), ..) => format!("{one} Type {}", class()),
        (None, ..) => format!("{} SubClassOf {}", names.text(sub), class()),
    }
}

fn is_bookkeeping(step: Step, premises: &[NodeId]) -> bool {
    use Step::*;
    match step {
        Transitivity(..) | AndLeft(_) | AndRight(_) | AndIntro(..) | SomeIntro(..) | Widen(..)
        | SelfLink(_) => premises.len() <= MOST_FOLDED,
        Suppose(_) => false,
        _ => premises.is_empty() && el_citations(step).1.is_none(),
    }
}

/// The reason for a step that cites no axiom.
fn phrase(step: Step) -> &'static str {
    match step {
        Step::Transitivity(..) => "by chaining these",
        Step::AndLeft(_) | Step::AndRight(_) => "as one part of an intersection",
        Step::EmptySuccessor(..) => "since it needs a successor that cannot exist",
        Step::Empty(..) => "since a class with no instance lies within every class",
        Step::Narrow(..) | Step::SelfOnly(..) => "since every such successor is restricted",
        Step::SelfLink(_) | Step::SelfIntro(..) => "since it is its own successor",
        Step::Suppose(_) => "supposed: if it has none, it lies within every class",
        Step::Successor(..) => "since an instance needs such a successor",
        Step::Merge(..) => "since its one instance is that individual",
        Step::Contradiction(..) => "since the axioms contradict each other",
        _ => "by combining these",
    }
}
