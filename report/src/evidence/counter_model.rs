//! The part of a checked counter-model that shows why a goal does not follow.

use std::collections::{BTreeMap, BTreeSet};

use whycert_certs::GoalId;
use whycert_certs::datalog::{RelationId, UNDEFINED};
use whycert_certs::el::Element;
use whycert_console::say;
use whycert_engine::view::{CounterExample, Facts, Parents, Successor};
use whycert_kernel::Finding;
use whycert_verdict::counted;

use super::Details;
use crate::document::{Block, Body, DEFAULT_LIMIT, Draft, Graph, Layout, Role};

/// More elements than this make a picture that nobody can read.
const MOST_ELEMENTS: usize = 12;

/// So many of an element's classes are named in a picture, and the rest are counted.
const MOST_NAMES: usize = 12;

pub(super) fn write(body: &mut Body, details: &Details, finding: &Finding, goal: GoalId) {
    let checked = details.checked;
    // Each false goal of a certificate would repeat much the same.
    let limit = body.bounds.items.min(DEFAULT_LIMIT);
    if let Some(facts) = Facts::of(checked).filter(|_| body.has_pictures()) {
        return derived_facts(body, facts, &checked.relations_of(finding), limit);
    }
    let parents = details.parents.get_or_init(|| Parents::of(checked));
    let example =
        (!checked.is_inconsistency(goal)).then(|| CounterExample::of(checked, parents, goal));
    let Some(example) = example.flatten() else { return };
    // A node of a DL model can stand for many elements.
    let noun = if checked.dl().is_some() { "node" } else { "element" };
    let size = counted(example.elements, noun);
    if !body.has_pictures() {
        body.heading(format_args!("In a checked counter-model of {size}, something"));
        say!(body, "  is:      {}", example.is);
        say!(body, "  is not:  {}", example.is_not);
        say!(body, "Its most specific classes and links are:");
        say!(body, "  {}", classes(&example.names));
        let links = example.successors.iter();
        let links = links.map(|it| format!("{} something in {}", it.property, classes(&it.names)));
        return body.items(example.successors.len(), links, limit);
    }
    let mut drawn = BTreeSet::new();
    let draft = |element: Element| {
        let (mut names, mut links) = example.around(checked, parents, element);
        // An arrow says as much as its inverse would.
        links.retain(|(to, link)| {
            let reverse = link.property.strip_prefix("inverse ");
            reverse.is_none_or(|it| !drawn.contains(&(*to, it.to_string(), element)))
        });
        drawn.extend(links.iter().map(|(to, link)| (element, link.property.clone(), *to)));
        if names.len() > MOST_NAMES {
            let rest = names.drain(MOST_NAMES..).count();
            names.push(format!("and {rest} more"));
        }
        let (role, notes) = if element == example.element {
            (
                Role::Focus,
                vec![format!("is: {}", example.is), format!("is not: {}", example.is_not)],
            )
        } else {
            (Role::Inner, Vec::new())
        };
        Draft { label: classes(&names), role, notes, edges: arrows(links) }
    };
    let title = format!("A counter-example and what it leads to, in a checked model of {size}");
    let graph = Graph::explore(title, Layout::Network, [example.element], MOST_ELEMENTS, draft);
    body.push(Block::Graph(graph));
}

/// One arrow to each element, with all its properties. Of those that would look the same, the first
/// stands for all.
fn arrows(links: Vec<(Element, Successor)>) -> Vec<(Element, String)> {
    let mut ends = BTreeMap::<Element, (BTreeSet<String>, Vec<String>)>::new();
    for (to, Successor { property, names }) in links {
        ends.entry(to).or_insert((BTreeSet::new(), names)).0.insert(property);
    }
    let mut alike = BTreeMap::<_, Vec<Element>>::new();
    ends.into_iter().for_each(|(to, look)| alike.entry(look).or_default().push(to));
    let arrow = |((properties, _), ends): ((BTreeSet<_>, _), Vec<_>)| {
        let count = if ends.len() > 1 { format!(" ({} alike)", ends.len()) } else { String::new() };
        (ends[0], Vec::from_iter(properties).join(", ") + &count)
    };
    alike.into_iter().map(arrow).collect()
}

fn classes(names: &[String]) -> String {
    if names.is_empty() { "no named class".into() } else { names.join(", ") }
}

/// The facts of derived relations in the part of the model that the certificate covers, with those
/// of the `asked` relations first.
fn derived_facts(body: &mut Body, facts: Facts, asked: &[RelationId], limit: usize) {
    let Facts { document, printer, evidence, .. } = facts;
    let relations = RelationId::all().zip(evidence.model.iter().flat_map(|model| &model.relations));
    let mut relations = Vec::from_iter(relations.take(document.program().relations.len()));
    relations.sort_by_key(|it| !asked.contains(&it.0));
    let rows = relations.into_iter().flat_map(|(id, facts): (RelationId, _)| {
        let arity = document.program().relations[id].arity as usize;
        let is_true = |&row: &u32| facts.truths.get(row as usize).is_none_or(|&it| it > UNDEFINED);
        (0..facts.rows.count).filter(is_true).map(move |row| (id, facts.rows.row(row, arity)))
    });
    let mut texts = rows.map(|(id, row)| printer.fact(id, row));
    let shown = Vec::from_iter(texts.by_ref().take(limit));
    let title = match texts.next() {
        Some(_) => "Some derived facts in the checked part of the model",
        None => "Derived facts in the checked part of the model",
    };
    body.list(title, shown.len(), shown.into_iter());
}
