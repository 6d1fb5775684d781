//! From a classification to the root causes of its faults, and to repairs.
//!
//! The work grows with the roots, not with the classes derived from them: repairs are sought for
//! the roots alone, and the repaired ontology is classified. A class or property that is still
//! unsatisfiable joins the goals.

mod coherence;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::el::{ConceptId, NOTHING, THING};
use whycert_certs::{AxiomId, Claim, Evidence, Lists, Questions, Text};
use whycert_kernel::{Extent, List, Outcome, Statement};
use whycert_prover::Proof;
use whycert_prover::explain::{Request, Wanted};
use whycert_syntax::owl::Property;
use whycert_verdict::{Checked, Citation, Error, Result, RootCauses, Verdict};

use self::coherence::Repaired;
use crate::Reasoner;
use crate::view::{Entity, Faults, RankedAxiom, Repairs, Root, Sets, Taxonomy};

/// So many roots get a justification, and are the first goals to repair. The others have a proof.
const MOST_JUSTIFIED: usize = 200;
/// So many smallest repairs are offered.
const MOST_REPAIRS: usize = 3;

/// What [`Reasoner::debug`] is to do.
#[derive(Clone, Copy, Debug)]
pub struct DebugOptions<'a> {
    /// The axioms that no repair may remove, ascending.
    pub keep: &'a [AxiomId],
    /// How many roots get a laconic justification and its proof.
    pub explained: usize,
    /// How long one search for repairs may hold up the rest.
    pub repair_time: Option<Duration>,
}

/// What [`Reasoner::debug`] found.
pub struct Diagnosis {
    /// Verified if the classification is, and each property was shown to be satisfiable or not.
    pub verdict: Verdict,
    /// For people.
    pub faults: Faults,
    /// The axioms of each of [`Repairs::sets`].
    pub repairs: Vec<Vec<AxiomId>>,
    /// That each class or property which was justified or repaired is unsatisfiable.
    pub goals: Vec<Text>,
    /// The verified lists about those goals.
    lists: Vec<Claim>,
    /// Whether one of them rests on evidence in DL form.
    has_dl_lists: bool,
}

impl<'a> Reasoner<'a> {
    /// One certificate for a classification and the justifications and repairs of its diagnosis.
    pub fn certify_diagnosis(
        &self,
        classified: &Checked,
        found: &Diagnosis,
    ) -> Result<Checked<'a>> {
        let (claims, evidence) = (&classified.verified.certificate().claims, classified.evidence());
        // Beyond EL each list has evidence of its own, about other tables.
        if classified.dl().is_some() || found.has_dl_lists {
            let proof = Proof { claims: claims.clone(), evidence: evidence.clone() };
            return self.certify(self.document().ask(&[])?, false, |_, _| Ok(proof));
        }
        self.certify(self.document().reread(&found.goals)?, true, |asked, _| {
            // A goal about a property adds a concept, which would take the id of the evidence's own.
            if let (Questions::El(goals), Evidence::El(own)) = (asked.questions(), evidence)
                && !goals.core.concepts.is_empty()
                && !own.concepts.is_empty()
            {
                return Ok(Proof {
                    claims: found.lists.clone(),
                    evidence: Evidence::El(Default::default()),
                });
            }
            Ok(Proof { claims: [claims, &found.lists[..]].concat(), evidence: evidence.clone() })
        })
    }

    /// Explains the faults in the ontology's classification. What a limit cuts short is left out.
    pub fn debug(&self, classified: &Checked, options: DebugOptions) -> Result<Diagnosis> {
        let taxonomy = taxonomy(classified)?;
        // The properties that may be unsatisfiable once some axioms are removed.
        let (mut suspects, mut verdict) = (taxonomy.doubtful_properties(), taxonomy.verdict);
        if !taxonomy.is_inconsistent() {
            let is_settled;
            (suspects, is_settled) = self.unsatisfiable_properties(&suspects)?;
            verdict = verdict.settled_if(is_settled);
        }
        let properties = if taxonomy.is_inconsistent() { &[] } else { &suspects[..] };
        let mut found =
            Diagnosis { verdict, ..self.roots(classified, properties, options.explained)? };
        found.faults.unsatisfiable_properties =
            properties.iter().map(|it| it.iri.clone()).collect();
        found.faults.consistent = !taxonomy.is_inconsistent();
        if !found.goals.is_empty() {
            found.faults.repairs = match self
                .find_repairs(classified, &suspects, options, &mut found)
            {
                Err(Error::Undecided(why)) => Repairs { message: Some(why), ..Repairs::default() },
                other => other?,
            };
            found.faults.repairs.kept = options.keep.len();
            found.faults.ranking = self.ranking(&found.faults);
        }
        Ok(found)
    }

    pub(crate) fn roots(
        &self,
        classified: &Checked,
        properties: &[Property],
        explained: usize,
    ) -> Result<Diagnosis> {
        let (document, taxonomy) = (self.document(), taxonomy(classified)?);
        let causes = RootCauses::of(classified, &taxonomy);
        let mut groups = groups(&taxonomy, &causes);
        groups.extend(properties.iter().cloned().map(
            |Property { name, iri, emptiness, .. }| Cause {
                entity: Entity { name, iri, is_property: true },
                goal: emptiness,
                class: None,
                derived: Vec::new(),
                justification: None,
            },
        ));
        let first = groups.iter().take(MOST_JUSTIFIED.max(explained));
        let goals: Vec<Text> = first.map(|it| it.goal.clone()).collect();
        let (mut lists, mut has_dl_lists) = (Vec::new(), false);
        let justified = (!goals.is_empty())
            .then(|| self.justify(document.reread(&goals)?, Request::default()))
            .map_or(Ok(None), unless_undecided)?;
        if let Some(checked) = justified.map(|it| it.checked) {
            for finding in checked.findings() {
                if let Statement::Justifications(list) = &finding.statement {
                    let set = list.sets.get(0).map(<[_]>::to_vec);
                    groups[list.goals[0] as usize].justification = set;
                }
            }
            lists.clone_from(&checked.verified.certificate().claims);
            has_dl_lists = checked.dl().is_some();
        }
        merge_nested(&mut groups);

        let mut roots = Vec::new();
        for Cause { entity, goal, class, derived, justification } in groups {
            let laconic = justification.as_ref().filter(|_| roots.len() < explained);
            let laconic = laconic.map(|set| unless_undecided(self.laconic(&goal, set)));
            let axioms = justification.or_else(|| Some(causes.axioms(class?))).unwrap_or_default();
            let mut axioms: Vec<_> = axioms.iter().map(|&it| document.axiom_number(it)).collect();
            axioms.sort_unstable();
            let justification = laconic.transpose()?.flatten();
            roots.push(Root { entity, derived, axioms, justification });
        }
        let faults = Faults { roots, ..Faults::default() };
        Ok(Diagnosis {
            verdict: taxonomy.verdict,
            faults,
            repairs: Vec::new(),
            goals,
            lists,
            has_dl_lists,
        })
    }

    /// A repair of some of the faults that ends them all is a minimal repair of all; and if none
    /// is smaller for some, none is for all.
    fn find_repairs(
        &self,
        classified: &Checked,
        suspects: &[Property],
        DebugOptions { keep, explained, repair_time }: DebugOptions,
        found: &mut Diagnosis,
    ) -> Result<Repairs> {
        let (document, whole) = (self.document(), taxonomy(classified)?.verdict);
        loop {
            let hurried = repair_time.map(|time| self.within(time, usize::MAX));
            let checked = hurried.as_ref().unwrap_or(self).least_repairs(&found.goals, keep)?;
            let lists = repair_lists(&checked)?;
            let list = lists[0];
            let mut repairs = Repairs {
                smallest: is_smallest(list),
                verdict: Some((0..lists.len()).fold(whole, |all, it| all.and(checked.verdict(it)))),
                message: list.sets.is_empty().then(|| checked.outcome_text(0)),
                ..Repairs::default()
            };
            let sets = Vec::from_iter(lists.iter().filter_map(|it| it.sets.get(0)));
            let attempt = |(position, repair): (usize, &&[AxiomId])| {
                self.try_repair(classified, suspects, repair, (position == 0).then_some(explained))
            };
            let attempts: Vec<_> = sets.par_iter().enumerate().map(attempt).collect();
            let mut remaining = Vec::new();
            for (position, (repair, attempt)) in sets.into_iter().zip(attempts).enumerate() {
                match attempt {
                    Ok(Repaired::Coherent(loss)) => {
                        let sets = Sets::new(document, &Lists::from_iter([repair.iter().copied()]));
                        let has_all_losses = repairs.losses.len() == repairs.sets.len();
                        repairs.losses.extend(loss.filter(|_| has_all_losses));
                        repairs.sets.push(sets.axioms);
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
            if list.sets.is_empty() || !repairs.sets.is_empty() {
                found
                    .lists
                    .extend_from_slice(&checked.verified.certificate().claims[..lists.len()]);
                found.has_dl_lists |= checked.dl().is_some();
                return Ok(repairs);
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
                self.provers(asked, budget).rival_repairs(request, MOST_REPAIRS)
            })?;
            repair_lists(&checked)?;
            Ok(checked)
        };
        let any = search(Wanted::One)?;
        if is_smallest(repair_lists(&any)?[0]) {
            return Ok(any);
        }
        Ok(unless_undecided(search(Wanted::Smallest))?.unwrap_or(any))
    }

    /// Among axioms that are in as many faults, those of a repair come first.
    fn ranking(&self, faults: &Faults) -> Vec<RankedAxiom> {
        let mut counts: FxHashMap<u32, usize> = FxHashMap::default();
        for &number in faults.all().flat_map(|root| &root.axioms) {
            *counts.entry(number).or_default() += 1;
        }
        let document = self.document();
        let ranked = |axiom| {
            let faults = *counts.get(&document.axiom_number(axiom))?;
            Some(RankedAxiom { axiom: Citation::of(document, axiom), faults })
        };
        let mut ranking: Vec<_> = document.source_order().into_iter().filter_map(ranked).collect();
        let repairing: FxHashSet<u32> =
            faults.repairs.sets.iter().flatten().map(|it| it.number).collect();
        ranking.sort_by_key(|it| Reverse((it.faults, repairing.contains(&it.axiom.number))));
        ranking
    }
}

/// A root unsatisfiable class or property, with those that are derived from it.
struct Cause {
    entity: Entity,
    /// That it is unsatisfiable.
    goal: Text,
    class: Option<ConceptId>,
    derived: Vec<Entity>,
    justification: Option<Vec<AxiomId>>,
}

/// The roots as far as the classification's proofs show, those with the most derived classes first.
fn groups(taxonomy: &Taxonomy, causes: &RootCauses) -> Vec<Cause> {
    let mut derived: BTreeMap<ConceptId, Vec<ConceptId>> = BTreeMap::new();
    if taxonomy.is_inconsistent() {
        derived.insert(THING, Vec::new());
    } else {
        for class in taxonomy.unsatisfiable() {
            let origin = causes.root(class);
            derived.entry(origin).or_default().extend((origin != class).then_some(class));
        }
    }
    let entity = |class| Entity {
        name: taxonomy.name(class),
        iri: taxonomy.iri(class).into(),
        is_property: false,
    };
    let group = |(class, derived): (_, Vec<_>)| Cause {
        entity: entity(class),
        goal: taxonomy.ontology.subsumption_goal(class, NOTHING),
        class: Some(class),
        derived: derived.into_iter().map(entity).collect(),
        justification: None,
    };
    let mut groups: Vec<Cause> = derived.into_iter().map(group).collect();
    groups.sort_by_key(|it| Reverse(it.derived.len()));
    groups
}

/// A class whose justification holds that of another has the same fault.
fn merge_nested(groups: &mut Vec<Cause>) {
    let (mut justified, others): (Vec<_>, Vec<_>) =
        groups.drain(..).partition(|it| it.justification.is_some());
    justified.sort_by_key(|it| it.justification.as_ref().map(Vec::len));
    for group in justified {
        let holder = group.justification.as_deref().unwrap_or_default();
        let is_held = |it: &&mut Cause| {
            it.justification.iter().flatten().all(|axiom| holder.binary_search(axiom).is_ok())
        };
        match groups.iter_mut().find(is_held) {
            Some(root) => root.derived.extend([group.entity].into_iter().chain(group.derived)),
            None => groups.push(group),
        }
    }
    groups.extend(others);
    groups.sort_by_key(|it| Reverse(it.derived.len()));
}

fn add_hidden(faults: &mut Faults, mut roots: Vec<Root>) {
    let known: FxHashSet<&str> = faults.all().map(|it| &*it.entity.iri).collect();
    roots.retain(|root| !known.contains(&*root.entity.iri));
    faults.hidden.extend(roots);
}

pub(crate) fn taxonomy<'a>(classified: &'a Checked) -> Result<Taxonomy<'a>> {
    Taxonomy::of(classified).ok_or_else(|| Error::Undecided(classified.outcome_text(0)))
}

/// The verified lists up to the first that is undecided. There is at least one.
fn repair_lists<'a>(checked: &'a Checked) -> Result<Vec<&'a List>> {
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
