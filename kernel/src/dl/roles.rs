//! What the chains make of a model's edges.

use std::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};
use whycert_certs::Lists;
use whycert_certs::dl::{Automaton, Node, Role, State};

use super::LITERAL_WORK;
use super::graph::Graph;
use super::sets::Set;
use crate::failure::{Cause, Limit, Result, require, require_ascending};
use crate::work::Meter;

const START: State = 0;
const ACCEPT: State = 1;

/// The roles of one model. Each joins the least set of pairs that its edges and the chains call for.
pub(super) struct Roles<'a> {
    /// For each role, the chains of roles with pairs that lie within it.
    chains: HashMap<Role, Vec<Vec<Role>>>,
    automata: HashMap<Role, &'a Automaton>,
    /// Roles are numbered from 0 up to this.
    count: u32,
}

/// The roles within one role by inclusions alone, itself among them.
pub(super) struct Below {
    /// Ascending.
    pub roles: Vec<Role>,
    /// Whether edges with those roles make all its pairs.
    pub is_simple: bool,
}

impl Below {
    pub fn has_any(&self, roles: &[Role]) -> bool {
        roles.iter().any(|role| self.roles.binary_search(role).is_ok())
    }
}

/// For a state and a role, the next states.
pub(super) struct Transitions {
    next: Lists<State>,
    /// The roles that a path may start with.
    first: Vec<Role>,
    states: State,
    roles: u32,
}

impl<'a> Roles<'a> {
    pub fn new(
        inclusions: impl Iterator<Item = (&'a Vec<Role>, Role)>,
        graph: &Graph,
        automata: &'a [Automaton],
        count: u32,
        meter: &mut Meter,
    ) -> Result<Roles<'a>> {
        let mut waiting = Vec::new();
        for (links, role) in inclusions {
            let mirrored = links.iter().rev().map(|link| link.inverse()).collect();
            waiting.extend([(links.clone(), role), (mirrored, role.inverse())]);
        }
        // A chain with a link that has no pair has none itself.
        let mut has_pairs: HashSet<Role> = graph.roles.items().iter().copied().collect();
        let (mut chains, mut before) = (HashMap::<_, Vec<_>>::new(), usize::MAX);
        while waiting.len() < before {
            before = waiting.len();
            for (links, role) in std::mem::take(&mut waiting) {
                meter.spend(LITERAL_WORK * links.len())?;
                if links.iter().all(|link| has_pairs.contains(link)) {
                    has_pairs.insert(role);
                    chains.entry(role).or_default().push(links);
                } else {
                    waiting.push((links, role));
                }
            }
        }
        let roles =
            Roles { chains, automata: automata.iter().map(|it| (it.role, it)).collect(), count };
        automata.iter().try_for_each(|it| roles.check_closed(it, meter)).map(|()| roles)
    }

    fn chains(&self, role: Role) -> &[Vec<Role>] {
        self.chains.get(&role).map_or(&[], Vec::as_slice)
    }

    /// Wherever the automaton can read a role, it can read each chain within that role.
    fn check_closed(&self, automaton: &Automaton, meter: &mut Meter) -> Result<()> {
        let all = &automaton.transitions[..];
        require_ascending(all)?;
        require(all.iter().all(|it| it.1.0 < self.count), Cause::NoSuchItem)?;
        require(all.contains(&(START, automaton.role, ACCEPT)), Cause::BadAutomaton)?;
        for &(from, role, to) in all {
            for links in self.chains(role) {
                let mut states = BTreeSet::from([from]);
                for &link in links {
                    for state in std::mem::take(&mut states) {
                        let rest = &all[all.partition_point(|it| (it.0, it.1) < (state, link))..];
                        let next =
                            &rest[..rest.partition_point(|it| (it.0, it.1) == (state, link))];
                        meter.spend(LITERAL_WORK * (1 + next.len()))?;
                        states.extend(next.iter().map(|it| it.2));
                    }
                }
                require(states.contains(&to), Cause::BadAutomaton)?;
            }
        }
        Ok(())
    }

    pub fn below(&self, role: Role, meter: &mut Meter) -> Result<Below> {
        let (mut roles, mut waiting, mut is_simple) = (BTreeSet::from([role]), vec![role], true);
        while let Some(role) = waiting.pop() {
            meter.spend(LITERAL_WORK * (1 + self.chains(role).len()))?;
            for links in self.chains(role) {
                match links[..] {
                    [only] => waiting.extend(roles.insert(only).then_some(only)),
                    _ => is_simple = false,
                }
            }
        }
        Ok(Below { roles: roles.into_iter().collect(), is_simple })
    }

    /// An automaton that accepts a path for each pair of the role. A simple role needs no evidence.
    pub fn transitions(&self, role: Role, meter: &mut Meter) -> Result<Transitions> {
        let below = self.below(role, meter)?;
        let all = match self.automata.get(&role) {
            _ if below.is_simple => below.roles.iter().map(|&it| (START, it, ACCEPT)).collect(),
            Some(automaton) => automaton.transitions.clone(),
            None => return Err(Cause::BadAutomaton.into()),
        };
        let last = all.iter().map(|it| it.0.max(it.2)).max().unwrap_or(ACCEPT);
        let cells = last.checked_add(1).and_then(|it| it.checked_mul(self.count));
        meter.store(all.len() + cells.ok_or(Limit::Size)? as usize / 6)?;
        let next = all.iter().map(|&(from, role, to)| (from * self.count + role.0, to));
        let first = all.iter().filter(|it| it.0 == START).map(|it| it.1).collect();
        Ok(Transitions { next: Lists::grouped(next), first, states: last + 1, roles: self.count })
    }
}

impl Transitions {
    /// The nodes that an accepted path leads to from one of `sources`, ascending. `seen` is room to
    /// work in, and is all false before and after.
    pub fn reach(
        &self,
        graph: &Graph,
        sources: Set<&[Node]>,
        seen: &mut Vec<bool>,
        meter: &mut Meter,
    ) -> Result<Vec<Node>> {
        let cell = |node: Node, state: State| state as usize * graph.nodes as usize + node as usize;
        let cells = cell(0, self.states);
        meter.store(cells.saturating_sub(seen.len()) / 50)?;
        seen.resize(cells.max(seen.len()), false);
        let sources = graph.leaving(sources, &self.first, meter)?;
        let (mut found, mut done) = (Vec::from_iter(sources.iter().map(|&it| (it, START))), 0);
        while let Some(&(node, state)) = found.get(done) {
            meter.spend(1 + graph.fans.of(node).len())?;
            for &(role, ends) in graph.fans.of(node) {
                for &next in self.next.of(state * self.roles + role.0) {
                    let ends = graph.ends.of(ends);
                    meter.spend(2 * ends.len())?;
                    let is_new =
                        |&&end: &&Node| !std::mem::replace(&mut seen[cell(end, next)], true);
                    found.extend(ends.iter().filter(is_new).map(|&end| (end, next)));
                }
            }
            meter.peak(found.len() / 6)?;
            done += 1;
        }
        found.iter().for_each(|&(node, state)| seen[cell(node, state)] = false);
        let mut reached = Vec::from_iter(found.iter().filter(|it| it.1 == ACCEPT).map(|it| it.0));
        reached.sort_unstable();
        Ok(reached)
    }
}
