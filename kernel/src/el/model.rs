//! Whether a finite interpretation is a model, by the semantics alone.

use hashbrown::{HashMap, HashSet};
use whycert_certs::Lists;
use whycert_certs::el::{Concept, Element, Goal, Model, Part, PartId, RoleId};

use super::interpretation::Interpretation;
use super::sets::{Set, Sets};
use super::tables::Tables;
use crate::failure::{Cause, Culprit, Result};
use crate::work::{Meter, Work};

/// Checks each model, and says of each goal whether it is false there.
pub(super) fn check_all(
    tables: &Tables,
    models: &[Model],
    goals: &[Goal],
    work: &Work,
) -> Result<Vec<Vec<bool>>> {
    work.keep(models.len().saturating_mul(goals.len()) / 50)?;
    work.map(models, |model| {
        let interpretation = Interpretation::new(tables, model, &mut work.meter())?;
        let (roles, refuted) = work.both(
            || interpretation.check_chains(&mut work.meter()),
            || interpretation.check_concepts(goals, &mut work.meter()),
        );
        roles.and(refuted)
    })
}

impl Interpretation<'_> {
    fn require_each(&self, mut holds: impl FnMut(&Part) -> Result<bool>) -> Result<()> {
        for (position, (part, _)) in PartId::all().zip(&self.tables.parts) {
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
            for z in self.targets.of(s).iter() {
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

    fn satisfies(&self, part: &Part, extensions: &Sets, meter: &mut Meter) -> Result<bool> {
        let mut within = |small: Set, concept| {
            let large = extensions.of(concept);
            meter.spend(1 + 4 * small.elements.len().min(large.elements.len()))?;
            Ok(small.iter().all(|element| large.has(element)))
        };
        match part {
            Part::Sub(sub, sup) => within(extensions.of(*sub), *sup),
            Part::Range(r, range) => within(self.targets.of(*r), *range),
            Part::Disjoint(all) => {
                distinct(all.iter().flat_map(|&it| extensions.of(it).iter()), meter)
            }
            Part::Functional(r) => {
                distinct(self.targets.of(*r).iter().flat_map(|y| self.sources(*r, y)), meter)
            }
            Part::Universal(r) => {
                meter.spend(self.objects as usize)?;
                Ok((0..self.objects).all(|y| self.sources(*r, y).len() == self.objects as usize))
            }
            Part::Key(keyed, roles) => {
                self.satisfies_key(extensions.of(*keyed).elements, roles, meter)
            }
            // An edge counts for every role above its own, and chains are checked separately.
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
        let mut groups: Vec<Vec<Element>> =
            vec![keyed.iter().copied().filter(|x| named.contains(x)).collect()];
        for &role in roles {
            meter.spend(self.into.items().len())?;
            let values =
                self.targets.of(role).iter().filter(|y| *y >= self.objects || named.contains(y));
            let edges: Vec<_> =
                values.flat_map(|y| self.sources(role, y).map(move |x| (x, y))).collect();
            let successors = Lists::grouped(edges.into_iter());
            let mut sharing: HashMap<(usize, Element), Vec<Element>> = HashMap::new();
            for (group, members) in groups.iter().enumerate() {
                for &x in members {
                    meter.store(1 + successors.of(x).len())?;
                    for &y in successors.of(x) {
                        sharing.entry((group, y)).or_default().push(x);
                    }
                }
            }
            groups = sharing.into_values().filter(|group| group.len() > 1).collect();
        }
        Ok(groups.iter().all(|group| group.len() < 2))
    }
}

fn distinct(mut elements: impl Iterator<Item = Element>, meter: &mut Meter) -> Result<bool> {
    let mut seen = HashSet::new();
    let distinct = elements.all(|element| seen.insert(element));
    meter.spend(4 * seen.len()).map(|()| distinct)
}
