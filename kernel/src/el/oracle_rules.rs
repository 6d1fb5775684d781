//! The oracle's rules, less those about equality. Each is listed under every premise that can
//! come last.

use whycert_certs::el::{Concept, ConceptId, NOTHING, RoleId, Sort, THING};

use super::oracle_saturation::Fact::{Chained, Edge, Entered, Is, Loop, Shares};
use super::oracle_saturation::{Agenda, Fact, NodeId, Saturation, Seed};
use crate::failure::Result;
use crate::oracle::Condition::{Always, Doubtful};
use crate::oracle::{Condition, FactId};

impl Saturation<'_> {
    /// What holds of a node by its seed; and a universal role leads to all that exists.
    pub fn start(&mut self, x: NodeId) -> Result<()> {
        let (seed, exists) = (self.nodes[x as usize].seed, self.nodes[x as usize].exists);
        let top = self.tables.concepts.top(seed.concept)?;
        self.agenda.infer(x, Is(seed.concept), Always, &[]);
        self.agenda.infer(x, Is(top), Always, &[]);
        for role in seed.entered_by.into_iter().flatten() {
            self.agenda.infer(x, Entered(role), Always, &[]);
        }
        for &(role, condition) in self.index.universal.iter().filter(|_| top == THING) {
            self.meter.store(2 * self.nodes.len())?;
            self.agenda.infer(x, Loop(role), condition, &[]);
            for (y, other) in (0..).zip(&self.nodes) {
                if self.tables.concepts.top(other.seed.concept)? == THING {
                    self.agenda.infer(x, Edge(role, y), condition, &[other.exists]);
                    self.agenda.infer(y, Edge(role, x), condition, &[exists]);
                }
            }
        }
        Ok(())
    }

    pub fn apply_rules(&mut self, x: NodeId, fact: Fact, this: FactId) -> Result<()> {
        match fact {
            Is(concept) => {
                self.take_apart(x, concept, this)?;
                self.build_on(x, concept, this)?;
            }
            Edge(role, y) => self.on_edge(x, role, y, this)?,
            Chained(role, y) => self.on_chained(x, role, y, this)?,
            Loop(role) => self.on_loop(x, role, this)?,
            Entered(role) => {
                for &(above, condition) in self.index.above.of(role) {
                    self.agenda.infer(x, Entered(above), condition, &[this]);
                }
                for &(range, condition) in self.index.ranges.of(role) {
                    self.agenda.infer(x, Is(range), condition, &[this]);
                }
            }
            Shares(..) => {}
        }
        Ok(())
    }

    /// `C ⊓ D` gives `C` and `D`, `Self(r)` a loop, and `∃r.C` an edge.
    fn take_apart(&mut self, x: NodeId, concept: ConceptId, this: FactId) -> Result<()> {
        if !self.index.asserted[concept] {
            return Ok(());
        }
        match self.tables.concepts.get(concept)? {
            Concept::And(c, d) => {
                self.agenda.infer(x, Is(c), Always, &[this]);
                self.agenda.infer(x, Is(d), Always, &[this]);
            }
            Concept::HasSelf(role) => self.agenda.infer(x, Loop(role), Always, &[this]),
            Concept::Some(role, filler) => {
                let mut seed = Seed::of(filler);
                if self.tables.roles[role] == Sort::Data {
                    (seed.entered_by[0], seed.owner) = (Some(role), Some(x));
                } else if self.tables.concepts.is_nominal(filler) {
                    let a = self.node(seed)?;
                    self.agenda.infer(
                        a,
                        Entered(role),
                        Always,
                        &[this, self.nodes[x as usize].exists],
                    );
                } else if !self.index.ranges.is_empty() {
                    seed.entered_by[0] = Some(role);
                }
                self.add_successor(x, role, seed, this)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn add_successor(&mut self, x: NodeId, role: RoleId, seed: Seed, this: FactId) -> Result<()> {
        let y = self.node(seed)?;
        self.agenda.infer(x, Edge(role, y), Always, &[this]);
        let exists = |node: NodeId| self.nodes[node as usize].exists;
        self.agenda.inferences.push(exists(y), Always, &[exists(x), this]);
        Ok(())
    }

    /// Inclusions and disjointness fire; conjunctions, existentials and `⊥` are put together.
    fn build_on(&mut self, x: NodeId, concept: ConceptId, this: FactId) -> Result<()> {
        let (index, node, agenda) = (self.index, &mut self.nodes[x as usize], &mut self.agenda);
        for &(sup, condition) in index.told.of(concept) {
            agenda.infer(x, Is(sup), condition, &[this]);
        }
        for &(part, condition) in index.disjoint.of(concept) {
            let members = node.members.entry(part).or_default();
            members
                .iter()
                .for_each(|&other| agenda.infer(x, Is(NOTHING), condition, &[this, other]));
            members.push(this);
        }
        let partners = &index.conjunctions[concept];
        let mut conjoin = |ands: &Vec<ConceptId>, other: FactId| {
            ands.iter().for_each(|&and| agenda.infer(x, Is(and), Always, &[this, other]));
        };
        if partners.len() < node.types.len() {
            let both = partners.iter().filter_map(|(it, ands)| Some((ands, node.types.get(it)?)));
            both.for_each(|(ands, &other)| conjoin(ands, other));
        } else {
            let both = node.types.iter().filter_map(|(it, other)| Some((partners.get(it)?, other)));
            both.for_each(|(ands, &other)| conjoin(ands, other));
        }
        for &(role, some) in index.existentials.of(concept) {
            let port = node.ports.entry(role).or_default();
            port.sources
                .iter()
                .for_each(|&(w, edge)| agenda.infer(w, Is(some), Always, &[edge, this]));
            port.offers.push((some, this));
        }
        if concept == NOTHING {
            let sources = node.ports.values().flat_map(|port| &port.sources);
            sources.for_each(|&(w, edge)| agenda.infer(w, Is(NOTHING), Always, &[edge, this]));
        }
        let tried = partners.len().min(node.types.len());
        self.meter.spend(tried + 10 * index.existentials.of(concept).len())
    }

    /// An edge passes existentials and `⊥` back, climbs the hierarchy, and joins chains.
    fn on_edge(&mut self, x: NodeId, role: RoleId, y: NodeId, this: FactId) -> Result<()> {
        let (index, agenda) = (self.index, &mut self.agenda);
        self.nodes[x as usize].ports.entry(role).or_default().targets.push((y, this));
        let target = &mut self.nodes[y as usize];
        let port = target.ports.entry(role).or_default();
        port.sources.push((x, this));
        for &(some, filler) in &port.offers {
            agenda.infer(x, Is(some), Always, &[this, filler]);
        }
        if let Some(&empty) = target.types.get(&NOTHING) {
            agenda.infer(x, Is(NOTHING), Always, &[this, empty]);
        }
        for &(above, condition) in index.above.of(role) {
            agenda.infer(x, Edge(above, y), condition, &[this]);
        }
        let chain =
            |agenda: &mut Agenda, (from, s, t, to), condition: Condition, edges: &[FactId]| {
                // An edge that is `t` already has brought the ranges of `t`.
                let brings_range = index.ranged[t] && s != t;
                agenda.infer(
                    from,
                    if brings_range { Chained(t, to) } else { Edge(t, to) },
                    condition,
                    edges,
                );
            };
        for &(s, t, condition) in index.chains_from.of(role) {
            for &(z, next) in self.nodes[y as usize].ports.get(&s).map_or(&[][..], |it| &it.targets)
            {
                chain(agenda, (x, s, t, z), condition, &[this, next]);
            }
        }
        for &(r, t, condition) in index.chains_to.of(role) {
            for &(w, before) in
                self.nodes[x as usize].ports.get(&r).map_or(&[][..], |it| &it.sources)
            {
                chain(agenda, (w, role, t, y), condition, &[before, this]);
            }
        }
        // Only a chain can close a loop on one element where the nodes show a cycle.
        if x == y && index.looped[role] {
            agenda.infer(x, Loop(role), Doubtful, &[this]);
        }
        self.meter.spend(index.chains_from.of(role).len() + index.chains_to.of(role).len())
    }

    /// The successor by a chain is in the chain's range. Other elements of its node need not be,
    /// so the sound rule gives it a node of its own, and the doubtful one changes the shared node.
    fn on_chained(&mut self, x: NodeId, role: RoleId, y: NodeId, this: FactId) -> Result<()> {
        self.agenda.infer(x, Edge(role, y), Always, &[this]);
        let mut seed = self.nodes[y as usize].seed;
        let is_one_element = self.tables.concepts.is_nominal(seed.concept);
        let condition = if is_one_element { Always } else { Doubtful };
        self.agenda.infer(y, Entered(role), condition, &[this, self.nodes[x as usize].exists]);
        if !is_one_element && !seed.entered_by.contains(&Some(role)) {
            seed.entered_by[1] = Some(role);
            self.add_successor(x, role, seed, this)?;
        }
        Ok(())
    }

    /// A loop is an edge that enters its own node; it climbs the hierarchy and joins other loops.
    fn on_loop(&mut self, x: NodeId, role: RoleId, this: FactId) -> Result<()> {
        let (index, agenda) = (self.index, &mut self.agenda);
        agenda.infer(x, Edge(role, x), Always, &[this]);
        agenda.infer(x, Entered(role), Always, &[this]);
        for &has_self in index.selves.of(role) {
            agenda.infer(x, Is(has_self), Always, &[this]);
        }
        for &(above, condition) in index.above.of(role) {
            agenda.infer(x, Loop(above), condition, &[this]);
        }
        for &(other, t, condition) in
            index.chains_from.of(role).iter().chain(index.chains_to.of(role))
        {
            self.meter.spend(1)?;
            if let Some(&other) = self.nodes[x as usize].others.get(&Loop(other)) {
                agenda.infer(x, Loop(t), condition, &[this, other]);
            }
        }
        Ok(())
    }
}
