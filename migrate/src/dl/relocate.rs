//! Looks the citations of a certificate up in the DL form of an edited ontology.

use std::hash::Hash;

use hashbrown::HashMap;
use whycert_certs::citations::OfDlForm;
use whycert_certs::dl::{
    Concept, ConceptId, Evidence, Expression, Law, Part, PartId, Step, Witness,
};
use whycert_certs::{AxiomId, Id, Lists, StepId, Text};
use whycert_syntax::Asked;
use whycert_syntax::owl::{Dl, Document};

use super::{Renaming, cited_part, premises};
use crate::lists::Gaps;
use crate::survivors::{Change, Loss, Relocation};
use crate::terms::Cited;

pub struct Relocated<'a> {
    citations: &'a OfDlForm,
    old: &'a Evidence,
    cited: Cited<'a>,
    /// By old id.
    parts: HashMap<PartId, (&'a Part, Option<AxiomId>)>,
    premises: Lists<StepId>,
    /// For each step, whether the form has all that it uses. A new literal divides the values anew.
    fits: Vec<bool>,
}

impl<'a> Relocated<'a> {
    /// The DL form depends on the `goals`, which are those of the certificate.
    pub fn new(
        document: &'a Document,
        citations: &'a OfDlForm,
        old: &'a Evidence,
        goals: &[Text],
    ) -> Option<Self> {
        let cited = Cited::new(document, &citations.terms, &citations.axioms)?;
        let mut gaps = Gaps::default();
        let parts = citations.parts.iter().map(|it| (gaps.id(it.0), (&it.1, it.2))).collect();
        let premises = premises(&old.steps)?;
        let it = Relocated { citations, old, cited, parts, premises, fits: Vec::new() };
        let asked = document.reread(goals).ok()?;
        let mut target = Target::new(&it, asked.dl(), &mut Evidence::default());
        let fits = old.steps.iter().map(move |step| target.carry(step).is_some()).collect();
        Some(Relocated { fits, ..it })
    }
}

impl Relocation for Relocated<'_> {
    fn premises(&self) -> &Lists<StepId> {
        &self.premises
    }

    fn step_loss(&self, step: StepId) -> Option<Loss> {
        let parts = self.old.steps[step].instances.iter().filter_map(|it| cited_part(it.law));
        let mut axioms = parts.filter_map(|(part, _)| self.parts.get(&part)?.1);
        let gone = axioms.find_map(|axiom| self.axiom(axiom).err());
        gone.or((!self.fits[step]).then_some(Loss::Uncited))
    }

    fn axiom(&self, old: AxiomId) -> Result<AxiomId, Loss> {
        self.cited.axiom(old)
    }

    fn change(&self, loss: Loss) -> Change {
        self.cited.change(loss)
    }

    fn append(
        &self,
        steps: &[StepId],
        asked: &Asked,
        onto: &mut whycert_certs::Evidence,
    ) -> Option<Vec<StepId>> {
        let (Asked::Owl(_, asked), whycert_certs::Evidence::Dl(onto)) = (asked, onto) else {
            return None;
        };
        let (mut target, first) = (Target::new(self, asked.dl(), onto), onto.steps.len());
        for &id in steps {
            let mut step = target.carry(&self.old.steps[id])?;
            for instance in &mut step.instances {
                if let Law::Step(earlier) = &mut instance.law {
                    *earlier = StepId::from_index(first + steps.partition_point(|it| it < earlier));
                }
            }
            onto.steps.push(step);
        }
        Some((first..onto.steps.len()).map(StepId::from_index).collect())
    }
}

/// The new ids in one form, by the old.
struct Target<'a> {
    relocated: &'a Relocated<'a>,
    dl: &'a Dl,
    concepts: HashMap<ConceptId, ConceptId>,
    properties: HashMap<u32, u32>,
    witnesses: Vec<Option<u32>>,
    /// The members of each `And` by its new id, in their old order.
    members: HashMap<ConceptId, Vec<Expression>>,
    /// The parts that set no members apart; and by axiom, those that do.
    parts: HashMap<(&'a Part, Option<AxiomId>), PartId>,
    disjoint: HashMap<Option<AxiomId>, Vec<PartId>>,
}

impl<'a> Target<'a> {
    /// Adds the old evidence's concepts and witnesses to the new.
    fn new(relocated: &'a Relocated, dl: &'a Dl, onto: &mut Evidence) -> Target<'a> {
        let (concepts, properties, witnesses, members, parts, disjoint) = Default::default();
        let mut it =
            Target { relocated, dl, concepts, properties, witnesses, members, parts, disjoint };
        it.find_concepts(onto);
        let mut known: HashMap<Witness, u32> = onto.witnesses.iter().copied().zip(0..).collect();
        for old in &relocated.old.witnesses {
            let new = it.term(old.of).zip(it.concept(old.concept)).map(|(of, concept)| {
                *known.entry(Witness { of, concept, index: old.index }).or_insert_with_key(|&it| {
                    onto.witnesses.push(it);
                    onto.witnesses.len() as u32 - 1
                })
            });
            it.witnesses.push(new);
        }
        for (id, (part, axiom)) in PartId::all().zip(&dl.ontology().parts) {
            match part {
                Part::Disjoint(_) | Part::DisjointRoles(_) => {
                    it.disjoint.entry(*axiom).or_default().push(id)
                }
                _ => _ = it.parts.insert((part, *axiom), id),
            }
        }
        it
    }

    fn find_concepts(&mut self, onto: &mut Evidence) {
        let (Relocated { citations, old, cited, .. }, dl) = (self.relocated, self.dl);
        let (form, copy) = (&dl.ontology().concepts, cited.copies_in(dl.terms()));
        let (properties, mut gaps) =
            (unique(dl.property_terms().iter().copied().zip(0..)), Gaps::default());
        let property = |&(gap, term)| Some((gaps.id(gap), (*properties.get(&copy(term)?)?)?));
        self.properties = citations.properties.iter().filter_map(property).collect();

        let names =
            unique(ConceptId::below(form.len()).filter_map(|it| Some((dl.name_term(it)?, it))));
        let mut complex: HashMap<Concept, ConceptId> =
            form.iter().chain(&onto.concepts).cloned().zip(ConceptId::all()).collect();
        let mut gaps = Gaps::default();
        let stated =
            citations.concepts.iter().map(|(gap, concept, term)| (gaps.id(*gap), concept, *term));
        let added = old
            .concepts
            .iter()
            .zip((citations.added_from.0..u32::MAX).map(ConceptId))
            .map(|(it, id)| (id, it, None));
        for (id, concept, term) in stated.chain(added) {
            let new = match (self.structure(concept), term) {
                (None, _) => None,
                (Some(name), Some(term)) => {
                    copy(term).and_then(|it| *names.get(&it)?).filter(|&it| form[it] == name)
                }
                (Some(Concept::And(members)), _) => {
                    let mut ascending = members.clone();
                    ascending.sort_unstable();
                    let new = complex.get(&Concept::And(ascending)).copied();
                    new.inspect(|&new| _ = self.members.insert(new, members))
                }
                (Some(concept @ Concept::AtLeast(..)), _) => {
                    Some(*complex.entry(concept).or_insert_with_key(|concept| {
                        onto.concepts.push(concept.clone());
                        ConceptId::from_index(form.len() + onto.concepts.len() - 1)
                    }))
                }
                (Some(concept), _) => complex.get(&concept).copied(),
            };
            self.concepts.extend(new.map(|new| (id, new)));
        }
    }

    /// The step in the new ids, but for those of its premises.
    fn carry(&mut self, old: &Step) -> Option<Step> {
        let mut step = self.step(old)?;
        for law in step.instances.iter_mut().map(|it| &mut it.law) {
            if let Law::AndElim(and, position) = law {
                let member = self.members.get(and)?.get(*position as usize)?;
                let members = self.dl.ontology().concepts[*and].operands();
                *position = members.binary_search(member).ok()? as u32;
            } else if let Some((part, positions)) = cited_part(*law) {
                *law = self.law_of_part(part, positions)?;
            }
        }
        Some(step)
    }

    fn law_of_part(&mut self, old: PartId, positions: [u32; 2]) -> Option<Law> {
        let &(part, axiom) = self.relocated.parts.get(&old)?;
        let (part, axiom) = (
            self.part(part, positions)?,
            axiom.map(|it| self.relocated.axiom(it)).transpose().ok()?,
        );
        let apart = |&id: &PartId| {
            let [one, other] = match (&self.dl.ontology().parts[id].0, &part) {
                (Part::Disjoint(all), Part::Disjoint(two)) => find_both(all, two)?,
                (Part::DisjointRoles(all), Part::DisjointRoles(two)) => find_both(all, two)?,
                _ => return None,
            };
            Some(Law::Apart(id, one, other))
        };
        let whole = self.parts.get(&(&part, axiom)).copied().map(Law::Part);
        whole.or_else(|| self.disjoint.get(&axiom)?.iter().find_map(apart))
    }
}

impl Renaming for Target<'_> {
    fn concept(&mut self, old: ConceptId) -> Option<ConceptId> {
        self.concepts.get(&old).copied()
    }

    fn property(&mut self, old: u32) -> Option<u32> {
        self.properties.get(&old).copied()
    }

    fn witness(&mut self, old: u32) -> Option<u32> {
        *self.witnesses.get(old as usize)?
    }
}

/// The id of each key; but none if there are several, as for the fresh names of two goals.
fn unique<K: Hash + Eq, I: Id>(pairs: impl Iterator<Item = (K, I)>) -> HashMap<K, Option<I>> {
    let mut ids = HashMap::new();
    pairs.for_each(|(key, id)| _ = ids.entry(key).and_modify(|it| *it = None).or_insert(Some(id)));
    ids
}

/// Two different positions, even if the two members are the same.
fn find_both<T: PartialEq>(all: &[T], two: &[T]) -> Option<[u32; 2]> {
    let one = all.iter().position(|it| *it == two[0])?;
    let other = all.iter().rposition(|it| *it == two[1]).filter(|&it| it != one)?;
    Some([one as u32, other as u32])
}
