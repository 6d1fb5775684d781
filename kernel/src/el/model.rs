//! Whether a finite interpretation is a model, by the semantics alone.

use hashbrown::{HashMap, HashSet};
use whycert_certs::Lists;
use whycert_certs::el::{Concept, ConceptId, Element, Goal, Model, Part, RoleId, Sort};

use super::tables::Tables;
use crate::failure::Cause::IllFormedModel;
use crate::failure::{Cause, Culprit, Result, at, id, require, require_ascending};
use crate::work::{Meter, Work};

/// An ascending set of elements.
type Set = Vec<Element>;

/// Checks each model, and says of each goal whether it is false there.
pub(super) fn check_all(
    tables: &Tables,
    models: &[Model],
    goals: &[Goal],
    work: &Work,
) -> Result<Vec<Vec<bool>>> {
    if models.is_empty() {
        return Ok(Vec::new());
    }
    let above = role_closure(tables, &mut work.meter())?;
    work.map(models, |model| {
        let interpretation = Interpretation::new(tables, model, &above, &mut work.meter())?;
        let (roles, refuted) = work.both(
            || interpretation.check_chains(&mut work.meter()),
            || interpretation.check_concepts(goals, &mut work.meter()),
        );
        roles.and(refuted)
    })
}

/// For each role: itself, and the roles that `SubRole` parts put above it.
fn role_closure(tables: &Tables, meter: &mut Meter) -> Result<Lists<RoleId>> {
    let told = Lists::grouped(tables.parts.iter().filter_map(|(part, _)| match *part {
        Part::SubRole(sub, sup) => Some((sub, sup)),
        _ => None,
    }));
    let mut closure = Lists::default();
    for role in 0..id(tables.roles.len())? {
        let mut found: HashSet<RoleId> = HashSet::from([role]);
        let mut pending = vec![role];
        while let Some(role) = pending.pop() {
            meter.store(1 + told.of(role).len() / 50)?;
            pending.extend(told.of(role).iter().filter(|&&above| found.insert(above)));
        }
        closure.push(found);
    }
    Ok(closure)
}

struct Interpretation<'a> {
    tables: &'a Tables<'a>,
    objects: Element,
    elements: Element,
    /// For each name, its elements.
    members: Lists<Element>,
    /// For each element, its predecessors, ascending. Every `SubRole` part is true of these.
    into: Lists<(RoleId, Element)>,
    /// For each role, the elements with a predecessor, ascending.
    targets: Lists<Element>,
}

impl<'a> Interpretation<'a> {
    fn new(
        tables: &'a Tables,
        model: &Model,
        above: &Lists<RoleId>,
        meter: &mut Meter,
    ) -> Result<Interpretation<'a>> {
        meter.spend(4 * (tables.concepts.all.len() + tables.parts.len()))?;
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
            require(
                target < elements && *at(&tables.roles, role)? == sort(target),
                IllFormedModel,
            )?;
        }
        let names = (0..).zip(model.names.iter());
        let members = Lists::grouped(names.flat_map(|(x, all)| all.iter().map(move |&it| (it, x))));
        let edges = (0..).zip(model.edges.iter());
        let listed =
            Lists::grouped(edges.flat_map(|(x, all)| all.iter().map(move |&(r, y)| (y, (r, x)))));
        let (mut into, mut targets, mut edges) = (Lists::default(), Vec::new(), Vec::new());
        for (target, listed) in (0..).zip(listed.iter()) {
            for &(role, source) in listed {
                meter.store(above.of(role).len().div_ceil(6))?;
                edges.extend(above.of(role).iter().map(|&role| (role, source)));
            }
            edges.sort_unstable_by_key(|&(role, source)| u64::from(role) << 32 | u64::from(source));
            edges.dedup();
            targets.extend(edges.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, target)));
            into.push(edges.drain(..));
        }
        let targets = Lists::grouped(targets.iter().copied());
        Ok(Interpretation { tables, objects, elements, members, into, targets })
    }

    /// The elements from which `role` leads to `target`, ascending.
    fn sources(&self, role: RoleId, target: Element) -> impl ExactSizeIterator<Item = Element> {
        let edges = self.into.of(target);
        let edges = &edges[edges.partition_point(|edge| edge.0 < role)..];
        edges[..edges.partition_point(|edge| edge.0 == role)].iter().map(|edge| edge.1)
    }

    fn require_each(&self, mut holds: impl FnMut(&Part) -> Result<bool>) -> Result<()> {
        for (position, (part, _)) in (0..).zip(&self.tables.parts) {
            if !holds(part)? {
                return Err(Cause::AxiomFails.blaming(Culprit::Part(position)));
            }
        }
        Ok(())
    }

    fn check_chains(&self, meter: &mut Meter) -> Result<()> {
        let mut reaches = vec![false; self.objects as usize];
        self.require_each(|part| {
            let &Part::Chain(r, s, t) = part else { return Ok(true) };
            for &z in self.targets.of(s) {
                meter.spend(10 + self.sources(t, z).len())?;
                self.sources(t, z).for_each(|x| reaches[x as usize] = true);
                for y in self.sources(s, z) {
                    let mut starts = self.sources(r, y);
                    meter.spend(10 + starts.len())?;
                    if !starts.all(|x| reaches[x as usize]) {
                        return Ok(false);
                    }
                }
                self.sources(t, z).for_each(|x| reaches[x as usize] = false);
            }
            Ok(true)
        })
    }

    /// Checks the parts that are not chains, and says of each goal whether it is false.
    fn check_concepts(&self, goals: &[Goal], meter: &mut Meter) -> Result<Vec<bool>> {
        let extensions = self.extensions(meter)?;
        self.require_each(|part| self.satisfies(part, &extensions, meter))?;
        let refute = |goal: &Goal| -> Result<bool> {
            let mut holds = true;
            for &(sub, sup) in &goal.inclusions {
                holds &= self.satisfies(&Part::Sub(sub, sup), &extensions, meter)?;
            }
            Ok(!holds)
        };
        goals.iter().map(refute).collect()
    }

    fn extensions(&self, meter: &mut Meter) -> Result<Lists<Element>> {
        let mut extensions = Lists::default();
        let mut last_added_to: Vec<Option<ConceptId>> = vec![None; self.objects as usize];
        for (name, concept) in self.tables.concepts.numbered() {
            let set: Set = match concept {
                Concept::Thing => (0..self.objects).collect(),
                Concept::Literal => (self.objects..self.elements).collect(),
                Concept::And(c, d) => intersection(extensions.of(c), extensions.of(d), meter)?,
                Concept::Some(r, c) => {
                    let mut set = Set::new();
                    for y in intersection(self.targets.of(r), extensions.of(c), meter)? {
                        let sources = self.sources(r, y);
                        meter.spend(10 + sources.len())?;
                        set.extend(
                            sources
                                .filter(|&x| last_added_to[x as usize].replace(name) != Some(name)),
                        );
                    }
                    set.sort_unstable();
                    set
                }
                Concept::HasSelf(r) => {
                    meter.spend(self.into.items().len())?;
                    let is_loop = |&x: &Element| self.into.of(x).binary_search(&(r, x)).is_ok();
                    self.targets.of(r).iter().copied().filter(is_loop).collect()
                }
                // `Nothing` is in no element's list, and `Only` is not in these tables.
                _ => self.members.of(name).to_vec(),
            };
            require(set.len() == 1 || !self.tables.concepts.is_nominal(name), IllFormedModel)?;
            meter.store(set.len() / 8)?;
            extensions.push(set);
        }
        Ok(extensions)
    }

    fn satisfies(
        &self,
        part: &Part,
        extensions: &Lists<Element>,
        meter: &mut Meter,
    ) -> Result<bool> {
        let mut within = |small: &[Element], concept| -> Result<bool> {
            Ok(intersection(small, extensions.of(concept), meter)?.len() == small.len())
        };
        match part {
            Part::Sub(sub, sup) => within(extensions.of(*sub), *sup),
            Part::Range(r, range) => within(self.targets.of(*r), *range),
            Part::Disjoint(all) => {
                distinct(all.iter().flat_map(|&it| extensions.of(it)).copied(), meter)
            }
            Part::Functional(r) => {
                distinct(self.targets.of(*r).iter().flat_map(|&y| self.sources(*r, y)), meter)
            }
            Part::Universal(r) => {
                meter.spend(self.objects as usize)?;
                Ok((0..self.objects).all(|y| self.sources(*r, y).len() == self.objects as usize))
            }
            Part::Key(keyed, roles) => self.satisfies_key(extensions.of(*keyed), roles, meter),
            // The first hold by construction, and the second are checked on their own.
            Part::SubRole(..) | Part::Chain(..) => Ok(true),
        }
    }

    /// Splits the keyed named objects into groups that share a successor, role by role. The key
    /// holds if no group of two is left.
    fn satisfies_key(
        &self,
        keyed: &[Element],
        roles: &[RoleId],
        meter: &mut Meter,
    ) -> Result<bool> {
        meter.spend(self.tables.concepts.all.len() + keyed.len())?;
        let individuals = self.tables.concepts.numbered().filter(|it| it.1 == Concept::Individual);
        let named: HashSet<Element> =
            individuals.flat_map(|it| self.members.of(it.0)).copied().collect();
        let mut groups: Vec<Set> =
            vec![keyed.iter().copied().filter(|x| named.contains(x)).collect()];
        for &role in roles {
            meter.spend(self.into.items().len())?;
            let values =
                self.targets.of(role).iter().filter(|&y| *y >= self.objects || named.contains(y));
            let successors = Lists::grouped(
                values
                    .flat_map(|&y| self.sources(role, y).map(move |x| (x, y)))
                    .collect::<Vec<_>>()
                    .into_iter(),
            );
            let mut sharing: HashMap<(usize, Element), Set> = HashMap::new();
            for (group, members) in groups.iter().enumerate() {
                for &x in members {
                    meter.store(1 + successors.of(x).len())?;
                    successors
                        .of(x)
                        .iter()
                        .for_each(|&y| sharing.entry((group, y)).or_default().push(x));
                }
            }
            groups = sharing.into_values().filter(|group| group.len() > 1).collect();
        }
        Ok(groups.iter().all(|group| group.len() < 2))
    }
}

fn intersection(a: &[Element], b: &[Element], meter: &mut Meter) -> Result<Set> {
    let (small, large) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    meter.spend(1 + 4 * small.len())?;
    Ok(small.iter().copied().filter(|element| large.binary_search(element).is_ok()).collect())
}

fn distinct(mut elements: impl Iterator<Item = Element>, meter: &mut Meter) -> Result<bool> {
    let mut seen = HashSet::new();
    let distinct = elements.all(|element| seen.insert(element));
    meter.spend(4 * seen.len()).map(|()| distinct)
}
