//! Looks the citations of a certificate up in an edited ontology, and renumbers what still stands.

use hashbrown::{HashMap, HashSet};
use whycert_certs::citations::OfOntology;
use whycert_certs::el::{Concept, ConceptId, Evidence, Part, PartId, RoleId, Step};
use whycert_certs::{AxiomId, Lists, StepId, Text};
use whycert_syntax::owl::{self, Document, Op, Tables, TermId, vocabulary};

use super::{Ids, fields, ids_of_concept, ids_of_part, premises};
use crate::lists::Gaps;
use crate::survivors::{Change, Loss, Relocation};
use crate::terms::Cited;

/// All keys are ids of the certificate.
pub struct Relocated<'a> {
    citations: &'a OfOntology,
    old: &'a Evidence,
    cited: Cited<'a>,
    parts: HashMap<PartId, (&'a Part, Option<AxiomId>)>,
    apart: HashMap<StepId, [ConceptId; 2]>,
    premises: Lists<StepId>,
}

impl<'a> Relocated<'a> {
    pub fn new(
        document: &'a Document,
        citations: &'a OfOntology,
        old: &'a Evidence,
    ) -> Option<Self> {
        let cited = Cited::new(document, &citations.terms, &citations.axioms)?;
        let mut gaps = Gaps::default();
        let parts = citations.parts.iter().map(|it| (gaps.id(it.0), (&it.1, it.2))).collect();
        let apart =
            citations.apart.iter().map(|&(step, left, right)| (step, [left, right])).collect();
        Some(Relocated { citations, old, cited, parts, apart, premises: premises(&old.steps)? })
    }

    /// The new id of each cited name and role that the ontology or the goals have.
    fn names(&self, asked: &owl::Asked) -> (HashMap<ConceptId, Old>, HashMap<RoleId, RoleId>) {
        let term = self.cited.copies_in(&asked.tables().terms);
        let role_ids: HashMap<_, _> =
            asked.tables().roles.iter().map(|it| it.1).zip(RoleId::all()).collect();
        let mut gaps = Gaps::default();
        let roles =
            self.citations.roles.iter().filter_map(|&(gap, position)| {
                Some((gaps.id(gap), *role_ids.get(&term(position)?)?))
            });
        let roles = roles.collect();
        let mut gaps = Gaps::default();
        let concepts = self.citations.concepts.iter().filter_map(|&(gap, concept, name)| {
            let id = gaps.id(gap);
            let Some(name) = name else { return Some((id, Old::Complex(concept))) };
            Some((id, Old::Found(asked.tables().concept_of(term(name)?)?)))
        });
        (concepts.collect(), roles)
    }
}

/// What has become of a cited concept.
enum Old {
    /// With its new id.
    Found(ConceptId),
    /// Still in the old ids.
    Complex(Concept),
}

impl Relocation for Relocated<'_> {
    fn premises(&self) -> &Lists<StepId> {
        &self.premises
    }

    fn step_loss(&self, step: StepId) -> Option<Loss> {
        let part = super::citations(self.old.steps[step]).1?;
        match self.parts.get(&part) {
            Some((_, axiom)) => self.axiom((*axiom)?).err(),
            None => (!self.apart.contains_key(&step)).then_some(Loss::Uncited),
        }
    }

    fn axiom(&self, old: AxiomId) -> Result<AxiomId, Loss> {
        self.cited.axiom(old)
    }

    fn change(&self, loss: Loss) -> Change {
        self.cited.change(loss)
    }

    /// A step may pass through a built-in datatype that only some unrelated axiom named.
    fn helper_goals(&self) -> Vec<Text> {
        let is_gone = |&term: &TermId| {
            let (op, iri) = (self.cited.terms.op(term), self.cited.terms.text(term));
            op == Op::Datatype
                && vocabulary::is_built_in(op, iri)
                && self
                    .cited
                    .document
                    .terms()
                    .find_leaf(op, iri)
                    .and_then(|it| self.cited.document.concept_of(it))
                    .is_none()
        };
        let names = self.citations.concepts.iter().filter_map(|it| self.cited.term(it.2?));
        let gone: HashSet<_> = names.filter(is_gone).collect();
        let goal = |term| {
            let (property, thing) = (vocabulary::TOP_DATA_PROPERTY, vocabulary::THING);
            let datatype = self.cited.terms.text(term);
            format!("SubClassOf(DataSomeValuesFrom(<{property}> <{datatype}>) <{thing}>)").into()
        };
        self.cited.terms.ids().filter(|it| gone.contains(it)).map(goal).collect()
    }

    fn append(
        &self,
        steps: &[StepId],
        asked: &whycert_syntax::Asked,
        onto: &mut whycert_certs::Evidence,
    ) -> Option<Vec<StepId>> {
        let (whycert_syntax::Asked::Owl(_, asked), whycert_certs::Evidence::El(onto)) =
            (asked, onto)
        else {
            return None;
        };
        let mut target = Target::new(self, asked, onto);
        let mut new_ids: Vec<StepId> = Vec::new();
        for &id in steps {
            let new_id = |&old: &StepId| new_ids[steps.partition_point(|&it| it < old)];
            let premises: Vec<_> = self.premises.of(id).iter().map(new_id).collect();
            new_ids.push(match (self.apart.get(&id), &premises[..]) {
                (Some(&concepts), &[left, right]) => target.set_apart([left, right], concepts)?,
                _ => target.carry(self.old.steps[id], &premises)?,
            });
        }
        Some(new_ids)
    }
}

/// The evidence that is being added to.
struct Target<'a> {
    relocated: &'a Relocated<'a>,
    asked: &'a owl::Asked<'a>,
    onto: &'a mut Evidence,
    /// By old id.
    cited: HashMap<ConceptId, Old>,
    roles: HashMap<RoleId, RoleId>,
    /// The evidence's own concepts.
    added: HashMap<Concept, ConceptId>,
    /// The background, and the parts of the cited axioms.
    parts: HashMap<&'a Part, PartId>,
    /// By concept, in the background: those directly above it, and the lists of disjoint ones with it.
    above: HashMap<ConceptId, Vec<(ConceptId, PartId)>>,
    disjoint_in: HashMap<ConceptId, Vec<PartId>>,
}

impl<'a> Target<'a> {
    fn new(relocated: &'a Relocated, asked: &'a owl::Asked, onto: &'a mut Evidence) -> Target<'a> {
        let (cited, roles) = relocated.names(asked);
        let added = onto
            .concepts
            .iter()
            .copied()
            .zip(ConceptId::from_index(asked.tables().concepts.len()).onward())
            .collect();
        let (parts, above, disjoint_in) = Default::default();
        let mut it =
            Target { relocated, asked, onto, cited, roles, added, parts, above, disjoint_in };
        let mut is_cited = vec![false; asked.document().ontology().axioms.len()];
        relocated.cited.axioms.values().flatten().for_each(|&axiom| is_cited[axiom] = true);
        for (id, (part, axiom)) in PartId::all().zip(asked.parts()) {
            if axiom.is_none_or(|axiom| is_cited[axiom]) {
                it.parts.entry(part).or_insert(id);
            }
            match (part, axiom) {
                (&Part::Sub(sub, sup), None) => it.above.entry(sub).or_default().push((sup, id)),
                (Part::Disjoint(members), None) => {
                    members
                        .iter()
                        .for_each(|&member| it.disjoint_in.entry(member).or_default().push(id));
                }
                _ => {}
            }
        }
        it
    }

    fn push(&mut self, step: Step) -> StepId {
        self.onto.steps.push(step);
        StepId::from_index(self.onto.steps.len() - 1)
    }

    fn back(&self, premise: StepId) -> u32 {
        StepId::from_index(self.onto.steps.len()).since(premise)
    }

    fn carry(&mut self, mut step: Step, premises: &[StepId]) -> Option<StepId> {
        let is_told = matches!(step, Step::Told(..));
        let (backs, part, concept) = fields(&mut step);
        if let Some(id) = part {
            let mut part = self.relocated.parts.get(id)?.0.clone();
            self.rename(ids_of_part(&mut part))?;
            if let Part::Disjoint(members) = &mut part {
                members.sort_unstable();
            }
            match (self.parts.get(&part), part) {
                (Some(&new), _) => *id = new,
                // A new datatype has come between the two.
                (None, Part::Sub(sub, sup)) if is_told => {
                    let path = self.paths_up(sub).into_iter().find(|it| it.0 == sup)?.1;
                    return Some(self.climb(premises[0], &path));
                }
                (None, _) => return None,
            }
        }
        if let Some(concept) = concept {
            *concept = self.concept(*concept)?;
        }
        backs.into_iter().flatten().zip(premises).for_each(|(back, &it)| *back = self.back(it));
        Some(self.push(step))
    }

    /// From `X ⊑ C` and `X ⊑ D`, climbs to two concepts that the background lists as disjoint.
    fn set_apart(&mut self, premises: [StepId; 2], concepts: [ConceptId; 2]) -> Option<StepId> {
        let (left, right) = (self.concept(concepts[0])?, self.concept(concepts[1])?);
        let (lefts, rights) = (self.paths_up(left), self.paths_up(right));
        let lists = |concept| self.disjoint_in.get(concept).into_iter().flatten();
        let mut pairs = lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right)));
        let (left, right, part) = pairs.find_map(|(left, right)| {
            let shared = lists(&left.0)
                .find(|it| left.0 != right.0 && lists(&right.0).any(|other| other == *it));
            Some((&left.1, &right.1, *shared?))
        })?;
        let (left, right) = (self.climb(premises[0], left), self.climb(premises[1], right));
        Some(self.push(Step::Disjoint(self.back(left), self.back(right), part)))
    }

    /// The concept and the datatypes above it in the background, each with the parts that lead there.
    fn paths_up(&self, from: ConceptId) -> Vec<(ConceptId, Vec<PartId>)> {
        let (mut paths, mut next) = (vec![(from, Vec::new())], 0);
        while let Some((concept, path)) = paths.get(next).cloned() {
            for &(sup, part) in self.above.get(&concept).into_iter().flatten() {
                let Tables { concepts, terms, .. } = self.asked.tables();
                let is_named = concepts[sup].1.is_some_and(|it| terms.op(it) == Op::Datatype);
                if is_named && paths.iter().all(|it| it.0 != sup) {
                    paths.push((sup, [&path[..], &[part]].concat()));
                }
            }
            next += 1;
        }
        paths
    }

    fn climb(&mut self, from: StepId, path: &[PartId]) -> StepId {
        path.iter().fold(from, |step, &part| self.push(Step::Told(self.back(step), part)))
    }

    fn rename(&mut self, (concepts, roles): Ids) -> Option<()> {
        for role in roles {
            *role = *self.roles.get(role)?;
        }
        concepts.into_iter().try_for_each(|id| self.concept(*id).map(|new| *id = new))
    }

    /// The new id of a concept. One that the ontology lacks joins the evidence.
    fn concept(&mut self, old: ConceptId) -> Option<ConceptId> {
        // Nested conjunctions are as deep as they are long, so this has a stack of its own.
        let mut pending = vec![old];
        loop {
            let &id = pending.last()?;
            let mut concept = match self.cited.get(&id) {
                Some(&Old::Found(new)) if id == old => return Some(new),
                Some(Old::Found(_)) => {
                    pending.pop();
                    continue;
                }
                Some(&Old::Complex(concept)) => concept,
                None => {
                    let position =
                        id.index().checked_sub(self.relocated.citations.added_from.index())?;
                    *self.relocated.old.concepts.get(position)?
                }
            };
            let ids = ids_of_concept(&mut concept);
            match ids.0.iter().find(|it| !matches!(self.cited.get(&***it), Some(Old::Found(_)))) {
                Some(inner) => pending.push(Some(**inner).filter(|&inner| inner < id)?),
                None => {
                    self.rename(ids)?;
                    let new = self.intern(concept);
                    self.cited.insert(id, Old::Found(new));
                }
            }
        }
    }

    fn intern(&mut self, concept: Concept) -> ConceptId {
        self.asked.tables().complex_concept(concept).unwrap_or_else(|| {
            *self.added.entry(concept).or_insert_with(|| {
                self.onto.concepts.push(concept);
                let count = self.asked.tables().concepts.len() + self.onto.concepts.len();
                ConceptId::from_index(count - 1)
            })
        })
    }
}
