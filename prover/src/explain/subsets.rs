//! Evidence in place of the kernel's oracle, for a checker that has none.

use whycert_certs::dl::Axioms;
use whycert_certs::el::Part;
use whycert_certs::{
    AxiomId, Blockers, Certificate, Claim, Coverage, Evidence, Explanation, GoalId, Id, Lists,
    Questions, Subset, Theory, datalog, el,
};

use super::Kind;
use super::candidates::Members;
use super::diagram::{Diagram, first_appearances};
use super::{Var, as_axioms};
use crate::{Budget, Error, Proof};

/// The most blockers that take the place of a sweep.
const MAX_BLOCKERS: usize = 1 << 12;
/// The most steps of the diagram that finds them.
const MAX_STEPS: usize = 1 << 21;

/// Answers each question that the certificate's lists put to the oracle, with a derivation or a
/// model, and turns their sweeps into blockers where those are few. The lists may be false. A
/// question that the prover cannot settle is left out.
pub(crate) fn subsets(
    theory: &Theory,
    questions: &Questions,
    certificate: &mut Certificate,
    budget: &Budget,
) -> Result<Vec<Subset>, Error> {
    let mut answers = Answers { theory, questions, budget, subsets: Vec::new() };
    // Evidence in DL holds its own answers.
    if matches!(certificate.evidence, Evidence::Dl(_)) {
        return Ok(answers.subsets);
    }
    let goal_count = questions.texts().len();
    for claim in &mut certificate.claims {
        let (kind, list) = match claim {
            Claim::Justifications(list) => (Some(Kind::Justifications), list),
            Claim::Repairs(list) => (Some(Kind::Repairs), list),
            // The model answers its questions: they are about that model's instances.
            Claim::Supports(list) => (None, list),
            _ => continue,
        };
        if list.goals.iter().all(|&goal| goal.index() < goal_count)
            && list.sets.items().iter().all(|&axiom| axiom.index() < theory.axiom_count())
        {
            if let Coverage::AllBySweep(_) = list.coverage
                && let Some(blockers) = hitting_sets(&list.sets)
            {
                list.coverage = Coverage::All(blockers);
            }
            kind.map_or(Ok(()), |kind| answers.settle_list(kind, list))?;
        }
    }
    Ok(answers.subsets)
}

/// The minimal hitting sets, unless there are too many.
fn hitting_sets(sets: &Lists<AxiomId>) -> Option<Blockers> {
    let sets: Lists<Var> = sets.iter().map(|set| set.iter().map(|axiom| axiom.0)).collect();
    let order = first_appearances(sets.items());
    let mut diagram = Diagram::new(order.clone(), MAX_STEPS);
    // Unlike `Diagram::family`, this takes sets that repeat or contain one another.
    let mut family = diagram.family(&Lists::default());
    for set in sets.iter() {
        let single = diagram.family(&[ascending(set.to_vec())].into_iter().collect());
        family = diagram.or(family, single)?;
    }
    let dual = diagram.dual(family).filter(|&dual| diagram.count(dual) <= MAX_BLOCKERS)?;
    let sets = Members::new(&diagram, dual, false).map(as_axioms).map(ascending).collect();
    Some(Blockers { order: as_axioms(order), sets })
}

fn ascending<I: Id>(mut axioms: Vec<I>) -> Vec<I> {
    axioms.sort_unstable();
    axioms.dedup();
    axioms
}

struct Answers<'a> {
    theory: &'a Theory,
    questions: &'a Questions,
    budget: &'a Budget,
    subsets: Vec<Subset>,
}

impl Answers<'_> {
    fn settle_list(&mut self, kind: Kind, list: &Explanation) -> Result<(), Error> {
        let mut ask = |set: &[AxiomId], is_present: bool| {
            let axioms = if is_present {
                Axioms::Only(ascending([set, &list.keep].concat()))
            } else {
                let removed = set.iter().copied().filter(|it| !list.keep.contains(it));
                Axioms::Without(ascending(removed.collect()))
            };
            self.settle(axioms, &list.goals)
        };
        let is_present = kind == Kind::Justifications;
        // The blockers come first, since their answers settle most of the single changes too.
        if let Coverage::All(blockers) | Coverage::Smallest(blockers) = &list.coverage {
            blockers.sets.iter().try_for_each(|blocker| ask(blocker, !is_present))?;
        }
        for set in list.sets.iter() {
            ask(set, is_present)?;
            for left_out in 0..set.len() {
                ask(&[&set[..left_out], &set[left_out + 1..]].concat(), is_present)?;
            }
        }
        Ok(())
    }

    /// Shows that one of the goals follows from the axioms or that none does, unless that is known.
    fn settle(&mut self, axioms: Axioms, goals: &[GoalId]) -> Result<(), Error> {
        let mut open = Vec::new();
        for &goal in goals {
            match self.known(&axioms, goal) {
                Some(true) => return Ok(()),
                Some(false) => {}
                None => open.push(goal),
            }
        }
        if open.is_empty() {
            return Ok(());
        }
        let (theory, questions) = (restricted(self.theory, &axioms), chosen(self.questions, &open));
        let proof = match (&theory, &questions) {
            (Theory::Datalog(program), Questions::Datalog(questions)) => {
                crate::datalog::prove_plainly(program, questions, self.budget)
            }
            _ => crate::prove(&theory, &questions, self.budget),
        };
        match proof {
            Ok(Proof { mut claims, evidence }) => {
                claims.retain_mut(|claim| match claim {
                    Claim::Entailed { goal, .. } | Claim::NotEntailed { goal, .. } => {
                        *goal = open[*goal as usize];
                        true
                    }
                    _ => false,
                });
                self.subsets.push(Subset { axioms, claims, evidence });
                Ok(())
            }
            Err(Error::Stopped) => Err(Error::Stopped),
            Err(_) => Ok(()),
        }
    }

    /// Whether the goal follows from the axioms, if an earlier answer tells by monotonicity.
    fn known(&self, axioms: &Axioms, wanted: GoalId) -> Option<bool> {
        self.subsets.iter().rev().find_map(|subset| {
            let claim = subset.claims.iter().find(|claim| claim.goals() == [wanted])?;
            match claim {
                Claim::Entailed { .. } => subset.axioms.is_within(axioms).then_some(true),
                _ => axioms.is_within(&subset.axioms).then_some(false),
            }
        })
    }
}

/// The theory of just these axioms. An ontology's parts keep their ids: the others say nothing.
fn restricted(theory: &Theory, axioms: &Axioms) -> Theory {
    match theory {
        Theory::Datalog(program) => {
            let kept = AxiomId::below(program.axiom_count()).filter(|&axiom| axioms.has(axiom));
            Theory::Datalog(program.excerpt(&Vec::from_iter(kept)))
        }
        Theory::El(ontology) => {
            let mut ontology = ontology.clone();
            for (part, axiom) in &mut ontology.core.parts {
                if axiom.is_some_and(|axiom| !axioms.has(axiom)) {
                    *part = Part::Disjoint(Vec::new());
                }
            }
            Theory::El(ontology)
        }
    }
}

/// The questions with just these goals.
fn chosen(questions: &Questions, goals: &[GoalId]) -> Questions {
    fn pick<G: Clone>(all: &[G], goals: &[GoalId]) -> Vec<G> {
        goals.iter().map(|&goal| all[goal as usize].clone()).collect()
    }
    match questions {
        Questions::Datalog(all) => Questions::Datalog(datalog::Questions {
            constants: all.constants.clone(),
            goals: pick(&all.goals, goals),
        }),
        Questions::El(all) => {
            Questions::El(el::Questions { core: all.core.clone(), goals: pick(&all.goals, goals) })
        }
    }
}
