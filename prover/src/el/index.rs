//! The parts of an ontology, arranged by what triggers them.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use whycert_certs::el::{Concept, ConceptId, Core, Goal, Ontology, Part, PartId, RoleId};
use whycert_certs::{AxiomId, Id, Lists};

use super::concepts::{Concepts, is_nominal};
use super::facts::Rule;
use super::roles::Roles;
use crate::Error;

/// A concept in more conjunctions than this is a hub. Trying them all whenever it is derived would
/// be slow, so each other conjunct waits for the hub instead.
const HUB_SIZE: u32 = 6;
/// Two concepts that are each in more than this are large hubs. Waiting would be slow for both, so
/// the one that is derived later looks for the other.
const LARGE_HUB_SIZE: u32 = 32;

/// How an [`Index::sparing`] saturation gives up. No budget gives this error.
pub const SPARED: Error = Error::TooManyFacts(usize::MAX);

/// To look through so many items of a list costs as much as one search in it.
pub const SCAN: usize = 4;

/// What to do when a context gains a concept.
#[derive(Clone, Copy)]
pub enum Trigger {
    /// This concept follows by this part.
    Told(ConceptId, PartId),
    /// This `HasSelf` follows by this rule, with this part if the rule has one.
    Loop(ConceptId, Rule, PartId),
    /// With this partner, which has the same trigger, it makes this conjunction.
    Pair(ConceptId, ConceptId),
    /// With this hub it makes this conjunction.
    Await(ConceptId, ConceptId),
    /// Others may be waiting for it.
    Hub,
    /// It has [`Index::large_hub_partners`].
    LargeHub,
    /// It is a member of this `Disjoint` part.
    Disjoint(PartId),
}

/// What a saturation reads and never changes.
pub struct Index<'a> {
    cores: [Cow<'a, Core>; 2],
    /// Whether saturations give up on long paths.
    pub is_sparing: bool,
    /// Whether to find every inference, in a way that is right for every subset of the axioms.
    pub tracing: bool,
    pub concepts: Concepts,
    pub roles: Roles,
    pub triggers: Lists<Trigger>,
    /// For each large hub, the large hubs that it makes a conjunction with, ascending, and that conjunction.
    pub large_hub_partners: FxHashMap<ConceptId, Vec<(ConceptId, ConceptId)>>,
    /// For each filler, the existentials that are worth composing, ascending by their roles.
    pub existentials: Lists<(RoleId, ConceptId)>,
    /// Whether a link by each role can arise at all.
    pub live: Vec<bool>,
    /// Whether a link by each role can lead to a composed existential.
    pub observed: Vec<bool>,
    /// For each role, its `HasSelf` if a part or a goal tests for it.
    pub tested_loops: Lists<ConceptId>,
    pub ranges: Lists<(ConceptId, PartId)>,
    pub functional: Lists<PartId>,
    pub universal: Vec<(RoleId, PartId)>,
    pub keys: Vec<PartId>,
    /// The individuals and values.
    pub nominals: Vec<ConceptId>,
    /// Whether any `HasSelf` occurs.
    pub has_loops: bool,
}

/// Where each concept occurs: positive ones are decomposed, negative ones composed.
struct Polarity {
    positive: Vec<bool>,
    negative: Vec<bool>,
}

impl<'a> Index<'a> {
    pub fn new(
        ontology: &'a Ontology,
        asked: &'a Core,
        goals: &[Goal],
        tracing: bool,
    ) -> Index<'a> {
        Index::of_cores([&ontology.core, asked].map(Cow::Borrowed), goals, tracing)
    }

    /// The same, but saturations give up if long paths make them compose far more links than usual.
    pub fn sparing(mut self) -> Index<'a> {
        self.is_sparing = true;
        self
    }

    /// Whether that is why one has failed.
    pub fn has_spared<T>(&self, result: &Result<T, Error>) -> bool {
        result.as_ref().is_err_and(|it| *it == SPARED)
    }

    pub fn of_cores(cores: [Cow<'a, Core>; 2], goals: &[Goal], tracing: bool) -> Index<'a> {
        let concepts = Concepts::new([&cores[0].concepts[..], &cores[1].concepts].concat());
        let role_count = cores[0].roles.len() + cores[1].roles.len();
        let nominals = concepts.iter().filter(|it| is_nominal(it.1)).map(|it| it.0).collect();
        let has_loops = concepts.iter().any(|it| matches!(it.1, Concept::HasSelf(_)));
        let mut index = Index {
            roles: Roles::new(role_count, parts(&cores)),
            cores,
            is_sparing: false,
            tracing,
            nominals,
            has_loops,
            concepts,
            triggers: Lists::default(),
            large_hub_partners: FxHashMap::default(),
            existentials: Lists::default(),
            live: Vec::new(),
            observed: Vec::new(),
            tested_loops: Lists::default(),
            ranges: Lists::default(),
            functional: Lists::default(),
            universal: Vec::new(),
            keys: Vec::new(),
        };
        let mut triggers = Vec::new();
        let Polarity { positive, mut negative } = index.read_parts(goals, &mut triggers);
        index.find_live_roles(&positive);
        index.add_loop_rules(&negative, &mut triggers);
        index.add_key_existentials(&mut negative);
        index.add_compositions(negative, triggers);
        index
    }

    pub fn part(&self, part: PartId) -> &Part {
        &self.entry(part).0
    }

    pub fn axiom(&self, part: PartId) -> Option<AxiomId> {
        self.entry(part).1
    }

    fn entry(&self, part: PartId) -> &(Part, Option<AxiomId>) {
        let [own, asked] = self.cores.each_ref().map(|core| &core.parts);
        own.get(part.index()).unwrap_or_else(|| &asked[part.index() - own.len()])
    }

    /// The members of a `Disjoint` part.
    pub fn members(&self, part: PartId) -> &[ConceptId] {
        match self.part(part) {
            Part::Disjoint(members) => members,
            _ => &[],
        }
    }

    /// The existentials with this filler whose role is among the ascending `roles`, and perhaps more.
    pub fn existentials_by<'b>(
        &'b self,
        roles: &'b [RoleId],
        filler: ConceptId,
    ) -> impl Iterator<Item = (RoleId, ConceptId)> {
        let all = self.existentials.of(filler);
        let (whole, roles) =
            if all.len() > SCAN * roles.len() { (&[][..], roles) } else { (all, &[][..]) };
        whole.iter().chain(roles.iter().flat_map(move |&role| with_key(all, role))).copied()
    }

    /// The parts that make these two concepts disjoint.
    pub fn separating(&self, one: ConceptId, other: ConceptId) -> impl Iterator<Item = PartId> {
        self.triggers.of(one).iter().filter_map(move |trigger| match *trigger {
            Trigger::Disjoint(part) => self.members(part).contains(&other).then_some(part),
            _ => None,
        })
    }

    /// Whether the existence of one element can affect another.
    pub fn existence_matters(&self) -> bool {
        !self.nominals.is_empty() || !self.universal.is_empty()
    }

    /// Whether the links of a saturation are the edges of a model, just as they are.
    pub fn is_plain(&self) -> bool {
        !self.existence_matters()
            && !self.has_loops
            && self.functional.is_empty()
            && !self.has_chained_ranges()
    }

    /// Whether a chain may lead to a role with a range.
    pub fn has_chained_ranges(&self) -> bool {
        let ranged = RoleId::all().zip(self.ranges.iter()).filter(|(_, own)| !own.is_empty());
        let feeds_range = self.roles.feeding(ranged.map(|(role, _)| role).collect());
        self.roles.chains_to.items().iter().any(|chain| feeds_range[chain.result])
    }

    fn read_parts(&mut self, goals: &[Goal], triggers: &mut Vec<(ConceptId, Trigger)>) -> Polarity {
        let mut positive = vec![false; self.concepts.len()];
        let mut negative = positive.clone();
        let (mut ranges, mut functional) = (Vec::new(), Vec::new());
        for (part, content) in parts(&self.cores) {
            match *content {
                Part::Sub(sub, sup) => {
                    negative[sub] = true;
                    positive[sup] = true;
                    triggers.push((sub, Trigger::Told(sup, part)));
                }
                Part::Disjoint(ref members) => {
                    for &member in members {
                        negative[member] = true;
                        triggers.push((member, Trigger::Disjoint(part)));
                    }
                }
                Part::Range(role, range) => {
                    positive[range] = true;
                    ranges.push((role, (range, part)));
                }
                Part::Key(class, _) => {
                    negative[class] = true;
                    self.keys.push(part);
                }
                Part::Universal(role) => self.universal.push((role, part)),
                Part::Functional(role) => functional.push((role, part)),
                Part::SubRole(..) | Part::Chain(..) => {}
            }
        }
        self.ranges = Lists::grouped(ranges.into_iter());
        self.functional = Lists::grouped(functional.into_iter());
        for &(sub, sup) in goals.iter().flat_map(|goal| &goal.inclusions) {
            positive[sub] = true;
            negative[sup] = true;
        }
        self.mark_inside(&mut positive);
        self.mark_inside(&mut negative);
        Polarity { positive, negative }
    }

    fn mark_inside(&self, marked: &mut [bool]) {
        for (id, concept) in self.concepts.iter().rev() {
            match concept {
                _ if !marked[id] => {}
                Concept::And(left, right) => {
                    marked[left] = true;
                    marked[right] = true;
                }
                Concept::Some(_, filler) => marked[filler] = true,
                _ => {}
            }
        }
    }

    fn find_live_roles(&mut self, positive: &[bool]) {
        let linking = self.concepts.iter().filter_map(|(id, concept)| match concept {
            Concept::Some(role, _) | Concept::HasSelf(role) if positive[id] => Some(role),
            _ => None,
        });
        let universal = self.universal.iter().map(|&(role, _)| role);
        self.live = self.roles.fed_by(linking.chain(universal).collect());
    }

    /// Adds the ways in which a tested `HasSelf` can follow.
    fn add_loop_rules(&mut self, negative: &[bool], triggers: &mut Vec<(ConceptId, Trigger)>) {
        if !self.has_loops {
            return;
        }
        let tested: Vec<(RoleId, ConceptId)> = (self.concepts.iter())
            .filter_map(|(id, concept)| match concept {
                Concept::HasSelf(role) if negative[id] => Some((role, id)),
                _ => None,
            })
            .filter(|&(role, _)| self.live[role])
            .collect();
        let watched = self.roles.feeding(tested.iter().map(|&(role, _)| role).collect());
        let concepts = &mut self.concepts;
        for role in RoleId::below(watched.len()).filter(|&role| watched[role]) {
            let own = concepts.intern(Concept::HasSelf(role));
            for &(sub, part) in self.roles.down.of(role) {
                let premise = concepts.intern(Concept::HasSelf(sub));
                triggers.push((premise, Trigger::Loop(own, Rule::SelfSubRole, part)));
            }
            for chain in self.roles.chains_to.of(role) {
                let [first, second] =
                    [chain.first, chain.second].map(|it| concepts.intern(Concept::HasSelf(it)));
                let both = concepts.intern(Concept::And(first, second));
                triggers.push((both, Trigger::Loop(own, Rule::SelfChain, chain.part)));
            }
        }
        for &(role, own) in &tested {
            for &individual in &self.nominals {
                if !concepts.is_data(individual) {
                    let back = concepts.intern(Concept::Some(role, individual));
                    let both = concepts.intern(Concept::And(individual, back));
                    triggers.push((both, Trigger::Loop(own, Rule::SelfIntro, PartId(0))));
                }
            }
        }
        self.tested_loops = Lists::grouped(tested.into_iter());
    }

    /// Makes `∃r.{v}` negative for each role of a key and each named `v`.
    fn add_key_existentials(&mut self, negative: &mut Vec<bool>) {
        let mut added = Vec::new();
        for &key in &self.keys {
            let Part::Key(_, roles) = self.part(key).clone() else { continue };
            for role in roles {
                for &value in &self.nominals {
                    if self.concepts.get(value) != Concept::Anonymous {
                        added.push(self.concepts.intern(Concept::Some(role, value)));
                    }
                }
            }
        }
        negative.resize(self.concepts.len(), false);
        added.into_iter().for_each(|concept| negative[concept] = true);
    }

    fn add_compositions(
        &mut self,
        mut negative: Vec<bool>,
        mut triggers: Vec<(ConceptId, Trigger)>,
    ) {
        if self.has_loops {
            triggers.iter().for_each(|&(premise, _)| negative[premise] = true);
            self.mark_inside(&mut negative);
        }
        let (mut conjunctions, mut existentials) = (Vec::new(), Vec::new());
        let mut uses = vec![0_u32; self.concepts.len()];
        for (id, concept) in self.concepts.iter().filter(|&(id, _)| negative[id]) {
            match concept {
                Concept::And(left, right) => {
                    uses[left] += 1;
                    uses[right] += 1;
                    conjunctions.push((left, right, id));
                }
                Concept::Some(role, filler) => existentials.push((filler, (role, id))),
                _ => {}
            }
        }
        for (left, right, both) in conjunctions {
            let (rare, common) = match uses[left] <= uses[right] {
                true => (left, right),
                false => (right, left),
            };
            if uses[rare] > LARGE_HUB_SIZE {
                self.large_hub_partners.entry(rare).or_default().push((common, both));
                self.large_hub_partners.entry(common).or_default().push((rare, both));
            } else if uses[common] > HUB_SIZE {
                triggers.push((rare, Trigger::Await(common, both)));
            } else {
                triggers.push((rare, Trigger::Pair(common, both)));
                triggers.push((common, Trigger::Pair(rare, both)));
            }
        }
        let hubs = ConceptId::all().zip(uses).filter(|&(_, uses)| uses > HUB_SIZE);
        triggers.extend(hubs.map(|(hub, _)| (hub, Trigger::Hub)));
        for (&large_hub, partners) in &mut self.large_hub_partners {
            partners.sort_unstable();
            triggers.push((large_hub, Trigger::LargeHub));
        }
        existentials.sort_by_key(|&(_, (role, _))| role);
        self.triggers = Lists::grouped(triggers.iter().copied());
        self.observed = self.roles.feeding(existentials.iter().map(|it| it.1.0).collect());
        self.existentials = Lists::grouped(existentials.iter().copied());
    }
}

/// The pairs of an ascending list that start with `key`.
pub fn with_key<K: Id, T>(pairs: &[(K, T)], key: K) -> impl Iterator<Item = &(K, T)> {
    pairs[pairs.partition_point(|it| it.0 < key)..].iter().take_while(move |it| it.0 == key)
}

fn parts<'c>(cores: &'c [Cow<Core>; 2]) -> impl Iterator<Item = (PartId, &'c Part)> {
    PartId::all().zip(cores.iter().flat_map(|core| &core.parts).map(|(part, _)| part))
}
