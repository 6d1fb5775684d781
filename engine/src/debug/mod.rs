//! From a classification to the root causes of its faults, and to the likeliest repairs.

mod causes;
mod conflicts;
mod repair_count;
mod search;
mod suspicion;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use rustc_hash::FxHashSet;
use whycert_certs::el::THING;
use whycert_certs::{AxiomId, Claim, Coverage, Evidence, Explanation, Lists, Questions, Text};
use whycert_prover::Proof;
use whycert_prover::explain::{Request, Wanted};
use whycert_verdict::{Checked, Citation, Error, Result, RootCauses, Verdict};

use self::causes::{Cause, Suspect};
use self::search::Search;
use self::suspicion::Suspicion;
use crate::Reasoner;
use crate::reasoner::unless_undecided;
use crate::view::{Faults, RankedAxiom, Repairs, Root, Sets, Taxonomy};

/// What [`Reasoner::debug`] is to do.
#[derive(Clone, Copy, Debug)]
pub struct DebugOptions<'a> {
    /// The axioms that no repair may remove, ascending.
    pub keep: &'a [AxiomId],
    /// The axioms that an earlier version lacks, ascending, if one is known.
    pub recent: Option<&'a [AxiomId]>,
    /// How many roots get a laconic justification and its proof.
    pub explained: usize,
    /// How many repairs are offered.
    pub repairs: usize,
    /// How long the search for repairs may hold up the rest.
    pub repair_time: Option<Duration>,
}

impl Default for DebugOptions<'_> {
    fn default() -> Self {
        DebugOptions { keep: &[], recent: None, explained: 3, repairs: 3, repair_time: None }
    }
}

/// What [`Reasoner::debug`] found.
pub struct Diagnosis {
    /// Verified if the classification is, and each property was shown to be satisfiable or not.
    pub verdict: Verdict,
    /// For people.
    pub faults: Faults,
    /// The axioms of each of [`Repairs::sets`].
    pub repairs: Vec<Vec<AxiomId>>,
    /// That each class or property which the repairs were chosen for is unsatisfiable.
    pub goals: Vec<Text>,
    keep: Vec<AxiomId>,
}

impl<'a> Reasoner<'a> {
    /// Explains the faults in the ontology's classification. What a limit cuts short is left out.
    pub fn debug(&self, classified: &Checked, options: DebugOptions) -> Result<Diagnosis> {
        let taxonomy = taxonomy(classified)?;
        let (origins, consistent) =
            (RootCauses::of(classified, &taxonomy), !taxonomy.is_inconsistent());
        let mut properties =
            Vec::from_iter(taxonomy.doubtful_properties().into_iter().map(Suspect::property));
        let (mut verdict, mut faults) =
            (taxonomy.verdict, Faults { consistent, ..Faults::default() });
        let mut causes = match consistent {
            true => causes::roots(&taxonomy, &origins),
            false => self.inquire(&[&Suspect::class(&taxonomy, THING)])?.causes,
        };
        if consistent && !properties.is_empty() {
            let inquiry = unless_undecided(self.inquire(&Vec::from_iter(&properties)))?;
            let is_settled =
                inquiry.as_ref().is_some_and(|it| it.verdict.accepting(true).is_verified());
            let empty = inquiry.map(|it| it.causes).unwrap_or_default();
            verdict = verdict.settled_if(is_settled);
            faults.unsatisfiable_properties =
                empty.iter().map(|it| it.suspect.entity.iri.clone()).collect();
            properties = empty.iter().map(|it| it.suspect.clone()).collect();
            causes.extend(empty);
        }
        let keep = options.keep.to_vec();
        let mut found = Diagnosis { verdict, faults, repairs: Vec::new(), goals: Vec::new(), keep };
        if causes.is_empty() {
            return Ok(found);
        }
        let causes = self.distil(causes, options.explained)?;
        found.faults.roots = self.explain_causes(&causes, options.explained)?;

        let (mut suspects, leaves) = causes::doubted_classes(&taxonomy, &origins);
        suspects.extend(properties);
        let hurried = options.repair_time.map(|time| self.within(time, usize::MAX));
        let reasoner = hurried.unwrap_or_else(|| self.about(self.document()));
        let (roots, keep, repairs) = (causes.len(), options.keep, Vec::new());
        let mut search =
            Search { reasoner, classified, keep, suspects: &suspects, leaves, causes, repairs };
        let mut suspicion = Suspicion::new(&taxonomy, options.recent);
        let message = match search.run(&mut suspicion, options.repairs) {
            Err(Error::Undecided(why)) => Some(why).filter(|_| search.repairs.is_empty()),
            other => other.map(|()| None)?,
        };
        found.faults.repairs = Repairs { message, ..offer(&search, taxonomy.verdict)? };
        found.repairs = search.repairs.into_iter().map(|it| it.axioms).collect();

        let (mut causes, mut seen) = (search.causes, FxHashSet::default());
        let goals = causes.iter().map(|it| &it.suspect.goal);
        found.goals = goals.filter(|&it| seen.insert(it)).cloned().collect();
        let first = found.repairs.first().map_or(&[][..], Vec::as_slice);
        let later = causes.split_off(roots);
        let hidden = hidden(&causes, later, first);
        found.faults.hidden = self.explain_causes(&hidden, options.explained)?;
        causes.extend(hidden);
        found.faults.ranking = self.ranking(&causes, &found.repairs, &mut suspicion);
        Ok(found)
    }

    /// One certificate for a classification and, within EL, the lists behind its diagnosis: a
    /// justification of each goal, a smallest repair of them all, and each repair that is offered.
    pub fn certify_diagnosis(
        &self,
        classified: &Checked,
        found: &Diagnosis,
    ) -> Result<Checked<'a>> {
        let (claims, evidence) = (&classified.verified.certificate().claims, classified.evidence());
        // Beyond EL each list has evidence of its own, about other tables.
        let lists =
            if classified.dl().is_none() { unless_undecided(self.el_lists(found))? } else { None };
        let Some(lists) = lists.flatten() else {
            let proof = Proof { claims: claims.clone(), evidence: evidence.clone() };
            return self.certify(self.document().ask(&[])?, false, |_, _| Ok(proof));
        };
        self.certify(self.document().reread(&found.goals)?, true, |asked, _| {
            // A goal about a property adds a concept, which would take the id of the evidence's own.
            if let (Questions::El(goals), Evidence::El(own)) = (asked.questions(), evidence)
                && !goals.core.concepts.is_empty()
                && !own.concepts.is_empty()
            {
                return Ok(Proof { claims: lists, evidence: Evidence::El(Default::default()) });
            }
            Ok(Proof { claims: [claims, &lists[..]].concat(), evidence: evidence.clone() })
        })
    }

    /// None if they would need evidence in DL form.
    fn el_lists(&self, found: &Diagnosis) -> Result<Option<Vec<Claim>>> {
        let (whole, asked) = (self.about(self.document()), self.document().reread(&found.goals)?);
        let mut lists = vec![whole.justify(asked.clone(), Request::default())?.checked];
        let smallest =
            Request { wanted: Wanted::Smallest, keep: found.keep.clone(), ..Request::default() };
        // A search that found no repair may have run out of time, and so would this one.
        if !found.repairs.is_empty() {
            lists.push(whole.repair(asked.clone(), smallest)?.checked);
        }
        let offered = found.repairs.iter().map(|repair| {
            let (goals, sets) =
                (asked.goals().collect(), Lists::from_iter([repair.iter().copied()]));
            Claim::Repairs(Explanation {
                goals,
                keep: found.keep.clone(),
                sets,
                coverage: Coverage::Some,
            })
        });
        let claims = lists.iter().flat_map(|it| it.verified.certificate().claims.clone());
        Ok(lists.iter().all(|it| it.dl().is_none()).then(|| claims.chain(offered).collect()))
    }

    /// Gives so many of the first a laconic justification.
    fn explain_causes(&self, causes: &[Cause], explained: usize) -> Result<Vec<Root>> {
        let root = |(position, cause): (usize, &Cause)| {
            let Cause { suspect, derived, axioms, is_justified } = cause;
            let laconic = (*is_justified && position < explained)
                .then(|| unless_undecided(self.laconic(&suspect.goal, axioms)));
            let mut axioms =
                Vec::from_iter(axioms.iter().map(|&it| self.document().axiom_number(it)));
            axioms.sort_unstable();
            let justification = laconic.transpose()?.flatten();
            Ok(Root {
                entity: suspect.entity.clone(),
                derived: derived.clone(),
                axioms,
                justification,
            })
        };
        causes.iter().enumerate().map(root).collect()
    }

    /// Among axioms that are in as many faults, the likelier mistake comes first.
    fn ranking(
        &self,
        causes: &[Cause],
        repairs: &[Vec<AxiomId>],
        suspicion: &mut Suspicion,
    ) -> Vec<RankedAxiom> {
        let mut counts = BTreeMap::from_iter(repairs.iter().flatten().map(|&it| (it, 0)));
        causes.iter().flat_map(|it| &it.axioms).for_each(|&it| *counts.entry(it).or_default() += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_cached_key(|&(axiom, faults)| {
            (Reverse(faults), suspicion.cost(axiom).to_bits())
        });
        let ranked = |(axiom, faults)| RankedAxiom {
            axiom: Citation::of(self.document(), axiom),
            faults,
            grounds: suspicion.grounds(axiom),
        };
        counts.into_iter().map(ranked).collect()
    }
}

/// The repairs of a search, for people. They are about no more than the classification is.
fn offer(search: &Search, whole: Verdict) -> Result<Repairs> {
    let (census, found) = (search.census()?, &search.repairs);
    let cited = |axioms: &[AxiomId]| {
        Sets::new(search.reasoner.document(), &Lists::from_iter([axioms.iter().copied()])).axioms
    };
    Ok(Repairs {
        sets: found.iter().map(|it| cited(&it.axioms)).collect(),
        count: census.count,
        is_count_exact: census.is_exact,
        losses: found.iter().map_while(|it| it.loss.clone()).collect(),
        smallest: census.has_smallest,
        kept: search.keep.len(),
        verdict: (!found.is_empty())
            .then(|| found.iter().fold(whole, |all, it| all.and(it.verdict))),
        message: None,
    })
}

/// Of the causes that showed `later`, those that the repair needs a further axiom for.
fn hidden(roots: &[Cause], mut later: Vec<Cause>, repair: &[AxiomId]) -> Vec<Cause> {
    let is_removed = |axiom: &&AxiomId| repair.binary_search(axiom).is_ok();
    let mut needed =
        FxHashSet::from_iter(roots.iter().flat_map(|it| &it.axioms).filter(is_removed).copied());
    let mut known = FxHashSet::from_iter(roots.iter().map(|it| it.suspect.goal.clone()));
    later.retain(|cause| {
        let is_further = !cause.axioms.iter().any(|it| needed.contains(it));
        needed.extend(cause.axioms.iter().filter(is_removed).filter(|_| is_further));
        is_further && known.insert(cause.suspect.goal.clone())
    });
    later
}

pub(crate) fn taxonomy<'a>(classified: &'a Checked) -> Result<Taxonomy<'a>> {
    Taxonomy::of(classified).ok_or_else(|| Error::Undecided(classified.outcome_text(0)))
}
