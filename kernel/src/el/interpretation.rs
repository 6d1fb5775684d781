//! A finite interpretation, and the extension of each concept in it.

use whycert_certs::Lists;
use whycert_certs::el::{Concept, ConceptId, Element, Model, Part, RoleId, Sort};

use super::sets::{Set, Sets};
use super::tables::Tables;
use crate::failure::Cause::IllFormedModel;
use crate::failure::{Cause, Result, at, id, require, require_ascending};
use crate::work::Meter;

pub(super) struct Interpretation<'a> {
    pub tables: &'a Tables<'a>,
    pub objects: Element,
    elements: Element,
    /// For each name, its elements.
    pub members: Lists<Element>,
    /// For each element, its predecessors, ascending. Every `SubRole` part is true of these.
    pub into: Lists<(RoleId, Element)>,
    /// For each role, the elements with a predecessor.
    pub targets: Sets,
}

impl<'a> Interpretation<'a> {
    pub fn new(tables: &'a Tables, model: &Model, meter: &mut Meter) -> Result<Self> {
        meter.spend(4 * (tables.concepts.all.len() + tables.parts.len() + tables.roles.len()))?;
        let (objects, elements) = (model.objects, id(model.names.len())?);
        require(0 < objects && objects <= elements, IllFormedModel)?;
        require(model.edges.len() == objects as usize, Cause::WrongLength)?;
        let sort = |element| if element < objects { Sort::Object } else { Sort::Data };
        for (element, names) in (0..).zip(model.names.iter()) {
            require_ascending(names)?;
            for &name in names {
                use Concept::{Anonymous, Class, Datatype, Individual, StandIn, Value};
                let fits = match tables.concepts.get(name)? {
                    Class | StandIn | Individual | Anonymous => sort(element) == Sort::Object,
                    Datatype | Value => sort(element) == Sort::Data,
                    _ => false,
                };
                require(fits, IllFormedModel)?;
            }
        }
        for &(role, target) in model.edges.items() {
            let fits = target < elements && *at(&tables.roles, role)? == sort(target);
            require(fits, IllFormedModel)?;
        }
        let names = (0..).zip(model.names.iter());
        let members = Lists::grouped(names.flat_map(|(x, all)| all.iter().map(move |&it| (it, x))));
        let edges = (0..).zip(model.edges.iter());
        let listed =
            Lists::grouped(edges.flat_map(|(x, all)| all.iter().map(move |&(r, y)| (y, (r, x)))));
        let above = Lists::grouped(tables.parts.iter().filter_map(|(part, _)| match *part {
            Part::SubRole(sub, sup) => Some((sub, sup)),
            _ => None,
        }));
        let (mut into, mut targets, mut edges) = (Lists::default(), Vec::new(), Vec::new());
        let (mut last_joined, mut pending) = (vec![None; tables.roles.len()], Vec::new());
        for (target, listed) in (0..).zip(listed.iter()) {
            pending.extend_from_slice(listed);
            while let Some((role, source)) = pending.pop() {
                if last_joined[role].replace((source, target)) != Some((source, target)) {
                    edges.push((role, source));
                    meter.store(usize::from(edges.len() % 6 == 1) + above.of(role).len() / 50)?;
                    pending.extend(above.of(role).iter().map(|&role| (role, source)));
                }
            }
            edges.sort_unstable_by_key(|&(role, source)| {
                u64::from(role.0) << 32 | u64::from(source)
            });
            edges.dedup();
            targets.extend(edges.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, target)));
            into.push(edges.drain(..));
        }
        let by_role = Lists::grouped(targets.iter().copied());
        let mut targets = Sets::default();
        by_role.iter().for_each(|elements| targets.push(elements));
        Ok(Interpretation { tables, objects, elements, members, into, targets })
    }

    /// The elements from which `role` leads to `target`, ascending.
    pub fn sources(&self, role: RoleId, target: Element) -> impl ExactSizeIterator<Item = Element> {
        let edges = self.into.of(target);
        let edges = &edges[edges.partition_point(|edge| edge.0 < role)..];
        edges[..edges.partition_point(|edge| edge.0 == role)].iter().map(|edge| edge.1)
    }

    pub fn extensions(&self, meter: &mut Meter) -> Result<Sets> {
        let mut extensions = Sets::default();
        let mut last_added_to: Vec<Option<ConceptId>> = vec![None; self.objects as usize];
        for (name, concept) in self.tables.concepts.numbered() {
            let set: Vec<Element> = match concept {
                Concept::Thing => (0..self.objects).collect(),
                Concept::Literal => (self.objects..self.elements).collect(),
                Concept::And(c, d) => {
                    intersection(extensions.of(c), extensions.of(d), meter)?.collect()
                }
                Concept::Some(r, c) => {
                    let mut set = Vec::new();
                    for y in intersection(self.targets.of(r), extensions.of(c), meter)? {
                        let sources = self.sources(r, y);
                        meter.spend(10 + sources.len())?;
                        let is_new =
                            |&x: &Element| last_added_to[x as usize].replace(name) != Some(name);
                        set.extend(sources.filter(is_new));
                    }
                    set.sort_unstable();
                    set
                }
                Concept::HasSelf(r) => {
                    meter.spend(self.into.items().len())?;
                    let is_loop = |&x: &Element| self.into.of(x).binary_search(&(r, x)).is_ok();
                    self.targets.of(r).iter().filter(is_loop).collect()
                }
                // `Nothing` is in no element's list, and `Only` is not in these tables.
                _ => self.members.of(name).to_vec(),
            };
            require(set.len() == 1 || !self.tables.concepts.is_nominal(name), IllFormedModel)?;
            meter.store(set.len() / 8)?;
            extensions.push(&set);
        }
        Ok(extensions)
    }
}

fn intersection<'a>(
    a: Set<'a>,
    b: Set<'a>,
    meter: &mut Meter,
) -> Result<impl Iterator<Item = Element> + use<'a>> {
    let (small, large) = if a.elements.len() <= b.elements.len() { (a, b) } else { (b, a) };
    meter.spend(1 + 4 * small.elements.len())?;
    Ok(small.iter().filter(move |&element| large.has(element)))
}
