//! What a repair of an ontology costs, without a second classification where that can be spared.

use whycert_certs::el::{ConceptId, Part};
use whycert_certs::{AxiomId, GoalId, Lists, Text};
use whycert_kernel::Statement;
use whycert_syntax::owl::{self, Notation, Op, TermId};
use whycert_verdict::{Checked, Result, Taxonomy, Verdict};

use super::{EXAMPLES, loss};
use crate::Reasoner;
use crate::asserted::{self, entities, reachable};
use crate::debug::taxonomy;
use crate::reasoner::unless_undecided;
use crate::view::{Derivation, Loss};

/// With more subsumptions in doubt than this, a classification is quicker than a goal for each.
const MOST_ASKED: usize = 5_000;

impl Reasoner<'_> {
    /// What else is lost if the ontology becomes the one of `after`, which is coherent. None if it was
    /// inconsistent. A subsumption whose checked proof cites no axiom of the repair stays.
    pub(crate) fn loss_of_repair(
        &self,
        classified: &Checked,
        after: &Reasoner,
        repair: &[AxiomId],
    ) -> Result<Option<Loss>> {
        let before = taxonomy(classified)?;
        if before.is_inconsistent() {
            return Ok(None);
        }
        let mut spared = Derivation::of(classified).inclusions_without(repair);
        spared.extend(stated_inclusions(before.ontology, repair).map(|(sub, sup)| [sub, sup]));
        let pairs = before.ontology.ontology().subjects().flat_map(|sub| {
            before.superclasses(sub).chain(before.same_individuals(sub)).map(move |sup| [sub, sup])
        });
        let mut doubted =
            Vec::from_iter(pairs.filter(|it| !spared.contains(it)).take(MOST_ASKED + 1));
        let constraints = self.dropped_constraints(classified, after, repair)?;
        if doubted.len() > MOST_ASKED {
            let loss = loss(classified, &after.classify()?, None, repair)?;
            return Ok(Some(Loss { constraints, ..loss }));
        }
        doubted.sort_by_cached_key(|&[sub, sup]| !before.direct_superclasses(sub).contains(&sup));
        let goal = |&[sub, sup]: &[ConceptId; 2]| before.ontology.subsumption_goal(sub, sup);
        let goals = Vec::from_iter(doubted.iter().map(goal));
        let (lost, verdict) = after.answered(&goals, false)?;
        let verdict = verdict.map_or(before.verdict, |it| it.and(before.verdict));
        Ok(Some(Loss {
            noun: "subsumption",
            count: lost.len(),
            examples: self.texts(&lost[..lost.len().min(EXAMPLES)])?,
            constraints,
            gained: 0,
            complete: before.open().is_empty() && verdict.accepting(true).is_verified(),
            qualifications: verdict.qualifications(),
        }))
    }

    /// The disjointness, domains, ranges and the like that a minimal repair drops: those that it
    /// removes, and those that a class or property no longer inherits. None in a program.
    pub(crate) fn dropped_constraints(
        &self,
        classified: &Checked,
        after: &Reasoner,
        repair: &[AxiomId],
    ) -> Result<Vec<String>> {
        let Some(before) = Taxonomy::of(classified) else { return Ok(Vec::new()) };
        let ontology = before.ontology;
        // If the other axioms entailed one of these, the repair would not need it.
        let removed = repair.iter().filter(|&&it| is_constraint(ontology, ontology.axiom_term(it)));
        let mut dropped = Vec::from_iter(removed.map(|&it| ontology.axiom_text(it)));
        let mut inherited = inherited_disjointness(&before, repair);
        inherited.extend(inherited_domains_and_ranges(ontology, repair));
        inherited.sort_unstable();
        inherited.dedup();
        let lost = after.answered(&inherited, false).and_then(|it| self.answered(&it.0, true));
        dropped.extend(self.texts(&unless_undecided(lost)?.unwrap_or_default().0)?);
        Ok(dropped)
    }

    /// The goals that are verified to be `entailed`, or else not to be; and the verdict on all, if
    /// there is any.
    pub(crate) fn answered(
        &self,
        goals: &[Text],
        entailed: bool,
    ) -> Result<(Vec<Text>, Option<Verdict>)> {
        if goals.is_empty() {
            return Ok((Vec::new(), None));
        }
        let checked = self.prove(self.document().reread(goals)?)?;
        let mut found = Vec::from_iter(checked.findings().filter_map(|it| match it.statement {
            Statement::Entailed(goal) if entailed => Some(goal),
            Statement::NotEntailed(goal) if !entailed => Some(goal),
            _ => None,
        }));
        found.sort_unstable();
        let verdict = (0..goals.len()).map(|it| checked.verdict(it)).reduce(Verdict::and);
        Ok((found.into_iter().map(|it| goals[it as usize].clone()).collect(), verdict))
    }

    /// Canonical goals in the user's notation.
    fn texts(&self, goals: &[Text]) -> Result<Vec<String>> {
        let asked = self.document().reread(goals)?;
        Ok(asked.goals().map(|goal: GoalId| asked.goal_text(goal)).collect())
    }
}

/// The inclusions that are parts of these axioms, which are ascending.
pub(super) fn stated_inclusions(
    ontology: &owl::Document,
    axioms: &[AxiomId],
) -> impl Iterator<Item = (ConceptId, ConceptId)> {
    ontology.ontology().core.parts.iter().filter_map(|part| match *part {
        (Part::Sub(sub, sup), Some(axiom)) if axioms.binary_search(&axiom).is_ok() => {
            Some((sub, sup))
        }
        _ => None,
    })
}

/// Whether the axiom rules something out, which no list of subsumptions shows.
fn is_constraint(ontology: &owl::Document, axiom: TermId) -> bool {
    use Op::*;
    let terms = ontology.terms();
    match (terms.op(axiom), terms.args(axiom)) {
        (SubClassOf, &[sub, sup]) => match terms.op(sup) {
            Class => terms.op(sub) != Class && terms.text(sup) == owl::vocabulary::NOTHING,
            ObjectComplementOf | ObjectAllValuesFrom | DataAllValuesFrom => true,
            ObjectMaxCardinality | ObjectExactCardinality => true,
            op => matches!(op, DataMaxCardinality | DataExactCardinality),
        },
        (
            DisjointClasses | DisjointUnion | DisjointObjectProperties | DisjointDataProperties,
            _,
        ) => true,
        (
            ObjectPropertyDomain | ObjectPropertyRange | DataPropertyDomain | DataPropertyRange,
            _,
        ) => true,
        (
            FunctionalObjectProperty | InverseFunctionalObjectProperty | FunctionalDataProperty,
            _,
        ) => true,
        (op, _) => matches!(
            op,
            IrreflexiveObjectProperty | AsymmetricObjectProperty | DifferentIndividuals
        ),
    }
}

/// That a satisfiable class of the removed axioms is disjoint with what one above it is.
fn inherited_disjointness(before: &Taxonomy, repair: &[AxiomId]) -> Vec<Text> {
    let ontology = before.ontology;
    let mut classes = Vec::from_iter(stated_inclusions(ontology, repair).map(|it| it.0));
    classes
        .retain(|&it| ontology.class(before.iri(it)) == Some(it) && !before.is_unsatisfiable(it));
    classes.dedup();
    let mut goals = Vec::new();
    for (part, _) in &ontology.ontology().core.parts {
        let Part::Disjoint(members) = part else { continue };
        for &class in &classes {
            let Some(own) = members.iter().find(|&&it| before.is_below(class, it)) else {
                continue;
            };
            for &other in members.iter().filter(|&it| it != own).take(EXAMPLES) {
                let [one, other] =
                    [class, other].map(|it| ontology.concept_text(it, Notation::Canonical));
                goals.push(format!("DisjointClasses({one} {other})").into());
            }
        }
    }
    goals
}

/// That a property of the removed axioms has a domain or range of one that it feeds.
fn inherited_domains_and_ranges(ontology: &owl::Document, repair: &[AxiomId]) -> Vec<Text> {
    let terms = ontology.terms();
    let links = |axiom: TermId| {
        let is_chain = terms.args(axiom).iter().any(|&it| terms.op(it) == Op::ObjectPropertyChain);
        if is_chain { Vec::new() } else { asserted::property_links(terms, axiom) }
    };
    let cut = Vec::from_iter(repair.iter().flat_map(|&it| links(ontology.axiom_term(it))));
    let all = Vec::from_iter(asserted::axioms(ontology).flat_map(|it| links(it.1)));
    let (fed, mut goals) = (Lists::grouped(all.into_iter()), Vec::new());
    for (property, next) in cut.into_iter().filter(|it| it.0 != it.1) {
        let above = reachable([next], |it| fed.of(it).iter().copied());
        for (_, axiom) in asserted::axioms(ontology) {
            let ops = match terms.op(axiom) {
                // An inverse turns the one into the other.
                Op::ObjectPropertyDomain | Op::ObjectPropertyRange => {
                    vec![Op::ObjectPropertyDomain, Op::ObjectPropertyRange]
                }
                op @ (Op::DataPropertyDomain | Op::DataPropertyRange) => vec![op],
                _ => continue,
            };
            if let [role, class] = *terms.args(axiom)
                && entities(terms, role).iter().any(|it| above.contains(it))
            {
                let [property, class] =
                    [property, class].map(|it| ontology.term_text(it, Notation::Canonical));
                goals.extend(
                    ops.iter().map(|op| format!("{}({property} {class})", op.name()).into()),
                );
            }
        }
    }
    goals
}
