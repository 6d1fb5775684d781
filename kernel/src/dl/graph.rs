//! The shape of a model: its nodes, and how the copies of each are joined to others.

use hashbrown::{HashMap, HashSet};
use whycert_certs::Lists;
use whycert_certs::dl::{Concept, LITERAL, Model, Node, Ontology, Role, THING};
use whycert_certs::el::ConceptId;

use super::sets::Set;
use crate::failure::{Cause, Result, at, id, require, require_ascending};
use crate::work::Meter;

/// A graph that unravels into an interpretation.
pub(super) struct Graph {
    pub nodes: Node,
    /// The nodes of each name, ascending.
    pub members: Lists<Node>,
    /// Each edge as seen from each of its ends, by that end.
    pub arcs: Lists<Arc>,
    /// The roles of each arc, which lead to its `to`.
    pub roles: Lists<Role>,
    /// The same arcs, by node and then by role: each role with a position in `ends`. A search need
    /// not look at the thousands of arcs of one node that it cannot follow.
    pub fans: Lists<(Role, u32)>,
    pub ends: Lists<Node>,
    /// By role, the nodes that have an arc with it.
    tails: Lists<Node>,
    /// For each node, how many edges make copies of it: none, if it is fixed.
    pub entries: Vec<u32>,
}

/// An edge as seen from one end.
#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub to: Node,
    /// A position in [`Graph::roles`].
    pub roles: u32,
    pub gives: Gives,
}

/// The neighbours that an arc gives to the copies of the node that it leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gives {
    /// Each copy is its own.
    Itself,
    /// One to each copy.
    One,
    /// One to each copy that this edge made, and none to the others.
    Parent,
    /// One or more, perhaps infinitely many, to a fixed node.
    Many,
}

impl Graph {
    pub fn new(ontology: &Ontology, model: &Model) -> Result<Graph> {
        let nodes = id(model.names.len())?;
        id(model.edges.len().saturating_mul(2))?;
        let named =
            (0..nodes).flat_map(|node| model.names.of(node).iter().map(move |&it| (it, node)));
        check_names(ontology, model)?;
        let members = Lists::grouped(named);
        let mut nominals =
            ConceptId::all().zip(&ontology.concepts).filter(|(_, it)| it.is_nominal());
        ensure(nominals.all(|(it, _)| matches!(*members.of(it), [node] if node < model.fixed)))?;
        check_edges(ontology, model)?;
        check_values(ontology, model)?;

        let (mut arcs, mut roles, mut entries) =
            (vec![], Lists::default(), vec![0; nodes as usize]);
        for edge in &model.edges {
            let (from, forth, back) = (edge.from, id(roles.len())?, id(roles.len() + 1)?);
            let inverses = edge.roles.iter().map(|role| role.inverse());
            let Some(to) = edge.to else {
                roles.push(edge.roles.iter().copied().chain(inverses));
                arcs.push((from, Arc { to: from, roles: forth, gives: Gives::Itself }));
                continue;
            };
            let gives = match (from < model.fixed, to < model.fixed) {
                (true, true) => Gives::One,
                (false, true) => Gives::Many,
                (_, false) => Gives::Parent,
            };
            entries[to as usize] += u32::from(gives == Gives::Parent);
            roles.push(edge.roles.iter().copied());
            roles.push(inverses);
            arcs.push((from, Arc { to, roles: forth, gives }));
            arcs.push((to, Arc { to: from, roles: back, gives: Gives::One }));
        }
        let arcs = Lists::grouped(arcs.iter().copied());
        let (mut fans, mut ends) = (Lists::default(), Lists::default());
        for own in arcs.iter() {
            let steps =
                own.iter().flat_map(|arc: &Arc| roles.of(arc.roles).iter().map(|&it| (it, arc.to)));
            let (mut steps, mut fan) = (Vec::from_iter(steps), Vec::new());
            steps.sort_unstable();
            for alike in steps.chunk_by(|a, b| a.0 == b.0) {
                fan.push((alike[0].0, id(ends.len())?));
                ends.push(alike.iter().map(|it| it.1));
            }
            fans.push(fan);
        }
        let tails = (0..nodes)
            .flat_map(|node| fans.of(node).iter().map(move |it: &(Role, _)| (it.0.0, node)));
        let tails = Lists::grouped(tails);
        Ok(Graph { nodes, members, arcs, roles, fans, ends, tails, entries })
    }

    /// Ascending: members of the set, among them all that have an arc with one of the roles.
    pub fn leaving(
        &self,
        set: Set<&[Node]>,
        roles: &[Role],
        meter: &mut Meter,
    ) -> Result<Vec<Node>> {
        let tails = Vec::from_iter(roles.iter().map(|role| self.tails.of(role.0)));
        let count: usize = tails.iter().map(|it| it.len()).sum();
        meter.spend(tails.len())?;
        if !set.is_complement && set.listed.len() <= count {
            return set.members(self.nodes, meter);
        }
        meter.spend(2 * count)?;
        let mut tails = tails.concat();
        tails.sort();
        tails.dedup();
        tails.retain(|&node| set.has(node));
        Ok(tails)
    }
}

/// Each node is of one sort, and the fixed ones, of which there is at least one, are objects.
fn check_names(ontology: &Ontology, model: &Model) -> Result<()> {
    ensure(model.fixed > 0 && model.fixed as usize <= model.names.len())?;
    let is_data = |it| matches!(ontology.concepts[it], Concept::Literal | Concept::Values(_));
    for (node, names) in (0..).zip(model.names.iter()) {
        require_ascending(names)?;
        names.iter().try_for_each(|&name| ensure(at(&ontology.concepts, name)?.is_name()))?;
        ensure(match names {
            [THING, rest @ ..] => !rest.iter().copied().any(is_data),
            [LITERAL, ..] => node >= model.fixed,
            _ => false,
        })?;
    }
    Ok(())
}

/// Edges keep the sorts, every template has a copy, and no two edges join the same two elements.
fn check_edges(ontology: &Ontology, model: &Model) -> Result<()> {
    let sort = |node: Node| model.names.of(node).first().copied().ok_or(Cause::NoSuchItem);
    let (mut joined, mut has_copy) = (HashSet::new(), vec![false; model.names.len()]);
    for edge in &model.edges {
        let (from, to) = (edge.from, edge.to.unwrap_or(edge.from));
        let sorts = [Some(sort(from)?), Some(sort(to)?)];
        let keeps_sorts =
            |role: &Role| [*role, role.inverse()].map(|it| ontology.domain(it)) == sorts;
        ensure(sorts[0] == Some(THING) && edge.roles.iter().all(keeps_sorts))?;
        match edge.to {
            Some(to) if to >= model.fixed => has_copy[to as usize] |= from < to,
            _ => ensure(edge.to.is_none_or(|to| to < from) && joined.insert((from, to)))?,
        }
    }
    // A copy that a fixed node has made is joined to it already.
    let mut made = model.edges.iter().filter_map(|edge| Some((edge.to?, edge.from)));
    ensure(made.all(|(to, from)| from >= model.fixed || !joined.contains(&(to, from))))?;
    ensure(has_copy[model.fixed as usize..].iter().all(|&it| it))
}

/// Each node of a finite set can have values of its own, as many as any one object has edges to it.
fn check_values(ontology: &Ontology, model: &Model) -> Result<()> {
    let (mut edges, mut widths) = (HashMap::<_, u64>::new(), vec![0; model.names.len()]);
    for (from, to) in model.edges.iter().filter_map(|edge| Some((edge.from, edge.to?))) {
        if model.names.of(to).first() == Some(&LITERAL) {
            let count = edges.entry((from, to)).or_default();
            *count += 1;
            widths[to as usize] = widths[to as usize].max(*count);
        }
    }
    let mut taken = vec![0; ontology.concepts.len()];
    for (names, width) in model.names.iter().zip(widths) {
        let mut sets = names.iter().filter_map(|&name| match ontology.concepts[name] {
            Concept::Values(size) => Some((name, size?)),
            _ => None,
        });
        if let Some((set, size)) = sets.next() {
            taken[set] += width;
            ensure(width > 0 && taken[set] <= size && sets.next().is_none())?;
        }
    }
    Ok(())
}

fn ensure(well_formed: bool) -> Result<()> {
    require(well_formed, Cause::IllFormedModel)
}
