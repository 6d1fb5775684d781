//! A Datalog derivation: a node for each step.

use rustc_hash::FxHashSet;
use whycert_certs::datalog::{Literal, Step};
use whycert_certs::{Evidence, Lists, StepId};
use whycert_verdict::{Checked, datalog_premises};

use super::Facts;
use super::proof::{Builder, Derivation, Node, NodeId, Reason, position};

/// The premises of each step, and where its bindings start.
pub(super) fn index(checked: &Checked) -> (Lists<StepId>, Vec<usize>) {
    let Some(Facts { document, evidence, .. }) = Facts::of(checked) else {
        return Default::default();
    };
    let (program, mut end) = (document.program(), 0);
    let start = |step: &Step| {
        let start = end;
        if let Step::Rule(rule) = *step {
            end += program.rules[rule].variables as usize;
        }
        start
    };
    (datalog_premises(program, evidence), evidence.steps.iter().map(start).collect())
}

/// Whether the step applies a Datalog rule.
pub(super) fn is_rule(checked: &Checked, step: StepId) -> bool {
    matches!(checked.evidence(), Evidence::Datalog(it) if matches!(it.steps[step], Step::Rule(_)))
}

/// Adds the nodes for `steps`, and returns those of the `roots`.
pub(super) fn build(
    derivation: &Derivation,
    steps: &[StepId],
    roots: &[StepId],
    builder: &mut Builder,
) -> Vec<NodeId> {
    let checked = derivation.checked;
    let Some(Facts { document, printer, evidence, .. }) = Facts::of(checked) else {
        return Vec::new();
    };
    let node_of = |&step: &StepId| position(steps, step) as NodeId;
    for &step in steps {
        let (relation, row) = checked.verified.fact(step).expect("the step was replayed");
        let conclusion = printer.fact(relation, row);
        let id = match evidence.steps[step] {
            Step::Rule(id) => id,
            Step::Given(axiom) => {
                let reason = Reason::Stated(builder.cite(axiom));
                builder.push(Node { conclusion, reason, substitution: String::new() }, [], []);
                continue;
            }
        };
        let rule = &document.program().rules[id];
        let values = &evidence.bindings[derivation.bindings[step]..][..rule.variables as usize];
        let written = &document.placements()[id];
        let named = written.variables.iter().filter_map(|&variable| {
            let value = *values.get(variable as usize)?;
            Some(format!("{} = {}", document.variable_name(id, variable)?, printer.value(value)))
        });
        let substitution = named.collect::<Vec<_>>().join(", ");
        let bindings: Vec<_> = values.iter().copied().map(Some).collect();
        let mut premises = derivation.premises.of(step).iter();
        let mut premise = |literal| is_premise(literal).then(|| premises.next()).flatten();
        let literals: Vec<_> = rule.body.iter().map(|it| (it, premise(it))).collect();
        let literals = written.literals.iter().map(|&position| literals[position as usize]);
        // An equality or a record reads `a = a` under the substitution, which tells nothing.
        let conditions = literals.clone().filter(|it| {
            it.1.is_none() && !matches!(it.0, Literal::Equal(..)) && it.0.record().is_none()
        });
        let reason = Reason::Axiom(builder.cite(rule.clause));
        // An expression that a rule has twice is computed twice.
        let (texts, mut seen) =
            (conditions.map(|it| printer.literal(id, it.0, &bindings)), FxHashSet::default());
        builder.push(
            Node { conclusion, reason, substitution },
            literals.filter_map(|it| it.1).map(node_of),
            texts.filter(|it| seen.insert(it.clone())),
        );
    }
    roots.iter().map(node_of).collect()
}

fn is_premise(literal: &Literal) -> bool {
    matches!(literal, Literal::Holds(_))
}
