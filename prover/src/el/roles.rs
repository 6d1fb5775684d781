//! The role hierarchy and the chains.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use whycert_certs::Lists;
use whycert_certs::el::{Part, PartId, RoleId};

/// The part `first ∘ second ⊑ result`.
#[derive(Clone, Copy)]
pub struct Chain {
    pub first: RoleId,
    pub second: RoleId,
    pub result: RoleId,
    pub part: PartId,
}

impl Chain {
    pub fn is_transitivity(self) -> bool {
        self.first == self.result && self.second == self.result
    }
}

pub struct Roles {
    /// The told super-roles of each role.
    pub up: Lists<(RoleId, PartId)>,
    /// The told sub-roles of each role.
    pub down: Lists<(RoleId, PartId)>,
    /// The chains that each role is the first or the second of.
    pub chains_of: Lists<Chain>,
    /// The chains that each role is the result of.
    pub chains_to: Lists<Chain>,
    supers: Vec<OnceLock<Vec<RoleId>>>,
    subs: Vec<OnceLock<Vec<RoleId>>>,
}

impl Roles {
    pub fn new<'a>(count: usize, parts: impl Iterator<Item = (PartId, &'a Part)>) -> Roles {
        let (mut inclusions, mut chains) = (Vec::new(), Vec::new());
        for (part, content) in parts {
            match *content {
                Part::SubRole(sub, sup) if sub != sup => inclusions.push((sub, sup, part)),
                Part::Chain(first, second, result) => {
                    chains.push(Chain { first, second, result, part });
                }
                _ => {}
            }
        }
        let firsts = chains.iter().map(|&it| (it.first, it));
        let seconds = chains.iter().filter(|it| it.first != it.second).map(|&it| (it.second, it));
        Roles {
            up: Lists::grouped(inclusions.iter().map(|&(sub, sup, part)| (sub, (sup, part)))),
            down: Lists::grouped(inclusions.iter().map(|&(sub, sup, part)| (sup, (sub, part)))),
            chains_of: Lists::grouped(firsts.chain(seconds)),
            chains_to: Lists::grouped(chains.iter().map(|&it| (it.result, it))),
            supers: vec![OnceLock::new(); count],
            subs: vec![OnceLock::new(); count],
        }
    }

    pub fn len(&self) -> usize {
        self.supers.len()
    }

    /// The role and all above it, ascending.
    pub fn supers(&self, role: RoleId) -> &[RoleId] {
        self.supers[role].get_or_init(|| closure(&self.up, role))
    }

    /// The role and all below it, ascending.
    pub fn subs(&self, role: RoleId) -> &[RoleId] {
        self.subs[role].get_or_init(|| closure(&self.down, role))
    }

    pub fn is_below(&self, sub: RoleId, sup: RoleId) -> bool {
        sub == sup || self.supers(sub).binary_search(&sup).is_ok()
    }

    /// The parts of a shortest way up from `sub` to `sup`, which must be above it.
    pub fn path(&self, sub: RoleId, mut sup: RoleId) -> Vec<PartId> {
        let reached = walk(&self.up, sub);
        let mut parts = Vec::new();
        while let Some((below, part)) = reached[&sup] {
            parts.push(part);
            sup = below;
        }
        parts.reverse();
        parts
    }

    /// The chains that join a link by `first` and a link by `second`.
    pub fn joining(&self, first: RoleId, second: RoleId) -> impl Iterator<Item = Chain> {
        self.starting(first).filter(move |chain| self.is_below(second, chain.second))
    }

    /// The chains that a link by `role` can begin.
    pub fn starting(&self, role: RoleId) -> impl Iterator<Item = Chain> {
        self.supers(role).iter().flat_map(|&sup| {
            self.chains_of.of(sup).iter().copied().filter(move |chain| chain.first == sup)
        })
    }

    /// Which roles can hold between two elements, if links are made by the given roles alone.
    pub fn fed_by(&self, roles: Vec<RoleId>) -> Vec<bool> {
        self.reach(roles, |role, reached, todo| {
            todo.extend(self.up.of(role).iter().map(|&(sup, _)| sup));
            let fed = |it: &&Chain| reached[it.first] && reached[it.second];
            todo.extend(self.chains_of.of(role).iter().filter(fed).map(|chain| chain.result));
        })
    }

    /// Which roles can take part in a link by one of the given roles.
    pub fn feeding(&self, roles: Vec<RoleId>) -> Vec<bool> {
        self.reach(roles, |role, _, todo| {
            todo.extend(self.down.of(role).iter().map(|&(sub, _)| sub));
            todo.extend(self.chains_to.of(role).iter().flat_map(|it| [it.first, it.second]));
        })
    }

    /// Which roles are at or below one of the given ones.
    pub fn under(&self, roles: Vec<RoleId>) -> Vec<bool> {
        self.reach(roles, |role, _, todo| todo.extend(self.down.of(role).iter().map(|it| it.0)))
    }

    /// Which roles are reached from the given ones, where `follow` adds the next ones.
    pub fn reach(
        &self,
        mut todo: Vec<RoleId>,
        follow: impl Fn(RoleId, &[bool], &mut Vec<RoleId>),
    ) -> Vec<bool> {
        let mut reached = vec![false; self.len()];
        while let Some(role) = todo.pop() {
            if !std::mem::replace(&mut reached[role], true) {
                follow(role, &reached, &mut todo);
            }
        }
        reached
    }
}

fn closure(moves: &Lists<(RoleId, PartId)>, start: RoleId) -> Vec<RoleId> {
    let mut roles: Vec<RoleId> = walk(moves, start).into_keys().collect();
    roles.sort_unstable();
    roles
}

/// The roles that the moves lead to from `start`, each with the last move of a shortest way to it.
fn walk(
    moves: &Lists<(RoleId, PartId)>,
    start: RoleId,
) -> FxHashMap<RoleId, Option<(RoleId, PartId)>> {
    let mut reached = FxHashMap::from_iter([(start, None)]);
    let (mut queue, mut next) = (vec![start], 0);
    while let Some(&role) = queue.get(next) {
        next += 1;
        for &(other, part) in moves.of(role) {
            reached.entry(other).or_insert_with(|| {
                queue.push(other);
                Some((role, part))
            });
        }
    }
    reached
}
