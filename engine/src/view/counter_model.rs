//! The element of a checked counter-model that shows why an OWL goal does not follow.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use whycert_certs::el::{Concept, ConceptId, Element, Model, Part, RoleId};
use whycert_certs::{Claim, GoalId, Lists};
use whycert_syntax::Document;
use whycert_verdict::Checked;

use super::{Concepts, dl_example};
use crate::asserted::{self, reachable};

/// Something that is in one class and not in another, in a model of all the axioms.
///
/// The kernel has seen that there is such an element. Which one is shown is worked out here.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CounterExample {
    /// The position of the model in the evidence.
    pub model: u32,
    /// The element.
    pub element: Element,
    /// The size of the model.
    pub elements: usize,
    /// The class expression that it is in.
    pub is: String,
    /// The class expression that it is not in: the smallest part of the goal that fails.
    pub is_not: String,
    /// The most specific named classes that it is in, and the individuals that it is.
    pub names: Vec<String>,
    /// What it is related to.
    pub successors: Vec<Successor>,
}

/// An edge from a [`CounterExample`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Successor {
    /// The property.
    pub property: String,
    /// The most specific named classes that the other end is in, and its individuals and values.
    pub names: Vec<String>,
}

impl Successor {
    /// Leaves out a link if another by the same property leads to all its classes and more.
    pub(super) fn most_specific(
        classes: &Lists<ConceptId>,
        mut links: Vec<(Element, String)>,
        names: impl Fn(Element) -> Vec<String>,
    ) -> Vec<Successor> {
        links.sort_by_key(|it| Reverse(classes.of(it.0).len()));
        let mut kept = BTreeMap::<String, Vec<Element>>::new();
        for (to, property) in links {
            let covers = |&it: &Element| {
                classes.of(to).iter().all(|name| classes.of(it).binary_search(name).is_ok())
            };
            let ends = kept.entry(property).or_default();
            ends.extend((!ends.iter().any(covers)).then_some(to));
        }
        let successors = kept.iter().flat_map(|(property, ends)| {
            ends.iter().map(|&to| Successor { property: property.clone(), names: names(to) })
        });
        BTreeSet::from_iter(successors).into_iter().collect()
    }
}

/// The classes that the ontology puts each name in. Names have the same ids in both of its forms.
pub struct Parents(Lists<ConceptId>);

impl Parents {
    /// It reads the whole ontology, so one serves all the goals of a certificate.
    pub fn of(checked: &Checked) -> Parents {
        match checked.document() {
            Document::Owl(ontology) => Parents(asserted::parents(ontology)),
            Document::Datalog(_) => Parents(Lists::default()),
        }
    }

    /// Leaves out each name that is asserted, in any number of steps, to be above another.
    pub(super) fn most_specific(&self, names: &[ConceptId]) -> Vec<ConceptId> {
        let parents = |it| self.0.of(it).iter().copied();
        let mut kept = BTreeSet::from_iter(names.iter().copied());
        for &name in names {
            if kept.contains(&name) {
                for above in reachable(parents(name), parents).into_iter().filter(|&it| it != name)
                {
                    kept.remove(&above);
                }
            }
        }
        kept.into_iter().collect()
    }
}

impl CounterExample {
    /// For an OWL goal that was verified not to be entailed.
    pub fn of(checked: &Checked, parents: &Parents, goal: GoalId) -> Option<CounterExample> {
        let mut claims =
            checked.verified.certificate().claims.iter().zip(checked.verified.outcomes());
        let position = claims.find_map(|(claim, outcome)| match *claim {
            Claim::NotEntailed { goal: own, model } if own == goal && outcome.is_ok() => {
                Some(model)
            }
            _ => None,
        })?;
        if let Some((dl, evidence)) = checked.dl() {
            return dl_example::counter_example(
                dl,
                parents,
                position,
                evidence.models.get(position as usize)?,
                goal,
            );
        }
        let concepts = Concepts::of(checked)?;
        let Concepts { asked, questions, evidence, .. } = concepts;
        let model = evidence.models.get(position as usize)?;
        let mut reading =
            Reading { model, concepts, sub_roles: OnceCell::new(), extensions: BTreeMap::new() };
        let (sub, mut sup, element) =
            questions.goals[goal as usize].inclusions.iter().find_map(|&(sub, sup)| {
                reading.evaluate([sub, sup]);
                let outside = reading
                    .elements()
                    .filter(|&it| reading.holds(sub, it) && !reading.holds(sup, it));
                Some((sub, sup, outside.min_by_key(|&it| model.names.of(it).len())?))
            })?;
        while let Concept::And(left, right) = concepts.get(sup) {
            sup = if reading.holds(left, element) { right } else { left };
        }

        let text = |concept| concepts.text(concept);
        let names = |element| concepts.named(&parents.most_specific(model.names.of(element)));
        let links = model.edges.of(element).iter().map(|&(role, to)| (to, asked.role_text(role)));
        let successors = Successor::most_specific(&model.names, links.collect(), names);
        Some(CounterExample {
            model: position,
            element,
            elements: model.names.len(),
            is: text(sub),
            is_not: text(sup),
            names: names(element),
            successors,
        })
    }

    /// For any element of the same model: its names, and each of its links with the other end.
    pub fn around(
        &self,
        checked: &Checked,
        parents: &Parents,
        element: Element,
    ) -> (Vec<String>, Vec<(Element, Successor)>) {
        let named = |links: Vec<(Element, String)>, names: &dyn Fn(Element) -> Vec<String>| {
            let link = |(to, property)| (to, Successor { property, names: names(to) });
            (names(element), links.into_iter().map(link).collect())
        };
        if let Some((dl, evidence)) = checked.dl() {
            let model = &evidence.models[self.model as usize];
            let links = dl_example::links(dl, model, element);
            return named(links, &|it| dl_example::names(dl, parents, model, it));
        }
        let Some(concepts) = Concepts::of(checked) else { return Default::default() };
        let model = &concepts.evidence.models[self.model as usize];
        let links =
            model.edges.of(element).iter().map(|&(role, to)| (to, concepts.asked.role_text(role)));
        named(links.collect(), &|it| concepts.named(&parents.most_specific(model.names.of(it))))
    }
}

struct Reading<'a> {
    model: &'a Model,
    concepts: Concepts<'a>,
    /// Each role with a role directly below it, once a goal has a role.
    sub_roles: OnceCell<BTreeSet<(RoleId, RoleId)>>,
    extensions: BTreeMap<ConceptId, Vec<bool>>,
}

impl Reading<'_> {
    /// Works out the extensions of the concepts and of their parts, which have lower ids.
    fn evaluate(&mut self, concepts: [ConceptId; 2]) {
        let (mut needed, mut waiting) = (BTreeSet::new(), concepts.to_vec());
        while let Some(concept) = waiting.pop() {
            if !self.extensions.contains_key(&concept) && needed.insert(concept) {
                match self.concepts.get(concept) {
                    Concept::And(left, right) => waiting.extend([left, right]),
                    Concept::Some(_, filler) => waiting.push(filler),
                    _ => {}
                }
            }
        }
        for id in needed {
            let concept = self.concepts.get(id);
            let roles = match concept {
                Concept::Some(role, _) | Concept::HasSelf(role) => self.roles_below(role),
                _ => BTreeSet::new(),
            };
            let successors =
                |it| self.model.edges.of(it).iter().filter(|edge| roles.contains(&edge.0));
            let holds = |it: Element| match concept {
                Concept::Thing => it < self.model.objects,
                Concept::Literal => it >= self.model.objects,
                Concept::And(left, right) => self.holds(left, it) && self.holds(right, it),
                Concept::Some(_, filler) => successors(it).any(|edge| self.holds(filler, edge.1)),
                Concept::HasSelf(_) => successors(it).any(|edge| edge.1 == it),
                _ => self.model.names.of(it).binary_search(&id).is_ok(),
            };
            let extension = self.elements().map(holds).collect();
            self.extensions.insert(id, extension);
        }
    }

    fn roles_below(&self, role: RoleId) -> BTreeSet<RoleId> {
        let sub_roles = self.sub_roles.get_or_init(|| {
            let cores = [&self.concepts.ontology.core, &self.concepts.questions.core];
            let inverted = |(part, _): &(Part, _)| match *part {
                Part::SubRole(sub, sup) => Some((sup, sub)),
                _ => None,
            };
            cores.iter().flat_map(|core| &core.parts).filter_map(inverted).collect()
        });
        let (mut below, mut waiting) = (BTreeSet::new(), vec![role]);
        while let Some(role) = waiting.pop() {
            if below.insert(role) {
                let own = sub_roles.range((role, RoleId(0))..=(role, RoleId::MAX));
                waiting.extend(own.map(|it| it.1));
            }
        }
        below
    }

    fn holds(&self, concept: ConceptId, element: Element) -> bool {
        self.extensions[&concept][element as usize]
    }

    fn elements(&self) -> std::ops::Range<Element> {
        0..self.model.names.len() as Element
    }
}
