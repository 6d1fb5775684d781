//! Why a goal follows, and why a Datalog goal does not.

use rustc_hash::FxHashSet;
use whycert_console::say;
use whycert_engine::view::{Attempt, NodeId, Proof, Reason, WhyNot};

use crate::document::{Block, Body, Draft, Graph, Layout, Role, unlabelled};
use crate::format::text::{GIVEN, branch};

/// Writes each conclusion above its premises.
pub fn proof(body: &mut Body, proof: &Proof) {
    let roots: FxHashSet<NodeId> = proof.roots.iter().copied().collect();
    let draft = |id: NodeId| {
        let node = &proof.nodes[id as usize];
        let (role, reason) = match node.reason {
            Reason::Stated(axiom) => {
                let axiom = &proof.axioms[axiom as usize];
                (Role::Given, format!("{GIVEN} [{}]  ({})", axiom.number, axiom.source))
            }
            Reason::Axiom(axiom) => (Role::Inner, format!("by {}", proof.axioms[axiom as usize])),
            Reason::Logic(phrase) => (Role::Inner, phrase.into()),
        };
        let mut notes = vec![reason];
        if !node.substitution.is_empty() {
            notes.push(format!("with {}", node.substitution));
        }
        notes.extend(proof.conditions.of(id).iter().map(|it| format!("where {it}")));
        Draft {
            label: node.conclusion.clone(),
            role: if roots.contains(&id) { Role::Focus } else { role },
            notes,
            edges: unlabelled(proof.premises.of(id).iter().copied()),
        }
    };
    let (roots, most) = (proof.roots.iter().copied(), body.bounds.steps);
    body.push(Block::Graph(Graph::explore("Proof", Layout::Outline, roots, most, draft)));
}

/// Writes each rule that could have concluded a false goal, and where it fails.
pub fn why_not(body: &mut Body, goal: &str, why_not: &WhyNot) {
    let rules = |it: &WhyNot| match it.attempts.len() {
        0 => "no rule concludes it",
        _ => "each rule for it fails",
    };
    if !body.has_pictures() {
        let (rules, end) = (rules(why_not), if why_not.attempts.is_empty() { '.' } else { ':' });
        body.heading(format_args!("On the prover's word, it is not given and {rules}{end}"));
        return attempt_lines(body, why_not, "");
    }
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
            notes.push(format!("it is not given, and {}", rules(cause)));
        }
        Draft { label, role, notes, edges: unlabelled(first..=attempts.len()) }
    };
    let title = "Why not, on the prover's word";
    body.push(Block::Graph(Graph::explore(title, Layout::Outline, [0], body.bounds.steps, draft)));
}

fn attempt_lines(body: &mut Body, why_not: &WhyNot, margin: &str) {
    for (number, attempt) in (1..).zip(&why_not.attempts) {
        let (branch, stem) = branch(number == why_not.attempts.len());
        say!(body, "{margin}{branch}{}", attempt.rule);
        if !attempt.satisfied.is_empty() {
            say!(body, "{margin}{stem}holds: {}", attempt.satisfied.join(", "));
        }
        say!(body, "{margin}{stem}fails: {}", attempt.failed);
        attempt.cause.iter().for_each(|it| attempt_lines(body, it, &format!("{margin}{stem}")));
    }
}
