//! From a classification to the root causes of its faults, and to repairs.
//!
//! The work grows with the roots, not with their heirs: repairs are sought for the roots alone, and
//! the repaired ontology is classified. If a class is still unsatisfiable it joins the goals.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::el::{ConceptId, NOTHING, THING};
use whycert_certs::{AxiomId, Claim, Lists, Text};
use whycert_kernel::{Extent, List, Outcome, Statement};
use whycert_prover::explain::{Request, Wanted};
use whycert_prover::{Proof, rival_repairs};
use whycert_verdict::{Checked, Citation, Error, Result, RootCauses};

use crate::Reasoner;
use crate::coherence::Repaired;
use crate::view::{Class, Faults, Remedies, Root, Sets, Suspect, Taxonomy};

/// So many roots get a justification, and are the first goals to repair. The others have a proof.
const MOST_JUSTIFIED: usize = 200;
/// So many smallest repairs are offered.
const MOST_REPAIRS: usize = 3;

/// What [`Reasoner::debug`] is to do.
#[derive(Clone, Copy, Debug)]
pub struct Inquiry<'a> {
    /// The axioms that no repair may remove, ascending.
    pub keep: &'a [AxiomId],
    /// How many roots get a story.
    pub told: usize,
    /// How long one search for repairs may hold up the rest.
    pub patience: Option<Duration>,
}

/// What [`Reasoner::debug`] found.
#[derive(Default)]
pub struct Diagnosis {
    /// For people.
    pub faults: Faults,
    /// The axioms of each of [`Remedies::repairs`].
    pub repairs: Vec<Vec<AxiomId>>,
    /// That each of the classes which were justified or repaired is unsatisfiable.
    pub goals: Vec<Text>,
    /// The verified lists about those goals.
    lists: Vec<Claim>,
}

impl<'a> Reasoner<'a> {
    /// One certificate for a classification and the justifications and repairs of its diagnosis.
    pub fn certify_diagnosis(
        &self,
        classified: &Checked,
        found: &Diagnosis,
    ) -> Result<Checked<'a>> {
        // A goal about a class of the ontology adds no concept, so the evidence keeps its ids.
        self.certify(self.document().reread(&found.goals)?, true, |_, _| {
            let claims = [&classified.verified.certificate().claims[..], &found.lists].concat();
            Ok(Proof { claims, evidence: classified.evidence().clone() })
        })
    }

    /// Explains the faults in the ontology's classification. What a limit cuts short is left out.
    pub fn debug(&self, classified: &Checked, inquiry: Inquiry) -> Result<Diagnosis> {
        let taxonomy = taxonomy(classified)?;
        let mut found = self.roots(classified, inquiry.told)?;
        found.faults.consistent = !taxonomy.is_inconsistent();
        if !found.goals.is_empty() {
            found.faults.remedies = match self.remedies(classified, inquiry, &mut found) {
                Err(Error::Undecided(why)) => {
                    Remedies { message: Some(why), ..Remedies::default() }
                }
                other => other?,
            };
            found.faults.remedies.kept = inquiry.keep.len();
            found.faults.ranking = self.ranking(&found.faults);
        }
        Ok(found)
    }

    pub(crate) fn roots(&self, classified: &Checked, told: usize) -> Result<Diagnosis> {
        let (document, taxonomy) = (self.document(), taxonomy(classified)?);
        let causes = RootCauses::of(classified, &taxonomy);
        let mut families = families(&taxonomy, &causes);
        let first = families.iter().take(MOST_JUSTIFIED.max(told));
        let goals: Vec<Text> =
            first.map(|it| taxonomy.ontology.subsumption_goal(it.class, NOTHING)).collect();
        let mut lists = Vec::new();
        let justified = (!goals.is_empty())
            .then(|| self.justify(document.reread(&goals)?, Request::default()))
            .map_or(Ok(None), unless_undecided)?;
        if let Some(checked) = justified.map(|it| it.checked) {
            for finding in checked.findings() {
                if let Statement::Justifications(list) = &finding.statement {
                    let set = list.sets.get(0).map(<[_]>::to_vec);
                    families[list.goals[0] as usize].justification = set;
                }
            }
            lists.clone_from(&checked.verified.certificate().claims);
        }
        merge_nested(&mut families);

        let class = |it| Class { name: taxonomy.name(it), iri: taxonomy.iri(it).into() };
        let mut roots = Vec::new();
        for Family { class: root, heirs, justification } in families {
            let story = justification.as_ref().filter(|_| roots.len() < told).map(|set| {
                unless_undecided(
                    self.laconic(&taxonomy.ontology.subsumption_goal(root, NOTHING), set),
                )
            });
            let axioms = justification.unwrap_or_else(|| causes.axioms(root));
            let mut axioms: Vec<_> = axioms.iter().map(|&it| document.axiom_number(it)).collect();
            axioms.sort_unstable();
            let heirs = heirs.into_iter().map(class).collect();
            let justification = story.transpose()?.flatten();
            roots.push(Root { class: class(root), heirs, axioms, justification });
        }
        let faults = Faults { roots, ..Faults::default() };
        Ok(Diagnosis { faults, repairs: Vec::new(), goals, lists })
    }

    /// A repair of some of the faults that ends them all is a minimal repair of all; and if none
    /// is smaller for some, none is for all.
    fn remedies(
        &self,
        classified: &Checked,
        Inquiry { keep, told, patience }: Inquiry,
        found: &mut Diagnosis,
    ) -> Result<Remedies> {
        let document = self.document();
        loop {
            let hurried = patience.map(|time| self.within(time, usize::MAX));
            let checked = hurried.as_ref().unwrap_or(self).least_repairs(&found.goals, keep)?;
            let lists = repairs(&checked)?;
            let list = lists[0];
            let mut remedies = Remedies {
                smallest: is_smallest(list),
                supported_part_only: checked.findings().any(|it| it.supported_part_only),
                message: list.sets.is_empty().then(|| checked.outcome_text(0)),
                ..Remedies::default()
            };
            let sets = Vec::from_iter(lists.iter().filter_map(|it| it.sets.get(0)));
            let attempt = |(position, repair): (usize, &&[AxiomId])| {
                self.try_repair(classified, repair, (position == 0).then_some(told))
            };
            let attempts: Vec<_> = sets.par_iter().enumerate().map(attempt).collect();
            let mut remaining = Vec::new();
            for (position, (repair, attempt)) in sets.into_iter().zip(attempts).enumerate() {
                match attempt {
                    Ok(Repaired::Coherent(loss)) => {
                        let sets = Sets::new(document, &Lists::from_iter([repair.iter().copied()]));
                        let has_all_losses = remedies.losses.len() == remedies.repairs.len();
                        remedies.losses.extend(loss.filter(|_| has_all_losses));
                        remedies.repairs.push(sets.axioms);
                        found.repairs.push(repair.to_vec());
                    }
                    Ok(Repaired::Faulty(goals, roots)) if position == 0 => {
                        add_hidden(&mut found.faults, roots);
                        remaining = goals;
                    }
                    Ok(Repaired::Faulty(..)) => {}
                    Err(Error::Undecided(_)) if !found.repairs.is_empty() => break,
                    Err(error) => return Err(error),
                }
            }
            if list.sets.is_empty() || !remedies.repairs.is_empty() {
                found
                    .lists
                    .extend_from_slice(&checked.verified.certificate().claims[..lists.len()]);
                return Ok(remedies);
            } else if remaining.is_empty() {
                let why = "the repaired ontology was not shown to be coherent";
                return Err(Error::Undecided(why.into()));
            }
            found.goals.extend(remaining);
        }
    }

    /// A list with a smallest repair, if that is affordable; then one for each of a few others.
    fn least_repairs(&self, goals: &[Text], keep: &[AxiomId]) -> Result<Checked<'_>> {
        let document = self.document();
        let search = |wanted| {
            let (keep, order) = (keep.to_vec(), document.source_order());
            let request = Request { wanted, keep, order, ..Request::default() };
            let checked = self.certify(document.reread(goals)?, true, |asked, budget| {
                let (theory, goals) = (document.theory(), Vec::from_iter(asked.goals()));
                rival_repairs(theory, asked.questions(), &goals, request, MOST_REPAIRS, budget)
            })?;
            repairs(&checked)?;
            Ok(checked)
        };
        let any = search(Wanted::One)?;
        if is_smallest(repairs(&any)?[0]) {
            return Ok(any);
        }
        Ok(unless_undecided(search(Wanted::Smallest))?.unwrap_or(any))
    }

    /// Among axioms that are in as many faults, those of a repair come first.
    fn ranking(&self, faults: &Faults) -> Vec<Suspect> {
        let mut counts: FxHashMap<u32, usize> = FxHashMap::default();
        for &number in faults.roots.iter().chain(&faults.hidden).flat_map(|root| &root.axioms) {
            *counts.entry(number).or_default() += 1;
        }
        let document = self.document();
        let suspect = |axiom| {
            let faults = *counts.get(&document.axiom_number(axiom))?;
            Some(Suspect { axiom: Citation::of(document, axiom), faults })
        };
        let mut ranking: Vec<_> = document.source_order().into_iter().filter_map(suspect).collect();
        let repairing: FxHashSet<u32> =
            faults.remedies.repairs.iter().flatten().map(|it| it.number).collect();
        ranking.sort_by_key(|it| Reverse((it.faults, repairing.contains(&it.axiom.number))));
        ranking
    }
}

/// A root with its heirs.
struct Family {
    class: ConceptId,
    heirs: Vec<ConceptId>,
    justification: Option<Vec<AxiomId>>,
}

/// The roots as far as the classification's proofs show, those with the most heirs first.
fn families(taxonomy: &Taxonomy, causes: &RootCauses) -> Vec<Family> {
    let mut heirs: BTreeMap<ConceptId, Vec<ConceptId>> = BTreeMap::new();
    if taxonomy.is_inconsistent() {
        heirs.insert(THING, Vec::new());
    } else {
        for class in taxonomy.unsatisfiable() {
            let origin = causes.root(class);
            heirs.entry(origin).or_default().extend((origin != class).then_some(class));
        }
    }
    let family = |(class, heirs)| Family { class, heirs, justification: None };
    let mut families: Vec<Family> = heirs.into_iter().map(family).collect();
    families.sort_by_key(|it| Reverse(it.heirs.len()));
    families
}

/// A class whose justification holds that of another has the same fault.
fn merge_nested(families: &mut Vec<Family>) {
    let (mut justified, others): (Vec<_>, Vec<_>) =
        families.drain(..).partition(|it| it.justification.is_some());
    justified.sort_by_key(|it| it.justification.as_ref().map(Vec::len));
    for family in justified {
        let holder = family.justification.as_deref().unwrap_or_default();
        let is_held = |it: &&mut Family| {
            it.justification.iter().flatten().all(|axiom| holder.binary_search(axiom).is_ok())
        };
        match families.iter_mut().find(is_held) {
            Some(root) => root.heirs.extend([family.class].into_iter().chain(family.heirs)),
            None => families.push(family),
        }
    }
    families.extend(others);
    families.sort_by_key(|it| Reverse(it.heirs.len()));
}

fn add_hidden(faults: &mut Faults, mut roots: Vec<Root>) {
    let known: FxHashSet<&str> =
        faults.roots.iter().chain(&faults.hidden).map(|it| &*it.class.iri).collect();
    roots.retain(|root| !known.contains(&*root.class.iri));
    faults.hidden.extend(roots);
}

pub(crate) fn taxonomy<'a>(classified: &'a Checked) -> Result<Taxonomy<'a>> {
    Taxonomy::of(classified).ok_or_else(|| Error::Undecided(classified.outcome_text(0)))
}

/// The verified lists up to the first that is undecided. There is at least one.
fn repairs<'a>(checked: &'a Checked) -> Result<Vec<&'a List>> {
    let list = |outcome: &'a Outcome| match &outcome.as_ref().ok()?.statement {
        Statement::Repairs(list) => Some(list),
        _ => None,
    };
    let lists = Vec::from_iter(checked.verified.outcomes().iter().map_while(list));
    if lists.is_empty() { Err(Error::Undecided(checked.outcome_text(0))) } else { Ok(lists) }
}

/// A repair of one axiom is minimal, so the empty set is none.
fn is_smallest(list: &List) -> bool {
    matches!(list.extent, Extent::Smallest | Extent::All) || list.sets.of(0).len() == 1
}

fn unless_undecided<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Undecided(_)) => Ok(None),
        other => other.map(Some),
    }
}
