//! Keys: named individuals that agree on all of a key's roles are the same.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use whycert_certs::el::{Concept, ConceptId, Part, PartId, RoleId};

use super::Saturation;
use crate::Error;
use crate::el::facts::{FactId, Item, Kind, Reason, Rule};
use crate::el::store::Message;

/// The applications so far: the key, what was agreed on, and the two individuals.
pub type Fired = FxHashSet<(PartId, ConceptId, ConceptId, ConceptId)>;

/// Individuals that agree so far, each with its fact `{a} ⊑ C ⊓ ∃r1.{v1} ⊓ …`.
type Group = Vec<(ConceptId, FactId)>;

impl Saturation<'_> {
    /// Applies every key. Tells whether that gave any context work.
    pub(super) fn apply_keys(&mut self) -> Result<bool, Error> {
        let before = self.keys.len();
        for &key in &self.index.keys {
            let Part::Key(class, roles) = self.index.part(key) else { continue };
            let store = &self.store;
            let named = self.index.nominals.iter().copied();
            let members = named
                .filter(|&it| store.concepts.get(it) == Concept::Individual)
                .filter_map(|it| Some((it, store.find(store.root(it), *class)?)));
            let mut groups: Vec<Group> = vec![members.collect()];
            for &role in roles {
                let mut finer = Vec::new();
                for group in &groups {
                    self.check_budget()?;
                    self.split(group, role, &mut finer);
                }
                if !self.index.tracing {
                    let mut seen = FxHashSet::default();
                    finer.retain(|it| seen.insert(it.iter().map(|it| it.0).collect::<Vec<_>>()));
                }
                groups = finer;
            }
            groups.iter().for_each(|group| self.identify(key, group));
        }
        Ok(self.keys.len() > before)
    }

    /// Adds a group for each successor by `role` that several members share.
    fn split(&mut self, group: &Group, role: RoleId, finer: &mut Vec<Group>) {
        let store = &mut self.store;
        let mut sharing = BTreeMap::<ConceptId, Vec<_>>::new();
        for &(individual, agreed) in group {
            for (fact, some) in store.all(store.root(individual), Kind::Holds) {
                if let Concept::Some(by, value) = store.concepts.get(some)
                    && by == role
                    && matches!(store.concepts.get(value), Concept::Individual | Concept::Value)
                {
                    sharing.entry(some).or_default().push((individual, agreed, fact));
                }
            }
        }
        for (some, members) in sharing.into_iter().filter(|(_, members)| members.len() > 1) {
            let conjoin = |(individual, agreed, fact)| {
                let both =
                    store.concepts.intern(Concept::And(store.facts.item(agreed).concept(), some));
                let reason = Reason::new(Rule::AndIntro, agreed, fact);
                (individual, store.facts.push(Item::holds(both), reason))
            };
            finer.push(members.into_iter().map(conjoin).collect());
        }
    }

    fn identify(&mut self, key: PartId, group: &Group) {
        // One member stands for all, unless it may be missing from a subset of the axioms.
        let anchors = if self.index.tracing { group.len() } else { 1 };
        for (position, &(anchor, anchor_fact)) in group.iter().enumerate().take(anchors) {
            let agreed = self.store.facts.item(anchor_fact);
            for &(other, fact) in &group[position + 1..] {
                if self.keys.insert((key, agreed.concept(), anchor, other)) {
                    let cite =
                        self.store.facts.push(agreed, Reason::new(Rule::Cite, anchor_fact, key));
                    let same = Item::new(Kind::Inherited, anchor);
                    let message = Message::Fact(same, Reason::new(Rule::Key, fact, cite));
                    self.send(self.store.root(other), message);
                }
            }
        }
    }
}
