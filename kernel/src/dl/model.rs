//! That a graph unravels into a model.
//!
//! The copies of a template can differ, since their parents do. So a node is *sure* to be in an
//! expression if all its copies are, and *may* be in it unless it is sure to be in the complement.

mod rules;

use std::collections::BTreeSet;
use std::rc::Rc;

use hashbrown::{HashMap, HashSet};
use whycert_certs::dl::{
    Axioms, Concept, Expression, Model, Node, Ontology, Part, Refutation, Role, THING,
};
use whycert_certs::el::PartId;

use super::LITERAL_WORK;
use super::graph::{Gives, Graph};
use super::roles::{Roles, Transitions};
use super::sets::{Set, intersection};
use crate::failure::{Cause, Culprit, Result, at, id, require, require_ascending};
use crate::work::{Meter, Work};

/// Checks that the parts of the model's axioms are true in it, and the goals that it lists false.
pub(super) fn check(ontology: &Ontology, model: &Model, work: &Work) -> Result<()> {
    let mut meter = work.meter();
    meter.spend(LITERAL_WORK * (ontology.concepts.len() + ontology.parts.len()))?;
    let (Axioms::Only(listed) | Axioms::Without(listed)) = &model.axioms;
    require_ascending(listed).and(require_ascending(model.refutes.iter().map(|it| it.goal)))?;
    let is_wanted =
        |axiom| model.axioms.has(axiom) && ontology.partial.binary_search(&axiom).is_err();
    let parts = PartId::all().zip(&ontology.parts).filter(|(_, part)| part.1.is_none_or(is_wanted));
    let chains = parts.clone().filter_map(|(_, part)| match &part.0 {
        Part::Chain(links, role) => Some((links, *role)),
        _ => None,
    });
    let graph = Graph::new(ontology, model)?;
    let count = id(2 * ontology.properties.len())?;
    let roles = Roles::new(chains, &graph, &model.automata, count, &mut meter)?;
    let (sure, transitions, successors, seen) = Default::default();
    let mut reading =
        Reading { ontology, graph, roles, sure, transitions, successors, seen, meter };
    for (position, (part, _)) in parts {
        if !reading.holds(part)? {
            return Err(Cause::AxiomFails.blaming(Culprit::Part(position)));
        }
    }
    for &Refutation { goal, inclusion, node } in &model.refutes {
        let &(sub, sup) = at(&at(&ontology.goals, goal)?.inclusions, inclusion)?;
        let wanted = [Expression::of(THING), sub, !sup];
        reading.evaluate(wanted.into_iter())?;
        require(wanted.iter().all(|it| reading.sure[it].has(node)), Cause::GoalNotRefuted)?;
    }
    Ok(())
}

struct Reading<'a> {
    ontology: &'a Ontology,
    graph: Graph,
    roles: Roles<'a>,
    sure: HashMap<Expression, Set<Vec<Node>>>,
    transitions: HashMap<Role, Transitions>,
    /// The nodes that a role may lead to from a fixed node.
    successors: HashMap<(Role, Node), Set<Vec<Node>>>,
    /// Room for [`Transitions::reach`] to work in.
    seen: Vec<bool>,
    meter: Meter<'a>,
}

impl Reading<'_> {
    fn holds(&mut self, part: &Part) -> Result<bool> {
        match part {
            Part::Cover(members) => self.covers(members),
            Part::Disjoint(members) => {
                self.evaluate(members.iter().map(|&it| !it))?;
                let (mut taken, mut are_apart) = (HashSet::new(), true);
                for &member in members {
                    are_apart &= self.possible(member)?.into_iter().all(|node| taken.insert(node));
                }
                Ok(are_apart)
            }
            // Roles are read as the least that make these true.
            Part::Chain(..) => Ok(true),
            Part::DisjointRoles(members) => {
                let (mut is_taken, mut are_apart) = (vec![false; self.graph.roles.len()], true);
                for &member in members {
                    let below = self.roles.below(member, &mut self.meter)?;
                    self.meter.spend(self.graph.roles.len() + self.graph.roles.items().len())?;
                    let arcs = self.graph.roles.iter().zip(&mut is_taken);
                    let mut own = arcs.filter(|(roles, _)| below.has_any(roles));
                    are_apart &= below.is_simple && own.all(|it| !std::mem::replace(it.1, true));
                }
                Ok(are_apart)
            }
            Part::Rule(variables, clause) => self.rule_holds(*variables as usize, clause),
        }
    }

    /// In `A ⊑ ∀r.B` only the nodes of `A` need a look. If they are few, the last member waits for them.
    fn covers(&mut self, members: &[Expression]) -> Result<bool> {
        let Some((&last, others)) = members.split_last() else { return Ok(false) };
        self.evaluate(others.iter().copied())?;
        let few = (self.graph.nodes as usize / 8).max(4);
        let leaves_few = |set: &Set<Vec<Node>>| set.is_complement && set.listed.len() <= few;
        let waits = others.iter().any(|it| leaves_few(&self.sure[it]));
        let first = if waits { others } else { members };
        self.evaluate(first.iter().copied())?;
        let unsure = first.iter().map(|it| self.sure[it].borrowed().complement());
        let uncovered = intersection(&unsure.collect::<Vec<_>>(), &mut self.meter)?;
        let uncovered = uncovered.members(self.graph.nodes, &mut self.meter)?;
        if waits { self.are_sure(uncovered, last) } else { Ok(uncovered.is_empty()) }
    }

    /// Whether these nodes are sure to be in the expression.
    fn are_sure(&mut self, nodes: Vec<Node>, expression: Expression) -> Result<bool> {
        let mut waiting = vec![(Rc::new(nodes), expression)];
        while let Some((nodes, expression)) = waiting.pop() {
            self.meter.spend(LITERAL_WORK + nodes.len())?;
            let is_new = !self.sure.contains_key(&expression);
            match self.ontology.concepts[expression.concept()] {
                Concept::And(ref all) if is_new && !expression.is_complement() => {
                    self.meter.store(all.len() / 4)?;
                    waiting.extend(all.iter().map(|&it| (nodes.clone(), it)));
                }
                Concept::AtLeast(1, role, filler)
                    if is_new
                        && expression.is_complement()
                        && self.roles.below(role, &mut self.meter)?.is_simple =>
                {
                    let reached = self.reach(role, Set::of(&nodes))?;
                    self.meter.peak(waiting.len() * reached.len() / 12)?;
                    waiting.push((Rc::new(reached), !filler));
                }
                _ => {
                    self.evaluate([expression].into_iter())?;
                    let sure = &self.sure[&expression];
                    if !nodes.iter().all(|&node| sure.has(node)) {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// Works out which nodes are sure to be in these, and in their operands, which have lower ids.
    fn evaluate(&mut self, expressions: impl Iterator<Item = Expression>) -> Result<()> {
        let (mut needed, mut waiting) = (BTreeSet::new(), Vec::from_iter(expressions));
        while let Some(expression) = waiting.pop() {
            self.meter.spend(LITERAL_WORK)?;
            if !self.sure.contains_key(&expression) && needed.insert(expression) {
                waiting.extend(self.operands(expression));
            }
        }
        for expression in needed {
            let set = self.extension(expression)?;
            self.meter.store(1 + set.listed.len() / 12)?;
            self.sure.insert(expression, set);
        }
        Ok(())
    }

    /// What must be evaluated first: the operands, or for a complement their complements.
    fn operands(&self, expression: Expression) -> impl Iterator<Item = Expression> {
        let operands = self.ontology.concepts[expression.concept()].operands();
        operands.iter().map(move |&it| if expression.is_complement() { !it } else { it })
    }

    /// The nodes that may be in an expression whose complement has been evaluated.
    fn possible(&mut self, expression: Expression) -> Result<Vec<Node>> {
        self.sure[&!expression].borrowed().complement().members(self.graph.nodes, &mut self.meter)
    }

    fn extension(&mut self, expression: Expression) -> Result<Set<Vec<Node>>> {
        let concept = expression.concept();
        // For a complement, this finds the nodes that may be in the concept.
        let may = expression.is_complement();
        let operand = |it: Expression| {
            let set = self.sure[&it].borrowed();
            if may { set.complement() } else { set }
        };
        let operands: Vec<_> = self.operands(expression).map(operand).collect();
        let everything = Set::of(Vec::new()).complement();
        let set = match self.ontology.concepts[concept] {
            Concept::And(_) => intersection(&operands, &mut self.meter)?,
            Concept::AtLeast(count, role, _) => {
                self.meter.spend(operands[0].listed.len() / 8)?;
                let listed = operands[0].listed.to_vec();
                let fillers = Set { listed: &listed[..], is_complement: operands[0].is_complement };
                if may && count == 1 {
                    Set::of(self.reach(role.inverse(), fillers)?)
                } else {
                    self.counted(count, role, fillers, may)?.map_or(everything, Set::of)
                }
            }
            Concept::HasSelf(role) => self.looping(role, may)?.map_or(everything, Set::of),
            _ => Set::of(self.graph.members.of(concept).to_vec()),
        };
        Ok(if may { set.complement() } else { set })
    }

    /// The nodes that the role may lead to from one of `sources`.
    fn reach(&mut self, role: Role, sources: Set<&[Node]>) -> Result<Vec<Node>> {
        if !self.transitions.contains_key(&role) {
            self.transitions.insert(role, self.roles.transitions(role, &mut self.meter)?);
        }
        self.transitions[&role].reach(&self.graph, sources, &mut self.seen, &mut self.meter)
    }

    /// The nodes that are sure to have, or that `may` have, `count` successors among the fillers.
    /// None, if any node may.
    fn counted(
        &mut self,
        count: u32,
        role: Role,
        fillers: Set<&[Node]>,
        may: bool,
    ) -> Result<Option<Vec<Node>>> {
        let below = self.roles.below(role.inverse(), &mut self.meter)?;
        let mut found = Vec::new();
        for filler in self.graph.leaving(fillers, &below.roles, &mut self.meter)? {
            for arc in self.graph.arcs.of(filler) {
                let roles = self.graph.roles.of(arc.roles);
                self.meter.spend(1 + roles.len())?;
                found.extend(below.has_any(roles).then_some((arc.to, arc.gives)));
            }
        }
        found.sort_unstable_by_key(|it| it.0);
        let has_enough = |arcs: &&[(Node, Gives)]| {
            let of_kind = |kind| arcs.iter().filter(|it| it.1 == kind).count();
            let parents = of_kind(Gives::Parent);
            let entries = self.graph.entries[arcs[0].0 as usize] as usize;
            let has_parent = parents > 0 && (may || parents == entries);
            let number = arcs.len() - parents + usize::from(has_parent);
            number >= count as usize || (may && of_kind(Gives::Many) > 0)
        };
        let nodes = found.chunk_by(|a, b| a.0 == b.0).filter(has_enough).map(|arcs| arcs[0].0);
        Ok((!may || below.is_simple).then(|| nodes.collect()))
    }

    /// The nodes that are sure to be, or that `may` be, their own successors. None, if any may.
    fn looping(&mut self, role: Role, may: bool) -> Result<Option<Vec<Node>>> {
        let (below, graph) = (self.roles.below(role, &mut self.meter)?, &self.graph);
        self.meter.spend(graph.nodes as usize + graph.roles.len() + graph.roles.items().len())?;
        let has_loop = |&node: &Node| {
            let mut loops = graph.arcs.of(node).iter().filter(|arc| arc.gives == Gives::Itself);
            loops.any(|arc| below.has_any(graph.roles.of(arc.roles)))
        };
        Ok((!may || below.is_simple).then(|| (0..graph.nodes).filter(has_loop).collect()))
    }
}
