//! The oracle's rules about elements that are one and the same. They seldom fire, so they are
//! plain loops over everything, run whenever the other rules have finished.

use whycert_certs::el::{Concept, ConceptId, Part, RoleId};

use super::oracle_saturation::Fact::{Edge, Is, Loop, Shares};
use super::oracle_saturation::{Fact, Node, NodeId, Saturation, Seed};
use crate::failure::Result;
use crate::oracle::Condition::Always;
use crate::oracle::{Condition, FactId};

impl Saturation<'_> {
    pub fn equate(&mut self) -> Result<()> {
        // The rules read the nodes, and write to the agenda alone.
        let nodes = std::mem::take(&mut self.nodes);
        self.nominals(&nodes)?;
        for (part, axiom) in self.tables.parts.iter().copied() {
            let condition = axiom.map_or(Always, Condition::Axiom);
            match part {
                Part::Functional(role) => self.functional(&nodes, *role, condition)?,
                Part::Key(keyed, roles) => self.key(&nodes, *keyed, roles, condition)?,
                _ => self.meter.spend(1)?,
            }
        }
        self.nodes = nodes;
        Ok(())
    }

    /// A node below `{a}` has what `a` has and, if it exists, gives `a` what it has. An edge
    /// between two nodes below `{a}` is a loop.
    fn nominals(&mut self, nodes: &[Node]) -> Result<()> {
        let concepts = &self.tables.concepts;
        for (x, node) in (0..).zip(nodes) {
            self.meter.spend(node.types.len())?;
            for (&nominal, &is_a) in node.types.iter().filter(|it| concepts.is_nominal(*it.0)) {
                if let Some(&a) = self.by_seed.get(&Seed::of(nominal)).filter(|&&a| a != x) {
                    self.copy(&nodes[a as usize], x, Always, &[is_a])?;
                    self.copy(node, a, Always, &[is_a, node.exists])?;
                }
                self.meter.spend(node.others.len())?;
                for (&fact, &edge) in &node.others {
                    let Edge(role, y) = fact else { continue };
                    if let Some(&also_a) = nodes[y as usize].types.get(&nominal) {
                        self.infer_once(x, Loop(role), Always, &[edge, is_a, also_a])?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Two successors of a node by a functional role are one value.
    fn functional(&mut self, nodes: &[Node], role: RoleId, condition: Condition) -> Result<()> {
        self.meter.spend(nodes.len())?;
        for port in nodes.iter().filter_map(|node| node.ports.get(&role)) {
            for &(y, to_y) in &port.targets {
                for &(z, to_z) in port.targets.iter().filter(|it| it.0 != y) {
                    self.copy(&nodes[y as usize], z, condition, &[to_y, to_z])?;
                }
            }
        }
        Ok(())
    }

    /// Two named individuals in `keyed` that share a named successor by each role are the same.
    fn key(
        &mut self,
        nodes: &[Node],
        keyed: ConceptId,
        roles: &[RoleId],
        condition: Condition,
    ) -> Result<()> {
        self.meter.spend(nodes.len())?;
        let individuals = (0..).zip(nodes).filter_map(|(x, node)| {
            let is_named = self.tables.concepts.all[node.seed.concept] == Concept::Individual;
            Some((x, node, *node.types.get(&keyed).filter(|_| is_named)?))
        });
        let individuals: Vec<(NodeId, &Node, FactId)> = individuals.collect();
        for &(a, first, a_is_keyed) in &individuals {
            for &(b, second, b_is_keyed) in individuals.iter().filter(|it| it.0 != a) {
                self.meter.spend(1 + 10 * roles.len())?;
                for &role in roles {
                    self.shares(nodes, (a, role, b), [a_is_keyed, b_is_keyed])?;
                }
                let shared = roles.iter().map(|&role| first.others.get(&Shares(role, b)).copied());
                if let Some(mut premises) = shared.collect::<Option<Vec<FactId>>>() {
                    premises.extend([a_is_keyed, b_is_keyed]);
                    self.infer_once(a, Is(second.seed.concept), condition, &premises)?;
                }
            }
        }
        Ok(())
    }

    fn shares(
        &mut self,
        nodes: &[Node],
        (a, role, b): (NodeId, RoleId, NodeId),
        [a_is_keyed, b_is_keyed]: [FactId; 2],
    ) -> Result<()> {
        let concepts = &self.tables.concepts;
        let successors = |x: NodeId| {
            let targets = nodes[x as usize].ports.get(&role).into_iter().flat_map(|it| &it.targets);
            targets.map(|&(y, edge)| (&nodes[y as usize].types, edge))
        };
        for (of_a, from_a) in successors(a) {
            for (of_b, from_b) in successors(b) {
                self.meter.spend(of_a.len())?;
                for (value, &is_value) in of_a.iter().filter(|it| concepts.is_named(*it.0)) {
                    if let Some(&also) = of_b.get(value) {
                        let premises = [a_is_keyed, from_a, is_value, b_is_keyed, from_b, also];
                        self.infer_once(a, Shares(role, b), Always, &premises)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn copy(
        &mut self,
        from: &Node,
        to: NodeId,
        condition: Condition,
        because: &[FactId],
    ) -> Result<()> {
        from.types.iter().try_for_each(|(&concept, &is)| {
            self.infer_once(to, Is(concept), condition, &[because, &[is]].concat())
        })
    }

    /// Records an inference unless an earlier round has, which is so if all its premises are old.
    /// The premises must therefore include every fact that the loops needed to get here.
    fn infer_once(
        &mut self,
        x: NodeId,
        fact: Fact,
        condition: Condition,
        premises: &[FactId],
    ) -> Result<()> {
        if premises.iter().any(|&premise| premise >= self.agenda.old_below) {
            self.agenda.infer(x, fact, condition, premises);
            self.meter.store(1)?;
        }
        self.meter.spend(10 * premises.len())
    }
}
