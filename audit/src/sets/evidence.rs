//! Evidence for or against a claimed justification or repair.

use whycert_certs::{AxiomId, Claim, Coverage, Explanation, GoalId, Lists, Questions, Theory, dl};
use whycert_prover::explain::Kind;
use whycert_prover::{Budget, Error, Proof, Tracer};

use crate::support::{Support, sorted};

/// One claim of one set, which shows what the claimed `set` is worth:
///
/// - a minimal part of it, if it suffices;
/// - what a justification lacks, with the claimed axioms kept;
/// - a justification that survives a repair;
/// - the empty repair, if the theory entails none of the goals.
///
/// With a DL `form` of the theory and the questions, the evidence is about that.
///
/// # Panics
///
/// If the theory and the questions are of different logics, or the goals are not theirs.
pub fn examine(
    kind: Kind,
    (theory, questions, form): (&Theory, &Questions, Option<&dl::Ontology>),
    goals: &[GoalId],
    set: &[AxiomId],
    budget: &Budget,
) -> Result<Proof, Error> {
    if let Some(form) = form {
        return whycert_prover::dl::examine(form, kind, goals, set, budget);
    }
    let tracer = Tracer::new(theory, questions, budget)?;
    let (support, set) = (Support::new(tracer.inferences(goals)?), sorted(set.to_vec()));
    let is_in = |axiom| set.binary_search(&axiom).is_ok();
    let list = |keep: &[AxiomId], found: Vec<AxiomId>| {
        let (goals, keep, mut sets) = (goals.to_vec(), keep.to_vec(), Lists::default());
        sets.push(found);
        Explanation { goals, keep, sets, coverage: Coverage::Some }
    };
    let usable = support.find(|axiom| is_in(axiom) == (kind == Kind::Justifications));
    let claim = match (usable, kind) {
        (Some(found), _) => {
            Claim::Justifications(list(&[], support.contract(&found, |_| false, budget)?))
        }
        (None, Kind::Justifications) => match support.find(|_| true) {
            Some(mut lacking) => {
                lacking.retain(|&axiom| !is_in(axiom));
                Claim::Justifications(list(&set, support.contract(&lacking, is_in, budget)?))
            }
            None => Claim::Repairs(list(&[], Vec::new())),
        },
        (None, Kind::Repairs) => {
            let mut needed = set.clone();
            for &axiom in set.iter().rev() {
                budget.allows(0)?;
                if support.find(|it| it == axiom || needed.binary_search(&it).is_err()).is_none() {
                    needed.retain(|&it| it != axiom);
                }
            }
            Claim::Repairs(list(&[], needed))
        }
    };
    Ok(Proof { claims: vec![claim], evidence: tracer.into_evidence() })
}
