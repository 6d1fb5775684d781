//! A node of a checked DL model, and its surroundings.

use whycert_certs::GoalId;
use whycert_certs::dl::{Concept, Expression, Model, Node};
use whycert_certs::el::ConceptId;
use whycert_syntax::owl::Dl;

use super::counter_model::Parents;
use super::{CounterExample, Successor};

/// The node at which the model at this position refutes the goal.
pub(super) fn counter_example(
    dl: &Dl,
    parents: &Parents,
    position: u32,
    model: &Model,
    goal: GoalId,
) -> Option<CounterExample> {
    let found = model.refutation(goal)?;
    let (sub, sup) = dl.ontology().goals[goal as usize].inclusions[found.inclusion as usize];
    let names = |node| names(dl, parents, model, node);
    let successors = Successor::most_specific(&model.names, links(dl, model, found.node), names);
    Some(CounterExample {
        model: position,
        element: found.node,
        elements: model.names.len(),
        is: dl.expression_text(sub, &[]),
        is_not: dl.expression_text(sup, &[]),
        names: names(found.node),
        successors,
    })
}

/// The most specific classes and the individuals that a node is in, or its data values.
pub(super) fn names(dl: &Dl, parents: &Parents, model: &Model, node: Node) -> Vec<String> {
    let is_shown = |&&name: &&ConceptId| {
        !matches!(
            dl.ontology().concepts[name],
            Concept::Thing | Concept::Literal | Concept::StandIn
        )
    };
    parents
        .most_specific(model.names.of(node))
        .iter()
        .filter(is_shown)
        .map(|&it| dl.expression_text(Expression::of(it), &[]))
        .collect()
}

/// Where the edges of a node lead, each with its properties, or failing those their inverses. Edges
/// from templates are left out.
pub(super) fn links(dl: &Dl, model: &Model, node: Node) -> Vec<(Node, String)> {
    let mut links = Vec::new();
    for edge in &model.edges {
        let (to, roles) = match edge.to {
            _ if edge.from == node => (edge.to.unwrap_or(node), edge.roles.clone()),
            Some(to) if to == node && edge.from.max(node) < model.fixed => {
                (edge.from, edge.roles.iter().map(|it| it.inverse()).collect())
            }
            _ => continue,
        };
        let are_inverses = roles.iter().all(|it| it.is_inverse());
        let shown = roles.into_iter().filter(|it| it.is_inverse() == are_inverses);
        links.extend(shown.map(|role| (to, dl.role_text(role))));
    }
    links
}
