//! The oracle's saturation: its nodes and facts, and the loop that records every inference.

use whycert_certs::Lists;
use whycert_certs::el::{ConceptId, Goal, NOTHING, PartId, RoleId, THING};

use super::index::Index;
use super::tables::Tables;
use crate::failure::{Result, id};
use crate::oracle::Condition::{Always, Supposing};
use crate::oracle::{Condition, FactId, Graph, Recording};
use crate::work::{Meter, Work};

pub(super) type NodeId = u32;

/// Its order numbers the facts, and so bears on the work of a sweep. It is the same in every run.
pub(super) type Map<K, V> = hashbrown::HashMap<K, V, foldhash::fast::FixedState>;

/// The elements that a node stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Seed {
    pub concept: ConceptId,
    /// Each is a successor by these roles: that of an existential, and that of a chain.
    pub entered_by: [Option<RoleId>; 2],
    /// For data values: each is the successor that an element of this node has by `entered_by`.
    pub owner: Option<NodeId>,
}

impl Seed {
    pub fn of(concept: ConceptId) -> Seed {
        Seed { concept, entered_by: [None; 2], owner: None }
    }
}

/// What holds of every element of a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    /// It is in the concept.
    Is(ConceptId),
    /// It has a successor in the node.
    Edge(RoleId, NodeId),
    /// An `Edge` by a chain, which may bring a new range to the successor.
    Chained(RoleId, NodeId),
    /// It is its own successor.
    Loop(RoleId),
    /// It is a successor.
    Entered(RoleId),
    /// It shares a named successor with the individual of the node, and both are keyed.
    Shares(RoleId, NodeId),
}

/// A node, with the facts about it whose consequences have been drawn.
pub(super) struct Node {
    pub seed: Seed,
    /// The fact that the node is not empty. It has inferences and is cited, but triggers nothing.
    pub exists: FactId,
    pub types: Map<ConceptId, FactId>,
    /// The facts that are not `Is`.
    pub others: Map<Fact, FactId>,
    pub ports: Map<RoleId, Port>,
    /// For each `Disjoint` part, the `Is` facts for its members.
    pub members: Map<PartId, Vec<FactId>>,
}

/// What meets at one node by one role.
#[derive(Default)]
pub(super) struct Port {
    pub sources: Vec<(NodeId, FactId)>,
    pub targets: Vec<(NodeId, FactId)>,
    /// The existentials that a source is in, each with the `Is` fact for its filler.
    pub offers: Vec<(ConceptId, FactId)>,
}

/// The inferences found, and those of them whose conclusions have not been looked at yet.
#[derive(Default)]
pub(super) struct Agenda {
    pub inferences: Recording,
    pending: Vec<(NodeId, Fact, usize)>,
    /// An inference whose premises all lie below this has been recorded before.
    pub old_below: FactId,
}

impl Agenda {
    #[inline]
    pub fn infer(&mut self, node: NodeId, fact: Fact, condition: Condition, premises: &[FactId]) {
        self.pending.push((node, fact, self.inferences.conclusions.len()));
        self.inferences.push(UNKNOWN, condition, premises);
    }
}

/// The conclusion of an inference while it is pending.
const UNKNOWN: FactId = 0;

pub(super) struct Saturation<'a> {
    pub tables: &'a Tables<'a>,
    pub index: &'a Index,
    pub nodes: Vec<Node>,
    pub by_seed: Map<Seed, NodeId>,
    pub agenda: Agenda,
    pub meter: Meter<'a>,
    last_fact: FactId,
}

pub(crate) struct Saturated {
    pub graph: Graph,
    /// For each goal, the fact for each of its inclusions.
    pub goals: Lists<FactId>,
}

pub(super) fn saturate(tables: &Tables, goals: &[Goal], work: &Work) -> Result<Saturated> {
    let mut saturation = Saturation {
        tables,
        index: &Index::new(tables, goals, &mut work.meter())?,
        nodes: Vec::new(),
        by_seed: Map::default(),
        agenda: Agenda::default(),
        meter: work.meter(),
        last_fact: UNKNOWN,
    };
    let concepts = tables.concepts.numbered().map(|it| it.0);
    let inhabited: Vec<ConceptId> =
        concepts.filter(|&it| it == THING || tables.concepts.is_nominal(it)).collect();
    for &concept in &inhabited {
        saturation.add_root(concept, Always)?;
    }
    for &(sub, _) in goals.iter().flat_map(|goal| &goal.inclusions) {
        saturation.add_root(sub, Supposing(sub))?;
    }
    while !saturation.agenda.pending.is_empty() {
        saturation.draw_consequences()?;
        saturation.equate()?;
        saturation.agenda.old_below = saturation.last_fact + 1;
    }
    let inconsistent = saturation.any_of(inhabited.iter().map(|&it| (it, NOTHING)), None)?;
    let mut facts = Lists::default();
    for goal in goals {
        let entailed =
            |&(sub, sup): &_| saturation.any_of([(sub, sup), (sub, NOTHING)], Some(inconsistent));
        facts.push(goal.inclusions.iter().map(entailed).collect::<Result<Vec<_>>>()?);
    }
    Ok(Saturated { graph: saturation.agenda.inferences.finish()?, goals: facts })
}

impl Saturation<'_> {
    fn fresh_fact(&mut self) -> Result<FactId> {
        self.last_fact = id(self.last_fact as usize + 1)?;
        Ok(self.last_fact)
    }

    fn add_root(&mut self, concept: ConceptId, exists_if: Condition) -> Result<()> {
        let node = self.node(Seed::of(concept))?;
        self.agenda.inferences.push(self.nodes[node as usize].exists, exists_if, &[]);
        Ok(())
    }

    /// The node with this seed, which is started if it is new.
    pub fn node(&mut self, seed: Seed) -> Result<NodeId> {
        let fresh = id(self.nodes.len())?;
        let node = *self.by_seed.entry(seed).or_insert(fresh);
        if node == fresh {
            self.meter.store(5)?;
            let exists = self.fresh_fact()?;
            let (types, others, ports, members) = Default::default();
            self.nodes.push(Node { seed, exists, types, others, ports, members });
            self.start(node)?;
        }
        Ok(node)
    }

    /// Each inference is found once: when the last of its premises is looked at.
    fn draw_consequences(&mut self) -> Result<()> {
        while let Some((x, fact, inference)) = self.agenda.pending.pop() {
            let fresh = id(self.last_fact as usize + 1)?;
            let node = &mut self.nodes[x as usize];
            let known = match fact {
                Fact::Is(concept) => *node.types.entry(concept).or_insert(fresh),
                _ => *node.others.entry(fact).or_insert(fresh),
            };
            self.agenda.inferences.conclusions[inference] = known;
            if known == fresh {
                self.last_fact = fresh;
                let before = self.agenda.pending.len();
                self.apply_rules(x, fact, fresh)?;
                self.meter.store(self.agenda.pending.len() - before)?;
            }
        }
        Ok(())
    }

    /// A new fact that follows from `other`, and from each of these inclusions between roots.
    fn any_of(
        &mut self,
        inclusions: impl IntoIterator<Item = (ConceptId, ConceptId)>,
        other: Option<FactId>,
    ) -> Result<FactId> {
        let any = self.fresh_fact()?;
        let derived = |(sub, sup)| {
            self.nodes[*self.by_seed.get(&Seed::of(sub))? as usize].types.get(&sup).copied()
        };
        for premise in inclusions.into_iter().filter_map(derived).chain(other) {
            self.agenda.inferences.push(any, Always, &[premise]);
        }
        Ok(any)
    }
}
