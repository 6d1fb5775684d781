//! The evidence for repairs: a trial for each set and each set less one change, and a derivation
//! within each blocker.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use whycert_certs::datalog::{ChangeId, Changes, Fate, Program, Questions, Trial};
use whycert_certs::{AxiomId, Claim, Coverage, Evidence, Explanation, GoalId};

use super::changes::Fact;
use super::{Repairs, only};
use crate::datalog::grounding::Grounding;
use crate::datalog::matcher::Pattern;
use crate::datalog::{Tracer, prove};
use crate::{Budget, Error, Proof};

/// A claim for each list, which comes with the goals that are its added facts. `keep` ascends.
pub fn certify_repairs(
    program: &Program,
    questions: &Questions,
    lists: &[(&Repairs, Vec<GoalId>)],
    keep: &[AxiomId],
    budget: &Budget,
) -> Result<Proof, Error> {
    let (mut claims, mut tracer) = (Vec::new(), None);
    for (Repairs { goals, aim, sets, coverage, .. }, added) in lists {
        let fact = |&goal: &GoalId| {
            let pattern = Pattern::of(&questions.goals[goal as usize].atom, &[]);
            (pattern.relation, pattern.row().unwrap_or_default())
        };
        let facts = Vec::from_iter(added.iter().map(fact));
        if let Coverage::All(blockers) | Coverage::Smallest(blockers) = coverage {
            let tracer = match &mut tracer {
                Some(tracer) => tracer,
                None => tracer.insert(Tracer::through_negation(program, questions, budget)?),
            };
            let first = ChangeId::from_index(program.axiom_count());
            let ids: FxHashMap<&Fact, ChangeId> = facts.iter().zip(first.onward()).collect();
            let mut grounding = Grounding::new(tracer, goals)?
                .with_absences(program, |it| ids.get(&(it.relation, it.row()?)).copied());
            for blocker in blockers.sets.iter() {
                budget.allows(0)?;
                let mut within = [blocker, keep].concat();
                within.sort_unstable();
                grounding.derive_within(&within, &mut tracer.evaluation);
            }
        }
        let own = Questions { constants: Vec::new(), ..only(questions, goals) };
        let less_one = sets.iter().flat_map(|set| {
            (0..set.len()).map(move |position| [&set[..position], &set[position + 1..]].concat())
        });
        let needed = BTreeSet::from_iter(sets.iter().map(<[_]>::to_vec).chain(less_one));
        let trials = needed.into_iter().map(|changes| {
            let changed = program.changed(&changes, &facts, &questions.constants);
            Ok(trial(changes, prove(&changed, &own, budget)?))
        });
        let (goals, keep, sets, coverage) =
            (goals.clone(), keep.to_vec(), sets.clone(), coverage.clone());
        claims.push(Claim::Changes(Box::new(Changes {
            list: Explanation { goals, keep, sets, coverage },
            aim: *aim,
            added: added.clone(),
            trials: trials.collect::<Result<_, Error>>()?,
        })));
    }
    let evidence = tracer.map(|it| it.into_evaluation().into_proof(Vec::new()).evidence);
    Ok(Proof { claims, evidence: evidence.unwrap_or(Evidence::Datalog(Default::default())) })
}

fn trial(changes: Vec<ChangeId>, Proof { claims, evidence }: Proof) -> Trial {
    let Evidence::Datalog(evidence) = evidence else {
        unreachable!("the proof is about a program")
    };
    let fate = |claim: &Claim| match claim {
        Claim::Entailed { steps, .. } => Fate::Entailed(steps[0]),
        Claim::NotEntailed { .. } => Fate::NotEntailed,
        _ => Fate::Undefined,
    };
    Trial { changes, fates: claims.iter().map(fate).collect(), evidence }
}
