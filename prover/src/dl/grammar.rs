//! The chains of an ontology as a grammar, in which a role rewrites to the paths that make it.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::dl::{PartId, Role};

/// `links ⊑ role`: a part, or a part read from its other end.
#[derive(Clone, Debug)]
pub struct Chain {
    pub links: Vec<Role>,
    pub role: Role,
    pub part: PartId,
    pub is_mirrored: bool,
}

/// The chains whose links can all have pairs.
pub struct Grammar {
    pub chains: Vec<Chain>,
    /// By role: the positions of the chains within it, and of those that start with it.
    within: Vec<Vec<usize>>,
    starting: Vec<Vec<usize>>,
    has_pairs: Vec<bool>,
    /// For each path seen, ascending: the roles that it makes, each with the last chain used.
    made: FxHashMap<Vec<Role>, Made>,
    /// A measure of the time spent on paths.
    pub effort: usize,
}

type Made = Rc<[(Role, Option<usize>)]>;

impl Grammar {
    /// Only the `used` roles, of which there are so many in all, are ever on an edge.
    pub fn new(parts: &[(PartId, &[Role], Role)], used: &[Role], roles: usize) -> Grammar {
        let mut waiting = Vec::new();
        for &(part, links, role) in parts {
            waiting.push(Chain { links: links.to_vec(), role, part, is_mirrored: false });
            let links = links.iter().rev().map(|link| link.inverse()).collect();
            waiting.push(Chain { links, role: role.inverse(), part, is_mirrored: true });
        }
        let mut has_pairs = vec![false; roles];
        used.iter()
            .flat_map(|it| [it.0, it.inverse().0])
            .for_each(|it| has_pairs[it as usize] = true);
        let (mut chains, mut before) = (Vec::new(), usize::MAX);
        while chains.len() != before {
            before = chains.len();
            chains.extend(waiting.extract_if(.., |chain| {
                let is_live = chain.links.iter().all(|link| has_pairs[link.0 as usize]);
                has_pairs[chain.role.0 as usize] |= is_live;
                is_live
            }));
        }
        let (mut within, mut starting) = (vec![Vec::new(); roles], vec![Vec::new(); roles]);
        for (position, chain) in chains.iter().enumerate() {
            within[chain.role.0 as usize].push(position);
            starting[chain.links[0].0 as usize].push(position);
        }
        Grammar { chains, within, starting, has_pairs, made: FxHashMap::default(), effort: 0 }
    }

    pub fn has_pairs(&self, role: Role) -> bool {
        self.has_pairs[role.0 as usize]
    }

    /// The positions of the chains that lie within the role.
    pub fn within(&self, role: Role) -> &[usize] {
        &self.within[role.0 as usize]
    }

    /// Whether `part` can come up in rewriting `whole`.
    pub fn is_made_of(&self, whole: Role, part: Role) -> bool {
        let (mut seen, mut waiting) = (FxHashSet::from_iter([whole]), vec![whole]);
        while let Some(role) = waiting.pop() {
            let links = self.within(role).iter().flat_map(|&it| &self.chains[it].links);
            waiting.extend(links.filter(|&&link| seen.insert(link)));
        }
        seen.contains(&part)
    }

    /// Whether a path with these roles makes a pair of `role`.
    pub fn makes(&mut self, path: &[Role], role: Role) -> bool {
        self.made_by(path).binary_search_by_key(&role, |it| it.0).is_ok()
    }

    /// The roles that a path makes, ascending, each with the last chain that this takes.
    pub fn made_by(&mut self, path: &[Role]) -> Made {
        self.effort += path.len();
        if let Some(known) = self.made.get(path) {
            return known.clone();
        }
        let mut made =
            Vec::from_iter(path.first().filter(|_| path.len() == 1).map(|&it| (it, None)));
        for split in 1..path.len() {
            for &(first, _) in self.made_by(&path[..split]).iter() {
                for position in self.starting[first.0 as usize].clone() {
                    let Chain { links, role, .. } = self.chains[position].clone();
                    let is_new = links.len() > 1 && made.iter().all(|it| it.0 != role);
                    if is_new && self.divide(&path[split..], &links[1..]).is_some() {
                        made.push((role, Some(position)));
                    }
                }
            }
        }
        let mut next = 0;
        while let Some(&(below, _)) = made.get(next) {
            for &position in &self.starting[below.0 as usize] {
                let Chain { links, role, .. } = &self.chains[position];
                if links.len() == 1 && made.iter().all(|it| it.0 != *role) {
                    made.push((*role, Some(position)));
                }
            }
            next += 1;
        }
        made.sort_unstable();
        self.made.entry(path.to_vec()).or_insert(made.into()).clone()
    }

    /// The lengths of pieces of the path that make the links in turn, last piece first.
    pub fn divide(&mut self, path: &[Role], links: &[Role]) -> Option<Vec<usize>> {
        let (&first, rest) = links.split_first()?;
        if rest.is_empty() {
            return self.makes(path, first).then(|| vec![path.len()]);
        }
        (1..=path.len().checked_sub(rest.len())?).find_map(|length| {
            let mut lengths = self
                .makes(&path[..length], first)
                .then(|| self.divide(&path[length..], rest))??;
            lengths.push(length);
            Some(lengths)
        })
    }
}
